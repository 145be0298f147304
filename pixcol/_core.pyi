"""The C extension, whose source is in csrc/python. Most of its names are declared in _stubs."""

from typing import TypeVar

from pixcol._base.types import (
    Point,
    PointArray,
)
from pixcol._stubs.field import *
from pixcol._stubs.flow import *
from pixcol._stubs.gpu import *
from pixcol._stubs.level import *
from pixcol._stubs.mask import *
from pixcol._stubs.reach import *
from pixcol._stubs.rule import *
from pixcol._stubs.sprites import *
from pixcol._stubs.world import *

_Registered = TypeVar("_Registered")

MAX_CELLS: int
MAX_COORDINATE: int
MAX_DELTA: int
MAX_PAIRS: int
MAX_SENSORS: int
MAX_SIDE: int
MAX_STEP: int
MAX_TRACED_MOVES: int
MAX_WITHIN: int
QUAD_LOW_BITS: int
SAMPLE_BITS: int
STENCIL_SIDE: int
FIXED_ONE: int

def simd() -> str:
    """Tell which vector instructions pixcol uses on this processor.

    Results are the same with all of them. pixcol chooses the fastest that the processor has. To
    choose another, set the environment variable `PIXCOL_SIMD` to its name before you import pixcol.

    Returns
    -------
    str
        "avx512", "avx2", "neon" or "scalar".

    Examples
    --------
    >>> from pixcol import simd
    >>> simd() in ("avx512", "avx2", "neon", "scalar")
    True
    """

def to_point(point: object, name: str, whole: bool = False, /) -> Point:
    """Check the point argument `name`. A fraction is rounded down, or is an error if `whole`."""

def to_points(points: object, name: str, /) -> PointArray: ...
def register(value: _Registered, /) -> _Registered:
    """A decorator for each Python class that the binding makes, and each function that it calls."""
