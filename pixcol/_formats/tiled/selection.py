"""Applies the options `values` and `where` to a Tiled map."""

from __future__ import annotations

from pixcol._base.errors import Message, Option
from pixcol._formats.options import Options
from pixcol._formats.tiled.files import Node
from pixcol._formats.tiled.objects import TiledObject
from pixcol._formats.tiled.properties import properties_of
from pixcol._formats.tiled.tiles import ID_BITS, Tile, TileSet
from pixcol._formats.where import matches


class Selection:
    """Says which tiles, objects and image layers the options `values` and `where` keep."""

    def __init__(self, options: Options, tile_sets: list[TileSet]) -> None:
        if any(isinstance(value, str) for value in options.values or []):
            cause = "values must be tile numbers for a Tiled map; choose by class or property with "
            raise ValueError(Message(cause, Option("where")))
        self._numbers = {int(value) for value in options.values or []}
        self._where, self._tile_sets = options.where, tile_sets

    def _has_number(self, gid: int) -> bool:
        return not self._numbers or gid in self._numbers or gid & ID_BITS in self._numbers

    def has_tile(self, gid: int) -> bool:
        return self._has_number(gid) and (
            not self._where or matches(self._where, Tile.find(gid, self._tile_sets).selectors)
        )

    def has_object(self, found: TiledObject) -> bool:
        if self._numbers and found.tile and not self._has_number(found.number_in(self._tile_sets)):
            return False
        return not self._where or matches(self._where, found.selectors)

    def has_picture(self, layer: Node) -> bool:
        own = {"name": layer.get("name", ""), "type": layer.get("class", "")}
        return not self._where or matches(self._where, properties_of(layer) | own)
