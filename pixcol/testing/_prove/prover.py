"""prove: decides each property for every level, or finds a real level that breaks it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from pixcol import Field, Level, Mask
from pixcol._base.types import MaskLike, Point, PointLike, Rule
from pixcol._core import MAX_DELTA, check_rule
from pixcol._trace.moves import directions_of, has_route, unit_steps
from pixcol._trace.refusal import ImpureError, UntraceableError, name_of
from pixcol._trace.rule_tree import Scope, trace_with_its_sensors
from pixcol._trace.tree import Raises, Tree
from pixcol.testing._mirror import mirror_mask, walking_axis
from pixcol.testing._positions import deltas_up_to
from pixcol.testing._properties import Checker
from pixcol.testing._prove.claims import ORIGIN, Claims, IsFault
from pixcol.testing._prove.facts import (
    BLOCKED,
    Budget,
    Facts,
    OutOfBudgetError,
    PartialLevel,
    search,
    shifted,
)
from pixcol.testing._prove.steps import RuleRaisesError, TracedRule
from pixcol.testing._prove.witness import FullestLevel
from pixcol.testing._report import Failure, Report, describe_failure
from pixcol.testing._tracing import top_speed

__tracebackhide__ = True

# The limits of work on one property, in questions. A million take about a second.
_FOR_CLAIMS = 20_000_000
_FOR_HINTED_MOVES, _FOR_EACH_HINT = 2_000_000, 30_000
_FOR_ALL_MOVES = 3_000_000
_FOR_A_REAL_LEVEL = 500  # the cost of building one

_HINTS_FOR_EACH_CLAIM = 40
_LEVELS_TRIED_FOR_A_SCENE = 30


def prove(
    rule: Rule,
    *,
    collider: MaskLike | None = None,
    sensors: Iterable[str] = (),
    one_way: bool = True,
    down: PointLike | None = (0, 1),
    max_speed: int | None = None,
    never_inside: bool = True,
    never_through: bool = True,
    mirrored: bool = True,
    splittable: bool = True,
    reversible: bool = False,
    keeps_ground: bool = False,
    makes_progress: bool = False,
    detour: int = 1,
    fail_fast: bool = False,
) -> Report:
    """Prove that a movement rule has `verify`'s properties on every level, or find one that breaks.

    No level is given. pixcol traces the rule, as `compile_rule` does, and considers every answer
    that a level could give to its questions. It first tries to prove each property one step at a
    time, which is quick at any speed. If that fails, it examines whole moves. Unlike `verify`, it
    takes no `properties` of your own.

    Parameters
    ----------
    rule : Rule
        A `Rules`, or a pure function that can be traced and does not depend on where in the level
        it is. The proof is for the values that its globals and attributes have now.
    collider : Mask, optional
        Consider only what this shape can meet. The rule may then read `field.collider`. By default
        the proof is for every collider.
    sensors : iterable of str, default ()
        The proof covers each sensor that the rule asks about, anywhere in a level. If the rule goes
        through the whole set of those that it touches, list the names that your levels use.
    one_way : bool, default True
        Whether a level may have one-way platforms.
    down : (int, int) or None, default (0, 1)
        The direction of the ground, as for `Level.field`.
    max_speed : int, optional
        The proof is for deltas of up to this many pixels on each axis. It is at most 64. The
        default is 16, or more if the rule acts differently at a higher speed. If no speed up to 64
        is known to show all that the rule does, the report is not `ok` until you give one.
    never_inside, never_through, mirrored, splittable : bool, default True
        Whether to prove each of these properties. `verify` describes them.
    reversible, keeps_ground, makes_progress : bool, default False
        The same, for the properties that are off by default.
    detour : int, default 1
        How far the route of a step may stray, in pixels, as for `verify`.
    fail_fast : bool, default False
        Stop at the first property that is broken.

    Returns
    -------
    Report
        It is `ok` only if every property was proved. Each failure has a small `field`, on which
        `verify` finds the same fault, and a scene test to paste. A property that was neither proved
        nor broken within a fixed amount of work is listed in `undecided`.

    Raises
    ------
    ValueError
        If the rule cannot be traced, depends on its position, or raises an exception on some level.
        The message shows the line. `verify` can still check such a rule on a given level.

    Examples
    --------
    >>> from pixcol import Rules
    >>> from pixcol.testing import prove
    >>> prove(Rules(step_up=3)).assert_ok()
    >>> def leaps(field, position, direction, delta):
    ...     far = position[0] + 2 * direction[0], position[1] + 2 * direction[1]
    ...     return position if field.blocked(far) else far
    >>> [failure.property for failure in prove(leaps).failures]
    ['never_through']
    """
    check_rule(rule)
    if isinstance(sensors, str):
        raise TypeError(f"sensors must be a list of names, such as [{sensors!r}]")
    # Making a field checks the collider, the sensors' names and down.
    names = tuple(dict.fromkeys(sensors))
    level = Level([[0]], sensors=dict.fromkeys(names, Mask.box(1, 1)))
    field = level.field([[1]] if collider is None else collider, down=down)
    checker = Checker(
        field,
        rule=rule,
        detour=detour,
        never_inside=never_inside,
        never_through=never_through,
        mirrored=mirrored,
        splittable=splittable,
        reversible=reversible,
        keeps_ground=keeps_ground,
        makes_progress=makes_progress,
    )
    shape = None if collider is None else field.collider
    scope = Scope(MAX_DELTA, names, shape, may_use_position=False, down=field.down, may_raise=True)
    trace = cache(lambda speed: trace_with_its_sensors(rule, replace(scope, max_speed=speed)))
    try:
        speed, uncovered = top_speed(rule, max_speed, 16, lambda: trace(MAX_DELTA)[0].questions())
        has_tree_for_every_speed = trace.cache_info().currsize > 0  # `top_speed` may have made it.
        tree, scope = trace(MAX_DELTA if has_tree_for_every_speed else speed)
        prover = _Prover(
            checker, tree, replace(scope, max_speed=speed), bool(one_way and field.down)
        )
        return prover.report(fail_fast, uncovered)
    except UntraceableError as error:
        advice = "" if isinstance(error, ImpureError) else "`verify` can still check it on a level."
        raise error.explained(f"{name_of(rule)} cannot be proved", advice) from error.__cause__


class _Prover:
    def __init__(self, checker: Checker, tree: Tree, scope: Scope, has_platforms: bool) -> None:
        assert scope.max_speed
        self.checker, self.scope, self.has_platforms = checker, scope, has_platforms
        self.deltas = deltas_up_to(scope.max_speed)
        self.budget = Budget(0)
        axis = walking_axis(scope.down)
        mirrored_tree = tree
        if scope.collider and "mirrored" in checker.built_in:
            mirrored_scope = replace(scope, collider=mirror_mask(scope.collider, axis))
            mirrored_tree, _ = trace_with_its_sensors(checker.rule, mirrored_scope)
        rules = TracedRule(tree), TracedRule(mirrored_tree, axis)
        self.claims = Claims(*rules, axis, checker.detour, self._always_has_route)
        if any(isinstance(node, Raises) for node in (*tree.nodes, *mirrored_tree.nodes)):
            for rule in rules if "mirrored" in checker.built_in else rules[:1]:
                self._check_never_raises(rule)

    def report(self, fail_fast: bool, uncovered: str) -> Report:
        failures: list[Failure] = []
        undecided = []
        for name in self.checker.built_in:
            try:
                if fail_fast and failures:
                    undecided.append(name)
                elif failure := self._decide(name):
                    failures.append(failure)
                elif uncovered:
                    undecided.append(name)
            except OutOfBudgetError:
                undecided.append(name)
        names, speed, scope = tuple(self.checker.built_in), self.scope.max_speed, self._scope_text()
        assert speed
        return Report(0, 0, names, tuple(failures), speed, scope, tuple(undecided), uncovered)

    def _scope_text(self) -> str:
        shape, sensors, down = self.scope.collider, self.scope.sensors, self.scope.down
        platforms = "any" if self.has_platforms else "no"
        which = f"any of the sensors {', '.join(map(repr, sensors))}" if sensors else "any sensors"
        collider = f"this {shape.width}x{shape.height} collider" if shape else "every collider"
        gravity = "" if down == (0, 1) else f" and {down=}"
        levels = f"Every level (with {platforms} one-way platforms and {which})"
        return f"{levels}, with {collider}{gravity}"

    def _decide(self, name: str) -> Failure | None:
        """Returns None only if the property is proved. Raises OutOfBudgetError if undecided."""
        doubts = self._doubts(name)
        # A level in which one step is at fault is a good start for a whole move that is.
        hinted = Budget(_FOR_HINTED_MOVES)
        for delta, hint in _hints(doubts):
            with suppress(OutOfBudgetError):
                self.budget = Budget(_FOR_EACH_HINT, within=hinted)
                if failure := self._find_failure(name, delta, hint):
                    return failure
            if hinted.left < 0:
                break
        self.budget = Budget(_FOR_ALL_MOVES)
        return next(filter(None, (self._find_failure(name, d, {}) for d in doubts)), None)

    def _doubts(self, name: str) -> dict[Point, list[tuple[Point, Facts]]]:
        """The deltas for which a one-step claim (see claims.py) fails, with some faulty steps."""
        self.budget = Budget(_FOR_CLAIMS)
        faults: dict[Hashable, list[Facts]] = {}
        doubts: dict[Point, list[tuple[Point, Facts]]] = {}
        for delta in self.deltas:
            for key, direction, speed in self.claims.steps(name, delta):
                if key not in faults:
                    is_fault = self.claims.claim(name, direction, speed)
                    faults[key] = list(islice(self._search(is_fault, {}), _HINTS_FOR_EACH_CLAIM))
                if faults[key]:
                    doubts.setdefault(delta, []).extend((direction, f) for f in faults[key])
        return doubts

    def _find_failure(self, name: str, delta: Point, hint: Facts) -> Failure | None:
        """Tries the whole move in every level that agrees with `hint`."""
        breaks = self.claims.definition(name, delta)
        undrawable: list[tuple[Field, Point]] = []
        try:
            for facts in self._search(lambda level: breaks(level) is not None, hint):
                start = breaks(self._level(facts))
                assert start is not None
                path = self.claims.rule.answers(self._level(dict(facts)), start, delta)
                level = self._fullest(facts, [to for _, _, to in path])
                for field in level.simpler_fields():
                    if name in self.checker.only(name, field).broken_by(start, delta):
                        return self._failure(name, field, start, delta)
                undrawable.append((level.field, start))
                if len(undrawable) == _LEVELS_TRIED_FOR_A_SCENE:
                    break
        except OutOfBudgetError:
            if not undrawable:
                raise
        for field, start in undrawable:
            if name in self.checker.only(name, field).broken_by(start, delta):
                return self._failure(name, field, start, delta)
        if undrawable:  # The real move loop did not confirm a fault, so nothing is certain.
            raise OutOfBudgetError
        return None

    def _failure(self, name: str, field: Field, start: Point, delta: Point) -> Failure:
        checker = self.checker.only(name, field)
        checker.built_in = self.checker.built_in
        return describe_failure(checker, name, 1, start, delta, small=True)

    def _level(self, facts: Facts) -> PartialLevel:
        return PartialLevel(facts, self.scope.down, self.has_platforms)

    def _search(self, is_fault: IsFault, known: Facts) -> Iterator[Facts]:
        """The faults that are possible for the collider, from a free start."""

        def guarded(level: PartialLevel) -> bool:
            try:
                return is_fault(level)
            except RuleRaisesError:  # _check_never_raises has shown these facts to be impossible.
                return False

        found = search(guarded, self._level({**known, (BLOCKED, *ORIGIN): False}), self.budget)
        return (facts for facts in found if self._is_possible(facts))

    def _is_possible(self, facts: Facts) -> bool:
        """With a collider of one pixel, any facts that a PartialLevel gives are possible."""
        return self.scope.collider is None or self._fullest(facts, ()).is_possible

    def _fullest(self, facts: Facts, also_covering: Iterable[Point]) -> FullestLevel:
        self.budget.spend(_FOR_A_REAL_LEVEL)
        collider, down, margin = self.checker.field.collider, self.scope.down, self.checker.detour
        return FullestLevel(facts, collider, down, self.has_platforms, also_covering, margin)

    def _always_has_route(self, facts: Facts, start: Point, end: Point) -> bool:
        """A large collider that fits at two positions may have to fit between them too."""
        if self.scope.collider is None:
            return False
        level = self._fullest(facts, (start, end))
        return not level.is_possible or has_route(
            start, end, self.checker.detour, level.field.can_step
        )

    def _check_never_raises(self, rule: TracedRule) -> None:
        self.budget = Budget(1 << 62)  # The tracer's own limit bounds this.
        steps = {
            rule.cases(delta)[direction]: (direction, delta)
            for delta in self.deltas
            for direction in directions_of(delta)
        }
        messages: list[str] = []

        def raises(step: tuple[Point, Point], level: PartialLevel) -> bool:
            try:
                rule.answer(level, ORIGIN, *step)
            except RuleRaisesError as error:
                messages.append(str(error))
                return True
            return False

        for step in steps.values():
            for _ in self._search(partial(raises, step), {}):
                raise UntraceableError(messages[-1], None)


def _hints(doubts: dict[Point, list[tuple[Point, Facts]]]) -> Iterator[tuple[Point, Facts]]:
    """Each faulty step's facts, placed where an unhindered move makes its first such step."""
    for rank in range(2 * _HINTS_FOR_EACH_CLAIM):
        for delta, faults in islice(doubts.items(), 64):
            for direction, facts in faults[rank : rank + 1]:
                before = unit_steps(delta)[: unit_steps(delta).index(direction)]
                hint = shifted(facts, (sum(s[0] for s in before), sum(s[1] for s in before)))
                if not hint.get((BLOCKED, *ORIGIN)):
                    yield delta, hint
