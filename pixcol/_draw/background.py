"""A picture of a level, such as Tiled and LDtk export, to draw behind its collision shapes."""

from __future__ import annotations

import os
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from pixcol._base.checks import error_prefix
from pixcol._base.rects import Shape, box_of
from pixcol._base.types import FilePath, Point, Rect
from pixcol._image.pillow import open_image

BackgroundLike: TypeAlias = FilePath | Image.Image | np.ndarray[Any, Any]


class Background(NamedTuple):
    image: Image.Image  # RGBA
    box: Rect  # what it covers, in the level's coordinates

    def crop(self, region: Rect, size: Point) -> Image.Image:
        """The part in `region`, scaled to `size`. It is transparent beyond the picture."""
        across, down = (self.image.size[i] / self.box[2 + i] for i in (0, 1))
        left, top = (region[0] - self.box[0]) * across, (region[1] - self.box[1]) * down
        extent = left, top, left + region[2] * across, top + region[3] * down
        return self.image.transform(size, Image.Transform.EXTENT, extent)


def to_background(given: object, level: Shape | None) -> Background | None:
    """Check a `background=` argument, and place it with its top left at that of `level`.

    A picture of the level's proportions is scaled to cover it, since editors export at any zoom.
    """
    if given is None:
        return None
    with error_prefix("background"):
        if isinstance(given, str | os.PathLike):
            with open_image(os.fspath(given)) as opened:
                image = opened.convert("RGBA")
        elif isinstance(given, Image.Image):
            image = given.convert("RGBA")
        elif isinstance(given, np.ndarray) and given.dtype == np.uint8 and given.ndim in (2, 3):
            image = Image.fromarray(given).convert("RGBA")
        else:
            raise TypeError(
                f"it must be a picture's path, a Pillow image or a uint8 array, not {given!r:.80}"
            )
        if not (image.width and image.height):
            raise ValueError("the picture is empty")
    x, y, width, height = (0, 0, 0, 0) if level is None else box_of(level)
    if abs(image.width * height - image.height * width) >= max(width, height):
        width, height = image.size
    return Background(image, (x, y, width, height))
