"""Draw every position at which a collider overlaps a level: their Minkowski difference."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from pixcol import minkowski_difference
from pixcol._base.checks import error_prefix
from pixcol._draw.canvas import png_bytes
from pixcol._image.pillow import to_image
from pixcol.cli import _inputs, _outputs
from pixcol.cli._flags import Flag

FLAGS = [
    _inputs.LEVEL,
    _inputs.COLLIDER,
    Flag(
        "-o --output OUT.png", "a picture that is opaque where it is blocked", Path, required=True
    ),
]
SHARED = _inputs.LEVEL_FLAGS | _inputs.COLLIDER_FLAGS


def run(options: Namespace) -> None:
    level, collider = _inputs.read_level(options), _inputs.read_collider(options)
    with error_prefix(options.path):
        difference = minkowski_difference(level.to_mask(), collider)
        picture = to_image(difference)
    _outputs.write({options.output: png_bytes(picture)})
    print(
        f"wrote {options.output}: {difference.width}x{difference.height}, {difference.count()} "
        f"solid; its pixel {difference.origin} is the position (0, 0)"
    )
