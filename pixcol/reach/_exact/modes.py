"""Splits a user's state into its position and its mode, which is all the rest, and joins them."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

from pixcol._base.types import Point
from pixcol.reach._exact import limits as _limits
from pixcol.reach._states import FORM, SAME, StateClass, are_equal, compare

NOTHING: frozenset[Any] = frozenset()
_MAX_VARIANTS, _MAX_EQUAL_MODES = 4, 256  # of one mode

Part: TypeAlias = tuple[str, int | None]
"""An attribute's name, and the index of one item if it is a tuple. None stands for all of it."""


class Mode:
    __slots__ = "_attributes", "crossed", "examples", "field", "first", "key", "state_class"

    def __init__(
        self,
        state_class: StateClass,
        first: Any,
        key: tuple[Any, ...],
        field: int,
        crossed: frozenset[Any],
    ) -> None:
        self.state_class, self.key = state_class, key
        self.first = first  # the state in which it was met, until its attributes are needed
        self.field = field  # its number in the search
        self.crossed = crossed  # the sensors and areas on the way here in the last frame
        self.examples: tuple[tuple[int, Point], ...] = ()  # inputs and positions of a few calls

    @property
    def attributes(self) -> dict[str, Any]:
        """A search that gives up never needs those of most modes."""
        if self.first is not None:
            self._attributes, self.first = self.state_class.attributes(self.first), None
        return self._attributes

    def state(self, field: Any, position: Any) -> Any:
        return self.state_class.make(self.attributes, field, position)


class Modes:
    """Numbers the modes in the order in which they are met."""

    def __init__(self, exact: frozenset[str]) -> None:
        self.all: list[Mode] = []
        # For a mode's number, others that were taken for it since only a number's form differs
        self.variants: dict[int, list[Mode]] = {}
        self.dropped: set[Part] = set()  # what `simplify` has been seen to change
        self.sensors: set[str] = set()  # the names of those in every level that was searched
        self._exact = exact
        self._classes: dict[type, StateClass] = {}
        self._equal: dict[Hashable, tuple[int, ...]] = {}  # the modes that == cannot tell apart
        self._has_twins = False

    def class_of(self, state: Any) -> StateClass:
        """Raises TypeError if it is no state."""
        state_class = self._classes.get(type(state))
        if state_class is None:
            state_class = self._classes[type(state)] = StateClass(type(state), self._exact)
        return state_class

    def find(self, state: Any, field: int, crossed: frozenset[Any]) -> int | None:
        key = self.class_of(state).key(state)
        return self._choose(self._equal.get((key, field, crossed), ()), state, key)

    def _choose(self, equal: Iterable[int], state: Any, key: tuple[Any, ...]) -> int | None:
        for number in equal:
            difference = compare(key, self.all[number].key)
            if difference == SAME:
                return number
            if difference == FORM and not (
                self._exact and self._exact & self.differing(number, key)
            ):
                self._add_variant(number, state, key)
                return number
        return None

    def number(self, state: Any, field: int, crossed: frozenset[Any] = NOTHING) -> int:
        """Finds the state's mode, or adds it."""
        state_class = self._classes.get(type(state)) or self.class_of(state)
        key, modes = state_class.key(state), self.all
        new = (len(modes),)
        try:
            equal = self._equal.setdefault((key, field, crossed), new)
        except TypeError as error:
            raise TypeError(
                f"to explore, a state's attributes must be hashable, so use tuples and frozensets "
                f"({error}). Controller.playtest takes any game"
            ) from None
        if equal is not new:
            if compare(key, modes[equal[0]].key) == SAME:  # This saves a call in the usual case.
                return equal[0]
            if (number := self._choose(equal, state, key)) is not None:
                return number
        if new[0] >= _limits.MAX_MODES or len(equal) >= _MAX_EQUAL_MODES:
            if equal is new:
                del self._equal[key, field, crossed]
            raise _limits.too_many_modes(modes)
        if equal is not new:
            self._equal[key, field, crossed] = equal + new
        if crossed or equal is not new:
            self._has_twins = True
        modes.append(Mode(state_class, state, key, field, crossed))
        return new[0]

    def differing(self, number: int, key: tuple[Any, ...]) -> frozenset[str]:
        """The attributes in which `key` is not the same as this mode's."""
        mode = self.all[number]
        triples = zip(mode.state_class.names, mode.key, key, strict=True)
        return frozenset(name for name, a, b in triples if a is not b and compare(a, b) != SAME)

    def _add_variant(self, number: int, state: Any, key: tuple[Any, ...]) -> None:
        mode, known = self.all[number], self.variants.setdefault(number, [])
        for variant in known:
            if compare(key, variant.key) == SAME:
                return
        if len(known) < _MAX_VARIANTS:
            known.append(Mode(mode.state_class, state, key, mode.field, mode.crossed))

    def note_dropped(self, full: Any, simple: Any) -> bool:
        """`simplify` has mapped `full` to `simple`. Returns whether they differ."""
        if type(full) is not type(simple):
            return True
        state_class, differs = self.class_of(simple), False
        for name, a, b in zip(state_class.names, state_class.key(full), state_class.key(simple)):  # noqa: B905
            if a is not b and not are_equal(a, b):
                differs = True
                self.dropped.add((name, None))
                for index, item in enumerate(b if type(b) is tuple else ()):
                    has_item = type(a) is tuple and len(a) == len(b)
                    if not has_item or not are_equal(a[index], item):
                        self.dropped.add((name, index))
        return differs

    def twins(self) -> array[int] | None:
        """For each mode, the first whose states the user would call equal. None if all differ."""
        if not self._has_twins:
            return None
        firsts: dict[Hashable, int] = {}
        keys = ((mode.key, mode.field) for mode in self.all)
        return array("I", (firsts.setdefault(key, number) for number, key in enumerate(keys)))
