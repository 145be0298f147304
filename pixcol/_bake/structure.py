"""Rearranges a rule's decision tree into the loops and conditions that a person would write.

Questions have no side effects, so they may be asked in any order. There are three passes:

1. `along_axis` joins the trees of two opposite directions into one, so that what they have in
   common is written once.
2. A run of questions that repeats at even distances becomes a `Loop`.
3. Questions that lead to the same node are joined with "and" or "or", into one `Test`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

from pixcol._base.types import Point
from pixcol._trace.questions import DOWN, LEFT, RIGHT, START, UP, AtLeast, Blocked, Place, Question
from pixcol._trace.tree import Branch, Node, Result, Tree, TreeBuilder

FORWARDS = AtLeast("s", 1)  # The step is to the right, or down.
_MAX_LOOP_BODY, _MIN_LOOP_QUESTIONS, _MAX_JOINED_QUESTIONS = 4, 4, 6


class Answer(NamedTuple):
    """The condition that `question` has this answer."""

    question: Question
    value: bool


class Joined(NamedTuple):
    """The condition that all of `parts` hold; or without `all`, that any does."""

    all: bool
    parts: tuple[Condition, ...]


Condition: TypeAlias = Answer | Joined


class Test(NamedTuple):
    condition: Condition
    yes: int
    no: int

    def opposite(self) -> Test:
        """The same decision, made by the negated condition."""
        return Test(negated(self.condition), self.no, self.yes)


class Exit(NamedTuple):
    """Leaves a loop for the node `to`. If it `moves`, that is a Result that moves with the loop."""

    condition: Answer
    to: int
    moves: bool


class Loop(NamedTuple):
    """Tries `exits` in order `count` times, each time `step` further on. Then goes to `after`."""

    exits: tuple[Exit, ...]
    step: Point
    count: int  # type: ignore[assignment]
    after: int


Item: TypeAlias = Test | Loop | Node


def negated(condition: Condition) -> Condition:
    if isinstance(condition, Answer):
        return Answer(condition.question, not condition.value)
    return Joined(not condition.all, tuple(map(negated, condition.parts)))


def answers(condition: Condition) -> list[Answer]:
    if isinstance(condition, Answer):
        return [condition]
    return [answer for part in condition.parts for answer in answers(part)]


def children(item: Item) -> list[int]:
    """An exit to the node after its loop is a `break`, and is not listed."""
    if isinstance(item, Loop):
        return [*(way.to for way in item.exits if way.moves or way.to != item.after), item.after]
    return [item.yes, item.no] if isinstance(item, Test | Branch) else []


def count_parents(items: dict[int, Item]) -> Counter[int]:
    return Counter(child for item in items.values() for child in children(item))


def along_axis(tree: Tree, horizontal: bool) -> dict[int, Item]:
    """The items that decide a step along one axis. Children come first, and the root is last.

    Horizontally, each x offset is in the direction of the step, so it must be multiplied by `s`.
    """
    builder = _SharingBuilder()
    forwards, backwards = (
        builder.take(tree, direction) for direction in ((RIGHT, LEFT) if horizontal else (DOWN, UP))
    )
    root = builder.branch(FORWARDS, forwards, backwards)
    items = _with_loops(builder.nodes, root)
    _join_conditions(items)
    return items


class _SharingBuilder(TreeBuilder):
    def branch(self, question: Question, yes: int, no: int) -> int:
        """Puts `question` off for as long as both of its sides do the same thing."""
        earlier: list[tuple[Branch, bool]] = []
        while yes != no:
            a, b = self.nodes[yes], self.nodes[no]
            if not (isinstance(a, Branch) and isinstance(b, Branch) and a.question == b.question):
                break
            if a.yes != b.yes and a.no != b.no:
                break
            earlier.append((a, a.no == b.no))
            yes, no = (a.yes, b.yes) if a.no == b.no else (a.no, b.no)
        index = self.add(Branch(question, yes, no))
        for node, on_yes in reversed(earlier):
            index = self.add(node._replace(yes=index) if on_yes else node._replace(no=index))
        return index

    def take(self, tree: Tree, direction: Point) -> int:
        """Copies one direction's tree, for a step from a free position. LEFT is mirrored."""

        def mirrored(at: Place) -> Place:
            return at._replace(x=-at.x) if direction == LEFT and not at.fixed_x else at

        copies: dict[int, int] = {}
        for index in _reachable(tree.nodes, tree.root(direction)):
            node = tree.nodes[index]
            if isinstance(node, Result):
                at = mirrored(node.at)
                copy = self.add(Result(at, True))
                if not node.known_free:  # pixcol raises an error here. A game has to carry on.
                    copy = self.branch(Blocked(at), self.add(Result(START, True)), copy)
            elif isinstance(node, Branch):
                question, yes, no = node.question, copies[node.yes], copies[node.no]
                if not isinstance(question, AtLeast):
                    question = question._replace(at=mirrored(question.at))
                elif question.expression == "dx" and direction[0]:
                    question = question._replace(expression=("*", "s", "dx"))
                    if direction == LEFT:
                        question, yes, no = question._replace(value=1 - question.value), no, yes
                copy = no if question == Blocked(START) else self.branch(question, yes, no)
            else:
                copy = self.add(node)
            copies[index] = copy
        return copies[tree.root(direction)]


def _reachable(nodes: tuple[Node, ...] | list[Node], root: int) -> list[int]:
    found = {root}
    for index in range(root, -1, -1):
        if index in found:
            found.update(children(nodes[index]))
    return sorted(found)


def _with_loops(nodes: list[Node], root: int) -> dict[int, Item]:
    parents = count_parents({index: nodes[index] for index in _reachable(nodes, root)})
    items: dict[int, Item] = {}
    wanted = {root}
    for index in range(root, -1, -1):
        if index in wanted:
            item: Item = nodes[index]
            if isinstance(item, Branch):
                test = Test(Answer(item.question, True), item.yes, item.no)
                loops = _loops_from(nodes, parents, index)
                item = max(loops, key=lambda loop: loop.count * len(loop.exits), default=test)
            items[index] = item
            wanted.update(children(item))
    return dict(reversed(items.items()))


def _loops_from(nodes: list[Node], parents: Counter[int], start: int) -> Iterator[Loop]:
    """Tries each short sequence of answers as the one that goes round a loop."""

    def one_turn(index: int, staying: tuple[bool, ...]) -> tuple[list[Exit], int] | None:
        exits = []
        for value in staying:
            node = nodes[index]
            if not isinstance(node, Branch) or isinstance(node.question, AtLeast):
                return None
            if index != start and parents[index] > 1:
                return None
            index, leaving = (node.yes, node.no) if value else (node.no, node.yes)
            exits.append(Exit(Answer(node.question, not value), leaving, False))
        return exits, index

    def repeats(first: Exit, later: Exit, by: Point) -> bool:
        question, result = first.condition.question, nodes[first.to]
        if later.condition.question != question._replace(at=_place(first).moved(by)):  # type: ignore[call-arg]
            return False
        if not first.moves:
            return later.to == first.to
        return isinstance(result, Result) and nodes[later.to] == Result(result.at.moved(by), True)

    for length in range(1, _MAX_LOOP_BODY + 1):
        for staying in product((False, True), repeat=length):
            if not (first := one_turn(start, staying)) or not (turn := one_turn(first[1], staying)):
                continue
            exits = [a._replace(moves=a.to != b.to) for a, b in zip(first[0], turn[0], strict=True)]
            a, b = _place(exits[0]), _place(turn[0][0])
            step, count, after = (b.x - a.x, b.y - a.y), 1, first[1]
            while turn and all(
                repeats(*pair, (count * step[0], count * step[1]))
                for pair in zip(exits, turn[0], strict=True)
            ):
                count, after = count + 1, turn[1]
                turn = one_turn(after, staying)
            if step != (0, 0) and count > 1 and count * length >= _MIN_LOOP_QUESTIONS:
                yield Loop(tuple(exits), step, count, after)


def _place(way: Exit) -> Place:
    assert not isinstance(way.condition.question, AtLeast)
    return way.condition.question.at


def _join_conditions(items: dict[int, Item]) -> None:
    """Turns `a ? (b ? x : y) : y` into `a and b ? x : y`, and likewise with other answers."""
    parents = count_parents(items)

    def both_ways(item: Item) -> list[Test]:
        """A test and its opposite. Any other item has neither."""
        return [item, item.opposite()] if isinstance(item, Test) else []

    def join(index: int) -> bool:
        for outer in both_ways(items[index]):
            for inner in both_ways(items[outer.yes]):
                both = Joined(True, (*_conjuncts(outer.condition), *_conjuncts(inner.condition)))
                short = len(answers(both)) <= _MAX_JOINED_QUESTIONS
                if inner.no == outer.no and parents[outer.yes] == 1 and short:
                    items[index] = Test(both, inner.yes, inner.no)
                    del items[outer.yes]
                    parents[outer.no] -= 1
                    return True
        return False

    for index in list(items):
        while join(index):
            pass


def _conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, Joined) and condition.all else (condition,)
