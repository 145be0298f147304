"""Exploration: every state that can be reached, and the questions that can be asked about them."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar, final

from pixcol._base.checks import integer, to_rect
from pixcol._base.errors import Message, counted, message_of
from pixcol._base.progress import Progress
from pixcol._base.types import Rect
from pixcol._model.mask import Mask
from pixcol._storage import store
from pixcol.reach._exact.checks import check_simplify, if_pure, replay
from pixcol.reach._exact.conditions import Condition, ConditionLearner
from pixcol.reach._exact.fields import EDITED, Fields
from pixcol.reach._exact.knowledge import Knowledge, Steps
from pixcol.reach._exact.search import Problem, Search, search
from pixcol.reach._exact.states import StateClass
from pixcol.reach._exact.stops import MAX_STATES, Caution, LimitError, StartAgain, escaped
from pixcol.reach._goals import Goal
from pixcol.reach._region import default_region, position_of
from pixcol.reach._route import Route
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
      looks ahead crosses nothing, but the move to a sensor that sets off a teleport counts. A name
      also counts if it is in the state's `touched`. An area never counts if it is switched off, is
      in another world, or the field ignores it. For any of these but a name, the search is
      repeated with what it has learned.
    - A function that takes a state, and returns whether it meets the goal. If it reads something
      that `simplify` drops, the level is searched again with that kept, which takes longer.

    If `step` sets a position up to 64 pixels away, as in `x += 4`, that may be a walk or a
    teleport. A verdict that depends on which it is raises `Undecided`. A route holds either way,
    and `states`, `positions` and the traps are those of a teleport, which crosses nothing.

    States count as one if their attributes are equal and of the same types, down to what an
    `__eq__` leaves out. The field always counts, and it is quickest to make each level once,
    outside `step`. What `__post_init__` works out is worked out again at each position. A number
    with `compare=False`, such as a frame counter, is followed only if it decides something.

    In a notebook, it shows as a picture. It can be pickled if the controller's functions, the start
    and `avoid` can. A pickle holds what was learned and not the states, so its first question
    repeats the quick part of the search. Once the level has been edited, the attributes remain, but
    every method raises ValueError.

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
    _fields: Fields  # those of the first search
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
            If no route was found and the exploration is not `complete`, or the answer depends on
            whether `step` walks or teleports.
        ValueError
            If the level has no such sensor or has been edited, the goal is not a pure function, or
            the replay diverges.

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
        avoid = self._problem.avoid
        found, frames = self._ask("_route", goal, avoid)
        region = found.problem.region
        if frames is None and (wider := found.region_for(goal, looks_closely=True)) != region:
            found, frames = self._ask("_route", goal, avoid, region := wider)
        modes = found.learner.modes.all
        if frames is not None:
            if avoid and avoid.is_hopped(modes[mode] for *_, mode in frames):
                found, frames = self._ask("_route", goal, avoid.with_hops(), region)
                if frames is None:
                    raise _depends_on_hop(avoid)
            return replay(found.learner, self.start, frames, avoid, goal)
        goal.check_sensors(found.learner)
        if found.doubt:
            raise Undecided(Message(f"no route to {goal} has been found, but ", found.doubt))
        check_simplify(found.learner)
        if goal.is_hopped(modes) and self._ask("_route", goal.with_hops(), avoid)[1] is not None:
            raise _depends_on_hop(goal)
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
            If the search stopped at a limit, before meeting the goal the player can leave the
            default region other than by a fall, or the answer depends on whether `step` walks or
            teleports.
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
        avoid = self._problem.avoid
        found, (positions, frames, escape) = self._ask("_traps", goal, avoid)
        goal.check_sensors(found.learner)
        route = None if frames is None else replay(found.learner, self.start, frames, avoid, None)
        if hopped := [it for it in (goal, avoid) if it and it.is_hopped(found.learner.modes.all)]:
            _, (_, walked, _) = self._ask("_traps", goal.with_hops(), avoid and avoid.with_hops())
            if (walked is None) != (frames is None):
                raise _depends_on_hop(*hopped)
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
        traps, route, doubt = self._known_traps(goal)
        if route:
            raise AssertionError(
                f"{name} can be reached from {start}, but the player can get stuck at "
                f"{counted(traps.count(), 'position')} within {traps.bounds()}. That can happen "
                f"after {counted(len(route.inputs), 'frame')}, at {route.positions[-1]}. "
                "route_to_trap gives the inputs"
            )
        if doubt:
            raise Undecided(Message(f"{name} can be reached, but ", doubt))

    def _answer(self, question: str, goal: Goal, find: Callable[[Condition], T]) -> T:
        """Only the answers for a sensor or a mask are kept, as any other goal may change."""
        condition = Condition(goal, "goal")
        key = (question, goal) if isinstance(goal, str | Mask) else None
        with self._problem.steps.lock:
            if not self._searches:
                self._repeat_stored_search()
            self._fields.check_unedited()
            if key in self._answers:
                return self._answers[key]  # type: ignore[no-any-return]
            functions = [*filter(callable, condition.parts)]
            answer = if_pure("the goal", functions, lambda: find(condition))
            if key:
                self._answers[key] = answer
            return answer

    def _ask(
        self, method: str, goal: Condition, avoid: Condition | None, region: Rect | None = None
    ) -> tuple[Search, Any]:
        """Calls a method of the search in C, after searching again if the question needs more."""
        found, more = self._searches[0], Caution()
        region = region or found.region_for(goal)
        problem = found.problem._replace(region=region, avoid=avoid, goal_places=goal.places)
        while True:
            found = self._search_for(problem, found, more)
            if found.limit and method == "_traps":
                reason = "traps can be found only in a whole level, but "
                raise Undecided(Message(reason, found.limit))
            try:
                with found.reporter(self._shows_progress, found.states) as report:
                    learner = ConditionLearner(goal, found.learner)
                    return found, getattr(found.core, method)(report, found.leaves, learner)
            except StartAgain as again:
                problem, more = found.problem, again.caution
            except LimitError as error:
                raise Undecided(message_of(error)) from None

    def _search_for(self, problem: Problem, last: Search, more: Caution) -> Search:
        knowledge = last.learner.knowledge
        caution = knowledge.caution.joined(more)
        for found in last, self._searches[-1]:
            if (found.learner.knowledge.caution, found.variant) == (caution, problem.variant()):
                return found
        self._searches[1:] = []
        self._searches.append(search(problem, self._shows_progress, caution, knowledge))
        return self._searches[1]

    def __repr__(self) -> str:
        found = f"{counted(self.states, 'state')} at {counted(self.positions.count(), 'position')}"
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
        problem = self._problem
        with problem.steps.lock:
            if not self._searches:
                return self._stored | {"edited": self._stored["edited"] or self._fields.changed()}
            first = self._searches[0]
            learned = first.learner.knowledge.stored()
        return {
            "controller": problem.steps.stored(),
            "start": problem.start,
            "avoid": problem.avoid and problem.avoid.parts,
            "region": problem.region,
            "is_region_given": problem.is_region_given,
            "max_states": problem.max_states,
            "stopped_at": first.limit and first.found_states,
            "states": self._states,
            "positions": self._positions,
            "limit": self._doubt and str.__str__(self._doubt),
            "edited": self._fields.changed(),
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
        self._stored, self._fields = stored, Fields(self.start.field)
        return self

    def _repeat_stored_search(self) -> None:
        problem, stored = self._problem, self._stored
        if stored["edited"] or self._fields.changed():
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
        self._searches, self._stored, self._fields = [found], {}, found.learner.fields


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
    StateClass(type(start))  # Each of these raises if the start will not do.
    Fields(start.field)
    deaths = None if avoid is None else Condition(avoid, "avoid")
    rect = default_region(start.field, position_of(start)) if region is None else region
    problem = Problem(steps, start, deaths, to_rect(rect, "region"), region is not None, limit)
    problem.check_start()
    with steps.lock:
        found = search(problem, progress)
    self = object.__new__(Exploration)
    self._problem, self._states, self._positions = found.problem, found.states, found.positions
    self._doubt, self._shows_progress = found.doubt, progress is True
    self._answers, self._searches, self._fields = {}, [found], found.learner.fields
    return self


def _depends_on_hop(*conditions: Condition) -> Undecided:
    return Undecided(
        f"step can take the player past {' or '.join(map(str, conditions))} by setting the "
        "position, and the answer depends on whether that is a walk or a teleport. Walk with "
        "field.move. To count only where frames end, give a function such as "
        "`lambda state: name in state.field.touching(state.position)`"
    )


store(Exploration, 2, Exploration._save, Exploration._load)
