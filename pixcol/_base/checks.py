"""Argument checks that several modules share. `name` is the argument's name, for the error."""

import operator
import os
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

from pixcol._base.errors import Message, message_of
from pixcol._base.types import Rect
from pixcol._core import MAX_COORDINATE, Field

# Real includes float and int, but isinstance is slow for it, so those two come first.
_REALS = float, int, Real


def integer(value: Any, name: str, minimum: int, maximum: int) -> int:
    """Check that `value` is an integer from `minimum` to `maximum`, and return it as an int."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r:.80}") from None
    if not minimum <= number <= maximum:
        raise ValueError(f"{name} must be from {minimum} to {maximum}, not {number}")
    return number


def to_rect(value: Any, name: str) -> Rect:
    try:
        x, y, width, height = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be (x, y, width, height), not {value!r:.80}") from None
    return (
        integer(x, f"the x of {name}", -MAX_COORDINATE, MAX_COORDINATE),
        integer(y, f"the y of {name}", -MAX_COORDINATE, MAX_COORDINATE),
        integer(width, f"the width of {name}", 0, MAX_COORDINATE),
        integer(height, f"the height of {name}", 0, MAX_COORDINATE),
    )


def file_name(path: Any) -> str:
    try:
        return os.fsdecode(path)
    except TypeError:
        raise TypeError(f"path must be a str or a Path, not {type(path).__name__}") from None


@contextmanager
def error_prefix(subject: str) -> Iterator[None]:
    """Put `subject` and a colon before the message of any ValueError or TypeError in the block."""
    try:
        yield
    except (ValueError, TypeError) as error:
        if str(error).startswith(f"{subject}: "):
            raise
        kind = ValueError if isinstance(error, ValueError) else TypeError
        raise kind(Message(f"{subject}: ", message_of(error))) from error.__cause__


def real(value: Any, name: str, minimum: float, maximum: float) -> float:
    """Check that `value` is a number from `minimum` to `maximum`, and return it as a float."""
    if not isinstance(value, _REALS):
        raise TypeError(f"{name} must be a number, not {value!r:.80}")
    if value < minimum or not value <= maximum:
        raise ValueError(f"{name} must be from {minimum:.15g} to {maximum:.15g}, not {value!s:.80}")
    return float(value)


def real_pair(value: Any, name: str, minimum: float, maximum: float) -> tuple[float, float]:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair of numbers (x, y), not {value!r:.80}") from None
    return real(x, name, minimum, maximum), real(y, name, minimum, maximum)


def check_field(field: Any) -> Field:
    if not isinstance(field, Field):
        raise TypeError(f"field must be a Field, from level.field(collider), not {field!r:.80}")
    return field
