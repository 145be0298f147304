"""What the reader of each format of sprite provides."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pixcol._base.types import Point, Rect
from pixcol._model.mask import Mask

ToMask = Callable[[object], Mask]


class Tag(NamedTuple):
    """A range of frames, including both ends. `direction` is as in Aseprite's JSON."""

    name: str
    first: int
    last: int
    direction: str
    repeat: int  # how many times it plays, where each way of a ping-pong is one; 0 is for ever


class SliceKey(NamedTuple):
    """A slice's rectangle from `frame` until its next key. `pivot` counts from its top left."""

    frame: int
    rect: Rect
    pivot: Point | None


class Slice(NamedTuple):
    name: str
    keys: list[SliceKey]


class SpriteFile:
    """A file's frames, which an index counts.

    Tags and slices count the frames of the original sprite, and an export may leave some of those
    out. `numbers` has the original number for each index.
    """

    size: Point
    numbers: Sequence[int]
    tags: Sequence[Tag] = ()
    slices: Sequence[Slice] = ()

    def __len__(self) -> int:
        return len(self.numbers)

    def corner(self, index: int) -> Point:
        """Where a frame's top left lies on the sprite's canvas."""
        return 0, 0

    def tagged(self) -> list[tuple[Tag, Sequence[int]]]:
        """Each tag that the file holds the frames of, with their indices."""
        return [(tag, self.numbers[tag.first : tag.last + 1]) for tag in self.tags]

    def durations(self) -> list[int]:
        raise NotImplementedError

    def masks(self, indices: Sequence[int], to_mask: ToMask) -> Iterator[Mask]:
        raise NotImplementedError
