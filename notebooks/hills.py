"""The small game that notebooks 5 and 7 search, tune and test. Notebook 4 explains its map."""

from pathlib import Path
from typing import NamedTuple

import pixcol
from pixcol import Body, Field, Level, Solid, Track, World

MAP = Path(__file__).parents[1] / "examples/maps/hills.tmx"
ART = MAP.with_suffix(".png")
OBJECTS = {thing.name: thing for thing in pixcol.load_objects(MAP)}

# An input is the direction that is held, and whether the jump button is.
INPUTS = [(direction, jump) for jump in (False, True) for direction in (0, 1, -1)]


def load_level(*, ledges: bool = False) -> Level:
    """Read the map. With `ledges`, its hidden layer of that name is among the platforms."""
    platforms = {"layer": ["Platforms", "Ledges"] if ledges else "Platforms"}
    sensors = {"spikes": "Spikes", "flag": "Flag"}
    return pixcol.load(MAP, layer="Ground", one_way=platforms, sensors=sensors, outside="solid")


class Tuning(NamedTuple):
    """Speeds are in pixels per frame, at 60 frames a second."""

    walk_speed: int = 2
    jump_speed: float = 3.75
    gravity: float = 0.375
    coyote_frames: int = 0  # for how long after walking off a ledge a jump still works


class Player(NamedTuple):
    field: Field
    position: tuple[int, int]
    tuning: Tuning
    vy: float = 0
    coyote: int = 0
    held_jump: bool = False


def step(player: Player, input: tuple[int, bool]) -> Player:
    """Return the player one frame later."""
    field, position, tuning, vy, coyote, held_jump = player
    direction, jump = input

    on_ground = not field.can_step(position, (0, 1))
    coyote = 1 + tuning.coyote_frames if on_ground and vy >= 0 else max(coyote - 1, 0)
    if jump and not held_jump and coyote:
        vy, coyote = -tuning.jump_speed, 0
    else:
        vy = min(vy + tuning.gravity, 4)
    if not jump:
        vy = max(vy, -1)  # Letting go cuts a jump short.

    move = field.move(position, (direction * tuning.walk_speed, round(vy)))
    if move.on_ground if vy > 0 else move.blocked_y:
        vy = 0
    return Player(field, move.position, tuning, vy, coyote, jump)


def spawn(place: Level | World, tuning: Tuning) -> Player:
    """Put the player where the map says."""
    marker = OBJECTS["player"]
    return Player(place.field(marker.mask), marker.position, tuning)


class Game:
    """The player and the ferry."""

    def __init__(self, level: Level, tuning: Tuning) -> None:
        ferry = OBJECTS["ferry"]
        track = Track(OBJECTS["crossing"].points, **ferry.properties)
        self.world = World(level)
        self.world.add(Solid(ferry.mask, ferry.position, track=track, one_way=True))
        self.player = spawn(self.world, tuning)
        self.body = Body(self.player.field, self.player.position)  # what the ferry carries

    def update(self, input: tuple[int, bool]) -> None:
        """Play one frame."""
        self.world.step()
        self.player = step(self.player._replace(position=self.body.position), input)
        self.body.position = self.player.position
