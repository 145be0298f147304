"""Makes tidy, replayed routes of the states that a search has found."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from pixcol.reach._playtest.archive import Cell, Moment
from pixcol.reach._playtest.draft import SHORT, Arrives, Draft, changes_in, wins
from pixcol.reach._playtest.easing import ease
from pixcol.reach._playtest.faults import Inspector, kind_of
from pixcol.reach._playtest.gait import Gait
from pixcol.reach._playtest.game import Game, Outcome, Play
from pixcol.reach._playtest.guide import Guide, Heeded, Trace
from pixcol.reach._playtest.planning import Planner
from pixcol.reach._playtest.repeats import Watch
from pixcol.reach._playtest.replay import beginning_of, play_through
from pixcol.reach._playtest.result import Fault, Window
from pixcol.reach._playtest.search import Search
from pixcol.reach._playtest.tidying import tidy
from pixcol.reach._playtest.values import values_in
from pixcol.reach._route import Route

_TO_TIDY = 12_000  # steps, at least
_SAMPLES = 8  # states that are played again from the start, to see that the game repeats


def _straighten(search: Search, draft: Draft) -> tuple[Gait, Heeded]:
    """Returns what it has learned: the player's moves, and the progress that matters."""
    trace = Trace(search, draft.inputs)
    standing = [at for at, frame in enumerate(trace.frames[:-1]) if frame.stands]
    gait = Gait(search.grid, map(draft.play_at, standing[:: len(standing) // 4 + 1]))
    for heeded in (kinds := trace.kinds_of_progress()):
        planner = Planner(search, gait, Guide(trace, heeded), draft.arrives, search.root)
        inputs = planner.plan(len(draft.inputs), persists=heeded is kinds[-1])
        if inputs and draft.reset(inputs):
            break
    most = 5 if len(draft.inputs) < 2 * SHORT else 3  # In a long route, fewer edits work.
    steps = min(_TO_TIDY + 25 * len(changes_in(draft.inputs)) ** 2, most * _TO_TIDY)
    tidy(draft, search.grid, steps)
    return gait, heeded


class Routes:
    def __init__(self, game: Game, watch: Watch) -> None:
        self._game, self._watch = game, watch
        self._beginning = beginning_of(game)

    def _draft(self, search: Search, moment: Moment, arrives: Arrives) -> Draft:
        draft, inputs = Draft(search.first, arrives, search.grid), moment.inputs_since()
        if inputs and not draft.reset(inputs):
            raise self._ended_otherwise(moment)
        return draft

    def tidied(self, search: Search, moment: Moment, arrives: Arrives) -> Draft:
        draft = self._draft(search, moment, arrives)
        if draft.inputs:
            _straighten(search, draft)
        return draft

    def eased(self, search: Search, moment: Moment) -> tuple[Route, tuple[Window, ...]]:
        if not moment.frame:
            return self.replayed(None), ()
        drafts = (self._draft(search, one, wins) for one in (moment, *search.goals))
        eased = ease(search, ((draft, *_straighten(search, draft)) for draft in drafts))
        return self.replayed(eased.draft), eased.windows

    def to_trap(self, search: Search, traps: list[Cell]) -> Route:
        cells, grid = [cell for cell in traps if cell.stands] or traps, search.grid
        keys, places = {cell.key for cell in cells}, {cell.place for cell in cells}

        def is_stuck(play: Play, outcome: Outcome) -> bool:
            is_there = not outcome and grid.place_of(play.position) in places
            return is_there and grid.is_level(play) and search.key_of(play) in keys

        moments = sorted((one for cell in cells for one in cell.moments), key=lambda one: one.frame)
        stuck = (one for one in moments if is_stuck(search.snapshots.play_of(one), None))
        if moment := next(stuck, None):
            return self.replayed(self.tidied(search, moment, is_stuck))
        return self.to_moment(search, moments[0])  # The player bounces, and never keeps its height.

    def to_moment(self, search: Search, last: Moment) -> Route:
        """To that very state, and so with no tidying."""
        return self.replayed(self._draft(search, last, lambda play, _: play.frame == last.frame))

    def to_fault(self, search: Search, inspector: Inspector, kind: Hashable) -> Fault:
        errors: list[BaseException] = []

        def shows_it(play: Play, outcome: Outcome) -> bool:
            if outcome in ("death", "outside"):
                return False
            found = [play.error] if play.error else inspector.faults_in(play)
            errors[:] = [error for error in found if kind_of(error) == kind]
            return bool(errors)

        if shows_it(search.first.copy(), None):
            return Fault(errors[0], self.replayed(None))
        route = self.replayed(self.tidied(search, search.faults[kind], shows_it))
        return Fault(errors[0], route)

    def replayed(self, draft: Draft | None) -> Route:
        """Plays the draft on a fresh copy. With none, the route has no frames."""
        inputs = [self._game.inputs[input] for input in draft.inputs] if draft else []

        def check(play: Play, outcome: Outcome) -> None:
            assert draft
            expected, is_last = draft.positions[play.frame], play.frame == len(inputs)
            if play.position != expected:
                how = f"the player was at {expected} once, and at {play.position} another time"
            elif not draft.arrives(play, outcome) if is_last else outcome:
                how = "it ended once, and went on another time"
            else:
                return
            raise self._watch.diverged(f"after {play.frame:,} frames of a route, {how}")

        replay = partial(play_through, self._game, self._beginning, inputs, check)
        route = replay()
        if inputs:
            self._watch.check_globals(inputs)
            self._watch.again(replay)
        return route

    def check_samples(self, search: Search) -> None:
        """A "not found", or a "no trap", has no route of its own to replay."""

        def replay(moment: Moment) -> None:
            play, choices = self._game.begin(), self._game.inputs
            has_ended = any(play.advance(choices[input]) for input in moment.inputs_since())
            if has_ended or play.position != moment.position:
                raise self._ended_otherwise(moment)

        kept = [cell.moments[-1] for cell in search.cells.values() if cell.moments]
        for moment in kept[:: -(len(kept) // _SAMPLES + 1)]:
            replay(moment)
            self._watch.again(partial(replay, moment))

    def check_inputs(self, search: Search) -> None:
        """A step that drops its input would otherwise show as a level with no route."""
        game, ends = self._game, []
        busy = [input for _ in range(16) for input in search.inputs.make_brisk()]
        for inputs in busy, [search.grid.idle] * len(busy):
            play, path = game.begin(), []
            for input in inputs:
                if play.advance(game.inputs[input]):
                    break
                path.append(play.position)
            ends.append((path, values_in(play.state)))
        is_same = ends[0] == ends[1] and search.positions.to_mask().count() <= len({*path}) + 1
        if len(game.inputs) > 1 and not game.is_plain and is_same and len(path) > 60:
            raise ValueError(
                "no input makes any difference to the game. Does step pass its input on? A game "
                "that reads the keyboard itself needs a step that stands in for that"
            )

    def _ended_otherwise(self, moment: Moment) -> ValueError:
        return self._watch.diverged(
            f"{moment.frame:,} inputs that had led to {moment.position} ended otherwise when they "
            "were played again from the start"
        )
