"""The members of a world that one of its fields meets, for tools that copy or draw that field."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from pixcol._base.types import Point
from pixcol._core import Field
from pixcol._model.body import Body
from pixcol._model.mask import Mask
from pixcol._model.members import Area, Solid

Choice: TypeAlias = str | Body | Solid | Area | Iterable[str | Body | Solid | Area]
"""Some of a world's members, given by their groups' names or one by one."""


class Obstacle(NamedTuple):
    mask: Mask
    position: Point
    one_way: bool
    member: Solid | Body


def obstacles_of(field: Field) -> list[Obstacle]:
    """Every member that can refuse a step in `field`. There is none if it is a level's field."""
    return [*map(as_obstacle, field._blockers())]


def areas_of(field: Field) -> tuple[Area, ...]:
    """Every area that a move in `field` can enter."""
    return field._areas()


def as_obstacle(member: Solid | Body) -> Obstacle:
    one_way = isinstance(member, Solid) and member.one_way
    return Obstacle(member._shape, member.position, one_way, member)


def state_of(member: Solid | Body | Area) -> list[object]:
    """All that decides how a member affects a field. Compare the items by identity, or as ints."""
    groups = ascii((member.group, sorted(member.ignores))).encode()
    if isinstance(member, Body) and not (member.solid or member.pushable):
        return [groups, member.enabled]  # It blocks nothing, but these two affect its own field.
    one_way = isinstance(member, Solid) and member.one_way
    return [groups, member.enabled, id(member), member._shape, *member.position, one_way]
