"""A level that is known only by the answers that it has given, and a search through all of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

from pixcol._base.types import Point

BLOCKED, CANNOT_FALL = "solid", "one_way"  # No sensor can have either of these names.

Facts: TypeAlias = dict[tuple[str, int, int], bool]
"""Answers by (kind, x, y). The kind is BLOCKED, CANNOT_FALL, or the name of a touched sensor.

True always says that some pixel is present, and False that some pixels are absent.
"""


class PartialLevel:
    """Stands for every level that agrees with `facts`.

    A question that the facts do not settle is answered as in empty space, and the answer becomes a
    fact. `alternatives` notes where that was done, so that the opposite answer can be tried.
    """

    def __init__(self, facts: Facts, down: Point | None, has_platforms: bool) -> None:
        self.facts, self.down, self.has_platforms = facts, down, has_platforms
        self.alternatives: list[int] = []  # for each free choice, the number of facts before it
        self.asked = 0

    def _choose(self, key: tuple[str, int, int]) -> bool:
        self.alternatives.append(len(self.facts))
        self.facts[key] = False
        return False

    def blocked(self, x: int, y: int) -> bool:
        self.asked += 1
        known = self.facts.get((BLOCKED, x, y))
        if known is not None:
            return known
        if self.down and self.facts.get((CANNOT_FALL, x - self.down[0], y - self.down[1])) is False:
            return False
        return self._choose((BLOCKED, x, y))

    def can_step(self, at: Point, direction: Point) -> bool:
        target = at[0] + direction[0], at[1] + direction[1]
        if direction != self.down or not self.has_platforms:
            return not self.blocked(*target)
        self.asked += 1
        known = self.facts.get((BLOCKED, *target)) or self.facts.get((CANNOT_FALL, *at))
        return not (self._choose((CANNOT_FALL, *at)) if known is None else known)

    def touches(self, x: int, y: int, sensor: str) -> bool:
        self.asked += 1
        known = self.facts.get((sensor, x, y))
        return self._choose((sensor, x, y)) if known is None else known

    def surely_can_step(self, at: Point, direction: Point) -> bool:
        """Whether the step is allowed in every such level. This adds no fact."""
        if direction == self.down and self.has_platforms:
            return self.facts.get((CANNOT_FALL, *at)) is False
        x, y = at[0] + direction[0], at[1] + direction[1]
        above = self.down and (CANNOT_FALL, x - self.down[0], y - self.down[1])
        return self.facts.get((BLOCKED, x, y)) is False or (
            above is not None and self.facts.get(above) is False
        )


class OutOfBudgetError(Exception):
    """The search was stopped before it had covered every level."""


class Budget:
    """A number of questions. Work is counted and not timed, so that results repeat."""

    def __init__(self, questions: int, within: Budget | None = None) -> None:
        self.left, self.within = questions, within

    def spend(self, questions: int) -> None:
        self.left -= questions
        if self.within:
            self.within.spend(questions)
        if self.left < 0:
            raise OutOfBudgetError


_COST_OF_A_RUN = 10  # in questions


def search(
    is_fault: Callable[[PartialLevel], bool], start: PartialLevel, budget: Budget
) -> Iterator[Facts]:
    """Yields facts for which `is_fault` is true. They cover every such level that `start` allows.

    `is_fault` is run once for each combination of answers that it could get, depth first.
    """
    # Each entry is a run's facts, and the index of the one to make true. Those after it go.
    stack: list[tuple[list[tuple[tuple[str, int, int], bool]], int]] = []
    facts = dict(start.facts)
    while True:
        level = PartialLevel(facts, start.down, start.has_platforms)
        found = is_fault(level)
        items = list(facts.items())
        stack += [(items, count) for count in level.alternatives]
        if found:
            yield facts
        budget.spend(level.asked + _COST_OF_A_RUN)
        if not stack:
            return
        items, count = stack.pop()
        facts = dict(items[:count])
        facts[items[count][0]] = True


def shifted(facts: Facts, by: Point) -> Facts:
    return {(kind, x + by[0], y + by[1]): value for (kind, x, y), value in facts.items()}
