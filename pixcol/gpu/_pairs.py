"""Converts the three forms in which a tester takes pairs of sprites to a GpuPairs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import length_hint
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixcol._base.checks import error_prefix
from pixcol._base.types import MaskLike, Point, PointLike, Points
from pixcol._core import MAX_PAIRS, GpuPairs, to_point, to_points
from pixcol._model.mask import Mask
from pixcol.gpu._moderngl import is_texture
from pixcol.gpu._sprite import Sprite

if TYPE_CHECKING:
    import moderngl

SpriteLike: TypeAlias = "Sprite | moderngl.Texture | MaskLike"
Sprites: TypeAlias = "SpriteLike | Sequence[Sprite | moderngl.Texture | Mask]"
Pairs: TypeAlias = "Iterable[tuple[SpriteLike, SpriteLike, PointLike]]"


def from_one(a: SpriteLike, b: SpriteLike, offset: PointLike) -> GpuPairs:
    return GpuPairs.from_one((a, b, offset), _to_sprite)


def from_rows(pairs: Pairs) -> GpuPairs:
    _check_lengths(pairs)
    return GpuPairs.from_rows(pairs, _to_sprite, _check_row)


def from_columns(
    a: Sprites, b: Sprites, offsets: Points, angles: ArrayLike | None, scales: ArrayLike | None
) -> GpuPairs:
    _check_lengths(a, b, offsets, angles, scales)
    return GpuPairs.from_columns(
        _sprite_column(a),
        _sprite_column(b),
        to_points(offsets, "offsets"),
        None if angles is None else _number_column(angles, "angles", per_axis=False),
        None if scales is None else _number_column(scales, "scales", per_axis=True),
        _to_sprite,
    )


def _check_lengths(*columns: object) -> None:
    """Refuse too many pairs before any column is copied."""
    if max(map(length_hint, columns)) > MAX_PAIRS:
        raise ValueError(f"a call is limited to 2^{MAX_PAIRS.bit_length() - 1} pairs")


def _to_sprite(value: SpriteLike, name: str) -> Sprite:
    if isinstance(value, Sprite):
        return value
    with error_prefix(name):
        return Sprite(value)


def _check_row(index: int, row: Any) -> tuple[Sprite, Sprite, Point]:
    with error_prefix(f"pairs row {index}, which must be (a, b, offset)"):
        a, b, offset = row
        return _to_sprite(a, "a"), _to_sprite(b, "b"), to_point(offset, "offset")


def _sprite_column(given: Any) -> tuple[object, ...]:
    """Tell a list of sprites from one sprite, which may itself be a list of rows of pixels."""
    if isinstance(given, np.ndarray) and given.dtype == object and given.ndim == 1:
        return tuple(given.tolist())
    if isinstance(given, list | tuple) and (
        not given or isinstance(given[0], Mask | Sprite) or is_texture(given[0])
    ):
        return tuple(given)
    return (given,)


def _number_column(given: ArrayLike, name: str, *, per_axis: bool) -> NDArray[np.float64]:
    """Return an array with a row for each pair, or with one row if `given` is a single number."""
    with error_prefix(name):
        numbers = np.asarray(given)
    if numbers.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be a number or an array of numbers, not {given!r:.80}")
    if numbers.ndim < 2:
        numbers = numbers.reshape(-1, 1)
    elif not per_axis or numbers.shape[1:] != (2,):
        shapes = "(N,) or (N, 2)" if per_axis else "(N,)"
        raise ValueError(f"{name} must have the shape {shapes}, not {numbers.shape}")
    return numbers.astype(np.float64)
