"""Moved."""

from pixcol.reach._region import position_of

__all__ = ["position_of"]
