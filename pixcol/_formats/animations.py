"""Opens each kind of sprite file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from pixcol._base.errors import Option, refusal
from pixcol._base.files import decode, read_bytes
from pixcol._formats.aseprite import is_aseprite
from pixcol._formats.aseprite.drawing import draw_frames
from pixcol._formats.aseprite.file import AsepriteFile, Layer
from pixcol._formats.aseprite.sheet import ExportedSheet
from pixcol._formats.options import choose, is_named
from pixcol._formats.reading import check_frames, text_of
from pixcol._formats.sprite_file import SpriteFile, ToMask
from pixcol._image.pillow import open_image, read_picture
from pixcol._model.mask import Mask


def open_animation(path: Path, layers: list[str] | None) -> SpriteFile:
    data = read_bytes(path)
    if is_aseprite(data):
        return _AsepriteAnimation(AsepriteFile(data), layers)
    if path.suffix.lower() == ".json" or (text_of(path, data) or "").lstrip().startswith("{"):
        return ExportedSheet(decode(data), path.parent, layers)
    if layers:
        raise refusal(Option("layer"), " applies only to Aseprite's files")
    return _PillowAnimation(data)


def named_layers(file: AsepriteFile, names: list[str] | None) -> list[Layer] | None:
    """The layers and groups that the option `layer` names, or None if it was not given."""
    if names is None:
        return None
    inside = choose("layer", names, file.layers, lambda layer: layer.path)
    return [layer for layer in inside if any(is_named(name, layer.path) for name in names)]


class _PillowAnimation(SpriteFile):
    """An animated picture, or a still one as a single frame."""

    def __init__(self, data: bytes) -> None:
        with open_image(data) as image:
            self._data, self._count, self.size = data, getattr(image, "n_frames", 1), image.size
            check_frames(self._count, self._count * image.width * image.height)
            # An animated PNG may start with a still picture that is not part of the animation.
            self.numbers = range(1 if image.info.get("default_image") else 0, self._count)

    def durations(self) -> list[int]:
        found = []
        with open_image(self._data) as image:
            for number in self.numbers:
                image.seek(number)
                image.load()  # WebP gives a frame's duration only once that frame is decoded.
                found.append(round(image.info.get("duration", 0)))
        return found

    def masks(self, indices: Sequence[int], to_mask: ToMask) -> Iterator[Mask]:
        with open_image(self._data) as image:
            for index in indices:
                image.seek(self.numbers[index])
                yield to_mask(image if self._count > 1 else read_picture(self._data))


class _AsepriteAnimation(SpriteFile):
    def __init__(self, file: AsepriteFile, layers: list[str] | None) -> None:
        self._file, self._layers = file, named_layers(file, layers)
        self.size, self.numbers = (file.width, file.height), range(len(file.frames))
        self.tags, self.slices = file.tags, file.slices

    def durations(self) -> list[int]:
        return [frame.duration for frame in self._file.frames]

    def masks(self, indices: Sequence[int], to_mask: ToMask) -> Iterator[Mask]:
        check_frames(len(indices), len(indices) * self.size[0] * self.size[1])
        return map(to_mask, draw_frames(self._file, indices, self._layers))
