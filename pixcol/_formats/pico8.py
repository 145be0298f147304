"""Reads PICO-8 carts. Both .p8 and .p8.png files decode to the console's first 0x3100 bytes:

    0x0000  the 128x128 sprite sheet; a byte's low four bits are the left of its two pixels
    0x1000  the sheet's lower half, which is also map rows 32 to 63
    0x2000  map rows 0 to 31, of 128 cells
    0x3000  a byte of flags for each sprite

No library is used, because those that read carts are command-line tools, and one needs Lua.
"""

from __future__ import annotations

import re
import struct

import numpy as np
from numpy.typing import NDArray

from pixcol._base.errors import Option, refusal
from pixcol._base.rects import clip
from pixcol._base.types import Rect
from pixcol._formats.options import Options
from pixcol._formats.source import Source
from pixcol._image.pillow import open_image
from pixcol._model.level import Level

# For each section of a .p8 file, its rows and the hex digits in a row.
_SECTIONS = {"__gfx__": (128, 128), "__map__": (64, 256), "__gff__": (2, 256)}
_NOT_ASCII_TEXT = bytes({*range(256)} - {*range(32, 127), *b"\t\r\n"})
_SCREEN = 16  # the width and height of the screen, in cells


def is_cart_sized(data: bytes) -> bool:
    """Whether the data is a PNG of 160x205 pixels, the size of a .p8.png cart."""
    return data[12:24] == b"IHDR" + struct.pack(">II", 160, 205)


class Cart(Source):
    """A cart's sprites, map and sprite flags."""

    has_layers, choosers = False, ("flag",)

    def __init__(self, memory: NDArray[np.uint8]) -> None:
        sheet = np.stack([memory[:0x2000] & 15, memory[:0x2000] >> 4], axis=1)
        self._sprites = sheet.reshape(16, 8, 16, 8).swapaxes(1, 2).reshape(256, 8, 8)
        self._map = np.concatenate([memory[0x2000:0x3000], memory[0x1000:0x2000]]).reshape(64, 128)
        self._flags = memory[0x3000:0x3100]

    @classmethod
    def from_png(cls, data: bytes) -> Cart:
        with open_image(data) as image:
            if (image.size, image.mode) != ((160, 205), "RGBA"):
                raise ValueError(
                    f"a .p8.png cart is a 160x205 RGBA picture, but this is {image.width}x"
                    f"{image.height} {image.mode}; resizing or converting one destroys its data"
                )
            red, green, blue, alpha = (np.asarray(image) & 3).reshape(-1, 4).T
        # Each pixel stores one byte, in the lowest two bits of its four channels.
        return cls(alpha << 6 | red << 4 | green << 2 | blue)

    @classmethod
    def from_p8(cls, data: bytes) -> Cart:
        # A cart's code may hold any bytes, and the sections that are read here are all ASCII.
        digits = _sections(data.translate(None, _NOT_ASCII_TEXT).decode("ascii"))
        memory = np.zeros(0x3100, np.uint8)
        memory[:0x2000] = _join_nibbles(digits["__gfx__"][:, 1::2], digits["__gfx__"][:, ::2])
        cells = _join_nibbles(digits["__map__"][:, ::2], digits["__map__"][:, 1::2])
        memory[0x2000:0x3000] = cells[:0x1000]
        # Map rows 32 to 63 share memory with the sprites. Any that __map__ lists take priority.
        memory[0x1000:0x2000] = np.where(cells[0x1000:], cells[0x1000:], memory[0x1000:0x2000])
        memory[0x3000:] = _join_nibbles(digits["__gff__"][:, ::2], digits["__gff__"][:, 1::2])
        return cls(memory)

    def describe(self) -> list[str]:
        _, _, columns, rows = self._screens_in_use()
        used = np.setdiff1d(self._map[:32], [0])
        lines = [f"a PICO-8 cart, with {len(used)} tiles on {columns}x{rows} cells of its map"]
        for flag in range(8):
            if len(flagged := used[self._flags[used] >> flag & 1 == 1]):
                colors = np.unique(self._sprites[flagged]).tolist()
                lines.append(f"flag {flag}: {len(flagged)} tiles, in colours {colors}")
        return lines

    def read(self, options: Options) -> Level:
        options.allow("a PICO-8 cart", "flag", "colors", "region", solid=("pixels", "cells"))
        if options.colors and options.solid == "cells":
            cause = " picks pixels, so it cannot go with "
            raise refusal(Option("colors"), cause, Option("solid", "cells"))
        column, row, columns, rows = region = options.region or self._screens_in_use()
        if clip(region, (0, 0, 128, 64)) != region:
            raise ValueError(f"region must be cells within the 128x64 map, not {region}")
        grid = self._map[row : row + rows, column : column + columns].astype(np.int16)
        grid[grid == 0] = -1  # Sprite 0 is never drawn.

        bits = sum({1 << flag for flag in options.flag or []})
        chosen = self._flags & bits != 0 if bits else np.full(256, True)
        solid = np.isin(self._sprites, options.colors or range(1, 16)) | (options.solid == "cells")
        used = np.intersect1d(grid, np.flatnonzero(chosen))
        # Full tiles of several colours may be blocks, or slopes on a painted background.
        is_unsure = options.is_terrain and not (options.colors or options.solid)
        if is_unsure and solid[used].all() and np.ptp(self._sprites[used], axis=(1, 2)).any():
            raise refusal(
                "no solid tile has a transparent pixel, so some of the colours "
                f"{np.unique(self._sprites[used]).tolist()} may be background; name the solid ",
                *("ones with ", Option("colors"), ", or else say ", Option("solid", "cells")),
            )
        return Level.from_tiles(grid, solid & chosen[:, None, None], origin=(-8 * column, -8 * row))

    def _screens_in_use(self) -> Rect:
        """The smallest block of whole screens, in cells, that holds every tile of rows 0 to 31."""
        rows, columns = np.nonzero(self._map[:32])
        screens_across, screens_down = (
            int(used.max(initial=0)) // _SCREEN + 1 for used in (columns, rows)
        )
        return 0, 0, screens_across * _SCREEN, screens_down * _SCREEN


def _join_nibbles(high: NDArray[np.uint8], low: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return (high << 4 | low).astype(np.uint8).ravel()


def _sections(text: str) -> dict[str, NDArray[np.uint8]]:
    """The hex digits of each section in `_SECTIONS`, with zeros for those that the file omits."""
    if not text.lstrip().lower().startswith("pico-8 cartridge"):
        raise ValueError("not a PICO-8 cart: it does not start with 'pico-8 cartridge'")
    digits = {name: np.zeros(shape, np.uint8) for name, shape in _SECTIONS.items()}
    section, row = "", 0
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if re.fullmatch(r"__.+__", line):
            section, row = line, 0
        elif line and section in digits:
            rows, length = _SECTIONS[section]
            if row >= rows or not re.fullmatch(f"[0-9a-fA-F]{{,{length}}}", line):
                raise ValueError(
                    f"line {number}: {section} must be at most {rows} rows of {length} hex digits"
                )
            digits[section][row, : len(line)] = [int(digit, 16) for digit in line]
            row += 1
    return digits
