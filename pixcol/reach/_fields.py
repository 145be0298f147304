"""The fields that one search meets, and the part of the level that it covers by default."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from pixcol._base.rects import box_of, grow, join, moved
from pixcol._base.types import Point, Rect
from pixcol._core import Field
from pixcol._model.obstacles import obstacles_of
from pixcol._storage import reduce
from pixcol._trace.surroundings import solids_of

_MIN_ROOM_ABOVE = 256  # pixels


class Fields:
    """Numbers the fields in the order in which they are met. Number 0 is the start's."""

    def __init__(self, first: Field) -> None:
        self.all: list[Field] = []
        self._numbers: dict[Hashable, int] = {}
        self._by_identity: dict[int, int] = {}
        self._contents: list[object] = []
        self.number(first)

    def number(self, field: Any) -> int:
        number = self._by_identity.get(id(field))
        if number is not None:
            return number
        check_field(field)
        key = _key(field)
        if key not in self._numbers:
            _check_standing(field)
            self._numbers[key] = self._by_identity[id(field)] = len(self.all)
            self.all.append(field)
            self._contents.append(_contents(field))
        return self._numbers[key]

    def starts_with(self, field: Field) -> bool:
        return self._numbers.get(_key(field)) == 0

    def changed(self) -> bool:
        """Whether a level has been edited, or a world changed, since its field was met."""
        return self._contents != [*map(_contents, self.all)]


def check_field(field: object) -> None:
    if type(field) is not Field:
        raise TypeError(f"a state's field must be a Field, not {field!r:.80}")


def _key(field: Any) -> Hashable:
    """Equal for two Field objects if they are views of one level or world, and act alike."""
    _, (_, _, stored) = reduce(field)
    return tuple(id(value) if name == "place" else value for name, value in stored.items())


def _contents(field: Field) -> object:
    return field.level._edits, solids_of(field._world)


def _check_standing(field: Field) -> None:
    for obstacle in obstacles_of(field):
        if any(getattr(obstacle.member, "velocity", ())):
            raise ValueError(
                f"pixcol.reach cannot follow a solid that moves, and {obstacle.member!r} does. "
                "Set its velocity to (0, 0), or take it out of the world"
            )


def sensor_names(field: Field) -> tuple[str, ...]:
    """All that `field.touching` can give."""
    return tuple(field.level.sensors)


def default_region(field: Field, start: Point) -> Rect:
    """The positions at which the collider's box touches the level's, and room above those."""
    boxes = [*map(box_of, field.level._layers().values())]
    boxes += [box_of(obstacle.mask, obstacle.position) for obstacle in obstacles_of(field)]
    left, top, width, height = join(*boxes)
    x, y, across, down = field.collider._bounds()
    overlapping = left - x - across + 1, top - y - down + 1, width + across - 1, height + down - 1
    region = join(grow(overlapping, 1), (*start, 1, 1))
    if field.down is None:
        return region
    room = max(_MIN_ROOM_ABOVE, width if field.down[0] else height)
    return join(region, moved(region, (-room * field.down[0], -room * field.down[1])))
