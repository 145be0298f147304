"""Pictures of pixcol's objects and results.

The `draw_` functions work on any `Canvas`, so matplotlib's figures in pixcol.viz use them too.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from itertools import cycle
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from pixcol._base.rects import box_of, clip, grow, join
from pixcol._base.types import Point, PointArray, Rect
from pixcol._core import Field, Sweep, line
from pixcol._draw import canvas as colors
from pixcol._draw.canvas import Canvas, Layer, Palette, figure
from pixcol._model.body import Body
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._model.members import Area, Solid
from pixcol._model.obstacles import areas_of, obstacles_of
from pixcol._model.track import Track
from pixcol._model.world import World

Place: TypeAlias = Level | World | Field

CELL_SIZE = 640, 400  # The largest size of a picture in a notebook cell.
_MAX_STEPS_DRAWN = 20_000
_SHORTEST_TELEPORT = 16  # pixels


def level_layers(place: Place, difference: bool = False) -> list[Layer]:
    """A level's sensors, platforms and solid pixels, from back to front.

    With `difference`, a field's blocked positions lie behind them.
    """
    level = level_of(place)
    pixels = level._layers()
    found = [
        Layer(f"sensor {name}", pixels[name], color, alpha=0.6)
        for name, color in zip(level.sensors, cycle(colors.SENSORS))
    ]
    if difference and isinstance(place, Field):
        found.insert(0, Layer("Minkowski difference", place, colors.DIFFERENCE))
    if "one_way" in pixels:
        found.append(Layer("one-way", pixels["one_way"], colors.ONE_WAY))
    return [*found, Layer("level", level, colors.SOLID)]


def member_layers(
    members: Iterable[Area | Solid | Body], palette: Palette | None = None
) -> list[Layer]:
    """The members that are enabled, where they are now. Areas come first, as they lie behind."""
    areas, others, palette = [], [], Palette() if palette is None else palette
    for member in members:
        if not member.enabled:
            continue
        if isinstance(member, Area):
            name = member.name if member.group == "default" else member.group
            areas.append(palette.layer(f"area {name}".strip(), member.mask, member.position, 0.6))
        elif isinstance(member, Body):
            others.append(Layer("body", member.collider, colors.BODY, member.position))
        elif member.one_way:
            others.append(Layer("one-way", member.mask, colors.ONE_WAY, member.position))
        else:
            others.append(Layer("moving solid", member.mask, colors.MOVING, member.position))
    return areas + others


def members_of(place: Place) -> list[Area | Solid | Body]:
    """All the members of a world, or those that a field can meet. A level has none."""
    if isinstance(place, World):
        return [*place.areas, *place.solids, *place.bodies]
    if isinstance(place, Field):
        return [*areas_of(place), *(obstacle.member for obstacle in obstacles_of(place))]
    return []


def level_of(place: Place) -> Level:
    return place if isinstance(place, Level) else place.level


def draw_place(canvas: Canvas, place: Place, difference: bool = False) -> None:
    """Draw a level, or that of a world or a field with its members."""
    canvas.legend["level"] = colors.SOLID  # It is painted last, but listed first.
    canvas.paint(level_layers(place, difference))
    members = members_of(place)
    for member in members:
        if member.enabled and isinstance(track := getattr(member, "track", None), Track):
            points = [*track.points, track.points[0]] if track.loop else track.points
            canvas.path(middles(member._shape, points), colors.FAINT, "track", width=1)
    canvas.paint(member_layers(members), opaque=True)


def draw_ends(canvas: Canvas, collider: Mask, start: Point, stop: Point) -> None:
    canvas.fill(collider, colors.START, start, 0.85, "start")
    canvas.fill(collider, colors.STOP, stop, label="stop")


def draw_walk(
    canvas: Canvas,
    collider: Mask,
    path: Sequence[Point],
    faint: Iterable[Point] = (),
    label: str = "",
) -> None:
    """Draw a path, with the collider at its ends, and faintly at the positions `faint`."""
    for position in dict.fromkeys(faint):
        canvas.fill(collider, colors.FAINT, position, 0.55, label)
    draw_ends(canvas, collider, path[0], path[-1])
    canvas.path(path, colors.PATH, "path of the origin")


def between_teleports(path: ArrayLike) -> list[PointArray]:
    """Cut a path of one point a frame at each step that is far longer than those next to it."""
    points = np.reshape(path, (-1, 2))
    steps = np.r_[0, np.abs(np.diff(points, axis=0)).max(axis=1), 0]
    usual = np.maximum(3 * np.maximum(steps[:-2], steps[2:]), _SHORTEST_TELEPORT)
    return np.split(points, np.flatnonzero(steps[1:-1] > usual) + 1)


def draw_ray(canvas: Canvas, field: Field, start: Point, end: Point, label: str) -> None:
    """Draw the part of a sweep's line that was travelled, and the rest of it dotted."""
    sweep = field.sweep(start, end)
    canvas.path(steps_taken(start, end, sweep), colors.PATH, label)
    if sweep.hit:
        canvas.dotted(sweep.position, end, colors.FAINT, "not reached")


def draw_hit(canvas: Canvas, field: Field, sweep: Sweep) -> None:
    if contact := field.contact(sweep.blocked_at):
        canvas.ring(contact, colors.CONTACT, "pixel hit")
        if not sweep.start_blocked:
            canvas.arrow(contact, sweep.normal, "normal")


def draw_sweep(canvas: Canvas, field: Field, start: Point, end: Point) -> None:
    """Draw a sweep's start, path and stop, and the pixel that it hit."""
    sweep = field.sweep(start, end)
    draw_ends(canvas, field.collider, start, sweep.position)
    draw_ray(canvas, field, start, end, "path of the origin")
    draw_hit(canvas, field, sweep)


def steps_taken(start: Point, end: Point, sweep: Sweep) -> list[Point]:
    """Each position of a sweep up to where it stopped. For a very long one, only the two ends."""
    if abs(end[0] - start[0]) + abs(end[1] - start[1]) > _MAX_STEPS_DRAWN:
        return [start, sweep.position]
    return [(x, y) for x, y in line(start, end)[: sweep.steps + 1].tolist()]


def middles(mask: Mask, positions: ArrayLike) -> PointArray:
    """The pixel at the middle of a mask, for each of its positions."""
    left, top, width, height = mask._solid_box()
    return np.asarray(np.add(positions, (left + width // 2, top + height // 2)))


def extent(place: Place) -> Rect:
    """The rectangle around all the layers of a level, and any members that are drawn with it."""
    members = (box_of(one._shape, one.position) for one in members_of(place) if one.enabled)
    return join(*map(box_of, level_of(place)._layers().values()), *members)


def region_to_draw(field: Field, positions: Sequence[Point], close: bool = False) -> Rect:
    """Choose the region to draw for a collider that visits `positions`.

    This is the whole level if that is small. Otherwise it is the collider's surroundings, with a
    narrow margin if `close` is true.
    """
    visited = join(*(box_of(field.collider, at) for at in positions))
    if close:
        return grow(visited, 2 + max(visited[2:]) // 6)
    whole = join(extent(field), visited)
    return (
        whole if whole[2] <= 480 and whole[3] <= 320 else grow(visited, 48 + max(visited[2:]) // 20)
    )


def html(image: Image.Image, description: str, text: str = "") -> str:
    """The HTML for an unsmoothed image with `text` below it. Both strings are escaped."""
    source = "data:image/png;base64," + b64encode(colors.png_bytes(image)).decode()
    picture = f'<img src="{source}" alt="{escape(description)}" style="image-rendering:pixelated">'
    return picture + (f"<pre>{escape(text)}</pre>" if text else "")


def png_of(value: Mask | Level | Field | World) -> bytes:
    """Draw the PNG that a notebook shows for a mask, level, field or world."""
    if isinstance(value, Mask):
        return colors.png_bytes(_mask_figure(value))
    region, title = extent(value), name_of(value)
    if isinstance(value, Field):
        x, y, width, height = value.collider._solid_box()
        # Add the positions at which the collider's rectangle overlaps the level's.
        left, top = region[0] - x - width + 1, region[1] - y - height + 1
        region = join(region, (left, top, region[2] + width - 1, region[3] + height - 1))
        title = f"Field of a collider of {value.collider.width}x{value.collider.height}"
    draw_place(canvas := Canvas(region, CELL_SIZE), value, difference=True)
    return colors.png_bytes(figure(canvas, title))


def name_of(place: Place) -> str:
    return repr(place).replace("<", "").replace(">", "")


def _mask_figure(mask: Mask) -> Image.Image:
    region = box_of(mask)
    has_origin = mask.origin != (0, 0)
    # Widen the picture to include the origin, unless it is far from the mask.
    if has_origin and (origin_pixel := clip(grow(region, 16), (0, 0, 1, 1))):
        region = join(region, origin_pixel)
    canvas = Canvas(region, (480, 240), max_zoom=12)
    canvas.fill(mask, colors.SOLID)
    if has_origin:
        canvas.points([(0, 0)], colors.STOP, f"origin {mask.origin}")
    return figure(canvas, f"Mask {mask.width}x{mask.height}")


def sweep_figure(field: Field, start: Point, end: Point, title: str) -> Image.Image:
    sweep = field.sweep(start, end)
    canvas = Canvas(region := region_to_draw(field, [start, sweep.position]))
    if contact := field.contact(sweep.blocked_at):  # Make room for the normal's arrow.
        depth = ((colors.ARROW_LENGTH + 10) // canvas.zoom + 2) * canvas.factor
        x, y = (contact[i] - depth * sweep.normal[i] for i in (0, 1))
        canvas = Canvas(join(region, (x, y, 1, 1)))
    draw_place(canvas, field, difference=True)
    draw_sweep(canvas, field, start, end)
    return figure(canvas, title)
