"""Runs the search in C for one controller, start, region and avoid, within the limits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pixcol._base.checks import to_rect
from pixcol._base.errors import Message, Option, warn
from pixcol._base.progress import Progress, reporting
from pixcol._base.rects import join
from pixcol._base.types import Rect
from pixcol._core import Search
from pixcol._model.obstacles import obstacles_of
from pixcol.reach._checks import check_variants, replay
from pixcol.reach._conditions import Condition, ConditionLearner
from pixcol.reach._copies import place_of
from pixcol.reach._fields import check_field, default_region, sensor_names
from pixcol.reach._learner import StartAgain
from pixcol.reach._modes import LimitError
from pixcol.reach._route import Route
from pixcol.reach._states import StateClass, position_of
from pixcol.reach._steps import Knowledge, StepLearner, Steps, Trust

T = TypeVar("T")

MAX_STATES = 200_000_000
MAX_BYTES = 2 << 30
EDITED = "the level or its world has changed since it was explored; explore again"

Report = Callable[[int, int], None]


def too_many_states(max_states: int) -> Message:
    return Message(
        f"there are more than {max_states:,} states. Raise ",
        Option("max_states"),
        ", give a smaller ",
        Option("region"),
        ", or drop what does not matter with simplify=",
    )


@contextmanager
def reporter(progress: Progress, max_states: int) -> Iterator[Report]:
    """What C calls as it goes. Python handles Ctrl-C there too."""
    with reporting(progress, max_states, "states", is_limit=True) as show:

        def report(states: int, size: int) -> None:
            show(states)
            if size > MAX_BYTES:
                reason = f"the search needs more than {MAX_BYTES / 2**30:g} GiB. Give a smaller "
                advice = ", or drop what does not matter with simplify="
                raise LimitError(Message(reason, Option("region"), advice))

        yield report


class Problem:
    """Hold `steps.lock` while calling any method."""

    def __init__(self, steps: Steps, start: Any, avoid: object, region: Rect | None) -> None:
        StateClass(type(start))  # Raises TypeError if it is no state.
        check_field(start.field)
        self.steps, self.start = steps, start
        self.avoid = None if avoid is None else Condition(avoid, "avoid")
        given = default_region(start.field, position_of(start)) if region is None else region
        self.region = to_rect(given, "region")
        self._region_may_grow, self._variants_are_checked = region is None, False

    def check_start(self) -> None:
        """This depends on the level, so it does not hold for a result that is unpickled."""
        position = position_of(self.start)
        if self.start.field.blocked(position):
            raise ValueError(
                f"the start {position} is blocked; use field.nearest_free to find a free position"
            )
        for obstacle in obstacles_of(self.start.field):
            if getattr(obstacle.member, "pushable", False):
                warn(
                    f"a search cannot shove {obstacle.member!r}, so what lies behind it may be "
                    "reported as out of reach"
                )
                break

    def run(self, action: Callable[[], T], knowledge: Knowledge | None = None) -> T:
        """Makes `self.search` and `self.learner`, and calls `action`, as often as that takes."""
        try:
            return self._run(action, knowledge)
        except (KeyboardInterrupt, MemoryError):  # These can come halfway through any update.
            self.steps.knowledge = None
            raise

    def _run(self, action: Callable[[], T], knowledge: Knowledge | None) -> T:
        steps, is_shared = self.steps, knowledge is None
        if is_shared and steps.knowledge and steps.knowledge.holds_for(self.start):
            knowledge = steps.knowledge
        is_inherited = is_shared and knowledge is not None
        while True:
            knowledge = knowledge or Knowledge(steps, self.start, Trust())
            steps.knowledge = knowledge if is_shared else steps.knowledge
            try:
                return self._attempt(action, knowledge)
            except StartAgain as again:
                knowledge = again.args[0] if isinstance(again.args[0], Knowledge) else knowledge
            except LimitError:
                if not is_inherited:  # Otherwise, modes from other searches may be the cause.
                    raise
                knowledge, is_inherited = None, False

    def _attempt(self, action: Callable[[], T], knowledge: Knowledge) -> T:
        self.learner = learner = StepLearner(self.steps, knowledge, self.start)
        if self.avoid and knowledge.trust.any_level:  # Otherwise, another level may have them.
            self.avoid.check_sensors(learner.fields)
        first = self.steps.simplified(self.start)
        mode = learner.mode_of(first)
        deaths = self.avoid and ConditionLearner(self.avoid, learner.modes, learner.fields)
        self.search = Search(learner, deaths, self.region, mode, position_of(first))
        learner.modes.sensors.update(sensor_names(self.start.field))
        try:
            result = action()
        except LimitError:
            learner.check_surroundings()
            raise
        except (Exception, KeyboardInterrupt):
            if learner.surroundings and learner.surroundings.undo_changes():
                knowledge.is_reusable = False
            raise
        self.check_unedited()
        learner.check_surroundings()
        learner.check_repeatable()
        if self._region_may_grow and self._grow_region():
            raise StartAgain(knowledge)
        if deaths:
            deaths.condition.check_sensors(learner.fields, learner.modes)
            deaths.finish()
        return result

    def _grow_region(self) -> bool:
        """Makes it cover each other level, or way down, that the player has come to."""
        first, fields, before = self.start.field, self.learner.fields.all, self.region
        for number in {mode.field for mode in self.learner.modes.all} if fields[1:] else ():
            field = fields[number]
            if place_of(field) is not place_of(first) or field.down != first.down:
                self.region = join(self.region, default_region(field, position_of(self.start)))
        return self.region != before

    def check_unedited(self) -> None:
        if self.learner.fields.changed():
            raise ValueError(EDITED)

    def with_goal(self, goal: Condition, action: Callable[[ConditionLearner], T]) -> T:
        while True:
            learner = ConditionLearner(goal, self.learner.modes, self.learner.fields)
            try:
                result = action(learner)
                learner.finish()
            except StartAgain as again:
                if again.args != (goal,):
                    raise
            else:
                return result

    def route(self, frames: Any, goal: Condition | None) -> Route:
        return replay(self.steps, self.start, frames, self.avoid, goal)

    def check_before_saying_no(self, goal: Condition) -> None:
        goal.check_sensors(self.learner.fields, self.learner.modes)
        if not self._variants_are_checked:
            check_variants(self.learner)
            self._variants_are_checked = True
