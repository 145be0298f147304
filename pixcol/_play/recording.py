"""Saves and replays a game's inputs as JSON. Every released version must still replay.

`frames` is a list of runs of identical input. Each is [count, buttons, dig, aim], with the buttons
written as letters of "LRDJ" (left, right, down, jump). That is version 1, for the built-in hero.

Version 2 is for a player that the user has chosen. It adds `input_count`, the number of that
controller's inputs, and in place of the letters it has an index into them.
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
from pixcol._base.types import Point
from pixcol._draw.gif import gif_bytes
from pixcol._play import screen, stage
from pixcol._play.game import Game, Input
from pixcol._play.player import Player
from pixcol.io._reading import decode, parse_json, read_bytes, reading, whole_number
from pixcol.platformer import Buttons
from pixcol.reach import Route
from pixcol.reach._states import position_of

VERSION = 2
MAX_FRAMES = 60 * 60 * 60 * 4  # four hours at 60 frames a second
_LETTERS = {"L": Buttons.LEFT, "R": Buttons.RIGHT, "D": Buttons.DOWN, "J": Buttons.JUMP}
_FRAMES_PER_PICTURE, _PICTURE_MILLISECONDS = 3, 50


@dataclass
class Recording:
    stage: str  # the built-in level's name, or the size of the user's
    start: Point
    end: Point
    inputs: list[Input]
    input_count: int = 0  # 0 for the built-in hero

    @classmethod
    def at_start(cls, level: Level | None, start: Point, own: Player | None) -> Recording:
        return cls(name_of(level), start, start, [], len(own.controller.inputs) if own else 0)

    @classmethod
    def of_route(cls, route: Route, level: Level, own: Player) -> Recording:
        self = cls.at_start(level, position_of(route.states[0]), own)
        numbers = {id(one): number for number, one in enumerate(own.controller.inputs)}
        self.inputs = [Input(numbers[id(one)]) for one in route.inputs]
        self.end = position_of(route.states[-1])
        return self

    def game(self, level: Level | None, own: Player | None = None) -> Game:
        """A new game in the state in which the recording began."""
        if self.stage != (name := name_of(level)):
            raise ValueError(
                f"it was recorded on the level {self.stage!r}, not {name!r}; "
                "give the same level and options as then"
            )
        if self.input_count != (len(own.controller.inputs) if own else 0):
            player = (
                f"a controller of {self.input_count} inputs" if self.input_count else "no flags"
            )
            raise ValueError(
                f"it was recorded with {player} for the player; "
                "replay it with pixcol play, and the same flags as then, such as --controller"
            )
        return Game(level, self.start, own)

    def to_bytes(self) -> bytes:
        runs = [
            [
                len(list(run)),
                buttons if isinstance(buttons, int) else _to_letters(buttons),
                dig,
                aim,
            ]
            for (buttons, dig, aim), run in groupby(self.inputs)
        ]
        head = {"format": "pixcol-inputs", "version": 1, "stage": self.stage}
        if self.input_count:
            head |= {"version": 2, "input_count": self.input_count}
        return json.dumps(head | {"start": self.start, "end": self.end, "frames": runs}).encode()

    @classmethod
    def read(cls, path: Path) -> Recording:
        with reading(str(path)):
            document = parse_json(decode(read_bytes(path)))
            if document.get("format") != "pixcol-inputs":
                raise ValueError("not a recording from `pixcol play --record`")
            if (version := whole_number(document["version"], "its version", 1)) > VERSION:
                raise ValueError(f"format {version} is from a newer pixcol; upgrade")
            inputs: list[Input] = []
            own = 0 if version == 1 else whole_number(document["input_count"], "input_count", 1)
            for count, held, dig, aim in document["frames"]:
                buttons = whole_number(held, "an input", 0, own - 1) if own else _from_letters(held)
                frame_input = Input(buttons, dig and _point(dig), aim and _point(aim))
                inputs += [frame_input] * whole_number(count, "a run's length", 0, MAX_FRAMES)
                if len(inputs) > MAX_FRAMES:
                    raise ValueError("it is longer than the limit of four hours")
            return cls(
                document["stage"], _point(document["start"]), _point(document["end"]), inputs, own
            )


def name_of(level: Level | None) -> str:
    """How a recording identifies its level: the built-in level's name, or another level's size."""
    return f"{level.width}x{level.height}" if level else stage.NAME


def _from_letters(letters: str) -> Buttons:
    if not set(letters) <= set(_LETTERS):
        raise ValueError(f"buttons must be letters of LRDJ, not {letters!r:.40}")
    return Buttons(sum(_LETTERS[letter].value for letter in set(letters)))


def _to_letters(buttons: Buttons) -> str:
    return "".join(letter for letter, button in _LETTERS.items() if button in buttons)


def _point(value: Any) -> Point:
    return whole_number(value[0], "a point"), whole_number(value[1], "a point")


def gif(game: Game, inputs: list[Input]) -> bytes:
    """Replay the inputs, and return an animated GIF at twice the game's size."""
    return gif_bytes(_pictures(game, inputs), _PICTURE_MILLISECONDS)


def _pictures(game: Game, inputs: list[Input]) -> Iterator[Image.Image]:
    def picture(aim: Point | None) -> Image.Image:
        image = Image.fromarray(screen.draw(game, aim).repeat(2, 0).repeat(2, 1))
        image.putpalette(np.ravel(screen.PALETTE).tolist())
        return image

    yield picture(None)
    for frame_input in inputs:
        game.update(frame_input)
        if game.frame % _FRAMES_PER_PICTURE == 0:
            yield picture(frame_input.aim)
