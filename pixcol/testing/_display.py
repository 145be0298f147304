"""How an explanation shows in a notebook."""

from __future__ import annotations

from pixcol import Field
from pixcol._base.types import Point
from pixcol._draw import canvas as colors
from pixcol._draw.canvas import Canvas, figure
from pixcol._draw.figures import draw_ends, draw_place, html, region_to_draw

_MIN_ZOOM_FOR_A_GRID = 6


def explanation_html(field: Field, path: list[Point], blockers: set[Point], account: str) -> str:
    canvas = Canvas(region_to_draw(field, path, close=True), (480, 320), max_zoom=32)
    draw_place(canvas, field)
    draw_ends(canvas, field.collider, path[0], path[-1])
    if blockers:
        canvas.points(list(blockers), colors.CONTACT, "blocking pixel")
    if canvas.zoom >= _MIN_ZOOM_FOR_A_GRID:
        canvas.grid()
    else:  # One pixel is too small to find by its colour alone.
        for pixel in blockers:
            canvas.ring(pixel, colors.CONTACT)
    canvas.path(path, colors.PATH, "path of the origin")
    title, _, text = account.partition("\n")
    return html(figure(canvas, title.capitalize()), title, text)
