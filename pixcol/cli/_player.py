"""The arguments that `play` and `reach` share, which say who the player is."""

from __future__ import annotations

import dataclasses
import enum
from argparse import ArgumentTypeError, Namespace
from functools import partial, reduce
from typing import Any

from pixcol import Level, MapObject, Mask, load_objects, platformer
from pixcol._base.checks import error_prefix, to_rect
from pixcol._base.files import listed
from pixcol._base.types import Point
from pixcol._core import to_point
from pixcol._play.player import Player
from pixcol.cli import _inputs, _rules
from pixcol.cli._flags import Flag, given, integers, point_or_name
from pixcol.reach import Controller

_MAX_BUTTONS, _MAX_LISTED = 12, 20
PLACES = "a sensor's name, an object's name or type, a pixel X,Y, or a rectangle X,Y,W,H"
START = (
    "where the collider's origin starts, in pixels, or the name or type of an object in LEVEL; "
    "the nearest free position is used"
)


def _setting(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        number = float(value)
    except ValueError:
        raise ArgumentTypeError(f"wanted NAME=N such as gravity=0.25, not {text!r}") from None
    return name.replace("-", "_"), int(number) if number.is_integer() else number


_PLAYER = [
    Flag("--collider COLLIDER", f"{_inputs.SHAPES} (default: 8x8)"),
    Flag("--tuning NAME=N", "a setting of the platformer's Tuning", _setting, action="append"),
    Flag("--controller FILE.py:NAME", "your own Controller or step function, not the platformer's"),
    Flag("--state NAME", "what makes the first state, in the controller's file (default: State)"),
    Flag("--avoid PLACE", f"what kills the player: {PLACES}; repeat it for more", action="append"),
    Flag("--positions X,Y,W,H", "the player dies outside this rectangle", integers),
    _rules.DOWN,
]
SHARED = {
    **_inputs.LEVEL_FLAGS,
    "sensors": [_inputs.SENSOR],
    "the player": _PLAYER,
    **_inputs.COLLIDER_FLAGS,
    "the rule": _rules.RULE,
}


def is_given(options: Namespace) -> bool:
    return bool(given(options, _PLAYER + _rules.RULE) or options.origin)


def _find_objects(options: Namespace, name: str, others: str = "X,Y") -> list[MapObject]:
    """The objects in LEVEL that have this name, or else those that have it as their type.

    `others` says, for an error, what else `name` could have been.
    """
    with error_prefix(f"{name!r} is not {others}, so it must be an object's name or type"):
        if not options.path:
            raise ValueError("there is no LEVEL to find it in")
        # In a grid, the objects are the cells that are not terrain.
        names = ("layer", "values", "tile_size", "empty", "header") if options.tile_size else ()
        chosen = {n: v for n, v in _inputs.level_options(options).items() if n in ("level", *names)}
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
    first, *others = _find_objects(options, place)
    if others:
        places = listed([one.position for one in (first, *others)], 4)
        raise ValueError(
            f"{len(others) + 1} objects are called {place!r}, at {places}; give --start X,Y"
        )
    x, y = to_point(first.position, "the object's position")
    left, top, width, height = collider._solid_box()
    area = (0, 0, 0, 0) if len(first.points) == 1 else first.mask._solid_box()
    return x + area[0] + (area[2] - width) // 2 - left, y + area[1] + area[3] - height - top


def read_place(options: Namespace, level: Level, text: str) -> str | Mask:
    """A goal or a death, in a form that pixcol.reach takes."""
    if text in level.sensors:
        return text
    try:
        if text.count(",") == 3 and text.lstrip("-")[:1].isdigit():
            x, y, width, height = to_rect(integers(text), f"the rectangle {text}")
            return Mask.box(width, height).shift((x, y))
        if not isinstance(place := point_or_name(text), str):
            return Mask.box(1, 1).shift(place)
    except ArgumentTypeError as error:
        raise ValueError(str(error)) from None
    sensors = f" ({', '.join(map(repr, level.sensors))})" if level.sensors else ""
    objects = _find_objects(options, place, f"X,Y or the name of a --sensor{sensors}")
    masks = (one.mask.shift(to_point(one.position, "the object's position")) for one in objects)
    return reduce(Mask.union, masks)


def read_player(options: Namespace, level: Level, keys: str | None = None) -> Player:
    """`keys` is the name of the function in the controller's file that reads the keyboard."""
    if not options.controller and (options.state or keys):
        raise ValueError(f"--{'keys' if keys else 'state'} needs --controller")
    if not options.controller and options.down not in (None, "0,1"):
        raise ValueError(f"--down {options.down} needs --controller, as the platformer falls down")
    path = (options.controller or "").rpartition(":")[0]

    def defined(name: str, kind: str) -> Any:
        if not path:
            return getattr(platformer, name)
        return _rules.definition(options, f"{path}:{name}", kind)

    def can_control(value: object) -> bool:
        return isinstance(value, Controller) or callable(value)

    controller = Controller()
    if options.controller:
        controller = _rules.definition(
            options, options.controller, "Controller or function", can_control
        )
    if not isinstance(controller, Controller):
        with error_prefix("a step function takes the file's Buttons; or else give a Controller"):
            controller = Controller(controller, _combinations(defined("Buttons", "enum.Flag")))
    make_state = defined(options.state or "State", "class or function")
    settings = dict(options.tuning or ())
    if given(options, _rules.RULE):
        settings["rule"] = _rules.read_rule(options)
    if settings:
        with error_prefix("--tuning and the rule's flags make a Tuning"):
            make_state = partial(make_state, tuning=_tuning(defined("Tuning", "class"), settings))
    options.collider = options.collider or "8x8"
    return Player(
        controller,
        _inputs.read_collider(options),
        _rules.read_down(options),
        make_state,
        [read_place(options, level, text) for text in options.avoid or ()],
        options.positions and to_rect(options.positions, "--positions"),
        defined(keys, "function") if keys else None,
    )


def _combinations(buttons: Any) -> list[Any]:
    if not (isinstance(buttons, type) and issubclass(buttons, enum.Flag)):
        raise TypeError("Buttons is not an enum.Flag")
    bits = sorted({b.value for b in buttons.__members__.values() if b.value.bit_count() == 1})
    if len(bits) > _MAX_BUTTONS:
        raise ValueError(f"Buttons has more than {_MAX_BUTTONS} buttons")
    values = [0]
    for bit in bits:
        values += [value | bit for value in values]
    return [*map(buttons, values)]


def _tuning(cls: Any, settings: dict[str, Any]) -> Any:
    if dataclasses.is_dataclass(cls):
        known = [field.name for field in dataclasses.fields(cls) if field.repr]
        for name in settings.keys() - known:
            raise ValueError(f"it has no setting {name!r}, only {', '.join(known)}")
    return cls(**settings)
