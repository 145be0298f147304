"""No command overwrites a file that its inputs refer to, whether or not it read that file."""

from pathlib import Path

import pytest
from maps import layer, picture, sheet, tmx, write_json
from test_ldtk import project

CELLS = ["--layer", "ground", "--solid", "cells"]
GROUND = layer([[0, 0], [1, 1]])
CART = "pico-8 cartridge\n__lua__\n#include main.lua\n#include walls.lua\n__gfx__\n000000001\n__map__\n01\n"  # noqa: E501


def map_with_a_sheet():
    return [tmx(".", sheet(), GROUND), *CELLS]


def map_with_a_tile_set_in_another_folder():
    Path("sets").mkdir()
    Path("sets/a.tsx").write_text(sheet().replace("sheet.png", "..\\Sheet.PNG"))
    return [tmx(".", '<tileset firstgid="1" source="sets/a.tsx"/>', GROUND), *CELLS]


def map_with_a_backdrop():
    return [tmx(".", GROUND, '<imagelayer><image source="sheet.png"/></imagelayer>'), *CELLS]


def map_with_a_file_property_in_a_template():
    icon = '<properties><property name="icon" type="file" value="sheet.png"/></properties>'
    Path("a.tx").write_text(f"<template><object>{icon}</object></template>")
    return [tmx(".", GROUND, '<objectgroup><object template="a.tx"/></objectgroup>'), *CELLS]


def world_with_another_map():
    tmx(".", sheet(), GROUND).rename("m1_0.tmx")
    tmx(".", GROUND).rename("m0_0.tmx")
    write_json(Path("a.world"), {"patterns": [{"regexp": r"m(\d)_(\d)"}]})
    return ["a.world", "--level", "m0_0", *CELLS]


def ldtk_project():
    return [project(Path()), "--layer", "Grid", "--values", "wall"]


def files():
    return {path: path.read_bytes() for path in Path().rglob("*.*") if path.suffix != ".pyc"}


def assert_refused(run, *command, words="refers to this file"):
    before = files()
    status, _, err = run(*command)
    assert (status, words in err, files() == before) == (1, True, True), err


@pytest.mark.parametrize(
    "make",
    [
        map_with_a_sheet,
        map_with_a_tile_set_in_another_folder,
        map_with_a_backdrop,
        map_with_a_file_property_in_a_template,
        world_with_another_map,
        ldtk_project,
    ],
)
def test_a_picture_that_the_level_names_is_kept(run, make):
    picture("sheet.png", [[1]])
    picture("other.png", [[1]])
    level = make()
    assert_refused(run, "minkowski", *level, "2x2", "-o", "sheet.png")
    assert run("minkowski", *level, "2x2", "-o", "other.png")[0] == 0


@pytest.mark.parametrize(
    "command",
    [
        "bake 2x2 -o",
        "sweep 2x2 --from 0,0 --to 0,9 --png",
        "reach --start 0,-4 --goal 1,1 --png",
        "reach --start 0,-4 --goal 1,1 --record",
        "play --record",
    ],
)
def test_every_command_keeps_it(run, command):
    picture("sheet.png", [[1]])
    name, *flags = command.split()
    assert_refused(run, name, *map_with_a_sheet(), *flags, "sheet.png")


def test_a_carts_own_code_is_kept_but_what_was_baked_is_renewed(run):
    Path("a.p8").write_text(CART)
    Path("main.lua").write_text("function _update() end")
    assert_refused(run, "bake", "a.p8", "2x2", "-o", "main.lua")
    assert [run("bake", "a.p8", size, "-o", "walls.lua")[0] for size in ("2x2", "3x3")] == [0, 0]


def test_a_file_that_a_rule_names_is_kept(run, monkeypatch):
    monkeypatch.syspath_prepend(".")  # so that the path is put back afterwards
    Path("speeds.h").write_text("#define SPEED 3")
    Path("beside_the_rule.py").write_text("def speeds():\n    return open('speeds.h').read()")
    Path("mine.py").write_text("import beside_the_rule, pixcol\nrule = pixcol.Rules()")
    Path("a.csv").write_text("1")
    bake = "bake", "a.csv", "2x2", "--tile-size", 4, "--rule", "mine.py:rule"
    assert_refused(run, *bake, "-o", "speeds.h")


@pytest.mark.parametrize("second", ["out", "./out", "OUT"])
def test_two_outputs_cannot_share_a_path(run, second):
    reach = "reach", *map_with_a_sheet(), "--start", "0,-4", "--goal", "1,1"
    assert_refused(run, *reach, "--png", "out", "--record", second, words="two outputs")
