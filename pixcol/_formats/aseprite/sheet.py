"""Reads the JSON that comes with a sprite sheet from Aseprite, TexturePacker or Adobe Animate."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pixcol._base.checks import error_prefix
from pixcol._base.errors import Option, refusal
from pixcol._base.files import parse_json, read_bytes, whole_number, whole_pair
from pixcol._base.rects import clip
from pixcol._base.types import Point, Rect
from pixcol._formats.aseprite.frame_names import FrameName, NameReader, layer_of
from pixcol._formats.options import choose
from pixcol._formats.reading import MAX_TILE_SIDE, check_frames, find_reference, resolve_reference
from pixcol._formats.sprite_file import Slice, SliceKey, SpriteFile, Tag, ToMask
from pixcol._image.pillow import read_picture
from pixcol._model.mask import Mask

Node = dict[str, Any]

_DEFAULT_ENDING = re.compile(r" #| [0-9]+$|\)$")


class _Object(dict[str, Any]):
    """A JSON object that remembers repeated keys. Frames can have the same name."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


class ExportedSheet(SpriteFile):
    def __init__(self, text: str, folder: Path, layers: list[str] | None) -> None:
        document = parse_json(text, object_pairs_hook=_Object)
        if "frames" not in document:
            raise ValueError("not a sprite sheet's JSON: it has no 'frames'")
        self._meta, self._folder, frames = document["meta"], folder, document["frames"]
        if isinstance(frames, _Object):
            frames = [frame | {"filename": name} for name, frame in frames.pairs]
        check_frames(len(frames), 0)
        self._all_frames: list[Node] = frames
        self.tags = [*map(_tag, self._meta.get("frameTags", []))]
        self.slices = [
            Slice(str(node["name"]), [*map(_slice_key, node.get("keys", []))])
            for node in self._meta.get("slices", [])
        ]
        self._kept = self._on_layer(layers) if layers else range(len(frames))
        self._frames = [frames[index] for index in self._kept]
        first = self._frames[0] if self._frames else {}
        self.size = _rect(first.get("sourceSize") or first.get("frame", {"w": 0, "h": 0}))[2:]

    def __len__(self) -> int:
        return len(self._frames)

    @cached_property
    def _names(self) -> list[FrameName]:
        """The name of every frame. Unless all have the default form, they are taken in order."""
        reader, names = NameReader(self.tags), list[FrameName]()
        for index, frame in enumerate(self._all_frames):
            if (stem := self._stem(frame)) is None:
                return [FrameName("", None, number) for number in range(len(self._all_frames))]
            last = self._all_frames[index - 1]
            is_next_cell = index and last["filename"] == frame["filename"] and any(_cell(frame))
            names.append(names[-1] if is_next_cell else reader.read(stem))
        if self.tags and not any(tag.last for tag in self.tags) and len({*names}) == 1:
            return [name._replace(number=0) for name in names]  # The title ends in a number.
        return names

    def _stem(self, frame: Node) -> str | None:
        """A frame's name without its suffix, or None if the name is not of the default form."""
        stem, dot, suffix = str(frame.get("filename", ""))[-255:].rpartition(".")
        if suffix.lower() in ("ase", "aseprite"):
            return stem
        # The suffix is that of the file which was open in Aseprite, and so may be a picture's.
        is_aseprites = "aseprite" in str(self._meta.get("app")).lower()
        return stem if dot and is_aseprites and _DEFAULT_ENDING.search(stem) else None

    def _on_layer(self, layers: list[str]) -> Sequence[int]:
        """The frames of one layer, in a sheet that was exported with its layers split."""
        known = [str(layer["name"]) for layer in self._meta.get("layers", [])]
        label = {source: layer_of(source, known) for source, _, _ in dict.fromkeys(self._names)}
        if not any(label.values()):
            cause = " needs a sheet exported with Split Layers, or the .aseprite file itself"
            raise refusal(Option("layer"), cause)
        chosen = choose("layer", layers, [*dict.fromkeys(label.values())], lambda name: [name])
        if len(chosen) > 1:
            raise ValueError("an exported sheet gives one layer at a time; use the .aseprite file")
        return [index for index, name in enumerate(self._names) if label[name.source] == chosen[0]]

    @cached_property
    def numbers(self) -> Sequence[int]:  # type: ignore[override]
        names = [self._names[index] for index in self._kept]
        if self.tags or self.slices:
            places = {(name[1:], self.corner(index)) for index, name in enumerate(names)}
            if len(places) < len(names):
                cause = "its tags and slices are ambiguous, as it holds several layers or sprites; "
                raise refusal(cause, "choose one layer with ", Option("layer"))
            if "frameTags" not in self._meta and any(" #" in name.source for name in names):
                raise ValueError("its slices count from before its tag; export it with its tags")
        return [name.number for name in names]

    def corner(self, index: int) -> Point:
        return _cell(self._frames[index])

    def tagged(self) -> list[tuple[Tag, Sequence[int]]]:
        by_tag: dict[int | None, list[int]] = defaultdict(list)
        numbers = self.numbers
        for index in sorted(range(len(self)), key=numbers.__getitem__):
            by_tag[self._names[self._kept[index]].tag].append(index)
        exported = dict.fromkeys(name.tag for name in self._names)
        last = max((name.number for name in self._names), default=-1)
        found: list[tuple[Tag, Sequence[int]]] = []
        for own, tag in enumerate(self.tags):
            if None in exported and tag.last > last:
                raise ValueError(
                    f"the tag {tag.name!r} reaches beyond the last frame, so the tags may point at "
                    "the wrong frames; export every frame, or export with Split Tags"
                )
            # A tag that was not exported by name is still there if it lies within one that was.
            holders = [own] if own in exported else [n for n in exported if self._holds(n, tag)]
            if holders:
                indices = by_tag[holders[0]]
                found.append((tag, [i for i in indices if tag.first <= numbers[i] <= tag.last]))
        return found

    def _holds(self, outer: int | None, tag: Tag) -> bool:
        """Whether `tag` lies within the tag of index `outer`, where None is the whole sprite."""
        if outer is None:
            return True
        return self.tags[outer].first <= tag.first and tag.last <= self.tags[outer].last

    def durations(self) -> list[int]:
        return [whole_number(frame.get("duration", 0), "duration", 0) for frame in self._frames]

    def masks(self, indices: Sequence[int], to_mask: ToMask) -> Iterator[Mask]:
        """Yield the frames, restored to their size before trimming."""
        reference = self._meta["image"].replace("\\", "/")
        # Older versions of Aseprite wrote an absolute path. If it is missing, look beside the JSON.
        name = reference if find_reference(self._folder, reference) else reference.split("/")[-1]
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
            # Flash and Animate give the size before trimming here, which the frame cannot hold.
            if kept_width > width or kept_height > height:
                kept_width, kept_height = width, height
            # If the frame is larger than the trimmed sprite, the rest is equal padding all round.
            inner = x + (width - kept_width) // 2, y + (height - kept_height) // 2
            kept = Mask(sheet._crop((*inner, kept_width, kept_height)), origin=(-left, -top))
            size = _rect(frame.get("sourceSize", whole))[2:]
            yield Mask(kept._crop((*_cell(frame), *size)), origin=(0, 0))


def _cell(frame: Node) -> Point:
    """In a sheet that was split by grid, the place of a frame's cell on the canvas; else (0, 0).

    Such a frame has the whole size of its source, and yet an offset.
    """
    if not frame.keys() >= {"spriteSourceSize", "sourceSize"}:
        return 0, 0
    kept, whole = _rect(frame["spriteSourceSize"]), _rect(frame["sourceSize"])
    _, _, width, height = _rect(frame["frame"])
    return kept[:2] if kept[2:] == whole[2:] and width >= kept[2] and height >= kept[3] else (0, 0)


def _tag(node: Node) -> Tag:
    repeat = whole_number(node.get("repeat", 0), "a tag's repeat", 0)
    first, last = whole_pair(node, ("from", "to"), 0)
    return Tag(str(node["name"]), first, last, node.get("direction", "forward"), repeat)


def _slice_key(node: Node) -> SliceKey:
    pivot = _point(node["pivot"]) if "pivot" in node else None
    return SliceKey(whole_number(node["frame"], "frame", 0), _rect(node["bounds"]), pivot)


def _point(node: Node) -> Point:
    return whole_pair({"x": 0, "y": 0} | node, "xy")


def _rect(node: Node) -> Rect:
    return *_point(node), *whole_pair(node, "wh", 0, MAX_TILE_SIDE)
