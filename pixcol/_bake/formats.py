"""Writes collision tiles as a PNG sheet, a C header or PICO-8 Lua.

The only text from the user that reaches the C or Lua is the name, which `check_name` has checked.
"""

from __future__ import annotations

import json
import math
import re
import textwrap
from collections.abc import Iterable
from io import BytesIO

import numpy as np

from pixcol._bake.tiles import VERSION, Baked
from pixcol._image.pillow import to_image
from pixcol._model.mask import Mask

# For each side, the start of the comparison that is true for a position beyond its wall.
_WALL_TESTS = {"left": "x<", "top": "y<", "right": "x>", "bottom": "y>"}
# PICO-8's numbers stop at 32,767, and the difference of two coordinates must fit as well.
LUA_MAX = 16383
_LUA_BASE = 26  # Tile numbers are written with the letters a to z as digits.


def check_name(name: str) -> str:
    """Return `name` if it is safe to use as the start of an identifier in both C and Lua."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise ValueError(f"--name must be lower-case letters, digits and underscores, not {name!r}")
    return name


def sheet(baked: Baked, picture_name: str) -> tuple[bytes, str]:
    """Return a PNG that holds all the tiles, and the JSON index that says where each one goes."""
    (width, height), columns = baked.size, math.ceil(math.sqrt(len(baked.tiles)))
    cells = (divmod(index, columns) for index in range(len(baked.tiles)))
    places = [(column * (width + 1), row * (height + 1)) for row, column in cells]  # 1 px apart
    pixels = np.zeros((places[-1][1] + height, columns * (width + 1) - 1), bool)
    for tile, (x, y) in zip(baked.tiles, places, strict=True):
        pixels[y : y + height, x : x + width] = tile
    to_image(Mask(pixels)).save(file := BytesIO(), "PNG")
    index = {
        "format": "pixcol-bake",
        "version": VERSION,
        "image": picture_name,
        "tile_size": baked.size,
        "tiles": places,
        "cell_size": baked.cell,
        "corner": baked.corner,
        "limits": baked.limits,
        "grid": (baked.grid - 1).tolist(),
    }
    entries = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in index.items())
    return file.getvalue(), "{\n" + ",\n".join(entries) + "\n}\n"


def _c_rows(rows: Iterable[Iterable[int]]) -> str:
    """Format rows of numbers as the lines of a C array's initialiser."""
    lines = ("{" + ", ".join(map(str, row)) + "}," for row in rows)
    wrapper = textwrap.TextWrapper(100, initial_indent="    ", subsequent_indent="     ")
    return "\n".join(map(wrapper.fill, lines))


def c_header(baked: Baked, name: str, movement: str = "") -> str:
    """Return a C or C++ header that defines `<name>_blocked(x, y)`, and then has `movement`."""
    comment = "Whether the collider overlaps the level when its origin is at (x, y)."
    includes = "#include <stdbool.h>\n" if movement else ""
    return f"""\
/* Collision tiles from pixcol bake, format {VERSION}. */
#ifndef {name.upper()}_COLLISION_H
#define {name.upper()}_COLLISION_H

{includes}#include <stdint.h>

{c_lookup(baked, name, f"{name}_blocked", comment)}{movement}
#endif
"""


def c_lookup(baked: Baked, name: str, function: str, comment: str) -> str:
    """Return C arrays whose names start with `name`, and a function that looks a position up."""
    (width, height), (cell_width, cell_height) = baked.size, baked.cell
    rows, columns = baked.grid.shape
    bits = [np.packbits(np.asarray(tile), bitorder="little").tolist() for tile in baked.tiles]
    walls = "".join(
        f"    if ({' '.join(_WALL_TESTS[side])} {limit})\n        return 1;\n"
        for side, limit in baked.limits.items()
    )
    return f"""\
/* {width}x{height} bits each, row by row, lowest bit first. */
static const uint8_t {name}_tiles[{len(bits)}][{len(bits[0])}] = {{
{_c_rows(bits)}
}};

/* 0 for an empty cell, else 1 + its tile's index. */
static const uint{8 if len(bits) < 256 else 16}_t {name}_grid[{rows}][{columns}] = {{
{_c_rows(baked.grid.tolist())}
}};

/* {comment} */
static inline int {function}(int32_t x, int32_t y)
{{
    const int64_t u = (int64_t)x - ({baked.corner[0]}), v = (int64_t)y - ({baked.corner[1]});
{walls}\
    for (int64_t row = v < {height} ? 0 : (v - {height}) / {cell_height} + 1;
         row < {rows} && row * {cell_height} <= v; row++)
        for (int64_t column = u < {width} ? 0 : (u - {width}) / {cell_width} + 1;
             column < {columns} && column * {cell_width} <= u; column++) {{
            const int32_t tile = {name}_grid[row][column];
            const int64_t bit = (v - row * {cell_height}) * {width} + (u - column * {cell_width});
            if (tile && ({name}_tiles[tile - 1][bit / 8] >> (bit % 8) & 1))
                return 1;
        }}
    return 0;
}}
"""


def _letters(digits: Iterable[int]) -> str:
    """Write digits from 0 to 25 as a Lua string of the letters a to z.

    PICO-8 gives capitals and many other characters special meanings, so they are avoided.
    """
    return '"' + "".join(chr(97 + digit) for digit in digits) + '"'


def _lua_tables(baked: Baked, digits_per_cell: int) -> tuple[str, str]:
    """Return the contents of the two Lua tables: a string for each tile, and one for each row.

    In a tile, each letter holds four pixels, lowest bit first. In a row of the grid, each cell is a
    base-26 number of `digits_per_cell` letters, lowest digit first.
    """
    pixels = (np.asarray(tile).ravel() for tile in baked.tiles)
    nibbles = (np.pad(bits, (0, -len(bits) % 4)).reshape(-1, 4) @ (1, 2, 4, 8) for bits in pixels)
    digits = baked.grid[..., None] // _LUA_BASE ** np.arange(digits_per_cell) % _LUA_BASE
    return ",\n".join(map(_letters, nibbles)), ",\n".join(_letters(row.flat) for row in digits)


def lua(baked: Baked, name: str, movement: str = "") -> str:
    """Return PICO-8 Lua that defines `<name>_blocked(x, y)`, and then has `movement`."""
    comment = "does the collider overlap the level with its origin at x,y?"
    lookup = lua_lookup(baked, name, f"{name}_blocked", comment)
    return f"-- pixcol bake, format {VERSION}\n{lookup}{movement}"


def lua_lookup(baked: Baked, name: str, function: str, comment: str) -> str:
    """Return Lua tables whose names start with `name`, and a function that looks a position up."""
    (width, height), (cell_width, cell_height) = baked.size, baked.cell
    rows, columns = baked.grid.shape
    (left, top), digits_per_cell = baked.corner, len(np.base_repr(len(baked.tiles), _LUA_BASE))
    right = left + (columns - 1) * cell_width + width
    bottom = top + (rows - 1) * cell_height + height
    # Everything that the Lua computes with must fit PICO-8's numbers.
    farthest = max(map(abs, (left, top, right, bottom)))
    counts = len(baked.tiles), width * height // 2, digits_per_cell * columns // 2
    if max(farthest, *map(abs, baked.limits.values()), *counts) > LUA_MAX:
        raise ValueError(
            "it is too large for PICO-8's numbers: positions must be within +-16,383, and a "
            f"collision tile under 32,768 pixels, but they reach {farthest} and {width}x{height}"
        )
    tiles, grid = _lua_tables(baked, digits_per_cell)
    # The Lua expression that reads the tile number of column `c` out of the string `row`.
    index = "c" if digits_per_cell == 1 else f"c*{digits_per_cell}"
    number = "+".join(
        f"(ord(row,{index}+{i + 1})-97)*{_LUA_BASE**i}" if i else f"ord(row,{index}+1)-97"
        for i in range(digits_per_cell)
    )
    walls = " or ".join(f"{_WALL_TESTS[side]}{limit}" for side, limit in baked.limits.items())
    walls = f" if {walls} then return true end\n" if walls else ""
    return f"""\
{name}_tiles={{
{tiles}}}
{name}_grid={{
{grid}}}

-- {comment.lower()}
function {function}(x,y)
 x,y=flr(x),flr(y)
{walls}\
 if x<{left} or y<{top} or x>={right} or y>={bottom} then return false end
 x,y=x{-left:+},y{-top:+}
 for r=flr(max(0,y-{height - cell_height})/{cell_height}),min({rows - 1},flr(y/{cell_height})) do
  local row={name}_grid[r+1]
  for c=flr(max(0,x-{width - cell_width})/{cell_width}),min({columns - 1},flr(x/{cell_width})) do
   local tile,bit={name}_tiles[{number}],(y-r*{cell_height})*{width}+x-c*{cell_width}
   if tile and (ord(tile,flr(bit/4)+1)-97)>>bit%4&1==1 then return true end
  end
 end
 return false
end
"""


def lua_tokens(code: str) -> int:
    """Count the tokens in code from `lua`, as PICO-8 does.

    Comments, commas, periods, `end`, `local` and closing brackets do not count, and a negative
    number is one token.
    """
    negative = r"(?:(?<=[-+*<>=(,])|(?<=\breturn )|(?<=\bif )|(?<=\band )|(?<=\bor ))-\d+"
    token = rf'--.*|"[a-z]*"|{negative}|\w+|[-+<>=~]=|>>|\S'
    uncounted = {",", ".", "end", "local", ")", "]", "}"}
    return sum(word not in uncounted and word[:2] != "--" for word in re.findall(token, code))
