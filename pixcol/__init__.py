"""Pixel-perfect 2D collision detection and movement for games.

A `Mask` is a shape, and a `Level` is terrain. `level.field(mask)` gives a `Field`, which tests,
sweeps and moves that shape in that level. A `Body` adds a position and fractional speeds, and a
`World` adds moving platforms, crates and triggers. `load` reads a level from a file.

A point is any pair of numbers (x, y), in pixels, with y growing downwards. A fractional position
is rounded down. An argument of the wrong type raises `TypeError`. A coordinate that is not finite,
or lies beyond 2^29 either way, raises `ValueError`.

Examples
--------
>>> from pixcol import Level, Mask
>>> level = Level(Mask.box(100, 10).shift((0, 50)))  # a floor at y = 50
>>> move = level.field(Mask.box(8, 8)).move((10, 0), (20, 80))
>>> move.position, move.on_ground
((30, 42), True)
"""

from importlib.util import find_spec as _find_spec

if _find_spec("pixcol._core") is None:
    raise ImportError(
        f"Python found pixcol's source folder, {__path__[0]}, in which the C core is not built. "
        "Run `pip install -e .` in the checkout to build it there, or start Python from another "
        "folder to use an installed pixcol."
    )

from pixcol import _notebook  # noqa: F401
from pixcol._base.types import Rule
from pixcol._core import (
    Field,
    Flow,
    Move,
    Rules,
    Sweep,
    collide,
    collide_swept,
    colliding_pairs,
    first_hits,
    line,
    minkowski_difference,
    minkowski_sum,
    raycast,
    simd,
    sweep,
)
from pixcol._model.batches import Hits, Moves, Sweeps
from pixcol._model.body import Body, Bounce
from pixcol._model.file_contents import MapObject, SpriteInfo
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._model.members import Area, Solid
from pixcol._model.sprites import Impact, Poses
from pixcol._model.track import Track
from pixcol._model.world import Crush, World
from pixcol._trace.compiled import compile_rule
from pixcol.io import load, load_frames, load_objects, load_sprite_info

__version__ = "0.2.0"

__all__ = [
    "Area",
    "Body",
    "Bounce",
    "Crush",
    "Field",
    "Flow",
    "Hits",
    "Impact",
    "Level",
    "MapObject",
    "Mask",
    "Move",
    "Moves",
    "Poses",
    "Rule",
    "Rules",
    "Solid",
    "SpriteInfo",
    "Sweep",
    "Sweeps",
    "Track",
    "World",
    "collide",
    "collide_swept",
    "colliding_pairs",
    "compile_rule",
    "first_hits",
    "line",
    "load",
    "load_frames",
    "load_objects",
    "load_sprite_info",
    "minkowski_difference",
    "minkowski_sum",
    "raycast",
    "simd",
    "sweep",
]
