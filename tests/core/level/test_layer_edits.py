"""Drawing on a level's one-way platforms and sensors, compared with sets of points."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import draws
import model
import numpy as np
import pytest

from pixcol import Level, Mask, compile_rule

DOT = Mask.box(1, 1)


def random_layer(rng, kind):
    """A bitmap or a tile level, of its own size and near the origin. None for any other kind."""
    origin = rng.integers(-20, 20, 2)
    if kind == "bitmap":
        return Level(Mask(draws.pixels(rng, *rng.integers(1, 70, 2)), origin=origin))
    tiles = [draws.pixels(rng, 9, 5) for _ in range(2)]
    tiles = [tile[: 2 + origin[0] % 4] for tile in tiles]
    grid = rng.integers(-2, 2, rng.integers(1, 8, 2))
    return Level.from_tiles(grid, tiles, origin=origin) if kind == "tiles" else None


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("layer_kind", ["bitmap", "tiles", "missing"])
@pytest.mark.parametrize("level_kind", ["bitmap", "tiles"])
def test_edited_layers_act_like_new_ones(level_kind, layer_kind, seed):
    rng = np.random.default_rng(seed)
    solid, layer = random_layer(rng, level_kind), random_layer(rng, layer_kind)
    level = Level(solid, one_way=layer, sensors={"a": DOT, "b": layer or Mask.box(0, 0)})
    field = level.field(Mask.box(2, 3))
    points = {name: model.points(level.to_mask(layer=name)) for name in ("one_way", "a", "b")}
    for at in draws.positions(rng, level, 12):
        name, brush = str(rng.choice(["one_way", "b"])), draws.collider(rng, 20)
        before, painted = points[name], model.points(brush, at)
        if rng.random() < 0.6:
            rect = level.draw(brush, at, layer=name)
            points[name] = before | painted
        else:
            rect = level.erase(brush, at, layer=name)
            points[name] = before - painted
        assert {name: model.points(level.to_mask(layer=name)) for name in points} == points
        changed = np.array([*before ^ points[name]])
        assert rect == ((*changed.min(0), *np.ptp(changed, axis=0) + 1) if len(changed) else None)
    assert model.points(level.to_mask()) == model.points(solid.to_mask())
    layers = {name: level.to_mask(layer=name) for name in points}
    loaded = pickle.loads(pickle.dumps(level))
    assert {name: loaded.to_mask(layer=name) for name in points} == layers
    rebuilt = Level(solid, one_way=layers.pop("one_way"), sensors=layers).field(field.collider)
    starts, deltas = np.array(draws.positions(rng, level, 200)), rng.integers(-20, 21, (200, 2))
    assert field.move_many(starts, deltas) == rebuilt.move_many(starts, deltas)
    assert field.sweep_many(starts, starts + deltas) == rebuilt.sweep_many(starts, starts + deltas)


def test_an_edit_changes_no_other_level():
    coins = Level(Mask.box(4, 4))
    level = Level(Mask.box(9, 9), one_way=coins, sensors={"coins": coins})
    twin, private = copy.deepcopy(level), level._layers()["coins"]
    level.erase(DOT, layer="coins")
    coins.erase(Mask.box(2, 2))
    counts = [level.to_mask(layer=name).count() for name in ("coins", "one_way", "solid")]
    assert counts == [15, 16, 81]
    assert twin.to_mask(layer="coins").count() == private.to_mask().count() == 16


def test_the_first_platform_holds_under_a_compiled_rule():
    def fall(field, at, step, delta):
        return (at[0] + step[0], at[1] + step[1]) if field.can_step(at, step) else at

    level, rule = Level(np.zeros((20, 20))), compile_rule(fall)
    field = level.field(DOT)
    assert field.move((3, 0), (0, 15), rule=rule).position == (3, 15)
    level.draw(Mask.box(5, 1), (0, 10), layer="one_way")
    assert field.move((3, 0), (0, 15), rule=rule).position == (3, 9)


def test_a_layer_of_a_vast_tile_level_grows_as_tiles():
    level = Level.from_tiles(np.full((500, 500), -1), [Mask.box(1024, 1024)], sensors={"s": DOT})
    far = (500_000, 500_000)
    assert level.draw(DOT, far, layer="s") == (*far, 1, 1)
    assert level.field(DOT).touching(far) == level.field(DOT).touching((0, 0)) == {"s"}
    assert level.properties_at(far, layer="s") == {}


def test_a_layer_that_cannot_grow_is_left_as_it_was():
    far = DOT.shift((1 << 28, 0))
    level = Level(Mask.box(9, 9), sensors={"s": far})
    with pytest.raises(ValueError, match="the layer would have to reach from"):
        level.draw(DOT, layer="s")
    assert level.to_mask(layer="s") == far


@pytest.mark.parametrize("name", ["lava", None])
def test_an_unknown_layer_is_refused(name):
    with pytest.raises(ValueError, match=rf"one of \['solid', 'one_way', 's'\], not {name!r}"):
        Level(DOT, sensors={"s": DOT}).erase(DOT, layer=name)


def test_a_batch_on_another_thread_sees_each_layer_whole():
    level, bar = Level(np.zeros((9, 500)), sensors={"s": Mask.box(0, 0)}), Mask.box(500, 1)
    field, starts = level.field(DOT), [(x % 500, 0) for x in range(20_000)]
    with ThreadPoolExecutor(1) as pool:
        batches = [pool.submit(field.move_many, starts, (0, 8)) for _ in range(4)]
        while not batches[-1].done():
            for edit in (level.draw, level.erase):
                edit(bar, (0, 5), layer="one_way")
                edit(bar, (0, 2), layer="s")
    for batch in batches:
        moves = batch.result()
        assert len(set(moves.position[:, 1])) == len(set(moves.touched["s"])) == 1
