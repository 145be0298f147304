"""Sprite: a mask or a part of a texture, with the flips, scale and rotation to draw it with."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, final

from pixcol._base.checks import to_rect
from pixcol._base.rects import clip
from pixcol._base.types import MaskLike, Origin, PointLike, Rect
from pixcol._core import GpuSprite
from pixcol._image.pixels import check_threshold
from pixcol._model.mask import Mask
from pixcol.gpu._moderngl import is_texture

if TYPE_CHECKING:
    import moderngl


@final
class Sprite(GpuSprite):
    """A mask or texture that the GPU flips, scales and rotates as it draws it.

    Pass a sprite to `OverlapTester` in place of a mask. The flips are applied first, then the
    scale, and then the rotation. A sprite of a mask or a texture is cheap to make in every frame.

    Texels are chosen with the CPU's integer arithmetic, whatever the driver. A sprite that is only
    flipped, only scaled or only rotated has exactly the pixels of `Mask.flip`, `Mask.scale` or
    `Mask.rotate`. With several of those, it equals the chain of calls if the angle is a multiple
    of 90 degrees, the scales are whole, and the pivot is on a whole or half pixel. Otherwise the
    outlines can differ, because the sprite is sampled once, and the mask once for each call.

    Parameters
    ----------
    source : Mask or moderngl.Texture
        The pixels. Anything that `Mask()` accepts also works. In a texture with one or two
        channels, the last channel is the alpha.
    region : (x, y, width, height), optional
        The part of `source` to use, such as one frame of an atlas. It is in texels, counted from
        the first stored row. By default all of `source` is used.
    origin : (x, y) or str, optional
        The pixel that offsets refer to, counted from the region's top left, or a name such as
        `"center"`. The default is the mask's own origin when all of a mask is used, and (0, 0)
        otherwise.
    threshold : float, default 127
        A pixel is solid when its alpha, from 0 to 255, is above this value.
    bottom_up : bool, default False
        Whether the first stored row is the bottom of the picture. Pass True for a render target,
        or for a picture that you flipped for OpenGL.
    angle : float, default 0
        The rotation in degrees, anticlockwise on the screen.
    scale : float or (x, y), default 1
        The scale factor for both axes or for each, from 1/1024 to 1024.
    flip_x : bool, default False
        Whether to swap left and right.
    flip_y : bool, default False
        Whether to swap top and bottom.
    pivot : (x, y), optional
        The point that stays still, in pixels from the top-left corner of the origin pixel.
        (0.5, 0.5) is that pixel's centre. The default is as for `Mask.rotate`.

    Raises
    ------
    ValueError
        If `region` is not inside `source`, if `threshold`, `angle` or `scale` is out of range, or
        if the result would be larger than a mask can be. Also if `source` is an RGB, integer,
        depth or multisample texture.

    Examples
    --------
    >>> from pixcol import Mask
    >>> from pixcol.gpu import OverlapTester, Sprite
    >>> floor, sword = Mask.box(100, 10), Mask.box(20, 2)
    >>> with OverlapTester() as tester:
    ...     tester.overlap_area(floor, Sprite(sword), (50, -15))
    ...     tester.overlap_area(floor, Sprite(sword, angle=-90), (50, -15))  # pointing down
    0
    10
    """

    __slots__ = ("_threshold",)

    def __init__(
        self,
        source: moderngl.Texture | MaskLike,
        *,
        region: Rect | None = None,
        origin: Origin = None,
        threshold: float = 127,
        bottom_up: bool = False,
        angle: float = 0,
        scale: float | PointLike = 1,
        flip_x: bool = False,
        flip_y: bool = False,
        pivot: PointLike | None = None,
    ) -> None:
        threshold = check_threshold(threshold)
        pixels: Mask | moderngl.Texture
        if is_texture(source):
            pixels = source
            texture = source.glo, source.components, _alpha_cutoff(source, threshold)
        else:
            pixels = source if type(source) is Mask else Mask(source, threshold=threshold)
            texture = None
            if origin is None and region is None:
                origin = pixels.origin
        whole = 0, 0, pixels.width, pixels.height
        if region is not None and clip(region := to_rect(region, "region"), whole) != region:
            raise ValueError(f"region must lie within the source's {whole}, not {region}")
        pose = angle, scale, flip_x, flip_y, pivot
        super().__init__(pixels, texture, region or whole, bottom_up, origin, *pose)
        self._threshold = threshold

    def __reduce__(self) -> tuple[Callable[..., Sprite], tuple[object]]:
        """Let the sprite be copied, by calling the constructor again."""
        options = self._options if self._source.width and self._source.height else {}
        return partial(Sprite, threshold=self._threshold, **options), (self._source,)

    def __repr__(self) -> str:
        return f"<Sprite of {self._source!r} within {self._bounds}>"


def _alpha_cutoff(texture: moderngl.Texture, threshold: float) -> float:
    """Check the texture's format, and return the alpha (0 to 1) above which a texel is solid."""
    if texture.samples or texture.depth or texture.dtype[0] in "iu":
        raise ValueError("source must be a plain colour texture: not integer, depth or multisample")
    if texture.components == 3:
        raise ValueError("source must have an alpha channel, but this texture is RGB")
    # For 8-bit alpha, cut halfway between two values, so that float rounding cannot matter.
    return (math.floor(threshold) + 0.5 if texture.dtype in ("f1", "nu1") else threshold) / 255
