"""What can be drawn of a game that has no pixcol level: its rectangles and sprites."""

from __future__ import annotations

from itertools import chain, cycle
from math import floor
from typing import Any

from pixcol._base.rects import clip
from pixcol._base.types import Rect
from pixcol._draw import canvas as colors
from pixcol._draw.canvas import Layer
from pixcol.reach._playtest.copying import is_pygame_value
from pixcol.reach._playtest.parts import attributes_of, parts_of_game
from pixcol.reach._playtest.player import box, is_rect

_LARGEST = 1 << 24  # pixels in a rectangle
_COLORS = colors.AREA, colors.ONE_WAY, *colors.SENSORS


def rectangles_of(game: Any, player: Any, player_box: Rect) -> dict[int, Layer]:
    """Each is labelled with the game's attribute that leads to it."""
    own = [*filter(is_rect, attributes_of(player).values())] if player is not game else []
    seen = {id(part) for part in (game, player, *own)}
    groups: dict[str, dict[int, Rect]] = {}
    for name, value in attributes_of(game).items():
        for part in parts_of_game(value, skip=seen):
            if is_pygame_value(type(part)) and is_rect(part):
                x, y, width, height = rect = (*map(floor, part.topleft), *map(floor, part.size))
                # One that holds the whole player is a camera, the screen or the player's own.
                is_round_player = clip(rect, player_box) == player_box
                if 0 < width * height <= _LARGEST and width > 0 and not is_round_player:
                    groups.setdefault(name, {})[id(part)] = x, y, width, height
    # The most numerous are taken for the walls.
    names = sorted(groups, key=lambda name: -len(groups[name]))
    palette = dict(zip(names, chain([colors.SOLID], cycle(_COLORS)), strict=False))
    return {
        number: Layer(name, box(width, height), palette[name], (x, y))
        for name in names
        for number, (x, y, width, height) in groups[name].items()
    }
