"""Learns what a controller's `step` does in each mode, with each input."""

from __future__ import annotations

from functools import partial
from typing import Any, NoReturn

from pixcol._base.errors import add_note
from pixcol._base.types import Point
from pixcol._model.obstacles import areas_of
from pixcol._trace.controller_run import AT_START, Anchored, ControllerField, ControllerRun
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol.reach._caution import StartAgain
from pixcol.reach._crossing import Crossings, watch, way_to
from pixcol.reach._fields import Fields, check_field, place_of
from pixcol.reach._learner import ACTS_DIFFERENTLY, Learner
from pixcol.reach._modes import NOTHING, Mode
from pixcol.reach._states import position_of
from pixcol.reach._steps import Knowledge, Steps

_MAX_EXAMPLES = 32  # for each mode
_MAX_MERGED = 400
_MAX_STRAIGHT_WAY = 64  # pixels


class StepLearner(Learner):
    def __init__(self, steps: Steps, knowledge: Knowledge, start: Any) -> None:
        fields = knowledge.fields or Fields(start.field)
        super().__init__(name_of(steps.step), knowledge.tables, knowledge.modes, fields)
        self.steps, self.knowledge, self.refusal = steps, knowledge, knowledge.caution.refusal
        self.merged: list[Any] = []  # an even sample of the states that `simplify` has changed
        self._merged_count, self._merged_stride = 0, 1
        self._is_built_in = steps.is_built_in(start)
        self._unsimplified = knowledge.caution.unsimplified
        self._crossings = Crossings(steps.step)
        self._last: tuple[Any, Any, Any] = None, None, None

    # Real calls

    def simplified(self, state: Any) -> Any:
        simple = self.steps.simplified(state)
        if self._unsimplified and type(simple) is type(state):
            kept = {name: getattr(state, name) for name in self._unsimplified & {*dir(state)}}
            return self.modes.class_of(simple).replaced(simple, kept)
        return simple

    def state(self, mode: Mode, position: Point) -> Any:
        if self._last[0] is not mode or self._last[1] != position:  # Each input needs the same.
            self._last = mode, position, mode.state(self.field(mode.field), position)
        return self._last[2]

    def call(self, mode: Mode, input: int, position: Point) -> tuple[Any, Any, int]:
        """Returns the next state, its simplified form, and the number of that one's field."""
        steps, before = self.steps, self.state(mode, position)
        try:
            full = after = steps.step(before, steps.inputs[input])
            if steps.simplify and (after := self.simplified(full)) is not full:
                self._note_merged(full, after)
            if getattr(after, "field", before.field) is before.field:
                return full, after, mode.field
            return full, after, self._number_other_field(after.field, before, input)
        except Exception as error:
            mode.state_class.suspect_unread()
            add_note(error, f"step was called with {before!r:.1000} and {steps.inputs[input]!r}.")
            raise

    def _number_other_field(self, field: Any, before: Any, input: int) -> int:
        def is_copied() -> bool:
            again = self.simplified(self.steps.step(before, self.steps.inputs[input]))
            return place_of(again.field) is not place_of(field)

        check_field(field)
        self.depends_on("level")
        return self.fields.number(field, is_copied)

    def _note_merged(self, full: Any, simple: Any) -> None:
        if self.modes.note_dropped(full, simple) and not self._is_built_in:
            if self._merged_count % self._merged_stride == 0:
                self.merged.append(full)
                if len(self.merged) > _MAX_MERGED:
                    del self.merged[1::2]
                    self._merged_stride *= 2
            self._merged_count += 1

    # Learning

    def learn(
        self, mode: int, input: int, position: Point, answered: int, waiting: int
    ) -> tuple[Point, int] | None:
        template = self.modes.all[mode]
        full, after, field = self.call(template, input, position)
        self.modes.class_of(after)  # Raises TypeError if it is no state.
        end = position_of(after)
        if not self._is_built_in:
            examples = self.knowledge.examples.setdefault(mode, [])
            if len(examples) < _MAX_EXAMPLES:
                examples.append((input, position))
        has_traced = self.is_worth_tracing(answered, waiting)
        if has_traced and self.add_trace(mode, input, position, full, after, field):
            return None
        crossed = NOTHING
        if not hasattr(after, "touched"):
            before = self.state(template, position)
            crossed, is_known = self._crossings.between(before, self.steps.inputs[input], full)
            if not is_known:  # A trace also sees the moves in other fields.
                may_trace = not (has_traced or self.refusal)
                if may_trace and self.add_trace(mode, input, position, full, after, field):
                    return None
                crossed = crossed or self._crossed_unseen(before, input, full)
        return end, self.modes.number(after, field, crossed)

    def add_trace(
        self, mode: int, input: int, position: Point, full: Any, after: Any, field: int
    ) -> bool:
        """Traces the call that gave `full`, and checks the trace against it. False if refused."""
        template = self.modes.all[mode]
        call = partial(self._traced_call, template, input)
        run, result = self.trace(position, partial(call, bool(self.knowledge.fields)))
        if result is None and self.knowledge.fields:
            # A real field notices stand-ins in a tuple, but not in a list, an array or a subclass.
            run, result = self.trace(position, partial(call, False))
        if result is None:
            self.warn_once(run.refusal)
            return False
        at, key, traced_field, crossed = result
        expected = position_of(after), self.modes.class_of(after).key(after), field
        if (run.real(at), key, traced_field) != expected:
            self.distrust(UntraceableError(ACTS_DIFFERENTLY, None))
        if not self._is_built_in:
            before, given = self.state(template, position), self.steps.inputs[input]
            asked = watch(self.steps.step, template.state_class, before, given, position_of(full))
            if not run.questions.issuperset(asked._questions):
                # Nor does a real field tell the run of a question about a fixed position.
                whole, _ = self.trace(position, partial(call, False))
                if not whole.questions.issuperset(asked._questions):
                    self.distrust(UntraceableError(ACTS_DIFFERENTLY, None))
                if not hasattr(after, "touched"):
                    crossed |= self._crossings.between(before, given, full)[0]
        self.add_path(run, mode, input, at, self.modes.number(after, field, crossed))
        return True

    def _traced_call(
        self, mode: Mode, input: int, is_field_real: bool, run: ControllerRun
    ) -> tuple[Anchored, tuple[Any, ...], int, frozenset[Any]]:
        field = self.field(mode.field) if is_field_real else ControllerField(run, mode.field)
        full = self.steps.step(mode.state(field, run.start), self.steps.inputs[input])
        after = self.simplified(full)
        key = self.modes.class_of(after).key(after)
        hash(key)  # This asks for the value of each stand-in that the attributes hold.
        number = mode.field if after.field is field else self.field_number(after.field)
        at = run.place(after.position, "a state's position", True)
        if hasattr(after, "touched"):
            return at, key, number, NOTHING
        end = at if full.position is after.position else run.place(full.position)
        return at, key, number, self._traced_crossed(run, end)

    def _traced_crossed(self, run: ControllerRun, end: Anchored) -> frozenset[Any]:
        fields = [*map(self.field, {leg.field for leg in run.legs})]
        has_areas = any(map(areas_of, fields))
        if self.knowledge.fields and not (has_areas or any(one.level.sensors for one in fields)):
            return NOTHING
        way, is_whole = way_to(end, run.legs, AT_START)
        if not is_whole:  # The legs may link up once it is known how far each went.
            resolve = run.from_start
            legs = [
                leg._replace(start=leg.start and resolve(leg.start), end=resolve(leg.end))
                for leg in run.legs
            ]
            way, _ = way_to(resolve(end), legs, AT_START)
        crossed = NOTHING
        for leg in way:
            crossed |= leg.move.touched if leg.move else run.probe(("met", leg.field), leg.end)
            if leg.move and has_areas:
                crossed |= {*leg.move.entered}
        return crossed

    def _crossed_unseen(self, before: Any, input: int, after: Any) -> frozenset[Any]:
        """If an untraceable `step` asks the state's field nothing, the way is taken as straight."""
        (x, y), end = position_of(before), position_of(after)
        delta, state_class = (end[0] - x, end[1] - y), self.modes.class_of(before)
        asked = watch(self.steps.step, state_class, before, self.steps.inputs[input], end)
        if asked._legs or max(map(abs, delta)) > _MAX_STRAIGHT_WAY:
            return NOTHING
        move = before.field.move((x, y), delta, drop=True)
        return move.touched.union(move.entered) if move.position == end else NOTHING  # type: ignore[no-any-return]

    def depends_on(self, what: str) -> None:
        if what == "collider":
            self.knowledge.collider = self.field(0).collider
        elif not self.knowledge.fields:
            raise StartAgain(real_fields=True)

    def distrust(self, reason: UntraceableError) -> NoReturn:
        self.depends_on("level")  # The stand-in field may be the only cause.
        raise StartAgain(refusal=reason)
