"""`load_objects`: lists a Tiled map's objects, an LDtk project's entities or a grid's markers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pixcol._base.checks import file_name
from pixcol._base.files import reading
from pixcol._base.types import FilePath, Point
from pixcol._formats.detect import open_source
from pixcol._formats.options import OPTION_NAMES, HasObjects, Options
from pixcol._model.file_contents import MapObject

_MAX_OBJECT_PIXELS = 1 << 32


def load_objects(
    path: FilePath,
    *,
    layer: str | Sequence[str] | None = None,
    level: str | Sequence[str] | None = None,
    solid: Literal["pixels", "cells", "shapes", "shapes_or_cells"] | None = None,
    values: Iterable[int | str] | int | str | None = None,
    where: Mapping[str, Any] | None = None,
    tile_size: int | Point | None = None,
    empty: int | Literal["blank"] | None = None,
    header: int | None = None,
) -> list[MapObject]:
    """List a Tiled map's objects, an LDtk project's entities, or the marked cells of a grid.

    They have the coordinates of the level that `load` returns for the same `level`.

    In a grid, each cell that is neither empty nor one of `values` is an object, whose name is its
    letter or number. In a text map with no spaces between its letters, the dots, or else the
    zeros, are the empty cells, unless `where` asks for them by name.

    Parameters
    ----------
    path : str or Path
        A `.tmx`, `.tmj`, `.world` or `.ldtk` file, or a grid in text, CSV or JSON.
    layer : str or list of str, optional
        List only the objects on this layer, or on these. By default all layers are read, but JSON
        with several arrays of rows needs this option.
    level : str or list of str, optional
        LDtk, Tiled worlds: one level's name, for its own coordinates, or a list of names or `"*"`,
        for world coordinates. Required if an LDtk project has more than one level.
    solid : {"pixels", "cells", "shapes", "shapes_or_cells"}, optional
        Tiled: the part of a tile object that is its mask, as for `load`. The default is `"pixels"`.
        With `"cells"` it is the object's whole rectangle, which needs no picture.
    values : int or str, or several, optional
        Grids: the letters or numbers of the terrain, which are left out.
    where : dict, optional
        List only the objects whose properties have these values, as for `load`. The keys `"name"`
        and `"type"` mean the object's own name and type.
    tile_size : int or (width, height), optional
        Grids: the size of a cell, in pixels. Required for them.
    empty : int or "blank", optional
        Grids: the number of an empty cell, as for `load`.
    header : int, optional
        Grids: how many lines of titles to skip, as for `load`.

    Returns
    -------
    list of MapObject
        The objects, hidden ones included, in the file's order. The list is empty if none matches.

    Raises
    ------
    OSError
        If `path` cannot be read.
    ValueError
        If the file is damaged, too large or of a format without objects, if a file that it refers
        to is missing, or if it has no such layer or level.
    TypeError
        If an option has the wrong type.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> import pixcol
    >>> text = '''<map width="8" height="8" tilewidth="8" tileheight="8"><objectgroup>
    ... <object name="gate" type="Door" x="40" y="16" width="8" height="24"><properties>
    ... <property name="locked" type="bool" value="true"/></properties></object>
    ... </objectgroup></map>'''
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "map.tmx")
    ...     _ = path.write_text(text)
    ...     (door,) = pixcol.load_objects(path, where={"type": "Door"})
    >>> door
    <MapObject 'gate' of type 'Door' at (40, 16)>
    >>> door.mask.height, door.properties["locked"]
    (24, True)
    """
    given = {name: value for name, value in locals().items() if name in OPTION_NAMES}
    name, options = file_name(path), Options.checked(given)
    objects, pixels = [], 0
    with reading(name):
        source = open_source(Path(name))
        if not isinstance(source, HasObjects):
            raise ValueError("only Tiled maps and worlds, LDtk projects and grids have objects")
        for found in source.objects(options):
            objects.append(found)
            if (pixels := pixels + found.mask.width * found.mask.height) > _MAX_OBJECT_PIXELS:
                raise ValueError("its objects have more than the limit of 2^32 pixels in all")
    return objects
