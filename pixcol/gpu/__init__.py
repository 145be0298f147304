"""Counts overlapping pixels on the GPU, with a stencil buffer and occlusion queries."""

from pixcol.gpu._context import UnavailableError
from pixcol.gpu._sprite import Sprite
from pixcol.gpu._tester import OverlapTester, Passes, Pending

__all__ = ["OverlapTester", "Passes", "Pending", "Sprite", "UnavailableError"]
