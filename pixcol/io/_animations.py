"""Opens each kind of sprite file as an `Animation`: frames, with durations, tags and slices."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from pixcol._base.checks import error_prefix
from pixcol._base.errors import Message, Option
from pixcol._base.files import decode, parse_json, read_bytes, whole_number
from pixcol._base.rects import clip
from pixcol._base.types import Point, Rect
from pixcol._image.pillow import open_image, read_picture
from pixcol._model.mask import Mask
from pixcol.io._aseprite import is_aseprite
from pixcol.io._aseprite.drawing import draw_frames
from pixcol.io._aseprite.file import AsepriteFile, Layer, Slice, SliceKey, Tag
from pixcol.io._options import choose, is_named
from pixcol.io._reading import (
    MAX_TILE_SIDE,
    check_frames,
    find_reference,
    leading_bytes,
    resolve_reference,
)

ToMask = Callable[[object], Mask]

# Aseprite's default name for an exported frame: "title (layer) #tag 3.aseprite".
_FRAME_NAME = re.compile(
    r".*?(?: \((?P<layer>.*)\))?(?: #(?P<tag>.*?))?(?: (?P<number>\d{1,9}))?\.ase(?:prite)?"
)


class Animation(Protocol):
    """A sprite file's frames. An index counts the frames that the file holds.

    Tags and slices count the frames of the original sprite, and an export may leave some of those
    out. `numbers` has the original number for each index.
    """

    @property
    def size(self) -> Point: ...
    @property
    def numbers(self) -> Sequence[int]: ...
    @property
    def tags(self) -> Sequence[Tag]: ...
    @property
    def slices(self) -> Sequence[Slice]: ...
    def __len__(self) -> int: ...
    def durations(self) -> list[int]: ...
    def masks(self, indices: Sequence[int], to_mask: ToMask) -> Iterator[Mask]: ...


def open_animation(path: Path, layers: list[str] | None) -> Animation:
    data = read_bytes(path)
    if is_aseprite(data):
        return _AsepriteAnimation(AsepriteFile(data), layers)
    if leading_bytes(data).startswith(b"{") or path.suffix.lower() == ".json":
        return _ExportedSheet(parse_json(decode(data)), path.parent, layers)
    if layers:
        raise ValueError(Message(Option("layer"), " applies only to Aseprite's files"))
    return _PillowAnimation(data)


def named_layers(file: AsepriteFile, names: list[str] | None) -> list[Layer] | None:
    """The layers and groups that the option `layer` names, or None if it was not given."""
    if names is None:
        return None
    inside = choose("layer", names, file.layers, lambda layer: layer.path)
    return [layer for layer in inside if any(is_named(name, layer.path) for name in names)]


class _PillowAnimation:
    """An animated picture, or a still one as a single frame."""

    tags = slices = ()

    def __init__(self, data: bytes) -> None:
        with open_image(data) as image:
            self._data, self._count, self.size = data, getattr(image, "n_frames", 1), image.size
            check_frames(self._count, self._count * image.width * image.height)
            # An animated PNG may start with a still picture that is not part of the animation.
            self.numbers = range(bool(image.info.get("default_image")), self._count)

    def __len__(self) -> int:
        return len(self.numbers)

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


class _AsepriteAnimation:
    def __init__(self, file: AsepriteFile, layers: list[str] | None) -> None:
        self._file, self._layers = file, named_layers(file, layers)
        self.size, self.numbers = (file.width, file.height), range(len(file.frames))
        self.tags, self.slices = file.tags, file.slices

    def __len__(self) -> int:
        return len(self.numbers)

    def durations(self) -> list[int]:
        return [frame.duration for frame in self._file.frames]

    def masks(self, indices: Sequence[int], to_mask: ToMask) -> Iterator[Mask]:
        check_frames(len(indices), len(indices) * self.size[0] * self.size[1])
        return map(to_mask, draw_frames(self._file, indices, self._layers))


class _ExportedSheet:
    """The JSON that Aseprite exports beside a sprite sheet."""

    def __init__(self, document: dict[str, Any], folder: Path, layers: list[str] | None) -> None:
        if "frames" not in document:
            raise ValueError("not a sprite sheet's JSON: it has no 'frames'")
        self._meta, self._folder, frames = document["meta"], folder, document["frames"]
        if isinstance(frames, dict):
            frames = [frame | {"filename": name} for name, frame in frames.items()]
        check_frames(len(frames), 0)
        self._frames = _on_layer(frames, layers) if layers else frames

    @property
    def size(self) -> Point:
        first = self._frames[0] if self._frames else {"frame": {"w": 0, "h": 0}}
        return _rect(first.get("sourceSize", first["frame"]))[2:]

    @property
    def tags(self) -> list[Tag]:
        return [
            Tag(
                str(tag["name"]),
                whole_number(tag["from"], "a tag's first frame", 0),
                whole_number(tag["to"], "a tag's last frame", 0),
                tag.get("direction", "forward"),
            )
            for tag in self._meta.get("frameTags", [])
        ]

    @property
    def slices(self) -> list[Slice]:
        def key(node: dict[str, Any]) -> SliceKey:
            pivot = _point(node["pivot"]) if "pivot" in node else None
            return SliceKey(whole_number(node["frame"], "frame", 0), _rect(node["bounds"]), pivot)

        found = self._meta.get("slices", [])
        return [Slice(str(node["name"]), [*map(key, node["keys"])]) for node in found]

    @property
    def numbers(self) -> Sequence[int]:
        """The numbers in the frames' names, if those have Aseprite's default form."""
        starts = {tag.name: tag.first for tag in reversed(self.tags)}
        numbers, distinct = [], set()
        for frame in self._frames:
            if not (name := _parse_name(frame)):
                return range(len(self._frames))
            # In a sheet that is split by tag, a frame's number counts from the start of its tag.
            numbers.append(int(name["number"] or 0) + starts.get(name["tag"], 0))
            distinct.add((name["tag"], numbers[-1]))
        if len(distinct) < len(numbers) and (starts or self.slices):
            cause = "its tags and slices are ambiguous, as it holds several layers or sprites; "
            raise ValueError(Message(cause, "choose one layer with ", Option("layer")))
        return numbers

    def __len__(self) -> int:
        return len(self._frames)

    def durations(self) -> list[int]:
        return [whole_number(frame.get("duration", 0), "duration", 0) for frame in self._frames]

    def masks(self, indices: Sequence[int], to_mask: ToMask) -> Iterator[Mask]:
        """Yield the frames, restored to their size before trimming."""
        reference = self._meta["image"].replace("\\", "/")
        # Older versions of Aseprite wrote an absolute path. If it is missing, look beside the JSON.
        name = (
            reference if find_reference(self._folder, reference) else reference.rpartition("/")[2]
        )
        path = resolve_reference(self._folder, name)
        with error_prefix(name):
            sheet = to_mask(read_picture(read_bytes(path)))
        for frame in (self._frames[index] for index in indices):
            if frame.get("rotated"):
                raise ValueError("a frame is rotated; export the sheet without rotation")
            x, y, width, height = place = _rect(frame["frame"])
            if width and height and clip(place, (0, 0, sheet.width, sheet.height)) != place:
                raise ValueError(f"the frame at {place} lies beyond {name}")
            whole = {"w": width, "h": height}
            left, top, kept_width, kept_height = _rect(frame.get("spriteSourceSize", whole))
            # If the frame is larger than the trimmed sprite, the rest is equal padding all round.
            inner = x + (width - kept_width) // 2, y + (height - kept_height) // 2
            kept = Mask(sheet._crop((*inner, kept_width, kept_height)), origin=(-left, -top))
            yield kept._crop(_rect(frame.get("sourceSize", whole)))


def _parse_name(frame: dict[str, Any]) -> re.Match[str] | None:
    return _FRAME_NAME.fullmatch(str(frame.get("filename", ""))[-255:])


def _on_layer(frames: list[dict[str, Any]], layers: list[str]) -> list[dict[str, Any]]:
    """The frames of one layer, in a sheet that was exported with its layers split."""
    labels = [(name and name["layer"]) or "" for name in map(_parse_name, frames)]
    if not any(labels):
        cause = " needs a sheet exported with Split Layers, or the .aseprite file itself"
        raise ValueError(Message(Option("layer"), cause))
    chosen = choose("layer", layers, [*dict.fromkeys(labels)], lambda label: [label])
    if len(chosen) > 1:
        raise ValueError("an exported sheet gives one layer at a time; use the .aseprite file")
    return [frame for frame, label in zip(frames, labels, strict=True) if label == chosen[0]]


def _point(node: dict[str, Any]) -> Point:
    return whole_number(node.get("x", 0), "x"), whole_number(node.get("y", 0), "y")


def _rect(node: dict[str, Any]) -> Rect:
    width, height = (whole_number(node[side], side, 0, MAX_TILE_SIDE) for side in "wh")
    return *_point(node), width, height
