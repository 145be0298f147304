"""What a route that wanders can tell a better one: how far is left to go, and what worked where."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from itertools import count, pairwise
from math import dist, inf
from random import Random
from statistics import median
from typing import NamedTuple, TypeAlias

from pixcol._base.types import Point
from pixcol.reach._playtest.features import Progress
from pixcol.reach._playtest.gait import Gait, Walk
from pixcol.reach._playtest.game import Play
from pixcol.reach._playtest.search import Search

Square: TypeAlias = tuple[int, int, Hashable]  # a column, a row, and the progress that is heeded
Heeded: TypeAlias = Callable[[Progress, int], Hashable]  # It takes the progress and the score.

_OFF_THE_WAY = 2  # times the frames that a straight run back to the route would take


class Frame(NamedTuple):
    position: Point
    stands: bool
    progress: tuple[Progress, int]


class Trace:
    """A route, played through and noted frame by frame."""

    def __init__(self, search: Search, inputs: list[int]) -> None:
        play, progress_of = search.first.copy(), search.features.progress_of
        self.search, self.inputs = search, inputs
        self.frames = [Frame(play.position, True, progress_of(play.state))]
        for stands in Walk(search.grid, play).follow(inputs):
            self.frames.append(Frame(play.position, stands, progress_of(play.state)))
        floor = {cell.place for cell in search.cells.values() if cell.stands}
        depths = [search.grid.depth(frame.position) for frame in self.frames]
        for at in range(1, len(inputs)):  # A held jump may leave the ground as soon as it lands.
            frame, turns = self.frames[at], depths[at - 1] < depths[at] > depths[at + 1]
            if turns and search.grid.place_of(frame.position) in floor:
                self.frames[at] = frame._replace(stands=True)
        across = [frame.position[search.grid.across] for frame in self.frames]
        self.speed = median([abs(b - a) for a, b in pairwise(across) if a != b] or [1])

    def kinds_of_progress(self) -> list[Heeded]:
        """What a better route may have to heed: nothing, since it may all be coins; then what
        seldom changes, such as a key; and then everything.
        """
        changes = Counter(
            family
            for before, after in pairwise(frame.progress[0] for frame in self.frames)
            for family in {feature and feature.family for feature, _ in before ^ after}
        )
        crates = {one.family for one in self.search.features.watched if one.slides}
        rare = ({it for it in changes if changes[it] <= most} - crates for most in (0, 1, 4))
        tiers = [*dict.fromkeys(map(frozenset, rare))]
        kinds: list[Heeded] = [partial(_only, families) for families in tiers]
        has_more = len(tiers[-1]) < len(changes) or self.frames[-1].progress[1]
        return [*kinds, lambda *everything: everything] if has_more else kinds


def _only(families: frozenset[Hashable], progress: Progress, score: int) -> Hashable:
    return frozenset(item for item in progress if (item[0] and item[0].family) in families)


class Guide:
    def __init__(self, trace: Trace, heeded: Heeded) -> None:
        self._search, self._grid, self._heeded = trace.search, trace.search.grid, heeded
        self._inputs, self._frames, self._speed = trace.inputs, trace.frames, trace.speed
        self._left = [0.0] * len(self._frames)  # frames, without the waits and the loops
        self._ways: dict[Square, tuple[float, list[int]]] = {}  # with the frames at which to join
        for at in reversed(range(len(self._inputs))):
            position, stands, progress = self._frames[at]
            left = self._left[at + 1] + (position != self._frames[at + 1].position)
            if stands:
                square = self._square(self._grid.place_of(position), progress)
                later, joins = self._ways.setdefault(square, (left, [at]))
                short_cut = later + dist(position, self._frames[joins[0]].position) / self._speed
                if left <= short_cut + 2:
                    joins.append(at)
                left = min(left, short_cut)
            self._left[at] = left
        self._add_the_ways_back()

    def _add_the_ways_back(self) -> None:
        """From elsewhere, by the search's own links. A straight line might lead through a wall."""
        sources = defaultdict[Square, set[Square]](set)
        for cell in self._search.cells.values():
            for source in cell.sources:
                here, there = (self._square(it.place, (it.progress, 0)) for it in (cell, source))
                sources[here].add(there)
        serial, done = count(), set[Square]()
        queue = sorted((left, next(serial), at, joins) for at, (left, joins) in self._ways.items())
        while queue:
            left, _, square, joins = heapq.heappop(queue)
            if square not in done:
                done.add(square)
                self._ways.setdefault(square, (left, joins))
                for other in sorted(sources[square] - done, key=lambda it: it[:2]):
                    away = dist(square[:2], other[:2]) * self._grid.grain / self._speed
                    heapq.heappush(queue, (left + _OFF_THE_WAY * away, next(serial), other, joins))

    def _square(self, place: Point, progress: tuple[Progress, int]) -> Square:
        return place[0], place[1] // self._grid.grain, self._heeded(*progress)

    def square_of(self, play: Play) -> Square:
        progress = self._search.features.progress_of(play.state)
        return self._square(self._grid.place_of(play.position), progress)

    def left_from(self, square: Square) -> float:
        """About how many frames it takes from there, if a way is known."""
        return self._ways[square][0] if square in self._ways else inf

    def frame_at(self, square: Square, position: Point) -> int:
        return min(self._ways[square][1], key=lambda at: dist(self._frames[at].position, position))

    def _further(self, frame: int, gain: int) -> int:
        """The next frame at which the route stands, and has got on by more than `gain`."""
        later = (at for at in range(frame + 1, len(self._inputs)) if self._frames[at].stands)
        gaining = (at for at in later if self._left[at] < self._left[frame] - gain)
        return next(gaining, len(self._inputs))

    def _offset(self, frame: int, position: Point) -> int:
        return self._frames[frame].position[self._grid.across] - position[self._grid.across]

    def way_from(self, frame: int, position: Point) -> int:
        return 1 if self._offset(self._further(frame, 20), position) >= 0 else -1

    def beyond(self, left: float) -> list[int]:
        """The inputs from the start until the route stands with fewer frames left, if it does."""
        standing = (at for at in range(len(self._inputs)) if self._frames[at].stands)
        return self._inputs[: next((at for at in standing if self._left[at] < left - 8), 0)]

    def onward(self, frame: int) -> list[int]:
        return self._inputs[frame : self._further(frame, 60)]

    def varied(self, frame: int, position: Point, gait: Gait, rng: Random) -> list[int]:
        """Its inputs from there on, or a run to its next take-off and those from there, changed."""
        inputs, frames = self.onward(frame), range(frame, len(self._inputs))
        take_off = next((at for at in frames if not self._frames[at + 1].stands), frame)
        run_up = round(self._offset(take_off, position) / self._speed + rng.gauss(0, 1.5))
        run = gait.runs.get(1 if run_up > 0 else -1)
        if run is not None and abs(run_up) < 100 and rng.random() < 0.5:
            start = max(take_off - rng.randrange(2), 0)
            inputs = [run] * abs(run_up) + self._inputs[start : self._further(take_off, 1)]
        for _ in range(rng.choice((0, 1, 1, 2))):
            at, size = rng.randrange(len(inputs)), rng.choice((1, 2, 3, 6, 12))
            if size < len(inputs):
                twice, other = inputs[at : at + size] * 2, [rng.choice(inputs)] * size
                inputs[at : at + size] = rng.choice(([], twice, other))
        return inputs
