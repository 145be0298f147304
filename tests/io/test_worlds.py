import json
import pickle
import tracemalloc
from functools import partial

import model
import numpy as np
import pytest
from maps import layer, sheet, tmx, write_json
from test_ldtk import entity, project

from pixcol import Mask, load, load_objects

WALLS = {"layer": "Grid", "values": "wall"}


def world(folder, places, layout="Free", **options):
    """An LDtk project with a copy of one level at each (x, y) or (x, y, depth), named L0, L1..."""
    path = project(folder, entities=[entity("Door", (5, 4), (2, 3))], **options)
    document = json.loads(path.read_text())
    levels = [
        document["levels"][0]
        | {"identifier": f"L{n}"}
        | dict(zip(["worldX", "worldY", "worldDepth"], place, strict=False))
        for n, place in enumerate(places)
    ]
    return write_json(path, document | {"levels": levels, "worldLayout": layout})


def pixels(level, name="solid"):
    return model.points(level.to_mask(layer=name))


@pytest.mark.parametrize("step", [1, 4], ids=["off the grid", "on the grid"])
def test_a_world_is_its_levels_at_their_positions(tmp_path, step):
    rng = np.random.default_rng(step)
    for spread in (3, 12, 90):
        places = (rng.integers(-spread, spread, (5, 2)) * step).tolist()
        path = world(tmp_path, places, tiles=[([0, 0], 1), ([4, 0], 2)])
        options = {"layer": "Art", "sensors": {"door": "Things"}, "one_way": WALLS}
        one, whole = (load(path, level=level, **options) for level in ("L0", "*"))
        assert (whole.width, whole.height) == tuple(np.ptp(places, axis=0) + np.array([8, 4]))
        for name in ("solid", "one_way", "door"):
            expected = {(x + dx, y + dy) for x, y in pixels(one, name) for dx, dy in places}
            assert pixels(whole, name) == expected
        doors = load_objects(path, level="*")
        assert [door.position for door in doors] == [(x + 5, y + 4) for x, y in places]


@pytest.mark.parametrize(
    ("layout", "corner"), [("LinearHorizontal", (16, 0)), ("LinearVertical", (0, 8))]
)
def test_a_linear_layout_is_laid_end_to_end(tmp_path, layout, corner):
    path = world(tmp_path, [(-1, -1)] * 3, layout)
    assert load(path, level=["L2"], **WALLS).to_mask().bounds() == (*corner, 4, 4)
    assert load(path, level="L2", **WALLS).to_mask().bounds() == (0, 0, 4, 4)


def test_tiles_are_kept_only_if_the_levels_share_a_grid(tmp_path):
    level = load(world(tmp_path, [(-8, 0), (4, 4)]), level="*", **WALLS)
    assert level.grid.tolist() == [[5, 2, -1, -1, -1], [-1, -1, -1, 5, 2]]
    assert level.properties_at((9, 5)) == {"name": "ladder"}
    level = load(world(tmp_path, [(-8, 0), (5, 4)]), level="*", **WALLS)
    with pytest.raises(ValueError, match="properties"):
        pickle.loads(pickle.dumps(level)).properties_at((9, 5))


def test_the_gaps_are_not_a_bitmap(tmp_path):
    path = world(tmp_path, [(0, 0), (10**6, 10**6)])
    tracemalloc.start()
    level = load(path, level="*", **WALLS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # A bitmap would take 125 GB.
    sweep = level.field(Mask.box(1, 1)).sweep((10**6, 10**6 - 99), (10**6, 10**6 + 99))
    assert sweep.position == (10**6, 10**6 - 1)


def test_separate_worlds_and_depths(tmp_path):
    path = project(tmp_path, external=True)
    with pytest.raises(ValueError, match=r"separate worlds.*level='Earth/\*'"):
        load(path, level="*", **WALLS)
    assert load(path, level="Mars/*", **WALLS).to_mask().count() == 16
    path = world(tmp_path, [(0, 0, 0), (8, 0, 1), (10, 0, 0)])
    load(path, level=["L0", "L1"], **WALLS)
    assert load(path, level=["L1", "L2"], **WALLS).to_mask().count() == 24
    for read in (partial(load, **WALLS), load_objects):
        with pytest.raises(ValueError, match="'L1' and 'L2' overlap at different depths"):
            read(path, level="*")
    with pytest.raises(ValueError, match="no level 'L3'"):
        load(path, level=["L0", "L3"], **WALLS)


def test_levels_on_the_command_line(tmp_path, run):
    path = world(tmp_path, [(0, 0), (8, 0), (0, 8)])
    for levels, size in [("L1", "8x4"), ("L0,L1", "16x4"), ("*", "16x12")]:
        out = run("info", path, "--level", levels, "--layer", "Grid", "--values", "wall")[1]
        assert f"<Level {size} " in out


def tiled_world(folder):
    """Three maps, in which tile 1 has different classes. The last has no layer "ground"."""
    things = '<objectgroup name="things"><object name="coin" x="1" y="2"/></objectgroup>'
    for name, kind, ground in [
        ("hub", "Rock", "ground"),
        ("m1_0", "Ice", "ground"),
        ("m0_2", "", "sky"),
    ]:
        tiles = sheet(inner=f'<tile id="0" type="{kind}"/>')
        tmx(folder, tiles, layer([[1, 0], [0, 0]], ground), things).rename(folder / f"{name}.tmx")
    (folder / "m1_0.tmx~").write_text("a backup")
    pattern = {"regexp": r"m(\d+)_(\d+)\.tmx", "multiplierX": 8, "multiplierY": 8, "offsetX": 4}
    maps = [{"fileName": "hub.tmx", "x": -8, "y": 4}]
    return write_json(folder / "a.world", {"maps": maps, "patterns": [pattern], "type": "world"})


def test_a_tiled_world(tmp_path):
    path, ground = tiled_world(tmp_path), {"layer": "ground", "solid": "cells"}
    level = load(path, **ground)
    assert pixels(level) == model.points(Mask.box(4, 4), (-8, 4)) | model.points(
        Mask.box(4, 4), (12, 0)
    )
    assert [level.properties_at(point)["type"] for point in [(-8, 4), (12, 0)]] == ["Rock", "Ice"]
    assert level.tile_at((12, 0)) & 0x0FFFFFFF == 1
    coins = {coin.level: coin.position for coin in load_objects(path)}
    assert coins == {"hub": (-7, 6), "m0_2": (5, 18), "m1_0": (13, 2)}
    assert load(path, level=["m1_0.tmx"], **ground).to_mask().bounds() == (12, 0, 4, 4)
    assert load(path, level="m1_0", **ground).to_mask().bounds() == (0, 0, 4, 4)
    assert load_objects(path, level="hub", layer="things")[0].position == (1, 2)
    (tmp_path / "hub.tmx").write_text("<map")
    with pytest.raises(ValueError, match=r"a\.world: hub\.tmx: not valid XML"):
        load(path, **ground)


def test_a_wall_never_stands_beyond_the_worlds_edge(tmp_path):
    path = world(tmp_path, [(0, 0), (4099 - 8, 0)])  # 4099 is a prime
    assert load(path, level="*", outside={"left": "solid", "bottom": "solid"}, **WALLS).height == 4
    with pytest.raises(ValueError, match="4099 pixels, so the right wall of outside="):
        load(path, level="*", outside="solid", **WALLS)


@pytest.mark.parametrize(
    "regexp",
    [
        r"m(?<x>\d+)_(?'y'\d+)\.tmx\z",
        r"(?<!_)m([[:digit:]]+)_(-?[[:digit:]]+)\Q.tmx\E",
        r"m(\d)_(?:0|(\d))",
    ],
)
def test_a_worlds_pattern_is_written_for_qt(tmp_path, regexp):
    path = tiled_world(tmp_path)
    (tmp_path / "m3_3.tmx").mkdir()
    write_json(path, {"patterns": [{"regexp": regexp, "multiplierX": 8, "multiplierY": 8}]})
    assert [coin.position for coin in load_objects(path)] == [(1, 18), (9, 2)]
