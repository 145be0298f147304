"""Writes out a `Rules`, with only the parts that its options turn on.

This repeats csrc/core/motion/rules.c, because a decision tree cannot hold a search to both sides,
or a loop within a loop. Written from its tree, a `Rules` can take five times as many tokens.
It is for a field whose down is (0, 1), or with `gravity` false, None.
"""

from __future__ import annotations

from pixcol._bake.languages import Break, Comment, For, If, Return, Set, Statement
from pixcol._core import Rules

_STAY = Return("x", "y")


def step_x(rules: Rules, gravity: bool) -> list[Statement]:
    if not gravity:
        rules = Rules(step_up=0, diagonal_slide=rules.diagonal_slide)
    walk: list[Statement] = [Return("x + s", "y")]
    if rules.step_down:
        land = If("$on_ground(x + s, y + i)", [Return("x + s", "y + i")])
        follow = If("dy >= 0 && $on_ground(x, y)", [For(0, rules.step_down, [land])])
        walk = [Comment("Follow the ground down."), follow, *walk]
    body = _climb_platform(rules.step_up) if rules.one_way_slopes and rules.step_up else []
    body.append(If("!$blocked(x + s, y)", walk))
    if rules.step_up:
        in_the_air = " || (i > 1 && !$on_ground(x, y))" if rules.step_up > 1 else ""
        body.append(Comment("Climb, but only one pixel in the air." if in_the_air else "Climb."))
        body.append(_detour(rules.step_up, "-", "$blocked(x, y - i)" + in_the_air))
    if rules.ceiling_slide:
        body.append(Comment("Duck under a sloped ceiling."))
        body.append(_detour(rules.ceiling_slide, "+", "$on_ground(x, y + i - 1)"))
    if rules.diagonal_slide:
        up = "up", "dy <= 0", "!$blocked(x, y - i)", "!$blocked(x + s, y - i)", ("x + s", "y - i")
        can_descend = "!$on_ground(x, y + i - 1)" if gravity else "!$blocked(x, y + i)"
        down = "down", "dy >= 0", can_descend, "!$blocked(x + s, y + i)", ("x + s", "y + i")
        body += _sidestep(rules.diagonal_slide, up, down)
    return [*body, _STAY]


def step_y(rules: Rules, gravity: bool) -> list[Statement]:
    can_descend = "!$on_ground({}, y)" if gravity else "!$blocked({}, y + 1)"
    down: list[Statement] = [If(can_descend.format("x"), [Return("x", "y + 1")])]
    down += _shift(rules.diagonal_slide, can_descend, "y + 1")
    up: list[Statement] = [If("!$blocked(x, y - 1)", [Return("x", "y - 1")])]
    reach = max(rules.diagonal_slide, rules.corner_correction if gravity else 0)
    up += _shift(reach, "!$blocked({}, y - 1)", "y - 1")
    return [If("s > 0", [*down, _STAY]), *up, _STAY]


def _climb_platform(height: int) -> list[Statement]:
    look_up: list[Statement] = [
        If("on_platform || $blocked(x, y - j)", [Break()]),
        Set({"under": "under || $on_ground(x, y - j)"}),
    ]
    meet_edge: list[Statement] = [
        Set({"on_platform": "$on_ground(x, y) && !$blocked(x, y + 1)"}, "bool"),
        Set({"under": "on_platform && $on_ground(x, y - i)"}, "bool"),
        For(1, f"i + {height}", look_up, "j"),
        If("under", [Break()]),
        Return("x + s", "y - i"),
    ]
    rise: list[Statement] = [
        Set({"open_below": "!$blocked(x + s, y - i + 1)"}, "bool"),
        If("$blocked(x, y - i) || (open_below && $blocked(x + s, y - i))", [Break()]),
        If("open_below && $on_ground(x + s, y - i)", meet_edge),
    ]
    return [Comment("Climb a one-way ramp, unless already under it."), For(1, height, rise)]


def _detour(limit: int, sign: str, stopped: str) -> Statement:
    """Go up or down by at most `limit` pixels, until the horizontal step can be taken."""
    if limit == 1:
        clear = "!" + stopped.replace(" + i - 1", "").replace("- i", "- 1")
        return If(f"{clear} && !$blocked(x + s, y {sign} 1)", [Return("x + s", f"y {sign} 1")])
    found = If(f"!$blocked(x + s, y {sign} i)", [Return("x + s", f"y {sign} i")])
    return For(1, limit, [If(stopped, [Break()]), found])


# One way round an obstacle: its name; the conditions that the delta allows it, that its pixel `i`
# can be entered, and that the step can be taken from there; and the position after that step.
_Side = tuple[str, str, str, str, tuple[str, str]]


def _shift(limit: int, can_step: str, y: str) -> list[Statement]:
    """Go left or right by at most `limit` pixels, until the vertical step can be taken."""
    sides = (
        (name, allowed, f"!$blocked({x}, y)", can_step.format(x), (x, y))
        for name, allowed, x in (("left", "dx <= 0", "x - i"), ("right", "dx >= 0", "x + i"))
    )
    return _sidestep(limit, *sides) if limit else []


def _sidestep(limit: int, *sides: _Side) -> list[Statement]:
    before: list[Statement] = [Comment("Take the shorter way round, or neither if they are equal.")]
    tests: list[Statement] = []
    returns: list[Statement] = [If(" && ".join(f"{side[0]}_fits" for side in sides), [Break()])]
    for name, allowed, can_enter, can_step, to in sides:
        before.append(Set({f"try_{name}": allowed}, "bool"))
        tests.append(Set({f"try_{name}": f"try_{name} && {can_enter}"}))
        tests.append(Set({f"{name}_fits": f"try_{name} && {can_step}"}, "bool"))
        returns.append(If(f"{name}_fits", [Return(*to)]))
    return [*before, For(1, limit, tests + returns)]
