"""One call of a controller on a stand-in position, with answers from a real level.

A rule's tree is small, so all its paths are tried. A controller's is not, so a path is learned only
when a search first takes it. The run therefore follows one real position, and notes each question
with the real answer.

A whole `field.move` is one question. Its flags are noted only if the controller reads them, and its
end becomes a pair of new variables. So one path serves every distance that the move may go, until
the controller relates that end to another position.
"""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from pixcol._base.types import Point
from pixcol._core import (
    MAX_TRACED_MOVES,
    CompiledRuleBase,
    Field,
    Move,
    Rules,
    check_rule,
    to_point,
)
from pixcol._trace.questions import AtLeast, Down, Expression, evaluate, variables_of
from pixcol._trace.run import ANYWHERE, MAX_OFFSET, Run
from pixcol._trace.stand_ins import DEFAULT_RULE, StandInField, StandInValue, whole_delta
from pixcol._trace.symbols import X_TERMS, Y_TERMS, Symbol, Terms
from pixcol.reach._crossing import Leg, Question, crossed_by, way_to

if TYPE_CHECKING:
    from pixcol.reach._exact.learner import Learner

FROM_ZERO, FROM_START = 0, 1  # The anchors after these are the ends of moves.
FLAGS = (
    *("start_blocked", "blocked_x", "blocked_y"),
    *("on_ground", "on_ceiling", "on_wall_left", "on_wall_right"),
)

# The variables are x and y for the start, x2 and y2 for the end of the first move, and so on.
_MOVES = range(FROM_START + 1, FROM_START + 1 + MAX_TRACED_MOVES)
_TERMS: tuple[dict[int, Terms], ...] = tuple(
    {FROM_START: start} | {move: ((f"{name}{move}", 1),) for move in _MOVES}
    for name, start in (("x", X_TERMS), ("y", Y_TERMS))
)
_ANCHORS = tuple({terms: anchor for anchor, terms in axis.items()} for axis in _TERMS)
_VARIABLES = {
    str(terms[0][0]): (axis, anchor) for axis in (0, 1) for anchor, terms in _TERMS[axis].items()
}


class Anchored(NamedTuple):
    """A position. Each coordinate is counted from zero, the start, or the end of a move."""

    x: int
    y: int
    from_x: int = FROM_START
    from_y: int = FROM_START

    def moved(self, by: Point) -> Anchored:
        return Anchored(self.x + by[0], self.y + by[1], self.from_x, self.from_y)


AT_START = Anchored(0, 0)
_ENDS = {move: Anchored(0, 0, move, move) for move in _MOVES}

Probe = tuple[Any, ...]
"""A question to the level without its position: its name, and then its arguments."""


def is_at_least(expression: Expression, value: int, position: Point) -> bool:
    """The probe for a comparison. The expression's variables all belong to one position."""
    variables = {name: position[_VARIABLES[name][0]] for name in variables_of(expression)}
    return bool(evaluate(expression, variables) >= value)


def threshold_of(probe: Probe) -> tuple[int, int] | None:
    """The axis and the number, if the probe compares a bare coordinate with one."""
    if probe[0] == "at least" and probe[1] in _VARIABLES:
        return _VARIABLES[probe[1]][0], probe[2]
    return None


class ControllerRun(Run):
    has_compared = False  # a coordinate with anything
    _asked_last: tuple[Field, ControllerField] | None = None

    def __init__(self, host: Learner, start: Point) -> None:
        super().__init__({})
        self.host = host
        self.answers: dict[int, int] = {}  # the path so far, by the number of each question
        self.questions: set[Question] = set()  # those to a field, on real numbers
        self.probes_asked: list[int] = []  # the numbers of the questions that ran a probe
        self.legs: list[Leg] = []
        self.sensed: list[Anchored] = []  # where the controller has looked for sensors
        self.new_rules: list[Any] = []  # Python rules that are not known to be fixed
        self._ends = [(0, 0), start]  # the real position of each anchor
        self._starts = [AT_START, AT_START]  # where each anchor's move started

    def release(self) -> None:
        """Drops the run's references to its stand-ins, so that no cycle waits to be collected."""
        self.legs, self._asked_last = [], None
        del self.start

    def real(self, at: Anchored) -> Point:
        return self._ends[at.from_x][0] + at.x, self._ends[at.from_y][1] + at.y

    def stand_in_for(self, field: Field) -> ControllerField:
        if self._asked_last is None or self._asked_last[0] is not field:
            self.host.depends_on("level")
            self._asked_last = field, ControllerField(self, self.host.fields.number(field))
        return self._asked_last[1]

    # Questions

    def probe(self, probe: Probe, at: Anchored) -> Any:
        self.count_question()
        host = self.host
        answer = host.probe(probe)(self.real(at))
        self.probes_asked.append(number := host.tables.question("ask", probe, 0, at))
        self.answers[number] = host.tables.values[answer]
        return answer

    def can_run_whole(self, rule: Any) -> bool:
        """Whether the next move can be one question. If not, it is taken apart into steps."""
        if not (isinstance(rule, Rules | CompiledRuleBase) or rule in self.host.tables.rules):
            check_rule(rule)
            if isinstance(rule, Hashable) and rule not in self.new_rules:
                self.new_rules.append(rule)
            return False
        return len(self._ends) in _MOVES

    def add_move(self, probe: Probe, at: Anchored, end: Point) -> int:
        """Returns the anchor for the move's end."""
        move = len(self._ends)
        self.probes_asked.append(number := self.host.tables.question("move", probe, move, at))
        self.answers[number] = 0
        self._ends.append(end)
        self._starts.append(at)
        return move

    def read(self, move: int, attribute: str, answer: int) -> None:
        self.answers[self.host.tables.question("read", attribute, move, AT_START)] = answer

    def decide(self, question: AtLeast) -> bool:
        self.has_compared = True
        _, anchor = _VARIABLES[min(variables_of(question.expression))]
        return bool(self.probe(("at least", *question), Anchored(0, 0, anchor, anchor)))

    def bounds_of(self, expression: Expression) -> tuple[int, int]:
        if isinstance(expression, str):
            return self.bounds.get(expression, ANYWHERE)
        return super().bounds_of(expression)

    def rebased(self, symbol: Symbol) -> Any:
        expression = symbol._expression()
        names = sorted(variables_of(expression))
        if all(_VARIABLES[name][1] == FROM_START for name in names):
            return symbol
        return evaluate(expression, {name: self._from_start(*_VARIABLES[name]) for name in names})

    def _from_start(self, axis: int, anchor: int) -> Any:
        """A coordinate of an anchor. This asks how far each move on the way to it went."""
        if anchor <= FROM_START:
            return self.start[axis] if anchor else 0
        at = self._starts[anchor]
        distance = self._ends[anchor][axis] - self.real(at)[axis]
        self.read(anchor, "dy" if axis else "dx", distance)
        return self._from_start(axis, at[2 + axis]) + at[axis] + distance

    # Positions

    def crossed(self, field: int, end: Anchored) -> frozenset[Any]:
        """What the player met on its way to `end`, from a start in this field. See _crossing."""
        last = self.legs[-1] if self.legs else None
        if last and last.move and last.start == AT_START and last.end == end:  # the usual case
            return last.move._met()  # type: ignore[no-any-return]
        legs, sensed = self.legs, self.sensed
        if not way_to(end, legs, AT_START)[1]:  # They may link up by how far each move went.
            end, sensed = self._resolved(end), [*map(self._resolved, sensed)]
            legs = [
                leg._replace(
                    start=leg.start and self._resolved(leg.start), end=self._resolved(leg.end)
                )
                for leg in legs
            ]

        def met(leg: Leg) -> Any:
            return leg.move._met() if leg.move else self.probe(("met", leg.field), leg.end)

        line = partial(self.probe, ("line", field, tuple(end)), AT_START)
        return crossed_by(legs, AT_START, end, sensed, met, line)[0]

    def _resolved(self, at: Anchored) -> Any:
        """The same position, counted from the start or from zero."""
        x, y = self._from_start(0, at.from_x) + at.x, self._from_start(1, at.from_y) + at.y
        return self.place((x, y))

    def place(self, position: Any, name: str = "position", whole: bool = False) -> Any:
        if position is self.start and type(position[0]) is Symbol is type(position[1]):
            return AT_START
        if type(position) is not tuple or len(position) != 2:
            self.check_pair(position, name)
        (x, from_x), (y, from_y) = self._anchor(position[0], 0), self._anchor(position[1], 1)
        x, y = to_point((x, y), name, whole)
        if (from_x and abs(x) > MAX_OFFSET) or (from_y and abs(y) > MAX_OFFSET):
            self.refuse(f"it goes more than {MAX_OFFSET:,} pixels from its position")
        return Anchored(x, y, from_x, from_y)

    def _anchor(self, coordinate: Any, axis: int) -> tuple[Any, int]:
        if type(coordinate) is not Symbol:
            return coordinate, FROM_ZERO
        if coordinate._run is not self:
            self.refuse("it keeps a position from one call for a later one")
        if anchor := _ANCHORS[axis].get(coordinate._terms):
            return coordinate._offset, anchor
        coordinate = self.rebased(coordinate)
        if type(coordinate) is Symbol and _TERMS[axis][FROM_START][0] in coordinate._terms:
            return int(coordinate - self.start[axis]), FROM_START
        return int(coordinate), FROM_ZERO

    def position(self, at: Any) -> tuple[Any, Any]:
        return (
            Symbol(self, _TERMS[0][at.from_x], at.x) if at.from_x else at.x,
            Symbol(self, _TERMS[1][at.from_y], at.y) if at.from_y else at.y,
        )


class ControllerField(StandInField):
    """Stands for the host's field with this number."""

    _run: ControllerRun

    def __init__(self, run: ControllerRun, number: int, dropping: bool = False) -> None:
        self._run, self._number, self._is_dropping = run, number, dropping

    def _refuse(self, use: str) -> NoReturn:
        self._run.host.depends_on("level")
        super()._refuse(use)

    def __eq__(self, other: object) -> bool:
        self._run.host.depends_on("level")
        return self is other or self._run.host.field(self._number) == other

    def __hash__(self) -> int:
        self._run.host.depends_on("level")
        return hash(self._run.host.field(self._number))

    @property
    def collider(self) -> Any:
        self._run.host.depends_on("collider")
        return self._run.host.field(self._number).collider

    @property
    def down(self) -> Down:
        return self._run.host.field(self._number).down

    @property
    def level(self) -> Any:
        self._run.host.depends_on("level")
        return self._run.host.field(self._number).level

    def move(
        self, position: Any, delta: Any, *, rule: Any = DEFAULT_RULE, drop: Any = False
    ) -> Any:
        run, at, delta = self._run, self._run.place(position), whole_delta(delta)
        run.questions.add(("move", run.real(at), delta, bool(drop)))
        if not run.can_run_whole(rule):
            return super().move(position, delta, rule=rule, drop=drop)
        probe = "move", self._number, delta, rule, bool(drop) or self._is_dropping
        move = ControllerMove(run, probe, at)
        run.legs.append(Leg(at, _ENDS[move._anchor], self._number, move))
        return move

    def _ask(self, name: str, at: Anchored, *arguments: Any) -> Any:
        self._run.questions.add((name, self._run.real(at), *arguments))
        return self._run.probe((name, self._number, *arguments), at)

    def _blocked(self, at: Any) -> bool:
        if not (blocked := bool(self._ask("blocked", at))):
            self._run.legs.append(Leg(None, at, self._number))
        return blocked

    def _can_step(self, at: Any, direction: Point) -> bool:
        if self._is_dropping:
            return not self._blocked(at.moved(direction))
        if can_step := bool(self._ask("can_step", at, direction)):
            self._run.legs.append(Leg(at, at.moved(direction), self._number))
        return can_step

    def _touching(self, places: list[Any]) -> Any:
        self._run.sensed.append(places[-1])
        return frozenset().union(*(self._ask("touching", at) for at in places))

    def _dropping(self) -> StandInField:
        return ControllerField(self._run, self._number, True)


class ControllerMove(StandInValue):
    _real_type = Move
    _run: ControllerRun

    def __init__(self, run: ControllerRun, probe: Probe, at: Anchored) -> None:
        self._run, self._probe, self._at = run, probe, at
        self._move: Move = run.host.probe(probe)(run.real(at))
        self._anchor = anchor = run.add_move(probe, at, self._move.position)
        self.position = Symbol(run, _TERMS[0][anchor]), Symbol(run, _TERMS[1][anchor])

    def _met(self) -> frozenset[Any]:
        """The sensors' names, and whatever else the host's probe has put among them."""
        self._run.read(self._anchor, "touched", self._run.host.tables.values[self._move.touched])
        return self._move.touched

    @property
    def touched(self) -> frozenset[str]:
        met = self._met()
        names = met and frozenset(name for name in met if isinstance(name, str))
        if names:
            self._run.sensed.append(_ENDS[self._anchor])
        return names

    def __getattr__(self, name: str) -> Any:
        """The attributes that name members of a world."""
        getattr(Move, name)
        if name.startswith("_"):
            self._refuse(name)
        self._run.host.depends_on("level")
        return self._run.probe(("attribute", self._probe, name), self._at)


def _flag(name: str) -> property:
    def read(self: ControllerMove) -> bool:
        flag: bool = getattr(self._move, name)
        self._run.read(self._anchor, name, flag)
        return flag

    return property(read)


for _name in FLAGS:
    setattr(ControllerMove, _name, _flag(_name))
