"""The state that a game keeps outside itself: in globals, in class attributes and in closures.

Copies of a game share it. So a key that one copy picks up may open the door for all of them, and
a route through that door would replay well. To notice that, routes are also replayed with this
state put back as it was before the search. It may change harmlessly, as a cache or a log does.
"""

from __future__ import annotations

import dis
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from pixcol.reach._playtest.copying import contents_of, is_pygame_value, is_shared
from pixcol.reach._playtest.parts import parts_of_game

_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_PLAIN = "builtins", "collections", "types", "functools"
_CODE = type, FunctionType, MethodType, property, staticmethod, classmethod, partial


class Variable(NamedTuple):
    name: str
    read: Callable[[], list[Any]]  # It gives no item if the variable does not exist.
    write: Callable[[list[Any]], object]


@lru_cache(1024)
def _is_users(module: str | None) -> bool:
    if (module or "").partition(".")[0] in ("pixcol", *sys.stdlib_module_names):
        return False
    return not (getattr(sys.modules.get(module or ""), "__file__", "") or "").startswith(_LIBRARIES)


@lru_cache(1024)
def _names_in(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The globals that it uses, and all its names, including those of the functions within it."""
    found = dis.get_instructions(code)
    own = tuple(one.argval for one in found if one.opname in ("LOAD_GLOBAL", "STORE_GLOBAL"))
    inner = [_names_in(item) for item in code.co_consts if isinstance(item, CodeType)]
    return sum((item[0] for item in inner), own), sum((item[1] for item in inner), code.co_names)


def _entry(label: str, names: Any, name: str, owner: type | None = None) -> Variable:
    def write(items: list[Any]) -> None:
        if owner:
            setattr(owner, name, items[0]) if items else delattr(owner, name)
        else:
            names.update({name: items[0]}) if items else names.pop(name)

    return Variable(label, lambda: [names[name]] if name in names else [], write)


def _constant(name: str, value: object) -> Variable:
    return Variable(name, lambda: [value], lambda items: None)


def _cell(name: str, cell: CellType) -> Variable:
    def write(items: list[Any]) -> None:
        for item in items:
            cell.cell_contents = item

    return Variable(name, partial(contents_of, cell), write)


def globals_of(function: FunctionType) -> Iterator[Variable]:
    """Those that it uses, including the variables of the user's other modules."""
    used, names = _names_in(function.__code__)
    for name in used:
        yield _entry(name, function.__globals__, name)
        module = function.__globals__.get(name)
        if isinstance(module, ModuleType) and _is_users(module.__name__):
            yield from (_entry(f"{name}.{inner}", vars(module), inner) for inner in names)


def variables_of(function: FunctionType) -> Iterator[Variable]:
    yield from globals_of(function)
    yield from map(_cell, function.__code__.co_freevars, function.__closure__ or ())
    for default in function.__defaults__ or ():
        yield _constant(f"a default argument of {function.__name__}", default)


def _contents(name: str, value: Any) -> Variable | None:
    """The items or attributes of an object that can change, as one variable."""

    def refill(holder: Any, items: Iterable[Any]) -> None:
        holder.clear()
        (holder.extend if isinstance(holder, list | deque) else holder.update)(items)

    if isinstance(value, list | deque | set):
        return Variable(name, partial(list, value), partial(refill, value))
    if is_pygame_value(type(value)) and hasattr(value, "update"):
        return Variable(name, partial(list, value), value.update)
    if is_shared(type(value)) or isinstance(value, _CODE) or not _may_hold_state(value):
        return None
    holder = value if isinstance(value, dict) else getattr(value, "__dict__", None)
    if not isinstance(holder, dict):
        return None
    return Variable(
        name,
        lambda: [item for pair in holder.items() for item in pair],
        lambda items: refill(holder, zip(items[::2], items[1::2], strict=True)),
    )


def _are_same(a: list[Any], b: list[Any]) -> bool:
    def is_same(x: object, y: object) -> bool:
        return x is y or (type(x) is type(y) in (int, float) and x == y)

    return len(a) == len(b) and all(map(is_same, a, b))


def _may_hold_state(value: object) -> bool:
    """What a library keeps in its own objects is left alone."""
    module = type(value).__module__
    return module in _PLAIN or module.startswith("pygame") or _is_users(module)


def ignores_its_argument(function: Any, objects: Collection[int]) -> str | None:
    """If it uses one of `objects`, given by id, and never its first argument: that one's name."""
    if not isinstance(function, FunctionType) or not function.__code__.co_argcount:
        return None
    first = function.__code__.co_varnames[0]
    for instruction in dis.get_instructions(function):
        names = instruction.argval if type(instruction.argval) is tuple else (instruction.argval,)
        if instruction.opcode in (*dis.haslocal, *dis.hasfree) and first in names:
            return None
    found = (one.name for one in variables_of(function) for it in one.read() if id(it) in objects)
    return next(found, None)


class Outside:
    """It reads the functions that `step` may call, going by their names."""

    def __init__(self, step: object, parts: list[Any]) -> None:
        self.named: dict[int, str] = {}  # by id, the objects that the game's methods use by name
        self._saved: list[tuple[Variable, list[Any]]] = []
        self._seen: dict[int, object] = {}
        self._step, self._own = step, {id(part) for part in parts}
        self._names = {"__call__", "__init__", "__iter__", "__getitem__", "__getattr__"}
        self._unused: list[tuple[type, str]] = []  # attributes of classes, not yet in `_names`
        self._pending: list[Any] = [step, *{type(part): None for part in parts}, *parts]
        while self._pending:
            while self._pending:
                self._read(self._pending.pop())
            used = [pair for pair in self._unused if pair[1] in self._names]
            self._unused = [pair for pair in self._unused if pair[1] not in self._names]
            for cls, name in used:
                self._watch(_entry(f"{cls.__name__}.{name}", vars(cls), name, cls))

    def _read(self, code: Any) -> None:
        if not isinstance(code, _CODE) or id(code) in self._seen:
            return
        self._seen[id(code)] = code
        if isinstance(code, type):
            if _is_users(code.__module__):
                self._pending += code.__bases__
                self._unused += [(code, name) for name in vars(code)]
        elif not isinstance(code, FunctionType):
            self._pending += [
                getattr(code, name, None) for name in ("fget", "fset", "__func__", "func")
            ]
            if isinstance(code, MethodType) and id(code) not in self._own:
                self._watch(_constant(type(code.__self__).__name__, code.__self__), False)
        elif _is_users(code.__module__):
            self._names.update(_names_in(code.__code__)[1])
            # A function that is part of the game is copied with it, and so is its closure.
            is_own = id(code) in self._own
            is_method = code.__name__ != "__init__" and not (
                code is self._step and code.__closure__
            )
            for variable in globals_of(code) if is_own else variables_of(code):
                self._watch(variable, is_method)

    def _watch(self, variable: Variable, is_named: bool = True) -> None:
        self._saved.append((variable, values := variable.read()))
        for value in values:
            if is_named:
                self.named.setdefault(id(value), variable.name)
            for part in (
                () if id(value) in self._seen else parts_of_game(value, enter=_may_hold_state)
            ):
                self._pending.append(part if isinstance(part, _CODE) else type(part))
                if id(part) not in self._seen and (contents := _contents(variable.name, part)):
                    self._seen[id(part)] = part
                    self._saved.append((contents, contents.read()))

    def _changed(self) -> list[tuple[Variable, list[Any]]]:
        return [(one, then) for one, then in self._saved if not _are_same(one.read(), then)]

    def changes(self) -> list[str]:
        """The names of what has changed since the search began."""
        return [*{variable.name: None for variable, _ in self._changed()}]

    def put_back(self) -> None:
        _write(self._changed())

    @contextmanager
    def as_it_was(self) -> Iterator[None]:
        now = [(variable, variable.read()) for variable, _ in self._saved]
        self.put_back()
        try:
            yield
        finally:
            _write(now)


def _write(values: list[tuple[Variable, list[Any]]]) -> None:
    for variable, items in values:
        if not _are_same(variable.read(), items):  # One variable may be listed twice.
            variable.write(items)
