"""The Level class: constructors, layers and tile look-ups. Its fields and edits are in C."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixcol._base.checks import error_prefix, to_rect
from pixcol._base.types import MaskLike, Origin, Point, PointLike, Rect
from pixcol._core import MAX_SENSORS, LevelBase, to_origin, to_point
from pixcol._model import tiles as _tiles
from pixcol._model.file_contents import FrozenDict
from pixcol._model.mask import Mask, to_mask
from pixcol._storage import State, each, load_array, save_array, store

Beyond: TypeAlias = Literal["empty", "solid"]
Outside: TypeAlias = Beyond | Mapping[str, Beyond]

_SIDES = ("left", "top", "right", "bottom")  # in the order of the core's bits


def solid_sides(outside: Outside) -> frozenset[str]:
    """Check `outside`, and return the sides that it makes solid."""
    sides = outside if isinstance(outside, Mapping) else dict.fromkeys(_SIDES, outside)
    for side, value in sides.items():
        if side not in _SIDES:
            raise ValueError(f"outside must have keys among {_SIDES}, not {side!r}")
        if not isinstance(value, str) or value not in ("empty", "solid"):
            raise (ValueError if isinstance(value, str) else TypeError)(
                "outside must be 'empty', 'solid', or a dict of those by side such as "
                f"{{'left': 'solid'}}, not {outside!r:.80}"
            )
    return frozenset(side for side, value in sides.items() if value == "solid")


@final
class Level(LevelBase):
    """The terrain of a game: solid pixels, with optional one-way platforms and sensors.

    To test or move something in a level, get its `Field` from `field(collider)`. Unlike a mask, a
    level can be edited, with `draw` and `erase`. For a tile map, use `Level.from_tiles`.

    `copy.copy` and `copy.deepcopy` both make an independent level, and take the same short time
    for any size. The copies share each layer, and their fields, until one of them edits it. That
    one keeps what a bitmap level's fields have computed, and the others compute it again if needed.

    Each layer below may be a mask, anything that `Mask()` accepts, or another level, whose solid
    pixels are then used. The pixels keep their coordinates, and later edits to that other level do
    not affect this one.

    Parameters
    ----------
    solid : Mask or Level
        The solid pixels. They also set the level's size and origin.
    outside : str or dict, default "empty"
        What lies beyond the level's edges: "empty" or "solid". A dict sets the sides "left",
        "top", "right" and "bottom" separately, and any side left out is empty.
    one_way : Mask or Level, optional
        One-way platforms. A collider passes through them upwards and sideways. They refuse a step
        down only when a pixel of the collider's bottom row is directly above their top edge, so a
        collider that has jumped only part of the way through falls back.
    sensors : dict of str to Mask or Level, optional
        Up to 32 named layers that block nothing, such as water, spikes or ladders.
        `Field.touching` and `Move.touched` report the ones that a collider overlaps. The names are
        fixed, so pass `Mask.box(0, 0)` for a sensor that starts empty.

    Raises
    ------
    ValueError
        If `outside` has an unknown side or value, if there are more than 32 sensors, or if one is
        named "solid" or "one_way".

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> level = Level(
    ...     Mask.from_text('''
    ...         ........
    ...         ........
    ...         ########
    ...     '''),
    ...     outside={"left": "solid", "right": "solid"},
    ...     sensors={"spikes": Mask.box(2, 1).shift((4, 1))},
    ... )
    >>> move = level.field(Mask.box(1, 1)).move((0, 1), (20, 0))
    >>> move.position, move.touched
    ((7, 1), frozenset({'spikes'}))
    """

    __module__ = "pixcol"
    __slots__ = ("__weakref__", "_grid_box", "_layer_tiles", "_tile_numbers", "_tile_properties")

    # A tile level's sorted tile numbers. The module `tiles` explains how they map to slots.
    _tile_numbers: NDArray[np.int64]
    # The properties of those tiles that have any, by number. None if a file's tiles were not kept.
    _tile_properties: dict[int, dict[str, Any]] | None
    # The rectangle that a tile level's grid covers. Unlike `_box`, it never grows.
    _grid_box: Rect
    # Tile numbers and properties, by name, for each other layer that was given as tiles.
    _layer_tiles: dict[str, tuple[NDArray[np.int64], dict[int, dict[str, Any]] | None]]

    def __new__(
        cls,
        solid: MaskLike,
        *,
        outside: Outside = "empty",
        one_way: MaskLike | None = None,
        sensors: Mapping[str, MaskLike] | None = None,
    ) -> Level:
        return _join_layers(_to_layer(solid, "solid"), outside, one_way, sensors, _to_layer)

    def __init_subclass__(cls) -> None:
        raise TypeError("Level cannot be subclassed; keep one in an attribute of your class")

    @classmethod
    def from_tiles(
        cls,
        grid: ArrayLike,
        tiles: _tiles.Tiles,
        *,
        origin: Origin = None,
        outside: Outside = "empty",
        one_way: MaskLike | None = None,
        sensors: Mapping[str, MaskLike] | None = None,
    ) -> Level:
        """Make a level from a grid of tile numbers.

        Queries give the same answers as on one large mask of the same pixels, so there are no
        seams between tiles. The level stores each tile once, and four bytes for each cell.

        A field may speed up its batches with a flat copy of itself, which has a bit for each pixel.
        It builds that once earlier batches would have saved more time than it takes, but never if
        it needs more than 40 MB or about a tenth of a second. The next edit discards it.

        Parameters
        ----------
        grid : array_like of shape (rows, columns), or list of str
            The number of the tile in each cell. A negative number is an empty cell. Strings have a
            letter for each cell, and may differ in length. A letter with no tile is an empty cell.
        tiles : list of Mask, or dict of int or str to Mask
            The mask for each tile number or letter. All must have the same size and origin. The
            number of a letter's tile is `ord(letter)`.
        origin : tuple of int or str, optional
            The pixel of the whole level that is the point (0, 0), or a name such as "center". The
            default is the tiles' own origin.
        outside : str or dict, default "empty"
            What lies beyond the level's edges, as for `Level`.
        one_way : array_like, Mask or Level, optional
            One-way platforms. An array is read as another grid of the same shape and tiles.
        sensors : dict of str to array_like, Mask or Level, optional
            Up to 32 named layers that block nothing, each given like `one_way`.

        Returns
        -------
        Level
            A level on which `cell_at`, `tile_at` and `set_tile` also work.

        Raises
        ------
        ValueError
            If there are no tiles, if they differ in size or origin, if a grid has a number with no
            tile, or if the level would exceed 2^28 cells or 2^29 pixels a side.

        Examples
        --------
        >>> import numpy as np
        >>> from pixcol import Level, Mask
        >>> block, ramp = Mask.box(8, 8), Mask(np.tri(8))
        >>> level = Level.from_tiles([[1, -1], [0, 0]], [block, ramp])
        >>> level
        <Level 16x16 in 8x8 tiles>
        >>> level.field(Mask.box(2, 2)).sweep((12, 0), (12, 20)).position
        (12, 6)
        >>> Level.from_tiles(["X P", "XXXX"], {"X": block}).to_mask().count()
        320
        """
        numbers, masks = _tiles.tile_set(tiles)
        cells = _tiles.to_grid(grid, tiles)
        rows, columns = cells.shape
        size = masks[0].width, masks[0].height
        _tiles.check_grid_size(columns, rows, size)
        if isinstance(origin, str):
            origin = to_origin(origin, (columns * size[0], rows * size[1]))
        placed = tuple(Mask(mask, origin=origin) for mask in masks)

        def build(grid: NDArray[Any]) -> Level:
            level = cls._from_tiles((columns, rows), placed)
            level._tile_numbers, level._tile_properties, level._grid_box = numbers, {}, level._box
            for row, slots in _tiles.slot_bands(grid, numbers):
                level._put_slots(level._corner_of(0, row), slots)
            return level

        def to_layer(value: object, name: str) -> Level:
            if isinstance(value, Mask | Level):
                return _to_layer(value, name)
            with error_prefix(name):
                if (other := _tiles.to_grid(value, tiles)).shape != cells.shape:
                    raise ValueError(
                        f"a grid must have the shape {cells.shape}; for pixels, give a Mask"
                    )
                return build(other)

        return _join_layers(build(cells), outside, one_way, sensors, to_layer)

    def _layer(self, name: str) -> Level | None:
        """One layer as it is now, as a level of its own. None if there are no platforms."""
        layer = self._share_layer(name)
        if layer is None or layer is self:
            return layer
        layer._layer_tiles = {}
        if layer.tile_size:
            # A layer that `draw` turned into tiles has only one tile, which is empty.
            tiles = self._layer_tiles.get(name) or (np.zeros(1, np.int64), {})
            layer._tile_numbers, layer._tile_properties = tiles
            layer._grid_box = layer._box
        return layer

    def _layers(self) -> dict[str, Level]:
        """Every layer as it is now, under the name that `to_mask(layer=...)` takes."""
        names = "solid", "one_way", *self.sensors
        return {name: layer for name in names if (layer := self._layer(name))}

    def _pixels_key(self) -> object:
        """A hashable value that stands for the solid pixels. Tiles may be too many to flatten."""
        if self.tile_size is None:
            return self.to_mask()
        slots, tiles, edited = self._tile_state()
        shapes: dict[Mask | None, int] = {None: 0}  # Tiles of one shape get one number.
        numbers = [shapes.setdefault(it if it.count() else None, len(shapes)) for it in tiles]
        cells = np.array([0, *numbers], np.int32)[slots]
        return self._box, cells.tobytes(), tuple(shapes), frozenset(edited)

    @property
    def width(self) -> int:
        """The level's width in pixels."""
        return self._box[2]

    @property
    def height(self) -> int:
        """The level's height in pixels."""
        return self._box[3]

    @property
    def origin(self) -> Point:
        """The (column, row) of the pixel that is the point (0, 0), as for a `Mask`."""
        return -self._box[0], -self._box[1]

    @property
    def outside(self) -> Outside:
        """What lies beyond the edges: "empty", "solid", or a dict by side if the sides differ."""
        sides: dict[str, Beyond] = {
            side: "solid" if self._walls >> bit & 1 else "empty" for bit, side in enumerate(_SIDES)
        }
        return sides if len(set(sides.values())) > 1 else sides["left"]

    def to_mask(self, *, layer: str = "solid", region: Rect | None = None) -> Mask:
        """Copy one of the level's layers to a mask.

        Parameters
        ----------
        layer : str, default "solid"
            "solid", "one_way", or the name of a sensor.
        region : tuple of int, optional
            The (x, y, width, height) to copy, in pixels. The default is the whole layer. In the
            solid layer, any part beyond an edge is solid if `outside` makes that side solid. In the
            other layers it is empty.

        Returns
        -------
        Mask
            The layer's pixels as they are now, with the level's coordinates. For "one_way" in a
            level without platforms, no pixel is solid.

        Raises
        ------
        ValueError
            If there is no such layer, or the region exceeds a mask's size limit.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> level = Level(Mask.box(100, 50), sensors={"coins": Mask.from_text("#..#")})
        >>> level.to_mask(region=(10, 0, 4, 4))
        <Mask 4x4, origin (-10, 0), 16 solid>
        >>> level.to_mask(layer="coins").count()
        2
        """
        source = self._layer(layer)
        box = (source or self)._box if region is None else to_rect(region, "region")
        return (source or Mask.box(0, 0))._crop(box)

    @property
    def grid(self) -> NDArray[np.int64] | None:
        """The tile number in each cell, as `grid[row, column]`, or None if the level is one bitmap.

        An empty cell holds -1. Each use makes a new, read-only copy. To change a cell, use
        `set_tile`. The grid keeps its shape when `draw` makes the level grow.
        """
        if self.tile_size is None:
            return None
        slots, tiles, _ = self._tile_state()
        (left, top, width, height), (across, down) = self._grid_box, self.tile_size
        column, row = (left + tiles[0].origin[0]) // across, (top + tiles[0].origin[1]) // down
        slots = slots[row : row + height // down, column : column + width // across]
        grid = np.append(-1, self._tile_numbers)[slots]
        grid.flags.writeable = False
        return grid

    def cell_at(self, point: PointLike) -> Point | None:
        """Find the cell of a tile level that contains a point.

        Parameters
        ----------
        point : tuple of int
            The (x, y), in pixels.

        Returns
        -------
        tuple of int or None
            The cell's (column, row), or None if the point is outside the grid.

        Raises
        ------
        ValueError
            If the level is not made of tiles.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> level = Level.from_tiles([[-1, -1], [0, 0]], [Mask.box(8, 8)])
        >>> level.cell_at((3, 12))
        (0, 1)
        """
        x, y = to_point(point, "point")
        tile_width, tile_height = self._require_tile_size()
        left, top, width, height = self._grid_box
        if left <= x < left + width and top <= y < top + height:
            return (x - left) // tile_width, (y - top) // tile_height
        return None

    def tile_at(self, point: PointLike) -> int | None:
        """Find the number of the tile at a point.

        A cell keeps its number when `draw` or `erase` changes its pixels.

        Parameters
        ----------
        point : tuple of int
            The (x, y), in pixels.

        Returns
        -------
        int or None
            The tile's number, or None if the cell has no tile or the point is outside the grid.

        Raises
        ------
        ValueError
            If the level is not made of tiles.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> level = Level.from_tiles([[-1, 7]], {7: Mask.box(8, 8)})
        >>> level.tile_at((3, 0)), level.tile_at((12, 0))
        (None, 7)
        """
        self._require_tile_size()
        slot = self._slot_at(point)
        return int(self._tile_numbers[slot - 1]) if slot else None

    def properties_at(self, point: PointLike, *, layer: str = "solid") -> Mapping[str, Any]:
        """Find the properties that the level's file gives to the tile at a point.

        Parameters
        ----------
        point : tuple of int
            The (x, y), in pixels, such as the result of `Field.contact`.
        layer : str, default "solid"
            "solid", "one_way", or the name of a sensor.

        Returns
        -------
        mapping of str to value
            The properties, read-only. It is empty if there is no tile, or the tile has none.

        Raises
        ------
        ValueError
            If there is no such layer, or it is not made of a file's own tiles or by `from_tiles`.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> level = Level.from_tiles([[0]], [Mask.box(8, 8)])
        >>> level.properties_at((3, 0)).get("friction", 1.0)
        1.0
        """
        if (source := self._layer(layer)) is None:
            raise ValueError(f"layer must be one of {list(self._layers())}, not {layer!r}")
        number = source.tile_at(point)
        if source._tile_properties is None:
            raise ValueError(
                "this level has no tile properties, because a tile set could not be read, or "
                "because it joins levels that do not share one grid of tiles"
            )
        return FrozenDict({} if number is None else source._tile_properties.get(number, {}))

    def set_tile(self, cell: PointLike, index: int | str) -> None:
        """Replace the tile in one cell.

        This also discards whatever `draw` or `erase` did in that cell. The level's fields are
        updated at once.

        Parameters
        ----------
        cell : tuple of int
            The cell's (column, row).
        index : int or str
            The number or letter of a tile that was given to `from_tiles`, or a negative number to
            empty the cell.

        Raises
        ------
        ValueError
            If the level is not made of tiles, the cell is outside the grid, or there is no tile
            with that number.

        Examples
        --------
        >>> from pixcol import Level, Mask
        >>> level = Level.from_tiles([[0, 0]], [Mask.box(8, 8)])
        >>> level.set_tile((1, 0), -1)
        >>> level.field(Mask.box(8, 8)).blocked((8, 0))
        False
        """
        column, row = to_point(cell, "cell", True)
        tile_width, tile_height = self._require_tile_size()
        columns, rows = self._grid_box[2] // tile_width, self._grid_box[3] // tile_height
        if not (0 <= column < columns and 0 <= row < rows):
            raise ValueError(
                f"cell must be a (column, row) of the {columns}x{rows} grid, not {(column, row)}"
            )
        number = _tiles.tile_number(index, "index", -(1 << 53))
        slots = _tiles.slots_of(np.array([[number]]), self._tile_numbers)
        if slots[0, 0] < 0:
            raise _tiles.unknown_tile("index", number, self._tile_numbers)
        self._put_slots(self._corner_of(column, row), slots)

    def _corner_of(self, column: int, row: int) -> Point:
        tile_width, tile_height = self._require_tile_size()
        return self._grid_box[0] + column * tile_width, self._grid_box[1] + row * tile_height

    def _require_tile_size(self) -> Point:
        if self.tile_size is None:
            raise ValueError("this level is one bitmap and has no tiles; see Level.from_tiles")
        return self.tile_size

    def __copy__(self) -> Level:
        """Make an independent level. The two share their memory until either is edited."""
        copy = _with_tiles_of(self, self._share())
        copy._layer_tiles = self._layer_tiles
        return copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Level:
        return self.__copy__()

    def __repr__(self) -> str:
        tiles = " in {}x{} tiles".format(*self.tile_size) if self.tile_size else ""
        origin = f", origin {self.origin}" if self.origin != (0, 0) else ""
        return f"<Level {self.width}x{self.height}{tiles}{origin}>"


def _to_layer(source: object, name: str) -> Level:
    """A level whose solid pixels are those of `source`, which is a mask or a level."""
    return source if isinstance(source, Level) else Level._from_mask(to_mask(source, name))


def _with_tiles_of(source: Level, level: Level) -> Level:
    """Give `level`, which shares the solid layer of `source`, what is known of its tiles."""
    if source.tile_size:
        level._tile_numbers, level._tile_properties = source._tile_numbers, source._tile_properties
        level._grid_box = source._grid_box
    return level


def _join_layers(
    solid: Level,
    outside: Outside,
    one_way: object,
    sensors: Mapping[str, object] | None,
    to_layer: Callable[[object, str], Level],
) -> Level:
    """Make a level from `Level`'s arguments. `to_layer(value, name)` converts one to a Level."""
    walls = sum(1 << _SIDES.index(side) for side in solid_sides(outside))
    sensors = {} if sensors is None else sensors
    if not isinstance(sensors, Mapping) or not all(isinstance(name, str) for name in sensors):
        raise TypeError(f"sensors must be a dict of masks by name, not {sensors!r:.80}")
    if len(sensors) > MAX_SENSORS or {"solid", "one_way"} & set(sensors):
        raise ValueError(
            f"sensors must be at most {MAX_SENSORS}, and none named 'solid' or 'one_way'"
        )
    layers = {name: to_layer(value, f"sensors[{name!r}]") for name, value in sensors.items()}
    platforms = None if one_way is None else to_layer(one_way, "one_way")
    level = Level._from_layers((solid, platforms, *layers.values()), tuple(layers), walls)
    level._layer_tiles = {
        name: (layer._tile_numbers, layer._tile_properties)
        for name, layer in (layers | {"one_way": platforms}).items()
        if layer and layer.tile_size
    }
    return _with_tiles_of(solid, level)


def from_slots(
    slots: NDArray[Any], tiles: Mapping[int, Mask], edited: Iterable[Mask], origin: Origin = None
) -> Level:
    """Make a tile level from what `_tile_state` returns, with the tiles given by their numbers."""
    numbers = np.array([-1, *sorted(tiles)], np.min_scalar_type(-max(tiles) - 1))
    level = Level.from_tiles(numbers[slots], tiles, origin=origin)
    for cell in edited:
        level.erase(Mask.box(cell.width, cell.height, origin=cell.origin))
        level.draw(cell)
    return level


def _save_layer(level: Level) -> State:
    if level.tile_size is None:
        return {"bitmap": level._crop(level._box)}
    slots, tiles, edited = level._tile_state()
    return {
        "slots": save_array(slots.astype(np.min_scalar_type(len(tiles)))),
        "tiles": dict(zip(level._tile_numbers.tolist(), tiles, strict=True)),
        "edited": edited,
        "properties": level._tile_properties,
        "grid": level._grid_box,
    }


def _grid_within(level: Level, box: Rect) -> Rect:
    """Check a stored `_grid_box`."""
    box = to_rect(box, "grid")
    for axis, cell in enumerate(level._require_tile_size()):
        start, size = box[axis] - level._box[axis], box[axis + 2]
        if start % cell or size % cell or (size and not 0 <= start <= level._box[axis + 2] - size):
            raise ValueError(f"the grid {box} is not made of the level's cells")
    return box


def _load_layer(state: State) -> Level | Mask:
    if "bitmap" in state:
        return Mask(state["bitmap"])
    level = from_slots(load_array(state["slots"]), state["tiles"], state["edited"])
    properties = state.get("properties", {})  # Version 1 has none.
    level._tile_properties = None if properties is None else each(dict, properties)
    level._grid_box = _grid_within(level, state.get("grid", level._box))  # New in version 3.
    return level


def _save_level(level: Level) -> State:
    layers = {name: _save_layer(layer) for name, layer in level._layers().items()}
    return {"outside": level.outside, "layers": layers}


def _load_level(state: State) -> Level:
    layers = {name: _load_layer(layer) for name, layer in state["layers"].items()}
    solid, one_way = layers.pop("solid"), layers.pop("one_way", None)
    return Level(solid, outside=state["outside"], one_way=one_way, sensors=layers)


store(Level, 3, _save_level, _load_level)
