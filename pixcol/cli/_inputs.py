"""The flags that say how to read a level and a collider, and the reading of them."""

from __future__ import annotations

import re
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pixcol import Level, Mask, load, load_frames
from pixcol._base.checks import error_prefix
from pixcol._base.types import Point
from pixcol._model.level import Outside
from pixcol.cli._flags import Flag, color, given, integers, point, respell


def names_or_numbers(text: str) -> list[int | str]:
    """Parse a comma-separated list of whole numbers and names. Text in quotes is kept as it is."""
    if quoted := re.fullmatch(r"'(.+)'", text):
        return [quoted[1]]
    return [int(item) if re.fullmatch(r"0|-?[1-9]\d*", item) else item for item in text.split(",")]


def empty_value(text: str) -> int | str:
    """Parse a whole number, or keep the word `blank`."""
    if text == "blank":
        return text
    try:
        return int(text)
    except ValueError:
        raise ArgumentTypeError(f"wanted a whole number or blank, not {text!r}") from None


def condition(text: str) -> tuple[str, list[str]]:
    """Parse `NAME=A,B`. A name alone stands for `NAME=true`."""
    name, equals, values = text.partition("=")
    return name, values.split(",") if equals else ["true"]


def outside(text: str) -> Outside:
    """Parse `empty`, `solid`, or a comma-separated list of the sides that are walls."""
    if text in ("empty", "solid"):
        return "solid" if text == "solid" else "empty"
    return dict.fromkeys(text.split(","), "solid")


def origin(text: str) -> Point | str:
    """Parse `X,Y`, or keep a name such as `center`."""
    return text if text.isalpha() else point(text)


def sensor(text: str) -> tuple[str, dict[str, Any]]:
    """Parse `NAME:OPTION=VALUE`. A name alone stands for `NAME:layer=NAME`."""
    name, colon, setting = text.partition(":")
    option, _, value = setting.partition("=") if colon else ("layer", "", name)
    if not value or option not in _SENSOR_OPTIONS:
        raise ArgumentTypeError(
            f"wanted NAME or NAME:OPTION=VALUE, with one of the options "
            f"{', '.join(_SENSOR_OPTIONS)}, not {text!r}"
        )
    return name, {option: _SENSOR_OPTIONS[option](value)}


_SENSOR_OPTIONS: dict[str, Callable[[str], Any]] = {
    "layer": str,
    "values": names_or_numbers,
    "where": lambda text: dict([condition(text)]),
    "flag": integers,
    "colors": integers,
    "solid": str,
    "picture": str,
}

_KINDS = "a picture, PICO-8 cart, Tiled map, LDtk project, or grid in text, CSV or JSON"
LEVEL, OPTIONAL_LEVEL = (Flag(usage, _KINDS, dest="path") for usage in ("LEVEL", "[LEVEL]"))

# Each is a keyword argument of pixcol.load.
_LOAD = [
    Flag(
        "--layer NAME",
        "Tiled, LDtk, Aseprite, JSON: the layer that is solid; repeat the flag to add more",
        action="append",
    ),
    Flag("--level NAME", "LDtk, Tiled worlds: the level to read, or A,B or '*' to join several"),
    Flag(
        "--solid PART",
        "Tiled, LDtk, PICO-8: the part of a tile that is solid: pixels or cells, or for Tiled also "
        "shapes or shapes_or_cells (default: pixels, but cells for an LDtk IntGrid)",
        choices=["pixels", "cells", "shapes", "shapes_or_cells"],
    ),
    Flag(
        "--values A,B",
        "the letters, numbers or names that are solid",
        names_or_numbers,
        action="extend",
    ),
    Flag(
        "--where NAME=A,B",
        "Tiled, LDtk: only tiles and objects whose property NAME has one of these values are "
        "solid; repeat the flag to require several properties",
        condition,
        action="append",
    ),
    Flag("--threshold N", "a pixel is solid if its alpha is above N, of 255 (default: 127)", float),
    Flag("--key COLOR", "a colour that is empty: R,G,B, #rrggbb, a name or a grey value", color),
    Flag(
        "--flag A,B", "PICO-8: the sprite flags (0 to 7) of solid tiles", integers, action="extend"
    ),
    Flag("--colors A,B", "PICO-8: the solid colours (default: 1 to 15)", integers, action="extend"),
    Flag("--region X,Y,W,H", "PICO-8: the cells to read (default: the screens in use)", integers),
    Flag("--tile-size WxH", "grids: the size of a cell, in pixels", integers),
    Flag("--tileset PICTURE", "grids: a sheet of the tiles' shapes (default: whole cells)"),
    Flag(
        "--empty N", "grids: the value of an empty cell, or blank (default: -1 or 0)", empty_value
    ),
    Flag("--header N", "grids: how many lines of titles or column headers to skip", int),
    Flag("--first-id N", "grids: the value of the first tile of --tileset (default: 0)", int),
    Flag(
        "--outside SIDES", "the sides that are walls, such as left,right, or solid for all", outside
    ),
    Flag(
        "--one-way NAME", "the layer that holds one-way platforms, or their letters in a text map"
    ),
]
_ONE_WAY = [
    Flag("--one-way-flag A,B", "as --flag, for one-way platforms", integers, action="extend"),
    Flag("--one-way-values A,B", "as --values, for those", names_or_numbers, action="extend"),
    Flag("--one-way-where NAME=A,B", "as --where, for those", condition, action="append"),
]
LEVEL_FLAGS = {"reading the level": _LOAD + _ONE_WAY}
SENSOR = Flag(
    "--sensor NAME[:OPTION=VALUE]",
    "add a sensor: the layer called NAME, or what the level's flag --OPTION would choose, as in "
    "spikes:values=3 or lava:layer=Hazards, or a picture, as in water:picture=water.png; repeat "
    "the flag to add sensors or options",
    sensor,
    action="append",
)

SHAPES = "the shape that moves: a picture, or a box such as 8x8"
COLLIDER = Flag("COLLIDER", SHAPES, dest="collider")
COLLIDER_FLAGS = {
    "reading the collider": [
        Flag(
            "--origin X,Y",
            "the collider's pixel that positions refer to, or a name such as center or midbottom "
            "(default: 0,0, the top left)",
            origin,
        ),
        Flag("--collider-key COLOR", "as --key, for the collider", color),
        Flag("--collider-threshold N", "as --threshold, for the collider", float, default=127),
    ]
}


def level_options(options: Namespace) -> dict[str, Any]:
    """The keyword arguments for `pixcol.load` that the user's flags stand for."""
    found = given(options, _LOAD)
    one_way = {name.removeprefix("one_way_"): v for name, v in given(options, _ONE_WAY).items()}
    for chosen in (found, one_way):
        if "where" in chosen:
            chosen["where"] = dict(chosen["where"])
    if "," in found.get("level", ""):
        found["level"] = found["level"].split(",")
    if one_way:
        found["one_way"] = one_way | ({"layer": options.one_way} if options.one_way else {})
    return found


def read_level(options: Namespace) -> Level:
    settings: dict[str, Any] = {}
    for name, setting in getattr(options, "sensor", None) or ():
        settings[name] = settings.get(name, {}) | setting
    sensors = {name: load(s["picture"]) if "picture" in s else s for name, s in settings.items()}
    return load(options.path, **level_options(options), sensors=sensors)


def read_collider(options: Namespace) -> Mask:
    """The COLLIDER argument as a mask: a box, a picture, or an animation's first frame."""
    text = options.collider
    if Path(text).exists():
        respell(options, key="--collider-key", threshold="--collider-threshold")
        masks = load_frames(text, threshold=options.collider_threshold, key=options.collider_key)
    elif size := re.fullmatch(r"(\d+)[xX](\d+)", text):
        with error_prefix(text):
            masks = [Mask.box(*map(int, size.groups()))]
    else:
        raise ValueError(f"{text}: no such file, nor a box such as 8x8")
    if not (masks and masks[0].count()):
        raise ValueError(f"{text}: a collider must have a solid pixel, but has none")
    return Mask(masks[0], origin=options.origin)
