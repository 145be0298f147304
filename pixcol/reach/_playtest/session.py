"""Runs a playtest from beginning to end, and checks that the game repeats."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from pixcol._base.checks import integer
from pixcol._base.errors import Message, Option, add_note, message_of
from pixcol._base.progress import Progress, reporting
from pixcol._base.rects import grow, join
from pixcol.reach._pictures import of_route, with_goals
from pixcol.reach._playtest.archive import Cell, Moment
from pixcol.reach._playtest.faults import Inspector, kind_of
from pixcol.reach._playtest.game import Game, Outcome, Play
from pixcol.reach._playtest.replay import USUAL_CAUSES, beginning_of, play_through
from pixcol.reach._playtest.result import TIGHT, Fault, Playtest, Window, not_found
from pixcol.reach._playtest.search import MAX_CELLS, Search
from pixcol.reach._playtest.source import as_source
from pixcol.reach._playtest.tidying import Arrives, Draft, Tidier
from pixcol.reach._playtest.traps import Traps
from pixcol.reach._playtest.values import values_in
from pixcol.reach._playtest.windows import Timing
from pixcol.reach._route import Route
from pixcol.reach._undecided import Undecided

MAX_STEPS = 3_000_000
_PATIENCE_WITHOUT_A_ROUTE = 6
_BEFORE_THE_EXACT_SEARCH = 100_000  # steps
_OTHER_WAYS = 3
_SAMPLES = 8  # states that are played again from the start, to see that the game repeats


def _wins(play: Play, outcome: Outcome) -> bool:
    return outcome == "goal"


@contextmanager
def session(
    game: Game, key: Callable[[Any], Hashable] | None, max_steps: int, seed: int, progress: Progress
) -> Iterator[Session]:
    limit = integer(max_steps, "max_steps", 1, 1 << 62)
    if not (key is None or callable(key)):
        raise TypeError(f"key must be a function of the game, not {key!r:.80}")
    rng = random.Random(integer(seed, "seed", 0, 1 << 64))
    with reporting(progress, limit, "steps", is_limit=True) as show:
        yield Session(game, key, limit, rng, show)
        show(min(game.steps, limit))


class Session:
    def __init__(
        self,
        game: Game,
        key: Callable[[Any], Hashable] | None,
        limit: int,
        rng: random.Random,
        show: Callable[[int], object],
    ) -> None:
        self.game, self._key, self._limit, self._rng, self._show = game, key, limit, rng, show
        self._shown, self._random_state = 0, random.getstate()
        self._users_values = values_in(game.start, game.is_pure)
        self._beginning = beginning_of(game)
        self._goal_name = next(
            (repr(g) if isinstance(g, str) else "the goal" for g in game.goal), None
        )
        first = game.begin()
        if game.finder.has_own_field and game.field and game.field.blocked(first.position):
            raise ValueError(
                f"the start {first.position} is blocked; use field.nearest_free to find a free "
                "position"
            )
        self._outcome = first.outcome()
        if self._outcome == "death":
            raise ValueError(
                f"the start {first.position} is already a death: it meets avoid, or lies "
                "outside the region"
            )

    def _tick(self) -> None:
        if self.game.steps >= self._shown + 2000:
            self._shown = self.game.steps
            self._show(min(self._shown, self._limit))

    def _search(self, inspector: Inspector | None, limit: int) -> Search:
        search = Search(self.game, self._key, inspector, self._rng, self._diverged)
        search.limit = limit
        search.begin()
        self._check_untouched()
        return search

    # The two things that a user can ask for

    def find_route(self, exactly: Callable[[], Route | None] | None) -> Route | None:
        """`exactly` is the exact search, which is tried if random play does not soon succeed."""
        if self._outcome == "goal":
            return self._route([])
        search, refusal = self._search(None, self._limit), Message()
        if exactly:
            search.limit = min(self._limit, _BEFORE_THE_EXACT_SEARCH)
            if route := self._first_route(search, 1):
                return route
            self._finish(search, 0)
            try:
                return exactly()
            except (Undecided, TypeError, ValueError) as error:
                refusal = Message(". An exact search gave no answer either: ", message_of(error))
            search.limit = self._limit
        if route := self._first_route(search, _PATIENCE_WITHOUT_A_ROUTE):
            return route
        self._finish(search, _SAMPLES if search.has_steps else 0)
        reached = search.positions.to_mask()
        text = not_found(
            self._goal_name, search.root.position, self.game.steps, reached, search.left_at
        )
        if search.has_steps:
            advice = Message(". If the game has progress that was missed, give ", Option("key"))
        else:
            advice = Message(". To search for longer, raise ", Option("max_steps"))
        raise Undecided(Message(text, advice, refusal))

    def _first_route(self, search: Search, patience: int) -> Route | None:
        for _ in search.rounds(lambda: patience):
            self._tick()
            if search.crash:
                error, moment = search.crash
                inputs = [self.game.inputs[input] for input in moment.inputs_since()]
                add_note(error, f"The inputs were {as_source(inputs, self.game.inputs)}")
                raise error
            if search.goal:
                draft = self._tidied(search, search.goal, _wins, 1)
                route = self._route(draft.inputs, draft, _wins)
                self._finish(search, 0)
                return route
        return None

    def playtest(self, check: Callable[[Any], object] | None) -> Playtest:
        if not (check is None or callable(check)):
            raise TypeError(f"check must be a function of the game, not {check!r:.80}")
        game, inspector = self.game, Inspector(self.game.begin(), check)
        search = self._search(inspector, self._limit)
        traps = Traps(search)
        if self._outcome == "goal":
            search.goal, stopped_early, stuck, unchecked = search.root, False, [], []
        else:
            stopped_early = not self._explore(search, traps)
            stuck, unchecked = traps.verdict() if game.goal else ([], [])
        route, windows = self._eased(search) if search.goal else (None, ())
        to_trap = self._route_to_trap(search, stuck) if stuck else None
        faults = [self._fault(search, inspector, *found) for found in search.faults.items()]
        self._finish(search, _SAMPLES if route or search.has_steps else 0)
        for found in (route, to_trap):
            search.positions.recent.update(found.positions if found else ())
        start = self._route([])
        picture = with_goals(of_route(start), next(iter(game.goal), None), game.avoid)
        return Playtest(
            route,
            to_trap,
            search.positions.to_mask(),
            traps.positions_in(stuck),
            tuple(sorted(faults, key=lambda fault: len(fault.route.inputs))),
            windows,
            game.steps,
            stopped_early or bool(unchecked),
            _start=start,
            _choices=tuple(game.inputs),
            _goal=self._goal_name,
            _shapes=(picture.goal, picture.avoid),
            _unchecked=tuple(cell.moments[0].position for cell in unchecked),
            _left_at=search.left_at,
        )

    def _explore(self, search: Search, traps: Traps) -> bool:
        """Returns whether it came to an end by itself."""
        has_goal = bool(self.game.goal)
        while True:
            # Once there is a route, some steps are kept for the traps.
            enough, has_dried_up = self.game.steps + (self._limit - self.game.steps) * 0.6, True
            for _ in search.rounds(
                lambda: 1 if search.goal or not has_goal else _PATIENCE_WITHOUT_A_ROUTE
            ):
                self._tick()
                if search.goal and self.game.steps > enough:
                    has_dried_up = False
                    break
            ground = search.new_ground
            for _ in traps.rounds() if has_goal else ():
                self._tick()
            if not search.has_steps or len(search.cells) >= MAX_CELLS:
                return False
            if not has_dried_up or search.new_ground == ground:
                return has_dried_up

    # Making routes of what was found

    def _tidied(self, search: Search, moment: Moment, arrives: Arrives, effort: float) -> Draft:
        inputs = moment.inputs_since()
        draft = Draft(search.first, inputs, arrives, 2 * search.grain + 2)
        if inputs and not draft.repeats:
            raise self._diverged(
                f"{len(inputs):,} inputs that had led to {moment.position} ended otherwise when "
                "they were played again from the start"
            )
        Tidier(draft, search.idle, search.grain, self._tick).tidy(
            int(effort * (12_000 + 16 * len(inputs)))
        )
        return draft

    def _eased(self, search: Search) -> tuple[Route, tuple[Window, ...]]:
        """If the route stays tight, it looks for others that keep clear of the tight places."""
        assert search.goal
        game, effort = self.game, max(self.game.steps // 3, 30_000)
        tests, moment = game.tests, search.goal
        best: tuple[int, Draft, tuple[Window, ...]] | None = None
        try:
            for _ in range(1 + _OTHER_WAYS):
                draft = self._tidied(search, moment, _wins, 2)
                barred, game.tests = game.tests, tests
                timing = Timing(search, draft, self._tick)
                timing.ease(game.steps + 2 * effort)
                windows = timing.windows()
                tightest = min(windows, key=lambda window: window.frames, default=None)
                width = tightest.frames if tightest else TIGHT
                if best is None or width > best[0]:
                    best = width, draft, windows
                if tightest is None or width >= TIGHT or not search.has_steps:
                    break
                game.tests = [
                    (_barrier(timing.flight_at(tightest.frame), search), "death"),
                    *barred,
                ]
                other = self._search(None, game.steps + effort)
                for _ in other.rounds(lambda: 1):
                    self._tick()
                    if other.goal:
                        break
                if other.goal is None:
                    break
                moment = other.goal
        finally:
            game.tests = tests
        assert best
        return self._route(best[1].inputs, best[1], _wins), best[2]

    def _route_to_trap(self, search: Search, traps: list[Cell]) -> Route:
        cells = [cell for cell in traps if cell.stands] or traps
        keys, places = {cell.key for cell in cells}, {cell.key[:2] for cell in cells}

        def is_stuck(play: Play, outcome: Outcome) -> bool:
            place = search.place_of(play.position)
            if outcome or place not in places or search.key_of(play) not in keys:
                return False
            return not cells[0].stands or search.place_of(play.before)[1] == place[1]

        for moment in sorted(
            (m for cell in cells for m in (*cell.moments, *cell.suspects)), key=lambda m: m.frame
        ):
            if is_stuck(search.snapshots.play_of(moment), None):
                draft = self._tidied(search, moment, is_stuck, 1)
                return self._route(draft.inputs, draft, is_stuck)
        return self._route(cells[0].moments[0].inputs_since())

    def _fault(self, search: Search, inspector: Inspector, kind: Hashable, moment: Moment) -> Fault:
        errors = []

        def shows_it(play: Play, outcome: Outcome) -> bool:
            if outcome in ("death", "outside"):
                return False
            found = [play.error] if outcome == "crash" and play.error else inspector.faults_in(play)
            errors[:] = [error for error in found if kind_of(error) == kind]
            return bool(errors)

        if moment.frame == 0 and shows_it(search.first.copy(), None):
            return Fault(errors[0], self._route([]))
        draft = self._tidied(search, moment, shows_it, 1)
        route = self._route(draft.inputs, draft, shows_it)
        return Fault(errors[0], route)

    # Checking that the game repeats

    def _route(
        self, inputs: list[int], draft: Draft | None = None, arrives: Arrives | None = None
    ) -> Route:
        def check(play: Play, outcome: Outcome) -> None:
            if draft and play.position != draft.positions[play.frame]:
                raise self._diverged(
                    f"after {play.frame:,} frames of a route, the player was at "
                    f"{draft.positions[play.frame]} once and at {play.position} another time"
                )
            if play.frame < len(inputs) and outcome:
                raise self._diverged(
                    f"a route met {outcome!r} after {play.frame:,} frames, only once"
                )
            if play.frame == len(inputs) and arrives and not arrives(play, outcome):
                raise self._diverged(
                    f"a route to {play.position} ended otherwise when it was replayed"
                )

        chosen = [self.game.inputs[input] for input in inputs]
        route = play_through(self.game, self._beginning, chosen, check)
        if inputs:
            self._again(lambda: play_through(self.game, self._beginning, chosen, check))
        return route

    def _again(self, replay: Callable[[], object]) -> None:
        """Repeats a replay under the suspicions that the search has raised."""
        for _ in range(3 if random.getstate() != self._random_state else 0):
            replay()
        if self.game.outside.changes():
            steps = self.game.steps
            with self.game.outside.as_it_was():
                replay()
            self.game.steps = steps  # A count that the game keeps was put back too.

    def _finish(self, search: Search, samples: int) -> None:
        self.game.check_sensors()
        self._check_untouched()
        kept = [cell.moments[-1] for cell in search.cells.values() if cell.moments]
        for moment in kept[:: -(len(kept) // samples + 1)] if samples else ():

            def replay(moment: Moment = moment) -> None:
                play = self.game.begin()
                ends = [play.advance(self.game.inputs[input]) for input in moment.inputs_since()]
                if any(ends) or play.position != moment.position:
                    raise self._diverged(
                        f"the same {moment.frame:,} inputs led to {moment.position} once, and ended "
                        f"otherwise, at {play.position}, another time"
                    )

            replay()
            self._again(replay)

    def _check_untouched(self) -> None:
        if values_in(self.game.start, self.game.is_pure) != self._users_values:
            self.game.outside.put_back()
            cause = (
                "A state that cannot change is not copied, so step must not edit its level or world"
                if self.game.is_pure
                else "Its code must reach its parts through self, and not through a global"
            )
            raise ValueError(f"playing has changed the game that was given as the start. {cause}")

    def _diverged(self, how: str) -> ValueError:
        changes = self.game.outside.changes()
        self.game.outside.put_back()
        changes += (
            ["the state of the random module"] if random.getstate() != self._random_state else []
        )
        seen = f" These changed during the search: {', '.join(changes[:8])}." if changes else ""
        return ValueError(f"the game does not repeat: {how}.{seen} {USUAL_CAUSES}")


def _barrier(flight: list[tuple[int, int]], search: Search) -> Callable[[Play], bool]:
    """A test for a box across the middle of a jump, which is as high again as the jump."""
    left, top, width, height = join(*((x, y, 1, 1) for x, y in flight))
    x, y = flight[len(flight) // 2]
    reach = max(
        search.grain,
        max(width, height) // 8,
        *(abs(a[0] - b[0]) for a, b in zip(flight, flight[1:], strict=False)),
    )
    if width >= height // 2:
        left, top, width, height = x - reach, top - height, 2 * reach + 1, 2 * height
    else:
        left, top, width, height = grow((x, y, 1, 1), reach)
    return lambda play: (
        0 <= play.position[0] - left < width and 0 <= play.position[1] - top < height
    )
