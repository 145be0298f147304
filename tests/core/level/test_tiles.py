"""Tile levels and edits, compared with bitmap levels of the same pixels."""

import draws
import model
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixcol import Level, Mask

sides = st.sampled_from([1, 2, 3, 7, 8, 16, 64, 70])


@st.composite
def tile_levels(draw):
    """A strategy for a tile level, its tiles, and a single mask of the level's pixels."""
    rng, width, height = draw(draws.rngs), draw(sides), draw(sides)
    tiles = [draws.pixels(rng, width, height) for _ in range(4)]
    shape = draw(st.integers(1, 2 + 60 // height)), draw(st.integers(1, 2 + 90 // width))
    grid = rng.integers(-draw(st.sampled_from([1, 4, 40])), 4, shape)
    flat = np.block([[tiles[i] & (i >= 0) for i in np.maximum(row, -1)] for row in grid])
    origin = draw(draws.points(40))
    level = Level.from_tiles(grid, tiles, origin=origin, outside=draw(draws.outsides))
    return level, tiles, Mask(flat, origin=origin)


def assert_same_answers(field, other, rng):
    """Check that two fields agree on every position, and on random sweeps, moves and contacts."""
    level, margin = field.level, 30
    x, y = np.mgrid[-margin : level.width + margin, -margin : level.height + margin]
    everywhere = np.stack([x.ravel(), y.ravel()], axis=1) - level.origin
    assert np.array_equal(field.blocked_many(everywhere), other.blocked_many(everywhere))
    starts, ends = rng.choice(everywhere, (2, 300))
    deltas = rng.integers(-9, 10, starts.shape)
    assert field.sweep_many(starts, ends) == other.sweep_many(starts, ends)
    assert field.sweep_many(starts, starts + deltas) == other.sweep_many(starts, starts + deltas)
    assert field.move_many(starts, deltas) == other.move_many(starts, deltas)
    assert [field.contact(at) for at in starts[:30]] == [other.contact(at) for at in starts[:30]]


@given(tile_levels(), draws.colliders(24), draws.rngs)
def test_a_tile_level_matches_a_bitmap_level(drawn, collider, rng):
    level, _, flat = drawn
    assert level.to_mask() == flat
    bitmap = Level(flat, outside=level.outside)
    assert_same_answers(level.field(collider), bitmap.field(collider), rng)


@given(tile_levels(), st.booleans(), draws.rngs)
def test_edited_fields_equal_rebuilt_ones(drawn, as_bitmap, rng):
    level, tiles, flat = drawn
    level = Level(flat, outside=level.outside) if as_bitmap else level
    fields = [level.field(draws.collider(rng, max_side)) for max_side in (3, 20)]
    solid = model.points(flat)
    inside, origin = draws.within_walls(level), level.origin
    for at in draws.positions(rng, level, 8):
        brush, kind = draws.collider(rng, 30), rng.choice(["draw", "erase", "set_tile"])
        if kind != "set_tile":
            painted = set(filter(inside, model.points(brush, at)))
            changed = painted - solid if kind == "draw" else painted & solid
            solid ^= changed
            assert getattr(level, kind)(brush, at) == bounds(changed)
        elif not as_bitmap and (cell := level.cell_at(at)):
            index = rng.integers(-1, 4)
            level.set_tile(cell, index)
            corner = model.subtract(np.multiply(cell, level.tile_size).tolist(), origin)
            solid -= model.points(Mask.box(*level.tile_size), corner)
            solid |= model.points(Mask(tiles[index] & (index >= 0)), corner)
    assert model.points(level.to_mask()) == solid
    rebuilt = Level(level.to_mask(), outside=level.outside)
    for field in fields:
        assert_same_answers(field, rebuilt.field(field.collider), rng)


@given(draws.rngs, draws.colliders(90))
def test_tile_platforms_and_sensors_match_bitmap_ones(rng, collider):
    tiles = [draws.pixels(rng, 8, 5) for _ in range(3)]
    solid, one_way, water = rng.integers(-9, 3, (3, 7, 12))
    level = Level.from_tiles(solid // 9, tiles, one_way=one_way, sensors={"water": water})
    flat = [Level.from_tiles(grid, tiles).to_mask() for grid in (solid // 9, one_way, water)]
    assert [level.to_mask(layer=name) for name in ("solid", "one_way", "water")] == flat
    bitmap = Level(flat[0], one_way=flat[1], sensors={"water": flat[2]})
    assert_same_answers(level.field(collider), bitmap.field(collider), rng)


def bounds(points):
    """The (x, y, width, height) around the points, or None if there are none."""
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1


def test_a_contact_point_gives_its_cell_and_tile():
    tiles = {3: Mask.box(4, 2), 70: Mask.from_text("....\n####")}
    level = Level.from_tiles([[-1, -1], [3, 70]], tiles, origin=(4, 0))
    field = level.field(Mask.box(1, 1))
    contact = field.contact(field.sweep((1, 0), (1, 9)).blocked_at)
    assert (contact, level.cell_at(contact), level.tile_at(contact)) == ((1, 3), (1, 1), 70)
    assert level.tile_at((0, 0)) is level.tile_at((99, 0)) is level.cell_at((-5, 0)) is None
    level.erase(Mask.box(1, 1), contact)
    assert level.tile_at(contact) == 70


def test_a_tile_level_can_be_too_large_for_one_mask():
    grid = np.full((1024, 4096), -1, np.int8)
    grid[-1] = 0
    level = Level.from_tiles(grid, [Mask.box(64, 64)])
    assert level.field(Mask.box(8, 8)).sweep((200_000, 0), (200_000, 10**6)).steps == 1023 * 64 - 8
    assert level.to_mask(region=(70, 1023 * 64 - 1, 3, 2)).count() == 3
    with pytest.raises(ValueError, match=r"2\^32 pixels"):
        level.to_mask()


TILE = [Mask.box(2, 2)]


@pytest.mark.parametrize(
    ("words", "call"),
    [
        (r"grid\[1, 0\].*not 5", lambda: Level.from_tiles([[0], [5]], TILE)),
        (r"grid\[0, 0\].*not 0.5", lambda: Level.from_tiles([[0.5]], TILE)),
        (r"\(rows, columns\)", lambda: Level.from_tiles([0], TILE)),
        (r"one size.*tiles\[1\]", lambda: Level.from_tiles([[0]], [*TILE, Mask.box(2, 3)])),
        (r"at least one tile", lambda: Level.from_tiles([[-1]], [])),
        (r"2\^28 cells", lambda: Level.from_tiles(np.broadcast_to(0, (2**15, 2**14)), TILE)),
        (r"cell.*1x1 grid", lambda: Level.from_tiles([[0]], TILE).set_tile((1, 0), 0)),
        (r"index.*not 1", lambda: Level.from_tiles([[0]], TILE).set_tile((0, 0), 1)),
        (r"one_way.*give a Mask", lambda: Level.from_tiles([[0]], TILE, one_way=np.eye(2))),
        (r"no tiles", lambda: Level([[1]]).set_tile((0, 0), 0)),
    ],
)
def test_bad_tile_arguments_are_refused(words, call):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_grid_of_letters():
    level = Level.from_tiles(["X P\n", "", "XXXX"], {"X": TILE[0]}, one_way=["", "   X", ""])
    assert (level.grid == ord("X")).sum(axis=1).tolist() == [1, 0, 4]
    assert level.to_mask(layer="one_way").bounds() == (6, 2, 2, 2)
    level.set_tile((2, 0), "X")
    assert level.tile_at((4, 0)) == ord("X")


def test_a_thin_tile_is_named_by_its_letter_with_a_way_to_pad_it():
    tiles = {"X": Mask.box(32, 32), "-": Mask.box(32, 4)}
    with pytest.raises(ValueError, match=r"tiles\['-'\] is .*mask.crop\(\(0, 0, 32, 32\)\)"):
        Level.from_tiles(["X-"], tiles)
    tiles["-"] = tiles["-"].crop((0, 0, 32, 32))
    assert Level.from_tiles(["X-"], tiles).to_mask().count() == 32 * 36
