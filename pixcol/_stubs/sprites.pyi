"""The part of the C extension for collisions between sprites, and sweeps that need no field."""

from typing import Any

from pixcol._base.types import (
    Counts,
    MaskLike,
    Masks,
    Point,
    PointArray,
    PointLike,
    Points,
)
from pixcol._model.batches import Hits
from pixcol._model.level import Level
from pixcol._model.obstacles import Choice
from pixcol._model.sprites import Impact
from pixcol._model.world import World
from pixcol._stubs.field import Sweep

def collide(a: MaskLike, position_a: PointLike, b: MaskLike, position_b: PointLike) -> Point | None:
    """Find a pixel at which two sprites overlap.

    Parameters
    ----------
    a : Mask
        The first sprite's mask, or anything that `Mask()` accepts.
    position_a : tuple of int
        The (x, y) of the first mask's origin, in pixels.
    b : Mask
        The second sprite's mask.
    position_b : tuple of int
        The (x, y) of the second mask's origin.

    Returns
    -------
    tuple of int or None
        The leftmost pixel in the top row of the overlap, in the same coordinates as the
        positions. None if the sprites do not overlap.

    Examples
    --------
    >>> from pixcol import Mask, collide
    >>> bullet, ship = Mask.box(2, 2), Mask.box(10, 10, origin="center")
    >>> collide(bullet, (94, 50), ship, (100, 50))
    (95, 50)
    >>> print(collide(bullet, (93, 50), ship, (100, 50)))
    None
    """

def collide_swept(
    a: MaskLike,
    start_a: PointLike,
    end_a: PointLike,
    b: MaskLike,
    start_b: PointLike,
    end_b: PointLike,
) -> Impact | None:
    """Find when two moving sprites first collide, however fast they move.

    Both move in a straight line over the same time. `a` is swept one pixel at a time along its
    motion relative to `b`, so the sprites cannot pass through each other.

    Parameters
    ----------
    a : Mask
        The first sprite's mask, or anything that `Mask` accepts.
    start_a, end_a : tuple of float
        The (x, y) of that mask's origin before and after the motion, in pixels. Fractions are
        rounded down.
    b : Mask
        The second sprite's mask.
    start_b, end_b : tuple of float
        The second sprite's positions, in the same way.

    Returns
    -------
    Impact or None
        The moment just before the sprites overlap, or None if they never do.

    Raises
    ------
    TypeError
        If a position is not a pair of numbers.
    ValueError
        If a position, or one sprite's position relative to the other, is not within +-2^29.

    Examples
    --------
    >>> from pixcol import Mask, collide_swept
    >>> bullet, ship = Mask.box(2, 2), Mask.box(10, 10)
    >>> impact = collide_swept(bullet, (0, 4), (300, 4), ship, (102, 0), (2, 0))
    >>> impact.time, impact.position_a, impact.position_b, impact.normal
    (0.25, (75, 4), (77, 0), (-1, 0))
    >>> collide_swept(bullet, (0, 40), (300, 40), ship, (102, 0), (2, 0)) is None
    True
    """

def collide_mask(left: Any, right: Any) -> Point | None:
    """Find a pixel at which two sprites overlap, like `pygame.sprite.collide_mask`.

    You can pass this function as `collided=` to pygame's `spritecollide` and `groupcollide`.

    Parameters
    ----------
    left : pygame.sprite.Sprite
        A sprite with a `rect`, and a `mask` or an `image`.
    right : pygame.sprite.Sprite
        The other sprite.

    Returns
    -------
    tuple of int or None
        The leftmost pixel in the top row of the overlap, as (x, y) from `left.rect.topleft`. None
        if the sprites do not overlap.

    Examples
    --------
    >>> import pygame
    >>> from pixcol import Mask
    >>> from pixcol.pygame import collide_mask
    >>> ship, rock = pygame.sprite.Sprite(), pygame.sprite.Sprite()
    >>> ship.mask, ship.rect = Mask.box(8, 8), pygame.Rect(100, 100, 8, 8)
    >>> rock.mask, rock.rect = Mask.box(8, 8), pygame.Rect(105, 102, 8, 8)
    >>> collide_mask(ship, rock)
    (5, 2)
    """

def overlapping_sprites(first: tuple[Any, ...], second: tuple[Any, ...], /) -> dict[Any, list[Any]]:
    """For each pygame sprite of `first` that overlaps any of `second`, a list of those."""

def colliding_pairs(
    masks_a: Masks,
    positions_a: Points,
    masks_b: Masks | None = None,
    positions_b: Points | None = None,
) -> Counts:
    """Find all overlapping pairs of sprites, between two groups or within one.

    Only sprites whose rectangles overlap are compared pixel by pixel, so large groups are fast.

    Parameters
    ----------
    masks_a : Mask or list of Mask
        A mask for each sprite of the first group, or one mask for all of them.
    positions_a : array_like of shape (N, 2)
        The (x, y) of each of those masks' origins, in pixels.
    masks_b : Mask or list of Mask, optional
        The second group's masks. By default, pairs are found within the first group.
    positions_b : array_like of shape (M, 2), optional
        The second group's positions.

    Returns
    -------
    numpy.ndarray
        A sorted int64 array of shape (K, 2). Each row is an index into the first group and an
        index into the second. Within one group, each pair appears once, lower index first.

    Raises
    ------
    TypeError
        If only one of `masks_b` and `positions_b` is given.
    ValueError
        If a group's numbers of masks and positions differ, or it has more than 2^26 sprites.

    Examples
    --------
    >>> from pixcol import Mask, colliding_pairs
    >>> bullet, ship = Mask.box(2, 2), Mask.box(10, 10)
    >>> ships = [(50, 0), (100, 0), (105, 5)]
    >>> colliding_pairs(bullet, [(0, 0), (52, 3)], ship, ships).tolist()
    [[1, 0]]
    >>> colliding_pairs(ship, ships).tolist()
    [[1, 2]]
    """

def first_hits(
    masks: Masks,
    starts: Points,
    ends: Points,
    target_masks: Masks = (),
    target_positions: Points = (),
    *,
    level: Level | World | None = None,
    ignores: Choice = (),
    includes: Choice = (),
) -> Hits:
    """Sweep many bullets, and find the first thing that each hits: a target, or the level.

    The targets stand still, and bullets pass through one-way platforms and each other. If a bullet
    reaches several things on the same step, it hits the target with the lowest index, and the
    level only if there is no such target.

    Parameters
    ----------
    masks : Mask or list of Mask
        A mask for each bullet, or one mask for all of them.
    starts, ends : array_like of shape (N, 2)
        The (x, y) that each bullet moves from and to, in pixels. Fractions are rounded down.
        Either may be a single point, which is used for every bullet.
    target_masks : Mask or list of Mask, optional
        A mask for each target, or one mask for all of them. By default there are no targets.
    target_positions : array_like of shape (M, 2), optional
        The (x, y) of each target, in pixels.
    level : Level or World, optional
        A level whose solid pixels also stop bullets. In a world, so do the solids and the solid
        bodies, and `Hits.member` tells which was hit.
    ignores : str, member or collection of those, optional
        A world's members to pass through, such as the shooter. A string names a whole group.
    includes : str, member or collection of those, optional
        A world's members to hit although they are not solid, such as enemies or their hitboxes. A
        string names a whole group. What `ignores` names is never hit.

    Returns
    -------
    Hits
        Arrays with a row for each bullet: whether it hit, what it hit, and where.

    Raises
    ------
    TypeError
        If `level` is not a `Level`, a `World` or None, or if `target_masks` comes without
        `target_positions`.
    ValueError
        If a bullet's mask has no solid pixel, or a group's numbers of masks and positions differ.

    Examples
    --------
    >>> from pixcol import Level, Mask, first_hits
    >>> bullet, ship = Mask.box(2, 2), Mask.box(10, 10)
    >>> wall = Level(Mask.box(5, 100, origin=(-150, 0)))  # Its left side is at x = 150.
    >>> starts, ends = [(0, 52), (0, 90)], [(400, 52), (400, 90)]
    >>> hits = first_hits(bullet, starts, ends, ship, [(100, 50), (60, 50)], level=wall)
    >>> hits.target.tolist()  # The first bullet hits ship 1, and the second hits the wall.
    [1, -1]
    >>> hits.contact.tolist()
    [[60, 52], [150, 90]]
    """

def line(start: PointLike, end: PointLike) -> PointArray:
    """List the pixels that a sweep visits from `start` to `end`.

    This is Bresenham's line, with each diagonal step split into a step along x and then one along
    y. The line from `end` back to `start` may therefore visit other pixels.

    Parameters
    ----------
    start : tuple of int
        The first (x, y), in pixels.
    end : tuple of int
        The last (x, y).

    Returns
    -------
    numpy.ndarray
        The points, including both ends, as int32 of shape (`abs(dx) + abs(dy) + 1`, 2).

    Raises
    ------
    ValueError
        If the line would have more than 2^26 points.

    Examples
    --------
    >>> from pixcol import line
    >>> line((0, 0), (2, 2)).tolist()
    [[0, 0], [1, 0], [1, 1], [2, 1], [2, 2]]
    """

def sweep(
    solid: MaskLike | Level | World,
    collider: MaskLike,
    start: PointLike,
    end: PointLike,
    *,
    ignores: Choice = (),
    includes: Choice = (),
) -> Sweep:
    """Move a collider along a straight line until it hits something, without making a field.

    Use this for a collider that you sweep only once or twice. For repeated sweeps, `Field.sweep`
    gives the same results faster.

    Parameters
    ----------
    solid : Mask, Level or World
        What the collider can hit. Anything that `Mask()` accepts will also do. In a world, the
        level, the solids and the solid bodies stop it.
    collider : Mask
        The shape that moves.
    start : tuple of int
        The (x, y) of the collider's origin at the start, in pixels.
    end : tuple of int
        The (x, y) that it tries to reach.
    ignores : str, member or collection of those, optional
        A world's members to pass through, such as the shooter. A string names a whole group.
    includes : str, member or collection of those, optional
        A world's members to hit although they are not solid, such as enemies or their hitboxes. A
        string names a whole group. What `ignores` names is never hit.

    Returns
    -------
    Sweep
        Where the collider stopped, and whether it hit something.

    Raises
    ------
    ValueError
        If `collider` has no solid pixel.

    Examples
    --------
    >>> from pixcol import Mask, sweep
    >>> wall = Mask.box(2, 10).shift((20, 0))
    >>> sweep(wall, Mask.box(4, 4), (0, 3), (50, 3)).position
    (16, 3)
    """

def raycast(
    solid: MaskLike | Level | World,
    start: PointLike,
    end: PointLike,
    *,
    ignores: Choice = (),
    includes: Choice = (),
) -> Sweep:
    """Follow a straight line until it hits a solid pixel.

    This is `sweep` with a collider of one pixel. Line of sight is not symmetric, because
    `line(a, b)` and `line(b, a)` may visit different pixels. If both ends must agree, always cast
    from the same one, such as `min(a, b)`.

    Parameters
    ----------
    solid : Mask, Level or World
        What the ray can hit. Anything that `Mask()` accepts will also do. In a world, the
        level, the solids and the solid bodies stop it.
    start : tuple of int
        The (x, y) at which the ray starts, in pixels.
    end : tuple of int
        The (x, y) at which it ends if it hits nothing.
    ignores : str, member or collection of those, optional
        A world's members to pass through, such as the shooter. A string names a whole group.
    includes : str, member or collection of those, optional
        A world's members to hit although they are not solid, such as enemies or their hitboxes. A
        string names a whole group. What `ignores` names is never hit.

    Returns
    -------
    Sweep
        After a hit, `blocked_at` is the pixel hit and `position` is the pixel before it.

    Examples
    --------
    >>> from pixcol import Mask, raycast
    >>> wall = Mask.box(2, 10).shift((20, 0))
    >>> raycast(wall, (0, 5), (50, 5)).blocked_at
    (20, 5)
    >>> raycast(wall, (0, 15), (50, 15)).hit
    False

    A solid player shoots from its own middle at a bat that is not solid:

    >>> from pixcol import Body, Level, World
    >>> field = World(Level(wall)).field(Mask.box(4, 4))
    >>> player, bat = Body(field, (0, 3), solid=True), Body(field, (10, 3), group="bats")
    >>> raycast(player.world, (2, 5), (50, 5), ignores=player, includes="bats").member is bat
    True
    """
