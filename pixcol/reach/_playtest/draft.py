"""A route that is being edited. Each edit is played, and is kept if the route still arrives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from pixcol.reach._playtest.game import Outcome, Play
from pixcol.reach._playtest.grid import Grid

Arrives = Callable[[Play, Outcome], bool]

CHANGE = 8  # One change of input is as bad as this many frames.
SHORT = 250  # frames. So much of an edited route is played out, however far it strays.
_SNAPSHOTS = 32


class Edit(NamedTuple):
    """It puts `middle` in place of the inputs from `start` to `end`."""

    start: int
    middle: list[int]
    end: int

    def applied_to(self, inputs: list[int]) -> list[int]:
        return inputs[: self.start] + self.middle + inputs[self.end :]


def wins(play: Play, outcome: Outcome) -> bool:
    return outcome == "goal"


def changes_in(inputs: Sequence[int]) -> list[int]:
    """The frames whose input differs from the one before."""
    return [frame for frame, (a, b) in enumerate(pairwise(inputs), 1) if a != b]


class Draft:
    """It has no inputs until `reset` gives it some. Its frames count from `first`."""

    def __init__(self, first: Play, arrives: Arrives, grid: Grid) -> None:
        self.game, self.arrives, self._grid = first.game, arrives, grid
        self._snapshots = {0: first}
        self.inputs: list[int] = []
        self.positions = [first.position]
        self.outcome: Outcome = None  # of the last frame

    def _cost_of(self, inputs: list[int]) -> tuple[int, int]:
        """The buttons that are held only settle ties."""
        buttons = sum(map(self._grid.buttons.__getitem__, inputs))
        return len(inputs) + CHANGE * len(changes_in(inputs)), buttons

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

    def edit(self, edit: Edit, must_gain: bool = False) -> bool:
        start, old, inputs = edit.start, self.positions, edit.applied_to(self.inputs)
        rejoined, shift = start + len(edit.middle), len(self.inputs) - len(inputs)
        may_stray = len(inputs) - start < SHORT or not self.inputs
        if self.inputs:
            inputs += inputs[-1:] * 12  # It may now end a little short.
        play, choices, positions = self.play_at(start), self.game.inputs, old[: start + 1]
        for frame, input in enumerate(inputs[start:], start + 1):
            outcome = play.advance(choices[input])
            positions.append(play.position)
            if self.arrives(play, outcome):
                del inputs[frame:]
                break
            if outcome:
                return False
            if not may_stray and rejoined <= frame < len(old) - shift:
                (x, y), (old_x, old_y) = play.position, old[frame + shift]
                if max(abs(x - old_x), abs(y - old_y)) > 2 * self._grid.grain + 2:
                    return False
        else:
            return False
        if must_gain and self._cost_of(inputs) >= self._cost_of(self.inputs):
            return False
        self.inputs, self.positions, self.outcome = inputs, positions, outcome
        self._snapshots = {at: kept for at, kept in self._snapshots.items() if at <= start}
        return True
