"""The stored forms of the classes that are written wholly in C: a field, and what it returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pixcol._core import Field, Flow, Move, Rules, Sweep
from pixcol._model.level import Level
from pixcol._storage import State, attributes, load_array, save_array, store, store_keywords

if TYPE_CHECKING:
    from pixcol._model.world import World


def _save_field(field: Field) -> State:
    place = {
        "place": field._world or field.level,
        "viewer": field._viewer,
        "ignores": field._ignores,
    }
    return place | {"collider": field.collider, "drop": field._drop, "down": field.down}


def field_in(place: Level | World, state: State) -> Field:
    return place.field(state["collider"], down=state.get("down", (0, 1)))  # Version 1 has no down.


def _load_field(state: State) -> Field:
    field = field_in(state["place"], state)
    viewer, ignores = state.get("viewer"), state.get("ignores")  # from versions 3 and 4 on
    if viewer is not None or ignores:
        field = field._in_world(state["place"], viewer, ignores)
    return field._dropping() if state["drop"] else field


def _save_flow(flow: Flow) -> State:
    """csrc/core/search/flow_search.h describes the values of `cells`."""
    region, inside, down, cells, barred = flow._state()
    arrays = {"cells": save_array(cells), "barred": save_array(np.packbits(barred, axis=1))}
    return {"region": region, "inside": inside, "down": down} | arrays


def _load_flow(state: State) -> Flow:
    cells = load_array(state["cells"])
    barred = np.unpackbits(load_array(state["barred"]), axis=1, count=cells.shape[1])
    inside: Any = state.get("inside", state["region"])  # Version 1 has none.
    return Flow._restore(state["region"], inside, state["down"], cells, barred.astype(bool))


def _store_result(cls: Any, *names: str, members: tuple[str, ...]) -> None:
    """Version 1 lacks the attributes that hold `members`."""

    def load(state: State) -> Any:
        stored = (*names, *members) if members[0] in state else names
        return cls._restore(*map(state.__getitem__, stored))

    store(cls, 2, attributes(*names, *members), load)


store(Field, 4, _save_field, _load_field)
store(Flow, 2, _save_flow, _load_flow)
store_keywords(
    Rules,
    2,
    *("step_up", "step_down", "corner_correction"),
    *("ceiling_slide", "diagonal_slide", "one_way_slopes"),
)
_store_result(Sweep, "position", "hit", "normal", "steps", "start_blocked", members=("member",))
_store_result(
    Move,
    *("position", "start_blocked", "blocked_x", "blocked_y"),
    *("on_ground", "on_ceiling", "on_wall_left", "on_wall_right", "touched"),
    members=("hits", "ground", "entered", "exited"),
)
