"""Figures of masks: how a Minkowski difference is built, collision tiles, and overlaps."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from pixcol import Level, Mask, minkowski_difference
from pixcol._base.rects import box_of, grow, join
from pixcol._base.types import MaskLike, Point, PointLike
from pixcol._core import to_point
from pixcol._draw import canvas as colors
from pixcol._model.mask import to_mask
from pixcol._model.tiles import Tiles
from pixcol.viz._axes import panels

if TYPE_CHECKING:
    from pixcol.gpu import Passes


def construction(
    solid: MaskLike, collider: MaskLike, *, ax: Sequence[Axes] | None = None
) -> list[Axes]:
    """Plot, in three panels, how a Minkowski difference is built.

    The panels show the collider, the collider rotated by 180 degrees and stamped on a few solid
    pixels, and the difference that results from stamping it on every solid pixel.

    Parameters
    ----------
    solid : Mask
        The obstacle. Anything that `Mask()` accepts also works.
    collider : Mask
        The shape that moves. Anything that `Mask()` accepts also works.
    ax : sequence of three matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    list of matplotlib.axes.Axes
        The three panels, from left to right.

    Raises
    ------
    ValueError
        If `ax` does not hold exactly three axes.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from pixcol import Mask, viz
    >>> axes = viz.construction(Mask.disc(20), Mask.box(4, 6))
    >>> axes[0].get_title("left")
    '1. Take the collider'
    >>> plt.close()
    """
    shape, collider_mask = to_mask(solid, "solid"), to_mask(collider, "collider")
    difference = minkowski_difference(shape, collider_mask)
    mirrored = minkowski_difference([[1]], collider_mask)
    around_collider = grow(join(box_of(collider_mask), (0, 0, 1, 1)), 2)
    region = grow(join(box_of(difference), box_of(shape)), 2)
    first, second, third = panels(ax, around_collider, region, region)
    first.fill(collider_mask, colors.STOP, label="collider")
    first.dots((0, 0), colors.INK, "its origin")

    second.fill(shape, colors.SOLID, label="level")
    for point in (samples := _stamp_positions(shape, mirrored)):
        second.fill(mirrored, colors.STOP, point, 0.7, "turned collider")
    second.dots(samples, colors.INK, "a solid pixel")

    third.fill(difference, colors.DIFFERENCE, label="Minkowski difference")
    third.fill(shape, colors.SOLID, label="level")
    return [
        first.finish("1. Take the collider", 1),
        second.finish("2. Turn it half round, and\nstamp it on each solid pixel", 1),
        third.finish("3. The stamps cover wherever\nits origin cannot go", 1),
    ]


def _stamp_positions(shape: Mask, stamp: Mask) -> list[Point]:
    """Pick up to four pixels on the edge of `shape`, so far apart that their stamps do not meet."""
    points = np.argwhere(shape)[:, ::-1] - shape.origin
    chosen: list[Point] = []
    # Take the farthest pixel upwards, to the left, to the right, and to the upper right.
    for direction in [(-1, -9), (-9, 1), (9, 1), (9, -5)] if len(points) else []:
        x, y = points[np.argmax(points @ direction)].tolist()
        if not any(stamp.overlaps(stamp, (x - u, y - v)) for u, v in chosen):
            chosen.append((x, y))
    return chosen


def collision_tiles(
    tiles: Tiles | Level, collider: MaskLike, *, ax: Sequence[Axes] | None = None
) -> list[Axes]:
    """Plot a tile set beside its collision tiles.

    A collision tile is the Minkowski difference of a tile and the collider: the positions at which
    the collider would overlap that tile. `pixcol bake` writes such tiles to a file.

    Parameters
    ----------
    tiles : list of Mask, dict of int to Mask, or Level
        The tiles, which are labelled with their indices or keys. With a tile level, the figure
        shows the solid tiles that the level uses, as they were before any edit.
    collider : Mask
        The shape that moves. Anything that `Mask()` accepts also works.
    ax : sequence of two matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    list of matplotlib.axes.Axes
        The two panels, from left to right.

    Raises
    ------
    ValueError
        If there are no tiles, if the level is a bitmap and not made of tiles, or if `ax` does not
        hold exactly two axes.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import numpy as np
    >>> from pixcol import Mask, viz
    >>> block, slope = Mask.box(8, 8), Mask(np.tri(8))
    >>> tiles_ax, collision_ax = viz.collision_tiles([block, slope], Mask.box(4, 6))
    >>> plt.close()
    """
    source = _tiles_in_use(tiles) if isinstance(tiles, Level) else tiles
    numbered = dict(source.items() if isinstance(source, Mapping) else enumerate(source))
    masks = [Mask(to_mask(tile, "tiles"), origin=(0, 0)) for tile in numbered.values()]
    if not masks:
        raise ValueError("tiles must hold at least one tile")
    differences = [minkowski_difference(mask, collider) for mask in masks]
    left, top, width, height = grow(join(*map(box_of, masks + differences)), 2)
    columns = math.ceil(math.sqrt(len(masks)))
    region = left, top, columns * width, math.ceil(len(masks) / columns) * height
    left_panel, right_panel = panels(ax, region, region)
    for index, (number, mask) in enumerate(zip(numbered, masks, strict=True)):
        x, y = at = index % columns * width, index // columns * height
        left_panel.fill(Mask.box(mask.width, mask.height), colors.FAINT, at, alpha=0.25)
        right_panel.fill(differences[index], colors.DIFFERENCE, at, label="collision tile")
        for panel in (left_panel, right_panel):
            panel.fill(mask, colors.SOLID, at, label="tile")
            panel.ax.text(x + left, y + top, str(number), fontsize=8, va="top", color=colors.INK)
    axes = [left_panel.finish("Tiles"), right_panel.finish("Their collision tiles")]
    for one in axes:
        one.set(xticks=[], yticks=[])
    return axes


def _tiles_in_use(level: Level) -> dict[int, Mask]:
    """Return the level's tiles that are on its grid and have a solid pixel, by tile number."""
    level._require_tile_size()  # Raises ValueError if the level is a bitmap.
    slots, tiles, _ = level._tile_state()
    # A slot is 0 for an empty cell, and otherwise 1 + an index into `tiles`.
    used = (np.setdiff1d(slots, [0]) - 1).tolist()
    return {int(level._tile_numbers[index]): tiles[index] for index in used if tiles[index].count()}


def overlap(
    a: MaskLike, b: MaskLike, offset: PointLike = (0, 0), *, ax: Axes | None = None
) -> Axes:
    """Plot two masks, and highlight the pixels that they share.

    Parameters
    ----------
    a, b : Mask
        The two shapes. Anything that `Mask()` accepts also works.
    offset : (x, y), default (0, 0)
        The position of `b`'s origin, in pixels, when `a`'s origin is at (0, 0).
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from pixcol import Mask, viz
    >>> ax = viz.overlap(Mask.box(8, 8), Mask.box(8, 8), (5, 4))
    >>> ax.get_title("left")
    '12 pixels overlap'
    >>> plt.close()
    """
    first, second, at = to_mask(a, "a"), to_mask(b, "b"), to_point(offset, "offset")
    (panel,) = panels(ax, grow(join(box_of(first), box_of(second, at)), 2))
    shared = first.overlap_mask(second, at)
    panel.fill(first, colors.SPRITE, label="a")
    panel.fill(second, colors.STOP, at, label="b")
    panel.fill(shared, colors.SOLID, label="both")
    count = shared.count()
    return panel.finish("1 pixel overlaps" if count == 1 else f"{count:,} pixels overlap")


def passes(seen: Passes, *, ax: Sequence[Axes] | None = None) -> list[Axes]:
    """Plot the two drawing passes with which the GPU counts an overlap.

    The left panel shows the stencil buffer after the first sprite is drawn. The right panel adds
    the second sprite, coloured by whether each of its pixels passes the stencil test.

    Parameters
    ----------
    seen : Passes
        The result of `pixcol.gpu.OverlapTester.passes`.
    ax : sequence of two matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    list of matplotlib.axes.Axes
        The two panels, from left to right.

    Raises
    ------
    TypeError
        If `seen` is not a `Passes`.
    ValueError
        If `ax` does not hold exactly two axes.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from pixcol import Mask, viz
    >>> from pixcol.gpu import OverlapTester
    >>> with OverlapTester() as tester:
    ...     seen = tester.passes(Mask.disc(16), Mask.box(20, 4), (6, 6))
    >>> stencil_ax, passed_ax = viz.passes(seen)
    >>> plt.close()
    """
    from pixcol.gpu import Passes  # Only this figure needs the GPU module.

    if not isinstance(seen, Passes):
        raise TypeError(f"seen must be a Passes, from tester.passes(a, b), not {seen!r:.80}")
    stencil, passed = (Mask(array, origin=seen.origin) for array in (seen.stencil, seen.passed))
    first, second = panels(ax, *[grow(box_of(stencil), 2)] * 2)
    for panel in (first, second):
        panel.fill(stencil, colors.SPRITE, label="stencil is 1")
    second.fill(passed, colors.SOLID, label="B passes")
    second.fill(Mask(seen.failed, origin=seen.origin), colors.STOP, label="B fails")
    return [
        first.finish("1. A is drawn into the stencil"),
        second.finish(f"2. B is drawn against it: {seen.count:,} pass"),
    ]
