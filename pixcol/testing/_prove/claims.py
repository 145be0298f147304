"""How each built-in property is proved.

A move of many steps can meet far too many levels to try them all. So each property has a claim
about one step that implies the property, by induction over the steps of the move:

    never_inside     From a free position, the step's result is free.
    never_through    The rule's own questions show a route to the result.
    mirrored         The step has the same result in the mirror.
    splittable       The step has the same result at every speed up to this one as at speed 1.
    reversible       A step on foot is the same at this speed, and the step back undoes it.
    keeps_ground     The step back from a step on foot does not end in the air above its start.
    makes_progress   The step gains ground, or stays level because it is blocked.

If the claim is false, the property may still hold, for example because no move can lead to that
step. Then the property's definition for a whole move decides. Those definitions must agree with
pixcol.testing._properties. Every function here starts at (0, 0), which is known to be free, and
returns something true if it has found a fault.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from pixcol._base.types import Point
from pixcol._trace.moves import directions_of, gain, has_route, unit_steps
from pixcol._trace.questions import opposite
from pixcol.testing._mirror import along
from pixcol.testing._properties import leaves_slope
from pixcol.testing._prove.facts import Facts, PartialLevel
from pixcol.testing._prove.steps import TracedRule

ORIGIN = 0, 0

IsFault: TypeAlias = Callable[[PartialLevel], bool]


@dataclass(frozen=True)
class Claims:
    """For one rule, each property's claim about a step, and its definition for a whole move."""

    rule: TracedRule
    mirrored_rule: TracedRule
    axis: int  # the walking axis
    detour: int
    always_has_route: Callable[[Facts, Point, Point], bool]
    """Whether every level with these facts has a route. It is asked if the facts show none."""

    def steps(self, name: str, delta: Point) -> Iterator[tuple[Hashable, Point, Point]]:
        """(key, direction, delta) for each step whose claim the property needs for this move.

        Steps with equal keys have the same claim, so most deltas need no new work.
        """
        cases = self.rule.cases
        if name not in ("splittable", "reversible", "keeps_ground"):
            plain, mirrored = cases(delta), self.mirrored_rule.cases(delta)
            for direction in directions_of(delta):
                yield (direction, plain[direction], mirrored[direction]), direction, delta
        elif (length := delta[self.axis]) and not delta[1 - self.axis]:
            sign = 1 if length > 0 else -1
            ahead, back = along(self.axis, sign), along(self.axis, -sign)
            for n in range(sign if name == "splittable" else length, length + sign, sign):
                speed = along(self.axis, n)
                yield (ahead, cases(speed)[ahead], cases(opposite(speed))[back]), ahead, speed

    def claim(self, name: str, direction: Point, delta: Point) -> IsFault:
        return partial(getattr(self, f"_step_{name}"), direction, delta)

    def definition(self, name: str, delta: Point) -> Callable[[PartialLevel], Point | None]:
        """Makes the whole move. Returns its start if it breaks the property, and otherwise None."""
        return partial(getattr(self, f"_move_{name}"), delta)

    # Claims about one step

    def _step_never_inside(self, direction: Point, delta: Point, level: PartialLevel) -> bool:
        return level.blocked(*self.rule.answer(level, ORIGIN, direction, delta))

    def _step_never_through(self, direction: Point, delta: Point, level: PartialLevel) -> bool:
        return self._passes_through(level, ORIGIN, self.rule.step(level, ORIGIN, direction, delta))

    def _step_mirrored(self, direction: Point, delta: Point, level: PartialLevel) -> bool:
        to = self.rule.answer(level, ORIGIN, direction, delta)
        if level.blocked(*to):
            return False  # The move is aborted, and only never_inside is broken.
        return to != self.mirrored_rule.step(level, ORIGIN, direction, delta)

    def _step_splittable(self, ahead: Point, delta: Point, level: PartialLevel) -> bool:
        fast, slow = (self.rule.step(level, ORIGIN, ahead, speed) for speed in (delta, ahead))
        return fast != slow

    def _step_reversible(self, ahead: Point, delta: Point, level: PartialLevel) -> bool:
        if not (walk := self._walk(level, ahead, 1)):
            return False
        to = walk[-1]
        return (
            self.rule.step(level, ORIGIN, ahead, delta) != to
            or self.rule.step(level, to, opposite(ahead), opposite(delta)) != ORIGIN
        )

    def _step_keeps_ground(self, ahead: Point, delta: Point, level: PartialLevel) -> bool:
        assert level.down
        if not (slope := self._walk(level, opposite(ahead), 1)[::-1]):
            return False
        step = slope[0], ahead, self.rule.step(level, slope[0], ahead, delta)
        return leaves_slope([step], slope, level.down, level.can_step)

    def _step_makes_progress(self, direction: Point, delta: Point, level: PartialLevel) -> bool:
        to = self.rule.answer(level, ORIGIN, direction, delta)
        return not level.blocked(*to) and _stalls(level, ORIGIN, direction, to)

    # Definitions for a whole move

    def _move_never_inside(self, delta: Point, level: PartialLevel) -> Point | None:
        steps = [*self.rule.answers(level, ORIGIN, delta)]
        return ORIGIN if len(steps) < len(unit_steps(delta)) else None

    def _move_never_through(self, delta: Point, level: PartialLevel) -> Point | None:
        steps = self.rule.answers(level, ORIGIN, delta)
        through = any(self._passes_through(level, at, to) for at, _, to in steps)
        return ORIGIN if through else None

    def _move_mirrored(self, delta: Point, level: PartialLevel) -> Point | None:
        ends = {rule.move(level, ORIGIN, delta) for rule in (self.rule, self.mirrored_rule)}
        return self._unless_aborted(level, ORIGIN, delta) if len(ends) > 1 else None

    def _move_splittable(self, delta: Point, level: PartialLevel) -> Point | None:
        end, length = self.rule.move(level, ORIGIN, delta), delta[self.axis]
        sign = 1 if length > 0 else -1
        for first in range(sign, length, sign):
            halfway = self.rule.move(level, ORIGIN, along(self.axis, first))
            if self.rule.move(level, halfway, along(self.axis, length - first)) != end:
                return self._unless_aborted(level, ORIGIN, delta)
        return None

    def _move_reversible(self, delta: Point, level: PartialLevel) -> Point | None:
        assert level.down
        if not self._walk(level, unit_steps(delta)[0], len(unit_steps(delta))):
            return None
        end = self.rule.move(level, ORIGIN, delta)
        if gain(ORIGIN, end, level.down) >= 0:
            return None
        if self.rule.move(level, end, opposite(delta)) == ORIGIN:
            return None
        return self._unless_aborted(level, ORIGIN, delta)

    def _move_keeps_ground(self, delta: Point, level: PartialLevel) -> Point | None:
        """Here (0, 0) is the ground under the move's end, and the walk from it finds the start."""
        assert level.down
        slope = self._walk(level, opposite(unit_steps(delta)[0]), len(unit_steps(delta)))[::-1]
        if not slope:
            return None
        start = slope[0]
        if not leaves_slope(self.rule.walk(level, start, delta), slope, level.down, level.can_step):
            return None
        at = self.rule.move(level, start, delta)
        if at[self.axis] or gain(at, ORIGIN, level.down) <= 0:
            return None
        while at != ORIGIN:
            if not level.can_step(at, level.down):
                return None
            at = at[0] + level.down[0], at[1] + level.down[1]
        return self._unless_aborted(level, start, delta)

    def _move_makes_progress(self, delta: Point, level: PartialLevel) -> Point | None:
        steps = self.rule.answers(level, ORIGIN, delta)
        stalls = any(_stalls(level, at, direction, to) for at, direction, to in steps)
        return self._unless_aborted(level, ORIGIN, delta) if stalls else None

    def _passes_through(self, level: PartialLevel, start: Point, end: Point) -> bool:
        """Whether the worst level with these facts has no route. It is solid wherever it can be."""
        return not (
            has_route(start, end, self.detour, level.surely_can_step)
            or self.always_has_route(level.facts, start, end)
        )

    def _walk(self, level: PartialLevel, ahead: Point, count: int) -> list[Point]:
        """The path of `count` one-pixel moves, or [] unless each gains ground and stays on it."""
        assert level.down
        path = [ORIGIN]
        for _ in range(count):
            if level.can_step(path[-1], level.down):
                return []
            path.append(self.rule.step(level, path[-1], ahead, ahead))
            if gain(path[-2], path[-1], ahead) <= 0:
                return []
        return [] if level.can_step(path[-1], level.down) else path

    def _unless_aborted(self, level: PartialLevel, start: Point, delta: Point) -> Point | None:
        """`start`, unless a step of the move, or of its look for walls, has a blocked result."""
        *before, end = [start, *(to for _, _, to in self.rule.answers(level, start, delta))]
        if len(before) < len(unit_steps(delta)):
            return None
        sides = along(self.axis, -1), along(self.axis, 1)
        aborted = any(level.blocked(*self.rule.answer(level, end, side, side)) for side in sides)
        return None if aborted else start


def _stalls(level: PartialLevel, at: Point, direction: Point, to: Point) -> bool:
    gained = gain(at, to, direction)
    return gained < 0 or (gained == 0 and level.can_step(at, direction))
