"""Reads Tiled's `.world` files, which give each of several maps a position."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from pixcol._base.files import read_bytes, reading, whole_number, whole_pair
from pixcol._base.types import Point
from pixcol._formats.options import Options, choose
from pixcol._formats.reading import resolve_reference
from pixcol._formats.source import Source, details
from pixcol._formats.tiled.files import Node, parse_document
from pixcol._formats.tiled.map import MAP_OPTIONS, SOLID_PARTS, Map
from pixcol._formats.tiled.tiles import FileCache
from pixcol._formats.worlds import choose_levels, join_levels
from pixcol._model.file_contents import MapObject
from pixcol._model.level import Level

_SUFFIX = re.compile(r"\.(tmx|tmj|json|xml)$", re.IGNORECASE)
# Where Tiled's patterns, which are QRegularExpressions, differ from Python's; and any other escape.
_QT_SYNTAX = re.compile(
    r"\(\?[<'](?P<group>\w+)[>']|\\k[<'{](?P<reference>\w+)[>'}]|\\Q(?P<quoted>.*?)(?:\\E|$)"
    r"|\[:(?P<set>\^?\w+):]|\\."
)
_SETS = {"digit": "0-9", "lower": "a-z", "upper": "A-Z", "alpha": "a-zA-Z", "alnum": "a-zA-Z0-9"}


@dataclass
class _Entry:
    """One of a world's maps. Its file is read on first use."""

    folder: Path
    reference: str
    position: Point

    @property
    def name(self) -> str:
        return _SUFFIX.sub("", str(PurePosixPath(self.reference.replace("\\", "/"))))

    @cached_property
    def map(self) -> Map:
        path = resolve_reference(self.folder, self.reference)
        with reading(self.reference):
            node = parse_document(read_bytes(path))
            if "layers" not in node or "tilesets" not in node:
                raise ValueError("not a Tiled map")
            return Map(path, node)


class MapWorld(Source):
    def __init__(self, path: Path, node: Node) -> None:
        if not (places := map_places(node, path.parent)):
            raise ValueError("the world has no maps")
        self._folder = path.parent
        self._entries = [_Entry(path.parent, name, position) for name, position in places.items()]

    def describe(self) -> list[str]:
        lines = ["a Tiled world"]
        for entry in self._entries:
            lines.append(f"level {entry.name!r}: at {entry.position} in the world")
            lines += details(partial(lambda entry: entry.map.describe(), entry))
        return lines

    def read(self, options: Options) -> Level:
        options.allow("a Tiled world", "level", *MAP_OPTIONS, solid=SOLID_PARTS)
        entries, in_world = self._choose_maps(options.level)
        files, chosen = FileCache(options, self._folder), _choose_layers(options.layer, entries)

        def read_map(entry: _Entry) -> tuple[Level, Point]:
            with reading(entry.reference):
                layers = [layer for layer in entry.map.layers if layer.path in chosen]
                return entry.map.read_layers(layers, files), entry.position

        if not in_world:
            return read_map(entries[0])[0]
        return join_levels(map(read_map, entries), options.walls)

    def objects(self, options: Options) -> Iterator[MapObject]:
        options.allow("a Tiled world", "level", "layer", "where", solid=SOLID_PARTS)
        entries, in_world = self._choose_maps(options.level)
        files = FileCache(options, self._folder)
        chosen = _choose_layers(options.layer, entries) if options.layer else None
        for entry in entries:
            layers = [one for one in entry.map.layers if chosen is None or one.path in chosen]
            corner = entry.position if in_world else (0, 0)
            with reading(entry.reference):
                yield from entry.map.objects_on(layers, files, corner, entry.name)

    def _choose_maps(self, level: str | list[str] | None) -> tuple[list[_Entry], bool]:
        """The maps that `level` names, with or without their suffix. The default is all of them."""
        level = level or "*"
        bare = partial(_SUFFIX.sub, "")
        wanted = bare(level) if isinstance(level, str) else [*map(bare, level)]
        return choose_levels(wanted, self._entries, lambda entry: entry.name.split("/"))


def is_world(document: Node) -> bool:
    """Whether the JSON is a Tiled world. A game's own JSON may have a list of "maps" too."""
    lists = (document.get(name) for name in ("maps", "patterns"))
    firsts = (items[0] for items in lists if isinstance(items, list) and items)
    return document.get("type") == "world" or any(
        isinstance(first, dict) and first.keys() & {"fileName", "regexp"} for first in firsts
    )


def map_places(world: Node, folder: Path) -> dict[str, Point]:
    """The position of each of a world's maps, by the name of its file."""
    places: dict[str, Point] = {}
    for entry in world.get("maps") or []:
        places.setdefault(entry["fileName"], whole_pair({"x": 0, "y": 0} | entry, "xy"))
    for pattern in world.get("patterns") or []:
        for name, position in _matching_files(pattern, folder):
            places.setdefault(name, position)
    return places


def _choose_layers(wanted: list[str] | None, entries: list[_Entry]) -> set[tuple[str, ...]]:
    """The paths of the named layers. It is enough that one of the maps has each."""
    paths = dict.fromkeys(layer.path for entry in entries for layer in entry.map.layers)
    return set(choose("layer", wanted, list(paths), lambda path: path))


def _as_python(part: re.Match[str]) -> str:
    """Spell one match of `_QT_SYNTAX` as Python's `re` does."""
    if part["group"]:
        return f"(?P<{part['group']}>"
    if part["reference"]:
        return f"(?P={part['reference']})"
    if part["quoted"] is not None:
        return re.escape(part["quoted"])
    if part["set"] and part["set"] not in _SETS:
        raise re.error(f"{part[0]} is not supported")
    return _SETS[part["set"]] if part["set"] else {r"\z": r"\Z"}.get(part[0], part[0])


def _matching_files(pattern: Node, folder: Path) -> Iterator[tuple[str, Point]]:
    """The files that a pattern matches, and the position that each gets from its name."""
    try:
        expression = re.compile(_QT_SYNTAX.sub(_as_python, pattern["regexp"]), re.ASCII)
    except re.error as error:
        raise ValueError(f"the pattern {pattern['regexp']!r:.80} cannot be read: {error}") from None
    if expression.groups != 2:
        raise ValueError(f"the pattern {pattern['regexp']!r:.80} must capture two numbers")

    def coordinate(text: str | None, axis: str) -> int:
        step = whole_number(pattern.get(f"multiplier{axis}", 1), f"multiplier{axis}")
        offset = whole_number(pattern.get(f"offset{axis}", 0), f"offset{axis}")
        # Tiled takes a group that is no whole number, or that matched nothing, as 0.
        number = int(text) if text and re.fullmatch(r"\s*[-+]?[0-9]+\s*", text) else 0
        return whole_number(number * step + offset, axis)

    for path in sorted(folder.iterdir()):
        # A pattern that is not anchored also matches an editor's backups, such as "1-1.tmx.bak".
        if _SUFFIX.search(path.name) and path.is_file() and (match := expression.search(path.name)):
            yield path.name, (coordinate(match[1], "X"), coordinate(match[2], "Y"))
