"""Who is playing: a shape, a controller, and what kills it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pixcol import Field, Mask, Rules
from pixcol._base.types import Point, Rect
from pixcol.platformer import State, Tuning
from pixcol.reach import Controller


@dataclass(frozen=True)
class Player:
    controller: Controller
    collider: Mask
    down: Point | None
    make_state: Callable[[Field, Point], Any]
    avoid: list[str | Mask]
    region: Rect | None = None  # The player dies at any other position.
    read_keys: Callable[[frozenset[str]], Any] | None = None

    def meets_avoid(self, state: Any) -> bool:
        field, position = state.field, state.position
        touched = state.touched if hasattr(state, "touched") else field.touching(position)
        return any(
            place in touched if isinstance(place, str) else place.overlaps(field.collider, position)
            for place in self.avoid
        )


_HERO_SHAPE = """
    .#...#.
    .#####.
    #######
    #######
    #######
    .#####.
    .#####.
    .#####.
"""
_TUNING = Tuning(coyote_frames=5, buffer_frames=5, rule=Rules(corner_correction=2, ceiling_slide=1))

# The player unless the user chooses one. Recordings depend on all of this.
HERO = Player(
    Controller(),
    Mask.from_text(_HERO_SHAPE, origin=(3, 4)),
    (0, 1),
    partial(State, tuning=_TUNING),
    ["spikes"],
)
