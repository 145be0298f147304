"""How pixcol's objects are pickled: as `restore(kind, version, state)`.

Each class declares its stored form beside itself, by calling `store`.

Users keep pickles, so this module's name, `restore`, and every version of every kind that was ever
released must go on working. A state is a dict of built-in values and other pixcol objects. Its
keys are spelled out and never read from the class, so a class can gain an attribute without
changing what is stored. To store more, raise the kind's version, and have its loader fill in what
the older versions lack.
"""

from __future__ import annotations

import copyreg
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

State = dict[str, Any]
Save = Callable[[Any], State]
Load = Callable[[State], Any]


class _Format(NamedTuple):
    version: int
    save: Save
    load: Load


_formats: dict[str, _Format] = {}

# A pickle names no module, and `import pixcol` does not import these, which declare kinds too.
_LOADED_ON_DEMAND = ("pixcol.testing", "pixcol.reach")


def declare(kind: str, version: int, save: Save, load: Load) -> None:
    """Declare a stored form, for a `__reduce__` method to use through `stored_as`."""
    _formats[kind] = _Format(version, save, load)


def store(cls: type, version: int, save: Save, load: Load) -> None:
    """Have `pickle` and `copy` use this form for `cls`. The kind is the class's name."""
    declare(cls.__name__, version, save, load)
    copyreg.pickle(cls, reduce)


def store_keywords(cls: type, version: int, *names: str) -> None:
    """`store`, for a class that is made again by passing it these attributes as keywords."""
    store(cls, version, attributes(*names), lambda state: cls(**state))


def stored_as(kind: str, value: object) -> tuple[Any, ...]:
    return restore, (kind, _formats[kind].version, _formats[kind].save(value))


def reduce(value: object) -> tuple[Any, ...]:
    return stored_as(type(value).__name__, value)


def restore(kind: str, version: int, state: State) -> Any:
    if not (isinstance(kind, str) and isinstance(version, int) and version >= 1):
        raise ValueError("this pickle is damaged: it does not say what it holds, in which format")
    for module in _LOADED_ON_DEMAND:
        if kind not in _formats:
            import_module(module)
    if kind not in _formats or version > _formats[kind].version:
        raise ValueError(
            f"this pickle holds a {kind} in format {version}, from a newer pixcol; "
            "upgrade to read it"
        )
    try:
        return _formats[kind].load(state)
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError) as error:
        raise ValueError(f"this pickle's {kind} is damaged: {error!r}") from error


def attributes(*names: str) -> Save:
    """A `save` function that stores these attributes under their own names."""
    return lambda value: {name: getattr(value, name) for name in names}


def each(convert: Callable[[Any], Any], values: Mapping[Any, Any]) -> dict[Any, Any]:
    return {name: convert(value) for name, value in values.items()}


def save_array(array: NDArray[Any]) -> State:
    little = array.astype(array.dtype.newbyteorder("<"), copy=False)
    return {"type": little.dtype.str, "shape": little.shape, "bytes": little.tobytes()}


def load_array(state: State) -> NDArray[Any]:
    array = np.frombuffer(state["bytes"], state["type"]).reshape(state["shape"])
    return array.astype(array.dtype.newbyteorder("="))
