import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from lupaz8 import LuaRuntime
from maps import layer, noise, picture, sheet, tmx

from pixcol import Level, Mask, load
from pixcol._formats.pico8 import Cart

XS, YS = range(-45, 75), range(-45, 70)
MAIN = """#include <stdio.h>
#include "out.h"
int main(void) {
    for (int y = -45; y < 70; y++)
        for (int x = -45; x < 75; x++)
            putchar('0' + level_blocked(x, y));
    return level_blocked(INT32_MIN, INT32_MAX) + level_blocked(INT32_MAX, INT32_MIN) > 2;
}
"""


def from_c(program):
    Path("main.c").write_text(MAIN)
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    subprocess.run([program("cc"), *strict, "main.c", "-o", "main"], check=True)
    return [digit == "1" for digit in subprocess.check_output(["./main"], text=True)]


def from_lua(program):
    lua = LuaRuntime()
    lua.execute(Path("out.lua").read_text())
    blocked = lua.globals().level_blocked
    assert blocked(32767, 32767) == blocked(300, 300)
    assert blocked(-32767, -32767) == blocked(-300, -300)
    return [blocked(x + 0.5, y) for y in YS for x in XS]


def from_sheet(program):
    index = json.loads(Path("out.json").read_text())
    assert (index["format"], index["version"]) == ("pixcol-bake", 1)
    pixels, (width, height) = np.asarray(Mask.from_file(index["image"])), index["tile_size"]
    canvas = Level(Mask(np.zeros((len(YS), len(XS))), origin=(45, 45)))
    for (row, column), number in np.ndenumerate(index["grid"]):
        if number >= 0:
            x, y = index["tiles"][number]
            at = np.multiply((column, row), index["cell_size"]) + index["corner"]
            canvas.draw(pixels[y : y + height, x : x + width], at)
    limits = {"left": -99, "top": -99, "right": 99, "bottom": 99} | index["limits"]
    x, y = np.meshgrid(XS, YS)
    beyond = (
        (x < limits["left"]) | (x > limits["right"]) | (y < limits["top"]) | (y > limits["bottom"])
    )
    return (np.asarray(canvas.to_mask()) | beyond).ravel().tolist()


@pytest.mark.parametrize(
    ("suffix", "sample"), [("h", from_c), ("lua", from_lua), ("png", from_sheet)]
)
@pytest.mark.parametrize(
    ("size", "origin", "outside", "tiled"),
    [
        ((1, 1), (0, 0), "empty", False),
        ((3, 2), (-4, 7), "left,bottom", True),
        ((19, 14), (9, 13), "empty", True),
        ((4, 5), (1, 1), "solid", False),
    ],
)
@pytest.mark.slow
def test_baked_c_lua_and_sheets_agree_with_the_field(
    run, program, suffix, sample, size, origin, outside, tiled
):
    rng = np.random.default_rng(size)
    collider = rng.random(size[::-1]) < 3 / np.prod(size)
    collider[size[1] // 2, size[0] // 2] = True
    picture("hero.png", collider)
    picture("sheet.png", rng.random((42, 50)) < 0.1)
    ground = layer(rng.integers(0, 140, (12, 9)), attributes='offsetx="-7" offsety="3"')
    path = tmx(".", sheet(5, 3), ground, size=(9, 12), cell=(5, 3)) if tiled else "sheet.png"
    options = ["--origin", "{},{}".format(*origin), "--outside", outside]
    if not tiled:
        options += ["--cut", "6x4"]
    status, _, err = run("bake", path, "hero.png", *options, "-o", f"out.{suffix}")
    assert status == 0, err
    walls = dict.fromkeys(outside.split(","), "solid") if "," in outside else outside
    field = load(path, outside=walls).field(Mask(collider, origin=origin))
    assert sample(program) == field.blocked_many([(x, y) for y in YS for x in XS]).tolist()


def test_baked_tiles_match_those_drawn_in_the_reference_demo(run, shared):
    path = shared / "reference-demo/level.p8"
    options = ["8x8", "--flag", "0", "--colors", "9", "-o"]
    assert "7 collision tiles of 15x15" in run("bake", path, *options, "out.png")[1]
    pixels, index = np.asarray(Mask.from_file("out.png")), json.loads(Path("out.json").read_text())
    cart = Cart.from_p8(path.read_bytes())
    drawn = cart._sprites.reshape(16, 16, 8, 8).swapaxes(1, 2).reshape(128, 128)[112:] != 0
    for (row, column), number in np.ndenumerate(index["grid"]):
        flags = int(cart._flags[cart._map[row, column]])
        assert (number >= 0) == bool(flags & 1)
        if number >= 0:
            (x, y), slot = index["tiles"][number], flags >> 1
            ours = np.pad(pixels[y : y + 15, x : x + 15], (1, 0))
            assert np.array_equal(ours, drawn[:, 16 * slot : 16 * slot + 16])
    out = run("bake", path, *options, "out.lua")[1]
    assert f"{len(Path('out.lua').read_text()):,} of a cart's 65,535 characters" in out


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("is an input", ["-o", "sheet.png"]),
        ("would replace", ["-o", "notes.png"]),
        (".png sheet", ["-o", "game.p8.png"]),
        ("--name", ["-o", "out.lua", "--name", "x=1 --"]),
        ("too large", ["-o", "out.lua", "--origin", "20000,0"]),
    ],
)
def test_a_refusal_changes_no_file(run, words, options):
    picture("sheet.png", noise(8, 8))
    Path("notes.json").write_text("{}")
    Path("out.lua").write_text("-- mine")
    path = tmx(".", sheet(), layer([[1, 2], [3, 0]]))
    before = {file: file.read_bytes() for file in Path().iterdir()}
    status, _, err = run("bake", path, "2x2", *options)
    assert (status, words in err) == (1, True)
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_commands_list_layers_and_name_the_layer_flag(run):
    picture("sheet.png", noise(8, 8))
    path = tmx(".", sheet(), layer([[0, 0], [1, 1]]), layer([[1, 0], [0, 0]], "trees"))
    assert "layer 'trees': tiles" in run("info", path)[1]
    sweep = ["sweep", path, "1x1", "--from", "5,0", "--to", "5,9"]
    assert "--layer; it has 'ground', 'trees'" in run(*sweep)[2]
    assert "stopped at (5, 3)" in run(*sweep, "--layer", "ground", "--solid", "cells")[1]
