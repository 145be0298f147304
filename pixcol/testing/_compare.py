"""Finds where two rules disagree."""

from __future__ import annotations

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import final

import numpy as np
from numpy.typing import NDArray

from pixcol import Field
from pixcol._base.checks import check_field, integer
from pixcol._base.errors import refusal
from pixcol._base.progress import Progress
from pixcol._base.types import Point, PointArray, Rect, Rule
from pixcol._core import check_rule
from pixcol._storage import State, attributes, load_array, save_array, store, store_keywords
from pixcol._trace.compiled import runs_in_c
from pixcol._trace.refusal import name_of
from pixcol.testing._positions import deltas_up_to, for_each_chunk, region_for
from pixcol.testing._scene_level import SceneLevel, titled
from pixcol.testing._shrink import shrink
from pixcol.testing._tracing import (
    GIVE_A_TOP_SPEED,
    fastest_form,
    raise_rule_error,
    run_watched,
    top_speed_in,
)

# For each kind of disagreement, how many moves show it, and the start of one. The key is the
# delta's index, then how far the first rule moves in x and y, then how far the second does.
Kinds = dict[tuple[int, ...], tuple[int, Point]]


@final
@dataclass(frozen=True, repr=False)
class Difference:
    """One way in which two rules disagree. Print it to see a drawing.

    Attributes
    ----------
    position : (int, int)
        Where one such move starts.
    delta : (int, int)
        The move, in pixels.
    first, second : (int, int)
        Where that move ends under the first rule, and under the second.
    count : int
        The number of moves by `delta` in which each rule moves the collider as it does in this one.
    drawing : str
        A text drawing of the start and of both ends.
    """

    position: Point
    delta: Point
    first: Point
    second: Point
    count: int
    drawing: str

    def __repr__(self) -> str:
        ends = f"from {self.position} by {self.delta}: {self.first} or {self.second}"
        more = f", and {self.count - 1:,} more like it" if self.count > 1 else ""
        return f"{ends}{more}\n{self.drawing}"


@final
@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found. Print it to read it, or draw it with `pixcol.viz.heat_map`.

    Attributes
    ----------
    field : Field
        The field in which the rules were compared.
    counts : ndarray of int32
        `counts[y, x]` is the number of moves that end differently, of those that start at
        `(x - origin[0], y - origin[1])`.
    origin : (int, int)
        The column and row of `counts` that stand for the position (0, 0).
    moves : int
        The number of moves that were tried.
    cases : tuple of Difference
        Examples of disagreement, the shortest move first.
    """

    field: Field
    counts: NDArray[np.int32]
    origin: Point
    moves: int
    cases: tuple[Difference, ...]

    @property
    def differing(self) -> int:
        """The number of moves that end at different positions under the two rules."""
        return int(self.counts.sum())

    def __repr__(self) -> str:
        headline = f"{self.differing:,} of {self.moves:,} moves end differently"
        return "\n\n".join([headline, *map(repr, self.cases)])


def compare(
    field: Field,
    first: Rule,
    second: Rule,
    *,
    max_speed: int | None = None,
    region: Rect | None = None,
    cases: int = 5,
    executor: Executor | None = None,
    progress: Progress = True,
) -> Comparison:
    """Find the moves that end differently under two rules, from every free position of a level.

    Parameters
    ----------
    field : Field
        The level and the collider, from `level.field(collider)`.
    first, second : Rule
        The rules to compare.
    max_speed : int, optional
        Every delta of up to this many pixels on each axis is tried. It is at most 64. The default
        is 4, or more if either rule acts differently at a higher speed.
    region : (x, y, width, height), optional
        The start positions to try, as for `verify`.
    cases : int, default 5
        The number of examples to keep, at most 1,000.
    executor : concurrent.futures.Executor, optional
        Shares the work out, as for `verify`.
    progress : bool or function, default True
        Whether to show a progress bar after a second; or a function to call with `(done, total)`.

    Returns
    -------
    Comparison

    Raises
    ------
    ValueError
        If the region is too large, or a rule is not pure or returns a blocked position. Without
        `max_speed`, also if no speed up to 64 is known to show all that the rules do.

    Examples
    --------
    >>> from pixcol import Level, Mask, Rules
    >>> from pixcol.testing import compare
    >>> field = Level(Mask.from_text("..##\\n..##\\n####")).field(Mask.box(1, 1))
    >>> case = compare(field, Rules(step_up=1), Rules(step_up=2)).cases[0]
    >>> case.position, case.delta, case.first, case.second
    ((1, 1), (1, 0), (1, 1), (2, -1))
    """
    region = region_for(check_field(field), region)
    cases, rules = integer(cases, "cases", 0, 1000), (first, second)
    counts, moves = np.zeros(region[:1:-1], np.int32), 0
    kinds: Kinds = {}
    for name, rule in zip(("first", "second"), rules, strict=True):
        try:
            check_rule(rule)
        except TypeError as error:
            raise TypeError(str(error).replace("rule", name, 1)) from None
    max_speed = max(_top_speed(rule, field, region, max_speed) for rule in rules)
    deltas = deltas_up_to(max_speed)
    fast = [fastest_form(rule, field, max_speed, region) for rule in rules]
    job = partial(_compare_chunk, field, list(zip(rules, fast, strict=True)), deltas)
    in_python = not all(map(runs_in_c, fast))
    for rule in (rule for rule in fast if not runs_in_c(rule)):
        job = partial(run_watched, rule, field, job)
    for points, (differing, found) in for_each_chunk(
        job, field, region, in_python, executor, progress
    ):
        counts[points[:, 1] - region[1], points[:, 0] - region[0]] = differing
        moves += len(points) * len(deltas)
        for kind, (count, position) in found.items():
            earlier, position = kinds.get(kind, (0, position))
            kinds[kind] = earlier + count, position
    smallest = sorted(kinds, key=lambda kind: (kind[0], sum(map(abs, kind[1:])), kind))[:cases]
    shown = (_difference(field, rules, deltas[kind[0]], *kinds[kind]) for kind in smallest)
    return Comparison(field, counts, (-region[0], -region[1]), moves, tuple(shown))


def _top_speed(rule: Rule, field: Field, region: Rect, max_speed: int | None) -> int:
    top, uncovered = top_speed_in(field, rule, region, max_speed)
    if uncovered:
        headline = f"{name_of(rule)} cannot be compared at every speed, because {uncovered}\n"
        raise refusal(headline, GIVE_A_TOP_SPEED)
    return top


def _compare_chunk(
    field: Field, rules: list[tuple[Rule, Rule]], deltas: list[Point], starts: PointArray
) -> tuple[NDArray[np.int32], Kinds]:
    differing, kinds = np.zeros(len(starts), np.int32), {}
    for index, delta in enumerate(deltas):
        offsets = np.hstack([_ends(field, *forms, starts, delta) - starts for forms in rules])
        rows = np.flatnonzero((offsets[:, :2] != offsets[:, 2:]).any(axis=1))
        differing[rows] += 1
        found = np.unique(offsets[rows], axis=0, return_index=True, return_counts=True)
        for kind, first, count in zip(*(part.tolist() for part in found), strict=True):
            x, y = starts[rows[first]].tolist()
            kinds[(index, *kind)] = count, (x, y)
    return differing, kinds


def _ends(field: Field, rule: Rule, fast: Rule, starts: PointArray, delta: Point) -> PointArray:
    try:
        return field.move_many(starts, delta, rule=fast).position
    except Exception as error:
        batch_error = error
    raise_rule_error(field, rule, starts, delta, batch_error, must_be_free=True)


def _difference(
    field: Field, rules: tuple[Rule, Rule], delta: Point, count: int, position: Point
) -> Difference:
    def ends(field: Field, start: Point) -> list[Point]:
        return [field.move(start, delta, rule=rule).position for rule in rules]

    def happens(level: SceneLevel, start: Point) -> bool:
        return np.array_equal(
            np.subtract(ends(level.field, start), start), np.subtract(real, position)
        )

    real = ends(field, position)
    small = shrink(field, [position, *real], happens)
    level, start = small or (SceneLevel.around(field, [position, *real], 2), position)
    shown = [start, *(ends(level.field, start) if small else real)]
    drawing = titled(dict(zip(("before", "first", "second"), map(level.panel, shown), strict=True)))
    return Difference(position, delta, real[0], real[1], count, drawing + level.key)


def _save_comparison(comparison: Comparison) -> State:
    state = attributes("field", "origin", "moves", "cases")(comparison)
    return state | {"counts": save_array(comparison.counts)}


def _load_comparison(state: State) -> Comparison:
    state = state | {"counts": load_array(state["counts"])}
    return Comparison(**state)


store(Comparison, 1, _save_comparison, _load_comparison)
store_keywords(Difference, 1, "position", "delta", "first", "second", "count", "drawing")
