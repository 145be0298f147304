"""Write a level's collisions, and a movement rule, as a C header, PICO-8 Lua or a PNG sheet."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from pixcol._bake import formats, movement
from pixcol._bake.tiles import bake, bake_platforms
from pixcol._base.checks import error_prefix, integer
from pixcol._base.errors import counted
from pixcol._core import MAX_DELTA
from pixcol.cli import _inputs, _outputs, _rules
from pixcol.cli._flags import Flag, given, integers

_MAX_CART_CHARACTERS, _MAX_CART_TOKENS = 65535, 8192  # PICO-8's limits on code
_DEFAULT_MAX_SPEED = 16

_MOVE = [
    Flag("--move", "also write level_move(x, y, dx, dy); any flag for the movement implies this"),
    Flag("--max-speed N", f"level_move's limit on dx and dy (default: {_DEFAULT_MAX_SPEED})", int),
    _rules.DOWN,
]
FLAGS = [
    _inputs.LEVEL,
    _inputs.COLLIDER,
    Flag(
        "-o --output OUT",
        "a .png sheet (with a .json index beside it), a .h header for C, or a .lua file for PICO-8",
        Path,
        required=True,
    ),
    Flag("--name NAME", "the prefix in C and Lua, as in level_blocked", default="level"),
    Flag("--cut WxH", "the cells to cut a level into if it has no tiles (default: 8x8)", integers),
    *_MOVE,
]
SHARED = _inputs.LEVEL_FLAGS | _inputs.COLLIDER_FLAGS | {"the rule": _rules.RULE}


def run(options: Namespace) -> None:
    output, name = options.output, formats.check_name(options.name)
    suffix, cell = output.suffix.lower(), _cell_size(options.cut or [8])
    if suffix not in (".png", ".h", ".lua") or output.name.lower().endswith(".p8.png"):
        raise ValueError(f"{output}: the output must be a .png sheet, a .h header or a .lua file")
    moves = given(options, _MOVE + _rules.RULE)
    if moves and suffix == ".png":
        raise ValueError("movement is code, so the output must be a .h header or a .lua file")
    if not moves and "one_way" in _inputs.level_options(options):
        raise ValueError(
            "one-way platforms block no position, so they cannot be baked without --move"
        )
    speed = _DEFAULT_MAX_SPEED if options.max_speed is None else options.max_speed
    integer(speed, "--max-speed", 1, formats.LUA_MAX if suffix == ".lua" else MAX_DELTA)
    level, collider = _inputs.read_level(options), _inputs.read_collider(options)
    if options.cut and level.tile_size not in (None, cell):
        raise ValueError(
            "--cut does not apply, as the level has {}x{} cells".format(*level.tile_size)
        )
    down, move = _rules.read_down(options), ""
    with error_prefix(options.path):
        baked, note = bake(level, collider, cell), ""
        platforms = bake_platforms(level, collider, cell, down) if moves else None
    if moves:
        write = movement.c_movement if suffix == ".h" else movement.lua_movement
        rule = _rules.read_rule(options)
        move = write(name, movement.Movement(rule, collider, down, speed, platforms))
    with error_prefix(options.path):
        if suffix == ".png":
            picture, index = formats.sheet(baked, output.name)
            files = {output: picture, output.with_suffix(".json"): index.encode()}
            _check_index_may_be_replaced(output.with_suffix(".json"))
        elif suffix == ".h":
            files = {output: formats.c_header(baked, name, move).encode()}
        else:
            code = formats.lua(baked, name, move)
            files, tokens = {output: code.encode()}, formats.lua_tokens(code)
            note = f"; {len(code):,} of a cart's 65,535 characters, {tokens:,} of its 8,192 tokens"
            if len(code) > _MAX_CART_CHARACTERS or tokens > _MAX_CART_TOKENS:
                raise ValueError(f"the Lua would be too large for a cart{note}")
    _outputs.write(files)
    tiles = "{} of {}x{}".format(counted(len(baked.tiles), "collision tile"), *baked.size)
    if moves:
        tiles += f", and {name}_move for speeds up to {speed}"
    print(f"wrote {' and '.join(map(str, files))}: {tiles}{note}")


def _cell_size(sides: list[int]) -> tuple[int, int]:
    if len(sides) > 2:
        raise ValueError(f"--cut must be one number or WxH, not {len(sides)} numbers")
    width, height = (integer(side, "--cut", 1, 1 << 14) for side in (sides[0], sides[-1]))
    return width, height


def _check_index_may_be_replaced(path: Path) -> None:
    """Refuse to overwrite a .json file, which the user did not name, unless it is a baked index."""
    if path.is_file() and b'"pixcol-bake"' not in path.read_bytes()[:100]:
        raise ValueError(f"the index would replace {path}, which is not one; name another output")
