"""The search: it takes a state that it has kept, and plays on from there at random."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from random import Random
from typing import Any

from pixcol._base.rects import box_of
from pixcol._base.types import Point
from pixcol.reach._playtest.archive import STATES_A_CELL, Cell, Key, Moment, Snapshots, merged
from pixcol.reach._playtest.faults import Inspector, kind_of
from pixcol.reach._playtest.feature import STILL_FRAMES
from pixcol.reach._playtest.features import Features, Progress
from pixcol.reach._playtest.game import Outcome, Play
from pixcol.reach._playtest.grid import Grid
from pixcol.reach._playtest.inputs import RandomInputs
from pixcol.reach._playtest.points import Points
from pixcol.reach._playtest.schedule import Schedule
from pixcol.reach._region import is_inside

_MAX_CELLS = 250_000  # With their states, they take about 700 MB.
_GOALS = 3
_SHARE_OF_WAITS, _LONGEST_WAIT = 0.1, 400  # and frames, for a platform to come back
_FAMILIAR = 3  # times the visits of the zone where a play began
_WORTH_A_COPY = 24  # frames of replay
_STEPS_A_VALUE = 10  # between two scans for progress, so that those take little of the time
_SPARE_CELLS = 1500  # that progress may add before it is cut back, besides half the places
_ENDLESS_FALL = 1200  # frames
_BELOW_THE_GROUND = 256  # pixels, from which a fall may be endless

Suspects = Callable[[Cell, Moment], object]


class Search:
    def __init__(
        self,
        first: Play,
        key: Callable[[Any], Hashable] | None,
        inspector: Inspector | None,
        rng: Random,
        limit: int,
        diverged: Callable[[str], Exception],
    ) -> None:
        """`limit` is for `game.steps`. Without an inspector, the only faults are crashes."""
        self.first, self.rng, self.limit, self._inspector = first, rng, limit, inspector
        self.game = game = first.game
        self.root = Moment(None, (), first, None)
        self.snapshots = Snapshots(self.root, first, diverged)
        self.cells: dict[Key, Cell] = {}
        self.positions = Points()
        self.goal: Moment | None = None  # the earliest
        self.goals: list[Moment] = []  # a few, taken at random
        self.faults: dict[Hashable, Moment] = {}  # the earliest of each kind
        self.crash: tuple[BaseException, Moment] | None = None  # the first
        self.has_ended = False  # whether any play has come to the goal, a death or a crash
        self.left_at: Point | None = None  # where the player left the default region
        self.new_cells = self.new_ground = 0  # These two only ever grow.
        self.version = 0  # It rises when the cells are no longer those that they were.
        self.grid = grid = Grid(first, limit)
        self._schedule = Schedule(grid.grain, rng)
        self.inputs = RandomInputs(len(game.inputs), rng)
        self._next_scan, self._spare_cells = 0, _SPARE_CELLS
        self._bottomless: set[int] = set()  # columns
        self._lowest = grid.depth(first.position)  # Nothing is kept of a fall below this.
        if game.field:
            left, top, width, height = box_of(game.field.level)
            self._lowest = max(map(grid.depth, ((left, top), (left + width, top + height))))

        self.features = Features(first, grid, key, limit)
        waiting = self.features.learn([self.inputs.make_brisk() for _ in range(4)])
        self._note_faults(first, self.root)
        self.positions.recent.add(first.position)
        self.root.anchor = self._new_cell(self.key_of(first), first)
        self.root.anchor.keep(self.root, rng)
        self._follow(first.copy(), self.root, [grid.idle] * waiting)

    @property
    def can_go_on(self) -> bool:
        return self.game.steps < self.limit and len(self.cells) < _MAX_CELLS

    def rounds(self, patience: Callable[[], float]) -> Iterator[None]:
        """Plays until new cells have dried up, or it cannot go on. Yields after each play."""
        steps, size, ground = self.game.steps, 0, self.new_ground
        yield
        while self.can_go_on:
            now = len(self._schedule.squares)
            if self.new_ground > ground or not size <= now <= size + size // 50:
                steps, size, ground = self.game.steps, now, self.new_ground
            elif self.game.steps - steps > patience() * max(min(200 * now, 3000), 15 * now):
                return
            cell, moment = self._schedule.choose()
            if moment:
                self.play_from(cell, moment)
            yield

    def close(self) -> None:
        """Frees what it has kept. That is full of cycles, so it would wait for the collector."""
        for cell in self.cells.values():
            cell.forget_links()
        self.cells.clear()
        self._schedule.clear()
        self.snapshots.clear()

    # Cells

    def key_of(self, play: Play, way: int = 0) -> Key:
        column, row = self.grid.place_of(play.position)
        progress, _ = self.features.progress_of(play.state)
        return column, row // self.grid.grain if way else row, way, progress

    def _new_cell(self, key: Key, play: Play) -> Cell:
        cell = self.cells[key] = Cell(key)
        cell.stands = not cell.way and self.grid.stands(play)
        self.new_ground += self._schedule.add(cell)
        self.new_cells += 1
        if cell.stands:
            margin = 0 if self.game.field else _BELOW_THE_GROUND
            self._lowest = max(self._lowest, self.grid.depth(play.position) + margin)
        return cell

    def _look_for_progress(self, play: Play, moment: Moment, inputs: list[int]) -> None:
        features = self.features
        self._next_scan = self.game.steps + _STEPS_A_VALUE * features.scan_size
        if not features.scan(play.state):
            return
        base = moment  # The change may have come a little before this play.
        while base.parent and moment.frame - base.frame < 2 * STILL_FRAMES:
            base = base.parent
        if not self._can_afford(base):
            return
        self._study(base, moment.inputs_since(base) + inputs)

    def study_route(self, inputs: list[int]) -> None:
        """A search that was soon over may not have noticed the key that its route picks up."""
        play = self.first.copy()
        for input in inputs[:-1]:
            play.advance(self.game.inputs[input])
        if self.features.scan(play.state):
            self._study(self.root, inputs)

    def _study(self, moment: Moment, inputs: list[int]) -> None:
        features = self.features
        features.study(self.snapshots.play_of(moment), inputs)
        has_more, has_fewer = features.judge()
        if has_fewer:
            self._merge(features.without_the_unwatched)
        if has_more:  # The links may have been made by states that differ in the new feature.
            self.version += 1
            for cell in self.cells.values():
                cell.forget_links()

    def _limit_progress(self) -> None:
        if len(self.cells) > 1.5 * self._schedule.places + self._spare_cells:
            in_use = {cell.progress for cell in self.cells.values()}
            # A trap may lie in one value of a few, such as no shots left. A route seldom does.
            if project := self.features.cut_back(in_use, 8 if self._inspector else 4):
                self._merge(project)
            else:
                self._spare_cells += len(self.cells)

    def _merge(self, project: Callable[[Progress], Progress]) -> None:
        self.cells = merged(self.cells, project, self.rng)
        self._schedule.clear()
        for cell in self.cells.values():
            self._schedule.add(cell)
        self.version += 1

    # Playing

    def _can_afford(self, moment: Moment) -> bool:
        return moment.frame - moment.nearest_snapshot().frame <= self.limit - self.game.steps

    def play_from(self, cell: Cell, moment: Moment, suspects: Suspects | None = None) -> None:
        """With `suspects`, it gives that each state on the way, and stops where it is safe."""
        steps, cells, rng = self.game.steps, self.new_cells, self.rng
        if not self._can_afford(moment):
            self.limit = steps
            return
        play = self.snapshots.play_of(moment)
        if (key := self.key_of(play, cell.way)) != cell.key:  # Progress is now judged otherwise.
            cell.drop(moment)
            cell = self.cells.get(key) or self._new_cell(key, play)
            cell.keep(moment, rng)
            moment.anchor = None
        if not cell.way:
            moment.anchor = cell
        inputs = self.inputs.make(moment.last_input() if moment.parent else None)
        may_wait = cell.stands and self.features.has_clocks
        if may_wait and (suspects or self._schedule.is_held_up) and rng.random() < _SHARE_OF_WAITS:
            inputs[:0] = [self.grid.idle] * rng.randrange(_LONGEST_WAIT)
        # A play that falls back to well-known ground would waste its other steps.
        familiar = math.inf if suspects else _FAMILIAR * (cell.own_zone.visits + 4)
        outcome = self._follow(play, moment, inputs, familiar, suspects)
        self.inputs.note(self.new_cells - cells, self.game.steps - steps)
        if self.game.steps >= self._next_scan and outcome is None:
            self._look_for_progress(play, moment, inputs[: play.frame - moment.frame])
        self._limit_progress()
        self.positions.pack()

    def _follow(
        self,
        play: Play,
        parent: Moment,
        inputs: list[int],
        familiar: float = math.inf,
        suspects: Suspects | None = None,
    ) -> Outcome:
        """Plays the inputs from `parent`, and notes all that happens. This is the inner loop."""
        game, cells, inspector, grid = self.game, self.cells, self._inspector, self.grid
        advance, choices, note_position = play.advance, game.inputs, self.positions.recent.add
        progress_of, random = self.features.progress_of, self.rng.random
        grain, across, down, gravity = grid.grain, grid.across, grid.down, grid.gravity
        anchor, last_place, last_way, zone, outcome = parent.anchor, None, 0, None, None
        y, first_frame, since_parent = play.position[down], play.frame, inputs
        falling = shaft = 0
        for input in inputs:  # A long fall adds to them.
            if game.steps >= self.limit or (outcome := advance(choices[input])):
                break
            position, last_y, y = play.position, y, play.position[down]
            note_position(position)
            if inspector and (faults := inspector.faults_in(play)):
                self._note(faults, Moment(parent, since_parent, play, anchor))
                if inspector.is_inside(play):  # To be stuck there is that fault, and no trap.
                    continue
            way = (y > last_y) - (y < last_y)
            if way == gravity != 0 and y * gravity > self._lowest:
                # There is nothing to keep down here, unless the player lands.
                shaft = shaft if falling else position[across] // (4 * grain)
                falling += 1
                if self._is_endless(falling, shaft):
                    outcome = "death"
                    break
                if play.frame - first_frame == len(inputs):
                    inputs.append(input)
                    if since_parent is not inputs:
                        since_parent.append(input)
                continue
            has_turned, last_way, falling = way * last_way < 0 and way != -gravity, way, 0
            if way == 0 or has_turned:
                place = position[across] // grain, y, 0
            else:
                place = position[across] // grain, y // grain, way
            if place == last_place and play.frame % 8:
                continue
            progress, score = progress_of(play.state)
            if (cell := cells.get(key := (*place, progress))) is None:
                cell = self._new_cell(key, play)
                self.inputs.finds[input] += 1
            cell.visits += place != last_place
            last_place = place
            if cell.own_zone is not zone:
                zone = cell.own_zone
                zone.visits += 1
                cell.zone.visits += 1
            if not cell.way and cell is not anchor:
                if anchor:
                    cell.link_from(anchor)
                anchor = cell
            if cell.own_zone.visits > familiar and cell.visits > 1:
                break
            kept, top = len(cell.moments), cell.richest.score if cell.richest else 0
            is_wanted = kept < STATES_A_CELL or score > top or play.frame < cell.moments[0].frame
            if not (is_wanted or suspects or random() < 0.1):
                continue
            moment = Moment(parent, since_parent, play, anchor, score)
            cell.keep(moment, self.rng)
            if game.is_pure:
                self.snapshots.keep(moment, play.copy())
            elif cell.stands and not kept and play.frame - parent.frame > _WORTH_A_COPY:
                self.snapshots.keep(moment, play.copy())  # New ground will soon be tried.
                parent, since_parent = moment, inputs[play.frame - first_frame :]
            if suspects:
                if anchor and anchor.is_safe:
                    break
                suspects(cell, moment)
        if outcome:
            if falling and not is_inside(play.position, game.region):
                self._bottomless.add(shaft)
            self.note_end(outcome, play, Moment(parent, since_parent, play, anchor))
        return outcome

    def _is_endless(self, frames: int, shaft: int) -> bool:
        """Whether a fall below all known ground is a death, where no level or region says so."""
        if self.game.field or self.game.has_region:
            return False
        if frames > _ENDLESS_FALL:
            self._bottomless.add(shaft)
        return frames > _ENDLESS_FALL or (frames == 1 and shaft in self._bottomless)

    def note_end(self, outcome: Outcome, play: Play, moment: Moment) -> None:
        if outcome == "outside":
            self.left_at = self.left_at or play.position
            return
        self.has_ended = True
        if moment.anchor:
            moment.anchor.make_safe()  # A crash is reported as a fault, and not also as a trap.
            moment.anchor.wins |= outcome == "goal"
        if outcome == "goal":
            self.positions.recent.add(play.position)
            self._note_faults(play, moment)
            at = self.rng.randrange(_GOALS)
            self.goals[at : at + 1] = [moment]
            if self.goal is None or moment.frame < self.goal.frame:
                self.goal = moment
        elif play.error:
            self.crash = self.crash or (play.error, moment)
            self._note([play.error], moment)

    def _note_faults(self, play: Play, moment: Moment) -> None:
        self._note(self._inspector.faults_in(play) if self._inspector else [], moment)

    def _note(self, faults: Sequence[BaseException], moment: Moment) -> None:
        for kind in map(kind_of, faults):
            if kind not in self.faults or moment.frame < self.faults[kind].frame:
                self.faults[kind] = moment
