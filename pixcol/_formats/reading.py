"""What the readers share: finding the files that a file names, and the limits on sizes."""

from __future__ import annotations

import os
import unicodedata
from pathlib import Path

from pixcol._base.checks import error_prefix
from pixcol._base.files import decode, read_bytes
from pixcol._base.types import Color, Flags
from pixcol._image.pixels import opaque_pixels

MAX_PIXELS = 1 << 30
MAX_TILE_SIDE = 1 << 14
MAX_FRAMES = 1 << 16
PICTURE_SUFFIXES = ".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff"


def text_of(path: Path, data: bytes) -> str | None:
    """The text of a file of unknown format, or None if it is a picture or other binary data."""
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return None
    try:
        return decode(data)
    except ValueError:
        return None


def resolve_reference(folder: Path, reference: str) -> Path:
    """Find a file that another file in `folder` names, or raise ValueError."""
    if path := find_reference(folder, reference):
        return path
    raise ValueError(f"it refers to {reference!r}, which is missing")


def find_reference(folder: Path, reference: str) -> Path | None:
    """Find a file that another file in `folder` names, with either kind of slash.

    Windows and macOS ignore letter case, and macOS also how an accent is encoded. So where no name
    matches exactly, one that differs only in those ways is taken, if it is the only one.
    """
    if os.path.exists(folder / reference):  # noqa: PTH110  Path.exists raises for a long name.
        return folder / reference
    path = folder
    for part in Path(reference.replace("\\", "/")).parts:
        if os.path.exists(path / part):  # noqa: PTH110
            path /= part
            continue
        entries = path.iterdir() if path.is_dir() else ()
        found = sorted(entry for entry in entries if _folded(entry.name) == _folded(part))
        if len(found) > 1:
            names = " or ".join(repr(entry.name) for entry in found)
            raise ValueError(f"it refers to {reference!r}, which could mean {names}")
        if not found:
            return None
        path = found[0]
    return path


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def read_opaque_pixels(source: Path | bytes, threshold: float, *keys: Color | None) -> Flags:
    """Read a tile set's picture, and return which of its pixels are opaque and match no key."""
    from pixcol._image.pillow import read_picture

    with error_prefix(source.name if isinstance(source, Path) else "an embedded picture"):
        data = read_bytes(source) if isinstance(source, Path) else source
        return opaque_pixels(read_picture(data), threshold, keys)


def check_pixels(width: int, height: int, what: str) -> None:
    """Refuse a bitmap that has too many pixels, before any memory is allocated for it."""
    if width * height > MAX_PIXELS:
        raise ValueError(
            f"{what} would be {width}x{height} pixels, but the limit for a file is 2^30"
        )


def check_frames(count: int, pixels: int) -> None:
    if count > MAX_FRAMES or pixels > MAX_PIXELS:
        raise ValueError("its frames pass the limit of 65,536, or of 2^30 pixels in all")
