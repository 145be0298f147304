"""Draws masks, levels and fields with Pillow, for the command line and for notebooks."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageColor, ImageDraw, ImageFont

from pixcol._base.types import Flags, Point, Rect, Vector
from pixcol._core import Field, sample
from pixcol._draw.background import Background
from pixcol._model.level import Level
from pixcol._model.mask import Mask

# Based on Okabe and Ito's palette for colour-blind readers. Every picture has the opaque background
# PAPER, so that it looks the same on light and dark pages.
PAPER = "#fbfaf6"
INK = "#22262e"
SOLID = "#414a5a"
DIFFERENCE = "#dedae6"  # a tint of the level's colour, since a blue band would look like water
SPRITE = "#bfe0f5"
PATH = "#0072b2"
START = "#009e73"
STOP = "#e69f00"
CONTACT = "#d55e00"
ONE_WAY = "#cc79a7"
MOVING = "#76809a"
AREA = "#b9a7e8"
GROUPS = (AREA, "#12b5cb", "#e0359a", "#6f9a1f", "#5a3fd0", "#d4b800")
SENSORS = ("#f0e442", "#56b4e9", "#8ccfb8", "#f3c79a")
BODY = "#b5763a"
REACHED = "#cdeadf"
TRAP = "#f2a58a"
FAINT = "#9aa1ad"

Shape: TypeAlias = Mask | Level | Field

ARROW_LENGTH = 32  # in image pixels
_MARGIN = 14
_OVER_A_BACKGROUND = 0.4  # the opacity of a layer, so that the picture shows through it
# Pale colours would then be lost against a sky, so these take their place.
_STRONGER = {REACHED: "#00b050", TRAP: "#e8200c", SPRITE: "#1030ff", DIFFERENCE: "#9070d0"}


class Layer(NamedTuple):
    """A shape to paint in one colour, with its label in the legend."""

    label: str
    shape: Shape
    color: str
    position: Point = (0, 0)
    alpha: float = 1

    def over(self, background: Background | None) -> Layer:
        """How it is drawn if there is a background."""
        if background is None:
            return self
        color = _STRONGER.get(self.color, self.color)
        return self._replace(color=color, alpha=min(self.alpha, _OVER_A_BACKGROUND))


class Palette(dict[str, str]):
    """Gives each group of things a colour of its own, which it keeps from frame to frame."""

    def layer(self, label: str, shape: Shape, position: Point, alpha: float = 1) -> Layer:
        unused = (color for color in GROUPS if color not in self.values())
        if color := self.get(label) or next(unused, None):
            return Layer(label, shape, self.setdefault(label, color), position, alpha)
        return Layer("others", shape, FAINT, position, alpha)


class Canvas:
    """An image of a region of the level, enlarged or reduced by a whole number to fit `size`.

    The region is divided into cells of `factor` by `factor` level pixels, and each cell is drawn
    as `zoom` by `zoom` image pixels. A cell is painted if any of its level pixels is, so thin
    walls stay visible. The methods take points in the level's coordinates. What is drawn with a
    `label` gets an entry in `legend`.
    """

    def __init__(
        self,
        region: Rect,
        size: Point = (960, 640),
        max_zoom: int = 16,
        background: Background | None = None,
    ) -> None:
        self.corner = region[:2]
        width, height = max(region[2], 1), max(region[3], 1)
        self.factor = max(math.ceil(width / size[0]), math.ceil(height / size[1]))
        self.zoom = max(1, min(size[0] // width, size[1] // height, max_zoom))
        self.cells = math.ceil(width / self.factor), math.ceil(height / self.factor)
        self.image = Image.new("RGB", (self.cells[0] * self.zoom, self.cells[1] * self.zoom), PAPER)
        self._pen = ImageDraw.Draw(self.image)
        self.legend: dict[str, str] = {}
        self._background = background
        self.opacity = _OVER_A_BACKGROUND if background else 1
        if background:
            covered = *self.corner, self.cells[0] * self.factor, self.cells[1] * self.factor
            picture = background.crop(covered, self.image.size)
            self.image.paste(picture, mask=picture)

    def fill(
        self, shape: Shape, color: str, position: Point = (0, 0), alpha: float = 1, label: str = ""
    ) -> None:
        """Paint the cells that `shape` covers at `position`. For a field, the blocked ones."""
        corner = self.corner[0] - position[0], self.corner[1] - position[1]
        self._paint(sample(shape, corner, self.cells, self.factor), color, alpha)
        self._note(label, color)

    def paint(self, layers: Iterable[Layer], opaque: bool = False) -> None:
        """Paint layers from back to front. A background shows through, unless they are `opaque`."""
        for layer in layers:
            label, shape, color, position, alpha = layer if opaque else layer.over(self._background)
            self.fill(shape, color, position, alpha, label)

    def points(self, points: ArrayLike, color: str, label: str = "") -> None:
        """Paint the cell of each point."""
        columns, rows = ((np.reshape(points, (-1, 2)) - self.corner) // self.factor).astype(int).T
        inside = (columns >= 0) & (columns < self.cells[0]) & (rows >= 0) & (rows < self.cells[1])
        cells = np.zeros(self.cells[::-1], bool)
        cells[rows[inside], columns[inside]] = True
        self._paint(cells, color)
        self._note(label, color)

    def path(self, points: ArrayLike, color: str, label: str = "", width: int = 2) -> None:
        """Join the points with a line that is `width` image pixels wide at any zoom."""
        centres = [*map(self._centre, np.reshape(points, (-1, 2)).tolist())]
        self._pen.line([centres[0], *centres], color, width)
        self._note(label, color)

    def dotted(self, start: Point, end: Point, color: str, label: str) -> None:
        """Draw dots along the part of a line that can be in view."""
        length = math.dist(start, end)
        along = np.arange(0, min(length, 2 * max(self.cells) * self.factor), 3 * self.factor)[1:]
        self.points(np.outer(along, np.subtract(end, start)) / length + start + 0.5, color, label)

    def ring(self, point: Point, color: str, label: str = "") -> None:
        """Paint a point and circle it, so that it is easy to see at any zoom."""
        self.points([point], color, label)
        self._pen.circle(self._centre(point), self.zoom + 6, outline=color, width=3)

    def grid(self) -> None:
        """Draw faint lines between the cells. They need a zoom of about 6 to be readable."""
        lines = np.zeros(self.image.size[::-1], np.uint8)
        lines[self.zoom :: self.zoom] = lines[:, self.zoom :: self.zoom] = 110
        self.image.paste(ImageColor.getrgb(FAINT), mask=Image.fromarray(lines))

    def arrow(self, point: Point, direction: Vector, label: str) -> None:
        """Draw an arrow along the unit vector `direction`, which ends at the ring round `point`.

        So a normal lies inside the surface, and does not cover the collider.
        """
        (x, y), (dx, dy) = self._centre(point), direction
        # Each corner is given by its distances behind the tip and to the side.
        half = [(0, 0), (13, 8), (13, 2.5), (ARROW_LENGTH, 2.5)]
        corners = [*half, *((back, -side) for back, side in half[::-1])]
        x, y = x - (self.zoom + 7) * dx, y - (self.zoom + 7) * dy
        outline = [(x - back * dx + side * dy, y - back * dy - side * dx) for back, side in corners]
        self._pen.polygon(outline, PAPER, INK)
        self._note(f"{label} (arrow)", PAPER)

    def _note(self, label: str, color: str) -> None:
        if label:
            self.legend[label] = color

    def _centre(self, point: Point) -> tuple[float, float]:
        x, y = ((point[i] - self.corner[i]) // self.factor for i in (0, 1))
        return (x + 0.5) * self.zoom, (y + 0.5) * self.zoom

    def _paint(self, cells: Flags, color: str, alpha: float = 1) -> None:
        if not cells.any():
            return
        opacity = Image.fromarray(cells * np.uint8(255 * alpha))
        zoomed = opacity.resize(self.image.size, Image.Resampling.NEAREST)
        self.image.paste(ImageColor.getrgb(color), mask=zoomed)


def figure(canvas: Canvas, title: str) -> Image.Image:
    """Add a title above the canvas, and its legend below it."""
    heading, font = ImageFont.load_default(16), ImageFont.load_default(13)
    legend = {" ".join(label.split())[:60]: color for label, color in canvas.legend.items()}
    if canvas.factor > 1:
        title += f" (reduced 1:{canvas.factor})"
    widths = [round(font.getlength(label)) + 34 for label in legend]
    width = max(canvas.image.width, round(heading.getlength(title)), *widths)
    top = _MARGIN + 26
    x, y, places = 0, top + canvas.image.height + 10, []
    for entry in widths:
        x, y = (0, y + 20) if x + entry > width + 16 else (x, y)
        places.append((_MARGIN + x, y))
        x += entry
    image = Image.new("RGB", (width + 2 * _MARGIN, y + (26 if legend else 4)), PAPER)
    image.paste(canvas.image, (_MARGIN, top))
    pen = ImageDraw.Draw(image)
    frame = _MARGIN - 1, top - 1, _MARGIN + canvas.image.width, top + canvas.image.height
    pen.rectangle(frame, outline=FAINT)
    pen.text((_MARGIN, _MARGIN - 2), title, INK, heading)
    for (x, y), (label, color) in zip(places, legend.items(), strict=True):
        pen.rectangle((x, y + 2, x + 12, y + 14), color, INK if color == PAPER else None)
        pen.text((x + 18, y), label, INK, font)
    return image


def stack(images: Sequence[Image.Image]) -> Image.Image:
    """Join images from top to bottom."""
    size = max(image.width for image in images), sum(image.height for image in images)
    whole, y = Image.new("RGB", size, PAPER), 0
    for image in images:
        whole.paste(image, (0, y))
        y += image.height
    return whole


def png_bytes(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
