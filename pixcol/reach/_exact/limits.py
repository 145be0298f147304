"""When the exact search gives up, and what it then advises."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

from pixcol._base.errors import Message, Option
from pixcol._base.types import Point

if TYPE_CHECKING:
    from pixcol.reach._exact.modes import Mode

MAX_STATES = 200_000_000
MAX_BYTES = 2 << 30
MAX_MODES = 250_000
_MAX_VALUES = 4000  # of one attribute
_FEW_ROUNDING_ERRORS, _MAX_ROUNDING_ERRORS, MODES_FOR_ROUNDING_ERRORS = 5, 50, 5000
_SAMPLED_MODES, _MAX_DEPTH = 20_000, 4

Keyed: TypeAlias = tuple[Sequence[str], Sequence[Any]]
"""The names and the values of a mode's attributes."""

PLAYTEST = Option("playtest", text="Controller.playtest")


class LimitError(Exception):
    """Ends a search that has reached a limit. Its Message says which, and what to do about it."""


def advice(*parts: str | Option) -> Message:
    """The parts end in something to try."""
    return Message(*parts, ", or use ", PLAYTEST, ", which suits any game but proves nothing")


def too_many_states(limit: int) -> Message:
    return advice(
        f"there are more than {limit:,} states. Raise ",
        Option("max_states"),
        ", give a smaller ",
        Option("region"),
    )


def escaped(position: Point) -> Message:
    return advice(
        f"the player can leave the searched region at {position}, which is not a fall. Close that "
        "side of the level, make leaving a death with ",
        Option("region"),
        " or ",
        Option("avoid"),
    )


def check_memory(size: int) -> None:
    if size > MAX_BYTES:
        reason = f"the search needs more than {MAX_BYTES / 2**30:g} GiB. Give a smaller "
        raise LimitError(advice(reason, Option("region")))


_SIMPLIFY = "Have the Controller's simplify function reset what does not matter"
_SIXTEENTHS = "Keep speeds to multiples of 1/16, which floats hold exactly"


def too_many_modes(modes: Sequence[Mode]) -> LimitError:
    values = _values_of(keys_of(modes))
    ranked = sorted(values, key=lambda name: -len(values[name]))[:3]
    varied = ", ".join(f"`{name}` has {len(values[name]):,} values" for name in ranked)
    reason = f"the attributes other than the position have too many combinations ({varied}). "
    return LimitError(advice(reason, _remedy(*values.values())))


def check_values_run_out(played: Iterable[Keyed]) -> None:
    """`played` has each state of a long game."""
    for name, values in _values_of(played).items():
        if len(values) > _MAX_VALUES:
            raise LimitError(advice(f"`{name}` keeps taking new values. ", _remedy(values)))


def has_rounding_errors(modes: Sequence[Mode]) -> bool:
    return any(
        _rounding_errors(it) > _FEW_ROUNDING_ERRORS for it in _values_of(keys_of(modes)).values()
    )


def check_rounding_errors(modes: Collection[Keyed]) -> None:
    if len(modes) >= MODES_FOR_ROUNDING_ERRORS:
        for name, values in _values_of(modes).items():
            if _rounding_errors(values) > _MAX_ROUNDING_ERRORS:
                reason = f"rounding errors keep giving `{name}` new values. "
                raise LimitError(advice(reason, _SIXTEENTHS))


def keys_of(modes: Sequence[Mode]) -> list[Keyed]:
    return [(mode.state_class.names, mode.key) for mode in modes[-_SAMPLED_MODES:]]


def _remedy(*attributes: Iterable[object]) -> str:
    numbers = (value for values in attributes for value in values if isinstance(value, float))
    return _SIXTEENTHS if any(number * 16 % 1 for number in numbers) else _SIMPLIFY


def _rounding_errors(values: Iterable[object]) -> int:
    numbers = sorted(value for value in values if isinstance(value, float))
    return sum(high - low < 1e-9 for low, high in pairwise(numbers))


def _values_of(states: Iterable[Keyed]) -> dict[str, set[Hashable]]:
    """The values of each attribute. One that is a tuple or a dataclass counts as its items."""
    pending: dict[str, dict[int, Any]] = defaultdict(dict)
    for names, key in states:
        for name, value in zip(names[2:], key[2:], strict=True):  # The first two are classes.
            pending[name][id(value)] = value
    values: dict[str, set[Hashable]] = defaultdict(set)
    while pending:
        name, objects = pending.popitem()
        for value in objects.values():
            if isinstance(value, tuple):
                for index, item in enumerate(value):
                    pending[f"{name}[{index}]"][id(item)] = item
            elif dataclasses.is_dataclass(type(value)) and name.count(".") < _MAX_DEPTH:
                for field in dataclasses.fields(value):
                    item = getattr(value, field.name, None)
                    pending[f"{name}.{field.name}"][id(item)] = item
            elif isinstance(value, int | float | str | frozenset):
                values[name].add(value)
    return values
