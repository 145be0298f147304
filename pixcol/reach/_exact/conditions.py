"""Goals and deaths in the exact search: what they mean for one state, and how they are learned."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from pixcol._base.types import Point
from pixcol._model.mask import Mask
from pixcol._model.members import Area
from pixcol._trace.refusal import UntraceableError
from pixcol._trace.run import Abandoned
from pixcol.reach import _goals
from pixcol.reach._exact.caution import StartAgain
from pixcol.reach._exact.fields import Fields, check_members_still
from pixcol.reach._exact.learner import ACTS_DIFFERENTLY, Learner, Tables
from pixcol.reach._exact.modes import NOTHING, Mode, Modes, Part
from pixcol.reach._exact.run import AT_START, ControllerRun, Probe
from pixcol.reach._exact.spies import Spy
from pixcol.reach._places import is_over
from pixcol.reach._states import Unread


class Condition:
    """It is met if any of its parts is. `name` is that of the user's argument."""

    def __init__(self, given: object, name: str) -> None:
        self.parts, self.name = _goals.parts_of(given, name), name
        self.mark = (name,)  # All goals have one mark, so that they share modes and trees.
        self.places = tuple(
            (self.mark, part) for part in self.parts if isinstance(part, Mask | Area)
        )
        self.refusal: UntraceableError | None = None  # If given, it is not traced.
        check_members_still(part for part in self.parts if isinstance(part, Area))

    def is_met(self, state: Any, crossed: frozenset[Any] = NOTHING) -> bool:
        return self.is_among(crossed) or any(_is_met(part, state) for part in self.parts)

    def is_among(self, crossed: frozenset[Any]) -> bool:
        if self.places and self.mark in crossed:
            return True
        return any(isinstance(part, str) and part in crossed for part in self.parts)

    def check_sensors(self, fields: Fields, modes: Modes) -> None:
        known = {name for field in fields.all for name in field.level.sensors}
        if any(isinstance(part, str) and part not in known for part in self.parts):
            # `step` may put names of its own into `touched`.
            own = (mode.attributes.get("touched") or () for mode in modes.all)
            known |= {name for names in own for name in names} - modes.sensors
            _goals.check_sensors(self.parts, self.name, known)

    def __str__(self) -> str:
        (part,) = self.parts
        return repr(part) if isinstance(part, str | Area) else "the goal"


def _is_met(part: _goals.Part, state: Any) -> bool:
    if callable(part):
        return bool(part(state))
    if isinstance(part, str) and part in (getattr(state, "touched", None) or ()):
        return True
    return is_at(part, state.field, state.position)


def is_at(part: Any, field: Any, position: Point) -> bool:
    """Whether the collider overlaps a sensor, a mask or an area."""
    if isinstance(part, str):
        return part in field.touching(position)
    return is_over(part, field, position)


class ConditionLearner(Learner):
    """The trees have one input, and the resulting mode is whether the condition is met."""

    def __init__(self, condition: Condition, steps: Learner, is_simplified: bool) -> None:
        super().__init__(condition.name, Tables(1), steps.modes, steps.fields)
        self.condition, self.refusal, self.uses = condition, condition.refusal, steps.uses
        self._is_simplified = is_simplified
        self._read: set[Part] | None = set()  # of the states' attributes. None stands for all.
        self._templates: dict[Any, Mode] = {}

    def learn(
        self, mode: int, input: int, position: Point, answered: int, waiting: int
    ) -> tuple[Point, int] | None:
        template = self.modes.all[mode]
        state = template.state(self.field(template.field), position)
        try:
            met = self.condition.is_met(state, template.crossed)
        except Exception:
            template.state_class.suspect_unread()
            raise
        if self._is_simplified and self._read is not None:
            self._note_reads(template, state, met)
        if self.is_worth_tracing(answered, waiting):
            run, traced = self.trace(position, partial(self._traced_call, template))
            if traced is not None:
                if traced != met:
                    self.distrust(UntraceableError(ACTS_DIFFERENTLY, None))
                self.add_path(run, mode, input, AT_START, met)
                return None
            self.warn_once(run.refusal)
        return position, met

    def _traced_call(self, mode: Mode, run: ControllerRun) -> bool:
        # Most goals look only at the position, so all modes can share their answers.
        kind = mode.key[:2], mode.field
        self._templates.setdefault(kind, mode)
        if self.condition.is_among(mode.crossed):
            return True
        state = None
        for index, part in enumerate(self.condition.parts):
            if isinstance(part, str) and _has_touched(mode):
                touched = mode.state(self.field(mode.field), run.start).touched
                if part in (touched or ()):
                    return True
            met = run.probe(("position", index, kind), AT_START)
            if met is None:
                state = mode.state(self.field(mode.field), run.start) if state is None else state
                met = _is_met(part, state)
            if met:
                return True
        return False

    def make_probe(self, probe: Probe) -> Callable[[Point], Any]:
        if probe[0] != "position":
            return super().make_probe(probe)
        part, mode = self.condition.parts[probe[1]], self._templates[probe[2]]
        if callable(part):
            return partial(self._verdict_by_position, part, mode)
        return partial(is_at, part, self.field(mode.field))

    def _verdict_by_position(self, function: Any, mode: Mode, position: Point) -> bool | None:
        """None if the verdict at this position needs more of the state."""
        state_class, field = mode.state_class, self.field(mode.field)
        # A Spy misses `type(state)`, and an Unread misses `is None`, so the function gets both.
        unread = {name: Unread(name) for name in mode.attributes}
        blank = state_class.assemble(
            unread | {"position": mode.attributes["position"]}, field, position
        )
        read: set[Part] = set()
        try:
            met = bool(function(Spy(blank, read, only_position=True)))
            return met if not read and bool(function(blank)) == met else None
        except (Abandoned, StartAgain, Exception):  # A call with a real state raises a real error.
            return None

    def _note_reads(self, mode: Mode, state: Any, met: bool) -> None:
        assert self._read is not None
        count = len(self._read)
        try:
            if self.condition.is_met(Spy(state, self._read), mode.crossed) != met:
                self._read = None
        except (Abandoned, Exception):
            self._read = None
        if self._read is None or len(self._read) > count:
            if self._read and not mode.state_class.derived.isdisjoint(dict(self._read)):
                self._read = None  # Such an attribute may be derived from any other.
            self.check_nothing_dropped()

    def check_nothing_dropped(self) -> None:
        """A simplified state answers for others only if `simplify` keeps all that is read of it."""
        dropped = self.modes.dropped
        if hidden := dropped if self._read is None else dropped & self._read:
            raise StartAgain(unsimplified=frozenset(name for name, _ in hidden))

    def distrust(self, reason: UntraceableError) -> NoReturn:
        self.condition.refusal = reason
        raise StartAgain


def _has_touched(mode: Mode) -> bool:
    return "touched" in mode.attributes or hasattr(mode.state_class.cls, "touched")
