"""Reads a picture, or the first frame of an Aseprite file, as a level."""

from __future__ import annotations

from dataclasses import replace

from pixcol._base.errors import Option, counted, refusal
from pixcol._formats.animations import named_layers
from pixcol._formats.aseprite.drawing import draw_frames
from pixcol._formats.aseprite.file import AsepriteFile
from pixcol._formats.options import Options
from pixcol._formats.source import Source
from pixcol._image.picture import Picture
from pixcol._model.mask import Mask


class PictureFile(Source):
    has_layers = False

    def __init__(self, picture: Picture) -> None:
        self._picture = picture

    def describe(self) -> list[str]:
        height, width = self._picture.color.shape[:2]
        having = "without" if self._picture.alpha is None else "with"
        corner = self._top_left_color()
        return [f"a {width}x{height} picture {having} transparency; top-left colour {corner}"]

    def read(self, options: Options) -> Mask:
        options.allow("a picture", "threshold", "key")
        mask = Mask(self._picture, threshold=options.alpha_threshold, key=options.key)
        alpha = self._picture.alpha
        if not mask.count() and options.key is None and alpha is not None and alpha.any():
            cause = f"no pixel came out solid, as its alpha is at most {alpha.max()}; give a lower "
            raise refusal(cause, Option("threshold"))
        if options.is_terrain and mask.count() == mask.width * mask.height:
            cause = "every pixel came out solid, so nothing could move; name the empty colour with "
            raise refusal(cause, Option("key"), f" (the top-left is {self._top_left_color()})")
        return mask

    def _top_left_color(self) -> object:
        values = self._picture.color[0, 0].tolist()
        return tuple(values) if len(values) > 1 else values[0]


class AsepritePicture(Source):
    def __init__(self, data: bytes) -> None:
        self._file = AsepriteFile(data)

    def describe(self) -> list[str]:
        file = self._file
        frames = counted(len(file.frames), "frame")
        lines = [f"a {file.width}x{file.height} Aseprite picture with {frames}"]
        for layer in file.layers:
            lines.append(f"layer {'/'.join(layer.path)!r}{'' if layer.is_visible else ': hidden'}")
        lines += [f"tag {tag.name!r}: frames {tag.first} to {tag.last}" for tag in file.tags]
        return lines + [f"slice {one.name!r}" for one in file.slices]

    def read(self, options: Options) -> Mask:
        options.allow("an Aseprite file", "layer", "threshold", "key")
        picture = next(draw_frames(self._file, [0], named_layers(self._file, options.layer)))
        return PictureFile(picture).read(replace(options, layer=None))
