"""Cuts a level down to a small scene in which a move still does the same thing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from pixcol import Field, Mask
from pixcol._base.rects import box_of, join
from pixcol._base.types import Point
from pixcol.testing._scene_level import SceneLevel

Happens = Callable[[SceneLevel, Point], bool]
"""Whether the behaviour of interest happens in this level, from this start position."""

_MAX_PIXELS_TRIED = 400


def smallest_window(field: Field, path: Sequence[Point], happens: Happens) -> SceneLevel | None:
    """The surroundings of `path`, with the narrowest margin in which it still happens."""
    windows = (SceneLevel.around(field, path, margin) for margin in (1, 2, 4, 8, 16, 64))
    return next((level for level in windows if happens(level, path[0])), None)


def at_origin(level: SceneLevel, start: Point, happens: Happens) -> tuple[SceneLevel, Point]:
    """Moves the level's corner and the collider's origin to (0, 0), unless they matter."""
    left, top, _, _ = box_of(level.collider, start)
    plain = replace(level, corner=(0, 0), collider=Mask(level.collider, origin=(0, 0)))
    moved = left - level.corner[0], top - level.corner[1]
    return (plain, moved) if happens(plain, moved) else (level, start)


def shrink(
    field: Field, path: Sequence[Point], happens: Happens
) -> tuple[SceneLevel, Point] | None:
    """Clears and crops all that plays no part. Returns None if it happens in no scene at all."""

    def still_happens(level: SceneLevel, start: Point) -> bool:
        try:
            return happens(level, start)
        except Exception:  # A user's rule may not cope with a level that it was not made for.
            return False

    level, start = smallest_window(field, path, still_happens), path[0]
    if level is None:
        return None
    for name in reversed(list(level.layers)):
        for part in _parts(*level.layers["solid"].shape):
            if name in level.layers and level.layers[name][part].any():
                pixels = level.layers[name].copy()
                pixels[part] = False
                cleared = level.with_layers({**level.layers, name: pixels})
                level = cleared if still_happens(cleared, start) else level
    origin = -level.corner[0], -level.corner[1]
    terrain = Mask(np.any(list(level.layers.values()), axis=0), origin=origin)._solid_box()
    box = join(terrain, *(box_of(level.collider, at) for at in path))
    return at_origin(level.cropped(box), start, still_happens)


def _parts(rows: int, columns: int) -> Iterator[tuple[slice, slice]]:
    """Everything, then rows and columns from the edges inwards, then single cells."""
    yield slice(None), slice(None)
    for count, across in ((rows, True), (columns, False)):
        for index in sorted(range(count), key=lambda i: min(i, count - 1 - i)):
            one = slice(index, index + 1)
            yield (one, slice(None)) if across else (slice(None), one)
    if rows * columns <= _MAX_PIXELS_TRIED:
        for row, column in np.ndindex(rows, columns):
            yield slice(row, row + 1), slice(column, column + 1)
