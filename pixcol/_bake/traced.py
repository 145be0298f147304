"""Writes a user's rule as functions, from its decision tree."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import Any

from pixcol._bake import structure
from pixcol._bake.languages import (
    Break,
    For,
    Function,
    If,
    Language,
    Return,
    ReturnValue,
    Statement,
)
from pixcol._bake.structure import Answer, Condition, Joined, Loop, Test, answers, negated
from pixcol._base.types import Point
from pixcol._core import MAX_DELTA
from pixcol._trace.questions import DOWN, AtLeast, Blocked, Expression, Place, Touches
from pixcol._trace.refusal import UntraceableError
from pixcol._trace.rule_tree import Scope
from pixcol._trace.tree import Raises, Result, Tree

# A shared part of a rule is named for the ways in which it can leave the line of the step.
_HORIZONTAL_PARTS = {
    (): ("walk", "Steps sideways or stays."),
    (-1,): ("climb", "May go up as well as sideways."),
    (1,): ("descend", "May go down as well as sideways."),
    (-1, 1): ("climb_or_descend", "May go up or down as well as sideways."),
}
_VERTICAL_PARTS = {
    (): ("rise_or_fall", "Steps vertically or stays."),
    (-1,): ("shift_left", "May go left as well as vertically."),
    (1,): ("shift_right", "May go right as well as vertically."),
    (-1, 1): ("shift_aside", "May go left or right as well as vertically."),
}
_PART_WITH_ANOTHER_DOWN = "finish_step", "Decides the rest of the step."


class AxisWriter:
    """Writes the step along one axis. Raises UntraceableError for what cannot be baked.

    `body` is the step's own code, and `helpers` are the parts that it reaches in several ways.
    """

    def __init__(self, tree: Tree, horizontal: bool, language: Language, scope: Scope) -> None:
        self._horizontal, self._language = horizontal, language
        far, max_speed = language.max_coordinate, scope.max_speed or MAX_DELTA
        self._magnitudes = {"x": far, "y": far, "dx": max_speed, "dy": max_speed, "s": 1}
        self._items = structure.along_axis(tree, horizontal)
        self._helpers: dict[int, Function] = {}
        self._sizes: dict[int, int] = {}  # how many items each one's code holds
        sides: dict[int, set[int]] = {}
        parents, names = structure.count_parents(self._items), Counter[str]()
        for index, item in self._items.items():
            if isinstance(item, Raises):
                raise UntraceableError(item.message, None)
            below = structure.children(item)
            self._sizes[index] = 1 + sum(self._sizes[child] for child in below)
            sides[index] = set().union(*(sides[child] for child in below))
            if isinstance(item, Result):
                across = item.at.y if horizontal else item.at.x
                sides[index] = {1 if across > 0 else -1} if across else set()
            elif parents[index] > 1:
                parts = _HORIZONTAL_PARTS if horizontal else _VERTICAL_PARTS
                name, comment = parts[tuple(sorted(sides[index]))]
                if scope.down != DOWN:
                    name, comment = _PART_WITH_ANOTHER_DOWN
                    name += "_x" if horizontal else "_y"
                names[name] += 1
                if names[name] > 1:
                    name += f"_{names[name]}"
                self._helpers[index] = Function(name, comment, self._block(index))
                self._sizes[index] = 1
        self.helpers, self.body = list(self._helpers.values()), self._block(index)

    def _block(self, index: int) -> list[Statement]:
        """The shorter side of each test goes inside its `if`, so that the code stays flat."""
        body: list[Statement] = []
        while index not in self._helpers:
            item = self._items[index]
            if isinstance(item, Result):
                return [*body, Return(*self._position(item.at))]
            if isinstance(item, Loop):
                body.append(self._loop(item))
                index = item.after
                continue
            assert isinstance(item, Test)
            condition, inside, index = min(item, item.opposite(), key=self._awkwardness)
            body.append(If(self._condition(condition), self._block(inside)))
        return [*body, ReturnValue(self._helpers[index].call())]

    def _awkwardness(self, test: Test) -> tuple[int, bool, bool]:
        """Prefers a short body, then "and" to "or", then a condition without "not"."""
        is_or = isinstance(test.condition, Joined) and not test.condition.all
        return self._sizes[test.yes], is_or, self._condition(test.condition).startswith("!")

    def _loop(self, loop: Loop) -> For:
        # Number the turns so that `i` is the distance from the start, where that is possible.
        question, axis = loop.exits[0].condition.question, 1 if loop.step[1] else 0
        assert not isinstance(question, AtLeast)
        first = max(0, question.at[axis] // loop.step[axis])
        back = -first * loop.step[0], -first * loop.step[1]
        body = []
        for way in loop.exits:
            leave: list[Statement]
            if way.moves:
                result = self._items[way.to]
                assert isinstance(result, Result)
                leave = [Return(*self._position(result.at.moved(back), loop.step))]
            else:
                leave = [Break()] if way.to == loop.after else self._block(way.to)
            body.append(If(self._answer(way.condition, back, loop.step), leave))
        return For(first, first + loop.count - 1, body)

    def _condition(self, condition: Condition) -> str:
        if isinstance(condition, Answer):
            return self._answer(condition)
        texts = [self._condition(part) for part in condition.parts]
        texts = [f"({text})" if "&&" in text or "||" in text else text for text in texts]
        for i, pair in enumerate(pairwise(condition.parts)):
            if texts[i] and (equality := self._equality(Joined(condition.all, pair))):
                texts[i : i + 2] = equality, ""
        return (" && " if condition.all else " || ").join(filter(None, texts))

    def _equality(self, pair: Joined) -> str | None:
        """Writes `n >= 3 && n < 4` as `n == 3`, and its opposite as `n != 3`."""
        found = answers(pair if pair.all else negated(pair))
        if len(found) != 2:
            return None
        for low, high in (found, found[::-1]):
            question = low.question
            if not (isinstance(question, AtLeast) and low.value):
                continue
            if high == Answer(question._replace(value=question.value + 1), False):
                return self._comparison(question, "==" if pair.all else "!=")
        return None

    def _answer(self, answer: Answer, offset: Point = (0, 0), step: Point = (0, 0)) -> str:
        question, value = answer
        if isinstance(question, AtLeast):
            if question.value == 1:
                return self._comparison(question._replace(value=0), ">" if value else "<=")
            return self._comparison(question, ">=" if value else "<")
        if isinstance(question, Touches):
            sensor = "sensors" if question.others else f"the sensor {question.names[0]!r}"
            raise UntraceableError(f"it asks about {sensor}, and sensors are not baked", None)
        name, holds = (
            ("blocked", value) if isinstance(question, Blocked) else ("on_ground", not value)
        )
        x, y = self._position(question.at.moved(offset), step)
        return f"{'' if holds else '!'}${name}({x}, {y})"

    def _position(self, at: Place, step: Point = (0, 0)) -> tuple[str, str]:
        """The coordinates of `at + i * step`."""
        if max(abs(at.x), abs(at.y)) > self._language.max_coordinate:
            raise _too_large(max(abs(at.x), abs(at.y)), self._language.max_coordinate)
        sign = ("s",) if self._horizontal and not at.fixed_x else ()
        return (
            _sum((0 if at.fixed_x else 1, "x"), (step[0], "i", *sign), (at.x, *sign)),
            _sum((0 if at.fixed_y else 1, "y"), (step[1], "i"), (at.y,)),
        )

    def _comparison(self, question: AtLeast, operator: str) -> str:
        left, right = (self._number(part)[0] for part in question)
        return f"{left} {operator} {right}"

    def _number(self, expression: Expression) -> tuple[str, int]:
        """The expression's text, and a bound on its magnitude."""
        if isinstance(expression, str):
            return expression, self._magnitudes[expression]
        if isinstance(expression, int):
            text, bound = str(expression), abs(expression)
        else:
            text, bound = self._operation(*expression)
        if bound > self._language.max_number:
            raise _too_large(bound, self._language.max_number)
        return text, bound

    def _operation(self, operator: str, first: Expression, second: Expression) -> tuple[str, int]:
        match operator, second:
            case "+", int(number) if number < 0:
                operator, second = "-", -number
            case "+", ("*", term, int(number)) if number < 0:
                operator, second = "-", term if number == -1 else ("*", term, -number)
        (left, a), (right, b) = self._number(first), self._number(second)
        if operator in ("//", "%"):
            text = self._language.divided(operator, left, right)
            return text, b - 1 if operator == "%" else -(-a // b)
        bound = a * b if operator == "*" else a + b
        wide = bound > self._language.max_narrow_number
        if (wide and _operator(first)) or (_operator(first), operator) == ("+", "*"):
            left = f"({left})"
        # In Lua, two minus signs in a row would start a comment.
        doubled = operator == "-" and right.startswith("-")
        if _operator(second) == "+" or (_operator(second) and operator == "*") or doubled:
            right = f"({right})"
        return f"{self._language.widened(left) if wide else left} {operator} {right}", bound


def _operator(expression: Expression) -> str | None:
    return expression[0] if isinstance(expression, tuple) else None


def _too_large(number: int, limit: int) -> UntraceableError:
    return UntraceableError(
        f"it works with a number that may reach {number:,}, and the limit in this language is "
        f"{limit:,}",
        None,
    )


def _sum(*terms: tuple[Any, ...]) -> str:
    """Each term is a coefficient, followed by the variables that it multiplies."""
    text = ""
    for coefficient, *variables in terms:
        if coefficient:
            is_implied = abs(coefficient) == 1 and variables
            factors = variables if is_implied else [str(abs(coefficient)), *variables]
            text += (" - " if coefficient < 0 else " + ") + " * ".join(factors)
    return "-" + text[3:] if text.startswith(" - ") else text[3:] or "0"
