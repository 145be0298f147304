"""Moved."""

from pixcol.reach._crossing import Places, is_over

__all__ = ["Places", "is_over"]
