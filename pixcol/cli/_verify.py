"""Test a movement rule by trying every move from every free position of a level."""

from __future__ import annotations

from argparse import Namespace

from pixcol.cli import _inputs, _rules
from pixcol.cli._checks import CHECKS, max_speed, print_report
from pixcol.cli._flags import Flag, given, integers, respell
from pixcol.testing import verify

FLAGS = [
    _inputs.LEVEL,
    _inputs.COLLIDER,
    max_speed(4),
    Flag("--positions X,Y,W,H", "start only from this rectangle (default: anywhere)", integers),
    _rules.DOWN,
]
SHARED = _inputs.LEVEL_FLAGS | _inputs.COLLIDER_FLAGS | {"the rule": _rules.RULE, "checks": CHECKS}


def run(options: Namespace) -> int:
    level, collider = _inputs.read_level(options), _inputs.read_collider(options)
    field, rule = level.field(collider, down=_rules.read_down(options)), _rules.read_rule(options)
    settings = given(options, CHECKS) | {"region": options.positions}
    respell(options, region="--positions")
    report = verify(field, rule=rule, max_speed=options.max_speed, **settings)
    return print_report(options, report)
