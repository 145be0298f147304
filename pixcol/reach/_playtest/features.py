"""Tells progress, such as a key or where a crate stands, from timers, speeds and the like.

Now and then, all of a game's values are compared with those of the start. One that has changed is
a *feature*. It is then followed frame by frame through a few short plays, and judged by those.

A mistake is not fatal. Too much progress only spreads the search thin, and is cut back when it
does. Too little is partly made up for by keeping several states for each place.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias

from pixcol.reach._playtest.feature import STILL_FRAMES, Feature, is_point
from pixcol.reach._playtest.game import Play
from pixcol.reach._playtest.grid import Grid
from pixcol.reach._playtest.values import Path, changed_paths, values_in

# The features that differ from the start, each with its value. The user's `key` is under None.
Progress: TypeAlias = frozenset[tuple[Feature | None, Hashable]]

_LONG_WAIT = 2400  # frames at the start, to see what happens without the player
_LONGEST_EVENT = 900  # frames. What still changes after so long a wait is a clock.
_SURE = 3  # plays in which a feature has changed, after which it stays noise
_MOST_FEATURES = 2000  # in one play


class Features:
    def __init__(
        self, first: Play, grid: Grid, key: Callable[[Any], Hashable] | None, limit: int
    ) -> None:
        self._first, self._game, self._grid, self._key = first, first.game, grid, key
        self._limit, self._rested, self._frames_moved = limit, first.state, 0
        self._first_values = values_in(first.state)
        self._all: dict[Path, Feature] = {}
        self._dropped: set[Path] = set()  # families
        self.watched: list[Feature] = []
        self.judge()

    @property
    def scan_size(self) -> int:
        return len(self._first_values)

    def progress_of(self, state: Any) -> tuple[Progress, int]:
        """Also gives a score, from the progress that is too varied to tell apart, such as coins."""
        values = tuple([read(state) for read in self._readers])
        try:
            return self._known[values]
        except KeyError:
            if len(self._known) > 100_000:
                self._known.clear()
            return self._known.setdefault(values, self._summary(values))
        except TypeError:
            raise TypeError(
                f"key must return something hashable, such as a tuple, not {values[-1]!r:.80}"
            ) from None

    def _summary(self, values: tuple[Any, ...]) -> tuple[Progress, int]:
        pairs = ((one, one.coarse(value)) for one, value in zip(self.watched, values, strict=False))
        score = 0
        for one, value in zip(self._counted, values[len(self.watched) :], strict=False):
            is_count = type(value) is type(one.first) is int
            score += abs(value - one.first) if is_count else value != one.first
        return _progress([*pairs, (None, values[-1])] if self._key else pairs), score

    # Finding and judging features

    def learn(self, plays: list[list[int]]) -> int:
        """Makes a first guess. Returns how long to wait at the start for all that happens once."""
        waiting = self._wait()
        for inputs in plays[1:]:
            play = self._first.copy()
            for frame, input in enumerate(self._affordable(inputs)):
                if play.advance(self._game.inputs[input]):
                    break
                if frame % 16 == 5:
                    self.scan(play.state)
        for inputs in (*plays, [self._grid.idle] * waiting):
            self.study(self._first.copy(), inputs)
        self.judge()
        return waiting

    def _affordable(self, inputs: list[int]) -> list[int]:
        return inputs[: max(self._limit - self._game.steps, 0)]

    def _wait(self) -> int:
        """Looks at the game now and then while the player does nothing, even if that kills it."""
        play, idle = self._first.copy(), self._game.inputs[self._grid.idle]
        frames, has_ended = min(_LONG_WAIT, (self._limit - self._game.steps) // 8), False
        changes: dict[Path, list[int]] = defaultdict(list)
        before, next_look = None, STILL_FRAMES
        while play.frame < frames and not play.error:
            has_ended |= bool(play.advance(idle))
            if play.frame == next_look:
                now = values_in(play.state)
                if before is None:
                    self._rested = play.copy().state
                elif now == before:  # It has no frame counter, nor anything else that moves.
                    break
                for path in changed_paths(before or now, now):
                    changes[path].append(play.frame)
                before, next_look = now, next_look + 7 + next_look // 24
        events = [0]
        for path, times in changes.items():
            feature = self._add(path)
            feature.is_clock = len(times) > 1 and (has_ended or times[-1] > frames // 2)
            events += [] if feature.is_clock else times
        return max(events)

    def _add(self, path: Path) -> Feature:
        self._all[path] = Feature(path, self._first.state, self._rested, self._grid.grain)
        self._all[path].frames_moved = self._frames_moved  # in which it was not seen to change
        return self._all[path]

    def scan(self, state: Any) -> bool:
        """Looks for changes. Returns whether there is one that needs a `study`."""
        needs_study = False
        for path in changed_paths(self._first_values, values_in(state)):
            if (one := self._all.get(path)) is None:
                needs_study = bool(self._add(path))
            elif one.plays < _SURE and not (one.is_clock or one in self.watched):
                needs_study |= one.read(state) != one.first
        return needs_study

    def study(self, play: Play, inputs: list[int]) -> None:
        """Plays the inputs and waits for all to be still, and notes what the features do."""
        unsure = [one for one in self._all.values() if one.plays < _SURE and not one.is_clock]
        followed = [*dict.fromkeys([*self.watched, *unsure[-_MOST_FEATURES:]])]
        rows, moved = [[one.read(play.state) for one in followed]], 0
        busy, has_idled = len(inputs), False  # the last frame in which something happened
        inputs = inputs + [self._grid.idle] * _LONGEST_EVENT
        for frame, input in enumerate(self._affordable(inputs), 1):
            if play.advance(self._game.inputs[input]):
                break
            rows.append([one.read(play.state) for one in followed])
            moved += play.position != play.before
            if rows[-1] != rows[-2]:
                busy = max(busy, frame)
            if has_idled := frame in (len(inputs), busy + STILL_FRAMES):
                break
        self._frames_moved += moved
        for one, values in zip(followed, zip(*rows, strict=True), strict=True):
            one.note(values, inputs[: len(rows) - 1], has_idled, moved)

    def judge(self) -> tuple[bool, bool]:
        """Chooses what to watch. Returns whether any feature was added, and whether any went."""
        before = set(self.watched)
        wanted = [one for one in self._all.values() if one.plays and one.is_progress]
        self.watched = [one for one in wanted if one.family not in self._dropped]
        self._counted = [one for one in wanted if one.family in self._dropped and not one.slides]
        self._readers = [one.read for one in (*self.watched, *self._counted)]
        self._readers += [self._key] if self._key else []
        self.has_clocks = any(one.is_clock for one in self._all.values())
        self._known: dict[tuple[Hashable, ...], tuple[Progress, int]] = {}
        return bool(set(self.watched) - before), bool(before - set(self.watched))

    # Telling fewer states apart

    def cut_back(
        self, in_use: Iterable[Progress], few: int
    ) -> Callable[[Progress], Progress] | None:
        """Coarsens or drops the most varied progress, unless it has only `few` values.

        Returns what that does to a cell's progress.
        """
        variants: dict[Path, set[Hashable]] = {one.family: set() for one in self.watched}
        for progress in in_use:
            for family, seen in variants.items():
                seen.add(
                    frozenset(item for item in progress if item[0] and item[0].family == family)
                )
        family = max(variants, key=lambda family: len(variants[family]), default=())
        if not family or len(variants[family]) <= few:
            return None
        members = [one for one in self.watched if one.family == family]
        if not all(
            one.slides and is_point(one.first) and one.grain <= 8 * self._grid.grain
            for one in members
        ):
            self._dropped.add(family)
            self.judge()
            return self.without_the_unwatched
        for one in members:
            one.grain *= 2
        self.judge()

        def halved(one: Feature | None, value: Any) -> tuple[Feature | None, Hashable]:
            return one, (value[0] // 2, value[1] // 2) if one in members and value else value

        return lambda progress: _progress(halved(*item) for item in progress)

    def without_the_unwatched(self, progress: Progress) -> Progress:
        return frozenset(item for item in progress if not item[0] or item[0] in self.watched)


def _progress(items: Iterable[tuple[Feature | None, Hashable]]) -> Progress:
    return frozenset((one, it) for one, it in items if not one or it != one.coarse(one.first))
