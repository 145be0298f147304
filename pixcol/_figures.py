"""Ready-made pictures of pixcol's objects and results."""

from __future__ import annotations

from collections.abc import Sequence

from PIL import Image

from pixcol import Field, line
from pixcol import _canvas as colors
from pixcol._canvas import Canvas, figure
from pixcol._rects import box_of, grow, join
from pixcol._types import Point

_MOST_PATH_POINTS = 1 << 20


def terrain(canvas: Canvas, field: Field) -> dict[str, str]:
    """Draws a field and its level, and returns their legend."""
    canvas.fill(field, colors.DIFFERENCE)
    canvas.fill(field.level, colors.SOLID)
    return {"level": colors.SOLID, "Minkowski difference": colors.DIFFERENCE}


def canvas_around(field: Field, positions: Sequence[Point]) -> Canvas:
    """All of a small level; of a large one, the part around the collider at those positions."""
    action = join(*(box_of(field.collider, at) for at in positions))
    whole = join(box_of(field.level), action)
    return Canvas(whole if whole[2] <= 480 and whole[3] <= 320 else grow(action, 48))


def sweep_figure(field: Field, start: Point, end: Point, title: str) -> Image.Image:
    sweep = field.sweep(start, end)
    canvas = canvas_around(field, [start, sweep.position])
    legend = terrain(canvas, field)
    canvas.fill(field.collider, colors.START, start, alpha=0.85)
    canvas.fill(field.collider, colors.STOP, sweep.position)
    legend |= {"start": colors.START, "stop": colors.STOP, "path of the origin": colors.PATH}
    if abs(end[0] - start[0]) + abs(end[1] - start[1]) < _MOST_PATH_POINTS:
        path = line(start, end)
        canvas.points(path[sweep.steps + 1 :: 3], colors.FAINT)
        canvas.points(path[: sweep.steps + 1], colors.PATH)
        legend |= {"not reached": colors.FAINT} if sweep.hit else {}
    else:
        canvas.line(start, sweep.position, colors.PATH)
    if contact := field.contact(sweep.blocked_at):
        canvas.ring(contact, colors.CONTACT)
        legend["pixel hit"] = colors.CONTACT
        if not sweep.start_blocked:
            canvas.arrow(contact, sweep.normal, colors.INK)
            legend["normal (arrow)"] = colors.INK
    return figure(canvas, title, legend)


def walk_figure(field: Field, path: Sequence[Point], title: str) -> Image.Image:
    canvas = canvas_around(field, path)
    legend = terrain(canvas, field)
    gap = 2 * field.collider.width
    for position in path[gap : -gap // 2 : gap]:
        canvas.fill(field.collider, colors.FAINT, position, alpha=0.7)
    canvas.fill(field.collider, colors.START, path[0], alpha=0.85)
    canvas.fill(field.collider, colors.STOP, path[-1])
    canvas.points(path, colors.PATH)
    legend |= {"start": colors.START, "on the way": colors.FAINT, "stop": colors.STOP}
    return figure(canvas, title, legend | {"path of the origin": colors.PATH})
