"""Reads the layers of a Tiled map into a level, or into a list of objects."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from math import floor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pixcol._base.checks import error_prefix
from pixcol._base.errors import Message, Option, refusal, warn
from pixcol._base.files import MAX_CELLS, check_cells, listed, number, whole_pair
from pixcol._base.rects import join
from pixcol._base.types import Point, Vector
from pixcol._formats.level_builder import LevelBuilder
from pixcol._formats.options import Options, choose
from pixcol._formats.shapes import translation
from pixcol._formats.source import Source, details, object_lines
from pixcol._formats.tiled.files import Node, cells
from pixcol._formats.tiled.objects import TiledObject
from pixcol._formats.tiled.properties import properties_of
from pixcol._formats.tiled.rasterizer import Rasterizer
from pixcol._formats.tiled.tiles import ID_BITS, FileCache, Tile, TileSet, size_in
from pixcol._formats.where import Properties, matches
from pixcol._model.file_contents import MapObject
from pixcol._model.level import Level
from pixcol._model.mask import Mask

MAP_OPTIONS = "layer", "values", "where", "threshold", "key"
SOLID_PARTS = "pixels", "cells", "shapes", "shapes_or_cells"

_OFFSET = "offsetx", "offsety"
_LAYER_CONTENTS = {"tilelayer": "tiles", "objectgroup": "objects", "imagelayer": "a picture"}


@dataclass
class Layer:
    """A layer, with the names of the groups around it and the sum of their offsets and its own."""

    path: tuple[str, ...]
    offset: Vector
    node: Node

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def selectors(self) -> Properties:
        """What `where` is compared with, for an image layer."""
        return properties_of(self.node) | {
            "name": self.path[-1],
            "type": self.node.get("class", ""),
        }


class Map(Source):
    def __init__(self, path: Path, node: Node) -> None:
        if (orientation := node.get("orientation", "orthogonal")) != "orthogonal":
            raise ValueError(f"the map is {orientation!s:.40}; only orthogonal maps can be read")
        self._path, self._node, self._cell = path, node, size_in(node, "tile")
        self._infinite = node.get("infinite") in (True, "1")
        self._size = (0, 0) if self._infinite else _size_of(node)
        self.layers = list(_flatten(node, (), (0, 0)))

    def describe(self) -> list[str]:
        size = "infinite" if self._infinite else "{}x{} cells".format(*self._size)
        lines = ["a Tiled map, {}, of {}x{} pixels a cell".format(size, *self._cell)]
        files = FileCache(Options(), self._path.parent)
        for layer in self.layers:
            lines.append(f"layer {layer.name!r}: {_LAYER_CONTENTS[layer.node['type']]}")
            lines += details(partial(self._describe_layer, layer, files))
        return lines

    def _describe_layer(self, layer: Layer, files: FileCache) -> list[str]:
        if layer.node["type"] != "tilelayer":
            found = self._objects(layer, self._tile_sets(files), files)
            place = translation(*layer.offset)
            return object_lines((o.name, o.type, place(*o.position), o.properties) for o in found)
        gids, _ = self._grid(layer.node)
        used = np.unique(gids[gids >= 0] & ID_BITS).tolist()
        tile_sets, having = self._tile_sets(files), defaultdict(list)
        for gid in used:
            for name, value in Tile.find(gid, tile_sets).selectors.items():
                having[f"{name}={value!r:.40}"].append(gid)
        with_property = [f"tiles with {text}: {listed(ids)}" for text, ids in having.items()]
        return [f"tiles: {listed(used) or 'none'}", *with_property]

    def read(self, options: Options) -> Level:
        options.allow("a Tiled map", *MAP_OPTIONS, solid=SOLID_PARTS)
        layers = choose("layer", options.layer, self.layers, lambda layer: layer.path)
        return self.read_layers(layers, FileCache(options, self._path.parent))

    def objects(self, options: Options) -> Iterator[MapObject]:
        options.allow("a Tiled map", "layer", "where", solid=SOLID_PARTS)
        layers = self.layers
        if options.layer:
            layers = choose("layer", options.layer, layers, lambda layer: layer.path)
        return self.objects_on(layers, FileCache(options, self._path.parent), (0, 0), None)

    def read_layers(self, layers: list[Layer], files: FileCache) -> Level:
        options, rasterizer, tile_sets = files.options, Rasterizer(files), self._tile_sets(files)
        if any(isinstance(value, str) for value in options.values or []):
            cause = "values must be tile numbers for a Tiled map; choose by class or property with "
            raise refusal(cause, Option("where"))
        wanted, where = set(options.values or ()), options.where
        builder = LevelBuilder((0, 0, self._size[0] * self._cell[0], self._size[1] * self._cell[1]))

        def has_number(gid: int) -> bool:
            return not wanted or gid in wanted or gid & ID_BITS in wanted

        def has_tile(gid: int) -> bool:
            return has_number(gid) and (
                not where or matches(where, Tile.find(gid, tile_sets).selectors)
            )

        def has_object(found: TiledObject) -> bool:
            is_listed = not (wanted and found.tile) or has_number(found.number_in(tile_sets))
            return is_listed and (not where or matches(where, found.selectors))

        def cell_mask(gid: int) -> Mask:
            return rasterizer.cell(gid, tile_sets, self._cell) if has_tile(gid) else Mask.box(0, 0)

        total_cells = 0
        # In a world, a map may lack the layer. An empty grid lets the world keep its tiles.
        if not layers:
            builder.add_grid(np.full(self._size[::-1], -1, np.int64), (0, 0), self._cell, cell_mask)
        for layer in layers:
            node, (x, y) = layer.node, layer.offset
            uses: Iterable[tuple[Tile, int]] = ()
            with error_prefix(f"layer {layer.name!r}"):
                if node["type"] == "tilelayer":
                    gids, (column, row) = self._grid(node)
                    if (total_cells := total_cells + gids.size) > 4 * MAX_CELLS:
                        raise ValueError("the layers together pass the limit of 2^26 cells")
                    corner = _rounded(x + column * self._cell[0], y + row * self._cell[1])
                    used, counts = np.array(np.unique(gids[gids >= 0], return_counts=True)).tolist()
                    builder.add_grid(
                        gids, corner, self._cell, cell_mask, _properties(used, tile_sets)
                    )
                    pairs = zip(used, counts, strict=True)
                    uses = ((Tile.find(gid, tile_sets), n) for gid, n in pairs if has_tile(gid))
                elif node["type"] == "objectgroup":
                    chosen = [*filter(has_object, self._objects(layer, tile_sets, files))]
                    for found in chosen:
                        builder.add(rasterizer.object(found, translation(x, y)))
                    uses = ((one.tile, 1) for one in chosen if one.tile)
                elif (node.get("image") or node.get("imagedata")) and matches(
                    where, layer.selectors
                ):
                    if any(node.get(name) in (True, "1") for name in ("repeatx", "repeaty")):
                        raise ValueError("its picture repeats without end, which is not supported")
                    builder.add(Mask(files.picture(node, self._path.parent)), _rounded(x, y))
                if options.solid == "shapes":
                    self._check_shapes(layer, list(uses))
        return builder.finish()

    def objects_on(
        self, layers: list[Layer], files: FileCache, corner: Point, level: str | None
    ) -> Iterator[MapObject]:
        """The selected objects of some layers, for a map whose top left lies at `corner`."""
        rasterizer, tile_sets = Rasterizer(files), self._tile_sets(files)
        for layer in layers:
            place = translation(corner[0] + layer.offset[0], corner[1] + layer.offset[1])
            with error_prefix(f"layer {layer.name!r}"):
                for found in self._objects(layer, tile_sets, files):
                    if not matches(files.options.where, found.selectors):
                        continue
                    x, y = place(*found.position)
                    # Before Tiled had points, a rectangle without a size served as one.
                    is_point = found.shape == "point" or not (found.tile or any(found.size))
                    points = found.corners or ([(0, 0)] if is_point else [])
                    mask = rasterizer.cover(found, place)
                    yield MapObject(
                        name=found.name,
                        type=found.type,
                        layer=layer.path[-1],
                        level=level,
                        id=found.id,
                        position=_plain(x, y),
                        rect=_around(rasterizer.outline(found, place)),
                        tile=found.number_in(tile_sets) if found.tile else None,
                        mask=mask.shift((-floor(x), -floor(y))),
                        points=tuple(_plain(*found.transform.then(place)(*p)) for p in points),
                        properties=found.properties,
                    )

    def _tile_sets(self, files: FileCache) -> list[TileSet]:
        return [TileSet(node, self._path.parent, files) for node in self._node["tilesets"]]

    def _objects(
        self, layer: Layer, tile_sets: list[TileSet], files: FileCache
    ) -> Iterator[TiledObject]:
        for node in layer.node.get("objects", []):
            yield TiledObject(node, self._path.parent, tile_sets, files)

    def _check_shapes(self, layer: Layer, uses: list[tuple[Tile, int]]) -> None:
        """Warn if only a few tiles have a collision shape. Each comes with its number of uses."""
        total = sum(count for _, count in uses)
        bare = sum(count for tile, count in uses if not tile.shapes)
        if total / 2 < bare < total:
            cause = f"{self._path}: {bare} of the {total} tiles on layer {layer.name!r} have no "
            cause += "collision shape, and so are empty; to make those full blocks, use "
            warn(Message(cause, Option("solid", "shapes_or_cells")))

    def _grid(self, layer: Node) -> tuple[NDArray[np.int64], Point]:
        """A tile layer's global ids, with -1 for empty cells, and its top-left column and row."""
        chunks = layer.get("chunks", []) if self._infinite or "chunks" in layer else [layer]
        boxes = [(*whole_pair({"x": 0, "y": 0} | one, "xy"), *_size_of(one)) for one in chunks]
        left, top, columns, rows = join(*boxes)
        check_cells(columns, rows)
        if sum(box[2] * box[3] for box in boxes) > columns * rows:
            raise ValueError("its chunks overlap")
        gids = np.zeros((rows, columns), np.int64)
        for chunk, (x, y, width, height) in zip(chunks, boxes, strict=True):
            part = cells(layer, chunk["data"], width, height)
            gids[y - top : y - top + height, x - left : x - left + width] = part
        gids[gids & ID_BITS == 0] = -1
        return gids, (left, top)


def _properties(gids: list[int], tile_sets: list[TileSet]) -> dict[int, Properties] | None:
    """The tiles' properties, or None if a tile set is missing, which whole cells do not need."""
    try:
        return {gid: found for gid in gids if (found := Tile.find(gid, tile_sets).selectors)}
    except ValueError:
        return None


def _plain(x: float, y: float) -> Vector:
    """A point in which each coordinate without a fraction is an int."""
    return int(x) if x == int(x) else x, int(y) if y == int(y) else y


def _around(points: list[Vector]) -> tuple[float, float, float, float]:
    """The rectangle that holds the points, without the rounding errors of scaling and turning."""
    xs, ys = zip(*points, strict=True)
    x, y, width, height = (
        round(value, 6) for value in (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
    )
    return *_plain(x, y), *_plain(width, height)


def _size_of(node: Node) -> Point:
    return whole_pair(node, ("width", "height"), 0)


def _rounded(x: float, y: float) -> Point:
    return floor(x + 0.5), floor(y + 0.5)


def _flatten(group: Node, path: tuple[str, ...], offset: Vector) -> Iterator[Layer]:
    """Yield every layer in a map or group, including those in nested groups."""
    for node in group.get("layers", []):
        # Old versions of Tiled placed an image layer with x and y, and some wrote both forms.
        is_old = node["type"] == "imagelayer" and not node.keys() & {"offsetx", "offsety"}
        x, y = (number(node.get(name, 0), name) for name in ("xy" if is_old else _OFFSET))
        layer = Layer((*path, str(node.get("name", ""))), (offset[0] + x, offset[1] + y), node)
        if node["type"] == "group":
            yield from _flatten(node, layer.path, layer.offset)
        elif node["type"] in _LAYER_CONTENTS:
            yield layer
