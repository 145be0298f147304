"""A rule as a decision tree: the form that is compiled, proved, baked and drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from pixcol._base.types import Point
from pixcol._trace.questions import (
    DIRECTIONS,
    AtLeast,
    Blocked,
    CanStepDown,
    Place,
    Question,
    Touches,
    answer,
)


class Branch(NamedTuple):
    """Asks a question, and goes on at the node with index `yes` or `no`."""

    question: Question
    yes: int
    no: int


class Result(NamedTuple):
    """The rule returns this position."""

    at: Place
    known_free: bool  # The answers on the way here show that it is free, if the start is.


class Raises(NamedTuple):
    """The rule raises an exception."""

    message: str


Node: TypeAlias = Branch | Result | Raises
Row: TypeAlias = tuple[Any, ...]
Path: TypeAlias = tuple[tuple[Question, bool], ...]


@dataclass(frozen=True)
class Tree:
    """Equal subtrees are stored once, and a node's children always come before it."""

    nodes: tuple[Node, ...]
    roots: tuple[int, ...]  # for each of DIRECTIONS

    def root(self, direction: Point) -> int:
        return self.roots[DIRECTIONS.index(direction)]

    def call(self, field: Any, position: Any, direction: Point, delta: Any) -> tuple[Any, Any]:
        """What the rule returns. The arguments may be real, or stand-ins."""
        variables = {"x": position[0], "y": position[1], "dx": delta[0], "dy": delta[1]}
        node = self.nodes[self.root(direction)]
        while isinstance(node, Branch):
            node = self.nodes[node.yes if answer(node.question, field, variables) else node.no]
        if isinstance(node, Raises):
            raise ValueError(node.message)
        return node.at.resolve(position)

    def questions(self) -> set[Question]:
        return {node.question for node in self.nodes if isinstance(node, Branch)}

    def paths(self, index: int) -> Iterator[tuple[Path, Result | Raises]]:
        """Each way from a node to a leaf, "no" before "yes"."""
        stack: list[tuple[Path, int]] = [((), index)]
        while stack:
            path, index = stack.pop()
            if isinstance(node := self.nodes[index], Branch):
                stack.append(((*path, (node.question, True)), node.yes))
                stack.append(((*path, (node.question, False)), node.no))
            else:
                yield path, node

    def to_rows(self) -> tuple[tuple[Row, ...], tuple[int, ...]]:
        """The tree as plain values, which C reads and pickles hold. tree_rows.h lists the rows."""
        return tuple(map(_row_of, self.nodes)), self.roots

    @staticmethod
    def from_rows(rows: Iterable[Row], roots: tuple[int, ...]) -> Tree:
        return Tree(tuple(_node_of(*row) for row in rows), roots)


def _row_of(node: Node) -> Row:
    match node:
        case Raises(message):
            return "raises", message
        case Result(at, known_free):
            return "result", tuple(at), known_free
        case Branch(AtLeast(expression, value), yes, no):
            return "at least", expression, value, yes, no
        case Branch(Touches(at, names, others), yes, no):
            return "touches", tuple(at), names, others, yes, no
        case Branch(Blocked(at, kind) | CanStepDown(at, kind), yes, no):
            return kind, tuple(at), yes, no
    raise AssertionError(node)


def _node_of(kind: str, first: Any, *rest: Any) -> Node:
    if kind == "raises":
        return Raises(first)
    if kind == "result":
        return Result(Place(*first), *rest)
    *details, yes, no = rest
    if kind == "at least":
        return Branch(AtLeast(first, *details), yes, no)
    question = {"blocked": Blocked, "down": CanStepDown, "touches": Touches}[kind]
    return Branch(question(Place(*first), *details), yes, no)


class TreeBuilder:
    """Collects nodes, children first. Equal subtrees get the same index."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._indices: dict[Node, int] = {}

    def add(self, node: Node) -> int:
        if isinstance(node, Branch) and node.yes == node.no:
            return node.yes
        index = self._indices.setdefault(node, len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(node)
        return index

    def copy(self, tree: Tree, root: int, settle: Callable[[Question], bool | None]) -> int:
        """Adds a subtree, without the questions for which `settle` gives an answer."""
        copies: dict[int, int] = {}
        stack = [root]
        while stack:
            node = tree.nodes[stack[-1]]
            if isinstance(node, Branch):
                known = settle(node.question)
                yes, no = node.no if known is False else node.yes, node.yes if known else node.no
                if missing := {yes, no} - copies.keys():
                    stack += missing
                    continue
                node = Branch(node.question, copies[yes], copies[no])
            copies[stack.pop()] = self.add(node)
        return copies[root]
