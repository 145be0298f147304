"""The Track class. It lists its stops here, and the core moves members along them."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import final

from pixcol._base.checks import real
from pixcol._base.types import Point, PointLike
from pixcol._core import MAX_DELTA, MoverBase, register, to_point
from pixcol._storage import store_keywords

_LONGEST_PAUSE = 2**31


@register
@final
@dataclass(frozen=True, init=False)
class Track:
    """A way through points of the level, for a moving platform or a saw to follow.

    Make it the `track` of a `Solid` or an `Area`. That puts the member at the first point, and each
    `World.step` then takes it further: to the last point and back again, or round a loop. The
    member passes through every point, even within a step, and never drifts. Several members can
    share one track. Each keeps its own time, which starts when it is given the track.

    Call a track with a number of steps to get the (x, y) that a member has reached by then.

    Parameters
    ----------
    points : sequence of (x, y)
        The positions to go through, in pixels, such as the `points` of a `MapObject`. Fractions are
        rounded down.
    speed : float
        The distance along the track for each step, in pixels: above 0, and up to 65,536.
    loop : bool, default False
        If true, go from the last point straight on to the first, instead of turning back.
    pause : float or sequence of float, default 0
        The steps to wait at each point: one number for all, or one for each point. A member begins
        by waiting at the first.

    Attributes
    ----------
    points : tuple of (x, y)
        The points, in whole pixels.
    speed : float
        As given.
    loop : bool
        As given.
    pause : tuple of float
        The steps that a member waits at each point.

    Raises
    ------
    ValueError
        If there is no point, if `speed` or a pause is out of range, or if the number of pauses is
        not the number of points.

    Examples
    --------
    >>> from pixcol import Level, Mask, Solid, Track, World
    >>> world = World(Level(Mask.box(0, 0)))
    >>> lift = world.add(Solid(Mask.box(30, 4), (0, 0)))
    >>> lift.track = Track([(0, 60), (0, 20)], speed=2, pause=5)
    >>> for frame in range(35):
    ...     crushes = world.step()
    >>> lift.position, lift.track(35)
    ((0, 30), (0, 30))
    """

    __module__ = "pixcol"

    points: tuple[Point, ...]
    speed: float
    loop: bool
    pause: tuple[float, ...]

    def __init__(
        self,
        points: Iterable[PointLike],
        *,
        speed: float,
        loop: bool = False,
        pause: float | Iterable[float] = 0,
    ) -> None:
        if not isinstance(points, Iterable):
            raise TypeError(
                "points must be a list of (x, y), such as a map object's `points`, "
                f"not {type(points).__name__}"
            )
        places = tuple(to_point(point, "each of points") for point in points)
        if not places:
            raise ValueError(
                "a track needs at least one point; of a map's objects, only points, polylines and "
                "polygons have any"
            )
        pauses = tuple(pause) if isinstance(pause, Iterable) else (pause,) * len(places)
        if len(pauses) != len(places):
            raise ValueError(
                f"pause must be one number, or one for each of the {len(places)} points, "
                f"not {len(pauses)} numbers"
            )
        pauses = tuple(real(steps, "pause", 0, _LONGEST_PAUSE) for steps in pauses)
        if not (speed := real(speed, "speed", 0, MAX_DELTA)):
            raise ValueError("speed must be above 0; to stop a member, set its track to None")
        self._stops: bytes
        vars(self).update(points=places, speed=speed, loop=bool(loop), pause=pauses)
        vars(self).update(_stops=_stops_of(places, speed, bool(loop), pauses))

    def __call__(self, frame: int) -> Point:
        return MoverBase._track_position(self._stops, frame)

    def __deepcopy__(self, memo: object) -> Track:
        return self


def _stops_of(points: Sequence[Point], speed: float, loop: bool, pauses: Sequence[float]) -> bytes:
    """The bytes of a pc_track, which csrc/core/motion/track.h describes."""
    # A point that is repeated, such as the first of a closed polyline, is waited at only once.
    pairs = groupby(zip(points, pauses, strict=True), key=lambda pair: pair[0])
    way = [max(repeats) for _, repeats in pairs]
    if not loop:
        way += way[-2:0:-1]
    elif len(way) > 1 and way[-1][0] == way[0][0]:
        way = [max(way[0], way[-1]), *way[1:-1]]
    if len(way) == 1:
        way = [(way[0][0], 1)]
    distance = 0.0
    stops = [(distance, *way[0][0])]
    for ((x, y), pause), ((to_x, to_y), _) in zip(way, way[1:] + way[:1], strict=True):
        leg = math.sqrt((to_x - x) ** 2 + (to_y - y) ** 2)
        for length, point in ((pause * speed, (x, y)), (leg, (to_x, to_y))):
            if distance + length > distance:
                distance += length
                stops.append((distance, *point))
    return array("d", [speed, len(stops), *(number for stop in stops for number in stop)]).tobytes()


store_keywords(Track, 1, "points", "speed", "loop", "pause")
