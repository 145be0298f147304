"""The result of `collide_swept`, and a cache of flipped and rotated animation frames."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import final

from pixcol._base.checks import integer, real, real_pair
from pixcol._base.types import MaskLike, Point, PointLike
from pixcol._core import MAX_COORDINATE, register
from pixcol._model.mask import Mask, to_mask
from pixcol._storage import State, store, store_keywords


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
        masks, centre = self._frames, self._pivot  # The cache must not refer back to `self`.

        @lru_cache(max_size)
        def posed(frame: int, angle: float, flip_x: bool, flip_y: bool) -> Mask:
            return masks[frame]._flip_scale_rotate(angle, 1, flip_x, flip_y, centre)

        self._cached = posed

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


def _save_poses(poses: Poses) -> State:
    return {name: getattr(poses, f"_{name}") for name in ("frames", "step", "pivot", "max_size")}


store(Poses, 2, _save_poses, lambda state: Poses(**state))
store_keywords(Impact, 1, "time", "position_a", "position_b", "contact", "normal")
