"""The part of the C extension for fields, sweeps and moves."""

from typing import Any, Final, final

from pixcol._base.types import (
    Flags,
    Point,
    PointArray,
    PointLike,
    Points,
    Rect,
    Rule,
    Vector,
)
from pixcol._model.batches import Moves, Sweeps
from pixcol._model.body import Body
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._model.members import Area, Solid
from pixcol._model.world import World
from pixcol._stubs.flow import Flow

@final
class Field:
    """Collision queries for one collider in one level.

    A field stores every position at which the collider overlaps the level (their Minkowski
    difference), so a query does not have to compare the two shapes pixel by pixel. Get one from
    `Level.field` or `World.field`. It stays up to date when the level is edited.

    Queries change nothing. A position is the (x, y) of the collider's origin, in pixels, and
    fractions are rounded down. A position is *blocked* if the collider overlaps something solid
    there, and *free* otherwise.

    The methods whose names end in `_many` return new arrays: int32 of shape (N, 2) for points, bool
    for flags, and int64 for counts. If a row is invalid, the error names the first such row.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> level = Level(Mask.box(100, 10).shift((0, 50)))  # a floor at y = 50
    >>> field = level.field(Mask.box(8, 8))
    >>> field.sweep((10, 0), (30, 80)).position  # A sweep stops where it hits.
    (21, 42)
    >>> field.move((10, 0), (20, 80)).position  # A move slides on.
    (30, 42)
    """

    level: Final[Level]
    """The `Level` that this field belongs to."""
    collider: Final[Mask]
    """The `Mask` of the shape that this field tests and moves."""
    @property
    def down(self) -> Point | None:
        """The unit step towards the ground, or None in a game seen from above."""
    def blocked(self, position: PointLike) -> bool:
        """Test whether the collider overlaps something solid at a position.

        One-way platforms and sensors never block a position.

        Parameters
        ----------
        position : tuple of int
            The collider's (x, y), in pixels.

        Returns
        -------
        bool
            True if the collider does not fit there.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> field.blocked((10, 42))  # standing on the floor
        False
        >>> field.blocked((10, 43))  # one pixel into it
        True
        """
    def can_step(self, position: PointLike, direction: PointLike) -> bool:
        """Test whether the collider can move one pixel in a direction.

        It can if the new position is free, unless it would step down into a one-way platform.
        Sweeps and the built-in rule make this test at each step, and your own rules should too.

        Parameters
        ----------
        position : tuple of int
            The collider's (x, y) before the step, in pixels.
        direction : tuple of int
            The step: (1, 0), (-1, 0), (0, 1) or (0, -1). Down is (0, 1).

        Returns
        -------
        bool
            True if the step is allowed.

        Raises
        ------
        ValueError
            If `direction` is not one of those four steps.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> field.can_step((10, 42), (1, 0)), field.can_step((10, 42), (0, 1))
        (True, False)
        """
    def contact(self, position: PointLike) -> Point | None:
        """Find a solid pixel that the collider overlaps at a position.

        To find the pixel that a sweep hit, pass its `blocked_at`. One-way platforms are not
        solid, so they give no contact.

        Parameters
        ----------
        position : tuple of int
            The collider's (x, y), in pixels.

        Returns
        -------
        tuple of int or None
            The leftmost pixel in the top row of the overlap, in the level's coordinates. None if
            the position is free.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> field.contact(field.sweep((10, 0), (10, 80)).blocked_at)
        (10, 50)
        """
    def touching(self, position: PointLike) -> frozenset[str]:
        """Find the sensors that the collider overlaps at a position.

        Parameters
        ----------
        position : tuple of int
            The collider's (x, y), in pixels.

        Returns
        -------
        frozenset of str
            The sensors' names, as given to `Level(sensors=...)`.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> level = Level(Mask.box(0, 0), sensors={"water": Mask.box(40, 10)})
        >>> level.field(Mask.box(8, 8)).touching((10, -7))
        frozenset({'water'})
        """
    def nearest_free(self, position: PointLike, *, within: int = 32) -> Point | None:
        """Find the nearest position at which the collider fits.

        Use it to spawn a character, or to free one that is stuck. The distance is measured in a
        straight line, so the result may be on the other side of a wall.

        Parameters
        ----------
        position : tuple of int
            The (x, y) to search around, in pixels.
        within : int, default 32
            The greatest distance to search, from 0 to 1024 pixels.

        Returns
        -------
        tuple of int or None
            The nearest free position, which is `position` itself if that is free. A tie goes to
            the topmost, then the leftmost. None if no position in range is free.

        Raises
        ------
        ValueError
            If `within` is out of range.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> field.nearest_free((10, 46))
        (10, 42)
        >>> print(field.nearest_free((10, 46), within=3))
        None
        """
    def surface_normal(self, position: PointLike, *, radius: int = 4) -> Vector | None:
        """Estimate the direction in which the surface near a position faces.

        `Sweep.normal` always points along an axis. This normal is averaged over the nearby blocked
        positions, so it follows slopes and curves. On straight slopes and round craters it is
        accurate to 10 degrees. One-way platforms play no part.

        Parameters
        ----------
        position : tuple of int
            The collider's (x, y) in pixels, usually where a sweep stopped.
        radius : int, default 4
            The distance to average over, from 1 to 64 pixels. A larger one is smoother.

        Returns
        -------
        tuple of float or None
            The unit vector out of the surface: (0.0, -1.0) for a floor. None if no position in
            range is blocked, or if the blocked positions cancel out, as they do deep in a wall.

        Raises
        ------
        ValueError
            If `radius` is out of range.

        Examples
        --------
        >>> import numpy as np
        >>> from pixcol import Level, Mask
        >>> ramp = np.tri(64)  # slopes down to the right at 45 degrees
        >>> field = Level(ramp).field(Mask.box(4, 4))
        >>> x, y = field.surface_normal(field.sweep((30, 0), (30, 60)).position)
        >>> round(x, 2), round(y, 2)
        (0.71, -0.71)
        """
    def sweep(self, start: PointLike, end: PointLike) -> Sweep:
        """Move the collider along a straight line, and stop at the first thing that it hits.

        The collider visits every point of `line(start, end)`, so it cannot pass through a thin
        wall at any speed. To slide along what it hits, use `move`.

        Parameters
        ----------
        start : tuple of int
            The collider's (x, y) at the start, in pixels.
        end : tuple of int
            The (x, y) that it tries to reach.

        Returns
        -------
        Sweep
            Where the collider stopped, and whether it hit something.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> sweep = field.sweep((10, 0), (10, 1000))
        >>> sweep.hit, sweep.position, sweep.normal
        (True, (10, 42), (0, -1))
        """
    def move(
        self, position: PointLike, delta: PointLike, *, rule: Rule = ..., drop: bool = False
    ) -> Move:
        """Move by `delta` pixels, sliding along walls and climbing slopes.

        The move is split into steps of one pixel along x or y, and `rule` decides where each one
        leads. A blocked step does not end the move: the remaining steps are still tried. The field
        does not store the position, so pass `Move.position` to the next call, or use a `Body`.

        Parameters
        ----------
        position : tuple of int
            The collider's (x, y) at the start, in pixels. If it is blocked, nothing moves.
        delta : tuple of int
            The (dx, dy) to move by, in whole pixels, up to 65,536 either way on each axis. For
            fractions of a pixel, use a `Body`.
        rule : Rule, default Rules()
            How to treat slopes, ledges and corners: a `Rules`, or a function of your own.
        drop : bool, default False
            If true, fall through one-way platforms during this move.

        Returns
        -------
        Move
            Where the collider ended, and whether it is against a floor, ceiling or wall there.

        Raises
        ------
        ValueError
            If `delta` has a fraction or is too large, or if `rule` returns a position that is
            blocked or has a fraction.

        Examples
        --------
        >>> from pixcol import Level, Mask, Rules
        >>> stairs = Mask.from_text('''
        ...     ........
        ...     ......##
        ...     ......##
        ...     ...#####
        ...     ########
        ... ''')
        >>> field = Level(stairs).field(Mask.box(1, 1))
        >>> move = field.move((0, 3), (7, 0))  # It climbs the low ledge, but not the high one.
        >>> move.position, move.on_ground, move.on_wall_right
        ((5, 2), True, True)
        >>> field.move((0, 3), (7, 0), rule=Rules(step_up=2)).position
        (7, 0)
        """
    def blocked_many(self, positions: Points, *, threads: int | None = None) -> Flags:
        """Test many positions in one call, as `blocked` tests one.

        Parameters
        ----------
        positions : array_like of shape (N, 2)
            The (x, y) positions to test, in pixels.
        threads : int, optional
            The number of threads to use. By default pixcol chooses it from the amount of work.

        Returns
        -------
        numpy.ndarray
            A bool array of shape (N,), true where the position is blocked.

        Raises
        ------
        ValueError
            If `positions` has another shape, or `threads` is less than 1.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> field.blocked_many([(10, 42), (10, 43)]).tolist()
        [False, True]
        """
    def sweep_many(self, starts: Points, ends: Points, *, threads: int | None = None) -> Sweeps:
        """Run many sweeps in one call, as `sweep` runs one.

        Parameters
        ----------
        starts : array_like of shape (N, 2)
            The (x, y) at which each sweep starts, in pixels, or one point for all of them.
        ends : array_like of shape (N, 2)
            The (x, y) that each sweep tries to reach, or one point for all of them.
        threads : int, optional
            The number of threads to use. By default pixcol chooses it from the amount of work.

        Returns
        -------
        Sweeps
            The attributes of `Sweep`, as arrays with a row for each sweep.

        Raises
        ------
        ValueError
            If the arrays have another shape or differ in length, or `threads` is less than 1.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> sweeps = field.sweep_many((50, 0), [(50, 90), (90, 0)])
        >>> sweeps.hit.tolist(), sweeps.position.tolist()
        ([True, False], [[50, 42], [90, 0]])
        """
    def move_many(
        self,
        positions: Points,
        deltas: Points,
        *,
        rule: Rule = ...,
        drop: bool = False,
        threads: int | None = None,
    ) -> Moves:
        """Run many independent moves in one call, as `move` runs one.

        Parameters
        ----------
        positions : array_like of shape (N, 2)
            The (x, y) at which each move starts, in pixels, or one point for all of them.
        deltas : array_like of shape (N, 2)
            The (dx, dy) of each move, or one for all of them. They are in whole pixels, up to
            65,536 either way on each axis.
        rule : Rule, default Rules()
            How to treat slopes, ledges and corners. A rule written in Python runs on the calling
            thread only.
        drop : bool, default False
            If true, fall through one-way platforms during these moves.
        threads : int, optional
            The number of threads to use. By default pixcol chooses it from the amount of work.

        Returns
        -------
        Moves
            The attributes of `Move`, as arrays with a row for each move.

        Raises
        ------
        ValueError
            If the arrays have another shape or differ in length, if `threads` is less than 1, or
            if `move` would raise it for some row.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
        >>> moves = field.move_many([(10, 0), (30, 40)], (1, 5))
        >>> moves.position.tolist(), moves.on_ground.tolist()
        ([[11, 5], [31, 42]], [False, True])
        """
    def to_mask(self, *, region: Rect | None = None) -> Mask:
        """Copy the blocked positions to a mask.

        The mask is solid wherever `blocked` is true. So it includes the positions beyond a wall
        and those that overlap a world's solids, but it does not show one-way platforms.

        Parameters
        ----------
        region : tuple of int, optional
            The (x, y, width, height) of the positions to copy. The default is every position at
            which the collider overlaps the level's rectangle, and a border of one position.

        Returns
        -------
        Mask
            The blocked positions as they are now, with the level's coordinates.

        Raises
        ------
        ValueError
            If the region exceeds a mask's size limit.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.box(1, 1)).field(Mask.box(3, 2))
        >>> blocked = field.to_mask()
        >>> blocked
        <Mask 5x4, origin (3, 2), 6 solid>
        >>> (-2, -1) in blocked, (-3, -1) in blocked
        (True, False)
        """
    def path(
        self,
        start: PointLike,
        goal: PointLike,
        *,
        nearest: bool = False,
        region: Rect | None = None,
    ) -> PointArray | None:
        """Find a way for the collider from one position to another, round whatever is between.

        This is for things that fly or are seen from above, so gravity plays no part. The path does
        not go down through a one-way platform, and it avoids a world's solids where they are now.

        A `sweep` from each waypoint to the next hits nothing. The path is no longer than the
        shortest one in eight directions that cuts no corner, but need not be the shortest at any
        angle. If the sweep from `start` to `goal` hits nothing, it is that one leg. For many
        chasers, use `flow`.

        If the collider is in the level's rectangle at both ends, even partly, the path stays in the
        level: the collider sticks out past an edge no further than it does at either end. If it is
        wholly outside at either end, the path may go anywhere.

        A diagonal move cuts no corner if it is possible both as a horizontal step and then a
        vertical one, and in the other order. So nothing slips between two pixels that touch at a
        corner. Ties are broken in the same way on every machine. Sensors have no effect.

        Parameters
        ----------
        start : tuple of int
            The collider's (x, y) at the start, in pixels.
        goal : tuple of int
            The (x, y) that it tries to reach.
        nearest : bool, default False
            If true and `goal` cannot be reached, end at the position nearest to it that can. The
            distance is measured in a straight line. A tie goes to the topmost, then the leftmost.
        region : tuple of int, optional
            The (x, y, width, height) of the positions that the path may use. If you give it, the
            path may leave the level.

        Returns
        -------
        numpy.ndarray or None
            The waypoints, as an int32 array of shape (N, 2) that begins with `start` and ends with
            `goal`. It has one row if they are equal. None means that there is no way within the
            region, as when `start` or `goal` is blocked. With `nearest`, that happens only if
            `start` is blocked or outside the region.

        Raises
        ------
        ValueError
            If the search would read more than 2^29 positions, or store more than 2^24 turns.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> wall = Mask.box(4, 40).shift((50, 0))
        >>> field = Level(wall).field(Mask.box(8, 8))
        >>> field.path((10, 30), (30, 0)).tolist()
        [[10, 30], [30, 0]]
        >>> field.path((10, 30), (90, 30)).tolist()
        [[10, 30], [43, 40], [54, 40], [90, 30]]
        >>> print(field.path((10, 30), (50, 30)))  # inside the wall
        None
        >>> field.path((10, 30), (45, 30), nearest=True).tolist()
        [[10, 30], [42, 30]]
        """
    def flow(
        self, goal: Points, *, within: float | None = None, region: Rect | None = None
    ) -> Flow:
        """Find the way to the nearest goal from every position, so that a crowd needs one search.

        The ways are the shortest in eight directions that cut no corner. Like those of `path`,
        they ignore gravity, and respect one-way platforms and a world's solids.

        If the collider is in the level's rectangle at every goal, even partly, no way leaves the
        level. From a position at which the collider sticks out, the way never goes further out.

        Parameters
        ----------
        goal : tuple of int, or array_like of shape (N, 2)
            The collider's (x, y) at the goal, in pixels, or several of them. A goal that is blocked
            or outside the region cannot be reached, so it has no effect.
        within : float, optional
            The length of the longest way to find, up to 2^22 pixels. Only the positions that near
            to the goals are searched, which saves time and memory on a large level. With several
            goals, the flow covers the rectangle around all of them.
        region : tuple of int, optional
            The (x, y, width, height) of the positions to cover. If you give it, the ways may leave
            the level. The default is that of `to_mask`, enlarged to include the goals.

        Returns
        -------
        Flow
            The distance and the direction at each position, for the level as it is now.

        Raises
        ------
        ValueError
            If the flow would cover more than 2^27 positions, if a way is longer than 2^22 pixels,
            or if `within` is out of range.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> field = Level(Mask.from_text('''
        ...     .#...
        ...     .#...
        ...     .....
        ... '''), outside="solid").field(Mask.box(1, 1))
        >>> flow = field.flow((2, 0))
        >>> flow.distance((0, 0)), flow.direction((0, 0))
        (6.0, (0, 1))
        >>> field.flow([(2, 0), (0, 2)]).distance((0, 0))
        2.0
        >>> field.flow((2, 0), within=5).distance((0, 0))
        inf
        """
    def _move_many_checked(
        self, positions: Points, deltas: Points, *, rule: Rule
    ) -> tuple[Moves, Flags, Flags]:
        """Like `move_many`, but also flag each move in which the rule made an invalid step."""
    def _repr_png_(self) -> bytes: ...
    def __deepcopy__(self, memo: dict[int, object], /) -> Field: ...
    def _in_world(self, world: World, body: Body | None, ignores: object = None, /) -> Field:
        """A view that also collides with a world's members, as `body` does while it is in it."""
    _ignores: Final[tuple[Any, ...] | None]
    def _blockers(self) -> tuple[Solid | Body, ...]:
        """The solids and solid bodies that can refuse a step, in the order they were added."""
    def _areas(self) -> tuple[Area, ...]:
        """The areas that a move can enter, in the order in which they were added."""
    def _logging(self, log: list[Any], /) -> Field: ...
    def _dropping(self) -> Field: ...
    _world: Final[World | None]
    _viewer: Final[Body | None]
    _drop: Final[bool]

@final
class Sweep:
    """The result of `Field.sweep`, `sweep` or `raycast`.

    It is true if the sweep hit something. It is immutable, and compares by value.

    Attributes
    ----------
    position : tuple of int
        Where the collider stopped.
    hit : bool
        Whether something stopped the collider.
    normal : tuple of int
        The unit vector out of the surface hit, or (0, 0).
    blocked_at : tuple of int
        The position that the collider could not enter.
    steps : int
        The number of one-pixel steps taken.
    start_blocked : bool
        Whether the collider started inside something solid.
    member : Solid or Body or None
        The member of a world that was hit. Comparisons and `repr` leave it out.

    Examples
    --------
    >>> from pixcol import Mask, raycast
    >>> wall = Mask.box(2, 10).shift((20, 0))
    >>> if result := raycast(wall, (0, 5), (50, 5)):
    ...     print(result.position, result.normal, result.blocked_at)
    (19, 5) (-1, 0) (20, 5)
    """

    position: Final[Point]
    """The (x, y) at which the collider stopped. It is the start if the start was blocked."""
    hit: Final[bool]
    """Whether something stopped the collider. It is also true if the start was blocked."""
    normal: Final[Point]
    """The unit vector out of the surface hit: (0, -1) for a floor.

    It always points along an axis. It is (0, 0) if nothing was hit or the start was blocked.
    """
    blocked_at: Final[Point]
    """The position that the collider could not enter, which is `position - normal`.

    Pass it to `Field.contact` to find the pixel hit. It equals `position` if nothing was hit.
    """
    steps: Final[int]
    """The number of one-pixel steps taken, counting those along x and those along y."""
    start_blocked: Final[bool]
    """Whether the collider started inside something solid, and so did not move."""
    member: Final[Solid | Body | None]
    """The member of a world that stopped the collider, or None if no member did.

    Of several that stop the same step, it is the one that was added first.
    """
    def __bool__(self) -> bool:
        """Test whether the sweep hit something."""
    def __deepcopy__(self, memo: dict[int, object], /) -> Sweep: ...
    @staticmethod
    def _restore(
        position: Point,
        hit: bool,
        normal: Point,
        steps: int,
        start_blocked: bool,
        member: object = None,
    ) -> Sweep: ...

@final
class Move:
    """The result of `Field.move` or `Body.move`.

    To decide when to zero a velocity, use the `on_` flags. `blocked_x` and `blocked_y` are also
    true when the collider only brushed a corner on its way. A `Move` is immutable, and compares by
    value. Comparisons and `repr` leave out the last four attributes, which hold members of a
    `World`, so a world and its copy give equal moves.

    Attributes
    ----------
    position : tuple of int
        Where the collider ended.
    start_blocked : bool
        Whether the collider started inside something solid.
    blocked_x : bool
        Whether a horizontal step was blocked on the way.
    blocked_y : bool
        Whether a vertical step was blocked on the way.
    on_ground : bool
        Whether the collider ended standing on something. This does not ask the rule, so it is false
        when only a rule holds the collider up, as on a ladder.
    on_ceiling : bool
        Whether the collider ended directly under something solid.
    on_wall_left : bool
        Whether the collider ended against a wall on its left. This asks the rule for a step with a
        delta of one pixel, whatever the speed of the move.
    on_wall_right : bool
        Whether the collider ended against a wall on its right, found in the same way.
    touched : frozenset of str
        The names of the sensors overlapped on the way.
    hits : tuple of Solid and Body
        The members that refused a step, in order. A body that is slower than a pixel a frame also
        lists the members that stop it.
    ground : Solid or Body or None
        The member that the collider ended standing on.
    entered : tuple of Area
        The areas that the collider came into.
    exited : tuple of Area
        The areas that the collider left.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> field = Level(Mask.box(100, 10).shift((0, 50))).field(Mask.box(8, 8))
    >>> move = field.move((10, 40), (3, 5))
    >>> move.position, move.on_ground, move.blocked_x
    ((13, 42), True, False)
    """

    position: Final[Point]
    """The (x, y) at which the collider ended, in whole pixels."""
    start_blocked: Final[bool]
    """Whether the collider started inside something solid.

    If so, it did not move, and the other flags are false.
    """
    blocked_x: Final[bool]
    """Whether any horizontal step of the move failed to advance in its direction."""
    blocked_y: Final[bool]
    """Whether any vertical step of the move failed to advance in its direction."""
    on_ground: Final[bool]
    """Whether the collider ended standing on something, so that it cannot step down."""
    on_ceiling: Final[bool]
    """Whether the collider ended directly under something solid, so that it cannot step up."""
    on_wall_left: Final[bool]
    """Whether the rule cannot take the collider further left. A walkable slope is no wall."""
    on_wall_right: Final[bool]
    """Whether the rule cannot take the collider further right. A walkable slope is no wall."""
    touched: Final[frozenset[str]]
    """The names of the sensors that the collider overlapped at the start or after any step.

    For a body, it includes those that the body was pushed or carried over since its last move.
    """
    hits: Final[tuple[Solid | Body, ...]]
    """The members that refused a step, each once, in the order in which they first did so.

    The level is not a member, and a body that was shoved out of the way refused nothing.
    """
    ground: Final[Solid | Body | None]
    """The member that the collider ended standing on, or None if it stands on no member.

    Of several, it is the one that was added first.
    """
    entered: Final[tuple[Area, ...]]
    """The areas that the collider came into, in the order in which it reached them.

    For a body, these are the areas that it has overlapped since its last move, and was not in
    at the end of that move. For `Field.move`, they are those that it was not in at the start.
    """
    exited: Final[tuple[Area, ...]]
    """The areas that the collider was in or has entered, and is not in at the end.

    An area that it passed right through is in both `entered` and `exited`.
    """
    def __deepcopy__(self, memo: dict[int, object], /) -> Move: ...
    @staticmethod
    def _restore(
        position: Point,
        start_blocked: bool,
        blocked_x: bool,
        blocked_y: bool,
        on_ground: bool,
        on_ceiling: bool,
        on_wall_left: bool,
        on_wall_right: bool,
        touched: frozenset[str],
        hits: tuple[Any, ...] = (),
        ground: object = None,
        entered: tuple[Any, ...] = (),
        exited: tuple[Any, ...] = (),
    ) -> Move: ...
