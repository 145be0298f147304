"""The player's position, and the positions that a search covers unless it is told otherwise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pixcol._base.rects import box_of, grow, join
from pixcol._base.types import Point, Rect
from pixcol._core import Field, to_point
from pixcol._model.mask import Mask
from pixcol._model.obstacles import areas_of, obstacles_of

MIN_ROOM, _MIN_ROOM_ABOVE = 64, 256  # pixels
_DRIFT = 4  # pixels sideways for each pixel of a fall
MAX_BEYOND = 1024  # how far outside a default region a search looks for a reason to widen it
DEEPEST_WARP, SQUARE = 512, 8  # how far under a region, and how closely, every fall is looked at
_MAX_ROOM = 1 << 20
_SIDES = {(-1, 0): "left", (0, -1): "top", (1, 0): "right", (0, 1): "bottom"}


def position_of(state: Any) -> Point:
    return to_point(state.position, "a state's position", True)


def default_region(field: Field, start: Point, *also: Rect) -> Rect:
    """Covers the level, its world's members, the start and `also`, with room on every side."""
    boxes = [*map(box_of, field.level._layers().values()), *also]
    boxes += [box_of(obstacle.mask, obstacle.position) for obstacle in obstacles_of(field)]
    boxes += [box_of(area.mask, area.position) for area in areas_of(field)]
    touching = join(positions_over(join(*boxes), field), (*start, 1, 1))
    room = max(MIN_ROOM, 4 * max(field.collider._solid_box()[2:]))
    if field.down is None:
        return grow(touching, room)
    (dx, dy), (left, top, width, height) = field.down, touching
    depth = width if dx else height
    above = min(max(_MIN_ROOM_ABOVE, depth), _MAX_ROOM)
    # A jump off the level's end should leave by the bottom. An endless floor has no such end.
    outside = field.level.outside
    can_fall = (outside if isinstance(outside, str) else outside[_SIDES[field.down]]) == "empty"
    beside = min(_DRIFT * (depth + room), _MAX_ROOM) if can_fall else room
    before = above if dx + dy > 0 else room
    if dx:
        return left - before, top - beside, width + above + room, height + 2 * beside
    return left - beside, top - before, width + 2 * beside, height + above + room


def positions_over(rect: Rect, field: Field) -> Rect:
    """The positions at which the collider's bounding box overlaps `rect`."""
    (left, top, width, height), (x, y, across, down) = rect, field.collider._solid_box()
    return left - x - across + 1, top - y - down + 1, width + across - 1, height + down - 1


def is_inside(position: Point, region: Rect) -> bool:
    left, top, width, height = region
    return left <= position[0] < left + width and top <= position[1] < top + height


def has_fallen(position: Point, region: Rect, down: Point | None) -> bool:
    """Whether the position is beyond the side of the region that `down` points to."""
    if down is None:
        return False
    axis = 0 if down[0] else 1
    if down[axis] < 0:
        return position[axis] < region[axis]
    return position[axis] >= region[axis] + region[2 + axis]


def points_below(
    reached: Mask, region: Rect, down: Point | None, is_fine: bool
) -> Iterator[tuple[Point, Point]]:
    """A grid under the region, nearest first. It is empty unless `reached` comes near that side.

    Each point comes with the one above it that is level with the lowest of `reached`. A fine
    grid also spreads sideways, as falls do.
    """
    if down is None:
        return
    left, top, width, height = reached._solid_box()
    axis, corners = (0 if down[0] else 1), ((left, top), (left + width - 1, top + height - 1))
    lowest = corners[down[axis] > 0][axis]
    if has_fallen((lowest + down[0] * MIN_ROOM, lowest + down[1] * MIN_ROOM), region, down):
        first, last = corners[0][1 - axis], corners[1][1 - axis]
        coarse = MAX_BEYOND, MIN_ROOM, (last - first) // 64 + 1, 0
        deepest, height, width, drift = (
            (DEEPEST_WARP, SQUARE, SQUARE, _DRIFT) if is_fine else coarse
        )
        for depth in range(height, deepest + 1, height):
            for across in range(first - drift * depth, last + drift * depth + 1, width):
                x, y = (across, lowest) if axis else (lowest, across)
                yield (x + depth * down[0], y + depth * down[1]), (x, y)
