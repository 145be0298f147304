"""The part of the C extension for the exact search."""

from typing import final

from typing_extensions import Self

from pixcol._base.types import Point, Rect
from pixcol._model.mask import Mask

@final
class Trees:
    """The decision trees that pixcol.reach has learned for one controller."""

    def __new__(cls, input_count: int) -> Self: ...
    def _add_question(
        self, kind: int, operand: int, move: int, offset: Point, from_x: int, from_y: int
    ) -> int: ...
    def _add_paths(self, paths: object, /) -> bool: ...

@final
class Search:
    """The C half of pixcol.reach: one controller, level and start, and the states found."""

    def __new__(
        cls, steps: object, avoid: object, region: Rect, down: Point | None, mode: int, start: Point
    ) -> Self: ...
    def _explore(self, report: object, leaves: object, max_states: int, /) -> bool: ...
    def _summary(self) -> tuple[int, Mask, Point | None]: ...
    def _count(self, same_as: object, /) -> int: ...
    def _samples(self, count: int, /) -> list[tuple[int, int, Point, Point, int]]: ...
    def _route(
        self, report: object, leaves: object, goal: object, /
    ) -> list[tuple[int, Point, int]] | None: ...
    def _traps(
        self, report: object, leaves: object, goal: object, /
    ) -> tuple[Mask, list[tuple[int, Point, int]] | None, Point | None]: ...
    @staticmethod
    def _compare(others: object, a: object, b: object, /) -> int: ...
