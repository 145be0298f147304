"""Names for the types in pixcol's signatures."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from pixcol._core import Field


class PointLike(Protocol):
    """Any pair of numbers: a tuple, list, array or pygame.Vector2."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Any: ...


class Rule(Protocol):
    """The type of a movement rule: a function that decides where each one-pixel step leads.

    A move is split into steps of one pixel along x or y, and the rule is called for each. It can
    take the step, refuse it, or go somewhere else, such as up a ledge. `Rules` is the built-in
    rule. Any function `rule(field, position, direction, delta)` is one too, so you need `Rule`
    only for type annotations.

    A rule should have no side effects. After the last step it is also asked about one step left
    and one step right, to set `Move.on_wall_left` and `Move.on_wall_right`.

    Examples
    --------
    >>> from pixcol import Level, Mask, Rule
    >>> def never_climb(field, position, direction, delta):
    ...     if field.can_step(position, direction):
    ...         return position[0] + direction[0], position[1] + direction[1]
    ...     return position
    >>> rule: Rule = never_climb
    >>> field = Level(Mask.from_text('''
    ...     ......
    ...     ...###
    ...     ######
    ... ''')).field(Mask.box(1, 1))
    >>> field.move((0, 1), (5, 0)).position  # The built-in rule climbs the ledge.
    (5, 0)
    >>> field.move((0, 1), (5, 0), rule=rule).position
    (2, 1)
    """

    def __call__(
        self, field: Field, position: Point, direction: Point, delta: Point, /
    ) -> PointLike:
        """Decide where one step leads.

        Parameters
        ----------
        field : Field
            The field in which the collider moves. Ask it `can_step` or `blocked`.
        position : tuple of int
            The collider's (x, y) before the step.
        direction : tuple of int
            The step to try: (1, 0), (-1, 0), (0, 1) or (0, -1).
        delta : tuple of int
            The (dx, dy) of the whole move, in pixels.

        Returns
        -------
        tuple of int
            The position after the step, or `position` to refuse the step. If this position is
            blocked or not in whole pixels, the move raises `ValueError`.
        """


Point: TypeAlias = tuple[int, int]
Vector: TypeAlias = tuple[float, float]
Rect: TypeAlias = tuple[int, int, int, int]
"""x, y, width, height"""
Points: TypeAlias = Sequence[PointLike] | PointLike
MaskLike: TypeAlias = object
"""A Mask, or anything that Mask() accepts. It is `object` because pygame is optional."""
Masks: TypeAlias = object
"""One `MaskLike`, or a list or tuple of them."""
Origin: TypeAlias = PointLike | str | None
"""A point, or a name such as "center"."""
Color: TypeAlias = float | str | PointLike
FilePath: TypeAlias = str | os.PathLike[str]
Flags: TypeAlias = NDArray[np.bool_]
PointArray: TypeAlias = NDArray[np.int32]
Counts: TypeAlias = NDArray[np.int64]
