"""The part of the C extension for worlds and their members."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from typing_extensions import Self, disjoint_base

from pixcol._base.types import (
    MaskLike,
    Point,
    PointLike,
    Points,
    Rule,
    Vector,
)
from pixcol._model.batches import Moves
from pixcol._model.body import Body, Bounce
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._model.members import Area, Solid
from pixcol._model.world import Crush, World
from pixcol._stubs.field import Field, Move
from pixcol._stubs.flow import Flow

_Member = TypeVar("_Member", bound=Body | Solid | Area)

@disjoint_base
class MemberBase:
    """What `Body`, `Solid` and `Area` share."""

    data: Any
    """Any object of your game's, such as the sprite of this member. pixcol never looks at it."""
    enabled: bool
    """Whether the member takes part in its world. You can set it at any time.

    A member that is switched off keeps its place in the world, but meets nothing, and no query
    finds it. A solid or an area still moves, and a body still collides with the
    level.
    """
    group: str
    """The name of the member's group, which other members can list in their `ignores`."""
    _remainder: Point
    _inside: tuple[Any, ...]
    _crossed: tuple[Any, ...]
    _idle: bool
    """Whether a step has been taken since the member's contacts were last read."""
    @property
    def ignores(self) -> frozenset[str]:
        """The names of the groups whose members this one never meets.

        Two members pass through each other if either ignores the other's `group`. You can set it
        to one name, or to a collection of names. A world's members may use 64 names in all.
        """
    @ignores.setter
    def ignores(self, value: str | Iterable[str]) -> None: ...
    @property
    def position(self) -> Point:
        """The (x, y) of the mask's origin, in whole pixels.

        Setting it puts the member there at once, and clears any fraction of a pixel that was left
        over. There is no collision test, and nothing is pushed or carried.
        """
    @position.setter
    def position(self, value: PointLike) -> None: ...
    @property
    def world(self) -> World | None:
        """The `World` that the member is in, or None."""
    @property
    def _shape(self) -> Mask:
        """The mask that collides now. A solid's `mask` may be waiting for the next step."""
    def _clone(self) -> Self:
        """A copy in no world, without contacts or the attributes that a subclass adds."""

@disjoint_base
class MoverBase(MemberBase):
    """What `Solid` and `Area` share: `World.step` moves them."""

    name: str
    """The label that `repr` and error messages show. You can set it at any time."""
    _follows: Body | None
    @property
    def mask(self) -> Mask:
        """The `Mask` of the shape. Set it to turn, resize or animate the member.

        An area changes at once. A solid in a world collides with its old shape until the next
        `World.step`. That pushes out each body that the new shape would overlap, by the shortest
        straight way that is open and leads away from where the solid was. A way that keeps a rider
        standing on the solid is preferred, and a one-way solid lifts each rider by as much as its
        top has risen there. A body is crushed only if there is no way out within 1,024 pixels.
        """
    @mask.setter
    def mask(self, value: MaskLike) -> None: ...
    @property
    def velocity(self) -> Vector:
        """The (dx, dy) that each `World.step` moves the member by, in pixels.

        You can set it at any time. Fractions of a pixel are carried to the next step. While the
        member has a `track`, this is the velocity of its last step, and cannot be set.
        """
    @velocity.setter
    def velocity(self, value: PointLike) -> None: ...
    @property
    def track(self) -> Callable[[int], PointLike] | None:
        """The way that `World.step` moves the member along, or None. You can set it at any time.

        It is a `Track`, or for an orbit and the like, a function that takes `World.frame` and
        returns the (x, y) for that frame. The member carries and pushes as it does with a velocity.

        Setting it puts the member at the start at once, as setting `position` does. For a function,
        that happens when the member is in a world. If you move the member off its track, the next
        step brings it back in a straight line. Setting it to None stops the member where it is.
        """
    @track.setter
    def track(self, value: Callable[[int], PointLike] | None) -> None: ...
    @property
    def _one_way(self) -> bool: ...
    @property
    def _carries(self) -> bool: ...
    @property
    def _track_time(self) -> int: ...
    def _restore_mask(self, mask: Mask) -> None:
        """Set `mask`. A solid's waits for the next step, even if it is not yet in a world."""
    def _set_kind(self, is_area: bool, flag: bool) -> None:
        """For `__init__`. The flag is a solid's `one_way`, or an area's `carries`."""
    def _resume_track(self, track: Callable[[int], PointLike] | None, time: int) -> None:
        """Carry on along a track, without moving to its start."""
    @staticmethod
    def _track_position(stops: bytes, frame: int) -> Point: ...
    def _bodies_met(self) -> tuple[Body, ...]: ...

@disjoint_base
class BodyBase(MemberBase):
    """The part of `Body` that is written in C."""

    rule: Rule
    """The `Rule` that `move` uses. You can set it at any time."""
    field: Field
    """The `Field` in which the body moves. In a world, it includes the members that the body meets.

    Set it to change the body's down, collider, level or world. The body joins the new field's
    world, if it has one, and leaves any other. It stays at its position, with no collision test.
    """
    solid: bool
    """Whether the body blocks other bodies, and carries those that stand on it."""
    pushable: bool
    """Whether other bodies shove this one when they move into it. If so, it is solid too."""
    _flight: tuple[int, Vector, Vector]
    _log: list[Move | Bounce | tuple[Point, Point]] | None
    """A list that gets the result of each `move` and `bounce`. Copies and pickles leave it out."""
    _touched: Iterable[str]
    _steering: tuple[int, ...] | None
    @property
    def areas(self) -> tuple[Area, ...]:
        """The areas that the body was in at the end of its last `move` or `bounce`.

        A body learns of areas only in its own moves. If it stands still, or is only ever shoved,
        call `move((0, 0))` in each frame, or ask `Area.bodies_met`. A body that goes a whole frame
        without a move forgets the areas that crossed it and were then removed.
        """
    def move(self, velocity: PointLike, *, drop: bool = False) -> Move:
        """Move the body by one frame's velocity, sliding along walls and climbing slopes.

        The velocity is added to `remainder`. The body moves by the whole pixels of that sum, as
        `Field.move` does, and keeps the fraction for the next call. An axis's remainder is cleared
        when the body is blocked in that direction. A body that starts inside something solid does
        not move. In a `World`, the body shoves the pushable bodies in its way, and if it is solid,
        it carries those that stand on it.

        The remainder is kept in 1/65,536ths of a pixel, and is rounded alike in both directions. On
        an axis whose velocity makes no whole pixel in this frame, the rule still gets a `delta` of
        1 or -1. So it knows that a slowly rising body is jumping, and keeps it off a slope.

        Parameters
        ----------
        velocity : tuple of float
            The (dx, dy) to move by, in pixels, up to 65,536 either way on each axis.
        drop : bool, default False
            If true, fall through one-way platforms during this move.

        Returns
        -------
        Move
            Where the body ended, and whether it is against a floor, ceiling or wall there.

        Raises
        ------
        ValueError
            If `velocity` is too large or not finite, or if the body's rule returns a position
            that is blocked or has a fraction.

        Examples
        --------
        >>> from pixcol import Body, Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> body = Body(field, (10, 40))
        >>> body.move((1.5, 3)).on_ground
        True
        >>> body.position, body.remainder
        ((11, 42), (0.5, 0.0))
        """
    def bounce(
        self, velocity: PointLike, *, restitution: float = 0.5, friction: float = 0
    ) -> Bounce:
        """Move the body by one frame's velocity, and rebound from the first surface that it hits.

        Call this instead of `move` for a ball or a grenade. It reflects the velocity about the
        slope of the surface that it hits. The body's `rule` is not used, and it shoves nothing.
        A wall nearby, or the end of a ledge, does not tilt the rebound.

        A solid that is moving adds its own speed, as a paddle does. Add your gravity to the
        velocity before each call. While that is steady, a body with a `restitution` of 1 and no
        `friction` keeps its energy, and any other comes to rest on a floor.

        Parameters
        ----------
        velocity : tuple of float
            The (dx, dy) to move by, in pixels, up to 65,536 either way on each axis.
        restitution : float, default 0.5
            The fraction of the speed into the surface that is returned, from 0 to 1.
        friction : float, default 0
            The fraction of the speed along the surface that is lost, from 0 to 1.

        Returns
        -------
        Bounce
            The velocity for the next frame, and the normal of the surface hit, if any.

        Raises
        ------
        ValueError
            If an argument is out of range.

        Examples
        --------
        >>> from pixcol import Body, Level, Mask
        >>> level = Level(Mask.box(100, 10).shift((0, 50)))
        >>> ball = Body(level.field(Mask.disc(4)), (50, 40))
        >>> bounce = ball.bounce((4, 10), friction=0.25)
        >>> bounce.velocity, bounce.normal
        ((3.0, -5.0), (0.0, -1.0))
        """
    def set_collider(self, collider: MaskLike, *, within: int = 0) -> bool:
        """Change the body's shape, if the new shape fits.

        Use this for crouching, or for a new animation frame. Give the masks an origin at the feet,
        such as "midbottom", so that the feet stay on the ground. A position at which the feet would
        be below a one-way platform that they were above counts as blocked.

        Parameters
        ----------
        collider : Mask
            The new shape: a mask, or anything that `Mask()` accepts.
        within : int, default 0
            How far the body may move to make the new shape fit, from 0 to 1024 pixels. Only the
            nearest free position is tried, and the old shape must be able to reach it in a
            straight line.

        Returns
        -------
        bool
            True if the shape changed. False if it does not fit, in which case nothing changes.

        Raises
        ------
        ValueError
            If `collider` has no solid pixel, or `within` is out of range.

        Examples
        --------
        >>> from pixcol import Body, Level, Mask
        >>> standing = Mask.box(8, 16, origin="midbottom")
        >>> crouching = Mask.box(8, 8, origin="midbottom")
        >>> low_ceiling = Level(Mask.box(20, 4))
        >>> body = Body(low_ceiling.field(crouching), (10, 14))
        >>> body.set_collider(standing)
        False
        >>> body.position = (40, 14)
        >>> body.set_collider(standing)
        True
        """
    @classmethod
    def _make(cls, field: Field, /) -> Self: ...

@disjoint_base
class WorldBase:
    """The part of `World` that is written in C."""

    @property
    def level(self) -> Level:
        """The `Level` that is this world's terrain."""
    _frame: int
    @property
    def frame(self) -> int:
        """The number of times that `step` has run. A `track` that is a function is given this."""
    @property
    def bodies(self) -> tuple[Body, ...]:
        """The world's bodies, in the order in which they were added."""
    @property
    def solids(self) -> tuple[Solid, ...]:
        """The world's solids, in the order in which they were added."""
    @property
    def areas(self) -> tuple[Area, ...]:
        """The world's areas, in the order in which they were added."""
    @property
    def _members(self) -> tuple[Body | Solid | Area, ...]: ...
    def add(self, member: _Member) -> _Member:
        """Put a body, a solid or an area in the world. If it is already there, nothing changes.

        Parameters
        ----------
        member : Body, Solid or Area
            What to add. A body gets a new `field`, which includes the world's members.

        Returns
        -------
        Body, Solid or Area
            `member` itself.

        Raises
        ------
        ValueError
            If `member` is in another world, is a body in another level, or follows a body that is
            not in this world, or if it brings the world more than 64 names of groups.

        Examples
        --------
        >>> from pixcol import Body, Level, Mask, World
        >>> level = Level(Mask.box(100, 10))
        >>> world = World(level)
        >>> player = world.add(Body(level.field(Mask.box(8, 8)), (0, -8)))
        >>> player.world is world
        True
        """
    def remove(self, member: Body | Solid | Area) -> None:
        """Take a body, a solid or an area out of the world.

        Parameters
        ----------
        member : Body, Solid or Area
            What to remove. A body can still move afterwards, but collides only with the level.
            The areas that follow it are removed too, and removing them again does nothing.

        Raises
        ------
        ValueError
            If `member` is not in this world.

        Examples
        --------
        >>> from pixcol import Level, Mask, Solid, World
        >>> world = World(Level(Mask.box(0, 0)))
        >>> door = world.add(Solid(Mask.box(4, 20), (30, 0)))
        >>> world.remove(door)
        >>> world.solids
        ()
        """
    def step(self) -> list[Crush]:
        """Move every solid and area by its velocity or along its track, and add 1 to `frame`.

        First, each solid whose `mask` was set takes on that shape. Then the solids and areas move
        together, one pixel at a time. A solid pushes a body that it runs into, with any solid
        bodies behind that one, and up a slope if the body's rule allows that. A rule that is asked
        during a push must not change the world. A body that is not pushed is carried by the first
        moving solid that it stands on, or carrying area that it is in, as far as the way is free.
        A body whose field has no down stands on nothing. The sensors and areas that a body is taken
        over are reported by its next move. If this raises, or Ctrl-C stops it, nothing has moved.

        Returns
        -------
        list of Crush
            The bodies that could not be pushed out of the way, and those that the solid squeezed
            through them. Your game decides what happens to them.

        Examples
        --------
        >>> from pixcol import Body, Level, Mask, Solid, World
        >>> world = World(Level(Mask.box(100, 10).shift((0, 50))))
        >>> player = Body(world.field(Mask.box(8, 8)), (10, 42))
        >>> press = world.add(Solid(Mask.box(30, 10), (0, 29), velocity=(0, 2), name="press"))
        >>> world.step()
        []
        >>> [crush.solid.name for crush in world.step()]
        ['press']
        """
    def move_many(self, bodies: Iterable[Body], velocities: Points, *, drop: bool = False) -> Moves:
        """Move many bodies in one call, exactly as a loop of `Body.move` would.

        The bodies move one after another, in the order given. Bad arguments are refused before any
        of them moves. If a body's rule raises, the bodies before it have already moved.

        Parameters
        ----------
        bodies : iterable of Body
            N bodies of this world.
        velocities : array_like of shape (N, 2)
            The (dx, dy) of each body, in pixels, or one (dx, dy) for all of them.
        drop : bool, default False
            If true, the bodies fall through one-way platforms during this move.

        Returns
        -------
        Moves
            The attributes of each body's `Move`, as arrays with a row for each body. A row is
            the end of that body's own move, so a later body may have shoved or carried it since.

        Raises
        ------
        TypeError
            If an item of `bodies` is not a `Body`.
        ValueError
            If a body is not in this world, or a velocity is missing, too large or not finite.

        Examples
        --------
        >>> from pixcol import Area, Body, Level, Mask, World
        >>> world = World(Level(Mask.box(100, 10).shift((0, 50))))
        >>> coin = world.add(Area(Mask.box(4, 4), (40, 20), name="coin"))
        >>> bodies = [Body(world.field(Mask.box(8, 8)), (x, 0)) for x in (10, 40)]
        >>> moves = world.move_many(bodies, [(1.5, 0), (0, 60)])
        >>> moves.position.tolist(), moves.on_ground.tolist()
        ([[11, 0], [40, 42]], [False, True])
        >>> moves.entered.tolist()
        [(), (<Area 'coin' at (40, 20)>,)]
        """
    def steer(self, bodies: Iterable[Body], flow: Flow, speed: float) -> Moves:
        """Move a crowd by one frame along a flow, with its bodies giving way to each other.

        The body that is nearest to its goal has the right of way, and the others are pushed aside
        for it, so a crowd gets through a door that is one body wide. Bodies go round whatever
        stands still in their way. They spread round the goal and then rest, until the flow changes
        or the way opens. Those at rest make way for a body in a door that is less than three bodies
        wide, if they have room to. Only solid bodies keep out of each other.

        Steering ignores a body's `rule`, shoves no crate and carries no rider. A body stands still
        where the flow has no way, which includes the place of any member that the flow's field
        met. So make the flow with `world.field(collider, ignores=...)` or with a level's field.

        The bodies of another call of `steer` make way too, by as much of their own speed as they
        have not used, so crowds pass each other. A body that you stop steering soon counts as a
        fixed obstacle. What a body remembers between frames is copied and pickled with it.

        Parameters
        ----------
        bodies : iterable of Body
            N different bodies of this world.
        flow : Flow
            The ways to the goal, from `Field.flow`. It may be a new one in any frame.
        speed : float
            How far each body may go in this frame, from 0 to 65,536 pixels. A fraction of a pixel
            is carried to the next frame.

        Returns
        -------
        Moves
            A row for each body, as from a `move((0, 0))` after the steering, which reports the
            areas and sensors on the way. Its `hits` are the members that the body is pressing
            against, such as the player, apart from other steered bodies.

        Raises
        ------
        TypeError
            If an item of `bodies` is not a `Body`, or `flow` is not a `Flow`.
        ValueError
            If a body is not in this world or is listed twice, or `speed` is out of range.

        Examples
        --------
        >>> from pixcol import Body, Level, Mask, World
        >>> world = World(Level(Mask([[0] * 100] * 60), outside="solid"))
        >>> field = world.field(Mask.box(8, 8), down=None)
        >>> flow = field.flow((70, 30))
        >>> rats = [Body(field, (x, 30), solid=True) for x in (0, 10)]
        >>> for frame in range(60):
        ...     moves = world.steer(rats, flow, 1.5)
        >>> moves.position.tolist()
        [[62, 30], [70, 30]]
        """
    def members_at(self, point: PointLike) -> tuple[Body | Solid | Area, ...]:
        """Find the members that cover a pixel, such as the one under the mouse.

        Parameters
        ----------
        point : tuple of int
            The (x, y) of the pixel.

        Returns
        -------
        tuple of Body, Solid and Area
            The enabled members that have a solid pixel there, in the order in which they were
            added.

        Examples
        --------
        >>> from pixcol import Level, Mask, Solid, World
        >>> world = World(Level(Mask.box(0, 0)))
        >>> door = world.add(Solid(Mask.box(4, 20), (30, 0), name="door"))
        >>> world.members_at((31, 5)), world.members_at((29, 5))
        ((<Solid 'door' at (30, 0)>,), ())
        """
    def members_under(
        self, mask: MaskLike, position: PointLike = (0, 0)
    ) -> tuple[Body | Solid | Area, ...]:
        """Find the members that a mask overlaps, such as those caught in an explosion.

        Parameters
        ----------
        mask : Mask
            The shape to test: a mask, or anything that `Mask()` accepts.
        position : tuple of int, default (0, 0)
            The (x, y) of the mask's origin, in pixels.

        Returns
        -------
        tuple of Body, Solid and Area
            The enabled members that share a solid pixel with the mask, in the order in which they
            were added.

        Examples
        --------
        >>> from pixcol import Body, Level, Mask, World
        >>> world = World(Level(Mask.box(0, 0)))
        >>> for x in (0, 20, 60):
        ...     worm = Body(world.field(Mask.box(8, 8)), (x, 0), data=f"worm at {x}")
        >>> [worm.data for worm in world.members_under(Mask.disc(30), (0, -10))]
        ['worm at 0', 'worm at 20']
        """
    def _copy(
        self, level: Level, memo: dict[int, Any] | None, plain_classes: tuple[type, ...]
    ) -> tuple[Self, list[tuple[Any, Any]]]:
        """A twin in `level`, whose members share the game's objects with their originals.

        It also lists each (member, twin) that is not of one of the `plain_classes`. With the `memo`
        of a deep copy, it enters the twins there, and lists those that share any mutable object.
        """
    def _set_level(self, level: Level, /) -> None: ...

def advance(remainder: Point, velocity: PointLike, /) -> tuple[Point, Point]:
    """Add a velocity to a remainder in 1/FIXED_ONE pixels. Returns (whole pixels, remainder)."""
