"""Play a small platformer on the built-in level or your own, or replay a recorded game."""

from __future__ import annotations

import math
from argparse import Namespace
from pathlib import Path

from pixcol import Level
from pixcol._base.checks import error_prefix, integer
from pixcol._base.errors import counted, warn
from pixcol._play import stage, window
from pixcol._play.game import MAX_FACTOR, WIDTH, Game
from pixcol._play.player import HERO, Player
from pixcol._play.recording import Recording, gif
from pixcol.cli import _inputs, _outputs, _player
from pixcol.cli._flags import Flag, point_or_name

FLAGS = [
    _inputs.OPTIONAL_LEVEL,
    Flag("--start X,Y|NAME", _player.START, point_or_name),
    Flag("--keys NAME", "the function in the controller's file that turns held keys into an input"),
    Flag(
        "--view WIDTH",
        "how many of the level's pixels to show across, rounded up to a multiple of 320 "
        "(default: at least 20 tiles); the mouse wheel, + and - also zoom",
        int,
    ),
    Flag("--record OUT.json", "save each frame's keys and mouse input, for --replay", Path),
    Flag("--replay FILE", "replay a recording or a route; give the flags that made it", Path),
    Flag("--gif OUT.gif", "with --replay, also draw it as a GIF", Path),
    Flag("--watch", "with --replay, show it in a window"),
]
SHARED = _player.SHARED


def run(options: Namespace) -> None:
    if options.record and options.replay:
        raise ValueError("give either --record or --replay")
    if options.gif and options.watch:
        raise ValueError("give either --gif or --watch")
    if (options.gif or options.watch) and not options.replay:
        raise ValueError(f"--{'gif' if options.gif else 'watch'} needs --replay")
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
    collider = player.collider
    start = None if options.start is None else _player.find_start(options, options.start, collider)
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
            print(f"wrote {options.record}: {counted(len(recording.inputs), 'frame')}")


def _replay(options: Namespace, recording: Recording, level: Level | None, player: Player) -> None:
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
    print(f"replayed {counted(game.frame, 'frame')}, and ended at {game.position}")
    if game.frame == len(recording.inputs) and game.position != recording.end:
        changed = "the level" if recording.hero else "the level or the player"
        warn(f"the recording ended at {recording.end}, so {changed} must have changed")


def _zoomed(game: Game, options: Namespace) -> Game:
    if options.view is not None:
        game.factor = math.ceil(integer(options.view, "--view", 1, MAX_FACTOR * WIDTH) / WIDTH)
    return game
