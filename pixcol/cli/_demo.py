"""Move a sprite through a built-in level, by a sweep and by walking, and draw both paths."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

import numpy as np

from pixcol import Level, Mask
from pixcol._draw.canvas import Canvas, figure, png_bytes, stack
from pixcol._draw.figures import draw_place, draw_walk, extent, sweep_figure
from pixcol.cli import _outputs
from pixcol.cli._flags import Flag, Groups
from pixcol.cli._sweep import describe

_SPRITE = """
    .##.....##.
    .###...###.
    .#########.
    ###########
    ##.#####.##
    ###########
    .####.####.
    ..#######..
    .#########.
    .#########.
    ..#######..
    ..###.###..
"""

_OUTPUT = "pixcol-demo.png"
FLAGS = [Flag("-o --output OUT.png", f"the picture (default: {_OUTPUT})", Path, default=_OUTPUT)]
SHARED: Groups = {}


def hills() -> Level:
    """The demo's level: rolling ground that ends in a cliff, under a floating island."""
    y, x = np.mgrid[:64, :224]
    ground = np.interp(
        x, [0, 24, 52, 66, 82, 104, 128, 148, 168, 190], [56, 56, 42, 42, 58, 58, 50, 57, 50, 50]
    )
    cliff = (x >= 198 + (y - 50) // 6) & (y >= 24 + np.abs(x - 212) // 4)
    island = (y >= 9) & (((x - 140) / 20) ** 2 + ((y - 9) / 11) ** 2 < 1)
    return Level((y >= np.round(ground)) | cliff | island)


def run(options: Namespace) -> None:
    field = hills().field(Mask.from_text(_SPRITE, origin=(5, 6)))
    start, end = (18, 10), (216, 54)
    print(f"Sweep from {start} to {end}: {describe(field, field.sweep(start, end))}.")

    path = [field.sweep((10, 10), (10, 64)).position]
    while not (move := field.move(path[-1], (1, 1))).on_wall_right:
        path.append(move.position)
    path.append(move.position)
    print(f"Walk right from {path[0]}: followed the slopes, and met a wall at {path[-1]}.")

    sweep_title = "A sweep: the sprite hits just where its origin meets the Minkowski difference"
    walk_title = "A walk to the right: up and down the slopes, pixel by pixel, until a wall"
    draw_place(walk := Canvas(extent(field)), field, difference=True)
    draw_walk(walk, field.collider, path, path[22:-11:22], "on the way")
    figures = sweep_figure(field, start, end, sweep_title), figure(walk, walk_title)
    _outputs.write({options.output: png_bytes(stack(figures))})
    print(f"Drew both in {options.output}.")
