"""Keeps a few states for each cell, and notes which cells lead to the goal or to a death.

A *cell* is a coarse description of a state: (column, row, way, progress). `way` is 1 or -1 while
the player falls or rises. It is 0 while the player keeps its height or turns at the top of a jump,
and `row` is then exact. Only those *level* cells are linked. Two states in one of them can do much
the same, whereas two that rise through one cell may do so at any speed; a link through that cell
would let a player jump out of a pit with the speed of one who never fell in.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import TypeAlias

from pixcol._base.types import Point
from pixcol.reach._playtest.features import Progress
from pixcol.reach._playtest.game import Play

Key: TypeAlias = tuple[int, int, int, Progress]

STATES_A_CELL = 8
_SNAPSHOT_BYTES = 256 << 20
_NO_CELLS: frozenset[Cell] = frozenset()


class Moment:
    """A state, given as the inputs that lead to it from `parent`."""

    __slots__ = "anchor", "frame", "inputs", "parent", "position", "score", "snapshot"

    def __init__(
        self,
        parent: Moment | None,
        inputs: Sequence[int],
        play: Play,
        anchor: Cell | None,
        score: int = 0,
    ) -> None:
        self.parent, self.frame = parent, play.frame
        self.inputs = inputs  # They may go on past this frame.
        self.position: Point = play.position
        self.anchor = anchor  # the last level cell on the way here
        self.snapshot: Play | None = None
        self.score = score

    def inputs_since(self, ancestor: Moment | None = None) -> list[int]:
        parts, moment = [], self
        while moment is not ancestor and moment.parent:
            parts.append(moment.inputs[: moment.frame - moment.parent.frame])
            moment = moment.parent
        return [input for part in reversed(parts) for input in part]

    def last_input(self) -> int:
        assert self.parent
        return self.inputs[self.frame - self.parent.frame - 1]

    def nearest_snapshot(self) -> Moment:
        moment = self
        while moment.snapshot is None and moment.parent:
            moment = moment.parent
        return moment


class Zone:
    """A square of a few cells. It counts how often the player has been there."""

    __slots__ = ("visits",)

    def __init__(self) -> None:
        self.visits = 0


class Cell:
    __slots__ = (
        *("place", "way", "progress", "stands", "richest", "moments"),
        *("zone", "own_zone", "weight", "tries", "visits"),  # for the schedule
        *("is_safe", "wins", "sources", "suspects", "aimed"),  # for finding traps
    )
    zone: Zone  # for any progress
    own_zone: Zone
    weight: float  # A heavier cell is tried less often.
    sources: set[Cell] | frozenset[Cell]  # the cells that have led straight here
    suspects: tuple[Moment, ...]  # states that may be in a trap

    def __init__(self, key: Key) -> None:
        column, row, self.way, self.progress = key
        self.place, self.stands = (column, row), False
        self.moments: list[Moment] = []  # The first is the earliest.
        self.richest: Moment | None = None  # the one with the highest score, if any has one
        self.tries = self.visits = 0
        self.forget_links()

    @property
    def key(self) -> Key:
        return *self.place, self.way, self.progress

    def keep(self, moment: Moment, rng: Random) -> None:
        moments = self.moments
        is_earliest = not moments or moment.frame < moments[0].frame
        if len(moments) < STATES_A_CELL:
            moments.insert(0 if is_earliest else len(moments), moment)
        else:
            moments[0 if is_earliest else 1 + int(rng.random() * (STATES_A_CELL - 1))] = moment
        if moment.score > (self.richest.score if self.richest else 0):
            self.richest = moment

    def drop(self, moment: Moment) -> None:
        self.moments = [other for other in self.moments if other is not moment]
        self.suspects = tuple(other for other in self.suspects if other is not moment)
        self.aimed = 0
        if self.richest is moment:
            self.richest = None

    def forget_links(self) -> None:
        self.is_safe = False  # whether it is known to lead to the goal or to a death
        self.wins = False  # whether it has led straight to the goal
        # Most cells never have these two, and the garbage collector would visit each empty one.
        self.sources, self.suspects = _NO_CELLS, ()
        self.aimed = 0  # the tries from the suspects
        for moment in filter(None, (*self.moments, self.richest)):
            moment.anchor = None

    def link_from(self, source: Cell) -> None:
        self.sources = self.sources or set()
        self.sources |= {source}
        if self.is_safe and not source.is_safe:
            source.make_safe()

    def make_safe(self) -> None:
        pending = [self]
        while pending:
            cell = pending.pop()
            if not cell.is_safe:
                cell.is_safe = True
                pending += cell.sources


def leading_to(cells: Iterable[Cell]) -> set[Cell]:
    """These cells, and all from which links lead to one of them."""
    found = set(cells)
    pending = [*found]
    while pending:
        new = pending.pop().sources - found
        found |= new
        pending += new
    return found


def merged(
    cells: dict[Key, Cell], project: Callable[[Progress], Progress], rng: Random
) -> dict[Key, Cell]:
    """The cells under a coarser idea of progress."""
    result: dict[Key, Cell] = {}
    for cell in cells.values():
        cell.progress = project(cell.progress)
        first = result.setdefault(cell.key, cell)
        if first is not cell:
            first.link_from(cell)
            cell.link_from(first)
            first.wins |= cell.wins
            for moment in cell.moments[:1]:
                first.keep(moment, rng)
    return result


class Snapshots:
    """Keeps copies of the game for the states that were used last. Others are played again."""

    def __init__(self, root: Moment, first: Play, diverged: Callable[[str], Exception]) -> None:
        root.snapshot = first
        self._kept: OrderedDict[Moment, int] = OrderedDict()  # with the bytes of each
        self._bytes, self._diverged = 0, diverged

    def keep(self, moment: Moment, play: Play) -> None:
        moment.snapshot = play
        self._kept[moment] = size = play.size
        self._bytes += size
        while self._bytes > _SNAPSHOT_BYTES and len(self._kept) > 1:
            oldest, size = self._kept.popitem(last=False)
            oldest.snapshot = None
            self._bytes -= size

    def clear(self) -> None:
        for moment in self._kept:
            moment.snapshot = None
        self._kept.clear()

    def play_of(self, moment: Moment) -> Play:
        base = moment.nearest_snapshot()
        assert base.snapshot
        if base in self._kept:
            self._kept.move_to_end(base)
        play = base.snapshot.copy()
        if base is not moment:
            inputs = play.game.inputs
            ends = [play.advance(inputs[input]) for input in moment.inputs_since(base)]
            if any(ends) or play.position != moment.position:
                found = next((f"met {end!r}" for end in ends if end), f"was at {play.position}")
                raise self._diverged(
                    f"the same {moment.frame:,} inputs led to {moment.position} once, and another "
                    f"time the player {found}"
                )
            self.keep(moment, play.copy())
        return play
