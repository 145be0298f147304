"""What a traced function can ask about the level, its position and the delta."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from pixcol._base.types import Point

RIGHT, LEFT, DOWN, UP = DIRECTIONS = (1, 0), (-1, 0), (0, 1), (0, -1)

Down: TypeAlias = Point | None
DOWNS: tuple[Down, ...] = (*DIRECTIONS, None)  # each value of `Field.down`, in the core's order


def opposite(direction: Point) -> Point:
    return -direction[0], -direction[1]


Expression: TypeAlias = "int | str | tuple[str, Expression, Expression]"
"""A number, a variable, or (operator, left, right). A divisor is always a positive number."""

VARIABLES = ("x", "y", "dx", "dy")  # the starting position, and a rule's delta
OPERATORS = {"+": operator.add, "*": operator.mul, "//": operator.floordiv, "%": operator.mod}


def evaluate(expression: Expression, variables: Mapping[str, Any]) -> Any:
    if isinstance(expression, tuple):
        name, left, right = expression
        return OPERATORS[name](evaluate(left, variables), evaluate(right, variables))
    return variables[expression] if isinstance(expression, str) else expression


def variables_of(expression: Expression) -> set[str]:
    if isinstance(expression, tuple):
        return variables_of(expression[1]) | variables_of(expression[2])
    return {expression} if isinstance(expression, str) else set()


def uses_position(expression: Expression) -> bool:
    return any(name[0] in "xy" for name in variables_of(expression))


class Place(NamedTuple):
    """A position, as an offset from the starting one. A fixed axis holds the coordinate itself."""

    x: int
    y: int
    fixed_x: bool = False
    fixed_y: bool = False

    def moved(self, by: Point) -> Place:
        x, y, fixed_x, fixed_y = self
        return tuple.__new__(Place, (x + by[0], y + by[1], fixed_x, fixed_y))  # twice as quick

    def resolve(self, start: tuple[Any, Any]) -> tuple[Any, Any]:
        """The position itself, given the starting one."""
        return (
            self.x if self.fixed_x else start[0] + self.x,
            self.y if self.fixed_y else start[1] + self.y,
        )

    def fixed(self, start: Point) -> Place:
        x, y = self.resolve(start)
        return Place(x, y, True, True)


START = Place(0, 0)


class Blocked(NamedTuple):
    """`field.blocked(at)`. Any step but one down can be taken unless its target is blocked."""

    at: Place
    kind: str = "blocked"  # Without this, it would equal a CanStepDown, as both are tuples.


class CanStepDown(NamedTuple):
    """`field.can_step(at, field.down)`, which is never asked in a field whose down is None.

    It is a question of its own, since a platform may refuse it.
    """

    at: Place
    kind: str = "down"


class Touches(NamedTuple):
    """Whether `field.touching(at)` has one of `names`; or with `others`, any sensor but those."""

    at: Place
    names: tuple[str, ...]
    others: bool = False


class AtLeast(NamedTuple):
    """`expression >= value`"""

    expression: Expression
    value: int


Question: TypeAlias = Blocked | CanStepDown | Touches | AtLeast


def answer(question: Question, field: Any, variables: Mapping[str, Any]) -> bool:
    """Put a question to a real field, or to a stand-in."""
    if isinstance(question, AtLeast):
        return bool(evaluate(question.expression, variables) >= question.value)
    position = question.at.resolve((variables["x"], variables["y"]))
    if isinstance(question, Blocked):
        return bool(field.blocked(position))
    if isinstance(question, CanStepDown):
        return bool(field.can_step(position, field.down))
    touched, names = field.touching(position), frozenset(question.names)
    return not touched <= names if question.others else not touched.isdisjoint(names)
