"""Reads levels and sprites from editors' files. Each format's reader loads on first use."""

from pixcol.io._frames import load_frames
from pixcol.io._load import load

__all__ = ["load", "load_frames"]
