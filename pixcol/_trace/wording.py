"""Words for a step, as the collider meets it. Explanations and pictures of rules share them."""

from __future__ import annotations

from pixcol._base.types import Point
from pixcol._trace.moves import gain
from pixcol._trace.questions import DOWN, RIGHT, Down, opposite


def direction_names(down: Down) -> dict[Point, str]:
    """Down is towards the ground. Left and right are the sides that a Move's wall flags name."""
    down = down or DOWN
    right = DOWN if down[0] else RIGHT
    return {right: "right", opposite(right): "left", down: "down", opposite(down): "up"}


def action_of(direction: Point, moved: Point, down: Down, was_blocked: bool) -> str:
    """What a step in `direction` did, given how far it `moved` the collider."""
    ahead = gain((0, 0), moved, direction)
    x, y = moved[0] - ahead * direction[0], moved[1] - ahead * direction[1]
    aside = abs(x + y)
    if ahead > 1:
        return f"jumped by {moved}"
    if ahead < 0:
        return f"went back, by {moved}"
    if not aside:
        return "moved" if ahead else "stayed"
    side = direction_names(down)[x // aside, y // aside]
    towards = f"to the {side}" if side in ("left", "right") else side
    if not ahead:
        return f"sidestepped {aside} px {towards}"
    if down and side == "up":
        return f"climbed {aside} px"
    if down and side == "down":
        return f"ducked {aside} px" if was_blocked else f"moved, and went down {aside} px"
    return f"went round, {aside} px {towards}"
