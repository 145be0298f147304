"""Turns the keys that are held into one of a controller's inputs."""

from __future__ import annotations

import dataclasses
import enum
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

KEYS = ("left", "right", "up", "down", "z", "x", "c")
_KEY_FOR_NAME = {"left": "left", "right": "right", "up": "up", "down": "down", "jump": "z"}
_AXES = ("left", "right"), ("up", "down")


class _Part(NamedTuple):
    """Something that an input holds down, such as one flag, or one item of a tuple."""

    place: tuple[int, ...]  # where in the input it is
    name: str
    value: float


class Keyboard:
    """`read_keys` is the user's function from a set of `KEYS` to an input. By default, guess.

    The first number in the inputs that can be negative is left and right, and the second is up and
    down. Buttons named left, right, up, down and jump get those keys, with Z for jump. The other
    buttons get Z, X and C, in order.
    """

    def __init__(
        self, inputs: Sequence[Any], read_keys: Callable[[frozenset[str]], Any] | None = None
    ) -> None:
        self._inputs, self._read_keys = inputs, read_keys
        self._keys = [] if read_keys else _guess_keys(inputs)

    def number(self, held: frozenset[str]) -> int:
        """The index of the input for the held keys. If there is no such input, of the nearest."""
        if self._read_keys:
            if (wanted := self._read_keys(held)) not in self._inputs:
                raise ValueError(
                    f"the function for the keys gave {wanted!r:.80} for {sorted(held)}, which is "
                    "not one of the controller's inputs"
                )
            return self._inputs.index(wanted)
        if held not in self._keys:
            held = held.difference(*(axis for axis in _AXES if held.issuperset(axis)))
        distances = [(len(keys - held), len(held - keys)) for keys in self._keys]
        return distances.index(min(distances))


def _guess_keys(inputs: Sequence[Any]) -> list[frozenset[str | None]]:
    """The keys for each input. None stands for a button for which no key is left."""
    held = [[*_parts(one)] for one in inputs]
    parts = sorted({part for one in held for part in one})
    axes = dict(zip(sorted({part.place for part in parts if part.value < 0}), _AXES, strict=False))
    keys = {
        part: axes[part.place][part.value > 0]
        if part.place in axes
        else _KEY_FOR_NAME.get(part.name.lower())
        for part in parts
    }
    spare = (key for key in ("z", "x", "c") if key not in keys.values())
    for part in parts:
        keys[part] = keys[part] or next(spare, None)
    return [frozenset(keys[part] for part in one) for one in held]


def _parts(value: Any, place: tuple[int, ...] = (), name: str = "") -> Iterator[_Part]:
    if isinstance(value, enum.Flag):
        for button in type(value):
            if button.value.bit_count() == 1 and button in value:
                yield _Part((*place, button.value), button.name or "", 1)
    elif isinstance(value, str | enum.Enum):
        for word in re.findall(r"[^\W_]+", value.name if isinstance(value, enum.Enum) else value):
            if word.lower() not in ("none", "idle", "wait"):
                yield _Part(place, word, 1)
    elif isinstance(value, Real | np.bool_):
        if value:
            yield _Part(place, name, float(value))
    elif isinstance(value, Set):
        for item in value:
            yield from _parts(item, place)
    elif value is not None:
        for index, (item_name, item) in enumerate(_items(value)):
            yield from _parts(item, (*place, index), str(item_name))


def _items(value: Any) -> list[tuple[object, Any]]:
    if dataclasses.is_dataclass(value):
        return [(field.name, getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, Mapping):
        return [*value.items()]
    if isinstance(value, Collection):
        return [*zip(getattr(value, "_fields", range(len(value))), value, strict=True)]
    slots = (name for cls in type(value).__mro__[::-1] for name in vars(cls).get("__slots__", ()))
    names = (name for name in (*slots, *getattr(value, "__dict__", ())) if name[:2] != "__")
    return [(name, getattr(value, name, None)) for name in names]
