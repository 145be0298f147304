"""The option `where`, which selects tiles and objects by their properties."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

Properties = dict[str, Any]
Where = dict[str, list[Any]]
"""For each property's name, the values that it may have."""


def to_where(where: object) -> Where:
    """Check the user's `where`, in which each value is one value or a collection of them."""
    if not isinstance(where, Mapping) or not all(isinstance(name, str) for name in where):
        raise TypeError(f"where must be a dict such as {{'collides': True}}, not {where!r:.80}")
    several = list, tuple, set, frozenset, range
    choices = {name: list(v) if isinstance(v, several) else [v] for name, v in where.items()}
    for name, values in choices.items():
        if any(map(callable, values)):
            raise TypeError(f"where[{name!r}] must be a value or a list of values, not a function")
    return choices


def matches(where: Where | None, properties: Mapping[str, Any]) -> bool:
    """Whether each property has a wanted value, or is a list that holds one. Missing is None."""
    for name, choices in (where or {}).items():
        value = properties.get(name)
        items = value if isinstance(value, list) else [value]
        if not any(_equal(item, choice) for item in items for choice in choices):
            return False
    return True


def _equal(a: object, b: object) -> bool:
    """Compare two values. Old Tiled files and the command line have only text, such as "true"."""
    if isinstance(a, str) and isinstance(b, str):
        return normalize("NFC", a) == normalize("NFC", b)
    if not isinstance(a, str) and not isinstance(b, str):
        return bool(a == b)
    text, other = (a, b) if isinstance(a, str) else (b, a)
    try:
        return bool(json.loads(str(text).lower()) == other)
    except ValueError:
        return False
