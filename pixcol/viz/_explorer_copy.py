"""Writes the explorer's case as a scene test that is small enough to read."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pixcol.testing import Explanation

# A scene has a character for each pixel, so a case of many steps is cut down to this range.
_MAX_STEPS, _MIN_STEPS = 48, 6
_MAX_COLUMNS = 100


def scene_test(explanation: Explanation, shown: int | None) -> str:
    """The test of the whole case if that is small, and otherwise of the steps up to step `shown`.

    If `shown` is None, the part ends just after the last step that was blocked, or else at the end.
    A part is a new sweep or move, so its line and its delta differ from those of the whole. The
    longest part that still ends at the same position is preferred.
    """
    total = sum(map(abs, explanation.delta))
    steps = explanation.steps[:total]  # Any later ones only look for walls.
    if len(steps) <= _MAX_STEPS:
        whole = explanation.as_test()
        if _fits(whole) or len(steps) <= _MIN_STEPS:
            return whole
    if shown is None:
        blocked = [number for number, step in enumerate(steps, 1) if step.blocked_by]
        shown = blocked[-1] + _MIN_STEPS // 2 if blocked else len(steps)
    last = min(max(shown, _MIN_STEPS), len(steps))
    for first in range(max(last - _MAX_STEPS, 0), last - _MIN_STEPS + 1):
        delta = np.sum([step.direction for step in steps[first:last]], axis=0).tolist()
        part = replace(explanation, delta=tuple(delta))._again(
            explanation.field, steps[first].position
        )
        if part.path[-1] == steps[last - 1].result and _fits(part.as_test()):
            break
    kind = "sweep" if explanation.rule is None else "move"
    span = f"steps {first + 1} to {last}"
    return f"# The whole {kind} is too long to draw. This one covers its {span}.\n{part.as_test()}"


def _fits(source: str) -> bool:
    return max(map(len, source.splitlines())) <= _MAX_COLUMNS
