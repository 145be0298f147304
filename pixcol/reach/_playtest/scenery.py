"""What can be drawn of a pygame game's own objects: its rectangles and sprites."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import floor
from typing import Any

from pixcol import Level
from pixcol._base.rects import clip
from pixcol._base.types import Rect
from pixcol._draw import canvas as colors
from pixcol._draw.canvas import Layer, Palette
from pixcol.reach._playtest.copying import is_pygame_value
from pixcol.reach._playtest.parts import COLLECTIONS, attributes_of, parts_of_game
from pixcol.reach._playtest.player import box, is_rect

_LARGEST = 1 << 24  # pixels in a rectangle


def rectangles_of(
    game: Any, player: Any, player_box: Rect, level: Level | None, palette: Palette
) -> dict[int, Layer]:
    """Those that `level` covers are left out, and it shows through the others."""
    found = {}
    for name, part in _labelled_rects(game, player):
        x, y, width, height = rect = (*map(floor, part.topleft), *map(floor, part.size))
        # One that holds the whole player is a camera, the screen or the player's own.
        if width <= 0 or not 0 < width * height <= _LARGEST or clip(rect, player_box) == player_box:
            continue
        if not (level and level._crop(rect).count() == width * height):
            found[id(part)] = name, box(width, height), (x, y)
    if found and not (level or palette):  # The most numerous are taken for the walls.
        palette[Counter(name for name, _, _ in found.values()).most_common(1)[0][0]] = colors.SOLID
    layers = {number: palette.layer(*one, 0.6 if level else 1) for number, one in found.items()}
    return dict(sorted(layers.items(), key=lambda item: item[1].color != colors.SOLID))


def _labelled_rects(game: Any, player: Any) -> list[tuple[str, Any]]:
    """Each has the name of its smallest group, or else of the game's attribute that leads to it."""
    own = _rects_of([player]) if player is not game else []
    seen = {id(part) for part in (game, player, *own)}
    rects, groups = [], {}
    for name, value in attributes_of(game).items():
        groups[id(value)] = name, value if _is_group(value) else [value]
        for part in parts_of_game(value, skip=seen):
            if is_pygame_rect(part):
                rects.append((name, part))
            elif _is_sprite_group(part):  # It also notes where its sprites were last drawn.
                seen.update(map(id, (*part.spritedict.values(), *part.lostsprites)))
            elif not hasattr(part, "rect"):
                for key, item in attributes_of(part).items():
                    if _is_group(item):
                        groups.setdefault(id(item), (key, item))
    labels: dict[int, str] = {}
    for name, group in sorted(groups.values(), key=lambda named: -len(named[1])):
        labels |= dict.fromkeys(map(id, _rects_of(group)), name)
    return [(labels.get(id(rect), name), rect) for name, rect in rects]


def _is_group(value: object) -> bool:
    return isinstance(value, COLLECTIONS) or _is_sprite_group(value)


def _is_sprite_group(value: object) -> bool:
    """`hasattr` would not do, since a muted sound has every attribute."""
    return "spritedict" in getattr(value, "__dict__", ())


def is_pygame_rect(value: object) -> bool:
    return is_pygame_value(type(value)) and is_rect(value)


def _rects_of(things: Iterable[Any]) -> list[Any]:
    """The things that are rectangles, and the rectangles that the others have as attributes."""
    parts = (part for thing in things for part in (thing, *attributes_of(thing).values()))
    return [*filter(is_pygame_rect, parts)]
