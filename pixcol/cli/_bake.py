"""Write a level's collisions, and a movement rule, as a C header, PICO-8 Lua or a PNG sheet."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pixcol._base.checks import error_prefix, integer
from pixcol._core import MAX_DELTA
from pixcol.cli import _inputs, _outputs, _rules

_MAX_CART_CHARACTERS, _MAX_CART_TOKENS = 65535, 8192  # PICO-8's limits on code
_DEFAULT_MAX_SPEED = 16


def configure(parser: ArgumentParser) -> None:
    _inputs.add_level(parser)
    _inputs.add_collider(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help="the file to write: a .png sheet (with a .json index beside it), a .h header for C, "
        "or a .lua file for PICO-8",
    )
    parser.add_argument(
        "--name",
        default="level",
        help="the prefix of the names in C and Lua, as in level_blocked (default: level)",
    )
    parser.add_argument(
        "--cut",
        type=_inputs.integers,
        metavar="WxH",
        help="the size of the cells to cut the level into, if it has no tiles (default: 8x8)",
    )
    parser.add_argument(
        "--move",
        action="store_true",
        help="also write level_move(x, y, dx, dy), which moves as Field.move does; --max-speed, "
        "--down, --rule and flags such as --step-up imply this",
    )
    parser.add_argument(
        "--max-speed",
        type=int,
        metavar="N",
        help=f"level_move limits dx and dy to N pixels each (default: {_DEFAULT_MAX_SPEED})",
    )
    _rules.add_down(parser)
    _rules.add_rule(parser, "bake")


def run(options: Namespace) -> None:
    from pixcol._bake import formats, movement
    from pixcol._bake.tiles import bake, bake_platforms

    output, name = options.output, formats.check_name(options.name)
    suffix, cell = output.suffix.lower(), _cell_size(options.cut or [8])
    if suffix not in (".png", ".h", ".lua") or output.name.lower().endswith(".p8.png"):
        raise ValueError(f"{output}: the output must be a .png sheet, a .h header or a .lua file")
    moves = (
        options.move or _rules.is_given(options) or _inputs.given(options, ["down", "max_speed"])
    )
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
    count, (width, height) = len(baked.tiles), baked.size
    tiles = f"{count} collision tile{'' if count == 1 else 's'} of {width}x{height}"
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
