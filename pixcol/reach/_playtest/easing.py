"""Eases a route, so that its narrowest window tells of the level and not of the search."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, pairwise, repeat
from math import dist
from operator import itemgetter
from typing import NamedTuple

from pixcol._base.types import Point
from pixcol.reach._playtest.archive import Moment
from pixcol.reach._playtest.draft import Draft, Edit, changes_in, wins
from pixcol.reach._playtest.gait import Gait, Script, Walk
from pixcol.reach._playtest.guide import Guide, Heeded, Trace
from pixcol.reach._playtest.planning import LONGEST_FLIGHT, RUN_UP, Planner, Stop
from pixcol.reach._playtest.result import WIDEST_WINDOW, Window
from pixcol.reach._playtest.search import Search
from pixcol.reach._playtest.windows import Footholds, Timing

_ONE_FRAME = 2000  # frames that are worth spending to avoid a window of one
_STRIDE = 4  # frames between the take-offs that are tried first
_ROOM = 5  # frames by which a change must be free to come early or late, if its window is wide
_EASY = 10  # frames. A narrower window is tight.
_BEFORE = 150  # frames before a tight place, from which the route is planned again
_STEPS = 600_000  # for the later plans, or as many as the search took
_EFFORT = 5  # times that for a short route


class Eased(NamedTuple):
    draft: Draft
    windows: tuple[Window, ...]

    @property
    def tight(self) -> list[Window]:
        """The narrowest first."""
        return sorted((it for it in self.windows if it.frames < _EASY), key=lambda it: it.frames)

    @property
    def widths(self) -> list[int]:
        """The greater list is that of the easier route."""
        return [*(window.frames for window in self.tight), _EASY]


def _cost_of(width: float) -> float:
    return float(_ONE_FRAME * (width**-0.75 - WIDEST_WINDOW**-0.75))


def _width_at(frame: int, spells: list[list[int]]) -> int:
    """A take-off near either end of its spell counts as narrower, so that the middle one wins."""
    for spell in spells:
        first, last = spell[0], spell[-1] if spell[-1] < RUN_UP else 2 * RUN_UP  # It may go on.
        if first <= frame <= last:
            return min(last - first + 1, 2 * min(frame - first, last - frame) + 2, WIDEST_WINDOW)
    return 1


class EasyPlanner(Planner):
    """To it, a narrow window costs as much as a long way round.

    It counts a jump's window along a run, frame by frame. A jump from standing at the very edge can
    come at any time, and a held jump may clear a gap by luck; either would hide how tight it is.
    """

    def __init__(
        self, search: Search, gait: Gait, guide: Guide, footholds: Footholds, root: Moment
    ) -> None:
        super().__init__(search, gait, guide, wins, root)
        self._footholds = footholds

    def _holds(self) -> list[int]:
        return [self._grid.idle, *self._gait.runs.values()]

    def _tries_in_order(self, stop: Stop, forward: int) -> Iterator[None]:
        for way in (way for way in (forward, -forward) if way in self._gait.runs):
            for index, leap in enumerate(self._gait.leaps(way)):
                self._scan(stop, self._walk(stop), self._gait.runs[way], leap, index > 0)
                yield

    def _smooth(self, stop: Stop) -> None:
        """What has worked once is tried in the middle of the first spells in which it works."""
        draft = self._tidied(stop)
        stop.cost += _cost_of(0.8)  # As it stands, it is the last resort.
        tried = groupby(self._other_waits(stop, draft, 60), itemgetter(1))
        spells = islice(([walk for walk, _ in spell] for arrives, spell in tried if arrives), 2)
        walks = [spell[len(spell) // 2] for spell in spells]
        for walk in walks or ([self._walk_of(draft)] if draft.inputs else []):
            self._vary_the_take_off(stop, walk)

    def _vary_the_take_off(self, stop: Stop, walk: Walk) -> None:
        gait, inputs, across = self._gait, walk.inputs, self._grid.across
        if (take_off := self._take_off_in(inputs)) is None:
            self._keep(self._instead_of(stop, walk), self._measure)
            return
        assert stop.before
        way = 1 if walk.play.position[across] >= stop.before.moment.position[across] else -1
        run, start = gait.runs.get(way, self._grid.idle), take_off
        while start > max(take_off - RUN_UP // 2, 0) and inputs[start - 1] == run:
            start -= 1
        run_up, flight = self._paused(stop.before, self._waiting_in(inputs)), inputs[take_off:]
        run_up.take(inputs[len(run_up.inputs) : start])
        for leap in gait.leaps(way)[:1] if start and way in gait.runs else ():
            self._scan(stop.before, run_up, run, leap)
        self._scan(stop.before, run_up, run, lambda _: chain(flight, repeat(flight[-1])), True)

    def _take_off_in(self, inputs: list[int]) -> int | None:
        return next((at for at, input in enumerate(inputs) if self._gait.is_jump(input)), None)

    def _scan(
        self, stop: Stop, first: Walk, run: int, leap: Script, is_steered: bool = False
    ) -> None:
        """Tries the take-offs along a run. Those that lie together and are safe make a window."""
        landings: dict[int, Stop] = {}
        is_safe: dict[int, bool] = {}

        def take_off(frames: Iterable[int]) -> None:
            wanted, walk, in_the_air = set(frames) - is_safe.keys(), first.copy(), 0
            running = walk.follow(repeat(run))
            for frame in range(max(wanted, default=-1) + 1):
                if frame in wanted:
                    landing, is_safe[frame] = self._leap(stop, walk.copy(), leap)
                    if landing:
                        landings[frame] = landing
                in_the_air = 0 if next(running) else in_the_air + 1
                is_blocked = frame > 4 and walk.play.position == walk.play.before
                if walk.outcome or is_blocked or in_the_air > 12:  # Some games allow a late jump.
                    is_safe[frame + 1] = walk.outcome == "goal" or is_blocked
                    return

        def spells() -> list[list[int]]:
            return [[*spell] for safe, spell in groupby(sorted(is_safe), is_safe.get) if safe]

        take_off(range(0, RUN_UP + 1, _STRIDE))
        unsure = ((a, b) for a, b in pairwise(sorted(is_safe)) if not (is_safe[a] and is_safe[b]))
        take_off([frame for a, b in unsure for frame in range(a, b)])
        take_off([(spell[0] + spell[-1]) // 2 for spell in spells()])
        has_danger = not all(is_safe.values())
        widths = {
            frame: _width_at(frame, spells()) if has_danger else WIDEST_WINDOW for frame in landings
        }
        for frame in sorted(landings, key=widths.__getitem__, reverse=True):
            landings[frame].cost += _cost_of(widths[frame])
            self._keep(landings[frame], self._measure if is_steered else None)

    def _leap(self, stop: Stop, walk: Walk, leap: Script) -> tuple[Stop | None, bool]:
        """Where it lands, and whether the player is safe there."""
        has_flown, has_fallen, depth = False, False, self._grid.depth
        for frame, stands in enumerate(islice(walk.follow(leap(walk.play)), LONGEST_FLIGHT)):
            if walk.outcome == "goal":
                return self._stop(stop, walk, None), True
            if self._footholds.has_respawned(walk.play):
                break
            if stands and (has_flown or frame > 3) and not walk.outcome:
                square = self._guide.square_of(walk.play)
                return self._stop(stop, walk, square), self._footholds.holds(walk.play)
            has_flown, fall = not stands, depth(walk.play.position) - depth(walk.play.before)
            if has_fallen and fall < 0 and not changes_in(walk.inputs[-20:]):
                break  # A held jump has bounced.
            has_fallen = fall > 0
        return None, False

    def _measure(self, stop: Stop) -> None:
        """Adds the cost of the changes of input other than a take-off."""
        draft = self._draft_of(stop)
        timing = Timing(self._search, self._footholds, draft)
        take_off = self._take_off_in(draft.inputs)
        widths = (timing.width(at) for at in changes_in(draft.inputs) if at != take_off)
        stop.cost += _cost_of(min(widths, default=WIDEST_WINDOW))


def ease(search: Search, drafts: Iterator[tuple[Draft, Gait, Heeded]]) -> Eased:
    """It plans the first route again, and then from a little before each place that is still tight.

    Where that does not help, it begins with the next route. Only the first plan is made whether or
    not the search has steps left.
    """
    game, (draft, gait, heeded) = search.game, next(drafts)
    if not gait.can_jump:
        return _centred(search, gait, draft)
    limit = min(search.limit, game.steps + max(game.steps, _STEPS))
    best = _replanned(search, draft, gait, heeded, 0) or _centred(search, gait, draft)
    settled, is_stuck, near = list[Point](), False, 6 * search.grid.grain
    while game.steps < limit:
        untried = (it for it in best.tight if all(dist(it.position, at) > near for at in settled))
        if (window := next(untried, None)) is None:
            break
        if is_stuck and (route := next(drafts, None)):
            other = _replanned(search, *route, 0)
        else:
            other = _replanned(search, best.draft, gait, heeded, max(window.frame - _BEFORE, 0))
        is_better = bool(other and other.widths > best.widths)
        if other and is_better:
            best = other
        elif is_stuck or (other and window.frames in other.widths and _is_plain(best, window)):
            settled.append(window.position)
        is_stuck = not (is_better or is_stuck or window.position in settled)
    return best


def _is_plain(eased: Eased, window: Window) -> bool:
    """Whether no other change comes close to it. If so, its take-offs have all been tried."""
    return sum(abs(other.frame - window.frame) < _EASY for other in eased.windows) == 1


def _replanned(search: Search, old: Draft, gait: Gait, heeded: Heeded, start: int) -> Eased | None:
    trace, draft = Trace(search, old.inputs), Draft(search.first, wins, search.grid)
    start = next(frame for frame in range(start, -1, -1) if trace.frames[frame].stands)
    root = Moment(search.root, old.inputs, old.play_at(start), None) if start else search.root
    guide, footholds = Guide(trace, heeded), Footholds(search, gait, old)
    planner = EasyPlanner(search, gait, guide, footholds, root)
    inputs = planner.plan(len(old.inputs) - start, _EFFORT, persists=True)
    return _centred(search, gait, draft) if inputs and draft.reset(inputs) else None


def _centred(search: Search, gait: Gait, draft: Draft) -> Eased:
    _stand_still(draft, search.grid.idle)
    timing = Timing(search, Footholds(search, gait, draft), draft)
    for _ in range(3):  # To move one change may make room for the one before.
        before = draft.inputs
        _centre(draft, timing)
        eased = Eased(draft, timing.windows())
        if not eased.tight or draft.inputs == before:
            break
    return eased


def _stand_still(draft: Draft, idle: int) -> None:
    """Where the player paces up and down, it waits instead. It keeps a run-up."""
    start = 0
    while start < len(draft.inputs):
        inputs, positions = draft.inputs, draft.positions
        later = range(min(len(inputs) - 1, start + 600), start + 2 * _ROOM, -1)
        backs = (at for at in later if positions[at] == positions[start])
        for end in islice((at for at in backs if draft.end_of_run(at) > at + 3 * _ROOM), 1):
            if draft.edit(Edit(start, [idle] * (end - start), end), must_gain=True):
                start = end
        start += _ROOM


def _centre(draft: Draft, timing: Timing) -> None:
    """Puts each change of input in the middle of its window."""
    frame = 0
    while frame := next((at for at in changes_in(draft.inputs) if at > frame), 0):
        earlier, later = timing.leeway(frame)
        shift, count = int((later - earlier) / 2), len(changes_in(draft.inputs))
        if earlier + 1 + later == WIDEST_WINDOW:  # It may have no end, and to wait is no use.
            delay = max(_ROOM - earlier, 0) if earlier < frame else 0
            shift = delay - max(_ROOM - later, 0)
        shifts = filter(None, (shift, int(shift / 2)))
        edits = ((by, edit) for by in shifts for edit in timing.shifted(frame, by))
        for by, edit in edits:
            if len(changes_in(edit.applied_to(draft.inputs))) == count and draft.edit(edit):
                frame += by
                break
