"""Decides which pixels of an array, picture or surface are solid."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np

from pixcol._base.checks import error_prefix, real
from pixcol._base.errors import Option, refusal
from pixcol._base.types import Color, Flags, Vector
from pixcol._core import LevelBase, MaskBase
from pixcol._image.colors import named_color, parse_key
from pixcol._image.picture import Array, Picture


def to_picture(pixels: object) -> Picture:
    """Convert an array, or the image of any library that pixcol knows, to a Picture."""
    return pixels if isinstance(pixels, Picture) else _from_image(pixels) or _from_array(pixels)


def _from_image(pixels: Any) -> Picture | None:
    # An object can belong to a package only if that package is loaded, so import none of them.
    pil, pygame, arcade, pyglet = map(
        sys.modules.get, ("PIL.Image", "pygame", "arcade", "pyglet.image")
    )
    if pil and isinstance(pixels, pil.Image):
        from pixcol._image.pillow import from_image

        return from_image(pixels)
    if pygame and isinstance(pixels, pygame.mask.Mask):
        surface = pixels.to_surface(setcolor=(255, 255, 255, 255), unsetcolor=(0, 0, 0, 0))
        return _from_surface(surface, pygame)
    if pygame and isinstance(pixels, pygame.Surface):
        return _from_surface(pixels, pygame)
    if arcade and isinstance(pixels, arcade.Texture):
        return _from_array(_arcade_pixels(pixels))
    if pyglet and isinstance(pixels, pyglet.AbstractImage):
        return _from_array(_pyglet_pixels(pixels.get_image_data()))
    return None


def _arcade_pixels(texture: Any) -> Array:
    """A flipped or turned texture shares the original's image, and reorders its corners.

    The corners are numbered 0 and 1 along the top, and 2 and 3 along the bottom.
    """
    top_left, top_right, *_ = texture._vertex_order
    rgba = np.asarray(texture.image.convert("RGBA"))
    rgba = rgba[:: -1 if top_left & 2 else 1, :: -1 if top_left & 1 else 1]
    return rgba if top_left ^ top_right == 1 else rgba.swapaxes(0, 1)


def _pyglet_pixels(image: Any) -> Array:
    """Keep the image's format, because pyglet fills a missing alpha from another channel."""
    names, width, height = image.format, image.width, image.height
    data = image.get_bytes(names, width * len(names))  # A positive pitch puts the bottom row first.
    channels = np.frombuffer(data, np.uint8, height * width * len(names))
    wanted = [names.index(name) for name in "LIRGBA" if name in names]
    return channels.reshape(height, width, len(names))[::-1, :, wanted]


def rect_corners(value: Any) -> list[Vector] | None:
    """The corners of a pygame.Rect or FRect, or of an arcade.Rect. None for anything else."""
    names = ("pygame", "Rect"), ("pygame", "FRect"), ("arcade", "Rect")
    classes = [getattr(sys.modules.get(package), name, ()) for package, name in names]
    if not isinstance(value, tuple(classes)):
        return None
    rect: Any = value
    left, top, right, bottom = rect.left, rect.top, rect.right, rect.bottom
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _from_surface(surface: Any, pygame: Any) -> Picture:
    width, height = surface.get_size()
    MaskBase._check_size(width, height, "the surface")
    if not width or not height:
        return Picture(np.zeros((height, width, 3), np.uint8))
    data = pygame.image.tobytes(surface, "RGBA")
    rgba = np.frombuffer(data, np.uint8).reshape(height, width, 4)
    color = rgba[..., :3]
    alpha = rgba[..., 3] if surface.get_masks()[3] else None
    if surface.get_bitsize() == 8:  # A palette may hold alpha, which tobytes leaves out.
        indices = pygame.surfarray.array2d(surface).T
        table = np.array([surface.unmap_rgb(i).a for i in range(indices.max() + 1)], np.uint8)
        alpha = table[indices] if (table < 255).any() else None
    if surface.get_bytesize() == 2:  # For 16-bit pixels, tobytes gives white as 248, not 255.
        color = pygame.surfarray.array3d(surface).swapaxes(0, 1)
        alpha = None if alpha is None else pygame.surfarray.array_alpha(surface).T
    if surface.get_colorkey() is not None:
        keyed = pygame.surfarray.array_colorkey(surface).T
        alpha = keyed if alpha is None else alpha & keyed
    return Picture(color, alpha)


def _from_array(pixels: object) -> Picture:
    wanted = "pixels must be an array of numbers, a PIL image, a pygame.Surface or a mask"
    if isinstance(pixels, str | bytes | PathLike):
        raise TypeError(f"{wanted}, not {pixels!r:.40}; use Mask.from_file or Mask.from_text")
    if isinstance(pixels, LevelBase):
        raise TypeError(f"{wanted}, not a Level; use its to_mask()")
    try:
        array = np.asarray(pixels)
    except ValueError:
        raise ValueError("pixels must have rows of equal length") from None
    if array.dtype.kind not in "biuf" or array.ndim == 0:
        given = f"an array of {array.dtype}" if array.ndim else type(pixels).__name__
        raise TypeError(f"{wanted}, not {given}")
    channels = array[..., None] if array.ndim == 2 else array
    if channels.ndim != 3 or not 1 <= channels.shape[2] <= 4:
        raise ValueError(
            f"pixels must have the shape (H, W), or (H, W, 1 to 4) for an image, not {array.shape}"
        )
    MaskBase._check_size(array.shape[1], array.shape[0], "the array")
    if channels.shape[2] in (2, 4):
        return Picture(channels[..., :-1], channels[..., -1])
    return Picture(channels)


def check_threshold(threshold: object) -> float:
    return real(threshold, "threshold", 0, 255)


def solid_bytes(picture: Picture, threshold: float, key: Color | None) -> tuple[Array, int]:
    """Prepare a picture for Mask._from_bytes, without copying it where possible.

    Returns an array with one byte for each pixel, and the value above which a byte is solid.
    """
    color, alpha = picture.color, picture.alpha
    if key is not None:
        solid = _differs(color, parse_key(key, color))
        return (solid if alpha is None else solid & _opaque(alpha, threshold)), 0
    if alpha is not None:
        return (
            (alpha, int(threshold)) if alpha.dtype == np.uint8 else (_opaque(alpha, threshold), 0)
        )
    if color.shape[2] == 3 and color.size:
        corner = tuple(color[0, 0].tolist())
        raise refusal(
            "this colour image has no alpha channel and no transparent colour, so nothing says "
            "which pixels are empty; name the empty colour with ",
            Option("key"),
            f" (the top-left is {corner})",
        )
    grey = color[..., 0]
    return (grey if grey.itemsize == 1 else grey != 0), 0


def opaque_pixels(picture: Picture, threshold: float, keys: Iterable[Color | None]) -> Flags:
    """Find the pixels that are not transparent and match none of the colour keys.

    Unlike in `solid_bytes`, a picture with no transparency and no key is opaque everywhere.
    """
    color, alpha = picture.color, picture.alpha
    drawn = np.ones(color.shape[:2], bool) if alpha is None else _opaque(alpha, threshold)
    for key in keys:
        if key is not None:
            channels = color if isinstance(key, Real) else np.broadcast_to(color, (*drawn.shape, 3))
            drawn &= _differs(channels, parse_key(key, channels))
    return drawn


def near_color(picture: Picture, color: Any, tolerance: Any) -> Flags:
    """Find the pixels within `tolerance` of a colour or of another picture.

    Alpha is compared only if both the picture and the colour have one.
    """
    channels, wanted_alpha = picture.color, None
    if _from_image(color) or np.ndim(color) > 1:
        wanted: Any = to_picture(color).color
        if wanted.shape[:2] != channels.shape[:2]:
            raise ValueError(
                f"color must be a colour, or a picture of the same size, not {wanted.shape[1::-1]}"
            )
    else:
        with error_prefix("color"):
            wanted = parse_key(color, channels)
        if picture.alpha is not None:
            wanted_alpha = _alpha_of(color, picture.alpha)
    limits = np.atleast_1d(np.asarray(tolerance))
    if (
        limits.dtype.kind not in "iuf"
        or limits.shape not in ((1,), (3,), (4,))
        or not (limits >= 0).all()
    ):
        raise ValueError(
            f"tolerance must be one number, three or four, not negative, not {tolerance!r:.80}"
        )
    near = (np.abs(np.subtract(channels, wanted, dtype=float)) <= limits[:3]).all(axis=2)
    if picture.alpha is not None and wanted_alpha is not None:
        limit = 0 if len(limits) == 3 else limits[-1]
        near &= np.abs(np.subtract(picture.alpha, wanted_alpha, dtype=float)) <= limit
    return np.asarray(near)


def _alpha_of(color: Any, alpha: Array) -> float | None:
    """The alpha of a colour in the units of the array `alpha`, or None if it has none."""
    values = np.atleast_1d(named_color(color) if isinstance(color, str) else np.asarray(color))
    if len(values) < 4:
        return None
    is_8_bit = alpha.dtype.kind == "f" and values.max() > 1 >= alpha.max(initial=0)
    return float(values[3] / 255 if is_8_bit else values[3])


def _opaque(alpha: Array, threshold: float) -> Flags:
    if alpha.dtype.kind == "b":
        return np.logical_and(alpha, threshold < 255)
    if alpha.dtype.kind != "f":
        return alpha > threshold
    # Resampling can push alpha a little above 1. A value of 2 or more suggests the range 0..255.
    if not (alpha < 2).all():
        raise ValueError(f"float alpha in pixels must run from 0 to 1, but reaches {alpha.max()}")
    opaque: Flags = alpha > alpha.dtype.type(threshold / 255)
    return opaque


def _differs(color: Array, key: list[float]) -> Flags:
    differs = np.zeros(color.shape[:2], bool)
    for channel, value in enumerate(key):
        differs |= color[..., channel] != value
    return differs
