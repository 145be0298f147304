"""Turns Tiled's tiles and objects into masks."""

from __future__ import annotations

from pixcol._base.affine import Affine
from pixcol._base.errors import Option, message_of, refusal
from pixcol._base.types import Point, Vector
from pixcol._formats import shapes
from pixcol._formats.shapes import translation
from pixcol._formats.tiled.objects import TiledObject
from pixcol._formats.tiled.tiles import FileCache, Tile, TileSet, flip_transform
from pixcol._model.mask import Mask


class Rasterizer:
    """Makes the mask for a tile or an object.

    The option `solid` says which part of a tile is solid. Rectangles, ellipses, polygons and
    polylines on an object layer always are.
    """

    def __init__(self, files: FileCache) -> None:
        self._files, self._solid = files, files.options.solid or "pixels"

    def cell(self, gid: int, tile_sets: list[TileSet], cell: Point) -> Mask:
        """The mask for a tile of a tile layer. Tiled aligns it with its cell's bottom left."""
        if self._solid == "cells":
            return Mask.box(*cell)
        tile = Tile.find(gid, tile_sets)
        if self._solid == "shapes_or_cells" and not tile.shapes:
            return Mask.box(*cell)
        size = tile.size
        if tile.tile_set.node.get("tilerendersize") == "grid" and size != cell:
            raise ValueError("a tile is scaled by tilerendersize, which is not supported")
        flip, (_, height) = flip_transform(gid, size)
        x, y = self._offset(tile)
        return self._tile(tile, flip.then(translation(x, y + cell[1] - height)))

    def object(self, found: TiledObject, transform: Affine) -> Mask:
        """The mask for an object's area, after `transform`. Points and text have none."""
        transform, (width, height) = found.transform.then(transform), found.size
        if found.tile:
            fit = self._fit(found.gid, found.tile, found.size)
            return self._tile(found.tile, fit.then(transform))
        if found.shape == "rectangle":
            return shapes.rectangle(width, height, transform)
        if found.shape == "polygon":
            return shapes.polygon(found.corners, transform)
        if found.shape in ("ellipse", "capsule"):
            radius = min(width, height) / 2
            radii = (width / 2, height / 2) if found.shape == "ellipse" else (radius, radius)
            return shapes.rounded(width, height, radii, transform)
        if found.shape == "polyline":
            return shapes.polyline(found.corners, transform)
        return Mask.box(0, 0)

    def cover(self, found: TiledObject, transform: Affine) -> Mask:
        """Like `object`, but with a mask for points and text too."""
        placed = found.transform.then(transform)
        if found.tile:
            try:
                return self.object(found, transform)
            except ValueError as error:
                advice = "; for the rectangles of tile objects, give ", Option("solid", "cells")
                raise refusal(message_of(error), *advice) from None
        if found.shape == "point":
            return shapes.polyline([(0, 0)], placed)
        is_text = found.shape == "text"
        mask = shapes.rectangle(*found.size, placed) if is_text else self.object(found, transform)
        if mask.count():
            return mask
        # It is too thin to hold the centre of any pixel.
        return shapes.polyline(found.corners or [(0, 0), found.size], placed)

    def outline(self, found: TiledObject, transform: Affine) -> list[Vector]:
        """The corners of an object's polygon or line, or else of its rectangle."""
        transform, (width, height) = found.transform.then(transform), found.size
        if found.tile:
            fit = self._fit(found.gid, found.tile, found.size)
            transform, (width, height) = fit.then(transform), found.tile.size
        elif found.shape == "point":
            width = height = 0
        corners = found.corners or [(x, y) for x in (0, width) for y in (0, height)]
        return [transform(*corner) for corner in corners]

    def _fit(self, gid: int, tile: Tile, size: Vector) -> Affine:
        """How a tile is placed as an object: flipped, scaled to `size` and aligned."""
        tile_size = tile.size
        width, height = size[0] or tile_size[0], size[1] or tile_size[1]
        sx, sy = width / tile_size[0], height / tile_size[1]
        node = tile.tile_set.node
        if node.get("fillmode") == "preserve-aspect-fit" and sx != sy:
            raise ValueError("a tile object is fitted (fillmode), which is not supported")
        anchor = node.get("objectalignment", "unspecified").replace("unspecified", "bottomleft")
        anchor_x = 0 if "left" in anchor else 1 if "right" in anchor else 0.5
        anchor_y = 0 if "top" in anchor else 1 if "bottom" in anchor else 0.5
        x, y = self._offset(tile)
        fit = Affine(sx, 0, 0, sy, x * sx - anchor_x * width, y * sy - anchor_y * height)
        return flip_transform(gid, tile_size)[0].then(fit)

    def _offset(self, tile: Tile) -> Vector:
        """The tile set's drawing offset, which Tiled scales along with an animation's frame."""
        offset = tile.tile_set.offset
        return _frame_scale(tile)(*offset) if self._solid == "pixels" else offset

    def _tile(self, tile: Tile, transform: Affine) -> Mask:
        """The solid part of a tile, after `transform`."""
        if self._solid == "pixels":
            return shapes.resampled(tile.first_frame.pixels(), _frame_scale(tile).then(transform))
        if self._solid == "cells" or (self._solid == "shapes_or_cells" and not tile.shapes):
            return shapes.rectangle(*tile.size, transform)
        parts = (TiledObject(node, tile.tile_set.folder, None, self._files) for node in tile.shapes)
        return shapes.union([self.object(part, transform) for part in parts])


def _frame_scale(tile: Tile) -> Affine:
    """Tiled stretches each frame of an animated tile to the size of that tile."""
    size, frame_size = tile.size, tile.first_frame.size
    return Affine(size[0] / frame_size[0], 0, 0, size[1] / frame_size[1], 0, 0)
