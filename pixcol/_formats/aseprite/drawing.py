"""Draws the frames of an Aseprite file.

Every layer is blended in the normal mode. The other modes change only colours, never alpha.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from PIL import Image

from pixcol._base.rects import clip
from pixcol._base.types import Point
from pixcol._formats.aseprite.file import AsepriteFile, Cel, Frame, Layer, TileSet
from pixcol._image.picture import Array, Picture

_MAX_PICTURE_PIXELS = 1 << 26  # of the canvas, of one cel, and of all the tile sets together
_MAX_DRAWN_PIXELS = 1 << 31


class _Shown(NamedTuple):
    """A layer that is drawn, its opacity, and its translucent groups from the outermost inwards."""

    layer: Layer
    opacity: int
    groups: tuple[Layer, ...]


def draw_frames(
    file: AsepriteFile, numbers: Sequence[int], named: Collection[Layer] | None = None
) -> Iterator[Picture]:
    """Draw some frames, with the visible layers, or else with the `named` layers and groups.

    Those are drawn at full opacity, even if they or their groups are hidden.
    """
    painter = _Painter(file, None if named is None else set(named))
    frames = [file.frames[number] for number in numbers]
    painter.check_limits(frames)
    for frame in frames:
        rgba = np.asarray(painter.draw(frame))
        yield Picture(rgba[..., : 1 if file.bytes_per_pixel == 2 else 3], rgba[..., 3])


def _how_shown(layer: Layer, named: set[Layer] | None) -> _Shown | None:
    """How a layer is drawn, or None if it is hidden or is not among the named ones."""
    chain: list[Layer] = []
    above: Layer | None = layer
    while above and above not in (named or ()):
        chain.append(above)
        above = above.parent
    if (named is not None and above is None) or not all(one.is_visible for one in chain):
        return None
    groups = tuple(group for group in chain[:0:-1] if group.opacity < 255)
    return _Shown(layer, layer.opacity if chain else 255, groups)


class _Painter:
    def __init__(self, file: AsepriteFile, named: set[Layer] | None) -> None:
        self._file = file
        found = {index: _how_shown(layer, named) for index, layer in enumerate(file.layers)}
        self._shown = {index: shown for index, shown in found.items() if shown}
        self._tiles: dict[int | None, Array] = {}

    def check_limits(self, frames: list[Frame]) -> None:
        """Refuse a file that is too much work, before anything is decompressed."""
        canvas = self._file.width * self._file.height
        tiles = sum(one.length * one.size[0] * one.size[1] for one in self._file.tile_sets.values())
        largest, total = max(canvas, tiles), canvas * len(frames)
        for frame in frames:
            for shown, cel in self._cels(frame):
                width, height = self._tile_set(shown.layer).size if cel.tile_bits else (1, 1)
                area = cel.size[0] * cel.size[1] * max(width * height, 1)
                # Each translucent group needs a canvas of its own.
                largest = max(largest, area, canvas * len(shown.groups))
                total += area + canvas * len(shown.groups)
        if largest > _MAX_PICTURE_PIXELS:
            raise ValueError("its canvas, a cel or its tile sets pass the limit of 2^26 pixels")
        if total > _MAX_DRAWN_PIXELS:
            raise ValueError("its frames and cels pass the limit of 2^31 pixels in all")

    def draw(self, frame: Frame) -> Image.Image:
        return self._blend(self._cels(frame), frame.palette, 0)

    def _cels(self, frame: Frame) -> list[tuple[_Shown, Cel]]:
        """A frame's cels from back to front. A z-index moves a cel by that many layers."""
        order = sorted((i + cel.z_index, cel.z_index, i) for i, cel in frame.cels.items())
        return [(self._shown[i], frame.cels[i]) for _, _, i in order if i in self._shown]

    def _blend(self, cels: list[tuple[_Shown, Cel]], palette: Array, depth: int) -> Image.Image:
        """Draw cels that are all inside the same `depth` translucent groups."""
        canvas = Image.new("RGBA", (self._file.width, self._file.height))
        for groups, run in groupby(cels, lambda item: item[0].groups[depth : depth + 1]):
            if groups:
                inner = np.asarray(self._blend(list(run), palette, depth + 1))
                _paste(canvas, inner, (0, 0), groups[0].opacity)
                continue
            for shown, cel in run:
                rgba = self._to_rgba(self._pixels(cel, shown.layer), palette, shown.layer)
                _paste(canvas, rgba, cel.position, round(cel.opacity * shown.opacity / 255))
        return canvas

    def _pixels(self, cel: Cel, layer: Layer) -> Array:
        """A cel's pixels as (rows, columns, bytes), in the file's own colour mode."""
        columns, rows = cel.size
        depth = 4 if cel.tile_bits else self._file.bytes_per_pixel
        pixels = _to_array(cel.data, cel.is_compressed, (rows, columns, depth))
        if not cel.tile_bits:
            return pixels
        id_bits, flip_x, flip_y, diagonal = cel.tile_bits
        codes, tiles = pixels.view("<u4")[..., 0], self._tiles_of(layer)
        placed = tiles[np.minimum(codes & id_bits, len(tiles) - 1)]
        _, _, height, width, depth = placed.shape
        if (turned := codes & diagonal > 0).any():
            if width != height:
                raise ValueError("a tile that is not square is turned, which is not supported")
            placed[turned] = placed[turned].swapaxes(1, 2)
        for bit, axis in ((flip_x, 2), (flip_y, 1)):
            placed[codes & bit > 0] = np.flip(placed[codes & bit > 0], axis)
        return np.asarray(placed.swapaxes(1, 2).reshape(rows * height, columns * width, depth))

    def _tile_set(self, layer: Layer) -> TileSet:
        if layer.tile_set is None or layer.tile_set not in self._file.tile_sets:
            raise ValueError(f"the tile set of layer {layer.path[-1]!r} is missing")
        return self._file.tile_sets[layer.tile_set]

    def _tiles_of(self, layer: Layer) -> Array:
        """A layer's tiles, and after them an empty one, which stands for every unknown id."""
        if layer.tile_set not in self._tiles:
            count, (width, height), data = self._tile_set(layer)
            if data is None:
                raise ValueError(f"the tiles of layer {layer.path[-1]!r} are in another file")
            if not (count and width and height):
                raise ValueError(f"the tile set of layer {layer.path[-1]!r} is damaged")
            tiles = _to_array(data, True, (count, height, width, self._file.bytes_per_pixel))
            clear = self._file.transparent_index if self._file.bytes_per_pixel == 1 else 0
            self._tiles[layer.tile_set] = np.concatenate([tiles, np.full_like(tiles[:1], clear)])
        return self._tiles[layer.tile_set]

    def _to_rgba(self, pixels: Array, palette: Array, layer: Layer) -> Array:
        if pixels.shape[2] > 1:
            return pixels if pixels.shape[2] == 4 else pixels[..., [0, 0, 0, 1]]
        colors = palette.copy()
        if not layer.is_background:
            colors[self._file.transparent_index] = 0
        return np.asarray(colors[pixels[..., 0]])


def _to_array(data: memoryview, is_compressed: bool, shape: tuple[int, ...]) -> Array:
    """Read exactly enough bytes for `shape`, however many the data would decompress to."""
    size = math.prod(shape)
    try:
        raw = zlib.decompressobj().decompress(data, size) if is_compressed and size else data[:size]
    except zlib.error as error:
        raise ValueError(f"the Aseprite file's pixels are damaged: {error}") from None
    if len(raw) < size:
        raise ValueError("the Aseprite file's pixels are cut short")
    return np.frombuffer(raw, np.uint8).reshape(shape)


def _paste(canvas: Image.Image, rgba: Array, position: Point, opacity: int) -> None:
    """Blend the part of a picture that lies on the canvas."""
    if not (box := clip((*position, rgba.shape[1], rgba.shape[0]), (0, 0, *canvas.size))):
        return
    x, y = box[0] - position[0], box[1] - position[1]
    part = rgba[y : y + box[3], x : x + box[2]].copy()
    if opacity < 255:
        part[..., 3] = (part[..., 3].astype(np.uint16) * opacity + 127) // 255
    canvas.alpha_composite(Image.fromarray(part), box[:2])
