"""Arithmetic on (x, y, width, height)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pixcol._types import Point, Rect

if TYPE_CHECKING:
    from pixcol import Level, Mask


def box_of(shape: Mask | Level, position: Point = (0, 0)) -> Rect:
    """The rectangle of a mask or level placed at `position`."""
    x, y = shape.origin
    return position[0] - x, position[1] - y, shape.width, shape.height


def join(*rects: Rect) -> Rect:
    """The smallest rectangle around all that are not empty."""
    filled = [rect for rect in rects if rect[2] > 0 and rect[3] > 0] or [(0, 0, 0, 0)]
    left, top = min(rect[0] for rect in filled), min(rect[1] for rect in filled)
    right = max(x + width for x, _, width, _ in filled)
    bottom = max(y + height for _, y, _, height in filled)
    return left, top, right - left, bottom - top


def grow(rect: Rect, margin: int) -> Rect:
    x, y, width, height = rect
    return x - margin, y - margin, width + 2 * margin, height + 2 * margin
