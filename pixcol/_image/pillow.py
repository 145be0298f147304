"""Reads pictures with Pillow, and works around its mistakes with PNG colour keys.

A colour key is one colour that stands for transparent. Pillow scales a PNG's samples to 8 bits but
leaves its key as stored, so the two no longer match at 2, 4 and 16 bits. Keys are therefore
compared here, never by `Image.convert`.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, BytesIO, FileIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, UnidentifiedImageError

from pixcol._base.files import files_read, read_bytes
from pixcol._core import MaskBase
from pixcol._image.picture import Array, Picture, other_formats

_GREY_MODES = ("1", "L", "I", "F", "I;16", "I;16L", "I;16B", "I;16N")


def read_picture(source: str | Path | bytes) -> Picture:
    """Read the first frame of an image file, given its path or its bytes."""
    if not isinstance(source, bytes):
        files_read.get([]).append(Path(source))
    start = source[:16] if isinstance(source, bytes) else _first_bytes(Path(source))
    for recognises, read in other_formats:
        if recognises(start):
            return read(source if isinstance(source, bytes) else read_bytes(Path(source)))
    with open_image(source) as image:
        key = image.info.get("transparency")
        if key is None or _raw_mode(image) != "RGB;16B":
            return from_image(image)
        high = np.asarray(image)
    # Pillow keeps only the high byte of 16-bit colour, but the key must match all 16 bits.
    # Decoding the file again as if it were little-endian gives the low bytes.
    with open_image(source) as image:
        tile: Any = image.tile[0]
        image.tile = [tile._replace(args="RGB;16L")]
        low = np.asarray(image)
    return Picture(high, _alpha((high.astype(np.uint16) << 8 | low) == key))


def is_picture(data: bytes) -> bool:
    """Whether Pillow knows the format of these bytes. They may still be damaged, or too many."""
    try:
        with open_image(data):
            return True
    except ValueError as error:
        return "MAX_IMAGE_PIXELS" in str(error)


def _first_bytes(path: Path) -> bytes:
    if not path.is_file():  # A pipe can be read only once, so it is left to Pillow.
        return b""
    with path.open("rb") as file:
        return file.read(16)


@contextmanager
def open_image(source: str | Path | bytes) -> Iterator[Any]:
    """Open an image. Damaged content raises ValueError, also if it is found inside the `with`."""
    raw: Any = BytesIO(source) if isinstance(source, bytes) else FileIO(source)
    with BufferedReader(raw) as file:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", Image.DecompressionBombWarning)
                image = Image.open(file)
            yield image
        except (Image.DecompressionBombWarning, Image.DecompressionBombError):
            raise ValueError(
                f"the picture has more than {Image.MAX_IMAGE_PIXELS:,} pixels, "
                "which is the limit that PIL.Image.MAX_IMAGE_PIXELS sets"
            ) from None
        except UnidentifiedImageError:
            raise ValueError("not a picture that Pillow can read, or a damaged one") from None
        except (MemoryError, ValueError):
            raise
        except Exception as error:  # Pillow's decoders raise many types of exception.
            raise ValueError(f"the picture is damaged: {error}") from error


def from_image(image: Image.Image) -> Picture:
    """Convert a Pillow image to a Picture, in which any colour key has become alpha."""
    MaskBase._check_size(image.width, image.height, "the picture")
    raw_mode = _raw_mode(image)
    image.load()
    key = image.info.get("transparency")
    if image.mode in _GREY_MODES:
        grey = np.asarray(image.convert("L") if image.mode == "1" else image)[..., None]
        if key is None:
            return Picture(grey)
        if image.mode == "1":
            key = 255 if key else 0
        elif image.mode == "L" and image.format == "PNG":
            key = _scaled_key(key, grey, raw_mode)
        return Picture(grey, _alpha(grey == key))
    if image.mode == "RGB":
        color = np.asarray(image)
        if key is None:
            return Picture(color)
        if raw_mode == "RGB;16B" or max(key) > 255:
            raise ValueError(
                "this PNG's transparent colour has 16 bits a channel, of which Pillow keeps 8; "
                "read the file with Mask.from_file"
            )
        return Picture(color, _alpha(color == key))
    grey_mode = image.mode in ("LA", "La")
    channels = np.asarray(image.convert("LA" if grey_mode else "RGBA"))
    return Picture(channels[..., :-1], channels[..., -1] if image.has_transparency_data else None)


def _alpha(matches_key: Array) -> Array:
    return np.where(matches_key.all(axis=2), np.uint8(0), np.uint8(255))


def _raw_mode(image: Image.Image) -> object:
    """How a PNG's samples are stored. Pillow forgets that once it has decoded them."""
    tiles = getattr(image, "tile", None)
    return tiles[0][3] if image.format == "PNG" and tiles else None


def _scaled_key(key: int, grey: Array, raw_mode: object) -> int:
    """Scale the key of a 2-bit or 4-bit grey PNG to 8 bits, as Pillow scaled its samples."""
    for mode, max_sample in (("L;2", 3), ("L;4", 15)):
        step = 255 // max_sample
        # A decoded image has no raw mode. Its samples were scaled if all are multiples of `step`.
        if key <= max_sample and (raw_mode == mode if raw_mode else not (grey % step).any()):
            return key * step
    return key


def to_image(mask: MaskBase) -> Image.Image:
    """Draw a mask as a two-colour palette image, from which Mask() reads the same pixels."""
    max_pixels = Image.MAX_IMAGE_PIXELS
    if not mask.width or not mask.height or (max_pixels and mask.width * mask.height > max_pixels):
        raise ValueError(
            f"the picture would be {mask.width}x{mask.height}, but must have from 1 to "
            f"{max_pixels:,} pixels, the limit that PIL.Image.MAX_IMAGE_PIXELS sets"
        )
    image = Image.fromarray(mask._to_array().view(np.uint8))
    image.putpalette([255, 255, 255, 65, 74, 90])
    image.info["transparency"] = 0
    return image
