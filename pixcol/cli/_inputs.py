"""The arguments that several commands share, and the levels and masks that they name."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from pixcol import Level, Mask
from pixcol._checks import naming
from pixcol._core import to_point
from pixcol._types import Color, Point


def point(text: str) -> Point:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"wanted X,Y such as 64,-8, not {text!r}") from None
    try:
        return to_point((x, y), "the point")
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def color(text: str) -> Color:
    if re.fullmatch(r"\d+(,\d+,\d+)?", text):
        values = tuple(map(int, text.split(",")))
        return values if len(values) == 3 else values[0]
    return text


def add_level(parser: ArgumentParser) -> None:
    parser.add_argument("level", metavar="LEVEL", help="a picture")
    parser.add_argument("--threshold", type=float, default=127, help="alpha above this is solid")
    parser.add_argument(
        "--key", type=color, help="the empty colour: R,G,B, #rrggbb, a name or grey"
    )


def read_level(options: Namespace) -> Level:
    return Level(Mask.from_file(options.level, threshold=options.threshold, key=options.key))


def add_collider(parser: ArgumentParser) -> None:
    parser.add_argument("collider", metavar="COLLIDER", help="a picture, or WxH for a box")
    group = parser.add_argument_group("reading the collider")
    group.add_argument(
        "--origin", type=point, metavar="X,Y", help="its pixel that positions refer to (0,0)"
    )
    group.add_argument("--collider-key", type=color, metavar="KEY", help="its empty colour")
    group.add_argument(
        "--collider-threshold", type=float, default=127, metavar="N", help="its alpha limit (127)"
    )


def box(text: str) -> Mask | None:
    """The box that WxH stands for, unless a file has that name."""
    size = re.fullmatch(r"(\d+)[xX](\d+)", text)
    if not size or Path(text).exists():
        return None
    with naming(text):
        return Mask.box(*map(int, size.groups()))


def read_collider(options: Namespace) -> Mask:
    try:
        mask = box(options.collider) or Mask.from_file(
            options.collider, threshold=options.collider_threshold, key=options.collider_key
        )
    except ValueError as error:
        raise ValueError(str(error).replace("key=", "--collider-key")) from None
    if not mask.count():
        raise ValueError(f"{options.collider}: a collider must have a solid pixel, but has none")
    return Mask(mask, origin=options.origin)


def input_paths(options: Namespace) -> list[Path]:
    return [Path(options.level), Path(options.collider)]
