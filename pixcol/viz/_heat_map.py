"""The figure of where two rules disagree."""

from __future__ import annotations

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from PIL import Image

from pixcol._draw import canvas as colors
from pixcol._draw.background import BackgroundLike
from pixcol.testing import Comparison
from pixcol.viz._axes import Panel, terrain_panel

# From red to black. The yellows are left out, because a sensor is yellow.
_COUNT_COLORS = ListedColormap(colormaps["inferno_r"](np.linspace(0.38, 0.95, 64)))
_LEVEL_OPACITY = 0.4
_DOT_POINTS = 6.5  # a dot's diameter, in points of 1/72 inch


def heat_map(
    comparison: Comparison,
    *,
    difference: bool = True,
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the starting positions from which two rules give different results.

    The darker a position is, the more of the moves from it end differently. Where a pixel is too
    small to see, a dot marks the highest count among those near it. The level is drawn faintly.

    Parameters
    ----------
    comparison : Comparison
        The result of `pixcol.testing.compare`.
    difference : bool, default True
        Whether to shade the Minkowski difference: the positions where the collider does not fit.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    TypeError
        If `comparison` is not a `Comparison`.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import numpy as np
    >>> from pixcol import Level, Mask, Rules, viz
    >>> from pixcol.testing import compare
    >>> y, x = np.mgrid[:12, :24]
    >>> field = Level(y >= 11 - x // 4).field(Mask.box(2, 2))
    >>> ax = viz.heat_map(compare(field, Rules(), Rules(step_up=0), max_speed=1))
    >>> plt.close()
    """
    if not isinstance(comparison, Comparison):
        raise TypeError(
            "comparison must be a Comparison, from pixcol.testing.compare(field, first, second), "
            f"not {comparison!r:.80}"
        )
    (x, y), (height, width) = comparison.origin, comparison.counts.shape
    panel = terrain_panel(ax, (-x, -y, width, height), comparison.field, difference, background)
    paper = Image.new("RGB", panel.image.size, colors.PAPER)
    panel.image.paste(Image.blend(paper, panel.image, _LEVEL_OPACITY))
    for label, color in panel.legend.copy().items():
        panel.add_artist(label, Patch(facecolor=color, alpha=_LEVEL_OPACITY))
    if comparison.differing:
        _draw_counts(panel, comparison)
    return panel.finish(f"{comparison.differing:,} of {comparison.moves:,} moves end differently")


def _draw_counts(panel: Panel, comparison: Comparison) -> None:
    ax, counts = panel.ax, comparison.counts
    scale = Normalize(0.5, counts.max() + 0.5)
    # In a reduced picture, each cell shows the highest count among the positions that it covers.
    cells = np.ma.masked_equal(_squares(counts, panel.factor).max(axis=2), 0)
    bar = panel.shade(cells, ScalarMappable(scale, _COUNT_COLORS), "deltas that end differently")
    bar.locator = MaxNLocator(integer=True, min_n_ticks=1)

    box = ax.get_window_extent()
    screen_pixels = min(box.height / counts.shape[0], box.width / counts.shape[1])
    points_per_pixel = screen_pixels * 72 / ax.figure.dpi
    if points_per_pixel < _DOT_POINTS / 2:
        side = math.ceil(_DOT_POINTS / 2 / points_per_pixel)
        squares = _squares(counts, side)
        rows, columns = np.nonzero(squares.max(axis=2))
        down, across = np.divmod(squares[rows, columns].argmax(axis=1), side)
        rows, columns = rows * side + down, columns * side + across
        order = np.argsort(counts[rows, columns], kind="stable")  # The highest goes on top.
        rows, columns = rows[order], columns[order]
        xs, ys = columns - comparison.origin[0], rows - comparison.origin[1]
        values = counts[rows, columns]
        ax.scatter(xs, ys, _DOT_POINTS**2, values, cmap=_COUNT_COLORS, norm=scale, linewidths=0)


def _squares(counts: NDArray[np.int32], side: int) -> NDArray[np.int32]:
    """Cut `counts` into squares. The result is indexed by row, column, and place in the square."""
    padded = np.pad(counts, [(0, -length % side) for length in counts.shape])
    rows, columns = (length // side for length in padded.shape)
    return padded.reshape(rows, side, columns, side).swapaxes(1, 2).reshape(rows, columns, -1)
