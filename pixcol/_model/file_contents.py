"""What `load_objects` and `load_sprite_info` return."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from pixcol._base.rects import box_of
from pixcol._base.types import Point, Vector
from pixcol._core import to_point
from pixcol._model.mask import Mask
from pixcol._storage import (
    Load,
    State,
    attributes,
    each,
    store,
)


class FrozenDict(dict[str, Any]):
    """A dict that cannot be changed. Its copies, and its pickle, are plain dicts."""

    __slots__ = ()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("this mapping is read-only; make a copy with dict() to change it")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


@dataclass(frozen=True, kw_only=True, repr=False)
class MapObject:
    """A Tiled object, an LDtk entity or a marked cell of a grid. `load_objects` lists them.

    Attributes
    ----------
    name : str
        The object's name, or "" if it has none. For LDtk, this is the entity's field "name".
        For a grid, it is the cell's letter, or its number as text.
    type : str
        Tiled's class, or else that of the object's template or tile, or LDtk's entity identifier.
        It is "" if there is none.
    layer : str
        The name of the object's layer.
    level : str or None
        The name of its LDtk level, or of its map in a Tiled world. It is None for a single map.
    id : int or str or None
        Tiled's object ID, or LDtk's `iid`. A property that refers to an object has this value.
    position : (x, y)
        The point that the editor shows, plus any offset of the layer, in the level's pixels. That
        is the top left of a rectangle or a cell, by default the bottom left of a Tiled tile object,
        and the pivot of an entity. A coordinate is an int unless it has a fraction.
    rect : (x, y, width, height)
        The rectangle that the editor draws around the object, in the level's pixels, whichever of
        its points `position` is. For a rotated object, it is the upright rectangle that holds it.
    tile : int or None
        The number of the object's tile, as `Level.tile_at` would give it, or None if it has none.
        Tiled's number includes its flip bits, which `tile & 0x0FFFFFFF` removes. An object that
        was pickled without this attribute has None, and the size of its mask as `rect`.
    mask : Mask
        The object's shape. Placed at `position`, it covers the object. The mask of a point is one
        pixel, that of a polyline is a line one pixel wide, and that of text is its rectangle.
    points : tuple of (x, y)
        The points of a point, polyline or polygon, in the level's pixels. Others have none.
    properties : mapping of str to value
        The custom properties or fields, including those of the object's template and tile. The
        mapping is read-only, and a copy of it is a plain dict. A value is a bool, int, float or
        str, a list for an array, or a dict for a Tiled class or an LDtk tile. Colours and enums
        are text. A reference to an object is its `id`, or None. An LDtk point is the (x, y) of its
        cell's centre. A file's path starts from the folder of the file that was loaded, except
        inside a class in Tiled's JSON, which does not say which members are files.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> from pixcol import Area, load_objects
    >>> text = '''<map width="8" height="8" tilewidth="8" tileheight="8"><objectgroup>
    ... <object name="exit" x="40" y="16" width="8" height="24"/></objectgroup></map>'''
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "map.tmx")
    ...     _ = path.write_text(text)
    ...     (door,) = load_objects(path)
    >>> Area(door.mask, door.position, name=door.name)
    <Area 'exit' at (40, 16)>
    """

    __module__ = "pixcol"

    name: str
    type: str
    layer: str
    level: str | None
    id: int | str | None
    position: Vector
    rect: tuple[float, float, float, float]
    tile: int | None
    mask: Mask
    points: tuple[Vector, ...]
    properties: Mapping[str, Any] = field(hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "properties", FrozenDict(self.properties))

    def __repr__(self) -> str:
        name = f"{self.name!r} " if self.name else ""
        kind = f"of type {self.type!r} " if self.type else ""
        return f"<MapObject {name}{kind}at {self.position}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class SpriteInfo:
    """The timing, tags and slices of an animation. `load_sprite_info` reads them.

    Frames are counted as in the list that `load_frames` returns for the same file.

    Attributes
    ----------
    durations : tuple of int
        How long each frame is shown, in milliseconds. It is 0 if the file does not say.
    tags : mapping of str to tuple of int
        For each tag, the indices of its frames in the order of one loop, such as (3, 2, 1) for a
        reversed tag and (1, 2, 3, 2) for ping-pong. A ping-pong tag with a repeat count has all
        of its passes, so one that plays once is (1, 2, 3). Tags of one name follow each other.
    slices : mapping of str to tuple of Mask
        For each slice, its rectangle in each frame. The mask is empty where the slice is absent.
        Slices of one name are merged.
    pivots : mapping of str to tuple of (x, y) or None
        For each slice, its pivot in each frame, relative to the origin, or None if it has none.

    Examples
    --------
    >>> import json, tempfile
    >>> from pathlib import Path
    >>> from pixcol import load_sprite_info
    >>> frame = {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}, "duration": 80}
    >>> tag = {"name": "run", "from": 0, "to": 2, "direction": "pingpong"}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "hero.json")
    ...     _ = path.write_text(json.dumps({"frames": [frame] * 3, "meta": {"frameTags": [tag]}}))
    ...     info = load_sprite_info(path)
    >>> sum(info.durations[index] for index in info.tags["run"])  # one loop, in milliseconds
    320
    """

    __module__ = "pixcol"

    durations: tuple[int, ...]
    tags: Mapping[str, tuple[int, ...]] = field(hash=False)
    slices: Mapping[str, tuple[Mask, ...]] = field(hash=False)
    pivots: Mapping[str, tuple[Point | None, ...]] = field(hash=False)

    def __post_init__(self) -> None:
        for name in ("tags", "slices", "pivots"):
            object.__setattr__(self, name, FrozenDict(getattr(self, name)))

    def __repr__(self) -> str:
        names = f"tags {list(self.tags)}, slices {list(self.slices)}"
        return f"<SpriteInfo of {len(self.durations)} frames, {names}>"


def _store_with_mappings(cls: type, version: int, load: Load, *names: str) -> None:
    """Read-only mappings are stored as dicts."""

    def plain(value: object) -> object:
        return dict(value) if isinstance(value, Mapping) else value

    store(cls, version, lambda one: each(plain, attributes(*names)(one)), load)


def _load_object(state: State) -> MapObject:
    if "rect" not in state:  # Version 1 has neither a rectangle nor a tile.
        rect = box_of(state["mask"], to_point(state["position"], "position"))
        state = state | {"rect": rect, "tile": None}
    return MapObject(**state)


_store_with_mappings(
    MapObject,
    2,
    _load_object,
    *("name", "type", "layer", "level", "id"),
    *("position", "rect", "tile", "mask", "points", "properties"),
)
_store_with_mappings(
    SpriteInfo, 1, lambda state: SpriteInfo(**state), "durations", "tags", "slices", "pivots"
)
