"""Joins the levels of an LDtk project, or the maps of a Tiled world, into one level."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import TypeVar
from unicodedata import normalize

import numpy as np

from pixcol._base.errors import Option, refusal
from pixcol._base.files import MAX_CELLS
from pixcol._base.rects import box_of, join
from pixcol._base.types import Point, Rect
from pixcol._formats.options import choose, is_named
from pixcol._formats.reading import MAX_TILE_SIDE
from pixcol._formats.shapes import union
from pixcol._formats.where import Properties
from pixcol._model.level import Level
from pixcol._model.mask import Mask

T = TypeVar("T")
Placed = tuple[Level, Point]

_MAX_WORLD_PIXELS = 1 << 32  # the area of the levels' bitmaps, and of the blocks cut from them
_CHEAP_CELLS = 1 << 22  # A grid of this many cells is affordable, however few of them are used.
_BLOCK_SIDE = 64  # A mask's rows are stored in words of 64 pixels.
_MAX_EXACT_SIDE = 4096


def choose_levels(
    wanted: str | list[str] | None, found: Sequence[T], path: Callable[[T], Sequence[str]]
) -> tuple[list[T], bool]:
    """Select the levels that `level=` names, and say whether they get world coordinates."""
    if wanted is None:
        return choose("level", None, found, path), False

    def last_part(name: str) -> str:
        return normalize("NFC", name.rpartition("/")[2])

    # An index, so that a long list of names does not take quadratic time.
    by_name: dict[str, list[T]] = {}
    for item in found:
        by_name.setdefault(last_part("/".join(path(item))), []).append(item)

    def named(name: str) -> list[T]:
        if name == "*":
            return list(found)
        # A level's own name overrules that of a world. It must be the name of just one level.
        if exact := [one for one in by_name.get(last_part(name), ()) if is_named(name, path(one))]:
            return choose("level", None, exact, path)
        return choose("level", [name.removesuffix("/*")], found, path)

    if isinstance(wanted, str) and wanted.rpartition("/")[2] != "*":
        return choose("level", None, named(wanted), path), False
    chosen = {
        id(item) for n in ([wanted] if isinstance(wanted, str) else wanted) for item in named(n)
    }
    return [item for item in found if id(item) in chosen], True


def join_levels(parts: Iterable[Placed], walls: frozenset[str]) -> Level:
    """Make one tile level of levels at the given positions. The gaps are empty cells.

    `walls` has the sides on which the world must end exactly where its levels do.
    """
    placed, cells, pixels = [], 0, 0
    for level, position in parts:
        area = level.width * level.height
        if level.tile_size:
            cells += area // (level.tile_size[0] * level.tile_size[1])
        else:
            _check_area(pixels := pixels + area)
        if cells > 4 * MAX_CELLS:
            raise ValueError("the levels together pass the limit of 2^26 cells")
        if area:
            placed.append((level, position))
    if not placed:
        return Level(Mask.box(0, 0))
    box = join(*(box_of(*part) for part in placed))
    world = _on_one_grid(placed, box, max(_CHEAP_CELLS, 4 * cells)) or _in_blocks(placed, box)
    for side, length, padded in (("right", box[2], world.width), ("bottom", box[3], world.height)):
        if side in walls and padded != length:
            cause = f"no size of tile divides the world's {length} pixels, so the {side} wall of "
            advice = f" would stand {padded - length} pixels too far out; leave that side empty"
            raise refusal(cause, Option("outside"), advice)
    return world


def _check_area(pixels: int) -> None:
    if pixels > _MAX_WORLD_PIXELS:
        raise ValueError("the levels share no grid, and together pass the limit of 2^32 pixels")


def _on_one_grid(parts: list[Placed], box: Rect, max_cells: int) -> Level | None:
    """Keep the levels' own tiles. Returns None if their cells do not line up, or collide."""
    cell = parts[0][0].tile_size
    if cell is None or (box[2] // cell[0]) * (box[3] // cell[1]) > min(max_cells, 4 * MAX_CELLS):
        return None
    grid = np.full((box[3] // cell[1], box[2] // cell[0]), -1, np.int64)
    tiles: dict[int, tuple[Mask, Properties]] = {}
    for level, position in parts:
        x, y, _, _ = box_of(level, position)
        (column, off_x), (row, off_y) = divmod(x - box[0], cell[0]), divmod(y - box[1], cell[1])
        if level.tile_size != cell or off_x or off_y or level._tile_properties is None:
            return None
        slots, masks, _ = level._tile_state()
        numbers = np.append(-1, level._tile_numbers)
        for slot in np.unique(slots[slots > 0]).tolist():
            number = int(numbers[slot])
            tile = Mask(masks[slot - 1], origin=(0, 0)), level._tile_properties.get(number, {})
            # Two Tiled maps can use one number for different tiles. Tell those apart above bit 32.
            while tiles.setdefault(number, tile) != tile:
                number += 1 << 32
            numbers[slot] = number
        target = grid[row : row + slots.shape[0], column : column + slots.shape[1]]
        if ((target >= 0) & (slots > 0)).any():
            return None
        np.copyto(target, numbers[slots], where=slots > 0)
    shapes = {number: mask for number, (mask, _) in tiles.items()} or {0: Mask.box(*cell)}
    world = Level.from_tiles(grid, shapes, origin=(-box[0], -box[1]))
    world._tile_properties = {number: found for number, (_, found) in tiles.items() if found}
    return world


def _in_blocks(parts: list[Placed], box: Rect) -> Level:
    """Cut the world into blocks, and make a tile of each different one that is not empty."""
    left, top, width, height = box
    minimum = 16
    while -(-width // minimum) * -(-height // minimum) > _CHEAP_CELLS:
        minimum *= 2
    if minimum > MAX_TILE_SIDE:
        raise ValueError(f"the world spans {width}x{height} pixels, but the limit is 2^50 in all")
    size = across, down = _block_side(width, minimum), _block_side(height, minimum)
    covered = []
    for part in parts:
        x, y, w, h = box_of(*part)
        columns = range((x - left) // across, (x - left + w - 1) // across + 1)
        covered.append((columns, range((y - top) // down, (y - top + h - 1) // down + 1)))
    _check_area(sum(len(columns) * len(rows) for columns, rows in covered) * across * down)

    grid = np.full((-(-height // down), -(-width // across)), -1, np.int32)
    tiles = [Mask.box(*size)]
    numbers = {tiles[0]: 0}
    for (level, (x, y)), (columns, rows) in zip(parts, covered, strict=True):
        for row, column in product(rows, columns):
            region = left + column * across - x, top + row * down - y, *size
            block = Mask(level._crop(region), origin=(0, 0))
            if not block.count():
                continue
            if grid[row, column] >= 0:
                block = union([block, tiles[grid[row, column]]])
            grid[row, column] = numbers.setdefault(block, len(tiles))
            if len(numbers) > len(tiles):
                tiles.append(block)
    world = Level.from_tiles(grid, tiles, origin=(-left, -top))
    world._tile_properties = None
    return world


def _block_side(length: int, minimum: int) -> int:
    """A side for the blocks that divides `length` if one can, so that the world keeps its size."""
    best = max(minimum, _BLOCK_SIDE)
    sides = range(min(minimum, length), max(best, _MAX_EXACT_SIDE) + 1)
    exact = (side for side in sides if length % side == 0)
    return min(exact, key=lambda side: max(side / best, best / side), default=best)
