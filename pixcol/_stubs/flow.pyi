"""The part of the C extension for flows."""

from typing import final

import numpy as np
from numpy.typing import NDArray

from pixcol._base.types import (
    Flags,
    Point,
    PointArray,
    PointLike,
    Points,
    Rect,
)

@final
class Flow:
    """The distance to the nearest goal, and the way to go, from every position of a region.

    Get one from `Field.flow`. A flow is immutable: it does not change when its level is edited or
    its world's solids move, so make a new one then. It uses four bytes for each position.

    Examples
    --------
    >>> import numpy as np
    >>> from pixcol import Level, Mask
    >>> level = Level(Mask(np.pad(np.ones((40, 4)), 30)))  # a wall in the middle of a room
    >>> flow = level.field(Mask.box(8, 8)).flow((50, 50))
    >>> crowd = np.array([[0, 50], [10, 90]])
    >>> while (steps := flow.direction_many(crowd)).any():
    ...     crowd += steps
    >>> crowd.tolist()
    [[50, 50], [50, 50]]
    """
    @property
    def region(self) -> Rect:
        """The (x, y, width, height) of the positions covered. There is no way from any other."""
    def distance(self, position: PointLike) -> float:
        """Look up the length of the way from a position to the nearest goal.

        Parameters
        ----------
        position : tuple of int
            The collider's (x, y), in pixels.

        Returns
        -------
        float
            The length in pixels, where a diagonal move is 1.414213 long. It is infinite if the
            position is blocked, is outside the region, or has no way as short as `within`.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> flow = Level(Mask.from_text("...#."), outside="solid").field([[1]]).flow((0, 0))
        >>> flow.distance((2, 0)), flow.distance((4, 0))
        (2.0, inf)
        """
    def direction(self, position: PointLike) -> Point:
        """Look up the first move of the way from a position to the nearest goal.

        Adding the direction to the position, again and again, always arrives at a goal. To go
        slower than a pixel a frame, multiply it by the speed, and pass that to a `Body` whose field
        has `down=None`.

        Parameters
        ----------
        position : tuple of int
            The collider's (x, y), in pixels.

        Returns
        -------
        tuple of int
            The (dx, dy) to one of the eight neighbouring positions. A tie goes to the topmost,
            then the leftmost. It is (0, 0) at a goal, and wherever `distance` is infinite.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> flow = Level(Mask.from_text("...#."), outside="solid").field([[1]]).flow((0, 0))
        >>> flow.direction((2, 0)), flow.direction((4, 0))
        ((-1, 0), (0, 0))
        """
    def distance_many(
        self, positions: Points, *, threads: int | None = None
    ) -> NDArray[np.float64]:
        """Look up many distances in one call, as `distance` looks up one.

        Parameters
        ----------
        positions : array_like of shape (N, 2)
            The (x, y) positions, in pixels.
        threads : int, optional
            The number of threads to use. By default pixcol chooses it from the amount of work.

        Returns
        -------
        numpy.ndarray
            A float64 array of shape (N,).

        Raises
        ------
        ValueError
            If `positions` has another shape, or `threads` is less than 1.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> flow = Level(Mask.from_text("...#."), outside="solid").field([[1]]).flow((0, 0))
        >>> flow.distance_many([(2, 0), (4, 0)]).tolist()
        [2.0, inf]
        """
    def direction_many(self, positions: Points, *, threads: int | None = None) -> PointArray:
        """Look up many directions in one call, as `direction` looks up one.

        Parameters
        ----------
        positions : array_like of shape (N, 2)
            The (x, y) positions, in pixels.
        threads : int, optional
            The number of threads to use. By default pixcol chooses it from the amount of work.

        Returns
        -------
        numpy.ndarray
            An int32 array of shape (N, 2).

        Raises
        ------
        ValueError
            If `positions` has another shape, or `threads` is less than 1.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> flow = Level(Mask.from_text("...#."), outside="solid").field([[1]]).flow((0, 0))
        >>> flow.direction_many([(2, 0), (4, 0)]).tolist()
        [[-1, 0], [0, 0]]
        """
    def __copy__(self) -> Flow: ...
    def __deepcopy__(self, memo: dict[int, object], /) -> Flow: ...
    def _state(self) -> tuple[Rect, Rect, Point | None, NDArray[np.uint32], Flags]: ...
    @staticmethod
    def _restore(
        region: Rect, inside: Rect, down: Point | None, cells: NDArray[np.uint32], barred: Flags, /
    ) -> Flow: ...
