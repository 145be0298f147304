"""Measures a game's jumps by playing them on a copy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from pixcol._base.types import Point
from pixcol.viz._workbench.timeline import Play

_MAX_FRAMES = 600
_STILL_FRAMES = 12  # Without a field, this long at one height counts as standing.


class Arc(NamedTuple):
    name: str
    path: list[Point]
    height: int
    distance: int  # to where it lands, or comes down to the height at which it began

    def describe(self, tile_size: Point | None) -> str:
        text = f"{self.name}: {self.height} px high, {self.distance} px far"
        if tile_size:
            across, down = tile_size
            text += f" ({self.height / down:.1f} and {self.distance / across:.1f} tiles)"
        return text


def jump_arcs(play: Play, input_for: Callable[..., Any], way: str) -> list[Arc]:
    """A full jump and a tap, towards the key `way`, from where the player stands or will land.

    `input_for(*keys)` gives the input for held keys. There is no arc if Z does not lift the player.
    """
    if _down(play) is None or not _settle(play, input_for()):
        return []
    jump, steer = input_for(way, "z"), input_for(way)
    full, tap = _fly("full jump", play.copy(), jump, jump), _fly("tap", play, jump, steer)
    arcs = [full._replace(name="jump, held or tapped")] if full[2:] == tap[2:] else [full, tap]
    return [arc for arc in arcs if arc.height > 0]


def _down(play: Play) -> Point | None:
    return play.field.down if play.field else (0, 1)


def _depth(position: Point, down: Point) -> int:
    return position[0] * down[0] + position[1] * down[1]


def _is_on_ground(play: Play) -> bool:
    return bool(play.field and play.field.move(play.position, (0, 0)).on_ground)


def _settle(play: Play, idle: Any) -> bool:
    """Let go of all keys until the player stands. Returns whether it does."""
    still = 0
    for _ in range(_MAX_FRAMES):
        before = play.position
        if play.step(idle) == "death":
            break
        still = still + 1 if play.position[1] == before[1] else 0
        if _is_on_ground(play) or still >= _STILL_FRAMES:
            return True
    return False


def _fly(name: str, play: Play, first: Any, rest: Any) -> Arc:
    down = _down(play) or (0, 1)
    path, depths, fall, fastest_fall = [play.position], [0], 0, 0
    for frame in range(_MAX_FRAMES):
        died = play.step(rest if frame else first) == "death"
        path.append(play.position)
        depths.append(_depth(path[-1], down) - _depth(path[0], down))
        before, fall = fall, depths[-1] - depths[-2]
        # Holding jump may jump again, from the ground or a wall. This jump ended a frame earlier.
        jumps_again = frame > 1 and fall < min(before - 2, 0)
        if jumps_again or (fall <= 0 and fastest_fall >= 2):
            del path[-1], depths[-1]
            break
        is_still = len(set(depths[-_STILL_FRAMES:])) == 1 and frame >= _STILL_FRAMES
        if died or (_is_on_ground(play) if min(depths) < 0 else is_still):
            break
        fastest_fall = max(fastest_fall, fall)
    top = depths.index(min(depths))
    end = next((i for i in range(top + 1, len(path)) if depths[i] >= 0), len(path) - 1)
    across = down[1], down[0]
    return Arc(name, path, -depths[top], abs(_depth(path[end], across) - _depth(path[0], across)))
