import json
import subprocess
import sys
import time
from itertools import product, starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from pixcol import Level, Mask
from pixcol._play import screen
from pixcol._play.game import Game, Input
from pixcol._play.keyboard import Keyboard
from pixcol._play.player import HERO
from pixcol._play.recording import Recording
from pixcol.platformer import Buttons

STORED = Path(__file__).parents[1] / "stored/inputs-1.json"
LEFT, RIGHT = (HERO.controller.inputs.index(button) for button in (Buttons.LEFT, Buttons.RIGHT))


def record(inputs, level=None, start=None):
    game = Game(level, start)
    recording = Recording.at_start(level, game.start, HERO, game.region)
    for frame_input in inputs:
        game.update(frame_input)
    recording.inputs, recording.end = inputs, game.position
    Path("in.json").write_bytes(recording.to_bytes())
    return game


@pytest.mark.parametrize("name", ["inputs-1.json", "inputs-3.json"])
def test_a_stored_recording_still_ends_where_it_did(run, name):
    path = STORED.with_name(name)
    end = tuple(json.loads(path.read_text())["end"])
    status, out, err = run("play", "--replay", path)
    assert (status, out.endswith(f"ended at {end}\n"), err) == (0, True, "")


def test_what_is_written_is_the_newest_stored_form(run):
    stored = STORED.with_name("inputs-3.json")
    record(Recording.read(stored).inputs)
    assert Path("in.json").read_bytes() == stored.read_bytes()


@pytest.mark.parametrize(
    ("old", "end"),
    [
        ({"version": 1, "frames": [[9, "LR", None, None], [3, "R", None, None]]}, (5, 8)),
        ({"version": 1, "frames": [[12, "L", None, None]]}, (-10, 12)),
        # In version 2, a player died one pixel beside the level, and started again.
        ({"version": 2, "input_count": 12, "frames": [[12, LEFT, None, None]]}, (1, 4)),
    ],
)
def test_old_recordings_keep_their_rules(run, old, end):
    Path("level.csv").write_text("0,0,0,0,0\n" * 3 + "1,1,1,1,1\n")
    start = [2, 8 if old["version"] == 1 else 4]
    head = {"format": "pixcol-inputs", "stage": "20x16", "start": start, "end": end}
    Path("in.json").write_text(json.dumps(head | old))
    level = "level.csv", "--tile-size", 4, "--values", 1
    assert run("play", *level, "--replay", "in.json")[::2] == (0, "")


def test_the_gif_shows_what_the_window_would(run):
    game = record([Input(RIGHT, (60, 150), (200, 120))] * 9 + [Input()] * 6)
    assert run("play", "--replay", "in.json", "--gif", "out.gif", "--view", 600)[::2] == (0, "")
    with Image.open("out.gif") as gif:
        assert gif.n_frames == 6
        gif.seek(5)
        last = np.asarray(gif.convert("RGB"))[::2, ::2]
    game.factor = 2
    assert np.array_equal(last, np.array(screen.PALETTE)[screen.draw(game)])


def test_a_level_of_large_tiles_is_zoomed_out():
    grid = np.full((40, 100), -1)
    grid[20, ::2] = 0
    game = Game(Level.from_tiles(grid, [Mask.box(64, 64)]), (3200, 1250))
    sky = screen.draw(Game(Level([[0]]), None))
    row = (screen.draw(game) != sky)[screen.HEIGHT // 2 + 15]
    assert np.diff(row, prepend=False, append=False).sum() // 2 in (10, 11)  # blocks in view
    assert Game(None, None).factor == 1


class Pad(NamedTuple):
    fire: bool
    jump: bool
    dx: int


@pytest.mark.parametrize(
    ("inputs", "held", "wanted"),
    [
        (HERO.controller.inputs, "left z up", Buttons.LEFT | Buttons.JUMP),
        (HERO.controller.inputs, "left right", Buttons.NONE),
        ([0, 3, -3], "left z", -3),
        ([*product((0, 1, -1), (False, True))], "right z", (1, True)),
        ([*product((0, 1, -1), (0, 1, -1), (0, 1), (0, 1))], "up x", (0, -1, 0, 1)),
        ([*product([(0, 0), (1, 0), (-1, -1)], (0, 1))], "left up", ((-1, -1), 0)),
        ([*starmap(Pad, product((0, 1), (0, 1), (0, 1, -1)))], "z", Pad(0, 1, 0)),
        (["idle", "left", "dash", "left+jump"], "left z", "left+jump"),
        (["left", "idle", "dash", "jump"], "x", "dash"),
        ([frozenset({"JUMP"}), frozenset()], "", frozenset()),
    ],
)
def test_keys_are_guessed_from_the_inputs(inputs, held, wanted):
    assert inputs[Keyboard(inputs).number(frozenset(held.split()))] == wanted


class Stick:
    __slots__ = "steer", "jump"  # noqa: RUF023

    def __init__(self, steer, jump):
        self.steer, self.jump = steer, jump


@pytest.mark.parametrize(
    "make",
    [
        Stick,
        lambda steer, jump: np.array([steer, jump]),
        lambda steer, jump: (steer, np.bool_(jump)),
        lambda steer, jump: pytest.importorskip("pygame").Vector2(steer, jump),
    ],
)
def test_keys_are_guessed_from_slots_arrays_and_vectors(make):
    pairs = [*product((0, 1, -1), (0, 1))]
    keyboard = Keyboard([*starmap(make, pairs)])
    assert pairs[keyboard.number(frozenset({"left", "z"}))] == (-1, 1)


def test_the_ferry_carries_the_player_and_spikes_send_them_back():
    game = Game(None, (160, 132))
    for _ in range(60):
        game.update(Input())
    assert game.position == (190, 132)
    places = []
    for _ in range(60):
        game.update(Input(LEFT))
        places.append(game.position)
    assert game.start in places


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 4}, "newer pixcol"),
        ({"version": "one"}, "version must be a number"),
        ({"version": 0}, "version must be from 1"),
        ({"stage": "64x64"}, "recorded on the level '64x64'"),
        ({"frames": [[10**9, "", None, None]]}, "length"),
        ({"frames": [[1, "Q", None, None]]}, "LRDJ"),
        ({"format": None}, "not a recording"),
    ],
)
def test_bad_recordings(run, change, words):
    Path("in.json").write_text(json.dumps(json.loads(STORED.read_text()) | change))
    status, _, err = run("play", "--replay", "in.json")
    assert (status, words in err, err.count("\n")) == (1, True, 1)


@pytest.mark.slow
@pytest.mark.window
def test_real_keys_are_recorded_and_replay(run, display, program):
    xdotool = program("xdotool")
    Image.fromarray(np.uint8(np.mgrid[:400, :900][0] > 230)).save("level.png")
    command = [sys.executable, "-m", "pixcol", "play", "level.png", "--record", "in.json"]
    with subprocess.Popen(command, env=display) as game:
        try:
            find = [xdotool, "search", "--sync", "--onlyvisible", "--pid", str(game.pid)]
            subprocess.run(find, env=display, check=True, timeout=60)
            keys = "mousemove 640 600 sleep 1 keydown Right click 1 key Tab z sleep 0.3 keyup Right"
            subprocess.run([xdotool, *keys.split()], env=display, check=True)
            time.sleep(1)
            subprocess.run([xdotool, "key", "Escape"], env=display, check=True)
            assert game.wait(30) == 0
        finally:
            game.kill()
    recording = Recording.read(Path("in.json"))
    assert recording.end[0] > recording.start[0]
    assert any(Buttons.JUMP in HERO.controller.inputs[one.number] for one in recording.inputs)
    assert any(frame_input.dig for frame_input in recording.inputs)
    assert recording.inputs[-1].aim
    assert run("play", "level.png", "--replay", "in.json")[::2] == (0, "")
