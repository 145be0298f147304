"""`load_sprite_info`: reads the durations, tags and slices of an animation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pixcol._base.checks import file_name
from pixcol._base.files import reading
from pixcol._base.rects import join, moved
from pixcol._base.types import FilePath, Origin, Point, Rect
from pixcol._core import to_origin
from pixcol._formats.options import to_names
from pixcol._formats.reading import MAX_PIXELS
from pixcol._formats.shapes import union
from pixcol._model.file_contents import SpriteInfo
from pixcol._model.mask import Mask

if TYPE_CHECKING:
    from pixcol._formats.animations import Animation
    from pixcol._formats.aseprite.file import SliceKey, Tag

_MAX_ENTRIES = 1 << 22


def load_sprite_info(
    path: FilePath, *, layer: str | Sequence[str] | None = None, origin: Origin = None
) -> SpriteInfo:
    """Read an animation's frame durations, and the tags and slices that Aseprite gives it.

    Parameters
    ----------
    path : str or Path
        A `.aseprite` or `.ase` file, the JSON file that Aseprite exports with a sheet, or an
        animated GIF, PNG or WebP, which has only durations.
    layer : str or list of str, optional
        As for `load_frames`. It matters only for a sheet that was exported with its layers split.
    origin : (x, y) or str, optional
        The pixel of each frame that positions refer to, or a name such as `"midbottom"`. Give the
        same as to `load_frames`, so that the slices line up with the frames.

    Returns
    -------
    SpriteInfo
        The durations, tags, slices and pivots.

    Raises
    ------
    OSError
        If `path` cannot be read.
    ValueError
        If the file is damaged or too large, or has no such layer, or if it is an export of only
        some frames whose names do not say which.
    TypeError
        If an option has the wrong type.

    Notes
    -----
    An export must list its tags and slices, as `--list-tags --list-slices` do. If it is split, or
    leaves out empty frames, it must keep Aseprite's default frame names, which say each frame's
    layer, tag and number. A tag whose frames were not exported is left out.

    Examples
    --------
    >>> import json, tempfile
    >>> from pathlib import Path
    >>> import pixcol
    >>> frame = {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}, "duration": 80}
    >>> tag = {"name": "punch", "from": 0, "to": 2, "direction": "pingpong"}
    >>> fist = {"name": "fist", "keys": [{"frame": 2, "bounds": {"x": 12, "y": 4, "w": 4, "h": 3}}]}
    >>> export = {"frames": [frame] * 3, "meta": {"frameTags": [tag], "slices": [fist]}}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "hero.json")
    ...     _ = path.write_text(json.dumps(export))
    ...     info = pixcol.load_sprite_info(path, origin="midbottom")
    >>> info.durations, info.tags["punch"]
    ((80, 80, 80), (0, 1, 2, 1))
    >>> [mask.bounds() for mask in info.slices["fist"]]
    [None, None, (4, -12, 4, 3)]
    """
    from pixcol._formats.animations import open_animation

    name, layers = file_name(path), None if layer is None else to_names(layer, "layer")
    with reading(name):
        animation = open_animation(Path(name), layers)
        size, numbers = animation.size, animation.numbers
        if len(numbers) * (len(animation.tags) + len(animation.slices)) > _MAX_ENTRIES:
            raise ValueError("its frames times its tags and slices pass the limit of 2^22")
    x, y = to_origin(origin, size)
    with reading(name):
        tags: dict[str, tuple[int, ...]] = {}
        tagged = animation.tagged()
        if sum(len(frames) * _passes(tag) for tag, frames in tagged) > _MAX_ENTRIES:
            raise ValueError("its tags play more than the limit of 2^22 frames")
        for tag, frames in tagged:
            tags[tag.name] = (*tags.get(tag.name, ()), *_as_played(tag, frames))
        slices, pivots = _slices(animation, (-x, -y))
        durations = tuple(animation.durations())
    return SpriteInfo(durations=durations, tags=tags, slices=slices, pivots=pivots)


def _passes(tag: Tag) -> int:
    """How many times one loop of a tag goes through its frames."""
    return (tag.repeat or 2) if tag.direction.startswith("pingpong") else 1


def _as_played(tag: Tag, indices: Sequence[int]) -> list[int]:
    """One loop of a tag. A ping-pong shows the frame at which it turns only once."""
    way = [*indices[::-1]] if tag.direction.endswith("reverse") else [*indices]
    played = [*way]
    for _ in range(_passes(tag) - 1 if len(way) > 1 else 0):
        way.reverse()
        played += way[1:]
    # An endless ping-pong comes back to its first frame as the start of the next loop.
    return played[:-1] if len(played) > len(way) and not tag.repeat else played


def _slices(
    animation: Animation, corner: Point
) -> tuple[dict[str, tuple[Mask, ...]], dict[str, tuple[Point | None, ...]]]:
    """Each slice's mask and pivot in every frame. Slices that share a name are merged."""
    numbers = animation.numbers
    corners = [*map(animation.corner, range(len(numbers)))]
    active: dict[str, list[list[SliceKey]]] = {}
    for name, unsorted in animation.slices:
        keys = sorted(unsorted, key=lambda key: key.frame)
        places = np.searchsorted([key.frame for key in keys], numbers, "right").tolist()
        frames = active.setdefault(name, [[] for _ in numbers])
        for found, place, (x, y) in zip(frames, places, corners, strict=True):
            if place and all((key := keys[place - 1]).rect[2:]):
                found.append(key._replace(rect=moved(key.rect, (-x, -y))))

    masks: dict[tuple[Rect, ...], Mask] = {(): Mask.box(0, 0)}
    pixels = 0

    def mask(keys: list[SliceKey]) -> Mask:
        nonlocal pixels
        rects = tuple(moved(key.rect, corner) for key in keys)
        if rects not in masks:
            pixels += len(rects) * math.prod(join(*rects)[2:])
            if pixels > MAX_PIXELS:
                raise ValueError("its slices pass the limit of 2^30 pixels in all")
            masks[rects] = union([Mask.box(w, h, origin=(-x, -y)) for x, y, w, h in rects])
        return masks[rects]

    def pivot(keys: list[SliceKey]) -> Point | None:
        found = (moved(moved(key.rect, corner), key.pivot)[:2] for key in keys if key.pivot)
        return next(found, None)

    return (
        {name: tuple(map(mask, frames)) for name, frames in active.items()},
        {name: tuple(map(pivot, frames)) for name, frames in active.items()},
    )
