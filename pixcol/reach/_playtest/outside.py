"""The state that a game keeps outside itself: in globals, in class attributes and in closures.

Copies of a game share it. So a key that one copy picks up may open the door for all of them, and
a route through that door would replay well. To notice that, routes are also replayed with this
state put back as it was before the search. It may change harmlessly, as a cache or a log does.
"""

from __future__ import annotations

import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sized
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from PIL.Image import Image

from pixcol import Area, Body, Level, Solid, World
from pixcol.reach._playtest.copying import contents_of, is_media, is_pygame_value
from pixcol.reach._playtest.parts import parts_of_game

_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_PLAIN = "builtins", "collections", "types", "pygame"
_NO_CONSTANTS = Solid, Area, World, list, dict, set
_LARGEST = 1 << 24  # bytes of an array
_LONGEST = 100_000  # items. A longer collection is data, and no state of a game.

Namespace = dict[str, Any]


class _Holder(NamedTuple):
    name: str
    read: Callable[[], dict[Any, Any]]
    write: Callable[[dict[Any, Any]], object]


@lru_cache(1024)
def _is_users(module: str | None) -> bool:
    if (module or "").partition(".")[0] in ("pixcol", *sys.stdlib_module_names):
        return False
    file = getattr(sys.modules.get(module or ""), "__file__", None)
    return not (file or "").startswith(_LIBRARIES)


def _may_hold_state(value: object) -> bool:
    module = type(value).__module__
    is_huge = (
        isinstance(value, Sized)
        and module == "builtins"
        and not isinstance(value, type)
        and len(value) > _LONGEST
    )
    return (module.startswith(_PLAIN) or _is_users(module)) and not is_huge


def _namespaces_of(step: object, parts: list[Any]) -> list[Namespace]:
    """The globals of the user's modules that define `step` and the parts, and of their imports."""
    classes = {base for cls in {*map(type, parts)} for base in cls.__mro__}
    code = [*parts_of_game(step), *parts, *chain(*(vars(cls).values() for cls in classes))]
    found: dict[int, Namespace] = {}
    pending = [one for one in code if isinstance(one, FunctionType)]
    while pending:
        names = _globals_of(pending.pop())
        if names is not None and id(names) not in found:
            found[id(names)] = names
            pending += [*names.values()]
    return [*found.values()]


def _globals_of(value: object) -> Namespace | None:
    """Those of a module of the user's, or of the one that defines a function or a class."""
    if isinstance(value, ModuleType):
        return vars(value) if _is_users(value.__name__) else None
    if isinstance(value, FunctionType):
        return value.__globals__ if _is_users(value.__module__) else None
    module = sys.modules.get((value if isinstance(value, type) else type(value)).__module__)
    return _globals_of(module) if module else None


def constants_among(parts: list[Any], step: object) -> dict[int, Any]:
    """Those with a name in capitals. A copy would fail a test such as `self.state is JUMPING`."""
    namespaces = *_namespaces_of(step, parts), *map(vars, {*map(type, parts)})
    named = {id(it) for names in namespaces for name, it in [*names.items()] if name.isupper()}
    return {
        id(part): part
        for part in parts[1:]
        if id(part) in named and not isinstance(part, _NO_CONSTANTS)
        if _is_users(type(part).__module__) and "__eq__" not in vars(type(part))
    }


def _update(names: dict[Any, Any], items: dict[Any, Any]) -> None:
    for name in names.keys() - items.keys():
        del names[name]
    names.update(items)


def _holder(name: str, value: Any) -> _Holder | None:
    """How to read and set what an object holds, if it can change."""

    def set_class(items: dict[str, Any]) -> None:
        for key in _differences(dict(vars(value)), items):
            setattr(value, key, items[key]) if key in items else delattr(value, key)

    def set_cells(items: dict[int, Any]) -> None:
        for index, item in items.items():
            value.__closure__[index].cell_contents = item

    def set_items(items: dict[int, Any]) -> None:
        if is_pygame_value(type(value)):
            value.update([*items.values()])
        else:
            value.clear()
            (value.update if isinstance(value, set) else value.extend)(items.values())

    if isinstance(value, np.ndarray | bytearray):
        array = np.asarray(value)
        if array.nbytes > _LARGEST or array.dtype.hasobject or not array.flags.writeable:
            return None
        return _Holder(
            name,
            lambda: {0: array.tobytes()},
            lambda items: np.copyto(
                array, np.frombuffer(items[0], array.dtype).reshape(array.shape)
            ),
        )
    if is_media(type(value)) and hasattr(value, "get_abs_parent"):  # A Surface may be the terrain.
        sheet = value.get_abs_parent()  # The buffer of a subsurface runs past its parent's end.
        return _Holder(
            name,
            lambda: {0: sheet.get_buffer().raw},
            lambda items: sheet.get_buffer().write(items[0]),
        )
    if isinstance(value, Image):
        with suppress(ValueError, OSError, AttributeError, AssertionError):  # Its file is closed.
            value.load()
            return _Holder(name, lambda: {0: value.tobytes()}, lambda it: value.frombytes(it[0]))
    if isinstance(value, type):
        return (
            _Holder(name, lambda: dict(vars(value)), set_class)
            if _is_users(value.__module__)
            else None
        )
    if isinstance(value, ModuleType) or not _may_hold_state(value):
        return None
    if isinstance(value, FunctionType):
        cells = [*enumerate(value.__closure__ or ())]
        return _Holder(
            name, lambda: {i: it for i, cell in cells for it in contents_of(cell)}, set_cells
        )
    if isinstance(value, list | deque | set) or (
        is_pygame_value(type(value)) and hasattr(value, "update")
    ):
        return _Holder(name, lambda: dict(enumerate(value)), set_items)
    names = value if isinstance(value, dict) else getattr(value, "__dict__", None)
    return (
        _Holder(name, partial(dict, names), partial(_update, names))
        if isinstance(names, dict)
        else None
    )


def _differences(a: dict[Any, Any], b: dict[Any, Any]) -> list[Any]:
    def is_same(x: object, y: object) -> bool:
        return x is y or (type(x) is type(y) in (int, float, bytes) and x == y)

    return [key for key in a | b if key not in a or key not in b or not is_same(a[key], b[key])]


def _is_part_of_a_game(value: object) -> bool:
    cls = type(value)
    return is_media(cls) or any(base.__module__ == "pygame.sprite" for base in cls.__mro__)


class Outside:
    def __init__(self, step: object, parts: list[Any]) -> None:
        self._namespaces = _namespaces_of(step, parts)
        self._saved = [
            (holder, holder.read()) for names in self._namespaces if (holder := _holder("", names))
        ]
        pending = [
            (name, it)
            for names in self._namespaces
            for name, it in [*names.items()]
            if name[:2] != "__"
        ]
        pending += [
            ("a variable that step encloses", step),
            *((cls.__name__, cls) for cls in {*map(type, parts)}),
        ]
        pending += [("a picture", part) for part in parts if is_media(type(part))]
        pending.sort(key=lambda item: _is_part_of_a_game(item[1]))  # The last come first.
        self._parts_of_the_game: list[tuple[_Holder, dict[Any, Any]]] = []
        self.engine: list[tuple[str, Level | World | Body]] = []  # These cannot be put back.
        seen: set[int] = set()
        while pending:
            name, value = pending.pop()
            for part in parts_of_game(value, seen, _may_hold_state):
                if isinstance(part, Level | World | Body):
                    self.engine.append((name, part))
                elif holder := _holder(name, part):
                    self._saved.append((holder, items := holder.read()))
                    if _is_part_of_a_game(value):
                        self._parts_of_the_game.append(self._saved[-1])
                    if isinstance(part, type):
                        pending += [
                            (f"{part.__name__}.{key}", it)
                            for key, it in items.items()
                            if key[:2] != "__"
                        ]
                        pending += [(base.__name__, base) for base in part.__bases__]

    def _changed(self) -> list[tuple[_Holder, dict[Any, Any]]]:
        return [(one, then) for one, then in self._saved if _differences(one.read(), then)]

    def changes(self) -> list[str]:
        """The names of what has changed since the search began."""
        names = (
            [one.name] if one.name else _differences(one.read(), then)
            for one, then in self._changed()
        )
        return [*dict.fromkeys(chain(*names))]

    def put_back(self) -> None:
        for holder, then in self._changed():
            holder.write(then)

    def put_back_the_game(self) -> None:
        """Only pictures and sprites. A counter or a log that the user's code fills stays filled."""
        for holder, then in self._parts_of_the_game:
            if _differences(holder.read(), then):
                holder.write(then)

    @contextmanager
    def as_it_was(self) -> Iterator[None]:
        now = [(holder, holder.read()) for holder, _ in self._saved]
        self.put_back()
        try:
            yield
        finally:
            for holder, items in now:
                if _differences(holder.read(), items):
                    holder.write(items)

    @contextmanager
    def hiding(self, objects: Collection[int]) -> Iterator[list[str]]:
        """Takes away the globals that hold these objects, given by id. Gives their names."""
        hidden = [
            (names, name, it)
            for names in self._namespaces
            for name, it in [*names.items()]
            if id(it) in objects
        ]
        try:
            for names, name, _ in hidden:
                del names[name]
            yield [name for _, name, _ in hidden]
        finally:
            for names, name, value in hidden:
                names[name] = value
