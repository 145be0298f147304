"""Writes `level_move`: the move loop of csrc/core/motion/move.c, and a rule, in C or PICO-8 Lua."""

from __future__ import annotations

import re
from typing import NamedTuple

from pixcol._bake import built_in
from pixcol._bake.languages import (
    C,
    For,
    Function,
    If,
    Language,
    Lua,
    ReturnMove,
    ReturnValue,
    Set,
    Statement,
    StepTo,
)
from pixcol._bake.tiles import Baked
from pixcol._bake.traced import AxisWriter
from pixcol._base.types import Point, Rule
from pixcol._core import Rules
from pixcol._model.mask import Mask
from pixcol._trace.questions import DOWN, Down, opposite
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol._trace.rule_tree import Scope, trace_rule


class Movement(NamedTuple):
    """What to bake."""

    rule: Rule
    collider: Mask
    down: Down
    max_speed: int
    platforms: Baked | None


def c_movement(name: str, movement: Movement) -> str:
    """Return the C that follows `<name>_blocked` in the header."""
    return _write(C(), name, movement)


def lua_movement(name: str, movement: Movement) -> str:
    """Return the Lua that follows `<name>_blocked` in the file."""
    return _write(Lua(), name, movement)


def _write(language: Language, name: str, movement: Movement) -> str:
    rule, _, down, max_speed, platforms = movement
    *_, step_x, step_y = functions = _steps(movement, language)
    steps = "\n".join(map(language.function, functions))
    parts = language.declarations(name, max_speed, steps)
    if platforms:
        comment = "Does the collider stand on a one-way platform?"
        parts.append(language.lookup(platforms, "$platform", "$on_platform", comment))
    if down:
        held = _blocked_towards(down) + (" || $on_platform(x, y)" if platforms else "")
        comment = "Is the collider unable to step down?"
        parts.append(language.function(Function("on_ground", comment, [ReturnValue(held)], "bool")))
    parts += [language.comment(f"The movement rule: {_label(rule)}") + "\n", steps]
    parts.append(language.function(_move(language, movement, step_x, step_y)))
    return "\n" + "\n".join(parts).replace("$", f"{name}_")


def _steps(movement: Movement, language: Language) -> list[Function]:
    """The rule's helpers, and then its step along x and its step along y."""
    rule, collider, down, max_speed, _ = movement
    if type(rule) is Rules and down in (DOWN, None):
        gravity = down is not None
        helpers, bodies = [], (built_in.step_x(rule, gravity), built_in.step_y(rule, gravity))
    else:
        scope = Scope(max_speed=max_speed, collider=collider, down=down)
        try:
            tree = trace_rule(rule, scope)
            x, y = (AxisWriter(tree, along_x, language, scope) for along_x in (True, False))
        except UntraceableError as error:
            raise error.explained(f"{name_of(rule)} cannot be baked") from None
        helpers, bodies = x.helpers + y.helpers, (x.body, y.body)
    along_y = "down (s=1) or up (s=-1)" if down in (DOWN, None) else "from y to y+s"
    return [
        *helpers,
        Function("step_x", "The position after one step right (s=1) or left (s=-1).", bodies[0]),
        Function("step_y", f"The position after one step {along_y}.", bodies[1]),
    ]


def _move(language: Language, movement: Movement, step_x: Function, step_y: Function) -> Function:
    size, sign, limit = language.size.format, language.sign.format, movement.max_speed

    def step(function: Function, axis: str, operator: str, other: str) -> list[Statement]:
        stuck = f"blocked_{axis} || ({axis} - {axis}0) * s{axis} <= 0"
        return [
            StepTo(function.call(s=f"s{axis}")),
            Set({f"blocked_{axis}": stuck}),
            Set({"err": f"2 * n{other}"}, operator=operator),
        ]

    one_step = If("err >= 0", step(step_x, "x", "-=", "y"), step(step_y, "y", "+=", "x"))
    body: list[Statement] = [
        Set({name: language.limited.format(name, limit) for name in ("dx", "dy")}),
        Set({"free": "!$blocked(x, y)", "blocked_x": "false", "blocked_y": "false"}, "bool"),
        Set(
            {"nx": size("dx"), "ny": size("dy"), "sx": sign("dx"), "sy": sign("dy")},
            "const int32_t",
        ),
        Set({"err": "nx >= ny ? nx : 2 * nx - ny - 1"}, "int32_t"),
        For(1, "free ? nx + ny : 0", [Set({"x0": "x", "y0": "y"}, "const int32_t"), one_step]),
        ReturnMove(_flags(language, movement.down, step_x, step_y)),
    ]
    limits = "each limited"
    if language.has_fractions:
        body.insert(0, Set({"x": "flr(x)", "y": "flr(y)"}))
        limits = "rounded down, and each limited"
    comment = (
        "Move from x,y by dx,dy, one pixel at a time along a Bresenham line.\n"
        f"dx and dy are {limits} to {limit} pixels."
    )
    return Function("move", comment, body, "$move_result")


def _flags(language: Language, down: Down, step_x: Function, step_y: Function) -> dict[str, str]:
    def at_wall(sign: str, comparison: str) -> str:
        if down and down[0]:
            axis, call = "y", step_y.call(s=sign, dx="0", dy=sign)
        else:
            axis, call = "x", step_x.call(s=sign, dx=sign, dy="0")
        return f"free && {language.coordinate(call, axis)} {comparison} {axis}"

    return {
        "start_blocked": "!free",
        "blocked_x": "blocked_x",
        "blocked_y": "blocked_y",
        "on_ground": "free && $on_ground(x, y)" if down else "false",
        "on_ceiling": f"free && {_blocked_towards(opposite(down))}" if down else "false",
        "on_wall_left": at_wall("-1", ">="),
        "on_wall_right": at_wall("1", "<="),
    }


def _blocked_towards(direction: Point) -> str:
    x, y = ({-1: " - 1", 0: "", 1: " + 1"}[sign] for sign in direction)
    return f"$blocked(x{x}, y{y})"


def _label(rule: Rule) -> str:
    """The rule's name, without anything that could end a comment."""
    if type(rule) is Rules:  # Leave out the options that are off by default, and are off.
        return re.sub(r", (?!step_down)\w+=(0|False)\b", "", repr(rule))
    return re.sub(r"[^\w(),= ]", "?", name_of(rule), flags=re.A)
