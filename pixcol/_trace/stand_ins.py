"""Stand-ins for a Field and for what its methods return. They pass each question to a Run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from functools import cache, cached_property
from typing import Any, NoReturn

import numpy as np

from pixcol._base.types import Point
from pixcol._core import MAX_DELTA, Field, Move, Rules, Sweep, check_rule, line, to_point
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._trace.questions import DIRECTIONS, DOWN, LEFT, RIGHT, UP, Down, Place, opposite
from pixcol._trace.run import MAX_QUESTIONS, Run

DEFAULT_RULE = Rules()


@cache
def _empty_field() -> Field:
    """Arguments that the stand-in does not recognise go to this, which raises the real error."""
    return Level([[0]]).field([[1]])


def unit_steps(delta: Point) -> list[Point]:
    return [(dx, dy) for dx, dy in np.diff(line((0, 0), delta), axis=0).tolist()]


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


class StandIn:
    """Passes for an instance of `_real_type`, and refuses each use that it cannot imitate."""

    _real_type: type
    _run: Run

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._real_type

    def _refuse(self, use: str) -> NoReturn:
        self._run.refuse(f"it uses {self._real_type.__name__}.{use}, which cannot be traced")

    def __getattr__(self, name: str) -> Any:
        getattr(self._real_type, name)  # An attribute that the real one lacks is an AttributeError.
        self._refuse(name)

    def __repr__(self) -> str:
        self._refuse("__repr__")

    def __reduce_ex__(self, protocol: object) -> Any:
        self._refuse("__reduce__")


class StandInValue(StandIn):
    """The real ones are compared by all of their attributes."""

    def __eq__(self, other: object) -> bool:
        return False if other is None else self._refuse("__eq__")

    def __hash__(self) -> int:
        self._refuse("__hash__")


class StandInField(StandIn):
    """`sensors` and `collider` are None where the trace must hold for any."""

    _real_type = Field

    def __init__(self, run: Run, sensors: tuple[str, ...] | None, collider: Mask | None) -> None:
        self._run, self._sensors, self._collider = run, sensors, collider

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

    def _steps(self, delta: Point) -> list[Point]:
        if abs(delta[0]) + abs(delta[1]) > MAX_QUESTIONS:
            self._run.refuse(f"it sweeps or moves more than {MAX_QUESTIONS:,} pixels")
        return unit_steps(delta)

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
        for step in () if self.start_blocked else field._steps(delta):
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
        self._run, self._field, self._rule, self._visited = field._run, field, rule, [at]
        self.start_blocked, self.blocked_x, self.blocked_y = field._blocked(at), False, False
        for step in () if self.start_blocked else field._steps(delta):
            at, stuck = self._try_step(at, step, delta)
            self._visited.append(at)
            self.blocked_x |= stuck and step[0] != 0
            self.blocked_y |= stuck and step[1] != 0
        self._at, self.position = at, self._run.position(at)
        if type(rule) is not Rules:  # The user's rule may raise here, whether or not they are read.
            _ = self.on_wall_left, self.on_wall_right

    def _try_step(self, at: Place, step: Point, delta: Point) -> tuple[Place, bool]:
        before = self._run.position(at)
        to = self._run.place(
            self._rule(self._field, before, step, delta), "the rule's answer", True
        )
        if self._field._blocked(to):
            # The real message holds coordinates, so a function that catches it cannot be followed.
            self._run.refuse("it makes a move whose rule can answer with a blocked position")
        x, y = self._run.position(to)
        return to, (x - before[0]) * step[0] + (y - before[1]) * step[1] <= 0

    def _is_against(self, direction: Point) -> bool:
        return not self.start_blocked and not self._field._can_step(self._at, direction)

    def _is_at_wall(self, direction: Point) -> bool:
        return not self.start_blocked and self._try_step(self._at, direction, direction)[1]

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


class StandInSensors(StandIn):
    """The names of the sensors touched at any of `places`. It asks only about those looked for."""

    _real_type = frozenset

    def __init__(self, run: Run, places: list[Place], sensors: tuple[str, ...] | None) -> None:
        self._run, self._places, self._sensors = run, places, sensors

    def __contains__(self, name: Any) -> bool:
        if not isinstance(name, str):
            return name in self._all()
        if self._sensors is not None and name not in self._sensors:
            return False
        return any(self._run.touches(at, (str.__str__(name),)) for at in self._places)

    def _any_except(self, names: Set[Any]) -> bool:
        if self._sensors is not None or not all(type(name) is str for name in names):
            return any(name in self for name in self._names() if name not in names)
        return any(self._run.touches(at, tuple(sorted(names)), True) for at in self._places)

    def _names(self) -> tuple[str, ...]:
        if self._sensors is None:
            self._run.refuse(
                "it needs the whole set of sensors that are touched, and a level may have any. "
                'Ask for each by name, as in `"ladder" in field.touching(position)`'
            )
        return self._sensors

    def _all(self) -> frozenset[str]:
        return frozenset(name for name in self._names() if name in self)

    def _refuse(self, use: str) -> NoReturn:
        self._run.refuse(f"it uses {use} on a set of sensors, which cannot be traced")

    def __getattr__(self, name: str) -> Any:
        getattr(frozenset, name)
        return getattr(self._all(), name)

    def __bool__(self) -> bool:
        return self._any_except(frozenset())

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def __hash__(self) -> int:
        return hash(self._all())

    def intersection(self, *others: Any) -> frozenset[str]:
        wanted = frozenset.intersection(*map(frozenset, others)) if others else self._all()
        return frozenset(name for name in sorted(wanted, key=repr) if name in self)

    def isdisjoint(self, other: Any) -> bool:
        return not any(name in self for name in sorted(other, key=repr))

    def issubset(self, other: Any) -> bool:
        return not self._any_except(frozenset(other))

    def issuperset(self, other: Any) -> bool:
        return all(name in self for name in sorted(other, key=repr))


def _set_operator(function: Callable[[StandInSensors, Any], Any]) -> Callable[..., Any]:
    return lambda self, other: function(self, other) if isinstance(other, Set) else NotImplemented


_SET_OPERATORS: dict[str, Callable[[StandInSensors, Any], Any]] = {
    "eq": lambda self, other: self.issuperset(other) and self.issubset(other),
    "le": StandInSensors.issubset,
    "ge": StandInSensors.issuperset,
    "lt": lambda self, other: self.issubset(other) and not self.issuperset(other),
    "gt": lambda self, other: self.issuperset(other) and not self.issubset(other),
    "and": StandInSensors.intersection,
    "rand": lambda self, other: other & self.intersection(other),
    "rsub": lambda self, other: other - self.intersection(other),
    "sub": lambda self, other: self._all() - other,
    "or": lambda self, other: self._all() | other,
    "ror": lambda self, other: other | self._all(),
    "xor": lambda self, other: self._all() ^ other,
    "rxor": lambda self, other: other ^ self._all(),
}
for _name, _function in _SET_OPERATORS.items():
    setattr(StandInSensors, f"__{_name}__", _set_operator(_function))
