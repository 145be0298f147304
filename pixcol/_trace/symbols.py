"""Stand-ins for the ints in a position or a delta.

A Symbol is not an int, so Python cannot use its value without calling one of the methods here.

- Whole-number arithmetic gives another Symbol.
- A comparison becomes a question, and gives a real bool.
- Anything else needs the value itself. If few values are possible, questions narrow them down to
  one. If many are, the trace is refused.
"""

from __future__ import annotations

import builtins
import functools
import math
import operator
from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pixcol._trace.questions import Expression, evaluate, variables_of
from pixcol._trace.refusal import kept_stand_in

if TYPE_CHECKING:
    from pixcol._trace.run import Run

Terms: TypeAlias = tuple[tuple[Expression, int], ...]
X_TERMS: Terms = (("x", 1),)
Y_TERMS: Terms = (("y", 1),)

_MAX_CONSTANT = 1 << 62
_MAX_SIZE = 400  # of an expression. One that joins two of these is still within the core's limit.

# NumPy functions that give on an array of Symbols what they give on an array of ints.
_COMPARISONS = np.less, np.less_equal, np.equal, np.not_equal, np.greater, np.greater_equal
_WHOLE_FUNCTIONS = (
    *(np.add, np.subtract, np.multiply, np.floor_divide, np.remainder, np.power, np.square),
    *(np.negative, np.positive, np.absolute, np.sign, np.minimum, np.maximum),
    *(np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.left_shift, np.right_shift),
)
# On an array of Symbols, NumPy looks for these as methods of each element.
_FLOAT_FUNCTIONS = "sqrt", "hypot", "arctan2", "rint"


def _whole(value: object) -> int | None:
    """`value` as an int, if it is of a type whose arithmetic is an int's."""
    if type(value) in (int, bool, np.int32, np.int64, _Constant) or issubclass(
        type(value), IntEnum
    ):
        number = operator.index(value)  # type: ignore[arg-type]
        return number if abs(number) < _MAX_CONSTANT else None
    return None


def _sum_of(terms: Terms, offset: int = 0) -> Expression:
    parts = [term if factor == 1 else ("*", term, factor) for term, factor in terms]
    total, *rest = [*parts, offset] if offset else parts
    for part in rest:
        total = ("+", total, part)
    return total


def _size(expression: Expression) -> int:
    return 1 + _size(expression[1]) + _size(expression[2]) if isinstance(expression, tuple) else 1


class Symbol:
    """The sum of `_offset` and each of `_terms`, which are (expression, factor)."""

    __slots__ = ("_offset", "_run", "_terms")

    def __init__(self, run: Run, terms: Terms, offset: int = 0) -> None:
        self._run, self._terms, self._offset = run, terms, offset

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that isinstance(x, int) holds, as it does for the real value."""
        return int

    def _field_for(self, field: Any) -> Any:
        """C calls this when a real field is asked about this coordinate, to find who answers."""
        return self._run.stand_in_for(field)

    def _expression(self) -> Expression:
        return _sum_of(self._terms, self._offset)

    def _value(self) -> int:
        return self._offset + sum(n * self._run.value_of(term) for term, n in self._terms)

    def _whole_operand(self, value: object) -> int | None:
        if type(value) is np.int32:
            self._run.met_int32 = True
        return _whole(value)

    def _made_of(self, terms: Terms, offset: int = 0) -> Any:
        """The result of some arithmetic."""
        if terms is not self._terms and _size(_sum_of(terms, offset)) > _MAX_SIZE:
            return Symbol(self._run, terms, offset)._value()  # `v -= v // 4` doubles it each time.
        if self._run.met_int32:  # Any later result may be an int32 too.
            low, high = self._run.bounds_of(_sum_of(terms, offset))
            if max(-low, high) >= 1 << 31:
                self._run.refuse(
                    "it works out a number that may not fit a NumPy int32. Use Python's int"
                )
        return Symbol(self._run, terms, offset)

    def _rebased(self, other: Symbol) -> tuple[Any, Any] | None:
        """Both numbers in terms of the same variables, or None if they already are."""
        if other._run is not self._run:
            raise kept_stand_in()
        left, right = self._run.rebased(self), self._run.rebased(other)
        return None if left is self and right is other else (left, right)

    def _combined(self, name: str, right: Expression) -> Any:
        return self._made_of((((name, self._expression(), right), 1),))

    def _with_value(self, function: Callable[[Any, Any], Any], other: Any) -> Any:
        if isinstance(other, np.ndarray):  # NumPy will come back to __array_ufunc__.
            return NotImplemented
        return function(self._value(), other)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        """Left to itself, NumPy would turn a uint8 into a Python int, which does not wrap round."""
        types = [np.asarray(part).dtype for part in inputs if type(part) is not Symbol]
        if ufunc in _COMPARISONS:
            is_exact = all(t.kind in "biuO" or t == np.float64 for t in types)
        else:
            is_exact = ufunc in _WHOLE_FUNCTIONS and all(
                t in (np.int32, np.int64, "O") for t in types
            )
            self._run.met_int32 |= np.dtype(np.int32) in types
        if is_exact and not options:
            return getattr(ufunc, method)(*(np.asarray(part).astype(object) for part in inputs))
        values = (part._value() if type(part) is Symbol else part for part in inputs)
        return getattr(ufunc, method)(*values, **options)

    def __add__(self, other: Any) -> Any:
        if type(other) is Symbol:
            if pair := self._rebased(other):
                return pair[0] + pair[1]
            factors = dict(self._terms)
            for term, factor in other._terms:
                factors[term] = factors.get(term, 0) + factor
            terms = tuple(sorted((item for item in factors.items() if item[1]), key=repr))
            offset = self._offset + other._offset
            return self._made_of(terms, offset) if terms else offset
        if (number := self._whole_operand(other)) is None:
            return self._with_value(operator.add, other)
        return self._made_of(self._terms, self._offset + number)

    def __radd__(self, other: Any) -> Any:
        return other + self._value() if _whole(other) is None else self + other

    def __sub__(self, other: Any) -> Any:
        if type(other) is Symbol:
            return self + -other
        number = self._whole_operand(other)
        return self._with_value(operator.sub, other) if number is None else self + -number

    def __rsub__(self, other: Any) -> Any:
        return other - self._value() if _whole(other) is None else -self + other

    def __mul__(self, other: Any) -> Any:
        if type(other) is Symbol:
            if pair := self._rebased(other):
                return pair[0] * pair[1]
            return self._combined("*", other._expression())
        if (number := self._whole_operand(other)) is None:
            return self._with_value(operator.mul, other)
        match self._terms:
            case [(("//", dividend, int(divisor)), factor)] if factor * number % divisor == 0:
                # `x // 16 * 16` is `x - x % 16`, which is a position near x.
                symbols = {v: Symbol(self._run, ((v, 1),)) for v in variables_of(dividend)}
                whole = evaluate(dividend, symbols)
                times = factor * number // divisor
                return whole * times - whole % divisor * times + self._offset * number
        terms = tuple((term, factor * number) for term, factor in self._terms)
        return self._made_of(terms, self._offset * number) if number else 0

    def __rmul__(self, other: Any) -> Any:
        return other * self._value() if _whole(other) is None else self * other

    def __floordiv__(self, other: Any) -> Any:
        if not (number := self._whole_operand(other)):
            return self._with_value(operator.floordiv, other)
        return self._combined("//", number) if number > 0 else -self // -number

    def __mod__(self, other: Any) -> Any:
        if not (number := self._whole_operand(other)):
            return self._with_value(operator.mod, other)
        return self._combined("%", number) if number > 0 else -(-self % -number)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __pow__(self, other: Any, modulus: Any = None) -> Any:
        if modulus is None and self._whole_operand(other) == 2:
            return self * self
        return pow(self._value(), other, modulus)

    def __lshift__(self, other: Any) -> Any:
        if (bits := self._whole_operand(other)) is not None and 0 <= bits < 31:
            return self * (1 << bits)
        return self._with_value(operator.lshift, other)

    def __rshift__(self, other: Any) -> Any:
        if (bits := self._whole_operand(other)) is not None and 0 <= bits < 62:
            return self // (1 << bits)
        return self._with_value(operator.rshift, other)

    def __and__(self, other: Any) -> Any:
        if (mask := self._whole_operand(other)) is None:
            return self._with_value(operator.and_, other)
        if mask < 0:
            return self - (self & ~mask)
        total = 0
        while mask:  # Each run of ones in the mask is the difference of two remainders.
            lowest = mask & -mask
            above = (mask + lowest) & ~mask
            total += self % above - (self % lowest if lowest > 1 else 0)
            mask -= above - lowest
        return total

    def __or__(self, other: Any) -> Any:
        if _whole(other) is None:
            return self._with_value(operator.or_, other)
        return self - (self & other) + other

    def __xor__(self, other: Any) -> Any:
        if _whole(other) is None:
            return self._with_value(operator.xor, other)
        return self - (self & other) * 2 + other

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Any:
        return -self - 1

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return self if self._at_least(0) else -self

    def __round__(self, digits: Any = None) -> Any:
        return self if digits is None else round(self._value(), digits)

    def _itself(self, _memo: object = None) -> Symbol:
        return self

    __pos__ = __floor__ = __ceil__ = __trunc__ = __copy__ = __deepcopy__ = _itself

    def _at_least(self, value: int) -> bool:
        """Asks in lowest terms, so that `x + 1 > 5` and `-2 * x > -9` are one question."""
        if len(self._terms) == 1 and self._terms[0][1] == 1:
            return self._run.at_least(self._terms[0][0], value - self._offset)
        scale = math.gcd(*(factor for _, factor in self._terms))
        sign = 1 if self._terms[0][1] > 0 else -1
        expression = _sum_of(tuple((term, n // (scale * sign)) for term, n in self._terms))
        bound = -((self._offset - value) // scale)
        if sign > 0:
            return self._run.at_least(expression, bound)
        return not self._run.at_least(expression, 1 - bound)

    def _compare(self, function: Callable[[Any, Any], Any], other: Any) -> Any:
        if type(other) is Symbol:
            return function(self - other, 0)
        if isinstance(other, np.integer | np.float64):
            return np.bool_(self._compare(function, other.item()))
        number = other if type(other) is float else _whole(other)
        if number is None:
            unrelated = other is None or type(other) in (str, tuple, list)
            return NotImplemented if unrelated else self._with_value(function, other)
        if not math.isfinite(number):
            return function(0, number)
        low, high = math.ceil(number), math.floor(number)
        if function in (operator.ge, operator.lt):
            return self._at_least(low) == (function is operator.ge)
        if function in (operator.gt, operator.le):
            return self._at_least(high + 1) == (function is operator.gt)
        equal = low == high and self._at_least(low) and not self._at_least(low + 1)
        return equal == (function is operator.eq)

    def __hash__(self) -> int:
        """A cache may keep this object after the call, so from here on it is a mere number."""
        self._offset = value = self._value()
        del self._run, self._terms
        vars(object)["__class__"].__set__(self, _Constant)
        return hash(value)

    def __bool__(self) -> bool:
        return bool(self._compare(operator.ne, 0))

    def __reduce_ex__(self, protocol: object) -> Any:
        return int, (self._value(),)

    def __getattr__(self, name: str) -> Any:
        if name in _FLOAT_FUNCTIONS:
            return functools.partial(getattr(np, name), self)
        getattr(int, name)  # An attribute that ints lack is an AttributeError, whatever the value.
        return getattr(self._value(), name)


class _Constant:
    """What a Symbol turns into when it is hashed. It acts as the int `_offset`, in any call."""

    __slots__ = Symbol.__slots__
    __class__ = Symbol.__dict__["__class__"]
    __reduce_ex__ = Symbol.__reduce_ex__
    _offset: int

    def _value(self) -> int:
        return self._offset

    def __getattr__(self, name: str) -> Any:
        return getattr(self._offset, name)


def _define(cls: type, names: str, call: Callable[..., Any], prefix: str = "") -> None:
    """Defines special methods, as `call(self, function, *arguments)` with Python's own function."""
    for name in names.split():
        modules = (builtins, name), (operator, f"__{name}__"), (math, name)
        function = next(getattr(*place) for place in modules if hasattr(*place))
        setattr(cls, f"__{prefix}{name}__", lambda self, *rest, f=function: call(self, f, *rest))


def _on_value(self: Any, function: Callable[..., Any], *arguments: Any) -> Any:
    return function(self._value(), *arguments)


def _on_value_reflected(self: Any, function: Callable[..., Any], other: Any) -> Any:
    return function(other, self._value())


_COMPARISON_NAMES, _CONVERSIONS = "lt le eq ne gt ge", "int float index str repr format"
_DIVISIONS_AND_SHIFTS = "truediv floordiv mod divmod pow lshift rshift"
_BINARY = f"{_DIVISIONS_AND_SHIFTS} add sub mul and or xor"
_UNARY = "hash bool abs neg pos invert round floor ceil trunc"

_define(Symbol, _COMPARISON_NAMES, Symbol._compare)
_define(Symbol, f"{_CONVERSIONS} truediv", _on_value)
_define(Symbol, _DIVISIONS_AND_SHIFTS, _on_value_reflected, "r")
_define(_Constant, f"{_COMPARISON_NAMES} {_CONVERSIONS} {_UNARY} {_BINARY}", _on_value)
_define(_Constant, _BINARY, _on_value_reflected, "r")
