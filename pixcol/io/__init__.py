"""Reads levels and sprites from the files that editors save.

`_formats` works out a file's format, and imports the module for that format only when it is needed.
"""

from pixcol._image.picture import other_formats as _other_formats
from pixcol.io import _aseprite
from pixcol.io._frames import load_frames
from pixcol.io._load import load
from pixcol.io._objects import load_objects
from pixcol.io._sprite_info import load_sprite_info

__all__ = ["load", "load_frames", "load_objects", "load_sprite_info"]

# An Aseprite file serves wherever a picture does, as in `Mask.from_file`.
_other_formats.append((_aseprite.is_aseprite, _aseprite.first_frame))
