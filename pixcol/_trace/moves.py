"""The move loop of csrc/core/motion/move.c, for positions and levels that C cannot see."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeVar

import numpy as np

from pixcol._base.types import Point
from pixcol._core import line

Position = TypeVar("Position")


@lru_cache(maxsize=1 << 15)
def unit_steps(delta: Point) -> tuple[Point, ...]:
    """The directions of the steps that make up a move or a sweep."""
    return tuple((dx, dy) for dx, dy in np.diff(line((0, 0), delta), axis=0).tolist())


def walk(
    step: Callable[[Position, Point, Point], Position | None], at: Position, delta: Point
) -> Iterator[tuple[Position, Point, Position | None]]:
    """Yields (position, direction, result) for each step. A result of None ends the move.

    `step(position, direction, delta)` gives the result, and is called only as the steps are read.
    """
    for direction in unit_steps(delta):
        to = step(at, direction, delta)
        yield at, direction, to
        if to is None:
            return
        at = to


def path_of(
    step: Callable[[Position, Point, Point], Position | None], at: Position, delta: Point
) -> Iterator[Position]:
    """The start of a `walk`, and the position after each step that has a result."""
    yield at
    yield from (to for _, _, to in walk(step, at, delta) if to is not None)
