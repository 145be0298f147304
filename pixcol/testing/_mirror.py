"""Mirror images of points, masks and fields, for checking that left and right behave alike.

Left and right lie along the *walking axis*, which is at right angles to the field's down. It is
axis 0 (x) unless down is sideways. The mirror stands at coordinate 0 of that axis.
"""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np

from pixcol import Area, Body, Field, Level, Mask, Solid, World
from pixcol._base.rects import box_of, clip, grow, join
from pixcol._base.types import Point, Rect
from pixcol._core import MAX_STEP
from pixcol._model.level import Outside, from_slots
from pixcol._model.obstacles import areas_of, obstacles_of

Number = TypeVar("Number", int, float)

_MAX_MIRRORED_PIXELS = 1 << 24
_OPPOSITE_SIDES = {"left": "right", "right": "left"}, {"top": "bottom", "bottom": "top"}


def walking_axis(down: Point | None) -> int:
    return 1 if down and down[0] else 0


def along(axis: int, distance: int) -> Point:
    return (0, distance) if axis else (distance, 0)


def mirror_point(point: tuple[Number, Number], axis: int) -> tuple[Number, Number]:
    return (point[0], -point[1]) if axis else (-point[0], point[1])


def mirror_mask(mask: Mask, axis: int) -> Mask:
    return mask.flip(x=not axis, y=bool(axis), pivot=(0, 0))


def mirror_outside(outside: Outside, axis: int) -> Outside:
    if isinstance(outside, str):
        return outside
    return {_OPPOSITE_SIDES[axis].get(side, side): value for side, value in outside.items()}


def mirror_field(field: Field, region: Rect | None) -> Field:
    """Of a huge bitmap, this mirrors only what a rule could see from the positions in `region`."""
    axis, level = walking_axis(field.down), field.level
    if region:
        x, y, width, height = region
        ends = (box_of(field.collider, at) for at in ((x, y), (x + width, y + height)))
        reach = 2 * MAX_STEP + max(field.collider.width, field.collider.height)
        region = grow(join(region, *ends), reach)
    layers = {name: _mirror_layer(layer, axis, region) for name, layer in level._layers().items()}
    solid, one_way = layers.pop("solid"), layers.pop("one_way", None)
    outside = mirror_outside(level.outside, axis)
    world = World(Level(solid, outside=outside, one_way=one_way, sensors=layers))
    for mask, position, is_one_way, member in obstacles_of(field):
        shape = mirror_mask(mask, axis), mirror_point(position, axis)
        world.add(Solid(*shape, one_way=is_one_way, **_labels(member)))
    for area in areas_of(field):
        shape = mirror_mask(area.mask, axis), mirror_point(area.position, axis)
        world.add(Area(*shape, **_labels(area)))
    place = world if field._world else world.level
    return place.field(mirror_mask(field.collider, axis), down=field.down)


def _labels(member: Solid | Body | Area) -> dict[str, Any]:
    """What a rule may read to tell one member from another."""
    return {
        name: getattr(member, name) for name in ("name", "group", "data") if hasattr(member, name)
    }


def _mirror_layer(layer: Level, axis: int, visible: Rect | None) -> Level | Mask:
    box = box_of(layer)
    if layer.tile_size:
        return _mirror_tiles(layer, axis)
    if visible and box[2] * box[3] > _MAX_MIRRORED_PIXELS:
        box = clip(box, visible) or (0, 0, 0, 0)
    return mirror_mask(layer.to_mask(region=box), axis)


def _mirror_tiles(layer: Level, axis: int) -> Level:
    """Each tile is flipped and keeps its number, so that a rule can still call `tile_at`."""
    slots, tiles, edited = layer._tile_state()
    numbers, (x, y) = layer._tile_numbers.tolist(), layer.origin
    mirrored = from_slots(
        np.flip(slots, 1 - axis),
        {number: mirror_mask(tile, axis) for number, tile in zip(numbers, tiles, strict=True)},
        (mirror_mask(cell, axis) for cell in edited),
        origin=(x, layer.height - y) if axis else (layer.width - x, y),
    )
    mirrored._tile_properties = layer._tile_properties
    return mirrored
