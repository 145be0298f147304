"""Parses Aseprite's binary files. Pixels stay compressed until `drawing` draws them.

The format is described in docs/ase-file-specs.md of Aseprite's source. No library is used, because
`aseprite` 0.1.0 and `aseprite-reader` 1.1.0 both need Python 3.12, and pixcol supports 3.10.
"""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pixcol._base.types import Point
from pixcol._formats.sprite_file import Slice, SliceKey, Tag
from pixcol._image.picture import Array

_MAX_DEPTH = 100
_MAX_CHUNKS = 1 << 20
_RAW_CEL, _LINKED_CEL, _COMPRESSED_CEL, _TILEMAP_CEL = range(4)


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer or a group. `path` has the names from its outermost group to itself."""

    path: tuple[str, ...]
    parent: Layer | None
    is_visible: bool
    is_background: bool
    opacity: int
    tile_set: int | None


class Cel(NamedTuple):
    """One layer's picture in one frame. The size of a tilemap is in tiles."""

    position: Point
    opacity: int
    z_index: int
    size: Point
    data: memoryview
    is_compressed: bool
    tile_bits: tuple[int, ...] | None  # the bit masks for a tile's id and its x, y, diagonal flips


class TileSet(NamedTuple):
    """Tiles of one size, stacked in one compressed picture. `data` is None if that is elsewhere."""

    length: int
    size: Point
    data: memoryview | None


@dataclass
class Frame:
    duration: int
    palette: Array
    cels: dict[int, Cel] = field(default_factory=dict)  # by the index of their layer


class _Cursor:
    """Reads little-endian values one after another."""

    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise ValueError("the Aseprite file is damaged or cut short")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def text(self) -> str:
        return str(self.take(*self.read("H")), "utf-8", "replace")


class AsepriteFile:
    """The layers, frames, tags and slices of a `.aseprite` or `.ase` file."""

    def __init__(self, data: bytes) -> None:
        file = _Cursor(memoryview(data))
        header = _Cursor(file.take(128)).read("6xHHHHIH8xB")
        count, self.width, self.height, depth, self._flags, speed, self.transparent_index = header
        if depth not in (8, 16, 32) or not (count and self.width and self.height):
            raise ValueError("the Aseprite file's header is damaged")
        self.bytes_per_pixel: int = depth // 8
        self.layers: list[Layer] = []
        self.frames: list[Frame] = []
        self.tags: list[Tag] = []
        self.slices: list[Slice] = []
        self.tile_sets: dict[int, TileSet] = {}
        self._has_new_palette, self._parts = False, 0
        palette = np.zeros((256, 4), np.uint8)
        for _ in range(count):
            size, magic, old_count, duration, new_count = file.read("IHHH2xI")
            if magic != 0xF1FA:
                raise ValueError(f"frame {len(self.frames)} of the Aseprite file is damaged")
            self.frames.append(Frame(duration or speed, palette))
            self._read_chunks(_Cursor(file.take(size - 16)), new_count or old_count)
            palette = self.frames[-1].palette

    def _count(self, parts: int) -> range:
        """Count chunks, or the entries in one, towards the limit. Returns a range over them."""
        self._parts += parts
        if self._parts > _MAX_CHUNKS:
            raise ValueError("it has more than the limit of 2^20 cels, colours and other parts")
        return range(parts)

    def _read_chunks(self, frame: _Cursor, count: int) -> None:
        readers: dict[int, Callable[[_Cursor], None]] = {
            0x0004: self._read_old_palette,
            0x0011: partial(self._read_old_palette, maximum=63),
            0x2004: self._read_layer,
            0x2005: self._read_cel,
            0x2018: self._read_tags,
            0x2019: self._read_palette,
            0x2022: self._read_slice,
            0x2023: self._read_tile_set,
        }
        for _ in self._count(count):
            size, kind = frame.read("IH")
            chunk = _Cursor(frame.take(size - 6))
            if kind in readers:
                readers[kind](chunk)

    def _read_layer(self, chunk: _Cursor) -> None:
        flags, kind, depth, opacity = chunk.read("HHH6xB3x")
        name = chunk.text()
        if depth >= _MAX_DEPTH:
            raise ValueError(f"its layers are nested more than the limit of {_MAX_DEPTH} deep")
        parent = self.layers[-1] if self.layers else None
        while parent and len(parent.path) > depth:
            parent = parent.parent
        has_opacity = self._flags & (2 if kind == 1 else 1)  # Groups have a flag of their own.
        layer = Layer(
            path=(*(parent.path if parent else ()), name),
            parent=parent,
            is_visible=bool(flags & 1) and not flags & 64,  # A reference layer is never exported.
            is_background=bool(flags & 8),
            opacity=opacity if has_opacity else 255,
            tile_set=chunk.read("I")[0] if kind == 2 else None,
        )
        self.layers.append(layer)

    def _read_cel(self, chunk: _Cursor) -> None:
        index, x, y, opacity, kind, z_index = chunk.read("HhhBHh5x")
        if index >= len(self.layers) or kind > _TILEMAP_CEL:
            raise ValueError("the Aseprite file has a cel of an unknown layer or kind")
        if kind == _LINKED_CEL:
            (source,) = chunk.read("H")
            if source >= len(self.frames) or index not in self.frames[source].cels:
                raise ValueError("the Aseprite file has a link to a cel that does not exist")
            linked = self.frames[source].cels[index]
            cel = linked._replace(position=(x, y), opacity=opacity, z_index=z_index)
        else:
            size, tile_bits = chunk.read("HH"), None
            if kind == _TILEMAP_CEL:
                bits, *masks = chunk.read("HIIII10x")
                if bits != 32:
                    raise ValueError(f"a tilemap has {bits} bits a tile, and only 32 is supported")
                tile_bits = tuple(masks)
            cel = Cel((x, y), opacity, z_index, size, chunk.rest, kind != _RAW_CEL, tile_bits)
        self.frames[-1].cels[index] = cel

    def _read_palette(self, chunk: _Cursor) -> None:
        first, last = chunk.read("4xII8x")
        palette, self._has_new_palette = self._new_palette(), True
        for step in self._count(max(min(last, 255) + 1 - first, 0)):
            has_name, *palette[first + step] = chunk.read("H4B")
            if has_name & 1:
                chunk.text()

    def _read_old_palette(self, chunk: _Cursor, maximum: int = 255) -> None:
        if self._has_new_palette:
            return
        palette, index = self._new_palette(), 0
        for _ in self._count(*chunk.read("H")):
            skipped, count = chunk.read("BB")
            colors = np.frombuffer(chunk.take(3 * (count or 256)), np.uint8).reshape(-1, 3)
            entries = palette[index + skipped :][: len(colors)]
            entries[:, :3], entries[:, 3] = colors[: len(entries)] * (255 / maximum), 255
            index += skipped + len(colors)

    def _new_palette(self) -> Array:
        """Give the current frame a copy of its palette to change, which earlier frames share."""
        frame = self.frames[-1]
        frame.palette = frame.palette.copy()
        return frame.palette

    def _read_tags(self, chunk: _Cursor) -> None:
        directions = {1: "reverse", 2: "pingpong", 3: "pingpong_reverse"}
        for _ in self._count(*chunk.read("H8x")):
            first, last, code, repeat = chunk.read("HHBH10x")
            direction = directions.get(code, "forward")
            self.tags.append(Tag(chunk.text(), first, last, direction, repeat))

    def _read_slice(self, chunk: _Cursor) -> None:
        count, flags = chunk.read("II4x")
        self.slices.append(Slice(chunk.text(), []))
        for _ in self._count(count):
            frame, rect = chunk.read("I")[0], chunk.read("iiII")
            chunk.take(16 if flags & 1 else 0)  # the centre of a nine-patch slice
            pivot = chunk.read("ii") if flags & 2 else None
            self.slices[-1].keys.append(SliceKey(frame, rect, pivot))

    def _read_tile_set(self, chunk: _Cursor) -> None:
        number, flags, count, width, height = chunk.read("IIIHH16x")
        chunk.text()
        chunk.take(8 if flags & 1 else 0)  # a link to another file
        data = chunk.take(*chunk.read("I")) if flags & 2 else None
        self.tile_sets[number] = TileSet(count, (width, height), data)
