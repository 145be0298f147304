"""Play a small platformer on the built-in level or your own, or replay a recorded game."""

from __future__ import annotations

import math
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pixcol import Level
from pixcol._base.checks import error_prefix, integer
from pixcol._base.errors import warn
from pixcol.cli import _inputs, _outputs, _player

if TYPE_CHECKING:
    from pixcol._play.game import Game
    from pixcol._play.player import Player
    from pixcol._play.recording import Recording


def configure(parser: ArgumentParser) -> None:
    _inputs.add_level(parser, optional=True)
    parser.add_argument(
        "--start",
        type=_inputs.point_or_name,
        metavar="X,Y|NAME",
        help="where the player's origin starts, in pixels, or the name or type of an object in "
        "LEVEL; the nearest free position is used",
    )
    _player.add_player(parser, "the built-in hero, or 8x8 with any other flag for the player")
    parser.add_argument(
        "--keys",
        metavar="NAME",
        help="the function in the controller's file that turns the set of held keys into an input; "
        "by default that is guessed from the inputs",
    )
    parser.add_argument(
        "--view",
        type=int,
        metavar="WIDTH",
        help="how many of the level's pixels to show across, rounded up to a multiple of 320 "
        "(default: at least 20 tiles); the mouse wheel, + and - also zoom",
    )
    record_or_replay = parser.add_mutually_exclusive_group()
    record_or_replay.add_argument(
        "--record",
        type=Path,
        metavar="OUT.json",
        help="save each frame's keys and mouse input, for --replay",
    )
    record_or_replay.add_argument(
        "--replay",
        type=Path,
        metavar="FILE",
        help="replay a recording, or a route from pixcol reach; give the same LEVEL and flags as "
        "when it was made",
    )
    parser.add_argument(
        "--gif", type=Path, metavar="OUT.gif", help="with --replay, also draw it as a GIF"
    )
    parser.add_argument("--watch", action="store_true", help="with --replay, show it in a window")


def run(options: Namespace) -> None:
    from pixcol._play import stage
    from pixcol._play.player import HERO
    from pixcol._play.recording import Recording

    if options.gif and not options.replay:
        raise ValueError("--gif draws a recording, so it needs --replay")
    if options.watch and not options.replay:
        raise ValueError("--watch shows a recording, so it needs --replay")
    if not options.path and (_inputs.level_options(options) or options.sensor):
        raise ValueError("the options for reading a level need a LEVEL")
    level = _inputs.read_level(options) if options.path else None
    recording = Recording.read(options.replay) if options.replay else None
    player = HERO
    if _player.is_given(options) or options.keys or (recording and not recording.hero):
        options.avoid = options.avoid or ([] if level else ["spikes"])
        player = _player.read_player(options, level or stage.level(), options.keys)
    if recording:
        _replay(options, recording, level, player)
    else:
        _play(options, level, player)


def _play(options: Namespace, level: Level | None, player: Player) -> None:
    from pixcol._play import window
    from pixcol._play.game import Game
    from pixcol._play.recording import Recording

    collider = player.collider
    start = None if options.start is None else _inputs.find_start(options, options.start, collider)
    game = _zoomed(Game(level, start, player), options)
    game.keyboard.number(frozenset())  # Any error comes before the window opens.
    _outputs.check(options.record)
    recording = Recording.at_start(level, game.start, player, game.region)
    print(window.help_for(game), flush=True)
    try:
        window.play(game, recording.inputs)
    finally:  # The recording is saved even after Ctrl-C.
        if options.record and recording.inputs:
            recording.end = game.position
            _outputs.write({options.record: recording.to_bytes()})
            print(f"wrote {options.record}: {len(recording.inputs)} frames")


def _replay(options: Namespace, recording: Recording, level: Level | None, player: Player) -> None:
    from pixcol._play import window
    from pixcol._play.recording import gif

    if options.gif and options.watch:
        raise ValueError("give either --gif or --watch")
    with error_prefix(str(options.replay)):
        game = recording.game(level, player)
    _zoomed(game, options)
    _outputs.check(options.gif)
    if options.gif:
        _outputs.write({options.gif: gif(game, recording.inputs)})
    elif options.watch:
        window.watch(game, recording.inputs)
    else:
        for frame_input in recording.inputs:
            game.update(frame_input)
    print(f"replayed {game.frame} frames, and ended at {game.position}")
    if game.frame == len(recording.inputs) and game.position != recording.end:
        changed = "the level" if recording.hero else "the level or the player"
        warn(f"the recording ended at {recording.end}, so {changed} must have changed")


def _zoomed(game: Game, options: Namespace) -> Game:
    from pixcol._play.game import MAX_FACTOR, WIDTH

    if options.view is not None:
        game.factor = math.ceil(integer(options.view, "--view", 1, MAX_FACTOR * WIDTH) / WIDTH)
    return game
