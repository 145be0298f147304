"""Solids and areas: the members of a world that `World.step` moves. Their state is in C."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from pixcol._base.attributes import copy_attributes
from pixcol._base.types import MaskLike, PointLike
from pixcol._core import MoverBase
from pixcol._model.world_copies import Memo, deepcopy_member
from pixcol._model.world_links import in_two_parts, member_options, new_instance, subclass_of
from pixcol._storage import State, declare

if TYPE_CHECKING:
    from pixcol._model.body import Body

_Self = TypeVar("_Self", bound="Mover")


class Mover(MoverBase):
    """The Python methods that `Solid` and `Area` share."""

    __slots__ = ("__weakref__",)

    def _start_track(self, track: Callable[[int], PointLike]) -> None:
        if any(self.velocity):
            raise ValueError("a member can have a velocity or a track, but not both")
        self.track = track

    def __copy__(self: _Self) -> _Self:
        """Make a copy that is in no world, and has the same `data`."""
        return copy_attributes(self, self._clone())

    def __deepcopy__(self, memo: Memo) -> Any:
        return deepcopy_member(self, memo)

    def __repr__(self) -> str:
        label = repr(self.name) if self.name else self.mask
        return f"<{type(self).__name__} {label} at {self.position}>"


class Solid(Mover):
    """A moving block or platform.

    Add it to a `World`. Each `World.step` then moves it by its `velocity` or along its `track`, and
    it carries and pushes bodies. Nothing stops a solid: it passes through the level and solids.
    You may subclass it, and copies and pickles keep your class and its attributes.

    Parameters
    ----------
    mask : Mask
        The solid's shape: a mask, or anything that `Mask()` accepts.
    position : tuple of int
        The (x, y) of the mask's origin, in pixels.
    velocity : tuple of float, default (0, 0)
        The (dx, dy) in pixels per step, up to 65,536 either way on each axis.
    track : Track or callable, optional
        A way for it to follow, in place of a velocity. See the attribute `track`.
    one_way : bool, default False
        If true, the solid is a one-way platform. Bodies land on its top edge and pass through it
        in other directions. It pushes only upwards, and never crushes.
    name : str, default ""
        A label for the solid's `repr` and for error messages.
    data : object, optional
        Any object of your game's, such as the solid's sprite.
    group : str, default "default"
        The name of the solid's group.
    ignores : str or collection of str, optional
        The groups whose members it never meets.
    enabled : bool, default True
        If false, it meets no other member until you set `enabled`.

    Raises
    ------
    ValueError
        If `velocity` is too large or not finite, or is given with a `track`.

    Examples
    --------
    >>> from pixcol import Level, Mask, Solid, World
    >>> world = World(Level(Mask.box(0, 0)))
    >>> lift = world.add(Solid(Mask.box(30, 4), (0, 60), velocity=(0, -1.5), name="lift"))
    >>> for frame in range(10):
    ...     crushes = world.step()
    >>> lift
    <Solid 'lift' at (0, 45)>
    """

    __module__ = "pixcol"
    __slots__ = ()

    def __init__(
        self,
        mask: MaskLike,
        position: PointLike,
        *,
        velocity: PointLike = (0, 0),
        track: Callable[[int], PointLike] | None = None,
        one_way: bool = False,
        name: str = "",
        data: Any = None,
        group: str = "default",
        ignores: str | Iterable[str] = (),
        enabled: bool = True,
    ) -> None:
        self._set_kind(False, one_way)
        self.mask, self.position, self.velocity, self.name = mask, position, velocity, name
        if track is not None:
            self._start_track(track)
        self.data, self.group, self.ignores, self.enabled = data, group, ignores, enabled

    @property
    def one_way(self) -> bool:
        """Whether the solid is a one-way platform, which blocks only bodies that land on it."""
        return self._one_way

    def __reduce__(self) -> tuple[Any, ...]:
        return in_two_parts("Solid", self, self.world)


class Area(Mover):
    """A trigger or a hitbox: a shape that blocks nothing, and that bodies enter and exit.

    Add it to a `World`. Each body's moves then report it in `Move.entered` and `Move.exited`,
    however fast the body or the area goes, and `bodies_met` tells the same from the area's side.
    You may subclass it, as you may `Solid`.

    Parameters
    ----------
    mask : Mask
        The area's shape: a mask, or anything that `Mask()` accepts.
    position : tuple of int
        The (x, y) of the mask's origin, in pixels.
    velocity : tuple of float, default (0, 0)
        The (dx, dy) in pixels per `World.step`, up to 65,536 either way on each axis.
    track : Track or callable, optional
        A way for it to follow, in place of a velocity. See the attribute `track`.
    follows : Body, optional
        A body to keep its offset from, as a hitbox does. See the attribute `follows`.
    carries : bool, default False
        If true, the area takes the bodies that overlap it along as it moves, like a raft seen from
        above. A wall stops such a body without crushing it.
    name : str, default ""
        A label for the area's `repr` and for error messages.
    data : object, optional
        Any object of your game's, such as the area's sprite.
    group : str, default "default"
        The name of the area's group.
    ignores : str or collection of str, optional
        The groups whose members it never meets.
    enabled : bool, default True
        If false, it meets no other member until you set `enabled`.

    Raises
    ------
    ValueError
        If `velocity` is too large or not finite, if more than one of `velocity`, `track` and
        `follows` is given, or if an area that follows a body `carries`.

    Examples
    --------
    >>> from pixcol import Area, Body, Level, Mask, World
    >>> world = World(Level(Mask.box(0, 0)))
    >>> coin = world.add(Area(Mask.disc(4), (50, 2), name="coin"))
    >>> player = Body(world.field(Mask.box(8, 8)), (0, 0))
    >>> player.move((45, 0)).entered
    (<Area 'coin' at (50, 2)>,)
    >>> player.move((45, 0)).exited
    (<Area 'coin' at (50, 2)>,)
    """

    __module__ = "pixcol"
    __slots__ = ()

    def __init__(
        self,
        mask: MaskLike,
        position: PointLike,
        *,
        velocity: PointLike = (0, 0),
        track: Callable[[int], PointLike] | None = None,
        follows: Body | None = None,
        carries: bool = False,
        name: str = "",
        data: Any = None,
        group: str = "default",
        ignores: str | Iterable[str] = (),
        enabled: bool = True,
    ) -> None:
        self._set_kind(True, carries)
        self.mask, self.position, self.velocity, self.name = mask, position, velocity, name
        if track is not None:
            self._start_track(track)
        self._follows = follows
        self.data, self.group, self.ignores, self.enabled = data, group, ignores, enabled

    @property
    def carries(self) -> bool:
        """Whether the area takes the bodies that overlap it along as it moves."""
        return self._carries

    @property
    def follows(self) -> Body | None:
        """The `Body` that the area moves with, or None. You can set it at any time.

        The area keeps the offset that it has from the body when you set this. Set the area's
        `position` to change the offset. It is swept along each pixel of the body's way, whatever
        moves the body, and the two never report each other.

        Add the area to the body's world. If the body then leaves that world, the area goes with it.
        An area that follows a body cannot have a velocity or a track, and cannot carry.
        """
        return self._follows

    @follows.setter
    def follows(self, body: Body | None) -> None:
        self._follows = body

    def bodies_met(self) -> tuple[Body, ...]:
        """Find the bodies that the area has met since the last call, even those that stand still.

        Call it once in each frame. If a whole frame goes by without a call, the next `World.step`
        forgets the earlier meetings, so a sword that you ask only during a swing has no old hits.

        Returns
        -------
        tuple of Body
            The bodies that have come into the area at any pixel of its way or theirs, in that
            order, and then the others that are in it now. Each is listed once. It leaves out the
            body that the area follows, and any that has left the world.

        Examples
        --------
        >>> from pixcol import Area, Body, Level, Mask, World
        >>> world = World(Level(Mask.box(0, 0)))
        >>> hero = Body(world.field(Mask.box(8, 8)), (0, 0))
        >>> rat = Body(world.field(Mask.box(4, 4)), (30, 2), data="rat")
        >>> sword = world.add(Area(Mask.box(6, 2), (8, 3), follows=hero))
        >>> dash = hero.move((60, 0))
        >>> sword.position, [body.data for body in sword.bodies_met()]
        ((68, 3), ['rat'])
        """
        return self._bodies_met()

    def __reduce__(self) -> tuple[Any, ...]:
        return in_two_parts("Area", self, self.world)


def _declare_mover(base: type, version: int, flag: str) -> None:
    def save(mover: Any) -> State:
        options = member_options(mover, "velocity", flag) | {"mask": mover._shape}
        state = {
            "class": subclass_of(mover, base),
            "options": options,
            "remainder": mover._remainder,
        }
        return state | {"next mask": mover.mask}

    def load(state: State) -> Any:
        if "world" in state:  # In version 1, a world held the state of its solids.
            return state["world"].solids[state["index"]]
        mover = new_instance(base, state)
        base.__init__(mover, **state["options"])  # type: ignore[misc]
        mover._remainder = state["remainder"]
        mover._restore_mask(state.get("next mask", mover.mask))
        return mover

    declare(base.__name__, version, save, load)


_declare_mover(Solid, 2, "one_way")
_declare_mover(Area, 1, "carries")
