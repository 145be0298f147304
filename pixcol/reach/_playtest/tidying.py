"""Takes the wandering, and the needless changes of input, out of a route that random play found.

Each edit replaces a stretch of the inputs, and is kept if the route still arrives and is better.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from operator import ne

from pixcol._base.types import Point
from pixcol.reach._playtest.game import Outcome, Play

Arrives = Callable[[Play, Outcome], bool]

_CHANGE = 8  # One change of input is as bad as this many frames.
_SHORT = 250  # frames. Up to this, an edited route is played out however far it strays.
_SAME_FOR = 24  # frames, after which an edited route is taken to go on as before
_LONGEST_HOLD = 400
_SNAPSHOTS = 48


def changes_in(inputs: Sequence[int]) -> list[int]:
    """The frames whose input differs from the one before."""
    return [frame for frame, (a, b) in enumerate(pairwise(inputs), 1) if a != b]


def _cost(inputs: Sequence[int]) -> int:
    return len(inputs) + _CHANGE * sum(map(ne, inputs, inputs[1:]))


class Draft:
    """A route that is being edited."""

    def __init__(self, first: Play, inputs: list[int], arrives: Arrives, tolerance: int) -> None:
        self.game, self.arrives, self._tolerance = first.game, arrives, tolerance
        self._snapshots = {0: first}
        self.inputs: list[int] = []
        self.positions = [first.position]
        self.is_sound = True  # False after an edit that was not played to the end
        self.repeats = self.edit(0, inputs, 0, must_gain=False)

    def play_at(self, frame: int) -> Play:
        known = max(at for at in self._snapshots if at <= frame)
        play = self._snapshots[known].copy()
        for input in self.inputs[known:frame]:
            play.advance(self.game.inputs[input])
        if frame - known > 8:
            if len(self._snapshots) >= _SNAPSHOTS:
                self._snapshots = dict(sorted(self._snapshots.items())[::2])
            self._snapshots[frame] = play.copy()
        return play

    def edit(
        self, start: int, middle: list[int], end: int, must_gain: bool = True, trusts: bool = False
    ) -> bool:
        """Tries `middle` in place of the inputs from `start` to `end`.

        With `trusts`, an edit that takes as many frames is not played to the end, once the player
        has been back on the old way for a while.
        """
        old, inputs = self.positions, self.inputs[:start] + middle + self.inputs[end:]
        tail = inputs[-1:] * 12 if self.inputs else []  # It may now end a little short.
        play, choices, positions = self.play_at(start), self.game.inputs, []
        rejoined, shift, same = start + len(middle), end - start - len(middle), 0
        may_stray = len(inputs) - start < _SHORT or not self.inputs
        for input in (inputs := inputs + tail)[start:]:
            outcome = play.advance(choices[input])
            positions.append(play.position)
            if self.arrives(play, outcome):
                inputs, is_sound = inputs[: play.frame], True
                break
            if outcome:
                return False
            if rejoined <= play.frame < len(old) - shift:
                (x, y), (old_x, old_y) = play.position, old[play.frame + shift]
                if max(abs(x - old_x), abs(y - old_y)) > self._tolerance and not may_stray:
                    return False
                same = same + 1 if (x, y) == (old_x, old_y) else 0
                if trusts and not shift and same >= _SAME_FOR and not may_stray:
                    inputs, is_sound = inputs[: len(self.inputs)], False
                    positions += old[play.frame + 1 :]
                    break
        else:
            return False
        if must_gain and _cost(inputs) >= _cost(self.inputs):
            return False
        self.inputs, self.positions, self.is_sound = inputs, old[: start + 1] + positions, is_sound
        self._snapshots = {at: kept for at, kept in self._snapshots.items() if at <= start}
        return True

    def reset(self, inputs: list[int]) -> bool:
        before, self.inputs = self.inputs, []
        if not (arrives := self.edit(0, inputs, 0, must_gain=False)):
            self.inputs = before
        return arrives


class Tidier:
    def __init__(self, draft: Draft, idle: int, grain: int, tick: Callable[[], object]) -> None:
        self._draft, self._idle, self._grain, self._tick = draft, idle, grain, tick
        self._limit, self._trusts = 0, True

    def _has_steps(self) -> bool:
        self._tick()
        return self._draft.game.steps < self._limit

    def tidy(self, steps: int) -> None:
        """It stops when no edit helps, or after about this many steps."""
        draft, end = self._draft, self._draft.game.steps + steps
        while draft.game.steps < end:
            cost = _cost(draft.inputs)
            for improve, share in (
                (self._merge, 1),
                (self._cut, 0.3),
                (self._hold, 1),
                (self._trim, 1),
            ):
                self._limit = draft.game.steps + int(share * (end - draft.game.steps))
                sound = draft.inputs
                for _ in improve():
                    sound = draft.inputs if draft.is_sound else sound
                if not (draft.is_sound or draft.reset(draft.inputs)):
                    self._trusts = False
                    draft.reset(sound)
                    cost += 1
            if _cost(draft.inputs) >= cost:
                break

    def _try(self, start: int, middle: list[int], end: int) -> bool:
        return self._has_steps() and self._draft.edit(start, middle, end, trusts=self._trusts)

    def _runs(self) -> Iterator[tuple[int, int]]:
        """Where each run of one input starts and ends. The route may be edited in between."""
        start = 0
        while start < len(self._draft.inputs) and self._has_steps():
            yield start, self._end_of_run(start)
            start = self._end_of_run(start)

    def _end_of_run(self, start: int) -> int:
        inputs = self._draft.inputs
        return next(
            (at for at in range(start, len(inputs)) if inputs[at] != inputs[start]), len(inputs)
        )

    def _merge(self) -> Iterator[None]:
        """Drops the changes that make no difference to where the player goes."""
        draft = self._draft
        for start, _ in self._runs():
            end = self._end_of_run(start)
            play, input, frame = draft.play_at(end), draft.inputs[start], end
            while frame < len(draft.inputs):
                outcome = play.advance(draft.game.inputs[input])
                if outcome or play.position != draft.positions[frame + 1]:
                    break
                frame += 1
            ends = [
                at for at in (*changes_in(draft.inputs), len(draft.inputs)) if end < at <= frame
            ]
            if any(self._try(end, [input] * (at - end), at) for at in ends[:-3:-1]):
                yield

    def _cut(self) -> Iterator[None]:
        """Where the player comes back to a place, it leaves out what lies between, or waits."""
        draft, failed = self._draft, list[tuple[Point, int]]()
        while self._has_steps():
            for start, end in self._loops():
                place, length = draft.positions[start], end - start
                if sum(_are_alike(place, length, *other, self._grain) for other in failed) < 2:
                    can_wait = len(changes_in(draft.inputs[start:end])) > 1
                    if self._try(start, [], end) or (
                        can_wait and self._try(start, [self._idle] * length, end)
                    ):
                        yield
                        break
                    failed.append((place, length))
            else:
                return

    def _loops(self) -> list[tuple[int, int]]:
        """Pairs of frames at which the player keeps its height in one place, the longest first."""
        positions, visits = self._draft.positions, defaultdict(list)
        for frame, (x, y) in enumerate(positions):
            if y == positions[max(frame - 1, 0)][1]:
                visits[x // max(self._grain // 4, 1), y].append(frame)
        pairs = {(frames[0], frames[-1]) for frames in visits.values()}
        pairs.update(pair for frames in visits.values() for pair in pairwise(frames))
        return sorted(
            (pair for pair in pairs if pair[1] - pair[0] > 4),
            key=lambda pair: (pair[0] - pair[1], pair),
        )

    def _hold(self) -> Iterator[None]:
        """Holds one input from a change, until the player is back on the route further on."""
        draft = self._draft
        for start, _ in self._runs():
            used = {*draft.inputs[max(start - 1, 0) : start + 120]}
            inputs = range(len(draft.game.inputs)) if len(draft.inputs) < _SHORT else ()
            edits = [
                edit
                for input in sorted({*used, *inputs[:32]})
                for edit in self._ways_back(start, input)
            ]
            edits.sort(reverse=True)
            # Besides the best two, try the best that keeps in time with whatever moves.
            in_time = [edit for edit in edits if len(edit[2]) == edit[1] - start][:1]
            for _, end, middle in edits[:2] + [edit for edit in in_time if edit not in edits[:2]]:
                if self._try(start, middle, end):
                    yield
                    break

    def _ways_back(self, start: int, input: int) -> list[tuple[int, int, list[int]]]:
        """Each has the gain, the frame at which it joins the route, and the inputs until then."""
        draft, near = self._draft, max(self._grain // 4, 1)
        old, inputs = draft.positions, draft.inputs
        frames = defaultdict(list)
        for frame in range(start + 1, min(len(old), start + 3 * _LONGEST_HOLD)):
            frames[old[frame][0] // near, old[frame][1], old[frame][1] - old[frame - 1][1]].append(
                frame
            )
        changes = [0, *accumulate(map(ne, inputs, inputs[1:]))]  # up to each frame's input
        before = inputs[max(start - 1, 0)] if start else input

        def gain(end: int, middle: list[int]) -> int:
            was = changes[min(end, len(inputs) - 1)] - changes[max(start - 1, 0)]
            now = len(changes_in([before, middle[0], middle[-1], *inputs[end : end + 1]]))
            return end - start - len(middle) + _CHANGE * (was - now)

        play, away, found, in_time = draft.play_at(start), 0, [], []
        for held in range(1, _LONGEST_HOLD):
            outcome = play.advance(draft.game.inputs[input])
            if draft.arrives(play, outcome):
                found.append((gain(len(inputs), [input] * held), len(inputs), [input] * held))
            (x, y), is_still = play.position, play.position == play.before
            later = frames.get((x // near, y, y - play.before[1]), [])
            later = later[bisect_right(later, start + held - _CHANGE) :]
            away = away + (5 if is_still else 1) if is_still or not later else 0
            if outcome or away > 45:
                break
            for end in {*later[:1], *later[-1:]}:
                found.append((gain(end, [input] * held), end, [input] * held))
                if end >= start + held and (end == start + held or y == play.before[1]):
                    waiting = [input] * held + [self._idle] * (end - start - held)
                    in_time.append((gain(end, waiting), end, waiting))
        return [max(edits) for edits in (found, in_time) if edits and max(edits)[0] > 0]

    def _trim(self) -> Iterator[None]:
        """Leaves out each run, or gives it to a neighbour, or shortens it."""
        draft = self._draft
        for start, end in self._runs():
            inputs, length = draft.inputs, end - start
            neighbours = sorted({*inputs[max(start - 1, 0) : start], *inputs[end : end + 1]})
            middles = [[], *([input] * length for input in neighbours)]
            middles += [[inputs[start]] * kept for kept in sorted({length // 2, length - 1} - {0})]
            if any(self._try(start, middle, end) for middle in middles):
                yield


def _are_alike(place: Point, length: int, other: Point, other_length: int, grain: int) -> bool:
    is_near = max(abs(place[0] - other[0]), abs(place[1] - other[1])) <= 6 * grain
    return is_near and abs(length - other_length) <= length // 2
