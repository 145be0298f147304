"""Figures, animations and an explorer for notebooks. It needs the extra `notebook`.

Each figure draws on `ax`, or on new axes, and returns the axes. Their coordinates are the level's.
"""

try:
    from pixcol.viz._animations import Animation, animate_path, animate_replay, animate_sweep
    from pixcol.viz._explorer import Explorer
    from pixcol.viz._motion import heat_map, move, rays, sweep, trajectory, two_spaces
    from pixcol.viz._shapes import collision_tiles, construction, overlap, passes
except ModuleNotFoundError as error:
    raise ImportError(
        f"pixcol.viz needs {error.name}: install pixcol's extra 'notebook', or "
        "pip install matplotlib anywidget"
    ) from error

__all__ = [
    "Animation",
    "Explorer",
    "animate_path",
    "animate_replay",
    "animate_sweep",
    "collision_tiles",
    "construction",
    "heat_map",
    "move",
    "overlap",
    "passes",
    "rays",
    "sweep",
    "trajectory",
    "two_spaces",
]
