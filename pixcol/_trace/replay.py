"""The check that a traced function is pure: each path is called again with real numbers.

The second call gets the answers of the first. It must ask the same questions, and end in the same
way. That fails for a function that keeps state, and for code that treats a stand-in unlike an int.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pixcol._base.types import Point
from pixcol._trace.questions import VARIABLES, AtLeast, Place, Question, evaluate
from pixcol._trace.run import Bounds, Run

ACTS_DIFFERENTLY = (
    "it acts differently when it is called again with real numbers. Either it is not pure, "
    "or it treats the tracer's stand-ins unlike ints"
)


class Replay(Run):
    """Gives a finished run's answers to a call at this real position, with this real delta."""

    def __init__(self, run: Run, position: Point, delta: Point) -> None:
        super().__init__({}, run.down)
        self.arguments, self._run = (position, delta), run
        self._answers = [
            (self._fixed(question), answer)
            for question, answer in run.known.items()
            if not isinstance(question, AtLeast)
        ]
        self._answer_to = dict(self._answers)

    def _fixed(self, question: Question) -> Question:
        assert not isinstance(question, AtLeast)
        return question._replace(at=Place(*question.at.resolve(self.arguments[0]), True, True))

    @property
    def is_possible(self) -> bool:
        """It is not, if a fixed place is here the same as a relative one with another answer."""
        return all(self._answer_to[question] == answer for question, answer in self._answers)

    def decide(self, question: Question) -> bool:
        if question not in self._answer_to:
            self.refuse(ACTS_DIFFERENTLY)
        return bool(self._answer_to[question])

    @property
    def asked_everything(self) -> bool:
        questions = (question for question, _ in self._run.path)
        return all(isinstance(q, AtLeast) or self._fixed(q) in self.known for q in questions)


def replays_of(run: Run) -> Iterator[Replay]:
    """A Replay for each of a few positions and deltas that lead down the path of `run`."""
    conditions = tuple(step for step in run.path if isinstance(step[0], AtLeast))
    for x, y, dx, dy in _examples(tuple(run.bounds[name] for name in VARIABLES), conditions):
        if (replay := Replay(run, (x, y), (dx, dy))).is_possible:
            yield replay


@cache
def _offsets() -> NDArray[np.int64]:
    """A row for each of VARIABLES: first the smallest offsets, then a fixed draw of every size."""
    rng, shape = np.random.default_rng(0), (len(VARIABLES), 2048)
    drawn = rng.integers(-(1 << 17), 1 << 17, shape) >> rng.choice([0, 9, 12, 12, 14], shape)
    return np.hstack([np.array([*product((0, 1, -1), repeat=len(VARIABLES))]).T, drawn])


@lru_cache(maxsize=1024)
def _examples(
    bounds: tuple[Bounds, ...], conditions: tuple[tuple[AtLeast, bool], ...]
) -> list[list[int]]:
    """Values of VARIABLES, within `bounds`, that meet `conditions`: some small and some large.

    Python caches small ints and NumPy's narrow types wrap round, so a rule can behave differently
    near zero and far from it. The list is empty if the search finds none.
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
    return [values[:, i].tolist() for i in sorted({0, largest})]
