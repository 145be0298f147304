"""What a playtest gives."""

from __future__ import annotations

import pickle
import traceback
from dataclasses import dataclass, field
from typing import Any, final

from pixcol import Mask
from pixcol._base.checks import integer
from pixcol._base.errors import Message, Option, counted
from pixcol._base.types import Point
from pixcol._draw import canvas as colors
from pixcol._storage import State, store, store_keywords
from pixcol.reach._pictures import Mark, Picture, of_route
from pixcol.reach._playtest.source import as_source
from pixcol.reach._route import Route
from pixcol.reach._undecided import Undecided

__tracebackhide__ = True

WIDEST_WINDOW = 30  # frames
TIGHT = 6  # A picture marks a window of fewer frames, which is a tenth of a second.


@final
@dataclass(frozen=True, repr=False)
class Fault:
    """Something that went wrong in a playtest, and a short route that ends in it.

    Attributes
    ----------
    error : BaseException
        What `step` or `check` raised. It is an `AssertionError` if the player was inside the
        terrain, and a `ValueError` if its position was not a finite number.
    route : Route
        The error comes in its last frame.

    Examples
    --------
    >>> from pixcol.reach import Controller
    >>> class Game:
    ...     position = 0, 0
    ...     def update(self, dx):
    ...         self.position = self.position[0] + dx, 0
    ...         self.tile = "grass"[self.position[0]]
    >>> run = Controller(Game.update, [1]).playtest(Game())
    >>> run.faults
    (<Fault after 5 frames, at (4, 0): IndexError: string index out of range>,)
    """

    error: BaseException
    route: Route

    def __repr__(self) -> str:
        frames, error = counted(len(self.route.inputs), "frame"), _describe(self.error)
        return f"<Fault after {frames}, at {self.route.positions[-1]}: {error}>"

    def _picture(self) -> Picture:
        marks = (Mark("fault", self.route.positions[-1], colors.CONTACT),)
        return of_route(self.route)._replace(title=_describe(self.error)[:90], marks=marks)

    def _repr_png_(self) -> bytes:
        """Return the picture with which a notebook shows this."""
        return colors.png_bytes(self._picture().image())


def _end_of(route: Route) -> str:
    return f"at {route.positions[-1]}, after {counted(len(route.inputs), 'frame')}"


def _describe(error: BaseException) -> str:
    text = str(error).partition("\n")[0]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


@final
@dataclass(frozen=True)
class Window:
    """How exactly one change of input on a route must be timed. It is an estimate.

    Attributes
    ----------
    frame : int
        When the change comes: `route.inputs[frame]` is the first of the new input.
    position : (x, y)
        Where the player is then.
    frames : int
        On how many consecutive frames the change could come, from 1 to 30. A frame counts if the
        player, who cannot correct anything for the next 15 frames, can still go on to the goal
        without dying. Turning back in mid-air, to try the jump again, is not going on. A teleport
        that the route does not take is a death. A knock-back or a glide to a checkpoint is one only
        if `avoid` says so.
    """

    frame: int
    position: Point
    frames: int


@final
@dataclass(frozen=True, repr=False, eq=False)
class Playtest:
    """What random play found in a level. `Controller.playtest` makes it.

    It proves nothing about what it did not find. In a notebook, it shows as a picture. It can be
    pickled if the game, `step` and `player` can. Surfaces keep their pixels then, while sounds and
    fonts become objects that do nothing.

    Attributes
    ----------
    route : Route or None
        A route to the goal, or None if none was found. It has been tidied, eased, and replayed on
        a fresh copy of the game.
    route_to_trap : Route or None
        A route that ends in one of `traps`, or None if there is none.
    positions : Mask
        Its points are the positions that the player reached alive: `(x, y) in run.positions`.
    traps : Mask
        Those of `positions` at which the player got stuck: neither the goal nor a death was found
        from there, after a search aimed at them. Other states there may have a way out.
    faults : tuple of Fault
        One for each kind of error, the soonest first. Errors are of one kind if they have the same
        class and come from the same line.
    windows : tuple of Window
        One for each change of input on `route`, in order.
    steps : int
        How many times `step` was called.
    stopped_early : bool
        Whether the search reached `max_steps` or its memory limit while it still found new places,
        or had possible traps left to try.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> from pixcol.platformer import Buttons, State
    >>> from pixcol.reach import Controller
    >>> field = Level(Mask.from_text("...\\n##.\\n##."), outside="solid").field([[1]])
    >>> walker = Controller(inputs=[Buttons.LEFT, Buttons.RIGHT])
    >>> run = walker.playtest(State(field, (1, 0)), Mask.from_text("#"))
    >>> run.route, (2, 2) in run.traps
    (<Route of 1 frame from (1, 0) to (0, 0)>, True)
    """

    route: Route | None
    route_to_trap: Route | None
    positions: Mask
    traps: Mask
    faults: tuple[Fault, ...]
    windows: tuple[Window, ...]
    steps: int
    stopped_early: bool
    _start: Route = field(kw_only=True)  # of no frames
    _choices: tuple[Any, ...] = field(kw_only=True)
    _goal: str | None = field(kw_only=True)  # what messages call it
    _shapes: tuple[Mask | None, tuple[Mask, ...]] = field(kw_only=True)  # the goal's, and avoid's
    _left_at: Point | None = field(kw_only=True)  # where the player left the default region

    def assert_finishable(self, *, min_window: int = 1) -> None:
        """Fail a test unless a route was found, and no trap and no fault was.

        Parameters
        ----------
        min_window : int, default 1
            Also fail if a change of input on the route has a window of fewer frames. It may be up
            to 30.

        Raises
        ------
        AssertionError
            The message gives the place of each problem, and the inputs that lead there, ready to
            paste into a regression test.
        Undecided
            If nothing was wrong, but the search `stopped_early`.
        ValueError
            If the playtest had no goal.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import State
        >>> from pixcol.reach import Controller
        >>> level = Level(Mask.from_text("..."), outside="solid", sensors={"exit": [[0, 0, 1]]})
        >>> run = Controller().playtest(State(level.field([[1]]), (0, 0)), "exit")
        >>> run.assert_finishable(min_window=4)
        """
        least = integer(min_window, "min_window", 1, WIDEST_WINDOW)
        if self._goal is None:
            raise ValueError(
                "this playtest had no goal; for its faults alone, assert not run.faults"
            )
        if problems := self._problems(least):
            cause = self.faults[0].error if self.faults else None
            raise AssertionError("\n\n".join(problems)) from cause
        if self.stopped_early:
            raise Undecided(
                Message(
                    f"a route to {self._goal} was found, but the search stopped after "
                    f"{self.steps:,} steps, before it could tell whether the player can get stuck. "
                    "Give a smaller ",
                    Option("region"),
                    ", or raise ",
                    Option("max_steps"),
                )
            )

    def _problems(self, min_window: int) -> list[str]:
        problems = []
        if self.route is None:
            start = self._start.positions[0]
            text = not_found(self._goal, start, self.steps, self.positions, self._left_at)
            problems.append(f"{text}. If the way on needs exact presses, another seed may find it.")
        elif route := self.route_to_trap:
            problems.append(
                f"The player can get stuck {_end_of(route)}. A way to {self._goal} or to a death "
                f"was not found in {self.steps:,} steps, from there or from any of "
                f"{self.traps.count():,} positions within {self.traps.bounds()}.{self._how(route)}"
            )
        for fault in self.faults:
            frames = traceback.extract_tb(fault.error.__traceback__)
            line = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
            what = f"{_describe(fault.error)}{line}.{self._how(fault.route)}"
            problems.append(f"There is a fault {_end_of(fault.route)}: {what}")
        tight = [window for window in self.windows if window.frames < min_window]
        if tight and self.route:
            places = "".join(
                f"\n  about {one.frames} at {one.position}, for "
                f"{self.route.inputs[one.frame]!r} on frame {one.frame:,}"
                for one in sorted(tight, key=lambda window: window.frames)
            )
            problems.append(
                f"The easiest route that was found has windows of fewer than {min_window} frames:"
                f"{places}\nAn easier route may exist. Before you change the level, try other "
                f"seeds: one that passes is enough.{self._how(self.route)}"
            )
        return problems

    def _how(self, route: Route) -> str:
        return (
            f"\nTo play it again:\n\ninputs = {as_source(route.inputs, self._choices)}\n"
            "route = controller.replay(start, inputs)"
        )

    def _verdict(self) -> str:
        if self.route:
            found = [f"a route of {counted(len(self.route.inputs), 'frame')}"]
        else:
            found = ["no route found"] if self._goal else [f"{self.positions.count():,} positions"]
        found += ["a trap"] if self.route_to_trap else []
        if self.faults:
            found.append(f"{len(self.faults)} faults" if len(self.faults) > 1 else "a fault")
        found += ["stopped early"] if self.stopped_early else []
        return f"Playtest of {self.steps:,} steps: {', '.join(found)}"

    def __repr__(self) -> str:
        return f"<{self._verdict()}>"

    def _picture(self) -> Picture:
        tight = (window for window in self.windows if window.frames < TIGHT)
        marks = [Mark(f"window under {TIGHT} frames", w.position, colors.INK) for w in tight]
        marks += [Mark("fault", fault.route.positions[-1], colors.CONTACT) for fault in self.faults]
        return of_route(self._start)._replace(
            title=self._verdict(),
            areas=(("reached", self.positions, colors.REACHED), ("traps", self.traps, colors.TRAP)),
            route=self.route or self.route_to_trap,
            route_label="route" if self.route else "route to a trap",
            goal=self._shapes[0],
            avoid=self._shapes[1],
            marks=tuple(marks),
        )

    def _repr_png_(self) -> bytes:
        """Return the picture with which a notebook shows this."""
        return colors.png_bytes(self._picture().image())


def not_found(
    goal: str | None, start: Point, steps: int, positions: Mask, left_at: Point | None
) -> str:
    left = f". The player can leave the level at {left_at}, and was not followed" if left_at else ""
    x, y, width, height = positions.bounds() or (*start, 1, 1)
    return (
        f"A route from {start} to {goal} was not found in {steps:,} steps. The player reached "
        f"positions from {x, y} to {x + width - 1, y + height - 1}{left}"
    )


def _save_fault(fault: Fault) -> State:
    """Many an exception cannot be made again from its `args`, as `pickle` would."""
    error = fault.error
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return {"class": type(error), "text": str(error), "route": fault.route}
    return {"error": error, "route": fault.route}


def _load_fault(state: State) -> Fault:
    if "error" in state:
        return Fault(**state)
    return Fault(state["class"].__new__(state["class"], state["text"]), state["route"])


_KEYS = (
    *("route", "route_to_trap", "positions", "traps", "faults", "windows", "steps"),
    *("stopped_early", "_start", "_choices", "_goal", "_shapes", "_left_at"),
)
store(Fault, 1, _save_fault, _load_fault)
store_keywords(Window, 1, "frame", "position", "frames")
store_keywords(Playtest, 1, *_KEYS)
