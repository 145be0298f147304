"""Looks for traps that cells cannot show, where time, fuel or ammunition has run out.

Such a state shares its cell with others that can still finish. So this plays for a long time, and
then searches afresh from the very state that it has come to.
"""

from __future__ import annotations

from collections.abc import Iterator

from pixcol.reach._playtest.archive import Moment
from pixcol.reach._playtest.feature import STILL_FRAMES
from pixcol.reach._playtest.game import Play
from pixcol.reach._playtest.search import Search
from pixcol.reach._playtest.values import changed_paths, reader, values_in

_LONG = 3600  # frames, which is a minute
_MISHAPS = 40  # deaths or wins after which a long play goes no further


def late_states(search: Search) -> Iterator[tuple[Moment, Play]]:
    """The end of a long wait, and that of a long spell of play. Each has a frame count of 0."""
    idle = [search.grid.idle] * STILL_FRAMES
    for is_waiting in True, False:
        play, inputs, mishaps = search.first.copy(), list[int](), 0
        while len(inputs) < _LONG and mishaps < _MISHAPS and search.can_go_on:
            more, ahead = idle if is_waiting else search.inputs.make_brisk(), play.copy()
            if not any(ahead.advance(search.game.inputs[input]) for input in more):
                play, inputs = ahead, inputs + more
            elif ahead.error:
                search.note_end("crash", ahead, Moment(search.root, inputs + more, ahead, None))
                break
            else:
                mishaps += _MISHAPS if is_waiting else 1
        if _has_run_on(search, play):
            moment, play.frame = Moment(search.root, inputs, play, None), 0
            yield moment, play


def _has_run_on(search: Search, play: Play) -> bool:
    """Whether some amount that is no part of a cell has changed much since the start."""
    first, now = (values_in(one.state) for one in (search.first, play))
    watched = {feature.path for feature in search.features.watched}
    pairs = (
        (reader(path)(search.first.state), now.get(path))
        for path in changed_paths(first, now)
        if path not in watched
    )
    numbers = (pair for pair in pairs if all(isinstance(it, int | float) for it in pair))
    moves = [*zip(search.first.position, play.position, strict=True)]
    return any(abs(a - b) > 4 and (a, b) not in moves for a, b in numbers)  # type: ignore[operator]
