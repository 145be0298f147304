"""compile_rule: hands a rule's decision tree to the C move loop."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from pixcol._base.types import Point, Rule
from pixcol._core import MAX_SENSORS, CompiledRuleBase, Field, Rules, check_rule
from pixcol._storage import store
from pixcol._trace.questions import DIRECTIONS, DOWN, DOWNS, Down, Touches
from pixcol._trace.refusal import UntraceableError, name_of
from pixcol._trace.rule_tree import MAX_PATHS, Scope, trace_rule
from pixcol._trace.tree import Raises, Tree


def compile_rule(rule: Rule) -> Rule:
    """Make a movement rule that is written in Python run at the speed of C.

    pixcol calls the function once for each combination of answers that a field could give it, and
    records the result as a decision tree. The C move loop then follows that tree and calls no
    Python, so batches can use threads. The result gives the same moves as the function for every
    delta and in every field. It is accepted wherever a rule is, and this function also works as a
    decorator.

    The function must be pure. The result is a snapshot of it, and never calls it: if you later
    change a global, closure variable or attribute that the function reads, compile it again.

    The function is traced once for each value of `Field.down`. If that fails only for a value other
    than (0, 1), it still compiles, and moving with it in such a field raises ValueError.

    Parameters
    ----------
    rule : Rule
        A pure function `(field, position, direction, delta) -> position`. It may use loops,
        helpers and closures. It may call the field's `can_step`, `blocked`, `touching`, `sweep` and
        `move`, and other rules. It may read `field.down`, and do whole-number arithmetic and
        comparisons on the position and the delta. It may use NumPy, `functools.cache` and
        `assert`, and ask about a sensor by name.

    Returns
    -------
    Rule
        The compiled rule, with the function's name and docstring. A `Rules`, or a rule that is
        already compiled, is returned as it is.

    Raises
    ------
    TypeError
        If `rule` cannot be called.
    ValueError
        If the function cannot be traced. The message shows the line and gives the reason. The
        function itself still works as a rule.

    Notes
    -----
    A function is refused if it does any of these:

    - It needs the exact value of a coordinate: it indexes with one, divides it with `/`, passes it
      to `int`, `float`, `print` or a `pygame.Rect`, or puts a position in a set or a dict.
    - It needs the exact value of the delta, as `math.hypot(*delta)` does. Compare
      `dx * dx + dy * dy` with a number instead.
    - It reads `field.level` or `field.collider`, goes through the whole set of sensors that it
      touches, asks a field of its own about the position, or looks at which field it is given.
    - It uses `is`, `type` or `id` on a number or a field. `is None` and `is` with an enum are fine.
    - It reads a clock, the keyboard, or the mouse, draws random numbers, or calls compiled
      code other than that of Python, NumPy and pygame.
    - It changes a variable, an attribute or an item outside itself.
    - It raises an exception on some level.
    - One call asks over 5,000 questions, or looks over 4,096 pixels away.
    - It has over 50,000 paths, which are combinations of answers, or 3,000,000 questions in all.
      A rule that always reads 16 pixels has 65,536 paths.

    Examples
    --------
    >>> from pixcol import Level, Mask, Rules, compile_rule
    >>> @compile_rule
    ... def never_climbs(field, position, direction, delta):
    ...     after = Rules()(field, position, direction, delta)
    ...     return position if direction[0] and after[1] < position[1] else after
    >>> field = Level(Mask.from_text("....\\n..##\\n####")).field(Mask.box(1, 1))
    >>> field.move((0, 1), (3, 0), rule=never_climbs).position
    (1, 1)
    """
    check_rule(rule)
    if runs_in_c(rule):
        return rule
    trees: dict[Down, Tree] = {}
    for down in sorted(DOWNS, key=lambda down: down != DOWN):
        try:
            tree = trace_rule(rule, Scope(down=down))
            _check_sensor_count([*trees.values(), tree])
        except UntraceableError as error:
            where = "" if down == DOWN else f" for a field with down={down}"
            advice = "It can still be used as a rule without compiling."
            refusal = error.explained(f"{name_of(rule)} cannot be compiled{where}", advice)
            if down == DOWN:
                raise refusal from refusal.__cause__
            tree = _tree_that_raises(str(refusal))
        trees[down] = tree
    return _named_after(rule, trees)


def runs_in_c(rule: object) -> bool:
    return type(rule) in (Rules, CompiledRule)


def compile_for(rule: Rule, scope: Scope, max_paths: int = MAX_PATHS) -> CompiledRule:
    """A compiled rule that is right within `scope`. Raises UntraceableError.

    In a field with another down than the scope's, it raises ValueError.
    """
    tree = trace_rule(rule, scope, max_paths)
    _check_sensor_count([tree])
    other = _tree_that_raises(f"{name_of(rule)} was compiled only for down={scope.down}")
    return _named_after(rule, dict.fromkeys(DOWNS, other) | {scope.down: tree})


def _named_after(rule: Rule, trees: Mapping[Down, Tree]) -> CompiledRule:
    compiled = CompiledRule(trees)
    functools.update_wrapper(compiled, rule, updated=())
    return compiled


def _tree_that_raises(message: str) -> Tree:
    return Tree((Raises(message),), (0,) * len(DIRECTIONS))


def _check_sensor_count(trees: Iterable[Tree]) -> None:
    questions = (question for tree in trees for question in tree.questions())
    sets = {question[1:] for question in questions if isinstance(question, Touches)}
    if len(sets) > MAX_SENSORS:
        raise UntraceableError(f"it asks about more than {MAX_SENSORS} sensors", None)


class CompiledRule(CompiledRuleBase):
    """What compile_rule returns."""

    _trees: dict[Down, Tree]  # for each of DOWNS, in that order

    def __new__(cls, trees: Mapping[Down, Tree]) -> CompiledRule:
        trees = {down: trees[down] for down in DOWNS}
        self = cls._make(tuple(tree.to_rows() for tree in trees.values()))
        self._trees = trees
        return self

    def _call_in_python(
        self, field: Field, log: list[Any] | None, position: Point, direction: Point, delta: Point
    ) -> Point:
        """C calls this to raise a failed step's error, and when the field has a `log`.

        An explanation's log lists the rule's calls of `can_step`. The tree leaves out repeated
        questions, so the function itself is run to fill the log. If that has changed since it was
        compiled, the log gets the tree's questions.
        """
        tree = self._trees[field.down]
        if log is None:
            return tree.call(field, position, direction, delta)
        before = len(log)
        result = tree.call(field, position, direction, delta)
        asked = log[before:]
        del log[before:]
        with suppress(Exception):
            if tuple(self._source()(field, position, direction, delta)) == result:
                return result
        log[before:] = asked
        return result

    def _source(self) -> Any:
        """A pickle holds only the function's name, so that any compiled rule can be pickled."""
        if "__wrapped__" in vars(self):
            return vars(self)["__wrapped__"]
        found = getattr(sys.modules[self.__module__], vars(self)["__qualname__"])
        return vars(found)["__wrapped__"] if isinstance(found, CompiledRule) else found

    def __eq__(self, other: object) -> bool:
        return self._trees == other._trees if isinstance(other, CompiledRule) else NotImplemented

    @functools.cached_property
    def _hash(self) -> int:
        return hash(tuple(self._trees.values()))

    def __hash__(self) -> int:
        return self._hash

    def __copy__(self) -> CompiledRule:
        return self

    def __deepcopy__(self, memo: object) -> CompiledRule:
        return self

    def __repr__(self) -> str:
        return f"<compiled rule {vars(self).get('__name__', '')}".rstrip() + ">"


_NAMES = ("__module__", "__name__", "__qualname__", "__doc__")


def _save(rule: CompiledRule) -> dict[str, Any]:
    names = tuple(vars(rule).get(name) for name in _NAMES)
    return {"trees": [tree.to_rows() for tree in rule._trees.values()], "names": names}


def _load(state: dict[str, Any]) -> CompiledRule:
    trees = [Tree.from_rows(rows, roots) for rows, roots in state["trees"]]
    rule = CompiledRule(dict(zip(DOWNS, trees, strict=True)))
    names = zip(_NAMES, state["names"], strict=True)
    vars(rule).update((name, value) for name, value in names if value is not None)
    return rule


store(CompiledRule, 1, _save, _load)
