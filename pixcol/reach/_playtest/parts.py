"""Lists the objects that a game is made of."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any

from pixcol import Area, Body, Field, Level, Solid, World
from pixcol._base.attributes import added_attributes
from pixcol.reach._playtest.copying import ATOMS, contents_of, held_by, is_shared

COLLECTIONS = list, tuple, set, frozenset, deque


def attributes_of(value: object) -> dict[str, Any]:
    attributes, slots = added_attributes(value)
    return {**attributes, **slots}


def _inside(value: Any) -> list[Any]:
    if is_shared(type(value)) or isinstance(value, Level):
        return []
    if isinstance(value, Field):
        return [value.level, value._world]
    if isinstance(value, World):
        return [value.level, *value._members, *held_by([value])]
    if isinstance(value, Body | Solid | Area):
        return [value.world, getattr(value, "field", None), *held_by([value])]
    if isinstance(value, FunctionType):
        cells = (item for cell in value.__closure__ or () for item in contents_of(cell))
        defaults = *(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()
        return [*cells, *defaults, vars(value)]
    if isinstance(value, MethodType | BuiltinMethodType):
        return [value.__self__]
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    items = [*value] if isinstance(value, (*COLLECTIONS, Mapping)) else []
    values = value.values() if isinstance(value, Mapping) else ()
    return [*items, *values, *attributes_of(value).values()]


def parts_of_game(
    root: object, skip: set[int] | None = None, enter: Callable[[object], bool] | None = None
) -> Iterator[Any]:
    """Each object that can be reached, nearest first, other than numbers and strings.

    It leaves out those whose ids are in `skip`, to which it adds, and the insides of those that
    `enter` refuses.
    """
    seen, queue = set() if skip is None else skip, deque([root])
    kept = []  # so that no id is used again
    while queue:
        value = queue.popleft()
        if type(value) not in ATOMS and id(value) not in seen:
            seen.add(id(value))
            kept.append(value)
            yield value
            queue += _inside(value) if enter is None or enter(value) else ()


def is_frozen(value: object) -> bool:
    """Whether its own attributes or items cannot be set. What they hold may still change."""
    options = getattr(type(value), "__dataclass_params__", None)
    return isinstance(value, tuple | frozenset) or bool(options and options.frozen)


def is_pure_state(state: object) -> bool:
    """Whether a step cannot change it, short of editing a level."""
    queue = [state]
    while queue:
        value = queue.pop()
        if is_frozen(value):
            queue += _inside(value)
        elif not (is_shared(type(value)) or isinstance(value, Level | Field | FunctionType)):
            return False
    return True
