"""Painting on a level with the mouse."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pixcol import Level, Mask, line
from pixcol._base.types import Point

_SCREEN_SIZE, _MAX_SIZE = 14, 2048  # of the round brush: in screen pixels, and in the level's


class Stroke(NamedTuple):
    """A brush that is put down at some points."""

    action: str  # "draw" or "erase"
    layer: str
    brush: tuple[Any, ...]  # the name of the function of Mask that makes it, and its arguments
    points: tuple[Point, ...]

    def apply(self, level: Level) -> None:
        brush = getattr(Mask, self.brush[0])(*self.brush[1:])
        for point in self.points:
            getattr(level, self.action)(brush, point, layer=self.layer)

    def source(self, level: str) -> list[str]:
        """The lines that do the same to the level that the expression `level` gives."""
        brush = f"Mask.{self.brush[0]}({', '.join(map(str, self.brush[1:]))})"
        return [
            f"for point in {list(self.points)}:",
            f"    {level}.{self.action}({brush}, point, layer={self.layer!r})",
        ]


def paintable(level: Level) -> dict[str, str]:
    """The level's layers, by their names in the menu."""
    sensors = {f"sensor {name}": name for name in level.sensors}
    return {"terrain": "solid", "platforms": "one_way"} | sensors


def stroke_of(message: Mapping[str, Any], level: Level, scale: float) -> Stroke:
    """The stroke for a move of the mouse. A platform is painted thin, and erased like the rest."""
    layer = list(paintable(level).values())[message["layer"]]
    action = "draw" if message["solid"] else "erase"
    path = line(message["from"], message["point"])
    brush: tuple[Any, ...]
    if message["tiles"] and level.tile_size:
        width, height = level.tile_size
        brush, corners = ("box", width, height), path - (path + level.origin) % level.tile_size
    else:
        width = height = min(max(1, round(_SCREEN_SIZE / scale)), _MAX_SIZE)
        brush, corners = ("disc", width), np.vstack([path[:: max(1, width // 4)], path[-1:]])
        corners -= width // 2
    if (action, layer) == ("draw", "one_way"):
        if brush[0] == "disc":
            corners[:, 1] += height // 2
        brush = "box", width, max(1, height // 4)
    return Stroke(action, layer, brush, tuple(dict.fromkeys(map(tuple, corners.tolist()))))
