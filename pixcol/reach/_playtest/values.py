"""Reads every plain value in a game, each under the path that leads to it."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial, reduce
from itertools import groupby
from operator import attrgetter, countOf, itemgetter
from types import FunctionType, MethodType
from typing import Any, TypeAlias

import numpy as np

from pixcol import Area, Body, Field, Level, Mask, Solid, World
from pixcol.reach._playtest.copying import (
    ATOMS,
    contents_of,
    is_media,
    is_pygame_value,
    is_shared,
)
from pixcol.reach._playtest.parts import COLLECTIONS, attributes_of
from pixcol.reach._playtest.player import is_rect

# A path is a tuple of steps such as (".", "coins") and ("[", 3). `_STEPS` lists the kinds.
Path: TypeAlias = tuple[tuple[str, Hashable], ...]

_MEMBER = "position", "enabled", "velocity", "solid", "pushable", "group", "ignores", "data"
_AS_THEY_ARE = int, bool, str
_FEW = 8
_LARGEST_ARRAY = 1 << 20  # bytes


def _kind_of(item: object) -> Any:
    for name in ("name", "kind"):
        if isinstance(label := getattr(item, name, None), str | Enum):
            return label
    return type(item)


def _count_of_kind(kind: Hashable) -> Callable[[Any], int]:
    return lambda items: countOf(map(_kind_of, items), kind)


def _count_named(name: str) -> Callable[[Any], int]:
    read = attrgetter("name")
    return lambda members: countOf(map(read, members), name)


def _is_at(where: tuple[Hashable, str, Any]) -> Callable[[Any], bool]:
    _, attribute, place = where
    read = attrgetter(attribute)
    return lambda items: place in map(read, items)


def _place_attribute(items: Any) -> str | None:
    """The attribute that says where each of them is."""
    for name in "position", "rect.topleft", "topleft":
        with suppress(AttributeError):
            if all(type(place) is tuple for place in map(attrgetter(name), items)):
                return name
    return None


def _crates(world: World) -> list[Body]:
    return [body for body in world.bodies if body.pushable]


def _pixels_reader(_: object) -> Callable[[Level], int]:
    """Hashing a level takes long, so the answers are kept."""
    hashes: dict[int, int] = {}

    def read(level: Level) -> int:
        if level._version not in hashes:
            if len(hashes) > 10_000:
                hashes.clear()
            keys = (layer._pixels_key() for layer in level._layers().values())
            hashes[level._version] = hash(tuple(keys))
        return hashes[level._version]

    return read


def _key_reader(paths: tuple[Path, Path]) -> Callable[[Any], Hashable]:
    """Which item of a list or a dict some attribute holds, as after `self.room = rooms[1]`."""
    ways = [*map(_steps_of, paths)]

    def read(game: Any) -> Hashable:
        chosen, items = (reduce(lambda value, step: step(value), way, game) for way in ways)
        pairs = items.items() if isinstance(items, Mapping) else enumerate(items)
        return next((key for key, item in pairs if item is chosen), None)

    return read


def _is_plain(value: object) -> bool:
    cls = type(value)
    if cls in ATOMS or isinstance(value, Enum | np.generic | Mask | type):
        return True
    return isinstance(value, tuple | frozenset) and len(value) < 5 and all(map(_is_plain, value))


def _as_value(value: Any) -> Any:
    """What stands for a plain value or a collection of them."""
    if type(value) in ATOMS:
        return value if value == value else "nan"
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, np.ndarray):
        return tuple(value.tolist()) if value.shape == (2,) else hash(value.tobytes())
    if is_pygame_value(type(value)):
        if hasattr(value, "count") and hasattr(value, "overlap"):
            return value.count()
        return tuple(value.topleft if is_rect(value) else value)
    if isinstance(value, list | deque | bytearray):
        return tuple(value)
    if isinstance(value, FunctionType | MethodType):
        return value.__code__  # as in `self.state = self.jumping`
    return value if _is_plain(value) or isinstance(value, tuple) else type(value)


_STEPS: dict[str, Callable[[Any], Callable[[Any], Any]]] = {
    ".": attrgetter,
    "[": itemgetter,
    "nth": lambda index: lambda items: [*items][index],
    "keys": lambda _: frozenset,
    "kind": _count_of_kind,
    "named": _count_named,
    "at": _is_at,
    "crate": lambda index: lambda world: _crates(world)[index].position,
    "cell": lambda index: lambda function: function.__closure__[index].cell_contents,
    "pixels": _pixels_reader,
    "which": _key_reader,
}


def _steps_of(path: Path) -> list[Callable[[Any], Any]]:
    steps: list[Callable[[Any], Any]] = []
    for kind, run in groupby(path, itemgetter(0)):
        arguments: list[Any] = [argument for _, argument in run]
        steps += map(_STEPS[kind], [".".join(arguments)] if kind == "." else arguments)
    return steps


def reader(path: Path) -> Callable[[Any], Hashable]:
    """A function that reads one value from a game. It gives None if the game lacks that value."""
    steps = _steps_of(path)

    def read(value: Any) -> Hashable:
        try:
            for step in steps:
                value = step(value)
            if type(value) not in _AS_THEY_ARE:
                hash(value := _as_value(value))
        except (AttributeError, LookupError, TypeError, ValueError):
            return None
        return value  # type: ignore[no-any-return]

    return read


def family_of(path: Path) -> Path:
    """It is the same for one attribute of all the items in a list, such as `coins[3].taken`."""
    return tuple(
        (
            kind,
            None
            if kind in ("[", "nth", "crate", "at") and not isinstance(name, str | Enum)
            else name,
        )
        for kind, name in path
    )


def values_in(game: object) -> dict[Path, object]:
    """Each can be compared with that of another copy of the game, to see whether it has changed."""
    values: dict[Path, object] = {}
    seen: dict[int, tuple[object, list[Path]]] = {}
    queue: deque[tuple[Path, Any]] = deque([((), game)])
    while queue:
        path, value = queue.popleft()
        if type(value) in ATOMS:
            values[path] = value if value == value else "nan"
        elif isinstance(value, Level):
            values[path] = None
            values[(*path, ("pixels", None))] = value._version
        elif _is_one_value(value):
            values[path] = _as_value(value)
        elif is_media(type(value)):
            seen.setdefault(id(value), (value, []))[1].append(path)
        elif not is_shared(type(value)):
            values[path] = _as_value(value) if not isinstance(value, COLLECTIONS) else None
            _, paths = seen.setdefault(id(value), (value, []))
            if not paths or isinstance(value, Field):
                queue += (((*path, step), item) for step, item in _steps_into(value))
            paths.append(path)
    for _, paths in seen.values():
        if paths[1:] and (item := next((it for it in paths if it and it[-1][0] == "["), None)):
            for path in (it for it in paths if it and it[-1][0] == "."):
                values[(("which", (path, item[:-1])),)] = item[-1][1]
    return values


def _is_one_value(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.nbytes <= _LARGEST_ARRAY
    if isinstance(value, (*COLLECTIONS, bytearray)):
        return not hasattr(value, "_fields") and all(map(_is_plain, value))
    return _is_plain(value) or is_pygame_value(type(value))


def _steps_into(value: Any) -> Iterator[tuple[tuple[str, Hashable], Any]]:
    named = partial(_named, value)
    if isinstance(value, Field):
        yield from named("collider", "down", "level")
    elif isinstance(value, World):
        yield from named("level", "frame", "bodies", "solids", "areas")
        yield from ((("crate", i), crate.position) for i, crate in enumerate(_crates(value)))
    elif isinstance(value, Body):
        yield from named(*_MEMBER[1 if value.pushable else 0 :], "field", "world")
    elif isinstance(value, Solid | Area):
        yield from named(*_MEMBER, "mask", "track")
    elif any(map(is_pygame_value, type(value).__mro__)):  # a subclass of a rectangle or a vector
        yield from named("topleft", "xy")
    elif isinstance(value, FunctionType):
        for index, cell in enumerate(value.__closure__ or ()):
            yield from ((("cell", index), item) for item in contents_of(cell))
    elif isinstance(value, tuple) and (fields := getattr(value, "_fields", ())):
        yield from named(*fields)
    elif isinstance(value, Mapping):
        keys = [key for key in value if _is_plain(key)]
        if len(keys) == len(value):
            yield ("keys", None), frozenset(keys)
        yield from ((("[", key), value[key]) for key in keys)
    elif isinstance(value, COLLECTIONS) or hasattr(value, "spritedict"):
        is_members = all(isinstance(item, Solid | Area) for item in value)
        counts = Counter(map(_kind_of, value))
        for kind, count in counts.items():
            yield ("named" if is_members else "kind", kind), count
        # Of a few doors, it matters which has gone.
        few = [item for item in value if counts[_kind_of(item)] <= _FEW]
        if few and (name := _place_attribute(value)):
            yield from ((("at", (_kind_of(it), name, attrgetter(name)(it))), True) for it in few)
        if not isinstance(value, set | frozenset):
            step = "[" if isinstance(value, COLLECTIONS) else "nth"
            yield from (((step, index), item) for index, item in enumerate(value))
        return
    if not isinstance(value, Field | FunctionType | MethodType):
        items = attributes_of(value).items()
        # A sprite's private dict of its groups would lead to every other sprite.
        yield from (((".", name), item) for name, item in items if not name.endswith("__g"))


def _named(value: object, *names: str) -> Iterator[tuple[tuple[str, Hashable], Any]]:
    return (((".", name), getattr(value, name)) for name in names if hasattr(value, name))


def changed_paths(first: dict[Path, object], now: dict[Path, object]) -> list[Path]:
    """It leaves out the items of a list that has grown or shrunk, since they have moved."""
    changed = [path for path, value in now.items() if first.get(path, first) != value]
    changed += [path for path in first if path not in now and path[-1][0] in ("kind", "named")]
    resized = {path[:-1] for path in changed if path and path[-1][0] in ("kind", "named")}
    changed = [path for path in changed if path[-1:] and path[-1][0] != "at"]
    gone = (path for path in first if path not in now and path[-1][0] == "at")
    kinds = {(path[:-1], path[-1][1]) for path in changed if path[-1][0] in ("kind", "named")}
    changed += [path for path in gone if (path[:-1], path[-1][1][0]) in kinds]  # type: ignore[index]

    def is_steady(path: Path) -> bool:
        if path[:-1] not in first:  # It is inside something new, which has a value of its own.
            return False
        steps = enumerate(path)
        return not any(kind in ("[", "nth") and path[:at] in resized for at, (kind, _) in steps)

    return [path for path in changed if path and is_steady(path)]
