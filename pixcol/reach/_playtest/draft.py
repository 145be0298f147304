"""A route that is being edited. Each edit is played, and is kept if the route still arrives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import ne
from typing import NamedTuple

from pixcol._base.types import Point
from pixcol.reach._playtest.game import Outcome, Play
from pixcol.reach._playtest.grid import Grid

Arrives = Callable[[Play, Outcome], bool]

CHANGE = 8  # One change of input is as bad as this many frames.
SHORT = 250  # frames. So much of an edited route is played out, however far it strays.
_SAME_FOR = 24  # frames, after which an edited route is trusted to go on as before
_SNAPSHOTS = 32


class Edit(NamedTuple):
    """It puts `middle` in place of the inputs from `start` to `end`."""

    start: int
    middle: list[int]
    end: int

    def applied_to(self, inputs: list[int]) -> list[int]:
        return inputs[: self.start] + self.middle + inputs[self.end :]


def changes_in(inputs: Sequence[int]) -> list[int]:
    """The frames whose input differs from the one before."""
    return [frame for frame, (a, b) in enumerate(pairwise(inputs), 1) if a != b]


class Draft:
    """It has no inputs until `reset` gives it some."""

    def __init__(self, first: Play, arrives: Arrives, grid: Grid, jump_cost: int) -> None:
        """A jump is as bad as `jump_cost` frames."""
        self.game, self.arrives, self.jump_cost = first.game, arrives, jump_cost
        self._grid, self._tolerance = grid, 2 * grid.grain + 2
        self._snapshots = {0: first}
        self.inputs: list[int] = []
        self.positions = [first.position]
        self.is_sound = True  # False after an edit that was not played to the end

    @property
    def cost(self) -> tuple[int, int]:
        return self._cost_of(self.inputs, self.positions)

    def _cost_of(self, inputs: list[int], positions: list[Point]) -> tuple[int, int]:
        """The buttons that are held only settle ties."""
        changes, jumps = sum(map(ne, inputs, inputs[1:])), len(self.take_offs(positions))
        return len(inputs) + CHANGE * changes + self.jump_cost * jumps, sum(
            map(self._grid.buttons.__getitem__, inputs)
        )

    def take_offs(self, positions: list[Point]) -> list[int]:
        """The frames at which the player begins to rise, if those cost anything."""
        frames, was_rising = [], False
        depths = map(self._grid.depth, positions if self.jump_cost else ())
        for frame, (before, after) in enumerate(pairwise(depths)):
            if after < before and not was_rising:
                frames.append(frame)
            was_rising = was_rising if after == before else after < before
        return frames

    def end_of_run(self, start: int) -> int:
        """The first frame after `start` that has another input."""
        inputs = self.inputs
        others = (at for at in range(start, len(inputs)) if inputs[at] != inputs[start])
        return next(others, len(inputs))

    def play_at(self, frame: int) -> Play:
        known = max(at for at in self._snapshots if at <= frame)
        play = self._snapshots[known].copy()
        for input in self.inputs[known:frame]:
            play.advance(self.game.inputs[input])
        if frame - known > 8:
            if len(self._snapshots) >= _SNAPSHOTS:
                self._snapshots = dict(sorted(self._snapshots.items())[::2])
            self._snapshots[frame] = play.copy()
        return play

    def reset(self, inputs: list[int]) -> bool:
        """Takes these inputs, if they arrive."""
        before, self.inputs = self.inputs, []
        if not (arrives := self.edit(Edit(0, inputs, 0))):
            self.inputs = before
        return arrives

    def edit(self, edit: Edit, must_gain: bool = False, trusts: bool = False) -> bool:
        """With `trusts`, it may stop playing once the player is back on the old way, in time."""
        start, old, inputs = edit.start, self.positions, edit.applied_to(self.inputs)
        rejoined, shift = start + len(edit.middle), len(self.inputs) - len(inputs)
        may_stray = len(inputs) - start < SHORT or not self.inputs
        if self.inputs:
            inputs += inputs[-1:] * 12  # It may now end a little short.
        play, choices, positions, same = self.play_at(start), self.game.inputs, [], 0
        for input in inputs[start:]:
            outcome = play.advance(choices[input])
            positions.append(play.position)
            if self.arrives(play, outcome):
                inputs, is_sound = inputs[: play.frame], True
                break
            if outcome:
                return False
            if not may_stray and rejoined <= play.frame < len(old) - shift:
                (x, y), (old_x, old_y) = play.position, old[play.frame + shift]
                if max(abs(x - old_x), abs(y - old_y)) > self._tolerance:
                    return False
                same = same + 1 if (x, y) == (old_x, old_y) else 0
                if trusts and not shift and same >= _SAME_FOR:
                    inputs, is_sound = inputs[: len(self.inputs)], False
                    positions += old[play.frame + 1 :]
                    break
        else:
            return False
        positions[:0] = old[: start + 1]
        if must_gain and self._cost_of(inputs, positions) >= self.cost:
            return False
        self.inputs, self.positions, self.is_sound = inputs, positions, is_sound
        self._snapshots = {at: kept for at, kept in self._snapshots.items() if at <= start}
        return True
