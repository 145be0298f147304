"""Splits a user's state into its position and its mode, which is all the rest, and joins them."""

from __future__ import annotations

import dataclasses
import inspect
from array import array
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NoReturn, TypeAlias

import numpy as np

from pixcol._base.attributes import added_attributes
from pixcol._base.types import Point
from pixcol._core import Search
from pixcol._trace.symbols import Symbol
from pixcol.reach._exact import stops
from pixcol.reach._exact.stops import Keyed, StartAgain

NOTHING: frozenset[Any] = frozenset()
_MAX_VARIANTS, _MAX_EQUAL_MODES = 4, 256  # of one mode

Part: TypeAlias = tuple[str, int | None]
"""An attribute's name, and the index of one item if it is a tuple. None stands for all of it."""


class Mode:
    __slots__ = "_attributes", "crossed", "examples", "field", "first", "key", "state_class"

    def __init__(
        self, state_class: StateClass, first: Any, key: Any, field: int, crossed: frozenset[Any]
    ) -> None:
        self.state_class, self.key = state_class, key
        self.first = first  # the state in which it was met, until its attributes are needed
        self.field = field  # its number in the search
        self.crossed = crossed  # the sensors and places on the way here in the last frame
        self.examples: tuple[tuple[int, Point], ...] = ()  # inputs and positions of a few calls

    @property
    def attributes(self) -> dict[str, Any]:
        """A search that gives up never needs those of most modes."""
        if self.first is not None:
            self._attributes, self.first = self.state_class.attributes(self.first), None
        return self._attributes

    def state(self, field: Any, position: Any) -> Any:
        return self.state_class.make(self.attributes, field, position)


class Modes:
    """Numbers the modes in the order in which they are met. `exact` is that of the Caution."""

    def __init__(self, exact: frozenset[str]) -> None:
        self.all: list[Mode] = []
        # For a mode's number, others that were taken for it since only a number's form differs
        self.variants: dict[int, list[Mode]] = {}
        self.dropped: set[Part] = set()  # what `simplify` has been seen to change
        self.sensors: set[str] = set()  # the names of those in every level that was searched
        self._exact = exact
        self._classes: dict[type, StateClass] = {}
        self._equal: dict[Hashable, list[int]] = {}  # the modes that == cannot tell apart
        self._has_twins = False

    def class_of(self, state: Any) -> StateClass:
        """Raises TypeError if it is no state."""
        state_class = self._classes.get(type(state))
        if state_class is None:
            state_class = self._classes[type(state)] = StateClass(type(state), self._exact)
        return state_class

    def find(self, state: Any, key: Any, field: int, crossed: frozenset[Any]) -> int | None:
        """The number of the state's mode, if that is known."""
        for number in self._equal.get((key, field, crossed), ()):
            mode = self.all[number]
            difference = compare(key, mode.key)
            if difference == SAME:
                return number
            if difference == FORM and not (self._exact and self._exact & differing(mode, key)):
                variants = self.variants.setdefault(number, [])
                if len(variants) < _MAX_VARIANTS and all(compare(key, it.key) for it in variants):
                    variants.append(Mode(mode.state_class, state, key, field, crossed))
                return number
        return None

    def number(self, state: Any, field: int, crossed: frozenset[Any] = NOTHING) -> int:
        """Finds the state's mode, or adds it."""
        state_class = self._classes.get(type(state)) or self.class_of(state)
        key, modes = state_class.key(state), self.all
        try:
            equal = self._equal.setdefault((key, field, crossed), [])
        except TypeError as error:
            raise TypeError(
                f"to explore, a state's attributes must be hashable, so use tuples and frozensets "
                f"({error}). Controller.playtest takes any game"
            ) from None
        if equal and compare(key, modes[equal[0]].key) == SAME:  # This saves a call, most times.
            return equal[0]
        if equal and (number := self.find(state, key, field, crossed)) is not None:
            return number
        if len(modes) >= stops.MAX_MODES or len(equal) >= _MAX_EQUAL_MODES:
            raise stops.too_many_modes(self.latest())
        if crossed or equal:
            self._has_twins = True
        equal.append(len(modes))
        modes.append(Mode(state_class, state, key, field, crossed))
        return equal[-1]

    def latest(self) -> list[Keyed]:
        """Enough of them to show which attributes vary."""
        return [(mode.state_class.names, mode.key) for mode in self.all[-20_000:]]

    def note_dropped(self, full: Any, simple: Any) -> None:
        """`simplify` has mapped `full` to `simple`."""
        if full is simple or type(full) is not type(simple):
            return
        state_class = self.class_of(simple)
        for name, a, b in zip(state_class.names, state_class.key(full), state_class.key(simple)):  # noqa: B905
            if a is not b and not _are_equal(a, b):
                self.dropped.add((name, None))
                for index, item in enumerate(b if type(b) is tuple else ()):
                    has_item = type(a) is tuple and len(a) == len(b)
                    if not has_item or not _are_equal(a[index], item):
                        self.dropped.add((name, index))

    def twins(self) -> array[int] | None:
        """For each mode, the first whose states the user would call equal. None if all differ."""
        if not self._has_twins:
            return None
        firsts: dict[Hashable, int] = {}
        keys = ((mode.key, mode.field) for mode in self.all)
        return array("I", (firsts.setdefault(key, number) for number, key in enumerate(keys)))


def differing(mode: Mode, key: tuple[Any, ...]) -> frozenset[str]:
    """The attributes in which `key` is not the same as the mode's."""
    triples = zip(mode.state_class.names, mode.key, key, strict=True)
    return frozenset(name for name, a, b in triples if compare(a, b) != SAME)


class StateClass:
    """How to read and make the states of one class."""

    def __init__(self, cls: Any, exact: frozenset[str] = frozenset()) -> None:
        self.cls, self._exact, self._is_tuple = cls, exact, issubclass(cls, tuple)
        self._derive = None if self._is_tuple else getattr(cls, "__post_init__", None)
        if self._derive and len(inspect.signature(self._derive).parameters) > 1:
            self._derive = None  # It needs InitVars, which a state does not keep.
        is_frozen = dataclasses.is_dataclass(cls) and self.cls.__dataclass_params__.frozen
        fields = dataclasses.fields(cls) if is_frozen else ()
        self._all = getattr(cls, "_fields", ()) if self._is_tuple else [f.name for f in fields]
        if not {"field", "position"}.issubset(self._all):
            raise TypeError(
                "to explore, a state must be a frozen dataclass or a NamedTuple with a `field` and "
                f"a `position`, which {cls.__name__} is not. Controller.playtest takes any game"
            )
        self._has_slots = any(vars(base).get("__slots__") for base in cls.__mro__)
        # What __post_init__ works out may depend on the position, so it is no part of a mode.
        self.derived = {f.name for f in fields if self._derive and not (f.init or f.compare)}
        own = [name for name in self._all if name not in {"field", "position", *self.derived}]
        self._uncompared = [f.name for f in fields if f.name in own and not f.compare]
        compared = [name for name in own if name not in self._uncompared]
        self.names = "__class__", "position.__class__", *compared, *self._uncompared
        self._compared = attrgetter(*self.names[: 2 + len(compared)])
        self.is_simple = not (self._derive or self._uncompared)
        # Gives the values of `names`: all that matters of a state, but its position and field.
        self.key: Callable[[Any], tuple[Any, ...]] = (
            self._full_key if self._uncompared else self._compared
        )

    def _full_key(self, state: Any) -> tuple[Any, ...]:
        values = ((name, getattr(state, name, None)) for name in self._uncompared)
        rest = (None if self._is_unread(*item) else _hashable(item[1]) for item in values)
        return *self._compared(state), *rest

    def suspect_unread(self) -> None:
        """Call this if the user's code raises, since an Unread may be the cause."""
        if names := frozenset(self._uncompared) - self._exact:
            raise StartAgain(exact=names)

    def _is_unread(self, name: str, value: object) -> bool:
        return name not in self._exact and type(value) in (Unread, int, float, Symbol)

    def attributes(self, state: Any) -> dict[str, Any]:
        """A mode's. The field is None, and the position is its class, or None for `tuple`."""
        attributes = self._values(state)
        for name in self._uncompared:
            if self._is_unread(name, attributes[name]):
                attributes[name] = Unread(name)
        attributes["position"] = None if type(state.position) is tuple else type(state.position)
        attributes["field"] = None
        return attributes

    def _values(self, state: Any) -> dict[str, Any]:
        attributes = {name: getattr(state, name, None) for name in self._all}
        for name, value in getattr(state, "__dict__", {}).items():
            if name not in attributes and not _is_cached(self.cls, name):
                attributes[name] = value
                self.derived.add(name)
        return attributes

    def assemble(self, attributes: dict[str, Any], field: Any, position: Any) -> Any:
        """A state with exactly these attributes. This runs none of its class's code."""
        if attributes["position"]:
            position = _make_point(attributes["position"], position)
        attributes = attributes.copy()
        attributes["field"], attributes["position"] = field, position
        if self._is_tuple:
            state = tuple.__new__(self.cls, map(attributes.pop, self._all))
        else:
            state = object.__new__(self.cls)
            if not self._has_slots:
                object.__setattr__(state, "__dict__", attributes)
                return state
        for name, value in attributes.items():
            object.__setattr__(state, name, value)
        return state

    def make(self, attributes: dict[str, Any], field: Any, position: Any) -> Any:
        """Like `assemble`, but the derived attributes are worked out again."""
        state = self.assemble(attributes, field, position)
        if self.derived and self._derive:
            given = {name: getattr(state, name) for name in self._all if name not in self.derived}
            self._derive(state)
            for name, value in given.items():
                object.__setattr__(state, name, value)
        return state

    def replaced(self, state: Any, changes: dict[str, Any]) -> Any:
        attributes = self._values(state) | changes | {"position": None}
        return self.make(attributes, state.field, state.position)


def _is_cached(cls: type, name: str) -> bool:
    return isinstance(getattr(cls, name, None), cached_property)


def _make_point(cls: Any, position: Any) -> Any:
    """A position of the class that the user's states hold, such as a NamedTuple or a Vector2."""
    if issubclass(cls, tuple):
        return tuple.__new__(cls, position)
    if cls is np.ndarray:
        return np.array(position)
    return list(position) if cls is list else cls(*position)


class Unread:
    """Stands for a number with compare=False, such as a frame counter.

    States that differ only in it can be merged as long as it decides nothing. So arithmetic gives
    this object again, and any other use starts the search again with the attribute's real values.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def _use(self, *_: object) -> NoReturn:
        raise StartAgain(exact=frozenset([self._name]))

    def _itself(self, *_: object) -> Unread:
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _itself
    __truediv__ = __floordiv__ = __mod__ = __deepcopy__ = __copy__ = _itself
    __lt__ = __le__ = __gt__ = __ge__ = _itself
    __eq__ = __ne__ = __bool__ = __hash__ = _use
    __index__ = __float__ = __str__ = __format__ = __getattr__ = _use
    __class__ = property(_use)

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (0,)

    def __repr__(self) -> str:
        return "..."


@dataclasses.dataclass(frozen=True)
class _Unhashable:
    """All of these are equal, so it falls to `compare` to tell them apart."""

    value: object = dataclasses.field(compare=False)


def _hashable(value: object) -> object:
    try:
        hash(value)
    except TypeError:
        return _Unhashable(value)
    return value


# How two values differ. Most code overlooks a FORM: 1 and 1.0, or 0.0 and -0.0.
SAME, FORM, DIFFERENT = range(3)


def _compare_others(a: Any, b: Any) -> int:
    cls = type(a)
    if cls is not type(b):
        return DIFFERENT
    if cls is frozenset and a == b:
        partners = {item: item for item in b}
        return compare(tuple(a), tuple(partners[item] for item in a))
    if issubclass(cls, tuple | list):
        return compare((*a, *_held_by(a)), (*b, *_held_by(b)))
    if cls is dict:
        return compare(tuple(a.items()), tuple(b.items()))
    is_by_value = cls.__eq__ is not object.__eq__ and dataclasses.is_dataclass(cls)  # type: ignore[comparison-overlap]
    return compare(_held_by(a), _held_by(b)) if is_by_value or _are_equal(a, b) else DIFFERENT


def _held_by(value: object) -> tuple[Any, ...]:
    attributes, slots = added_attributes(value)
    items = (attributes | slots).items()
    return tuple(sorted(item for item in items if not _is_cached(type(value), item[0])))


# The greatest difference in any part. It sees what == overlooks, such as the class of a NamedTuple,
# or an attribute that an `__eq__` leaves out.
compare: Callable[[Any, Any], int] = partial(Search._compare, _compare_others)


def _are_equal(a: Any, b: Any) -> bool:
    try:
        return bool(np.array_equal(a, b) if type(a) is np.ndarray else a == b)
    except ValueError:  # They hold arrays.
        return False
