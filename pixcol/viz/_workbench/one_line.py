"""Puts pixcol's platformer in a level or a world, for a workbench that is given nothing else."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain, product
from typing import Any, NamedTuple

from pixcol import Field, Level, Mask, World, platformer
from pixcol._base.types import Point
from pixcol._draw.figures import extent, level_of
from pixcol.platformer import Game, State, Tuning
from pixcol.reach import Controller

_TILE = 8  # the size that Tuning's defaults suit
_SPEEDS = (
    *("walk_speed", "jump_speed", "rising_gravity", "gravity", "released_rise", "most_fall"),
    *("slide_speed", "wall_jump_speed"),
)
_MAX_PROBES = 256  # along each axis
_GAME_CONTROLLER = 'controller = Controller(Game.update, Controller().inputs, player="state")'


class Setup(NamedTuple):
    """What is played, and how a test makes it."""

    controller: Controller
    start: Any
    fixtures: tuple[str, ...] = (
        "controller",
        "start",
    )  # The last is copied, `start` as `game`.
    lines: tuple[str, ...] = ()  # Then these set `controller` and `game`.


def set_up(controller: Controller, start: Any) -> Setup:
    if not isinstance(controller, Controller):
        raise TypeError(
            f"controller must be a Controller from pixcol.reach, not {controller!r:.80}"
        )
    if controller.step is not platformer.step:
        if isinstance(start, Level):
            raise TypeError(
                "start must be your game's first state; only Controller() takes a level"
            )
        return Setup(controller, start)
    if isinstance(start, Level | World):
        return _in_place(controller, start)
    if isinstance(start, Game):
        return Setup(_for_a_game(controller), start, ("start",), (_GAME_CONTROLLER,))
    if isinstance(start, State) and (world := start.field._world) and _has_movers(world):
        raise ValueError(
            "a State does not move the members of its world. Give the world itself as the start, "
            "or a pixcol.platformer.Game"
        )
    return Setup(controller, start)


def _for_a_game(controller: Controller) -> Controller:
    return Controller(Game.update, controller.inputs, player="state")


def _has_movers(world: World) -> bool:
    movers = *world.solids, *world.areas
    return any(any(one.velocity) or getattr(one, "track", None) for one in movers)


def _in_place(controller: Controller, place: Level | World) -> Setup:
    """The player is one tile large, and its speeds are scaled to match. It joins a world."""
    side = min(level_of(place).tile_size or (_TILE,))
    scale = side / _TILE
    tuning = Tuning()
    speeds = {name: getattr(tuning, name) * scale for name in _SPEEDS if scale != 1}
    tuning = replace(tuning, **speeds)
    size = max(side * 3 // 4, 1), side
    collider = Mask.box(*size)
    position = _first_foothold(place.field(collider))
    numbers = ", ".join(f"{name}={value:g}" for name, value in speeds.items())
    lines = f"collider, position = Mask.box{size}, {position}", f"tuning = Tuning({numbers})"
    if isinstance(place, Level):
        state = State(place.field(collider), position, tuning=tuning)
        made = "game = State(level.field(collider), position, tuning=tuning)"
        return Setup(controller, state, ("level",), ("controller = Controller()", *lines, made))
    game = Game(place, collider, position, tuning=tuning)
    made = "game = Game(world, collider, position, tuning=tuning)"
    return Setup(_for_a_game(controller), game, ("world",), (_GAME_CONTROLLER, *lines, made))


def _first_foothold(field: Field) -> Point:
    """The leftmost place to stand that has headroom and no sensor. In a column, the lowest.

    The top of the level is the last resort, since it may be the roof of a cave.
    """
    left, top, width, height = extent(field)
    across, tall = field.collider.width, field.collider.height
    columns = range(left + across, left + width, max(across, width // _MAX_PROBES))
    rows = range(top + height - tall, top - 1, -max(tall, height // _MAX_PROBES))
    for x, y in chain(product(columns, rows), product(columns, [top - tall])):
        drop = field.sweep((x, y), (x, top + height))
        stands = drop.hit and not drop.start_blocked and not field.touching(drop.position)
        if stands and not field.blocked((x, drop.position[1] - tall)):
            return drop.position
    return field.nearest_free((left, top), within=512) or (left, top - tall)
