"""The move loop of csrc/core/motion/move.c for levels that C cannot see, and tests of a step."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeVar

import numpy as np

from pixcol._base.rects import grow, join
from pixcol._base.types import Point
from pixcol._core import line

_MAX_ROUTE_POSITIONS = 1 << 16

Position = TypeVar("Position")


@lru_cache(maxsize=1 << 15)
def unit_steps(delta: Point) -> tuple[Point, ...]:
    """The directions of the steps that make up a move or a sweep."""
    return tuple((dx, dy) for dx, dy in np.diff(line((0, 0), delta), axis=0).tolist())


@lru_cache(maxsize=1 << 15)
def directions_of(delta: Point) -> tuple[Point, ...]:
    """The one or two different `unit_steps`."""
    return tuple(dict.fromkeys(unit_steps(delta)))


def walk(
    step: Callable[[Position, Point, Point], Position], at: Position, delta: Point
) -> Iterator[tuple[Position, Point, Position]]:
    """Yields (position, direction, result) for each step of a move.

    `step(position, direction, delta)` gives the result, and is called only as the steps are read.
    """
    for direction in unit_steps(delta):
        before, at = at, step(at, direction, delta)
        yield before, direction, at


def gain(start: Point, end: Point, direction: Point) -> int:
    """How many pixels `end` lies beyond `start`, in `direction`."""
    return (end[0] - start[0]) * direction[0] + (end[1] - start[1]) * direction[1]


def has_route(
    start: Point, end: Point, detour: int, can_step: Callable[[Point, Point], object]
) -> bool:
    """Whether legal steps lead from `start` to `end`, within `detour` of the box around both."""
    x, y, width, height = grow(join((*start, 1, 1), (*end, 1, 1)), detour)
    seen, frontier = {start}, [(0, start)]  # a heap, with the position nearest to `end` first
    while frontier and end not in seen and len(seen) < _MAX_ROUTE_POSITIONS:
        _, at = heapq.heappop(frontier)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            to = at[0] + dx, at[1] + dy
            near = x <= to[0] < x + width and y <= to[1] < y + height
            if near and to not in seen and can_step(at, (dx, dy)):
                seen.add(to)
                heapq.heappush(frontier, (abs(to[0] - end[0]) + abs(to[1] - end[1]), to))
    return end in seen
