"""The properties that a good rule has, each as a test of many moves at once."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from pixcol import Field, Move, Moves
from pixcol._base.checks import check_field, integer
from pixcol._base.errors import Message, Option, refusal
from pixcol._base.types import Flags, Point, PointArray, Rect, Rule
from pixcol._core import MAX_STEP, check_rule, to_point
from pixcol._trace.compiled import runs_in_c
from pixcol._trace.moves import gain, has_route, walk
from pixcol._trace.purity import unwatched
from pixcol._trace.stand_ins import DEFAULT_RULE
from pixcol.testing._explain import Step, explain_move, record_move
from pixcol.testing._mirror import along, mirror_field, mirror_point, walking_axis
from pixcol.testing._scene_level import SceneLevel, titled
from pixcol.testing._tracing import fastest_form, raise_rule_error

Property: TypeAlias = Callable[[Field, Point, Point, Move], object]

FAULTS = {
    "never_inside": "the rule answered with a position inside something",
    "never_through": "a step passed through something",
    "mirrored": "left and right behave differently",
    "splittable": "a horizontal move depends on how it is split",
    "reversible": "what was walked up cannot be walked down",
    "keeps_ground": "it left the ground on a slope that it can walk up",
    "makes_progress": "a step went backwards, or gained no ground although nothing blocked it",
}
"""What it means when each built-in property is broken."""

ADVICE = {
    "splittable": Message(
        ". If the rule is meant to depend on speed, pass ", Option("splittable", False)
    )
}
"""What follows that meaning, for a property that a correct rule may break."""

_ON_BY_DEFAULT = "never_inside", "never_through", "mirrored", "splittable"


def chosen_properties(switches: Mapping[str, bool], down: Point | None) -> list[str]:
    """The built-in properties that are switched on, in their usual order."""
    if unknown := switches.keys() - FAULTS.keys():
        raise TypeError(f"{min(unknown)} is not an option; the properties are {', '.join(FAULTS)}")
    chosen = [name for name in FAULTS if switches.get(name, name in _ON_BY_DEFAULT)]
    on_foot = [name for name in chosen if name in ("reversible", "keeps_ground")]
    if on_foot and down is None:
        cause = f"{on_foot[0]} is about walking on the ground, and with "
        raise refusal(cause, Option("down", "none", "down=None"), " there is none")
    return chosen


class Checker:
    """One rule in one field, and the properties to check."""

    def __init__(
        self,
        field: Field,
        *,
        rule: Rule = DEFAULT_RULE,
        properties: Mapping[str, Property] | None = None,
        detour: int = 1,
        **switches: bool,
    ) -> None:
        check_field(field)
        check_rule(rule)
        self.field, self.rule = field, rule
        self.region: Rect | None = None
        self._fast_rule = self._fast_mirror_rule = rule
        self._axis = walking_axis(field.down)
        self.detour = integer(detour, "detour", 0, 64)
        self.built_in = chosen_properties(switches, field.down)
        self.own = {} if properties is None else properties
        if not isinstance(self.own, Mapping) or not all(map(callable, self.own.values())):
            raise TypeError("properties must be a dict of functions (field, position, delta, move)")
        if taken := self.own.keys() & FAULTS.keys():
            raise ValueError(f"properties must not reuse the built-in name {min(taken)!r}")

    def compile(self, max_speed: int, region: Rect) -> None:
        """Makes `check` quicker if it can, for starts in `region` and deltas up to `max_speed`."""
        self.region = region
        self._fast_rule = fastest_form(self.rule, self.field, max_speed, region)
        self._fast_mirror_rule = self._fast_rule
        if "mirrored" in self.built_in and self._fast_rule is not self.rule:
            self._fast_mirror_rule = fastest_form(self.rule, self._mirror, max_speed, region)

    @property
    def is_compiled(self) -> bool:
        return runs_in_c(self._fast_rule) and runs_in_c(self._fast_mirror_rule)

    def only(self, name: str, field: Field) -> Checker:
        """A checker for the same rule in another field, and for one property."""
        other = copy.copy(self)
        other.__dict__.pop("_mirror", None)
        other.field, other.region = field, None
        other._fast_rule = other._fast_mirror_rule = self.rule
        other.built_in = [] if name in self.own else [name]
        other.own = {name: self.own[name]} if name in self.own else {}
        return other

    def arguments(self, name: str) -> dict[str, object]:
        """The keywords with which Scene.verify checks this property as this checker does."""
        arguments: dict[str, object] = {"rule": self.rule}
        arguments |= {other: False for other in _ON_BY_DEFAULT if other not in self.built_in}
        if name in self.own:
            arguments["properties"] = {name: self.own[name]}
        elif name not in _ON_BY_DEFAULT:
            arguments[name] = True
        return arguments | ({"detour": self.detour} if self.detour != 1 else {})

    @cached_property
    def _mirror(self) -> Field:
        return mirror_field(self.field, self.region)

    def broken_by(self, position: Point, delta: Point) -> list[str]:
        return [name for name, bad in self.check(np.array([position]), delta).items() if bad[0]]

    def check(self, starts: PointArray, delta: Point) -> dict[str, Flags]:
        """For each property, which of the free `starts` break it when they move by `delta`."""
        moves, suspect, stalled = self._checked_moves(starts, delta)
        aborted, inside, through = np.zeros((3, len(starts)), bool)
        for row in np.flatnonzero(suspect):
            move = record_move(self.field, starts[row], delta, self.rule, logs=False)
            # Any steps after the move's own only look for walls. A fault there aborts this move,
            # but is reported for the one-pixel move that has the same fault.
            aborted[row] = move.result is None
            inside[row] = aborted[row] and len(move.steps) <= move._count
            completed = move.steps[:-1] if inside[row] else move.steps[: move._count]
            through[row] = not all(map(self._has_route, completed))
        bad = {"never_inside": inside, "never_through": through}
        bad["makes_progress"] = stalled & ~aborted
        for name in self.built_in:
            if name not in bad:
                bad[name] = getattr(self, f"_{name}")(starts, delta, moves) & ~aborted
        bad = {name: bad[name] for name in self.built_in}
        for name in self.own:
            bad[name] = np.zeros(len(starts), bool)
        if self.own:
            for row in np.flatnonzero(~aborted):
                start = int(starts[row, 0]), int(starts[row, 1])
                result = self.field.move(start, delta, rule=self._fast_rule)
                for name, holds in self.own.items():
                    bad[name][row] = _fails(holds, self.field, start, delta, result)
        return bad

    def _checked_moves(
        self, starts: Any, delta: Point, in_mirror: bool = False
    ) -> tuple[Moves, Flags, Flags]:
        """Also returns which moves had a step that may be invalid, and which had one that stalled.

        A step whose result is blocked is taken as refused.
        """
        field = self._mirror if in_mirror else self.field
        rule = self._fast_mirror_rule if in_mirror else self._fast_rule
        try:
            return field._move_many_checked(starts, delta, rule=rule)
        except Exception as error:
            batch_error = error
        raise_rule_error(field, self.rule, starts, delta, batch_error, in_mirror=in_mirror)

    def _moves(self, starts: Any, delta: Point) -> Moves:
        return self._checked_moves(starts, delta)[0]

    def _has_route(self, step: Step) -> bool:
        return has_route(step.position, step.result, self.detour, self.field.can_step)

    def _mirror_ends(self, starts: PointArray, delta: Point) -> PointArray:
        """Where the mirrored move ends, mirrored back."""
        flip = np.array(mirror_point((1, 1), self._axis), np.int32)
        moves = self._checked_moves(starts * flip, mirror_point(delta, self._axis), True)[0]
        return moves.position * flip

    def _mirrored(self, starts: PointArray, delta: Point, moves: Moves) -> Flags:
        return _differ(self._mirror_ends(starts, delta), moves.position)

    def _walked(self, delta: Point) -> int:
        """The signed length of a horizontal move, or 0 for any other move."""
        return 0 if delta[1 - self._axis] else delta[self._axis]

    def _split_ends(self, starts: PointArray, delta: Point) -> dict[int, PointArray]:
        """Where a horizontal move ends when it is made as two, by the length of the first."""
        length, ends = self._walked(delta), {}
        sign = 1 if length > 0 else -1
        for first in range(sign, length, sign):
            halfway = self._moves(starts, along(self._axis, first)).position
            ends[first] = self._moves(halfway, along(self._axis, length - first)).position
        return ends

    def _splittable(self, starts: PointArray, delta: Point, moves: Moves) -> Flags:
        bad = np.zeros(len(starts), bool)
        for ends in self._split_ends(starts, delta).values():
            bad |= _differ(ends, moves.position)
        return bad

    def _walk(self, starts: PointArray, length: int) -> tuple[list[PointArray], Flags]:
        """Moves a pixel at a time. Returns the paths, and which stayed on the ground unblocked."""
        paths, on_foot = [starts], self._moves(starts, (0, 0)).on_ground
        for _ in range(abs(length)):
            moves = self._moves(paths[-1], along(self._axis, int(np.sign(length))))
            on_foot = on_foot & moves.on_ground & ~(moves.blocked_x | moves.blocked_y)
            paths.append(moves.position)
        return paths, on_foot

    def _reversible(self, starts: PointArray, delta: Point, moves: Moves) -> Flags:
        if not (length := self._walked(delta)):
            return np.zeros(len(starts), bool)
        rose = (moves.position - starts) @ np.array(self.field.down) < 0
        back = self._moves(moves.position, along(self._axis, -length)).position
        return np.asarray(rose & self._walk(starts, length)[1] & _differ(back, starts))

    def _keeps_ground(self, starts: PointArray, delta: Point, moves: Moves) -> Flags:
        if not (length := self._walked(delta)):
            return np.zeros(len(starts), bool)
        far_below = moves.position + np.array(self.field.down) * MAX_STEP
        ground = self.field.sweep_many(moves.position, far_below).position
        walks, on_foot = self._walk(ground, -length)
        bad: Flags = ~moves.on_ground & on_foot & ~_differ(walks[-1], starts)
        assert self.field.down
        rows = np.flatnonzero(bad)
        for row, way in zip(rows, np.stack([at[rows] for at in walks], 1).tolist(), strict=True):
            slope = [(x, y) for x, y in reversed(way)]
            steps = walk(self._step, slope[0], delta)
            bad[row] = leaves_slope(steps, slope, self.field.down, self.field.can_step)
        return bad

    def _step(self, at: Point, direction: Point, delta: Point) -> Point:
        to = to_point(self._fast_rule(self.field, at, direction, delta), "the rule's answer", True)
        return at if self.field.blocked(to) else to

    def story(self, name: str, level: SceneLevel, start: Point, delta: Point) -> str:
        """A drawing and an account of a move that breaks a property. `level` shows this field."""
        explanation = explain_move(self.field, start, delta, rule=self.rule)
        path, blockers = explanation.path, explanation._blockers
        others = self.other_ends(name, start, delta, path[-1])
        level = level.widened([*path, *others.values()])
        panels = {"before": level.panel(start), "after": level.panel(path[-1], path, blockers)}
        panels |= {title: level.panel(end) for title, end in others.items()}
        fault = "this property does not hold" if name in self.own else FAULTS[name]
        key = level.key
        if name == "mirrored" and others:
            key += "\n(The last panel is the mirrored move in the mirrored level, flipped back.)"
        return f"{name}: {fault}\n\n{titled(panels)}{key}\n\n{explanation}"

    def other_ends(self, name: str, start: Point, delta: Point, end: Point) -> dict[str, Point]:
        """The ends of the moves that a property compares this one with, by a title for each."""
        starts, length = np.array([start], np.int32), self._walked(delta)
        others: dict[str, PointArray] = {}
        if name == "mirrored":
            others = {"in a mirror": self._mirror_ends(starts, delta)}
        elif name == "splittable":
            splits = self._split_ends(starts, delta).items()
            others = {f"as {abs(n)} + {abs(length - n)}": ends for n, ends in splits}
        elif name == "reversible":
            others = {"and back": self._moves([end], along(self._axis, -length)).position}
        points = {title: (int(ends[0, 0]), int(ends[0, 1])) for title, ends in others.items()}
        return {title: at for title, at in points.items() if at != end or name == "reversible"}


def leaves_slope(
    steps: Iterable[tuple[Point, Point, Point]],
    slope: Sequence[Point],
    down: Point,
    can_step: Callable[[Point, Point], object],
) -> bool:
    """Whether the first of `steps` that ends in the air goes from `slope` to above it.

    A collider that turns off onto a platform, or into a cave under the slope, has taken another
    way. It is no fault of the rule if that way ends in a drop.
    """
    for at, _, to in steps:
        if can_step(to, down):
            ahead = dict(pairwise(slope)).get(at)
            return ahead is not None and gain(to, ahead, down) >= 0
    return False


def with_advice(name: str, story: str) -> Message:
    headline, newline, rest = story.partition("\n")
    return Message(headline, ADVICE.get(name, ""), newline, rest)


def _fails(holds: Property, *case: Any) -> bool:
    """A user's property may use assert, or return whether it holds."""
    try:
        answer = unwatched(holds, *case)
    except AssertionError:
        return True
    return answer is not None and not answer


def _differ(a: PointArray, b: PointArray) -> Flags:
    return np.asarray((a[:, 0] != b[:, 0]) | (a[:, 1] != b[:, 1]))
