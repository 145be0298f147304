import base64
import io
import os
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import model
import numpy as np
import pytest
from maps import COMPRESS, D, H, V, layer, noise, packed, picture, sheet, tmx, write_json

from pixcol import Mask, load
from pixcol._formats.detect import open_source
from pixcol.cli import main

PIXELS = noise(8, 8)
GIDS = [[1, 0], [4 | H, 2]]
EXPECTED = Mask(np.block([[PIXELS[:4, :4], np.zeros((4, 4))], [PIXELS[4:, :3:-1], PIXELS[:4, 4:]]]))


@pytest.fixture
def folder(tmp_path):
    picture(tmp_path / "sheet.png", PIXELS)
    return tmp_path


@pytest.fixture
def rasterize(program, tmp_path):
    """A function that draws a map with Tiled's own tmxrasterizer, and returns its opaque pixels."""

    def rasterize(path, *layers):
        out = tmp_path / f"{hash((path, layers))}.png"
        shown = [word for name in layers for word in ("--show-layer", name)]
        command = [program("tmxrasterizer"), "--no-smoothing", "--ignore-visibility", *shown]
        env = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
        subprocess.run([*command, path, out], env=env, check=True, capture_output=True)
        return Mask.from_file(out, threshold=0)

    return rasterize


def trimmed(mask):
    return Mask(mask._crop(mask._solid_box()), origin=(0, 0))


@pytest.mark.parametrize("compression", COMPRESS)
def test_base64_in_xml_and_json(folder, compression):
    text = packed(GIDS, compression)
    data = f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'
    assert load(tmx(folder, sheet(), layer(GIDS, data=data))).to_mask() == EXPECTED
    size, cell = {"width": 2, "height": 2}, {"tilewidth": 4, "tileheight": 4}
    write_json(folder / "tiles.tsj", cell | {"image": "sheet.png"})
    ground = {"type": "tilelayer", "encoding": "base64", "compression": compression, "data": text}
    parts = {"layers": [ground | size], "tilesets": [{"firstgid": 1, "source": "tiles.tsj"}]}
    assert load(write_json(folder / "map.tmj", size | cell | parts)).to_mask() == EXPECTED


def test_tile_elements_and_an_embedded_picture(folder):
    data = f'<data><tile gid="1"/><tile/><tile gid="{4 | H}"/><tile gid="{2 | 1 << 28}"/></data>'
    embedded = base64.b64encode((folder / "sheet.png").read_bytes()).decode()
    image = f'<image format="png"><data encoding="base64">{embedded}</data></image>'
    tiles = sheet().replace('<image source="sheet.png"/>', image)
    level = load(tmx(folder, tiles, layer(GIDS, data=data)))
    assert (level.to_mask(), level.tile_size, level.tile_at((0, 5))) == (EXPECTED, (4, 4), 4 | H)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_and_windows_line_endings(folder, encoding):
    path = tmx(folder, sheet(), layer(GIDS, name="S\xfcd"))
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert load(path, layer="S\xfcd").to_mask() == EXPECTED


def test_flips_of_large_tiles_with_offsets_and_spacing(folder, rasterize):
    picture(folder / "sheet.png", noise(15, 18))
    gids = np.zeros((6, 14), int)
    gids[2::3, 1::3].flat[:8] = [4 | i << 29 for i in range(8)]
    tiles = sheet(5, 7, 'margin="2" spacing="1"', '<tileoffset x="1" y="-2"/>')
    inner = layer(gids, attributes='offsetx="2.4" offsety="1" visible="0"')
    path = tmx(
        folder, tiles, f'<group name="g" offsetx="1" offsety="2">{inner}</group>', size=(17, 6)
    )
    expected = model.points(rasterize(path))
    assert len(expected) > 100
    assert model.points(load(path).to_mask()) == expected


@pytest.mark.parametrize("alignment", ["unspecified", "topleft", "center", "right"])
def test_tile_objects(folder, rasterize, alignment):
    objects = [
        '<object gid="2" x="12" y="12" width="4" height="4"/>',
        f'<object gid="{3 | H}" x="40" y="20" width="12" height="8"/>',
        f'<object gid="{4 | V}" x="20" y="40" width="8" height="4" rotation="90"/>',
    ]
    tiles = sheet(attributes=f'objectalignment="{alignment}"', inner='<tileoffset x="1" y="2"/>')
    path = tmx(
        folder, tiles, f'<objectgroup name="o">{"".join(objects)}</objectgroup>', size=(16, 16)
    )
    assert load(path).to_mask() == rasterize(path)


def test_an_infinite_map_reaches_negative_coordinates(folder):
    chunks = '<chunk x="-2" y="-1" width="2" height="1">1,0</chunk>'
    chunks += '<chunk x="2" y="0" width="2" height="1">0,1</chunk>'
    ground = layer(GIDS, data=f'<data encoding="csv">{chunks}</data>')
    level, tile = (
        load(tmx(folder, sheet(), ground, attributes='infinite="1"')),
        Mask(PIXELS[:4, :4]),
    )
    assert model.points(level.to_mask()) == model.points(tile, (-8, -4)) | model.points(
        tile, (12, 0)
    )


def shapes(folder, *objects):
    return load(tmx(folder, f'<objectgroup name="o">{"".join(objects)}</objectgroup>')).to_mask()


def test_shapes_cover_the_pixels_whose_centres_they_hold(folder):
    def points(element):
        return model.points(shapes(folder, element, '<object x="1" y="1"><point/></object>'))

    assert points('<object x="0.5" y="-1.5" width="16" height="16"/>') == model.points(
        Mask.box(16, 16), (0, -2)
    )
    assert points('<object x="5" y="1" width="4" height="2" rotation="90"/>') == model.points(
        Mask.box(2, 4), (3, 1)
    )
    assert points('<object width="9" height="9"><ellipse/></object>') == model.points(Mask.disc(9))
    capsule = set().union(*(model.points(Mask.disc(8), (x, 0)) for x in range(13)))
    assert points('<object width="20" height="8"><capsule/></object>') == capsule
    notched = '<object x="1"><polygon points="0,0 1,0 1,2 3,2 3,0 4,0 4,3 0,3"/></object>'
    assert points(notched) == model.points(Mask.from_text("#..#\n#..#\n####"), (1, 0))


def test_a_large_shape_is_filled_in_bands(folder):
    disc = shapes(folder, '<object width="1500" height="1500"><ellipse/></object>')
    assert disc == Mask.disc(1500)


def test_a_polyline_is_a_line_one_pixel_wide(folder):
    line = shapes(folder, '<object x="1"><polyline points="0,0 2,0 2,1"/></object>')
    assert model.points(line) == {(1, 0), (2, 0), (3, 0), (3, 1)}


def test_a_tiles_shapes_follow_its_flips_and_need_no_picture(tmp_path):
    shape = (
        '<tile id="0"><objectgroup><object x="1" y="0" width="3" height="1"/></objectgroup></tile>'
    )
    path = tmx(tmp_path, sheet(inner=shape), layer([[1, 1 | H | V], [1 | D, 2]]))
    expected = ".###....\n........\n........\n....###.\n........\n#.......\n#.......\n#......."
    assert load(path, solid="shapes").to_mask() == Mask.from_text(expected)
    assert load(path, solid="cells").to_mask().count() == 64
    with pytest.raises(ValueError, match=r"map.tmx: layer 'ground'.*sheet.png.*missing"):
        load(path)


def test_a_templates_tile_comes_from_its_own_tile_set(folder):
    (folder / "sub").mkdir()
    (folder / "t.tsx").write_text(sheet())
    template = '<tileset firstgid="7" source="../t.tsx"/><object gid="8" width="4" height="4"/>'
    (folder / "sub/a.tx").write_text(f"<template>{template}</template>")
    mask = shapes(folder, '<object template="sub/a.tx" x="0" y="4"/>')
    assert model.points(mask) == model.points(Mask(PIXELS[:4, 4:]))


def test_layers_by_name_group_and_path(folder):
    rows = [
        layer([[1, 0], [0, 0]], "a"),
        layer([[0, 1], [0, 0]], "a"),
        layer([[0, 0], [1, 0]], "b"),
    ]
    path = tmx(folder, sheet(), rows[0], f'<group name="g">{rows[1]}{rows[2]}</group>')
    for wanted, cells in [("a", 2), ("g/a", 1), ("g", 2), (["a", "b"], 3)]:
        assert load(path, layer=wanted, solid="cells").to_mask().count() == 16 * cells
    for wanted in (None, "c"):
        with pytest.raises(ValueError, match="'a', 'g/a', 'g/b'"):
            load(path, layer=wanted)
    level = load(path, layer="g/a", one_way="b", sensors={"s": {"layer": "a", "solid": "cells"}})
    assert level.to_mask(layer="one_way") == load(path, layer="b").to_mask()
    assert level.to_mask(layer="s").count() == 32


ZLIB_BOMB = base64.b64encode(zlib.compress(bytes(20_000_000))).decode()
FAR_CHUNKS = "".join(f'<chunk x="{n}" y="{n}" width="1" height="1">1</chunk>' for n in (0, 10**6))


@pytest.mark.parametrize(
    ("words", "part"),
    [
        (
            "has more",
            layer(GIDS, data=f'<data encoding="base64" compression="zlib">{ZLIB_BOMB}</data>'),
        ),
        ("cut short", layer(GIDS, data='<data encoding="base64" compression="zlib">eJxj</data>')),
        ("has 3", layer(GIDS, data='<data encoding="csv">1,1,1</data>')),
        ("tile 8 of", layer([[9, 0], [0, 0]])),
        (r"2\^24", '<layer width="99999" height="99999"><data encoding="csv">1</data></layer>'),
        (r"2\^24", layer(GIDS, data=f'<data encoding="csv">{FAR_CHUNKS}</data>')),
        (r"2\^30", '<objectgroup><object width="99999" height="99999"/></objectgroup>'),
        (
            r"2\^24",
            '<objectgroup><object width="9999" height="9999"><ellipse/></object></objectgroup>',
        ),
        ("x must be", '<objectgroup><object x="nan" width="9" height="9"/></objectgroup>'),
        ("nested", "<group>" * 5000 + "</group>" * 5000),
        ("cycle", '<objectgroup><object template="loop.tx"/></objectgroup>'),
        ("not a tile set", '<tileset firstgid="2" source="map.tmx"/>' + layer([[2, 0], [0, 0]])),
        ("not a file", '<imagelayer><image source="."/></imagelayer>'),
        ("repeats", '<imagelayer repeatx="1"><image source="sheet.png"/></imagelayer>'),
        ("not valid XML", "<layer>"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_map_is_refused_with_its_cause(folder, words, part):
    (folder / "loop.tx").write_text('<template><object template="loop.tx"/></template>')
    with pytest.raises(ValueError, match=f"map.tmx: .*{words}"):
        load(tmx(folder, sheet(), part))


def test_entities_are_refused_but_a_plain_doctype_is_not(folder):
    path = tmx(folder, sheet(), layer(GIDS))
    text = path.read_text()
    path.write_text(text.replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map'))
    assert load(path).to_mask() == EXPECTED
    path.write_text(text.replace("<map", '<!DOCTYPE map [<!ENTITY a "aaaa">]><map'))
    with pytest.raises(ValueError, match="entities"):
        load(path)


def test_tiles_scaled_to_the_grid_are_refused(folder):
    with pytest.raises(ValueError, match="tilerendersize"):
        load(tmx(folder, sheet(8, 8, 'tilerendersize="grid"'), layer([[1, 0], [0, 0]])))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_sample_matches_tmxrasterizer(shared, rasterize):
    root = shared / "samples/tiled"
    paths = [*root.rglob("*.tmx"), *root.rglob("map.json"), root / "pytmx/formosa.json"]
    refused, tile_layers = set(), {}
    for path in paths:
        if any(word in path.name for word in ("hexagonal", "isometric", "oblique")):
            with pytest.raises(ValueError, match="the map is (hexagonal|isometric|oblique)"):
                load(path)
            continue
        for entry in open_source(path).layers:
            name = entry.path[-1]
            try:
                mask = load(path, layer=name, threshold=0).to_mask()
            except ValueError as error:
                refused.add((path.parent.name, str(error).split()[-1]))
            # tmxrasterizer 1.8 predates the parts of pictures that this one map uses as tiles.
            if entry.node["type"] == "tilelayer" and path.name != "forest.tmx":
                tile_layers[path, name] = mask
    assert refused == {("all_layer_types", "supported"), ("b64_zstd", "missing")}
    assert sum(mask.count() > 0 for mask in tile_layers.values()) > 55
    with ThreadPoolExecutor(2) as pool:
        drawn = pool.map(lambda key: rasterize(*key), tile_layers)
        for (key, mask), expected in zip(tile_layers.items(), drawn, strict=True):
            on_canvas = mask._crop((0, 0, expected.width, expected.height))
            # Its canvas starts elsewhere for infinite maps and negative offsets.
            assert on_canvas == expected or trimmed(mask) == trimmed(expected), key


@pytest.mark.filterwarnings("ignore:.*3 of the 4 tiles")
def test_xml_and_json_forms_of_a_sample_agree(shared):
    for name, solid in [("template", "pixels"), ("external_tileset_dif_dir", "shapes")]:
        folder = shared / "samples/tiled/pytiled_parser/map_tests" / name
        xml, json = (load(folder / file, solid=solid).to_mask() for file in ("map.tmx", "map.json"))
        assert xml == json


STALE = '<tile id="0"><image source="tall.png" width="4" height="4"/></tile>'
ANIMATED = """<tile id="0"><image source="small.png" width="4" height="4"/>
<animation><frame tileid="1" duration="100"/></animation></tile>
<tile id="1"><image source="tall.png" width="4" height="8"/></tile>"""


@pytest.mark.parametrize("tiles", [STALE, ANIMATED], ids=["stale", "animated"])
def test_a_picture_of_another_size_than_recorded(tmp_path, rasterize, tiles):
    picture(tmp_path / "small.png", np.ones((4, 4)))
    picture(tmp_path / "tall.png", noise(4, 4).repeat(2, axis=0))
    head = '<tileset firstgid="1" name="t" tilewidth="4" tileheight="8"><tileoffset x="1" y="2"/>'
    objects = '<objectgroup name="o"><object gid="1" x="12" y="20" width="8" height="8"/>'
    parts = layer(np.pad([[1]], ((2, 4), (1, 5)))), f"{objects}</objectgroup>"
    path = tmx(tmp_path, f"{head}{tiles}</tileset>", *parts, size=(7, 7))
    assert load(path, layer=["ground", "o"]).to_mask() == rasterize(path)


@pytest.mark.parametrize("place", ['x="3" y="1"', 'x="3" y="1" offsetx="3" offsety="1"'])
def test_an_image_layer_is_placed_once(folder, place):
    path = tmx(folder, f'<imagelayer {place}><image source="sheet.png"/></imagelayer>')
    assert model.points(load(path).to_mask()) == model.points(Mask(PIXELS), (3, 1))


def test_references_in_another_case_or_unicode_form(tmp_path):
    (tmp_path / "Art").mkdir()
    picture(tmp_path / "Art/fore\u0302t.png", PIXELS)
    tiles = sheet().replace("sheet.png", "art\\For\xeat.PNG")
    path = tmx(tmp_path, tiles, layer(GIDS, "Su\u0308d"))
    assert load(path, layer="S\xfcd").to_mask() == EXPECTED
    if not (tmp_path / "ART").exists():  # The file system tells letter cases apart.
        (tmp_path / "ART").mkdir()
        with pytest.raises(ValueError, match="could mean 'ART' or 'Art'"):
            load(path)


def test_info_escapes_what_its_output_cannot_encode(folder, monkeypatch):
    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["info", str(tmx(folder, sheet(), layer(GIDS, "\xe9\u5730")))]) == 0
    output.seek(0)
    assert "layer '\xe9\\u5730'" in output.read()
