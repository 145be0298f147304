"""Reads Aseprite's files.

- `file` parses a `.aseprite` file.
- `drawing` draws its frames.
- `sheet` reads the JSON that comes with an exported sheet, which other tools write too.
- `frame_names` finds a frame's layer, tag and number in the name that the export gave it.
"""

from pixcol._image.picture import Picture


def is_aseprite(start: bytes) -> bool:
    """Whether a file that starts with these bytes has Aseprite's magic number."""
    return start[4:6] == b"\xe0\xa5"


def first_frame(data: bytes) -> Picture:
    from pixcol._formats.aseprite.drawing import draw_frames
    from pixcol._formats.aseprite.file import AsepriteFile

    return next(draw_frames(AsepriteFile(data), [0]))
