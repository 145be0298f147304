"""The World class: its constructor and copying. Its members, `step` and queries are in C."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, TypeVar, final

from pixcol._base.errors import counted
from pixcol._base.types import MaskLike, PointLike
from pixcol._core import Field, WorldBase, register
from pixcol._model.body import Body, load_early_body
from pixcol._model.level import Level
from pixcol._model.members import Area, Solid
from pixcol._model.obstacles import Choice
from pixcol._model.world_copies import (
    Memo,
    copy_subclass_attributes,
    deepcopy_attributes,
    deepcopy_links,
)
from pixcol._model.world_links import (
    in_two_parts,
    links_of,
    new_instance,
    set_links,
    set_subclass_state,
    subclass_of,
    subclass_state,
)
from pixcol._storage import State, declare, restore, store_keywords

_Self = TypeVar("_Self", bound="World")


@register
@final
@dataclass(frozen=True)
class Crush:
    """A body that a solid could not push out of its way, as reported by `World.step`.

    The solid overlaps the body, or has passed through it, and then the body is reported again at
    each step for as long as the two overlap. Or else the solid has squeezed the body by way of
    others, such as a crate, and the body is reported in that step alone. A body is never pushed
    into the terrain.

    Attributes
    ----------
    body : Body
        The body that was crushed.
    solid : Solid or Body
        The solid that crushed it. It is a body only where your game has put two solid bodies in
        the same place, and then each is reported as crushed by the other.
    """

    body: Body
    solid: Solid | Body


class World(WorldBase):
    """A level and its members: the bodies, solids and areas that meet in it.

    In each frame, call `step` to move the solids and areas, and then `Body.move` for each body.

    `copy.deepcopy` makes a snapshot for rollback. It is cheap, because the two levels share their
    pixels until one is edited. `copy.copy` copies the members, but shares the level itself and each
    member's `data`, `rule` and `track`. It shares the attributes that a subclass adds too, except
    those that lead to the world or a member: those are copied, and lead into the new world.

    A member that you hold keeps its world whole. Once you have dropped the world and its members,
    they are freed at once, with the level. They wait for Python's garbage collector only if your
    own objects form a cycle, if you used the world through a member after dropping it, if a
    subclass has a `__del__`, or on a free-threaded Python.

    Parameters
    ----------
    level : Level
        The terrain. It is not copied, so later edits apply to the world.

    Raises
    ------
    TypeError
        If `level` is not a `Level`.

    Examples
    --------
    >>> from pixcol import Body, Level, Mask, Solid, World
    >>> world = World(Level(Mask.box(0, 0)))
    >>> platform = world.add(Solid(Mask.box(30, 4), (0, 50), velocity=(2, 0)))
    >>> player = Body(world.field(Mask.box(8, 8)), (10, 42))
    >>> for frame in range(10):
    ...     crushes = world.step()
    ...     move = player.move((0, 1))
    >>> player.position, move.on_ground
    ((30, 42), True)
    """

    __module__ = "pixcol"
    __slots__ = ("__weakref__",)

    def __init__(self, level: Level) -> None:
        self._set_level(level)

    def field(
        self, collider: MaskLike, *, down: PointLike | None = (0, 1), ignores: Choice = ()
    ) -> Field:
        """Get a `Field` that includes the world's members as well as its level.

        Parameters
        ----------
        collider : Mask
            The shape that will move: a mask, or anything that `Mask()` accepts.
        down : tuple of int or None, default (0, 1)
            The direction of gravity, as for `Level.field`.
        ignores : str, member or collection of those, optional
            The members that the field's queries pass through, such as a crowd and the player whom
            it chases. A string names a whole group. A `Body` goes by its own `ignores`, whichever
            field it was made with.

        Returns
        -------
        Field
            A field whose queries see the solids and solid bodies where they are now, as a member of
            the group "default" would. A `Body` made with it is added to this world.

        Raises
        ------
        ValueError
            If `collider` has no solid pixel, `down` is neither a unit step nor None, or `ignores`
            has a member of another world.

        Examples
        --------
        >>> from pixcol import Level, Mask, Solid, World
        >>> world = World(Level(Mask.box(0, 0)))
        >>> field = world.field(Mask.box(8, 8))
        >>> door = world.add(Solid(Mask.box(4, 20), (30, 0)))
        >>> field.sweep((0, 0), (50, 0)).position
        (22, 0)
        """
        field = self.level.field(collider, down=down)._in_world(self, None, ignores)
        for item in field._ignores or ():
            if getattr(item, "world", None) not in (None, self):
                raise ValueError(
                    f"ignores has {item!r}, which is in another world. After a rollback, use the "
                    "members of the copy"
                )
        return field

    def __reduce__(self) -> tuple[Any, ...]:
        return in_two_parts("World", self)

    def __copy__(self: _Self) -> _Self:
        """Make a world with the same level, and a copy of each member."""
        twin, unfinished = self._copy(self.level, None, (Solid, Area))
        if unfinished or type(self) is not World:
            copy_subclass_attributes(self, twin, unfinished)
        return twin

    def __deepcopy__(self, memo: Memo) -> Any:
        level = deepcopy(self.level, memo)
        if id(self) in memo:  # An attribute of the level has led back here.
            return memo[id(self)]
        twin, unfinished = self._copy(level, memo, (Solid, Area))
        for member, its_twin in unfinished:
            deepcopy_links(member, its_twin, memo)
        if type(self) is not World:
            deepcopy_attributes(self, twin, memo)
        return twin

    def __repr__(self) -> str:
        counts = [counted(len(self.bodies), "body", "bodies"), counted(len(self.solids), "solid")]
        if self.areas:
            counts.append(counted(len(self.areas), "area"))
        return f"<World of {self.level}, {', '.join(counts)}>"


def _save_world(world: World) -> State:
    return {"class": subclass_of(world, World), "level": world.level, "frame": world.frame}


def _load_world(state: State) -> Any:
    world = new_instance(World, state)
    world._set_level(state["level"])
    world._frame = state.get("frame", 0)  # Versions 1 to 3 have none.
    # Versions 1 and 2 held the state of the members.
    for body in state.get("bodies", ()):
        world.add(load_early_body({"level": world.level, "body": body}))
    for solid in state.get("solids", ()):
        world.add(restore("Solid", 1, solid))
    return world


def _save_world_links(world: World) -> State:
    members = world._members
    state = {"owner": world, "members": members, "links": [*map(links_of, members)]}
    return state | {"added": subclass_state(world)}


def _load_world_links(state: State) -> Any:
    world, members = state["owner"], state["members"]
    for member in members:
        WorldBase.add(world, member)
    if "links" not in state:  # In version 1, each member has its own, and pickle sets attributes.
        return state["added"]
    for member, links in zip(members, state["links"], strict=True):
        set_links(member, links)
    for member, links in zip(members, state["links"], strict=True):
        set_subclass_state(member, links.get("added"))
    set_subclass_state(world, state["added"])
    return None


declare("World", 4, _save_world, _load_world)
declare("World links", 2, _save_world_links, _load_world_links)
store_keywords(Crush, 1, "body", "solid")
