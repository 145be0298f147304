"""Prove that a movement rule is right on every level, or show a level on which it is not."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from pixcol.cli import _checks, _inputs, _rules


def configure(parser: ArgumentParser) -> None:
    _rules.add_rule(parser, "prove", positional=True)
    _inputs.add_collider(parser, default="every collider")
    parser.add_argument(
        "--max-speed",
        type=int,
        metavar="N",
        help="cover every move of up to N pixels along each axis (default: 16, or as many "
        "as it takes to show all that the rule does)",
    )
    parser.add_argument(
        "--sensor",
        action="append",
        dest="sensors",
        metavar="NAME",
        help="a sensor that a level may have, besides those that the rule asks about by name; "
        "repeat this for several",
    )
    parser.add_argument(
        "--one-way",
        action=BooleanOptionalAction,
        help="whether a level may have one-way platforms (by default it may)",
    )
    _rules.add_down(parser)
    _checks.add_checks(parser)


def run(options: Namespace) -> int:
    from pixcol.testing import prove

    report = prove(
        _rules.read_rule(options),
        collider=None if options.collider is None else _inputs.read_collider(options),
        down=_rules.read_down(options),
        **_inputs.given(options, ["max_speed", "sensors", "one_way"]),
        **_checks.read_checks(options),
    )
    return _checks.print_report(report)
