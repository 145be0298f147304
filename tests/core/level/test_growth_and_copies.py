"""Levels that grow, and copies that share their pixels, compared with sets of points."""

import copy
import gc
import os
import pickle
import subprocess
import weakref
from concurrent.futures import ThreadPoolExecutor

import draws
import model
import numpy as np
import pytest

from pixcol import Body, Level, Mask, World

DOT, BOX = Mask.box(1, 1), Mask.box(8, 8)
LAYERS = "solid", "one_way", "water"
SIDES = "left", "top", "right", "bottom"


class Game:
    """A level, some of its fields, and the points that each layer should have."""

    def __init__(self, rng, tiled):
        outside = {side: "solid" for side in SIDES if rng.random() < 0.25}
        size, origin = rng.integers(0, 5, 2), rng.integers(-9, 9, 2)
        solid = Mask(draws.pixels(rng, *size * 7), origin=origin)
        if tiled:
            tiles = [draws.pixels(rng, 7, 5) for _ in range(2)]
            solid = Level.from_tiles(rng.integers(-1, 2, size), tiles, origin=origin)
        self.level = Level(solid, outside=outside, sensors={"water": Mask.box(0, 0)})
        self.fields = [self.level.field(draws.collider(rng))]
        self.points = {name: model.points(self.level.to_mask(layer=name)) for name in LAYERS}

    def paint(self, rng, inside):
        layer, brush = str(rng.choice(LAYERS)), draws.collider(rng, 12)
        (at,) = draws.positions(rng, self.level, 1, margin=rng.choice([2, 30]))
        painted = model.points(brush, at)
        if rng.random() < 0.7:
            self.level.draw(brush, at, layer=layer)
            self.points[layer] |= set(filter(inside, painted))
        else:
            self.level.erase(brush, at, layer=layer)
            self.points[layer] -= painted

    def check(self, rng):
        level, layers = self.level, {name: self.level.to_mask(layer=name) for name in LAYERS}
        assert {name: model.points(layers[name]) for name in LAYERS} == self.points
        area = model.points(Mask.box(level.width, level.height, origin=level.origin))
        assert area >= set.union(*self.points.values())
        rebuilt = Level(
            layers["solid"],
            outside=level.outside,
            one_way=layers["one_way"],
            sensors={"water": layers["water"]},
        )
        starts, deltas = np.array(draws.positions(rng, level, 60)), rng.integers(-20, 21, (60, 2))
        for field in self.fields:
            other = rebuilt.field(field.collider)
            assert field.level is level
            assert field.to_mask() == other.to_mask()
            assert field.move_many(starts, deltas) == other.move_many(starts, deltas)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("tiled", [False, True])
def test_copies_that_grow_apart_each_act_like_a_new_level(tiled, seed):
    rng = np.random.default_rng(seed)
    games = [Game(rng, tiled)]
    inside, grid = draws.within_walls(games[0].level), games[0].level.grid
    for _ in range(30):
        game, action = games[rng.integers(len(games))], rng.integers(8)
        if action == 0:
            games.append(copy.deepcopy(game))
        elif action == 1:
            games.append(pickle.loads(pickle.dumps(game)))
        elif action == 2:
            game.fields = [game.fields[-1], game.level.field(draws.collider(rng))]
        elif action == 3 and len(games) > 2:
            games.remove(game)
        else:
            game.paint(rng, inside)
    for game in games:
        game.check(rng)
        assert np.array_equal(game.level.grid, grid)


def test_a_wall_drawn_on_a_floor_stops_a_body():
    level = Level(Mask.box(100, 10).shift((0, 50)))
    body = Body(World(level).field(BOX), (10, 42))
    assert level.draw(Mask.box(4, 40), (50, 15)) == (50, 15, 4, 35)
    assert (level.width, level.height, level.origin) == (100, 45, (0, -15))
    assert body.move((80, 0)).position == (42, 42)


def test_only_solid_pixels_make_a_level_grow():
    level = Level(BOX)
    level.draw(Mask.from_text("#.\n.."), (8, 7))
    level.draw(BOX.invert(), (50, 50))
    level.erase(BOX, (50, 50))
    assert (level.width, level.height) == (9, 8)


def test_walls_stay_where_they_were():
    level = Level(Mask.box(0, 0), outside={"bottom": "solid"})
    assert level.draw(BOX, (20, 0)) is None
    assert level.draw(BOX, (20, -30)) == (20, -30, 8, 8)
    assert level.field(DOT).sweep((0, -50), (0, 50)).position == (0, -1)


def test_walls_put_round_a_grown_level_are_at_its_edges():
    level = Level(Mask.box(80, 80).invert())
    level.draw(DOT, (80, 0))
    walled = Level(level, outside="solid")
    assert walled.draw(DOT, (81, 5)) is None
    assert walled.field(DOT).sweep((0, 5), (200, 5)).position == (80, 5)


def test_cells_keep_their_columns_and_rows():
    level = Level.from_tiles([[0, -1]], [BOX])
    level.draw(DOT, (-1, -1))
    for each in level, pickle.loads(pickle.dumps(level)), copy.copy(level), Level(level):
        assert (each.width, each.height, each.origin) == (24, 16, (8, 8))
        assert each.cell_at((-1, -1)) is each.tile_at((-1, -1)) is None
        assert (each.cell_at((9, 0)), each.tile_at((0, 0))) == ((1, 0), 0)
        each.set_tile((1, 0), 0)
        assert each.grid.tolist() == [[0, 0]]
        assert each.to_mask(region=(8, 0, 8, 8)).count() == 64


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("far", [(1 << 20, 0), (70_000, 70_000), (-(1 << 29), 1 << 29)])
@pytest.mark.parametrize("tiled", [False, True])
def test_growth_past_the_limit_is_refused_and_changes_nothing(tiled, far, layer):
    solid = Level.from_tiles(np.zeros((300, 1), int), [DOT]) if tiled else DOT
    level = Level(solid, sensors={"water": DOT})
    before = pickle.dumps(level)
    with pytest.raises(ValueError, match=r"the level would have to reach .* past the limit"):
        level.draw(DOT, far, layer=layer)
    assert pickle.dumps(level) == before


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs kill")
@pytest.mark.parametrize("layer", ["solid", "water"])
def test_an_interrupted_draw_leaves_the_level_its_old_size(layer):
    level = Level.from_tiles([[0]], [Mask.box(2, 2)], sensors={"water": DOT})
    field, brush, before = level.field(BOX), Mask.box(6000, 6000), pickle.dumps(level)
    command = ["sh", "-c", f"sleep 0.1; kill -INT {os.getpid()}"]  # An edit blocks other threads.
    with pytest.raises(KeyboardInterrupt), subprocess.Popen(command):
        level.draw(brush, (-3000, -3000), layer=layer)
    assert pickle.dumps(level) == before
    assert field.to_mask() == pickle.loads(before).field(BOX).to_mask()


def test_a_copy_of_a_field_keeps_what_makes_it_a_view():
    world = World(Level(BOX, one_way=DOT))
    body = Body(world.field(DOT, down=(1, 0)), (20, 0), solid=True)
    world_copy, field = copy.deepcopy((world, body.field))
    assert (field.level, field.down) == (world_copy.level, (1, 0))
    assert not field.blocked((20, 0)) and world_copy.field(DOT).blocked((20, 0))


def test_a_level_is_freed_at_once_although_a_copy_lives():
    gc.disable()
    try:
        field = Level(BOX).field(DOT)
        twin, level = copy.deepcopy(field), weakref.ref(field.level)
        del field
        assert level() is None
    finally:
        gc.enable()
    assert twin.blocked((7, 7)) and not twin.blocked((8, 7))


def test_threads_each_edit_their_own_copy():
    level = Level(np.zeros((1024, 1024)))

    def play(number):
        own = copy.copy(level)
        own.field(Mask.box(2, 2 + number % 2))
        field = own.field(BOX)
        own.draw(DOT, (number, 1024 + number))
        return field.to_mask().count(), field.blocked((number, 1024 + number))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(play, range(16))) == {(64, True)}
    assert level.field(BOX).to_mask().count() == 0
