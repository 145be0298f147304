"""The arguments that `play` and `reach` share, which say who the player is."""

from __future__ import annotations

import dataclasses
import enum
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

from pixcol import Level, Mask, platformer
from pixcol._base.checks import error_prefix, to_rect
from pixcol._core import to_point
from pixcol.cli import _definitions, _inputs, _rules

if TYPE_CHECKING:
    from pixcol._play.player import Player

_OWN_OPTIONS = "collider", "origin", "down", "tuning", "controller", "state", "avoid", "positions"
_MAX_BUTTONS = 12
PLACES = "a sensor's name, an object's name or type, a pixel X,Y, or a rectangle X,Y,W,H"


def _setting(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        number = float(value)
    except ValueError:
        raise ArgumentTypeError(f"wanted NAME=N such as gravity=0.25, not {text!r}") from None
    return name.replace("-", "_"), int(number) if number.is_integer() else number


def add_player(parser: ArgumentParser, default_collider: str) -> None:
    _inputs.add_sensors(parser)
    _inputs.add_collider(parser, default_collider)
    _rules.add_rule(parser, "use")
    _rules.add_down(parser)
    group = parser.add_argument_group("the player")
    group.add_argument(
        "--tuning",
        action="append",
        type=_setting,
        metavar="NAME=N",
        help="a setting of pixcol.platformer.Tuning, such as gravity=0.25; may be repeated",
    )
    group.add_argument(
        "--controller",
        metavar="FILE.py:NAME",
        help="run FILE.py, and use the Controller or step function that it defines as NAME "
        "(default: pixcol.platformer's)",
    )
    group.add_argument(
        "--state",
        metavar="NAME",
        help="the class or function in that file that makes the first state from a field and a "
        "position (default: State)",
    )
    group.add_argument(
        "--avoid",
        action="append",
        metavar="PLACE",
        help=f"what kills the player: {PLACES}; repeat the flag for more",
    )
    group.add_argument(
        "--positions",
        type=_inputs.integers,
        metavar="X,Y,W,H",
        help="the player dies at any position outside this rectangle (default: only by "
        "falling out of the level)",
    )


def is_given(options: Namespace) -> bool:
    return bool(_inputs.given(options, _OWN_OPTIONS)) or _rules.is_given(options)


def read_place(options: Namespace, level: Level, text: str) -> str | Mask:
    """A goal or a death, in a form that pixcol.reach takes."""
    if text in level.sensors:
        return text
    if text.count(",") == 3 and text.lstrip("-")[:1].isdigit():
        x, y, width, height = to_rect(_parsed(_inputs.integers, text), f"the rectangle {text}")
        return Mask.box(width, height).shift((x, y))
    place = _parsed(_inputs.point_or_name, text)
    if not isinstance(place, str):
        return Mask.box(1, 1).shift(place)
    sensors = f" ({', '.join(map(repr, level.sensors))})" if level.sensors else ""
    objects = _inputs.find_objects(options, place, f"X,Y or the name of a --sensor{sensors}")
    masks = (one.mask.shift(to_point(one.position, "the object's position")) for one in objects)
    return reduce(Mask.union, masks)


def _parsed(parse: Any, text: str) -> Any:
    try:
        return parse(text)
    except ArgumentTypeError as error:
        raise ValueError(str(error)) from None


def read_player(options: Namespace, level: Level, keys: str | None = None) -> Player:
    """`keys` is the name of the function in the controller's file that reads the keyboard."""
    from pixcol._play.player import Player
    from pixcol.reach import Controller

    if not options.controller and (options.state or keys):
        raise ValueError(f"--{'keys' if keys else 'state'} needs --controller")
    path = (options.controller or "").rpartition(":")[0]

    def defined(name: str, kind: str) -> Any:
        if not path:
            return getattr(platformer, name)
        return _definitions.load(f"{path}:{name}", f"the {kind}", callable, kind)

    controller = Controller()
    if options.controller:
        controller = _definitions.load(
            options.controller,
            "--controller",
            lambda value: isinstance(value, Controller) or callable(value),
            "Controller or function",
        )
    if not isinstance(controller, Controller):
        with error_prefix("a step function takes the file's Buttons; or else give a Controller"):
            controller = Controller(controller, _combinations(defined("Buttons", "enum.Flag")))
    make_state = defined(options.state or "State", "class or function")
    settings = dict(options.tuning or ())
    if _rules.is_given(options):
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
