"""A Tiled object, with what it inherits from its template and its tile."""

from __future__ import annotations

from pathlib import Path

from pixcol._base.affine import Affine
from pixcol._base.files import number, whole_number
from pixcol._base.types import Vector
from pixcol._core import pose
from pixcol._formats.tiled.files import Node
from pixcol._formats.tiled.properties import class_of, properties_of
from pixcol._formats.tiled.tiles import ID_BITS, FileCache, Tile, TileSet
from pixcol._formats.where import Properties

_SHAPES = ("ellipse", "capsule", "polygon", "polyline", "point", "text")


class TiledObject:
    """An object on a layer, or one of a tile's collision shapes, for which `tile_sets` is None."""

    def __init__(
        self, node: Node, folder: Path, tile_sets: list[TileSet] | None, files: FileCache
    ) -> None:
        base: Node = {}
        template_folder = folder
        if node.get("template"):
            template, template_folder = files.document(folder, node["template"])
            base = template["object"]
            if "template" in base:
                raise ValueError(f"{node['template']} has a template too, which could be a cycle")
            if any(shape in node for shape in _SHAPES):
                base = {name: value for name, value in base.items() if name not in _SHAPES}
            if tile_sets is not None and "gid" in base and "gid" not in node:
                tile_sets = [TileSet(template["tileset"], template_folder, files)]
        self._paths = files.prefix(folder), files.prefix(template_folder)
        self._own, self._base, self._node = node, base, base | node
        self.gid = whole_number(self._node.get("gid", 0), "gid", -(1 << 31), (1 << 32) - 1) % 2**32
        if self.gid and tile_sets is None:
            raise ValueError("a tile's collision shape is itself a tile, which could be a cycle")
        self.tile = Tile.find(self.gid, tile_sets or []) if self.gid else None
        self.shape = next((shape for shape in _SHAPES if self._node.get(shape)), "rectangle")
        self.position: Vector = self._number("x"), self._number("y")
        self.size: Vector = self._number("width"), self._number("height")

    def _number(self, name: str) -> float:
        return number(self._node.get(name, 0), f"an object's {name}")

    @property
    def transform(self) -> Affine:
        """From the object's own coordinates, in which `corners` lie, to those of its layer."""
        return Affine(*pose(-self._number("rotation"), 1, False, False, (0, 0))[:4], *self.position)

    @property
    def corners(self) -> list[Vector]:
        """The points of a polygon or polyline. Other shapes have none."""
        points = self._node[self.shape] if self.shape in ("polygon", "polyline") else []
        return [(number(p["x"], "a corner"), number(p["y"], "a corner")) for p in points]

    def number_in(self, tile_sets: list[TileSet]) -> int:
        """A tile object's gid in a map. A template numbers its tile by its own tile set."""
        assert self.tile
        owners = (one for one in tile_sets if one.is_same(self.tile.tile_set))
        return next(owners, self.tile.tile_set).first_gid + self.tile.index | self.gid & ~ID_BITS

    @property
    def id(self) -> int | None:
        return whole_number(self._own["id"], "an object's id") if "id" in self._own else None

    @property
    def name(self) -> str:
        return str(self._node.get("name") or "")

    @property
    def type(self) -> str:
        own = class_of(self._own) or class_of(self._base)
        return own or (self.tile.type if self.tile else "")

    @property
    def properties(self) -> Properties:
        """Its tile's, its template's and its own. Each replaces an earlier one as a whole."""
        own, base = map(properties_of, (self._own, self._base), self._paths)
        return (self.tile.properties if self.tile else {}) | base | own

    @property
    def selectors(self) -> Properties:
        """What `where` is compared with."""
        return self.properties | {"name": self.name, "type": self.type}
