"""Copies a game. It is `copy.deepcopy`, but quicker, and with what games need besides.

Pictures, sounds and fonts are shared. Closures, built-in methods such as `items.append`, and weak
references are made to refer to the copy, where `deepcopy` would leave them with the original.
"""

from __future__ import annotations

import copy
import copyreg
import enum
import math
import sys
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any, TypeVar

import numpy as np

from pixcol import Area, Body, Field, Flow, Level, MapObject, Mask, Poses, Rules, Solid, World
from pixcol._base.attributes import added_attributes
from pixcol._model.file_contents import SpriteInfo
from pixcol._trace.compiled import CompiledRule

T = TypeVar("T")

ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range})
_UNCHANGING = (
    *(type, ModuleType, CodeType, property, enum.Enum, np.generic, np.ufunc),
    *(Mask, Rules, CompiledRule, Flow, Poses, MapObject, SpriteInfo),
)
# What comes from these modules is a picture, a sound, a window or a log, and no part of the play.
_MEDIA = (
    *("PIL.", "pyglet.", "moderngl.", "matplotlib.", "tkinter.", "pyxel.", "pytmx."),
    *("arcade.texture.", "arcade.sound.", "arcade.text.", "arcade.gl.", "arcade.camera."),
    *("logging.", "_io.", "_thread.", "pixcol.gpu."),
)
_EXTENDED = {"Rect", "FRect", "Vector2", "Vector3"}  # Games derive classes from these.
_PYGAME_VALUES = {*_EXTENDED, "Color", "Mask", "Circle", "Line"}
_PYGAME_LOGIC = "pygame.sprite.", "pygame.event."
_ARRAYS = np.ndarray, np.recarray
_BYTES_AN_OBJECT = 300
_HELD = "data", "rule", "track"  # the attributes of a world's member that hold a user's objects


def _for_each_class(function: Callable[[type], T]) -> Callable[[type], T]:
    return lru_cache(1024)(function)


@_for_each_class
def is_media(cls: type) -> bool:
    """Whether objects of this class are pictures, sounds, fonts and the like."""
    for base in cls.__mro__:
        module = f"{base.__module__}."
        if module.startswith("pygame."):
            return not (base.__name__ in _PYGAME_VALUES or module.startswith(_PYGAME_LOGIC))
        if module.startswith(_MEDIA):
            return base is cls or not module.startswith("pyglet.")  # A game may be a Window.
    return False


def is_shared(cls: type) -> bool:
    return cls in ATOMS or cls is object or issubclass(cls, _UNCHANGING) or is_media(cls)


def is_pygame_value(cls: type) -> bool:
    return cls.__module__.startswith("pygame") and cls.__name__ in _PYGAME_VALUES


class Copier:
    """Makes one copy. `shared` gives, by id, objects to put in the copy in place of others."""

    def __init__(self, shared: dict[int, Any], edits: int = 0) -> None:
        self._edits = edits  # A level that has had more has pixels of its own.
        self.memo = dict(shared)
        self._shared, self._bulk = len(shared), 0
        self._kept: list[object] = []  # so that no id in the memo is used again
        self._postponed: list[Callable[[], object]] | None = None
        self._worlds: set[int] = set()

    def copy(self, value: Any) -> Any:
        cls = type(value)
        if cls in ATOMS:
            return value
        found = self.memo.get(id(value))
        return _method_for(cls)(self, value) if found is None else found

    @property
    def size(self) -> int:
        """Roughly, the bytes of the copy."""
        return _BYTES_AN_OBJECT * (len(self.memo) - self._shared) + self._bulk

    def _note(self, value: object, twin: Any) -> Any:
        self.memo[id(value)] = twin
        return twin

    def _fill(self, fill: Callable[..., object], *arguments: object) -> None:
        if self._postponed is None:
            fill(*arguments)
        else:
            self._postponed.append(lambda: fill(*arguments))

    def _share(self, value: object) -> object:
        return value

    def _tuple(self, value: tuple[Any, ...]) -> object:
        if ATOMS.issuperset(map(type, value)):
            return value
        return self.memo.setdefault(id(value), tuple(map(self.copy, value)))

    def _list(self, value: list[Any]) -> object:
        if ATOMS.issuperset(map(type, value)):
            self._bulk += 8 * len(value)
            return self._note(value, value.copy())
        twin = self._note(value, [])
        self._fill(twin.extend, map(self.copy, value))
        return twin

    def _dict(self, value: dict[Any, Any]) -> object:
        twin = self._note(value, {})
        self._bulk += sys.getsizeof(value)
        pairs = zip(map(self.copy, value), map(self.copy, value.values()), strict=True)
        self._fill(twin.update, pairs)
        return twin

    def _instance(self, value: object) -> object:
        """One whose whole state is its `__dict__`, and whose hash does not depend on that."""
        twin = self.memo[id(value)] = object.__new__(type(value))
        attributes = twin.__dict__
        attributes.update(value.__dict__)
        if not ATOMS.issuperset(map(type, attributes.values())):
            self._fill(self._copy_values, attributes)
        return twin

    def _copy_values(self, attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():
            if type(value) not in ATOMS:
                attributes[name] = self.copy(value)

    def _flat(self, value: Any) -> object:
        if hasattr(value, "get_size"):  # a pygame mask
            self._bulk += math.prod(value.get_size()) // 8
        return self._note(value, copy.copy(value))

    def _extended(self, value: Any) -> object:
        """A subclass of a pygame rectangle or vector. pygame's own copy drops its attributes."""
        base: Any = next(filter(is_pygame_value, type(value).__mro__))
        twin = self._note(value, base.__new__(type(value)))
        base.__init__(twin, value)
        self._kept.append(added := added_attributes(value))
        _set_state(twin, self.copy(added))
        return twin

    def _array(self, value: Any) -> object:
        """A view or a record of another array becomes the same one of that array's copy."""
        base = value.base
        while isinstance(getattr(base, "base", None), np.ndarray):
            base = base.base
        if type(base) not in _ARRAYS or base.dtype.hasobject or not base.flags.forc:
            return self._own_way(value)
        array, memory = np.asarray(value), self.copy(base).reshape(-1, order="A")
        offset = array.ctypes.data - base.ctypes.data if array.size else 0
        view = np.ndarray(array.shape, array.dtype, memory, offset, array.strides)
        return self._note(value, view.view(type(value)) if type(value) in _ARRAYS else view[()])

    def _function(self, value: FunctionType) -> object:
        if not (value.__closure__ or value.__defaults__ or value.__kwdefaults__):
            return value
        cells = tuple(self.memo.get(id(cell)) or CellType() for cell in value.__closure__ or ())
        twin = self._note(value, FunctionType(value.__code__, value.__globals__, closure=cells))
        pairs = zip(value.__closure__ or (), cells, strict=True)
        new = [(cell, self._note(cell, made)) for cell, made in pairs if id(cell) not in self.memo]

        def fill() -> None:
            twin.__defaults__ = self.copy(value.__defaults__)
            twin.__kwdefaults__ = self.copy(value.__kwdefaults__)
            twin.__dict__.update(self.copy(value.__dict__))
            for cell, made in new:
                for contents in contents_of(cell):
                    made.cell_contents = self.copy(contents)

        self._fill(fill)
        return twin

    def _method(self, value: MethodType) -> object:
        return self._note(value, MethodType(value.__func__, self.copy(value.__self__)))

    def _built_in_method(self, value: BuiltinMethodType) -> object:
        owner = self.copy(value.__self__)
        if owner is value.__self__:
            return value
        return self._note(value, getattr(owner, value.__name__))

    def _reference(self, value: weakref.ref[Any]) -> object:
        return value if value() is None else type(value)(self.copy(value()))

    def _proxy(self, value: Any) -> object:
        return weakref.proxy(self.copy(value.__reduce_ex__.__self__))

    def _read_only(self, value: MappingProxyType[Any, Any]) -> object:
        self._kept.append(items := dict(value))
        return self._note(value, MappingProxyType(self.copy(items)))

    def _in_world(self, value: World | Field | Body | Solid | Area) -> object:
        """A world copies what its members hold with `deepcopy`, so that goes in the memo first."""
        if isinstance(value, World):
            world: World | None = value
        else:
            world = value._world if isinstance(value, Field) else value.world
        owner = world or value
        if id(owner) not in self._worlds:
            self._worlds.add(id(owner))
            outer, self._postponed = self._postponed, []
            for held in held_by([owner, *(world._members if world else ())]):
                self.copy(held)
            postponed, self._postponed = self._postponed, outer
            copy.deepcopy(owner, self.memo)
            self._bulk += _bulk_of(getattr(owner, "level", None), self._edits)
            for fill in postponed:
                self._fill(fill)
        return copy.deepcopy(value, self.memo)

    def _own_way(self, value: object) -> object:
        self._bulk += _bulk_of(value, self._edits)
        return copy.deepcopy(value, self.memo)

    def _reduced(self, value: Any) -> object:
        """By the protocol of `pickle`."""
        reducer = copyreg.dispatch_table.get(type(value))
        try:
            recipe: Any = reducer(value) if reducer else value.__reduce_ex__(4)
        except TypeError as error:
            raise TypeError(
                f"the game cannot be copied, because it holds {value!r:.80}. Keep that state in "
                "plain attributes, or give the class that holds it a __deepcopy__ method"
            ) from error
        if isinstance(recipe, str):
            return value
        self._kept.append(recipe)
        self._bulk += sys.getsizeof(value)
        padded: tuple[Any, ...] = (*recipe, None, None, None)
        make, arguments, state, items, pairs = padded[:5]
        outer, self._postponed = self._postponed, None  # `make` may look inside its arguments.
        arguments = [*map(self.copy, arguments)]
        twin = self.memo.get(id(value))  # An argument may have led back to it.
        if twin is None:
            twin = self._note(value, make(*arguments))
            if state is not None:
                _set_state(twin, self.copy(state))
            self._kept.append((items := [*(items or ())], pairs := [*(pairs or ())]))
            for item in items:
                twin.append(self.copy(item))
            for key, item in pairs:
                twin[self.copy(key)] = self.copy(item)
        self._postponed = outer
        return twin


def _bulk_of(value: object, edits: int) -> int:
    """Copies of a level share its pixels and fields, but only until one is edited."""
    if isinstance(value, Level):
        return value.width * value.height // 4 if value._edits > edits else 0
    return value.nbytes if isinstance(value, np.ndarray) else 0


def _set_state(value: Any, state: Any) -> None:
    if hasattr(value, "__setstate__"):
        value.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    if attributes:
        value.__dict__.update(attributes)
    for name, item in slots.items():
        object.__setattr__(value, name, item)


def contents_of(cell: CellType) -> list[Any]:
    """What a closure's variable holds. It is nothing if the variable has no value yet."""
    with suppress(ValueError):
        return [cell.cell_contents]
    return []


def held_by(members: Iterable[Any]) -> list[Any]:
    """The user's objects that worlds and their members hold."""
    held = []
    for member in members:
        cls = type(member)
        for name in _held_names(cls):
            if type(value := getattr(member, name)) not in ATOMS:
                held.append(value)
        if cls.__module__ != "pixcol":
            held += [item for part in added_attributes(member) for item in part.values()]
    return held


@_for_each_class
def _held_names(cls: type) -> tuple[str, ...]:
    return tuple(name for name in _HELD if hasattr(cls, name))


_METHODS: dict[type, Callable[[Copier, Any], Any]] = {
    tuple: Copier._tuple,
    list: Copier._list,
    dict: Copier._dict,
    FunctionType: Copier._function,
    MethodType: Copier._method,
    MethodWrapperType: Copier._built_in_method,
    BuiltinMethodType: Copier._built_in_method,
    weakref.ref: Copier._reference,
    weakref.WeakMethod: Copier._reference,
    weakref.ProxyType: Copier._proxy,
    weakref.CallableProxyType: Copier._proxy,
    MappingProxyType: Copier._read_only,
    Level: Copier._own_way,
    **dict.fromkeys((*_ARRAYS, np.void, np.record), Copier._array),
}
_PROTOCOL = "__new__", "__hash__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"


@_for_each_class
def _method_for(cls: type) -> Callable[[Copier, Any], Any]:
    if cls in _METHODS:
        return _METHODS[cls]
    if is_shared(cls):
        return Copier._share
    if is_pygame_value(cls):
        return Copier._flat
    if issubclass(cls, World | Field | Body | Solid | Area):
        return Copier._in_world
    if hasattr(cls, "__deepcopy__"):
        return Copier._own_way
    if any(is_pygame_value(base) and base.__name__ in _EXTENDED for base in cls.__mro__):
        return Copier._extended
    own = (vars(base) for base in cls.__mro__[:-1])
    is_plain = not any(
        names.get("__slots__") or any(names.get(name) for name in _PROTOCOL) for names in own
    )
    has_recipe = cls in copyreg.dispatch_table
    return (
        Copier._instance if is_plain and cls.__dictoffset__ and not has_recipe else Copier._reduced
    )
