"""Lets verify and compare run a user's rule compiled, and still report the rule's own errors."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NoReturn

from pixcol import Field
from pixcol._base.errors import add_note
from pixcol._base.types import Point, Rule
from pixcol._core import to_point
from pixcol._trace.compiled import compile_for, runs_in_c
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol._trace.rule_tree import MAX_PATHS, Scope

# Tracing one path takes about as long as 20 moves with a Python rule. So a trace that is given up
# at its limit has cost a small part of the time that the moves take anyway.
_MOVES_FOR_EACH_PATH = 100


def paths_worth_tracing(moves: int) -> int:
    return min(MAX_PATHS, moves // _MOVES_FOR_EACH_PATH)


def fastest_form(rule: Rule, field: Field, max_speed: int, moves: int) -> Rule:
    """A rule that acts as `rule` does in `field`, for deltas up to `max_speed`. It may be `rule`.

    `moves` is roughly how many moves it will make.
    """
    max_paths = paths_worth_tracing(moves)
    if max_paths and not runs_in_c(rule):
        scope = Scope(
            max_speed, tuple(field.level.sensors), field.collider, down=field.down, field=field
        )
        with suppress(UntraceableError):
            return compile_for(rule, scope, max_paths=max_paths)
    return rule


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
