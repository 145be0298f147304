"""The part of the C extension for levels."""

from typing import Final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, disjoint_base

from pixcol._base.types import (
    Flags,
    MaskLike,
    Point,
    PointLike,
    Rect,
)
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._stubs.field import Field

@disjoint_base
class LevelBase:
    """The part of `Level` that is written in C."""
    @property
    def tile_size(self) -> Point | None:
        """The (width, height) of a tile in pixels, or None if the level is not made of tiles."""
    sensors: Final[tuple[str, ...]]
    """The names of the level's sensor layers, in the order in which they were given."""
    def _share_layer(self, name: str, /) -> Level | None:
        """A layer as it is now, as a level of its own. None if there are no platforms."""
    def _share(self) -> Self:
        """A copy that shares this level's layers and fields until either is edited."""
    @classmethod
    def _from_layers(
        cls, layers: tuple[Level | None, ...], names: tuple[str, ...], walls: int
    ) -> Self:
        """Share the solid pixels of `layers` as the solid layer, the platforms and each sensor."""
    def field(self, collider: MaskLike, *, down: PointLike | None = (0, 1)) -> Field:
        """Get the `Field` with which to test, sweep and move a collider in this level.

        A field records the positions at which the collider does not fit. On a bitmap level, each
        part of it is computed when a query first needs it. The whole field is computed at once on
        a tile level, and for a collider that is over 512 pixels wide or high, or so intricate that
        its columns hold over 1024 separate runs of pixels.

        Asking again for an equal collider is cheap, in this level or in an unedited copy of it.
        The level keeps every field that your code refers to, and of the others the most recently
        used, up to 64 MB. A field keeps its level alive.

        Parameters
        ----------
        collider : Mask
            The shape that will move: a mask, or anything that `Mask()` accepts.
        down : tuple of int or None, default (0, 1)
            The direction of gravity: (0, 1), (0, -1), (1, 0) or (-1, 0). Ground, ceilings, climbing
            and one-way platforms follow it. Use None for a game seen from above, which has none of
            those. Fields that differ only in `down` share their memory.

        Returns
        -------
        Field
            The collider's field. It stays up to date when the level is edited.

        Raises
        ------
        ValueError
            If `collider` has no solid pixel, or `down` is neither a unit step nor None.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> level = Level(Mask.box(100, 10).shift((0, 50)))  # a floor at y = 50
        >>> field = level.field(Mask.box(8, 8))
        >>> field.blocked((10, 42)), field.blocked((10, 43))
        (False, True)
        """
    def draw(
        self, mask: MaskLike, position: PointLike = (0, 0), *, layer: str = "solid"
    ) -> Rect | None:
        """Add solid pixels, one-way platforms or part of a sensor, in the shape of a mask.

        The level's fields are updated at once.

        If the mask reaches into the empty space outside the level, the level grows to hold it, so
        its `width`, `height` and `origin` change. Every point keeps its coordinates. A tile level
        grows by whole cells, but its `grid` stays as it was, so each cell keeps its column and row.
        A level never grows past a side that `outside` makes solid: there the mask is in the wall.

        Parameters
        ----------
        mask : Mask
            The shape to add: a mask, or anything that `Mask()` accepts.
        position : tuple of int, default (0, 0)
            Where to put the mask's origin, in pixels.
        layer : str, default "solid"
            "solid", "one_way", or the name of a sensor. A layer that does not cover the whole
            level is enlarged when you first draw outside it.

        Returns
        -------
        tuple of int or None
            The (x, y, width, height) around the pixels that changed, or None if none did.

        Raises
        ------
        ValueError
            If there is no such layer, or if the level would grow past its size limit. The level is
            then unchanged.

        Examples
        --------
        >>> import numpy as np
        >>> from pixcol import Level, Mask
        >>> level = Level(np.zeros((50, 100)))
        >>> level.draw(Mask.box(20, 4), (90, 10))  # Half of it lies outside the level.
        (90, 10, 20, 4)
        >>> level.width
        110
        >>> level.draw(Mask.box(20, 1), (0, 30), layer="one_way")
        (0, 30, 20, 1)
        """
    def erase(
        self, mask: MaskLike, position: PointLike = (0, 0), *, layer: str = "solid"
    ) -> Rect | None:
        """Remove solid pixels, one-way platforms or part of a sensor, in the shape of a mask.

        The level's fields are updated at once. The level keeps its size, and what `outside` makes
        solid stays solid. In a tile level, other cells with the same tile do not change.

        Parameters
        ----------
        mask : Mask
            The shape to remove: a mask, or anything that `Mask()` accepts.
        position : tuple of int, default (0, 0)
            Where to put the mask's origin, in pixels.
        layer : str, default "solid"
            "solid", "one_way", or the name of a sensor.

        Returns
        -------
        tuple of int or None
            The (x, y, width, height) around the pixels that changed, or None if none did.

        Raises
        ------
        ValueError
            If there is no such layer.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> level = Level(Mask.box(100, 50))
        >>> crater = Mask.disc(10, origin="center")
        >>> level.erase(crater, (30, 0))
        (25, 0, 10, 5)
        >>> print(level.erase(crater, (30, 0)))
        None
        """
    @property
    def _box(self) -> Rect:
        """The level's (x, y, width, height)."""
    @property
    def _edits(self) -> int:
        """How many edits the level has had."""
    @property
    def _version(self) -> int:
        """A number that it shares only with its copies, until one of them is edited."""
    @property
    def _walls(self) -> int:
        """A bit for each side that is solid outside: left, top, right, bottom."""
    @classmethod
    def _from_mask(cls, solid: Mask, /) -> Self: ...
    @classmethod
    def _from_tiles(cls, size: Point, tiles: tuple[Mask, ...]) -> Self: ...
    def _put_slots(self, corner: tuple[int, int], slots: NDArray[np.int32]) -> None:
        """Fill cells, from the one at `point` on. Slot 0 is empty, and slot i + 1 is tile i."""
    def _slot_at(self, point: PointLike, /) -> int: ...
    def _tile_state(self) -> tuple[NDArray[np.int32], list[Mask], list[Mask]]: ...
    def _poison_fields(self) -> None: ...
    def _field_bytes(self) -> list[int]: ...
    def _crop(self, region: Rect, /) -> Mask: ...

def sample(
    source: Mask | Level | Field, corner: tuple[int, int], size: Point, factor: int
) -> Flags:
    """Read a `size` grid of cells, each `factor` pixels wide. A cell is set if any pixel is."""
