"""The matplotlib plumbing that the figures share: axes, legends, and a Canvas as the background.

The centre of the level's pixel (x, y) is at (x, y) in the axes' data coordinates.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from pixcol import Field, World
from pixcol._base.types import Point, Rect, Vector
from pixcol._draw import canvas as colors
from pixcol._draw.background import Background, BackgroundLike, to_background
from pixcol._draw.canvas import Canvas
from pixcol._draw.figures import Place, level_of, terrain

_FIGURE_WIDTH_INCHES = 7.5


class Panel:
    """One set of axes that shows a region of the level.

    Paint pixels on `canvas`, and add their colours to `legend`. Draw lines and markers with the
    methods, which add their own legend entries. Then call `finish`.
    """

    def __init__(self, ax: Axes, region: Rect, background: Background | None) -> None:
        self.ax = ax
        screen_box = ax.get_window_extent()
        # Keep the canvas smaller than the axes are on the screen. Otherwise matplotlib would shrink
        # it by skipping pixels, and a thin wall could vanish.
        size = max(int(screen_box.width * 0.9), 8), max(int(screen_box.height * 0.9), 8)
        self.canvas = Canvas(region, size, max_zoom=1, background=background)
        self.legend: dict[str, str | Artist] = {}

    def line(self, points: Any, label: str, color: str, **style: Any) -> None:
        xs, ys = np.reshape(points, (-1, 2)).T
        style.setdefault("linewidth", 1.6)
        (self.legend[label],) = self.ax.plot(xs, ys, color=color, **style)

    def mark(self, points: Any, label: str, color: str, size: float = 6) -> None:
        """Draw a dot at each point."""
        style = {
            "marker": "o",
            "markersize": size,
            "markeredgecolor": "white",
            "markeredgewidth": 0.8,
        }
        self.line(points, label, color, linestyle="none", **style)

    def ring(self, points: Any, label: str) -> None:
        """Colour each pixel and circle it, so that it can be found at any scale."""
        self.canvas.points(points, colors.CONTACT)
        style = {"marker": "o", "markersize": 13, "fillstyle": "none", "markeredgewidth": 2}
        self.line(points, label, colors.CONTACT, linestyle="none", **style)

    def arrow(self, point: Point, direction: Vector, label: str) -> None:
        """Draw an arrow along the unit vector `direction`, which ends at the ring round `point`.

        So a normal lies inside the surface, and does not cover the collider.
        """
        tail = -30 * direction[0], 30 * direction[1]
        style: dict[str, Any] = {
            "facecolor": colors.PAPER,
            "edgecolor": colors.INK,
            "linewidth": 0.7,
        }
        shape = {"arrowstyle": "simple", "mutation_scale": 16, "shrinkA": 0, "shrinkB": 7}
        self.ax.annotate("", point, tail, textcoords="offset points", arrowprops=shape | style)
        self.legend[label] = Line2D(
            [], [], color=colors.INK, marker=">", markerfacecolor=colors.PAPER, markevery=[-1]
        )

    def finish(self, title: str, columns: int = 4) -> Axes:
        """Put the canvas on the axes, and add the title and a legend with `columns` columns."""
        canvas, ax = self.canvas, self.ax
        left, top = np.subtract(canvas.corner, 0.5)
        right, bottom = np.multiply(canvas.cells, canvas.factor) + np.array([left, top])
        ax.imshow(
            canvas.image, extent=(left, right, bottom, top), interpolation="nearest", zorder=0
        )
        ax.set(xlim=(left, right), ylim=(bottom, top))
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        ax.tick_params(labelsize=8)
        title += f" (reduced 1:{canvas.factor})" if canvas.factor > 1 else ""
        ax.set_title(title, loc="left", fontsize=10, parse_math=False)
        add_legend(ax, self.legend, columns)
        return ax


def add_legend(ax: Axes, entries: Mapping[str, str | Artist], columns: int) -> None:
    """Add a legend below the axes. `entries` maps each label to a colour or to a drawn artist."""
    if not entries:
        return
    handles = [
        Patch(color=entry) if isinstance(entry, str) else entry for entry in entries.values()
    ]
    figure: Any = ax.get_figure()
    legend = ax.legend(
        handles,
        entries,
        ncols=columns,
        fontsize=8,
        frameon=False,
        handlelength=1.4,
        columnspacing=1.2,
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=offset_copy(ax.transAxes, figure, y=-20, units="points"),
        borderaxespad=0,
        borderpad=0,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)  # A "$" in a sensor's name must not start a formula.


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
    panel.legend |= terrain(panel.canvas, place, difference)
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
