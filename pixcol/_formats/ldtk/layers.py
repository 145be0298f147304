"""Turns LDtk's IntGrid layers and layers of tiles into masks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pixcol._base.errors import Option, refusal
from pixcol._base.files import check_cells, number, whole_number, whole_pair
from pixcol._base.types import Point
from pixcol._formats.level_builder import LevelBuilder
from pixcol._formats.options import Options
from pixcol._formats.reading import MAX_TILE_SIDE, read_opaque_pixels, resolve_reference
from pixcol._formats.where import Properties, matches
from pixcol._model.mask import Mask

Node = dict[str, Any]

_FLIP_X, _FLIP_Y = 1 << 31, 1 << 30  # A tile's code is its id plus these bits, as in Tiled.
_EMPTY = Mask.box(0, 0)


class LayerReader:
    """Reads layers with one set of options. The picture of each tile set is read once."""

    def __init__(self, folder: Path, definitions: Node, options: Options) -> None:
        self._folder, self._options = folder, options
        self._layer_defs = {layer["uid"]: layer for layer in definitions["layers"]}
        self._tile_sets = {tile_set["uid"]: tile_set for tile_set in definitions["tilesets"]}
        self._sheets: dict[str, Mask] = {}

    def add(self, builder: LevelBuilder, layer: Node) -> None:
        # An IntGrid layer without a tile set has no pixels but its cells.
        has_pixels = self._options.solid == "pixels" and "autoLayerTiles" in layer
        if layer["__type"] == "IntGrid" and not (has_pixels and self._tile_set_uid(layer)):
            self._add_int_grid(builder, layer)
        else:
            self._add_tiles(builder, layer)

    def _add_int_grid(self, builder: LevelBuilder, layer: Node) -> None:
        columns, rows, side, offset = geometry(layer)
        if "intGridCsv" in layer:
            grid = np.array(layer["intGridCsv"], np.int64)
            if grid.shape != (columns * rows,):
                raise ValueError(f"it should have {columns}x{rows} cells, but has {grid.size}")
        else:  # Before LDtk 0.8, a file listed only the filled cells, with values counted from 0.
            grid = np.zeros(columns * rows, np.int64)
            for cell in layer["intGrid"]:
                grid[whole_number(cell["coordId"], "coordId", 0)] = whole_number(cell["v"], "v") + 1

        known = values_of(self._layer_defs[layer["layerDefUid"]])
        if self._options.values is None and self._options.where is None and len(known) > 1:
            listing = f"; it has {list_values(known)}"
            raise refusal("name the solid ones with ", Option("values"), listing)
        solid = set() if self._options.values else set(known)
        for wanted in self._options.values or []:
            if not (found := {value for value, name in known.items() if wanted in (value, name)}):
                raise ValueError(f"it has no value {wanted!r}; it has {list_values(known)}")
            solid |= found
        properties = {value: {"name": name} for value, name in known.items() if name}
        if not self._options.values:  # Otherwise `where` is meant for the other layers.
            solid = {n for n in solid if matches(self._options.where, properties.get(n, {}))}
        full = Mask.box(side, side)
        numbers = np.where(grid > 0, grid, -1).reshape(rows, columns)
        builder.add_grid(
            numbers, offset, (side, side), lambda n: full if n in solid else _EMPTY, properties
        )

    def _add_tiles(self, builder: LevelBuilder, layer: Node) -> None:
        columns, rows, side, offset = geometry(layer)
        places, sources = self._placed_tiles(layer)
        by_id = _tile_properties(self._tile_set(layer)) if places else {}
        properties = {code: by_id[code % _FLIP_Y] for code in places if code % _FLIP_Y in by_id}
        tiles = self._tiles(layer, sources, properties) if places else {}
        # The tiles can be a grid only if each lies exactly on a cell of its own.
        numbers = np.full((rows, columns), -1, np.int64)
        for code, points in places.items():
            for x, y in points:
                if x % side == y % side == 0 and 0 <= x < columns * side and 0 <= y < rows * side:
                    numbers[y // side, x // side] = code
        if (numbers >= 0).sum() == sum(map(len, places.values())):
            builder.add_grid(numbers, offset, (side, side), tiles.__getitem__, properties)
            return
        for code, points in places.items():
            builder.add(tiles[code], *((x + offset[0], y + offset[1]) for x, y in points))

    def _placed_tiles(self, layer: Node) -> tuple[dict[int, list[Point]], dict[int, Node]]:
        """For each tile code, its positions in pixels, and one of the file's entries for it."""
        places, sources = defaultdict(list), {}
        for tile in layer.get("autoLayerTiles", []) + layer.get("gridTiles", []):
            flips = whole_number(tile["f"], "a tile's flips", 0, 3)
            index = whole_number(tile["t"] if "t" in tile else tile["d"][-1], "a tile's id", 0)
            code = index + (0, _FLIP_X, _FLIP_Y, _FLIP_X + _FLIP_Y)[flips]
            places[code].append(point_of(tile, "px"))
            sources[code] = tile
        return places, sources

    def _tile_set_uid(self, layer: Node) -> int | None:
        definition = self._layer_defs[layer["layerDefUid"]]
        uid: int | None = layer.get("__tilesetDefUid") or definition.get("tilesetDefUid")
        return uid or definition.get("autoTilesetDefUid")

    def _tile_set(self, layer: Node) -> Node:
        tile_set: Node = self._tile_sets[self._tile_set_uid(layer)]
        return tile_set

    def _sheet(self, tile_set: Node) -> Mask:
        if not (reference := tile_set.get("relPath")):
            raise ValueError("its tile set is built into LDtk, and has no picture to read")
        if reference not in self._sheets:
            path, options = resolve_reference(self._folder, reference), self._options
            pixels = read_opaque_pixels(path, options.alpha_threshold, options.key)
            self._sheets[reference] = Mask(pixels)
        return self._sheets[reference]

    def _tiles(
        self, layer: Node, sources: dict[int, Node], properties: dict[int, Properties]
    ) -> dict[int, Mask]:
        """The mask for each tile code."""
        definition = self._layer_defs[layer["layerDefUid"]]
        if any(number(definition.get(f"tilePivot{axis}", 0), "a pivot") for axis in "XY"):
            raise ValueError("its tiles have a pivot, which is not supported")
        tile_set = self._tile_set(layer)
        side = whole_number(tile_set["tileGridSize"], "tileGridSize", 1, MAX_TILE_SIDE)
        wanted = self._options.values
        known = [tag["enumValueId"] for tag in tile_set.get("enumTags", [])]
        if unknown := [name for name in wanted or () if name not in known]:
            raise ValueError(f"its tile set has no tag {unknown[0]!r}; it has {known}")
        sheet = None if self._options.solid == "cells" else self._sheet(tile_set)
        centre = geometry(layer)[2] / 2  # A tile flips about its cell, not itself.

        def tile(code: int, source: Node) -> Mask:
            own = properties.get(code, {})
            is_tagged = not wanted or matches({"tags": wanted}, own)
            if not (is_tagged and matches(self._options.where, own)):
                return _EMPTY
            if sheet is None:
                mask = Mask.box(side, side)
            else:
                x, y = (whole_number(source["src"][axis], "src", 0) for axis in (0, 1))
                if x >= sheet.width or y >= sheet.height:
                    raise ValueError(f"it uses a tile at {(x, y)}, beyond {tile_set['relPath']}")
                mask = Mask(sheet._crop((x, y, side, side)), origin=(0, 0))
            return mask.flip(x=bool(code & _FLIP_X), y=bool(code & _FLIP_Y), pivot=(centre, centre))

        if len(sources) * side * side > 1 << 31:
            raise ValueError("its different tiles have more than the limit of 2^31 pixels")
        return {code: tile(code, source) for code, source in sources.items()}


def point_of(node: Node, name: str) -> Point:
    return whole_number(node[name][0], name), whole_number(node[name][1], name)


def geometry(layer: Node) -> tuple[int, int, int, Point]:
    """A layer's columns and rows, and its cell size and offset in pixels."""
    columns, rows = whole_pair(layer, ("__cWid", "__cHei"), 0)
    check_cells(columns, rows)
    x, y = (layer.get(f"__pxTotalOffset{axis}", layer.get(f"pxOffset{axis}", 0)) for axis in "XY")
    side = whole_number(layer["__gridSize"], "__gridSize", 1, MAX_TILE_SIDE)
    return columns, rows, side, (whole_number(x, "an offset"), whole_number(y, "an offset"))


def values_of(definition: Node) -> dict[int, str | None]:
    """The values that an IntGrid layer defines, with the name of each, if it has one."""
    values = enumerate(definition["intGridValues"], 1)
    return {
        whole_number(value.get("value", place), "an IntGrid value"): value.get("identifier")
        for place, value in values
    }


def list_values(values: Mapping[int, str | None]) -> str:
    return ", ".join(f"{value} {name!r}" if name else str(value) for value, name in values.items())


def _tile_properties(tile_set: Node) -> dict[int, Properties]:
    """The enum tags and the custom data of the tiles that have any, by id."""
    found: dict[int, Properties] = defaultdict(dict)
    for tag in tile_set.get("enumTags") or []:
        for index in tag["tileIds"]:
            tags = found[whole_number(index, "a tile's id")].setdefault("tags", [])
            tags.append(tag["enumValueId"])
    for entry in tile_set.get("customData") or []:
        found[whole_number(entry["tileId"], "a tile's id")]["data"] = entry["data"]
    return found
