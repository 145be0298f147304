"""A Canvas on matplotlib's axes, which all the figures draw on.

The centre of the level's pixel (x, y) is at (x, y) in the axes' data coordinates.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike
from PIL import Image

from pixcol import Field, World
from pixcol._base.types import Point, Points, Rect, Vector
from pixcol._core import to_points
from pixcol._draw import canvas as colors
from pixcol._draw.background import Background, BackgroundLike, to_background
from pixcol._draw.canvas import Canvas
from pixcol._draw.figures import Place, draw_place, level_of

_FIGURE_WIDTH_INCHES = 7.5


class Panel(Canvas):
    """Pixels are painted as on any canvas, but lines and markers are matplotlib's."""

    def __init__(self, ax: Axes, region: Rect, background: Background | None) -> None:
        # Keep the canvas smaller than the axes are on the screen. Otherwise matplotlib would shrink
        # it by skipping pixels, and a thin wall could vanish.
        width, height = (max(int(side * 0.9), 8) for side in ax.get_window_extent().size)
        super().__init__(region, (width, height), max_zoom=1, background=background)
        self.ax, self._artists = ax, dict[str, Artist]()

    def add_artist(self, label: str, artist: Artist) -> None:
        """Have the legend show this, in place of a patch of colour."""
        self.legend[label], self._artists[label] = "", artist

    def plot(self, points: ArrayLike, color: str, label: str, **style: Any) -> None:
        self.add_artist(label, *self.ax.plot(*np.reshape(points, (-1, 2)).T, color=color, **style))

    def path(self, points: ArrayLike, color: str, label: str = "", width: int = 2) -> None:
        self.plot(points, color, label, linewidth=0.8 * width)

    def dotted(self, start: Point, end: Point, color: str, label: str) -> None:
        self.plot([start, end], color, label, linestyle=":")

    def dots(self, points: ArrayLike, color: str, label: str, size: float = 6) -> None:
        edge = {"markeredgecolor": "white", "markeredgewidth": 0.8}
        self.plot(points, color, label, linestyle="none", marker="o", markersize=size, **edge)

    def ring(self, point: Point, color: str, label: str = "") -> None:
        self.points([point], color)
        style = {"marker": "o", "markersize": 13, "fillstyle": "none", "markeredgewidth": 2}
        self.plot(point, color, label, linestyle="none", **style)

    def arrow(self, point: Point, direction: Vector, label: str) -> None:
        tail = -30 * direction[0], 30 * direction[1]
        style = {"facecolor": colors.PAPER, "edgecolor": colors.INK, "linewidth": 0.7}
        shape = {"arrowstyle": "simple", "mutation_scale": 16, "shrinkA": 0, "shrinkB": 7}
        self.ax.annotate("", point, tail, textcoords="offset points", arrowprops=shape | style)
        self.add_artist(label, legend_arrow(colors.INK, markerfacecolor=colors.PAPER))

    def shade(self, values: Any, scale: ScalarMappable, label: str, opacity: float = 1) -> Colorbar:
        """Colour each cell by its value in a masked array, and add a colour bar."""
        picture = Image.fromarray(scale.to_rgba(values, alpha=opacity, bytes=True))
        self.image.paste(picture, mask=picture)
        bar = self.ax.figure.colorbar(scale, cax=self.ax.inset_axes((1.02, 0, 0.025, 1)))
        bar.ax.tick_params(labelsize=8)
        bar.set_label(label, fontsize=8)
        return bar

    def finish(self, title: str, columns: int = 4) -> Axes:
        """Put the canvas on the axes, and add the title and a legend with `columns` columns."""
        ax, (left, top) = self.ax, np.subtract(self.corner, 0.5)
        right, bottom = left + self.cells[0] * self.factor, top + self.cells[1] * self.factor
        ax.imshow(self.image, extent=(left, right, bottom, top), interpolation="nearest", zorder=0)
        ax.set(xlim=(left, right), ylim=(bottom, top))
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        ax.tick_params(labelsize=8)
        title += f" (reduced 1:{self.factor})" if self.factor > 1 else ""
        ax.set_title(title, loc="left", fontsize=10, parse_math=False, wrap=True)
        entries = {
            label: self._artists.get(label) or Patch(color=color)
            for label, color in self.legend.items()
            if label
        }
        below = offset_copy(ax.transAxes, ax.figure, y=-20, units="points")  # type: ignore[arg-type]
        place = {"loc": "upper left", "bbox_to_anchor": (0, 0), "bbox_transform": below}
        spacing = {"handlelength": 1.4, "columnspacing": 1.2, "borderaxespad": 0, "borderpad": 0}
        add_legend(ax, entries, ncols=columns, **place, **spacing)
        return ax


def add_legend(parent: Axes | Figure, entries: Mapping[str, Artist], **style: Any) -> None:
    legend = parent.legend([*entries.values()], [*entries], fontsize=8, frameon=False, **style)
    for text in legend.get_texts():
        text.set_parse_math(False)  # A "$" in a sensor's name must not start a formula.


def legend_arrow(color: str, **style: Any) -> Artist:
    return Line2D([], [], color=color, marker=">", markevery=[-1], **style)


def panels(
    ax: Axes | Sequence[Axes] | None, *regions: Rect, background: Background | None = None
) -> list[Panel]:
    """Return a panel for each region: on the axes `ax`, or side by side on a new figure."""
    if ax is None:
        aspect_ratios = [
            np.clip(max(width, 1) / max(height, 1), 0.5, 5) for _, _, width, height in regions
        ]
        height = min(_FIGURE_WIDTH_INCHES / sum(aspect_ratios), 3.6)
        size = max(height * sum(aspect_ratios) + 0.5 * len(regions), 6), height + 1.3
        _, ax = plt.subplots(
            1, len(regions), figsize=size, width_ratios=aspect_ratios, layout="compressed"
        )
    axes = list(np.ravel(np.array(ax, object)))
    if len(axes) != len(regions) or not all(isinstance(one, Axes) for one in axes):
        raise ValueError(f"ax must be {len(regions)} of matplotlib's Axes, not {ax!r:.80}")
    return [Panel(one, region, background) for one, region in zip(axes, regions, strict=True)]


def terrain_panel(
    ax: Axes | None, region: Rect, place: Place, difference: bool, background: BackgroundLike | None
) -> Panel:
    """One panel, with the user's background and the level on it."""
    (panel,) = panels(ax, region, background=to_background(background, level_of(place)))
    draw_place(panel, place, difference)
    return panel


def field_of(place: Field | World) -> Field:
    """Check a figure's `field` argument. In a world, what moves is one pixel."""
    if isinstance(place, World):
        return place.field([[1]])
    if not isinstance(place, Field):
        raise TypeError(
            f"field must be a Field, from level.field(collider), or a World, not {place!r:.80}"
        )
    return place


def path_of(positions: Points) -> list[Point]:
    """Check a figure's `positions` argument."""
    if not (path := [(x, y) for x, y in to_points(positions, "positions").tolist()]):
        raise ValueError("positions must hold at least one point")
    return path
