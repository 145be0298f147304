"""Checks a user's grid and tiles, and converts their tile numbers to the core's slots.

A user's tile numbers can have gaps, but the core indexes an array of tiles. A slot is an index
into that array: slot 0 is the empty cell, and slot i + 1 holds the tile numbered `numbers[i]`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixcol._base.checks import integer
from pixcol._base.rects import box_of, join
from pixcol._base.types import MaskLike, Point
from pixcol._core import MAX_CELLS, MAX_COORDINATE
from pixcol._model.mask import Mask, to_mask

_BAND_CELLS = 1 << 18

Tiles = Iterable[MaskLike] | Mapping[int, MaskLike] | Mapping[str, MaskLike]


def tile_number(value: object, name: str, minimum: int) -> int:
    """Check a tile's number. That of a letter is its code, `ord(letter)`."""
    if not isinstance(value, str):
        return integer(value, name, minimum, 1 << 53)
    if len(value) != 1:
        raise ValueError(f"{name} must be a number or one letter, not {value!r:.80}")
    return ord(value)


def letter_codes(rows: Sequence[str]) -> NDArray[np.int64]:
    """The code of each letter of a map drawn in text. Short rows are filled up with -1."""
    codes = np.full((len(rows), max(map(len, rows), default=0)), -1, np.int64)
    for cells, row in zip(codes, rows, strict=True):
        cells[: len(row)] = [*map(ord, row)]
    return codes


def tile_set(tiles: Tiles) -> tuple[NDArray[np.int64], list[Mask]]:
    """Check the `tiles` argument. Returns the sorted tile numbers, and the mask for each."""
    if isinstance(tiles, str | bytes) or not isinstance(tiles, Iterable):
        raise TypeError(f"tiles must be a list or dict of masks, not {type(tiles).__name__}")
    items = tiles.items() if isinstance(tiles, Mapping) else enumerate(tiles)
    masks, names = {}, {}
    for key, given in items:
        number = tile_number(key, "a key of tiles", 0)
        names[number] = f"tiles[{key!r}]"
        masks[number] = to_mask(given, names[number])
    if not masks:
        raise ValueError("tiles must hold at least one tile, which gives the size of a cell")
    numbers = sorted(masks)
    first = masks[numbers[0]]
    if not first.width or not first.height:
        raise ValueError(f"tiles must be at least 1x1, not {first.width}x{first.height}")
    for number, tile in masks.items():
        if (tile.width, tile.height, tile.origin) != (first.width, first.height, first.origin):
            cell = join(*map(box_of, masks.values()))
            raise ValueError(
                f"tiles must all have one size and origin, but {names[numbers[0]]} is {first} and "
                f"{names[number]} is {tile}. To pad a mask with empty pixels, use mask.crop({cell})"
            )
    return np.array(numbers, np.int64), [masks[number] for number in numbers]


def check_grid_size(columns: int, rows: int, tile_size: Point) -> None:
    width, height = columns * tile_size[0], rows * tile_size[1]
    if columns * rows > MAX_CELLS or max(width, height) > MAX_COORDINATE:
        raise ValueError(
            f"the grid is {columns}x{rows} cells and {width}x{height} pixels, "
            "but a tile level is limited to 2^28 cells and 2^29 pixels a side"
        )


def _grid_of_letters(rows: Sequence[str], tiles: Tiles) -> NDArray[np.int64]:
    keys = tiles if isinstance(tiles, Mapping) else ()
    letters = [ord(key) for key in keys if isinstance(key, str)]
    if not letters:
        raise TypeError("for a grid of strings, tiles must be a dict by letter, like {'X': mask}")
    codes = letter_codes([row.rstrip("\r\n") for row in rows])
    return np.where(np.isin(codes, letters), codes, -1)


def to_grid(grid: object, tiles: Tiles) -> NDArray[Any]:
    """Check a grid, and convert it to an array of tile numbers. Call `tile_set` first."""
    if isinstance(grid, str):
        raise TypeError("grid must be a list of rows, not one string; use its splitlines()")
    if isinstance(grid, list | tuple) and grid and all(isinstance(row, str) for row in grid):
        return _grid_of_letters(grid, tiles)
    try:
        array = np.asarray(grid)
    except ValueError:
        raise ValueError("grid must have rows of equal length") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"grid must be a 2-D array of integers, not of {array.dtype}")
    if array.ndim != 2:
        raise ValueError(f"grid must have the shape (rows, columns), not {array.shape}")
    return array


def slots_of(cells: NDArray[Any], numbers: NDArray[np.int64]) -> NDArray[np.int32]:
    """Convert tile numbers to slots. A negative number gives 0, and an unknown one gives -1."""
    is_list = numbers[-1] == len(numbers) - 1
    if is_list and cells.dtype.kind == "i" and cells.max() < len(numbers):
        return np.ascontiguousarray(np.maximum(cells, -1), np.int32) + 1
    indices = np.searchsorted(numbers[:-1], cells)
    slots = np.where(numbers[indices] == cells, indices + 1, -1).astype(np.int32, order="C")
    slots[cells < 0] = 0
    return slots


def slot_bands(
    grid: NDArray[Any], numbers: NDArray[np.int64]
) -> Iterator[tuple[int, NDArray[np.int32]]]:
    """Yield (first row, slots) for a few rows at a time, to avoid copying a huge grid at once."""
    if not grid.size:
        return
    step = max(1, _BAND_CELLS // grid.shape[1])
    for top in range(0, len(grid), step):
        slots = slots_of(grid[top : top + step], numbers)
        if slots.min() < 0:
            row, column = np.argwhere(slots < 0)[0]
            cell = f"grid[{top + row}, {column}]"
            raise unknown_tile(cell, grid[top + row, column], numbers)
        yield top, slots


def unknown_tile(name: str, value: object, numbers: NDArray[np.int64]) -> ValueError:
    return ValueError(
        f"{name} must be negative, for an empty cell, or one of the {len(numbers)} tiles' numbers "
        f"(from {numbers[0]} to {numbers[-1]}), not {value}"
    )
