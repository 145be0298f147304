"""The few kinds of statement that baked movement is made of, and how C and Lua spell them.

Expressions are strings in C's syntax, in which `$` stands for the prefix of the baked names.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from pixcol._bake import formats
from pixcol._core import MAX_COORDINATE


class Return(NamedTuple):
    """Ends the step at a position."""

    x: str
    y: str


class ReturnValue(NamedTuple):
    """Returns a flag, or the result of a call that decides the step."""

    value: str


class Break(NamedTuple):
    pass


class Set(NamedTuple):
    """Gives variables their values. With a C type in `declare`, they are new ones."""

    values: Mapping[str, str]
    declare: str = ""
    operator: str = "="


class StepTo(NamedTuple):
    """Sets x and y to the position that a call returns."""

    call: str


class ReturnMove(NamedTuple):
    """Ends a move at x and y, with these flags."""

    flags: Mapping[str, str]


class If(NamedTuple):
    condition: str
    body: Sequence[Statement]
    otherwise: Sequence[Statement] = ()


class For(NamedTuple):
    """Counts a variable up from `first` to `last`, inclusive."""

    first: int
    last: int | str
    body: Sequence[Statement]
    variable: str = "i"


class Comment(NamedTuple):
    text: str


Statement: TypeAlias = Return | ReturnValue | ReturnMove | Break | Set | StepTo | If | For | Comment

PARAMETERS = ("x", "y", "s", "dx", "dy")  # `s` is the sign of the step along its axis.


class Function(NamedTuple):
    """It takes those of PARAMETERS that it uses. Most decide one step, and return a position."""

    name: str
    comment: str
    body: Sequence[Statement]
    returns: str = "$point"  # the type in C

    def parameters(self) -> list[str]:
        used = {word for text in _expressions(self.body) for word in re.findall(r"\w+", text)}
        return [name for name in PARAMETERS if name in used]

    def call(self, **arguments: str) -> str:
        """A parameter that is not in `arguments` gets the caller's variable of the same name."""
        return f"${self.name}({', '.join(arguments.get(p, p) for p in self.parameters())})"


def _expressions(body: Sequence[Statement]) -> Iterator[str]:
    for statement in body:
        if not isinstance(statement, Comment):
            yield from (part for part in statement if isinstance(part, str))
        if isinstance(statement, Set):
            yield from statement.values.values()
        if isinstance(statement, If | For):
            yield from _expressions(statement.body)
        if isinstance(statement, If):
            yield from _expressions(statement.otherwise)


def _wrapped(line: str, indent: str, width: int, gaps: str) -> list[str]:
    """Break a long line, but only at the spaces that the regular expression `gaps` matches."""
    first, *parts = re.split(gaps, line)
    lines = [first]
    for part in parts:
        if len(lines[-1]) + len(part) < width:
            lines[-1] += " " + part
        else:
            lines.append(indent + part)
    return lines


_C_POINT = """\
typedef struct {
    int32_t x, y;
} $point;

static inline $point $at(int32_t x, int32_t y)
{
    const $point point = {x, y};
    return point;
}
"""
_C_MOVE_RESULT = """\
typedef struct {
    int32_t x, y;
    bool start_blocked;               /* The start was blocked, so no step was tried. */
    bool blocked_x, blocked_y;        /* Some step along that axis made no progress. */
    bool on_ground, on_ceiling;       /* At the end, the collider cannot step down, or up. */
    bool on_wall_left, on_wall_right; /* At the end, the rule makes no progress that way. */
} $move_result;
"""
_C_HELPERS = {
    "$floor_mod(": """\
/* The remainder from 0 to b - 1, as in Python. */
static inline int64_t $floor_mod(int64_t a, int64_t b)
{
    return (a % b + b) % b;
}
""",
    "$floor_div(": """\
/* The quotient rounded down, as in Python. */
static inline int64_t $floor_div(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}
""",
}


class C:
    """The part that C99 and C++17 have in common."""

    max_coordinate = MAX_COORDINATE
    max_number = (1 << 63) - 1
    max_narrow_number = (1 << 31) - 1  # Larger results need `widened` operands.
    has_fractions = False
    limited = "{0} < -{1} ? -{1} : {0} > {1} ? {1} : {0}"
    size, sign = "{0} < 0 ? -{0} : {0}", "{0} < 0 ? -1 : 1"
    lookup = staticmethod(formats.c_lookup)

    def widened(self, expression: str) -> str:
        return f"(int64_t){expression}"

    def divided(self, operator: str, dividend: str, divisor: str) -> str:
        """`operator` is "//" or "%", which round down as Python's do."""
        return f"$floor_{'mod' if operator == '%' else 'div'}({dividend}, {divisor})"

    def coordinate(self, call: str, axis: str) -> str:
        return f"{call}.{axis}"

    def comment(self, text: str) -> str:
        return "/* " + text.replace("\n", "\n * ") + " */"

    def declarations(self, name: str, max_speed: int, steps: str) -> list[str]:
        """What must come before the code of the rule's `steps`, and of the move."""
        helpers = (code for call, code in _C_HELPERS.items() if call in steps)
        return [
            f"#define {name.upper()}_MAX_SPEED {max_speed}\n",
            _C_POINT,
            _C_MOVE_RESULT,
            *helpers,
        ]

    def function(self, function: Function) -> str:
        parameters = ", ".join(f"int32_t {name}" for name in function.parameters()) or "void"
        head = f"static inline {function.returns} ${function.name}({parameters})"
        return "\n".join(
            [self.comment(function.comment), head, "{", *self._block(function.body), "}\n"]
        )

    def _block(self, body: Sequence[Statement]) -> list[str]:
        return ["    " + line for statement in body for line in self._lines(statement)]

    def _lines(self, statement: Statement) -> list[str]:
        match statement:
            case Return(x, y):
                return [f"return $at({x}, {y});"]
            case ReturnValue(value):
                return [f"return {value};"]
            case ReturnMove(flags):
                members = {"x": "x", "y": "y", **flags}.items()
                return [
                    "$move_result move;",
                    *(f"move.{k} = {v};" for k, v in members),
                    "return move;",
                ]
            case Set(values, declare, operator):
                return [
                    f"{declare} {name} {operator} {value};".lstrip()
                    for name, value in values.items()
                ]
            case StepTo(call):
                return [f"const $point to = {call};", "x = to.x;", "y = to.y;"]
            case Comment(text):
                return [self.comment(text)]
            case If(condition, body, otherwise) if otherwise:
                return [
                    f"if ({condition}) {{",
                    *self._block(body),
                    "} else {",
                    *self._block(otherwise),
                    "}",
                ]
            case If(condition, body):
                head = _wrapped(f"if ({condition})", "    ", 76, r"(?<=&&|\|\|) ")
            case For(first, last, body, i):
                last = f"({last})" if "?" in str(last) else last
                head = [f"for (int32_t {i} = {first}; {i} <= {last}; {i}++)"]
            case _:
                return ["break;"]
        lines = self._block(body)
        return [*head, *lines] if len(lines) == 1 else [*head[:-1], head[-1] + " {", *lines, "}"]


class Lua:
    """PICO-8's dialect, written to take few of a cart's tokens and characters."""

    max_coordinate = formats.LUA_MAX
    max_number = max_narrow_number = 32767
    has_fractions = True
    limited = "mid(-{1}, flr({0}), {1})"
    size, sign = "abs({0})", "sgn({0})"
    lookup = staticmethod(formats.lua_lookup)

    def widened(self, expression: str) -> str:
        return expression

    def divided(self, operator: str, dividend: str, divisor: str) -> str:
        dividend = f"({dividend})" if re.search("[-+]", dividend) else dividend
        return f"{dividend} % {divisor}" if operator == "%" else f"flr({dividend} / {divisor})"

    def coordinate(self, call: str, axis: str) -> str:
        """A step returns x and y, of which an expression uses only the first."""
        return call if axis == "x" else f"({{{call}}})[2]"

    def comment(self, text: str) -> str:
        """PICO-8 has no capital letters."""
        return "-- " + text.lower().removesuffix(".").replace("\n", "\n-- ")

    def declarations(self, name: str, max_speed: int, steps: str) -> list[str]:
        return []

    def function(self, function: Function) -> str:
        head = f"function ${function.name}({','.join(function.parameters())})"
        return "\n".join(
            [self.comment(function.comment), head, *self._block(function.body), "end\n"]
        )

    def _expression(self, text: str) -> str:
        text = text.replace(" ", "").replace("!=", "~=").replace("!", "not ")
        return re.sub(r"\|\||:", " or ", re.sub(r"&&|\?", " and ", text))

    def _block(self, body: Sequence[Statement]) -> list[str]:
        return [" " + line for statement in body for line in self._lines(statement)]

    def _lines(self, statement: Statement) -> list[str]:
        lua = self._expression
        match statement:
            case Return(x, y):
                return [f"return {lua(x)},{lua(y)}"]
            case ReturnValue(value):
                return [f"return {lua(value)}"]
            case ReturnMove(flags):
                members = ",\n".join(f" {name}={lua(value)}" for name, value in flags.items())
                return ["return {", " x=x,y=y,", *members.splitlines(), "}"]
            case Set(values, declare, operator):
                line = f"{','.join(values)}{operator}{','.join(map(lua, values.values()))}"
                return [f"local {line}" if declare else line]
            case StepTo(call):
                return [f"x,y={lua(call)}"]
            case Comment(text):
                return [self.comment(text)]
            case If(condition, body, otherwise):
                line, lines = f"if {lua(condition)} then", self._block(body)
                if otherwise:
                    return [line, *lines, "else", *self._block(otherwise), "end"]
                if len(lines) == 1 and len(line + lines[0]) <= 66:
                    return [f"{line}{lines[0]} end"]
                if line.startswith("if ("):  # Without its `then`, this is PICO-8's one-line `if`.
                    return [line, *lines, "end"]
                return [*_wrapped(line, "", 66, " (?=and |or )"), *lines, "end"]
            case For(first, last, body, i):
                return [f"for {i}={first},{lua(str(last))} do", *self._block(body), "end"]
            case _:
                return ["break"]


Language: TypeAlias = C | Lua
