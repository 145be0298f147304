"""Finds how fast moves must be, to show everything that a rule does at any speed.

A rule can tell one speed from another only by comparing the delta with something. Tracing it with
no limit on the delta lists those comparisons. Deltas that give the same answers to all of them are
of one *kind*, and a check must include a delta of each kind.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from pixcol._base.types import Point, Rule
from pixcol._core import MAX_DELTA, Field, Rules, to_point
from pixcol._trace.questions import DIRECTIONS, AtLeast, Question, evaluate, variables_of
from pixcol._trace.refusal import UntraceableError, user_line
from pixcol._trace.rule_tree import Scope
from pixcol._trace.run import Abandoned, Run
from pixcol._trace.symbols import Symbol

_SIGN_TESTS = {AtLeast(name, value) for name in ("dx", "dy") for value in (0, 1)}
_MAX_PATHS_FOR_A_STEP = 2000


def speed_tests(questions: Iterable[Question]) -> set[AtLeast]:
    """The questions that are about the delta."""
    tests = (question for question in questions if isinstance(question, AtLeast))
    return {test for test in tests if variables_of(test.expression) & {"dx", "dy"}}


def first_speeds(questions: Iterable[Question], exact_up_to: int) -> list[int]:
    """For each kind of delta, the lowest speed at which it occurs, in rising order.

    A delta's speed is its length on its longer axis. Beyond `exact_up_to`, only speeds that are
    about 5% apart are tried, up to the greatest that a move can have.
    """
    if (tests := speed_tests(questions)) <= _SIGN_TESTS:
        return [1]
    far = np.geomspace(exact_up_to + 1, MAX_DELTA, 140).round().astype(np.int64)
    positive = np.concatenate([np.arange(1, exact_up_to + 1, dtype=np.int64), far])
    dx = np.concatenate([-positive, [0], positive])
    dy, variables = dx[:, None], {"dx": dx, "dy": dx[:, None]}
    # A move's first step is along its longer axis. Only that one is tried from every position.
    kinds = (abs(dx) >= abs(dy)).astype(np.int64)
    for expression, value in tests | _SIGN_TESTS:
        kinds = 2 * kinds + (evaluate(expression, variables) >= value)
        if kinds.max() > kinds.size:  # Renumber them, so that they can index an array.
            kinds = np.unique(kinds, return_inverse=True)[1].reshape(kinds.shape)
    lowest = np.full(kinds.max() + 1, MAX_DELTA + 1)
    np.minimum.at(lowest, kinds.ravel(), np.maximum(abs(dx), abs(dy)).ravel())
    return sorted(set(lowest[lowest <= MAX_DELTA].tolist()))


def speed_tests_at(rule: Rule, field: Field, position: Point) -> set[AtLeast]:
    """What a rule asks about the delta at one real position. Raises UntraceableError.

    This serves for a rule that has no tree, such as one that reads the level's tiles.
    """
    tests: set[AtLeast] = set()
    for direction in DIRECTIONS:
        scripts: list[list[bool]] = [[]]
        for script in scripts:
            run = _DeltaRun(direction, script)
            run.call(rule, field, position, direction)
            answers = [answer for _, answer in run.path]
            scripts += [[*answers[:i], True] for i in range(len(script), len(answers))]
            tests.update(question for question, _ in run.path)
            if len(scripts) > _MAX_PATHS_FOR_A_STEP:
                raise UntraceableError("it compares the delta in too many ways", None)
    return tests


class _DeltaRun(Run):
    """A call in which only the delta is a stand-in. It answers by `script`, and then with no."""

    def __init__(self, direction: Point, script: list[bool]) -> None:
        super().__init__(Scope(MAX_DELTA).bounds(direction))
        self._script = script

    def decide(self, question: AtLeast) -> bool:
        return len(self.path) < len(self._script) and self._script[len(self.path)]

    def stand_in_for(self, field: Field) -> _RealField:
        return _RealField(field)

    def call(self, rule: Rule, field: Field, position: Point, direction: Point) -> None:
        delta: Any = Symbol(self, (("dx", 1),)), Symbol(self, (("dy", 1),))
        try:
            with suppress(Abandoned):
                to_point(rule(field, position, direction, delta), "the rule's answer", True)
        except Exception as error:
            reason = f"it raises {type(error).__name__} when its delta is a stand-in"
            self.refusal = self.refusal or UntraceableError(reason, user_line(error))
        self.finished = True
        if self.refusal:
            raise self.refusal


class _RealField:
    """Takes the calls that hold a stand-in, and puts them to the field with real numbers."""

    def __init__(self, field: Field) -> None:
        self._field = field

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = getattr(self._field, name)
        return lambda at, *rest, **options: method(to_point(at, "position"), *rest, **options)

    def _call_rule(self, rule: Any, position: Any, direction: Point, delta: Any) -> Any:
        field, at = self._field, to_point(position, "position")
        if type(rule) is not Rules:
            return rule._trees[field.down].call(field, at, direction, delta)
        # Of the delta, a Rules reads only the sign at right angles to the step.
        x, y = direction
        less, same, more = (rule(field, at, direction, (x or n, y or n)) for n in (-1, 0, 1))
        sideways = delta[1] if x else delta[0]
        return same if less == same == more or sideways == 0 else less if sideways < 0 else more
