"""A controller's functions, and what has been learned about them."""

from __future__ import annotations

import pickle
import threading
import zlib
from array import array
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pixcol import platformer
from pixcol._core import CompiledRuleBase, Field, Rules, Trees
from pixcol._model.mask import Mask
from pixcol.platformer import Buttons
from pixcol.reach._exact.fields import Fields
from pixcol.reach._exact.run import FLAGS
from pixcol.reach._exact.states import Mode, Modes
from pixcol.reach._exact.stops import Caution

_STORED_LAYOUT = 4  # Knowledge with another layout is not loaded, but is learned again.

# These are in the order of reach_trees.h.
_KINDS = "ask", "move", "read", "result"
_READS = *FLAGS, "touched", "dx", "dy"

# LEFT with RIGHT is the same as neither.
PLATFORMER_INPUTS = tuple(
    down | jump | steering
    for down in (Buttons.NONE, Buttons.DOWN)
    for jump in (Buttons.NONE, Buttons.JUMP)
    for steering in (Buttons.NONE, Buttons.RIGHT, Buttons.LEFT)
)


def simplify_platformer(state: platformer.State) -> platformer.State:
    """Forgets what the next frame does not read. A countdown of 1 ends before it is used again."""
    return replace(
        state,
        velocity=(0, state.velocity[1]),
        held=state.held & Buttons.JUMP,
        coyote=state.coyote if state.coyote > 1 else 0,
        buffered=state.buffered if state.buffered > 1 else 0,
    )


class Steps:
    """A Controller's arguments, and the Knowledge that it keeps for its next search."""

    def __init__(
        self,
        step: Callable[[Any, Any], Any],
        inputs: tuple[Any, ...],
        simplify: Callable[[Any], Any] | None,
        reuse: bool,
    ) -> None:
        self.step, self.inputs, self.simplify, self.reuse = step, inputs, simplify, reuse
        self.knowledge: Knowledge | None = None
        self.lock = threading.RLock()  # Hold it while using any of its Knowledge.

    def is_built_in(self, start: Any) -> bool:
        """Whether a search from `start` runs only pixcol's own code, which is pure."""
        return (
            self.step is platformer.step
            and self.simplify in (simplify_platformer, None)
            and all(type(buttons) is Buttons for buttons in self.inputs)
            and type(start) is platformer.State
            and type(start.tuning) is platformer.Tuning
            and isinstance(start.tuning.rule, Rules | CompiledRuleBase)
        )

    def stored(self) -> dict[str, Any]:
        """The default `simplify` is private, so it is stored by a name that will not change."""
        simplify = "platformer" if self.simplify is simplify_platformer else self.simplify
        return {"step": self.step, "inputs": self.inputs, "simplify": simplify, "reuse": self.reuse}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Steps:
        simplify = simplify_platformer if stored["simplify"] == "platformer" else stored["simplify"]
        return cls(stored["step"], stored["inputs"], simplify, stored.get("reuse", False))


class Numbering(dict[Any, int]):
    """Gives each new key the next number. `keys_in_order[number]` is the key."""

    def __init__(self, keys: Iterable[Any] = ()) -> None:
        self.keys_in_order = list(keys)
        self.update((key, number) for number, key in enumerate(self.keys_in_order))

    def __missing__(self, key: Any) -> int:
        self.keys_in_order.append(key)
        number = self[key] = len(self.keys_in_order) - 1
        return number


class Tables:
    """One function's trees, and what the numbers in them stand for."""

    def __init__(self, input_count: int) -> None:
        self.trees, self.probes, self.values = Trees(input_count), Numbering(), Numbering()
        self.questions: dict[tuple[Any, ...], int] = {}
        self.rules: list[Any] = []  # those in Python that are one object in every call
        self.paths = array("i")  # all that was added to the trees, for pickling

    def question(self, kind: str, operand: Any, move: int, at: tuple[int, ...]) -> int:
        number = self.questions.get((kind, operand, move, at))
        if number is None:
            known_as = operand
            if kind != "result":
                known_as = _READS.index(operand) if kind == "read" else self.probes[operand]
            offset = at[0], at[1]
            number = self.trees._add_question(_KINDS.index(kind), known_as, move, offset, *at[2:])
            self.questions[kind, operand, move, tuple(at)] = number
        return number

    def add_paths(self, paths: array[int]) -> bool:
        """Each is its mode, input and length, and then its questions with their answers."""
        self.paths += paths
        return self.trees._add_paths(paths)


class Knowledge:
    """A controller's trees and modes, and the fields for which they hold."""

    def __init__(self, steps: Steps, field: Field, caution: Caution) -> None:
        self.caution = caution
        self.tables, self.modes = Tables(len(steps.inputs)), Modes(caution.exact)
        self.fields = Fields(field) if caution.real_fields else None  # None stands for any.
        self.replayed: set[tuple[int, ...]] = set()  # the mode, input and probes of those paths
        self.checked_variants: set[Mode] = set()  # those from which a sample has been tried
        self.down = field.down
        self.collider: Mask | None = None  # if the controller has read it

    def holds_for(self, field: Field) -> bool:
        if self.fields:
            return self.fields.starts_with(field) and not self.fields.changed()
        return field.down == self.down and self.collider in (None, field.collider)

    def stored(self) -> dict[str, Any] | None:
        """Built-in values and the user's objects; or None if a rule in them cannot be pickled."""
        tables, caution = self.tables, self.caution
        try:
            pickle.dumps(tables.rules)
        except (pickle.PicklingError, AttributeError, TypeError):
            return None
        paths = np.frombuffer(tables.paths, np.intc).astype("<i4")
        return {
            "layout": _STORED_LAYOUT,
            "fields": self.fields and list(self.fields.all),
            "exact": caution.exact,
            "unsimplified": caution.unsimplified,
            "dropped": set(self.modes.dropped),
            "probes": list(tables.probes),
            "values": list(tables.values),
            "questions": list(tables.questions),
            "rules": list(tables.rules),
            "paths": zlib.compress(paths.tobytes(), 1),
            "modes": [
                (mode.state_class.assemble(mode.attributes, None, (0, 0)), mode.field, mode.crossed)
                for mode in self.modes.all
            ],
        }

    @classmethod
    def load(cls, steps: Steps, field: Field, stored: dict[str, Any] | None) -> Knowledge | None:
        if not stored or stored["layout"] != _STORED_LAYOUT:
            return None
        caution = Caution(bool(stored["fields"]), None, stored["exact"], stored["unsimplified"])
        self = cls(steps, field, caution)
        if self.fields:
            self.fields.load(stored["fields"])
        for mode in stored["modes"]:
            self.modes.number(*mode)
        self.modes.dropped |= stored["dropped"]
        self.tables.probes = Numbering(stored["probes"])
        self.tables.values = Numbering(stored["values"])
        for question in stored["questions"]:
            self.tables.question(*question)
        self.tables.rules += stored["rules"]
        paths = np.frombuffer(zlib.decompress(stored["paths"]), "<i4").astype(np.intc)
        self.tables.add_paths(array("i", paths.tobytes()))
        return self if len(self.modes.all) == len(stored["modes"]) else None
