"""Makes up the inputs for one play. It favours the inputs and hold times that find new cells."""

from __future__ import annotations

from random import Random

_LONGEST_HOLDS = 2, 4, 8, 16, 32, 64  # frames
_HOLDS = 5  # in one play
_MEMORY = 0.99  # how much of its tallies it keeps after each play
_STEPS_A_COPY = 20


class RandomInputs:
    def __init__(self, choices: int, rng: Random) -> None:
        self._rng, self._choices, self._longest = rng, range(choices), 0
        self._yields = dict.fromkeys(_LONGEST_HOLDS, (1.0, 1.0))  # new cells, and steps
        self.finds = [0.0] * choices  # Add to this for the input that led to each new cell.

    def make(self, last: int | None) -> list[int]:
        """Half the time it first goes on with the `last` input, as a jump needs."""
        rng, yields = self._rng, [found / spent for found, spent in self._yields.values()]
        (longest,) = rng.choices(_LONGEST_HOLDS, [max(one, max(yields) / 8) for one in yields])
        least = 1 + sum(self.finds) / len(self.finds) / 3
        holds = _HOLDS if longest >= 8 else 2 * _HOLDS
        held = rng.choices(self._choices, [least + found for found in self.finds], k=holds)
        if last is not None and rng.random() < 0.5:
            held.insert(0, last)
        self._longest, inputs = longest, []
        for input in held:
            inputs += [input] * (1 + int(rng.random() * longest))
        return inputs

    def make_brisk(self) -> list[int]:
        """Inputs of all kinds, each held long enough to see what it does."""
        held = self._rng.choices(self._choices, k=8)
        return [input for input in held for _ in range(self._rng.randint(4, 12))]

    def note(self, cells: int, steps: int) -> None:
        """What the last inputs found, and cost."""
        found, spent = self._yields[self._longest]
        found, spent = _MEMORY * (found + cells) + 0.01, _MEMORY * (spent + steps) + _STEPS_A_COPY
        self._yields[self._longest] = found, spent
        self.finds = [_MEMORY * found for found in self.finds]
