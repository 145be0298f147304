"""Uses a rule's tree to choose the top speed of a check, and to run the check in C."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TypeVar

from pixcol import Field, Rules
from pixcol._base.checks import integer
from pixcol._base.errors import Message, Option, add_note
from pixcol._base.types import Point, Rect, Rule
from pixcol._core import MAX_DELTA, to_point
from pixcol._trace.compiled import compile_for, runs_in_c
from pixcol._trace.purity import watched
from pixcol._trace.questions import AtLeast, Question, uses_position
from pixcol._trace.refusal import ImpureError, UntraceableError, name_of
from pixcol._trace.rule_tree import MAX_PATHS, Scope, trace_rule
from pixcol._trace.speeds import first_speeds, speed_tests, speed_tests_at
from pixcol.testing._positions import MAX_SPEED, free_chunks

T = TypeVar("T")

GIVE_A_TOP_SPEED = Message(
    "Give your game's top speed as ", Option("max_speed", text="max_speed"), "."
)

# Tracing one path takes about as long as 20 moves with a Python rule. So a trace that is given up
# at its limit has cost a small part of the time that the moves take anyway.
_MOVES_FOR_EACH_PATH = 100


def top_speed(
    rule: Rule, given: int | None, least: int, questions: Callable[[], Iterable[Question]]
) -> tuple[int, str]:
    """A speed that includes each at which the rule changes, given the `questions` that it asks.

    If the rule may act differently beyond that speed, the text says why. It starts with "it".
    """
    if given is not None:
        return integer(given, "max_speed", 1, MAX_SPEED), ""
    if type(rule) is Rules:  # It reads only the signs of the delta.
        return least, ""
    try:
        speeds = first_speeds(questions(), MAX_SPEED)
    except ImpureError:
        raise
    except UntraceableError as error:
        return least, str(error)
    top = max(least, *(speed for speed in speeds if speed <= MAX_SPEED))
    if speeds[-1] > MAX_SPEED:
        return top, f"it acts differently beyond {MAX_SPEED} px, the fastest that can be checked"
    return top, ""


def top_speed_in(field: Field, rule: Rule, region: Rect, given: int | None) -> tuple[int, str]:
    """`top_speed`, for verify and compare."""

    def at_each_start() -> set[AtLeast]:
        starts = (
            start for _, chunk in free_chunks(field, region, 4096) for start in chunk.tolist()
        )
        return {test for x, y in starts for test in speed_tests_at(rule, field, (x, y))}

    def tests() -> set[AtLeast]:
        tree = _traced(trace_rule, rule, field, MAX_DELTA, region[2] * region[3] * 81)
        found = speed_tests(tree.questions()) if tree else set()
        if tree and not any(uses_position(test.expression) for test in found):
            return found
        return watched(rule, at_each_start, (int,), field)

    with _if_pure(rule):
        return top_speed(rule, given, 4, tests)


def fastest_form(rule: Rule, field: Field, max_speed: int, region: Rect) -> Rule:
    """One that acts as `rule` does in `field`, for deltas up to `max_speed`. It may be `rule`."""
    moves = region[2] * region[3] * (2 * max_speed + 1) ** 2
    return rule if runs_in_c(rule) else _traced(compile_for, rule, field, max_speed, moves) or rule


def _traced(
    trace: Callable[[Rule, Scope, int], T], rule: Rule, field: Field, max_speed: int, moves: int
) -> T | None:
    """None if the rule cannot be traced, or if that is not worth while for so few `moves`."""
    scope = Scope(max_speed, tuple(field.level.sensors), field.collider, down=field.down)
    max_paths = min(MAX_PATHS, moves // _MOVES_FOR_EACH_PATH)
    with suppress(UntraceableError), _if_pure(rule):
        return trace(rule, scope, max_paths) if max_paths else None
    return None


def run_watched(rule: Rule, field: Field, job: Callable[..., T], *arguments: Any) -> T:
    """Runs a job that calls a rule which was not traced, and so is not known to be pure."""
    with _if_pure(rule):
        return watched(rule, lambda: job(*arguments), given=field)


@contextmanager
def _if_pure(rule: Rule) -> Iterator[None]:
    try:
        yield
    except ImpureError as error:
        advice = "Keep such state in your game, and check each rule that it chooses between."
        raise error.explained(f"{name_of(rule)} cannot be checked", advice) from None


def raise_rule_error(
    field: Field,
    rule: Rule,
    starts: Any,
    delta: Point,
    error: Exception,
    *,
    in_mirror: bool = False,
    must_be_free: bool = False,
) -> NoReturn:
    """Repeats the moves of a batch that raised `error`, to raise it with a note of the step."""

    def noting(field: Field, position: Point, direction: Point, delta: Point) -> Point:
        try:
            to = to_point(rule(field, position, direction, delta), "the rule's answer", True)
            if must_be_free and field.blocked(to):
                raise ValueError(
                    f"the answer of {name_of(rule)} must be a free position, but {to} is blocked; "
                    "to refuse a step, return the position that was given"
                )
            return to
        except Exception as raised:
            where = " of the mirrored level" if in_mirror else ""
            note = f"The rule was called at {position}{where}, with {direction=} and {delta=}."
            add_note(raised, note)
            raise

    field._move_many_checked(starts, delta, rule=noting)
    raise error
