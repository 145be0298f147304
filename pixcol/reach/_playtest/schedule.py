"""Chooses the cell to play on from, so that most steps are spent at the edge of what is known."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable
from itertools import count
from random import Random

from pixcol.reach._playtest.archive import Cell, Moment, Zone

_ZONE = 4  # cells across
_CELL_VISIT, _ZONE_VISIT = 0.3, 0.5  # what a visit counts for, where a try counts for 1
_HELD_UP = 40  # tries that find no new ground
_RIVALS = 16  # cells, of which the furthest on is taken
_SHARE_OF_THE_EARLIEST = 0.5  # Playing on from a cell's earliest state keeps routes short.
_IN_THE_AIR = 4  # how much less such a cell is tried, since the player can do less there
_MOST_FOR_A_VARIANT = 3  # likewise, for a cell that is neither the first nor the best at its place
_SHARE_OF_PROGRESS, _SHARE_OF_THE_FAR, _SHARE_OF_ANY = 0.2, 0.3, 0.05


class Schedule:
    """It has two queues. The first favours new ground, and the second new progress."""

    def __init__(self, grain: int, rng: Random) -> None:
        self._grain, self._rng, self._serial = grain, rng, count()
        self._zones: dict[Hashable, Zone] = defaultdict(Zone)
        self._ground: set[Hashable] = set()
        self._fruitless = 0  # tries since the last new ground
        self.clear()

    def clear(self) -> None:
        """Forgets the cells, but not how often each zone was visited."""
        # for each place, how many cells it has, and the most progress that any of them has
        self._variants: dict[Hashable, tuple[int, int]] = {}
        # These hold numbers and not cells, since the garbage collector skips tuples of numbers.
        self._queues: tuple[list[tuple[float, int, int]], ...] = [], []  # with indices into _all
        self.squares: set[tuple[int, ...]] = set()  # as cells, but without the exact rows
        self._progress_numbers: dict[Hashable, int] = {}
        self._all: list[Cell] = []
        self._standing: list[Cell] = []

    @property
    def places(self) -> int:
        return len(self._variants)

    @property
    def is_held_up(self) -> bool:
        """Only then is it worth going after coins, or waiting, as both make routes long."""
        return self._fruitless > _HELD_UP

    def add(self, cell: Cell) -> bool:
        """Returns whether it is new ground."""
        column, row = cell.place
        coarse_row = row if cell.way else row // self._grain
        progress = self._progress_numbers.setdefault(cell.progress, len(self._progress_numbers))
        self.squares.add((column, coarse_row, cell.way, progress))
        zone = column // _ZONE, coarse_row // _ZONE
        cell.zone, cell.own_zone = self._zones[zone], self._zones[zone, cell.progress]
        cell.weight = 1 if cell.stands else _IN_THE_AIR
        place = column, row, cell.way
        variants, most = self._variants.get(place, (0, -1))
        self._variants[place] = variants + 1, max(most, len(cell.progress))
        if len(cell.progress) <= most:
            cell.weight *= min(variants + 1, _MOST_FOR_A_VARIANT)
        self._all.append(cell)
        if cell.stands:
            self._standing.append(cell)
        serial, weight, index = -next(self._serial), cell.weight, len(self._all) - 1
        for queue, own in zip(self._queues, (cell.zone, cell.own_zone), strict=True):
            heapq.heappush(queue, ((1 + _ZONE_VISIT * own.visits) * weight, serial, index))
        if is_new := cell.stands and (column, coarse_row) not in self._ground:
            self._ground.add((column, coarse_row))
            self._fruitless = 0
        return is_new

    def choose(self) -> tuple[Cell, Moment | None]:
        rng, luck, wants_score = self._rng, self._rng.random(), False
        if (luck := luck - _SHARE_OF_ANY) < 0:  # New cells may never end; the old need a share.
            cell = self._all[int(len(self._all) * rng.random() ** 2)]
        elif (luck := luck - _SHARE_OF_THE_FAR) < 0:
            wants_score = self.is_held_up and rng.random() < 0.7
            some = rng.choices(self._standing or self._all, k=_RIVALS)
            wants_score &= any(one.richest for one in some)
            cell = max(some, key=_wealth if wants_score else _distance)
        else:
            which = int(luck < _SHARE_OF_PROGRESS)
            queue = self._queues[which]
            while (cost := _cost(cell := self._all[queue[0][2]], which)) > queue[0][0]:
                heapq.heapreplace(queue, (cost, -next(self._serial), queue[0][2]))  # It was stale.
        self._fruitless += 1
        cell.tries += 1
        cell.zone.visits += 1
        cell.own_zone.visits += 1
        if wants_score or not cell.moments:
            return cell, cell.richest
        is_earliest = rng.random() < _SHARE_OF_THE_EARLIEST
        return cell, cell.moments[0] if is_earliest else rng.choice(cell.moments)


def _distance(cell: Cell) -> float:
    """The goal tends to lie far from the start."""
    return cell.moments[0].frame ** 2 / _cost(cell, 0) if cell.moments else 0


def _wealth(cell: Cell) -> float:
    """The goal may be to collect every coin."""
    return cell.richest.score - cell.tries / 4 if cell.richest else -math.inf


def _cost(cell: Cell, queue: int) -> float:
    zone = cell.own_zone if queue else cell.zone
    return (1 + cell.tries + _CELL_VISIT * cell.visits + _ZONE_VISIT * zone.visits) * cell.weight
