"""Makes a level, or a list of objects, from a grid of letters or numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixcol._base.errors import Option, refusal
from pixcol._base.files import listed
from pixcol._base.types import Point
from pixcol._formats.grids.csv_cells import BLANK
from pixcol._formats.grids.json_rows import find_grids, read_rows
from pixcol._formats.grids.text import Cells, letters_of, read_cells
from pixcol._formats.level_builder import LevelBuilder
from pixcol._formats.options import Options, choose
from pixcol._formats.reading import read_opaque_pixels
from pixcol._formats.shapes import cut, resampled
from pixcol._formats.source import Source, details
from pixcol._formats.tiled.tiles import DIAGONAL, ID_BITS, flip_transform
from pixcol._formats.where import matches
from pixcol._model.file_contents import MapObject
from pixcol._model.level import Level
from pixcol._model.mask import Mask

_MAX_OBJECTS = 1 << 20
_OPTIONS = "tile_size", "values", "empty", "header"


class _Layer(NamedTuple):
    """One of a file's grids. How its text is split into cells depends on the options."""

    path: tuple[str, ...]
    cells: Callable[[Options | None], Cells]


class Grids(Source):
    """A file of one or more grids."""

    def __init__(self, layers: list[_Layer]) -> None:
        self._layers, self.has_layers = layers, bool(layers[0].path)

    @classmethod
    def from_text(cls, text: str, is_table: bool) -> Grids:
        return cls([_Layer((), partial(read_cells, text, is_table))])

    @classmethod
    def from_json(cls, document: Any) -> Grids | None:
        layers = [_Layer(path, partial(read_rows, rows)) for path, rows in find_grids(document)]
        return cls(layers) if layers else None

    def describe(self) -> list[str]:
        if not self.has_layers:
            return _describe(self._layers[0])
        lines = ["grids in JSON"]
        for layer in self._layers:
            lines += [f"layer {'/'.join(layer.path)!r}", *details(partial(_describe, layer))]
        return lines

    def are_letters(self, name: object, options: Options) -> bool:
        if not isinstance(name, str):
            return False
        # Three small letters in a row are a word, and were meant as a layer's name.
        if re.search("[a-z]{3}", name) or any(name in layer.path for layer in self._layers):
            return False
        return all(layer.cells(options).kind != "numbers" for layer in self._choose(options))

    def read(self, options: Options) -> Level:
        self._allow(options, "tileset", "first_id", "threshold", "key")
        grids = [layer.cells(options) for layer in self._choose(options)]
        size, tiles = _tile_set(options)
        rows, columns = (max(grid.numbers.shape[axis] for grid in grids) for axis in (0, 1))
        builder = LevelBuilder((0, 0, columns * size[0], rows * size[1]))
        for grid in grids:
            _add(builder, grid, options, size, tiles)
        return builder.finish()

    def objects(self, options: Options) -> Iterator[MapObject]:
        self._allow(options, "where", solid=("cells",))
        (width, height), _ = _tile_set(options)
        box = Mask.box(width, height)
        for layer in self._choose(options):
            grid = layer.cells(options)
            ids, solid = _ids(grid, options), _numbers(grid, options.values or ())
            names = {
                number: name
                for number in np.unique(ids[ids >= 0]).tolist()
                if not solid & {number, number & ID_BITS}
                and matches(options.where, {"name": (name := _name(grid, number)), "type": ""})
            }
            if "name" not in (options.where or ()):
                names.pop(_background(grid), None)
            rows, columns = np.nonzero(np.isin(ids, np.array([*names], np.int64)))
            if len(rows) > _MAX_OBJECTS:
                cause = "it has more than the limit of 2^20 objects; leave out the terrain with "
                raise refusal(cause, Option("values"))
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
                number, position = int(ids[row, column]), (column * width, row * height)
                yield MapObject(
                    name=names[number],
                    type="",
                    layer="/".join(layer.path),
                    level=None,
                    id=None,
                    position=position,
                    rect=(*position, width, height),
                    tile=number,
                    mask=box,
                    points=(),
                    properties={},
                )

    def _allow(self, options: Options, *names: str, solid: tuple[str, ...] = ()) -> None:
        if self.has_layers:
            names = "layer", *names
        options.allow("a grid", *_OPTIONS, *names, solid=solid)

    def _choose(self, options: Options) -> list[_Layer]:
        return choose("layer", options.layer, self._layers, lambda layer: layer.path)


def _describe(layer: _Layer) -> list[str]:
    grid = layer.cells(None)
    rows, columns = grid.numbers.shape
    numbers, counts = np.unique(grid.numbers[grid.numbers != BLANK], return_counts=True)
    values = numbers.tolist()
    if grid.kind == "letters":
        values = [f"{chr(n)!r} ({count})" for n, count in zip(values, counts, strict=True)]
    lines = [f"a grid of {columns}x{rows} cells", f"values: {listed(values)}"]
    if grid.skipped:
        lines.append(f"lines of titles or headers: {grid.skipped}")
    return lines


def _name(grid: Cells, number: int) -> str:
    return chr(number) if grid.kind == "letters" else str(number & ID_BITS)


def _numbers(grid: Cells, values: Iterable[int | str]) -> set[int]:
    """The tile numbers that the user's values stand for. In a drawn map, each character is one."""
    if grid.kind == "numbers":
        if any(isinstance(value, str) for value in values):
            raise refusal("its cells are numbers, and so must be ", Option("values"))
        return {int(value) & 0xFFFFFFFF for value in values}
    letters = letters_of("".join(map(str, values)))
    if grid.kind == "letters":
        return {*map(ord, letters)}
    # The code of a letter is above 9, and so matches no digit.
    return {int(letter) if letter in "0123456789" else ord(letter) for letter in letters}


def _background(grid: Cells) -> int:
    """The letter that stands for an empty cell in a map that has no spaces for that, or -1."""
    if grid.kind != "letters":
        return -1
    blank = grid.numbers == BLANK
    after_a_letter = np.logical_or.accumulate(~blank, axis=1)
    before_a_letter = np.logical_or.accumulate(~blank[:, ::-1], axis=1)[:, ::-1]
    if (blank & after_a_letter & before_a_letter).any():
        return -1
    return next((code for code in b".0" if (grid.numbers == code).any()), -1)


def _ids(grid: Cells, options: Options) -> NDArray[np.int64]:
    """The tile number in each cell, or -1 if it is empty. No guess overrules `values`."""
    numbers, empty = grid.numbers, [BLANK]
    if grid.kind != "letters":
        wanted = _numbers(grid, options.values or ())
        if isinstance(options.tileset, dict):
            wanted |= _numbers(grid, options.tileset)
        guesses = [-1] if options.empty is not None or (numbers == -1).any() else [-1, 0]
        empty += [value for value in guesses if value & 0xFFFFFFFF not in wanted]
        if isinstance(options.empty, int):
            empty.append(options.empty)
    # Tiled's export writes flipped tiles as negative numbers.
    return np.where(np.isin(numbers, np.array(empty, np.int64)), -1, numbers & 0xFFFFFFFF)


def _tile_set(options: Options) -> tuple[Point, list[Mask] | Mapping[int | str, Mask] | None]:
    """The size of a cell, and the tile set's masks, or None if whole cells are solid."""
    source = options.tileset
    if isinstance(source, list | dict):
        first = next(iter(source.values())) if isinstance(source, dict) else source[0]
        return options.tile_size or (first.width, first.height), source
    if options.tile_size is None:
        raise refusal("a grid does not say how large its cells are; give ", Option("tile_size"))
    if isinstance(source, Path):
        sheet = Mask(read_opaque_pixels(source, options.alpha_threshold, options.key))
        return options.tile_size, cut(sheet, options.tile_size, 0, 0)
    return options.tile_size, None


def _add(
    builder: LevelBuilder,
    grid: Cells,
    options: Options,
    size: Point,
    tiles: list[Mask] | Mapping[int | str, Mask] | None,
) -> None:
    ids, wanted = _ids(grid, options), _numbers(grid, options.values or ())
    used = np.unique(ids[ids >= 0]).tolist()
    shapes: Mapping[int, Mask] = {}
    if isinstance(tiles, list):
        _check_numbering(grid, ids, options, tiles)
        shapes = dict(enumerate(tiles, options.first_id or 0))
    elif tiles:
        shapes = {n: mask for key, mask in tiles.items() for n in _numbers(grid, [key])}
        wanted = wanted or {*shapes}
    if grid.kind == "letters" and not wanted:
        wanted = {*used} - {_background(grid)}
        if len(wanted) != 1:
            letters = listed([repr(chr(code)) for code in used])
            cause = "name the solid letters with ", Option("values"), f"; it has {letters}"
            raise refusal(*cause)

    def tile(number: int) -> Mask:
        if wanted and not wanted & {number, number & ID_BITS}:
            return Mask.box(0, 0)
        if not isinstance(tiles, list) and number & ID_BITS not in shapes:
            return Mask.box(*size)
        if number & ID_BITS not in shapes:
            cause = f"it uses tile {number & ID_BITS}, but the tile set has {len(shapes)} tiles, "
            first = Option("first_id", options.first_id or 0)
            raise refusal(cause, "counted from ", first)
        flip = flip_transform(number, size)[0]
        # A diagonal flip swaps width and height. As in Tiled, keep the tile's bottom in place.
        y_shift = size[1] - size[0] if number & DIAGONAL else 0
        return resampled(shapes[number & ID_BITS], flip._replace(y0=flip.y0 + y_shift))

    names = {number: {"name": chr(number)} for number in used} if grid.kind == "letters" else {}
    builder.add_grid(ids, (0, 0), size, tile, names)


def _check_numbering(
    grid: Cells, ids: NDArray[np.int64], options: Options, tiles: list[Mask]
) -> None:
    """Refuse a list of tiles unless it is clear which cell each one goes with."""
    if grid.kind == "letters":
        advice = " must be a dict of masks by letter"
        raise refusal("its cells are letters, so ", Option("tileset"), advice)
    is_said = options.empty is not None or options.first_id is not None or options.values
    if not is_said and tiles[0].count() and (ids[grid.numbers == 0] < 0).any():
        cause = "0 could be an empty cell or the tile set's first tile; say "
        choices = Option("empty", 0), " if it is empty, or else ", Option("empty", -1)
        raise refusal(cause, *choices)
