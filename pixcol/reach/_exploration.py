"""Exploration: every state that can be reached, and the questions that can be asked about them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar, final

from pixcol._base.checks import integer, to_rect
from pixcol._base.errors import Message, message_of
from pixcol._base.progress import Progress
from pixcol._base.types import Rect
from pixcol._model.mask import Mask
from pixcol._storage import store
from pixcol.reach._exact.caution import Caution, StartAgain
from pixcol.reach._exact.checks import check_simplify, replay
from pixcol.reach._exact.conditions import Condition
from pixcol.reach._exact.fields import Fields
from pixcol.reach._exact.limits import MAX_STATES, LimitError, escaped
from pixcol.reach._exact.search import EDITED, Problem, Search, check_state, search
from pixcol.reach._exact.steps import Knowledge, Steps
from pixcol.reach._goals import Goal
from pixcol.reach._region import default_region
from pixcol.reach._route import Route
from pixcol.reach._states import position_of
from pixcol.reach._undecided import Undecided

__tracebackhide__ = True

T = TypeVar("T")


class _Traps(NamedTuple):
    positions: Mask
    route: Route | None
    doubt: Message | None  # why there may be more


@final
class Exploration:
    """All the states that a controller can reach from one start. `Controller.explore` makes it.

    Its methods take a goal, which is one of these:

    - A sensor's name, a `Mask` in level coordinates, an `Area` or a map object. The collider must
      overlap it, or have crossed it in the moves that `step` made to get there. A move that only
      looks ahead crosses nothing. Nor does a teleport, but the move to a sensor that sets it off
      counts. A name also counts if it is in the state's `touched`. An area never counts if it is
      switched off, or the field ignores it. For any of these but a name, the search is repeated
      with what it has learned.
    - A function that takes a state, and returns whether it meets the goal. If it reads something
      that `simplify` drops, the level is searched again with that kept, which takes longer.

    States count as one if their attributes are equal and of the same types. The field always
    counts, even if `==` leaves it out, and it is quickest to make each level once, outside `step`.
    What `__post_init__` works out is worked out again at each position. A number with
    `compare=False`, such as a frame counter, is followed only if it decides something.

    In a notebook, it shows as a picture. It can be pickled if the controller's functions, the start
    and `avoid` can. A pickle holds what was learned and not the states, so its first question
    repeats the quick part of the search. Once the level has been edited, the attributes remain, but
    a new question raises ValueError, as does `assert_finishable`.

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
    _doubt: Message | None  # why it is not complete
    _shows_progress: bool
    _answers: dict[Hashable, Any]
    _searches: list[Search]  # the first, and the latest that was made for the sake of a goal
    _stored: dict[str, Any]  # after unpickling, until the search has been repeated

    def __init__(self) -> None:
        raise TypeError("an Exploration comes from Controller.explore")

    @property
    def complete(self) -> bool:
        """Whether every state was found.

        It is false if the search stopped at a limit, or if the player can leave the default region
        other than by a fall.
        """
        return self._doubt is None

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
        """The positions that were searched, as (x, y, width, height)."""
        return self._problem.region

    def route(self, goal: Goal) -> Route | None:
        """Find a route to the goal that has the fewest frames.

        Parameters
        ----------
        goal : str, Mask, Area, MapObject or function
            What to meet. `Exploration` describes each kind.

        Returns
        -------
        Route or None
            The route, which has been replayed through the controller's `step`. None proves that no
            sequence of inputs meets the goal without a death.

        Raises
        ------
        Undecided
            If no route was found and the exploration is not `complete`.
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
        route = self._answer("route", goal, self._find_route)
        if route is None:  # It may be an answer that was kept.
            self._searches[0].check_unedited()
        return route

    def _find_route(self, goal: Condition) -> Route | None:
        found, frames = self._ask(goal, "_route")
        if frames is not None:
            return replay(found.learner, self.start, frames, self._problem.avoid, goal)
        goal.check_sensors(found.learner.fields, found.learner.modes)
        if doubt := _doubt_of(found):
            raise Undecided(Message(f"no route to {goal} has been found, but ", doubt))
        check_simplify(found.learner)
        return None

    def traps(self, goal: Goal) -> Mask:
        """Find the positions at which the player can be stuck for good (soft-locked).

        A trap is a state that can be reached without meeting the goal, and from which neither the
        goal nor a death can be reached.

        Parameters
        ----------
        goal : str, Mask, Area, MapObject or function
            What to meet. `Exploration` describes each kind.

        Returns
        -------
        Mask
            Its points are the positions of the traps. It has none if there is no trap. Other
            states at such a position may have a way out.

        Raises
        ------
        Undecided
            If the search stopped at a limit, or before meeting the goal the player can leave the
            default region other than by a fall.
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
        traps = self._known_traps(goal)
        if traps.doubt:
            raise Undecided(traps.doubt)
        return traps.positions

    def route_to_trap(self, goal: Goal) -> Route | None:
        """Find a route with the fewest frames that ends in a trap, and never meets the goal.

        Parameters
        ----------
        goal : str, Mask, Area, MapObject or function
            What to meet. `Exploration` describes each kind.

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
        traps = self._known_traps(goal)
        if traps.doubt and not traps.route:
            raise Undecided(traps.doubt)
        return traps.route

    def _known_traps(self, goal: Goal) -> _Traps:
        return self._answer("traps", goal, self._find_traps)

    def _find_traps(self, goal: Condition) -> _Traps:
        found, (positions, frames, escape) = self._ask(goal, "_traps")
        goal.check_sensors(found.learner.fields, found.learner.modes)
        route = None
        if frames is not None:
            route = replay(found.learner, self.start, frames, self._problem.avoid, None)
        check_simplify(found.learner)
        doubt = escape and Message("there may be traps that were not found: ", escaped(escape))
        return _Traps(positions, route, doubt)

    def assert_finishable(self, goal: Goal) -> None:
        """Fail a test unless there is a route to the goal, and no trap.

        Parameters
        ----------
        goal : str, Mask, Area, MapObject or function
            What to meet. `Exploration` describes each kind.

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
        self._searches[0].check_unedited()
        traps, route, doubt = self._known_traps(goal)
        if route:
            raise AssertionError(
                f"{name} can be reached from {start}, but the player can get stuck at "
                f"{traps.count():,} positions within {traps.bounds()}. That can happen after "
                f"{len(route.inputs):,} frames, at {position_of(route.states[-1])}. "
                "route_to_trap gives the inputs"
            )
        if doubt:
            raise Undecided(Message(f"{name} can be reached, but ", doubt))

    def _answer(self, question: str, goal: Goal, find: Callable[[Condition], T]) -> T:
        """Only the answers for a sensor or a mask are kept, as any other goal may change."""
        condition = Condition(goal, "goal")
        key = (question, goal) if isinstance(goal, str | Mask) else None
        with self._problem.steps.lock:
            if key in self._answers:
                return self._answers[key]  # type: ignore[no-any-return]
            if not self._searches:
                self._repeat_stored_search()
            self._searches[0].check_unedited()
            answer = find(condition)
            if key:
                self._answers[key] = answer
            return answer

    def _ask(self, goal: Condition, method: str) -> tuple[Search, Any]:
        """Calls a method of the search in C, after searching again if the goal needs more."""
        found = self._searches[0]
        problem = found.problem._replace(region=found.region_for(goal))
        found = self._search_again(found, Caution(), problem._replace(goal_places=goal.places))
        while True:
            if found.limit and method == "_traps":
                raise Undecided(
                    Message("traps can be found only in a whole level, but ", found.limit)
                )
            try:
                with found.reporter(self._shows_progress, found.states) as report:
                    ask = getattr(found.core, method)
                    return found, ask(report, found.leaves, found.learner_for(goal))
            except StartAgain as again:
                found = self._search_again(found, again.caution, found.problem)
            except LimitError as error:
                raise Undecided(message_of(error)) from None

    def _search_again(self, found: Search, more: Caution, problem: Problem) -> Search:
        knowledge = found.learner.knowledge
        caution = knowledge.caution.joined(more)
        for other in found, self._searches[-1]:
            if other.learner.knowledge.caution == caution and other.is_for(problem):
                return other
        self._searches[1:] = []
        self._searches.append(search(problem, self._shows_progress, caution, knowledge))
        return self._searches[1]

    def __repr__(self) -> str:
        found = f"{self.states:,} states at {self.positions.count():,} positions"
        return f"<Exploration of {found}{'' if self.complete else ', not complete'}>"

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

    # Pickling

    def _save(self) -> dict[str, Any]:
        problem, stored = self._problem, self._stored
        with problem.steps.lock:
            if self._searches:
                learner = self._searches[0].learner
                learned, edited = learner.knowledge.stored(learner.fields), learner.fields.changed()
                stopped_at = self._searches[0].limit and self._searches[0].found_states
            else:
                learned, stopped_at = stored["learned"], stored["stopped_at"]
                edited = stored["edited"] or stored["fields"].changed()
        return {
            "controller": problem.steps.stored(),
            "start": problem.start,
            "avoid": problem.avoid and problem.avoid.parts,
            "region": problem.region,
            "is_region_given": problem.is_region_given,
            "max_states": problem.max_states,
            "stopped_at": stopped_at,
            "states": self._states,
            "positions": self._positions,
            "limit": self._doubt and str.__str__(self._doubt),
            "edited": edited,
            "learned": learned,
        }

    @classmethod
    def _load(cls, stored: dict[str, Any]) -> Exploration:
        if "stopped_at" not in stored:  # version 1
            stopped_at = stored["limit"] and stored["states"]
            stored |= {"is_region_given": True, "max_states": MAX_STATES, "stopped_at": stopped_at}
            stored["overlooks_crossings"] = True  # Its states may include some beyond a thin death.
        self = object.__new__(cls)
        self._problem = Problem(
            Steps.load(stored["controller"]),
            stored["start"],
            None if stored["avoid"] is None else Condition(stored["avoid"], "avoid"),
            stored["region"],
            stored["is_region_given"],
            stored["max_states"],
        )
        self._states, self._positions = stored["states"], stored["positions"]
        self._doubt, self._shows_progress = stored["limit"] and Message(stored["limit"]), False
        self._answers, self._searches = {}, []
        self._stored = stored | {"fields": Fields(self.start.field)}
        return self

    def _repeat_stored_search(self) -> None:
        problem, stored = self._problem, self._stored
        if stored["edited"] or stored["fields"].changed():
            raise ValueError(EDITED)
        knowledge = Knowledge.load(problem.steps, self.start.field, stored["learned"])
        stopped_at = stored["stopped_at"]
        limited = problem._replace(max_states=stopped_at or problem.max_states)
        found = search(limited, False, Caution(), knowledge)
        if stopped_at:
            found.limit = found.limit and self._doubt
        elif problem.avoid and stored.get("overlooks_crossings"):
            self._states, self._positions = found.states, found.positions
        elif (found.states, found.positions) != (self._states, self._positions):
            raise ValueError("the controller has changed since this was pickled; explore again")
        self._searches, self._stored = [found], {}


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
    check_state(start)
    deaths = None if avoid is None else Condition(avoid, "avoid")
    rect = default_region(start.field, position_of(start)) if region is None else region
    problem = Problem(steps, start, deaths, to_rect(rect, "region"), region is not None, limit)
    problem.check_start()
    with steps.lock:
        found = search(problem, progress)
    self = object.__new__(Exploration)
    self._problem, self._states, self._positions = found.problem, found.states, found.positions
    self._doubt, self._shows_progress = _doubt_of(found), progress is True
    self._answers, self._searches, self._stored = {}, [found], {}
    return self


def _doubt_of(found: Search) -> Message | None:
    return found.limit or (found.escape and escaped(found.escape))


store(Exploration, 2, Exploration._save, Exploration._load)
