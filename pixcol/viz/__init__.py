"""Figures, animations and interactive widgets, for notebooks. Needs pixcol's `notebook` extra.

Each figure function draws on the matplotlib axes `ax`, or on a new figure, and returns the axes.
(`decisions` always makes a new figure.) The axes use the level's coordinates, in pixels with y
pointing down, so you can plot over them.

That holds whatever a field's `down` is. If your y points up, call `ax.invert_yaxis()`.
A notebook shows the figure by itself. In a script, call `plt.show()` or `ax.figure.savefig(path)`.
"""

try:
    from pixcol.viz._animations import (
        Animation,
        animate_path,
        animate_replay,
        animate_route,
        animate_sweep,
    )
    from pixcol.viz._decisions import decisions
    from pixcol.viz._explorer import Explorer
    from pixcol.viz._heat_map import heat_map
    from pixcol.viz._motion import level, move, rays, sweep, trajectory, two_spaces
    from pixcol.viz._paths import flow, path
    from pixcol.viz._reach import reach, reach_difference, route
    from pixcol.viz._shapes import collision_tiles, construction, overlap, passes
    from pixcol.viz._workbench.widget import Workbench
except ModuleNotFoundError as error:
    raise ImportError(
        f"pixcol.viz needs {error.name}: install pixcol's extra 'notebook', or "
        "pip install matplotlib anywidget"
    ) from error

__all__ = [
    "Animation",
    "Explorer",
    "Workbench",
    "animate_path",
    "animate_replay",
    "animate_route",
    "animate_sweep",
    "collision_tiles",
    "construction",
    "decisions",
    "flow",
    "heat_map",
    "level",
    "move",
    "overlap",
    "passes",
    "path",
    "rays",
    "reach",
    "reach_difference",
    "route",
    "sweep",
    "trajectory",
    "two_spaces",
]
