"""Lets a result be pickled although its game holds pygame's surfaces, sounds and fonts."""

from __future__ import annotations

import zlib
from typing import Any

from pixcol import Mask
from pixcol._storage import State, declare, store, stored_as
from pixcol.reach._playtest.copying import Copier, is_media, is_pygame_value
from pixcol.reach._playtest.parts import parts_of_game


class Muted:
    """Stands for a sound, a font or a window after unpickling. Its methods do nothing."""

    def __getattr__(self, name: str) -> Muted:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: object, **options: object) -> Muted:
        return self


class _Pixels:
    """Pickles as a surface or a pygame mask."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return stored_as("pygame pixels", self.value)


def _save_pixels(value: Any) -> State:
    import pygame

    if isinstance(value, pygame.Mask):
        return {"mask": Mask(value)}
    pixels = zlib.compress(pygame.image.tobytes(value, "RGBA"), 1)
    return {"size": value.get_size(), "pixels": pixels}


def _load_pixels(state: State) -> Any:
    import pygame

    if "mask" in state:
        return state["mask"].to_pygame()
    if not all(state["size"]):
        return pygame.Surface(state["size"])
    return pygame.image.frombytes(zlib.decompress(state["pixels"]), state["size"], "RGBA")


def storable(game: Any) -> Any:
    """The game, or a copy of it with stand-ins for what `pickle` would refuse."""
    stand_ins: dict[int, Any] = {}
    for part in parts_of_game(game):
        cls = type(part)
        is_pygames = cls.__module__.startswith("pygame")
        if (is_pygames and cls.__name__ == "Surface") or (
            is_pygame_value(cls) and cls.__name__ == "Mask"
        ):
            stand_ins[id(part)] = _Pixels(part)
        elif is_media(cls) and not cls.__module__.startswith(("PIL.", "logging")):
            stand_ins[id(part)] = Muted()
    return Copier(stand_ins).copy(game) if stand_ins else game


declare("pygame pixels", 1, _save_pixels, _load_pixels)
store(Muted, 1, lambda muted: {}, lambda state: Muted())
