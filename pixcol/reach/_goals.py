"""What a user may give as a goal or as `avoid`. Every kind of search reads them here."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from math import dist
from typing import Any, TypeAlias

from pixcol._core import to_point
from pixcol._model.file_contents import MapObject
from pixcol._model.mask import Mask
from pixcol._model.members import Area
from pixcol.reach._crossing import MAX_HOP

Part: TypeAlias = str | Mask | Area | Callable[[Any], object]
Goal: TypeAlias = Part | MapObject


def parts_of(given: object, name: str) -> list[Part]:
    """Checks the argument `name`, which is met if any part is. Only `avoid` may list several."""
    is_list = name == "avoid" and isinstance(given, Iterable) and not _is_goal(given)
    goals: list[Any] = [*given] if is_list else [given]  # type: ignore[misc]
    for goal in goals:
        if not _is_goal(goal):
            raise TypeError(
                f"{name} must be a sensor's name, a Mask, an Area, a map object or a function of "
                f"the state, not {goal!r:.80}. For one position, use "
                "`lambda state: state.position == (x, y)`"
            )
    return [pixels_of(goal) if isinstance(goal, MapObject) else goal for goal in goals]


def _is_goal(value: object) -> bool:
    return isinstance(value, str | Mask | Area | MapObject) or callable(value)


def pixels_of(place: Mask | Area | MapObject) -> Mask:
    """The pixels that it covers now, in level coordinates."""
    if isinstance(place, Mask):
        return place
    return place.mask.shift(to_point(place.position, "the object's position"))


def check_sensors(parts: Iterable[Part], name: str, known: Collection[str]) -> None:
    """A misspelt name would never be met, so each must be one of `known`."""
    for part in parts:
        if isinstance(part, str) and part not in known:
            sensors = f"its sensors are {sorted(known)}" if known else "it has no sensors"
            raise ValueError(f"{name} is {part!r}, which the level lacks: {sensors}")


def successor_of(area: Area, others: Iterable[Area], kills: bool) -> Area | None:
    """The one that stands for `area` in a game that has loaded a level again.

    It need only be near, since it may have moved in the frame that made it. A matching area in
    another level is taken for a danger, but never for the goal.
    """

    def away(other: Area) -> float:
        return dist(other.position, area.position)

    alike = (
        other
        for other in others
        if (other.name, other.group, other.mask) == (area.name, area.group, area.mask)
        if away(other) <= MAX_HOP and (kills or _have_one_terrain(other, area))
    )
    return min(alike, key=away, default=None)


def _have_one_terrain(a: Area, b: Area) -> bool:
    if not (a.world and b.world):
        return a.world is b.world
    one, other = a.world.level, b.world.level
    return one._version == other._version or one._pixels_key() == other._pixels_key()


def never_in_the_world(area: Area, name: str) -> ValueError:
    return ValueError(
        f"{name} is {area!r}, which was never in the player's world. Either the player does not "
        "get there, or it belongs to another copy of the game. To take it as a mere shape, give "
        "area.mask.shift(area.position)"
    )
