"""Learns how the player gets about: which inputs run, which jump, and when it has landed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from random import Random

from pixcol.reach._playtest.game import Outcome, Play
from pixcol.reach._playtest.grid import MOST_INPUTS, Grid

Script = Callable[[Play], Iterable[int]]  # It gives inputs, and may watch the play meanwhile.

_PRESS, _LONGEST_RISE = 6, 90  # frames


class Walk:
    """A play, with the inputs that it has been given."""

    def __init__(self, grid: Grid, play: Play, inputs: Iterable[int] = ()) -> None:
        self._grid, self.play, self.inputs = grid, play, [*inputs]
        self.outcome: Outcome = None

    def copy(self) -> Walk:
        return Walk(self._grid, self.play.copy(), self.inputs)

    def follow(self, inputs: Iterable[int]) -> Iterator[bool]:
        """Plays until there is an `outcome`. After each frame, says whether the player stands."""
        play, grid, choices = self.play, self._grid, self.play.game.inputs
        has_field, unsure = play.field is not None, 0
        for input in inputs:
            self.inputs.append(input)
            self.outcome = play.advance(choices[input])
            if has_field:
                yield grid.stands(play)
            else:  # The player keeps its height at the top of a jump too, but only for a moment.
                fall = grid.depth(play.position) - grid.depth(play.before)
                unsure = 10 if fall < 0 else 3 if fall == 1 else 1 if fall else max(unsure - 1, 0)
                yield not unsure
            if self.outcome:
                return

    def take(self, inputs: Iterable[int]) -> bool:
        """Plays them all. Returns whether the player then stands, alive."""
        *_, stands = True, *self.follow(inputs)
        return stands and not self.outcome


class Gait:
    def __init__(self, grid: Grid, plays: Iterable[Play]) -> None:
        """It tries each input in `plays`, in which the player stands. A wall may hinder in some."""
        self._grid, gone, rising = grid, dict[int, int](), set[int]()
        for first in plays:
            start = Walk(grid, first)
            has_settled, still = start.take([grid.idle] * _PRESS), start.copy()
            still.take([grid.idle] * _PRESS)
            for input in range(min(len(grid.buttons), MOST_INPUTS) if has_settled else 0):
                walk = start.copy()
                play, stands = walk.play, walk.take([input] * _PRESS)
                across = play.position[grid.across] - still.play.position[grid.across]
                gone[input] = max(gone.get(input, 0), across, key=abs)
                has_risen = grid.depth(play.position) < grid.depth(still.play.position)
                if has_risen and not (stands or walk.outcome or input in rising):
                    frames = walk.follow(repeat(grid.idle, _LONGEST_RISE))
                    if any(self._falls(play) for _ in frames):
                        rising.add(input)
        # Both go by the way along the ground, which is -1, 0 or 1.
        self.runs: dict[int, int] = {}
        self.jumps: dict[int, list[int]] = {-1: [], 0: [], 1: []}
        self.can_jump, self.is_jump = bool(rising), rising.__contains__
        for input in sorted(gone, key=grid.buttons.__getitem__):  # A dash has more than a run.
            way = (gone[input] > 0) - (gone[input] < 0)
            if input in rising:
                self.jumps[way].append(input)
            elif way:
                self.runs.setdefault(way, input)

    def _falls(self, play: Play) -> bool:
        return self._grid.depth(play.position) > self._grid.depth(play.before)

    def leaps(self, way: int) -> list[Script]:
        """The plain jumps out of a run: the full one first, then shorter and steeper ones."""
        run, jumps = self.runs[way], self.jumps[way][:3]
        shapes = [(jump, _LONGEST_RISE, run) for jump in jumps]
        shapes += [(jump, 1, jump) for jump in jumps]  # Some games slow the fall of a held jump.
        for frames, then in (3, run), (_LONGEST_RISE, self._grid.idle), (10, run):
            shapes += [(jump, frames, then) for jump in jumps]
        shapes += [(jump, _LONGEST_RISE, run) for jump in self.jumps[0][:1]]
        return [self._leap(*shape) for shape in shapes]

    def any_leap(self, way: int, rng: Random) -> Script:
        jump = rng.choice(3 * self.jumps[way] + self.jumps[0] or self.jumps[-way])
        then = rng.choice((self.runs[way], self.runs[way], self._grid.idle))
        return self._leap(jump, rng.choice((_LONGEST_RISE, rng.randint(1, 40))), then)

    def _leap(self, jump: int, frames: int, then: int) -> Script:
        """It holds `jump` for some frames, but no further than the top."""

        def script(play: Play) -> Iterator[int]:
            for frame in range(frames):
                yield jump
                if frame > 2 and self._falls(play):
                    break
            yield from repeat(then)

        return script
