"""The part of the C extension for masks."""

from typing import Any, Final

from numpy.typing import NDArray
from typing_extensions import Self, disjoint_base

from pixcol._base.types import (
    Color,
    Counts,
    Flags,
    MaskLike,
    Origin,
    Point,
    PointLike,
    Points,
    Rect,
    Vector,
)
from pixcol._model.mask import Mask

@disjoint_base
class MaskBase:
    """The part of `Mask` that is written in C."""
    def __new__(
        cls,
        pixels: object,
        *,
        origin: Origin = None,
        threshold: float = 127,
        key: Color | None = None,
    ) -> Self: ...
    width: Final[int]
    """The mask's width in pixels, including any empty columns."""
    height: Final[int]
    """The mask's height in pixels, including any empty rows."""
    @property
    def origin(self) -> Point:
        """The (column, row) of the pixel that lies at the mask's position when it is placed."""
    def count(self) -> int:
        """Count the solid pixels.

        Returns
        -------
        int
            The number of solid pixels.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.from_text("#.##").count()
        3
        """
    def overlaps(self, other: MaskLike, offset: PointLike = (0, 0)) -> bool:
        """Test whether this mask and another have a solid pixel in common.

        Masks that only touch side by side do not overlap.

        Parameters
        ----------
        other : Mask
            The other mask, or anything that `Mask()` accepts.
        offset : tuple of int, default (0, 0)
            The position of `other` minus the position of this mask, in pixels.

        Returns
        -------
        bool
            True if the masks overlap.

        Examples
        --------
        >>> from pixcol import Mask
        >>> player, coin = Mask.box(8, 8), Mask.box(4, 4)
        >>> player.overlaps(coin, (7, 0))
        True
        >>> player.overlaps(coin, (8, 0))
        False
        """
    def overlap_area(self, other: MaskLike, offset: PointLike = (0, 0)) -> int:
        """Count the solid pixels that this mask and another have in common.

        Parameters
        ----------
        other : Mask
            The other mask, or anything that `Mask()` accepts.
        offset : tuple of int, default (0, 0)
            The position of `other` minus the position of this mask, in pixels.

        Returns
        -------
        int
            The number of overlapping pixels.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 8).overlap_area(Mask.box(4, 4), (6, 5))
        6
        """
    def overlap_point(self, other: MaskLike, offset: PointLike = (0, 0)) -> Point | None:
        """Find a pixel at which this mask and another overlap.

        Parameters
        ----------
        other : Mask
            The other mask, or anything that `Mask()` accepts.
        offset : tuple of int, default (0, 0)
            The position of `other` minus the position of this mask, in pixels.

        Returns
        -------
        tuple of int or None
            The leftmost pixel in the top row of the overlap, as (x, y) from this mask's origin.
            None if the masks do not overlap.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 8).overlap_point(Mask.box(4, 4), (6, -2))
        (6, 0)
        """
    def overlap_mask(self, other: MaskLike, offset: PointLike = (0, 0)) -> Mask:
        """Make a mask of the pixels at which this mask and another overlap.

        Parameters
        ----------
        other : Mask
            The other mask, or anything that `Mask()` accepts.
        offset : tuple of int, default (0, 0)
            The position of `other` minus the position of this mask, in pixels.

        Returns
        -------
        Mask
            The overlapping pixels, in a mask with this mask's size and origin. `intersection`
            gives the same pixels in a smaller rectangle.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 8).overlap_mask(Mask.box(4, 4), (6, 5))
        <Mask 8x8, 6 solid>
        """
    def overlap_area_many(
        self, other: MaskLike, offsets: Points, *, threads: int | None = None
    ) -> Counts:
        """Count the overlapping pixels at many offsets in one call.

        Parameters
        ----------
        other : Mask
            The other mask, or anything that `Mask()` accepts.
        offsets : array_like of shape (N, 2)
            The positions of `other` relative to this mask, in pixels.
        threads : int, optional
            The number of threads to use. By default pixcol chooses it from the amount of work.

        Returns
        -------
        numpy.ndarray
            The result of `overlap_area` for each offset, as int64 of shape (N,).

        Raises
        ------
        ValueError
            If `offsets` has another shape, or `threads` is less than 1.

        Examples
        --------
        >>> from pixcol import Mask
        >>> box = Mask.box(4, 4)
        >>> box.overlap_area_many(box, [(0, 0), (2, 0), (4, 0)]).tolist()
        [16, 8, 0]
        """
    def __contains__(self, point: PointLike, /) -> bool:
        """Test whether the pixel at (x, y), counted from the origin, is solid."""
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    @classmethod
    def __init_subclass__(cls) -> None: ...
    @staticmethod
    def _check_size(width: int, height: int, what: str, /) -> None:
        """Raise ValueError, naming `what`, if a mask of this size would be too large."""
    @staticmethod
    def _from_bytes(pixels: NDArray[Any], threshold: int, origin: Origin, /) -> Mask:
        """Make a mask from a 2-D array of bytes. Bytes above `threshold` are solid."""
    @staticmethod
    def _from_stream(width: int, height: int, origin: Origin, stream: bytes, /) -> Mask:
        """Make a mask from the bytes that `_to_stream` returned."""
    @staticmethod
    def _from_surface_color(
        picture: object, color: object, tolerance: object, origin: Origin, /
    ) -> Mask | None:
        """`from_color` for the usual surfaces and arguments. None for any others."""
    @staticmethod
    def _polygon(points: tuple[PointLike, ...], /) -> Mask: ...
    def _to_pixels(self, color: bytes, /) -> bytearray:
        """Four bytes for each pixel: `color` if it is solid, and otherwise zeros."""
    def _to_stream(self) -> bytes:
        """Pack the pixels into bits, in the form that pickles store."""
    def _to_array(self) -> Flags: ...
    def _with_origin(self, origin: Origin, /) -> Mask: ...
    def _crop(self, region: Rect, /) -> Mask: ...  # `crop`, by the name that a Level has for it
    def _flip_scale_rotate(
        self,
        angle: float,
        scale: float | PointLike,
        flip_x: bool,
        flip_y: bool,
        pivot: PointLike | None,
        /,
    ) -> Mask:
        """Flip, then scale, then rotate the mask about `pivot`."""
    def _transform(self, affine: tuple[float, ...], /) -> Mask:
        """Resample the mask through an affine map, given as the six numbers of an Affine."""
    def union(self, other: MaskLike, offset: PointLike = (0, 0)) -> Mask:
        """Make a mask of the pixels that are solid in this mask or in another.

        Parameters
        ----------
        other : Mask
            The other mask, or anything that `Mask()` accepts.
        offset : tuple of int, default (0, 0)
            The position of `other` relative to this mask, in pixels.

        Returns
        -------
        Mask
            A mask large enough to hold both. This mask's pixels keep their coordinates.

        Raises
        ------
        ValueError
            If the result would exceed 2^20 pixels a side or 2^32 pixels in all.

        Examples
        --------
        >>> from pixcol import Mask
        >>> body, sword = Mask.box(8, 8), Mask.box(6, 1)
        >>> body.union(sword, (8, 4))
        <Mask 14x8, 70 solid>
        """
    def intersection(self, other: MaskLike, offset: PointLike = (0, 0)) -> Mask:
        """Make a mask of the pixels that are solid in both this mask and another.

        Parameters
        ----------
        other : Mask
            The other mask, or anything that `Mask()` accepts.
        offset : tuple of int, default (0, 0)
            The position of `other` relative to this mask, in pixels.

        Returns
        -------
        Mask
            A mask that covers the area where the two masks' rectangles overlap, or a 0x0 mask if
            they do not. This mask's pixels keep their coordinates.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 8).intersection(Mask.box(4, 4), (6, 5))
        <Mask 2x3, origin (-6, -5), 6 solid>
        """
    def difference(self, other: MaskLike, offset: PointLike = (0, 0)) -> Mask:
        """Make a copy of this mask with another mask's pixels removed.

        Parameters
        ----------
        other : Mask
            The pixels to remove: a mask, or anything that `Mask()` accepts.
        offset : tuple of int, default (0, 0)
            The position of `other` relative to this mask, in pixels.

        Returns
        -------
        Mask
            The remaining pixels, in a mask with this mask's size and origin.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 8).difference(Mask.box(6, 6), (1, 1))
        <Mask 8x8, 28 solid>
        """
    def centroid(self) -> Vector | None:
        """Find the centre of mass of the solid pixels.

        Returns
        -------
        tuple of float or None
            The mean (x, y) of the solid pixels, or None if there are none.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(4, 3).centroid()
        (1.5, 1.0)
        """
    @staticmethod
    def box(width: int, height: int, *, origin: Origin = None) -> Mask:
        """Make a solid rectangle.

        Parameters
        ----------
        width : int
            The width in pixels, from 0 to 2^20.
        height : int
            The height in pixels, from 0 to 2^20.
        origin : tuple of int or str, optional
            The origin's (column, row), or a name such as "center". The default is the top left.

        Returns
        -------
        Mask
            A mask in which every pixel is solid.

        Raises
        ------
        ValueError
            If a side is out of range, or the mask would exceed 2^32 pixels.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 16, origin="midbottom")
        <Mask 8x16, origin (4, 16), 128 solid>
        """
    @staticmethod
    def disc(d: int, *, origin: Origin = None) -> Mask:
        """Make a solid circle.

        Parameters
        ----------
        d : int
            The diameter in pixels, from 0 to 65,536.
        origin : tuple of int or str, optional
            The origin's (column, row), or a name such as "center". The default is the top left.

        Returns
        -------
        Mask
            A `d` by `d` mask, solid where a pixel's centre lies in the circle. For column x and
            row y, that is where `(2x + 1 - d)^2 + (2y + 1 - d)^2 <= d^2`.

        Raises
        ------
        ValueError
            If `d` is out of range.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.disc(4, origin="center")
        <Mask 4x4, origin (2, 2), 12 solid>
        """
    def invert(self) -> Mask:
        """Swap the solid and the empty pixels.

        Returns
        -------
        Mask
            The inverted mask, with the same size and origin.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.from_text("#..").invert() == Mask.from_text(".##")
        True
        """
    def crop(self, region: Rect) -> Mask:
        """Cut a rectangle out of the mask.

        Parameters
        ----------
        region : tuple of int
            The (x, y, width, height) to keep, in pixels from the origin. Any part of it outside
            the mask is empty.

        Returns
        -------
        Mask
            A mask of the region's size. Its pixels keep their coordinates.

        Raises
        ------
        ValueError
            If the region's size is negative or exceeds a mask's size limit.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 8).crop((6, 0, 4, 4))
        <Mask 4x4, origin (-6, 0), 8 solid>
        """
    def bounds(self) -> Rect | None:
        """Find the smallest rectangle around the solid pixels.

        Returns
        -------
        tuple of int or None
            Its (x, y, width, height), in pixels from the origin. None if no pixel is solid.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.from_text("..##.").bounds()
        (2, 0, 2, 1)
        """
    def orientation(self) -> float:
        """Measure the angle of the shape's long axis.

        Returns
        -------
        float
            The angle in degrees, anticlockwise from horizontal, above -90 and up to 90. It is 0
            for an empty mask, and for a shape with no long axis, such as a square.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(2, 10).orientation()
        90.0
        """
    def outline(self) -> list[Point]:
        """Trace the outer edge of the shape.

        If the mask has several separate pieces, only the topmost is traced. Use `components` to
        get the others.

        Returns
        -------
        list of tuple of int
            The (x, y) of the edge pixels, clockwise from the leftmost pixel of the top row. The
            first is not repeated at the end. The list is empty if no pixel is solid.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(3, 2).outline()
        [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1)]
        """
    def components(self, *, diagonal: bool = True) -> list[Mask]:
        """Split the mask into its connected pieces.

        Parameters
        ----------
        diagonal : bool, default True
            Whether pixels that touch only at a corner belong to the same piece.

        Returns
        -------
        list of Mask
            A trimmed mask for each piece, topmost first. The pixels keep their coordinates.

        Examples
        --------
        >>> from pixcol import Mask
        >>> [piece.bounds() for piece in Mask.from_text("##...#").components()]
        [(0, 0, 2, 1), (5, 0, 1, 1)]
        """
    def to_pygame(self) -> Any:
        """Convert the mask to a `pygame.Mask`.

        Returns
        -------
        pygame.Mask
            A mask with the same size and pixels. The origin is lost, as pygame's masks have none.

        Raises
        ------
        ImportError
            If pygame is not installed.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 4).to_pygame().count()
        32
        """
    def _solid_box(self) -> Rect:
        """The rectangle around the solid pixels. Its width is 0 if there are none."""

def minkowski_sum(a: MaskLike, b: MaskLike) -> Mask:
    """Grow one mask by the shape of another.

    The result holds `p + q` for every solid pixel `p` of `a` and `q` of `b`. It is what you get by
    stamping `b`, at its origin, on each solid pixel of `a`.

    Parameters
    ----------
    a : Mask
        The mask to grow, or anything that `Mask()` accepts.
    b : Mask
        The shape to grow it by. Swapping `a` and `b` gives the same result.

    Returns
    -------
    Mask
        The sum. It is `a.width + b.width - 1` wide and `a.height + b.height - 1` high, or 0x0 if
        either mask has a side of 0.

    Raises
    ------
    ValueError
        If the result would exceed 2^20 pixels a side or 2^32 pixels in all.

    Examples
    --------
    Add a margin of one pixel on every side:

    >>> from pixcol import Mask, minkowski_sum
    >>> minkowski_sum(Mask.box(8, 8), Mask.box(3, 3, origin="center")).bounds()
    (-1, -1, 10, 10)
    """

def minkowski_difference(a: MaskLike, b: MaskLike) -> Mask:
    """Make a mask of every offset at which `b` overlaps `a`.

    The result holds `p - q` for every solid pixel `p` of `a` and `q` of `b`. This is the Minkowski
    difference of collision detection, not the erosion that has the same name in image processing.

    Parameters
    ----------
    a : Mask
        The mask that stays still, or anything that `Mask()` accepts.
    b : Mask
        The mask that moves.

    Returns
    -------
    Mask
        A mask in which `offset` is solid exactly when `a.overlaps(b, offset)`. It is
        `a.width + b.width - 1` wide and `a.height + b.height - 1` high, or 0x0 if either mask has
        a side of 0.

    Raises
    ------
    ValueError
        If the result would exceed 2^20 pixels a side or 2^32 pixels in all.

    Examples
    --------
    >>> from pixcol import Mask, minkowski_difference
    >>> wall, player = Mask.box(2, 20), Mask.box(8, 8)
    >>> blocked = minkowski_difference(wall, player)
    >>> (-8, 0) in blocked, (-7, 0) in blocked
    (False, True)
    """

def pose(
    angle: float, scale: float | PointLike, flip_x: bool, flip_y: bool, pivot: PointLike | None, /
) -> tuple[float, float, float, float, float, float]:
    """The numbers of the Affine that flips, then scales, then rotates about `pivot`."""

def to_origin(origin: Origin, size: Point, /) -> Point:
    """Convert an `origin` argument, which may be a name, to a point for a mask of this size."""
