"""Goals and deaths: what they mean for one state, and how they are learned."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from types import FunctionType
from typing import Any, NoReturn

from pixcol._base.types import Point
from pixcol._model.mask import Mask
from pixcol._model.members import Area
from pixcol._trace.run import Abandoned
from pixcol.reach import _goals
from pixcol.reach._crossing import hopped, is_over, shares_a_room
from pixcol.reach._exact.fields import check_members_still
from pixcol.reach._exact.knowledge import Tables
from pixcol.reach._exact.learner import ACTS_DIFFERENTLY, Learner, StepLearner
from pixcol.reach._exact.run import AT_START, ControllerRun, Probe
from pixcol.reach._exact.states import NOTHING, Mode, Part, Unread
from pixcol.reach._exact.stops import StartAgain


class Condition:
    """It is met if any of its parts is. `name` is that of the user's argument.

    With `counts_hops`, it is also met by a frame that only may have crossed it: see _crossing.
    """

    def __init__(self, given: object, name: str, counts_hops: bool = False) -> None:
        self.parts, self.name = _goals.parts_of(given, name), name
        mark = (name,)  # All goals have one mark, so that they share modes and trees.
        self.places = tuple((mark, part) for part in self.parts if isinstance(part, Mask | Area))
        marks = {*dict(self.places), *(part for part in self.parts if isinstance(part, str))}
        self._hops = set(map(hopped, marks))
        self.marks = marks | self._hops if counts_hops else marks
        self.refusal: str | None = None  # If given, it is not traced.
        check_members_still(part for part in self.parts if isinstance(part, Area))

    def is_met(self, state: Any, crossed: frozenset[Any] = NOTHING) -> bool:
        return bool(self.marks & crossed) or any(_is_met(part, state) for part in self.parts)

    def is_hopped(self, modes: Iterable[Mode]) -> bool:
        return any(self._hops & mode.crossed for mode in modes)

    def with_hops(self) -> Condition:
        return Condition(self.parts if self.name == "avoid" else self.parts[0], self.name, True)

    def check_sensors(self, learner: Learner) -> None:
        for area in (part for part in self.parts if isinstance(part, Area)):
            if not any(shares_a_room(area, field) for field in learner.fields.all):
                raise _goals.never_in_the_world(area, self.name)
        known = {name for field in learner.fields.all for name in field.level.sensors}
        if any(isinstance(part, str) and part not in known for part in self.parts):
            # `step` may put names of its own into `touched`.
            own = (mode.attributes.get("touched") or () for mode in learner.modes.all)
            known |= {name for names in own for name in names} - learner.modes.sensors
            _goals.check_sensors(self.parts, self.name, known)

    def __str__(self) -> str:
        if all(isinstance(part, str | Area) for part in self.parts):
            return " or ".join(map(repr, self.parts))
        return "the goal" if self.name == "goal" else self.name


def _is_met(part: _goals.Part, state: Any) -> bool:
    if callable(part):
        return bool(part(state))
    return _is_touched(part, state) or _is_at(part, state.field, state.position)


def _is_touched(part: _goals.Part, state: Any) -> bool:
    return isinstance(part, str) and part in (getattr(state, "touched", None) or ())


def _is_at(part: Any, field: Any, position: Point) -> bool:
    """Whether the collider overlaps a sensor, a mask or an area."""
    if isinstance(part, str):
        return part in field.touching(position)
    return is_over(part, field, position)


class ConditionLearner(Learner):
    """The trees have one input, and the resulting mode is whether the condition is met."""

    def __init__(self, condition: Condition, steps: StepLearner) -> None:
        super().__init__(condition.name, Tables(1), steps.modes, steps.fields)
        self.condition, self.refusal, self.uses = condition, condition.refusal, steps.uses
        self._is_simplified = bool(steps.steps.simplify)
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
            self._note_reads(template, state, met, self._read)
        if self.is_worth_tracing(answered, waiting):
            run, traced = self.trace(position, partial(self._traced_call, template))
            if traced is not None:
                if traced != met:
                    self.distrust(ACTS_DIFFERENTLY)
                self.add_path(run, mode, input, AT_START, met)
                return None
            self.note_opaque(run.refusal)
        return position, met

    def _traced_call(self, mode: Mode, run: ControllerRun) -> bool:
        if self.condition.marks & mode.crossed:
            return True
        # Most goals look only at the position, so all modes can share their answers.
        kind = mode.key[:2], mode.field
        self._templates.setdefault(kind, mode)
        state = partial(mode.state, self.field(mode.field), run.start)
        has_touched = "touched" in mode.attributes or hasattr(mode.state_class.cls, "touched")
        for index, part in enumerate(self.condition.parts):
            if has_touched and isinstance(part, str) and _is_touched(part, state()):
                return True
            met = run.probe(("position", index, kind), AT_START)
            if met or (met is None and _is_met(part, state())):
                return True
        return False

    def make_probe(self, probe: Probe) -> Callable[[Point], Any]:
        if probe[0] != "position":
            return super().make_probe(probe)
        part, mode = self.condition.parts[probe[1]], self._templates[probe[2]]
        if callable(part):
            return partial(self._verdict_by_position, part, mode)
        return partial(_is_at, part, self.field(mode.field))

    def _verdict_by_position(self, function: Any, mode: Mode, position: Point) -> bool | None:
        """None if the verdict at this position needs more of the state."""
        # A Spy misses `type(state)`, and an Unread misses `is None`, so the function gets both.
        unread = {name: Unread(name) for name in mode.attributes}
        attributes = unread | {"position": mode.attributes["position"]}
        blank = mode.state_class.assemble(attributes, self.field(mode.field), position)
        read: set[Part] = set()
        try:
            met = bool(function(_Spy(blank, read)))
            return met if not read and bool(function(blank)) == met else None
        except (Abandoned, StartAgain, Exception):  # A call with a real state raises a real error.
            return None

    def _note_reads(self, mode: Mode, state: Any, met: bool, read: set[Part]) -> None:
        count = len(read)
        try:
            is_seen = self.condition.is_met(_Spy(state, read), mode.crossed) == met
        except (Abandoned, Exception):
            is_seen = False
        if not is_seen or len(read) > count:
            # A derived attribute may come from any other.
            if not is_seen or not mode.state_class.derived.isdisjoint(dict(read)):
                self._read = None
            self.check_nothing_dropped()

    def check_nothing_dropped(self) -> None:
        """A simplified state answers for others only if `simplify` keeps all that is read of it."""
        dropped = self.modes.dropped
        if hidden := dropped if self._read is None else dropped & self._read:
            raise StartAgain(unsimplified=frozenset(name for name, _ in hidden))

    def distrust(self, reason: str) -> NoReturn:
        self.condition.refusal = reason
        raise StartAgain


class _Spy:
    """Passes for a state, and notes which attributes are read. It abandons any other use."""

    def __init__(self, state: Any, read: set[Part]) -> None:
        self.field, self.position = state.field, state.position
        self.__state, self.__read = state, read

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__state)

    def __getattr__(self, name: str) -> Any:
        cls = type(self.__state)
        if name not in getattr(cls, "__dataclass_fields__", getattr(cls, "_fields", ())):
            member = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
            if isinstance(member, property | FunctionType):
                return member.__get__(self)
            if hasattr(member, "__get__"):
                self.__use()
        if type(value := getattr(self.__state, name)) is tuple:
            return _TupleSpy(value, name, self.__read)
        self.__read.add((name, None))
        return value

    def __use(self, *_: object) -> NoReturn:
        self.__read.add(("", None))
        raise Abandoned

    __eq__ = __hash__ = __repr__ = __bool__ = __reduce_ex__ = __use
    __len__ = __iter__ = __getitem__ = __use


def _on_all_items(function: Any) -> Callable[..., Any]:
    def method(self: _TupleSpy, *arguments: Any) -> Any:
        self._read.add((self._name, None))
        return function(self._items, *arguments)

    return method


class _TupleSpy:
    """So that `state.velocity[1]` does not count as reading all of the velocity."""

    def __init__(self, items: tuple[Any, ...], name: str, read: set[Part]) -> None:
        self._items, self._name, self._read = items, name, read

    def __getitem__(self, index: Any) -> Any:
        item = self._items[index]
        self._read.add((self._name, index % len(self._items) if type(index) is int else None))
        return item

    __iter__, __len__, __hash__, __repr__ = map(_on_all_items, (iter, len, hash, repr))
    __eq__ = _on_all_items(tuple.__eq__)
    __class__ = tuple  # type: ignore[assignment]
