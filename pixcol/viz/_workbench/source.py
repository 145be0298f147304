"""Writes what was played as a pytest test."""

from __future__ import annotations

import copy
import re
import textwrap
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from pixcol import Area
from pixcol._base.rects import clip
from pixcol.platformer import Game
from pixcol.viz._brush import Stroke
from pixcol.viz._workbench import paths
from pixcol.viz._workbench.one_line import Setup
from pixcol.viz._workbench.paths import Path
from pixcol.viz._workbench.timeline import Edit, Timeline

_IMPORTS = {
    r"\bcopy\.deepcopy": "import copy",
    r"(?<![._])\breplace\(": "from dataclasses import replace",
    r"\bpytest\.": "import pytest",
    r"\bMask\.": "from pixcol import Mask",
    r"\bGame\.update": "from pixcol.platformer import Game",
    r"= State\(": "from pixcol.platformer import State",
    r"= Tuning\(": "from pixcol.platformer import Tuning",
    r"\bController\(": "from pixcol.reach import Controller",
}


def source_of(timeline: Timeline, setup: Setup, level_path: Path | None, avoid: Any) -> str:
    """The test plays up to the frame that is shown, and must end as the run did, in the same place.

    If the game raised an exception in that frame, so does the test. `avoid` is the user's argument.
    """
    game, fixtures, with_areas = timeline.start.game, list(setup.fixtures), []

    def expression(name: str, given: Any) -> str:
        """Sensors' names are written out, and anything else is a fixture."""
        parts = given if isinstance(given, list) else [given]
        if all(isinstance(part, str) for part in parts):
            return repr(given)
        fixtures.append(name)
        if any(isinstance(part, Area) for part in parts):
            with_areas.append(name)  # They must be those of the test's copy of the game.
        return name

    goal = f", goal={expression('goal', *game.goal)}" if timeline.outcome == "goal" else ""
    deaths = "" if avoid is None else expression("avoid", avoid)
    if isinstance(setup.start, Game):
        others = f"*{deaths}, " if isinstance(avoid, list) else deaths and f"{deaths}, "
        deaths = f"[{others}lambda game: game.crushed]"
    checks = deaths and f", avoid={deaths}"

    body = [_copying(setup, with_areas), *setup.lines]
    edited = [frame for frame, edits in timeline.edits.items() if edits and frame < timeline.frame]
    for begin, end in pairwise([*sorted({0, *edited}), timeline.frame]):
        if begin:
            body += _going_on(timeline, bool(with_areas))
        for edit in timeline.edits.get(begin, ()):
            body += _lines(edit, setup, level_path)
        body.append(f"inputs = {setup.controller._as_source(timeline.inputs[begin:end])}")
        if end == timeline.frame and _met_avoid(timeline):
            body.append(
                f'with pytest.raises(AssertionError, match="dies in frame {end - begin},"):'
            )
            body.append(f"    controller.replay(game, inputs{checks})")
            checks = ""
        ending = goal if end == timeline.frame else ""
        body.append(f"route = controller.replay(game, inputs{ending}{checks})")
    if not isinstance(timeline.outcome, BaseException):
        body.append(f"assert route.positions[-1] == {timeline.play.position}")
    code = textwrap.indent("\n".join(body), "    ")
    patches = "monkeypatch." in code
    given = ", ".join([*fixtures, "settings"] if patches else fixtures)
    about = f'    """Needs fixtures for what the workbench was given: {given}."""'
    if patches:
        fixtures += ["settings", "monkeypatch"]
    imports = "\n".join(line for pattern, line in _IMPORTS.items() if re.search(pattern, code))
    test = f"def test_what_was_played({', '.join(fixtures)}):\n{about}\n{code}\n"
    return f"{imports}\n\n\n{test}".lstrip()


def _copying(setup: Setup, others: list[str]) -> str:
    """The line that keeps the test from changing its fixtures, if they can be copied."""
    try:
        copy.deepcopy(setup.start)
    except TypeError:  # as for one of pygame's fonts
        return "game = start  # The fixture must make a new game for each test."
    names = ", ".join([setup.fixtures[-1], *others])
    return f"{names.replace('start', 'game')} = copy.deepcopy({f'({names})' if others else names})"


def _met_avoid(timeline: Timeline) -> bool:
    """The other death is to leave the region, which the last position shows."""
    (x, y), region = timeline.play.position, timeline.play.game.region
    return timeline.outcome == "death" and bool(clip((x, y, 1, 1), region))


def _going_on(timeline: Timeline, has_areas: bool) -> list[str]:
    """The lines that bring `game` to the end of `inputs`. A route's states have other areas."""
    if timeline.start.game.is_pure or not has_areas:
        return ["game = route.states[-1]"]
    play = timeline.start.copy()
    before, _ = play.state, play.advance(timeline.inputs[0])
    step = "controller.step(game, keys)"
    return ["for keys in inputs:", f"    {step}" if play.state is before else f"    game = {step}"]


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
