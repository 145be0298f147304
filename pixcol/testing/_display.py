"""How an explanation shows in a notebook."""

from __future__ import annotations

from pixcol import _canvas as colors
from pixcol._canvas import figure
from pixcol._figures import canvas_around, html, terrain
from pixcol.testing._explain import Explanation


def explanation_html(told: Explanation) -> str:
    field, end = told.field, told.path[-1]
    canvas = canvas_around(field, [told.start, end], close=True)
    legend = terrain(canvas, field)
    canvas.fill(field.collider, colors.START, told.start, alpha=0.85)
    canvas.fill(field.collider, colors.STOP, end)
    canvas.points(told.path, colors.PATH)
    legend |= {"start": colors.START, "stop": colors.STOP, "path of the origin": colors.PATH}
    for pixel in {step.blocked_by for step in told.steps if step.blocked_by}:
        canvas.ring(pixel, colors.CONTACT)
        legend["blocking pixel"] = colors.CONTACT
    title, _, text = str(told).partition("\n")
    return html(figure(canvas, title.capitalize(), legend), title, text)
