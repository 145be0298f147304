"""Draw every position at which a collider overlaps a level: their Minkowski difference."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from io import BytesIO
from pathlib import Path

from pixcol import minkowski_difference
from pixcol._base.checks import error_prefix
from pixcol.cli import _inputs, _outputs


def configure(parser: ArgumentParser) -> None:
    _inputs.add_level(parser)
    _inputs.add_collider(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT.png",
        help="the picture to write; it is opaque where the collider is blocked",
    )


def run(options: Namespace) -> None:
    from pixcol._image.pillow import to_image

    level, collider = _inputs.read_level(options), _inputs.read_collider(options)
    file = BytesIO()
    with error_prefix(options.path):
        difference = minkowski_difference(level.to_mask(), collider)
        to_image(difference).save(file, "PNG")
    _outputs.write({options.output: file.getvalue()})
    print(
        f"wrote {options.output}: {difference.width}x{difference.height}, {difference.count()} "
        f"solid; its pixel {difference.origin} is the position (0, 0)"
    )
