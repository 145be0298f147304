"""Collects the tiles and shapes that a reader finds, and makes a level of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from pixcol._base.rects import box_of, clip, join, moved
from pixcol._base.types import Point, Rect
from pixcol._formats.reading import check_pixels
from pixcol._formats.where import Properties
from pixcol._model.level import Level
from pixcol._model.mask import Mask

_MAX_TILE_PIXELS = 1 << 31  # the total area of the different tiles and shapes
_MAX_DRAWN_PIXELS = 1 << 34  # the total area drawn, counting each use of a tile


@dataclass
class _Grid:
    """One layer of tiles. `corner` is its top left and `cell` is its cell size, in pixels."""

    numbers: NDArray[np.int64]
    corner: Point
    cell: Point
    tiles: dict[int, Mask]
    properties: Mapping[int, Properties] | None

    @property
    def box(self) -> Rect:
        rows, columns = self.numbers.shape
        return *self.corner, columns * self.cell[0], rows * self.cell[1]

    def tiles_fit(self) -> bool:
        """Whether every tile's solid pixels stay inside its cell."""
        cell = 0, 0, *self.cell
        return all(join(cell, tile._solid_box()) == cell for tile in self.tiles.values())

    def positions(self) -> dict[int, NDArray[np.int64]]:
        """For each tile number, the top left of every cell that uses it, in pixels."""
        rows, columns = np.nonzero(self.numbers >= 0)
        order = np.argsort(self.numbers[rows, columns])
        numbers, firsts = np.unique(self.numbers[rows, columns][order], return_index=True)
        points = np.stack([columns, rows], axis=1).astype(np.int64)[order] * self.cell + self.corner
        return dict(zip(numbers.tolist(), np.split(points, firsts[1:]), strict=False))


class LevelBuilder:
    """Combines grids of tiles and single masks. A pixel is solid if it is solid in any of them.

    The level covers at least `box`. With `crop` it covers exactly `box`; without, it grows to fit.
    """

    def __init__(self, box: Rect, crop: bool = False) -> None:
        self._box, self._crop = box, crop
        self._grids: list[_Grid] = []
        self._placed: list[tuple[Mask, NDArray[np.int64]]] = []
        self._pixels = 0

    def add_grid(
        self,
        numbers: NDArray[np.int64],
        corner: Point,
        cell: Point,
        tile: Callable[[int], Mask],
        properties: Mapping[int, Properties] | None = MappingProxyType({}),
    ) -> None:
        """Add a grid of tile numbers, in which negative numbers are empty.

        `tile(number)` gives a tile's mask, whose point (0, 0) goes at the top left of its cell.
        `properties` has those of the tiles that have any, or is None if they could not be read.
        """
        used = np.unique(numbers[numbers >= 0]).tolist()
        tiles = {number: self._count_pixels(tile(number), cell) for number in used}
        self._grids.append(_Grid(numbers, corner, cell, tiles, properties))

    def add(self, mask: Mask, *positions: Point) -> None:
        """Add a mask at each of `positions`, or at (0, 0) if none is given."""
        self._placed.append((self._count_pixels(mask), np.array(positions or [(0, 0)], np.int64)))

    def finish(self) -> Level:
        """Make a tile level if there is just one grid whose tiles fit, and otherwise a bitmap."""
        if len(self._grids) == 1 and not self._placed:
            (grid,) = self._grids
            if grid.tiles_fit() and (not self._crop or grid.box == self._box):
                tiles = {n: tile._crop((0, 0, *grid.cell)) for n, tile in grid.tiles.items()}
                origin = -grid.corner[0], -grid.corner[1]
                tiles = tiles or {0: Mask.box(*grid.cell)}
                level = Level.from_tiles(grid.numbers, tiles, origin=origin)
                level._tile_properties = None if grid.properties is None else dict(grid.properties)
                return level
        return self._flatten()

    def _count_pixels(self, mask: Mask, min_size: Point = (0, 0)) -> Mask:
        """Add the mask's area to the total, check the limit, and return the mask."""
        self._pixels += max(mask.width, min_size[0]) * max(mask.height, min_size[1])
        if self._pixels > _MAX_TILE_PIXELS:
            raise ValueError(
                "its different tiles and shapes have more than the limit of 2^31 pixels"
            )
        return mask

    def _flatten(self) -> Level:
        """Draw everything on one bitmap."""
        placed = self._placed + [
            (grid.tiles[number], points)
            for grid in self._grids
            for number, points in grid.positions().items()
        ]
        box = self._box
        if not self._crop:
            for mask, points in placed:
                for x, y in (points.min(axis=0).tolist(), points.max(axis=0).tolist()):
                    box = join(box, moved(mask._solid_box(), (x, y)))
        check_pixels(*box[2:], "the level, which cannot be kept as tiles,")
        if sum(len(at) * mask.width * mask.height for mask, at in placed) > _MAX_DRAWN_PIXELS:
            raise ValueError("its tiles cover more than the limit of 2^34 pixels between them")
        level = Level(Mask.box(0, 0)._crop(box))
        for mask, points in placed:
            for position in points.tolist():
                if not self._crop:
                    level.draw(mask, position)
                elif inside := clip(box_of(mask, position), box):
                    level.draw(mask.shift(position)._crop(inside))
        return level
