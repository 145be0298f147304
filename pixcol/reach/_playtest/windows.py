"""Measures how exactly each change of input on a route must be timed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, pairwise
from math import dist
from typing import TypeAlias

from pixcol._base.types import Point
from pixcol.reach._playtest.archive import leading_to
from pixcol.reach._playtest.draft import Draft, Edit, changes_in
from pixcol.reach._playtest.features import Progress
from pixcol.reach._playtest.gait import Gait
from pixcol.reach._playtest.game import Outcome, Play
from pixcol.reach._playtest.grid import MOST_INPUTS
from pixcol.reach._playtest.guide import Trace
from pixcol.reach._playtest.result import WIDEST_WINDOW, Window
from pixcol.reach._playtest.search import Search

Flight: TypeAlias = tuple[Point, Point]  # where the route last stood, and where it next stands

_REACTION = 15  # frames in which the player cannot correct
_HORIZON = 120  # frames, within which the player must land, beyond those that the route takes
_REST = 16  # frames for which it must then be able to do nothing
_RANDOM_CORRECTIONS = 16
_SAME_DOOR = 64  # pixels


class Footholds:
    """The places from which the search has seen the player get to the goal, and with what."""

    def __init__(self, search: Search, gait: Gait, draft: Draft) -> None:
        self._search, self._grid = search, search.grid
        floor = {cell.place for cell in search.cells.values() if cell.stands}
        onward = leading_to(cell for cell in search.cells.values() if cell.wins)
        known = {(cell.place, cell.progress) for cell in onward}
        for frame in Trace(search, draft.inputs).frames:
            known.add((self._grid.place_of(frame.position), frame.progress[0]))
        # for each place, the sets of features with which the player has gone on from it
        needs = defaultdict[Point, set[frozenset[Hashable]]](set)
        for place, progress in known:
            if place in floor:
                needs[place].add(_features_in(progress))
        for way in gait.runs:  # Not every link has been seen, but the player can run along a floor.
            for column, row in sorted(floor, reverse=way > 0):
                if (column + way, row) in needs:
                    needs[column, row] |= needs[column + way, row]
        self.places, self._needs = set(needs), needs
        self._doors = [ends for ends in pairwise(draft.positions) if self._grid.is_teleport(*ends)]

    def has_respawned(self, play: Play) -> bool:
        """Whether the player has just teleported, by no door or spring that the route takes."""
        return self._grid.is_teleport(play.before, play.position) and not any(
            max(dist(play.before, start), dist(play.position, end)) <= _SAME_DOOR
            for start, end in self._doors
        )

    def advance(self, play: Play, input: int) -> Outcome:
        """Plays a frame, in which a respawn is a death."""
        outcome = play.advance(play.game.inputs[input])
        return outcome or ("death" if self.has_respawned(play) else None)

    def are_under(self, play: Play) -> bool:
        if not self._grid.stands(play):
            return False
        column, row, _, progress = key = self._search.key_of(play)
        if (cell := self._search.cells.get(key)) and cell.aimed and not cell.is_safe:
            return False
        # A platform that moves has been seen at only some of its heights.
        rows = row, *range(row - self._grid.grain, row + self._grid.grain + 1)
        near = (self._needs.get((column + dx, y), ()) for y in rows for dx in (0, -1, 1))
        return any(map(_features_in(progress).issuperset, chain.from_iterable(near)))

    def holds(self, play: Play) -> bool:
        """Whether the player is on one, and can rest there."""
        if not self.are_under(play):
            return False
        grid, row, play = self._grid, play.position[self._grid.down], play.copy()
        for _ in range(_REST):
            if outcome := self.advance(play, grid.idle):
                return outcome == "goal"
        return grid.stands(play) and (bool(play.field) or row == play.position[grid.down])


def _features_in(progress: Progress) -> frozenset[Hashable]:
    """More coins do no harm, but a key that is missing does. The user's `key` must be equal."""
    return frozenset(feature or (value,) for feature, value in progress)


def _has_a_deadline(draft: Draft, idle: int) -> bool:
    """Whether a player who stops anywhere dies on the same frame, soon after the route's end."""
    frames, deaths = len(draft.inputs), set[int]()
    for start in {0, frames // 2, max(frames - _REST, 0)}:
        play, input = draft.play_at(start), draft.game.inputs[idle]
        ends = (at for at in range(start, frames + _HORIZON) if play.advance(input) == "death")
        deaths.add(next(ends, -1))
    return len(deaths) == 1 and min(deaths) >= frames


class Timing:
    """A mistimed change works if the player comes to rest on a foothold.

    Against the clock that is not enough, and the player must get to the goal.
    """

    def __init__(self, search: Search, footholds: Footholds, draft: Draft) -> None:
        self._grid, self._rng, self._draft = search.grid, search.rng, draft
        self._footholds, self._choices = footholds, draft.game.inputs
        is_timed = draft.outcome == "goal" and search.features.has_clocks
        self._is_race = is_timed and _has_a_deadline(draft, search.grid.idle)
        self._known: dict[tuple[int, ...], tuple[int, int]] = {}

    def windows(self) -> tuple[Window, ...]:
        positions, changes = self._draft.positions, changes_in(self._draft.inputs)
        return tuple(Window(frame, positions[frame], self.width(frame)) for frame in changes)

    def width(self, frame: int) -> int:
        return sum(self.leeway(frame)) + 1

    def leeway(self, frame: int) -> tuple[int, int]:
        """By how many frames the change could come earlier, and later."""
        before, after = self._span_of(frame)
        horizon = max((len(self._draft.inputs) if self._is_race else after) - frame, 0) + _HORIZON
        key = frame, *self._draft.inputs[: frame + horizon]
        if key not in self._known:
            flight = self._draft.positions[before], self._draft.positions[after]
            leeway, open_ways = {-1: 0, 1: 0}, [-1, 1]
            while open_ways and sum(leeway.values()) + 1 < WIDEST_WINDOW:
                way = min(open_ways, key=leeway.__getitem__)
                shift = way * (leeway[way] + 1)
                if frame + shift >= 0 and self._works(frame, shift, flight, horizon):
                    leeway[way] += 1
                else:
                    open_ways.remove(way)
            self._known[key] = leeway[-1], leeway[1]
        return self._known[key]

    def shifted(self, frame: int, by: int) -> Iterator[Edit]:
        """Edits that move the change: alone, and along with all that follows."""
        old, new = self._draft.inputs[frame - 1 : frame + 1]
        run = self._draft.end_of_run(frame) - frame
        if by < 0:
            yield from (Edit(frame + by, [new] * -by, frame), Edit(frame + by, [], frame))
            return
        tap = [new] * run if by >= run else []  # It keeps its length.
        yield Edit(frame, [old] * by + tap, frame + by + len(tap))
        yield Edit(frame, [old] * by, frame)

    def _span_of(self, frame: int) -> tuple[int, int]:
        """The frame at which the route last stood by this change, and the next after it."""
        positions, grid = self._draft.positions, self._grid

        def stands(at: int) -> bool:
            rows = {position[grid.down] for position in positions[max(at - 1, 0) : at + 2]}
            return len(rows) <= 2 and grid.place_of(positions[at]) in self._footholds.places

        before = next(filter(stands, range(frame, 0, -1)), 0)
        take_off = next((at for at in range(before, len(positions)) if not stands(at)), frame)
        later = range(max(frame, min(take_off, frame + _REACTION * 2)) + 1, len(positions))
        return before, next(filter(stands, later), len(positions) - 1)

    def _works(self, frame: int, shift: int, flight: Flight, horizon: int) -> bool:
        draft, committed = self._draft, list[tuple[Play, list[int]]]()
        for start, middle, end in self.shifted(frame, shift):
            play, fixed = draft.play_at(start), frame + shift + _REACTION - start
            script = middle + draft.inputs[end:] + draft.inputs[-1:] * (fixed + horizon)
            del script[fixed + horizon :]
            outcomes = (self._footholds.advance(play, input) for input in script[:fixed])
            outcome = next(filter(None, outcomes), None)
            if outcome == "goal" or (not outcome and self._recovers(play.copy(), script[fixed:])):
                return True
            if not outcome and all(play.position != other.position for other, _ in committed):
                committed.append((play, script[fixed:]))
        return any(
            self._recovers(play.copy(), inputs, flight)
            for play, script in committed
            for inputs in self._corrections(script)
        )

    def _corrections(self, script: list[int]) -> Iterator[list[int]]:
        choices, rng = range(len(self._choices)), self._rng
        for by in (1, 2, 4, 7) if changes_in(script[:60]) else ():
            yield from (script[by:], script[:1] * by + script)
        yield from ([input] * _HORIZON for input in choices[:MOST_INPUTS])
        for _ in range(_RANDOM_CORRECTIONS):
            kept = script[: rng.randrange(20)]
            holds = ([rng.choice(choices)] * rng.randint(1, 16) for _ in range(rng.randint(1, 3)))
            yield [*kept, *chain(*holds), *[rng.choice(script[:30])] * _HORIZON]

    def _recovers(self, play: Play, inputs: list[int], flight: Flight | None = None) -> bool:
        """With `flight`, the player may not turn back in the air to the near side of that."""
        grid, next_test, still = self._grid, 0, 0
        was_flying = not grid.stands(play)
        for input in inputs:
            if outcome := self._footholds.advance(play, input):
                return outcome == "goal"
            position = play.position
            still = still + 1 if position == play.before else 0
            if still > 2 * _REST:
                return False
            if not self._is_race and play.frame >= next_test and self._footholds.are_under(play):
                if self._footholds.holds(play):
                    is_back = flight and dist(position, flight[0]) < dist(position, flight[1])
                    return not (is_back and was_flying)
                next_test = play.frame + 3
        # In a game with no ground, it is enough to be alive and near the route.
        near = (dist(play.position, at) <= 4 * grid.grain for at in self._draft.positions)
        return not (self._footholds.places or self._is_race) and any(near)
