"""Storing a world, its members and the game's objects, which may all refer to each other.

A world or a member is stored in two parts. The first refers to nothing that could lead back to it,
and is enough to make the object. The second, its links, is loaded afterwards. Neither pickle nor
deepcopy then makes any object twice, whichever of them it meets first.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pixcol._base.attributes import added_attributes
from pixcol._storage import (
    State,
    attributes,
    declare,
    stored_as,
)


@dataclass(frozen=True)
class _Links:
    """Stands in for its owner's state. It loads as the state that a subclass adds, or as None."""

    kind: str
    owner: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return stored_as(f"{self.kind} links", self.owner)


def in_two_parts(kind: str, value: object) -> tuple[Any, ...]:
    """What the `__reduce__` of a world or a member returns."""
    return *stored_as(kind, value), _Links(kind, value)


def subclass_of(value: object, base: type) -> type | None:
    return None if type(value) is base else type(value)


def new_instance(base: Any, state: State) -> Any:
    """Make an instance of the stored class, without calling any of a subclass's methods."""
    return base.__new__(state.get("class") or base)


def subclass_state(value: Any) -> Any:
    """What pickle would store for the attributes that a subclass adds."""
    if any("__getstate__" in vars(cls) for cls in type(value).__mro__[:-1]):
        return value.__getstate__()
    attributes, slots = added_attributes(value)
    return (attributes, slots) if slots else attributes or None


def declare_links(kind: str, version: int, *names: str) -> None:
    """A member's world is stored only to bring it along. The world's own links add the member."""

    def save(member: Any) -> State:
        values = {name.lstrip("_"): getattr(member, name) for name in names}
        return values | {"owner": member, "world": member.world, "added": subclass_state(member)}

    def load(state: State) -> Any:
        for name in names:
            setattr(state["owner"], name, state[name.lstrip("_")])
        return state["added"]

    declare(f"{kind} links", version, save, load)


def member_options(member: Any, *names: str) -> State:
    options = attributes("position", "group", "enabled", *names)(member)
    return options | {"ignores": sorted(member.ignores)}
