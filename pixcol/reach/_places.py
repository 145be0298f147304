"""Goals and deaths that are shapes. Unlike a sensor, a move does not say that it crossed one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from pixcol._base.types import Point
from pixcol._core import Field, Rules
from pixcol._model.mask import Mask
from pixcol._model.members import Area
from pixcol._model.obstacles import areas_of

_CELL, _MAX_CELLS = 16, 16  # pixels, and how many cells around a position are worth testing


def is_over(place: Mask | Area, field: Field, position: Point) -> bool:
    """An area that is switched off, or that the field ignores in its world, meets nothing."""
    if not _overlaps(place, field.collider, position):
        return False
    if isinstance(place, Mask):
        return True
    return place in areas_of(field) if field._world is place.world is not None else place.enabled


def _overlaps(place: Mask | Area, shape: Mask, position: Point) -> bool:
    if isinstance(place, Mask):
        return place.overlaps(shape, position)
    (x, y), (left, top) = position, place.position
    return place.mask.overlaps(shape, (x - left, y - top))


class Places:
    """Shapes that stand still. Each has a mark, which is to it what a name is to a sensor."""

    def __init__(self, marked: Iterable[tuple[Hashable, Mask | Area]] = ()) -> None:
        self.marked = tuple(marked)
        self._near: dict[Hashable, Sequence[tuple[Hashable, Mask | Area]]] = {}

    def near(
        self, field: Field, position: Point, reach: int
    ) -> Sequence[tuple[Hashable, Mask | Area]]:
        """At least those that the collider overlaps within `reach` pixels of the position."""
        if not self.marked or reach > _CELL * _MAX_CELLS:
            return self.marked
        key = field.collider, position[0] // _CELL, position[1] // _CELL, reach // _CELL + 1
        if (near := self._near.get(key)) is None:
            (left, top, width, height), (_, column, row, cells) = field.collider._bounds(), key
            room = (2 * cells + 1) * _CELL
            box = Mask.box(width + room, height + room)
            corner = left + (column - cells) * _CELL, top + (row - cells) * _CELL
            near = self._near[key] = [it for it in self.marked if _overlaps(it[1], box, corner)]
        return near

    def met_at(self, field: Field, position: Point) -> frozenset[Any]:
        """The sensors' names and the marks."""
        near = self.near(field, position, 0)
        return field.touching(position).union(
            mark for mark, place in near if is_over(place, field, position)
        )

    def move(self, field: Field, position: Point, delta: Any, rule: Any, drop: bool) -> Any:
        """Like `field.move`, but the result's `touched` also has marks."""
        steps = int(abs(delta[0]) + abs(delta[1]))
        near: Sequence[tuple[Hashable, Mask | Area]] = self.marked
        if type(rule) is Rules:
            near = self.near(field, position, steps * _longest_step(rule))
        if not near:
            return field.move(position, delta, rule=rule, drop=drop)
        visited = [position]

        def noting(*arguments: Any) -> Any:
            visited.append(to := rule(*arguments))
            return to

        move = field.move(position, delta, rule=noting, drop=drop)
        del visited[steps + 1 :]  # The last calls only feel for walls.
        marks = {mark for mark, place in near for at in visited if is_over(place, field, at)}
        return _MarkedMove(move, marks) if marks else move


def _longest_step(rule: Rules) -> int:
    shifts = rule.step_down, rule.ceiling_slide, rule.corner_correction, rule.diagonal_slide
    return 1 + max(2 * rule.step_up, *shifts)


class _MarkedMove:
    def __init__(self, move: Any, marks: set[Hashable]) -> None:
        self._move, self.touched = move, move.touched | marks

    def __getattr__(self, name: str) -> Any:
        return getattr(self._move, name)
