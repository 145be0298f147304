"""Notes the state that a function can reach, to see afterwards whether it has changed."""

from __future__ import annotations

import dis
import gc
import inspect
import operator
import pickle
import random
import sys
import zlib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, TypeAlias

import numpy as np

from pixcol._core import Field
from pixcol._model.body import Body
from pixcol._model.level import Level
from pixcol._model.members import Area, Solid
from pixcol._trace.refusal import ImpureError, is_library

_ATOMS = frozenset([int, bool, float, complex, str, bytes, type(None)])
_WRAPPERS: Any = MethodType, type([].append), partial, property, staticmethod, classmethod
_CACHE = type(cache(abs))
# The objects of these modules keep their state in attributes.
_PLAIN_OBJECTS = "types", "argparse", "collections", "functools", "pygame.sprite"

Contents: TypeAlias = tuple[dict[str, Any], list[Any]]  # what an object holds, with a name or not


_SETS_A_NAME = "STORE_ATTR", "STORE_GLOBAL", "DELETE_ATTR", "DELETE_GLOBAL"
_SETS_AN_ITEM = "STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR"
_CONTAINERS = list, dict, set, deque, bytearray, np.ndarray
_WRITERS = {*dir(list), *dir(set), *dir(dict)} - {*dir(tuple), *dir(frozenset), *dir(Mapping)}
_ANY_ATTRIBUTE = {"getattr", "setattr", "attrgetter", "vars", "__dict__"}


class Snapshot:
    """The state of all that some values lead to, through their variables, attributes and items.

    Of the user's own objects it takes only the attributes that the code names, so a method of a
    large game does not bring in the whole game. A `functools` cache may grow. Most objects of the
    known libraries are left out. Those of other installed packages are taken one deep, since a
    widget, say, leads on to running threads.
    """

    def __init__(self, *roots: object) -> None:
        self._held: dict[int, tuple[object, str, Contents]] = {}
        self.names: set[str] = set()  # that the code uses
        self._written: set[str] = set()  # Of those, it sets these. "[]" stands for any item.
        own, unnamed = {_package_of(root) for root in roots}, list[tuple[str, Any, bool]]()
        waiting = deque((type(root).__name__, root, False) for root in roots)
        while waiting:
            name, value, in_foreign = waiting.popleft()
            is_foreign = (package := _package_of(value)) not in own and _is_foreign(package)
            is_code = issubclass(type(value), type | FunctionType)
            if not (id(value) in self._held or (is_foreign and (in_foreign or is_code))):
                parts = self._hold(name, value)
                waiting += ((key, item, in_foreign or is_foreign) for key, item in parts[0])
                unnamed += ((key, item, in_foreign or is_foreign) for key, item in parts[1])
            if not waiting:
                waiting += (part for part in unnamed if self._is_named(part[0]))
                unnamed = [part for part in unnamed if not self._is_named(part[0])]
        self.exposed = [held for held in self._held.values() if self._may_be_written(*held)]
        for name, dice in ("random", random.random), ("numpy.random", np.random.get_state):
            self._hold(name, dice.__self__)  # type: ignore[union-attr]

    @property
    def values(self) -> list[tuple[str, object]]:
        """Each with the name under which it was found."""
        return [(name, value) for value, name, _ in self._held.values()]

    def _hold(self, name: str, value: Any) -> tuple[Iterable[tuple[str, Any]], ...]:
        """Returns what the value leads to in any case, and what it does if that is named."""
        named, items = contents = _contents(value)
        self._held[id(value)] = value, name, contents
        if type(value) is FunctionType and not is_library(value.__globals__.get("__name__")):
            names, written = _names_in(value.__code__)
            self.names |= names
            self._written |= written
        elif type(value) is _CACHE:
            parts = gc.get_referents(value)
            items = [x for part in parts for x in (part.values() if type(part) is dict else [part])]
        is_plain = _ATOMS.issuperset(map(type, items))  # A level's rows may be long.
        parts = [] if is_plain else [(name, item) for item in items if type(item) not in _ATOMS]
        attributes = [(key, item) for key, item in named.items() if type(item) not in _ATOMS]
        if issubclass(type(value), type):  # A constructor runs only if its class is named.
            attributes += [(value.__name__, item) for key, item in attributes if key == "__init__"]
        return (parts, attributes) if _is_chosen_from(value) else (parts + attributes, ())

    def _may_be_written(self, value: object, name: str, contents: Contents) -> bool:
        if issubclass(type(value), _CONTAINERS):
            return "[]" in self._written or not self.names.isdisjoint(_WRITERS)
        return any(key in contents[0] or hasattr(type(value), key) for key in self._written)

    def _is_named(self, attribute: str) -> bool:
        """Special methods, and the list of a pygame sprite's groups, are used without a name."""
        is_special = attribute.endswith(("__", "__g", "spritedict")) and attribute != "__init__"
        return is_special or attribute in self.names or not self.names.isdisjoint(_ANY_ATTRIBUTE)

    def change(self, *, only_exposed: bool = False) -> ImpureError | None:
        """`exposed` is the part that the code has an assignment for, which is quick to compare."""
        for value, name, (named, items) in self.exposed if only_exposed else self._held.values():
            new_named, new_items = _contents(value)
            changed = [k for k in named | new_named if _differ(named.get(k), new_named.get(k))]
            changed = [*filter(self._is_named, changed)] if _is_chosen_from(value) else changed
            is_same = all(map(operator.is_, items, new_items)) or not any(
                map(_differ, items, new_items)
            )
            if changed or len(items) != len(new_items) or not is_same:
                deed = "draws random numbers from" if isinstance(value, _dice()) else "changes"
                return ImpureError(f"it {deed} `{min(changed, default=name)}`", None)
        return None


def _dice() -> tuple[type, ...]:
    """This is no constant, so that `import pixcol` does not load numpy.random."""
    return random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator


def _is_chosen_from(value: Any) -> bool:
    """Whether only the user's own code, which names what it uses, reads its attributes."""
    package = _package_of(value)
    is_own = package == "types" or not (is_library(package) or _is_foreign(package))
    return is_own and type(value) is not FunctionType


@lru_cache(maxsize=1024)
def _names_in(code: CodeType) -> tuple[set[str], set[str]]:
    """The globals and attributes that it names, and what it sets but for its own locals."""
    names, written = set(code.co_names), set[str]()
    for op in dis.get_instructions(code):
        is_outer = op.opname == "STORE_DEREF" and op.argval in code.co_freevars
        if is_outer or (op.opname in _SETS_A_NAME and code.co_name != "__init__"):
            written.add(op.argval)
        elif op.opname in _SETS_AN_ITEM:
            written.add("[]")
    for inner in (_names_in(one) for one in code.co_consts if isinstance(one, CodeType)):
        names, written = names | inner[0], written | inner[1]
    return names, written


def _package_of(value: Any) -> str:
    is_named = issubclass(type(value), type | FunctionType | MethodType)
    return str((value if is_named else type(value)).__module__).partition(".")[0]


@cache
def _is_foreign(package: str) -> bool:
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return not is_library(package) and ("site-packages" in file or "dist-packages" in file)


def _differ(old: Any, new: Any) -> bool:
    return old is not new and not (type(old) is type(new) and type(old) in _ATOMS and old == new)


def _contents(value: Any) -> Contents:
    kind = type(value)
    if kind is list or kind is tuple:
        return {}, [*value]
    if kind is FunctionType:
        if is_library(value.__globals__.get("__name__")):
            return dict(vars(value)), []  # A wrapper holds the user's function there.
        defaults = [value.__defaults__, value.__kwdefaults__]
        return _variables(value) | vars(value), defaults
    if issubclass(kind, type):
        if is_library(value.__module__) or issubclass(value, Enum):  # A Flag caches its members.
            return {}, []
        members = vars(value).items()
        return {k: v for k, v in members if not k.startswith("__") or callable(v)}, [*value.__mro__]
    is_plain = not is_library(kind.__module__) or kind.__module__ in _PLAIN_OBJECTS
    named = _attributes(value) if is_plain else {}
    return named, [kind, *_items(value)]


def _variables(function: FunctionType) -> dict[str, Any]:
    """Its closure and the globals that it names, also where those belong to another module."""
    variables, names = {}, sorted(_names_in(function.__code__)[0])
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            variables[name] = cell.cell_contents
    variables |= {n: function.__globals__[n] for n in names if n in function.__globals__}
    imported = *names, function.__globals__.get("__package__")  # inside the function
    modules = [*variables.values(), *map(sys.modules.get, imported)]  # type: ignore[arg-type]
    for module in modules:
        if type(module) is ModuleType and not is_library(module.__name__):
            found = {f"{module.__name__}.{n}": vars(module)[n] for n in names if n in vars(module)}
            modules += (found[key] for key in found.keys() - variables.keys())
            variables |= found
    return {name: value for name, value in variables.items() if type(value) is not ModuleType}


def _attributes(value: Any) -> dict[str, Any]:
    found = {}
    with suppress(AttributeError):
        found = dict(object.__getattribute__(value, "__dict__"))
    kind: Any = type(value)
    slots, cached = _special_attributes(kind)
    for slot in slots:
        with suppress(AttributeError):
            found[slot.__name__] = slot.__get__(value)
    return {name: item for name, item in found.items() if name not in cached}


@lru_cache(maxsize=256)
def _special_attributes(kind: Any) -> tuple[list[Any], set[str]]:
    """The slots of a class, and the names of its cached properties."""
    members = [member for base in kind.__mro__ for member in vars(base).items()]
    slots = [
        slot
        for _, slot in members
        if inspect.ismemberdescriptor(slot) and "__slots__" in vars(slot.__objclass__)
    ]
    return slots, {name for name, member in members if type(member) is cached_property}


def _items(value: Any) -> list[Any]:
    kind = type(value)
    if kind is defaultdict and value.default_factory in (*_ATOMS, list, set, dict):
        blank = value.default_factory()  # To read it adds blank items.
        value = {key: item for key, item in value.items() if type(item) is not type(blank) or item}
    if issubclass(kind, dict):
        return [*dict.keys(value), *dict.values(value)]
    if issubclass(kind, list | tuple | set | frozenset | deque | bytearray):
        return [*value]
    if issubclass(kind, np.ndarray):
        return [*value.flat] if value.dtype == object else [zlib.crc32(value.tobytes())]
    if kind is Field:
        return [value.level]
    if issubclass(kind, Level):
        return [value._edits]
    if issubclass(kind, Body | Solid | Area):
        return [*value.position, value.enabled, value.world is None]
    if kind.__name__ == "Mask" and kind.__module__.startswith("pygame"):
        return [value.count()]
    if kind is random.Random:
        return [hash(value.getstate())]
    if kind is np.random.RandomState:
        return [pickle.dumps(value.get_state(legacy=False))]
    if issubclass(kind, _dice()) or kind.__name__ in ("Rect", "FRect", "Vector2", "array"):
        with suppress(Exception):  # SystemRandom has no state, and a class may be the user's own.
            return [pickle.dumps(value)]
    if kind.__name__ == "generator" and value.gi_frame:
        return [value.gi_frame.f_lasti, *value.gi_frame.f_locals.values()]
    if issubclass(kind, Iterator) and is_library(kind.__module__) and kind.__module__ != "_io":
        return [repr(value), operator.length_hint(value), *gc.get_referents(value)]
    return gc.get_referents(value) if issubclass(kind, _WRAPPERS) else []
