"""Saves and replays a game's inputs as JSON. Every released version must still replay.

`frames` is a list of runs of identical input. Each is [count, number, dig, aim], where the number
is an index into the controller's `input_count` inputs. `hero` says whether the player is the
built-in one, and `region` holds the positions outside which the player died.

Version 2 has neither of those two, and is never the hero's. Version 1 is always the hero's. It has
no `input_count`, and in place of each number it has letters of "LRDJ" (left, right, down, jump).
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from pixcol import Level
from pixcol._base.checks import to_rect
from pixcol._base.files import decode, parse_json, read_bytes, reading, whole_number
from pixcol._base.rects import box_of, join, moved
from pixcol._base.types import Point, Rect
from pixcol._draw.figures import extent
from pixcol._draw.gif import gif_bytes
from pixcol._play import screen, stage
from pixcol._play.game import FAR, PIT_DEPTH, Game, Input, above_the_pit
from pixcol._play.keyboard import Keyboard
from pixcol._play.player import HERO, Player
from pixcol.reach import Route

VERSION = 3
MAX_FRAMES = 60 * 60 * 60 * 4  # four hours at 60 frames a second
_KEY_FOR_LETTER = {"L": "left", "R": "right", "D": "down", "J": "z"}
_FRAMES_PER_PICTURE, _PICTURE_MILLISECONDS = 3, 50


@dataclass
class Recording:
    stage: str  # the built-in level's name, or the size of the user's
    start: Point
    end: Point
    inputs: list[Input]
    input_count: int
    hero: bool
    region: Rect | None  # None in versions 1 and 2

    @classmethod
    def at_start(cls, level: Level | None, start: Point, player: Player, region: Rect) -> Recording:
        count = len(player.controller.inputs)
        return cls(name_of(level), start, start, [], count, player is HERO, region)

    @classmethod
    def of_route(cls, route: Route, level: Level, player: Player) -> Recording:
        path = route.positions
        region = player.region or above_the_pit(route.states[0].field, path[0])
        self = cls.at_start(level, path[0], player, join(region, *((*at, 1, 1) for at in path)))
        numbers = {id(one): number for number, one in enumerate(player.controller.inputs)}
        self.inputs, self.end = [Input(numbers[id(one)]) for one in route.inputs], path[-1]
        return self

    def game(self, level: Level | None, player: Player = HERO) -> Game:
        """A new game in the state in which the recording began."""
        if self.stage != (name := name_of(level)):
            raise ValueError(
                f"it was recorded on the level {self.stage!r}, not {name!r}; "
                "give the same level and options as then"
            )
        if (self.hero, self.input_count) != (player is HERO, len(player.controller.inputs)):
            flags = "no flags" if self.hero else f"a controller of {self.input_count} inputs"
            raise ValueError(
                f"it was recorded with {flags} for the player; "
                "replay it with pixcol play, and the same flags as then, such as --controller"
            )
        game = Game(level, self.start, player)
        game.region = self.region or player.region or _region_before_version_3(game)
        return game

    def to_bytes(self) -> bytes:
        document = {
            "format": "pixcol-inputs",
            "version": VERSION,
            "stage": self.stage,
            "hero": self.hero,
            "input_count": self.input_count,
            "region": self.region,
            "start": self.start,
            "end": self.end,
            "frames": [[len(list(run)), *one] for one, run in groupby(self.inputs)],
        }
        return json.dumps(document).encode()

    @classmethod
    def read(cls, path: Path) -> Recording:
        with reading(str(path)):
            document = parse_json(decode(read_bytes(path)))
            if document.get("format") != "pixcol-inputs":
                raise ValueError("not a recording from `pixcol play --record`")
            if (version := whole_number(document["version"], "its version", 1)) > VERSION:
                raise ValueError(f"format {version} is from a newer pixcol; upgrade")
            if version == 1:
                document |= _numbered(document["frames"])
            inputs: list[Input] = []
            input_count = whole_number(document["input_count"], "input_count", 1)
            for count, held, dig, aim in document["frames"]:
                number = whole_number(held, "an input", 0, input_count - 1)
                frame_input = Input(number, dig and _point(dig), aim and _point(aim))
                inputs += [frame_input] * whole_number(count, "a run's length", 0, MAX_FRAMES)
                if len(inputs) > MAX_FRAMES:
                    raise ValueError("it is longer than the limit of four hours")
            ends = _point(document["start"]), _point(document["end"])
            hero = bool(document["hero"]) if version >= 3 else version == 1
            region = to_rect(document["region"], "its region") if version >= 3 else None
            return cls(document["stage"], *ends, inputs, input_count, hero, region)


def name_of(level: Level | None) -> str:
    """How a recording identifies its level: the built-in level's name, or another level's size."""
    return f"{level.width}x{level.height}" if level else stage.NAME


def _numbered(frames: list[Any]) -> dict[str, Any]:
    """The `frames` and `input_count` for those of version 1."""
    keyboard, runs = Keyboard(HERO.controller.inputs), []
    for count, letters, dig, aim in frames:
        if not set(letters) <= set(_KEY_FOR_LETTER):
            raise ValueError(f"buttons must be letters of LRDJ, not {letters!r:.40}")
        keys = frozenset(_KEY_FOR_LETTER[letter] for letter in letters)
        runs.append([count, keyboard.number(keys), dig, aim])
    return {"frames": runs, "input_count": len(HERO.controller.inputs)}


def _region_before_version_3(game: Game) -> Rect:
    """The region that such a recording was played with, which it does not hold."""
    if game.player is HERO:
        _, top, _, height = box_of(game.world.level)
        return -FAR, -FAR, 2 * FAR, FAR + top + height + PIT_DEPTH + 1
    field = game.state.field
    left, top, width, height = extent(field)
    x, y, across, down = field.collider._solid_box()
    touching = left - x - across, top - y - down, width + across + 1, height + down + 1
    region, (dx, dy) = join(touching, (*game.start, 1, 1)), field.down or (0, 0)
    room = max(256, width if dx else height)
    return join(region, moved(region, (-room * dx, -room * dy)))


def _point(value: Any) -> Point:
    return whole_number(value[0], "a point"), whole_number(value[1], "a point")


def gif(game: Game, inputs: list[Input]) -> bytes:
    """Replay the inputs, and return an animated GIF at twice the screen's size."""
    return gif_bytes(_pictures(game, inputs), _PICTURE_MILLISECONDS)


def _pictures(game: Game, inputs: list[Input]) -> Iterator[Image.Image]:
    def picture() -> Image.Image:
        image = Image.fromarray(screen.draw(game).repeat(2, 0).repeat(2, 1))
        image.putpalette(np.ravel(screen.PALETTE).tolist())
        return image

    yield picture()
    for frame_input in inputs:
        game.update(frame_input)
        if game.frame % _FRAMES_PER_PICTURE == 0:
            yield picture()
