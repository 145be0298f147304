"""How an attempt ends early: it starts again without some short cut, or it gives up with advice."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from pixcol._base.errors import Message, Option
from pixcol._base.types import Point

MAX_STATES = 200_000_000
MAX_BYTES = 2 << 30
MAX_MODES = 250_000
_MAX_VALUES = 4000  # of one attribute, in one long game
_MAX_ROUNDING_ERRORS, _MODES_FOR_ROUNDING_ERRORS = 50, 5000
_MAX_DEPTH = 4  # of dataclasses within one another

Keyed: TypeAlias = tuple[Sequence[str], Sequence[Any]]
"""The names and the values of a mode's attributes."""

_SIMPLIFY = "Have the Controller's simplify function reset what does not matter"
_SIXTEENTHS = "Keep speeds to multiples of 1/16, which floats hold exactly"


class Caution(NamedTuple):
    """The short cuts that a search does without."""

    # `step` is traced with its real fields, so what is learned holds only for those as they are.
    real_fields: bool = False
    # `step` is not traced at all, for this reason.
    refusal: str | None = None
    # Attributes whose values are told apart even where == is not: 0.0 and -0.0, or compare=False.
    exact: frozenset[str] = frozenset()
    # Attributes that `simplify` may not change, because a goal or a death reads them.
    unsimplified: frozenset[str] = frozenset()

    def joined(self, other: Caution) -> Caution:
        return Caution(
            self.real_fields or other.real_fields,
            self.refusal or other.refusal,
            self.exact | other.exact,
            self.unsimplified | other.unsimplified,
        )


class StartAgain(BaseException):
    """Ends an attempt, with the Caution to add. It passes the user's `except Exception`."""

    def __init__(self, **caution: Any) -> None:
        self.caution = Caution(**caution)


class LimitError(Exception):
    """Ends a search that has reached a limit. Its Message says which, and what to do about it."""


def advice(*parts: str | Option) -> Message:
    """The parts end in something to try."""
    playtest = Option("playtest", text="Controller.playtest")
    return Message(*parts, ", or use ", playtest, ", which suits any game but proves nothing")


def too_many_states(limit: int) -> Message:
    reason = f"there are more than {limit:,} states. Raise "
    return advice(reason, Option("max_states"), ", give a smaller ", Option("region"))


def escaped(position: Point) -> Message:
    reason = (
        f"the player can leave the searched region at {position}, which is not a fall. Close that "
        "side of the level, make leaving a death with "
    )
    return advice(reason, Option("region"), " or ", Option("avoid"))


def check_memory(size: int) -> None:
    if size > MAX_BYTES:
        reason = f"the search needs more than {MAX_BYTES / 2**30:g} GiB. Give a smaller "
        raise LimitError(advice(reason, Option("region")))


def too_many_modes(modes: Iterable[Keyed]) -> LimitError:
    values = _values_of(modes)
    ranked = sorted(values, key=lambda name: -len(values[name]))[:3]
    varied = ", ".join(f"`{name}` has {len(values[name]):,} values" for name in ranked)
    reason = f"the attributes other than the position have too many combinations ({varied}). "
    return LimitError(advice(reason, _remedy(set().union(*values.values()))))


def check_values_run_out(played: Iterable[Keyed]) -> None:
    """`played` has the modes of a long game."""
    for name, values in _values_of(played).items():
        if len(values) > _MAX_VALUES:
            raise LimitError(advice(f"`{name}` keeps taking new values. ", _remedy(values)))


def check_rounding_errors(modes: Collection[Keyed]) -> None:
    if len(modes) >= _MODES_FOR_ROUNDING_ERRORS:
        for name, values in _values_of(modes).items():
            numbers = sorted(value for value in values if isinstance(value, float))
            if sum(high - low < 1e-9 for low, high in pairwise(numbers)) > _MAX_ROUNDING_ERRORS:
                reason = f"rounding errors keep giving `{name}` new values. "
                raise LimitError(advice(reason, _SIXTEENTHS))


def _remedy(values: Iterable[object]) -> str:
    is_inexact = any(isinstance(value, float) and value * 16 % 1 for value in values)
    return _SIXTEENTHS if is_inexact else _SIMPLIFY


def _values_of(modes: Iterable[Keyed]) -> dict[str, set[Hashable]]:
    """The values of each attribute. One that is a tuple or a dataclass counts as its items."""
    pending: dict[str, dict[int, Any]] = defaultdict(dict)
    for names, key in modes:
        for name, value in zip(names, key, strict=True):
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
