"""Judges whether one value in a game is progress, by how it has behaved in a few plays."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby, pairwise
from typing import Any

from pixcol.reach._playtest.values import Path, family_of, reader

STILL_FRAMES = 60  # without a change, after which a game has come to rest


class Feature:
    def __init__(self, path: Path, start: Any, rested: Any, grain: int) -> None:
        """`rested` is the game soon after the start, when the player has come to rest."""
        self.path, self.family, self.read, self.grain = path, family_of(path), reader(path), grain
        self.first = self.read(start)
        self._at_first = {self.first, self.read(rested)}
        self.plays = 0  # in which it changed
        self.is_clock = False  # It goes on changing while the player does nothing.
        self.slides = path[-1][0] == "crate"  # It changes in several frames running.
        self._is_long_timer = False
        self._changes = self.frames_moved = 0
        self._values: set[Hashable] = set()
        self._settled: set[Hashable] = set()  # its values after the player has done nothing
        self._tried: Counter[tuple[Hashable, int]] = Counter()  # by its value, and the input
        self._left: Counter[tuple[Hashable, int]] = Counter()

    def note(
        self, values: Sequence[Any], inputs: Sequence[int], has_idled: bool, moved: int
    ) -> None:
        """`values` has one item more than `inputs`. The player moved in `moved` of the frames."""
        changed = [a != b for a, b in pairwise(values)]
        self.frames_moved += moved
        for value, input, has_changed in zip(values, inputs, changed, strict=False):
            self._tried[value, input] += 1
            self._left[value, input] += has_changed
        if has_idled:
            self._settled.add(values[-1])
        if not any(changed):
            return
        self.plays += 1
        self._changes += sum(changed)
        self._values.update(values)
        spells = groupby(zip(changed, inputs, strict=True))
        longest = max(len([*spell]) for (has_changed, _), spell in spells if has_changed)
        self.slides |= longest >= 3
        self.is_clock |= has_idled and any(changed[-STILL_FRAMES:])
        # Such as the time for which a door stays open: it is set at once, and then counts down.
        if self.first == 0 and longest >= STILL_FRAMES and all(map(_is_number, values)):
            self._is_long_timer |= min(values) >= 0 and all(
                b <= a or b == max(values) for a, b in pairwise(values)
            )

    @property
    def is_progress(self) -> bool:
        if self.path[-1][0] == "crate" or self._is_long_timer:
            return True
        if self.is_clock or (self._follows_input() and not self.slides):
            return False
        if self.slides:  # A crate stays where it was left. A timer runs out, and a camera is busy.
            rests = {*map(self.coarse, self._settled)} - {*map(self.coarse, self._at_first)}
            return len(rests) == 1 or (bool(rests) and self._changes < 0.3 * self.frames_moved)
        # What takes a new value in nearly every play is a count of jumps, or a time stamp.
        return not (self.plays >= 4 and len(self._values) > 12 and self._changes > 2 * self.plays)

    def _follows_input(self) -> bool:
        """Whether some input changes it at once whatever its value is, as with `facing`."""
        common = {value for (value, _), count in self._tried.items() if count >= 3}
        free = {v for (v, i), n in self._left.items() if n >= max(0.8 * self._tried[v, i], 2)}
        return len(free) > 1 and len(common - free) <= len(free) // 4

    def coarse(self, value: Any) -> Hashable:
        """Places and amounts count as equal if they are close."""
        if self._is_long_timer:
            return bool(value)
        if self.slides and type(value) is float:
            return int(value / self.grain) if abs(value) < 1e18 else None
        if self.slides and is_point(value):
            return value[0] // self.grain, value[1] // self.grain
        return value  # type: ignore[no-any-return]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def is_point(value: object) -> bool:
    return type(value) is tuple and len(value) == 2 and all(map(_is_number, value))
