"""The arguments that several commands share, and how a level and a collider are read from them."""

from __future__ import annotations

import re
import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from pixcol import Level, MapObject, Mask, load, load_frames, load_objects
from pixcol._base.checks import error_prefix
from pixcol._base.errors import Option, message_of
from pixcol._base.files import listed
from pixcol._base.types import Color, Point
from pixcol._core import to_point
from pixcol._model.level import Outside

_EMPTY = Mask.box(0, 0)
_MAX_LISTED = 20

command_flags: ContextVar[set[str]] = ContextVar("command_flags")
"""The flags of the command that is running, so that no message advises one that it lacks."""


def point(text: str) -> Point:
    """Parse `X,Y`. Fractions are rounded down."""
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"wanted X,Y such as 64,-8, not {text!r}") from None
    try:
        return to_point((x, y), "the point")
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def point_or_name(text: str) -> Point | str:
    """Parse `X,Y`, or keep the name or type of an object."""
    return point(text) if re.fullmatch(r"[-+\d.eE\s]*,[-+\d.eE\s]*", text) else text


def origin(text: str) -> Point | str:
    """Parse `X,Y`, or keep a name such as `center`."""
    return text if text.isalpha() else point(text)


def color(text: str) -> Color:
    """Parse `R,G,B` or one grey value. Names and `#rrggbb` are left for Pillow to parse."""
    if re.fullmatch(r"\d+(,\d+,\d+)?", text):
        values = tuple(map(int, text.split(",")))
        return values if len(values) == 3 else values[0]
    return text


def integers(text: str) -> list[int]:
    """Parse whole numbers separated by commas or by `x`, such as `1,2,3` or `16x8`."""
    try:
        return [int(item) for item in re.split("[,xX]", text)]
    except ValueError:
        raise ArgumentTypeError(f"wanted whole numbers, not {text!r}") from None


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


def _list_of(item_type: Callable[[str], Any], help_text: str) -> dict[str, Any]:
    """The settings of a flag that takes a comma-separated list and may be repeated."""
    return {"action": "extend", "metavar": "A,B", "type": item_type, "help": help_text}


# The argparse settings for each keyword argument of pixcol.load that is also a flag.
_LEVEL_OPTIONS: dict[str, dict[str, Any]] = {
    "layer": {
        "action": "append",
        "metavar": "NAME",
        "help": "Tiled, LDtk, Aseprite, JSON: the layer that is solid; repeat the flag to add more",
    },
    "level": {
        "metavar": "NAME",
        "help": "LDtk, Tiled worlds: the level to read; give A,B to join several in world "
        "coordinates, or '*' for all",
    },
    "solid": {
        "choices": ["pixels", "cells", "shapes", "shapes_or_cells"],
        "help": "Tiled, LDtk, PICO-8: the part of a tile that is solid: its opaque pixels, its "
        "whole cell, or (Tiled only) its collision shapes, or those and otherwise its cell "
        "(default: pixels, but cells for an LDtk IntGrid)",
    },
    "values": _list_of(
        names_or_numbers,
        "Tiled, LDtk, grids: the letters, tile numbers, values or LDtk tags that are solid",
    ),
    "where": {
        "action": "append",
        "metavar": "NAME=A,B",
        "type": condition,
        "help": "Tiled, LDtk: only tiles and objects whose property NAME has one of these values "
        "are solid; repeat the flag to require several properties",
    },
    "threshold": {
        "type": float,
        "metavar": "N",
        "help": "a pixel is solid if its alpha, from 0 to 255, is above N (default: 127)",
    },
    "key": {
        "type": color,
        "metavar": "COLOR",
        "help": "a colour that counts as empty: R,G,B, #rrggbb, a name such as white, or a grey",
    },
    "flag": _list_of(
        integers, "PICO-8: only tiles with one of these sprite flags (0 to 7) are solid"
    ),
    "colors": _list_of(integers, "PICO-8: the colours (0 to 15) that are solid (default: 1 to 15)"),
    "region": {
        "type": integers,
        "metavar": "X,Y,W,H",
        "help": "PICO-8: the part of the map to read, in cells (default: the screens in use)",
    },
    "tile_size": {
        "type": integers,
        "metavar": "WxH",
        "help": "grids: the size of a cell, in pixels",
    },
    "tileset": {
        "metavar": "PICTURE",
        "help": "grids: a sheet of tiles whose opaque pixels are solid (default: whole cells are)",
    },
    "empty": {
        "type": empty_value,
        "metavar": "N",
        "help": "grids: the value of an empty cell, or the word blank (default: -1 if the file has "
        "one, otherwise 0)",
    },
    "header": {
        "type": int,
        "metavar": "N",
        "help": "grids: how many lines of titles or column headers to skip",
    },
    "first_id": {
        "type": int,
        "metavar": "N",
        "help": "grids: the value that stands for the first tile of --tileset (default: 0)",
    },
    "one_way": {
        "metavar": "NAME",
        "help": "the layer that holds one-way platforms, or their letters in a text map",
    },
    "outside": {
        "type": outside,
        "metavar": "SIDES",
        "help": "what lies beyond the level's edges: empty, solid, or the sides that are walls, "
        "such as left,right,bottom (default: empty)",
    },
}

# The level options that also have a --one-way-... flag, and the help for that flag.
_ONE_WAY_OPTIONS = {
    "flag": "PICO-8: tiles with one of these sprite flags are one-way platforms",
    "values": "Tiled, LDtk, grids: the letters, tile numbers or values that are one-way platforms",
    "where": "Tiled, LDtk: tiles and objects with this property are one-way platforms",
}

_SENSOR_OPTIONS = "layer", "values", "where", "flag", "colors", "solid", "picture"


def add_level(parser: ArgumentParser, optional: bool = False) -> None:
    """Add the LEVEL argument, and the flags that say how to read it."""
    kinds = "a picture, PICO-8 cart, Tiled map, LDtk project, or grid in text, CSV or JSON"
    parser.add_argument("path", metavar="LEVEL", nargs="?" if optional else None, help=kinds)
    group = parser.add_argument_group("reading the level")
    for name, settings in _LEVEL_OPTIONS.items():
        group.add_argument(flag(name), **settings)
    for name, help_text in _ONE_WAY_OPTIONS.items():
        settings = _LEVEL_OPTIONS[name] | {"help": help_text}
        group.add_argument(flag(f"one_way_{name}"), **settings)


def sensor(text: str) -> tuple[str, dict[str, Any]]:
    """Parse `NAME:OPTION=VALUE`. A name alone stands for `NAME:layer=NAME`."""
    name, colon, setting = text.partition(":")
    option, _, value = setting.partition("=") if colon else ("layer", "", name)
    if not value or option not in _SENSOR_OPTIONS:
        raise ArgumentTypeError(
            f"wanted NAME or NAME:OPTION=VALUE, with one of the options "
            f"{', '.join(_SENSOR_OPTIONS)}, not {text!r}"
        )
    parsed = _LEVEL_OPTIONS.get(option, {}).get("type", str)(value)
    return name, {option: dict([parsed]) if option == "where" else parsed}


def add_sensors(parser: ArgumentParser) -> None:
    parser.add_argument_group("sensors").add_argument(
        "--sensor",
        action="append",
        type=sensor,
        metavar="NAME[:OPTION=VALUE]",
        help="add a sensor: the layer called NAME, or what the level's flag --OPTION would choose, "
        "as in spikes:values=3 or lava:layer=Hazards, or a picture, as in water:picture=water.png; "
        "repeat the flag to add sensors or options",
    )


def _sensors(settings: Iterable[tuple[str, dict[str, Any]]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for name, setting in settings:
        merged[name] = merged.get(name, {}) | setting
    return {name: load(s["picture"]) if "picture" in s else s for name, s in merged.items()}


def flag(name: str) -> str:
    """The flag for a keyword argument: `tile_size` gives `--tile-size`."""
    return "--" + name.replace("_", "-")


def as_flag(option: Option) -> str:
    """Spell an option in a message as the command line takes it, such as `--solid cells`."""
    name = flag(f"no_{option.name}" if option.value is False else option.name)
    if name not in command_flags.get({name}):
        return f"{option} (in Python)"
    if option.value is None or isinstance(option.value, bool):
        return name
    is_digits = isinstance(option.value, str) and option.name == "values" and option.value.isdigit()
    return (
        f"{name} \"'{option.value}'\"" if is_digits else f"{name} {shlex.quote(str(option.value))}"
    )


@contextmanager
def renamed_option(keyword: str, name: str) -> Iterator[None]:
    """Make errors in the block mention the flag called `name` in place of `keyword`."""

    def rename(option: Option) -> Option:
        return Option(name, option.value) if option.name == keyword else option

    try:
        yield
    except ValueError as error:
        raise ValueError(message_of(error).replace_options(rename)) from None


def given(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The values of those of `names` that the user gave."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def level_options(options: Namespace) -> dict[str, Any]:
    """The keyword arguments for `pixcol.load` that the user's flags stand for."""
    found = given(options, _LEVEL_OPTIONS)
    one_way = {
        name: value for name in _ONE_WAY_OPTIONS if (value := getattr(options, f"one_way_{name}"))
    }
    for chosen in (found, one_way):
        if "where" in chosen:
            chosen["where"] = dict(chosen["where"])
    if "," in found.get("level", ""):
        found["level"] = found["level"].split(",")
    if one_way:
        found["one_way"] = one_way | ({"layer": options.one_way} if options.one_way else {})
    return found


def read_level(options: Namespace) -> Level:
    sensors = _sensors(getattr(options, "sensor", None) or ())
    return load(options.path, **level_options(options), sensors=sensors)


def find_objects(options: Namespace, name: str, others: str = "X,Y") -> list[MapObject]:
    """The objects in LEVEL that have this name, or else those that have it as their type.

    `others` says, for an error, what else `name` could have been.
    """
    with error_prefix(f"{name!r} is not {others}, so it must be an object's name or type"):
        if not options.path:
            raise ValueError("there is no LEVEL to find it in")
        # In a grid, the objects are the cells that are not terrain.
        names = ("layer", "values", "tile_size", "empty", "header") if options.tile_size else ()
        chosen = {n: v for n, v in level_options(options).items() if n in ("level", *names)}
        solid: Any = "cells" if options.solid == "cells" else None
        for key in ("name", "type"):
            if found := load_objects(options.path, **chosen, solid=solid, where={key: name}):
                return found
        objects = load_objects(options.path, **chosen, solid="cells")
        known = sorted({text for one in objects for text in (one.name, one.type) if text})
        listing = listed([*map(repr, known)], _MAX_LISTED)
        part = f" in --level {options.level}" if options.level else ""
        raise ValueError(f"{options.path} has no such object{part}; it has {listing or 'none'}")


def find_start(options: Namespace, place: Point | str, collider: Mask) -> Point:
    """The position for `--start`. The collider stands on the bottom of a named object."""
    if not isinstance(place, str):
        return place
    first, *others = find_objects(options, place)
    if others:
        places = listed([one.position for one in (first, *others)], 4)
        raise ValueError(
            f"{len(others) + 1} objects are called {place!r}, at {places}; give --start X,Y"
        )
    x, y = to_point(first.position, "the object's position")
    left, top, width, height = collider._bounds()
    area = (0, 0, 0, 0) if len(first.points) == 1 else first.mask._bounds()
    return x + area[0] + (area[2] - width) // 2 - left, y + area[1] + area[3] - height - top


def add_collider(parser: ArgumentParser, default: str = "") -> None:
    """Add the COLLIDER argument, and the flags that say how to read it.

    With `default`, which describes what happens without it, it is the optional flag --collider.
    """
    parser.add_argument(
        "--collider" if default else "collider",
        metavar="COLLIDER",
        help="the shape that moves: a picture, or a box such as 8x8"
        + (f" (default: {default})" if default else ""),
    )
    group = parser.add_argument_group("reading the collider")
    group.add_argument(
        "--origin",
        type=origin,
        metavar="X,Y",
        help="the collider's pixel that positions refer to, or a name such as center or midbottom "
        "(default: 0,0, the top left)",
    )
    group.add_argument(
        "--collider-key",
        type=color,
        metavar="COLOR",
        help="a colour that counts as empty, as for --key",
    )
    group.add_argument(
        "--collider-threshold",
        type=float,
        default=127,
        metavar="N",
        help="a pixel is solid if its alpha is above N (default: 127)",
    )


def box(text: str) -> Mask | None:
    """The box that `WxH` stands for. None if `text` has another form, or is the name of a file."""
    size = re.fullmatch(r"(\d+)[xX](\d+)", text)
    if not size or Path(text).exists():
        return None
    with error_prefix(text):
        return Mask.box(*map(int, size.groups()))


def read_collider(options: Namespace) -> Mask:
    """The COLLIDER argument as a mask: a box, a picture, or an animation's first frame."""
    try:
        settings = {"threshold": options.collider_threshold, "key": options.collider_key}
        with renamed_option("key", "collider_key"):
            mask = box(options.collider) or next(
                iter(load_frames(options.collider, **settings)), _EMPTY
            )
    except FileNotFoundError as error:
        raise ValueError(f"{error.filename}: no such file, nor a box such as 8x8") from None
    if not mask.count():
        raise ValueError(f"{options.collider}: a collider must have a solid pixel, but has none")
    return Mask(mask, origin=options.origin)
