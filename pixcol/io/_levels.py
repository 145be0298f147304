"""`load` and `load_objects`, which read a level's file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

from pixcol._base.checks import error_prefix, file_name
from pixcol._base.errors import Option, refusal
from pixcol._base.files import reading
from pixcol._base.types import Color, FilePath, MaskLike, Point, Rect
from pixcol._core import sample
from pixcol._formats.detect import open_source
from pixcol._formats.options import OPTION_NAMES, Options
from pixcol._formats.source import Source
from pixcol._model.file_contents import MapObject
from pixcol._model.level import Level, Outside, solid_sides
from pixcol._model.mask import Mask

Layer: TypeAlias = str | Sequence[str] | Mapping[str, Any] | Mask | Level
_MAX_OBJECT_PIXELS = 1 << 32


def load(
    path: FilePath,
    *,
    layer: str | Sequence[str] | None = None,
    level: str | Sequence[str] | None = None,
    solid: Literal["pixels", "cells", "shapes", "shapes_or_cells"] | None = None,
    values: Iterable[int | str] | int | str | None = None,
    where: Mapping[str, Any] | None = None,
    threshold: float | None = None,
    key: Color | None = None,
    flag: Iterable[int] | int | None = None,
    colors: Iterable[int] | None = None,
    region: Rect | None = None,
    tile_size: int | Point | None = None,
    tileset: FilePath | Iterable[MaskLike] | Mapping[Any, MaskLike] | None = None,
    empty: int | Literal["blank"] | None = None,
    first_id: int | None = None,
    header: int | None = None,
    outside: Outside = "empty",
    one_way: Layer | None = None,
    sensors: Mapping[str, Layer] | None = None,
) -> Level:
    """Read a level from a picture, PICO-8 cart, Tiled map, LDtk project or grid of cells.

    The format is worked out from the file. A grid is a map drawn in text, a CSV file or a JSON
    array of rows. Each option applies to the formats that its description names, and is an error
    for the others. Run `pixcol info FILE` to list a file's layers, levels, flags, values and
    objects. To get spawn points and other objects, use `load_objects`.

    Parameters
    ----------
    path : str or Path
        A picture, a grid, or a `.aseprite`, `.p8`, `.p8.png`, `.tmx`, `.tmj`, `.world` or `.ldtk`
        file.
    layer : str or list of str, optional
        Tiled, LDtk, Aseprite, JSON: the layer that is solid, or several to combine. It may also be
        a group, or a path such as `"Group/Layer"`. In JSON, it is a key that leads to an array of
        rows. Required if there is more than one. The default for Aseprite is the visible layers.
    level : str or list of str, optional
        LDtk, Tiled worlds: one level's name, or `"World/Level"`, to read it in its own coordinates.
        A list of names, `"*"` or `"World/*"` joins those levels in world coordinates. Required if
        an LDtk project has more than one level. The default for a Tiled world is `"*"`.
    solid : {"pixels", "cells", "shapes", "shapes_or_cells"}, optional
        Tiled, LDtk, PICO-8: the part of a tile that is solid: its opaque pixels or its whole cell.
        Tiled only: its collision shapes, or those if it has any and otherwise its cell. The default
        is `"pixels"`, but `"cells"` for an LDtk IntGrid layer, whose pixels are its auto-tiles.
    values : int or str, or several, optional
        Grids: the letters or numbers that are solid, such as `"X#"`. The default is every number
        but `empty`, or the letter if there is only one. Tiled: the global IDs of the solid tiles.
        LDtk: the IntGrid values that are solid, by number or name, which are required if the layer
        defines several; or, for tiles, the enum tags of the solid ones.
    where : dict, optional
        Tiled, LDtk: only the tiles and objects whose properties have all of these values are solid,
        as in `{"collides": True}`. A list allows any of its values, and None matches a missing
        property. The keys `"name"` and `"type"` mean an object's own name and type.
    threshold : float, optional
        All but PICO-8: a pixel is solid if its alpha, from 0 to 255, is above this. The default
        is 127.
    key : tuple, str or int, optional
        All but PICO-8: a colour that is empty, as `(r, g, b)`, `"#ff00ff"`, `"white"` or a grey
        value. Required if the level is a colour picture without transparency.
    flag : int, or several, optional
        PICO-8: only tiles with one of these sprite flags, numbered 0 to 7, are solid. By default
        all tiles are. Sprite 0 never is.
    colors : iterable of int, optional
        PICO-8: the colours, 0 to 15, that are solid within those tiles. The default is all but 0.
        This or `solid` is required if the tiles have several colours and no transparent pixel.
    region : (column, row, columns, rows), optional
        PICO-8: the part of the 128x64 map to read, in cells. Rows 32 to 63 share memory with the
        sprites. The default is the 16x16 screens in use in rows 0 to 31.
    tile_size : int or (width, height), optional
        Grids: the size of a cell, in pixels. Required unless `tileset` is a list or a dict.
    tileset : str, Path, list of Mask or dict, optional
        Grids: the shape of each tile, as a picture to cut into tiles, a list of masks, or a dict of
        masks by letter or number. A dict's keys are the default for `values`, and other values are
        full blocks. By default, whole cells are solid.
    empty : int or "blank", optional
        Grids: the number of an empty cell. The default is -1 if the file has a -1 or `values` has
        0, and otherwise 0. With `"blank"`, a table's rows of only separators and its blank last
        column are cells too.
    first_id : int, optional
        Grids: the number that stands for the first tile of `tileset`. The default is 0. Use 1 for
        data copied out of a `.tmx` file.
    header : int, optional
        Grids: how many lines of titles or column headers to skip, not counting blank lines. Row
        numbers under a corner cell, as pandas writes them, are skipped too.
    outside : "empty", "solid" or dict, default "empty"
        What lies beyond the level's edges. A dict sets each side, as in `{"left": "solid"}`.
    one_way : str, list of str, dict, Mask or Level, optional
        The one-way platforms: a layer's name or several, the letters of a text map, a dict of the
        options that differ from the solid layer's, such as `{"flag": 1}`, or a shape of your own.
        A new `layer`, `values` or `where` replaces the solid layer's `values` and `where`. Every
        other option, such as `solid`, applies here too.
    sensors : dict, optional
        Areas that are detected but do not block, such as spikes or water. Each key is a name of
        your choice, and each value is as for `one_way`.

    Returns
    -------
    Level
        The level, in the file's own pixel coordinates. It is made of tiles, with the file's tile
        numbers, if you read one layer whose tiles stay within their cells. Otherwise it is one
        bitmap. Joined levels are always made of tiles. Except for PICO-8, `set_tile` accepts only
        the numbers that occur in the layer.

    Raises
    ------
    OSError
        If `path` cannot be read.
    ValueError
        If the file is damaged, too large, uses an unsupported feature or could be read in two ways,
        if a file that it refers to is missing, or if an option is missing, out of range or does not
        apply to the format. Also if every chosen tile of a layer comes out empty, or if `where`,
        `values` or `flag` matches nothing and there are no platforms either.
    TypeError
        If an option has the wrong type.

    Warns
    -----
    UserWarning
        If `solid="shapes"`, and most of a layer's tiles have no collision shape.

    Notes
    -----
    **Files.** A file may refer to another with either kind of slash. If no name matches exactly,
    one that differs only in letter case or Unicode form is taken, if there is just one.

    **Tiled.** A layer's visibility, opacity, tint and parallax are ignored, and its offset is
    rounded to the nearest pixel, with halves rounded up. The level grows to hold whatever sticks
    out of the map. An animated tile has the pixels of its first frame. A pixel is inside a shape if
    its centre is, or lies exactly on a left or top edge. A polyline is one pixel wide. Points and
    text add nothing.

    **LDtk.** Layers are cropped to their level, and their opacity is ignored. Entities are chosen
    by `where` alone, but a sensor or `one_way` that gives only `values` leaves them out.

    **Properties.** `where` also accepts text such as `"true"`, which is all that old Tiled files
    have, and an array in which one item matches. A Tiled tile has its class as `"type"`, and an
    image layer has its `"name"` too. An LDtk tile has its enum `"tags"` and its custom `"data"`. An
    IntGrid cell has its value's `"name"`, which is compared only if `values` is not given.

    **Joined levels.** LDtk's linear layouts are laid end to end, and a Tiled map that lacks the
    layer is empty. LDtk levels that overlap at different depths are merged only if they are listed
    by name. The file's tile numbers and properties are kept if all are tile levels on one grid of
    at most 2^22 cells, or of four times the levels' own. Where two Tiled maps use one number for
    different tiles, the later has a multiple of 2^32 added. Any other world is cut into new tiles,
    and has no properties. If no size up to 4,096 pixels divides it, it is padded at the right or
    bottom to a whole tile, and that side of `outside` must be empty.

    **Grids.** A letter's tile number is `ord(letter)`, and its `"name"` property is the letter. In
    a map of only digits, each digit is its own number. Numbers or single letters may be separated
    by commas, semicolons, tabs or spaces. In such a table a blank cell is empty, and blank lines
    and a separator at the end of every line are ignored. So is a row of only separators, unless
    other rows have blank cells too. Numbers may have Tiled's flip bits, signed or not.

    Examples
    --------
    Read a map in which X is ground and ~ is water:

    >>> import tempfile
    >>> from pathlib import Path
    >>> import pixcol
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "level.txt")
    ...     _ = path.write_text("P\\nX~X\\n")
    ...     level = pixcol.load(path, tile_size=8, values="X", sensors={"water": "~"})
    >>> level.width, level.height
    (24, 16)
    >>> field = level.field(pixcol.Mask.box(4, 4))
    >>> field.sweep((0, 0), (0, 20)).position
    (0, 4)
    >>> "water" in field.touching((10, 8))
    True
    """
    given = {name: value for name, value in locals().items() if name in OPTION_NAMES}
    name, options = file_name(path), Options.checked(given)
    if sensors is not None and not isinstance(sensors, Mapping):
        raise TypeError(f"sensors must be a dict of layers by name, not {sensors!r:.80}")
    walls = solid_sides(outside)
    with reading(name):
        source = open_source(Path(name), cart=flag is not None or colors is not None)
        terrain = _read(source, replace(options, is_terrain=True, walls=walls))

    def read_extra_layer(chosen: Layer, sensor: str | None = None) -> Level | Mask:
        """Read one of `sensors`, or else `one_way`."""
        if isinstance(chosen, Mask | Level):
            return chosen
        what = "one_way" if sensor is None else f"sensors[{sensor!r}]"
        changes: dict[str, Any] = dict(chosen) if isinstance(chosen, Mapping) else {"layer": chosen}
        with reading(name):
            if source.are_letters(changes.get("layer"), options):
                changes["values"] = changes.pop("layer")
            if "layer" in changes and not source.has_layers:
                raise _lacks_layers(source, what, sensor)
        # The solid layer's choice of tiles gives way to a new choice, or to a different layer.
        choices = changes.keys() & {"layer", "values", "where"}
        if choices:
            changes = {"values": None, "where": None} | changes
        if changes.get("solid") == "cells" or changes.get("colors"):  # These exclude each other.
            changes = {"solid": None, "colors": None} | changes
        with error_prefix(what):
            own = Options.checked(given | changes)
        with reading(name), error_prefix(what):
            # An entity has no value, so `values` alone would keep every one on the solid layers.
            if own.layer and choices == {"values"}:
                own = replace(own, layer=source.tile_layers(own.layer) or own.layer)
            return _read(source, own)

    platforms = None if one_way is None else read_extra_layer(one_way)
    if not (_has_pixels(terrain) or (platforms is not None and _has_pixels(platforms))):
        with reading(name):
            _check_choice(source, options)
    return Level(
        terrain,
        outside=outside,
        one_way=platforms,
        sensors={n: read_extra_layer(chosen, n) for n, chosen in (sensors or {}).items()},
    )


def _lacks_layers(source: Source, what: str, sensor: str | None) -> ValueError:
    by = source.choosers[0]
    text = f"a dict such as {{{by!r}: 1}}, or give a mask"
    if sensor is None:
        given, remedy = Option("one_way", text=what), Option(f"one_way_{by}", text=text)
    else:
        given, remedy = Option("sensor", sensor, what), Option("sensor", f"{sensor}:{by}=N", text)
    return refusal("it has no layers for ", given, " to name; choose tiles with ", remedy)


def _read(source: Source, options: Options) -> Level | Mask:
    """Read one layer. It may have no tiles, but it is an error if all of its tiles vanish."""
    result = source.read(options)
    if _has_pixels(result) or options.solid == "cells":
        return result
    try:
        cells = source.read(replace(options, solid="cells", colors=None))
    except ValueError:  # The format has no tiles.
        return result
    if _has_pixels(cells):
        layer = f" of {' and '.join(map(repr, options.layer))}" if options.layer else ""
        lack = "collision shape" if options.solid == "shapes" else "pixel that is solid"
        if options.colors:
            lack = f"pixel in the colours {options.colors}"
        cause = f"none of the chosen tiles{layer} has a {lack}; to make them full blocks, give "
        raise refusal(cause, Option("solid", "cells"))
    return result


def _check_choice(source: Source, options: Options) -> None:
    """Refuse the options that left a level with nothing to collide with, as a misspelling would."""
    for name in source.choosers[::-1]:
        if getattr(options, name):
            advice = "; `pixcol info` lists what there is to choose from"
            raise refusal("nothing matches ", Option(name), advice)


def _has_pixels(shape: Level | Mask) -> bool:
    """Whether any pixel is solid. Sampling the whole shape as one block needs no bitmap."""
    corner = -shape.origin[0], -shape.origin[1]
    return bool(sample(shape, corner, (1, 1), max(shape.width, shape.height, 1)).any())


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
        for found in open_source(Path(name)).objects(options):
            objects.append(found)
            if (pixels := pixels + found.mask.width * found.mask.height) > _MAX_OBJECT_PIXELS:
                raise ValueError("its objects have more than the limit of 2^32 pixels in all")
    return objects
