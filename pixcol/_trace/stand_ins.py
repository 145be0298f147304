"""Stand-ins for a Field and for what its methods return. They pass each question to a Run."""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

from pixcol._base.types import Point
from pixcol._core import MAX_DELTA, Field, Move, Rules, Sweep, check_rule, to_point
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._trace.moves import gain, unit_steps, walk
from pixcol._trace.questions import DIRECTIONS, DOWN, LEFT, RIGHT, UP, Down, Place, opposite
from pixcol._trace.run import MAX_QUESTIONS, Run, StandIn
from pixcol._trace.sensors import SensorList, StandInSensors

DEFAULT_RULE = Rules()
_TELLS_FIELDS_APART = "it looks at which field it is given, so it may act differently in each"


@cache
def _empty_field() -> Field:
    """Arguments that the stand-in does not recognise go to this, which raises the real error."""
    return Level([[0]]).field([[1]])


def whole_delta(delta: Any) -> Point:
    whole = to_point(delta, "delta")
    if max(map(abs, whole)) > MAX_DELTA or whole != (delta[0], delta[1]):
        _empty_field().move((0, 0), delta)
    return whole


def _unit_step(direction: Any) -> Point:
    step = to_point(direction, "direction", True)
    if step not in DIRECTIONS:
        _empty_field().can_step((0, 0), step)
    return step


class StandInValue(StandIn):
    """The real ones are compared by all of their attributes."""

    def __eq__(self, other: object) -> bool:
        return False if other is None else self._refuse("__eq__")

    def __hash__(self) -> int:
        self._refuse("__hash__")


class StandInField(StandIn):
    """`sensors` and `collider` are None where the trace must hold for any."""

    _real_type = Field

    def __init__(self, run: Run, sensors: SensorList | None, collider: Mask | None) -> None:
        self._run, self._sensors, self._collider = run, sensors, collider

    def __eq__(self, other: object) -> bool:
        if other is not self and isinstance(other, Field):
            self._run.refuse(_TELLS_FIELDS_APART)
        return other is self

    def __hash__(self) -> int:
        self._run.refuse(_TELLS_FIELDS_APART)

    @property
    def collider(self) -> Mask:
        if self._collider is None:
            self._run.refuse("it reads field.collider, so it may act differently for every shape")
        return self._collider

    @property
    def down(self) -> Down:
        return self._run.down

    @property
    def level(self) -> Level:
        self._run.refuse("it reads field.level, so it may act differently on every level")

    def blocked(self, position: Any) -> bool:
        return self._blocked(self._run.place(position))

    def can_step(self, position: Any, direction: Any) -> bool:
        return self._can_step(self._run.place(position), _unit_step(direction))

    def touching(self, position: Any) -> Any:
        return self._touching([self._run.place(position)])

    def sweep(self, start: Any, end: Any) -> StandInSweep:
        first, last = self._run.place(start, "start"), self._run.place(end, "end")
        (x, y), (end_x, end_y) = self._run.position(first), self._run.position(last)
        return StandInSweep(self, first, (int(end_x - x), int(end_y - y)))

    def move(
        self, position: Any, delta: Any, *, rule: Any = DEFAULT_RULE, drop: Any = False
    ) -> Any:
        at, delta = self._run.place(position), whole_delta(delta)
        check_rule(rule)
        return StandInMove(self._dropping() if drop else self, at, delta, rule)

    def _blocked(self, at: Place) -> bool:
        return self._run.blocked(at)

    def _can_step(self, at: Place, direction: Point) -> bool:
        return self._run.can_step(at, direction)

    def _touching(self, places: list[Place]) -> Any:
        return StandInSensors(self._run, places, self._sensors)

    def _dropping(self) -> StandInField:
        return _DroppingField(self._run, self._sensors, self._collider)

    def _checked_length(self, delta: Point) -> Point:
        if abs(delta[0]) + abs(delta[1]) > MAX_QUESTIONS:
            self._run.refuse(f"it sweeps or moves more than {MAX_QUESTIONS:,} pixels")
        return delta

    def _call_rule(self, rule: Any, position: Any, direction: Any, delta: Any) -> Any:
        """C calls this when a Rules or a compiled rule is given a stand-in as its field."""
        at, step = self._run.place(position), _unit_step(direction)
        dx, dy = _delta_pair(delta)
        if type(rule) is not Rules:
            return rule._trees[self.down].call(self, self._run.position(at), step, (dx, dy))
        # The real C rule runs, and asks this field. Of the delta it reads only one sign.
        signs = (step[0], _sign(dy)) if step[0] else (_sign(dx), step[1])
        offset = rule._step_asking(
            lambda by, way: self._can_step(at.moved(by), way), step, signs, self.down
        )
        return self._run.position(at.moved(offset))


class _DroppingField(StandInField):
    """One-way platforms hold nothing, so a step down is like any other."""

    def _can_step(self, at: Place, direction: Point) -> bool:
        return not self._blocked(at.moved(direction))


def _sign(number: Any) -> int:
    return -1 if number < 0 else int(number > 0)


def _delta_pair(delta: Any) -> tuple[Any, Any]:
    """Leaves Symbols as they are, so that the delta's exact value is not asked for."""
    dx, dy = delta
    return (dx, dy) if isinstance(dx, int) and isinstance(dy, int) else whole_delta(delta)


class StandInSweep(StandInValue):
    _real_type = Sweep

    def __init__(self, field: StandInField, at: Place, delta: Point) -> None:
        self._run = field._run
        self.start_blocked, self.steps, refused = field._blocked(at), 0, (0, 0)
        for step in () if self.start_blocked else unit_steps(field._checked_length(delta)):
            if not field._can_step(at, step):
                refused = step
                break
            at, self.steps = at.moved(step), self.steps + 1
        self.hit = self.start_blocked or refused != (0, 0)
        self.normal = -refused[0], -refused[1]
        self.position, self.blocked_at = map(self._run.position, (at, at.moved(refused)))

    def __bool__(self) -> bool:
        return self.hit


class StandInMove(StandInValue):
    """Follows pc_field_move. A flag is worked out only when read, which keeps the tree small."""

    _real_type = Move

    def __init__(self, field: StandInField, at: Place, delta: Point, rule: Any) -> None:
        self._run, self._field, self._rule = field._run, field, rule
        self.start_blocked = field._blocked(at)
        steps = walk(self._step, at, (0, 0) if self.start_blocked else field._checked_length(delta))
        self._visited, self.blocked_x, self.blocked_y = [at], False, False
        for before, direction, to in steps:
            self._visited.append(to)
            if not self._gains(before, direction, to):
                self.blocked_x |= direction[0] != 0
                self.blocked_y |= direction[1] != 0
        self._at = self._visited[-1]
        self.position = self._run.position(self._at)
        if type(rule) is not Rules:  # The user's rule may raise here, whether or not they are read.
            _ = self.on_wall_left, self.on_wall_right

    def _step(self, at: Place, direction: Point, delta: Point) -> Place:
        answer = self._rule(self._field, self._run.position(at), direction, delta)
        to = self._run.place(answer, "the rule's answer", True)
        if self._field._blocked(to):
            # The real message holds coordinates, so a function that catches it cannot be followed.
            self._run.refuse("it makes a move whose rule can answer with a blocked position")
        return to

    def _gains(self, at: Place, direction: Point, to: Place) -> bool:
        return gain(self._run.position(at), self._run.position(to), direction) > 0

    def _is_against(self, direction: Point) -> bool:
        return not self.start_blocked and not self._field._can_step(self._at, direction)

    def _is_at_wall(self, direction: Point) -> bool:
        if self.start_blocked:
            return False
        return not self._gains(self._at, direction, self._step(self._at, direction, direction))

    @property
    def on_ground(self) -> bool:
        down = self._field.down
        return down is not None and self._is_against(down)

    @property
    def on_ceiling(self) -> bool:
        down = self._field.down
        return down is not None and self._is_against(opposite(down))

    @cached_property
    def on_wall_left(self) -> bool:
        return self._is_at_wall(UP if self._field.down in (LEFT, RIGHT) else LEFT)

    @cached_property
    def on_wall_right(self) -> bool:
        return self._is_at_wall(DOWN if self._field.down in (LEFT, RIGHT) else RIGHT)

    @property
    def touched(self) -> Any:
        return self._field._touching(self._visited)
