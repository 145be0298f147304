"""Draws the game as an array of palette indices, for both the window and a GIF."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from pixcol import Field, Level, Mask, line
from pixcol._base.rects import box_of
from pixcol._base.types import Flags, Point
from pixcol._core import sample
from pixcol._play.game import HEIGHT, WIDTH, Game
from pixcol._play.player import HERO

_SKY = ["#8fc7e8", "#a3d1ea", "#b9dceb", "#d0e7ea", "#e9f1e4"]
_NAMED = {
    "far hills": "#b4d2cf",
    "near hills": "#94bfb4",
    "cloud": "#ffffff",
    "grass": "#7cc45a",
    "turf": "#4f9a48",
    "earth": "#7a5540",
    "pebble": "#94694b",
    "edge": "#4e362e",
    "plank": "#d9a35f",
    "metal": "#5d6880",
    "shine": "#c3ccdd",
    "hero": "#f08a3c",
    "ink": "#22262e",
    "difference": "#4f8fd6",
    "contact": "#e0301e",
}
PALETTE = [ImageColor.getrgb(color)[:3] for color in (*_SKY, *_NAMED.values())]
_INDEX = {name: index for index, name in enumerate(_NAMED, len(_SKY))}
_Y, _X = np.mgrid[:HEIGHT, :WIDTH]
_CHECKER = (_X + _Y) % 2 == 0

Frame = NDArray[np.uint8]


def _backdrop() -> Frame:
    """The sky, clouds and hills, which do not scroll."""
    bands: Frame = np.minimum((_Y + 3 * _CHECKER) // 26, len(_SKY) - 1).astype(np.uint8)
    for x, y in [(60, 26), (236, 18)]:
        for dx, dy, radius in [(-11, 3, 6), (0, 0, 9), (11, 3, 7)]:
            bands[(np.hypot(_X - x - dx, _Y - y - dy) < radius) & (y + 6 > _Y)] = _INDEX["cloud"]
    bands[112 + 10 * np.sin(_X / 31) + 4 * np.sin(_X / 13) < _Y] = _INDEX["far hills"]
    bands[132 + 8 * np.sin(_X / 23 + 2) < _Y] = _INDEX["near hills"]
    return bands


_BACKDROP = _backdrop()


def camera(game: Game) -> Point:
    """The top left of the view, which follows the player but stays within the level."""
    box, factor, corner = box_of(game.world.level), game.factor, []
    for axis, span in enumerate((WIDTH * factor, HEIGHT * factor)):
        spare = box[axis + 2] - span
        wanted = game.position[axis] - span // 2 - box[axis]
        offset = spare // 2 if spare < 0 else min(max(wanted, 0), spare)
        corner.append(box[axis] + offset // factor * factor)  # Whole cells, so nothing shimmers.
    return corner[0], corner[1]


class _Painter:
    """Draws on one frame, whose top left is at `corner` in the level."""

    def __init__(self, corner: Point, factor: int) -> None:
        self.frame, (self._left, self._top), self._factor = _BACKDROP.copy(), corner, factor

    def visible(self, shape: Mask | Level | Field, at: Point = (0, 0)) -> Flags:
        """The cells of the screen that `shape` covers when it is placed at `at`."""
        return sample(shape, (self._left - at[0], self._top - at[1]), (WIDTH, HEIGHT), self._factor)

    def paint(self, where: Flags, color: str) -> None:
        self.frame[where] = _INDEX[color]

    def dots(self, points: NDArray[np.int32], color: str) -> None:
        x, y = ((points - (self._left, self._top)) // self._factor).T
        seen = (x >= 0) & (x < WIDTH) & (y >= 0) & (y < HEIGHT)
        self.frame[y[seen], x[seen]] = _INDEX[color]

    def terrain(self, level: Level) -> None:
        """Draw the solid layer as earth with pebbles, dark edges and grass on top."""
        corner = self._left, self._top - 4 * self._factor
        around = sample(level, corner, (WIDTH, HEIGHT + 4), self._factor)
        solid, above = around[4:], [around[4 - rise : -rise] for rise in range(1, 5)]
        x, y = _X + self._left // self._factor, _Y + self._top // self._factor
        self.paint(solid, "earth")
        self.paint(solid & ((x // 2 * 7 + y * y * 3 + x // 2 * y) % 41 == 0), "pebble")
        padded = np.pad(solid, 1, "edge")
        self.paint(solid & ~(padded[2:, 1:-1] & padded[1:-1, 2:] & padded[1:-1, :-2]), "edge")
        self.paint(solid & (~above[2] | ~above[3] & (x % 3 == 0)), "turf")
        self.paint(solid & ~(above[0] & above[1]), "grass")

    def platform(self, where: Flags, is_one_way: bool, underside: str) -> None:
        """Fill `where` as a plank or as metal, and its bottom edge with `underside`."""
        self.paint(where, "plank" if is_one_way else "metal")
        self.paint(where & ~np.pad(where[1:], ((0, 1), (0, 0))), underside)


def draw(game: Game) -> Frame:
    """Draw one frame. If the game has an `aim`, also draw the field and a sweep to it."""
    painter, player = _Painter(camera(game), game.factor), game.state
    level, aim = player.field.level, game.aim
    shape, position = player.field.collider, game.position
    if aim:
        painter.paint(painter.visible(player.field) & _CHECKER, "difference")
    for name, layer in level._layers().items():
        if name != "solid":
            painter.platform(painter.visible(layer), name == "one_way", "edge")
    for place in game.player.avoid:
        if isinstance(place, Mask):  # A sensor has been drawn already.
            painter.paint(painter.visible(place), "contact")
    painter.terrain(level)
    for solid in game.world.solids:
        painter.platform(painter.visible(solid.mask, solid.position), solid.one_way, "ink")

    painter.paint(painter.visible(shape, position), "hero")
    if game.player is HERO and game.factor == 1:
        eyes = np.array([(-1, -1), (1, -1), (-1, -2), (1, -2)], np.int32)
        painter.dots(eyes[: 2 if player.sliding else 4] + position + (player.facing, 0), "ink")
    if aim:
        sweep = player.field.sweep(position, aim)
        painter.paint(painter.visible(shape, sweep.position) & ~_CHECKER, "hero")
        painter.dots(line(position, aim)[: sweep.steps + 1], "ink")
        if contact := player.field.contact(sweep.blocked_at):
            painter.paint(painter.visible(Mask.disc(3, origin=(1, 1)), contact), "contact")
    return painter.frame
