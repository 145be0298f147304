"""Storing a world, its members and the game's objects, which may all refer to each other.

A world or a member is stored in two parts. The first refers to nothing that could lead back to it,
and is enough to make the object. The second, its links, is loaded afterwards, so pickle makes no
object twice, whichever it meets first. A world stores the links of all its members, after their
first parts. A long chain of members that refer to each other then needs no deep recursion.
"""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import Any

from pixcol._base.attributes import added_attributes
from pixcol._core import BodyBase
from pixcol._storage import State, attributes, declare, stored_as


@dataclass(frozen=True)
class _Links:
    """Stands in for its owner's links, and sets them as it is loaded."""

    kind: str
    owner: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return stored_as(f"{self.kind} links", self.owner)


def in_two_parts(kind: str, value: object, world: object = None) -> tuple[Any, ...]:
    """What the `__reduce__` of a world, or of a member of `world`, returns."""
    # The last item takes the place of __setstate__, and does nothing.
    links = _Links(kind, value) if world is None else world
    return *stored_as(kind, value), links, None, None, operator.is_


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


def set_subclass_state(value: Any, state: Any) -> None:
    """Do with the result of `subclass_state` what pickle would."""
    if state is None:
        return
    if hasattr(type(value), "__setstate__"):
        value.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    if attributes:
        vars(value).update(attributes)
    for name, attribute in (slots or {}).items():
        object.__setattr__(value, name, attribute)


def member_options(member: Any, *names: str) -> State:
    options = attributes("position", "group", "enabled", *names)(member)
    return options | {"ignores": sorted(member.ignores)}


def links_of(member: Any) -> State:
    links = {"data": member.data, "inside": member._inside, "crossed": member._crossed}
    links |= {"idle": member._idle}
    if isinstance(member, BodyBase):
        return links | {"rule": member.rule}
    links |= {"name": member.name, "follows": member._follows, "added": subclass_state(member)}
    return links | {"track": member.track, "track time": member._track_time}


def set_links(member: Any, links: State) -> None:
    """Set all but the attributes that a subclass adds."""
    member.data, member._inside, member._crossed = links["data"], links["inside"], links["crossed"]
    member._idle = links["idle"]
    if isinstance(member, BodyBase):
        member.rule = links["rule"]
    else:
        member.name, member._follows = links["name"], links["follows"]
        member._resume_track(links["track"], links["track time"])


def _load_links(state: State) -> Any:
    member = state["owner"]
    if "idle" not in state:  # Version 1 leaves it to pickle to set a subclass's attributes.
        lacking = {"inside": (), "crossed": (), "idle": False, "follows": None, "track": None}
        set_links(member, lacking | {"track time": 0} | state)
        return state["added"]
    set_links(member, state)
    set_subclass_state(member, state.get("added"))
    return None


for _kind in ("Body", "Solid", "Area"):
    declare(f"{_kind} links", 2, lambda member: links_of(member) | {"owner": member}, _load_links)
