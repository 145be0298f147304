"""Reads levels and sprites from the files that editors save.

A file beyond one of these limits raises `ValueError`:

- A level or sprite file: 2^28 bytes, 100 levels of nesting, and no XML entities.
- An image: `PIL.Image.MAX_IMAGE_PIXELS`, which is about 89 million pixels unless you change it.
- A layer: 2^24 cells. A tile: 2^14 pixels a side.
- A level that must be loaded as one bitmap, or one shape: 2^30 pixels. An ellipse or a capsule:
  2^24 pixels.
- The objects of one file: 2^32 pixels in all, 2^24 pixels along one polyline, and 2^20 objects
  from a grid.
- A world of several levels: 2^26 cells, or 2^32 pixels if they share no grid, not counting gaps.
- The frames of one file: 65,536 frames, and 2^30 pixels in all.
- Its tags and slices: 2^22 when multiplied by its frames, 2^22 frames played by the tags, and 2^30
  pixels for the slices.
- An Aseprite file: 2^26 pixels for its canvas, one cel or all its tile sets, 2^31 pixels drawn in
  all, and 2^20 cels, colours and other parts.
"""

from pixcol._formats import aseprite as _aseprite
from pixcol._image.picture import other_formats as _other_formats
from pixcol.io._levels import load, load_objects
from pixcol.io._sprites import load_frames, load_sprite_info

__all__ = ["load", "load_frames", "load_objects", "load_sprite_info"]

# An Aseprite file serves wherever a picture does, as in `Mask.from_file`.
_other_formats.append((_aseprite.is_aseprite, _aseprite.first_frame))
