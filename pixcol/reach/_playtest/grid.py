"""Divides a game's positions into cells, of a size that suits its player."""

from __future__ import annotations

import statistics
from enum import Flag
from typing import Any

from pixcol._base.types import Point
from pixcol.reach._playtest.game import Play

MOST_INPUTS = 32  # that are tried one by one, wherever that is done
_FRAMES_AN_INPUT = 12


class Grid:
    """It holds each input for a few frames, to find the speed and the input that does nothing."""

    def __init__(self, first: Play, limit: int) -> None:
        game, distances, speeds, errors = first.game, [], [], []
        top_speeds: list[int] = []
        for input in game.inputs[:MOST_INPUTS]:
            play, distance, own = first.copy(), 0, list[int]()
            for _ in range(min(_FRAMES_AN_INPUT, limit - game.steps)):
                outcome = play.advance(input)
                own.append(max(abs(play.position[i] - play.before[i]) for i in (0, 1)))
                distance += own[-1] + bool(outcome)
                if outcome:
                    break
            speeds += own
            top_speeds += sorted(own)[-2:-1]  # The longest step may be through a door.
            distances.append((distance, _buttons_in(input)))
            if play.error and play.frame == 1:
                errors.append(play.error)
        if len(errors) == len(distances):  # It cannot be played at all, as with a wrong signature.
            raise errors[0]
        self.buttons = [*map(_buttons_in, game.inputs)]  # how many each input seems to press
        self.idle = distances.index(min(distances))
        self.speed = max(top_speeds or speeds, default=0)
        collider = first.collider
        self.grain = max(min(collider.width, 2 * collider.height) // 2, 1)  # a cell's side
        if collider.count() == 1 and game.field is None and any(speeds):  # The shape is unknown.
            self.grain = statistics.median_low(filter(None, speeds))
        # Columns run along gravity. These two are indices into a position.
        self.across, self.down = (1, 0) if game.down and game.down[0] else (0, 1)
        self.gravity = sum(game.down or ())  # 1, -1, or 0 for none

    def place_of(self, position: Point) -> Point:
        """The column and the row of a level cell."""
        return position[self.across] // self.grain, position[self.down]

    def depth(self, position: Point) -> int:
        return position[self.down] * self.gravity

    def is_teleport(self, start: Point, end: Point) -> bool:
        """Whether that is too far for one frame's run or jump. A fall may have any speed."""
        across, up = abs(end[self.across] - start[self.across]), start[self.down] - end[self.down]
        far = 2 * (self.speed + self.grain)
        if self.gravity > 0 and across <= self.speed and abs(end[self.down]) <= far:
            return False  # The player has fallen in at the top of the next screen.
        return max(across, up * self.gravity if self.gravity else abs(up)) > far

    def is_level(self, play: Play) -> bool:
        return play.position[self.down] == play.before[self.down]

    def stands(self, play: Play) -> bool:
        """Without a field, it can tell only that the player keeps its height."""
        if (field := play.field) is None:
            return self.is_level(play)
        return not (field.down and field.can_step(play.position, field.down))


def _buttons_in(input: Any) -> int:
    if isinstance(input, dict):
        input = [*input.values()]
    if isinstance(input, tuple | list | set | frozenset):
        return sum(map(_buttons_in, input))
    if isinstance(input, Flag):
        return input.value.bit_count()
    return bool(input) if isinstance(input, int | float | str | None) else 1
