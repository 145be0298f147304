"""Writes animated GIFs."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from io import BytesIO
from itertools import chain, pairwise
from typing import Any

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from pixcol._base.types import Point

_MAX_PICTURES, _PICTURES_PER_SECOND = 300, 20
_FINAL_PAUSE_MILLISECONDS = 1200


def gif_bytes(pictures: Iterable[Image.Image], milliseconds: int, last: int | None = None) -> bytes:
    """A looping GIF that shows each picture for `milliseconds`, and the final one for `last`.

    Each is encoded at once, and only where it differs from the one before, so a long animation
    needs little memory: Pillow's own writer keeps them all. They must be of one size.
    """
    file, before = BytesIO(), None
    for picture, following in pairwise(chain(pictures, [None])):
        assert picture is not None
        assert before is None or picture.size == before.size
        corner, patch = _changes(before, picture)
        if before is None:
            file.writelines(GifImagePlugin.getheader(patch, info={"loop": 0, "optimize": False})[0])
        duration = last if last and following is None else milliseconds
        options: dict[Any, Any] = {"duration": duration, "disposal": 1, "include_color_table": True}
        options |= patch.info
        file.writelines(GifImagePlugin.getdata(patch, corner, **options))
        before = picture
    return file.getvalue() + b";"  # A GIF ends with a semicolon.


def _changes(before: Image.Image | None, picture: Image.Image) -> tuple[Point, Image.Image]:
    """The rectangle that has changed, with a palette. What is the same in it is transparent."""
    box = (0, 0, *picture.size)
    if before is not None:
        box = ImageChops.difference(picture, before).getbbox() or (0, 0, 1, 1)
    new = picture.crop(box)
    patch = new.copy() if new.mode == "P" else new.quantize(len(new.getcolors(255) or range(255)))
    patch.info = {}
    if before is not None:
        palette = patch.getpalette() or []
        same = np.atleast_3d(np.asarray(new) == np.asarray(before.crop(box))).all(axis=2)
        patch.putpalette([*palette, 0, 0, 0])
        patch.paste(len(palette) // 3, mask=Image.fromarray(same))
        patch.info = {"transparency": len(palette) // 3}
    return box[:2], patch


def animate(draw: Callable[[int], Image.Image], frames: int, seconds: float) -> bytes:
    """A GIF that plays `frames` frames in `seconds`, and then holds the last for a moment.

    It skips frames if there are too many. `draw(frame)` is called for the others, in order.
    """
    count = int(np.clip(seconds * _PICTURES_PER_SECOND, 1, min(_MAX_PICTURES, frames)))
    # Count down from the end, so that the last frame is shown even if there is only one picture.
    shown = np.linspace(frames - 1, 0, count).round().astype(int)[::-1].tolist()
    milliseconds = min(max(round(1000 * seconds / count), 20), 60_000)
    return gif_bytes(map(draw, shown), milliseconds, _FINAL_PAUSE_MILLISECONDS)
