"""Tells progress, such as a key or where a crate stands, from timers, speeds and the like.

Now and then, all of a game's values are compared with those of the start. One that has changed is
a *feature*. It is then followed frame by frame through a few short plays, each of which ends with
a spell in which the player does nothing, and it is judged by how it behaves there.

A mistake is not fatal. Too much progress only spreads the search thin, and is cut back when it
does. Too little is partly made up for by keeping several states for each place.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby
from typing import Any, TypeAlias

from pixcol.reach._playtest.game import Play
from pixcol.reach._playtest.values import Path, changed_paths, family_of, reader, values_in

# The features that differ from the start, each with its value. The user's `key` is under None.
Progress: TypeAlias = frozenset[tuple["Feature | None", Hashable]]

IDLE_FRAMES = 120
_SURE = (
    3  # A feature is given up once it has changed in this many plays, and still looks like noise.
)
_FEW_VALUES = 4
_MOST_FEATURES = 2000  # in one play


class Feature:
    def __init__(self, path: Path, start: Any, grain: int) -> None:
        self.path, self.read, self.grain = path, reader(path), grain
        self.first = self.read(start)
        if self.first is None and path[-1][0] in ("kind", "named"):
            self.first = 0
        self.is_crate = path[-1][0] == "crate"
        self.values: set[Hashable] = {self.first}
        self.plays = self.changes = self.frames_moved = 0  # The first counts those that changed it.
        self.is_clock = False  # It goes on changing while the player does nothing.
        self.runs = False  # It changes in several frames running.
        self.is_long_timer = False
        self.settled: set[Hashable] = set()  # its values after the player has done nothing
        self._tried: Counter[tuple[Hashable, int]] = Counter()  # by its value, and the input
        self._left: Counter[tuple[Hashable, int]] = Counter()

    def note(self, values: list[Hashable], inputs: Sequence[int], idle: int, moved: int) -> None:
        """`values` has one item more than `inputs`, of which the last `idle` do nothing."""
        changed = [a != b for a, b in zip(values, values[1:], strict=False)]
        self.frames_moved += moved
        for value, input, has_changed in zip(values, inputs, changed, strict=False):
            self._tried[value, input] += 1
            self._left[value, input] += has_changed
        if idle >= IDLE_FRAMES:
            self.settled.add(self.coarse(values[-1]))
        if not any(changed):
            return
        self.plays += 1
        self.changes += sum(changed)
        self.values.update(values)
        spells = groupby(zip(changed, inputs, strict=True))
        longest = max(len([*spell]) for (has_changed, _), spell in spells if has_changed)
        self.runs |= longest >= 3
        late = changed[len(changed) - idle + IDLE_FRAMES // 2 :] if idle >= IDLE_FRAMES else []
        self.is_clock |= sum(late) >= (2 if idle > IDLE_FRAMES else 3)
        # Such as the time for which a door stays open: it starts at nothing, and is set at once.
        is_set = any(
            not a and _is_number(b) and abs(b) > 1 for a, b in zip(values, values[1:], strict=False)
        )  # type: ignore[arg-type]
        self.is_long_timer |= (
            not self.first and is_set and longest >= IDLE_FRAMES // 2 and all(late[:20] or [0])
        )

    @property
    def is_progress(self) -> bool:
        if self.is_crate or self.is_long_timer:
            return True
        if self.is_clock or self._follows_input():
            return False
        if (
            self.runs
        ):  # A crate stays where it was pushed to. A timer runs out, and a camera is busy.
            stays = self.settled - {self.coarse(self.first)}
            return bool(stays) and self.changes < 0.3 * self.frames_moved
        return not (self.plays >= 6 and len(self.values) > 12 and self.changes > 2 * self.plays)

    def _follows_input(self) -> bool:
        """Whether some input changes it at once whatever its value is, as with `facing`."""
        common = {value for (value, _), count in self._tried.items() if count >= 3}
        free = {v for (v, i), n in self._left.items() if n >= max(0.8 * self._tried[v, i], 2)}
        return len(free) > 1 and len(common - free) <= len(free) // 4

    def coarse(self, value: Any) -> Hashable:
        """Places and amounts count as equal if they are close."""
        if self.is_long_timer:
            return bool(value)
        if self.runs or self.is_crate:
            if type(value) is float:
                return int(value / self.grain) if abs(value) < 1e18 else None
            if type(value) is tuple and len(value) == 2 and all(map(_is_number, value)):
                return value[0] // self.grain, value[1] // self.grain
        return value  # type: ignore[no-any-return]


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


class Features:
    def __init__(self, first: Play, grain: int, key: Callable[[Any], Hashable] | None) -> None:
        self._start, self._is_pure = first.state, first.game.is_pure
        self._grain, self._key = grain, key
        self._first_values = values_in(first.state, self._is_pure)
        self._all: dict[Path, Feature] = {}
        self._dropped: set[Path] = set()  # families
        self.watched: list[Feature] = []
        self._counted: list[Feature] = []  # too varied to tell apart, but more of them is better
        self._readers: list[Callable[[Any], Hashable]] = []
        self._known: dict[tuple[Hashable, ...], tuple[Progress, int]] = {}
        self._refresh()

    @property
    def scan_size(self) -> int:
        return len(self._first_values)

    def progress_of(self, state: Any) -> tuple[Progress, int]:
        """Also gives a score, which is how far the state has come."""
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
        items: list[Any] = [(one, value) for one, value in pairs if value != one.coarse(one.first)]
        score = 0
        for one, value in zip(self._counted, values[len(self.watched) :], strict=False):
            is_count = type(value) is type(one.first) is int
            score += abs(value - one.first) if is_count else value != one.first
        return frozenset([*items, (None, values[-1])] if self._key else items), score

    def _refresh(self) -> None:
        self._readers = [one.read for one in (*self.watched, *self._counted)]
        self._readers += [self._key] if self._key else []
        self._known = {}

    def scan(self, state: Any) -> bool:
        """Looks for changes. Returns whether there is one that needs a `study`."""
        needs_study = False
        for path in changed_paths(self._first_values, values_in(state, self._is_pure)):
            if path not in self._all:
                self._all[path] = Feature(path, self._start, self._grain)
                needs_study = True
            elif (one := self._all[path]).plays < _SURE and not (
                one.is_clock or one in self.watched
            ):
                needs_study |= one.read(state) != one.first
        return needs_study

    def find_clocks(self, play: Play, idle: Any, frames: int) -> None:
        """Notes what goes on changing while the player does nothing, even if that kills it."""
        before, changes = self._first_values, Counter[Path]()
        gap, next_look = 7, IDLE_FRAMES // 2
        for frame in range(frames):
            if play.advance(idle) == "crash":
                break
            if frame == next_look:
                now = values_in(play.state, self._is_pure)
                if self._is_pure and now == before:  # It has no frame counter, or anything else.
                    break
                changes.update(() if before is self._first_values else changed_paths(before, now))
                before, next_look, gap = now, frame + gap, gap + 2
        for path in (path for path, count in changes.items() if count > 1):
            self._all[path] = Feature(path, self._start, self._grain)
            self._all[path].is_clock = True

    def study(self, play: Play, inputs: Sequence[int], idle: int) -> None:
        """Plays the inputs, of which the last `idle` do nothing, and notes what the features do."""
        followed = [one for one in self._all.values() if one.plays < _SURE or one in self.watched]
        followed = [one for one in followed if not one.is_clock or one.is_long_timer][
            -_MOST_FEATURES:
        ]
        rows, moved = [[one.read(play.state) for one in followed]], 0
        for input in inputs:
            if play.advance(play.game.inputs[input]):
                break
            rows.append([one.read(play.state) for one in followed])
            moved += play.position != play.before
        played = len(rows) - 1
        for one, values in zip(followed, zip(*rows, strict=True), strict=True):
            one.note([*values], inputs[:played], max(idle - len(inputs) + played, 0), moved)

    def judge(self) -> tuple[bool, bool]:
        """Chooses what to watch. Returns whether any feature was added, and whether any went."""
        before = set(self.watched)
        wanted = [one for one in self._all.values() if one.plays and one.is_progress]
        self.watched = [one for one in wanted if family_of(one.path) not in self._dropped]
        self._counted = [one for one in wanted if one not in self.watched and not one.runs]
        self._refresh()
        return bool(set(self.watched) - before), bool(before - set(self.watched))

    def cut_back(self, in_use: Iterable[Progress]) -> Callable[[Progress], Progress] | None:
        """Tells fewer states apart, by the features that take most values. Returns what that does."""
        variants: dict[Path, set[Hashable]] = defaultdict(set)
        for progress in in_use:
            by_family = defaultdict(list)
            for one, value in progress:
                if one:
                    by_family[family_of(one.path)].append((one, value))
            for family, items in by_family.items():
                variants[family].add(frozenset(items))
        families = [family_of(one.path) for one in self.watched]
        family = max(families, key=lambda family: len(variants[family]), default=None)
        if family is None or len(variants[family]) <= _FEW_VALUES:
            return None
        members = [one for one in self.watched if family_of(one.path) == family]
        if (
            not all(one.runs or one.is_crate for one in members)
            or members[0].grain > 8 * self._grain
        ):
            self._dropped.add(family)
            self.judge()
            return self.without_the_unwatched
        for one in members:
            one.grain *= 2
        self._refresh()

        def halved(one: Feature | None, value: Any) -> Hashable:
            if one in members and type(value) is tuple and all(map(_is_number, value)):
                return tuple(number // 2 for number in value)
            return value  # type: ignore[no-any-return]

        def coarser(progress: Progress) -> Progress:
            items = ((one, halved(one, value)) for one, value in progress)
            return frozenset(
                item for item in items if not item[0] or item[1] != item[0].coarse(item[0].first)
            )

        return coarser

    def without_the_unwatched(self, progress: Progress) -> Progress:
        return frozenset(item for item in progress if not item[0] or item[0] in self.watched)
