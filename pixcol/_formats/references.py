"""Finds every file that a level, sprite sheet or Python file names, whether or not it is needed."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pixcol._base.files import read_bytes, reading
from pixcol._formats.reading import find_reference
from pixcol._formats.tiled.files import parse_document
from pixcol._formats.tiled.world import is_world, map_places

_INCLUDE = re.compile(rb"^[ \t]*#include[ \t]+([^\r\n:]+)", re.MULTILINE)  # in a PICO-8 cart
_FILE_NAME = re.compile(r"[^\0\n]{0,1000}\.[^\W\d]\w*")


def referenced_files(paths: Iterable[Path]) -> list[Path]:
    """The files that `paths` name, and those that these name in turn.

    Any text in a file that is the path of another counts, such as the value of a custom property.
    """
    waiting, found = list(paths), {}
    while waiting:
        path = waiting.pop()
        folders = [path.parent, Path()] if path.suffix == ".py" else [path.parent]
        for name in filter(_FILE_NAME.fullmatch, _texts_in(path)):
            for folder in folders:
                with suppress(ValueError, OSError):
                    other = find_reference(folder, name)
                    if other and other.is_file() and other.resolve() not in found:
                        found[other.resolve()] = other
                        waiting.append(other)
    return list(found.values())


def _texts_in(path: Path) -> set[str]:
    """The strings in a file. One that cannot be parsed, such as a picture, has none."""
    texts: set[str] = set()
    with suppress(ValueError, OSError, SyntaxError), reading(str(path)):
        data = read_bytes(path)
        if path.suffix == ".py":
            nodes = ast.walk(ast.parse(data))
            return {*_strings([node.value for node in nodes if isinstance(node, ast.Constant)])}
        texts.update(os.fsdecode(name.strip()) for name in _INCLUDE.findall(data))
        document = parse_document(data)
        texts.update(_strings(document))
        if is_world(document):
            texts.update(map_places(document, path.parent))
    return texts


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            if not isinstance(item, int):  # Most items are a layer's cells.
                yield from _strings(item)
