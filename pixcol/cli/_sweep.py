"""Move a collider along a straight line through a level, and print where it stops."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pixcol import Field, Sweep
from pixcol.cli import _inputs, _outputs

_ATTRIBUTES = ("position", "hit", "normal", "blocked_at", "steps", "start_blocked")


def configure(parser: ArgumentParser) -> None:
    _inputs.add_level(parser)
    _inputs.add_collider(parser)
    parser.add_argument(
        "--from",
        dest="start",
        type=_inputs.point,
        required=True,
        metavar="X,Y",
        help="where the collider's origin starts, in pixels",
    )
    parser.add_argument(
        "--to",
        dest="end",
        type=_inputs.point,
        required=True,
        metavar="X,Y",
        help="where it ends if it hits nothing",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "--png", type=Path, metavar="OUT.png", help="also draw the sweep as a picture"
    )


def describe(field: Field, sweep: Sweep) -> str:
    """Say in one line where the sweep stopped and what it hit."""
    contact = field.contact(sweep.blocked_at)
    if sweep.start_blocked:
        return f"blocked at the start, {sweep.position}, by pixel {contact}"
    steps = "after 1 step" if sweep.steps == 1 else f"after {sweep.steps} steps"
    if not sweep.hit:
        return f"reached {sweep.position} {steps}, and hit nothing"
    return f"stopped at {sweep.position} {steps}: hit pixel {contact}, normal {sweep.normal}"


def run(options: Namespace) -> None:
    field = _inputs.read_level(options).field(_inputs.read_collider(options))
    sweep = field.sweep(options.start, options.end)
    summary = describe(field, sweep)
    if options.png:
        from pixcol._draw.canvas import png_bytes
        from pixcol._draw.figures import sweep_figure

        picture = sweep_figure(field, options.start, options.end, summary.capitalize())
        _outputs.write({options.png: png_bytes(picture)})
    result = {name: getattr(sweep, name) for name in _ATTRIBUTES}
    result["contact"] = field.contact(sweep.blocked_at)
    print(json.dumps(result) if options.json else summary)
