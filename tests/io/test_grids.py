"""Maps drawn in text, and grids in JSON."""

import json
import pickle

import numpy as np
import pytest
from PIL import Image

from pixcol import Level, Mask, load, load_objects

MAP = "\n  P ^\nXX--#\n\n X\n"


@pytest.fixture
def write(tmp_path):
    def write(content, name="map.txt", encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def drawing(level, layer="solid"):
    cells = np.asarray(level.to_mask(layer=layer)).tolist()
    return "/".join("".join("#" if cell else "." for cell in row) for row in cells)


def spawns(path, **options):
    return {found.name: found.position for found in load_objects(path, tile_size=8, **options)}


@pytest.mark.parametrize("name", ["map.txt", "map", "1.lvl"])
@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_ragged_rows_leading_spaces_and_blank_rows_are_cells(write, name, ending, encoding):
    path = write(MAP.replace("\n", ending), name, encoding)
    assert drawing(load(path, tile_size=1, values="X#")) == "...../...../##..#/...../.#..."
    assert spawns(path, values=["X", "#-"]) == {"P": (16, 8), "^": (32, 8)}


@pytest.mark.parametrize("spell", [str, lambda letters: {"values": letters}])
def test_letters_choose_platforms_and_sensors(write, spell):
    sensors = {"spikes": spell("^"), "lava": spell("~")}
    level = load(write(MAP), tile_size=1, values="X#", one_way=spell("-"), sensors=sensors)
    assert drawing(level, "one_way") == "...../...../..##./...../....."
    assert [level.to_mask(layer=name).bounds() for name in sensors] == [(4, 1, 1, 1), None]
    with pytest.raises(ValueError, match="no layers for one_way to name.*'values'"):
        load(write(MAP), tile_size=1, values="X", one_way="Platforms")


def test_a_letter_is_a_tile_and_an_object(write):
    level = pickle.loads(pickle.dumps(load(write(MAP), tile_size=8, values="X")))
    assert (level.tile_at((16, 8)), level.properties_at((16, 8))) == (ord("P"), {"name": "P"})
    (found,) = load_objects(write(MAP), tile_size=(8, 4), where={"name": "P"})
    assert (found.rect, found.tile, found.mask) == ((16, 4, 8, 4), ord("P"), Mask.box(8, 4))


def test_a_tile_set_by_letter_gives_what_from_tiles_does(write):
    tiles = {"X": Mask.box(4, 4), "#": Mask(np.tri(4))}
    expected = Level.from_tiles(MAP.splitlines(), tiles).to_mask()
    assert load(write(MAP), tileset=tiles).to_mask() == expected
    assert expected.count() == 3 * 16 + 10
    with pytest.raises(ValueError, match="dict of masks by letter"):
        load(write(MAP), tileset=[*tiles.values()])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("#.#\n..#", None),
        ("101\n001", None),
        ("101 \n001 \n \n\n", None),
        ("sep=;\nX;;X;\n;;X;\n", "X"),
        ("1 1\n  1", "1"),
        ("1 2\n  2\n", "12"),
        ("1P1\n001", 1),
        ("[ ]\n  <", "[]<"),
        ("█ 🧱\ufe0f\n  e\u0301", "█🧱é"),
        ("X,,X\nP, ,X", "X"),
        ('"X";"";"X"\r\n"";"";"X"', None),
        ("X\t\tX\n\t\tX", "X"),
        ("X . X\n. . X", "X"),
        ("1 0 1\n0 0 1", None),
        ("1 0 1\n0 0 1", "1"),
        ('["X X", "  X"]', "X"),
        ('[["X", " ", "X"], ["", null, "X"]]', "X"),
        ("[[1, 0, 2], [0, 0, 1]]", None),
        ('[["0", "-1", "2"], [null, "", 1.0]]', None),
        ("[[true, false, true], [false, false, true]]", None),
        ('{"name": "One", "size": [3, 2], "map": {"rows": [[1, 0, 2], [0, 0, 1]]}}', None),
        ('{"maps": [[[1, 0, 2], [0, 0, 1]]]}', None),
    ],
)
def test_the_ways_that_people_write_a_grid(write, text, values):
    assert drawing(load(write(text), tile_size=1, values=values)) == "#.#/..#"


def test_dots_are_objects_only_among_spaces_or_by_name(write):
    assert spawns(write("#..P\n####"), values="#") == {"P": (24, 0)}
    assert spawns(write("#. P\n####"), values="#") == {".": (8, 0), "P": (24, 0)}
    assert spawns(write("#.P\n###"), where={"name": "."}) == {".": (8, 0)}
    assert spawns(write([[0, 12], [1, 1]], "a.json"), values=1) == {"12": (8, 0)}


def test_layer_names_one_of_several_arrays(write, run):
    layers = [{"name": "walls", "data": [[1, 0]]}, {"name": "ledges", "data": [[0, 1]]}]
    path = write({"layers": layers, "coins": [[3, 4], [10, 2], [7, 7]]}, "a.json")
    level = load(path, tile_size=1, layer="walls", one_way="ledges")
    assert (drawing(level), drawing(level, "one_way")) == ("#.", ".#")
    assert drawing(load(path, tile_size=1, layer="layers")) == "##"
    with pytest.raises(ValueError, match="'layers/walls/data', 'layers/ledges/data', 'coins'"):
        load(path, tile_size=1)
    assert "layer 'layers/walls/data'\n    a grid of 2x1 cells" in run("info", path)[1]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.txt", MAP, "name the solid letters with values=; it has '#', '-', 'P', 'X', '\\^'"),
        ("a.txt", "XX\n\tX", r"line 2, column 1 is '\\t'"),
        ("a.txt", "1  1\n1 11", "spaces could be empty cells, or gaps.*values='1'.*empty=0"),
        ("a.csv", "100\n111", "one column, or have a cell for each digit"),
        ("a.json", "[[1, 0], [1]]", "row 2 has 1 cells, but the first has 2"),
        ("a.json", '[[1, 0], [1, "wall"]]', "row 2, column 2 must be a number, not 'wall'"),
        ("a.json", '{"walls": [[0, 5, 9, 1], [3, 2, 2, 1], [7, 0, 1, 5]]}', "or rectangles"),
        ("a.json", '{"tilemap": {"0;1": {"type": "grass"}}}', "holds no array of rows"),
        ("a.json", "[1, 0, 1]", "holds no array of rows"),
        ("a.txt", "[[1, 0],\n [1, 1],\n]", "not valid JSON.*line [23]"),
        ("a.py", "LEVEL = ['X X']", "source code.*Level.from_tiles"),
        ("a.yaml", "rows: [1]", "not in a format that pixcol reads"),
        ("a.dat", "\x00\x04\x01\x02\x03" * 9, "not in a format that pixcol reads"),
        ("a.xml", "<level><row>XX</row></level>", "XML is not a Tiled map"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(write, name, text, words):
    with pytest.raises(ValueError, match=f"{name}: .*{words}"):
        load(write(text, name), tile_size=1)


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_title_above_a_table_of_letters(write, name):
    path = write("Level one\n\nX,,X\n,,X\n", name)
    with pytest.raises(ValueError, match="line 1 has a cell of several letters.*header=1"):
        load(path, tile_size=1, values="X")
    assert drawing(load(path, tile_size=1, values="X", header=1)) == "#.#/..#"
    assert drawing(load(write("XXX\nX,X\nXXX"), tile_size=1, values="X")) == "###/#.#/###"


def test_a_picture_in_text_or_without_a_suffix_is_still_a_picture(write, tmp_path):
    assert drawing(load(write("P2\n2 1\n255\n255 0\n", "a.pgm"))) == "#."
    Image.fromarray(np.uint8([[9, 0]])).save(tmp_path / "level", "PNG")
    assert drawing(load(tmp_path / "level")) == "#."


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("P   E\nXX-^X\nXXXXX\n", "--values X# --one-way-values - --sensor s:values=^ --avoid E"),
        ("P   E\nXX-^X\nXXXXX\n", "--values X,# --one-way - --sensor ^ --avoid ^"),
        ({"rows": [[7, 0, 8], [1, 1, 1]], "b": [[1]]}, "--layer rows --values 1 --avoid 8"),
    ],
)
def test_a_grid_on_the_command_line(write, run, monkeypatch, content, flags):
    games = []
    monkeypatch.setattr("pixcol._play.window.play", lambda game, *_, **__: games.append(game))
    start = "P" if isinstance(content, str) else "7"
    command = "play", write(content), "--tile-size", 8, "--collider", "6x6", "--start", start
    assert run(*command, *flags.split())[::2] == (0, "")
    assert games[0].start == (1, 2)


def test_digits_are_text_on_the_command_line_if_they_are_quoted(write, run):
    info = "info", write("1  1\n1 11"), "--tile-size", 1
    assert "--values \"'1'\" as text" in run(*info, "--values", 1)[2]
    assert "<Level 4x2 " in run(*info, "--values", "'1'")[1]
    assert "values: '#' (1), '-' (2), 'P' (1)" in run("info", write(MAP))[1]
