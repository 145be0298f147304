"""The arguments that `verify` and `prove` share: which properties to check, and how."""

from __future__ import annotations

from argparse import BooleanOptionalAction, Namespace

from pixcol.cli._flags import Flag, spelled
from pixcol.testing import Report

_PROPERTIES = {
    "--never-inside": "no move ends inside a solid (checked by default)",
    "--never-through": "no move passes through a solid (checked by default)",
    "--mirrored": "mirroring the level left to right mirrors every move (checked by default)",
    "--splittable": "a horizontal move ends in the same place when it is split in two (checked by "
    "default)",
    "--reversible": "walking up a slope and back down returns to the start",
    "--keeps-ground": "walking never leaves the ground on a slope that the rule can climb",
    "--makes-progress": "no step goes backwards, and a step that nothing blocks gains ground",
}
CHECKS = [
    *(Flag(name, text, action=BooleanOptionalAction) for name, text in _PROPERTIES.items()),
    Flag("--detour N", "for --never-through, how many pixels a step may stray (default: 1)", int),
    Flag("--fail-fast", "stop at the first fault"),
]


def max_speed(default: int) -> Flag:
    usual = f"{default}, or as many as it takes to show all that the rule does"
    return Flag(
        "--max-speed N", f"cover moves of up to N pixels on each axis (default: {usual})", int
    )


def print_report(options: Namespace, report: Report) -> int:
    """Returns the exit status."""
    print(spelled(report._message(), options.spellings))
    return 0 if report.ok else 1
