"""Copying the game's objects that a world and its members hold. C copies everything else."""

from __future__ import annotations

import gc
from collections import defaultdict
from copy import deepcopy
from types import FunctionType, ModuleType
from typing import Any

from pixcol._base.attributes import added_attributes
from pixcol._core import BodyBase, Field, MemberBase, WorldBase
from pixcol._model.world_links import set_subclass_state, subclass_state

Memo = dict[int, Any]


def deepcopy_member(member: Any, memo: Memo) -> Any:
    """A member's `__deepcopy__`. A member that is in a world is copied along with that world."""
    if member.world is not None:
        if deepcopy(member.world, memo) is member.world:
            return member
        if id(member) in memo:
            return memo[id(member)]
    twin = memo[id(member)] = member._clone()
    if isinstance(member, BodyBase):
        twin.field = deepcopy(twin.field, memo)
        twin._touched = member._touched
    else:
        twin._follows = deepcopy(member._follows, memo)
    deepcopy_links(member, twin, memo)
    return twin


def deepcopy_links(member: Any, twin: Any, memo: Memo) -> None:
    """Give a member's twin its own copy of each object that it still shares."""
    twin.data = deepcopy(member.data, memo)
    if member._inside or member._crossed:
        twin._inside, twin._crossed = deepcopy((member._inside, member._crossed), memo)
    if isinstance(member, BodyBase):
        twin.rule = deepcopy(member.rule, memo)
        return
    twin.name = deepcopy(member.name, memo)
    if member.track is not None:
        twin._resume_track(deepcopy(member.track, memo), member._track_time)
    deepcopy_attributes(member, twin, memo)


def deepcopy_attributes(original: Any, twin: Any, memo: Memo) -> None:
    if (state := subclass_state(original)) is not None:
        set_subclass_state(twin, deepcopy(state, memo))


def copy_subclass_attributes(world: Any, twin: Any, pairs: list[tuple[Any, Any]]) -> None:
    """Give the twins in a shallow copy of a world the attributes that their subclasses add.

    A value that leads to the world or to a member, such as a list of enemies, is copied so that it
    leads to the twin. Every other value is shared.
    """
    pairs = [(world, twin), *pairs]
    values = [
        value for one, _ in pairs for part in added_attributes(one) for value in part.values()
    ]
    if not values:
        return
    memo = _shared_objects(values, world) | {id(world): twin, id(world.level): world.level}
    memo |= zip(map(id, world._members), twin._members, strict=True)
    for original, copy in pairs:
        for part in added_attributes(original):
            for name, value in part.items():
                object.__setattr__(copy, name, deepcopy(value, memo))


def _shared_objects(roots: list[Any], world: Any) -> Memo:
    """Those of the objects within `roots` that do not lead to the world, by id."""
    found, holders = {id(root): root for root in roots}, defaultdict(list)
    pending, leading = list(found.values()), []
    for value in pending:
        if isinstance(value, (WorldBase, MemberBase, Field)):
            place = value._world if isinstance(value, Field) else getattr(value, "world", None)
            if world is (value if isinstance(value, WorldBase) else place):
                leading.append(id(value))
        elif not isinstance(value, (type, ModuleType, FunctionType)) and value is not world.level:
            for part in gc.get_referents(value):
                holders[id(part)].append(id(value))
                if id(part) not in found:
                    found[id(part)] = part
                    pending.append(part)
    for key in leading:
        if key in found:
            del found[key]
            leading += holders[key]
    return found
