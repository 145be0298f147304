"""Chooses the top speed of a check, so that it includes every speed at which the rule changes."""

from __future__ import annotations

from collections.abc import Callable, Set
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from pixcol import Field, Rules
from pixcol._base.checks import integer
from pixcol._base.errors import Message, Option
from pixcol._base.types import Rect, Rule
from pixcol._core import MAX_DELTA
from pixcol._trace.questions import AtLeast, uses_position
from pixcol._trace.refusal import UntraceableError
from pixcol._trace.rule_tree import Scope, trace_rule, trace_with_its_sensors
from pixcol._trace.speeds import first_speeds, speed_tests, speed_tests_at
from pixcol.testing._positions import MAX_SPEED, free_chunks
from pixcol.testing._tracing import paths_worth_tracing

_LEAST_ON_A_LEVEL, _LEAST_FOR_A_PROOF = 4, 16

GIVE_A_TOP_SPEED = Message(
    "Give your game's top speed as ", Option("max_speed", text="max_speed"), "."
)


class Speeds(NamedTuple):
    top: int
    uncovered: str = ""  # why the rule may act differently beyond `top`, starting with "it"


def speeds_on_level(rule: Rule, field: Field, region: Rect, max_speed: int | None) -> Speeds:
    """For verify and compare."""

    def tests() -> set[AtLeast]:
        sensors, moves = tuple(field.level.sensors), region[2] * region[3] * 81
        scope = Scope(MAX_DELTA, sensors, field.collider, down=field.down, may_raise=True)
        with suppress(UntraceableError):
            found = speed_tests(trace_rule(rule, scope, paths_worth_tracing(moves)).questions())
            if not any(uses_position(test.expression) for test in found):
                return found
        starts = (
            (x, y) for _, chunk in free_chunks(field, region, 4096) for x, y in chunk.tolist()
        )
        return {test for start in starts for test in speed_tests_at(rule, field, start)}

    return _speeds(rule, max_speed, _LEAST_ON_A_LEVEL, tests)


def speeds_for_proof(rule: Rule, scope: Scope) -> Speeds:
    def tests() -> set[AtLeast]:
        any_speed = replace(scope, max_speed=MAX_DELTA, may_raise=True)
        return speed_tests(trace_with_its_sensors(rule, any_speed)[0].questions())

    return _speeds(rule, scope.max_speed, _LEAST_FOR_A_PROOF, tests)


def _speeds(rule: Rule, given: int | None, least: int, tests: Callable[[], Set[AtLeast]]) -> Speeds:
    if given is not None:
        return Speeds(integer(given, "max_speed", 1, MAX_SPEED))
    if type(rule) is Rules:  # It reads only the signs of the delta.
        return Speeds(least)
    try:
        speeds = first_speeds(tests(), MAX_SPEED)
    except UntraceableError as error:
        return Speeds(least, str(error))
    top = max(least, *(speed for speed in speeds if speed <= MAX_SPEED))
    if speeds[-1] > MAX_SPEED:
        return Speeds(
            top, f"it acts differently beyond {MAX_SPEED} px, the fastest that can be checked"
        )
    return Speeds(top)
