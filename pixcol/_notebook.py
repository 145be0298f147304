"""Gives masks, levels, fields and worlds the picture that a notebook shows for them."""

from pixcol._core import Field, register
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._model.world import World


@register  # Field is written in C, and calls this itself.
def to_png(value: Mask | Level | Field | World) -> bytes:
    from pixcol._draw.figures import png_of  # Pillow is imported only when it is needed.

    return png_of(value)


for _class in (Mask, Level, World):
    _class._repr_png_ = to_png  # type: ignore[union-attr]
