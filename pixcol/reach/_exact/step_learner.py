"""Learns what a controller's `step` does in each mode, with each input."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, NoReturn, TypeAlias

from pixcol._base.errors import add_note
from pixcol._base.types import Point
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol._trace.run import Abandoned
from pixcol.reach._crossing import Crossings, WatchedField, watch, way_to
from pixcol.reach._exact.caution import StartAgain
from pixcol.reach._exact.fields import Fields, check_field, place_of
from pixcol.reach._exact.learner import ACTS_DIFFERENTLY, Learner, OnDemand
from pixcol.reach._exact.modes import NOTHING, Mode
from pixcol.reach._exact.run import (
    AT_START,
    Anchored,
    ControllerField,
    ControllerRun,
)
from pixcol.reach._exact.steps import Knowledge, Steps
from pixcol.reach._places import Places
from pixcol.reach._states import position_of

_MAX_EXAMPLES = 32  # for each mode
_MAX_MERGED = 400
_ALWAYS_REPLAYED = 10_000  # paths


Call: TypeAlias = tuple[Mode, int, Point]  # with the index of the input, and the position


class _Trace(NamedTuple):
    """The next state before and after `simplify`, and the parts of the second."""

    full: Any
    after: Any
    at: Anchored
    key: tuple[Any, ...]
    field: int
    crossed: frozenset[Any]


class StepLearner(Learner):
    def __init__(self, steps: Steps, knowledge: Knowledge, start: Any, places: Places) -> None:
        fields = knowledge.fields or Fields(start.field)
        super().__init__(name_of(steps.step), knowledge.tables, knowledge.modes, fields)
        self.steps, self.knowledge, self.refusal = steps, knowledge, knowledge.caution.refusal
        self.merged: list[Call] = []  # an even sample of the calls whose result was simplified
        self._merged_count, self._merged_stride = 0, 1
        self._is_built_in = steps.is_built_in(start)
        self._unsimplified = knowledge.caution.unsimplified
        self.places, self._crossings = places, Crossings(steps.step, places)
        self._may_cross = OnDemand[int, bool](self._has_anything_to_cross)
        self._replayed: set[tuple[int, ...]] = set()
        self._last: tuple[Any, Any, Any] = None, None, None

    def _has_anything_to_cross(self, field: int) -> bool:
        """The built-in platformer's states say which sensors they crossed."""
        has_sensors = bool(self.field(field).level.sensors) and not self._is_built_in
        return has_sensors or bool(self.places.marked)

    # Real calls

    def simplified(self, state: Any) -> Any:
        simple = self.steps.simplified(state)
        if self._unsimplified and type(simple) is type(state):
            kept = {name: getattr(state, name) for name in self._unsimplified & {*dir(state)}}
            return self.modes.class_of(simple).replaced(simple, kept)
        return simple

    def state(self, mode: Mode, position: Point) -> Any:
        field, first = self.field(mode.field), mode.first
        if first is not None and mode.state_class.is_simple and first.field is field:
            x, y = at = first.position  # A traced state has stand-ins here.
            if type(at) is tuple and type(x) is int is type(y) and at == position:
                return first
        return mode.state(field, position)

    def call(self, mode: Mode, input: int, position: Point) -> tuple[Any, Any, int]:
        """Returns the next state, its simplified form, and the number of that one's field."""
        steps, (last_mode, last_position, before) = self.steps, self._last
        if last_mode is not mode or last_position != position:  # Each input needs the same state.
            before = self.state(mode, position)
            self._last = mode, position, before
        try:
            full = after = steps.step(before, steps.inputs[input])
            if steps.simplify and (after := self.simplified(full)) is not full:
                self._note_merged(full, after, (mode, input, position))
            if type(after) is not type(before):
                self.modes.class_of(after)  # Raises TypeError if it is no state.
            if after.field is before.field:
                return full, after, mode.field
            return full, after, self._number_other_field(after.field, (mode, input, position))
        except Exception as error:
            mode.state_class.suspect_unread()
            add_note(error, f"step was called with {before!r:.1000} and {steps.inputs[input]!r}.")
            raise

    def _number_other_field(self, field: Any, call: Call) -> int:
        def is_copied() -> bool:
            before, input = self.state(call[0], call[2]), call[1]
            again = self.simplified(self.steps.step(before, self.steps.inputs[input]))
            return place_of(again.field) is not place_of(field)

        check_field(field)
        self.depends_on("level")
        return self.fields.number(field, is_copied)

    def _note_merged(self, full: Any, simple: Any, call: Call) -> None:
        if self.modes.note_dropped(full, simple) and not self._is_built_in:
            if self._merged_count % self._merged_stride == 0:
                self.merged.append(call)
                if len(self.merged) > _MAX_MERGED:
                    del self.merged[1::2]
                    self._merged_stride *= 2
            self._merged_count += 1

    # Learning

    def learn(
        self, mode: int, input: int, position: Point, answered: int, waiting: int
    ) -> tuple[Point, int] | None:
        template, crossed = self.modes.all[mode], NOTHING
        if len(template.examples) < _MAX_EXAMPLES and not self._is_built_in:
            template.examples += ((input, position),)
        has_traced = self.is_worth_tracing(answered, waiting)
        if has_traced and self.add_trace(mode, input, position):
            return None
        full, after, field = self.call(template, input, position)
        if self._may_cross[template.field] or self._may_cross[field]:
            before, given = self.state(template, position), self.steps.inputs[input]
            crossed, is_known = self._crossings.between(before, given, full)
            if not is_known:  # A trace also sees the moves in other fields.
                if not (has_traced or self.refusal) and self.add_trace(mode, input, position):
                    return None
                crossed = crossed or self._crossings.along_line(before, given, full)
            crossed = _untold(crossed, after)
        return after.position, self.modes.number(after, field, crossed)

    def add_trace(self, mode: int, input: int, position: Point) -> bool:
        """Traces a call, checks the trace, and adds its path. False if it cannot be traced."""
        call = self.modes.all[mode], input, position
        run, trace = self._trace(call, bool(self.knowledge.fields))
        if trace is None and self.knowledge.fields:
            # A real field notices stand-ins in a tuple, but not in a list, an array or a subclass.
            run, trace = self._trace(call, False)
        if trace is None:
            self.warn_once(run.refusal)
            return False
        number = None
        if not self._needs_replay(run, mode, input) or self._replays_alike(call, run, trace):
            number = self._known_mode(call, trace)
        if number is None:
            number = self._mode_by_real_call(call, run, trace)
        self.add_path(run, mode, input, trace.at, number)
        return True

    def _needs_replay(self, run: ControllerRun, mode: int, input: int) -> bool:
        """A large search skips a path that differs from a replayed one only in a move's flags."""
        if self._is_built_in:
            return False
        shape = mode, input, *run.probes_asked
        is_new = shape not in self._replayed
        self._replayed.add(shape)
        return is_new or run.has_compared or self.traces < _ALWAYS_REPLAYED

    def _replays_alike(self, call: Call, run: ControllerRun, trace: _Trace) -> bool:
        """Whether the call, on real numbers, asks the trace's questions and gives its result."""
        mode, input, position = call
        watched = WatchedField(self.field(mode.field))
        try:
            state = mode.state(watched, position)
            after = self.simplified(self.steps.step(state, self.steps.inputs[input]))
            result = self._result(after, mode.field if after.field is watched else -1)
        except (Exception, Abandoned):
            return False
        is_same = result == (run.real(trace.at), trace.key, trace.field)
        return is_same and run.questions.issuperset(watched._questions)

    def _known_mode(self, call: Call, trace: _Trace) -> int | None:
        """None if the mode is new, or the traced states hold stand-ins."""
        with suppress(UntraceableError):
            if trace.after is not trace.full:
                self._note_merged(trace.full, trace.after, call)
            return self.modes.find(trace.after, trace.field, trace.crossed)
        return None

    def _mode_by_real_call(self, call: Call, run: ControllerRun, trace: _Trace) -> int:
        """The thorough check, which allows for all that may mislead `_replays_alike`."""
        (mode, input, position), crossed = call, trace.crossed
        full, after, field = self.call(*call)
        if self._result(after, field) != (run.real(trace.at), trace.key, trace.field):
            self.distrust(UntraceableError(ACTS_DIFFERENTLY, None))
        before, given = self.state(mode, position), self.steps.inputs[input]
        asked = watch(self.steps.step, mode.state_class, before, given, position_of(full))
        if not run.questions.issuperset(asked._questions):
            # A real field does not tell a trace of a question about a fixed position.
            if not self._trace(call, False)[0].questions.issuperset(asked._questions):
                self.distrust(UntraceableError(ACTS_DIFFERENTLY, None))
            crossed |= _untold(self._crossings.between(before, given, full)[0], after)
        return self.modes.number(after, field, crossed)

    def _result(self, state: Any, field: int) -> tuple[Point, tuple[Any, ...], int]:
        return position_of(state), self.modes.class_of(state).key(state), field

    def _trace(self, call: Call, is_field_real: bool) -> tuple[ControllerRun, _Trace | None]:
        try:
            return self.trace(call[2], partial(self._traced_call, call, is_field_real))
        except StartAgain:
            self.call(*call)  # If the user's code raises, that is what they need to see.
            raise

    def _traced_call(self, call: Call, is_field_real: bool, run: ControllerRun) -> _Trace:
        mode, input, _ = call
        field = self.field(mode.field) if is_field_real else ControllerField(run, mode.field)
        full = self.steps.step(mode.state(field, run.start), self.steps.inputs[input])
        after = self.simplified(full)
        key = self.modes.class_of(after).key(after)
        hash(key)  # This asks for the value of each stand-in that the attributes hold.
        number = mode.field if after.field is field else self._number_other_field(after.field, call)
        at = run.place(after.position, "a state's position", True)
        end = at if full.position is after.position else run.place(full.position)
        return _Trace(full, after, at, key, number, _untold(self._traced_crossed(run, end), after))

    def _traced_crossed(self, run: ControllerRun, end: Anchored) -> frozenset[Any]:
        """This asks even if there is nothing to cross, so that the trees serve any later goal."""
        last = run.legs[-1] if run.legs else None
        if last and last.move and last.start == AT_START and last.end == end:  # the usual case
            return last.move._met()  # type: ignore[no-any-return]
        way, is_whole = way_to(end, run.legs, AT_START, ())
        if not is_whole:  # The legs may link up once it is known how far each went.
            resolve = run.from_start
            legs = [
                leg._replace(start=leg.start and resolve(leg.start), end=resolve(leg.end))
                for leg in run.legs
            ]
            way, _ = way_to(resolve(end), legs, AT_START, [*map(resolve, run.sensed)])
        crossed = NOTHING
        for leg in way:
            crossed |= leg.move._met() if leg.move else run.probe(("met", leg.field), leg.end)
        return crossed

    def depends_on(self, what: str) -> None:
        if what == "collider":
            self.knowledge.collider = self.field(0).collider
        elif not self.knowledge.fields:
            raise StartAgain(real_fields=True)

    def distrust(self, reason: UntraceableError) -> NoReturn:
        self.depends_on("level")  # The stand-in field may be the only cause.
        raise StartAgain(refusal=reason)


def _untold(crossed: frozenset[Any], state: Any) -> frozenset[Any]:
    """What the state's own `touched` says needs no mode of its own."""
    touched = getattr(state, "touched", None)
    return crossed - touched if isinstance(touched, frozenset) else crossed
