import inspect
import json
import pickle
import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from maps import layer, sheet, tmx
from PIL import Image, ImageColor

import pixcol
from pixcol import Mask
from pixcol._base.errors import Message, Option
from pixcol._draw import canvas
from pixcol.cli import _COMMANDS
from pixcol.cli._flags import spelled

SWEEP = ["--from", "0,0", "--to", "0,9"]


@pytest.fixture
def level(run):
    pixels = np.zeros((12, 12), np.uint8)
    pixels[8:] = 255
    Image.fromarray(pixels).save("level.png")
    return "level.png"


def colors(path):
    with Image.open(path) as image:
        return {color for _, color in image.getcolors(1 << 16)}


def test_demo(run):
    status, out, _ = run("demo")
    assert (status, "hit pixel" in out, "met a wall" in out) == (0, True, True)
    drawn = [canvas.SOLID, canvas.DIFFERENCE, canvas.PATH, canvas.STOP, canvas.CONTACT]
    assert set(map(ImageColor.getrgb, drawn)) <= colors("pixcol-demo.png")


def test_sweep_with_negative_coordinates(run, level):
    status, out, _ = run("sweep", level, "2x3", "--from", "-1,-5.5", "--to", "-1,50", "--json")
    assert status == 0
    assert json.loads(out) == {
        "position": [-1, 5],
        "hit": True,
        "normal": [0, -1],
        "blocked_at": [-1, 6],
        "steps": 11,
        "start_blocked": False,
        "contact": [0, 8],
    }


def test_sweep_of_a_picture_with_an_origin(run, level):
    Image.new("RGBA", (3, 4), "red").save("hero.png")
    out = run("sweep", level, "hero.png", "--origin", "1,3", *SWEEP)[1]
    assert out.startswith("stopped at (0, 7) after 7 steps")
    out = run("sweep", level, "hero.png", "--origin", "midbottom", *SWEEP)[1]
    assert out.startswith("stopped at (0, 8)")
    assert "box such as 8x8" in run("sweep", level, "8", *SWEEP)[2]


@pytest.mark.parametrize(
    ("start", "end"), [("0,0", "0,9"), ("0,9", "0,0"), ("-500000000,0", "500000000,0")]
)
def test_a_sweep_is_drawn_at_any_distance(run, level, start, end):
    assert run("sweep", level, "2x2", "--from", start, "--to", end, "--png", "out.png")[0] == 0
    with Image.open("out.png") as image:
        assert max(image.size) < 1100


def test_a_box_lands_on_the_floor_of_the_reference_demo(run, shared):
    path = shared / "reference-demo/level.png"
    out = run("sweep", path, "8x8", "--from", "64,64", "--to", "64,200")[1]
    assert out.startswith("stopped at (64, 112)")


def test_minkowski_writes_a_picture_that_reads_back(run, level):
    status, out, _ = run("minkowski", level, "3x2", "-o", "out.png")
    assert (status, "(2, 1)" in out) == (0, True)
    expected = pixcol.minkowski_difference(Mask.from_file(level), Mask.box(3, 2))
    assert Mask.from_file("out.png", origin=(2, 1)) == expected


def test_an_output_never_replaces_an_input(run, level):
    before = Path(level).read_bytes()
    status, _, err = run("minkowski", level, "3x2", "-o", f"./{level}")
    assert (status, "is an input" in err) == (1, True)
    assert Path(level).read_bytes() == before
    assert [path.name for path in Path().iterdir()] == [level]


def with_size_in_header(data, side):
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize(
    "damage",
    [
        None,
        lambda data: b"",
        lambda data: b"not a picture",
        lambda data: data[:50],
        lambda data: with_size_in_header(data, 10_000),
        lambda data: with_size_in_header(data, 2_000_000),
    ],
)
def test_a_bad_file_gets_one_line_that_names_it(run, level, damage, place):
    if damage:
        Path("bad.png").write_bytes(damage(Path(level).read_bytes()))
    files = [level, level]
    files[place] = "bad.png"
    status, out, err = run("sweep", *files, *SWEEP)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith("pixcol: bad.png: ")


def test_an_output_that_cannot_be_written_is_named(run):
    status, _, err = run("demo", "-o", "nowhere/out.png")
    assert (status, err.startswith(f"pixcol: {Path('nowhere/out.png')}: ")) == (1, True)


@pytest.mark.slow
def test_python_m_pixcol_info(tmp_path):
    command = [sys.executable, "-m", "pixcol", "info"]
    assert pixcol.simd() in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_the_collider_and_the_level_each_get_their_own_key_flag(run, level):
    Image.new("RGB", (3, 4), "red").save("key=red.png")
    for files, flag in [
        ([level, "key=red.png"], "--collider-key"),
        (["key=red.png", "2x2"], "--key"),
    ]:
        err = run("sweep", *files, *SWEEP)[2]
        assert err.startswith("pixcol: key=red.png: ")
        assert f"name the empty colour with {flag} (" in err


def test_a_layer_name_that_looks_like_an_option_is_shown_as_it_is(run):
    path = tmx(".", sheet(), layer([[1]], "a solid=1"), layer([[1]], "b"))
    assert run("sweep", path, "2x2", *SWEEP)[2] == (
        "pixcol: map.tmx: name a layer with --layer; it has 'a solid=1', 'b'\n"
    )


def test_an_option_with_a_value_is_spelled_as_a_flag(run):
    Path("a.p8").write_text("pico-8 cartridge\n")
    err = run("sweep", "a.p8", "2x2", *SWEEP, "--colors", 1, "--solid", "cells")[2]
    assert err == "pixcol: a.p8: --colors picks pixels, so it cannot go with --solid cells\n"


def test_verify_calls_its_region_positions(run, level):
    err = run("verify", level, "2x2", "--positions", "0,0,9000,9000")[2]
    assert err.endswith("give a smaller --positions\n")
    Path("region=.py").touch()
    assert "region=.py: it defines no" in run("verify", level, "2x2", "--rule", "region=.py:f")[2]


def test_verify_has_a_flag_for_every_argument_of_rules(run):
    out = run("verify", "--help-all")[1]
    for name, parameter in inspect.signature(pixcol.Rules).parameters.items():
        value = "" if parameter.default is False else " N"
        assert f"\n  --{name.replace('_', '-')}{value}" in out


def test_an_error_that_mentions_an_option_is_a_plain_value_error_and_pickles(run):
    Path("a.csv").write_text("1")
    with pytest.raises(ValueError, match=r"^a\.csv: .*; give tile_size=$") as caught:
        pixcol.load("a.csv")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy)) == (ValueError, str(caught.value))
    assert spelled(copy, {"tile_size": "--tile-size"}).endswith("; give --tile-size")


@pytest.mark.parametrize("command", _COMMANDS)
def test_help_is_short_and_still_names_every_flag(run, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    short, full = (run(command, flag)[1] for flag in ("--help", "--help-all"))
    assert len(short.splitlines()) <= 50
    assert {*re.findall(r"^  (--[a-z-]+)", full, re.M)} <= {*re.findall(r"--[a-z-]+", short)}


@pytest.mark.parametrize(
    ("flags", "start"),
    [
        ("--tile-size 0", "pixcol: --tile-size must be from 1"),
        ("--flag 9", "pixcol: --flag (a number, not a bit mask) must be"),
        ("--threshold 300", "pixcol: --threshold must be"),
        ("--one-way-flag 9", "pixcol: --one-way-flag (a number, not a bit mask) must be"),
        ("--outside middle", "pixcol: --outside must"),
        (
            "--header 1",
            "pixcol: level.png: --header does not apply to a picture, which takes --thr",
        ),
    ],
)
def test_an_error_names_the_flag(run, level, flags, start):
    assert run("sweep", level, "2x2", *SWEEP, *flags.split())[2].startswith(start)


@pytest.mark.parametrize(
    ("words", "start"),
    [
        ("sweep a.csv level.png --collider-threshold 300", "--collider-threshold must be"),
        ("sweep a.csv 2x2 --one-way-where a", "a.csv: --one-way-where does not apply"),
        ("play a.csv --sensor lava:colors=1", "a.csv: --sensor lava: --colors does not apply"),
        ("verify a.csv 2x2 --positions 1,2,3", "--positions must be"),
    ],
)
def test_flags_that_stand_for_one_python_argument_are_told_apart(run, level, words, start):
    Path("a.csv").write_text("1")
    ends = SWEEP if words.startswith("sweep") else []
    assert run(*words.split(), *ends, "--tile-size", 2)[2].startswith(f"pixcol: {start}")


def test_an_error_never_advises_a_flag_that_the_command_lacks(run, monkeypatch):
    def fail(_):
        raise ValueError(Message("give ", Option("simplify"), " or ", Option("output")))

    monkeypatch.setattr("pixcol.cli._demo.run", fail)
    assert run("demo")[2] == "pixcol: give simplify= (in Python) or --output\n"
