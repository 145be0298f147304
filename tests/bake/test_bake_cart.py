"""Plays the example cart in PICO-8's Lua."""

import re
import shutil
from pathlib import Path

from lupaz8 import LuaRuntime

EXAMPLE = Path(__file__).parents[2] / "examples/ledges"
CART = (EXAMPLE / "ledges.p8").read_text()
COMMAND = re.search(r"-- pixcol (bake .*)", CART)[1]
LEFT, RIGHT, DOWN, JUMP = 0, 1, 3, 4
TO_THE_LEDGE = [(100, {RIGHT}), (1, {RIGHT, JUMP}), (26, {RIGHT})]
TO_A_PLATFORM = [*TO_THE_LEDGE, (1, {JUMP}), (40, set())]
TO_THE_STAR = [*TO_A_PLATFORM, (1, {JUMP}), (40, set()), (8, {JUMP}), (100, {LEFT})]


def play(collision, script):
    """`script` lists frame counts, each with the buttons held. Returns the cart's globals."""
    lua = LuaRuntime()
    code = CART.partition("__lua__\n")[2].partition("__gfx__")[0]
    lua.execute("function cls() end map,spr,print=cls,cls,cls")
    lua.execute(code.replace("#include collision.lua", collision.read_text()))
    cart = lua.globals()
    cart["_init"]()
    for frames, buttons in script:
        cart.btn = buttons.__contains__
        for _ in range(frames):
            cart["_update60"]()
            cart["_draw"]()
            assert not cart.player.start_blocked
    return cart


def test_the_baked_file_is_up_to_date(run):
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.lua"))
    assert run(*COMMAND.split())[0] == 0
    assert Path("collision.lua").read_text() == (EXAMPLE / "collision.lua").read_text()


def test_the_star_can_be_reached():
    assert not play(EXAMPLE / "collision.lua", TO_A_PLATFORM).won
    assert play(EXAMPLE / "collision.lua", TO_THE_STAR).won


def test_down_drops_through_a_platform():
    assert play(EXAMPLE / "collision.lua", TO_A_PLATFORM).player.y == 72
    assert play(EXAMPLE / "collision.lua", [*TO_A_PLATFORM, (40, {DOWN})]).player.y == 88


def test_the_first_ledge_needs_the_assist(run):
    shutil.copy(EXAMPLE / "ledges.p8", ".")
    assert run(*COMMAND.replace("--rule rules.py:ledge_assist", "--move").split())[0] == 0
    assert play(Path("collision.lua"), TO_THE_LEDGE).player.x == 90
    assert play(EXAMPLE / "collision.lua", TO_THE_LEDGE).player.x > 96
