"""Learns what a controller does, and keeps that for as long as it is sure to hold."""

from __future__ import annotations

import pickle
import threading
import zlib
from array import array
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pixcol._base.errors import add_note
from pixcol._base.types import Point
from pixcol._core import Field
from pixcol._model.mask import Mask
from pixcol._trace.controller_run import Anchored, ControllerField, ControllerRun, Probe
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol._trace.run import Abandoned
from pixcol._trace.surroundings import Surroundings
from pixcol.reach import _platformer
from pixcol.reach._copies import Copies, place_of
from pixcol.reach._fields import Fields, check_field
from pixcol.reach._learner import Learner, StartAgain, Tables
from pixcol.reach._modes import Modes
from pixcol.reach._states import is_identical, position_of

_STORED_LAYOUT = 1  # Knowledge with another layout is not loaded, but is learned again.
_MAX_REPEATED_CALLS = 256  # to check a controller that is not traced at all
_IMPURE = (
    "the controller gave two different results for the same state and input. "
    "It must be a pure function"
)


@dataclass(frozen=True)
class Trust:
    """How far tracing is relied on. It falls each time that a trace turns out to be doubtful."""

    # If true, the controller gets a stand-in field, and what is learned holds for any level.
    # Otherwise it gets real fields, and may learn things about them that the tracer does not see.
    any_level: bool = True
    refusal: UntraceableError | None = None  # If given, nothing is traced, for this reason.


class Knowledge:
    """What has been learned about a controller, and the conditions under which it holds."""

    def __init__(self, steps: Steps, start: Any, trust: Trust) -> None:
        self.tables, self.modes = Tables(len(steps.inputs)), Modes()
        self.surroundings: Surroundings | None = None
        self.refusal: UntraceableError | None = None  # the reason for the first plain call
        self._ignored, self._down = self._ignored_in(start), start.field.down
        self.collider: Mask | None = None  # if the controller has read it
        self.is_reusable = True
        try:
            if not trust.refusal:
                self.surroundings = Surroundings(steps.step, steps.simplify, steps.inputs)
                self._watch(start)
                trust = Trust(trust.any_level and not self.surroundings.has_terrain)
        except UntraceableError as error:
            self.surroundings, trust = None, Trust(False, error)
        self.trust = trust
        self.fields = None if trust.any_level else Fields(start.field)
        self.copies = Copies()
        if self.fields:
            self.copies.add(start.field, has_copies=False)

    def _ignored_in(self, start: Any) -> list[Any]:
        """The attributes that equality leaves out. Each mode has those of its first state."""
        return self.modes.classes[type(start)].ignored_values(start)

    def may_tell_equal_states_apart(self) -> bool:
        return (
            bool(self._ignored)
            or not self.surroundings
            or self.surroundings.may_read_sign_of_zero()
        )

    def _watch(self, start: Any) -> None:
        assert self.surroundings
        attributes = self.modes.classes[type(start)].attributes(start)
        self.surroundings.add(type(start), *attributes.values())

    def holds_for(self, start: Any) -> bool:
        field: Field = start.field
        if not (self.surroundings and self.is_reusable) or self.surroundings.changed():
            return False
        if self.fields and (self.fields.changed() or not self.fields.starts_with(field)):
            return False
        try:
            self._watch(start)
            return bool(
                field.down == self._down
                and self.collider in (None, field.collider)
                and is_identical(self._ignored_in(start), self._ignored)
                and (self.fields or not self.surroundings.has_terrain)
            )
        except UntraceableError:
            return False

    def stored(self, fields: Fields) -> dict[str, Any] | None:
        """Built-in values and the user's objects; or None if a rule in them cannot be pickled."""
        probes = self.tables.probes.keys_in_order
        try:
            pickle.dumps(probes)
        except (pickle.PicklingError, AttributeError, TypeError):
            return None
        paths = np.frombuffer(self.tables.paths, np.intc).astype("<i4")
        return {
            "layout": _STORED_LAYOUT,
            "fields": list(fields.all),
            "any_level": self.trust.any_level,
            "probes": list(probes),
            "values": list(self.tables.values.keys_in_order),
            "questions": list(self.tables.questions),
            "paths": zlib.compress(paths.tobytes(), 1),
            "modes": [(mode.stored((0, 0)), mode.field) for mode in self.modes.all],
            "variants": [
                (number, variant.stored(at))
                for number, variants in self.modes.variants.items()
                for variant, at in variants
            ],
        }

    @classmethod
    def load(cls, steps: Steps, start: Any, stored: dict[str, Any] | None) -> Knowledge:
        if not stored or stored["layout"] != _STORED_LAYOUT:
            return cls(steps, start, Trust())
        self = cls(steps, start, Trust(stored["any_level"]))
        self.is_reusable = False  # The user's code may have changed since.
        if len(stored["fields"]) > 1:
            self.fields, self.trust = Fields(start.field), Trust(False, self.trust.refusal)
        for field in stored["fields"] if self.fields else ():
            assert self.fields
            self.fields.number(field)
            self.copies.add(field, has_copies=True)  # `step` may hold the one that was pickled.
        for state, field in stored["modes"]:
            self.modes.number(state, field)
        for number, state in stored["variants"]:
            self.modes.keep_variant(number, state)
        self.tables = Tables(len(steps.inputs), stored)
        paths = np.frombuffer(zlib.decompress(stored["paths"]), "<i4").astype(np.intc)
        self.tables.add_paths(array("i", paths.tobytes()))
        return self


class Steps:
    """A controller's functions, and its latest Knowledge."""

    def __init__(
        self,
        step: Callable[[Any, Any], Any],
        inputs: tuple[Any, ...],
        simplify: Callable[[Any], Any] | None,
        reuse: bool = False,
    ) -> None:
        self.step, self.inputs, self.simplify, self.reuse = step, inputs, simplify, reuse
        self.knowledge: Knowledge | None = None
        self.lock = threading.RLock()  # Hold it while using any of its Knowledge.

    def simplified(self, state: Any) -> Any:
        return self.simplify(state) if self.simplify else state

    def stored(self) -> dict[str, Any]:
        """The default `simplify` is private, so it is stored by a name that will not change."""
        simplify = "platformer" if self.simplify is _platformer.simplify else self.simplify
        return {"step": self.step, "inputs": self.inputs, "simplify": simplify, "reuse": self.reuse}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Steps:
        is_default = stored["simplify"] == "platformer"
        simplify = _platformer.simplify if is_default else stored["simplify"]
        return cls(stored["step"], stored["inputs"], simplify, stored.get("reuse", False))


def _is_at(state: Any, position: object, point: Point) -> bool:
    return state.position is position or tuple(state.position) == point


class StepLearner(Learner):
    def __init__(self, steps: Steps, knowledge: Knowledge, start: Any) -> None:
        super().__init__(knowledge.tables, knowledge.modes, knowledge.fields or Fields(start.field))
        self.steps, self.knowledge, self._start = steps, knowledge, start
        self.surroundings = knowledge.surroundings
        if knowledge.fields:
            self.field_number = self._number_of_original
        self._plain_calls: list[tuple[tuple[int, int, Point], tuple[Point, int]]] = []
        self._plain_count, self._plain_stride = 0, 1
        self._compares_closely = knowledge.may_tell_equal_states_apart()

    def _number_of_original(self, field: Any) -> int:
        check_field(field)
        return self.fields.number(self.knowledge.copies.original(field))

    def mode_of(self, state: Any) -> int:
        state_class = self.modes.classes[type(state)]  # Raises TypeError if it is no state.
        field = self.field_number(state.field)
        if field:
            self.depends_on("level")
        number = self.modes.number(state, field)
        if self._compares_closely or state_class.derived or state_class.ignored:
            self.modes.add_equal_variant(number, state)
        return number

    def representative(self, state: Any) -> Any:
        """The state that the search has in place of this simplified one."""
        key = self.modes.classes[type(state)].key(state)
        number = self.modes.find(key, self.field_number(state.field))
        if number is None:
            return state
        return self.modes.all[number].state(state.field, position_of(state))

    def call(self, mode: int, input: int, position: Point) -> tuple[Point, int]:
        template, steps = self.modes.all[mode], self.steps
        before = template.state(self.field(template.field), position)
        try:
            full = steps.step(before, steps.inputs[input])
            after = steps.simplified(full)
            if getattr(after, "field", before.field) is not before.field:
                self._notice_new_level(after.field, before, input)
            number = self.mode_of(after)
        except Exception as error:
            self.check_surroundings()  # It may have kept a stand-in from an earlier call.
            add_note(error, f"step was called with {before!r:.1000} and {steps.inputs[input]!r}.")
            raise
        end = position_of(after)
        if after is not full and after.field is full.field and _is_at(full, after.position, end):
            self.modes.add_variant(number, full)
        return end, number

    def _notice_new_level(self, field: Field, before: Any, input: int) -> None:
        """If `step` makes the level afresh in each call, all its copies must count as one."""
        check_field(field)
        copies = self.knowledge.copies
        if self.knowledge.fields and not copies.knows(copies.original(field)):
            again = self.steps.simplified(self.steps.step(before, self.steps.inputs[input]))
            copies.add(field, has_copies=place_of(again.field) is not place_of(field))

    def trace(self, run: ControllerRun, mode: int, input: int, result: int) -> Anchored | None:
        trust, template, steps = self.knowledge.trust, self.modes.all[mode], self.steps
        if trust.refusal:
            run.refusal = trust.refusal
            raise Abandoned
        field = ControllerField(run, 0) if trust.any_level else self.field(template.field)
        after = steps.simplified(steps.step(template.state(field, run.start), steps.inputs[input]))
        # Hashing asks for the value of each stand-in that the other attributes hold.
        key: Hashable = self.modes.classes[type(after)].key(after)
        is_same = after.field is field
        number = template.field if is_same else self.field_number(after.field)
        at: Anchored = run.place(after.position, "a state's position", True)
        return at if self.modes.find(key, number) == result else None

    def make_probe(self, probe: Probe) -> Callable[[Point], Any]:
        if probe[0] == "plain" and self.knowledge.refusal:
            self.warn_once(name_of(self.steps.step), self.knowledge.refusal)
        if probe[0] == "plain" and self.knowledge.trust.refusal:
            return partial(self._call_and_sample, *probe[1:])
        return super().make_probe(probe)

    def _call_and_sample(self, mode: int, input: int, position: Point) -> tuple[Point, int]:
        """Keeps calls at even intervals, for `check_repeatable`."""
        result = self.call(mode, input, position)
        if self._plain_count % self._plain_stride == 0:
            self._plain_calls.append(((mode, input, position), result))
            if len(self._plain_calls) > _MAX_REPEATED_CALLS:
                del self._plain_calls[1::2]
                self._plain_stride *= 2
        self._plain_count += 1
        return result

    def check_repeatable(self) -> None:
        """Call this after a search. Nothing else shows whether an untraced controller is pure."""
        for arguments, result in self._plain_calls:
            if self.call(*arguments) != result:
                raise ValueError(f"{_IMPURE}, but {self.knowledge.trust.refusal}")

    def note_refusal(self, reason: UntraceableError) -> None:
        self.knowledge.refusal = self.knowledge.refusal or reason

    def depends_on(self, what: str) -> None:
        knowledge = self.knowledge
        if what == "collider":
            knowledge.collider = self.field(0).collider
        elif knowledge.trust.any_level:
            raise self._start_again(Trust(False))
        elif what == "members":
            knowledge.is_reusable = False  # A member's data may change unseen.

    def distrust(self, reason: UntraceableError) -> StartAgain:
        if self.knowledge.trust.refusal:
            raise ValueError(_IMPURE)
        return self._start_again(Trust(False, None if self.knowledge.trust.any_level else reason))

    def _start_again(self, trust: Trust) -> StartAgain:
        if self.surroundings:
            self.surroundings.undo_changes()
        self.knowledge.is_reusable = False
        return StartAgain(Knowledge(self.steps, self._start, trust))
