"""Move a collider along a straight line through a level, and print where it stops."""

from __future__ import annotations

import json
from argparse import Namespace
from pathlib import Path

from pixcol import Field, Sweep
from pixcol._base.errors import counted
from pixcol._draw.canvas import png_bytes
from pixcol._draw.figures import sweep_figure
from pixcol.cli import _inputs, _outputs
from pixcol.cli._flags import Flag, point

_ATTRIBUTES = ("position", "hit", "normal", "blocked_at", "steps", "start_blocked")

FLAGS = [
    _inputs.LEVEL,
    _inputs.COLLIDER,
    Flag("--from X,Y", "where the collider's origin starts", point, dest="start", required=True),
    Flag("--to X,Y", "where it ends if it hits nothing", point, dest="end", required=True),
    Flag("--json", "print the result as JSON"),
    Flag("--png OUT.png", "also draw the sweep as a picture", Path),
]
SHARED = _inputs.LEVEL_FLAGS | _inputs.COLLIDER_FLAGS


def describe(field: Field, sweep: Sweep) -> str:
    """Say in one line where the sweep stopped and what it hit."""
    contact = field.contact(sweep.blocked_at)
    if sweep.start_blocked:
        return f"blocked at the start, {sweep.position}, by pixel {contact}"
    steps = f"after {counted(sweep.steps, 'step')}"
    if not sweep.hit:
        return f"reached {sweep.position} {steps}, and hit nothing"
    return f"stopped at {sweep.position} {steps}: hit pixel {contact}, normal {sweep.normal}"


def run(options: Namespace) -> None:
    field = _inputs.read_level(options).field(_inputs.read_collider(options))
    sweep = field.sweep(options.start, options.end)
    summary = describe(field, sweep)
    if options.png:
        picture = sweep_figure(field, options.start, options.end, summary.capitalize())
        _outputs.write({options.png: png_bytes(picture)})
    result = {name: getattr(sweep, name) for name in _ATTRIBUTES}
    result["contact"] = field.contact(sweep.blocked_at)
    print(json.dumps(result) if options.json else summary)
