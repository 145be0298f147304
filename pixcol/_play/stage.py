"""The built-in level. Recordings depend on every pixel, so a changed level needs a new NAME."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from pixcol import Level, Mask, Solid

NAME = "meadow"
START = 28, 140

# Each character is an 8x8 tile: # block, / \ steep slopes, a b c d gentle slopes, L J sloped
# ceilings, = one-way platform, ^ spikes.
_MAP = r"""
    ........................................
    ........................................
    ........................................
    ........................................
    .....................................###
    ...............ab###cd...............###
    ..............L#######J....====......###
    ##...===.......L####J................###
    ##...............LJ..................###
    #J...................................L##
    #.......................................
    #.===............................====...
    #.......................................
    #.......................................
    #......====.............................
    #...............................ab##cd..
    #............./##\............./######\.
    #.........ab#######..........###########
    #####cd.ab#########..........###########
    ###################..........###########
    ###################^^^^^^^^^^###########
    ########################################
"""


def level() -> Level:
    y, x = np.mgrid[:8, :8]
    spike = y >= 2 + 3 * np.abs(x % 4 - 1.5) - 1.5
    shapes = {"#": y >= 0, "/": y >= 7 - x, "\\": y >= x, "L": y <= x, "J": y <= 7 - x}
    shapes |= {"a": y >= 7 - x // 2, "b": y >= 3 - x // 2, "c": y >= x // 2, "d": y >= 4 + x // 2}
    shapes |= {"=": y < 3, "^": spike}
    cells = np.array([[ord(letter) for letter in row] for row in _MAP.split()])

    def only(letters: str) -> NDArray[np.int64]:
        return np.where(np.isin(cells, [*map(ord, letters)]), cells, -1)

    return Level.from_tiles(
        only("#/\\LJabcd"),
        {ord(letter): shape for letter, shape in shapes.items()},
        outside={"left": "solid", "right": "solid"},
        one_way=only("="),
        sensors={"spikes": only("^")},
    )


def movers() -> dict[Solid, int]:
    """Each moving platform, with the number of frames after which it reverses."""
    ferry = Solid(Mask.box(24, 6), (153, 136), velocity=(0.5, 0), name="ferry")
    lift = Solid(Mask.box(20, 3), (190, 112), velocity=(0, -0.5), one_way=True, name="lift")
    return {ferry: 108, lift: 140}
