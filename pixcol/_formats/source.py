"""What the reader of each format of level provides."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from pixcol._base.files import listed
from pixcol._base.types import Vector
from pixcol._formats.options import Options
from pixcol._model.file_contents import MapObject
from pixcol._model.level import Level
from pixcol._model.mask import Mask


class Source:
    """A parsed level file."""

    has_layers = True
    choosers: tuple[str, ...] = "values", "where"  # the options that can misspell a choice of tiles

    def describe(self) -> list[str]:
        """The lines that `pixcol info` prints."""
        raise NotImplementedError

    def read(self, options: Options) -> Level | Mask:
        """The solid pixels that the options select."""
        raise NotImplementedError

    def objects(self, options: Options) -> Iterator[MapObject]:
        raise ValueError("only Tiled maps and worlds, LDtk projects and grids have objects")

    def tile_layers(self, names: list[str]) -> list[str]:
        """Those of `names` that `values` applies to."""
        return names

    def are_letters(self, name: object, options: Options) -> bool:
        """Whether `name`, given in place of a layer's, is letters of a map drawn in text."""
        return False


def object_lines(objects: Iterable[tuple[str, str, Vector, Iterable[str]]]) -> list[str]:
    """Describe objects, each given as its name, type, position and the names of its properties.

    Objects that share both name and type share a line.
    """
    positions = defaultdict(list)
    properties: dict[tuple[str, str], set[str]] = defaultdict(set)
    for name, kind, (x, y), names in objects:
        positions[name, kind].append(f"({x:.10g}, {y:.10g})")
        properties[name, kind].update(names)
    lines = []
    for (name, kind), places in positions.items():
        count = "object" if len(places) == 1 else f"{len(places)} objects"
        label = (f" {name!r}" if name else "") + (f" of type {kind!r}" if kind else "")
        names = sorted(properties[name, kind])
        having = f"; properties: {listed(names)}" if names else ""
        lines.append(f"{count}{label} at {listed(places, 4)}{having}")
    return lines


def details(find: Callable[[], list[str]]) -> list[str]:
    """Indent the lines that `find` returns. If it fails, the rest of the file is still listed."""
    try:
        lines = find()
    except ValueError as error:
        lines = [f"cannot be read: {error}"]
    return [f"  {line}" for line in lines]
