"""The game's state and update step. The same inputs always give the same game."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pixcol import Body, Field, Level, Mask, World
from pixcol._base.rects import box_of, clip, grow, join, moved
from pixcol._base.types import Point, Rect
from pixcol._core import to_point
from pixcol._draw.figures import extent
from pixcol._play import stage
from pixcol._play.keyboard import Keyboard
from pixcol._play.player import HERO, Player

DIG_SHAPE = Mask.disc(13, origin=(6, 6))
PIT_DEPTH = 64  # A player who falls this many pixels out of the level starts again.
FAR = 1 << 26  # farther than anyone can walk in the length of a recording

WIDTH, HEIGHT = 320, 176  # of the screen, in cells
MAX_FACTOR = 64
_MIN_TILES_ACROSS, _MIN_PLAYERS_HIGH = 20, 6


class Input(NamedTuple):
    """The player's input for one frame."""

    number: int = 0  # an index into the controller's inputs
    dig: Point | None = None  # where the mouse digs, while its button is down
    aim: Point | None = None  # the mouse's position, while the field and a sweep to it are shown


def free_start(field: Field, wanted: Point) -> Point:
    found = field.nearest_free(wanted, within=512)
    if found is None:
        raise ValueError(f"there is no room for the player near {wanted}; try another --start")
    return found


def above_the_pit(field: Field, start: Point) -> Rect:
    """Every position but those of a fall out of the level. With no `down`, those near the level."""
    around = join(extent(field), box_of(field.collider, start), (*start, 1, 1))
    if field.down is None:
        return grow(around, PIT_DEPTH)
    up = PIT_DEPTH - FAR
    return moved(grow(around, FAR), (up * field.down[0], up * field.down[1]))


def _first_factor(level: Level, collider: Mask) -> int:
    """Zoom out until enough tiles are in view and the player has room, or all the level is."""
    across = _MIN_TILES_ACROSS * (level.tile_size or (0, 0))[0]
    high = _MIN_PLAYERS_HIGH * max(collider.width, collider.height)
    wanted = max(min(across, level.width) / WIDTH, min(high, level.height) / HEIGHT)
    return min(max(math.ceil(wanted), 1), MAX_FACTOR)


class Game:
    """A player in a level. If `level` is None, the built-in level and its platforms are used.

    `factor` and `aim` affect only what is drawn. A cell of the screen shows `factor` by `factor` of
    the level's pixels, and `aim` is that of the last input.
    """

    def __init__(self, level: Level | None, start: Point | None, player: Player = HERO) -> None:
        self.world, self.player = World(level or stage.level()), player
        self.keyboard = Keyboard(player.controller.inputs, player.read_keys)
        self._movers = {} if level else stage.movers()
        for solid in self._movers:
            self.world.add(solid)
        field = self.world.field(player.collider, down=player.down)
        left, top, width, height = box_of(self.world.level)
        wanted = start or ((left + width // 2, top + height // 2) if level else stage.START)
        self.start, self.frame = free_start(field, wanted), 0
        self.state = self._first = player.make_state(field, self.start)
        if not (hasattr(self.state, "field") and hasattr(self.state, "position")):
            raise TypeError(f"a state must have a field and a position, unlike {self.state!r:.80}")
        self.region = player.region or above_the_pit(field, self.start)
        self.factor = _first_factor(self.world.level, field.collider)
        self.aim: Point | None = None
        # Moving solids carry and push only bodies, so this body is kept at the player's position.
        self._body = Body(field, self.start)

    @property
    def position(self) -> Point:
        return to_point(self.state.position, "a state's position", True)

    def update(self, frame_input: Input) -> None:
        """Advance one frame: dig, move the platforms, then move the player."""
        if frame_input.dig:
            self.world.level.erase(DIG_SHAPE, frame_input.dig)
        self.frame, self.aim = self.frame + 1, frame_input.aim
        crushed = self._move_platforms() if self._movers else False
        controller = self.player.controller
        self.state = controller.step(self.state, controller.inputs[frame_input.number])
        fell = not clip(self.region, (*self.position, 1, 1))
        if crushed or fell or self.player.meets_avoid(self.state):
            self.state = self._first

    def _move_platforms(self) -> bool:
        """Returns whether the player was crushed."""
        self._body.position = self.position
        crushed = self.world.step()
        for solid, period in self._movers.items():
            if self.frame % period == 0:
                solid.velocity = [-speed for speed in solid.velocity]
        if self._body.position != self.position:
            change = getattr(self.state, "_replace", None) or partial(replace, self.state)
            self.state = change(position=self._body.position)
        return bool(crushed)
