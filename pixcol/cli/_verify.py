"""Test a movement rule by trying every move from every free position of a level."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from pixcol.cli import _checks, _inputs, _rules


def configure(parser: ArgumentParser) -> None:
    _inputs.add_level(parser)
    _inputs.add_collider(parser)
    parser.add_argument(
        "--max-speed",
        type=int,
        metavar="N",
        help="try every move of up to N pixels along each axis (default: 4, or as many "
        "as it takes to show all that the rule does)",
    )
    parser.add_argument(
        "--positions",
        type=_inputs.integers,
        metavar="X,Y,W,H",
        help="start only from this rectangle of positions, in pixels (default: the whole level)",
    )
    _rules.add_down(parser)
    _rules.add_rule(parser, "check")
    _checks.add_checks(parser)


def run(options: Namespace) -> int:
    from pixcol.testing import verify

    level, collider = _inputs.read_level(options), _inputs.read_collider(options)
    field = level.field(collider, down=_rules.read_down(options))
    settings = _checks.read_checks(options) | {"region": options.positions}
    rule = _rules.read_rule(options)
    with _inputs.renamed_option("region", "positions"):  # --region is an option of the level
        report = verify(field, rule=rule, max_speed=options.max_speed, **settings)
    return _checks.print_report(report)
