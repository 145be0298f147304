"""Tiled's tile sets: finds the picture and the collision shapes for a global tile id."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pixcol._base.affine import Affine
from pixcol._base.files import number, read_bytes, reading, whole_number, whole_pair
from pixcol._base.types import Flags, Point, Vector
from pixcol._formats.options import Options
from pixcol._formats.reading import (
    MAX_TILE_SIDE,
    find_reference,
    read_opaque_pixels,
    resolve_reference,
)
from pixcol._formats.tiled.files import Node, from_base64, parse_document
from pixcol._formats.tiled.properties import class_of, properties_of
from pixcol._formats.where import Properties
from pixcol._model.mask import Mask

# The top bits of a global tile id (gid) say how the tile is flipped. The rest are the id itself.
HORIZONTAL, VERTICAL, DIAGONAL, ID_BITS = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1


def flip_transform(gid: int, size: Vector) -> tuple[Affine, Vector]:
    """The transform that applies a gid's flips to a tile of `size`, and the size afterwards."""
    width, height = size[::-1] if gid & DIAGONAL else size
    flip = Affine(0, 1, 1, 0, 0, 0) if gid & DIAGONAL else Affine(1, 0, 0, 1, 0, 0)
    if gid & HORIZONTAL:
        flip = flip.then(Affine(-1, 0, 0, 1, width, 0))
    if gid & VERTICAL:
        flip = flip.then(Affine(1, 0, 0, -1, 0, height))
    return flip, (width, height)


class FileCache:
    """Reads the tile sets, templates and pictures that a map refers to, once each and on demand."""

    def __init__(self, options: Options, folder: Path) -> None:
        self.options, self._folder = options, folder  # that of the file which the user named
        self._documents: dict[Path, Node] = {}
        self._pictures: dict[tuple[Path | bytes, str | None], Flags] = {}

    def document(self, folder: Path, reference: str) -> tuple[Node, Path]:
        """Return a parsed tile set or template, and the folder that its own paths start from."""
        path = resolve_reference(folder, reference)
        if path not in self._documents:
            with reading(reference):
                self._documents[path] = parse_document(read_bytes(path))
        return self._documents[path], path.parent

    def prefix(self, folder: Path) -> str:
        """The way from the folder of the user's file to `folder`, or "" if they are the same."""
        if folder == self._folder:
            return ""
        try:
            return Path(os.path.relpath(folder, self._folder)).as_posix()
        except ValueError:  # They are on different drives.
            return folder.resolve().as_posix()

    def picture(self, node: Node, folder: Path) -> Flags:
        """Return the opaque pixels of the picture of a tile set, tile or image layer."""
        source: Path | bytes
        if node.get("image"):
            source = resolve_reference(folder, node["image"])
        elif node.get("imagedata"):
            source = from_base64(node["imagedata"])
        else:
            raise ValueError("a tile that it uses has no picture")
        key = "#" + str(node["transparentcolor"])[-6:] if node.get("transparentcolor") else None
        if (source, key) not in self._pictures:
            threshold, other_key = self.options.alpha_threshold, self.options.key
            self._pictures[source, key] = read_opaque_pixels(source, threshold, key, other_key)
        return self._pictures[source, key]


class TileSet:
    """One of a map's tile sets. If it is in a separate file, that is read on first use."""

    def __init__(self, reference: Node, folder: Path, files: FileCache) -> None:
        self.first_gid = whole_number(reference.get("firstgid", 1), "firstgid", 0, ID_BITS)
        self._reference, self._folder, self.files = reference, folder, files

    @cached_property
    def _node_and_folder(self) -> tuple[Node, Path]:
        if "source" not in self._reference:
            return self._reference, self._folder
        node, folder = self.files.document(self._folder, self._reference["source"])
        if "source" in node or "layers" in node or "tilewidth" not in node:
            raise ValueError(f"{self._reference['source']} is not a tile set")
        return node, folder

    @property
    def node(self) -> Node:
        return self._node_and_folder[0]

    @property
    def folder(self) -> Path:
        return self._node_and_folder[1]

    @cached_property
    def prefix(self) -> str:
        return self.files.prefix(self.folder)

    def is_same(self, other: TileSet) -> bool:
        """Whether both are one tile set, which a map and a template may reach by other paths."""
        if "source" not in self._reference or "source" not in other._reference:
            return self is other
        own, others = (
            find_reference(one._folder, one._reference["source"]) for one in (self, other)
        )
        return bool(own and others and own.samefile(others))

    @property
    def offset(self) -> Vector:
        offset = self.node.get("tileoffset", {})
        return number(offset.get("x", 0), "tileoffset"), number(offset.get("y", 0), "tileoffset")

    @cached_property
    def tiles(self) -> dict[int, Node]:
        """The tiles that have data of their own, such as shapes or an animation, by index."""
        tiles = self.node.get("tiles", [])
        items = tiles.items() if isinstance(tiles, dict) else ((tile["id"], tile) for tile in tiles)
        found = {whole_number(index, "a tile's id"): tile for index, tile in items}
        # Before Tiled 1.2, JSON kept the tiles' properties apart from the tiles.
        for key, values in self.node.get("tileproperties", {}).items():
            index, types = whole_number(key, "a tile's id"), self.node.get("tilepropertytypes", {})
            extra = {"properties": values, "propertytypes": types.get(key)}
            found[index] = found.get(index, {}) | extra
        return found


@dataclass(frozen=True)
class Tile:
    """One tile of a tile set. `index` counts from that set's first tile."""

    tile_set: TileSet
    index: int

    @classmethod
    def find(cls, gid: int, tile_sets: list[TileSet]) -> Tile:
        """The tile for a gid. It is in the tile set with the highest `first_gid` not above it."""
        gid &= ID_BITS
        owners = [tile_set for tile_set in tile_sets if tile_set.first_gid <= gid]
        if not owners:
            raise ValueError(f"no tile set holds tile {gid}")
        owner = max(owners, key=lambda tile_set: tile_set.first_gid)
        return cls(owner, gid - owner.first_gid)

    @property
    def type(self) -> str:
        return class_of(self._node)

    @property
    def properties(self) -> Properties:
        return properties_of(self._node, self.tile_set.prefix)

    @property
    def selectors(self) -> Properties:
        """What `where` is compared with, and what `Level.properties_at` returns."""
        return self.properties | ({"type": self.type} if self.type else {})

    @property
    def shapes(self) -> list[Node]:
        return list(self._node.get("objectgroup", {}).get("objects", []))

    @property
    def first_frame(self) -> Tile:
        """The first frame of an animated tile, or else this tile itself."""
        frames = self._node.get("animation")
        return Tile(self.tile_set, whole_number(frames[0]["tileid"], "tileid")) if frames else self

    @property
    def size(self) -> Point:
        """The tile's size. As in Tiled, its picture's real size overrules the recorded one."""
        if self._on_sheet:
            return size_in(self.tile_set.node, "tile")
        if "width" in self._node:
            return size_in(self._node, "")
        try:
            height, width = self._own_picture().shape
        except ValueError:  # Cells and collision shapes do not need the picture.
            if "imagewidth" not in self._node:
                raise
            return size_in(self._node, "image")
        return width, height

    def pixels(self) -> Mask:
        """The tile's opaque pixels, cut from the tile set's sheet or from its own picture."""
        width, height = self.size
        if not self._on_sheet:
            picture = self._own_picture()
            if "width" not in self._node:
                return Mask(picture)
            x, y = (whole_number(self._node.get(axis, 0), axis, 0) for axis in "xy")
            return Mask(picture[y : y + height, x : x + width])
        node = self.tile_set.node
        sheet = self.tile_set.files.picture(node, self.tile_set.folder)
        margin, spacing = whole_pair({"margin": 0, "spacing": 0} | node, ("margin", "spacing"), 0)
        columns = max(sheet.shape[1] - margin + spacing, 0) // (width + spacing)
        rows = max(sheet.shape[0] - margin + spacing, 0) // (height + spacing)
        if not 0 <= self.index < columns * rows:
            raise ValueError(
                f"it uses tile {self.index} of {node.get('name')!r}, "
                f"whose picture has only {columns * rows}"
            )
        row, column = divmod(self.index, columns)
        x, y = margin + column * (width + spacing), margin + row * (height + spacing)
        return Mask(sheet[y : y + height, x : x + width])

    @property
    def _node(self) -> Node:
        return self.tile_set.tiles.get(self.index, {})

    @property
    def _on_sheet(self) -> bool:
        """Whether the tile set is one picture, rather than a picture for each tile."""
        return bool(self.tile_set.node.get("image") or self.tile_set.node.get("imagedata"))

    def _own_picture(self) -> Flags:
        return self.tile_set.files.picture(self._node, self.tile_set.folder)


def size_in(node: Node, prefix: str) -> Point:
    return whole_pair(node, (f"{prefix}width", f"{prefix}height"), 1, MAX_TILE_SIDE)
