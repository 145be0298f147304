import json

import numpy as np
import pytest
from maps import noise, picture, write_json
from PIL import Image

from pixcol import Mask, load
from pixcol._formats.detect import open_source

PIXELS = noise(9, 5)
TILE = PIXELS[1:5, 5:9]


def entity(kind, position, size, fields=None):
    """An entity with its pivot at the middle of its bottom. Each field is (type, value)."""
    instances = [
        {"__identifier": name, "__type": field_type, "__value": value}
        for name, (field_type, value) in (fields or {}).items()
    ]
    box = {"px": position, "width": size[0], "height": size[1], "__pivot": [0.5, 1]}
    return box | {"__identifier": kind, "fieldInstances": instances}


def project(folder, tiles=(), size=(8, 4), external=False, entities=(), **changes):
    """Write an LDtk project with an IntGrid layer, (position, flips) tiles, and entities."""
    picture(folder / "sheet.png", PIXELS)
    common = {"__cWid": 2, "__cHei": 1, "__gridSize": 4, "__tilesetDefUid": 3} | changes
    placed = [{"px": at, "src": [5, 1], "f": flips, "t": 1} for at, flips in tiles]
    layers = [
        common
        | {"__identifier": "Grid", "__type": "IntGrid", "layerDefUid": 1, "intGridCsv": [5, 2]},
        common | {"__identifier": "Art", "__type": "Tiles", "layerDefUid": 2, "gridTiles": placed},
        common | {"__identifier": "Things", "__type": "Entities", "entityInstances": entities},
    ]
    level = {"identifier": "One", "pxWid": size[0], "pxHei": size[1], "layerInstances": layers}
    if external:
        write_json(folder / "one.ldtkl", level)
        level |= {"layerInstances": None, "externalRelPath": "one.ldtkl"}
    values = [{"value": 5, "identifier": "wall"}, {"value": 2, "identifier": "ladder"}]
    tags = [{"enumValueId": "Rock", "tileIds": [1]}, {"enumValueId": "Ice", "tileIds": []}]
    defs = {
        "layers": [
            {"uid": 1, "identifier": "Grid", "type": "IntGrid", "intGridValues": values},
            {"uid": 2, "identifier": "Art", "type": "Tiles", "tilePivotX": 0},
            {"uid": 4, "identifier": "Things", "type": "Entities"},
        ],
        "tilesets": [{"uid": 3, "relPath": "sheet.png", "tileGridSize": 4, "enumTags": tags}],
    }
    worlds = [{"identifier": name, "levels": [level]} for name in ("Earth", "Mars")]
    where = {"levels": [], "worlds": worlds} if external else {"levels": [level]}
    return write_json(folder / "game.ldtk", {"defs": defs} | where)


def test_int_grid_values_by_name_or_number(tmp_path):
    path = project(tmp_path)
    level = load(path, layer="Grid", values="wall", sensors={"ladder": {"values": [2]}})
    assert level.to_mask() == Mask([[1] * 4 + [0] * 4] * 4)
    assert level.field([[1]]).touching((5, 0)) == {"ladder"}
    assert level.tile_at((5, 0)) == 2
    for values in (None, "lava", 1):
        with pytest.raises(ValueError, match="5 'wall', 2 'ladder'"):
            load(path, layer="Grid", values=values)


@pytest.mark.parametrize("layer", [[], ["--one-way", "Grid"]])
def test_platforms_by_value_on_the_command_line(tmp_path, run, layer):
    options = ["--layer", "Grid", "--values", "wall", "--one-way-values", "ladder", *layer]
    sweep = "sweep", project(tmp_path), "1x1", *options
    assert run(*sweep, "--from", "5,-9", "--to", "5,9")[1].startswith("stopped at (5, -1)")
    assert run(*sweep, "--from", "5,9", "--to", "5,-9")[1].startswith("reached")


def test_a_grid_is_offset_and_cropped_to_its_level(tmp_path):
    path = project(tmp_path, size=(7, 2), __pxTotalOffsetX=1, __pxTotalOffsetY=1)
    assert load(path, layer="Grid", values=[2, 5]).to_mask() == Mask.from_text(".......\n.######")


def test_tiles_flipped_stacked_and_off_the_grid(tmp_path):
    level = load(project(tmp_path, [([0, 0], 1), ([4, 0], 2)]), layer="Art")
    assert (level.to_mask(), level.tile_size) == (
        Mask(np.hstack([TILE[:, ::-1], TILE[::-1]])),
        (4, 4),
    )
    path = project(tmp_path, [([1, 0], 0), ([1, 0], 3)])
    expected = Mask(np.pad(TILE | TILE[::-1, ::-1], ((0, 0), (1, 3))))
    assert load(path, layer="Art").to_mask() == expected
    assert load(path, layer="Art", values="Rock", solid="cells").to_mask().count() == 16
    assert load(path, layer="Art", values="Ice").to_mask().count() == 0


def test_tiles_larger_than_the_grid_flip_about_their_cell(tmp_path):
    path = project(tmp_path, [([2, 0], 1)], __gridSize=2, __cWid=4, __cHei=2)
    assert load(path, layer="Art").to_mask() == Mask(np.pad(TILE[:, ::-1], ((0, 0), (0, 4))))


@pytest.mark.parametrize("spelling", [str, float])
def test_numbers_may_be_strings_or_floats(tmp_path, spelling):
    path = project(tmp_path, [([4, 0], 0)])
    write_json(path, json.loads(path.read_text(), parse_int=spelling))
    assert load(path, layer="Grid", values="wall").to_mask() == Mask([[1] * 4 + [0] * 4] * 4)
    assert load(path, layer="Art", values="Rock").to_mask() == Mask(np.pad(TILE, ((0, 0), (4, 0))))


def test_worlds_and_external_levels(tmp_path):
    path = project(tmp_path, external=True)
    for level in (None, "One", "Two"):
        with pytest.raises(ValueError, match="'Earth/One', 'Mars/One'"):
            load(path, level=level, layer="Grid", values=5)
    assert load(path, level="Mars/One", layer="Grid", values=5).to_mask().count() == 16
    with pytest.raises(ValueError, match=r"load the \.ldtk file"):
        load(tmp_path / "one.ldtkl")


@pytest.mark.parametrize("number", range(4))
def test_layers_match_the_pictures_that_ldtk_exports(shared, number):
    folder, where = (
        shared / "samples/ldtk/tests",
        {"level": f"Level_{number}", "layer": "Collisions"},
    )
    stem = folder / f"levelBgs/png/Level_{number}__Collisions"
    tiles = load(folder / "levelBgs.ldtk", **where, solid="pixels", threshold=0)
    assert tiles.to_mask() == Mask.from_file(f"{stem}.png", threshold=0)
    cells = load(folder / "levelBgs.ldtk", **where, values=[1])
    with Image.open(f"{stem}-int.png") as image:
        side = cells.tile_size[0]
        assert Mask(np.asarray(cells.to_mask())[::side, ::side]) == Mask(image)


def test_the_old_sparse_int_grid_equals_the_new(shared, tmp_path):
    path = shared / "samples/ldtk/tests/demos/aseprite.ldtk"
    (tmp_path / "old.ldtk").write_text(path.read_text().replace('"intGridCsv"', '"unknown"'))
    assert load(tmp_path / "old.ldtk").to_mask() == load(path).to_mask()


@pytest.mark.slow
def test_every_sample_loads_or_says_why_not(shared):
    loaded, refused = 0, set()
    for path in (shared / "samples/ldtk").rglob("*.ldtk"):
        source = open_source(path)
        for level in source._levels[:2]:
            for layer in source._definitions["layers"]:
                if layer["type"] == "Entities":
                    continue
                where = {"level": level.name, "layer": layer["identifier"], "where": {}}
                try:
                    made = load(path, **where, solid="pixels")
                except ValueError as error:
                    refused.add((path.stem, "missing" in str(error)))
                    made = load(path, **where, solid="cells")
                assert (made.width, made.height) == level.size
                loaded += 1
    assert refused == {("0.5.0 demo", True)}
    assert loaded > 60


def test_an_int_grid_without_tiles_has_only_cells_to_follow_solid_with(tmp_path):
    path = project(tmp_path, [([0, 0], 0)])
    level = load(path, layer="Art", solid="pixels", one_way={"layer": "Grid", "values": "ladder"})
    assert level.to_mask(layer="one_way").bounds() == (4, 0, 4, 4)


def test_flipped_tiles_where_the_default_integer_has_32_bits(tmp_path, monkeypatch):
    def full(shape, value, dtype=np.int32, full=np.full):
        return full(shape, value, dtype)

    path = project(tmp_path, [([0, 0], 1)])
    monkeypatch.setattr(np, "full", full)
    assert load(path, layer="Art").grid.tolist() == [[1 + 2**31, -1]]
