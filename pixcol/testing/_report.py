"""What verify and prove return."""

from __future__ import annotations

import dataclasses
import math
import re
from dataclasses import dataclass, replace
from typing import final

from pixcol import Field, Solid, World
from pixcol._base.errors import Message, Option
from pixcol._base.types import Point
from pixcol._model.obstacles import obstacles_of
from pixcol._storage import State, attributes, store
from pixcol.testing._explain import explain_move
from pixcol.testing._properties import Checker, with_advice
from pixcol.testing._scene import Scene
from pixcol.testing._scene_level import SceneLevel
from pixcol.testing._shrink import shrink
from pixcol.testing._tracing import GIVE_A_TOP_SPEED

__tracebackhide__ = True

_MAX_DRAWN_DISTANCE = 256  # A step that ends farther from the start is left out of the drawing.


@final
@dataclass(frozen=True, repr=False)
class Failure:
    """A property that a rule breaks, with one move that breaks it. Print it to read it.

    Attributes
    ----------
    property : str
        The name of the property, such as "never_through".
    count : int
        The number of moves that were found to break it. `prove` and `fail_fast=True` stop at 1.
    position : (int, int)
        Where the move starts.
    delta : (int, int)
        The move, in pixels. `verify` gives the shortest one that breaks the property.
    story : str
        A text drawing of the move, and an account of its steps.
    test : str or None
        The source code of a small scene test that fails in the same way. It is None if the fault
        depends on something that a scene cannot hold, such as a tile's number.
    field : Field
        The field in which the move was made. `prove` builds a small level for it.
    """

    property: str
    count: int
    position: Point
    delta: Point
    story: str
    test: str | None
    field: Field = dataclasses.field(compare=False)

    def __repr__(self) -> str:
        return str(self._message())

    def _message(self) -> Message:
        which = "In the move" if self.count == 1 else f"In {self.count:,} moves, such as"
        where = f"{which} from {self.position} by {self.delta}."
        if self.test:
            where += " Below, it is drawn as a scene with coordinates of its own."
        headline, _, rest = self.story.partition("\n")
        test = f"This test fails:\n\n{self.test}" if self.test else "It does not happen in a scene."
        return with_advice(self.property, f"{headline}\n{where}\n{rest}\n\n{test.rstrip()}")

    def _field_to_store(self) -> Field:
        """The same field without its world's bodies, which may hold what cannot be pickled."""
        if not self.field._world:
            return self.field
        world = World(self.field.level)
        for mask, position, one_way, _ in obstacles_of(self.field):
            world.add(Solid(mask, position, one_way=one_way))
        return world.field(self.field.collider, down=self.field.down)


@final
@dataclass(frozen=True, repr=False)
class Report:
    """What `verify` or `prove` found. Print it to read it. It is true if `ok` is.

    Attributes
    ----------
    positions : int
        The number of start positions that `verify` tried. It is 0 for `prove`, which covers all.
    moves : int
        The number of moves that `verify` tried. It is 0 for `prove`.
    properties : tuple of str
        The names of the properties that were checked.
    failures : tuple of Failure
        One for each property that was broken.
    max_speed : int
        The longest move that was covered, in pixels on each axis.
    scope : str
        For `prove`, the levels and colliders that were covered, in words. It is "" for `verify`.
    undecided : tuple of str
        The properties that were neither shown to hold nor seen to break. Either `fail_fast=True`
        stopped the check first, or `prove` reached its limit of work, or `uncovered` says why.
    uncovered : str
        Why the rule may act differently in moves that are faster than `max_speed`. It is "" if the
        rule does not, or if you chose `max_speed` yourself.
    """

    positions: int
    moves: int
    properties: tuple[str, ...]
    failures: tuple[Failure, ...]
    max_speed: int
    scope: str
    undecided: tuple[str, ...]
    uncovered: str

    @property
    def ok(self) -> bool:
        """Whether every property was shown to hold."""
        return not self.failures and not self.undecided

    def __bool__(self) -> bool:
        return self.ok

    def assert_ok(self) -> None:
        """Fail a test with the whole report, unless every property was shown to hold.

        Raises
        ------
        AssertionError
            If a property was broken or is undecided.
        """
        if not self.ok:
            raise AssertionError(repr(self))

    def __repr__(self) -> str:
        return str(self._message())

    def _message(self) -> Message:
        covered = self.scope or f"{self.moves:,} moves from {self.positions:,} positions"
        covered += f", at speeds up to {self.max_speed} px on each axis"
        if self.ok:
            return Message(f"{covered}: all hold ({', '.join(self.properties)})")
        undecided = ", ".join(self.undecided)
        faster = Message(
            f"Faster moves were not covered, because {self.uncovered}\n", GIVE_A_TOP_SPEED
        )
        if self.uncovered and not self.failures:
            return Message(f"Not decided: {undecided}.\n{covered}: no fault was found.\n", faster)
        if not self.failures:
            proved = ", ".join(name for name in self.properties if name not in self.undecided)
            return Message(
                f"Not proved: {undecided} could not be decided within the limit of work.\n",
                f"{covered}: only these were proved: {proved}.\n" if proved else "",
                "Try a lower ",
                Option("max_speed", text="max_speed"),
                ", or use verify on your levels.",
            )
        return Message(
            f"{covered}: {len(self.failures)} of {len(self.properties)} properties broken",
            f"\nNot decided: {undecided}." if undecided else "",
            Message("\n", faster) if self.uncovered else "",
            *(Message("\n\n", failure._message()) for failure in self.failures),
        )


def describe_failure(
    checker: Checker, name: str, count: int, position: Point, delta: Point, *, small: bool = False
) -> Failure:
    """Shrinks a broken property to a scene. With `small`, the Failure gets that scene's field."""

    def happens(level: SceneLevel, start: Point) -> bool:
        return name in checker.only(name, level.field).broken_by(start, delta)

    path = explain_move(checker.field, position, delta, rule=checker.rule).path
    x, y = position
    near = [at for at in path if max(abs(at[0] - x), abs(at[1] - y)) <= _MAX_DRAWN_DISTANCE]
    if near == path:
        near += checker.other_ends(name, position, delta, near[-1]).values()
    shrunk = shrink(checker.field, near, happens)
    if shrunk is None:
        story = checker.story(name, SceneLevel.around(checker.field, near, 2), position, delta)
        return Failure(name, count, position, delta, story, None, checker.field)
    level, start = shrunk
    story = checker.only(name, level.field).story(name, level, start, delta)
    label = re.sub(r"\W+", "_", name, flags=re.ASCII)
    test = level.source(label, [start], "verify", {"move": delta, **checker.arguments(name)})
    failure = Failure(name, count, position, delta, story, test, checker.field)
    return replace(failure, position=start, field=level.field) if small else failure


def _save_failure(failure: Failure) -> State:
    state = attributes("property", "count", "position", "delta", "story", "test")(failure)
    return state | {"field": failure._field_to_store()}


def _load_failure(state: State) -> Failure:
    return Failure(**state) if "field" in state else Failure(**state, field=_drawn_field(state))


def _drawn_field(state: State) -> Field:
    """Version 1 has only the drawing of the field, which is the first panel of its story."""
    _, *rows = state["story"].split("\n\n")[1].splitlines()
    panel = "\n".join(row.split()[0] for row in rows)
    (x, y), (column, row) = state["position"], Scene(panel).positions[0]
    return Scene(panel, at=(x - column, y - row)).field


def _load_report(state: State) -> Report:
    if "max_speed" not in state:  # Version 1 is from verify, which tries a square of deltas.
        speed = math.isqrt(state["moves"] // state["positions"]) // 2
        state |= {"max_speed": speed, "scope": "", "undecided": ()}
    return Report(**state) if "uncovered" in state else Report(**state, uncovered="")


_COVERAGE = "positions", "moves", "max_speed", "scope", "uncovered"
store(Failure, 2, _save_failure, _load_failure)
store(Report, 3, attributes(*_COVERAGE, "properties", "failures", "undecided"), _load_report)
