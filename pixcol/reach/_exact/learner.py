"""Traces a function of the state into decision trees, as the search in C comes to their gaps."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar

from pixcol._base.errors import add_note, warn
from pixcol._base.types import Point
from pixcol._core import Field
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol._trace.run import Abandoned
from pixcol.reach._crossing import Crossings, Places, WatchedField
from pixcol.reach._exact.fields import Fields, MovingError, place_of
from pixcol.reach._exact.knowledge import Knowledge, Steps, Tables
from pixcol.reach._exact.run import (
    FLAGS,
    Anchored,
    ControllerField,
    ControllerRun,
    Probe,
    is_at_least,
)
from pixcol.reach._exact.states import NOTHING, Mode, Modes
from pixcol.reach._exact.stops import StartAgain
from pixcol.reach._region import position_of

T = TypeVar("T")
Call: TypeAlias = tuple[Mode, int, Point]  # with the index of the input, and the position

# A trace costs as much as 8 plain calls or more, and is wasted if no other state takes its path.
TRACE_COST = 8
_FREE_TRACES = 30
_USES_A_CALL = 2  # Once the trees save this much, every new path is traced at once.
_MAX_EXAMPLES = 32  # for each mode
_ALWAYS_REPLAYED = 10_000  # kinds of path

ACTS_DIFFERENTLY = "it acts differently on real numbers than on the tracer's stand-ins"


class TwoResultsError(ValueError):
    pass


def impure(name: str, deed: str) -> str:
    return (
        f"to explore, {name} must be a pure function, but {deed}. Keep all that varies in the "
        "state, and cache only with functools. Controller.playtest takes a step that changes its "
        "game in place"
    )


class Learner:
    """The part of learning that controllers and conditions share. It serves one search."""

    def __init__(self, name: str, tables: Tables, modes: Modes, fields: Fields) -> None:
        self.name, self.tables, self.modes, self.fields = name, tables, modes, fields
        self.refusal: str | None = None  # If given, nothing is traced.
        self.is_opaque = False  # Some path could not be traced.
        self.uses = 0  # how many successors the search has needed, at least
        self.calls = self.traces = 0
        self.places = Places()  # those that a move or a step can cross
        self.field: Callable[[int], Field] = fields.all.__getitem__
        self.probe = cache(self.make_probe)

    def parts(self) -> tuple[Any, ...]:
        """What C needs: trees, `learn`, probes, the answers' numbers, and a Move's names."""
        probes = self.tables.probes.keys_in_order
        by_number = cache(lambda number: self.probe(probes[number]))
        names = *FLAGS, "touched", "position"
        return self.tables.trees, self.learn, by_number, self.tables.values, names

    def learn(
        self, mode: int, input: int, position: Point, answered: int, waiting: int
    ) -> tuple[Point, int] | None:
        """Adds the state's path to the trees, or returns its next position and mode. See pc_gap."""
        raise NotImplementedError

    def distrust(self, reason: str) -> NoReturn:
        """Starts again without the traces that `reason` casts doubt on."""
        raise NotImplementedError

    def depends_on(self, what: str) -> None:
        """Notes that the function has read its field's "collider", or more of the "level"."""

    def make_probe(self, probe: Probe) -> Callable[[Point], Any]:
        name, *arguments = probe
        if name == "at least":
            return partial(is_at_least, *arguments)
        if name == "attribute":
            move = self.probe(arguments[0])
            return lambda position: getattr(move(position), arguments[1])
        field = self.field(arguments[0])
        if name == "met":
            return partial(self.places.met_at, field)
        if name == "line":
            x, y, from_x, from_y = arguments[1]
            return lambda at: self.places.between(
                field, at, (x + from_x * at[0], y + from_y * at[1])
            )
        if name == "move":
            _, delta, rule, drop = arguments
            if self.places.marked:
                return lambda position: self.places.move(field, position, delta, rule, drop)
            return lambda position: field.move(position, delta, rule=rule, drop=drop)
        method = getattr(field, name)
        return lambda position: method(position, *arguments[1:])

    def is_worth_tracing(self, answered: int, waiting: int) -> bool:
        self.calls += 1
        if self.refusal:
            self.note_opaque(self.refusal)
            return False
        if answered:  # This tries ever less often, since the path may not be traceable.
            return answered >= TRACE_COST and answered.bit_count() == 1
        has_paid = self.uses > _USES_A_CALL * self.calls
        return has_paid or self.traces < _FREE_TRACES or waiting >= TRACE_COST

    def trace(
        self, position: Point, call: Callable[[ControllerRun], T]
    ) -> tuple[ControllerRun, T | None]:
        """Makes `call` on stand-ins. Its result is None if the path cannot be traced."""
        result = self._trace_once(run := ControllerRun(self, position), call)
        if run.new_rules:  # One that is not made afresh in each call can be run as a whole.
            self._trace_once(again := ControllerRun(self, position), call)
            if fixed := [rule for rule in run.new_rules if rule in again.new_rules]:
                self.tables.rules += fixed
                return self.trace(position, call)
        return run, None if run.refusal else result

    def _trace_once(self, run: ControllerRun, call: Callable[[ControllerRun], T]) -> T | None:
        self.traces += 1
        try:
            return call(run)
        except (MemoryError, MovingError):
            raise
        except UntraceableError as error:
            self.distrust(str(error))
        except (Abandoned, Exception) as error:
            if not run.refusal:
                self.distrust(f"it raises {type(error).__name__} on the tracer's stand-ins")
            return None
        finally:
            run.finished = True

    def add_path(self, run: ControllerRun, mode: int, input: int, at: Anchored, to: int) -> None:
        run.answers[self.tables.question("result", 0, 0, at)] = to
        path = mode, input, len(run.answers), *chain.from_iterable(run.answers.items())
        if not self.tables.add_paths(array("i", path)):
            raise self.two_results()
        run.release()

    def two_results(self) -> ValueError:
        return TwoResultsError(impure(self.name, "it gave two results for the same arguments"))

    def note_opaque(self, reason: object) -> None:
        if not self.is_opaque:
            self.is_opaque = True
            warn(
                f"{self.name} is called for each state that needs it, which is slow. "
                f"It cannot be traced, because {reason}"
            )


class _Trace(NamedTuple):
    """The next state before and after `simplify`, and the parts of the second."""

    full: Any
    after: Any
    at: Anchored
    key: tuple[Any, ...]
    field: int
    crossed: frozenset[Any]


class StepLearner(Learner):
    """Learns what a controller's `step` does in each mode, with each input."""

    def __init__(self, steps: Steps, knowledge: Knowledge, start: Any, places: Places) -> None:
        fields = knowledge.fields or Fields(start.field)
        super().__init__(name_of(steps.step), knowledge.tables, knowledge.modes, fields)
        self.steps, self.knowledge, self.refusal = steps, knowledge, knowledge.caution.refusal
        self.is_built_in = steps.is_built_in(start)
        self.places, self._crossings = places, Crossings(steps.step, places)
        self._may_cross = cache(self._has_anything_to_cross)
        self._last: tuple[Any, Any, Any] = None, None, None

    def _has_anything_to_cross(self, field: int) -> bool:
        """The built-in platformer's states say which sensors they crossed."""
        has_sensors = bool(self.field(field).level.sensors) and not self.is_built_in
        return has_sensors or bool(self.places.marked)

    # Real calls

    def simplified(self, state: Any) -> Any:
        simple = self.steps.simplify(state) if self.steps.simplify else state
        if (names := self.knowledge.caution.unsimplified) and type(simple) is type(state):
            kept = {name: getattr(state, name) for name in names & {*dir(state)}}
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
            if steps.simplify:
                self.modes.note_dropped(full, after := self.simplified(full))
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
            again = self.steps.step(self.state(call[0], call[2]), self.steps.inputs[call[1]])
            return place_of(self.simplified(again).field) is not place_of(field)

        self.depends_on("level")
        return self.fields.number(field, is_copied)

    # Learning

    def learn(
        self, mode: int, input: int, position: Point, answered: int, waiting: int
    ) -> tuple[Point, int] | None:
        template, crossed = self.modes.all[mode], NOTHING
        if len(template.examples) < _MAX_EXAMPLES and not self.is_built_in:
            template.examples += ((input, position),)
        has_traced = self.is_worth_tracing(answered, waiting)
        if has_traced and self.add_trace(mode, input, position):
            return None
        full, after, field = self.call(template, input, position)
        if self._may_cross(template.field) or self._may_cross(field):
            before = self.state(template, position)
            crossed, is_whole = self._crossings.between(before, self.steps.inputs[input], full)
            # A trace also sees the moves in other fields.
            if not (is_whole or has_traced or self.refusal) and self.add_trace(
                mode, input, position
            ):
                return None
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
            self.note_opaque(run.refusal)
            return False
        number = None
        if not self._needs_replay(run, mode, input) or self._replays_alike(call, run, trace):
            with suppress(UntraceableError):  # The traced states may hold stand-ins.
                self.modes.note_dropped(trace.full, trace.after)
                number = self.modes.find(trace.after, trace.key, trace.field, trace.crossed)
        if number is None:
            number = self._mode_by_real_call(call, run, trace)
        self.add_path(run, mode, input, trace.at, number)
        return True

    def _needs_replay(self, run: ControllerRun, mode: int, input: int) -> bool:
        """Large trees skip a path that differs from a replayed one only in a move's flags."""
        if self.is_built_in:
            return False
        shape, replayed = (mode, input, *run.probes_asked), self.knowledge.replayed
        is_new = shape not in replayed
        replayed.add(shape)
        return is_new or run.has_compared or len(replayed) < _ALWAYS_REPLAYED

    def _replays_alike(self, call: Call, run: ControllerRun, trace: _Trace) -> bool:
        """Whether the call, on real numbers, asks the trace's questions and gives its result."""
        mode, input, position = call
        watched = WatchedField(self.field(mode.field))
        with suppress(Exception, Abandoned):
            state = mode.state(watched, position)
            after = self.simplified(self.steps.step(state, self.steps.inputs[input]))
            is_same = self._agree(run, trace, after, mode.field if after.field is watched else -1)
            return is_same and run.questions.issuperset(watched._questions)
        return False

    def _mode_by_real_call(self, call: Call, run: ControllerRun, trace: _Trace) -> int:
        """The thorough check, which allows for all that may mislead `_replays_alike`."""
        (mode, input, position), crossed = call, trace.crossed
        full, after, field = self.call(*call)
        if not self._agree(run, trace, after, field):
            self.distrust(ACTS_DIFFERENTLY)
        frame = self.state(mode, position), self.steps.inputs[input], full
        asked = self._crossings.watch(*frame)._questions
        if not run.questions.issuperset(asked):
            # A real field does not tell a trace of a question about a fixed position.
            if not self._trace(call, False)[0].questions.issuperset(asked):
                self.distrust(ACTS_DIFFERENTLY)
            crossed |= _untold(self._crossings.between(*frame)[0], after)
        return self.modes.number(after, field, crossed)

    def _agree(self, run: ControllerRun, trace: _Trace, real: Any, field: int) -> bool:
        result = position_of(real), self.modes.class_of(real).key(real), field
        return result == (run.real(trace.at), trace.key, trace.field)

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
        # This asks even if there is nothing to cross, so that the trees serve any later goal.
        return _Trace(full, after, at, key, number, _untold(run.crossed(mode.field, end), after))

    def depends_on(self, what: str) -> None:
        if what == "collider":
            self.knowledge.collider = self.field(0).collider
        elif not self.knowledge.fields:
            raise StartAgain(real_fields=True)

    def distrust(self, reason: str) -> NoReturn:
        self.depends_on("level")  # The stand-in field may be the only cause.
        raise StartAgain(refusal=reason)


def _untold(crossed: frozenset[Any], state: Any) -> frozenset[Any]:
    """What the state's own `touched` says needs no mode of its own."""
    touched = getattr(state, "touched", None)
    return crossed - touched if isinstance(touched, frozenset) else crossed
