"""Runs a job on every free position of a field, in chunks, in this process or on an executor."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from typing import TypeVar

import numpy as np

from pixcol import Field
from pixcol._base.checks import to_rect
from pixcol._base.errors import Option, refusal
from pixcol._base.progress import Progress, reporting
from pixcol._base.rects import box_of, grow, join
from pixcol._base.types import Point, PointArray, Rect
from pixcol._model.obstacles import obstacles_of

T = TypeVar("T")

MAX_POSITIONS = 1 << 26
MAX_SPEED = 64
_MAX_IN_FLIGHT = 64


def deltas_up_to(max_speed: int) -> list[Point]:
    """Every delta of at most `max_speed` pixels on each axis, the shortest first."""
    speeds = range(-max_speed, max_speed + 1)
    moves = [(dx, dy) for dx in speeds for dy in speeds]
    return sorted(moves, key=lambda d: (abs(d[0]) + abs(d[1]), abs(d[1]), -d[0], -d[1]))


def region_for(field: Field, region: Rect | None) -> Rect:
    """By default, where the collider's box overlaps or touches that of the level and its solids."""
    border = 0
    if region is None:
        solids = (box_of(one.mask, one.position) for one in obstacles_of(field))
        left, top, width, height = join(*map(box_of, field.level._layers().values()), *solids)
        x, y, across, down = field.collider._solid_box()
        region = left - x - across + 1, top - y - down + 1, width + across - 1, height + down - 1
        border = 1
    region = to_rect(region, "region")
    if region[2] * region[3] > MAX_POSITIONS:
        cause = f"there are {region[2]}x{region[3]} positions, but the limit is 2^26; "
        raise refusal(cause, "give a smaller ", Option("region"))
    return grow(region, border)


def free_chunks(field: Field, region: Rect, size: int) -> Iterator[tuple[int, PointArray]]:
    """Yields how many of the region's positions have been seen, and the chunk's free ones."""
    left, top, width, height = region
    for first in range(0, width * height, size):
        rows, columns = np.divmod(np.arange(first, min(first + size, width * height)), width)
        points = np.stack([columns + left, rows + top], axis=1).astype(np.int32)
        yield first + len(points), points[~field.blocked_many(points)]


def for_each_chunk(
    job: Callable[[PointArray], T],
    field: Field,
    region: Rect,
    in_python: bool,
    executor: Executor | None,
    progress: Progress,
) -> Generator[tuple[PointArray, T], None, None]:
    """Yields each chunk with the job's result, row by row, with or without an executor.

    A job that calls Python for each move is slow, so `in_python` makes the chunks smaller.
    """
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r:.80}")
    total = region[2] * region[3]
    waiting: deque[tuple[int, PointArray, Future[T]]] = deque()

    def oldest() -> tuple[PointArray, T]:
        done, points, future = waiting[0]
        result = future.result()
        waiting.popleft()
        report(done)
        return points, result

    with reporting(progress, total, "positions") as report:
        try:
            for done, points in free_chunks(field, region, 256 if in_python else 16384):
                if executor and len(points):
                    waiting.append((done, points, executor.submit(job, points)))
                    if len(waiting) > _MAX_IN_FLIGHT:
                        yield oldest()
                elif len(points):
                    yield points, job(points)
                    report(done)
            while waiting:
                yield oldest()
            report(total)
        finally:  # on Ctrl-C too
            for _, _, future in waiting:
                future.cancel()
