"""Computes a level's collision tiles for one collider.

A collision tile is the Minkowski difference of one of the level's tiles and the collider: the
positions at which the collider overlaps that tile. It is larger than a cell, so neighbours overlap.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixcol._base.files import check_cells
from pixcol._base.rects import box_of
from pixcol._base.types import Point
from pixcol._core import minkowski_difference
from pixcol._model.level import Level, solid_sides
from pixcol._model.mask import Mask

VERSION = 1  # the format version that the JSON, C and Lua outputs state
_MAX_TILES = 65535
_MAX_TILE_PIXELS = 1 << 26


@dataclass(frozen=True)
class Baked:
    """A level's collision tiles, and where each one goes.

    A position is blocked if it is beyond `limits`, or is set in the collision tile of any cell. The
    top left of the collision tile of the cell (column, row) is at `corner + (column, row) * cell`.
    """

    tiles: list[Mask]  # the collision tiles
    size: Point  # the size of every collision tile, in pixels
    grid: NDArray[np.intp]  # for each cell, 0 if it is empty, or else 1 + an index into tiles
    cell: Point  # the size of a cell of the level, in pixels
    corner: Point
    limits: dict[str, int]  # for each side that is a wall, the last free x or y before it


def bake(level: Level, collider: Mask, cell: Point) -> Baked:
    """Compute the collision tiles. A level that has no tiles is first cut into cells of `cell`."""
    shapes, slots, cell = _tiles_of(level, cell)
    baked = _collision_tiles(level, shapes, slots, collider, cell)
    if baked is None:
        raise ValueError("the level has no solid pixel to bake")
    return replace(baked, limits=_limits(level, collider))


def bake_platforms(level: Level, collider: Mask, cell: Point, down: Point | None) -> Baked | None:
    """Like `bake`, for the positions at which the collider stands on a one-way platform, if any.

    There, the row below the collider's lowest row meets a platform pixel that has none above it.
    "Below" and "above" follow `down`.
    """
    if down is None or (layer := level._layers().get("one_way")) is None:
        return None
    shapes, slots, cell = _tiles_of(layer, cell)
    # Turn the arrays so that down is towards their last row, and turn the results back.
    turns = [(0, 1), (-1, 0), (0, -1), (1, 0)].index(down)
    pixels = [np.rot90(np.asarray(shape), turns) for shape in (np.zeros(cell[::-1], bool), *shapes)]
    slots = np.rot90(slots, turns)
    # A tile's top edges depend on the tile above it, so each different pair is a shape.
    above = np.pad(slots[:-1], ((1, 0), (0, 0)))
    pairs, numbers = np.unique(slots.astype(np.int64) * len(pixels) + above, return_inverse=True)
    edges = [
        Mask(np.rot90(pixels[own] & ~np.vstack([pixels[upper][-1:], pixels[own][:-1]]), -turns))
        for own, upper in (divmod(pair, len(pixels)) for pair in pairs.tolist())
    ]
    grid = np.rot90(numbers.reshape(slots.shape) + 1, -turns)
    return _collision_tiles(layer, edges, grid, _lowest_row(collider, down).shift(down), cell)


def _lowest_row(collider: Mask, down: Point) -> Mask:
    x, y, width, height = collider._solid_box()
    if down[0]:
        return collider._crop((x + width - 1 if down[0] > 0 else x, y, 1, height))
    return collider._crop((x, y + height - 1 if down[1] > 0 else y, width, 1))


def _collision_tiles(
    level: Level, shapes: list[Mask], slots: NDArray[np.integer[Any]], collider: Mask, cell: Point
) -> Baked | None:
    """The result has no `limits`. It is None if no cell has a solid pixel."""
    # Number the different non-empty shapes from 1. `table` maps each slot to its shape's number.
    numbers: dict[Mask, int] = {}
    table = np.zeros(len(shapes) + 1, np.intp)
    for slot in np.setdiff1d(slots, [0]).tolist():
        if (shape := Mask(shapes[slot - 1], origin=(0, 0))).count():
            table[slot] = numbers.setdefault(shape, len(numbers) + 1)
    size = cell[0] + collider.width - 1, cell[1] + collider.height - 1
    if not numbers:
        return None
    if len(numbers) > _MAX_TILES or len(numbers) * size[0] * size[1] > _MAX_TILE_PIXELS:
        raise ValueError(
            f"it needs {len(numbers)} collision tiles of {size[0]}x{size[1]}, but the limit is "
            "65,535 tiles and 2^26 pixels"
        )
    tiles = [minkowski_difference(shape, collider) for shape in numbers]
    corner = box_of(tiles[0], box_of(level)[:2])[:2]
    return Baked(tiles, size, table[slots], cell, corner, {})


def _tiles_of(level: Level, cell: Point) -> tuple[list[Mask], NDArray[np.int32], Point]:
    """The tiles, a grid of slots, and the size of a cell, which is `cell` for a bitmap level.

    A slot is 0 for an empty cell, or else 1 + a tile's index. Each cell that was changed by `draw`
    or `erase` gets a tile of its own.
    """
    if not level.tile_size:
        return *_cut_into_tiles(level, cell), cell
    slots, tiles, edited = level._tile_state()
    left, top, _, _ = box_of(level)
    for tile in edited:
        x, y, width, height = box_of(tile)
        tiles.append(tile)
        slots[(y - top) // height, (x - left) // width] = len(tiles)
    return tiles, slots, level.tile_size


def _cut_into_tiles(level: Level, cell: Point) -> tuple[list[Mask], NDArray[np.int32]]:
    """Cut a bitmap level into its different tiles."""
    (left, top, width, height), (cell_width, cell_height) = box_of(level), cell
    columns, rows = -(-width // cell_width), -(-height // cell_height)
    check_cells(columns, rows)
    known: dict[bytes, int] = {}
    tiles: list[Mask] = []
    slots = np.zeros((rows, columns), np.int32)
    for row in range(rows):
        region = left, top + row * cell_height, columns * cell_width, cell_height
        for column, pixels in enumerate(
            np.hsplit(np.asarray(level.to_mask(region=region)), columns)
        ):
            slots[row, column] = slot = known.setdefault(pixels.tobytes(), len(known) + 1)
            if slot > len(tiles):
                tiles.append(Mask(pixels))
        if len(tiles) > _MAX_TILES + 1:
            raise ValueError("it has more different tiles than the limit of 65,535")
    return tiles, slots


def _limits(level: Level, collider: Mask) -> dict[str, int]:
    """For each side of the level that is a wall, the last free x or y before that wall."""
    left, top, width, height = box_of(level)
    x, y, collider_width, collider_height = collider._solid_box()
    limits = {
        "left": left - x,
        "top": top - y,
        "right": left + width - x - collider_width,
        "bottom": top + height - y - collider_height,
    }
    return {side: limit for side, limit in limits.items() if side in solid_sides(level.outside)}
