"""A controller's functions, and what has been learned about them."""

from __future__ import annotations

import pickle
import threading
import zlib
from array import array
from collections.abc import Callable
from typing import Any

import numpy as np

from pixcol._core import Field
from pixcol._model.mask import Mask
from pixcol.reach._exact import platformer as _platformer
from pixcol.reach._exact.caution import Caution
from pixcol.reach._exact.fields import Fields
from pixcol.reach._exact.learner import Tables
from pixcol.reach._exact.modes import Modes

_STORED_LAYOUT = 3  # Knowledge with another layout is not loaded, but is learned again.


class Steps:
    """A Controller's arguments, and the Knowledge that it keeps for its next search."""

    def __init__(
        self,
        step: Callable[[Any, Any], Any],
        inputs: tuple[Any, ...],
        simplify: Callable[[Any], Any] | None,
        reuse: bool = False,
    ) -> None:
        self.step, self.inputs, self.simplify, self.reuse = step, inputs, simplify, reuse
        self.knowledge: Knowledge | None = None
        self.lock = threading.RLock()  # Hold it while using any of its Knowledge.

    def simplified(self, state: Any) -> Any:
        return self.simplify(state) if self.simplify else state

    def is_built_in(self, start: Any) -> bool:
        """Whether a search from `start` runs none of the user's code."""
        return _platformer.is_unchanged(self.step, self.inputs, self.simplify, start)

    def may_reuse(self, start: Any) -> bool:
        return self.reuse or self.is_built_in(start)

    def stored(self) -> dict[str, Any]:
        """The default `simplify` is private, so it is stored by a name that will not change."""
        simplify = "platformer" if self.simplify is _platformer.simplify else self.simplify
        return {"step": self.step, "inputs": self.inputs, "simplify": simplify, "reuse": self.reuse}

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Steps:
        is_default = stored["simplify"] == "platformer"
        simplify = _platformer.simplify if is_default else stored["simplify"]
        return cls(stored["step"], stored["inputs"], simplify, stored.get("reuse", False))


class Knowledge:
    """A controller's trees and modes, and the fields for which they hold."""

    def __init__(self, steps: Steps, field: Field, caution: Caution) -> None:
        self.caution = caution
        self.tables, self.modes = Tables(len(steps.inputs)), Modes(caution.exact)
        self.fields = Fields(field) if caution.real_fields else None  # None stands for any.
        self.down = field.down
        self.collider: Mask | None = None  # if the controller has read it

    def holds_for(self, field: Field) -> bool:
        if self.fields:
            return self.fields.starts_with(field) and not self.fields.changed()
        return field.down == self.down and self.collider in (None, field.collider)

    def stored(self, fields: Fields) -> dict[str, Any] | None:
        """Built-in values and the user's objects; or None if a rule in them cannot be pickled."""
        tables, caution = self.tables, self.caution
        try:
            pickle.dumps(tables.rules)
        except (pickle.PicklingError, AttributeError, TypeError):
            return None
        paths = np.frombuffer(tables.paths, np.intc).astype("<i4")
        return {
            "layout": _STORED_LAYOUT,
            "fields": list(fields.all) if self.fields else None,
            "exact": caution.exact,
            "unsimplified": caution.unsimplified,
            "dropped": set(self.modes.dropped),
            "probes": list(tables.probes.keys_in_order),
            "values": list(tables.values.keys_in_order),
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
        self.tables = Tables(len(steps.inputs), stored)
        paths = np.frombuffer(zlib.decompress(stored["paths"]), "<i4").astype(np.intc)
        self.tables.add_paths(array("i", paths.tobytes()))
        return self if len(self.modes.all) == len(stored["modes"]) else None
