"""Finds the player in a game, and the player's position, collider and level."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypeAlias

from pixcol import Body, Field, Level, Mask, World
from pixcol._base.types import Point
from pixcol.reach._playtest.copying import is_pygame_value
from pixcol.reach._playtest.parts import attributes_of

Player: TypeAlias = str | Callable[[Any], Any] | None

PIXEL = Mask.box(1, 1)
_KINDS = "a Body, a pygame sprite or anything with a `position`"
box = lru_cache(256)(Mask.box)


def _itself(value: Any) -> Any:
    return value


def is_rect(value: object) -> bool:
    return hasattr(value, "topleft") and hasattr(value, "size")


def _position_reader(player: Any) -> Callable[[Any], Any] | None:
    if hasattr(player, "position"):
        return attrgetter("position")
    if isinstance(getattr(player, "body", None), Body):
        return attrgetter("body.position")
    if is_rect(getattr(player, "rect", None)):
        return attrgetter("rect.topleft")
    if is_rect(player):
        return attrgetter("topleft")
    if hasattr(player, "x") and hasattr(player, "y"):
        return attrgetter("x", "y")
    return _itself if isinstance(player, tuple | list) and len(player) == 2 else None


class Finder:
    """It looks at the start to see how the game is laid out. Its methods take any later state."""

    def __init__(self, given: Player, start: Any) -> None:
        self.player: Callable[[Any], Any]
        self.player = attrgetter(given) if isinstance(given, str) else given or _itself
        player = self._first_player(given, start)
        if hasattr(player, "spritedict") and hasattr(player, "sprite"):  # pygame's GroupSingle
            group_of, player = self.player, player.sprite
            self.player = lambda game: group_of(game).sprite
        read = _position_reader(player)
        if read is None:
            raise TypeError(f"the player must be {_KINDS}, not {player!r:.80}. {_hint(start)}")
        self.position_of: Callable[[Any], Any] = read
        self.body_of: Callable[[Any], Body] | None = None
        if isinstance(player, Body):
            self.body_of = _itself
        elif isinstance(getattr(player, "body", None), Body):
            self.body_of = attrgetter("body")

        # The attribute of the player, or else of the game, that says where the player is.
        self._place: Callable[[Any, Any], Any] = lambda game, player: None
        self.has_own_field = True
        if body_of := self.body_of:
            self._place = lambda game, player: body_of(player).field
        elif own := _attribute_of_type(player, Field):
            self._place = lambda game, player: getattr(player, own)
        else:
            self.has_own_field = False
            if name := _attribute_of_type(start, Field, World, Level):
                self._place = lambda game, player: getattr(game, name)

        rect = getattr(player, "rect", player)
        self._offset: Point = 0, 0
        if is_rect(rect):
            x, y = self.position_of(player)
            self._offset = round(rect.topleft[0] - x), round(rect.topleft[1] - y)
        self._converted: tuple[object, Mask] = None, PIXEL

    def _first_player(self, given: Player, start: Any) -> Any:
        try:
            return self.player(start)
        except AttributeError:
            if not isinstance(given, str):
                raise
            raise ValueError(f"player is {given!r}, which the game lacks. {_hint(start)}") from None

    def collider(self, game: Any, player: Any) -> Mask:
        """It is one pixel if the player has no shape that can be found."""
        if isinstance(place := self._place(game, player), Field):
            return place.collider
        for name in ("collider", "mask"):
            mask = getattr(player, name, None)
            if isinstance(mask, Mask):
                return mask
            if is_pygame_value(type(mask)) and not is_rect(mask):
                if self._converted[0] is not mask:
                    self._converted = mask, Mask(mask).shift(self._offset)
                return self._converted[1]
        rect = getattr(player, "rect", player)
        if is_rect(rect):
            size, (x, y) = (max(int(side), 1) for side in rect.size), self._offset
            return box(*size, origin=(-x, -y))
        return PIXEL

    def field(self, game: Any, player: Any) -> Field | None:
        place = self._place(game, player)
        if place is None or type(place) is Field:
            return place
        return place.field(self.collider(game, player))  # type: ignore[no-any-return]


def _attribute_of_type(value: object, *classes: type) -> str:
    """The first class that just one attribute has. Several levels or fields would be a guess."""
    attributes = attributes_of(value) | getattr(value, "_asdict", dict)()
    for cls in classes:
        names = [name for name, item in attributes.items() if isinstance(item, cls)]
        if len(names) == 1 or cls.__name__.lower() in names:
            return names[0] if len(names) == 1 else cls.__name__.lower()
    return ""


def _hint(game: object) -> str:
    attributes = attributes_of(game).items()
    names = [name for name, item in attributes if _position_reader(item) not in (None, _itself)]
    names.sort(key=lambda name: name not in ("player", "hero"))
    example = f", such as player={names[0]!r}" if names else ""
    return f"Give the Controller the name of the attribute that holds the player{example}"
