"""Gathers positions, of which there may be millions, into a mask."""

from __future__ import annotations

import numpy as np

from pixcol import Mask
from pixcol._base.types import Point


class Points:
    def __init__(self) -> None:
        self.recent: set[Point] = set()  # Add to this, and call `pack` now and then.
        self._packed = np.zeros(0, np.int64)

    def pack(self, at_least: int = 200_000) -> None:
        if len(self.recent) >= at_least:
            pairs = np.array([*self.recent], np.int32).reshape(-1, 2)
            self._packed = np.union1d(self._packed, pairs.view(np.int64).ravel())
            self.recent.clear()

    def to_mask(self) -> Mask:
        self.pack(0)
        pairs = self._packed.view(np.int32).reshape(-1, 2).astype(np.int64)
        if not len(pairs):
            return Mask.box(0, 0)
        corner = pairs.min(axis=0)
        width, height = (pairs.max(axis=0) - corner + 1).tolist()
        Mask._check_size(width, height, "the mask of the positions")
        index = (pairs - corner) @ (1, width)
        bits = np.zeros((width * height + 7) // 8, np.uint8)
        np.bitwise_or.at(bits, index >> 3, (1 << (index & 7)).astype(np.uint8))
        return Mask._from_stream(width, height, tuple((-corner).tolist()), bits.tobytes())
