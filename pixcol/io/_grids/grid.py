"""Reads CSV grids of numbers, as level editors and spreadsheets save them."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pixcol._base.errors import Message, Option
from pixcol._base.types import Point
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol.io._frames import cut
from pixcol.io._grids.csv_cells import BLANK, count_header_lines, split_rows, to_numbers
from pixcol.io._level_builder import LevelBuilder
from pixcol.io._options import Options
from pixcol.io._reading import listed, read_opaque_pixels
from pixcol.io._shapes import resampled
from pixcol.io._tiled.tiles import DIAGONAL, ID_BITS, flip_transform


class Grid:
    """A CSV grid, with the members of `Source`."""

    has_layers = False

    def __init__(self, text: str) -> None:
        self._rows = split_rows(text)

    def describe(self) -> list[str]:
        header = count_header_lines(self._rows)
        numbers = to_numbers(self._rows, header, 0)
        rows, columns = numbers.shape
        values = np.setdiff1d(numbers, [BLANK]).tolist()
        lines = [f"a grid of {columns}x{rows} cells", f"values: {listed(values)}"]
        return lines + [f"lines of titles or headers: {header}"] * bool(header)

    def _empty_values(
        self, numbers: NDArray[np.int64], options: Options, tiles: list[Mask] | None
    ) -> list[int]:
        """The values that stand for no tile. No guess overrules the option `values`."""
        unless_wanted = [-1] if options.empty is not None or (numbers == -1).any() else [-1, 0]
        empty = [value for value in unless_wanted if value not in (options.values or [])]
        is_tile = tiles and tiles[0].count() and options.first_id is None and not options.values
        if 0 in empty and is_tile and (numbers == 0).any():
            cause = "0 could be an empty cell or the tile set's first tile; say "
            advice = (
                Option("empty", 0),
                " for the first, or ",
                Option("empty", -1),
                " for the second",
            )
            raise ValueError(Message(cause, *advice))
        return [BLANK, *empty, *([options.empty] if isinstance(options.empty, int) else [])]

    def read(self, options: Options) -> Level:
        names = "tile_size", "tileset", "first_id", "values", "empty", "header", "threshold", "key"
        options.allow("a CSV grid", *names)
        if any(isinstance(value, str) for value in options.values or []):
            raise ValueError("values must be numbers for a CSV grid")
        cell, tiles = _tiles(options)
        numbers = to_numbers(self._rows, options.header, options.empty)
        # Tiled's export writes flipped tiles as negative numbers.
        is_empty = np.isin(numbers, self._empty_values(numbers, options, tiles))
        ids = np.where(is_empty, -1, numbers & 0xFFFFFFFF)
        wanted = {int(value) & 0xFFFFFFFF for value in options.values or []}
        full = Mask.box(*cell)

        def tile(number: int) -> Mask:
            index = (number & ID_BITS) - (options.first_id or 0)
            if wanted and not wanted & {number, number & ID_BITS}:
                return Mask.box(0, 0)
            if tiles is None:
                return full
            if not 0 <= index < len(tiles):
                raise ValueError(
                    Message(
                        f"it uses tile {number & ID_BITS}, but tileset has {len(tiles)} tiles, "
                        "counted from ",
                        Option("first_id", options.first_id or 0),
                    )
                )
            flip = flip_transform(number, cell)[0]
            # A diagonal flip swaps width and height. As in Tiled, keep the tile's bottom in place.
            y_shift = cell[1] - cell[0] if number & DIAGONAL else 0
            return resampled(tiles[index], flip._replace(y0=flip.y0 + y_shift))

        builder = LevelBuilder((0, 0, ids.shape[1] * cell[0], ids.shape[0] * cell[1]))
        builder.add_grid(ids, (0, 0), cell, tile)
        return builder.finish()


def _tiles(options: Options) -> tuple[Point, list[Mask] | None]:
    """The size of a cell, and the tile set's masks, or None if whole cells are solid."""
    source = options.tileset
    if isinstance(source, list):
        return options.tile_size or (source[0].width, source[0].height), source
    if options.tile_size is None:
        raise ValueError(
            Message("a CSV grid does not say how large its cells are; give ", Option("tile_size"))
        )
    if isinstance(source, Path):
        sheet = Mask(read_opaque_pixels(source, options.alpha_threshold, options.key))
        return options.tile_size, cut(sheet, options.tile_size, 0, 0)
    return options.tile_size, None
