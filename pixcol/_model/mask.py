"""The Mask class: constructors, transforms and conversions. Its overlap queries are in C."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, final

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pixcol._base.checks import error_prefix, file_name
from pixcol._base.types import Color, FilePath, MaskLike, Origin, PointLike
from pixcol._core import MaskBase, register, to_point
from pixcol._image.colors import color_bytes, surface_color
from pixcol._image.pixels import check_threshold, near_color, rect_corners, solid_bytes, to_picture
from pixcol._storage import State, attributes, store

if TYPE_CHECKING:
    from PIL.Image import Image


@final
class Mask(MaskBase):
    """The shape of a sprite or of terrain: a grid in which each pixel is solid or empty.

    A mask is immutable and hashable, so methods such as `flip` return a new one. Two masks are
    equal if they have the same size, origin and pixels. Test one pixel with `(x, y) in mask`, and
    get a bool array with `np.asarray(mask)`.

    Arrays are indexed `[y, x]`, but points are `(x, y)`, with y growing downwards. Points are
    counted from the mask's origin: element `[y, x]` is the point `(x - origin[0], y - origin[1])`.

    Parameters
    ----------
    pixels : array_like, image, pygame.Mask, pygame.Rect or Mask
        The pixels to copy. An image may be Pillow's or pyglet's, a `pygame.Surface` or an
        `arcade.Texture`, and its top row becomes row 0. A `pygame.Rect`, `pygame.FRect` or
        `arcade.Rect` gives the pixels whose centres are in it, and keeps its coordinates.

        In a 2-D array or a grey image, non-zero pixels are solid. In an image
        with transparency, or an array of shape (H, W, 4) or (H, W, 2), pixels whose alpha is above
        `threshold` are solid. A colour image without transparency needs `key`.
    origin : tuple of int or str, optional
        The pixel that lies at the mask's position when it is placed: a (column, row), or a name as
        on a `pygame.Rect`, such as "center" or "midbottom". The default is the top-left pixel,
        unless `pixels` is a `Mask` or a `Rect`, whose coordinates are kept. It need not be inside
        the mask: "center" is (width // 2, height // 2), and "midbottom" is (width // 2, height).
    threshold : float, default 127
        The highest alpha that counts as empty, from 0 to 255. Float alpha, which runs from 0 to 1,
        is compared with `threshold / 255`.
    key : tuple of int, str or float, optional
        A colour that counts as empty, in addition to any transparency: (r, g, b), "#ff00ff" or
        "magenta". For grey pixels it is a number, which counts as empty instead of zero. On a
        `pygame.Surface`, a name means what it does in pygame, and elsewhere what it does in Pillow,
        whose "green" is darker.

    Raises
    ------
    TypeError
        If `pixels` is none of those kinds. To read a file, use `Mask.from_file`.
    ValueError
        If a colour image has no transparency and no `key`, or if the mask would exceed 2^20 pixels
        a side or 2^32 pixels in all.

    Notes
    -----
    A PNG's transparent colour is honoured at every bit depth, which Pillow's `convert("RGBA")` does
    not do, so pass the image as it was opened. One with 16 bits for each of red, green and blue
    needs `Mask.from_file`. Pillow drops the alpha of a 32-bit BMP whose header does not say which
    bits hold it, so such a file needs a `key`.

    Examples
    --------
    >>> from pixcol import Mask
    >>> ship = Mask([[0, 1, 0], [1, 1, 1]], origin="center")
    >>> ship
    <Mask 3x2, origin (1, 1), 4 solid>
    >>> (0, -1) in ship, (-1, -1) in ship
    (True, False)
    >>> ship.overlaps(Mask.box(2, 2), (1, 0))
    True
    """

    __module__ = "pixcol"
    __slots__ = ()

    @classmethod
    def _from_pixels(
        cls, pixels: MaskLike, origin: Origin, threshold: float, key: Color | None
    ) -> Mask:
        """Implement Mask(). C calls this for everything but the usual surfaces and pygame masks."""
        threshold = check_threshold(threshold)
        if isinstance(pixels, Mask):
            if key is None:
                return pixels if origin is None else pixels._with_origin(origin)
            origin = pixels.origin if origin is None else origin
        elif corners := rect_corners(pixels):
            return cls.polygon(corners, origin=origin)
        key = surface_color(pixels, key)
        return cls._from_bytes(*solid_bytes(to_picture(pixels), threshold, key), origin)

    def __init_subclass__(cls) -> None:
        raise TypeError("Mask cannot be subclassed; keep one in an attribute of your class")

    @classmethod
    def from_file(
        cls,
        path: FilePath,
        *,
        origin: Origin = None,
        threshold: float = 127,
        key: Color | None = None,
    ) -> Mask:
        """Read a mask from a picture file.

        Parameters
        ----------
        path : str or pathlib.Path
            A picture in a format that Pillow reads. Of an animation, the first frame is used.
        origin : tuple of int or str, optional
            The origin's (column, row), or a name such as "center". The default is the top left.
        threshold : float, default 127
            The highest alpha that counts as empty, from 0 to 255.
        key : tuple of int, str or float, optional
            A colour that counts as empty. A colour picture without transparency needs one.

        Returns
        -------
        Mask
            The solid pixels, chosen as by `Mask()`.

        Raises
        ------
        OSError
            If the file cannot be opened.
        ValueError
            If the file is not a picture, is damaged, has more than `PIL.Image.MAX_IMAGE_PIXELS`
            pixels, or needs a `key`.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> from pixcol import Mask
        >>> with TemporaryDirectory() as folder:
        ...     Mask.disc(8).to_image().save(f"{folder}/ball.png")
        ...     Mask.from_file(f"{folder}/ball.png", origin="center")
        <Mask 8x8, origin (4, 4), 52 solid>
        """
        from pixcol._image.pillow import read_picture

        name = file_name(path)
        with error_prefix(name):
            return cls(read_picture(name), origin=origin, threshold=threshold, key=key)

    @classmethod
    def from_text(cls, text: str, *, origin: Origin = None) -> Mask:
        """Make a mask from a drawing in text.

        Parameters
        ----------
        text : str
            A line for each row, with "#" for a solid pixel and "." for an empty one. Indentation
            is ignored, and so are blank lines before and after the drawing.
        origin : tuple of int or str, optional
            The origin's (column, row), or a name such as "center". The default is the top left.

        Returns
        -------
        Mask
            A mask with one pixel for each character.

        Raises
        ------
        ValueError
            If the rows differ in length or contain another character.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.from_text('''
        ...     .#.
        ...     ###
        ... ''')
        <Mask 3x2, 4 solid>
        """
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        rows = [line.strip() for line in text.lstrip("\ufeff").strip().splitlines()]
        width = len(rows[0]) if rows else 0
        cls._check_size(width, len(rows), "text")
        for number, row in enumerate(rows, 1):
            if rest := row.lstrip("#."):
                raise ValueError(
                    f"text must be made of '#' and '.', but row {number}, "
                    f"column {len(row) - len(rest) + 1} is {rest[0]!r}"
                )
            if len(row) != width:
                raise ValueError(
                    f"text must have rows of equal length, but row 1 has {width} characters "
                    f"and row {number} has {len(row)}"
                )
        characters = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), width)
        return cls(characters == ord("#"), origin=origin)

    @classmethod
    def from_color(
        cls,
        picture: object,
        color: Color | object,
        *,
        tolerance: float | PointLike = 0,
        origin: Origin = None,
    ) -> Mask:
        """Make a mask of the pixels in a picture that have a given colour.

        Parameters
        ----------
        picture : array_like, PIL.Image.Image or pygame.Surface
            The picture to search. Its transparency is ignored, unless `color` has an alpha.
        color : tuple of int, str, float or picture
            The colour to find: (r, g, b), (r, g, b, a), "#ff0000", "red", or a number for a grey
            picture. On a `pygame.Surface`, a name means what it does in pygame. Given another
            picture of the same size, each pixel's colour is compared with that picture's.
        tolerance : float or tuple of float, default 0
            The most by which each channel may differ, in the picture's units: one number, or one
            each for red, green, blue and optionally alpha, which must otherwise be equal.
        origin : tuple of int or str, optional
            The origin's (column, row), or a name such as "center". The default is the top left.

        Returns
        -------
        Mask
            A mask of the picture's size, solid where the colour matches.

        Raises
        ------
        ValueError
            If `color` is an unknown name or a picture of another size, or `tolerance` is negative.

        Examples
        --------
        >>> from pixcol import Mask
        >>> picture = [[(255, 0, 0), (250, 5, 0), (0, 0, 255)]]
        >>> Mask.from_color(picture, "red", tolerance=5)
        <Mask 3x1, 2 solid>
        """
        if type(color) is not tuple:
            color = surface_color(picture, color)
        mask = cls._from_surface_color(picture, color, tolerance, origin)
        if mask is None:
            return cls(near_color(to_picture(picture), color, tolerance), origin=origin)
        return mask

    @classmethod
    def polygon(cls, points: Iterable[PointLike], *, origin: Origin = None) -> Mask:
        """Make a solid polygon.

        A pixel is solid if its centre is inside. Where the outline crosses itself, the parts that
        it encloses twice are empty. Polygons that share an edge neither overlap nor leave a gap.

        Parameters
        ----------
        points : iterable of tuple of float
            The (x, y) of each corner, in order. Pixel (0, 0) is the square from (0, 0) to (1, 1).
        origin : tuple of int or str, optional
            The origin's (column, row), or a name such as "center". By default the pixels keep the
            coordinates of `points`.

        Returns
        -------
        Mask
            A mask that is just large enough to hold the corners.

        Raises
        ------
        ValueError
            If there are fewer than three points, or the mask would exceed its size limit.

        Examples
        --------
        >>> from pixcol import Mask
        >>> ramp = Mask.polygon([(10, 8), (26, 0), (26, 8)])
        >>> ramp
        <Mask 16x8, origin (-10, 0), 64 solid>
        >>> (25, 0) in ramp, (10, 0) in ramp
        (True, False)
        """
        if not isinstance(points, Iterable):
            raise TypeError(f"points must be a list of (x, y), not {points!r:.80}")
        mask = cls._polygon(corners := tuple(points))
        if len(corners) < 3:
            raise ValueError(f"points must be at least 3 corners, not {len(corners)}")
        return mask if origin is None else mask._with_origin(origin)

    def flip(self, *, x: bool = False, y: bool = False, pivot: PointLike | None = None) -> Mask:
        """Mirror the mask about its origin.

        A sprite with an origin such as "center" or "midbottom" flips in place, whether its width is
        odd or even. In general, the mirror is the left or top edge of the origin pixel, unless the
        mask's centre is only half a pixel from that edge. So a mask with the default origin ends up
        on the other side of its position. To mirror in that edge regardless, pass `pivot=(0, 0)`.

        Parameters
        ----------
        x : bool, default False
            Whether to swap left and right.
        y : bool, default False
            Whether to swap top and bottom.
        pivot : tuple of float, optional
            The point that stays still, in pixels. (0, 0) is the top-left corner of the origin
            pixel, and (0.5, 0.5) is its centre. The default is described above.

        Returns
        -------
        Mask
            The mirrored mask.

        Examples
        --------
        >>> from pixcol import Mask
        >>> facing_right = Mask.from_text("..##", origin="center")
        >>> facing_right.flip(x=True) == Mask.from_text("##..", origin="center")
        True
        """
        return self._flip_scale_rotate(0, 1, x, y, pivot)

    def rotate(self, angle: float, *, pivot: PointLike | None = None) -> Mask:
        """Rotate the mask about its origin.

        Multiples of 90 degrees are exact. At other angles each new pixel copies the old pixel
        under its centre. The result is the same on every platform.

        A sprite with the origin "center" turns in place, whether its sides are odd or even. That is
        because the default pivot is the top-left corner of the origin pixel, except on an axis
        along which the mask's centre is only half a pixel from there. On that axis it is the
        centre. A mask one pixel thick has that exception only if its origin is halfway along it.

        Parameters
        ----------
        angle : float
            The angle in degrees, anticlockwise on the screen.
        pivot : tuple of float, optional
            The point that stays still, in pixels. (0, 0) is the top-left corner of the origin
            pixel, and (0.5, 0.5) is its centre. The default is described above.

        Returns
        -------
        Mask
            The rotated mask, sized to hold all of it.

        Raises
        ------
        ValueError
            If `angle` is not finite, or the result would exceed a mask's size limit.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(20, 4, origin="center").rotate(90)
        <Mask 4x20, origin (2, 10), 80 solid>
        """
        return self._flip_scale_rotate(angle, 1, False, False, pivot)

    def scale(self, factor: float | PointLike, *, pivot: PointLike | None = None) -> Mask:
        """Enlarge or shrink the mask about its origin.

        Each new pixel copies the old pixel under its centre, so whole factors are exact.

        The default pivot is the top-left corner of the origin pixel, but a sprite with an origin
        such as "center" stays centred even if its size is odd.

        Parameters
        ----------
        factor : float or tuple of float
            The scale factor, from 1/1024 to 1024: one number, or one each for x and y.
        pivot : tuple of float, optional
            The point that stays still, in pixels. (0, 0) is the top-left corner of the origin
            pixel, and (0.5, 0.5) is its centre. The default is described above.

        Returns
        -------
        Mask
            The scaled mask.

        Raises
        ------
        ValueError
            If `factor` is out of range, or the result would exceed a mask's size limit.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(4, 4).scale((3, 0.5))
        <Mask 12x2, 24 solid>
        """
        return self._flip_scale_rotate(0, factor, False, False, pivot)

    def shift(self, offset: PointLike) -> Mask:
        """Move every pixel by an offset.

        Parameters
        ----------
        offset : tuple of int
            The (dx, dy) to add to every point, in pixels.

        Returns
        -------
        Mask
            A mask of the same size and pixels, whose origin is `origin - offset`.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(100, 10).shift((0, 50)).bounds()
        (0, 50, 100, 10)
        """
        dx, dy = to_point(offset, "offset")
        return self._with_origin((self.origin[0] - dx, self.origin[1] - dy))

    def trim(self) -> Mask:
        """Remove the empty rows and columns around the solid pixels.

        Returns
        -------
        Mask
            The smallest mask that holds the solid pixels. They keep their coordinates.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.from_text("..##.").trim()
        <Mask 2x1, origin (-2, 0), 2 solid>
        """
        return self._crop(self._solid_box())

    def to_image(self, color: Color = "white") -> Image:
        """Draw the mask on a new, transparent Pillow image.

        Parameters
        ----------
        color : tuple of int or str, default "white"
            The colour of the solid pixels: (r, g, b), (r, g, b, a), "#ff0000" or "red".

        Returns
        -------
        PIL.Image.Image
            An RGBA image of the mask's size.

        Examples
        --------
        >>> from pixcol import Mask
        >>> image = Mask.from_text("#.").to_image("red")
        >>> image.getpixel((0, 0)), image.getpixel((1, 0))
        ((255, 0, 0, 255), (0, 0, 0, 0))
        """
        from PIL import Image

        return Image.frombytes(
            "RGBA", (self.width, self.height), self._to_pixels(color_bytes(color, "RGBA"))
        )

    def to_surface(self, color: Color = "white") -> Any:
        """Draw the mask on a new, transparent `pygame.Surface`.

        Parameters
        ----------
        color : tuple of int or str, default "white"
            The colour of the solid pixels: (r, g, b), (r, g, b, a), "#ff0000" or one of
            pygame's names, such as "red".

        Returns
        -------
        pygame.Surface
            A surface of the mask's size. Blit it at the mask's position minus its `origin`.

        Raises
        ------
        ImportError
            If pygame is not installed.

        Examples
        --------
        >>> from pixcol import Mask
        >>> Mask.box(8, 4).to_surface("red").get_size()
        (8, 4)
        """
        import pygame

        # BGRA is the order of a display's pixels, and any other is many times slower to blit.
        size, pixels = (self.width, self.height), self._to_pixels(color_bytes(color, "BGRA"))
        if not pixels:
            return pygame.Surface(size, pygame.SRCALPHA)
        return pygame.image.frombuffer(pixels, size, "BGRA")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """Copy the pixels to a bool array indexed `[y, x]`. `np.asarray(mask)` calls this."""
        if copy is False:
            raise ValueError("a Mask is packed into bits, so an array of it is always a copy")
        array = self._to_array()
        return array if dtype is None else array.astype(dtype, copy=False)

    def __copy__(self) -> Mask:
        return self  # A mask never changes.

    def __deepcopy__(self, memo: dict[int, Any]) -> Mask:
        return self

    def __repr__(self) -> str:
        origin = f", origin {self.origin}" if self.origin != (0, 0) else ""
        return f"<Mask {self.width}x{self.height}{origin}, {self.count()} solid>"


@register
def to_mask(pixels: MaskLike, name: str) -> Mask:
    """Convert an argument to a Mask. An error's message starts with the argument's `name`."""
    if isinstance(pixels, Mask):
        return pixels
    with error_prefix(name):
        return Mask(pixels)


def _save_mask(mask: Mask) -> State:
    return attributes("width", "height", "origin")(mask) | {"bits": mask._to_stream()}


def _load_mask(state: State) -> Mask:
    return Mask._from_stream(state["width"], state["height"], state["origin"], state["bits"])


store(Mask, 1, _save_mask, _load_mask)
