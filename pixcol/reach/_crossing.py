"""What the player crosses between two frames.

In one frame, `step` may make several moves, look ahead with others, and teleport. Its *way* is the
chain of moves and single steps, each starting where the last ended, that leads to the new position.
Before a teleport, it is the chain to the last place where `step` looked for sensors. All that lies
on the way is crossed.

If the way does not lead from the old position to the new one, the player has *hopped*. `x += 4` may
be a walk or a teleport, and nothing says which. So what lies on the straight line, or on a move
that is no part of the way, is only noted as `hopped(it)`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pixcol._base.attributes import copy_attributes
from pixcol._base.types import Point
from pixcol._core import Field, Move, Rules, line, to_point
from pixcol._model.mask import Mask
from pixcol._model.members import Area
from pixcol._model.obstacles import areas_of
from pixcol._trace.run import Abandoned
from pixcol._trace.stand_ins import DEFAULT_RULE
from pixcol.reach._region import position_of

_AROUND = (0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)
MAX_HOP = 64  # pixels. A longer one is a teleport.
_CELL, _MAX_CELLS = 16, 16  # pixels, and how many cells around a position are worth testing

Question = tuple[Any, ...]
"""A call of a field's method on real numbers: its name, the position, and then the rest."""


class Leg(NamedTuple):
    """A way that the player may have gone: a move, a step, or with no start a free position."""

    start: Any
    end: Any
    field: Any
    move: Any = None


def hopped(mark: Hashable) -> Hashable:
    return "hopped", mark


def way_to(end: Any, legs: Sequence[Leg], start: Any) -> tuple[list[Leg], bool]:
    """The legs that lead to `end`, and whether they begin at `start`.

    A position is any tuple that begins with its x and y.
    """
    ways: dict[Any, tuple[int, list[Leg], bool]] = {start: (-1, [], True)}  # with each one's time
    for time, leg in enumerate(legs):
        if leg.start is not None:
            _, before, is_whole = ways.get(leg.start, (0, [], False))
        elif leg.end in ways:
            continue
        else:  # It was found to be free, so it was stepped to from the latest place beside it.
            x, y, *rest = leg.end
            beside = (ways.get((x + dx, y + dy, *rest)) for dx, dy in _AROUND)
            _, before, is_whole = max(filter(None, beside), default=(0, [], False))
        ways[leg.end] = time, [*before, leg], is_whole
    return ways.get(end, (0, [], False))[1:]


def crossed_by(
    legs: Sequence[Leg],
    start: Any,
    end: Any,
    sensed: Sequence[Any],
    met: Callable[[Leg], frozenset[Any]],
    met_on_line: Callable[[], frozenset[Any]],
) -> tuple[frozenset[Any], bool]:
    """What one frame crossed or hopped, and whether its whole way is known.

    `sensed` has the positions at which `step` has looked for sensors.
    """
    way, is_whole = way_to(end, legs, start)
    if not (is_whole or way[1:] or (way and way[0].start)):
        ways = (way_to(at, legs, start)[0] for at in reversed(sensed))
        way = next(filter(None, ways), []) + way
    crossed = frozenset().union(*map(met, way))
    if is_whole:
        return crossed, True
    return crossed.union(map(hopped, met_on_line().union(*map(met, legs)) - crossed)), False


def is_over(place: Mask | Area, field: Field, position: Point) -> bool:
    is_there = _overlaps(place, field.collider, position)
    return is_there and (isinstance(place, Mask) or can_meet(place, field))


def can_meet(area: Area, field: Field) -> bool:
    """An area meets nothing if it is switched off, is in another room, or is ignored."""
    if not shares_a_room(area, field):
        return False
    return area in areas_of(field) if field._world and area.world else area.enabled


def shares_a_room(area: Area, field: Field) -> bool:
    """An area that is in no world is a mere shape, and so is in every room."""
    if area.world is None:
        return True
    return area.world is field._world if field._world else area.world.level is field.level


def _overlaps(place: Mask | Area, shape: Mask, position: Point) -> bool:
    if isinstance(place, Mask):
        return place.overlaps(shape, position)
    (x, y), (left, top) = position, place.position
    return place.mask.overlaps(shape, (x - left, y - top))


class Places:
    """Goals and deaths that are still shapes. Each has a mark, as a sensor has a name."""

    def __init__(self, marked: Iterable[tuple[Hashable, Mask | Area]] = ()) -> None:
        self.marked = tuple(marked)
        self._near: dict[Hashable, Sequence[tuple[Hashable, Mask | Area]]] = {}

    def near(
        self, field: Field, position: Point, reach: int
    ) -> Sequence[tuple[Hashable, Mask | Area]]:
        """At least those that the collider overlaps within `reach` pixels of the position."""
        if not self.marked or reach > _CELL * _MAX_CELLS:
            return self.marked
        key = field.collider, position[0] // _CELL, position[1] // _CELL, reach // _CELL + 1
        if (near := self._near.get(key)) is None:
            (left, top, width, height), (_, column, row, cells) = field.collider._solid_box(), key
            room = (2 * cells + 1) * _CELL
            box = Mask.box(width + room, height + room)
            corner = left + (column - cells) * _CELL, top + (row - cells) * _CELL
            near = self._near[key] = [it for it in self.marked if _overlaps(it[1], box, corner)]
        return near

    def met_at(self, field: Field, position: Point) -> frozenset[Any]:
        """The sensors' names and the marks."""
        near = self.near(field, position, 0)
        return field.touching(position).union(
            mark for mark, place in near if is_over(place, field, position)
        )

    def between(self, field: Field, start: Point, end: Point) -> frozenset[Any]:
        """What is met on the straight line but not at its ends, if that is short enough to walk."""
        has_any = self.marked or field.level.sensors
        if not has_any or max(abs(end[0] - start[0]), abs(end[1] - start[1])) > MAX_HOP:
            return frozenset()
        met = [self.met_at(field, (x, y)) for x, y in line(start, end).tolist()]
        return frozenset().union(*met) - met[0] - met[-1]

    def move(self, field: Field, position: Point, delta: Any, rule: Any, drop: bool) -> Any:
        """Like `field.move`, but the result's `touched` also has marks."""
        steps = int(abs(delta[0]) + abs(delta[1]))
        near: Sequence[tuple[Hashable, Mask | Area]] = self.marked
        if type(rule) is Rules:
            near = self.near(field, position, steps * _longest_step(rule))
        if not near:
            return field.move(position, delta, rule=rule, drop=drop)
        visited = [position]

        def noting(*arguments: Any) -> Any:
            visited.append(to := rule(*arguments))
            return to

        move = field.move(position, delta, rule=noting, drop=drop)
        del visited[steps + 1 :]  # The last calls only feel for walls.
        marks = {mark for mark, place in near for at in visited if is_over(place, field, at)}
        return _MarkedMove(move, marks) if marks else move


def _longest_step(rule: Rules) -> int:
    shifts = rule.step_down, rule.ceiling_slide, rule.corner_correction, rule.diagonal_slide
    return 1 + max(2 * rule.step_up, *shifts)


class _MarkedMove:
    def __init__(self, move: Any, marks: set[Hashable]) -> None:
        self._move, self.touched = move, move.touched | marks

    def __getattr__(self, name: str) -> Any:
        return getattr(self._move, name)


class WatchedField:
    """Passes for a real field, and notes what it is asked."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._questions: list[Question] = []
        self._legs: list[Leg] = []
        self._sensed: list[Point] = []

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return Field

    def __getattr__(self, name: str) -> Any:
        return getattr(self._field, name)

    def __eq__(self, other: object) -> bool:
        return self._field == other

    def __hash__(self) -> int:
        return hash(self._field)

    def _note(self, name: str, position: Any, *arguments: Any) -> Point:
        at = to_point(position, "position")
        self._questions.append((name, at, *arguments))
        return at

    def blocked(self, position: Any) -> bool:
        at = self._note("blocked", position)
        if not (blocked := self._field.blocked(at)):
            self._legs.append(Leg(None, at, self._field))
        return blocked

    def can_step(self, position: Any, direction: Any) -> bool:
        dx, dy = way = to_point(direction, "direction")
        x, y = at = self._note("can_step", position, way)
        if can_step := self._field.can_step(at, direction):
            self._legs.append(Leg(at, (x + dx, y + dy), self._field))
        return can_step

    def touching(self, position: Any) -> frozenset[str]:
        self._sensed.append(at := self._note("touching", position))
        return self._field.touching(at)

    def sweep(self, start: Any, end: Any) -> Any:
        sweep = self._field.sweep(start, end)
        points = [(x, y) for x, y in line(start, end)[: sweep.steps + 1].tolist()]
        self._legs += (Leg(here, there, self._field) for here, there in pairwise(points))
        return sweep

    def move(
        self, position: Any, delta: Any, *, rule: Any = DEFAULT_RULE, drop: Any = False
    ) -> Any:
        move = self._field.move(position, delta, rule=rule, drop=drop)
        at = to_point(position, "position")
        self._questions.append(("move", at, (delta[0], delta[1]), bool(drop)))
        self._legs.append(Leg(at, move.position, self._field, (delta, rule, bool(drop))))
        return _WatchedMove(move, self._sensed) if move.touched else move

    def move_many(self, positions: Any, deltas: Any, *, threads: Any = None, **options: Any) -> Any:
        for position, delta in zip(*np.broadcast_arrays(positions, deltas), strict=True):
            self.move(position, delta, **options)
        return self._field.move_many(positions, deltas, threads=threads, **options)

    def _call_rule(self, rule: Any, position: Any, direction: Any, delta: Any) -> Any:
        """C calls this when a rule of its own is given this object as its field."""
        return rule(self._field, position, direction, delta)


class _WatchedMove:
    def __init__(self, move: Move, sensed: list[Point]) -> None:
        self._move, self._sensed = move, sensed

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return Move

    def __getattr__(self, name: str) -> Any:
        if name == "touched":
            self._sensed.append(self._move.position)
        return getattr(self._move, name)


class Crossings:
    """Finds what real calls of `step` cross."""

    def __init__(self, step: Callable[[Any, Any], Any], places: Places) -> None:
        self._step, self._places = step, places
        self._surroundings: dict[tuple[int, int], tuple[Field, Field]] = {}

    def between(self, state: Any, input: Any, after: Any) -> tuple[frozenset[Any], bool]:
        """As `crossed_by`. It does not see moves in a field other than the state's."""
        start, end = position_of(state), position_of(after)
        distance = abs(end[0] - start[0]) + abs(end[1] - start[1])
        if distance <= 1 and after.field is state.field:
            return frozenset(), True
        if not any(self._is_near_any(it, start, distance) for it in {state.field, after.field}):
            return frozenset(), True
        watched = self.watch(state, input, after)
        legs, places, old, new = watched._legs, self._places, state.field, after.field
        on_line = partial(places.between, old, start, end)
        crossed, is_whole = crossed_by(legs, start, end, watched._sensed, self._met, on_line)
        has_moved = is_whole and any(leg.move for leg in way_to(end, legs, start)[0])
        if new == old or new.level is not old.level or has_moved:
            return crossed, is_whole
        # The player may have changed its shape first, and then moved unseen.
        met = places.between(new, start, end) | places.met_at(new, start) - places.met_at(
            old, start
        )
        return crossed.union(map(hopped, met - crossed)), False

    def _met(self, leg: Leg) -> frozenset[Any]:
        if leg.move:
            return frozenset(self._places.move(leg.field, leg.start, *leg.move).touched)
        return self._places.met_at(leg.field, leg.end)

    def watch(self, state: Any, input: Any, after: Any) -> WatchedField:
        """Repeats the call that gave `after`. Nothing is noted if it now goes otherwise."""
        field = WatchedField(state.field)
        with suppress(Exception, Abandoned):
            if isinstance(state, tuple):
                twin = copy_attributes(state, state._replace(field=field))  # type: ignore[attr-defined]
            else:
                twin = copy_attributes(state, object.__new__(type(state)))
                object.__setattr__(twin, "field", field)
            if position_of(self._step(twin, input)) == position_of(after):
                return field
        return WatchedField(state.field)

    def _is_near_any(self, field: Field, position: Point, distance: int) -> bool:
        """A cheap test that rules out most frames."""
        reach = 16 if distance <= 8 else MAX_HOP
        if self._places.near(field, position, max(reach, 2 * distance)):
            return True
        if not field.level.sensors:
            return False
        if (id(field), reach) not in self._surroundings:
            left, top, width, height = field.collider._solid_box()
            box = Mask.box(width + 2 * reach, height + 2 * reach).shift((left - reach, top - reach))
            if len(self._surroundings) > 64:  # `step` may make a Field in each call.
                self._surroundings.clear()
            self._surroundings[id(field), reach] = field, field.level.field(box)
        _, wide = self._surroundings[id(field), reach]
        return 2 * distance > MAX_HOP or bool(wide.touching(position))
