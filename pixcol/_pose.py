"""Flips, scaling and rotation, as one sampling rule for the CPU and the GPU.

Pixel (x, y) is the unit square from (x, y) to (x + 1, y + 1). A posed pixel is solid when its
centre, taken back through the pose, falls in a solid pixel of the source.
"""

from __future__ import annotations

import math
from numbers import Real
from typing import NamedTuple

from pixcol._checks import MOST_COORDINATE, real, real_pair
from pixcol._types import PointLike, Rect

MOST_SCALE = 1024
_QUARTER_TURNS = {0.0: (1, 0), 90.0: (0, 1), 180.0: (-1, 0), 270.0: (0, -1)}


class Affine(NamedTuple):
    """(x, y) -> (xx x + xy y + x0, yx x + yy y + y0)"""

    xx: float
    xy: float
    yx: float
    yy: float
    x0: float
    y0: float

    def __call__(self, x: float, y: float) -> tuple[float, float]:
        return self.xx * x + self.xy * y + self.x0, self.yx * x + self.yy * y + self.y0

    def then(self, other: Affine) -> Affine:
        xx, xy, yx, yy, _, _ = other
        across = xx * self.xx + xy * self.yx, xx * self.xy + xy * self.yy
        down = yx * self.xx + yy * self.yx, yx * self.xy + yy * self.yy
        return Affine(*across, *down, *other(self.x0, self.y0))

    def inverse(self) -> Affine:
        xx, xy, yx, yy, x0, y0 = self
        det = xx * yy - xy * yx
        shift = (xy * y0 - yy * x0) / det, (yx * x0 - xx * y0) / det
        return Affine(yy / det, -xy / det, -yx / det, xx / det, *shift)

    def bounds(self, rect: Rect) -> Rect:
        """The pixels whose centres may lie in the image of `rect`."""
        x, y, width, height = rect
        if not width or not height:
            return 0, 0, 0, 0
        xs, ys = zip(*(self(u, v) for u in (x, x + width) for v in (y, y + height)), strict=True)
        left, top = math.ceil(min(xs) - 0.5), math.ceil(min(ys) - 0.5)
        return left, top, math.floor(max(xs) + 0.5) - left, math.floor(max(ys) + 0.5) - top


def pose(
    angle: float, scale: float | PointLike, flip_x: bool, flip_y: bool, pivot: PointLike
) -> Affine:
    """From the source to the result: flip, then scale, then turn anticlockwise on the screen."""
    angle = real(angle, "angle", -1e15, 1e15) % 360
    sx, sy = real_pair(
        (scale, scale) if isinstance(scale, Real) else scale, "scale", 1 / MOST_SCALE, MOST_SCALE
    )
    px, py = real_pair(pivot, "pivot", -MOST_COORDINATE, MOST_COORDINATE)
    # On the pixel grid, a pivot at a half can put every centre on an edge. A quarter-pixel nudge
    # settles those ties one way, whatever the rounding, and moves nothing else across an edge.
    on_grid = all(number.is_integer() for number in (angle / 90, sx, sy, 2 * px, 2 * py))
    nudge = -0.25 if on_grid else 0
    turn = math.radians(angle)
    cos, sin = _QUARTER_TURNS.get(angle) or (math.cos(turn), math.sin(turn))
    sx, sy = -sx if flip_x else sx, -sy if flip_y else sy
    xx, xy, yx, yy = cos * sx, sin * sy, -sin * sx, cos * sy
    return Affine(xx, xy, yx, yy, px - xx * px - xy * py + nudge, py - yx * px - yy * py + nudge)
