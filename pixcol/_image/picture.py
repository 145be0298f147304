"""The one form to which every kind of image is converted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Picture:
    """An image's channels, in their original units.

    `color` has the shape (H, W, 1) if it is grey, and otherwise (H, W, 3). `alpha` has the shape
    (H, W), or is None if the image has no transparency.
    """

    color: Array
    alpha: Array | None = None


other_formats: list[tuple[Callable[[bytes], bool], Callable[[bytes], Picture]]] = []
"""The picture formats that Pillow lacks: a test of a file's first 16 bytes, and its reader."""
