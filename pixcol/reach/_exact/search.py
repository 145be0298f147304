"""The exact search: every state that a controller can reach from one start.

A state is split into its position and its *mode*, which is all the rest (_states, _modes). What a
mode does with an input is traced into a decision tree (_learner, _step_learner), and so are goals
and deaths (_conditions). C follows those trees from every position (csrc/core/search/reach_*).

Tracing and merging states are short cuts. Each is checked against real calls (_checks), and the
search starts again without one that fails (_caution).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

from pixcol import _core
from pixcol._base.errors import Message, Option, message_of
from pixcol._base.progress import Progress, reporting
from pixcol._base.rects import grow, join
from pixcol._base.types import Point, Rect
from pixcol._model.members import Area
from pixcol._model.obstacles import state_of
from pixcol._trace.refusal import UntraceableError, refusing_random
from pixcol.reach._exact import checks as _checks
from pixcol.reach._exact import limits as _limits
from pixcol.reach._exact.caution import Caution, StartAgain
from pixcol.reach._exact.conditions import Condition, ConditionLearner
from pixcol.reach._exact.fields import check_field, check_still, place_of
from pixcol.reach._exact.learner import TRACE_COST, ImpureError
from pixcol.reach._exact.limits import MAX_STATES, LimitError
from pixcol.reach._exact.run import threshold_of
from pixcol.reach._exact.step_learner import StepLearner
from pixcol.reach._exact.steps import Knowledge, Steps
from pixcol.reach._goals import pixels_of
from pixcol.reach._places import Places
from pixcol.reach._region import (
    MAX_BEYOND,
    default_region,
    has_fallen,
    is_inside,
    nearest_inside,
    points_below,
    positions_over,
)
from pixcol.reach._states import StateClass, position_of

__all__ = ["EDITED", "MAX_STATES", "Problem", "Search", "check_state", "search"]

EDITED = "the level or its world has changed since it was explored; explore again"

_MIN_SAMPLES, _MAX_SAMPLES = 250, 2000
_MAX_DEEPENINGS = 2
# After this many calls of `step`, it is time to ask whether the modes will run out. A long game is
# played for that only if there are this many.
_CALLS_BEFORE_DOUBT, _MODES_BEFORE_DOUBT = 60_000, 2000


class Problem(NamedTuple):
    steps: Steps
    start: Any
    avoid: Condition | None
    region: Rect
    is_region_given: bool  # If so, every way out of it is a death. If not, only a fall is.
    max_states: int
    goal_places: tuple[Any, ...] = ()  # a goal's, if the search is made for its sake

    def check_start(self) -> None:
        start, position = self.start, position_of(self.start)
        check_still(start.field)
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


def check_state(start: Any) -> None:
    StateClass(type(start))  # Raises TypeError if it is no state.
    check_field(start.field)


def search(
    problem: Problem,
    progress: Progress,
    caution: Caution = Caution(),  # noqa: B008
    knowledge: Knowledge | None = None,
) -> Search:
    """Makes as many attempts as it takes. Hold `problem.steps.lock`.

    `knowledge` is that of an earlier search of the same problem, if there was one.
    """
    steps, field = problem.steps, problem.start.field
    may_reuse = steps.may_reuse(problem.start) and knowledge is None
    if knowledge is None and not may_reuse:
        caution = caution._replace(real_fields=True)
    if may_reuse:
        kept, steps.knowledge = steps.knowledge, None  # An error may leave it half updated.
        knowledge = kept if kept and kept.holds_for(field) else None
    deepenings = 0
    while True:
        if knowledge and knowledge.caution.joined(caution) != knowledge.caution:
            caution, knowledge = knowledge.caution.joined(caution), None
        is_inherited = knowledge is not None and bool(knowledge.modes.all)
        knowledge = knowledge or Knowledge(steps, field, caution)
        try:
            attempt = Search(problem, knowledge, progress)
        except StartAgain as again:
            caution = caution.joined(again.caution)
            continue
        except ImpureError:
            if not is_inherited:
                raise
            caution = caution.joined(Caution(real_fields=knowledge.caution.real_fields))
            knowledge = None  # What `step` reads has changed since that was learned.
            continue
        if is_inherited and attempt.has_too_many_modes:  # Other searches' modes count too.
            knowledge = None
        elif (region := attempt.region_needed()) != problem.region:
            problem = problem._replace(region=region)
        elif (bottoms := attempt.ends_of_falls()) and deepenings < _MAX_DEEPENINGS:
            problem = problem._replace(region=attempt.region_needed(*bottoms))
            deepenings += 1
        else:
            if bottoms:  # The player can fly, so there is no end to this.
                attempt.limit = _limits.escaped(bottoms[0][:2])
            if may_reuse and not (knowledge.caution.unsimplified or attempt.has_too_many_modes):
                steps.knowledge = knowledge
            return attempt


def _shapes_of(problem: Problem) -> list[Any]:
    """An area may be moved or switched off between two questions."""
    return [state_of(it) if isinstance(it, Area) else it for _, it in problem.goal_places]


class Search:
    """One attempt, and the states that it found. Making it runs it."""

    def __init__(self, problem: Problem, knowledge: Knowledge, progress: Progress) -> None:
        self.problem, self._shapes = problem, _shapes_of(problem)
        places = Places((problem.avoid.places if problem.avoid else ()) + problem.goal_places)
        self.learner = learner = StepLearner(problem.steps, knowledge, problem.start, places)
        self.limit: Message | None = None  # what stopped it
        self._reported = 0  # states
        self._fallen: list[tuple[int, Point]] = []  # a sample, as modes and positions
        self._doubt_at = _CALLS_BEFORE_DOUBT
        self._has_played = self._has_looked_ahead = False
        learner.modes.sensors.update(problem.start.field.level.sensors)

        first = learner.simplified(problem.start)
        learner.modes.note_dropped(problem.start, first)
        if first.field is not problem.start.field:
            learner.depends_on("level")
        mode = self._first_mode = learner.modes.number(first, learner.fields.number(first.field))
        self._deaths = deaths = problem.avoid and self.learner_for(problem.avoid)
        down = problem.start.field.down
        self.core = _core.Search(learner, deaths, problem.region, down, mode, position_of(first))
        try:
            with nullcontext() if learner.refusal else refusing_random():
                self._explore(progress)
        except UntraceableError as error:
            raise StartAgain(real_fields=True, refusal=error) from None

        twins = learner.modes.twins()
        self.states = self.found_states if twins is None else self.core._count(twins)
        self.check_unedited()
        if deaths:
            deaths.check_nothing_dropped()
        if not self.limit:
            self._check()

    def is_for(self, problem: Problem) -> bool:
        """Whether it has the region and the goal of this variant of its problem."""
        return (problem.region, _shapes_of(problem)) == (self.problem.region, self._shapes)

    @property
    def has_too_many_modes(self) -> bool:
        return len(self.learner.modes.all) >= _limits.MAX_MODES

    def _explore(self, progress: Progress) -> None:
        limit = self.problem.max_states
        with self.reporter(progress, limit, self._check_modes_run_out) as report:
            try:
                if not self.core._explore(report, self.leaves, limit):
                    self.limit = _limits.too_many_states(limit)
            except LimitError as error:
                self.limit = message_of(error)
            self.found_states, self.positions, self.escape = self.core._summary()
            report(self.found_states, 0)

    def _check(self) -> None:
        learner, problem = self.learner, self.problem
        if problem.avoid:
            problem.avoid.check_sensors(learner.fields, learner.modes)
        if not problem.steps.is_built_in(problem.start):
            count = min(max(_MIN_SAMPLES, self.found_states // 16), _MAX_SAMPLES)
            _checks.check_samples(learner, self.core._samples(count))
            _checks.check_variants(learner)

    def check_unedited(self) -> None:
        if self.learner.fields.changed():
            raise ValueError(EDITED)

    def learner_for(self, condition: Condition) -> ConditionLearner:
        return ConditionLearner(condition, self.learner, bool(self.problem.steps.simplify))

    # The region

    @property
    def leaves(self) -> Callable[[int, Point], bool] | None:
        """What C asks about a state outside the region: whether it is still alive."""
        return None if self.problem.is_region_given else self._is_escape

    def _is_escape(self, number: int, position: Point) -> bool:
        mode, problem = self.learner.modes.all[number], self.problem
        state = self.learner.state(mode, position)
        if has_fallen(position, problem.region, state.field.down):
            self._fallen.append((number, position))
            return False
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

    def ends_of_falls(self) -> list[Rect]:
        """Places under the region from which the player does not fall on."""
        if self.limit or self.escape or self.problem.steps.is_built_in(self.problem.start):
            return []
        return [*_checks.ends_of_falls(self.learner, self._fallen, self.problem.avoid)]

    def region_for(self, goal: Condition) -> Rect:
        """The region, with more room if the goal lies outside a default one."""
        problem, field, (part,) = self.problem, self.problem.start.field, goal.parts
        if problem.is_region_given or isinstance(part, str):
            return problem.region
        if not callable(part):
            box = pixels_of(part)._bounds()
            is_covered = join(problem.region, positions_over(box, field)) == problem.region
            return problem.region if is_covered or not box[2] else self.region_needed(box)
        first = self.learner.modes.all[self._first_mode]

        def is_met_at(position: Point) -> bool:
            with suppress(Exception, StartAgain):  # Such a state may never occur.
                return goal.is_met(first.state(field, position))
            return False

        # A goal such as `y > 500` may be met only by falling further.
        for x, y in points_below(self.positions, problem.region, field.down):
            if is_met_at((x, y)):
                above = nearest_inside((x, y), problem.region)
                return problem.region if is_met_at(above) else self.region_needed((x, y, 1, 1))
        return problem.region

    # Limits

    @contextmanager
    def reporter(
        self, progress: Progress, total: int, check: Callable[[], None] = lambda: None
    ) -> Iterator[Callable[[int, int], None]]:
        """Gives what C calls as it goes. Python handles Ctrl-C there too."""
        with reporting(progress, total, "states", is_limit=True) as show:

            def report(states: int, size: int) -> None:
                show(states)
                if states > self._reported:  # A frame has ended, so those before it are done.
                    self.learner.uses = self._reported * len(self.problem.steps.inputs)
                    self._reported = states
                    if self._deaths:
                        self._deaths.uses = states
                if size:
                    _limits.check_memory(size)
                    check()

            yield report

    def _check_modes_run_out(self) -> None:
        learner = self.learner
        work = learner.calls + TRACE_COST * learner.traces
        if work < self._doubt_at:
            return
        self._doubt_at, modes = work * 3 // 2, learner.modes.all
        _limits.check_rounding_errors(_limits.keys_of(modes))
        if not self._has_looked_ahead and _limits.has_rounding_errors(modes):
            self._has_looked_ahead = True
            ahead = _checks.modes_ahead(learner, self.problem.start, self._is_dead)
            _limits.check_rounding_errors(ahead)
        if not self._has_played and len(modes) >= _MODES_BEFORE_DOUBT:
            self._has_played = True
            game = _checks.play_long_game(learner, self.problem.start, self._is_dead)
            _limits.check_values_run_out(game)

    def _is_dead(self, state: Any) -> bool:
        avoid, region = self.problem.avoid, self.problem.region
        return not is_inside(position_of(state), region) or bool(avoid and avoid.is_met(state))
