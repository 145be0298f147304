"""Prove that a movement rule is right on every level, or show a level on which it is not."""

from __future__ import annotations

from argparse import BooleanOptionalAction, Namespace

from pixcol.cli import _inputs, _rules
from pixcol.cli._checks import CHECKS, max_speed, print_report
from pixcol.cli._flags import Flag, given
from pixcol.testing import prove

_SCOPE = [
    max_speed(16),
    Flag(
        "--sensor NAME",
        "a sensor that a level may have, besides those that the rule asks about by name; repeat "
        "this for several",
        action="append",
        dest="sensors",
    ),
    Flag("--one-way", "whether a level may have one-way platforms", action=BooleanOptionalAction),
]
FLAGS = [
    Flag("[FILE.py:NAME]", _rules.OWN_RULE, dest="rule"),
    Flag("--collider COLLIDER", f"{_inputs.SHAPES} (default: every collider)"),
    *_SCOPE,
    _rules.DOWN,
]
SHARED = _inputs.COLLIDER_FLAGS | {"the built-in rule": _rules.SETTINGS, "checks": CHECKS}


def run(options: Namespace) -> int:
    rule, down = _rules.read_rule(options), _rules.read_down(options)
    collider = None if options.collider is None else _inputs.read_collider(options)
    report = prove(rule, collider=collider, down=down, **given(options, _SCOPE + CHECKS))
    return print_report(options, report)
