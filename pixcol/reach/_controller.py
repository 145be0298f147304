"""Controller: a user's step function, ready to search levels with."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, final

from pixcol._base.progress import Progress
from pixcol._base.types import Rect
from pixcol._storage import store
from pixcol._trace.refusal import name_of
from pixcol.reach import _platformer
from pixcol.reach._exploration import Exploration, explore
from pixcol.reach._goals import Goal
from pixcol.reach._route import Route
from pixcol.reach._search import MAX_STATES
from pixcol.reach._steps import Steps

_MAX_INPUTS = 4096


@final
class Controller:
    """A game's movement code, with which to search levels for every state that it can reach.

    Parameters
    ----------
    step : function, optional
        A pure function `step(state, input)` that returns the next state. A state is a frozen
        dataclass or a NamedTuple with a `field` and a `position` in whole pixels. Its other
        attributes must be hashable. The default is `pixcol.platformer.step`.
    inputs : iterable, optional
        Every input that a player can give in one frame. It may be left out only if `step` is. It
        is then the 12 useful combinations of `pixcol.platformer.Buttons`.
    simplify : function, optional
        Maps a state to an equivalent one, so that fewer states have to be told apart. The two must
        act alike for all later inputs. If `step` is left out, the default forgets what the
        platformer never reads again, such as the last frame's horizontal velocity.
    reuse : bool, default False
        If true, `explore` keeps what it learns about `step`, which makes later searches of any
        level several times faster. You promise that nothing that `step` reads will change, other
        than its arguments. `pixcol.platformer` needs no promise, unless its rule is in Python.

    Raises
    ------
    TypeError, ValueError
        If `step` or `simplify` cannot be called, or there are no inputs, or more than 4,096.

    Examples
    --------
    >>> from typing import NamedTuple
    >>> from pixcol import Field, Level, Mask
    >>> from pixcol.reach import Controller
    >>> class Walker(NamedTuple):
    ...     field: Field
    ...     position: tuple[int, int]
    >>> def step(state, way):
    ...     return state._replace(position=state.field.move(state.position, way).position)
    >>> player = Controller(step, [(1, 0), (-1, 0), (0, 1), (0, -1)])
    >>> maze = Level(Mask.from_text(".#.#.\\n...#."), outside="solid")
    >>> player.explore(Walker(maze.field([[1]], down=None), (0, 0))).states
    5
    """

    def __init__(
        self,
        step: Callable[[Any, Any], Any] | None = None,
        inputs: Iterable[Any] | None = None,
        simplify: Callable[[Any], Any] | None = None,
        *,
        player: str | Callable[[Any], Any] | None = None,
        reuse: bool = False,
    ) -> None:
        if step is None:
            step, simplify = _platformer.step, simplify or _platformer.simplify
            inputs = _platformer.INPUTS if inputs is None else inputs
        if not callable(step):
            raise TypeError(f"step must be a function (state, input), not {step!r:.80}")
        if not (simplify is None or callable(simplify)):
            raise TypeError(f"simplify must be a function of the state, not {simplify!r:.80}")
        if not isinstance(inputs, Iterable):
            raise TypeError(f"inputs must list all that step can be given, not {inputs!r:.80}")
        listed = tuple(islice(inputs, _MAX_INPUTS + 1))
        if not 0 < len(listed) <= _MAX_INPUTS:
            raise ValueError(f"inputs must have from 1 to {_MAX_INPUTS:,} items")
        self._steps = Steps(step, listed, simplify, bool(reuse))
        self._player = player

    @property
    def step(self) -> Callable[[Any, Any], Any]:
        """The function that advances a state by one frame."""
        return self._steps.step

    @property
    def inputs(self) -> tuple[Any, ...]:
        """The inputs that are tried in each frame."""
        return self._steps.inputs

    @property
    def simplify(self) -> Callable[[Any], Any] | None:
        """The function that maps a state to an equivalent one, or None."""
        return self._steps.simplify

    def explore(
        self,
        start: Any,
        *,
        avoid: Goal | Iterable[Goal] | None = None,
        region: Rect | None = None,
        max_states: int = MAX_STATES,
        progress: Progress = True,
    ) -> Exploration:
        """Find every state that the player can reach from `start`.

        `step`, `simplify` and `avoid` must be pure functions. A state that meets `avoid`, or has
        fallen out of the level, is a death. It is not counted, meets no goal and leads nowhere.

        Parameters
        ----------
        start : state
            The first state. Its field may be a world's, if nothing in it moves or can be pushed.
        avoid : goal, or a list of goals, optional
            What kills the player. `Exploration` lists the kinds of goal.
        region : (x, y, width, height), optional
            The positions to search; any other is a death. By default they are those of the level,
            its world's members and any other level that `step` leads to, with room on every side.
            Only a fall out of that is a death, and an answer that depends on another way out of it
            raises `Undecided`.
        max_states : int, default 200,000,000
            The search stops when it has found this many states. It also stops at 2 GiB of memory,
            at 250,000 combinations of the attributes other than the position, or when it is clear
            that one of those attributes will never run out of values.
        progress : bool or function, default True
            Whether to show a progress bar after a second; or a function to call with
            `(states, max_states)`.

        Returns
        -------
        Exploration
            Ask it for routes and traps. Its `complete` says whether every state was found.

        Raises
        ------
        TypeError
            If `start`, or what `step` returns, is not a state.
        ValueError
            If the start is blocked or is a death, the level lacks a sensor that `avoid` names, the
            world has a crate or a member that moves, or a function is found not to be pure.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import State
        >>> from pixcol.reach import Controller
        >>> level = Level([[0, 0, 0, 0, 0]], outside="solid", sensors={"lava": [[0, 0, 0, 1]]})
        >>> found = Controller().explore(State(level.field([[1]]), (0, 0)), avoid="lava")
        >>> found.positions.bounds()
        (0, 0, 3, 1)
        """
        return explore(self._steps, start, avoid, region, max_states, progress)

    def find_route(
        self,
        start: Any,
        goal: Goal,
        *,
        avoid: Goal | Iterable[Goal] | None = None,
        region: Rect | None = None,
        max_states: int = MAX_STATES,
        progress: Progress = True,
    ) -> Route | None:
        """Find any route from `start` to the goal, without exploring everything first.

        It is quick when there is a route, and can find one for a controller with too many states
        to explore. The route may not be the shortest. To show that there is none, `explore` is
        quicker and needs less memory.

        Parameters
        ----------
        start : state
            The first state.
        goal : str, Mask or function
            A sensor's name, a mask in level coordinates to overlap, or a function of the state.
        avoid, region, max_states, progress
            As for `explore`.

        Returns
        -------
        Route or None
            The route, which has been replayed through `step`. None proves that there is no route.

        Raises
        ------
        Undecided
            If it reached a limit before it had found a route or tried every state.
        TypeError, ValueError
            As for `explore`, or if the replay diverges.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import State
        >>> from pixcol.reach import Controller
        >>> pit = Mask.box(60, 4).difference(Mask.box(20, 4), (20, 0)).shift((0, 8))
        >>> start = State(Level(pit).field(Mask.box(8, 8)), (0, 0))
        >>> Controller().find_route(start, lambda state: state.position == (50, 0)) is not None
        True
        """
        return explore(self._steps, start, avoid, region, max_states, progress).route(goal)

    def _save(self) -> dict[str, Any]:
        """What was learned is left out, since `step` may have changed when this is loaded."""
        return self._steps.stored()

    @classmethod
    def _load(cls, stored: dict[str, Any]) -> Controller:
        steps = Steps.load(stored)
        return cls(steps.step, steps.inputs, steps.simplify, reuse=steps.reuse)

    def __repr__(self) -> str:
        return f"<Controller of {name_of(self.step)}, with {len(self.inputs)} inputs>"


store(Controller, 1, Controller._save, Controller._load)
