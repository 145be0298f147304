"""Plays a route afresh from the start, without its wandering, and with plain moves where it can.

To cut a detour out of a route is not enough, since whatever moves is then elsewhere for the rest of
it. So this is a search of its own, best first, with the old route as its `Guide`. From each place
where the player stands, it holds an input, or copies the guide, or waits, runs up and jumps.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, count, repeat
from math import inf

from pixcol.reach._playtest.archive import Moment
from pixcol.reach._playtest.draft import CHANGE, Arrives, Draft, changes_in
from pixcol.reach._playtest.gait import Gait, Walk
from pixcol.reach._playtest.game import Outcome, Play
from pixcol.reach._playtest.grid import MOST_INPUTS
from pixcol.reach._playtest.guide import Guide, Square
from pixcol.reach._playtest.search import Search
from pixcol.reach._playtest.tidying import tidy

RUN_UP, LONGEST_FLIGHT, PAUSE = 48, 150, 6  # frames
_LONGEST_HOLD, _LONGEST_WAIT, _SPACING = 400, 1500, 16  # frames
_STEPS, _STEPS_A_FRAME = 12_000, 30  # that a plan may take
_AT_RANDOM = 16  # tries, to each that is made in order
_GREED = 3.0  # what a frame that is left counts for, where one that has gone counts for 1
_STEP = 0.05  # frames by which each step that is spent on a place puts it back


@dataclass(eq=False)
class Stop:
    """A state in which the player stands, or has arrived."""

    moment: Moment
    square: Square | None  # None on arrival
    left: float  # frames
    before: Stop | None = None
    cost: float = 0  # of the way here, in frames
    phase: int = 0  # when the player last waited
    refine: Callable[[Stop], object] | None = None  # It is left until the stop is of some use.
    tries: Iterator[object] | None = None
    waits: list[Moment] = field(default_factory=list)  # after each pause here
    can_wait: bool = True  # any longer than that
    spent: int = 0  # steps

    @property
    def zone(self) -> Hashable:
        return self.square and (self.square[0] // 4, self.square[1] // 4, self.square[2])


class Planner:
    """It looks for a short route with few changes of input."""

    def __init__(
        self, search: Search, gait: Gait, guide: Guide, arrives: Arrives, root: Moment
    ) -> None:
        self._search, self._gait, self._guide, self._arrives = search, gait, guide, arrives
        self._grid, self._rng, self._serial = search.grid, search.rng, count()
        self._arrival: Stop | None = None
        self._begin_at(root)

    def plan(self, frames: int, effort: int = 1, *, persists: bool) -> list[int] | None:
        """`frames` is the length of the old route.

        Where it gets no further, it gives up. Or if it `persists`, it takes the old route to there.
        """
        game = self._search.game
        steps = effort * (_STEPS + _STEPS_A_FRAME * frames)
        end, patience = game.steps + steps, max(steps // 3, effort * _STEPS)
        while True:
            least = self._search_on(end - game.steps, patience)
            if self._arrival:
                return self._arrival.moment.inputs_since()
            if not (persists and game.steps < end and (inputs := self._guide.beyond(least))):
                return None
            walk = Walk(self._grid, self._search.first.copy())
            walk.take(inputs)
            self._begin_at(Moment(self._search.root, inputs, walk.play, None))

    def _begin_at(self, root: Moment) -> None:
        square = self._guide.square_of(self._search.snapshots.play_of(root))
        self._queue = [(0.0, -1, Stop(root, square, self._guide.left_from(square)))]
        self._cheapest: dict[Hashable, float] = {}
        self._spent = Counter[Hashable]()  # steps, by zone

    def _search_on(self, steps: int, patience: int) -> float:
        """Returns the fewest frames that were left from any stop."""
        game, queue, greed, least = self._search.game, self._queue, _GREED, inf
        first = since = now = game.steps

        def priority(stop: Stop) -> float:
            return stop.cost + greed * stop.left + _STEP * (self._spent[stop.zone] + stop.spent)

        while (used := max((now - first) / steps, (now - since) / patience)) < 1:
            if greed != (greed := _GREED * int(1 / (1 - used))):  # It hurries as time runs out.
                queue[:] = sorted((priority(stop), serial, stop) for _, serial, stop in queue)
            while (rank := priority(stop := queue[0][2])) > queue[0][0]:  # It is out of date.
                heapq.heapreplace(queue, (rank, next(self._serial), stop))
            if stop.left < least:
                least, since = stop.left, now
            if refine := stop.refine:
                stop.refine = None
                refine(stop)
                stop = stop.before or stop
            elif stop.square:
                self._cheapest[stop.square] = min(self._cheapest.get(stop.square, inf), stop.cost)
                stop.tries = stop.tries or self._tries(stop, stop.square)
                next(stop.tries)
            else:
                break
            stop.spent += game.steps - now
            self._spent[stop.zone] += game.steps - now
            now = game.steps
        return least

    # What is tried from a stop

    def _tries(self, stop: Stop, square: Square) -> Iterator[None]:
        """It yields between tries, and never runs out of them."""
        guide, gait, rng, position = self._guide, self._gait, self._rng, stop.moment.position
        frame = guide.frame_at(square, position)
        forward = guide.way_from(frame, position)
        for input in self._holds():
            self._hold(stop, self._walk(stop), input)
        self._wander(stop, self._walk(stop), guide.onward(frame))
        in_order = self._tries_in_order(stop, forward)
        for turn in count():
            yield
            if turn % _AT_RANDOM == 0:
                next(in_order, None)
                continue
            walk, luck, way = self._wait(stop), rng.random(), forward * rng.choice((1, 1, 1, -1))
            if luck < 0.1:
                self._hold(stop, walk, rng.choice(self._holds()))
            elif luck < 0.55:
                self._wander(stop, walk, guide.varied(frame, walk.play.position, gait, rng))
            elif luck < 0.8 and way in gait.runs and gait.can_jump:
                run_up = [gait.runs[way]] * int(RUN_UP * rng.random() ** 2)
                self._wander(stop, walk, run_up, gait.any_leap(way, rng)(walk.play))
            else:
                self._wander(stop, walk, self._search.inputs.make(None))

    def _tries_in_order(self, stop: Stop, forward: int) -> Iterator[None]:
        return iter(())

    def _holds(self) -> list[int]:
        return [*range(min(len(self._grid.buttons), MOST_INPUTS))]

    def _walk(self, stop: Stop) -> Walk:
        return Walk(self._grid, self._search.snapshots.play_of(stop.moment))

    def _wait(self, stop: Stop) -> Walk:
        """It waits only if anything moves by itself, and for longer where it is held up."""
        if not self._search.features.has_clocks or self._rng.random() < 0.4:
            return self._walk(stop)
        longest = min(_LONGEST_WAIT, 120 + self._spent[stop.zone] // 4)
        return self._paused(stop, int(longest * self._rng.random() ** 2))

    def _paused(self, stop: Stop, frames: int) -> Walk:
        """After about that many frames of doing nothing, or fewer if those would be the end."""
        snapshots, waits, pause = self._search.snapshots, stop.waits, [self._grid.idle] * PAUSE
        waits[:1] = [stop.moment]
        while len(waits) <= frames // PAUSE and stop.can_wait:
            play = snapshots.play_of(waits[-1])
            stop.can_wait = not any(play.advance(play.game.inputs[input]) for input in pause)
            if stop.can_wait:
                waits.append(Moment(waits[-1], pause, play, None))
                snapshots.keep(waits[-1], play)
        pauses = frames // PAUSE % len(waits)
        return Walk(self._grid, snapshots.play_of(waits[pauses]), pause * pauses)

    def _hold(self, stop: Stop, walk: Walk, input: int) -> None:
        """Holds an input for as long as it gets the player on."""
        play, furthest, passed = walk.play, stop, []
        since, still, has_flown = 0, 0, False
        for frame, stands in enumerate(walk.follow(repeat(input, _LONGEST_HOLD)), 1):
            if self._arrives(play, walk.outcome):
                passed.append(self._stop(stop, walk, None))
                break
            still = still + 1 if play.position == play.before else 0
            if walk.outcome or still > 4 or frame - since > (32 if stands else LONGEST_FLIGHT):
                break
            if stands and (square := self._guide.square_of(play)) != stop.square:
                if self._guide.left_from(square) < furthest.left:
                    furthest, since = self._stop(stop, walk, square), frame
                if has_flown or frame % _SPACING == 0:
                    passed.append(self._stop(stop, walk, square))
            has_flown = not stands
        for one in furthest, *passed:
            if one is not stop:
                self._keep(one)

    def _wander(
        self, stop: Stop, walk: Walk, inputs: list[int], then: Iterable[int] | None = None
    ) -> None:
        """Plays the inputs, and `then` or the last of them until the player lands further on."""
        has_flown = False
        for frame, stands in enumerate(walk.follow(chain(inputs, then or repeat(inputs[-1]))), 1):
            if self._arrives(walk.play, walk.outcome):
                self._keep_rough(self._stop(stop, walk, None))
                return
            if walk.outcome or frame > len(inputs) + LONGEST_FLIGHT:
                return
            is_over = frame >= len(inputs) + (0 if has_flown else 4)
            if stands and (is_over or has_flown):
                left = self._guide.left_from(square := self._guide.square_of(walk.play))
                if left < stop.left:
                    self._keep_rough(self._stop(stop, walk, square))
                if is_over or not stop.left <= left < stop.left + 100:
                    return
            has_flown = not stands

    def _draft_of(self, stop: Stop) -> Draft:
        """The inputs since the stop before. An edit must bring the player as far."""
        grid, guide = self._grid, self._guide

        def arrives(play: Play, outcome: Outcome) -> bool:
            if outcome or not stop.square:
                return self._arrives(play, outcome)
            is_level = play.position[grid.down] == stop.moment.position[grid.down]
            is_there = is_level and guide.left_from(guide.square_of(play)) <= stop.left
            return is_there and grid.stands(play)

        assert stop.before
        draft = Draft(self._walk(stop.before).play, arrives, grid)
        draft.reset(stop.moment.inputs_since(stop.before.moment))
        return draft

    def _tidied(self, stop: Stop) -> Draft:
        draft = self._draft_of(stop)
        waited, changes = self._waiting_in(draft.inputs), len(changes_in(draft.inputs))
        tidy(draft, self._grid, min((len(draft.inputs) - waited) * (4 + 2 * changes), 6000), waited)
        return draft

    def _other_waits(self, stop: Stop, draft: Draft, more: int) -> Iterator[tuple[Walk, bool]]:
        """The draft after each wait up to `more` frames beyond its own, and whether it arrives."""
        assert stop.before
        waited = self._waiting_in(draft.inputs)
        for frames in range(0, waited + more if waited else 0, PAUSE * (1 + waited // 200)):
            walk = self._paused(stop.before, frames)
            steps = walk.follow(draft.inputs[waited:] + draft.inputs[-1:] * 12)
            yield walk, any(draft.arrives(walk.play, walk.outcome) for _ in steps)

    def _smooth(self, stop: Stop) -> None:
        draft = self._tidied(stop)
        if draft.inputs:
            sooner = (walk for walk, arrives in self._other_waits(stop, draft, 0) if arrives)
            self._keep(self._instead_of(stop, next(sooner, None) or self._walk_of(draft)))

    # Stops

    def _walk_of(self, draft: Draft) -> Walk:
        walk = Walk(self._grid, draft.play_at(len(draft.inputs)), draft.inputs)
        walk.outcome = draft.outcome
        return walk

    def _waiting_in(self, inputs: list[int]) -> int:
        return next((at for at, input in enumerate(inputs) if input != self._grid.idle), 0)

    def _instead_of(self, rough: Stop, walk: Walk) -> Stop:
        assert rough.before
        square = None if walk.outcome or not rough.square else self._guide.square_of(walk.play)
        return self._stop(rough.before, walk, square)

    def _stop(self, before: Stop, walk: Walk, square: Square | None) -> Stop:
        inputs, left = walk.inputs, self._guide.left_from(square) if square else 0
        last = [before.moment.last_input()] if before.moment.parent else []
        cost = before.cost + len(inputs) + CHANGE * len(changes_in(last + inputs))
        waits = self._waiting_in(inputs)
        phase = (before.moment.frame + waits) // 8 if waits >= PAUSE else before.phase
        moment = Moment(before.moment, inputs, walk.play, None)
        return Stop(moment, square, left, before, cost, phase)

    def _keep_rough(self, stop: Stop) -> None:
        """To come later than another is seldom of use, but may suit whatever moves."""
        if stop.cost < self._cheapest.get(stop.square, inf) or self._rng.random() < 0.1:
            self._keep(stop, self._smooth)

    def _keep(self, stop: Stop, refine: Callable[[Stop], object] | None = None) -> None:
        key = stop.square and (stop.square, stop.phase, stop.moment.last_input())
        if stop.left < inf and stop.cost < self._cheapest.get((key, refine), inf):
            self._cheapest[key, refine], stop.refine = stop.cost, refine
            if not stop.square and not (self._arrival and self._arrival.cost <= stop.cost):
                self._arrival = stop
            heapq.heappush(self._queue, (0.0, next(self._serial), stop))
