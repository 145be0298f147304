"""Which part of the level a widget shows, and at what scale."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from pixcol._base.types import Point, Rect, Vector

_WIDTH, _MIN_HEIGHT, _MAX_HEIGHT = 880, 300, 500  # of the canvas, in screen pixels
_MARGIN = 12  # screen pixels that are kept clear around something that must be in view
_MIN_SCALE, _MAX_SCALE = 2**-19, 24
_MAX_CENTRE = 1 << 28
_SLACK = 0.08, 0.18  # how far what is followed may be from the centre, as a share of the canvas


class Camera:
    """The size of the canvas, and the level's point at its centre.

    `scale` is the number of screen pixels for each of the level's pixels. The canvas takes its
    shape from `first`, the rectangle that is shown first.
    """

    def __init__(self, first: Rect) -> None:
        self.size: Point = _WIDTH, _MAX_HEIGHT
        self._centre = np.zeros(2)
        self.fit(first)
        height = math.ceil(first[3] * self.scale) + 2 * _MARGIN
        self.size = _WIDTH, min(max(height, _MIN_HEIGHT), _MAX_HEIGHT)

    @property
    def corner(self) -> Vector:
        """The level's point at the top left. It moves by whole screen pixels."""
        x, y = (np.round(self._centre * self.scale - np.divide(self.size, 2)) / self.scale).tolist()
        return x, y

    @property
    def region(self) -> Rect:
        """The level's pixels that are in view."""
        x, y = map(math.floor, self.corner)
        width, height = (math.ceil(side / self.scale) + 1 for side in self.size)
        return x, y, width, height

    @property
    def factor(self) -> int:
        """How many of the level's pixels one pixel of a picture should span.

        That is between half a screen pixel and one, unless a level's pixel is larger. So the
        browser never has to shrink a picture by enough to lose a thin wall.
        """
        return max(1, int(1 / self.scale))

    def fit(self, rect: Rect) -> None:
        """Show `rect` as large as possible."""
        self._set_scale(self._scale_to_fit(rect), math.floor)
        self.centre_on(rect)

    def zoom(self, steps: int) -> None:
        """Zoom in about the centre, or out if `steps` is negative."""
        if steps:
            self._set_scale(self.scale * 1.5**steps, math.ceil if steps > 0 else math.floor)

    def centre_on(self, rect: Rect) -> None:
        self.place(centre_of(rect), np.divide(self.size, 2).tolist())

    def follow(self, rect: Rect, bounds: Rect) -> None:
        """Pan until `rect` is near the centre, but show no more beyond `bounds` than that needs."""
        half, target = np.divide(self.size, 2 * self.scale), np.array(centre_of(rect))
        slack = 2 * half * _SLACK
        centre = self._centre.clip(target - slack, target + slack)
        spare = np.maximum(np.divide(bounds[2:], 2) + _MARGIN / self.scale - half, 0)
        centre = centre.clip(centre_of(bounds) - spare, centre_of(bounds) + spare)
        reach = np.maximum(half - np.divide(rect[2:], 2) - _MARGIN / self.scale, 0)
        self._centre = centre.clip(target - reach, target + reach)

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

    def _scale_to_fit(self, rect: Rect) -> float:
        return min((self.size[i] - 2 * _MARGIN) / max(rect[2 + i], 1) for i in (0, 1))

    def _set_scale(self, scale: float, rounded: Callable[[float], int]) -> None:
        """From 4 up the scale is whole, since pixels of uneven sizes would be noticed."""
        self.scale = min(max(rounded(scale) if scale >= 4 else scale, _MIN_SCALE), _MAX_SCALE)


def centre_of(rect: Rect) -> Vector:
    return rect[0] + rect[2] / 2, rect[1] + rect[3] / 2
