"""One call of a traced function: the questions that it asked, and what the answers imply."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NoReturn

from pixcol._base.types import Point
from pixcol._core import MAX_COORDINATE, Field, to_point
from pixcol._trace.questions import (
    DOWN,
    AtLeast,
    Blocked,
    CanStepDown,
    Down,
    Expression,
    Place,
    Touches,
    opposite,
    uses_position,
)
from pixcol._trace.refusal import UntraceableError, kept_stand_in, user_line
from pixcol._trace.symbols import X_TERMS, Y_TERMS, Symbol, Terms

MAX_QUESTIONS = 5000  # in one call, repeated ones included
MAX_VALUES = 256  # that are told apart, when a function needs a Symbol's very value
MAX_OFFSET = 4096  # pixels between the starting position and one that is asked about

Bounds = tuple[int, int]  # the lowest and the highest value, both possible
ANYWHERE: Bounds = -MAX_COORDINATE, MAX_COORDINATE


class Abandoned(BaseException):
    """Unwinds a refused call. It is no Exception, so that `except Exception` lets it pass."""


class Run:
    """Subclasses say where answers come from, by defining `decide`."""

    may_use_position = True
    finished = False  # The call has returned, so its stand-ins should be gone.
    met_int32 = False  # A Symbol was combined with a NumPy int32, whose arithmetic wraps round.

    def __init__(self, bounds: Mapping[Expression, Bounds], down: Down = DOWN) -> None:
        self.down = down  # that of the field which the function is given
        self.path: list[tuple[Any, Any]] = []  # (question, answer), for each that was not implied
        self.known: dict[Any, Any] = {}
        self.bounds = dict(bounds)
        self.asked = 0
        self.refusal: UntraceableError | None = None  # Kept even if the function catches Abandoned.
        self.start = Symbol(self, X_TERMS), Symbol(self, Y_TERMS)

    def decide(self, question: Any) -> Any:
        raise NotImplementedError

    def stand_in_for(self, field: Field) -> Any:
        """The stand-in that answers when a real field is asked about a stand-in position."""
        self.refuse("it asks a field other than the one that it was given")

    def refuse(self, reason: str) -> NoReturn:
        if self.finished:
            raise kept_stand_in()
        self.refusal = self.refusal or UntraceableError(reason, user_line())
        raise Abandoned

    def count_question(self) -> None:
        self.asked += 1
        if self.asked > MAX_QUESTIONS or self.finished:
            self.refuse(
                f"it may never stop: on some level, one call asks more than {MAX_QUESTIONS:,} "
                "questions. Give its loop a fixed bound"
            )

    def ask(self, question: Any) -> Any:
        self.count_question()
        answer = self.known.get(question)
        if answer is None:
            answer = self.known[question] = self.decide(question)
            self.path.append((question, answer))
        return answer

    # Questions about the level

    def blocked(self, at: Place) -> bool:
        blocked: bool = self.ask(Blocked(at))
        if blocked and self.down:
            self.known[CanStepDown(at.moved(opposite(self.down)))] = False
        return blocked

    def can_step(self, at: Place, direction: Point) -> bool:
        if direction != self.down:
            return not self.blocked(at.moved(direction))
        allowed: bool = self.ask(CanStepDown(at))
        if allowed:
            self.known[Blocked(at.moved(direction))] = False
        return allowed

    def touches(self, at: Place, names: tuple[str, ...], others: bool = False) -> bool:
        for earlier, touched in self.path:
            if type(earlier) is Touches and earlier.at == at and earlier.others != others:
                single, rest = (earlier.names, names) if others else (names, earlier.names)
                # One named sensor that is touched is also "some sensor other than these".
                if single[0] not in rest and touched == others:
                    return others
        return bool(self.ask(Touches(at, names, others)))

    # Questions about numbers

    def bounds_of(self, expression: Expression) -> Bounds:
        if isinstance(expression, int):
            return expression, expression
        if expression in self.bounds or isinstance(expression, str):
            return self.bounds[expression]
        name, (a, b), (c, d) = expression[0], *map(self.bounds_of, expression[1:])
        if name == "%":
            low, high = (a % c, b % c) if a // c == b // c else (0, c - 1)
        elif name == "*":
            low, *_, high = sorted((a * c, a * d, b * c, b * d))
        else:
            low, high = (a + c, b + d) if name == "+" else (a // c, b // c)
        if max(-low, high, abs(c), abs(d)) >= 1 << 62:
            self.refuse("it works out a number that may not fit 64 bits")
        return low, high

    def at_least(self, expression: Expression, value: int) -> bool:
        self.count_question()
        low, high = self.bounds_of(expression)
        if not low < value <= high:
            return value <= low
        if uses_position(expression):
            self._note_position()
        answer: bool = self.ask(AtLeast(expression, value))
        self.bounds[expression] = (value, high) if answer else (low, value - 1)
        return answer

    def value_of(self, expression: Expression) -> int:
        """Finds the value by bisection."""
        low, high = self.bounds_of(expression)
        if high - low >= MAX_VALUES and uses_position(expression):
            self.refuse(
                "it needs the exact value of a coordinate here, so it may act differently at "
                "every position. Coordinates can be added to, compared, and passed to the field"
            )
        if high - low >= MAX_VALUES:
            self.refuse(
                "it needs the exact value of the delta here, so it may act differently at every "
                "speed. Compare the delta with whole numbers, or clamp it with min() and max()"
            )
        while low < high:
            self.at_least(expression, (low + high + 1) // 2)
            low, high = self.bounds_of(expression)
        return low

    def _note_position(self) -> None:
        if not self.may_use_position:
            self.refuse("it depends on where in the level it is")

    def rebased(self, symbol: Symbol) -> Any:
        """The same number, in terms of the starting position. Only a controller has others."""
        return symbol

    # Positions

    @staticmethod
    def check_pair(position: Any, name: str) -> None:
        """Raises the real field's error, unless `position` is a sequence of two items."""
        is_sequence = hasattr(position, "__getitem__") and hasattr(position, "__len__")
        if (
            not is_sequence
            or isinstance(position, Mapping | bytes | bytearray)
            or len(position) != 2
        ):
            to_point(position, name)

    def place(self, position: Any, name: str = "position", whole: bool = False) -> Place:
        """Reads a position as the real field would, with the same errors."""
        if type(position) is not tuple or len(position) != 2:
            self.check_pair(position, name)
        x, fixed_x = self._split(position[0], X_TERMS)
        y, fixed_y = self._split(position[1], Y_TERMS)
        x, y = to_point((x, y), name, whole)
        if fixed_x or fixed_y:
            self._note_position()
        if (abs(x) > MAX_OFFSET and not fixed_x) or (abs(y) > MAX_OFFSET and not fixed_y):
            self.refuse(
                f"it may never stop, or looks too far: on some level, it goes more than "
                f"{MAX_OFFSET:,} pixels from its position. Give its loop a fixed bound"
            )
        return Place(x, y, fixed_x, fixed_y)

    def _split(self, coordinate: Any, axis: Terms) -> tuple[Any, bool]:
        """(its offset from the start, False); or (itself, True) if it does not follow that."""
        if type(coordinate) is not Symbol:
            return coordinate, True
        if coordinate._terms is axis and coordinate._run is self:
            return coordinate._offset, False
        if axis[0] in coordinate._terms:
            return int(coordinate - Symbol(self, axis)), False
        return int(coordinate), True

    def position(self, at: Place) -> tuple[Any, Any]:
        """The reverse of `place`."""
        return (
            at.x if at.fixed_x else Symbol(self, X_TERMS, at.x),
            at.y if at.fixed_y else Symbol(self, Y_TERMS, at.y),
        )


class StandIn:
    """Passes for an instance of `_real_type`, and refuses each use that it cannot imitate."""

    _real_type: type
    _run: Run

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._real_type

    def _refuse(self, use: str) -> NoReturn:
        self._run.refuse(f"it uses {self._real_type.__name__}.{use}, which cannot be traced")

    def __getattr__(self, name: str) -> Any:
        getattr(self._real_type, name)  # An attribute that the real one lacks is an AttributeError.
        self._refuse(name)

    def __repr__(self) -> str:
        self._refuse("__repr__")

    def __reduce_ex__(self, protocol: object) -> Any:
        self._refuse("__reduce__")
