"""The check that a traced function is pure: each path is called again with real numbers.

The second call gets the answers of the first. It must ask the same questions, and end in the same
way. That fails for a function that keeps state, and for code that treats a stand-in unlike an int.
"""

from __future__ import annotations

import gc
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixcol._base.types import Point
from pixcol._trace.questions import VARIABLES, AtLeast, Down, Question, evaluate
from pixcol._trace.refusal import USES_RANDOM, UntraceableError, current_user_line
from pixcol._trace.run import Bounds, Run

ACTS_DIFFERENTLY = (
    "it acts differently when it is called again with real numbers. Either it is not pure, "
    "or it treats the tracer's stand-ins unlike ints"
)
_SMALL_SPEED = 16
_OUTSIDE_WORLD = {  # what the functions of each module read
    "time": "a clock",
    "pygame.time": "a clock",
    "pygame.key": "the keyboard",
    "pygame.mouse": "the mouse",
    "pygame.event": "input events",
}


class _Answers:
    """What a finished run knows of the level, with each place fixed for one real start."""

    def __init__(self, run: Run, start: Point) -> None:
        fixed = {
            question: question._replace(at=question.at.fixed(start))
            for question in run.known
            if not isinstance(question, AtLeast)
        }
        self.known = {fixed[question]: run.known[question] for question in fixed}
        self.asked = {fixed[question] for question, _ in run.path if question in fixed}
        # At this start, a fixed place may be the same as a relative one that had another answer.
        self.agree = all(self.known[fixed[question]] == run.known[question] for question in fixed)


class Replay(Run):
    """Gives a finished run's answers to a call with a real position and a real delta."""

    def __init__(self, answers: _Answers, down: Down, position: Point, delta: Point) -> None:
        super().__init__({}, down)
        self.arguments, self._answers = (position, delta), answers

    def decide(self, question: Question) -> bool:
        if question not in self._answers.known:
            self.refuse(ACTS_DIFFERENTLY)
        return bool(self._answers.known[question])

    @property
    def asked_everything(self) -> bool:
        return self._answers.asked <= self.known.keys()


@contextmanager
def refusing_the_outside_world() -> Iterator[None]:
    """Looks out for clocks, dice and input, by which two calls in a row seldom differ."""
    found: list[UntraceableError] = []

    def note(_frame: object, event: str, called: Any) -> None:
        if event == "c_call":
            is_now = called.__self__ is datetime and called.__name__ in ("now", "utcnow", "today")
            if what := _OUTSIDE_WORLD.get("time" if is_now else called.__module__):
                reason = f"it reads {what}, so it is not pure"
                found.append(UntraceableError(reason, current_user_line()))
            elif isinstance(called.__self__, random.Random):
                found.append(UntraceableError(USES_RANDOM, current_user_line()))

    if sys.getprofile():  # The user's profiler has the one hook.
        yield
        return
    was_collecting = gc.isenabled()
    gc.disable()  # A finaliser or a callback of the collector may read a clock.
    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(None)
        if was_collecting:
            gc.enable()
    if found:
        raise found[0]


def replays_of(run: Run, at_each_speed: bool) -> Iterator[Replay]:
    """A Replay for each of a few positions and deltas that lead down the path of `run`."""
    conditions = tuple(step for step in run.path if isinstance(step[0], AtLeast))
    bounds = tuple(run.bounds[name] for name in VARIABLES)
    by_start: dict[Point, _Answers] = {}
    for x, y, dx, dy in _examples(bounds, conditions, at_each_speed):
        answers = by_start[x, y] = by_start.get((x, y)) or _Answers(run, (x, y))
        if answers.agree:
            yield Replay(answers, run.down, (x, y), (dx, dy))


@cache
def _offsets() -> NDArray[np.int64]:
    """A row for each of VARIABLES: first the smallest offsets, then a fixed draw of every size."""
    rng, shape = np.random.default_rng(0), (len(VARIABLES), 2048)
    drawn = rng.integers(-(1 << 17), 1 << 17, shape) >> rng.choice([0, 9, 12, 12, 14], shape)
    speeds = range(-_SMALL_SPEED, _SMALL_SPEED + 1)
    smallest = [
        *product((0, 1, -1), repeat=len(VARIABLES)),
        *((0, 0, n, sign * n) for sign in (1, -1) for n in speeds),
    ]
    return np.hstack([np.array(smallest).T, drawn])


@lru_cache(maxsize=1024)
def _examples(
    bounds: tuple[Bounds, ...], conditions: tuple[tuple[AtLeast, bool], ...], at_each_speed: bool
) -> list[list[int]]:
    """Values of VARIABLES, within `bounds`, that meet `conditions`: some small and some large.

    Python caches small ints and NumPy's narrow types wrap round, so a rule can behave differently
    near zero and far from it. `at_each_speed` adds deltas, so that every small dx and dy occurs, as
    `dx is DASH` is true only for one real int. The list is empty if the search finds none.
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
    chosen = {0, largest}
    for row in values[2:] if at_each_speed else ():
        speeds, first = np.unique(row, return_index=True)
        chosen.update(first[abs(speeds) <= _SMALL_SPEED].tolist())
    return [values[:, i].tolist() for i in sorted(chosen)]
