"""Figures of sweeps, moves and paths through a field."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from pixcol import Field, Level, Rules, World
from pixcol._base.checks import integer
from pixcol._base.errors import counted
from pixcol._base.rects import box_of, grow, join
from pixcol._base.types import PointLike, Points, Rule
from pixcol._core import to_point
from pixcol._draw import canvas as colors
from pixcol._draw import figures
from pixcol._draw.background import BackgroundLike, to_background
from pixcol.testing import explain_move
from pixcol.viz._axes import field_of, panels, path_of, terrain_panel

DEFAULT_RULE = Rules()


def level(
    place: Level | World, *, background: BackgroundLike | None = None, ax: Axes | None = None
) -> Axes:
    """Plot a level, or a world with its members where they are now.

    Parameters
    ----------
    place : Level or World
        What to draw.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, such as Tiled and LDtk export. Its top left is put
        at the level's. If it has the level's proportions, it is scaled to cover the level. An array
        must be of `uint8`. The level's layers are then drawn so that the picture shows through.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    TypeError
        If `place` is neither a `Level` nor a `World`, or `background` is no picture.
    OSError, ValueError
        If the background's file cannot be read.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from PIL import Image
    >>> from pixcol import Level, Mask, viz
    >>> level = Level(Mask.from_text("....\\n####"))
    >>> viz.level(level, background=Image.new("RGB", (4, 2), "skyblue")).get_title("left")
    'Level 4x2'
    >>> plt.close()
    """
    if not isinstance(place, Level | World):
        raise TypeError(f"place must be a Level or a World, not {place!r:.80}")
    panel = terrain_panel(ax, figures.extent(place), place, False, background)
    return panel.finish(figures.name_of(place))


def sweep(
    field: Field | World,
    start: PointLike,
    end: PointLike,
    *,
    difference: bool = True,
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a sweep: its path, the collider at both ends, the pixel hit and the normal.

    Parameters
    ----------
    field : Field or World
        The level and the collider, from `level.field(collider)` or `world.field(collider)`. If it
        is a world itself, the collider is one pixel.
    start, end : (x, y)
        Where the collider's origin starts and where it is heading, in pixels.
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
        If `field` is neither a `Field` nor a `World`.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import numpy as np
    >>> from pixcol import Level, Mask, viz
    >>> y, x = np.mgrid[:24, :60]
    >>> field = Level(y >= 20).field(Mask.box(4, 4))
    >>> ax = viz.sweep(field, (10, 0), (10, 30))
    >>> ax.get_title("left")
    'Stopped at (10, 16) after 16 steps'
    >>> plt.close()
    """
    first, last = to_point(start, "start"), to_point(end, "end")
    place, field = field, field_of(field)
    result = field.sweep(first, last)
    region = figures.region_to_draw(field, [first, result.position])
    panel = terrain_panel(ax, region, place, difference, background)
    figures.draw_sweep(panel, field, first, last)
    if result.start_blocked:
        return panel.finish(f"Blocked at the start, {first}")
    verb = "Stopped at" if result.hit else "Reached"
    return panel.finish(f"{verb} {result.position} after {counted(result.steps, 'step')}")


def two_spaces(
    field: Field | World,
    start: PointLike,
    end: PointLike,
    *,
    background: BackgroundLike | None = None,
    ax: Sequence[Axes] | None = None,
) -> list[Axes]:
    """Plot one sweep in two ways, to show why a field is fast.

    The left panel shows the collider hitting the level. The right panel shows the same sweep as a
    ray, which hits the Minkowski difference of the level and the collider.

    Parameters
    ----------
    field : Field or World
        The level and the collider, from `level.field(collider)` or `world.field(collider)`. If it
        is a world itself, the collider is one pixel.
    start, end : (x, y)
        Where the collider's origin starts and where it is heading, in pixels.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.
    ax : sequence of two matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    list of matplotlib.axes.Axes
        The two panels, from left to right.

    Raises
    ------
    TypeError
        If `field` is neither a `Field` nor a `World`.
    ValueError
        If `ax` does not hold exactly two axes.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import numpy as np
    >>> from pixcol import Level, Mask, viz
    >>> y, x = np.mgrid[:24, :60]
    >>> field = Level(y >= 20).field(Mask.box(4, 4))
    >>> level_ax, difference_ax = viz.two_spaces(field, (5, 0), (50, 30))
    >>> plt.close()
    """
    first, last = to_point(start, "start"), to_point(end, "end")
    place, field = field, field_of(field)
    result = field.sweep(first, last)
    region = figures.region_to_draw(field, [first, result.position])
    shape, point = panels(ax, region, region, background=to_background(background, field.level))
    figures.draw_place(shape, place)
    figures.draw_ends(shape, field.collider, first, result.position)
    figures.draw_hit(shape, field, result)
    point.fill(field, colors.DIFFERENCE, label="Minkowski difference")
    figures.draw_ray(point, field, first, last, "ray")
    point.dots(first, colors.START, "start")
    point.dots(result.position, colors.STOP, "stop")
    return [
        shape.finish("A shape meets the level...", 3),
        point.finish("...where a point meets the difference", 3),
    ]


def move(
    field: Field | World,
    position: PointLike,
    delta: PointLike,
    *,
    rule: Rule = DEFAULT_RULE,
    difference: bool = True,
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a move: its path, the collider at both ends, and the last pixel that blocked a step.

    Parameters
    ----------
    field : Field or World
        The level and the collider, from `level.field(collider)` or `world.field(collider)`. If it
        is a world itself, the collider is one pixel.
    position : (x, y)
        Where the collider's origin starts, in pixels.
    delta : (x, y)
        How far to move, in pixels.
    rule : Rule, default Rules()
        Decides what each one-pixel step does, as in `Field.move`.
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
        If `field` is neither a `Field` nor a `World`.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import numpy as np
    >>> from pixcol import Level, Mask, viz
    >>> y, x = np.mgrid[:24, :60]
    >>> field = Level(y >= 20).field(Mask.box(4, 4))
    >>> ax = viz.move(field, (5, 10), (30, 12))  # The box lands, and slides along the floor.
    >>> plt.close()
    """
    place, field = field, field_of(field)
    explanation = explain_move(field, position, delta, rule=rule)
    region = figures.region_to_draw(field, explanation.path)
    panel = terrain_panel(ax, region, place, difference, background)
    figures.draw_walk(panel, field.collider, explanation.path)
    for step in reversed(explanation.steps):
        if step.blocked_by:
            panel.ring(step.blocked_by, colors.CONTACT, "last pixel in the way")
            panel.arrow(step.blocked_by, (-step.direction[0], -step.direction[1]), "normal")
            break
    return panel.finish(f"A move by {explanation.delta} {explanation._ending()}")


def trajectory(
    field: Field | World,
    positions: Points,
    *,
    every: int = 8,
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a collider's path over many frames of a game.

    The positions are drawn as they are given. They are not checked for collisions.

    Parameters
    ----------
    field : Field or World
        The level and the collider, from `level.field(collider)` or `world.field(collider)`. If it
        is a world itself, the collider is one pixel.
    positions : array_like, shape (N, 2)
        The position of the collider's origin in each frame, in pixels.
    every : int, default 8
        The number of frames between the faint copies of the collider drawn along the path.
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
        If `field` is neither a `Field` nor a `World`.
    ValueError
        If `positions` is empty, or `every` is less than 1.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import numpy as np
    >>> from pixcol import Level, Mask, viz
    >>> y, x = np.mgrid[:24, :60]
    >>> field = Level(y >= 20).field(Mask.box(4, 4))
    >>> jump = [(5 + 3 * frame, (frame - 8) ** 2 // 4) for frame in range(17)]
    >>> ax = viz.trajectory(field, jump, every=4)
    >>> ax.get_title("left")
    '17 frames'
    >>> plt.close()
    """
    path, every = path_of(positions), integer(every, "every", 1, 1 << 30)
    place, field = field, field_of(field)
    panel = terrain_panel(ax, figures.region_to_draw(field, path), place, False, background)
    figures.draw_walk(
        panel, field.collider, path, path[::every], f"every {counted(every, 'frame')}"
    )
    panel.ax.lines[-1].set(linewidth=0.8, marker=".", markersize=3)  # a dot for each frame
    return panel.finish(counted(len(path), "frame"), 5)


def rays(
    place: Level | World | Field,
    start: PointLike,
    *,
    count: int = 72,
    reach: int = 100,
    difference: bool = True,
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot rays that fan out from one point in all directions, and mark where they hit.

    Parameters
    ----------
    place : Level, World or Field
        With a level or a world, each ray is one pixel wide. With a field, each ray is a sweep of
        the field's collider.
    start : (x, y)
        Where the rays start, in pixels.
    count : int, default 72
        The number of rays, from 1 to 100,000. They are evenly spaced.
    reach : int, default 100
        The length of each ray in pixels, from 1 to 2^24.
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
        If `place` is not a `Level`, a `World` or a `Field`.
    ValueError
        If `count` or `reach` is out of range.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> import numpy as np
    >>> from pixcol import Level, viz
    >>> y, x = np.mgrid[:24, :60]
    >>> ax = viz.rays(Level(y >= 20), (30, 10), count=8, reach=20)
    >>> ax.get_title("left")
    '3 of 8 rays hit within 20 pixels'
    >>> plt.close()
    """
    if not isinstance(place, Level | World | Field):
        raise TypeError(f"place must be a Level or a Field, or a World, not {place!r:.80}")
    field = place if isinstance(place, Field) else place.field([[1]])
    centre = to_point(start, "start")
    angles = np.linspace(0, 2 * np.pi, integer(count, "count", 1, 100_000), endpoint=False)
    directions = np.stack([np.cos(angles), np.sin(angles)], 1)
    fan = field.sweep_many(
        centre, np.round(integer(reach, "reach", 1, 1 << 24) * directions) + centre
    )
    low, high = fan.position.min(axis=0).tolist(), fan.position.max(axis=0).tolist()
    region = grow(join(*(box_of(field.collider, (x, y)) for x, y in (low, high))), 8)
    panel = terrain_panel(ax, region, place, difference, background)
    lines = [np.array([centre, stop]) for stop in fan.position]
    drawn = LineCollection(lines, color=colors.PATH, linewidth=0.6)
    panel.add_artist("ray", panel.ax.add_collection(drawn))
    panel.dots(fan.position[fan.hit], colors.CONTACT, "hit", 4)
    panel.dots(centre, colors.START, "start", 8)
    return panel.finish(f"{fan.hit.sum()} of {count} rays hit within {reach} pixels", 5)
