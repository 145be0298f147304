"""Looks for faults in a frame, and tells one kind of fault from another."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from contextlib import suppress
from math import ceil, floor
from typing import Any

import numpy as np

from pixcol.reach._playtest.game import GAME_ERRORS, Play
from pixcol.reach._playtest.player import PIXEL

_INSIDE = "the player is inside the terrain"


def kind_of(error: BaseException) -> Any:
    """Its class, and the last line outside pixcol that it came through."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [
        (frame.f_code.co_filename, line)
        for frame, line in frames
        if not frame.f_globals.get("__name__", "").startswith("pixcol.")
    ]
    return type(error), lines[-1] if lines else str(error)[:20]


class Inspector:
    def __init__(self, first: Play, check: Callable[[Any], object] | None) -> None:
        field, self._check = first.field, check
        # If the player's shape is only a guess, the start shows whether it is a good one.
        self._knows_terrain = (
            field is not None
            and (first.game.finder.has_own_field or first.collider is not PIXEL)
            and not self._is_inside(first)
        )
        self._is_predicate = False
        if check:
            with suppress(*GAME_ERRORS):  # The search reports that.
                self._is_predicate = _is(check(first.state), True)

    def faults_in(self, play: Play) -> list[BaseException]:
        faults: list[BaseException] = []
        if self.is_inside(play):
            faults.append(AssertionError(f"{_INSIDE} at {play.position}"))
        if self._check:
            try:
                if _is(self._check(play.state), False) and self._is_predicate:
                    faults.append(AssertionError("check returned False"))
            except MemoryError:
                raise
            except GAME_ERRORS as error:
                faults.append(error)
        return faults

    def is_inside(self, play: Play) -> bool:
        return self._knows_terrain and self._is_inside(play)

    @staticmethod
    def _is_inside(play: Play) -> bool:
        field = play.field
        if field is None or not field.blocked(play.position):
            return False
        # A solid that overlaps the player has crushed it, which is for the game to deal with.
        terrain = field.level.field(field.collider, down=None)
        x, y = play.game.finder.position_of(play.player)  # The game may round either way.
        return all(terrain.blocked((f(x), g(y))) for f in (floor, ceil) for g in (floor, ceil))


def _is(result: object, value: bool) -> bool:
    return isinstance(result, bool | np.bool_) and bool(result) is value
