"""What the player crosses between two frames.

In one frame, `step` may make several moves, look ahead with others, and teleport. Its way is the
chain of moves and single steps, each starting where the last ended, that leads to the new position.
Before a teleport, it is the chain to the last place where `step` looked for sensors.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from pixcol._base.types import Point
from pixcol._core import Field, Move, line, to_point
from pixcol._model.mask import Mask
from pixcol._trace.run import Abandoned
from pixcol._trace.stand_ins import DEFAULT_RULE
from pixcol.reach._exact.run import Leg, Question
from pixcol.reach._places import Places
from pixcol.reach._states import StateClass, position_of

_AROUND = (0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)
_MAX_REACH = 64  # pixels


def way_to(
    end: Any, legs: Sequence[Leg], start: Any, sensed: Sequence[Any]
) -> tuple[list[Leg], bool]:
    """The legs that lead to `end`, and whether they begin at `start`.

    A position is any tuple that begins with its x and y. `sensed` has those at which `step` has
    looked for sensors.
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
    _, way, is_whole = ways.get(end, (0, [], False))
    if is_whole or way[1:] or (way and way[0].start):
        return way, is_whole
    # One coordinate may have been set after a move, as by a clamp.
    for leg in () if way else reversed(legs):
        if leg.start and any(leg.start[axis] != leg.end[axis] == end[axis] for axis in (0, 1)):
            return ways[leg.end][1], False
    return next((ways[at][1] for at in reversed(sensed) if at in ways), []) + way, False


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


def watch(
    step: Callable[[Any, Any], Any], state_class: StateClass, state: Any, input: Any, end: Point
) -> WatchedField:
    """Repeats a call of `step` that led to `end`. Nothing is noted if it now goes otherwise."""
    field = WatchedField(state.field)
    with suppress(Exception, Abandoned):
        after = step(state_class.replaced(state, {"field": field}), input)
        if position_of(after) == end:
            return field
    return WatchedField(state.field)


class Crossings:
    """Finds what real calls of `step` cross."""

    def __init__(self, step: Callable[[Any, Any], Any], places: Places) -> None:
        self._step, self._places = step, places
        self._classes: dict[type, StateClass] = {}
        self._surroundings: dict[tuple[int, int], tuple[Field, Field]] = {}

    def between(self, state: Any, input: Any, after: Any) -> tuple[frozenset[Any], bool]:
        """The sensors' names and the places' marks, and whether the whole way is known.

        It is not known after a teleport, or if `step` moves in a field other than the state's.
        """
        start, end = position_of(state), position_of(after)
        distance = abs(end[0] - start[0]) + abs(end[1] - start[1])
        is_same_field = after.field is state.field
        if distance <= 1 and is_same_field:
            return frozenset(), True
        if not any(
            self._is_near_any(field, start, distance) for field in {state.field, after.field}
        ):
            return frozenset(), True
        watched = self._watch(state, input, end)
        way, is_whole = way_to(end, watched._legs, start, watched._sensed)
        met = (
            self._places.move(leg.field, leg.start, *leg.move).touched
            if leg.move
            else self._places.met_at(leg.field, leg.end)
            for leg in way
        )
        return frozenset().union(*met), is_whole and is_same_field

    def along_line(self, state: Any, input: Any, after: Any) -> frozenset[Any]:
        """The last resort. If `step` asks the state's field nothing, a short way is straight."""
        (x, y), end = position_of(state), position_of(after)
        delta = end[0] - x, end[1] - y
        if max(map(abs, delta)) > _MAX_REACH or self._watch(state, input, end)._questions:
            return frozenset()
        move = self._places.move(state.field, (x, y), delta, DEFAULT_RULE, True)
        return frozenset(move.touched) if move.position == end else frozenset()

    def _watch(self, state: Any, input: Any, end: Point) -> WatchedField:
        if type(state) not in self._classes:
            self._classes[type(state)] = StateClass(type(state))
        return watch(self._step, self._classes[type(state)], state, input, end)

    def _is_near_any(self, field: Field, position: Point, distance: int) -> bool:
        """A cheap test that rules out most frames."""
        reach = 16 if distance <= 8 else _MAX_REACH
        if self._places.near(field, position, max(reach, 2 * distance)):
            return True
        if not field.level.sensors:
            return False
        if (id(field), reach) not in self._surroundings:
            left, top, width, height = field.collider._bounds()
            box = Mask.box(width + 2 * reach, height + 2 * reach).shift((left - reach, top - reach))
            if len(self._surroundings) > 64:  # `step` may make a Field in each call.
                self._surroundings.clear()
            self._surroundings[id(field), reach] = field, field.level.field(box)
        _, wide = self._surroundings[id(field), reach]
        return 2 * distance > _MAX_REACH or bool(wide.touching(position))
