"""Takes the needless changes of input, and the needless frames, out of a route."""

from __future__ import annotations

from collections.abc import Iterator

from pixcol.reach._playtest.draft import CHANGE, SHORT, Draft, Edit, changes_in
from pixcol.reach._playtest.grid import MOST_INPUTS, Grid


def tidy(draft: Draft, grid: Grid, steps: int, first: int = 0) -> None:
    """From the `first` frame on. It stops when no edit helps, or after about this many steps."""
    end, before = draft.game.steps + steps, None
    while before != draft.inputs:
        before = draft.inputs
        for edits_at in _stretches, _pacing, _fewer_changes, _fewer_frames, _fewer_buttons:
            start = first
            while start < len(draft.inputs):
                for edit in edits_at(draft, grid, start, draft.end_of_run(start)):
                    if draft.game.steps >= end:
                        return
                    if draft.edit(edit, must_gain=True):
                        break
                else:
                    start = draft.end_of_run(start)


def _stretches(draft: Draft, grid: Grid, start: int, end: int) -> Iterator[Edit]:
    """Leaves out what lies between two visits to a place, and any large part of a short route."""
    positions, frames = draft.positions, len(draft.inputs)
    visits = [at for at in range(end + 1, frames) if positions[at] == positions[start]]
    yield from (Edit(start, [], at) for at in visits[-1:])
    if frames < SHORT:
        sizes = (frames // parts for parts in (2, 4, 8))
        yield from (Edit(start, [], start + size) for size in sizes if size > end - start)


def _pacing(draft: Draft, grid: Grid, start: int, end: int) -> Iterator[Edit]:
    """Puts this run and a wait in place of several, so that whatever moves stays in time."""
    input, across = draft.inputs[start], [position[grid.across] for position in draft.positions]
    speed = (across[end] - across[start]) / (end - start)
    for stop in [at for at in changes_in(draft.inputs) if at > end][:6][::-1]:
        frames = round((across[stop] - across[start]) / speed) if speed else 0
        if 0 <= frames < stop - start - CHANGE:
            run, wait = [input] * frames, [grid.idle] * (stop - start - frames)
            yield from (Edit(start, run + wait, stop), Edit(start, wait + run, stop))


def _fewer_changes(draft: Draft, grid: Grid, start: int, end: int) -> Iterator[Edit]:
    """Gives a run to a neighbour, or leaves it out."""
    neighbours = sorted({*draft.inputs[max(start - 1, 0) : start], *draft.inputs[end : end + 1]})
    yield from (Edit(start, [input] * (end - start), end) for input in neighbours)
    yield Edit(start, [], end)


def _fewer_frames(draft: Draft, grid: Grid, start: int, end: int) -> Iterator[Edit]:
    if len(draft.inputs) - start < SHORT:
        cuts = sorted({(end - start) // 2, 1} - {0}, reverse=True)
        yield from (Edit(start, [], start + cut) for cut in cuts)


def _fewer_buttons(draft: Draft, grid: Grid, start: int, end: int) -> Iterator[Edit]:
    held = grid.buttons[draft.inputs[start]]
    fewer = (input for input, count in enumerate(grid.buttons[:MOST_INPUTS]) if count < held)
    yield from (Edit(start, [input] * (end - start), end) for input in fewer)
