"""Reads sprite sheets and animations as lists of masks."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from unicodedata import normalize

from pixcol._base.checks import file_name, integer
from pixcol._base.files import listed, reading
from pixcol._base.types import Color, FilePath, Origin, Point
from pixcol._formats.options import to_names, to_size
from pixcol._formats.reading import MAX_TILE_SIDE, check_frames
from pixcol._image.pixels import check_threshold
from pixcol._model.mask import Mask


def load_frames(
    path: FilePath,
    *,
    layer: str | Sequence[str] | None = None,
    tag: str | None = None,
    size: int | Point | None = None,
    margin: int = 0,
    spacing: int = 0,
    origin: Origin = None,
    threshold: float = 127,
    key: Color | None = None,
) -> list[Mask]:
    """Read the frames of a sprite sheet or an animation as a list of masks.

    Parameters
    ----------
    path : str or Path
        A picture, an animated GIF, PNG or WebP, a `.aseprite` or `.ase` file, or the JSON file that
        Aseprite, TexturePacker or Adobe Animate exports with a sheet. Trimmed frames are restored
        to their full size.
    layer : str or list of str, optional
        Aseprite: draw only this layer or group, or these, at full opacity even if hidden. By
        default the visible layers are drawn. A background layer is opaque, so name the others or
        give `key`. Blend modes, which change only colours, are ignored. An exported sheet gives one
        layer, and only if its layers were split.
    tag : str, optional
        Aseprite: read only the frames of the tags with this name, each once and in the
        timeline's order. `load_sprite_info` gives the order that they play in.
    size : int or (width, height), optional
        Cut the picture, or each of its frames, into cells of this many pixels, row by row. Empty
        cells are kept, and partial cells at the edges are dropped. By default nothing is cut.
    margin : int, default 0
        The pixels to skip at the left and at the top before the first cell. Needs `size`.
    spacing : int, default 0
        The pixels between one cell and the next. Needs `size`.
    origin : (x, y) or str, optional
        The pixel of each mask that positions refer to, or a name such as `"center"` or
        `"midbottom"`. The default is the top left.
    threshold : float, default 127
        A pixel is solid if its alpha, from 0 to 255, is above this.
    key : tuple, str or int, optional
        A colour that counts as empty, as `(r, g, b)`, `"#ff00ff"`, `"white"` or a grey value.
        Required for a colour picture without transparency.

    Returns
    -------
    list of Mask
        One mask for each frame or cell, in the file's order.

    Raises
    ------
    OSError
        If `path` cannot be read.
    ValueError
        If the file is damaged or too large, has rotated frames, has a tilemap whose tile set is in
        another file, or has no such layer or tag, if no cell of `size` fits in it, or if an option
        is missing or out of range.
    TypeError
        If an option has the wrong type.

    Examples
    --------
    Cut a sheet of two 2x2 frames:

    >>> import tempfile
    >>> from pathlib import Path
    >>> import pixcol
    >>> sheet = pixcol.Mask.from_text("#.##\\n#.##")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "sheet.png")
    ...     sheet.to_image().save(path)
    ...     frames = pixcol.load_frames(path, size=2, origin="midbottom")
    >>> [frame.count() for frame in frames]
    [2, 4]
    >>> frames[0].origin
    (1, 2)
    """
    from pixcol._formats.animations import open_animation

    name, threshold = file_name(path), check_threshold(threshold)
    layers = None if layer is None else to_names(layer, "layer")
    if not isinstance(tag, str | None):
        raise TypeError(f"tag must be a str, not {tag!r:.80}")
    cell = None if size is None else to_size(size, "size")
    margin = integer(margin, "margin", 0, MAX_TILE_SIDE)
    spacing = integer(spacing, "spacing", 0, MAX_TILE_SIDE)
    if not cell and (margin or spacing):
        raise ValueError("margin and spacing describe a grid, so they need size=")

    def to_mask(picture: object) -> Mask:
        return Mask(picture, threshold=threshold, key=key)

    frames, pixels = [], 0
    with reading(name):
        animation = open_animation(Path(name), layers)
        indices: Sequence[int] = range(len(animation))
        if tag is not None:
            tagged, wanted = animation.tagged(), normalize("NFC", tag)
            chosen = [found for one, found in tagged if normalize("NFC", one.name) == wanted]
            if not chosen:
                names = listed([repr(one.name) for one, _ in tagged]) or "none"
                raise ValueError(f"it has no tag {tag!r}; it has {names}")
            indices = sorted(dict.fromkeys(chain(*chosen)), key=animation.numbers.__getitem__)
        for picture in animation.masks(indices, to_mask):
            frames += cut(picture, cell, margin, spacing) if cell else [picture]
            pixels += picture.width * picture.height
            check_frames(len(frames), pixels)
    return [Mask(frame, origin=origin) for frame in frames]


def cut(sheet: Mask, size: Point, margin: int, spacing: int) -> list[Mask]:
    """Cut a sheet into cells, row by row.

    Empty cells are kept, so that each index matches the sheet. Partial cells are dropped.
    """
    xs = range(margin, sheet.width - size[0] + 1, size[0] + spacing)
    ys = range(margin, sheet.height - size[1] + 1, size[1] + spacing)
    if not xs or not ys:
        raise ValueError(f"no cell of {size} fits in the {sheet.width}x{sheet.height} picture")
    check_frames(len(xs) * len(ys), 0)
    return [Mask(sheet._crop((x, y, *size)), origin=(0, 0)) for y in ys for x in xs]
