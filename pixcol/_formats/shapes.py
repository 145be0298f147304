"""Rasterises rectangles, polygons and ellipses as masks. A pixel is solid if its centre is inside.

A centre on a left or top edge is inside and one on a right or bottom edge is not, so a 16x16
rectangle covers 256 pixels wherever it lies. Pillow and pygame cannot be used for this, because
their polygons include the outline. In each function, `transform` places the shape in the level.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixcol._base.affine import Affine
from pixcol._base.rects import box_of, join
from pixcol._base.types import Flags, Point, Rect, Vector
from pixcol._core import line
from pixcol._formats.reading import check_frames, check_pixels
from pixcol._model.level import Level
from pixcol._model.mask import Mask

_BAND_PIXELS = 1 << 20
_MAX_ROUNDED_PIXELS = 1 << 24
_MAX_CROSSINGS = 1 << 26
_MAX_LINE_PIXELS = 1 << 24

Centres = NDArray[np.floating[Any]]


def translation(x: float, y: float) -> Affine:
    return Affine(1, 0, 0, 1, x, y)


def rectangle(width: float, height: float, transform: Affine) -> Mask:
    return polygon([(0, 0), (width, 0), (width, height), (0, height)], transform)


def polygon(points: Sequence[Vector], transform: Affine) -> Mask:
    """Fill a polygon by the even-odd rule."""
    corners = tuple(transform(*point) for point in points)
    _, _, width, height = _bounding_box(np.array(corners))
    if len(corners) * height > _MAX_CROSSINGS:
        raise ValueError("a polygon's corners times its height pass the limit of 2^26")
    check_pixels(width, height, "a shape")
    return Mask._polygon(corners)


def polyline(points: Sequence[Vector], transform: Affine) -> Mask:
    """Draw lines one pixel wide, without diagonal gaps. A single point gives one pixel."""
    corners = np.floor([transform(*point) for point in [points[0], *points]])
    if np.abs(np.diff(corners, axis=0)).sum() > _MAX_LINE_PIXELS:
        raise ValueError("a polyline is longer than the limit of 2^24 pixels")
    pixels = np.concatenate([line(start, end) for start, end in pairwise(corners.tolist())])
    xs, ys = pixels[np.argsort(pixels[:, 1])].T
    box = _bounding_box(np.concatenate([corners, corners + 1]))

    def inside(x: Centres, y: Centres) -> Flags:
        band, top = np.zeros((len(y), len(x)), bool), int(y[0, 0] - 0.5)
        part = slice(*np.searchsorted(ys, np.array([top, top + len(y)], ys.dtype)))
        band[ys[part] - top, xs[part] - box[0]] = True
        return band

    return _fill(box, inside)


def rounded(width: float, height: float, radii: Vector, transform: Affine) -> Mask:
    """Fill a rectangle with elliptical corners. The largest radii give an ellipse or a capsule."""
    if width <= 0 or height <= 0:
        return Mask.box(0, 0)
    inverse: Any = transform.inverse()
    box = _bounding_box(np.array([transform(x, y) for x in (0, width) for y in (0, height)]))
    if box[2] * box[3] > _MAX_ROUNDED_PIXELS:
        raise ValueError(
            f"an ellipse or capsule spans {box[2]}x{box[3]} pixels, but the limit is 2^24"
        )

    def inside(x: Centres, y: Centres) -> Flags:
        u, v = inverse(x, y)
        across = np.maximum(np.abs(u - width / 2) - (width / 2 - radii[0]), 0) / radii[0]
        down = np.maximum(np.abs(v - height / 2) - (height / 2 - radii[1]), 0) / radii[1]
        return np.asarray(across**2 + down**2 <= 1)

    return _fill(box, inside)


def resampled(mask: Mask, transform: Affine) -> Mask:
    """Apply an affine transform to a mask."""
    # Shift slightly up and left, so that a pixel centre on an edge is treated as for polygons.
    transform = transform.then(translation(-1e-6, -1e-6))
    check_pixels(*transform.bounds(box_of(mask))[2:], "a picture")
    return mask._transform(transform)


def union(masks: Sequence[Mask]) -> Mask:
    """One mask that is solid wherever any of `masks` is."""
    box = join(*map(box_of, masks))
    check_pixels(*box[2:], "a tile's shapes")
    level = Level(Mask.box(0, 0)._crop(box))
    for mask in masks:
        level.draw(mask)
    return level.to_mask()


def cut(sheet: Mask, size: Point, margin: int, spacing: int) -> list[Mask]:
    """Cut a sheet into cells, row by row.

    Empty cells are kept, so that each index matches the sheet. Partial cells are dropped.
    """
    xs = range(margin, sheet.width - size[0] + 1, size[0] + spacing)
    ys = range(margin, sheet.height - size[1] + 1, size[1] + spacing)
    if not xs or not ys:
        raise ValueError(f"no cell of {size} fits in the {sheet.width}x{sheet.height} picture")
    check_frames(len(xs) * len(ys), 0)
    return [Mask(sheet._crop((x, y, *size)), origin=(0, 0)) for y in ys for x in xs]


def _bounding_box(points: Centres) -> Rect:
    if not len(points):
        return 0, 0, 0, 0
    (left, top), (right, bottom) = np.floor(points.min(axis=0)), np.ceil(points.max(axis=0))
    return int(left), int(top), int(right - left), int(bottom - top)


def _fill(box: Rect, inside: Callable[[Centres, Centres], Flags]) -> Mask:
    """Make a mask of `box` by calling `inside` on pixel centres, a band of rows at a time."""
    left, top, width, height = box
    check_pixels(width, height, "a shape")
    Mask._check_size(width, height, "a shape")
    step, x = max(1, _BAND_PIXELS // max(width, 1)), np.arange(left, left + width) + 0.5
    bands = []
    for y in range(top, top + height, step):
        rows = np.arange(y, min(y + step, top + height))[:, None] + 0.5
        bands.append(Mask(inside(x, rows), origin=(-left, -y)))
    return bands[0] if len(bands) == 1 else union(bands)
