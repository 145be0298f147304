"""`load_sprite_info`: reads the durations, tags and slices of an animation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from pixcol._base.checks import file_name
from pixcol._base.errors import warn
from pixcol._base.files import reading
from pixcol._base.rects import join, moved
from pixcol._base.types import FilePath, Origin, Point, Rect
from pixcol._core import to_origin
from pixcol._model.file_contents import SpriteInfo
from pixcol._model.mask import Mask
from pixcol.io._options import to_names
from pixcol.io._reading import MAX_PIXELS
from pixcol.io._shapes import union

if TYPE_CHECKING:
    from pixcol.io._animations import Animation
    from pixcol.io._aseprite.file import SliceKey, Tag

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
        If the file is damaged or too large, or has no such layer.
    TypeError
        If an option has the wrong type.

    Warns
    -----
    UserWarning
        If a tag reaches beyond the last frame, as when only part of a sprite was exported.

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
    from pixcol.io._animations import open_animation

    name, layers = file_name(path), None if layer is None else to_names(layer, "layer")
    with reading(name):
        animation = open_animation(Path(name), layers)
        size, numbers = animation.size, animation.numbers
        if len(numbers) * (len(animation.tags) + len(animation.slices)) > _MAX_ENTRIES:
            raise ValueError("its frames times its tags and slices pass the limit of 2^22")
    x, y = to_origin(origin, size)
    with reading(name):
        frames = tagged_frames(animation, name)
        tags: dict[str, tuple[int, ...]] = {}
        for tag in animation.tags:
            tags.setdefault(tag.name, _one_loop(tag, frames[tag.name]))
        slices, pivots = _slices(animation, (-x, -y))
        durations = tuple(animation.durations())
    return SpriteInfo(durations=durations, tags=tags, slices=slices, pivots=pivots)


def tagged_frames(animation: Animation, file: str, only: str | None = None) -> dict[str, list[int]]:
    """The indices of the frames of each tag, or of one. Of two with one name, the first counts."""
    # A sheet that is split by tag holds a frame once for each tag that it is in.
    numbers, indices = np.unique(animation.numbers, return_index=True)
    found: dict[str, list[int]] = {}
    for tag in animation.tags:
        if tag.name not in found and only in (None, tag.name):
            found[tag.name] = indices[(tag.first <= numbers) & (numbers <= tag.last)].tolist()
    last = int(numbers.max(initial=-1))
    if beyond := [tag.name for tag in animation.tags if tag.last > last]:
        warn(
            f"{file}: the tag {beyond[0]!r} reaches beyond the last frame; if only part of the "
            "sprite was exported, its tags may point at the wrong frames"
        )
    return found


def _one_loop(tag: Tag, indices: list[int]) -> tuple[int, ...]:
    order = indices[::-1] if tag.direction.endswith("reverse") else indices
    return (*order, *(order[-2:0:-1] if tag.direction.startswith("pingpong") else ()))


def _slices(
    animation: Animation, corner: Point
) -> tuple[dict[str, tuple[Mask, ...]], dict[str, tuple[Point | None, ...]]]:
    """Each slice's mask and pivot in every frame. Slices that share a name are merged."""
    numbers = animation.numbers
    active: dict[str, list[list[SliceKey]]] = {}
    for name, unsorted in animation.slices:
        keys = sorted(unsorted, key=lambda key: key.frame)
        places = np.searchsorted([key.frame for key in keys], numbers, "right").tolist()
        for found, place in zip(
            active.setdefault(name, [[] for _ in numbers]), places, strict=True
        ):
            if place and all(keys[place - 1].rect[2:]):
                found.append(keys[place - 1])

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
