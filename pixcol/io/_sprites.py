"""`load_frames` and `load_sprite_info`, which read a sprite sheet or an animation."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from unicodedata import normalize

import numpy as np

from pixcol._base.checks import file_name, integer
from pixcol._base.files import listed, reading
from pixcol._base.rects import join, moved
from pixcol._base.types import Color, FilePath, Origin, Point, Rect
from pixcol._core import to_origin
from pixcol._formats.options import to_names, to_size
from pixcol._formats.reading import MAX_PIXELS, MAX_TILE_SIDE, check_frames
from pixcol._formats.shapes import cut, union
from pixcol._formats.sprite_file import SliceKey, SpriteFile, Tag
from pixcol._image.pixels import check_threshold
from pixcol._model.file_contents import SpriteInfo
from pixcol._model.mask import Mask

_MAX_ENTRIES = 1 << 22


def load_frames(
    path: FilePath,
    *,
    layer: str | Sequence[str] | None = None,
    tag: str | None = None,
    size: int | Point | None = None,
    margin: int = 0,
    spacing: int = 0,
    origin: Origin = None,
    threshold: float = 127,
    key: Color | None = None,
) -> list[Mask]:
    """Read the frames of a sprite sheet or an animation as a list of masks.

    Parameters
    ----------
    path : str or Path
        A picture, an animated GIF, PNG or WebP, a `.aseprite` or `.ase` file, or the JSON file that
        Aseprite, TexturePacker or Adobe Animate exports with a sheet. Trimmed frames are restored
        to their full size.
    layer : str or list of str, optional
        Aseprite: draw only this layer or group, or these, at full opacity even if hidden. By
        default the visible layers are drawn. A background layer is opaque, so name the others or
        give `key`. Blend modes, which change only colours, are ignored. An exported sheet gives one
        layer, and only if its layers were split.
    tag : str, optional
        Aseprite: read only the frames of the tags with this name, each once and in the
        timeline's order. `load_sprite_info` gives the order that they play in.
    size : int or (width, height), optional
        Cut the picture, or each of its frames, into cells of this many pixels, row by row. Empty
        cells are kept, and partial cells at the edges are dropped. By default nothing is cut.
    margin : int, default 0
        The pixels to skip at the left and at the top before the first cell. Needs `size`.
    spacing : int, default 0
        The pixels between one cell and the next. Needs `size`.
    origin : (x, y) or str, optional
        The pixel of each mask that positions refer to, or a name such as `"center"` or
        `"midbottom"`. The default is the top left.
    threshold : float, default 127
        A pixel is solid if its alpha, from 0 to 255, is above this.
    key : tuple, str or int, optional
        A colour that counts as empty, as `(r, g, b)`, `"#ff00ff"`, `"white"` or a grey value.
        Required for a colour picture without transparency.

    Returns
    -------
    list of Mask
        One mask for each frame or cell, in the file's order.

    Raises
    ------
    OSError
        If `path` cannot be read.
    ValueError
        If the file is damaged or too large, has rotated frames, has a tilemap whose tile set is in
        another file, or has no such layer or tag, if no cell of `size` fits in it, or if an option
        is missing or out of range.
    TypeError
        If an option has the wrong type.

    Examples
    --------
    Cut a sheet of two 2x2 frames:

    >>> import tempfile
    >>> from pathlib import Path
    >>> import pixcol
    >>> sheet = pixcol.Mask.from_text("#.##\\n#.##")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "sheet.png")
    ...     sheet.to_image().save(path)
    ...     frames = pixcol.load_frames(path, size=2, origin="midbottom")
    >>> [frame.count() for frame in frames]
    [2, 4]
    >>> frames[0].origin
    (1, 2)
    """
    from pixcol._formats.animations import open_animation  # It needs Pillow.

    name, threshold = file_name(path), check_threshold(threshold)
    layers = None if layer is None else to_names(layer, "layer")
    if not isinstance(tag, str | None):
        raise TypeError(f"tag must be a str, not {tag!r:.80}")
    cell = None if size is None else to_size(size, "size")
    margin = integer(margin, "margin", 0, MAX_TILE_SIDE)
    spacing = integer(spacing, "spacing", 0, MAX_TILE_SIDE)
    if not cell and (margin or spacing):
        raise ValueError("margin and spacing describe a grid, so they need size=")

    def to_mask(picture: object) -> Mask:
        return Mask(picture, threshold=threshold, key=key)

    frames, pixels = [], 0
    with reading(name):
        animation = open_animation(Path(name), layers)
        indices: Sequence[int] = range(len(animation))
        if tag is not None:
            tagged, wanted = animation.tagged(), normalize("NFC", tag)
            chosen = [found for one, found in tagged if normalize("NFC", one.name) == wanted]
            if not chosen:
                names = listed([repr(one.name) for one, _ in tagged]) or "none"
                raise ValueError(f"it has no tag {tag!r}; it has {names}")
            indices = sorted(dict.fromkeys(chain(*chosen)), key=animation.numbers.__getitem__)
        for picture in animation.masks(indices, to_mask):
            frames += cut(picture, cell, margin, spacing) if cell else [picture]
            pixels += picture.width * picture.height
            check_frames(len(frames), pixels)
    return [Mask(frame, origin=origin) for frame in frames]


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
    from pixcol._formats.animations import open_animation  # It needs Pillow.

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
    if len(way) < 2:
        return way
    played = [*way]
    for _ in range(_passes(tag) - 1):
        way.reverse()
        played += way[1:]
    # An endless ping-pong comes back to its first frame as the start of the next loop.
    return played[:-1] if len(played) > len(way) and not tag.repeat else played


def _slices(
    animation: SpriteFile, corner: Point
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
