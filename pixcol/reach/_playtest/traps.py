"""Looks for a way on from each cell that is not known to lead to the goal or to a death."""

from __future__ import annotations

import heapq
from collections import defaultdict
from itertools import count

from pixcol import Mask
from pixcol._base.types import Point
from pixcol.reach._playtest.archive import Cell, Moment, leading_to
from pixcol.reach._playtest.points import Points
from pixcol.reach._playtest.search import Search

_TRIES_STANDING, _TRIES_IN_THE_AIR = 20, 2
_QUIET_STEPS = 4000  # with nothing new, before the suspects count as traps
_STATES_A_CELL = 4


def _is_suspect(moment: Moment) -> bool:
    return not (moment.anchor and moment.anchor.is_safe)


def _share_done(cell: Cell) -> float:
    return cell.aimed / (_TRIES_STANDING if cell.stands else _TRIES_IN_THE_AIR)


class Traps:
    """The same search, among only the states that have not been seen to get anywhere."""

    def __init__(self, search: Search) -> None:
        self._search, self._serial = search, count()
        self._queue: list[tuple[float, int, Cell]] = []
        self._positions: dict[Cell | None, set[Point]] = defaultdict(set)  # by anchor
        self._news = 0

    def _begin(self) -> None:
        self._queue, self._version = [], self._search.version
        self._positions.clear()
        for cell in self._search.cells.values():
            kept, cell.suspects = cell.suspects, ()
            if not cell.way and not cell.is_safe:
                for moment in (*cell.moments[:2], *kept):
                    moment.anchor = cell
                    self._add(cell, moment)
            elif cell.way:
                for moment in kept:
                    self._add(cell, moment)

    def _add(self, cell: Cell, moment: Moment) -> None:
        self._positions[moment.anchor].add(moment.position)
        if not cell.suspects:
            heapq.heappush(self._queue, (_share_done(cell), -next(self._serial), cell))
            self._news += not cell.aimed
        if len(cell.suspects) < _STATES_A_CELL:
            cell.suspects += (moment,)
        else:
            at = self._search.rng.randrange(_STATES_A_CELL)
            cell.suspects = *cell.suspects[:at], moment, *cell.suspects[at + 1 :]

    def try_to_escape(self) -> None:
        """Plays until each suspect is safe or has been tried enough."""
        while self._search.can_go_on and self.verdict()[1]:  # A state may move to another cell.
            self._one_pass()

    def _one_pass(self) -> None:
        search = self._search
        self._begin()
        news, steps = self._news, search.game.steps
        while self._queue and search.can_go_on:
            if self._news > news:
                news, steps = self._news, search.game.steps
            done, _, cell = self._queue[0]
            if done >= 1 and search.game.steps - steps > _QUIET_STEPS:
                return
            heapq.heappop(self._queue)
            cell.suspects = tuple(filter(_is_suspect, cell.suspects))
            if cell.suspects:
                cell.aimed += 1
                heapq.heappush(self._queue, (_share_done(cell), -next(self._serial), cell))
                search.play_from(cell, search.rng.choice(cell.suspects), self._add)
                if search.version != self._version:
                    self._begin()

    def verdict(self) -> tuple[list[Cell], list[Cell]]:
        """The traps, and the cells of which it is too early to say."""
        cells = [cell for cell in self._search.cells.values() if cell.moments]
        unsafe = [cell for cell in cells if not cell.way and not cell.is_safe]
        open_ends = leading_to(cell for cell in unsafe if _share_done(cell) < 1)
        traps = [cell for cell in unsafe if cell not in open_ends]
        return traps, [cell for cell in unsafe if cell in open_ends]

    def positions_in(self, traps: list[Cell]) -> Mask:
        points = Points()
        for cell in traps:
            points.recent |= self._positions[cell]
        return points.to_mask()
