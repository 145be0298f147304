"""Runs the baked `level_move`, in C and in PICO-8's Lua, against `Field.move`."""

import re
import subprocess
from pathlib import Path

import good_rules
import numpy as np
import pytest
from lupaz8 import LuaRuntime
from maps import layer, picture, sheet, tmx
from random_rules import random_rule

from pixcol import Level, Mask, Rules, compile_rule, load
from pixcol._bake import formats, movement
from pixcol._bake.tiles import bake, bake_platforms

GOOD_RULES = good_rules.__file__
FLAGS = [
    "start_blocked",
    "blocked_x",
    "blocked_y",
    "on_ground",
    "on_ceiling",
    "on_wall_left",
    "on_wall_right",
]
MAIN = """#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include "out.h"
int main(void) {
    for (int32_t in[4]; fread(in, sizeof in, 1, stdin);) {
        level_move_result m = level_move(in[0], in[1], in[2], in[3]);
        int32_t out[] = {m.x, m.y, FLAGS};
        fwrite(out, sizeof out, 1, stdout);
    }
    return 0;
}
""".replace("FLAGS", ", ".join(f"m.{flag}" for flag in FLAGS))


def in_c(program, moves, compiler="cc", language=("-std=c99",)):
    Path("main.c").write_text(MAIN)
    strict = [*language, "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", "-ftrapv"]
    subprocess.run([program(compiler), *strict, "main.c", "-o", "main"], check=True)
    output = subprocess.check_output(["./main"], input=np.asarray(moves, np.int32).tobytes())
    return np.frombuffer(output, np.int32).reshape(-1, 9)


def in_lua(program, moves):
    lua = LuaRuntime()
    lua.execute(Path("out.lua").read_text())
    fields = ",".join(f"m.{name}" for name in ["x", "y", *FLAGS])
    move = lua.eval(f"function(...) local m=level_move(...) return {fields} end")
    return np.array([move(*arguments) for arguments in np.asarray(moves).tolist()], np.int32)


RUN = {"h": in_c, "lua": in_lua}
both_languages = pytest.mark.parametrize("suffix", RUN)


def in_pixcol(field, rule, moves):
    found = field.move_many(moves[:, :2], moves[:, 2:], rule=rule)
    return np.column_stack([found.position, *(getattr(found, flag) for flag in FLAGS)])


def assert_same(program, suffix, field, rule, moves):
    baked, wanted = RUN[suffix](program, moves), in_pixcol(field, rule, moves)
    wrong = (baked != wanted).any(axis=1)
    assert not wrong.any(), (moves[wrong][0], baked[wrong][0], wanted[wrong][0])
    return wanted


def rough_field(seed, down=(0, 1)):
    """Scattered pixels and platforms on both sides of the origin, and an irregular collider."""
    rng = np.random.default_rng(seed)
    solid, one_way = (Mask(rng.random((30, 34)) < p, origin=(11, 9)) for p in (0.09, 0.1))
    collider = Mask.from_text(["#", "##\n.#", "#.#\n...", ".#.\n##."][seed % 4])
    level = Level(solid, one_way=one_way.shift((3, -2)), outside={"left": "solid"})
    return level.field(Mask(collider, origin=(1, seed % 3)), down=down)


def random_moves(seed, count, speed=6):
    rng = np.random.default_rng(seed)
    deltas = rng.integers(-speed, speed + 1, (count, 2)) * (rng.random((count, 2)) < 0.7)
    return np.column_stack([rng.integers(-13, 24, (count, 2)), deltas])


def write(suffix, field, rule, speed=6):
    """Does what the command does, for a level and a rule that are not in files."""
    level, collider = field.level, field.collider
    whole, move = {
        "h": (formats.c_header, movement.c_movement),
        "lua": (formats.lua, movement.lua_movement),
    }[suffix]
    platforms = bake_platforms(level, collider, (5, 4), field.down)
    code = move("level", movement.Movement(rule, collider, field.down, speed, platforms))
    Path(f"out.{suffix}").write_text(whole(bake(level, collider, (5, 4)), "level", code))
    return code


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@both_languages
@pytest.mark.parametrize(
    ("rule", "flags"),
    [(Rules(), ["--move"]), (good_rules.ledge_assist, ["--rule", f"{GOOD_RULES}:ledge_assist"])],
)
def test_every_move_of_the_reference_demo(run, program, shared, suffix, rule, flags):
    cart = shared / "reference-demo/level.p8"
    options = ["--flag", 0, "--colors", 9, "--max-speed", 4, *flags]
    assert run("bake", cart, "8x8", *options, "-o", f"out.{suffix}")[0] == 0
    with np.load(shared / "reference-demo/results.npz") as file:
        moves = np.column_stack([file["position"], file["delta"]]).astype(np.int32)
    assert len(moves) == 570_240
    if suffix == "lua":
        moves = np.random.default_rng(0).choice(moves, 20_000, replace=False)
    field = load(cart, flag=0, colors=[9]).field(Mask.box(8, 8))
    assert_same(program, suffix, field, compile_rule(rule), moves)


@both_languages
def test_the_command_bakes_a_tile_map_with_platforms(run, program, suffix):
    rng = np.random.default_rng(1)
    picture("sheet.png", rng.random((42, 50)) < np.linspace(0.02, 0.9, 42)[:, None])
    ground, ledges = rng.integers(0, 20, (9, 6)), rng.integers(0, 140, (9, 6))
    path = tmx(".", sheet(5, 3), layer(ground), layer(ledges, "ledges"), size=(6, 9), cell=(5, 3))
    layers = ["--layer", "ground", "--one-way", "ledges"]
    status, out, _ = run("bake", path, "2x2", *layers, "--step-up", 3, "-o", f"out.{suffix}")
    assert (status, "level_move for speeds up to 16" in out) == (0, True)
    field = load(path, layer="ground", one_way="ledges").field(Mask.box(2, 2))
    found = assert_same(program, suffix, field, Rules(step_up=3), random_moves(0, 1500, 16))
    assert found[:, 2:].any(axis=0).all(), "some flag was never set"


def test_a_tile_level_that_drawing_has_grown(program):
    level = Level.from_tiles([[0, -1], [0, 0]], [Mask.disc(4)])
    level.draw(Mask.box(3, 6), (-7, -5))
    write("lua", field := level.field(Mask.box(2, 1)), Rules())
    assert_same(program, "lua", field, Rules(), random_moves(0, 600))


def random_settings(seed):
    names = ["step_up", "step_down", "corner_correction", "ceiling_slide", "diagonal_slide"]
    values = np.random.default_rng(seed).choice([0, 0, 1, 2, 3], 5).tolist()
    return dict(zip(names, values, strict=True)) | {"one_way_slopes": seed % 2 == 1}


def test_every_option_of_the_built_in_rule_is_tried():
    assert set(random_settings(0)) == set(re.findall(r"(\w+)=", repr(Rules(one_way_slopes=True))))


def seeds(quick, total):
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.slow) for n in range(quick, total))]


@both_languages
@pytest.mark.parametrize("seed", seeds(2, 10))
def test_the_built_in_rule_with_random_settings(program, suffix, seed):
    field, rule = rough_field(seed), Rules(**random_settings(seed))
    write(suffix, field, rule)
    assert_same(program, suffix, field, rule, random_moves(seed, 1500))


@both_languages
@pytest.mark.parametrize("step_up", [3, pytest.param(1, marks=pytest.mark.slow)])
def test_one_way_slopes(program, suffix, step_up):
    field, rule = rough_field(0), Rules(step_up=step_up, one_way_slopes=True)
    write(suffix, field, rule)
    found = assert_same(program, suffix, field, rule, moves := random_moves(0, 3000))
    assert (found != in_pixcol(field, Rules(step_up=step_up), moves)).any()


def bakeable_rule(seed):
    """The first random rule from this seed on that asks about no sensor."""
    rules = (random_rule(100 * seed + n) for n in range(100))
    return next(rule for rule in rules if "touching" not in rule.source)


@both_languages
@pytest.mark.parametrize("seed", seeds(1, 19))
def test_random_rules(program, suffix, seed):
    field, rule = rough_field(seed), bakeable_rule(seed + 1)
    write(suffix, field, rule)
    assert_same(program, suffix, field, rule, random_moves(seed, 800))


@both_languages
@pytest.mark.parametrize("down", [(0, -1), (1, 0), (-1, 0), None], ids=str)
@pytest.mark.parametrize("seed", seeds(1, 4))
@pytest.mark.slow
def test_another_down(program, suffix, seed, down):
    rule = bakeable_rule(seed) if seed == 3 else Rules(**random_settings(seed + 3))
    write(suffix, field := rough_field(seed + 1, down), rule)
    assert_same(program, suffix, field, rule, random_moves(seed, 800))


def test_the_command_takes_down(run, program):
    Path("level.csv").write_text("1,2,1\n0,0,0\n0,2,1\n")
    level = ["level.csv", "2x3", "--tile-size", 4, "--values", 1, "--one-way-values", 2]
    assert run("bake", *level, "--down", "-1,0", "-o", "out.lua")[0] == 0
    level = load("level.csv", tile_size=4, values=[1], one_way={"values": [2]})
    field = level.field(Mask.box(2, 3), down=(-1, 0))
    assert_same(program, "lua", field, Rules(), random_moves(0, 800))


def rounds_corners(field, position, direction, delta):
    return Rules(step_up=4, corner_correction=3)(field, position, direction, delta)


def one_sided(field, position, direction, delta):
    rule = Rules(step_up=3) if delta[0] > 2 or delta[0] == -1 else Rules(step_up=0)
    return rule(field, position, direction, delta)


def depends_on_the_place(field, position, direction, delta):
    x, y = position
    if x > 20 and not field.blocked((-4, y)):
        return -4, y
    if (x - y) // 3 % 4 == 1 or (field.blocked((2, 3)) and y == -2):
        return position
    return good_rules.walk(field, position, direction, delta)


def hops(field, position, direction, delta):
    x, y = position
    for n in range(1, 6):
        if not field.blocked(to := (x + 2 * n * direction[0], y + direction[1] - n + 1)):
            return to
    return position


@both_languages
@pytest.mark.parametrize(
    "rule",
    [
        compile_rule(good_rules.ledge_assist),
        depends_on_the_place,
        *(
            pytest.param(rule, marks=pytest.mark.slow)
            for rule in (
                good_rules.dash,
                good_rules.stays_on_ledges,
                rounds_corners,
                one_sided,
                hops,
            )
        ),
    ],
    ids=lambda rule: rule.__name__,
)
@pytest.mark.slow
def test_written_rules(program, suffix, rule):
    write(suffix, field := rough_field(1), rule)
    assert_same(program, suffix, field, rule, random_moves(1, 1500))


@both_languages
def test_a_faster_move_is_limited_to_the_maximum_speed(program, suffix):
    write(suffix, field := rough_field(0), good_rules.dash, 5)
    moves = random_moves(0, 300, 9)
    moves[:2, 2:] = [[-32767, 32767], [32767, 0]] if suffix == "lua" else [-(2**31), 2**31 - 1]
    limited = np.column_stack([moves[:, :2], moves[:, 2:].clip(-5, 5)])
    assert (RUN[suffix](program, moves) == in_pixcol(field, good_rules.dash, limited)).all()


def test_the_lua_rounds_down_and_works_up_to_its_largest_numbers(program):
    write("lua", field := rough_field(0), Rules(), 16383)
    moves = np.vstack([random_moves(0, 100), [[0, 16383, 16383, -16383], [16383, 0, -16382, 9]]])
    assert (in_lua(program, moves + 0.75) == in_pixcol(field, Rules(), moves)).all()


@both_languages
def test_a_step_into_a_solid_is_refused(program, suffix):
    def ghost(field, position, direction, delta):
        return position[0] + direction[0], position[1] + direction[1]

    field = Level(rough_field(0).level).field(Mask.box(1, 1))
    write(suffix, field, ghost)
    assert_same(program, suffix, field, Rules(step_up=0), random_moves(0, 300))


def test_a_rule_is_written_once_for_both_directions_and_its_chains_are_loops():
    def high_steps(field, position, direction, delta):
        return Rules(step_up=12, step_down=0)(field, position, direction, delta)

    code = write("lua", rough_field(0), high_steps)
    step = re.search(r"function level_step_x.*?\nend", code, re.S)[0]
    assert ("for i=2,12 do" in step, "s>0" in step, step.count("\n") < 16) == (True, False, True)
    assert write("lua", rough_field(0), good_rules.dash).count("function level_climb(") == 1


@pytest.mark.parametrize(
    ("code", "tokens"),
    [
        ("local a,b=m.x,-1 -- a comment", 6),
        ("err-=2*ny", 5),
        ("if x-1~=y*-2 then return -3,f(x)-1 end", 16),
        ('t={"abc",t[1]}', 7),
    ],
)
def test_tokens_are_counted_as_pico_8_counts_them(code, tokens):
    assert formats.lua_tokens(code) == tokens


RULES = """
import random
def lucky(field, position, direction, delta):
    return position if random.random() < 0.5 else (0, 0)
def fussy(field, position, direction, delta):
    assert not field.blocked((position[0], position[1] - 1))
    return position
def circle(field, position, direction, delta):
    x, y = position
    return position if x * x + y * y > 100 else (x, y + 1)
"""


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("the sensor 'ladder'", ["--rule", f"{GOOD_RULES}:ladder"]),
        ("lucky cannot be baked", ["--rule", "mine.py:lucky"]),
        ("line 6", ["--rule", "mine.py:fussy"]),
        ("the limit in this language is 32,767", ["--rule", "mine.py:circle"]),
        ("no function 'other'", ["--rule", "mine.py:other"]),
        ("must be FILE.py:NAME", ["--rule", "mine.py"]),
        ("absent.py: No such file", ["--rule", "absent.py:circle"]),
        ("broken.py, line 2: NameError", ["--rule", "broken.py:circle"]),
        ("excludes flags", ["--rule", "mine.py:circle", "--step-up", 2]),
        ("--max-speed", ["--max-speed", 0]),
        ("--max-speed", ["--max-speed", 16384]),
        ("without --move", ["--one-way-values", 2]),
        (".h header or a .lua", ["--move", "-o", "out.png"]),
    ],
)
def test_what_cannot_be_baked_is_refused(run, words, options):
    Path("mine.py").write_text(RULES)
    Path("broken.py").write_text("\nspeed = fast\n")
    Path("level.csv").write_text("0,2\n1,1\n")
    level = ["level.csv", "2x2", "--tile-size", 4, "--values", 1]
    status, _, err = run("bake", *level, "-o", "out.lua", *options)
    assert (status, words in err, [*Path().glob("out.*")]) == (1, True, [])


def test_c_does_wide_arithmetic_on_the_position(program):
    def circle(field, position, direction, delta):
        x, y = position
        return position if x * x + y * y > 10**11 else Rules()(field, position, direction, delta)

    write("h", field := rough_field(0), circle)
    moves = random_moves(0, 200) * (20_000, 20_000, 1, 1)
    assert_same(program, "h", field, circle, moves)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize(
    ("rule", "down"),
    [
        (depends_on_the_place, (0, 1)),
        pytest.param(
            Rules(step_up=2, diagonal_slide=2, one_way_slopes=True), (0, 1), marks=pytest.mark.slow
        ),
        pytest.param(hops, (1, 0), marks=pytest.mark.slow),
        pytest.param(Rules(), None, marks=pytest.mark.slow),
    ],
)
def test_the_header_is_c_plus_plus_too(program, compiler, rule, down):
    write("h", field := rough_field(1, down), rule)
    moves = random_moves(1, 500)
    baked = in_c(program, moves, compiler, ["-std=c++17", "-x", "c++"])
    assert np.array_equal(baked, in_pixcol(field, rule, moves))


def test_a_rules_name_cannot_end_its_comment():
    def rule(field, position, direction, delta):
        return position

    rule.__name__ = "a*/$\nb"
    assert "/* The movement rule: a????b */" in write("h", rough_field(0), rule)


STORED = Path(__file__).parents[1] / "stored/baked-2"


@both_languages
@pytest.mark.parametrize(
    ("stem", "flags"),
    [
        ("traced", ["--rule", f"{STORED / 'rules.py'}:ledge_assist"]),
        (
            "built-in",
            ["--step-up", 2, "--ceiling-slide", 1, "--diagonal-slide", 2, "--max-speed", 5],
        ),
    ],
)
def test_baking_still_moves_as_the_stored_files_do(run, program, suffix, stem, flags):
    output, moves = Path(f"out.{suffix}"), random_moves(0, 1000) // (2, 2, 1, 1)
    output.write_text((STORED / f"{stem}.{suffix}").read_text())
    stored = RUN[suffix](program, moves)
    level = [STORED / "level.csv", "3x2", "--tile-size", 4, "--values", 1, "--one-way-values", 2]
    assert run("bake", *level, *flags, "-o", output)[0] == 0
    assert np.array_equal(RUN[suffix](program, moves), stored)
    assert stored[:, 2:6].any(axis=0).all(), "no move met the level"
    if suffix == "lua":  # A cart has no tokens to spare.
        assert output.read_text() == (STORED / f"{stem}.lua").read_text()
