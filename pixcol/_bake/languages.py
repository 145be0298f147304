"""The few kinds of statement that a baked rule is made of, and how C and Lua spell them.

Expressions are strings in C's syntax, in which `$` stands for the prefix of the baked names.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from pixcol._bake.formats import LUA_MAX
from pixcol._core import MAX_COORDINATE


class Return(NamedTuple):
    """Ends the step at a position."""

    x: str
    y: str


class ReturnCall(NamedTuple):
    """Lets another function decide the step."""

    call: str


class Break(NamedTuple):
    pass


class SetFlag(NamedTuple):
    name: str
    value: str
    declare: bool = False


class If(NamedTuple):
    condition: str
    body: Sequence[Statement]


class For(NamedTuple):
    """Counts a variable up from `first` to `last`, inclusive."""

    first: int
    last: int | str
    body: Sequence[Statement]
    variable: str = "i"


class Comment(NamedTuple):
    text: str


Statement: TypeAlias = Return | ReturnCall | Break | SetFlag | If | For | Comment

PARAMETERS = ("x", "y", "s", "dx", "dy")  # `s` is the sign of the step along its axis.


class Function(NamedTuple):
    """Decides one step. It takes those of PARAMETERS that it uses."""

    name: str
    comment: str
    body: Sequence[Statement]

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
        if isinstance(statement, If | For):
            yield from _expressions(statement.body)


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


class C:
    max_coordinate = MAX_COORDINATE
    max_number = (1 << 63) - 1
    max_narrow_number = (1 << 31) - 1  # Larger results need `widened` operands.

    def widened(self, expression: str) -> str:
        return f"(int64_t){expression}"

    def divided(self, operator: str, dividend: str, divisor: str) -> str:
        """`operator` is "//" or "%", which round down as Python's do."""
        return f"$floor_{'mod' if operator == '%' else 'div'}({dividend}, {divisor})"

    def function(self, function: Function) -> str:
        parameters = ", ".join(f"int32_t {name}" for name in function.parameters()) or "void"
        head = f"/* {function.comment} */\nstatic inline $point ${function.name}({parameters})"
        return "\n".join([head, "{", *self._block(function.body), "}\n"])

    def _block(self, body: Sequence[Statement]) -> list[str]:
        return ["    " + line for statement in body for line in self._lines(statement)]

    def _lines(self, statement: Statement) -> list[str]:
        match statement:
            case Return(x, y):
                return [f"return ($point){{{x}, {y}}};"]
            case ReturnCall(call):
                return [f"return {call};"]
            case SetFlag(name, value, declare):
                return [f"{'bool ' * declare}{name} = {value};"]
            case Comment(text):
                return [f"/* {text} */"]
            case If(condition, body):
                head = _wrapped(f"if ({condition})", "    ", 76, r"(?<=&&|\|\|) ")
            case For(first, last, body, i):
                head = [f"for (int32_t {i} = {first}; {i} <= {last}; {i}++)"]
            case _:
                return ["break;"]
        lines = self._block(body)
        return [*head, *lines] if len(lines) == 1 else [*head[:-1], head[-1] + " {", *lines, "}"]


class Lua:
    max_coordinate = LUA_MAX
    max_number = max_narrow_number = 32767

    def widened(self, expression: str) -> str:
        return expression

    def divided(self, operator: str, dividend: str, divisor: str) -> str:
        dividend = f"({dividend})" if re.search("[-+]", dividend) else dividend
        return f"{dividend} % {divisor}" if operator == "%" else f"flr({dividend} / {divisor})"

    def expression(self, text: str) -> str:
        text = text.replace(" ", "").replace("!=", "~=").replace("!", "not ")
        return text.replace("&&", " and ").replace("||", " or ")

    def function(self, function: Function) -> str:
        head = f"function ${function.name}({','.join(function.parameters())})"
        return "\n".join(
            [_lua_comment(function.comment), head, *self._block(function.body), "end\n"]
        )

    def _block(self, body: Sequence[Statement]) -> list[str]:
        return [" " + line for statement in body for line in self._lines(statement)]

    def _lines(self, statement: Statement) -> list[str]:
        match statement:
            case Return(x, y):
                return [f"return {self.expression(x)},{self.expression(y)}"]
            case ReturnCall(call):
                return [f"return {self.expression(call)}"]
            case SetFlag(name, value, declare):
                return [f"{'local ' * declare}{name}={self.expression(value)}"]
            case Comment(text):
                return [_lua_comment(text)]
            case If(condition, body):
                line, lines = f"if {self.expression(condition)} then", self._block(body)
                if len(lines) == 1 and len(line + lines[0]) <= 66:
                    return [f"{line}{lines[0]} end"]
                if line.startswith("if ("):  # Without its `then`, this is PICO-8's one-line `if`.
                    return [line, *lines, "end"]
                return [*_wrapped(line, "", 66, " (?=and |or )"), *lines, "end"]
            case For(first, last, body, i):
                return [
                    f"for {i}={first},{self.expression(str(last))} do",
                    *self._block(body),
                    "end",
                ]
            case _:
                return ["break"]


def _lua_comment(text: str) -> str:
    """PICO-8 has no capital letters."""
    return f"-- {text.lower().removesuffix('.')}"


Language: TypeAlias = C | Lua
