"""Which part of the level the explorer shows, and at what scale."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from pixcol._base.types import Point, Rect, Vector
from pixcol._draw.canvas import Canvas

_WIDTH, _MIN_HEIGHT, _MAX_HEIGHT = 880, 300, 500  # of the canvas, in screen pixels
_MARGIN = 12  # screen pixels that are kept clear around something that must be in view
_MIN_SCALE, _MAX_SCALE = 2**-19, 24
_MAX_CENTRE = 1 << 28


class View:
    """The size of the canvas, and the level's point at its centre.

    `scale` is the number of screen pixels for each of the level's pixels. The canvas takes its
    shape from `level`, the rectangle that is shown first.
    """

    def __init__(self, level: Rect) -> None:
        self.size: Point = _WIDTH, _MAX_HEIGHT
        self.fit(level)
        height = math.ceil(level[3] * self.scale) + 2 * _MARGIN
        self.size = _WIDTH, min(max(height, _MIN_HEIGHT), _MAX_HEIGHT)

    def fit(self, rect: Rect) -> None:
        """Show `rect` as large as possible."""
        self._set_scale(self._scale_to_fit(rect), math.floor)
        self.centre_on(rect)

    def zoom(self, steps: int) -> None:
        """Zoom in about the centre, or out if `steps` is negative."""
        if steps:
            self._set_scale(self.scale * 1.5**steps, math.ceil if steps > 0 else math.floor)

    def centre_on(self, rect: Rect) -> None:
        self.place((rect[0] + rect[2] / 2, rect[1] + rect[3] / 2), np.divide(self.size, 2).tolist())

    def place(self, point: Vector, at: Vector) -> None:
        """Pan, so that the level's `point` is at the screen position `at`."""
        centre = np.add(point, np.subtract(np.divide(self.size, 2), at) / self.scale)
        self._centre = centre.clip(-_MAX_CENTRE, _MAX_CENTRE)

    def has_room_for(self, rect: Rect) -> bool:
        return self._scale_to_fit(rect) >= self.scale

    def shows(self, rect: Rect) -> bool:
        """Whether all of `rect` is in view."""
        offsets = np.array([rect[:2], np.add(rect[:2], rect[2:])]) - self._centre
        return bool((2 * self.scale * np.abs(offsets) <= self.size).all())

    def canvas(self) -> Canvas:
        """An empty canvas for what is in view.

        Its cells are between half a screen pixel and one, unless a level's pixel is larger. So the
        browser never has to shrink it by enough to lose a thin wall.
        """
        factor = max(1, int(1 / self.scale))
        columns, rows = (math.ceil(side / self.scale / factor) + 1 for side in self.size)
        left, top = (
            np.round(self._centre - np.divide(self.size, 2 * self.scale)).astype(int).tolist()
        )
        return Canvas((left, top, columns * factor, rows * factor), (columns, rows), max_zoom=1)

    def _scale_to_fit(self, rect: Rect) -> float:
        return min((self.size[i] - 2 * _MARGIN) / max(rect[2 + i], 1) for i in (0, 1))

    def _set_scale(self, scale: float, rounded: Callable[[float], int]) -> None:
        """From 4 up the scale is whole, since pixels of uneven sizes would be noticed."""
        self.scale = min(max(rounded(scale) if scale >= 4 else scale, _MIN_SCALE), _MAX_SCALE)
