"""Route: what every search gives, and what its pictures are drawn from."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, final

from pixcol._base.errors import counted
from pixcol._base.types import Point
from pixcol._storage import store_keywords
from pixcol.reach._region import position_of


class PlayedStates(Sequence[Any]):
    """The states of a route through a game that changes in place. They are made on demand."""

    positions: tuple[Point, ...]

    @abstractmethod
    def viewer(self) -> Callable[[int], Any]:
        """A function that gives the Scene of a frame. Call it with rising frame numbers."""


@final
@dataclass(frozen=True, repr=False)
class Route:
    """The inputs that take the player from the start to a goal, a trap or a fault.

    In a notebook, it shows as a picture. `pixcol.viz.animate_route` makes a GIF of it.

    Attributes
    ----------
    inputs : tuple
        One of the controller's inputs for each frame. It is empty if the start meets the goal.
    states : sequence
        The start, and then the state after each frame, as the controller's own `step` made it. For
        a game that changes in place, each is a new copy, which is played up to that frame when you
        ask for it. If `step` raised in the last frame, the last state is what it left behind.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> from pixcol.platformer import State
    >>> from pixcol.reach import Controller
    >>> level = Level(Mask.from_text("....\\n####"), sensors={"exit": Mask.from_text("...#")})
    >>> route = Controller().find_route(State(level.field([[1]]), (0, 0)), "exit")
    >>> route.positions[0], route.states[-1].touched
    ((0, 0), frozenset({'exit'}))
    """

    inputs: tuple[Any, ...]
    states: Sequence[Any]

    @cached_property
    def positions(self) -> tuple[Point, ...]:
        """The player's (x, y) in each of `states`, in whole pixels."""
        if isinstance(self.states, PlayedStates):
            return self.states.positions
        return tuple(map(position_of, self.states))

    def __repr__(self) -> str:
        first, last = self.positions[0], self.positions[-1]
        return f"<Route of {counted(len(self.inputs), 'frame')} from {first} to {last}>"

    def _picture(self) -> Any:
        from pixcol.reach._pictures import of_route

        return of_route(self)

    def _gif(self, fps: float = 60, background: object = None) -> bytes:
        from pixcol.reach._pictures import gif_of

        return gif_of(self, fps, background)

    def _repr_png_(self) -> bytes:
        """Return the picture with which a notebook shows this."""
        from pixcol._draw.canvas import png_bytes

        return png_bytes(self._picture().image())


store_keywords(Route, 1, "inputs", "states")
