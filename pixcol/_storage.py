"""How pixcol's objects are pickled: as `restore(kind, version, state)`.

Users keep pickles, so this module's name, `restore`, and every version of every kind that was ever
released must go on working. A state is a dict of built-in values and other pixcol objects. To
change one, raise its kind's version and have its loader accept the older ones too.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixcol._batches import Batch, Moves, Sweeps
from pixcol._core import Move, Rules, Sweep
from pixcol._level import Level
from pixcol._mask import Mask

State = dict[str, Any]


@dataclass(frozen=True)
class Format:
    version: int
    save: Callable[[Any], State]
    load: Callable[[State], Any]


def reduce(value: object) -> tuple[Any, ...]:
    kind = type(value).__name__
    return restore, (kind, _FORMATS[kind].version, _FORMATS[kind].save(value))


def restore(kind: str, version: int, state: State) -> Any:
    if kind not in _FORMATS or version not in range(1, _FORMATS[kind].version + 1):
        raise ValueError(
            f"this pickle holds a {kind} in format {version}, from a newer pixcol; "
            "upgrade to read it"
        )
    try:
        return _FORMATS[kind].load(state)
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"this pickle's {kind} is damaged: {error!r}") from error


def _attributes(*names: str) -> Callable[[Any], State]:
    return lambda value: {name: getattr(value, name) for name in names}


def _save_array(array: NDArray[Any]) -> State:
    little = array.astype(array.dtype.newbyteorder("<"), copy=False)
    return {"type": little.dtype.str, "shape": little.shape, "bytes": little.tobytes()}


def _load_array(state: State) -> NDArray[Any]:
    array = np.frombuffer(state["bytes"], state["type"]).reshape(state["shape"])
    return array.astype(array.dtype.newbyteorder("="))


def _save_mask(mask: Mask) -> State:
    return _attributes("width", "height", "origin")(mask) | {"bits": mask._to_stream()}


def _load_mask(state: State) -> Mask:
    return Mask._from_stream(state["width"], state["height"], state["origin"], state["bits"])


def _save_level(level: Level) -> State:
    state: State = {"outside": level.outside}
    if level.tile_size is None:
        return state | {"solid": level.to_mask()}
    slots, tiles, edited = level._tile_state()
    return state | {
        "slots": _save_array(slots.astype(np.min_scalar_type(len(tiles)))),
        "tiles": dict(zip(level._numbers.tolist(), tiles, strict=True)),
        "edited": edited,
    }


def _load_level(state: State) -> Level:
    if "solid" in state:
        return Level(state["solid"], outside=state["outside"])
    numbers = np.array([-1, *sorted(state["tiles"])])
    grid = numbers.astype(np.min_scalar_type(-numbers[-1] - 1))[_load_array(state["slots"])]
    level = Level.from_tiles(grid, state["tiles"], outside=state["outside"])
    for cell in state["edited"]:
        level.erase(Mask.box(cell.width, cell.height, origin=cell.origin))
        level.draw(cell)
    return level


def _record(cls: Any, *names: str) -> Format:
    return Format(
        1, _attributes(*names), lambda state: cls._restore(*map(state.__getitem__, names))
    )


def _batch(cls: type[Batch]) -> Format:
    names = [column.name for column in fields(cls)]
    return Format(
        1,
        lambda batch: {name: _save_array(getattr(batch, name)) for name in names},
        lambda state: cls(*(_load_array(state[name]) for name in names)),
    )


_FORMATS = {
    "Mask": Format(1, _save_mask, _load_mask),
    "Level": Format(1, _save_level, _load_level),
    "Field": Format(
        1,
        _attributes("level", "collider"),
        lambda state: Level.field(state["level"], state["collider"]),
    ),
    "Rules": Format(1, _attributes("step_up", "step_down"), lambda state: Rules(**state)),
    "Sweep": _record(Sweep, "position", "hit", "normal", "steps", "start_blocked"),
    "Move": _record(Move, *(column.name for column in fields(Moves))),
    "Sweeps": _batch(Sweeps),
    "Moves": _batch(Moves),
}
