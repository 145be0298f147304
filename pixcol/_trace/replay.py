"""Calls each path of a traced function again, with real numbers and the same answers.

It must ask the same questions, and end in the same way. That fails for code that treats a stand-in
unlike an int, as an array of NumPy's may.
"""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pixcol._base.types import Point
from pixcol._trace.questions import VARIABLES, AtLeast, Question, evaluate
from pixcol._trace.run import Bounds, Run

ACTS_DIFFERENTLY = (
    "it acts differently when it is called again with real numbers. Either it is not pure, "
    "or it treats the tracer's stand-ins unlike ints"
)


class Replay(Run):
    """Gives the answers of a finished run to a call with a real position and a real delta."""

    def __init__(self, first: Run, position: Point, delta: Point) -> None:
        super().__init__({}, first.down)
        self.arguments = position, delta
        fixed = {
            question: type(question)(question.at.fixed(position), *question[1:])
            for question in first.known
            if not isinstance(question, AtLeast)
        }
        self._answers = {fixed[question]: first.known[question] for question in fixed}
        self.expected = {fixed[question] for question, _ in first.path if question in fixed}
        # At this position, a fixed place may be the same as a relative one that had another answer.
        self.is_possible = all(self._answers[fixed[q]] == first.known[q] for q in fixed)

    def decide(self, question: Question) -> bool:
        if question not in self._answers:
            self.refuse(ACTS_DIFFERENTLY)
        return bool(self._answers[question])


def replay_of(run: Run) -> Replay | None:
    """A Replay at a position and a delta that lead down the path of `run`, if one is found."""
    conditions = tuple(step for step in run.path if isinstance(step[0], AtLeast))
    examples = _examples(tuple(run.bounds[name] for name in VARIABLES), conditions)
    replays = (Replay(run, (x, y), (dx, dy)) for x, y, dx, dy in examples)
    return next((replay for replay in replays if replay.is_possible), None)


@cache
def _offsets() -> NDArray[np.int64]:
    """A row for each of VARIABLES: first the smallest offsets, then a fixed draw of every size."""
    rng, shape = np.random.default_rng(0), (len(VARIABLES), 2048)
    drawn = rng.integers(-(1 << 17), 1 << 17, shape) >> rng.choice([0, 9, 12, 12, 14], shape)
    speeds = range(-16, 17)
    smallest = [
        *product((0, 1, -1), repeat=len(VARIABLES)),
        *((0, 0, n, sign * n) for sign in (1, -1) for n in speeds),
    ]
    return np.hstack([np.array(smallest).T, drawn])


@lru_cache(maxsize=1024)
def _examples(
    bounds: tuple[Bounds, ...], conditions: tuple[tuple[AtLeast, bool], ...]
) -> list[list[int]]:
    """Values of VARIABLES, within `bounds`, that meet `conditions`: a large set, and a small one.

    Large numbers show best where NumPy's types wrap round. The list is empty if none are found.
    """
    low, high = np.array(bounds).T[..., None]
    values = np.clip(np.clip([[3], [5], [0], [0]], low, high) + _offsets(), low, high)
    variables, fits = dict(zip(VARIABLES, values, strict=True)), np.ones(values.shape[1], bool)
    for (expression, value), holds in conditions:
        if not isinstance(expression, str):  # A condition on one variable is in its bounds.
            fits &= (evaluate(expression, variables) >= value) == holds
    if not (values := values[:, fits]).size:
        return []
    # The large one is negative where it can be, which an unsigned type cannot hold.
    largest = int(np.argmax((np.log1p(abs(values)) + (values < 0)).sum(axis=0)))
    return [values[:, i].tolist() for i in (largest, 0)]
