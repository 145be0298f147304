"""Reads a scene's drawing and its legend."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from pixcol import Mask
from pixcol._base.types import Flags, Point
from pixcol.testing._scene_level import (
    BUILT_IN_LEGEND,
    MAX_CELLS,
    Legend,
    collider_over,
    is_legend_letter,
)

__tracebackhide__ = True

_UNKNOWN = ""  # the terrain under an @
_KEY = ". empty, # solid, = platform, and the collider: @, or X over solid, or % over a platform"


def parse_legend(legend: Any) -> Legend:
    if not isinstance(legend, Mapping):
        raise TypeError(f'legend must be a dict such as {{"H": "ladder"}}, not {legend!r:.80}')
    parsed = {}
    for letter, meaning in legend.items():
        if not isinstance(letter, str) or not is_legend_letter(letter):
            raise ValueError(f"a key of legend must be one letter other than X, not {letter!r:.80}")
        if letter.swapcase() in legend:
            raise ValueError(
                f"legend cannot have both {letter!r} and {letter.swapcase()!r}, "
                "because a letter's other case draws the collider over it"
            )
        names = meaning if isinstance(meaning, tuple | list | set | frozenset) else [meaning]
        if not all(isinstance(name, str) for name in names):
            raise TypeError(
                f"legend[{letter!r}] must be a sensor's name or a tuple of names, "
                f"not {meaning!r:.80}"
            )
        parsed[letter] = frozenset(names)
    return parsed


def parse(text: str, letters: Legend) -> tuple[dict[str, Flags], Mask, list[Point]]:
    """Returns the level's layers, the collider, and the collider's top-left cell in each panel."""
    if not isinstance(text, str):
        raise TypeError(f"a scene must be a str, not {type(text).__name__}")
    if len(text) > 8 * MAX_CELLS:
        raise ValueError("the scene is longer than the limit of 2^23 characters")
    legend = {**BUILT_IN_LEGEND, **letters}
    under = {collider_over(mark): mark for mark in legend} | {"@": _UNKNOWN}
    rows = _rows(text.lstrip("\ufeff"), "".join([*legend, *under]))
    panels = [np.array([list(row[i][0]) for row in rows]) for i in range(len(rows[0]))]

    def fault(panel: int, row: int, column: int, what: str) -> ValueError:
        return _error(row, rows[row][panel].start() + column, f"panel {panel + 1} {what}")

    terrain = np.full(panels[0].shape, _UNKNOWN, "U1")
    shapes, corners = [], []
    for number, panel in enumerate(panels):
        shown = np.vectorize(lambda mark: under.get(mark, mark), otypes=["U1"])(panel)
        known_twice = (shown != _UNKNOWN) & (terrain != _UNKNOWN)
        for row, column in np.argwhere(known_twice & (shown != terrain)):
            now, before = shown[row, column].item(), terrain[row, column].item()
            raise fault(number, row, column, f"has {now!r} where an earlier one has {before!r}")
        terrain = np.where(terrain == _UNKNOWN, shown, terrain)

        drawn = Mask(np.isin(panel, list(under)))
        if not drawn.count():
            raise fault(number, 0, 0, "has no collider; draw it with @")
        left, top, _, _ = drawn._solid_box()
        shapes.append(Mask(drawn._crop(drawn._solid_box()), origin=(0, 0)))
        corners.append((left, top))
        if shapes[-1] != shapes[0]:
            raise fault(number, top, left, "has a collider of another shape than the first's")
    layers = {
        name: np.isin(terrain, [mark for mark in legend if name in legend[mark]])
        for names in legend.values()
        for name in sorted(names)
    }
    return layers, shapes[0], corners


def _error(row: int, column: int, what: str) -> ValueError:
    return ValueError(f"scene row {row + 1}, column {column + 1}: {what}")


def _rows(text: str, marks: str) -> list[list[re.Match[str]]]:
    """Each row's part of each panel. Rows and columns count from the first that is drawn."""
    lines = [line.strip() for line in text.strip().splitlines()]
    if not lines:
        raise ValueError("the scene is empty")
    rows = [list(re.finditer(r"\S+", line)) for line in lines]
    count, width = len(rows[0]), len(rows[0][0][0])
    for number, (line, parts) in enumerate(zip(lines, rows, strict=True)):
        if odd := re.search(rf"[^\s{re.escape(marks)}]", line):
            hint = f'. To draw a sensor, pass legend={{"{odd[0]}": "name"}}'
            what = f"{odd[0]!r} is none of {_KEY}{hint if is_legend_letter(odd[0]) else ''}"
            raise _error(number, odd.start(), what)
        for part in parts:
            if len(part[0]) != width:
                what = f"this panel is {len(part[0])} wide, but the first is {width}"
                raise _error(number, part.start() + min(len(part[0]), width), what)
        if len(parts) != count:
            raise _error(number, len(line), f"it has {len(parts)} panels, but row 1 has {count}")
    return rows
