"""One attempt to find every state, and the loop that makes as many attempts as it takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from pixcol import _core
from pixcol._base.errors import Message, Option, message_of
from pixcol._base.progress import Progress, reporting
from pixcol._base.rects import grow, join
from pixcol._base.types import Point, Rect
from pixcol._model.members import Area
from pixcol._model.obstacles import state_of
from pixcol._trace.purity import unwatched, watched
from pixcol._trace.refusal import CompiledCodeError, name_of
from pixcol.reach._crossing import Places
from pixcol.reach._exact import checks, stops
from pixcol.reach._exact.conditions import Condition, ConditionLearner
from pixcol.reach._exact.fields import place_of
from pixcol.reach._exact.knowledge import Knowledge, Steps
from pixcol.reach._exact.learner import TRACE_COST, StepLearner, TwoResultsError
from pixcol.reach._exact.run import threshold_of
from pixcol.reach._exact.states import Mode
from pixcol.reach._exact.stops import Caution, Keyed, LimitError, StartAgain
from pixcol.reach._goals import pixels_of
from pixcol.reach._region import (
    MAX_BEYOND,
    MIN_ROOM,
    default_region,
    has_fallen,
    is_inside,
    points_below,
    position_of,
    positions_over,
)

_MIN_SAMPLES, _MAX_SAMPLES = 250, 2000
_MAX_DEEPENINGS = 2
_CALLS_BEFORE_DOUBT = 60_000  # Then it is time to ask whether the modes will run out.


class Problem(NamedTuple):
    steps: Steps
    start: Any
    avoid: Condition | None
    region: Rect
    is_region_given: bool  # If so, every way out of it is a death. If not, only a fall is.
    max_states: int
    goal_places: tuple[Any, ...] = ()  # a goal's, if the search is made for its sake
    is_deep_enough: bool = False  # An earlier search has followed the falls out of the region.

    def check_start(self) -> None:
        start, position = self.start, position_of(self.start)
        if start.field.blocked(position):
            raise ValueError(
                f"the start {position} is blocked; use field.nearest_free to find a free position"
            )
        if not is_inside(position, self.region):
            region = Option("region", text=f"the region {self.region}")
            raise ValueError(Message(f"the start {position} is outside ", region))
        if self.avoid and self.avoid.is_met(start):
            avoid = Option("avoid", text="avoid")
            raise ValueError(Message(f"the start {position} is already a death: it meets ", avoid))

    def variant(self) -> tuple[Any, ...]:
        """All that may differ between the searches of one Exploration. Areas can be moved."""
        shapes = [state_of(it) if isinstance(it, Area) else it for _, it in self.goal_places]
        return self.region, shapes, self.avoid and self.avoid.marks


def search(
    problem: Problem,
    progress: Progress,
    caution: Caution = Caution(),  # noqa: B008
    knowledge: Knowledge | None = None,
) -> Search:
    """Hold `problem.steps.lock`. `knowledge` is that of an earlier search of the same problem."""
    steps, field, avoid = problem.steps, problem.start.field, problem.avoid
    is_built_in = steps.is_built_in(problem.start)
    may_reuse = knowledge is None and (steps.reuse or is_built_in)
    if may_reuse:
        kept, steps.knowledge = steps.knowledge, None  # An error may leave it half updated.
        knowledge = kept if kept and kept.holds_for(field) else None
    elif knowledge is None:
        caution = caution._replace(real_fields=True)
    deaths = [*filter(callable, avoid.parts)] if avoid else []
    name = name_of(steps.step) + (" or avoid" if deaths else "")
    roots = () if is_built_in else (steps.step, steps.simplify, steps.inputs, problem.start)
    attempts = partial(_attempts, problem, progress, caution, knowledge)
    found = checks.if_pure(name, [*roots, *deaths], attempts)
    knowledge = found.learner.knowledge
    if may_reuse and not (knowledge.caution.unsimplified or found.has_too_many_modes):
        steps.knowledge = knowledge
    return found


def _attempts(
    problem: Problem,
    progress: Progress,
    caution: Caution,
    knowledge: Knowledge | None,
) -> Search:
    deepenings = 0
    while True:
        if knowledge and knowledge.caution.joined(caution) != knowledge.caution:
            caution, knowledge = knowledge.caution.joined(caution), None
        is_inherited = knowledge is not None and bool(knowledge.modes.all)
        knowledge = knowledge or Knowledge(problem.steps, problem.start.field, caution)
        try:
            attempt = Search(problem, knowledge, progress)
        except StartAgain as again:
            caution = caution.joined(again.caution)
            continue
        except TwoResultsError:
            if not is_inherited:
                raise
            caution = caution.joined(Caution(real_fields=knowledge.caution.real_fields))
            knowledge = None  # What `step` reads has changed since that was learned.
            continue
        if is_inherited and attempt.has_too_many_modes:  # Other searches' modes count too.
            knowledge = None
        elif (region := attempt.region_needed()) != problem.region:
            problem = problem._replace(region=region)
        elif not (bottom := attempt.end_of_a_fall(is_first=not deepenings)):
            attempt.problem = problem._replace(is_deep_enough=not attempt.doubt)
            return attempt
        elif (deepenings := deepenings + 1) <= _MAX_DEEPENINGS:
            problem = problem._replace(region=attempt.region_needed((*bottom, 1, 1)))
        else:  # The player can fly, so there is no end to this.
            attempt.limit = stops.escaped(bottom)
            return attempt


class Search:
    """One attempt, and the states that it found. Making it runs it."""

    def __init__(
        self,
        problem: Problem,
        knowledge: Knowledge,
        progress: Progress,
    ) -> None:
        start, avoid = problem.start, problem.avoid
        self.problem, self.variant = problem, problem.variant()
        places = Places((avoid.places if avoid else ()) + problem.goal_places)
        self.learner = learner = StepLearner(problem.steps, knowledge, start, places)
        self.limit: Message | None = None  # what stopped it
        self._reported = 0  # states
        self._fallen: list[tuple[Mode, Point]] = []  # of some states below the region
        self._inherited = len(learner.modes.all)  # Only new modes cast doubt.
        self._doubt_at, self._played = _CALLS_BEFORE_DOUBT, set[Keyed]()

        first = learner.simplified(start)
        learner.modes.note_dropped(start, first)
        learner.modes.sensors.update(start.field.level.sensors)
        if first.field is not start.field:
            learner.depends_on("level")
        self._samples = [first]  # and a state of each kind that falls
        self._changes: list[tuple[Any, Any]] = []  # two states of a fall, each time that it changed
        mode = learner.modes.number(first, learner.fields.number(first.field))
        self._deaths = deaths = avoid and ConditionLearner(avoid, learner)
        down, limit = start.field.down, problem.max_states
        self.core = _core.Search(learner, deaths, problem.region, down, mode, position_of(first))
        with self.reporter(progress, limit, self._check_modes_run_out) as report:
            try:
                if not self.core._explore(report, self.leaves, limit):
                    self.limit = stops.too_many_states(limit)
            except LimitError as error:
                self.limit = message_of(error)
            self.found_states, self.positions, self.escape = self.core._summary()
            report(self.found_states, 0)
        twins = learner.modes.twins()
        self.states = self.found_states if twins is None else self.core._count(twins)
        self._check()

    @property
    def has_too_many_modes(self) -> bool:
        return len(self.learner.modes.all) >= stops.MAX_MODES

    @property
    def doubt(self) -> Message | None:
        """Why there may be more states."""
        return self.limit or (self.escape and stops.escaped(self.escape))

    def _check(self) -> None:
        learner = self.learner
        learner.fields.check_unedited()
        if self._deaths:
            self._deaths.check_nothing_dropped()
        if self._deaths and not self.limit:
            self._deaths.condition.check_sensors(learner)
        if not (self.limit or learner.is_built_in):
            count = min(max(_MIN_SAMPLES, self.found_states // 16), _MAX_SAMPLES)
            with suppress(CompiledCodeError):  # The samples have passed, so trust that code.
                watched(None, partial(checks.check_samples, learner, self.core._samples(count)))
            checks.check_variants(learner)

    # The region

    @property
    def leaves(self) -> Callable[[int, Point], bool] | None:
        """What C asks about a state outside the region: whether it is still alive."""
        return None if self.problem.is_region_given else self._is_escape

    def _is_escape(self, number: int, position: Point) -> bool:
        mode, problem = self.learner.modes.all[number], self.problem
        if has_fallen(position, problem.region, self.learner.field(mode.field).down):
            self._fallen.append((mode, position))
            return False
        state = self.learner.state(mode, position)
        return not (problem.avoid and problem.avoid.is_met(state, mode.crossed))

    def region_needed(self, *goals: Rect) -> Rect:
        """A default region must cover the goals, and each level or way down that the player has.

        It also covers a coordinate that `step` looks out for, as where the screen wraps round.
        """
        problem, fields = self.problem, self.learner.fields.all
        if problem.is_region_given:
            return problem.region
        first, start = fields[0], position_of(problem.start)
        near = grow(default_region(first, start), MAX_BEYOND)
        marks = list(goals)
        for axis, value in filter(None, map(threshold_of, self.learner.tables.probes)):
            mark = (start[0], value) if axis else (value, start[1])
            if is_inside(mark, near) and not is_inside(mark, grow(problem.region, -1)):
                marks.append((*mark, 1, 1))
        regions = [problem.region, default_region(first, start, *marks)]
        for number in {mode.field for mode in self.learner.modes.all} if fields[1:] else ():
            field = fields[number]
            if place_of(field) is not place_of(first) or field.down != first.down:
                regions.append(default_region(field, start))
        return join(*regions)

    def end_of_a_fall(self, is_first: bool) -> Point | None:
        """A place under the region where a fall ends. The first look goes deepest."""
        learner, start = self.learner, self.problem.start
        if self.doubt or learner.is_built_in or self.problem.is_deep_enough or not self._fallen:
            return None
        level = grow(default_region(start.field, position_of(start)), -MIN_ROOM)
        falls = checks.Falls(learner, start, self.problem.avoid, level)
        depends_on_position = learner.is_opaque or any(
            probe[0] == "at least" for probe in learner.tables.probes
        )
        kinds = [*checks.kinds_of(self._fallen, learner)]
        if depends_on_position:  # This goes first, as it finds the end that is nearest.
            for kind in kinds:
                falls.spread(kind)
        for kind in kinds:
            falls.follow_some(kind, far=depends_on_position and is_first)
        self._samples += (kind[0] for kind in kinds)
        self._changes = [*falls.changes.values()]
        return falls.end

    def region_for(self, goal: Condition, looks_closely: bool = False) -> Rect:
        """The region, with more room if the goal lies outside a default one."""
        problem, field, (part,) = self.problem, self.problem.start.field, goal.parts
        if problem.is_region_given or isinstance(part, str):
            return problem.region
        if not callable(part):
            box = pixels_of(part)._solid_box()
            is_covered = join(problem.region, positions_over(box, field)) == problem.region
            return problem.region if is_covered or not box[2] else self.region_needed(box)

        def state_at(state: Any, position: Any) -> Any:
            state_class = self.learner.modes.class_of(state)
            return state_class.make(state_class.attributes(state), state.field, position)

        def is_met(state: Any, position: Point) -> bool:
            with suppress(Exception, StartAgain):  # Such a state may never occur.
                return goal.is_met(state_at(state, position))
            return False

        def reads_the_position(state: Any) -> bool:
            with suppress(Exception, StartAgain):
                return goal.is_met(state_at(state, None))
            return True

        # A goal such as `y > 500` may be met only by falling further, and so may `state.won`.
        for before, after in self._changes:
            if is_met(after, position_of(after)) and not is_met(before, position_of(before)):
                return self.region_needed((*position_of(after), 1, 1))
        for state in filter(reads_the_position, self._samples) if looks_closely else self._samples:
            points = points_below(self.positions, problem.region, field.down, looks_closely)
            for below, above in islice((it for it in points if is_met(state, it[0])), 1):
                if not is_met(state, above):
                    return self.region_needed((*below, 1, 1))
        return problem.region

    # Limits

    @contextmanager
    def reporter(
        self, progress: Progress, total: int, check: Callable[[], None] = lambda: None
    ) -> Iterator[Callable[[int, int], None]]:
        """Gives what C calls as it goes. Python handles Ctrl-C there too."""
        with reporting(progress, total, "states", is_limit=True) as show:

            def report(states: int, size: int) -> None:
                unwatched(show, states)
                if states > self._reported:  # A frame has ended, so those before it are done.
                    self.learner.uses = self._reported * len(self.problem.steps.inputs)
                    self._reported = states
                    if self._deaths:
                        self._deaths.uses = states
                if size:
                    stops.check_memory(size)
                    check()

            yield report

    def _check_modes_run_out(self) -> None:
        learner = self.learner
        work = learner.calls + TRACE_COST * learner.traces
        if work < self._doubt_at or len(learner.modes.all) < 2 * self._inherited:
            return
        self._doubt_at = work * 3 // 2
        stops.check_rounding_errors(self._played.union(learner.modes.latest()))
        if not self._played:
            self._played.update(checks.play_long_game(learner, self.problem.start, self._is_dead))
            stops.check_rounding_errors(self._played.union(learner.modes.latest()))
            stops.check_values_run_out(self._played)

    def _is_dead(self, state: Any) -> bool:
        avoid, region = self.problem.avoid, self.problem.region
        return not is_inside(position_of(state), region) or bool(avoid and avoid.is_met(state))
