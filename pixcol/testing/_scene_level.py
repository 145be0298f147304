"""The small level of a scene, with its collider, and how both are drawn as text."""

from __future__ import annotations

import dataclasses
import inspect
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pixcol import Field, Level, Mask, Rules
from pixcol._base.rects import box_of, clip, grow, join
from pixcol._base.types import Flags, Point, Rect
from pixcol._core import sample
from pixcol._model.level import Outside
from pixcol._model.obstacles import obstacles_of
from pixcol._trace.questions import DOWN

EMPTY, SOLID, PLATFORM = ".#="
PATH, BLOCKER = "*!"
MAX_CELLS = 1 << 20
MAX_COLUMNS = 100  # of a line of source, where there is a choice

Legend: TypeAlias = Mapping[str, frozenset[str]]
"""For each character, the layers that have a pixel there: "solid", "one_way" or sensors."""

BUILT_IN_LEGEND: Legend = {
    EMPTY: frozenset(),
    SOLID: frozenset(["solid"]),
    PLATFORM: frozenset(["one_way"]),
}

_MAX_WIDENING = 12  # pixels by which a drawing may grow, to show a collider that left it
_SPARE_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWYZ"


def collider_over(mark: str) -> str:
    """The character for a pixel of the collider that covers `mark`."""
    return {EMPTY: "@", SOLID: "X", PLATFORM: "%"}.get(mark) or mark.swapcase()


@dataclass(frozen=True, eq=False)
class SceneLevel:
    layers: Mapping[str, Flags]  # "solid", "one_way" and any sensors, as arrays of one shape
    corner: Point  # the level coordinates of the top-left cell
    collider: Mask
    outside: Outside = "empty"
    down: Point | None = DOWN
    letters: Legend = dataclasses.field(default_factory=dict)  # those that the user chose

    @classmethod
    def around(cls, field: Field, positions: Iterable[Point], margin: int) -> SceneLevel:
        """What lies around the collider at those positions. Walls and solids become pixels."""
        collider = field.collider._crop(field.collider._solid_box())
        window = grow(join(*(box_of(collider, at) for at in positions)), margin)
        if window[2] * window[3] > MAX_CELLS:
            raise ValueError(
                f"the scene would be {window[2]}x{window[3]}, past the limit of 2^20 cells"
            )
        layers = {
            name: np.array(field.level.to_mask(layer=name, region=window))
            for name in ("solid", "one_way", *field.level.sensors)
        }
        for mask, (x, y), is_one_way, _ in obstacles_of(field):
            pixels = sample(mask, (window[0] - x, window[1] - y), window[2:], 1)
            layers["one_way" if is_one_way else "solid"] |= pixels
        layers["one_way"] &= ~layers["solid"]
        return cls({}, window[:2], collider, down=field.down).with_layers(layers)

    def with_layers(self, layers: Mapping[str, Flags]) -> SceneLevel:
        """A copy with other pixels. A sensor with none is left out, as no drawing could show it."""
        kept = {k: v for k, v in layers.items() if k in ("solid", "one_way") or v.any()}
        return replace(self, layers=kept)

    @cached_property
    def field(self) -> Field:
        origin = -self.corner[0], -self.corner[1]
        masks = {name: Mask(pixels, origin=origin) for name, pixels in self.layers.items()}
        solid, platforms = masks.pop("solid"), masks.pop("one_way")
        one_way = platforms if platforms.count() else None
        level = Level(solid, outside=self.outside, one_way=one_way, sensors=masks)
        return level.field(self.collider, down=self.down)

    @property
    def box(self) -> Rect:
        height, width = self.layers["solid"].shape
        return *self.corner, width, height

    def cropped(self, box: Rect) -> SceneLevel:
        """The part in `box`. Cells beyond the present ones are empty."""
        offset = box[0] - self.corner[0], box[1] - self.corner[1]
        layers = {
            name: sample(Mask(pixels), offset, box[2:], 1) for name, pixels in self.layers.items()
        }
        return replace(self, layers=layers, corner=box[:2])

    def widened(self, positions: Iterable[Point]) -> SceneLevel:
        """With room to draw the collider at those positions, unless they are far outside."""
        boxes = (box_of(self.collider, at) for at in positions)
        near = (box for box in boxes if clip(box, grow(self.box, _MAX_WIDENING)))
        return self.cropped(join(self.box, *near))

    @cached_property
    def _drawing(self) -> tuple[NDArray[np.str_], Legend]:
        """A character for each cell, and the meaning of each letter among them."""
        bits = sum(pixels.astype(np.int64) << i for i, pixels in enumerate(self.layers.values()))
        marks = {names: mark for mark, names in {**self.letters, **BUILT_IN_LEGEND}.items()}
        cells, legend = np.full(self.layers["solid"].shape, EMPTY), {}
        for combination in np.unique(bits).tolist():
            names = frozenset(name for i, name in enumerate(self.layers) if combination >> i & 1)
            if names not in marks:
                marks[names] = _new_letter(names, marks.values())
            cells[bits == combination] = marks[names]
            if marks[names] not in BUILT_IN_LEGEND:
                legend[marks[names]] = names
        return cells, legend

    @property
    def key(self) -> str:
        """A line that explains the drawing's letters, or "" if it has none."""
        meanings = (f"{k} is {' and '.join(sorted(v))}" for k, v in self._drawing[1].items())
        return f"\n({'; '.join(meanings)})" if self._drawing[1] else ""

    def panel(
        self, position: Point, path: Iterable[Point] = (), blockers: Iterable[Point] = ()
    ) -> list[str]:
        """The rows of text, with the collider at `position`. `path` marks its top-left corner."""
        marks = {box_of(self.collider, at)[:2]: PATH for at in path}
        marks = {at: mark for at, mark in marks.items() if self._mark_at(at) == EMPTY}
        marks |= dict.fromkeys(blockers, BLOCKER)
        left, top, _, _ = box_of(self.collider, position)
        for row, column in np.argwhere(self.collider).tolist():
            point = left + column, top + row
            marks[point] = collider_over(self._mark_at(point))
        x0, y0, width, height = self.box
        return [
            "".join(marks.get((x, y)) or self._mark_at((x, y)) for x in range(x0, x0 + width))
            for y in range(y0, y0 + height)
        ]

    def _mark_at(self, point: Point) -> str:
        cells = self._drawing[0]
        column, row = point[0] - self.corner[0], point[1] - self.corner[1]
        inside = 0 <= row < cells.shape[0] and 0 <= column < cells.shape[1]
        return str(cells[row, column]) if inside else EMPTY

    def source(
        self, name: str, positions: Iterable[Point], method: str, arguments: Mapping[str, object]
    ) -> str:
        """A pytest test that draws a panel for each position, and calls a method of the scene."""
        drawing = textwrap.indent(side_by_side(self.panel(at) for at in positions), " " * 8)
        legend = {
            letter: min(names) if len(names) == 1 else tuple(sorted(names))
            for letter, names in self._drawing[1].items()
        }
        options = [("at", self.corner, (0, 0)), ("origin", self.collider.origin, (0, 0))]
        settings = [*options, ("legend", legend, {}), ("down", self.down, DOWN)]
        extra = "".join(f", {key}={value!r}" for key, value, usual in settings if value != usual)
        items = [f"{key}={code_for(value)}" for key, value in arguments.items()]
        opening = f'    """{extra}).{method}('
        call = f"{opening}{', '.join(items)})"
        if len(call) > MAX_COLUMNS:
            call = "\n".join([opening, *(f"        {item}," for item in items), "    )"])
        return f'def test_{name}(scene):\n    scene("""\n{drawing}\n{call}\n'


def _new_letter(names: frozenset[str], taken: Iterable[str]) -> str:
    """The initial of a sensor if that is free. After A to Z come accented and other letters."""
    initials = [name[:1].upper() for name in sorted(names - {"solid", "one_way"})]
    wanted = [letter for letter in initials if letter and letter in _SPARE_LETTERS]
    used = {letter.upper() for letter in taken}
    others = (chr(code) for code in range(0xC0, 0x530) if is_legend_letter(chr(code)))
    return next(c for c in (*wanted, *_SPARE_LETTERS, *others) if c.isupper() and c not in used)


def is_legend_letter(mark: str) -> bool:
    """Its other case stands for the collider over it, so it must have exactly one."""
    other = mark.swapcase()
    return len(mark) == len(other) == 1 and other != mark == other.swapcase() and mark not in "Xx"


def side_by_side(panels: Iterable[list[str]]) -> str:
    panels = list(panels)
    widths = [max(map(len, panel)) for panel in panels]
    rows = zip_longest(*panels, fillvalue="")
    return "\n".join("    ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def titled(panels: Mapping[str, list[str]]) -> str:
    """The panels side by side, each under its title."""
    return side_by_side([title, *rows] for title, rows in panels.items())


def code_for(value: object) -> str:
    """Python source for an argument. A function is written as its name."""
    if isinstance(value, Rules):
        defaults = {name: p.default for name, p in inspect.signature(Rules).parameters.items()}
        defaults["step_down"] = value.step_up
        options = (name for name, default in defaults.items() if getattr(value, name) != default)
        return f"Rules({', '.join(f'{name}={getattr(value, name)}' for name in options)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {code_for(item)}" for key, item in value.items()) + "}"
    if callable(value):
        name = str(getattr(value, "__name__", ""))
        return name if name.isidentifier() else "rule"
    return repr(value)
