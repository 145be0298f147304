"""Measures how exactly each change of input on a route must be timed, and eases the route."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain
from math import dist

from pixcol._base.types import Point
from pixcol.reach._playtest.archive import leading_to
from pixcol.reach._playtest.game import Play
from pixcol.reach._playtest.result import WIDEST_WINDOW, Window
from pixcol.reach._playtest.search import Search
from pixcol.reach._playtest.tidying import Draft, changes_in

_REACTION = 15  # frames in which the player cannot correct
_HORIZON = 150  # frames, within which the player must get back on its feet
_REST = 16  # frames for which it must then be able to do nothing
_RANDOM_CORRECTIONS = 16
_EASY = 10  # frames. Other inputs are tried for a narrower window.


class Timing:
    def __init__(self, search: Search, draft: Draft, tick: Callable[[], object]) -> None:
        self._search, self._draft, self._tick = search, draft, tick
        self._choices = draft.game.inputs
        onward = leading_to(cell for cell in search.cells.values() if cell.wins)
        self._footholds = {cell.key[:2] for cell in onward if cell.stands}
        self._known: dict[tuple[int, ...], tuple[int, int]] = {}

    def windows(self) -> tuple[Window, ...]:
        draft, found = self._draft, []
        for frame in changes_in(draft.inputs):
            earlier, later = self._leeway(frame)
            found.append(Window(frame, draft.positions[frame], earlier + 1 + later))
        return tuple(found)

    def ease(self, limit: int) -> None:
        """Tries other inputs where it is tight, and puts each change in the middle of its window."""
        draft, frame = self._draft, 0
        while draft.game.steps < limit:
            frame = next((at for at in changes_in(draft.inputs) if at > frame), 0)
            if not frame:
                return
            if sum(self._leeway(frame)) + 1 < _EASY:
                self._try_other_inputs(frame)
            if frame in changes_in(draft.inputs):
                frame = self._centre(frame)

    def _centre(self, frame: int) -> int:
        """Returns the frame of the change afterwards."""
        earlier, later = self._leeway(frame)
        draft, shift = self._draft, int((later - earlier) / 2)
        inputs, count = draft.inputs, len(changes_in(draft.inputs))
        if earlier + later + 1 >= WIDEST_WINDOW and min(earlier, later) >= _EASY // 2:
            return frame
        for by in (shift, int(shift / 2)) if shift else ():
            for start, middle, end in self._shifted(frame, by):
                edited = inputs[:start] + middle + inputs[end:]
                if (
                    by
                    and len(changes_in(edited)) == count
                    and draft.edit(start, middle, end, False)
                ):
                    return frame + by
        return frame

    def _try_other_inputs(self, frame: int) -> None:
        """A route that was tidied for speed may have cut a jump short, or paused in the run-up."""
        draft = self._draft
        best, narrowest = draft.inputs, self._narrowest_near(frame)
        changes = [0, *changes_in(best), len(best)]
        at = changes.index(frame)
        edits = [
            (start, [best[start - 1]] * (end - start), end)
            for start, end in zip(changes[at + 1 : at + 3], changes[at + 2 :], strict=False)
        ]
        edits += [
            (start, [best[frame]] * min(length, len(best) - start), start + length)
            for start in changes[at + 1 : at + 2]
            for length in (4, 12, 30)
        ]
        edits += [
            (frame, [input] * (changes[at + 1] - frame), changes[at + 1])
            for input in range(min(len(self._choices), 16))
            if input != best[frame]
        ]
        for start, middle, end in edits:
            if middle and draft.edit(start, middle, end, False):
                if (width := self._narrowest_near(frame)) > narrowest:
                    best, narrowest = draft.inputs, width
                    if width >= _EASY:
                        return
                else:
                    draft.edit(frame, best[frame:], len(draft.inputs), False)

    def _narrowest_near(self, frame: int) -> int:
        near = (at for at in changes_in(self._draft.inputs) if frame <= at < frame + 60)
        return min((sum(self._leeway(at)) + 1 for at in near), default=WIDEST_WINDOW)

    def _leeway(self, frame: int) -> tuple[int, int]:
        """By how many frames the change could come earlier, and later."""
        key = frame, *self._draft.inputs[: frame + _HORIZON]
        if key not in self._known:
            flight = self.flight_at(frame)
            leeway, open_ways = {-1: 0, 1: 0}, [-1, 1]
            while open_ways and sum(leeway.values()) + 1 < WIDEST_WINDOW:
                way = min(open_ways, key=leeway.__getitem__)
                shift = way * (leeway[way] + 1)
                if frame + shift >= 0 and self._works(frame, shift, (flight[0], flight[-1])):
                    leeway[way] += 1
                else:
                    open_ways.remove(way)
                self._tick()
            self._known[key] = leeway[-1], leeway[1]
        return self._known[key]

    def _shifted(self, frame: int, by: int) -> Iterator[tuple[int, list[int], int]]:
        """Edits that move the change: alone, and along with all that follows."""
        inputs = self._draft.inputs
        if by < 0:
            yield frame + by, [inputs[frame]] * -by, frame
            yield frame + by, [], frame
            return
        run = next((at for at in changes_in(inputs) if at > frame), len(inputs)) - frame
        if by < run:
            yield frame, [inputs[frame - 1]] * by, frame + by
        else:  # A tap keeps its length.
            yield frame, [inputs[frame - 1]] * by + [inputs[frame]] * run, frame + by + run
        yield frame, [inputs[frame - 1]] * by, frame

    def flight_at(self, frame: int) -> list[Point]:
        """The route, from where it last stood by this change to where it next stands after it."""
        positions = self._draft.positions

        def stands(at: int) -> bool:
            is_level = positions[at][1] == positions[at - 1][1] == positions[max(at - 2, 0)][1]
            return is_level and self._search.place_of(positions[at]) in self._footholds

        before = next((at for at in range(frame, 0, -1) if stands(at)), 0)
        after = next(
            (at for at in range(frame + _REACTION, len(positions)) if stands(at)), len(positions)
        )
        return positions[before : after + 1]

    def _works(self, frame: int, shift: int, ground: tuple[Point, Point]) -> bool:
        draft, committed = self._draft, []
        for start, middle, end in self._shifted(frame, shift):
            script = (middle + draft.inputs[end:] + draft.inputs[-1:] * _HORIZON)[: 2 * _HORIZON]
            play, fixed = draft.play_at(start), frame + shift + _REACTION - start
            outcome = next(
                filter(None, (play.advance(self._choices[i]) for i in script[:fixed])), None
            )
            if outcome == "goal" or (not outcome and self._recovers(play.copy(), script[fixed:])):
                return True
            if not outcome and all(play.position != other.position for other, _ in committed):
                committed.append((play, script[fixed:]))
        return any(
            self._recovers(play.copy(), inputs, ground)
            for play, script in committed
            for inputs in self._corrections(script)
        )

    def _corrections(self, script: list[int]) -> Iterator[list[int]]:
        choices, rng = range(len(self._choices)), self._search.rng
        for by in (1, 2, 4, 7) if changes_in(script[:60]) else ():
            yield from (script[by:], script[:1] * by + script)
        yield from ([input] * _HORIZON for input in choices[:32])
        for _ in range(_RANDOM_CORRECTIONS):
            kept = script[: rng.randrange(20)]
            holds = ([rng.choice(choices)] * rng.randint(1, 16) for _ in range(rng.randint(1, 3)))
            yield [*kept, *chain(*holds), *[rng.choice(script[:30])] * _HORIZON]

    def _recovers(
        self, play: Play, inputs: list[int], ground: tuple[Point, Point] | None = None
    ) -> bool:
        """Whether it gets to the goal, or to rest at a place that is known to lead there.

        With `ground`, the place must be no nearer to the first of those than to the second.
        """
        search, next_test = self._search, 0
        for input in inputs[:_HORIZON]:
            if outcome := play.advance(self._choices[input]):
                return outcome == "goal"
            position = play.position
            if (
                play.frame >= next_test
                and search.place_of(position) in self._footholds
                and search.stands(play)
            ):
                if ground and dist(position, ground[0]) < dist(position, ground[1]):
                    if (
                        play.position != play.before
                        and search.place_of(play.before)[1] == search.place_of(position)[1]
                    ):
                        continue  # It may yet walk on.
                    return False
                if self._rests(play.copy()):
                    return True
                next_test = play.frame + 4
        # In a game with no ground, it is enough to be alive and near the route.
        near = 4 * search.grain
        return not self._footholds and any(
            dist(play.position, at) <= near for at in self._draft.positions
        )

    def _rests(self, play: Play) -> bool:
        row = self._search.place_of(play.position)[1]
        for _ in range(_REST):
            if outcome := play.advance(self._choices[self._search.idle]):
                return outcome == "goal"
        return self._search.stands(play) and (
            bool(play.field) or row == self._search.place_of(play.position)[1]
        )
