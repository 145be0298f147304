"""Takes the wandering, and the needless changes of input, out of a route that random play found."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise
from operator import ne

from pixcol._base.types import Point
from pixcol.reach._playtest.draft import CHANGE, SHORT, Draft, Edit, changes_in
from pixcol.reach._playtest.grid import Grid

_LONGEST_HOLD = 400  # frames
_LONGEST_DETOUR = 60  # frames for which a held input may keep the player off the route
_MOST_INPUTS = 32


class Tidier:
    def __init__(self, draft: Draft, grid: Grid, tick: Callable[[], object]) -> None:
        self._draft, self._grid, self._tick = draft, grid, tick
        self._near = max(grid.grain // 4, 1)  # pixels, within which two places count as one
        self._limit, self._trusts, self._sound = 0, True, draft.inputs

    def tidy(self, steps: int) -> None:
        """It stops when no edit helps, or after about this many steps."""
        draft, end, cost = self._draft, self._draft.game.steps + steps, None
        passes = self._cut, self._merge, self._hold, self._release, self._trim
        while draft.game.steps < end and cost != draft.cost:
            cost = draft.cost
            for improve, share in zip(passes, (0.3, 0.5, 0.8, 0.5, 1), strict=True):  # of the rest
                self._limit = draft.game.steps + int(share * (end - draft.game.steps))
                improve()
                if not (draft.is_sound or draft.reset(draft.inputs)):
                    draft.reset(self._sound)
                    self._trusts, cost = False, None
                self._sound = draft.inputs

    def _has_steps(self) -> bool:
        self._tick()
        return self._draft.game.steps < self._limit

    def _try(self, edits: Iterable[Edit]) -> bool:
        """Makes the first of them that helps."""
        draft = self._draft
        if not any(self._has_steps() and draft.edit(edit, True, self._trusts) for edit in edits):
            return False
        self._sound = draft.inputs if draft.is_sound else self._sound
        return True

    def _runs(self) -> Iterator[tuple[int, int]]:
        """Where each run of one input starts and ends. The route may be edited in between."""
        start = 0
        while start < len(self._draft.inputs) and self._has_steps():
            yield start, self._draft.end_of_run(start)
            start = self._draft.end_of_run(start)

    def _cut(self) -> None:
        """Where the player comes back to a place, it leaves out what lies between, or waits."""
        draft, failed, loops = self._draft, list[tuple[Point, int]](), self._loops()
        while loops and self._has_steps():
            start, end = loops.pop()
            (x, y), length = draft.positions[start], end - start
            alike = (
                max(abs(x - at[0]), abs(y - at[1])) <= 6 * self._grid.grain and 2 * length > other
                for at, other in failed
            )
            if sum(alike) >= 2:  # This is the same detour, which is needed, as for a key.
                continue
            edits = [Edit(start, [], end)]
            if len(draft.inputs) < SHORT:  # The player may have come back at another speed.
                edits += [
                    Edit(start, [], end + by) for by in (-1, 1, -2, 2, -4, -6) if length + by > 0
                ]
            if len(changes_in(draft.inputs[start:end])) > 1:
                edits.append(Edit(start, [self._grid.idle] * length, end))
            if self._try(edits):
                loops = self._loops()
            else:
                failed.append(((x, y), length))

    def _loops(self) -> list[tuple[int, int]]:
        """Pairs of frames at which the player is in one place, and rises or falls alike.

        The longest come last.
        """
        visits = self._frames_after(0)
        x, y = self._draft.positions[0]
        visits[x // self._near, y, 0].insert(0, 0)
        pairs = {(frames[0], frames[-1]) for frames in visits.values()}
        pairs.update(pair for frames in visits.values() for pair in pairwise(frames))
        return sorted(
            (pair for pair in pairs if pair[1] - pair[0] > 4),
            key=lambda pair: (pair[1] - pair[0], pair),
        )

    def _merge(self) -> None:
        """Drops the changes that make no difference to where the player goes."""
        for start, end in self._runs():
            input = self._draft.inputs[start]
            same = self._keeps_to_the_route(input, end)
            ends = [at for at in changes_in(self._draft.inputs) if end < at <= same]
            self._try(Edit(end, [input] * (at - end), at) for at in ends[:-3:-1])

    def _release(self) -> None:
        """Lets go of the buttons that make no difference."""
        buttons = self._grid.buttons[:_MOST_INPUTS]
        for start, end in self._runs():
            held = self._grid.buttons[self._draft.inputs[start]]
            fewer = (input for input, count in enumerate(buttons) if count < held)
            alike = (it for it in fewer if self._keeps_to_the_route(it, start, end) == end)
            self._try(Edit(start, [input] * (end - start), end) for input in alike)

    def _keeps_to_the_route(self, input: int, start: int, end: int | None = None) -> int:
        """The frame up to which the player goes the same way, with this input held from `start`."""
        draft, play = self._draft, self._draft.play_at(start)
        for frame in range(start, end or len(draft.inputs)):
            outcome = play.advance(draft.game.inputs[input])
            if play.position != draft.positions[frame + 1]:
                return frame
            if outcome:
                break
        return play.frame

    def _hold(self) -> None:
        """From each change or jump, holds one input until the player is back on the route."""
        draft = self._draft
        jumps = draft.take_offs(draft.positions)
        # From the end backwards, so that each edit has less to play out.
        for start in sorted({0, *changes_in(draft.inputs), *jumps}, reverse=True):
            if not self._has_steps() or start >= len(draft.inputs):
                continue
            inputs = {*draft.inputs[max(start - 1, 0) : start + 60]}
            if len(draft.inputs) < SHORT or start in jumps:
                inputs.update(range(min(len(draft.game.inputs), _MOST_INPUTS)))
            frames = self._frames_after(start)
            found = [way for input in inputs for way in self._ways_back(start, input, frames)]
            edits = [edit for _, edit in sorted(found, reverse=True)]
            # Besides the best two, try the best that keeps in time with whatever moves.
            in_time = [edit for edit in edits[2:] if len(edit.middle) == edit.end - start]
            self._try(edits[:2] + in_time[:1])

    def _frames_after(self, start: int) -> dict[tuple[int, int, int], list[int]]:
        """By their place, and by how far the player rises or falls there."""
        positions, frames = self._draft.positions, defaultdict(list)
        for frame in range(start + 1, len(positions)):
            (x, y), before = positions[frame], positions[frame - 1][1]
            frames[x // self._near, y, y - before].append(frame)
            if before < y and positions[min(frame + 1, len(positions) - 1)][1] < y:  # a bounce
                frames[x // self._near, y, 0].append(frame)
        return frames

    def _ways_back(
        self, start: int, input: int, frames: dict[tuple[int, int, int], list[int]]
    ) -> list[tuple[int, Edit]]:
        """The edit that gains most, and the best that takes as long, each with its gain."""
        draft, inputs = self._draft, self._draft.inputs
        changes = [0, *accumulate(map(ne, inputs, inputs[1:]))]  # up to each frame
        before = inputs[start - 1] if start else input
        jumps, path = draft.take_offs(draft.positions[start:]), [draft.positions[start]]

        def way(held: int, waited: int, end: int) -> tuple[int, int, int, int]:
            was = changes[min(end, len(inputs) - 1)] - changes[max(start - 1, 0)]
            now = [before, input, self._grid.idle if waited else input, *inputs[end : end + 1]]
            gain = end - start - held - waited + CHANGE * (was - sum(map(ne, now, now[1:])))
            gain += draft.jump_cost * (bisect_right(jumps, end - start - 1) - own_jumps)
            return gain, held, waited, end

        play, away, own_jumps, ways, in_time = draft.play_at(start), 0, 0, [], []
        for held in range(1, _LONGEST_HOLD):
            outcome = play.advance(draft.game.inputs[input])
            if play.position[self._grid.down] != path[-1][self._grid.down]:
                path.append(play.position)
                own_jumps = len(draft.take_offs(path))
            if draft.arrives(play, outcome):
                ways.append(way(held, 0, len(inputs)))
            (x, y), is_still = play.position, play.position == play.before
            later = frames.get((x // self._near, y, y - play.before[1]), [])
            later = later[bisect_right(later, start + held - CHANGE) :]
            away = 0 if later and not is_still else away + 1 + 4 * is_still
            if outcome or away > _LONGEST_DETOUR:
                break
            for end in {*later[:1], *later[-1:]}:
                ways.append(way(held, 0, end))
                if end == start + held or (end > start + held and y == play.before[1]):
                    in_time.append(way(held, end - start - held, end))
        best = {max(some) for some in (ways, in_time) if some}
        return [
            (gain, Edit(start, [input] * held + [self._grid.idle] * waited, end))
            for gain, held, waited, end in best
            if gain > 0
        ]

    def _trim(self) -> None:
        """Leaves out each run, or gives it to a neighbour, or shortens it."""
        frames = len(self._draft.inputs)
        if frames < SHORT:  # Stretches of any kind, for a game in which the place says little
            sizes = [frames // parts for parts in (2, 3, 5, 8) if frames >= 2 * parts]
            self._try(Edit(at, [], at + size) for size in sizes for at in range(0, frames, size))
        for start, end in self._runs():
            inputs, length = self._draft.inputs, end - start
            neighbours = sorted({*inputs[max(start - 1, 0) : start], *inputs[end : end + 1]})
            middles = [[], *([input] * length for input in neighbours)]
            middles += [[inputs[start]] * kept for kept in sorted({length // 2, length - 1} - {0})]
            self._try(Edit(start, middle, end) for middle in middles)
