"""Writes `level_move`: the move loop of csrc/core/motion/move.c, and a rule, in C or PICO-8 Lua.

In the templates, `$` stands for the prefix of the baked names.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from pixcol._bake import built_in, formats
from pixcol._bake.languages import C, Function, Language, Lua
from pixcol._bake.tiles import Baked
from pixcol._bake.traced import AxisWriter
from pixcol._base.types import Point, Rule
from pixcol._core import Rules
from pixcol._model.mask import Mask
from pixcol._trace.questions import DOWN, Down, opposite
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol._trace.rule_tree import Scope, trace_rule

_C_FLOOR_MOD = """\
/* The remainder from 0 to b - 1, as in Python. */
static inline int64_t $floor_mod(int64_t a, int64_t b)
{
    return (a % b + b) % b;
}
"""
_C_FLOOR_DIV = """\
/* The quotient rounded down, as in Python. */
static inline int64_t $floor_div(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}
"""


class Movement(NamedTuple):
    """What to bake."""

    rule: Rule
    collider: Mask
    down: Down
    max_speed: int
    platforms: Baked | None


def _functions(movement: Movement, language: Language) -> list[Function]:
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
            raise ValueError(f"{name_of(rule)} cannot be baked, because {error}") from None
        helpers, bodies = x.helpers + y.helpers, (x.body, y.body)
    along_y = "down (s=1) or up (s=-1)" if down in (DOWN, None) else "from y to y+s"
    return [
        *helpers,
        Function("step_x", "The position after one step right (s=1) or left (s=-1).", bodies[0]),
        Function("step_y", f"The position after one step {along_y}.", bodies[1]),
    ]


def _blocked_towards(direction: Point) -> str:
    x, y = (f" {'+' if sign > 0 else '-'} 1" * abs(sign) for sign in direction)
    return f"$blocked(x{x}, y{y})"


def _on_ground(down: Point, platforms: Baked | None) -> str:
    return _blocked_towards(down) + " || $on_platform(x, y)" * bool(platforms)


def _wall_steps(down: Down, step_x: Function, step_y: Function) -> tuple[str, str, str]:
    """The axis on which the wall flags look, and the calls that step left and right along it."""
    if down and down[0]:
        return "y", step_y.call(s="-1", dx="0", dy="-1"), step_y.call(s="1", dx="0", dy="1")
    return "x", step_x.call(s="-1", dx="-1", dy="0"), step_x.call(s="1", dx="1", dy="0")


def _label(rule: Rule) -> str:
    """The rule's name, without anything that could end a comment."""
    if type(rule) is Rules:  # Leave out the options that are off by default, and are off.
        return re.sub(r", (?!step_down)\w+=(0|False)\b", "", repr(rule))
    return re.sub(r"[^\w(),= ]", "?", name_of(rule), flags=re.A)


def c_movement(name: str, movement: Movement) -> str:
    """Return the C that follows `<name>_blocked` in the header."""
    rule, _, down, max_speed, platforms = movement
    *_, step_x, step_y = functions = _functions(movement, language := C())
    steps = "\n".join(map(language.function, functions))
    used = [("$floor_mod(", _C_FLOOR_MOD), ("$floor_div(", _C_FLOOR_DIV)]
    steps = "".join(code + "\n" for call, code in used if call in steps) + steps
    ground = ""
    if platforms:
        comment = "Whether the collider stands on a one-way platform."
        ground = formats.c_lookup(platforms, "$platform", "$on_platform", comment) + "\n"
    if down:
        ground += f"""\
/* Whether the collider cannot step down. */
static inline bool $on_ground(int32_t x, int32_t y)
{{
    return {_on_ground(down, platforms)};
}}

"""
    axis, left, right = _wall_steps(down, step_x, step_y)
    limit = f"{name.upper()}_MAX_SPEED"
    return f"""
{ground}\
/* The movement rule: {_label(rule)} */

typedef struct {{
    int32_t x, y;
}} $point;

{steps}
#define {limit} {max_speed}

typedef struct {{
    int32_t x, y;
    bool start_blocked;               /* The start was blocked, so no step was tried. */
    bool blocked_x, blocked_y;        /* Some step along that axis made no progress. */
    bool on_ground, on_ceiling;       /* At the end, the collider cannot step down, or up. */
    bool on_wall_left, on_wall_right; /* At the end, the rule makes no progress that way. */
}} $move_result;

/* Moves from (x, y) by (dx, dy), one pixel at a time along a Bresenham line.
 * dx and dy are each limited to {limit} pixels. */
static inline $move_result $move(int32_t x, int32_t y, int32_t dx, int32_t dy)
{{
    $move_result move = {{.x = x, .y = y, .start_blocked = $blocked(x, y)}};
    if (move.start_blocked)
        return move;

    const int32_t limit = {limit};
    dx = dx < -limit ? -limit : dx > limit ? limit : dx;
    dy = dy < -limit ? -limit : dy > limit ? limit : dy;
    const int32_t sx = dx < 0 ? -1 : 1, sy = dy < 0 ? -1 : 1, nx = sx * dx, ny = sy * dy;
    int32_t error = nx >= ny ? nx : 2 * nx - ny - 1;
    for (int32_t i = 0; i < nx + ny; i++) {{
        $point to;
        if (error >= 0) {{
            to = {step_x.call(s="sx")};
            move.blocked_x |= (to.x - x) * sx <= 0;
            error -= 2 * ny;
        }} else {{
            to = {step_y.call(s="sy")};
            move.blocked_y |= (to.y - y) * sy <= 0;
            error += 2 * nx;
        }}
        x = to.x;
        y = to.y;
    }}

    move.x = x;
    move.y = y;
    move.on_ground = {"$on_ground(x, y)" if down else "false"};
    move.on_ceiling = {_blocked_towards(opposite(down)) if down else "false"};
    move.on_wall_left = {left}.{axis} >= {axis};
    move.on_wall_right = {right}.{axis} <= {axis};
    return move;
}}
""".replace("$", f"{name}_")


def lua_movement(name: str, movement: Movement) -> str:
    """Return the Lua that follows `<name>_blocked` in the file."""
    rule, _, down, max_speed, platforms = movement
    *_, step_x, step_y = functions = _functions(movement, language := Lua())
    steps, as_lua = "\n".join(map(language.function, functions)), language.expression
    ground = ""
    if platforms:
        comment = "does the collider stand on a one-way platform?"
        ground = formats.lua_lookup(platforms, "$platform", "$on_platform", comment) + "\n"
    if down:
        ground += f"""\
-- is the collider unable to step down?
function $on_ground(x,y)
 return {as_lua(_on_ground(down, platforms))}
end

"""
    axis, *calls = _wall_steps(down, step_x, step_y)
    # A step returns x and y, and a comparison would use only the first.
    left, right = (as_lua(call if axis == "x" else f"({{{call}}})[2]") for call in calls)
    return f"""
{ground}\
-- the movement rule: {_label(rule).lower()}

{steps}
-- move from x,y by dx,dy, one pixel at a time along a bresenham line.
-- dx and dy are rounded down, and each limited to {max_speed} pixels
function $move(x,y,dx,dy)
 x,y=flr(x),flr(y)
 dx,dy=mid(-{max_speed},flr(dx),{max_speed}),mid(-{max_speed},flr(dy),{max_speed})
 local free,blocked_x,blocked_y=not $blocked(x,y),false,false
 local nx,ny,sx,sy=abs(dx),abs(dy),sgn(dx),sgn(dy)
 local err=nx>=ny and nx or 2*nx-ny-1
 for i=1,free and nx+ny or 0 do
  local x0,y0=x,y
  if err>=0 then
   x,y={as_lua(step_x.call(s="sx"))}
   blocked_x=blocked_x or (x-x0)*sx<=0
   err-=2*ny
  else
   x,y={as_lua(step_y.call(s="sy"))}
   blocked_y=blocked_y or (y-y0)*sy<=0
   err+=2*nx
  end
 end
 return {{
  x=x,y=y,
  start_blocked=not free,
  blocked_x=blocked_x,
  blocked_y=blocked_y,
  on_ground={"free and $on_ground(x,y)" if down else "false"},
  on_ceiling={"free and " + as_lua(_blocked_towards(opposite(down))) if down else "false"},
  on_wall_left=free and {left}>={axis},
  on_wall_right=free and {right}<={axis}
 }}
end
""".replace("$", f"{name}_")
