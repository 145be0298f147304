"""The options of `load` that say which of a file's pixels are solid, and their checks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Literal, TypeVar
from unicodedata import normalize

from pixcol._base.checks import integer, to_rect
from pixcol._base.errors import Option, refusal
from pixcol._base.files import MAX_CELLS
from pixcol._base.types import Color, Point, Rect
from pixcol._formats.reading import MAX_TILE_SIDE
from pixcol._formats.where import Where, to_where
from pixcol._image.pixels import check_threshold
from pixcol._model.mask import Mask, to_mask

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    """The checked options for reading one layer. None stands for an option that was not given."""

    layer: list[str] | None = None
    level: str | list[str] | None = None
    solid: str | None = None
    values: list[int | str] | None = None
    where: Where | None = None
    threshold: float | None = None
    key: Color | None = None
    flag: list[int] | None = None
    colors: list[int] | None = None
    region: Rect | None = None
    tile_size: Point | None = None
    tileset: Path | list[Mask] | dict[int | str, Mask] | None = None
    empty: int | Literal["blank"] | None = None
    first_id: int | None = None
    header: int | None = None

    # These two are not the user's. They are set only for the level's solid layer.
    is_terrain: bool = False
    walls: frozenset[str] = frozenset()  # the sides that `outside` makes solid

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Options:
        """Check and convert the user's keyword arguments."""
        if unknown := set(given) - {*OPTION_NAMES}:
            raise TypeError(f"there is no option {unknown.pop()!r} for a layer")
        return cls(**{n: _CONVERTERS[n](value) for n, value in given.items() if value is not None})

    @property
    def alpha_threshold(self) -> float:
        return 127 if self.threshold is None else self.threshold

    def allow(self, kind: str, *names: str, solid: Sequence[str] = ()) -> None:
        """Refuse any given option that is not in `names`, since the format would ignore it.

        `kind` is the format's name for the message, and `solid` lists its values of `solid=`.
        """
        if solid:
            names += ("solid",)
        for name in OPTION_NAMES:
            if name not in names and getattr(self, name) is not None:
                taken = [part for one in names for part in (", ", Option(one))][1:]
                cause = f" does not apply to {kind}, which takes "
                raise refusal(Option(name), cause, *taken)
        if self.solid and self.solid not in solid:
            raise ValueError(f"solid must be one of {list(solid)} for {kind}, not {self.solid!r}")


def is_named(name: str, path: Sequence[str]) -> bool:
    """Whether `name` names the item at `path` itself, rather than a group that it is in."""
    return normalize("NFC", f"/{'/'.join(path)}").endswith(normalize("NFC", f"/{name}"))


def choose(
    what: str, wanted: Sequence[str] | None, found: Sequence[T], path: Callable[[T], Sequence[str]]
) -> list[T]:
    """Select the layers or levels that the user named; `what` is "layer" or "level".

    `path` gives an item's names from its outermost group to itself. An item is selected if a wanted
    name is one of those, or a run of them such as "Group/Layer". If `wanted` is None, there must be
    exactly one item.
    """
    listing = ", ".join(repr("/".join(path(item))) for item in found[:200]) or "none"
    if wanted is None:
        if len(found) == 1:
            return list(found)
        raise refusal(f"name a {what} with ", Option(what), f"; it has {listing}")

    def matches(name: str, item: T) -> bool:
        return normalize("NFC", f"/{name}/") in normalize("NFC", f"/{'/'.join(path(item))}/")

    for name in wanted:
        if not any(matches(name, item) for item in found):
            raise ValueError(f"it has no {what} {name!r}; it has {listing}")
    return [item for item in found if any(matches(name, item) for name in wanted)]


def _as_list(value: Any, name: str, kinds: Any, wanted: str) -> list[Any]:
    """Convert one value or several to a non-empty list of items of the types `kinds`."""
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not items or not all(isinstance(item, kinds) for item in items):
        raise TypeError(f"{name} must be {wanted}, not {value!r:.80}")
    return items


def to_names(value: Any, name: str) -> list[str]:
    return _as_list(value, name, str, "a name or a list of names")


def _numbers(value: Any, name: str, maximum: int) -> list[int]:
    return [integer(item, name, 0, maximum) for item in _as_list(value, name, Real, "numbers")]


def _solid(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"solid must be a str, not {value!r:.80}")
    return value


def to_size(value: Any, name: str) -> Point:
    """Convert one integer, or a pair of them, to (width, height)."""
    sides = _as_list(value, name, Integral, "an integer or (width, height)")
    if len(sides) > 2:
        raise TypeError(f"{name} must be an integer or (width, height), not {value!r:.80}")
    return integer(sides[0], name, 1, MAX_TILE_SIDE), integer(sides[-1], name, 1, MAX_TILE_SIDE)


def _tileset(value: Any) -> Path | list[Mask] | dict[int | str, Mask]:
    if isinstance(value, str | Path):
        return Path(value)
    if isinstance(value, Mapping):
        keys = _as_list(value, "tileset", (str, Integral), "a dict of masks by letter or number")
        return {key: to_mask(value[key], f"tileset[{key!r}]") for key in keys}
    tiles = _as_list(value, "tileset", object, "a picture's path or a list of masks")
    return [to_mask(tile, f"tileset[{index}]") for index, tile in enumerate(tiles)]


def _empty(value: Any) -> int | str:
    is_blank = isinstance(value, str) and value == "blank"
    return "blank" if is_blank else integer(value, "empty", -(1 << 32), 1 << 32)


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "layer": lambda value: to_names(value, "layer"),
    "level": lambda value: value if isinstance(value, str) else to_names(value, "level"),
    "where": to_where,
    "solid": _solid,
    "values": lambda value: _as_list(value, "values", (str, Integral), "numbers or names"),
    "threshold": check_threshold,
    "key": lambda value: value,
    "flag": lambda value: _numbers(value, "flag (a number, not a bit mask)", 7),
    "colors": lambda value: _numbers(value, "colors", 15),
    "region": lambda value: to_rect(value, "region"),
    "tile_size": lambda value: to_size(value, "tile_size"),
    "tileset": _tileset,
    "empty": _empty,
    "header": lambda value: integer(value, "header", 0, MAX_CELLS),
    "first_id": lambda value: integer(value, "first_id", 0, 1 << 28),
}
OPTION_NAMES = tuple(_CONVERTERS)
