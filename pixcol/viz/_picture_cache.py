"""The pictures that a widget's browser half holds, so that each is drawn and sent only once.

Terrain is cut into square tiles, of which scrolling and painting renew only a few. Everything that
moves is a sprite.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from io import BytesIO
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from pixcol import Field, Level, Mask
from pixcol._base.rects import box_of, clip, grow, moved
from pixcol._base.types import Rect
from pixcol._core import sample
from pixcol._draw.background import Background
from pixcol._draw.canvas import Canvas, Layer
from pixcol.viz._camera import Camera

_TILE = 192  # cells along a side
_MAX_SPRITE_SIDE = 2048  # cells
_MAX_PICTURES = 600
_MAX_CROP_FACTOR = 8


class _Entry(NamedTuple):
    number: int  # by which the browser knows the picture
    png: bytes
    contents: object = None  # of a tile


class PictureCache:
    """`tiles` and `sprite` give drawing commands. `changes` then says what the browser needs."""

    def __init__(self, camera: Camera, background: Background | None) -> None:
        self._camera, self._background = camera, background
        self._entries: dict[Hashable, _Entry] = {}  # from the least recently used to the most
        self._version: object = None  # of the terrain
        self._right: set[Rect] = set()  # the tiles that are known to show that version
        self._numbers = count()
        self._added: dict[str, bytes] = {}
        self._dropped: list[int] = []
        self._used = 0  # pictures, since the last call of `changes`

    def send_again(self) -> None:
        self._added = {str(entry.number): entry.png for entry in self._entries.values()}

    def changes(self) -> dict[str, Any]:
        """The new pictures as PNGs by number, and the numbers of those that can be forgotten."""
        while len(self._entries) > _MAX_PICTURES + self._used:
            self._dropped.append(self._entries.pop(next(iter(self._entries))).number)
        changes = {"added": self._added, "dropped": self._dropped}
        self._added, self._dropped, self._used = {}, [], 0
        return changes

    def tiles(self, layers: Sequence[Layer], version: object) -> list[list[Any]]:
        """Cover the view with `layers`. `version` must change whenever they do."""
        if version != self._version:
            self._version, self._right = version, set()
        region = self._camera.region
        return [["picture", self._tile(box, layers), *box] for box in self._boxes_over(region)]

    def look_ahead(self, layers: Sequence[Layer]) -> None:
        """Make one tile just out of view, so that a moving camera needs no whole column at once."""
        for box in self._boxes_over(grow(self._camera.region, _TILE * self._camera.factor // 2)):
            if box not in self._entries:
                self._tile(box, layers)
                break

    def sprite(self, layer: Layer) -> list[Any]:
        """Draw a layer whose shape is a mask."""
        mask = layer.shape
        assert isinstance(mask, Mask)
        factor = max(self._camera.factor, math.ceil(max(box_of(mask)[2:]) / _MAX_SPRITE_SIDE))
        cells = math.ceil(mask.width / factor), math.ceil(mask.height / factor)
        key, corner = (mask, layer.color, layer.alpha, factor), box_of(mask)[:2]
        entry = self._entries.pop(key, None)
        if entry is None:
            image = Image.new("RGB", cells, layer.color)
            covered = sample(mask, corner, cells, factor)
            image.putalpha(Image.fromarray(covered * np.uint8(255 * layer.alpha)))
            entry = self._add(image)
        self._keep(key, entry)
        box = moved((*corner, cells[0] * factor, cells[1] * factor), layer.position)
        return ["picture", entry.number, *box]

    def _boxes_over(self, region: Rect) -> Iterator[Rect]:
        side = _TILE * self._camera.factor
        x, y, width, height = region
        columns, rows = range(x - x % side, x + width, side), range(y - y % side, y + height, side)
        return ((left, top, side, side) for left, top in product(columns, rows))

    def _tile(self, box: Rect, layers: Sequence[Layer]) -> int:
        entry = self._entries.pop(box, None)
        if entry is None or box not in self._right:
            parts = [(layer, self._part(layer, box)) for layer in layers]
            contents = [(layer.color, part) for layer, part in parts if part.count()]
            if entry is None or entry.contents != contents:
                canvas = Canvas(box, (_TILE, _TILE), 1, self._background)
                canvas.paint(layer for layer, part in parts if part.count())
                self._dropped += [entry.number] if entry else []
                entry = self._add(canvas.image, contents)
            self._right.add(box)
        self._keep(box, entry)
        return entry.number

    def _part(self, layer: Layer, box: Rect) -> Mask:
        """What a tile shows of a layer. Where cropping is possible, it is far quicker."""
        shape, factor = layer.shape, self._camera.factor
        box = moved(box, (-layer.position[0], -layer.position[1]))
        if isinstance(shape, Field) or factor > _MAX_CROP_FACTOR:
            return Mask(sample(shape, box[:2], (_TILE, _TILE), factor))
        if isinstance(shape, Level) or clip(box, box_of(shape)):
            return shape._crop(box)
        return Mask.box(0, 0)

    def _keep(self, key: Hashable, entry: _Entry) -> None:
        self._entries[key] = entry
        self._used += 1

    def _add(self, image: Image.Image, contents: object = None) -> _Entry:
        image.save(file := BytesIO(), "PNG", compress_level=1)
        entry = _Entry(next(self._numbers), file.getvalue(), contents)
        self._added[str(entry.number)] = entry.png
        return entry
