"""The part of the C extension for the exact search."""

from typing import final

from typing_extensions import Self

from pixcol._base.types import (
    Point,
    Rect,
)
from pixcol._model.mask import Mask

@final
class Trees:
    """The decision trees that pixcol.reach has learned for one controller."""

    def __new__(cls, input_count: int, /) -> Self: ...
    def _add_question(self, kind: int, operand: int, move: int, at: tuple[int, ...], /) -> int: ...
    def _add_paths(self, paths: object, /) -> bool: ...

@final
class Search:
    """The C half of pixcol.reach: one controller, level and start, and the states found."""

    def __new__(
        cls, steps: object, avoid: object, region: Rect, mode: int, start: Point, /
    ) -> Self: ...
    def _explore(self, report: object, goal: None, max_states: int, /) -> None: ...
    def _summary(self) -> tuple[bool, int, Mask]: ...
    def _route(self, report: object, goal: object, /) -> list[tuple[int, Point]] | None: ...
    def _traps(
        self, report: object, goal: object, /
    ) -> tuple[Mask, list[tuple[int, Point]] | None]: ...
    def _any_route(
        self, report: object, goal: object, max_states: int, /
    ) -> tuple[bool, list[tuple[int, Point]] | None]: ...
