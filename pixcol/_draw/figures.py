"""Ready-made pictures of pixcol's objects and results."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from itertools import cycle, pairwise
from typing import TypeAlias

from PIL import Image

from pixcol._base.rects import box_of, clip, grow, join
from pixcol._base.types import Point, Rect
from pixcol._core import Field, line
from pixcol._draw import canvas as colors
from pixcol._draw.background import Background
from pixcol._draw.canvas import Canvas, Layer, figure
from pixcol._model.body import Body
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._model.members import Area, Solid
from pixcol._model.obstacles import areas_of, obstacles_of
from pixcol._model.track import Track
from pixcol._model.world import World

Place: TypeAlias = Level | World | Field

CELL_SIZE = 640, 400  # The largest size of a picture in a notebook cell.
_MAX_PATH_POINTS = 1 << 20


def level_layers(level: Level) -> list[Layer]:
    """A level's sensors, platforms and solid pixels, from back to front."""
    pixels = level._layers()
    found = [
        Layer(f"sensor {name}", pixels[name], color, alpha=0.6)
        for name, color in zip(level.sensors, cycle(colors.SENSORS))
    ]
    if "one_way" in pixels:
        found.append(Layer("one-way", pixels["one_way"], colors.ONE_WAY))
    return [*found, Layer("level", level, colors.SOLID)]


def member_layers(members: Iterable[Area | Solid | Body]) -> list[Layer]:
    """The members that are enabled, where they are now. Areas come first, as they lie behind."""
    areas, others = [], []
    for member in members:
        if not member.enabled:
            continue
        if isinstance(member, Area):
            areas.append(Layer("area", member.mask, colors.AREA, member.position, 0.6))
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


def draw_place(canvas: Canvas, place: Place) -> dict[str, str]:
    """Draw a level, or that of a world or a field with its members. Returns the legend."""
    legend = canvas.paint(level_layers(level_of(place)))
    members = members_of(place)
    for member in members:
        if member.enabled and isinstance(track := getattr(member, "track", None), Track):
            left, top, width, height = member._shape._bounds()
            points = [(x + left + width // 2, y + top + height // 2) for x, y in track.points]
            for leg in pairwise(points + points[:1] if track.loop else points):
                canvas.line(*leg, colors.FAINT)
            legend["track"] = colors.FAINT
    for label, shape, color, position, alpha in member_layers(members):
        canvas.fill(shape, color, position, alpha)
        legend[label] = color
    return {"level": colors.SOLID} | legend


def difference_layer(field: Field) -> Layer:
    return Layer("Minkowski difference", field, colors.DIFFERENCE)


def terrain(canvas: Canvas, place: Place, difference: bool = True) -> dict[str, str]:
    """`draw_place`, over a field's blocked positions if `difference`. Returns the legend."""
    band = [difference_layer(place)] if difference and isinstance(place, Field) else []
    behind = canvas.paint(band)
    return draw_place(canvas, place) | behind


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
        image = _mask_figure(value)
    elif isinstance(value, Field):
        image = _field_figure(value)
    else:
        image = _place_figure(value)
    return colors.png_bytes(image)


def _mask_figure(mask: Mask) -> Image.Image:
    region = box_of(mask)
    has_origin = mask.origin != (0, 0)
    # Widen the picture to include the origin, unless it is far from the mask.
    if has_origin and (origin_pixel := clip(grow(region, 16), (0, 0, 1, 1))):
        region = join(region, origin_pixel)
    canvas = Canvas(region, (480, 240), max_zoom=12)
    canvas.fill(mask, colors.SOLID)
    legend = {}
    if has_origin:
        canvas.points([(0, 0)], colors.STOP)
        legend[f"origin {mask.origin}"] = colors.STOP
    return figure(canvas, f"Mask {mask.width}x{mask.height}", legend)


def _place_figure(place: Level | World) -> Image.Image:
    canvas = Canvas(extent(place), CELL_SIZE)
    legend = draw_place(canvas, place)
    return figure(canvas, repr(place).strip("<>"), legend)


def _field_figure(field: Field) -> Image.Image:
    collider, region = field.collider, extent(field)
    x, y, width, height = collider._bounds()
    # The positions at which the collider's rectangle overlaps the level's.
    left, top = region[0] - x - width + 1, region[1] - y - height + 1
    positions = left, top, region[2] + width - 1, region[3] + height - 1
    canvas = Canvas(join(region, positions), CELL_SIZE)
    legend = terrain(canvas, field)
    return figure(canvas, f"Field of a collider of {collider.width}x{collider.height}", legend)


def sweep_figure(
    field: Field,
    start: Point,
    end: Point,
    title: str,
    difference: bool = True,
    background: Background | None = None,
) -> Image.Image:
    """Draw one sweep: its start, path and stop, and the pixel that it hit."""
    sweep = field.sweep(start, end)
    canvas = Canvas(region := region_to_draw(field, [start, sweep.position]), background=background)
    if contact := field.contact(sweep.blocked_at):  # Make room for the normal's arrow.
        depth = ((colors.ARROW_LENGTH + 10) // canvas.zoom + 2) * canvas.factor
        x, y = (contact[i] - depth * sweep.normal[i] for i in (0, 1))
        canvas = Canvas(join(region, (x, y, 1, 1)), background=background)
    legend = terrain(canvas, field, difference)
    canvas.fill(field.collider, colors.START, start, alpha=0.85)
    canvas.fill(field.collider, colors.STOP, sweep.position)
    legend |= {"start": colors.START, "stop": colors.STOP, "path of the origin": colors.PATH}
    if abs(end[0] - start[0]) + abs(end[1] - start[1]) < _MAX_PATH_POINTS:
        path = line(start, end)
        canvas.points(path[sweep.steps + 1 :: 3], colors.FAINT)
        canvas.path(path[: sweep.steps + 1], colors.PATH)
        legend |= {"not reached": colors.FAINT} if sweep.hit else {}
    else:
        canvas.line(start, sweep.position, colors.PATH)
    if contact:
        canvas.ring(contact, colors.CONTACT)
        legend["pixel hit"] = colors.CONTACT
        if not sweep.start_blocked:
            canvas.arrow(contact, sweep.normal, colors.INK)
            legend["normal (arrow)"] = colors.PAPER
    return figure(canvas, title, legend)


def walk_figure(
    field: Field,
    path: Sequence[Point],
    title: str,
    difference: bool = True,
    background: Background | None = None,
) -> Image.Image:
    """Draw the collider at intervals along `path`, which lists its position after each step."""
    canvas = Canvas(region_to_draw(field, path), background=background)
    legend = terrain(canvas, field, difference)
    gap = 2 * field.collider.width
    for position in path[gap : -gap // 2 : gap]:
        canvas.fill(field.collider, colors.FAINT, position, alpha=0.7)
    canvas.fill(field.collider, colors.START, path[0], alpha=0.85)
    canvas.fill(field.collider, colors.STOP, path[-1])
    canvas.path(path, colors.PATH)
    legend |= {"start": colors.START, "on the way": colors.FAINT, "stop": colors.STOP}
    return figure(canvas, title, legend | {"path of the origin": colors.PATH})
