"""Finds, reads and changes a value inside a user's game, and writes the code that does the same."""

from __future__ import annotations

import dataclasses
from collections import deque
from collections.abc import Callable, Mapping, MutableMapping
from functools import reduce
from types import MemberDescriptorType, ModuleType
from typing import Any, TypeAlias

from pixcol import Body, Field, World

Path: TypeAlias = tuple[Any, ...]  # of attributes' names, and keys of dicts
_MAX_DEPTH, _MAX_VISITS = 5, 10_000


def parts_of(value: Any) -> dict[Any, Any]:
    """The items of a dict, or else an object's attributes."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Field | World):
        return {"level": value.level}
    if isinstance(value, Body):
        return {"field": value.field}
    if isinstance(value, tuple):
        return dict(zip(getattr(value, "_fields", ()), value, strict=False))
    parts = {}
    for cls in type(value).__mro__[::-1]:
        for name, member in vars(cls).items():
            is_slot = "__slots__" in vars(cls) and isinstance(member, MemberDescriptorType)
            if is_slot or not hasattr(member, "__get__"):  # No property is run.
                parts[name] = getattr(value, name, None)
    parts |= getattr(value, "__dict__", {})
    return {name: part for name, part in parts.items() if not name.startswith("__")}


def find(root: Any, wanted: Callable[[Any, Any], bool]) -> Path | None:
    """The shortest path to a part for which `wanted(key, part)` is true."""
    queue: deque[tuple[Path, Any]] = deque([((), root)])
    for _ in range(_MAX_VISITS):
        if not queue:
            break
        path, value = queue.popleft()
        for key, part in parts_of(value).items():
            if wanted(key, part):
                return *path, key
            is_leaf = callable(part) or isinstance(part, str | int | float | ModuleType | None)
            if len(path) < _MAX_DEPTH and not is_leaf:
                queue.append(((*path, key), part))
    return None


def part_at(root: Any, path: Path) -> Any:
    return reduce(_part, path, root)


def _part(holder: Any, key: Any) -> Any:
    return holder[key] if isinstance(holder, Mapping) else getattr(holder, key)


def expression(root: Any, name: str, path: Path) -> str:
    for key in path:
        name += f"[{key!r}]" if isinstance(root, Mapping) else f".{key}"
        root = _part(root, key)
    return name


def is_frozen(value: Any) -> bool:
    options = getattr(value, "__dataclass_params__", None)
    return isinstance(value, tuple) or bool(options and options.frozen and type(value) is not type)


def changed(root: Any, path: Path, value: Any) -> Any:
    """Returns `root` with `value` at `path`. What is mutable is changed in place."""
    if not path:
        return value
    key = path[0]
    part = changed(_part(root, key), path[1:], value)
    if isinstance(root, tuple):
        return root._replace(**{key: part})  # type: ignore[attr-defined]
    if is_frozen(root):
        return dataclasses.replace(root, **{key: part})
    if isinstance(root, MutableMapping):
        root[key] = part
    elif part is not getattr(root, key):
        setattr(root, key, part)
    return root


def assignment(root: Any, name: str, path: Path, value: str) -> str:
    """The statement that does what `changed` does, to the variable `name`."""
    if not (path and is_frozen(holder := part_at(root, path[:-1]))):
        return f"{expression(root, name, path)} = {value}"
    old, change = expression(root, name, path[:-1]), f"{path[-1]}={value}"
    new = f"{old}._replace({change})" if isinstance(holder, tuple) else f"replace({old}, {change})"
    return assignment(root, name, path[:-1], new)
