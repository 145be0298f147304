"""The part of the C extension for the GPU module."""

from collections.abc import Callable, Iterable
from typing import Any, Final, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, disjoint_base

from pixcol._base.types import (
    Counts,
    Origin,
    Point,
    PointArray,
    PointLike,
    Rect,
)

@disjoint_base
class GpuSprite:
    """The C base class of `pixcol.gpu.Sprite`.

    `texture` is None for a mask. For a texture it is (GL name, channels, alpha cutoff).
    """

    def __init__(
        self,
        source: object,
        texture: tuple[int, int, float] | None,
        region: Rect,
        bottom_up: bool,
        origin: Origin,
        angle: float,
        scale: float | PointLike,
        flip_x: bool,
        flip_y: bool,
        pivot: PointLike | None,
        /,
    ) -> None: ...
    _source: Final[Any]
    @property
    def _bounds(self) -> Rect:
        """The pixels that may be solid, relative to the origin."""
    @property
    def _options(self) -> dict[str, Any]:
        """The keyword arguments of `Sprite` that give this sprite, except for `threshold`."""

@final
class GpuPairs:
    """The pairs of sprites for one call to the GPU, converted and checked.

    Each constructor calls `to_sprite(value, name)` for a value that is not a Mask or a Sprite.
    """

    count: Final[int]
    textures: Final[list[Any]]
    @staticmethod
    def from_one(
        pair: tuple[object, object, PointLike], to_sprite: Callable[[Any, str], GpuSprite], /
    ) -> GpuPairs:
        """Read one (a, b, offset)."""
    @staticmethod
    def from_rows(
        rows: Iterable[object],
        to_sprite: Callable[[Any, str], GpuSprite],
        check_row: Callable[[int, Any], tuple[GpuSprite, GpuSprite, Point]],
        /,
    ) -> GpuPairs:
        """Read each (a, b, offset). `check_row(index, row)` gets any that is not a valid tuple."""
    @staticmethod
    def from_columns(
        a: tuple[object, ...],
        b: tuple[object, ...],
        offsets: PointArray,
        angles: NDArray[np.float64] | None,
        scales: NDArray[np.float64] | None,
        to_sprite: Callable[[Any, str], GpuSprite],
        /,
    ) -> GpuPairs:
        """Read columns that have one row or N. The arrays are two-dimensional."""

@final
class GpuRenderer:
    """Counts overlaps in the OpenGL context that was current when it was made.

    `load` finds a GL function's address. `compile` returns the GL names of the programs for masks
    and for textures. `signature` is a random 64-bit number.
    """

    def __new__(
        cls,
        load: Callable[[str], int],
        compile: Callable[[], tuple[int, int]],
        version: int,
        signature: int,
        atlas_words: int,
        /,
    ) -> Self: ...
    def count(self, pairs: GpuPairs, /) -> Counts:
        """Draw the pairs, wait for the GPU, and return their overlaps."""
    def submit(self, pairs: GpuPairs, /) -> bytearray:
        """Draw the pairs without waiting, and return their queries."""
    def is_ready(self, queries: bytearray, /) -> bool:
        """Whether the GPU has finished the queries."""
    def read(self, queries: bytearray, areas: Counts, /) -> None:
        """Wait for the queries, add each count to its pair's area, and empty `queries`."""
    def discard(self, queries: bytearray, /) -> None:
        """Delete the queries unread, and empty `queries`."""
    def passes(self, pairs: GpuPairs, /) -> tuple[NDArray[np.uint8], Point]:
        """Draw the first pair. Returns (pixels, origin): 1 for a, 2 for both, and 255 for b."""
    def is_current(self) -> bool:
        """Whether the renderer's context is current. If not, every other method raises."""
    def close(self) -> None:
        """Delete the GL objects, except for the programs and any unread queries."""
