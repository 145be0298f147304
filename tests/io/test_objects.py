import copy
import dataclasses
import json
import pickle

import model
import numpy as np
import pytest
from maps import H, layer, noise, picture, sheet, tmx, write_json
from PIL import Image
from test_ldtk import entity, project

from pixcol import Area, Body, Level, Mask, World, load, load_objects
from pixcol._storage import reduce, restore
from pixcol.platformer import Buttons, State
from pixcol.reach import Controller

PIXELS = noise(8, 8)
SHAPE = '<objectgroup><object width="4" height="1"/></objectgroup>'


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    items = (
        f'<property name="{name}" type="{kinds[type(v)]}" value="{str(v).lower()}"/>'
        for name, v in values.items()
    )
    return f"<properties>{''.join(items)}</properties>"


TILES = f"""<tile id="0" type="Wall">{properties(collides=True, friction=0.5)}{SHAPE}</tile>
<tile id="1" class="Ledge">{properties(collides=False)}</tile>
<tile id="2"><properties><property name="collides" value="true"/></properties></tile>"""


@pytest.fixture
def folder(tmp_path):
    picture(tmp_path / "sheet.png", PIXELS)
    return tmp_path


def objects(folder, text, attributes="", **options):
    path = tmx(folder, sheet(inner=TILES), f"<objectgroup {attributes}>{text}</objectgroup>")
    return load_objects(path, **options)


def covered(found):
    return model.points(found.mask.shift(found.position))


def test_placed_masks_are_the_pixels_that_load_reads(folder):
    rng = np.random.default_rng(0)
    for inner in ["", "<ellipse/>", '<polygon points="0,0 9,2 3,8"/>', "tile"] * 8:
        x, y, dx, dy = rng.uniform(-20, 20, 4).round(2)
        place = f'x="{x}" y="{y}" width="9" height="7" rotation="{rng.choice([0, 90, 33])}"'
        text = f'<object {place} gid="{H * 1 + 2 if inner == "tile" else 0}">{inner}</object>'
        (found,) = objects(folder, text, f'offsetx="{dx}" offsety="{dy}"')
        assert found.position == (x + dx, y + dy)
        assert covered(found) == model.points(load(folder / "map.tmx").to_mask())


@pytest.mark.parametrize(
    ("text", "points", "pixels"),
    [
        ("><point/>", [(3, -2)], [(3, -2)]),
        (">", [(3, -2)], [(3, -2)]),
        ('height="2">', [], [(3, -2), (3, -1), (3, 0)]),
        ('width="2" height="1"><text>Hi</text>', [], [(3, -2), (4, -2)]),
        (
            'rotation="90"><polyline points="0,0 2,0 2,-1"/>',
            [(3, -2), (3, 0), (4, 0)],
            [(3, -2), (3, -1), (3, 0), (4, 0)],
        ),
    ],
)
def test_objects_without_an_area(folder, text, points, pixels):
    (found,) = objects(folder, f'<object x="3" y="-2" {text}</object>')
    assert (found.points, covered(found)) == (tuple(points), set(pixels))
    assert [type(value) for value in found.position] == [int, int]


def test_properties_have_their_types_in_xml_and_json(folder):
    xml = """<object id="4" name="gate" class="Door"><properties>
    <property name="n" type="int" value="3"/><property name="f" type="float" value="2"/>
    <property name="b" type="bool" value="false"/><property name="to" type="object" value="9"/>
    <property name="none" type="object" value="0"/><property name="bad" type="int" value=""/>
    <property name="text">a\nb</property>
    <property name="size" type="class"><properties><property name="w" type="int" value="1"/>
    </properties></property>
    <property name="path" type="list"><item type="int" value="5"/><item value="x"/></property>
    </properties></object>"""
    expected = {"n": 3, "f": 2.0, "b": False, "to": 9, "none": None, "bad": "", "text": "a\nb"}
    expected |= {"size": {"w": 1}, "path": [5, "x"]}
    (door,) = objects(folder, xml, 'name="Things"')
    assert (door.id, door.name, door.type, door.layer) == (4, "gate", "Door", "Things")
    assert repr(dict(door.properties)) == repr(expected)
    assert pickle.loads(pickle.dumps(door)) == door

    new = [{"name": "f", "type": "float", "value": 2}]
    new += [{"name": "size", "type": "class", "value": {"w": 1}}]
    old = {"properties": {"f": "2", "size": {"w": 1}}, "propertytypes": {"f": "float"}}
    things = {"type": "objectgroup", "objects": [{"properties": new}, old]}
    sizes = dict.fromkeys(["width", "height", "tilewidth", "tileheight"], 4)
    path = write_json(folder / "map.tmj", sizes | {"tilesets": [], "layers": [things]})
    assert [repr(dict(o.properties)) for o in load_objects(path)] == [
        "{'f': 2.0, 'size': {'w': 1}}"
    ] * 2


def test_an_object_inherits_from_its_template_and_its_tile(folder):
    (folder / "t.tsx").write_text(sheet(inner=TILES))
    (folder / "a.tx").write_text(
        '<template><tileset firstgid="1" source="t.tsx"/><object name="crate" gid="1">'
        f"{properties(friction=0.25, mass=2)}</object></template>"
    )
    own = f'<object template="a.tx" y="4">{properties(mass=3)}</object>'
    path = tmx(
        folder, '<tileset firstgid="7" source="t.tsx"/>', f"<objectgroup>{own}</objectgroup>"
    )
    (crate,) = load_objects(path)
    assert (crate.name, crate.type) == ("crate", "Wall")
    assert crate.properties == {"collides": True, "friction": 0.25, "mass": 3}
    assert covered(crate) == model.points(load(path, values=7).to_mask())
    with pytest.raises(ValueError, match="nothing matches values="):
        load(path, values=1)
    (folder / "sheet.png").unlink()
    with pytest.raises(ValueError, match="sheet.png.*solid='cells'"):
        load_objects(path)
    assert load_objects(path, solid="cells")[0].mask == Mask.box(4, 4, origin=(0, 4))


THINGS = f"""<object name="a" type="Wall" width="1" height="1">{properties(hp=3)}</object>
<object name="b" type="Trigger" x="1" width="1" height="1">{properties(hp=1, type="x")}</object>
<object name="c" x="2" width="1" height="1"/>"""


@pytest.mark.parametrize(
    ("where", "names"),
    [
        ({}, "abc"),
        ({"type": "Trigger"}, "b"),
        ({"type": ["Wall", ""]}, "ac"),
        ({"hp": range(5), "name": "b"}, "b"),
        ({"hp": "3"}, "a"),
        ({"hp": None}, "c"),
    ],
)
def test_where_selects_objects(folder, where, names):
    assert "".join(found.name for found in objects(folder, THINGS, where=where)) == names
    solid = model.points(load(folder / "map.tmx", where=where).to_mask())
    assert solid == {("abc".index(name), 0) for name in names}


def test_where_and_values_select_tiles_for_each_kind_of_layer(folder):
    path = tmx(folder, sheet(inner=TILES), layer([[1, 2], [3 + H, 4]]))
    level = load(
        path,
        solid="cells",
        where={"collides": True},
        one_way={"where": {"type": "Ledge"}},
        sensors={"water": {"values": [3, 4]}},
    )
    cells = [level.to_mask(layer=name) for name in ("solid", "one_way", "water")]
    expected = ["#.\n#.", ".#\n..", "..\n##"]
    assert cells == [Mask.from_text(text).scale(4) for text in expected]
    assert level.grid.tolist() == [[1, 2], [3 + H, 4]]
    contact = level.field([[1]]).contact((1, 1))
    assert level.properties_at(contact) == {"collides": True, "friction": 0.5, "type": "Wall"}
    assert level.properties_at((5, 5)) == {}
    with pytest.raises(ValueError, match="nothing matches where=; `pixcol info` lists"):
        load(path, where={"colides": True})


def test_shapes_or_cells(folder):
    path = tmx(folder, sheet(inner=TILES), layer([[1, 2], [2, 0]]))
    with pytest.warns(UserWarning, match="2 of the 3 tiles.*solid='shapes_or_cells'"):
        assert load(path, solid="shapes").to_mask().count() == 4
    assert load(path, solid="shapes", values=1).to_mask().count() == 4
    assert load(path, solid="shapes_or_cells").to_mask().count() == 4 + 2 * 16
    objects(folder, '<object gid="1" y="4"/><object gid="2" y="8" width="8"/>')
    assert load(path, solid="shapes_or_cells").to_mask().count() == 4 + 32


def test_whole_cells_need_no_tile_set_but_properties_do(tmp_path):
    level = load(
        tmx(tmp_path, '<tileset firstgid="1" source="gone.tsx"/>', layer([[1]])), solid="cells"
    )
    assert level.to_mask().count() == 16
    with pytest.raises(ValueError, match="properties"):
        level.properties_at((0, 0))


def test_ldtk_entities(tmp_path):
    fields = {
        "Name": ("String", "gate"),
        "type": ("LocalEnum.Kind", "Iron"),
        "speed": ("Float", 1),
        "patrol": ("Array<Point>", [{"cx": 1, "cy": 0}, None]),
        "lever": ("EntityRef", {"entityIid": "abc"}),
        "loot": ("Array<String>", ["Gem", "Key"]),
    }
    entities = [entity("Door", (5, 4), (2, 3), fields), entity("Mob", (0, 2), (2, 2))]
    path = project(tmp_path, entities=entities, __pxTotalOffsetX=1)
    (door,) = load_objects(path, layer="Things", where={"loot": "Key", "type": "Door"})
    assert (door.name, door.level, door.position) == ("gate", "One", (6, 4))
    assert door.mask == Mask.box(2, 3, origin=(1, 3))
    typed = {"Name": "gate", "type": "Iron", "speed": 1.0, "patrol": [(7, 2), None], "lever": "abc"}
    assert repr(dict(door.properties)) == repr(typed | {"loot": ["Gem", "Key"]})
    level = load(path, layer=["Grid", "Things"], values="wall", where={"name": "gate"})
    assert model.points(level.to_mask()) == covered(door) | model.points(Mask.box(4, 4), (1, 0))


def test_ldtk_values_choose_no_entities(tmp_path):
    path = project(tmp_path, entities=[entity("Door", (4, 4), (2, 3))])
    terrain = {"layer": ["Grid", "Things"], "values": "wall"}
    ladder = {"values": "ladder"}
    level = load(path, **terrain, one_way=ladder, sensors={"ladder": ladder})
    expected = load(path, layer="Grid", **ladder).to_mask()
    assert level.to_mask(layer="ladder") == level.to_mask(layer="one_way") == expected
    assert level.to_mask().count() == 16 + 3  # The door is half in the wall.
    with pytest.raises(ValueError, match=r"values= does not apply to entities.*where"):
        load(path, layer="Things", values="Door")


def test_an_object_becomes_an_area_and_a_goal(tmp_path):
    (door,) = load_objects(project(tmp_path, entities=[entity("Door", (5, 4), (2, 3))]))
    world = World(Level(Mask.box(12, 1).shift((0, 4))))
    area = world.add(Area(door.mask, door.position, name=door.type, data=door))
    field = world.field([[1]])
    assert Body(field, (0, 3)).move((9, 0)).entered == (area,)
    controller, start = Controller(inputs=[Buttons.RIGHT]), State(field, (0, 3))
    for goal in door, area:
        route = controller.find_route(start, goal.mask.shift(goal.position))
        assert route.states[-1].position == (4, 3)


def test_ldtk_tiles_and_cells_have_properties(tmp_path):
    path = project(tmp_path, [([0, 0], 1)])
    level = load(path, layer="Grid", where={"name": "ladder"})
    assert (level.to_mask().bounds(), level.properties_at((5, 0))) == (
        (4, 0, 4, 4),
        {"name": "ladder"},
    )
    document = json.loads(path.read_text())
    document["defs"]["tilesets"][0]["customData"] = [{"tileId": 1, "data": "icy"}]
    level = load(write_json(path, document), layer="Art", solid="cells", where={"data": "icy"})
    assert level.to_mask().count() == 16
    assert level.properties_at((0, 0)) == {"tags": ["Rock"], "data": "icy"}


def test_the_command_line_selects_and_lists(folder, run):
    path = tmx(
        folder, sheet(inner=TILES), layer([[1, 2]]), f'<objectgroup name="o">{THINGS}</objectgroup>'
    )
    out = run("info", path)[1]
    assert "tiles with collides=True: 1\n" in out
    assert "object 'b' of type 'Trigger' at (1, 0); properties: hp, type" in out
    options = "--layer", "ground", "--solid", "cells", "--where", "collides"
    sweep = "sweep", path, "1x1", *options, "--from", "5,-9", "--to", "5,9"
    assert run(*sweep)[1].startswith("reached")
    assert run(*sweep, "--one-way-where", "type=Ledge,Vine")[1].startswith("stopped at (5, -1)")
    (folder / "gone.tmx").write_text(path.read_text().replace('gid="1" ', 'gid="1" source="x" '))
    assert "cannot be read: it refers to 'x'" in run("info", "gone.tmx")[1]


def test_play_starts_at_an_object(tmp_path, run, monkeypatch):
    games = []
    monkeypatch.setattr("pixcol._play.window.play", lambda game, _: games.append(game))
    path = project(tmp_path, entities=[entity("Player", (40, 30), (9, 20))] * 2)
    play = "play", path, "--layer", "Grid", "--values", "wall", "--start"
    assert "2 objects are called 'Player', at (40, 30), (40, 30)" in run(*play, "Player")[2]
    project(tmp_path, entities=[entity("Player", (40, 30), (9, 20))])
    run(*play, "Player")
    assert games[0].start == (40, 26)  # The hero's feet are 4 pixels below its position.
    assert "no such object; it has 'Player'\n" in run(*play, "Boss")[2]
    assert "no such object in --level One;" in run(*play, "Boss", "--level", "One")[2]
    assert "wanted X,Y" in run(*play, "1,")[2]


def test_mistakes(folder):
    path = tmx(folder, sheet(), layer([[1]]))
    for call, error, words in [
        (lambda: load_objects(folder / "sheet.png"), ValueError, "only Tiled maps"),
        (lambda: load_objects(path, layer="Things"), ValueError, "it has 'ground'"),
        (lambda: load_objects(path, level="One"), ValueError, "does not apply"),
        (lambda: load_objects(path, where="Door"), TypeError, "must be a dict"),
        (lambda: load(path, where={"hp": bool}), TypeError, "not a function"),
        (lambda: load(path, values="Wall"), ValueError, "where="),
    ]:
        with pytest.raises(error, match=words):
            call()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_sample_objects(shared):
    folder = shared / "samples/tiled/pytiled_parser/map_tests/template"
    xml, as_json = (
        [(found.id, covered(found), found.properties) for found in load_objects(folder / name)]
        for name in ("map.tmx", "map.json")
    )
    assert xml == as_json != []
    path = shared / "samples/ldtk/samples/Typical_TopDown_example.ldtk"
    stated = {  # LDtk itself writes each entity's position in the world.
        one["iid"]: (one["__worldX"], one["__worldY"])
        for level in json.loads(path.read_text("utf-8"))["levels"]
        for instance in level["layerInstances"]
        for one in instance["entityInstances"]
    }
    assert {found.id: found.position for found in load_objects(path, level="*")} == stated


def test_properties_are_read_only_but_can_be_copied_and_pickled(folder):
    found = objects(folder, THINGS)[0].properties
    for duplicate in copy.copy(found), copy.deepcopy(found), pickle.loads(pickle.dumps(found)):
        duplicate["hp"] += 1
        assert duplicate == {"hp": 4}
    with pytest.raises(TypeError, match="read-only"):
        found["hp"] = 0
    assert json.dumps(found) == '{"hp": 3}'


@pytest.mark.parametrize("solid", ["pixels", "cells", "shapes", "shapes_or_cells"])
def test_platforms_and_sensors_follow_solid(folder, solid):
    path = tmx(folder, sheet(inner=TILES), layer([[1, 0]]), layer([[0, 1]], "top"))
    layers = {"one_way": "top", "sensors": {"a": ["top"], "b": {"layer": "top"}}}
    level = load(path, layer="ground", solid=solid, **layers)
    expected = load(path, layer="top", solid=solid).to_mask()
    assert [level.to_mask(layer=name) for name in ("one_way", "a", "b")] == [expected] * 3


def test_an_empty_layer_is_ordinary(folder):
    path = tmx(folder, sheet(), layer([[1]]), layer([[0]], "none"), '<objectgroup name="o"/>')
    sensors = {"a": "o", "b": {"values": 2}, "c": {"where": {"spike": True}}}
    level = load(path, layer="ground", one_way="none", sensors=sensors)
    assert [level.to_mask(layer=name).count() for name in ("one_way", *"abc")] == [0] * 4
    assert load(path, layer="none").to_mask().count() == 0
    level = load(path, layer="ground", solid="cells", values=2, one_way={"values": 1})
    assert level.to_mask(layer="one_way").count() == 16


def test_a_layer_whose_tiles_all_vanish_is_refused(folder):
    Image.new("RGBA", (8, 4), (0, 0, 255, 90)).save(folder / "sheet.png")
    path = tmx(folder, sheet(inner=TILES), layer([[1, 0]]), layer([[0, 2]], "water"))
    with pytest.raises(ValueError, match="'ground' has a pixel that is solid.*solid='cells'"):
        load(path, layer="ground")
    with pytest.raises(ValueError, match="'water' has a collision shape"):
        load(path, layer="ground", solid="shapes", sensors={"water": "water"})
    with pytest.raises(ValueError, match="alpha is at most 90; give a lower threshold="):
        load(folder / "sheet.png")


@pytest.mark.parametrize(
    ("text", "rect", "tile"),
    [
        ('width="5" height="2.5">', (11, 20, 5, 2.5), None),
        ('width="4" height="2"><ellipse/>', (11, 20, 4, 2), None),
        ('width="4" height="2" rotation="90">', (9, 20, 2, 4), None),
        ('><polygon points="0,0 -3,1 2,-4"/>', (8, 16, 5, 5), None),
        ("><point/>", (11, 20, 0, 0), None),
        ('gid="2">', (11, 16, 4, 4), 2),
        (f'gid="{H + 3}" width="7" height="9">', (11, 11, 7, 9), H + 3),
    ],
)
def test_an_object_has_the_editors_rectangle_and_its_tile(folder, text, rect, tile):
    (found,) = objects(folder, f'<object x="10" y="20" {text}</object>', 'offsetx="1"')
    assert (repr(found.rect), found.tile) == (repr(rect), tile)
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_tile_objects_rectangle_follows_its_alignment_and_its_mask_follows_solid(folder):
    tiles = sheet(attributes='objectalignment="center"', inner=TILES)
    path = tmx(folder, tiles, '<objectgroup><object gid="1" x="9" y="9"/></objectgroup>')
    for solid, count in [("pixels", PIXELS[:4, :4].sum()), ("cells", 16), ("shapes", 4)]:
        (found,) = load_objects(path, solid=solid)
        assert (found.rect, found.mask.count()) == ((7, 7, 4, 4), count)
        assert covered(found) == model.points(load(path, solid=solid).to_mask())


def test_an_object_pickled_without_a_rectangle_gets_that_of_its_mask(folder):
    (found,) = objects(folder, '<object gid="2" x="10" y="20"/>')
    state = reduce(found)[1][2]
    del state["rect"], state["tile"]
    assert restore("MapObject", 1, state) == dataclasses.replace(found, tile=None)


def test_a_class_is_replaced_as_a_whole_and_files_are_found_from_the_map(folder):
    def stats(*members):
        return f'<property name="stats" type="class">{properties(**dict(members))}</property>'

    def files(**paths):
        return "".join(f'<property name="{n}" type="file" value="{p}"/>' for n, p in paths.items())

    (folder / "parts").mkdir()
    tile = f'<tile id="0"><properties>{files(step="../step.wav")}</properties></tile>'
    (folder / "parts/t.tsx").write_text(sheet(inner=tile))
    base = stats(("armour", 9), ("speed", 2)) + files(
        cry="a.wav", no="", far="C:/a", web="http://a/b"
    )
    base += '<property name="all" type="list"><item type="file" value="b.wav"/></property>'
    (folder / "parts/a.tx").write_text(
        '<template><tileset firstgid="1" source="t.tsx"/>'
        f'<object gid="1"><properties>{base}</properties></object></template>'
    )
    own = f"<properties>{stats(('speed', 5))}{files(own='c.wav')}</properties>"
    things = f'<objectgroup><object template="parts/a.tx">{own}</object></objectgroup>'
    path = tmx(folder, '<tileset firstgid="7" source="parts/t.tsx"/>', things)
    (found,) = load_objects(path, solid="cells")
    assert found.tile == 7
    assert found.properties == {
        "stats": {"speed": 5},
        "step": "step.wav",
        "cry": "parts/a.wav",
        "all": ["parts/b.wav"],
        "own": "c.wav",
        "no": "",
        "far": "C:/a",
        "web": "http://a/b",
    }


def test_lists_and_classes_nest_in_json(folder):
    at = [{"type": "list", "value": [{"type": "float", "value": 3}]}]
    stops = [{"type": "object", "value": 0}, {"type": "class", "value": {"at": at}}]
    route = {"name": "route", "type": "class", "value": {"inner": {"stops": stops}}}
    things = {"type": "objectgroup", "objects": [{"properties": [route]}]}
    sizes = dict.fromkeys(["width", "height", "tilewidth", "tileheight"], 4)
    path = write_json(folder / "map.tmj", sizes | {"tilesets": [], "layers": [things]})
    expected = {"inner": {"stops": [None, {"at": [[3.0]]}]}}
    assert repr(load_objects(path)[0].properties["route"]) == repr(expected)


@pytest.mark.parametrize(("x", "width", "left"), [(40, 15, 33), (40, 16, 32), (2, 15, -6)])
def test_ldtk_rounds_an_entitys_edge_away_from_zero(tmp_path, x, width, left):
    shown = {"__tile": {"tilesetUid": 3, "x": 4, "y": 4, "w": 4, "h": 4}}
    path = project(tmp_path, entities=[entity("Crate", (x, 9), (width, 3)) | shown])
    path.write_text(path.read_text().replace('"tileGridSize"', '"pxWid": 9, "tileGridSize"'))
    (crate,) = load_objects(path)
    assert crate.rect == crate.mask.shift(crate.position).bounds() == (left, 6, width, 3)
    assert crate.tile == 4


def test_where_ignores_how_an_accent_is_stored(folder):
    assert len(objects(folder, '<object name="cle\u0301"/>', where={"name": "clé"})) == 1
