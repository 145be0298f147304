"""Runs a playtest, or a search for one route, from beginning to end."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from random import Random
from typing import Any, TypeAlias

from pixcol import Mask
from pixcol._base.checks import integer
from pixcol._base.errors import Message, Option, add_note, message_of
from pixcol._base.progress import Progress, reporting
from pixcol.reach._pictures import of_route, with_goals
from pixcol.reach._playtest.audit import late_states
from pixcol.reach._playtest.draft import wins
from pixcol.reach._playtest.faults import Inspector
from pixcol.reach._playtest.game import Game, Play
from pixcol.reach._playtest.repeats import Watch
from pixcol.reach._playtest.result import Playtest, not_found
from pixcol.reach._playtest.routes import Routes
from pixcol.reach._playtest.search import Search
from pixcol.reach._playtest.source import as_source
from pixcol.reach._playtest.traps import Traps
from pixcol.reach._route import Route
from pixcol.reach._undecided import Undecided

Key: TypeAlias = Callable[[Any], Hashable] | None

MAX_STEPS = 3_000_000
_PATIENCE_WITHOUT_A_ROUTE = 5  # times that with one
_BEFORE_THE_EXACT_SEARCH = 100_000  # steps
_SHARE_FOR_TRAPS = 0.4  # of the steps that are left, once there is a route


@contextmanager
def session(
    game: Game, key: Key, max_steps: int, seed: int, progress: Progress
) -> Iterator[Session]:
    limit = integer(max_steps, "max_steps", 1, 1 << 62)
    if not (key is None or callable(key)):
        raise TypeError(f"key must be a function of the game, not {key!r:.80}")
    rng = Random(integer(seed, "seed", 0, 1 << 64))
    with reporting(progress, limit, "steps", is_limit=True) as show, ExitStack() as at_the_end:
        game.show = lambda: show(min(game.steps, limit))
        yield Session(game, key, limit, rng, at_the_end)
        game.show()


class Session:
    def __init__(
        self, game: Game, key: Key, limit: int, rng: Random, at_the_end: ExitStack
    ) -> None:
        self._game, self._key, self._limit, self._rng = game, key, limit, rng
        self._watch, self._at_the_end = Watch(game), at_the_end.callback
        self._at_the_end(self._watch.finish)
        self._watch.check_function(key)
        self._routes = Routes(game, self._watch)
        names = (repr(part) if isinstance(part, str) else "the goal" for part in game.goal)
        self._goal_name = next(names, None)
        first = game.begin()
        if game.finder.has_own_field and game.field and game.field.blocked(first.position):
            raise ValueError(
                f"the start {first.position} is blocked; use field.nearest_free to find a free "
                "position"
            )
        if (outcome := first.outcome()) == "death":
            raise ValueError(
                Message(
                    f"the start {first.position} is already a death: it meets ",
                    Option("avoid", text="avoid"),
                    ", or lies outside ",
                    Option("region", text="the region"),
                )
            )
        self._has_won = outcome == "goal"

    def _search(self, inspector: Inspector | None, limit: int, first: Play | None = None) -> Search:
        first = first or self._game.begin()
        search = Search(first, self._key, inspector, self._rng, limit, self._watch.diverged)
        self._at_the_end(search.close)
        self._watch.check_untouched()
        return search

    def _rounds(self, search: Search, patience: int) -> Iterator[None]:
        """The patience is for as long as no route has been found."""
        return search.rounds(lambda: 1 if search.goal or not self._game.goal else patience)

    def _check(self) -> None:
        self._game.check_sensors()
        self._game.check_areas()
        self._watch.check_untouched()

    def find_route(self, exactly: Callable[[], Route | None] | None) -> Route | None:
        """`exactly` is the exact search, which is tried if random play does not soon succeed."""
        if self._has_won:
            return self._routes.replayed(None)
        search, refusal = self._search(None, self._limit), Message()
        if exactly:
            search.limit = min(self._limit, _BEFORE_THE_EXACT_SEARCH)
            if route := self._first_route(search, 1):
                return route
            self._watch.check_untouched()
            try:
                return exactly()
            except (Undecided, TypeError, ValueError) as error:
                refusal = Message(". An exact search gave no answer either: ", message_of(error))
            search.limit = self._limit
        if route := self._first_route(search, _PATIENCE_WITHOUT_A_ROUTE):
            return route
        self._check()
        advice = Message(". To search for longer, raise ", Option("max_steps"))
        if search.can_go_on:
            self._routes.check_samples(search)
            self._routes.check_inputs(search)
            advice = Message(". If the game has progress that was missed, give ", Option("key"))
        start, reached = search.root.position, search.positions.to_mask()
        text = not_found(self._goal_name, start, self._game.steps, reached, search.left_at)
        raise Undecided(Message(text, advice, refusal))

    def _first_route(self, search: Search, patience: int) -> Route | None:
        choices = self._game.inputs
        for _ in self._rounds(search, patience):
            if search.crash:
                error, moment = search.crash
                inputs = [choices[input] for input in moment.inputs_since()]
                add_note(error, f"The inputs were {as_source(inputs, choices)}")
                raise error
            if search.goal:
                search.study_route(search.goal.inputs_since())
                route = self._routes.replayed(self._routes.tidied(search, search.goal, wins))
                self._check()
                return route
        return None

    def playtest(self, check: Callable[[Any], object] | None) -> Playtest:
        if not (check is None or callable(check)):
            raise TypeError(f"check must be a function of the game, not {check!r:.80}")
        self._watch.check_function(check)
        game, routes, inspector = self._game, self._routes, Inspector(self._game.begin(), check)
        search = self._search(inspector, self._limit)
        traps = Traps(search)
        if self._has_won:
            search.goal = search.root
        is_done = self._has_won or self._explore(search, traps)
        stuck = traps.verdict()[0] if game.goal and not self._has_won else []
        self._check()
        if search.can_go_on and not (search.goal or search.faults):
            routes.check_inputs(search)
        if search.goal or search.can_go_on:
            routes.check_samples(search)
        to_trap, trapped = (
            routes.to_trap(search, stuck) if stuck else None,
            traps.positions_in(stuck),
        )
        if search.goal and is_done and not (stuck or self._has_won):
            to_trap, trapped = self._late_trap(search)
            is_done = search.can_go_on
        route, windows = routes.eased(search, search.goal) if search.goal else (None, ())
        faults = [routes.to_fault(search, inspector, kind) for kind in search.faults]
        for found in filter(None, (route, to_trap)):
            search.positions.recent.update(found.positions)
        start = routes.replayed(None)
        picture = with_goals(of_route(start), next(iter(game.goal), None), game.avoid)
        return Playtest(
            route,
            to_trap,
            search.positions.to_mask().union(trapped),
            trapped,
            tuple(sorted(faults, key=lambda fault: len(fault.route.inputs))),
            windows,
            game.steps,
            not is_done,
            _start=start,
            _choices=tuple(game.inputs),
            _goal=self._goal_name,
            _shapes=(picture.goal, picture.avoid),
            _left_at=search.left_at,
        )

    def _explore(self, search: Search, traps: Traps) -> bool:
        """Returns whether it came to an end by itself."""
        game = self._game
        while True:
            enough, has_dried_up = self._limit - _SHARE_FOR_TRAPS * (self._limit - game.steps), True
            for _ in self._rounds(search, _PATIENCE_WITHOUT_A_ROUTE):
                if search.goal and game.steps > enough:
                    has_dried_up = False
                    break
            ground = search.new_ground
            if game.goal:
                traps.try_to_escape()
            # The way out of a trap may have led to new ground.
            if not (search.can_go_on and has_dried_up and search.new_ground > ground):
                return search.can_go_on and has_dried_up

    def _late_trap(self, search: Search) -> tuple[Route | None, Mask]:
        for moment, play in late_states(search):
            other = self._search(None, self._limit, play)
            rounds = self._rounds(other, _PATIENCE_WITHOUT_A_ROUTE)
            if not any(other.has_ended for _ in rounds) and other.can_go_on:
                return self._routes.to_moment(search, moment), other.positions.to_mask()
        return None, Mask.box(0, 0)
