"""`pixcol reach`, and `pixcol play` with the user's own player."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from pixcol import platformer

STORED = Path(__file__).parents[1] / "stored/inputs-2.json"
LEVEL = ["level.csv", "--tile-size", 4, "--values", 1, "--outside", "solid", "--collider", "2x2"]
TUNING = "jump_speed=2", "rising_gravity=1", "gravity=1", "released_rise=1", "slide_frames=0"
COARSE = [word for setting in TUNING for word in ("--tuning", setting)]
EXIT = ["--sensor", "exit:values=3", "--start", "0,2", "--goal", "exit"]
WALKER = """
from typing import NamedTuple
from pixcol.reach import Controller

class Walker(NamedTuple):
    field: object
    position: tuple

def step(state, dx):
    return Walker(state.field, state.field.move(state.position, (dx, 1)).position)

walker = Controller(step, [0, 1, -1])
"""
OWN = ["--controller", "game.py:walker", "--state", "Walker"]


@pytest.fixture(autouse=True)
def files(run):
    Path("level.csv").write_text("0,0,0,0,0\n1,1,0,0,3\n1,1,2,1,1\n")
    Path("game.py").write_text(WALKER)


def test_a_route_is_found_drawn_and_replayed(run):
    status, out, err = run("reach", *LEVEL, *COARSE, *EXIT, "--record", "route.json")
    assert (status, err) == (0, "")
    assert "exit can be reached in 15 frames\nthe player cannot get stuck" in out
    with Image.open("pixcol-reach.png") as picture:
        assert picture.width > 300
    assert (
        json.loads(Path("route.json").read_text())["frames"]
        == json.loads(STORED.read_text())["frames"]
    )
    status, out, err = run("play", *LEVEL, *COARSE, "--replay", STORED, "--gif", "route.gif")
    assert (status, out, err) == (0, "replayed 15 frames, and ended at (15, 6)\n", "")
    assert "must have changed" in run("play", *LEVEL, "--replay", STORED)[2]
    assert "12 inputs" in run("play", *LEVEL, *OWN, "--replay", STORED)[2]


@pytest.mark.slow
@pytest.mark.window
def test_a_route_can_be_watched(display):
    words = [sys.executable, "-m", "pixcol", "play", *LEVEL, *COARSE, "--replay", STORED, "--watch"]
    out = subprocess.check_output([*map(str, words)], env=display, text=True, timeout=60)
    assert out == "replayed 15 frames, and ended at (15, 6)\n"


def test_the_users_controller_gets_stuck_unless_the_pit_kills(run):
    Path("level.csv").write_text("0,0,0,0,0\n3,1,0,0,0\n1,1,2,1,1\n")
    arguments = "reach", *LEVEL, *OWN, *EXIT[:2], "--start", "5,2", "--goal"
    status, out, _ = run(*arguments, "exit")
    assert (status, "FAILED: the player can get stuck" in out) == (1, True)
    assert run(*arguments, "exit", "--positions", "0,0,8,12")[0] == 0
    assert run(*arguments, "0,7", "--avoid", "9,0,1,12")[0] == 0
    status, out, _ = run(*arguments, "19,0")
    assert (status, "FAILED: 19,0 cannot be reached" in out) == (1, True)
    status, out, _ = run(*arguments, "exit", "--max-states", 3)
    assert (status, "UNDECIDED" in out, "Raise --max-states" in out) == (1, True, True)


@pytest.mark.slow
def test_a_playtest_finds_routes_traps_and_faults(run):
    arguments = "reach", *LEVEL, *OWN, *EXIT[:2], "--playtest", "--goal", "exit", "--start"
    status, out, err = run(*arguments, "14,6", "--avoid", "0,0,12,12", "--record", "route.json")
    assert (status, err, "exit was reached in 1 frame\nno trap and no fault" in out) == (
        0,
        "",
        True,
    )
    assert "replayed 1 frame" in run("play", *LEVEL, *OWN, "--replay", "route.json")[1]
    Path("level.csv").write_text("0,0,0,0,0\n3,1,0,0,0\n1,1,2,1,1\n")
    status, out, _ = run(*arguments, "5,2", "--seed", 3)
    assert (status, "FAILED: the player can get stuck at" in out) == (1, True)
    Path("game.py").write_text(WALKER.replace("(dx, 1)", "(dx, 1 // (state.position[0] != 9))"))
    status, out, _ = run(*arguments, "14,2", "--max-steps", 3000)
    assert (status, "exit was not found" in out, "FAILED: ZeroDivisionError" in out) == (
        1,
        True,
        True,
    )


def test_advice_names_flags(run):
    arguments = "reach", "level.csv", "--tile-size", 4, "--values", 1, *OWN, "--collider", "2x2"
    arguments += "--start", "0,2", "--goal", "0,-9"
    status, out, _ = run(*arguments, "--outside", "bottom")
    assert (status, "with --positions or --avoid, or use --playtest" in out) == (1, True)
    assert "it meets --avoid" in run(*arguments, "--avoid", "0,2")[2]
    assert "is outside --positions" in run(*arguments, "--positions", "5,0,9,9")[2]


def test_a_place_that_kills_is_drawn(run):
    def colors(name):
        with Image.open(name) as picture:
            return {color for _, color in picture.convert("RGB").getcolors(1 << 16)}

    for avoid in [], ["--avoid", "8,9,4,3"]:
        run("reach", *LEVEL, *OWN, *EXIT[:4], "--goal", "3,2", *avoid, "--record", "route.json")
        run("play", *LEVEL, *OWN, *avoid, "--replay", "route.json", "--gif", "route.gif")
        assert ((0xD5, 0x5E, 0x00) in colors("pixcol-reach.png")) == bool(avoid)
        assert ((0xE0, 0x30, 0x1E) in colors("route.gif")) == bool(avoid)


@pytest.mark.slow
def test_a_changed_copy_of_the_platformer_needs_no_more_flags(run):
    source = Path(platformer.__file__).read_text()
    Path("copy.py").write_text(source.replace("walk_speed: float = 1", "walk_speed: float = 2"))
    status, out, _ = run("reach", *LEVEL, *COARSE, *EXIT, "--controller", "copy.py:step")
    assert (status, "in 8 frames" in out) == (0, True)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--goal", "door"], "'door' is not X,Y or the name of a --sensor ('exit'), so"),
        (["--tuning", "gravty=1"], "no setting 'gravty', only walk_speed"),
        (["--controller", "game.py:step"], "takes the file's Buttons"),
        (["--controller", "game.py:walker"], "no class or function 'State'"),
        ([*OWN, "--step-up", 2], "no class 'Tuning'"),
        (["--state", "Walker"], "--state needs --controller"),
        (["--down", "none"], "--down none needs --controller"),
        (["--seed", 1], "need --playtest"),
        (["--playtest", "--max-states", 9], "takes --max-steps"),
        (["--png", "level.csv"], "level.csv"),
    ],
)
def test_bad_flags(run, flags, words):
    status, out, err = run("reach", *LEVEL, *EXIT, *flags)
    assert (status, out, words in err, err.count("\n")) == (1, "", True, 1)


def test_a_keys_function_must_give_an_input(run):
    Path("game.py").write_text(WALKER + "def keys(held): return 7")
    assert "not one of the controller's inputs" in run("play", *LEVEL, *OWN, "--keys", "keys")[2]
