"""Figures of `Field.path` and `Field.flow`."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize

from pixcol import Field, Flow, World
from pixcol._base.errors import counted
from pixcol._base.rects import box_of, join
from pixcol._base.types import Point, PointArray, PointLike, Points, Rect
from pixcol._core import MAX_COORDINATE, to_point, to_points
from pixcol._draw import canvas as colors
from pixcol._draw.background import BackgroundLike, to_background
from pixcol._draw.figures import draw_place, draw_walk, region_to_draw
from pixcol.viz._axes import Panel, field_of, legend_arrow, panels, terrain_panel

_ARROWS_ACROSS = 40
# The darkest greens would hide the arrows, and the palest would look like positions with no way.
_DISTANCE_COLORS = ListedColormap(colormaps["Greens_r"](np.linspace(0.3, 0.8, 12)))


def describe_path(waypoints: PointArray | None, start: Point, goal: Point) -> str:
    """Say in one line how long a path is, or that it does not reach the goal."""
    if waypoints is None:
        return f"No path from {start} to {goal}"
    length, legs = np.hypot(*np.diff(waypoints, axis=0).T).sum(), len(waypoints) - 1
    size = f"{length:,.0f} pixels in {counted(legs, 'leg')}"
    if (end := tuple(waypoints[-1].tolist())) == goal:
        return f"A path of {size}"
    return f"No path to {goal}. The nearest is {end}, after {size}"


def path(
    field: Field | World,
    start: PointLike,
    goal: PointLike,
    *,
    nearest: bool = False,
    region: Rect | None = None,
    difference: bool = True,
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the result of `Field.path`: its legs, and the collider at each waypoint.

    Parameters
    ----------
    field : Field or World
        The level and the collider, from `level.field(collider)` or `world.field(collider)`. If it
        is a world itself, the collider is one pixel.
    start, goal : (x, y)
        Where the collider's origin starts and where it is heading, in pixels.
    nearest : bool, default False
        Whether to go as near as possible to a goal that cannot be reached.
    region : (x, y, width, height), optional
        The positions that the path may use, as in `Field.path`.
    difference : bool, default True
        Whether to shade the Minkowski difference: the positions where the collider does not fit.
    background : path, Pillow image or array, optional
        A picture of the level to draw behind it, as for `level`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on. Their title gives the path's length, if there is a path.

    Raises
    ------
    TypeError
        If `field` is neither a `Field` nor a `World`.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from pixcol import Level, Mask, viz
    >>> field = Level(Mask.box(4, 40).shift((50, 0))).field(Mask.box(8, 8))
    >>> ax = viz.path(field, (10, 30), (90, 30))
    >>> ax.get_title("left")
    'A path of 83 pixels in 3 legs'
    >>> plt.close()
    """
    first, last = to_point(start, "start"), to_point(goal, "goal")
    place, field = field, field_of(field)
    waypoints = field.path(first, last, nearest=nearest, region=region)
    visited = [first] if waypoints is None else [(x, y) for x, y in waypoints.tolist()]
    shown = region_to_draw(field, [*visited, last])
    panel = terrain_panel(ax, shown, place, difference, background)
    if waypoints is None:
        panel.fill(field.collider, colors.START, first, 0.85, "start")
    else:
        draw_walk(panel, field.collider, visited, visited[1:-1], "waypoint")
    if waypoints is None or visited[-1] != last:
        panel.dots(last, colors.CONTACT, "goal, not reached")
    title = describe_path(waypoints, first, last)
    if waypoints is None and (field.blocked(first) or field.blocked(last)):
        title += f": the {'start' if field.blocked(first) else 'goal'} is blocked"
    return panel.finish(title)


def flow(
    field: Field | World,
    goal: Points,
    *,
    within: float | None = None,
    region: Rect | None = None,
    difference: bool = True,
    background: BackgroundLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the result of `Field.flow`, with colours for distances and arrows for directions.

    A free position that is left blank has no way to a goal.

    Parameters
    ----------
    field : Field or World
        The level and the collider, from `level.field(collider)` or `world.field(collider)`. If it
        is a world itself, the collider is one pixel.
    goal : (x, y), or array_like of shape (N, 2)
        The position of the collider's origin at the goal, or at each of several, in pixels.
    within : float, optional
        The length of the longest way to find, in pixels.
    region : (x, y, width, height), optional
        The positions to cover, as in `Field.flow`.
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
    >>> level = Level(np.pad(np.ones((40, 4)), 30), outside="solid")
    >>> ax = viz.flow(level.field(Mask.box(8, 8)), (50, 50))
    >>> ax.get_title("left")
    'The ways to (50, 50)'
    >>> plt.close()
    """
    place, field = field, field_of(field)
    found = field.flow(goal, within=within, region=region)
    goals = to_points(goal, "goal")
    free_goals = goals[found.distance_many(goals) == 0]
    # Include what the collider covers, so that the walls that bound the flow are in view.
    left, top, width, height = found.region
    corners = [(left, top), (left + width - 1, top + height - 1)] if width else []
    shown = join(found.region, *(box_of(field.collider, at) for at in corners + goals.tolist()))
    if not len(free_goals):
        shown = region_to_draw(field, goals.tolist())
    (panel,) = panels(ax, shown, background=to_background(background, field.level))
    _draw_distances(panel, found)
    draw_place(panel, place, difference)
    _draw_directions(panel, found, shown)
    if len(free_goals):
        panel.dots(free_goals, colors.STOP, "goal", 9)
    if len(free_goals) < len(goals):
        panel.dots(goals[found.distance_many(goals) > 0], colors.CONTACT, "goal, not reachable")
    if len(goals) == 1:
        return panel.finish(f"The ways to {tuple(goals[0].tolist())}")
    return panel.finish(f"The ways to the nearest of {len(goals)} goals")


def _lattice(corner: Point, counts: Point, spacing: int) -> PointArray:
    """The centres of a grid of square cells, row by row."""
    centres = np.argwhere(np.ones(counts[::-1]))[:, ::-1] * spacing + spacing // 2
    return to_points((centres + corner).clip(-MAX_COORDINATE, MAX_COORDINATE), "positions")


def _draw_distances(panel: Panel, found: Flow) -> None:
    centres = _lattice(panel.corner, panel.cells, panel.factor)
    distances = np.ma.masked_invalid(found.distance_many(centres).reshape(panel.cells[::-1]))
    if distances.count():
        scale = ScalarMappable(Normalize(0, max(distances.max(), 1)), _DISTANCE_COLORS)
        panel.shade(distances, scale, "distance in pixels", panel.opacity)


def _draw_directions(panel: Panel, found: Flow, shown: Rect) -> None:
    left, top, width, height = shown
    spacing = max(math.ceil(max(width, 1.6 * height) / _ARROWS_ACROSS), 1)
    positions = _lattice((left, top), (width // spacing, height // spacing), spacing)
    directions = found.direction_many(positions)
    moving = directions.any(axis=1)
    if not moving.any():
        return
    arrows = directions[moving] / np.hypot(*directions[moving].T)[:, None]
    style: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1.6 / spacing}
    style |= {"pivot": "middle", "units": "inches", "width": 0.011, "headwidth": 4.5}
    panel.ax.quiver(*positions[moving].T, *arrows.T, color=colors.INK, **style)
    panel.add_artist("direction", legend_arrow(colors.INK))
