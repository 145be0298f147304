"""Collision queries for moving sprites, and a cache of flipped and rotated animation frames."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import final

from pixcol._base.checks import integer, real, real_pair
from pixcol._base.types import MaskLike, Point, PointLike, Points
from pixcol._core import MAX_COORDINATE, register
from pixcol._core import first_hits as _first_hits
from pixcol._model.batches import Hits
from pixcol._model.level import Level
from pixcol._model.mask import Mask, to_mask
from pixcol._model.obstacles import Choice
from pixcol._model.world import World
from pixcol._storage import (
    State,
    store,
    store_keywords,
)


@register
@final
@dataclass(frozen=True)
class Impact:
    """The result of `collide_swept`: the moment just before two moving sprites overlap.

    Attributes
    ----------
    time : float
        The fraction of the motion that has passed, from 0 at the starts to 1 at the ends.
    position_a, position_b : tuple of int
        The (x, y) of each sprite at that time. They overlap there only if they did at the start.
    contact : tuple of int
        The (x, y) of the pixel of `b` that `a` runs into, with `b` at `position_b`.
    normal : tuple of int
        The unit vector out of `b` at the contact: (0, -1) if `a` lands on top of `b`. It is (0, 0)
        if the sprites overlap at the start.
    """

    time: float
    position_a: Point
    position_b: Point
    contact: Point
    normal: Point


def first_hits(
    masks: MaskLike,
    starts: Points,
    ends: Points,
    target_masks: MaskLike = (),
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
        string names all the bodies of a group. What `ignores` names is never hit.

    Returns
    -------
    Hits
        Arrays with a row for each bullet: whether it hit, what it hit, and where.

    Raises
    ------
    TypeError
        If `level` is not a `Level`, a `World` or None.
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
    return _first_hits(
        masks, starts, ends, target_masks, target_positions, level, ignores, includes
    )


@final
class Poses:
    """A cache of an animation's frames, flipped and rotated on demand.

    Rotating a mask every frame is wasteful, so `get` rounds the angle to a multiple of `step` and
    keeps the masks that were used most recently.

    Parameters
    ----------
    frames : Mask or iterable of Mask
        The animation's frames, or a single mask.
    step : float, default 1
        The angle between cached rotations, in degrees, from 1e-6 to 360.
    pivot : tuple of float, optional
        The (x, y) to flip and rotate around, in pixels from each frame's origin. The default is as
        for `Mask.rotate`.
    max_size : int, default 1024
        The largest number of masks to keep.

    Raises
    ------
    ValueError
        If `step`, `pivot` or `max_size` is out of range.

    Examples
    --------
    >>> from pixcol import Mask, Poses
    >>> poses = Poses([Mask.box(20, 4, origin="center")], step=5)
    >>> poses.get(0, angle=91)
    <Mask 4x20, origin (2, 10), 80 solid>
    >>> poses.get(0, angle=91) is poses.get(0, angle=89)  # Both are rounded to 90 degrees.
    True
    """

    __module__ = "pixcol"

    def __init__(
        self,
        frames: Iterable[MaskLike] | Mask,
        *,
        step: float = 1,
        pivot: PointLike | None = None,
        max_size: int = 1024,
    ) -> None:
        listed = [frames] if isinstance(frames, Mask) else frames
        self._frames = tuple(to_mask(frame, f"frames[{i}]") for i, frame in enumerate(listed))
        self._step = real(step, "step", 1e-6, 360)
        limit = MAX_COORDINATE
        self._pivot = None if pivot is None else real_pair(pivot, "pivot", -limit, limit)
        self._max_size = integer(max_size, "max_size", 1, 1 << 30)
        self._cached = lru_cache(max_size)(partial(_flip_scale_rotate, self._frames, self._pivot))

    def get(
        self, frame: int = 0, *, angle: float = 0, flip_x: bool = False, flip_y: bool = False
    ) -> Mask:
        """Return a frame's mask, first flipped and then rotated.

        Parameters
        ----------
        frame : int, default 0
            The frame's index, counted from 0.
        angle : float, default 0
            The rotation in degrees, anticlockwise on the screen. It is rounded to a multiple of
            `step`.
        flip_x, flip_y : bool, default False
            Whether to mirror the frame left to right, and top to bottom.

        Returns
        -------
        Mask
            The mask in that pose, from the cache if it is there.

        Raises
        ------
        ValueError
            If there is no such frame, or `angle` is not within +-1e15.

        Examples
        --------
        >>> from pixcol import Mask, Poses
        >>> poses = Poses([Mask.from_text("#.."), Mask.from_text("##.")], pivot=(1.5, 0))
        >>> poses.get(1, flip_x=True) == Mask.from_text(".##")
        True
        """
        frame = integer(frame, "frame", 0, len(self._frames) - 1)
        steps = round(real(angle, "angle", -1e15, 1e15) % 360 / self._step)
        return self._cached(frame, steps * self._step % 360, bool(flip_x), bool(flip_y))


def _flip_scale_rotate(
    frames: tuple[Mask, ...],
    pivot: PointLike | None,
    frame: int,
    angle: float,
    flip_x: bool,
    flip_y: bool,
) -> Mask:
    return frames[frame]._flip_scale_rotate(angle, 1, flip_x, flip_y, pivot)


def _save_poses(poses: Poses) -> State:
    return {name: getattr(poses, f"_{name}") for name in ("frames", "step", "pivot", "max_size")}


store(Poses, 2, _save_poses, lambda state: Poses(**state))
store_keywords(Impact, 1, "time", "position_a", "position_b", "contact", "normal")
