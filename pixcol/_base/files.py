"""Reads files as bytes, text and JSON, and writes them so that a failure damages nothing."""

from __future__ import annotations

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any

from pixcol._base.checks import error_prefix
from pixcol._core import MAX_COORDINATE

MAX_FILE_BYTES = 1 << 28
MAX_CELLS = 1 << 24

files_read: ContextVar[list[Path]] = ContextVar("files_read")
"""If set to a list, collects every file read. The command line uses it to protect its inputs."""

# The encodings that chardet may choose from. Only the Western code page is listed, because a few
# accented letters or symbols are not enough to tell code pages apart. Latin-1 reads the five bytes
# that Windows-1252 leaves undefined.
_UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"
_ENCODINGS = *_UNICODE, "cp1252", "latin-1"


def read_bytes(path: Path) -> bytes:
    """Read a regular file, refusing one that is empty or too large, and add it to `files_read`."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("this is a folder or a device, not a file")
    if status.st_size == 0:
        raise ValueError("the file is empty")
    if status.st_size > MAX_FILE_BYTES:
        raise ValueError(f"the file has {status.st_size:,} bytes, but the limit is 2^28")
    files_read.get([]).append(path)
    return path.read_bytes()


def decode(data: bytes, encodings: Iterable[str] | None = _ENCODINGS) -> str:
    """Turn a file's bytes into text, with "\\n" line endings.

    With None for `encodings` any is allowed, and chardet follows the file's XML declaration.
    """
    from chardet import detect

    encoding = detect(data, max_bytes=MAX_FILE_BYTES, include_encodings=encodings)["encoding"]
    if encoding is None:
        raise ValueError("it holds binary data where text was expected")
    return TextIOWrapper(BytesIO(data), encoding, "replace").read()


def parse_any_json(text: str, **settings: Any) -> Any:
    import json

    try:
        return json.loads(text, **settings)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error}") from None


def parse_json(text: str, **settings: Any) -> dict[str, Any]:
    """Parse JSON whose top level must be an object."""
    if not isinstance(document := parse_any_json(text, **settings), dict):
        raise ValueError("the JSON must be an object")
    return document


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Name the file in errors from the block, and report a malformed file as a ValueError.

    The readers index into parsed JSON and XML without checking each step, so a missing key or a
    value of the wrong type first appears as a KeyError, TypeError or the like.
    """
    with error_prefix(name):
        try:
            yield
        except RecursionError:
            raise ValueError("its parts are nested too deeply") from None
        except KeyError as error:
            raise ValueError(f"damaged: it lacks {error}") from error
        except (IndexError, AttributeError, TypeError, ArithmeticError) as error:
            raise ValueError(f"damaged: {error}") from error


def number(
    value: Any, name: str, minimum: float = -MAX_COORDINATE, maximum: float = MAX_COORDINATE
) -> float:
    """Convert a value from a file, such as 2.5 or "2.5", to a float from `minimum` to `maximum`."""
    try:
        result = float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a number, not {value!r:.40}") from None
    if not minimum <= result <= maximum:
        raise ValueError(f"{name} must be from {minimum:,} to {maximum:,}, not {value!s:.40}")
    return result


def whole_number(
    value: Any, name: str, minimum: int = -MAX_COORDINATE, maximum: int = MAX_COORDINATE
) -> int:
    """Convert a value from a file, such as 3, 3.0 or "3", to an int from `minimum` to `maximum`."""
    result = number(value, name, minimum, maximum)
    if not result.is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}")
    return int(result)


def whole_pair(
    node: Any, keys: Iterable[Any], minimum: int = -MAX_COORDINATE, maximum: int = MAX_COORDINATE
) -> tuple[int, int]:
    """The two whole numbers that a part of a file has under `keys`, such as "xy"."""
    first, second = (whole_number(node[key], str(key), minimum, maximum) for key in keys)
    return first, second


def check_cells(columns: int, rows: int) -> None:
    """Refuse a grid that has too many cells, before any memory is allocated for it."""
    if max(columns * rows, columns, rows) > MAX_CELLS:
        raise ValueError(f"it spans {columns}x{rows} cells, but the limit for a file is 2^24")


def listed(items: Sequence[object], count: int = 60) -> str:
    """The first `count` of `items` with commas between them, for a message."""
    shown = ", ".join(map(str, items[:count]))
    return f"{shown}, ..." if len(items) > count else shown


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise ValueError if an output is a folder, has no folder, is an input or is named twice."""
    existing, seen = [path for path in inputs if path.exists()], set()
    for path in outputs:
        # Windows and macOS ignore letter case.
        if (target := str(path.resolve()).casefold()) in seen:
            raise ValueError(f"{path}: two outputs have this path; give each its own")
        if path.is_file() or not path.exists():  # A device, such as /dev/null, can take several.
            seen.add(target)
        if path.is_dir():
            raise ValueError(f"{path}: this is a folder; name a file to write")
        if not path.parent.is_dir():
            raise ValueError(f"{path}: there is no folder {path.parent}")
        if path.exists() and any(path.samefile(source) for source in existing):
            raise ValueError(f"{path}: this is an input, and would be lost; name another output")


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write each file under a temporary name, and rename them all once every write succeeded."""
    check_outputs(contents, ())
    temporaries: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if path.exists() and not path.is_file():  # A device or pipe cannot be replaced.
                path.write_bytes(content)
                continue
            target = path.resolve()
            temporaries[target] = target.with_name(f".pixcol-{secrets.token_hex(6)}.tmp")
            try:
                with temporaries[target].open("xb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from None
            if target.exists():
                shutil.copymode(target, temporaries[target])
        for target, temporary in temporaries.items():
            temporary.replace(target)
    finally:
        for temporary in temporaries.values():
            if temporary.exists():
                temporary.unlink()
