"""The search: it takes a state that it has kept, and plays on from there at random."""

from __future__ import annotations

import heapq
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count
from random import Random
from typing import Any

from pixcol._base.rects import box_of
from pixcol._base.types import Point
from pixcol.reach._playtest.archive import Cell, Key, Moment, Snapshots, Zone, merged
from pixcol.reach._playtest.faults import Inspector, kind_of
from pixcol.reach._playtest.features import IDLE_FRAMES, Features, Progress
from pixcol.reach._playtest.game import Game, Outcome, Play
from pixcol.reach._playtest.points import Points

MAX_CELLS = 250_000
_STATES_A_CELL = 8
_ZONE = 4  # cells across
_LONGEST_HOLDS = 2, 4, 8, 16, 32, 64  # frames
_ENDLESS_FALL = 1200  # frames
_IDLE_AT_FIRST = 2400  # frames, to see what moves by itself
_BELOW_THE_LOWEST = 256  # pixels
P = dict(zone=0.3, visit=0.3, air=3, holds=5, rand=0.15, best=0.4, later=3, scan=4)


class Search:
    def __init__(
        self,
        game: Game,
        key: Callable[[Any], Hashable] | None,
        inspector: Inspector | None,
        rng: Random,
        diverged: Callable[[str], Exception],
    ) -> None:
        """Without an inspector, it looks for no faults, and an exception in `step` is raised."""
        self.game, self.rng, self._inspector, self._key = game, rng, inspector, key
        self.limit = 0  # on `game.steps`
        self.first = first = game.begin()
        self.root = Moment(None, (), first, None)
        self.snapshots = Snapshots(self.root, first, diverged)
        self.cells: dict[Key, Cell] = {}
        self.positions = Points()
        self.goal: Moment | None = None  # the earliest
        self.faults: dict[Hashable, Moment] = {}  # the earliest of each kind
        self.crash: tuple[BaseException, Moment] | None = None
        self.left_at: Point | None = None  # where the player left the default region
        self.new_cells = self.new_ground = 0  # These two only ever grow.
        self.version = 0  # It rises when the cells are no longer those that they were.
        self._is_sideways = bool(game.down and game.down[0])
        self._gravity = sum(game.down or (0, 0))
        self._lowest = self._depth(first.position) + _BELOW_THE_LOWEST
        if game.field:
            left, top, width, height = box_of(game.field.level)
            corners = (left, top), (left + width, top + height)
            self._lowest = max(map(self._depth, (*corners, first.position)))
        self._bottomless: set[int] = set()  # columns
        self._zones: dict[Point, Zone] = {}
        self._variants: Counter[tuple[int, int, int]] = Counter()
        self._most_progress: dict[tuple[int, int, int], int] = {}
        self._queue: list[tuple[float, int, Cell]] = []
        self._all: list[Cell] = []
        self._serial = count()
        self._yields = {hold: [1.0, 1.0] for hold in _LONGEST_HOLDS}  # new cells, and steps
        self._next_scan, self._cell_budget = 0, 4000

    def _depth(self, position: Point) -> int:
        return position[not self._is_sideways] * self._gravity

    @property
    def has_steps(self) -> bool:
        return self.game.steps < self.limit

    # Getting to know the game

    def begin(self) -> None:
        """Finds the input that does nothing, the size of a cell, and the first features."""
        inputs, moves, speeds, errors = self.game.inputs, [], [], []
        for index in range(min(len(inputs), 32)):
            play, moved = self.first.copy(), 0
            for _ in range(min(12, self.limit - self.game.steps)):
                if play.advance(inputs[index]):
                    errors += [play.error] if play.error and play.frame == 1 else []
                    moved += 1
                    break
                speed = max(abs(play.position[i] - play.before[i]) for i in (0, 1))
                speeds, moved = [*speeds, speed] if speed else speeds, moved + speed
            moves.append(moved)
        if len(errors) == len(moves):  # It cannot be played at all, as when `step` is misspelt.
            raise errors[0]
        self.idle = min(range(len(moves)), key=lambda i: (moves[i], _size_of(inputs[i])))
        collider = self.first.collider
        self.grain = max(min(collider.width, 2 * collider.height) // 2, 1)
        if collider.count() == 1 and self.game.field is None and speeds:  # The shape is unknown.
            self.grain = statistics.median_low(speeds)
        self.features = Features(self.first, self.grain, self._key)
        frames = min(_IDLE_AT_FIRST, (self.limit - self.game.steps) // 8)
        self.features.find_clocks(self.first.copy(), inputs[self.idle], frames)
        plays = [
            self._random_inputs(12, 8, shortest=4) + [self.idle] * IDLE_FRAMES for _ in range(4)
        ]
        for scanned in plays[:3]:
            play = self.first.copy()
            for frame, input in enumerate(scanned[: min(100, self.limit - self.game.steps)]):
                if play.advance(inputs[input]):
                    break
                if frame % 24 == 5:
                    self.features.scan(play.state)
        for played in plays:
            self._study(self.first.copy(), played)
        self.features.judge()
        self.note_faults(self.first, self.root)
        self.positions.recent.add(self.first.position)
        self.root.anchor = self._cell_of(self.first)
        self.root.anchor.moments.append(self.root)

    def _study(self, play: Play, inputs: list[int]) -> None:
        inputs = inputs[: max(self.limit - self.game.steps, 0)]
        active = max((at + 1 for at, input in enumerate(inputs) if input != self.idle), default=0)
        self.features.study(play, inputs, len(inputs) - active)

    def _look_for_progress(self, play: Play, moment: Moment, inputs: list[int]) -> None:
        features = self.features
        self._next_scan = self.game.steps + P["scan"] * features.scan_size
        if not features.scan(play.state):
            return
        # The change may have come a little before this play.
        base = moment
        while base.parent and moment.frame - base.frame < 100:
            base = base.parent
        played = moment.inputs_since(base) + inputs[: play.frame - moment.frame]
        self._study(self.snapshots.play_of(base), played + [self.idle] * IDLE_FRAMES)
        has_more, has_fewer = features.judge()
        if has_fewer:
            self._merge(features.without_the_unwatched)
        if has_more:  # The links may have been made by states that differ in the new feature.
            self.version += 1
            for cell in self.cells.values():
                cell.forget_links()
                for kept in cell.moments:
                    kept.anchor = None

    def _merge(self, project: Callable[[Progress], Progress]) -> None:
        self.cells = merged(self.cells, project)
        self._all = [*self.cells.values()]
        self._variants = Counter(key[:3] for key in self.cells)
        self._queue = sorted((self._cost(cell), next(self._serial), cell) for cell in self._all)
        self.version += 1

    def _limit_progress(self) -> None:
        if len(self.cells) > 2 * len(self._variants) + self._cell_budget:
            if project := self.features.cut_back({key[3] for key in self.cells}):
                self._merge(project)
            else:
                self._cell_budget += len(self.cells)

    # Cells

    def place_of(self, position: Point) -> Point:
        """The column and the row of a level cell."""
        x, y = position[::-1] if self._is_sideways else position
        return x // self.grain, y

    @staticmethod
    def stands(play: Play) -> bool:
        """Without a field, it can tell only that the player keeps its height."""
        if (field := play.field) is None:
            return play.position[1] == play.before[1]
        return not (field.down and field.can_step(play.position, field.down))

    def key_of(self, play: Play, way: int = 0) -> Key:
        (column, y), (progress, _) = (
            self.place_of(play.position),
            self.features.progress_of(play.state),
        )
        return column, y // self.grain if way else y, way, progress

    def _cell_of(self, play: Play, way: int = 0) -> Cell:
        key = self.key_of(play, way)
        return self.cells.get(key) or self._new_cell(key, play)

    def _new_cell(self, key: Key, play: Play) -> Cell:
        place, (x, y), size = key[:3], play.position, _ZONE * self.grain
        zone = self._zones.setdefault((x // size, y // size), Zone())
        stands = key[2] == 0 and self.stands(play)
        # Where there are several kinds of progress, the first and the furthest on come first.
        weight = 1 if stands else P["air"]
        self._variants[place] += 1
        if len(key[3]) > self._most_progress.get(place, -1):
            self._most_progress[place] = len(key[3])
        else:
            weight *= min(self._variants[place], P["later"])
        cell = self.cells[key] = Cell(key, zone, weight, stands)
        self._all.append(cell)
        heapq.heappush(self._queue, (self._cost(cell), next(self._serial), cell))
        self.new_cells += 1
        self.new_ground += stands and self._variants[place] == 1
        if stands:
            self._lowest = max(
                self._lowest, self._depth(play.position) + _BELOW_THE_LOWEST * (not self.game.field)
            )
        return cell

    def _cost(self, cell: Cell) -> float:
        return (
            1 + cell.tries + P["visit"] * cell.visits + P["zone"] * cell.zone.tries
        ) * cell.weight

    def _choose(self) -> Cell:
        """The cell that has been tried least. Now and then any, since new cells may never end."""
        if self.rng.random() < P["rand"]:
            return self._all[int(len(self._all) * self.rng.random() ** 2)]
        while True:
            listed, _, cell = self._queue[0]
            if (cost := self._cost(cell)) <= listed:
                return cell
            heapq.heapreplace(self._queue, (cost * 1.0, next(self._serial), cell))

    def try_a_cell(self) -> None:
        cell = self._choose()
        cell.tries += 1
        cell.zone.tries += 1
        if cell.moments:
            is_best = self.rng.random() < P["best"]
            self.play_from(cell, cell.moments[0] if is_best else self.rng.choice(cell.moments))

    # Playing

    def _random_inputs(self, longest: int, holds: int, shortest: int = 1) -> list[int]:
        random, choices, inputs = self.rng.random, len(self.game.inputs), []
        for _ in range(holds):
            inputs += [int(random() * choices)] * (
                shortest + int(random() * (longest - shortest + 1))
            )
        return inputs

    def random_play(self) -> tuple[int, list[int]]:
        """How long to hold an input depends on the game, so it favours what has found most."""
        weights = [found / steps for found, steps in self._yields.values()]
        least = max(weights) / 8
        (longest,) = self.rng.choices(_LONGEST_HOLDS, [max(weight, least) for weight in weights])
        return longest, self._random_inputs(longest, P["holds"] + (longest < 8) * 3)

    def play_from(
        self, cell: Cell, moment: Moment, suspects: Callable[[Cell, Moment], object] | None = None
    ) -> None:
        """With `suspects`, it gives that each state on the way, and stops where it is safe."""
        steps, cells = self.game.steps, self.new_cells
        if moment.snapshot is None and moment.frame > self.limit - steps:
            base = moment
            while base.snapshot is None and base.parent:
                base = base.parent
            if moment.frame - base.frame > self.limit - steps:
                self.limit = steps
                return
        play = self.snapshots.play_of(moment)
        if (key := self.key_of(play, cell.key[2])) != cell.key:  # Progress is now judged otherwise.
            for kept in (cell.moments, cell.suspects):
                kept[:] = [other for other in kept if other is not moment]
            cell = self.cells.get(key) or self._new_cell(key, play)
            self._keep(cell.moments, moment)
            moment.anchor = None
        if cell.key[2] == 0:
            moment.anchor = cell
        longest, inputs = self.random_play()
        outcome = self.follow(play, moment, inputs, suspects)
        tally = self._yields[longest]
        tally[0] = tally[0] * 0.99 + self.new_cells - cells + 0.01
        tally[1] = tally[1] * 0.99 + self.game.steps - steps + 20
        if self.game.steps >= self._next_scan and outcome is None and self.has_steps:
            self._look_for_progress(play, moment, inputs)
        self._limit_progress()
        self.positions.pack()

    def follow(
        self,
        play: Play,
        parent: Moment,
        inputs: list[int],
        suspects: Callable[[Cell, Moment], object] | None = None,
    ) -> Outcome:
        """Plays the inputs from `parent`, and notes all that happens. This is the inner loop."""
        game, cells, grain, inspector = self.game, self.cells, self.grain, self._inspector
        advance, choices, note_position = play.advance, game.inputs, self.positions.recent.add
        progress_of, random, gravity = self.features.progress_of, self.rng.random, self._gravity
        across, down = (1, 0) if self._is_sideways else (0, 1)
        anchor, last_place, last_way, falling = parent.anchor, None, 0, 0
        y, outcome, left = play.position[down], None, self.limit - game.steps
        del inputs[max(left, 0) :]
        for input in inputs:  # A long fall adds to them.
            if outcome := advance(choices[input]):
                break
            position, last_y = play.position, y
            note_position(position)
            if inspector and (faults := inspector.faults_in(play)):
                self._note(faults, Moment(parent, inputs, play, anchor))
            y = position[down]
            way = (y > last_y) - (y < last_y)
            if way == gravity != 0 and y * gravity > self._lowest:
                # There is nothing to keep down here, unless the player lands.
                falling, column = falling + 1, position[across] // (_ZONE * grain)
                if not (game.field or game.has_region):
                    if falling > (60 if column in self._bottomless else _ENDLESS_FALL):
                        self._bottomless.add(column)
                        outcome = "death"
                        break
                if play.frame - parent.frame == len(inputs) < left:
                    inputs.append(input)
                continue
            has_turned, last_way, falling = way * last_way < 0 and way != -gravity, way, 0
            if way == 0 or has_turned:
                place = position[across] // grain, y, 0
            else:
                place = position[across] // grain, y // grain, way
            if place == last_place and play.frame & 7:
                continue
            progress, score = progress_of(play.state)
            key = (*place, progress)
            cell = cells.get(key) or self._new_cell(key, play)
            cell.visits += place != last_place
            last_place = place
            if place[2] == 0 and cell is not anchor:
                if anchor:
                    cell.link_from(anchor)
                anchor = cell
            moments = cell.moments
            is_best = not moments or (score, -play.frame) > (moments[0].score, -moments[0].frame)
            if is_best or suspects or len(moments) < _STATES_A_CELL or random() < 0.1:
                moment = Moment(parent, inputs, play, anchor)
                moment.score = score
                if game.is_pure:
                    self.snapshots.keep(moment, play.copy())
                if is_best and moments and score > moments[0].score:
                    cell.tries, cell.visits = cell.tries // 2, cell.visits // 2
                    heapq.heappush(self._queue, (self._cost(cell), next(self._serial), cell))
                self._keep(moments, moment, is_best)
                if suspects:
                    if anchor and anchor.is_safe:
                        break
                    suspects(cell, moment)
        if outcome:
            self._end(outcome, play, Moment(parent, inputs, play, anchor))
        return outcome

    def _keep(self, moments: list[Moment], moment: Moment, is_best: bool = False) -> None:
        if len(moments) < _STATES_A_CELL:
            moments.insert(0 if is_best else len(moments), moment)
        else:
            moments[0 if is_best else 1 + int(self.rng.random() * (_STATES_A_CELL - 1))] = moment

    def _end(self, outcome: Outcome, play: Play, moment: Moment) -> None:
        if outcome == "outside":
            self.left_at = self.left_at or play.position
            return
        if moment.anchor:
            moment.anchor.make_safe()  # A crash is reported as a fault, and not also as a trap.
        if outcome == "goal":
            self.positions.recent.add(play.position)
            if moment.anchor:
                moment.anchor.wins = True
            self.note_faults(play, moment)
            if self.goal is None or moment.frame < self.goal.frame:
                self.goal = moment
        elif outcome == "crash":
            assert play.error
            self.crash = self.crash or (play.error, moment)
            self._note([play.error], moment)

    def note_faults(self, play: Play, moment: Moment) -> None:
        self._note(self._inspector.faults_in(play) if self._inspector else [], moment)

    def _note(self, faults: Sequence[BaseException], moment: Moment) -> None:
        for kind in map(kind_of, faults):
            if kind not in self.faults or moment.frame < self.faults[kind].frame:
                self.faults[kind] = moment

    def rounds(self, patience: Callable[[], float]) -> Iterator[None]:
        """Plays until new cells have dried up, or the steps have run out. Yields after each play."""
        steps, cells, ground = self.game.steps, self.new_cells, self.new_ground
        while self.has_steps and len(self.cells) < MAX_CELLS:
            if self.new_ground > ground or self.new_cells - cells > len(self.cells) // 100:
                steps, cells, ground = self.game.steps, self.new_cells, self.new_ground
            elif self.game.steps - steps > patience() * max(3000, 20 * len(self.cells)):
                return
            self.try_a_cell()
            yield


def _size_of(input: Any) -> int:
    """How many buttons it seems to press."""
    if isinstance(input, dict):
        input = [*input.values()]
    if isinstance(input, tuple | list | set | frozenset):
        return sum(map(_size_of, input))
    return (
        int(bool(input))
        if isinstance(input, int | float | str) or input is None or hasattr(input, "value")
        else 1
    )
