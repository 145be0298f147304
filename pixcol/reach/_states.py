"""Reads, makes and compares a user's states."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NoReturn

import numpy as np

from pixcol._base.types import Point
from pixcol._core import Search, to_point
from pixcol._trace.symbols import Symbol
from pixcol.reach._exact.caution import StartAgain


def position_of(state: Any) -> Point:
    return to_point(state.position, "a state's position", True)


def make_point(cls: Any, position: Any) -> Any:
    """A position of the class that the user's states hold, such as a NamedTuple or a Vector2."""
    if issubclass(cls, tuple):
        return tuple.__new__(cls, position)
    if cls is np.ndarray:
        return np.array(position)
    return list(position) if cls is list else cls(*position)


class StateClass:
    """How to read and make the states of one class. `exact` is that of the search's Caution."""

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
        self.is_simple = self._is_tuple or not (self._derive or self._uncompared)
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
        if self._is_tuple:
            attributes = dict(zip(self._all, state, strict=True))
        else:
            attributes = {name: getattr(state, name, None) for name in self._all}
        for name, value in getattr(state, "__dict__", {}).items():
            if name not in attributes and not self._is_cached(name):
                attributes[name] = value
                self.derived.add(name)
        return attributes

    def _is_cached(self, name: str) -> bool:
        return isinstance(getattr(self.cls, name, None), cached_property)

    def assemble(self, attributes: dict[str, Any], field: Any, position: Any) -> Any:
        """A state with exactly these attributes. This runs none of its class's code."""
        if attributes["position"]:
            position = make_point(attributes["position"], position)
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
        return self.make(attributes, changes.get("field", state.field), state.position)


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


class _Unhashable:
    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        return type(other) is _Unhashable and compare(self.value, other.value) == SAME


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
    if issubclass(cls, tuple | list):
        return compare(tuple(a), tuple(b))
    if cls is frozenset and a == b:
        partners = {item: item for item in b}
        return compare(tuple(a), tuple(partners[item] for item in a))
    if getattr(getattr(cls, "__dataclass_params__", None), "eq", False):
        names = [field.name for field in dataclasses.fields(cls)]
        return compare(*(tuple(getattr(one, name, None) for name in names) for one in (a, b)))
    return SAME if are_equal(a, b) else DIFFERENT


# The greatest difference in any part. It sees what == overlooks, such as the class of a NamedTuple.
compare: Callable[[Any, Any], int] = partial(Search._compare, _compare_others)


def are_equal(a: Any, b: Any) -> bool:
    try:
        return bool(np.array_equal(a, b) if type(a) is np.ndarray else a == b)
    except ValueError:  # They hold arrays.
        return False
