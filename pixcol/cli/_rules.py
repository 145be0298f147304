"""The flags that choose a movement rule and gravity, and the loading of the user's own code."""

from __future__ import annotations

import runpy
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pixcol import Rules
from pixcol._base.files import files_read
from pixcol._base.types import Point, Rule
from pixcol.cli._flags import Flag, given

# Each is an argument of Rules.
SETTINGS = [
    Flag("--step-up N", "climb slopes and steps up to N pixels high (default: 1)", int),
    Flag("--step-down N", "stay on ground that drops up to N pixels (default: as --step-up)", int),
    Flag("--corner-correction N", "moving up, shift up to N pixels to pass a corner", int),
    Flag("--ceiling-slide N", "moving sideways, drop up to N pixels to follow a ceiling", int),
    Flag("--diagonal-slide N", "shift up to N pixels aside to slide along a diagonal wall", int),
    Flag("--one-way-slopes", "also climb one-way platforms that are up to --step-up pixels high"),
]
OWN_RULE = "run FILE.py, and use the rule that it defines as NAME in place of pixcol.Rules"
RULE = [Flag("--rule FILE.py:NAME", OWN_RULE), *SETTINGS]

_DOWNS = {"0,1": (0, 1), "0,-1": (0, -1), "1,0": (1, 0), "-1,0": (-1, 0), "none": None}
DOWN = Flag(
    "--down X,Y",
    "the direction of gravity: 0,1 or 0,-1 or 1,0 or -1,0, or none for a game seen from above "
    "(default: 0,1)",
    choices=_DOWNS,
)


def read_down(options: Namespace) -> Point | None:
    return _DOWNS[options.down or "0,1"]


def read_rule(options: Namespace) -> Rule:
    """The rule that --rule names, or else Rules with the given settings."""
    settings = given(options, SETTINGS)
    if options.rule is None:
        return Rules(**settings)
    if settings:
        raise ValueError("a rule from FILE.py:NAME excludes flags such as --step-up")
    rule: Rule = definition(options, options.rule, "function")
    return rule


def definition(
    options: Namespace, text: str, kind: str, is_suitable: Callable[[Any], bool] = callable
) -> Any:
    """The global NAME of `FILE.py:NAME`. `kind` says, for a message, what `is_suitable` accepts."""
    path, _, name = text.rpartition(":")
    if not (path and name.isidentifier()):
        raise ValueError(f"the {kind} must be FILE.py:NAME, not {text!r}")
    if path not in options.files_run:  # It is run once, so that its definitions belong together.
        options.files_run[path] = _run(path)
    if not is_suitable(found := options.files_run[path].get(name)):
        raise ValueError(f"{path}: it defines no {kind} {name!r}")
    return found


def _run(path: str) -> dict[str, Any]:
    Path(path).open("rb").close()  # so that a missing file or a folder gets the usual message
    files_read.get().append(Path(path))
    sys.path.insert(0, str(Path(path).parent))  # so that it can import the modules beside it
    known = set(sys.modules)
    try:
        names = runpy.run_path(path)
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [f", line {line}" for frame, line in frames if frame.f_code.co_filename == path]
        raise ValueError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
    folder = Path(path).resolve().parent
    for module in sys.modules.keys() - known:  # The modules beside it are inputs too.
        file = getattr(sys.modules[module], "__file__", None)
        if file and folder in Path(file).resolve().parents and "site-packages" not in file:
            files_read.get().append(Path(file))
    return names
