"""Exploration: every state that can be reached, and the questions that can be asked about them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, final

from pixcol._base.checks import integer
from pixcol._base.errors import Message, message_of
from pixcol._base.progress import Progress
from pixcol._base.types import Rect
from pixcol._model.mask import Mask
from pixcol._storage import (
    store,
)
from pixcol.reach._conditions import Condition, Goal
from pixcol.reach._fields import Fields
from pixcol.reach._modes import LimitError
from pixcol.reach._route import Route
from pixcol.reach._search import EDITED, Problem, reporter, too_many_states
from pixcol.reach._states import position_of
from pixcol.reach._steps import Knowledge, Steps
from pixcol.reach._undecided import Undecided

__tracebackhide__ = True

T = TypeVar("T")


@final
class Exploration:
    """All the states that a controller can reach from one start. `Controller.explore` makes it.

    Its methods take a goal, which is one of these:

    - A sensor's name. A state meets it if the name is in its `touched`; or if it has no such
      attribute, if the collider overlaps the sensor at its position.
    - A `Mask` in level coordinates. A state meets it if the collider overlaps it.
    - A function that takes a state, and returns whether it meets the goal.

    In a notebook, it shows as a picture. It can be pickled if the controller's functions, the start
    and `avoid` can. Once the level has been edited, its attributes remain, but a new question
    raises ValueError.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> from pixcol.platformer import State
    >>> from pixcol.reach import Controller
    >>> ground = Mask.from_text("......\\n##..##")
    >>> level = Level(ground, outside="solid", sensors={"exit": Mask.from_text(".....#")})
    >>> found = Controller().explore(State(level.field([[1]]), (0, 0)))
    >>> found.complete, found.positions.count(), len(found.route("exit").inputs)
    (True, 8, 4)
    """

    _problem: Problem
    _states: int
    _positions: Mask
    _limit: Message | None  # why it is not complete
    _shows_progress: bool
    _answers: dict[Hashable, Any]
    _stored: dict[str, Any] | None  # after unpickling, until the search has been repeated

    def __init__(self) -> None:
        raise TypeError("an Exploration comes from Controller.explore")

    @classmethod
    def _explore(cls, problem: Problem, max_states: int, progress: Progress) -> Exploration:
        self = object.__new__(cls)
        self._problem, self._shows_progress = problem, progress is True
        self._answers, self._stored = {}, None
        self._limit, self._states, self._positions = self._search(max_states, progress, None)
        return self

    def _search(
        self, max_states: int, progress: Progress, knowledge: Knowledge | None
    ) -> tuple[Message | None, int, Mask]:
        problem, limit = self._problem, too_many_states(max_states)
        with problem.steps.lock, reporter(progress, max_states) as report:
            try:
                problem.run(lambda: problem.search._explore(report, None, max_states), knowledge)
            except LimitError as error:
                limit = message_of(error)
            complete, states, positions = problem.search._summary()
            report(states, 0)
        return None if complete else limit, states, positions

    @property
    def complete(self) -> bool:
        """Whether every state was found. If not, the search stopped at a limit."""
        return self._limit is None

    @property
    def states(self) -> int:
        """The number of different states that were found, after `simplify`, without deaths."""
        return self._states

    @property
    def positions(self) -> Mask:
        """The positions of those states, as the points of a mask: `(x, y) in found.positions`."""
        return self._positions

    @property
    def start(self) -> Any:
        """The state from which the search started."""
        return self._problem.start

    @property
    def region(self) -> Rect:
        """The positions that were searched, as (x, y, width, height). Any other is a death."""
        return self._problem.region

    def route(self, goal: Goal) -> Route | None:
        """Find a route to the goal that has the fewest frames.

        Parameters
        ----------
        goal : str, Mask or function
            A sensor's name, a mask to overlap, or a function of the state.

        Returns
        -------
        Route or None
            The route, which has been replayed through the controller's `step`. None proves that no
            sequence of inputs meets the goal without a death.

        Raises
        ------
        Undecided
            If no route was found and the exploration is not complete.
        ValueError
            If the level has no such sensor, the replay diverges, or the level has been edited.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import State
        >>> from pixcol.reach import Controller
        >>> field = Level(Mask.from_text("...#."), outside="solid").field([[1]])
        >>> found = Controller().explore(State(field, (0, 0)))
        >>> found.route(Mask.from_text("..#")), found.route(Mask.from_text("....#"))
        (<Route of 2 frames from (0, 0) to (2, 0)>, None)
        """
        return self._answer("route", goal, self._find_route)

    def _find_route(self, goal: Condition) -> Route | None:
        frames = self._ask(self._problem.search._route, goal)
        if frames is not None:
            return self._problem.route(frames, goal)
        goal.check_sensors(self._problem.learner.fields, self._problem.learner.modes)
        if self._limit:
            raise Undecided(Message(f"no route to {goal} has been found, but ", self._limit))
        self._problem.check_before_saying_no(goal)
        return None

    def traps(self, goal: Goal) -> Mask:
        """Find the positions at which the player can be stuck for good (soft-locked).

        A trap is a state that can be reached without meeting the goal, and from which neither the
        goal nor a death can be reached.

        Parameters
        ----------
        goal : str, Mask or function
            A sensor's name, a mask to overlap, or a function of the state.

        Returns
        -------
        Mask
            Its points are the positions of the traps. It has none if there is no trap. Other
            states at such a position may have a way out.

        Raises
        ------
        Undecided
            If the exploration is not complete, or this needs more than the memory limit.
        ValueError
            If the level has no such sensor, or has been edited.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import Buttons, State
        >>> from pixcol.reach import Controller
        >>> field = Level(Mask.from_text("...\\n##.\\n##."), outside="solid").field([[1]])
        >>> walker = Controller(inputs=[Buttons.LEFT, Buttons.RIGHT])
        >>> traps = walker.explore(State(field, (1, 0))).traps(Mask.from_text("#"))
        >>> (2, 2) in traps, (1, 0) in traps
        (True, False)
        """
        return self._answer("traps", goal, self._find_traps)[0]

    def route_to_trap(self, goal: Goal) -> Route | None:
        """Find a route with the fewest frames that ends in a trap, and never meets the goal.

        Parameters
        ----------
        goal : str, Mask or function
            A sensor's name, a mask to overlap, or a function of the state.

        Returns
        -------
        Route or None
            It ends at the first state from which there is no way out. None proves that there is no
            trap.

        Raises
        ------
        Undecided, ValueError
            As for `traps`.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import Buttons, State
        >>> from pixcol.reach import Controller
        >>> field = Level(Mask.from_text("...\\n##.\\n##."), outside="solid").field([[1]])
        >>> walker = Controller(inputs=[Buttons.LEFT, Buttons.RIGHT])
        >>> found = walker.explore(State(field, (1, 0)))
        >>> found.route_to_trap(Mask.from_text("#")).states[-1].position
        (2, 2)
        """
        return self._answer("traps", goal, self._find_traps)[1]

    def _find_traps(self, goal: Condition) -> tuple[Mask, Route | None]:
        goal.check_sensors(self._problem.learner.fields, self._problem.learner.modes)
        if self._limit:
            raise Undecided(Message("traps can be found only in a whole level, but ", self._limit))
        positions, frames = self._ask(self._problem.search._traps, goal)
        route = None if frames is None else self._problem.route(frames, None)
        self._problem.check_before_saying_no(goal)
        return positions, route

    def assert_finishable(self, goal: Goal) -> None:
        """Fail a test unless there is a route to the goal, and no trap.

        Parameters
        ----------
        goal : str, Mask or function
            A sensor's name, a mask to overlap, or a function of the state.

        Raises
        ------
        AssertionError
            If the goal cannot be reached, or the player can get stuck. The message says where.
        Undecided, ValueError
            As for `traps`.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> from pixcol.platformer import State
        >>> from pixcol.reach import Controller
        >>> level = Level(Mask.from_text("..."), outside="solid", sensors={"exit": [[0, 0, 1]]})
        >>> Controller().explore(State(level.field([[1]]), (0, 0))).assert_finishable("exit")
        """
        name, start = Condition(goal, "goal"), position_of(self.start)
        if self.route(goal) is None:
            raise AssertionError(
                f"{name} cannot be reached from {start}: none of the {self.states:,} states meets "
                f"it. Their positions lie within {self.positions.bounds()}"
            )
        traps, route = self._answer("traps", goal, self._find_traps)
        if route:
            raise AssertionError(
                f"{name} can be reached from {start}, but the player can get stuck at "
                f"{traps.count():,} positions within {traps.bounds()}. That can happen after "
                f"{len(route.inputs):,} frames, at {position_of(route.states[-1])}. "
                "route_to_trap gives the inputs"
            )

    def _answer(self, question: str, goal: Goal, find: Callable[[Condition], T]) -> T:
        """A function's answers are not kept, as it may read variables that change."""
        condition = Condition(goal, "goal")
        with self._problem.steps.lock:
            if not callable(goal) and (question, goal) in self._answers:
                return self._answers[question, goal]  # type: ignore[no-any-return]
            self._repeat_stored_search()
            self._problem.check_unedited()
            answer = find(condition)
            if not callable(goal):
                self._answers[question, goal] = answer
            return answer

    def _ask(self, method: Callable[..., T], goal: Condition) -> T:
        with reporter(self._shows_progress, self._states) as report:
            try:
                return self._problem.with_goal(goal, lambda learner: method(report, learner))
            except LimitError as error:
                raise Undecided(message_of(error)) from None

    def __repr__(self) -> str:
        found = f"{self.states:,} states at {self.positions.count():,} positions"
        return f"<Exploration of {found}{', not complete' * (not self.complete)}>"

    def _picture(self, goal: Goal | None = None) -> Any:
        """What pixcol.viz, notebooks and the command line draw."""
        from pixcol.reach._pictures import of_exploration

        return of_exploration(self, goal)

    def _repr_png_(self) -> bytes:
        """Return the picture with which a notebook shows this."""
        from pixcol._draw.canvas import png_bytes

        return png_bytes(self._picture().image())

    @property
    def _avoid(self) -> list[Any]:
        """The parts of `avoid`."""
        return self._problem.avoid.parts if self._problem.avoid else []

    # A pickle holds what was learned, and not the states, which take far more room. The search in C
    # is repeated when the first question is asked.

    def _save(self) -> dict[str, Any]:
        problem, steps = self._problem, self._problem.steps
        with steps.lock:
            if self._stored:
                learned, edited = self._stored["learned"], self._stored["edited"]
                edited = edited or self._stored["fields"].changed()
            else:
                learner = problem.learner
                learned, edited = learner.knowledge.stored(learner.fields), learner.fields.changed()
        return {
            "controller": steps.stored(),
            "start": problem.start,
            "avoid": problem.avoid and problem.avoid.parts,
            "region": problem.region,
            "states": self._states,
            "positions": self._positions,
            "limit": self._limit and str.__str__(self._limit),
            "edited": edited,
            "learned": learned,
        }

    @classmethod
    def _load(cls, stored: dict[str, Any]) -> Exploration:
        self = object.__new__(cls)
        steps = Steps.load(stored["controller"])
        self._problem = Problem(steps, stored["start"], stored["avoid"], stored["region"])
        self._states, self._positions = stored["states"], stored["positions"]
        self._limit, self._shows_progress = stored["limit"] and Message(stored["limit"]), False
        self._answers, self._stored = {}, stored | {"fields": Fields(self.start.field)}
        return self

    def _repeat_stored_search(self) -> None:
        if not self._stored:
            return
        if self._stored["edited"] or self._stored["fields"].changed():
            raise ValueError(EDITED)
        knowledge = Knowledge.load(self._problem.steps, self.start, self._stored["learned"])
        limit, states, positions = self._search(self._states, False, knowledge)
        if self.complete and (limit, states, positions) != (None, self._states, self._positions):
            raise ValueError("the controller has changed since this was pickled; explore again")
        self._stored = None


def explore(
    steps: Steps,
    start: Any,
    avoid: object,
    region: Rect | None,
    max_states: int,
    progress: Progress,
) -> Exploration:
    """See Controller.explore."""
    limit = integer(max_states, "max_states", 1, 1 << 62)
    problem = Problem(steps, start, avoid, region)
    problem.check_start()
    return Exploration._explore(problem, limit, progress)


store(Exploration, 1, Exploration._save, Exploration._load)
