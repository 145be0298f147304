"""Runs a rule's decision tree in a PartialLevel."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pixcol._base.types import Point
from pixcol._trace.moves import walk
from pixcol._trace.questions import DIRECTIONS, AtLeast, Blocked, CanStepDown, Question, evaluate
from pixcol._trace.tree import Branch, Raises, Tree, TreeBuilder
from pixcol.testing._mirror import mirror_point
from pixcol.testing._prove.facts import PartialLevel

Step = tuple[Point, Point, Point]  # position, direction, result


class RuleRaisesError(Exception):
    """The step reached a leaf at which the user's function raises an exception."""


class TracedRule:
    """A rule whose tree does not depend on the position.

    With `mirror_axis`, this is the rule at work in the mirrored level, seen mirrored back.
    """

    def __init__(self, tree: Tree, mirror_axis: int | None = None) -> None:
        self._tree, self._builder = tree, TreeBuilder()
        self._signs = (1, 1) if mirror_axis is None else mirror_point((1, 1), mirror_axis)
        self._conditions = [q for q in tree.questions() if isinstance(q, AtLeast)]
        self._by_answers: dict[tuple[bool, ...], dict[Point, int]] = {}
        self._cases: dict[Point, dict[Point, int]] = {}

    def cases(self, delta: Point) -> dict[Point, int]:
        """For each direction, a number for the tree that is left once the delta is known.

        Two steps with the same number have the same result in every level.
        """
        if delta not in self._cases:
            (sx, sy), tree = self._signs, self._tree
            variables = {"dx": delta[0] * sx, "dy": delta[1] * sy}
            answers = tuple([evaluate(term, variables) >= n for term, n in self._conditions])
            if answers not in self._by_answers:
                settled: dict[Question, bool] = dict(zip(self._conditions, answers, strict=True))
                self._by_answers[answers] = {
                    (x, y): self._builder.copy(tree, tree.root((x * sx, y * sy)), settled.get)
                    for x, y in DIRECTIONS
                }
            self._cases[delta] = self._by_answers[answers]
        return self._cases[delta]

    def answer(self, level: PartialLevel, at: Point, direction: Point, delta: Point) -> Point:
        """The position that the rule returns, which may be blocked."""
        nodes, (sx, sy) = self._builder.nodes, self._signs
        node = nodes[self.cases(delta)[direction]]
        while isinstance(node, Branch):
            question = node.question
            assert not isinstance(question, AtLeast)
            x, y = at[0] + question.at.x * sx, at[1] + question.at.y * sy
            if isinstance(question, Blocked):
                yes = level.blocked(x, y)
            elif isinstance(question, CanStepDown):
                assert level.down
                yes = level.can_step((x, y), level.down)
            else:
                (sensor,) = question.names
                yes = level.touches(x, y, sensor)
            node = nodes[node.yes if yes else node.no]
        if isinstance(node, Raises):
            raise RuleRaisesError(node.message)
        return at[0] + node.at.x * sx, at[1] + node.at.y * sy

    def step(self, level: PartialLevel, at: Point, direction: Point, delta: Point) -> Point:
        """As in verify, a blocked answer counts as a refused step."""
        to = self.answer(level, at, direction, delta)
        return at if level.blocked(*to) else to

    def walk(self, level: PartialLevel, at: Point, delta: Point) -> Iterator[Step]:
        return walk(partial(self.step, level), at, delta)

    def move(self, level: PartialLevel, at: Point, delta: Point) -> Point:
        return [at, *(to for _, _, to in self.walk(level, at, delta))][-1]

    def answers(self, level: PartialLevel, at: Point, delta: Point) -> Iterator[Step]:
        """The steps of a move, up to the first whose result is blocked, which aborts it."""
        for step in walk(partial(self.answer, level), at, delta):
            if level.blocked(*step[2]):
                return
            yield step
