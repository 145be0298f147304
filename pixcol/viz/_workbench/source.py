"""Writes what was played as a pytest test."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import pairwise

from pixcol.viz._brush import Stroke
from pixcol.viz._workbench import paths
from pixcol.viz._workbench.one_line import Setup
from pixcol.viz._workbench.paths import Path
from pixcol.viz._workbench.timeline import Edit, Timeline

_IMPORTS = {
    r"\bcopy\.deepcopy": "import copy",
    r"(?<![._])\breplace\(": "from dataclasses import replace",
    r"\bMask\.": "from pixcol import Mask",
    r"\bGame\.update": "from pixcol.platformer import Game",
    r"= State\(": "from pixcol.platformer import State",
    r"= Tuning\(": "from pixcol.platformer import Tuning",
    r"\bController\(": "from pixcol.reach import Controller",
}


def source_of(timeline: Timeline, setup: Setup, level_path: Path | None) -> str:
    """The test plays up to the frame that is shown, and checks the position there.

    If the game raised an exception in that frame, so does the test.
    """
    body, fixtures = list(setup.lines), list(setup.fixtures)
    edited = [frame for frame, edits in timeline.edits.items() if edits and frame < timeline.frame]
    for begin, end in pairwise([*sorted({0, *edited}), timeline.frame]):
        if begin:
            body.append("game = route.states[-1]")
        for edit in timeline.edits.get(begin, ()):
            body += _lines(edit, setup, level_path)
        body.append(f"inputs = {setup.controller._as_source(timeline.inputs[begin:end])}")
        body.append("route = controller.replay(game, inputs)")
    if not isinstance(timeline.outcome, BaseException):
        body.append(f"assert route.positions[-1] == {timeline.play.position}")
    code = textwrap.indent("\n".join(body), "    ")
    patches = "monkeypatch." in code
    given = " and ".join(f"`{name}`" for name in ([*fixtures, "settings"] if patches else fixtures))
    about = f'    """Needs fixtures for what the workbench was given as {given}."""'
    if patches:
        fixtures += ["settings", "monkeypatch"]
    imports = "\n".join(line for pattern, line in _IMPORTS.items() if re.search(pattern, code))
    return f"{imports}\n\n\ndef test_what_was_played({', '.join(fixtures)}):\n{about}\n{code}\n"


def _lines(edit: Edit, setup: Setup, level_path: Path | None) -> Iterator[str]:
    if isinstance(edit, Stroke):
        assert level_path is not None
        yield from edit.source(paths.expression(setup.start, "game", level_path))
    elif (owner := edit.setting.owner) is None:
        yield paths.assignment(setup.start, "game", edit.setting.path, repr(edit.value))
    else:
        *parents, key = edit.setting.path
        holder = paths.part_at(owner, tuple(parents))
        setter = "setitem" if isinstance(holder, Mapping) else "setattr"
        where = paths.expression(owner, "settings", tuple(parents))
        yield f"monkeypatch.{setter}({where}, {key!r}, {edit.value!r})"
