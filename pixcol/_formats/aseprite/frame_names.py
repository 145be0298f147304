"""Reads the default names of exported frames: "title (layer) #tag 3.aseprite".

Only the title is always there. The layer and the tag are left out unless the export was split by
them or limited to one, and the number is left out where there is just one frame. It counts from the
start of the named tag. Nothing is escaped, so a name is read with the help of the sheet's tags.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pixcol._formats.sprite_file import Tag

_NUMBERED = re.compile(r"(.*) ([0-9]{1,9})")


class FrameName(NamedTuple):
    source: str  # the title and the layer
    tag: int | None  # an index into the sheet's tags
    number: int  # on the sprite's timeline


class NameReader:
    """Reads the names of a sheet in order, since that tells two tags of one name apart."""

    def __init__(self, tags: Sequence[Tag]) -> None:
        self._tags, self._by_name = tags, defaultdict(list)
        for index, tag in enumerate(tags):
            self._by_name[tag.name].append(index)
        self._started: Counter[tuple[str, str]] = Counter()
        self._last = FrameName("", None, 0)

    def read(self, stem: str) -> FrameName:
        """Read the next name, which is given without its suffix."""
        self._last = self._continued(stem) or self._first_of_tag(stem) or untagged(stem)
        return self._last

    def _continued(self, stem: str) -> FrameName | None:
        """The name as a later frame of the tag that the last one was in."""
        if self._last.tag is None:
            return None
        tag, (head, _, count) = self._tags[self._last.tag], untagged(stem)
        is_later = self._last.number < tag.first + count <= tag.last
        if is_later and head == f"{self._last.source} #{tag.name}":
            return self._last._replace(number=tag.first + count)
        return None

    def _first_of_tag(self, stem: str) -> FrameName | None:
        """The name as the start of a tag. "#Jump 1" could be in "Jump", or be all of "Jump 1".

        Tags are exported in order, and only one of a single frame has no number.
        """
        head, _, count = untagged(stem)
        readings = []
        for text, offset in {stem: 0, head: count}.items():
            for source, name in _splits(text):
                if indices := self._by_name.get(name):
                    started = self._started[source, name]
                    index = indices[min(started, len(indices) - 1)]
                    tag = self._tags[index]
                    is_odd = (text == stem) != (tag.first == tag.last) or started >= len(indices)
                    readings.append((is_odd, index, source, tag.first + offset))
        if not readings:
            return None
        _, index, source, number = min(readings)
        self._started[source, self._tags[index].name] += 1
        return FrameName(source, index, number)


def untagged(stem: str) -> FrameName:
    match = _NUMBERED.fullmatch(stem)
    return FrameName(match[1], None, int(match[2])) if match else FrameName(stem, None, 0)


def _splits(text: str) -> Iterator[tuple[str, str]]:
    for mark in re.finditer(" #", text):
        yield text[: mark.start()], text[mark.end() :]


def layer_of(source: str, layers: Sequence[str]) -> str:
    """The layer in a frame's `source`, or "". `layers` has those that the sheet lists, if any."""
    if not source.endswith(")"):
        source = source.rpartition(" #")[0]  # a tag that the sheet does not list
    if listed := [layer for layer in layers if source.endswith(f" ({layer})")]:
        return max(listed, key=len)
    if not source.endswith(")"):
        return ""
    depth = 0
    for index in reversed(range(len(source))):
        depth += {")": 1, "(": -1}.get(source[index], 0)
        if not depth:
            return source[index + 1 : -1] if source[:index].endswith(" ") else ""
    return ""
