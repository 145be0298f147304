"""Mask: the ways to make one. Its queries are in C."""

from __future__ import annotations

from typing import Any, final

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pixcol._checks import file_name, naming
from pixcol._core import MaskBase
from pixcol._pixels import check_threshold, solid_bytes, to_picture
from pixcol._types import Color, FilePath, MaskLike, PointLike, Shown


@final
class Mask(MaskBase, Shown):
    """An immutable, hashable set of pixels.

    Array element [y, x] is the point (x - origin[0], y - origin[1]), so a mask placed at p has its
    origin at p. `pixels` is one of:

    - a 2-D array or a grey image: non-zero is solid;
    - an image with transparency (an H x W x 4 or x 2 array, a PIL image or a pygame.Surface):
      solid where alpha > `threshold`;
    - a Mask or a pygame.Mask.

    `key` names a colour that is empty, on top of any alpha. Among greys it takes the place of zero.
    """

    __module__ = "pixcol"
    __slots__ = ()

    def __new__(
        cls,
        pixels: MaskLike,
        *,
        origin: PointLike | None = None,
        threshold: float = 127,
        key: Color | None = None,
    ) -> Mask:
        threshold = check_threshold(threshold)
        if isinstance(pixels, Mask):
            if key is None:
                return pixels if origin is None else pixels._with_origin(origin)
            origin = pixels.origin if origin is None else origin
        return cls._from_bytes(*solid_bytes(to_picture(pixels), threshold, key), origin)

    def __init_subclass__(cls) -> None:
        raise TypeError("Mask cannot be subclassed; keep one in an attribute of your class")

    @classmethod
    def from_file(
        cls,
        path: FilePath,
        *,
        origin: PointLike | None = None,
        threshold: float = 127,
        key: Color | None = None,
    ) -> Mask:
        """Read a picture file; of an animation, the first frame."""
        from pixcol._images import read_picture

        name = file_name(path)
        with naming(name):
            return cls(read_picture(name), origin=origin, threshold=threshold, key=key)

    @classmethod
    def from_text(cls, text: str, *, origin: PointLike | None = None) -> Mask:
        """Read rows of '#' (solid) and '.' (empty). Space around the lines is ignored."""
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
    def box(cls, width: int, height: int, *, origin: PointLike | None = None) -> Mask:
        """A solid rectangle."""
        return cls._shape(width, height, False, origin)

    @classmethod
    def disc(cls, d: int, *, origin: PointLike | None = None) -> Mask:
        """A disc `d` pixels across: the pixels whose centres lie in the circle."""
        return cls._shape(d, d, True, origin)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Mask is packed into bits, so an array of it is always a copy")
        array = self._to_array()
        return array if dtype is None else array.astype(dtype, copy=False)

    def __repr__(self) -> str:
        origin = f", origin {self.origin}" if self.origin != (0, 0) else ""
        return f"<Mask {self.width}x{self.height}{origin}, {self.count()} solid>"


def to_mask(pixels: MaskLike, name: str) -> Mask:
    """Mask(pixels), with errors that say which argument it was."""
    if isinstance(pixels, Mask):
        return pixels
    with naming(name):
        return Mask(pixels)
