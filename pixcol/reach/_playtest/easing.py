"""Eases a route, so that its narrowest window tells of the level and not of the search."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby, pairwise

from pixcol._base.rects import grow, join
from pixcol._base.types import Point
from pixcol.reach._playtest.draft import Draft, Edit, changes_in
from pixcol.reach._playtest.game import Play
from pixcol.reach._playtest.grid import Grid
from pixcol.reach._playtest.result import WIDEST_WINDOW
from pixcol.reach._playtest.windows import Timing
from pixcol.reach._region import is_inside

_EASY = 10  # frames. Other inputs are tried for a narrower window.
_NEAR = 60  # frames
_RUN_UP = 16  # frames
_MOST_INPUTS = 16


def ease(draft: Draft, timing: Timing, grid: Grid, limit: int) -> None:
    _wait_before_run_ups(draft, grid)
    frame = 0
    while draft.game.steps < limit:
        frame = next((at for at in changes_in(draft.inputs) if at > frame), 0)
        if not frame:
            return
        if timing.width(frame) < _EASY and (start := _jump_plainly(draft, timing, grid, frame)):
            frame = max(frame, start)
        elif timing.width(frame) < _EASY:
            _try_other_inputs(draft, timing, grid, frame)
        if frame in changes_in(draft.inputs):
            frame = _centre(draft, timing, frame)


def _wait_before_run_ups(draft: Draft, grid: Grid) -> None:
    """A jump from standing at the very edge can come at any time, which hides how tight it is."""
    for take_off in draft.take_offs(draft.positions):
        inputs, positions, stop = draft.inputs, draft.positions, take_off
        while 0 < stop < len(inputs) and positions[stop - 1] == positions[stop]:
            stop -= 1
        landed = _level_since(draft, grid, stop)
        start = max(stop - _RUN_UP, landed + _EASY // 2)  # It must not wait at the other edge.
        choices = draft.game.inputs[:_MOST_INPUTS] if start < stop < take_off else ()
        for running in range(len(choices)):
            play, middle = draft.play_at(start), [grid.idle] * (take_off - stop)
            middle += [running] * (stop - start)
            has_ended = any(play.advance(draft.game.inputs[input]) for input in middle)
            is_there = not has_ended and play.position == positions[stop]
            if is_there and draft.edit(Edit(start, middle, take_off)):
                break


def _level_since(draft: Draft, grid: Grid, frame: int) -> int:
    """The frame from which the player has had the height that it has at `frame`."""
    rows = [position[grid.down] for position in draft.positions[: frame + 1]]
    return next((at + 1 for at in range(frame, -1, -1) if rows[at] != rows[frame]), 0)


def _centre(draft: Draft, timing: Timing, frame: int) -> int:
    """Puts a change in the middle of its window. Returns its frame afterwards."""
    earlier, later = timing.leeway(frame)
    shift, count = int((later - earlier) / 2), len(changes_in(draft.inputs))
    if earlier + 1 + later == WIDEST_WINDOW:  # It may have no end, and waiting longer is no use.
        room = _EASY // 2
        shift = max(room - earlier, 0) * (earlier < frame) - max(room - later, 0)
    for by in filter(None, (shift, int(shift / 2))):
        for edit in timing.shifted(frame, by):
            if len(changes_in(edit.applied_to(draft.inputs))) == count and draft.edit(edit):
                return frame + by
    return frame


def _try_other_inputs(draft: Draft, timing: Timing, grid: Grid, frame: int) -> None:
    """A route that was tidied for speed may have cut a jump short, or let go of a direction."""
    first, end = draft.inputs, draft.end_of_run(frame)
    best, widest = first, _narrowest(draft, timing, frame, frame + _NEAR)
    edits = [Edit(end, [first[frame]] * more, end + more) for more in (30, 12, 4)]
    others = range(min(len(draft.game.inputs), _MOST_INPUTS))
    edits += [Edit(frame, [input] * (end - frame), end) for input in others if input != grid.idle]
    for edit in edits:
        inputs = edit.applied_to(first)
        if widest < _EASY and inputs != first:
            has_arrived = draft.edit(Edit(frame, inputs[frame:], len(draft.inputs)))
            if has_arrived and (width := _narrowest(draft, timing, frame, frame + _NEAR)) > widest:
                best, widest = draft.inputs, width
    if draft.inputs != best:
        draft.reset(best)


def _jump_plainly(draft: Draft, timing: Timing, grid: Grid, frame: int) -> int | None:
    """Tries a run-up and one held jump in place of a tight stretch. Returns its take-off frame."""
    first, positions = draft.inputs, draft.positions
    start, end = timing.span_of(frame)
    start = max(start - _NEAR // 2, _level_since(draft, grid, start))
    narrowest = _narrowest(draft, timing, start, end)
    way = 1 if positions[end][grid.across] > positions[start][grid.across] else -1
    gains = {}  # how far each input goes that way, by whether it rises
    for input, choice in enumerate(draft.game.inputs[:_MOST_INPUTS]):
        play = draft.play_at(start)
        if not any(play.advance(choice) for _ in range(4)):
            rises = grid.depth(play.position) < grid.depth(positions[start])
            gains[rises, input] = way * play.position[grid.across]
    running, jumping = (
        max((key for key in gains if key[0] == rises), key=gains.__getitem__, default=(0, None))[1]
        for rises in (False, True)
    )
    if running is None or jumping is None:
        return None
    flights, run_up = {}, draft.play_at(start)
    for frames in range(1, 2 * _NEAR):
        if run_up.advance(draft.game.inputs[running]) or not grid.is_level(run_up):
            break
        if flight := _flight(draft, timing, run_up.copy(), (jumping, running), end):
            flights[frames] = flight
    spells = groupby(range(2 * _NEAR), flights.__contains__)
    longest = max(([*spell] for lands, spell in spells if lands), key=len, default=[])
    for frames in longest[len(longest) // 2 :][:3] if len(longest) > narrowest else ():
        inputs, joins = [running] * frames + flights[frames][0], flights[frames][1]
        for waiting in sorted({0, max(joins - start - len(inputs), 0)}):  # to keep in time
            if draft.edit(Edit(start, [grid.idle] * waiting + inputs, joins)):
                if _narrowest(draft, timing, start, start + waiting + len(inputs)) > narrowest:
                    return start + waiting + frames
                draft.reset(first)
    return None


def _flight(
    draft: Draft, timing: Timing, play: Play, held: tuple[int, int], end: int
) -> tuple[list[int], int] | None:
    """Holds one input until it lands, and the other until it meets the route at `end` or later."""
    inputs, has_landed = list[int](), False
    later = {at: frame for frame, at in enumerate(draft.positions[end : end + 2 * _NEAR], end)}
    while len(inputs) < 2 * _NEAR:
        inputs.append(held[has_landed])
        outcome = play.advance(draft.game.inputs[inputs[-1]])
        if outcome:
            return (inputs, len(draft.inputs)) if outcome == "goal" else None
        if len(inputs) > 2 and timing.has_foothold(play):
            has_landed, (x, y) = True, play.position
            near = (x, y), (x + 1, y), (x - 1, y)
            if joins := next(filter(None, map(later.get, near)), None):
                return inputs, joins
        elif has_landed:
            break
    return None


def _narrowest(draft: Draft, timing: Timing, start: int, end: int) -> int:
    near = (at for at in changes_in(draft.inputs) if start <= at <= end)
    return min(map(timing.width, near), default=WIDEST_WINDOW)


def barrier(flight: list[Point], grain: int) -> Callable[[Play], bool]:
    """A test for a box across the middle of a jump, with which to look for another way."""
    _, top, width, height = join(*((x, y, 1, 1) for x, y in flight))
    x, y = flight[len(flight) // 2]
    speed = max((abs(a[0] - b[0]) for a, b in pairwise(flight)), default=0)
    reach = max(grain, speed, max(width, height) // 8)
    if 2 * width >= height:
        box = x - reach, top - height, 2 * reach + 1, 2 * height
    else:
        box = grow((x, y, 1, 1), reach)
    return lambda play: is_inside(play.position, box)
