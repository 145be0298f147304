"""Finds every path through a rule, by running it once for each combination of answers."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pixcol._base.types import Point, Rule
from pixcol._core import MAX_DELTA, MAX_SENSORS, Field, Move, Sweep
from pixcol._model.mask import Mask
from pixcol._trace.purity import watched
from pixcol._trace.questions import (
    DIRECTIONS,
    DOWN,
    START,
    Blocked,
    Down,
    Expression,
    Place,
    Question,
    evaluate,
    uses_position,
)
from pixcol._trace.refusal import SourceLine, UntraceableError, user_line
from pixcol._trace.replay import ACTS_DIFFERENTLY, replay_of
from pixcol._trace.run import ANYWHERE, Abandoned, Bounds, Run
from pixcol._trace.sensors import SensorList
from pixcol._trace.stand_ins import StandInField
from pixcol._trace.symbols import Symbol
from pixcol._trace.tree import Branch, Raises, Result, Tree, TreeBuilder

MAX_PATHS = 50_000
MAX_TOTAL_QUESTIONS = 3_000_000
_MAX_SPEED_FOR_SETS = 128  # Up to this speed, the tracer knows which deltas lead down each path.
_RUNS_IN_A_BATCH = 1000
_STOOD_IN_FOR = int, Field, Move, Sweep, frozenset
_ASKS_DIFFERENTLY = "it asks other questions when it is called again, so it is not pure"
_ANY_OTHER = "any other"  # the name of a sensor that the rule does not ask about by name

Script: TypeAlias = list[tuple[Question, bool]]
Outcome: TypeAlias = Place | Exception  # what one call returned or raised


@dataclass(frozen=True)
class Scope:
    """What the tree must be right for. The defaults mean everything, for one `down`."""

    max_speed: int | None = None  # If given, also only deltas that a move by them can pass.
    sensors: tuple[str, ...] | None = None
    collider: Mask | None = None
    may_use_position: bool = True
    down: Down = DOWN
    may_raise: bool = False  # The caller finds out whether a move can reach each Raises leaf.

    def bounds(self, direction: Point) -> dict[Expression, Bounds]:
        speed = self.max_speed or MAX_DELTA
        ranges = {1: (1, speed), -1: (-speed, -1), 0: (-speed, speed)}
        dx, dy = (ranges[sign if self.max_speed else 0] for sign in direction)
        return {"x": ANYWHERE, "y": ANYWHERE, "dx": dx, "dy": dy}


def trace_rule(rule: Rule, scope: Scope, max_paths: int = MAX_PATHS) -> Tree:
    """The tree that is exactly the rule, within `scope`. Raises UntraceableError.

    An exception that the rule raises only where no move would call it becomes a Raises leaf.
    """
    return _Tracer(rule, scope, max_paths).tree()


def trace_with_its_sensors(rule: Rule, scope: Scope) -> tuple[Tree, Scope]:
    """Like `trace_rule`, but first adds each sensor that the rule asks about to the scope's.

    If the rule asks whether it touches any other sensor, one more is added to stand for those. If
    it reads the whole set, the scope must list some, as nothing shows which names matter.
    """
    names = dict.fromkeys(scope.sensors or ())
    while True:
        tracer = _Tracer(rule, wider := replace(scope, sensors=tuple(names)), MAX_PATHS)
        tree, notes = tracer.tree(), tracer.sensors
        assert notes
        if notes.reads_all and not scope.sensors:
            reason = f"{notes.reads_all.reason}, or list the sensors of your levels"
            raise UntraceableError(reason, notes.reads_all.line)
        names |= dict.fromkeys(sorted(notes.named - {"solid", "one_way"}))  # No sensor has these.
        if notes.asks_for_others:
            names[_ANY_OTHER] = None
        if len(names) > MAX_SENSORS:
            raise UntraceableError(f"it asks about more than {MAX_SENSORS} sensors", None)
        if tuple(names) == wider.sensors:
            return tree, wider


class _Tracer:
    def __init__(self, rule: Rule, scope: Scope, max_paths: int) -> None:
        self.rule, self.scope, self.max_paths = rule, scope, max_paths
        self.sensors = None if scope.sensors is None else SensorList(scope.sensors)
        self.builder, self.roots = TreeBuilder(), list[int]()
        self.paths = self.questions = 0
        code = getattr(rule, "__code__", None) or getattr(rule.__call__, "__code__", None)
        self.first_line = code and SourceLine(code.co_filename, code.co_firstlineno)

    def tree(self) -> Tree:
        """Watching slows a call, so the runs are watched in batches, and their replays are not."""
        runs = self._runs()
        while len(self.roots) < len(DIRECTIONS):
            batch = watched(self.rule, lambda: [*islice(runs, _RUNS_IN_A_BATCH)], _STOOD_IN_FOR)
            for finished in batch:
                self._replay(*finished)
        return Tree(tuple(self.builder.nodes), tuple(self.roots))

    def _runs(self) -> Iterator[tuple[Run, Point, Outcome]]:
        for direction in DIRECTIONS:  # A loop without a bound shows at once in one of these.
            self._run(direction, [], True)
            self._run(direction, [], False)
        for direction in DIRECTIONS:
            yield from self._runs_towards(direction)

    def _runs_towards(self, direction: Point) -> Iterator[tuple[Run, Point, Outcome]]:
        """Goes depth first. Each run repeats the last one up to its last untried answer."""
        script: Script = []
        other_sides: list[int | None] = []  # for each answer, the finished subtree of the opposite
        while True:
            run, outcome = self._run(direction, script, True)
            self._count(run)
            yield run, direction, outcome
            node = self.builder.add(self._leaf(run, direction, outcome))
            script = list(run.path)
            other_sides += [None] * (len(script) - len(other_sides))
            while script and (other := other_sides[-1]) is not None:
                (question, answer), _ = script.pop(), other_sides.pop()
                yes, no = (node, other) if answer else (other, node)
                node = self.builder.add(Branch(question, yes, no))
            if not script:
                self.roots.append(node)
                return
            script[-1], other_sides[-1] = (script[-1][0], not script[-1][1]), node

    def _run(self, direction: Point, script: Script, is_open: bool) -> tuple[Run, Outcome]:
        run = _ScriptedRun(self.scope, direction, script, is_open)
        outcome = self._call(run, run.start, direction, run.delta)
        if len(run.path) < len(script):
            raise UntraceableError(_ASKS_DIFFERENTLY, self.first_line)
        return run, outcome

    def _call(self, run: Run, position: Any, direction: Point, delta: Any) -> Outcome:
        field: Any = StandInField(run, self.sensors, self.scope.collider)
        outcome: Outcome = START
        returned = False
        try:
            # As in a real move, the direction is a new tuple, so it never `is` another.
            answer = self.rule(field, position, (direction[0], direction[1]), delta)
            returned = not run.refusal
            outcome = run.place(answer, "the rule's answer", True)
        except Abandoned:
            pass
        except UntraceableError:
            raise
        except Exception as error:
            outcome = error
            if _is_worded_by_pytest(error):
                run.refusal = None  # It calls repr on the stand-ins, and ignores what that raises.
        finally:
            run.finished = True
        if run.refusal:
            raise UntraceableError(run.refusal.reason, self.first_line) if returned else run.refusal
        return outcome

    def _count(self, run: Run) -> None:
        self.paths, self.questions = self.paths + 1, self.questions + run.asked
        if self.paths > self.max_paths or self.questions > MAX_TOTAL_QUESTIONS:
            raise UntraceableError(
                f"it has too many paths: the limit is {self.max_paths:,} combinations of answers, "
                f"with {MAX_TOTAL_QUESTIONS:,} questions in all. Ask only what the step needs",
                self.first_line,
            )

    def _replay(self, run: Run, direction: Point, outcome: Outcome) -> None:
        if not (replay := replay_of(run)):
            return
        position, delta = replay.arguments
        real = self._call(replay, position, direction, delta)
        if type(real) is not type(outcome):
            error = outcome if isinstance(outcome, Exception) else real
            assert isinstance(error, Exception)
            raise UntraceableError(ACTS_DIFFERENTLY, self._line_of(error)) from error
        if isinstance(outcome, Place) and (
            real != outcome.fixed(position) or replay.expected - replay.known.keys()
        ):
            raise UntraceableError(ACTS_DIFFERENTLY, self.first_line)

    def _leaf(self, run: Run, direction: Point, outcome: Outcome) -> Result | Raises:
        if isinstance(outcome, Place):
            return Result(outcome, outcome == START or run.known.get(Blocked(outcome)) is False)
        reason = f"it raises {type(outcome).__name__}{_text_of(outcome)} on some level"
        along = run.bounds["dx" if direction[0] else "dy"]
        in_a_move = max(sum(direction) * speed for speed in along) > 0
        if in_a_move and not run.known.get(Blocked(START)) and not self.scope.may_raise:
            self._replay(run, direction, outcome)  # A stand-in may be to blame.
            raise UntraceableError(reason, self._line_of(outcome)) from outcome
        return Raises(str(UntraceableError(reason, self._line_of(outcome))))

    def _line_of(self, error: Exception) -> SourceLine | None:
        return user_line(error) or self.first_line


@lru_cache(maxsize=8)
def _deltas_within(dx: Bounds, dy: Bounds) -> NDArray[np.int64]:
    """A row of dx and a row of dy, with a column for each delta."""
    return np.mgrid[dx[0] : dx[1] + 1, dy[0] : dy[1] + 1].reshape(2, -1).astype(np.int64)


class _ScriptedRun(Run):
    """Gives the answers of `script`. After those, the level is all open, or else all blocked."""

    def __init__(self, scope: Scope, direction: Point, script: Script, is_open: bool) -> None:
        super().__init__(scope.bounds(direction), scope.down)
        self.may_use_position = scope.may_use_position
        self.script, self.is_open = script, is_open
        self.delta = Symbol(self, (("dx", 1),)), Symbol(self, (("dy", 1),))
        are_few = (scope.max_speed or MAX_DELTA) <= _MAX_SPEED_FOR_SETS
        self._deltas = _deltas_within(self.bounds["dx"], self.bounds["dy"]) if are_few else None

    def at_least(self, expression: Expression, value: int) -> bool:
        """Bounds alone would miss that `dy > dx` and `dx > 0` leave no room for `dy == 0`."""
        low, high = self.bounds_of(expression)
        if self._deltas is None or not low < value <= high or uses_position(expression):
            return super().at_least(expression, value)
        holds = evaluate(expression, {"dx": self._deltas[0], "dy": self._deltas[1]}) >= value
        if (count := np.count_nonzero(holds)) in (0, len(holds)):
            self.bounds[expression] = (value, high) if count else (low, value - 1)
        answer = super().at_least(expression, value)
        self._deltas = self._deltas.compress(holds == answer, axis=1)
        return answer

    def decide(self, question: Question) -> bool:
        if len(self.path) >= len(self.script):
            return self.is_open != isinstance(question, Blocked)
        expected, answer = self.script[len(self.path)]
        if question != expected:
            self.refuse(_ASKS_DIFFERENTLY)
        return answer


def _is_worded_by_pytest(error: Exception) -> bool:
    """pytest rewrites each `assert` of a test file, with code that uses this global."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return type(error) is AssertionError and "@pytest_ar" in frame.f_globals


def _text_of(error: Exception) -> str:
    """Its message, unless that holds a stand-in."""
    is_text = (
        len(error.args) == 1 and type(error.args[0]) is str and not _is_worded_by_pytest(error)
    )
    return f" ({error.args[0]})" if is_text else ""
