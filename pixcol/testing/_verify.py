"""Checks a rule from every position of one level, with every delta."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import partial

import numpy as np

from pixcol import Field
from pixcol._base.checks import check_field
from pixcol._base.progress import Progress
from pixcol._base.types import Point, PointArray, Rect, Rule
from pixcol._trace.stand_ins import DEFAULT_RULE
from pixcol.testing._positions import deltas_up_to, for_each_chunk, region_for
from pixcol.testing._properties import Checker, Property
from pixcol.testing._report import Report, describe_failure
from pixcol.testing._tracing import run_watched, top_speed_in

__tracebackhide__ = True

Example = tuple[int, Point]  # the index of a delta, and a start position


def verify(
    field: Field,
    *,
    rule: Rule = DEFAULT_RULE,
    max_speed: int | None = None,
    region: Rect | None = None,
    never_inside: bool = True,
    never_through: bool = True,
    mirrored: bool = True,
    splittable: bool = True,
    reversible: bool = False,
    keeps_ground: bool = False,
    makes_progress: bool = False,
    properties: Mapping[str, Property] | None = None,
    detour: int = 1,
    fail_fast: bool = False,
    executor: Executor | None = None,
    progress: Progress = True,
) -> Report:
    """Check a movement rule on one level, from every free position and with every delta.

    A rule written in Python must be pure: it may change nothing outside itself, and may not use a
    clock, input, files, random numbers, or compiled libraries other than NumPy and pygame. It is
    compiled first if it can be traced, which only saves time. To check a rule on every level at
    once, use `prove`.

    Parameters
    ----------
    field : Field
        The level and the collider, from `level.field(collider)`.
    rule : Rule, default Rules()
        The rule to check.
    max_speed : int, optional
        Every delta of up to this many pixels on each axis is tried. It is at most 64. The default
        is 4, or more if the rule acts differently at a higher speed. If no speed up to 64 is known
        to show all that the rule does, the report is not `ok` until you give your game's top speed.
    region : (x, y, width, height), optional
        The start positions to try, at most 2^26 of them. The default is every position at which
        the collider's bounding box overlaps or touches that of the level and its solids.
    never_inside : bool, default True
        Check that no step leaves the collider inside anything solid.
    never_through : bool, default True
        Check that no step carries the collider through anything solid.
    mirrored : bool, default True
        Check that left and right behave alike: mirroring the level, the collider and the move
        about x = 0 gives the mirrored result.
    splittable : bool, default True
        Check that a horizontal move ends at the same position when it is split into two. Turn this
        off for a rule that is meant to depend on speed, such as a dash.
    reversible : bool, default False
        Check that after walking up a slope, the opposite move returns to the start. A fork, as
        where a platform meets a slope, breaks this, so `prove` finds that even `Rules()` does.
    keeps_ground : bool, default False
        Check that the collider stays on the ground down any slope that it can walk up. At a fork
        it may take the other branch, even if that ends in a drop.
    makes_progress : bool, default False
        Check that no step goes backwards, and that a step which nothing blocks gains ground.
        Without this, a rule that never moves passes.
    properties : dict of str to function, optional
        Properties of your own, by name. Each is called as `function(field, position, delta, move)`,
        and either uses `assert` or returns whether the property holds.
    detour : int, default 1
        For `never_through`, a clear route must join each step's start to its end. The route may
        leave the rectangle that contains both by this many pixels.
    fail_fast : bool, default False
        Stop at the first start position from which a property breaks, going row by row.
    executor : concurrent.futures.Executor, optional
        Shares the work out, over a process pool or Dask's `client.get_executor()`, for example.
        The rule must then be picklable.
    progress : bool or function, default True
        Whether to show a progress bar after a second; or a function to call with `(done, total)`.

    Returns
    -------
    Report
        In a test, call its `assert_ok`.

    Raises
    ------
    ValueError
        If the rule is not pure, the region is too large, or the collider fits nowhere in it. An
        exception that the rule raises is passed on, with a note of the step at which that happened.

    Examples
    --------
    >>> from pixcol import Level, Mask, Rules
    >>> from pixcol.testing import verify
    >>> field = Level(Mask.from_text("....\\n..##\\n####")).field(Mask.box(1, 1))
    >>> verify(field, rule=Rules(step_up=2)).ok
    True
    >>> verify(field, rule=Rules(step_down=0), keeps_ground=True).failures[0].property
    'keeps_ground'
    """
    region = region_for(check_field(field), region)
    checker = Checker(
        field,
        rule=rule,
        never_inside=never_inside,
        never_through=never_through,
        mirrored=mirrored,
        splittable=splittable,
        reversible=reversible,
        keeps_ground=keeps_ground,
        makes_progress=makes_progress,
        properties=properties,
        detour=detour,
    )
    max_speed, uncovered = top_speed_in(field, rule, region, max_speed)
    deltas = deltas_up_to(max_speed)
    checker.compile(max_speed, region)
    names = (*checker.built_in, *checker.own)
    counts: Counter[str] = Counter()
    examples: dict[str, Example] = {}
    positions = 0
    job = partial(_check_chunk, checker, deltas, fail_fast)
    if not checker.is_compiled:
        job = partial(run_watched, rule, field, job)
    in_python = bool(checker.own) or not checker.is_compiled
    with closing(for_each_chunk(job, field, region, in_python, executor, progress)) as chunks:
        for _, (tried, found) in chunks:
            positions += tried
            for name, (count, example) in found.items():
                counts[name] += count
                examples[name] = min(examples.get(name, example), example)
            if fail_fast and found:
                break
    if not positions:
        raise ValueError(
            f"the collider has no free position in {region}, so nothing can be verified"
        )
    failures = tuple(
        describe_failure(checker, name, counts[name], examples[name][1], deltas[examples[name][0]])
        for name in names
        if counts[name]
    )
    is_complete = not uncovered and not (fail_fast and failures)
    undecided = () if is_complete else tuple(name for name in names if not counts[name])
    moves = positions * len(deltas)
    return Report(positions, moves, names, failures, max_speed, "", undecided, uncovered)


def _check_chunk(
    checker: Checker, deltas: list[Point], fail_fast: bool, starts: PointArray
) -> tuple[int, dict[str, tuple[int, Example]]]:
    """The number of starts tried, and for each broken property, how often and its shortest move.

    With `fail_fast`, that is only for the first start that breaks any property.
    """
    found: dict[str, tuple[int, Example]] = {}
    for index, delta in enumerate(deltas):
        for name, bad in checker.check(starts, delta).items():
            if (rows := np.flatnonzero(bad[: len(starts)])).size:
                x, y = starts[rows[0]].tolist() if fail_fast else min(starts[rows].tolist())
                if fail_fast:
                    found, starts, rows = {}, starts[: rows[0]], rows[:1]
                count, example = found.get(name, (0, (index, (x, y))))
                found[name] = count + len(rows), example
    if fail_fast and found:  # `starts` has been cut to those before the one that broke.
        return len(starts) + 1, found
    return len(starts), found
