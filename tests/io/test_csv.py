import numpy as np
import pytest
from maps import noise, picture

from pixcol import Mask, load


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "grid.csv").write_bytes(text.encode(encoding))
        return load(tmp_path / "grid.csv", **{"tile_size": 1} | options).to_mask()

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "1,0,2\n0,0,1\n",
        "1,0,2\r\n0,0,1",
        "1,0,2\r0,0,1\r",
        "1,0,2,\n0,0,1",
        "1,0,2,\n0,0,1,\n",
        "\n1, 0, 2\n\n 0 ,0 ,1 \n\n",
        "sep=;\n1;0;2\n0;0;1\n",
        "1\t0\t2\n0\t0\t1\n",
        '"1","0","2"\n"0","0","1"\n',
        "1,,2\n,,1\n",
        "1,0,2\n,,\n0,0,1\n,,\n",
        "1.0e+00 0.0 2.0\n0.0 0.0 1.0\n",
        "0,-1,2\n-1,-1,1\n",
    ],
)
def test_delimiters_line_endings_and_encodings(read, text, encoding):
    assert read(text, encoding) == Mask.from_text("#.#\n..#")


def test_blank_cells_at_the_end_of_a_row_are_cells(read):
    assert read("1,,\n,,\n,,1") == Mask.from_text("#..\n...\n..#")


def test_values_and_empty(read):
    assert read("1,2,3", values=[1, 3]) == Mask.from_text("#.#")
    assert read("0,2,3", empty=2) == Mask.from_text("#.#")


def test_a_tileset_with_tileds_flips(read, tmp_path):
    picture(tmp_path / "sheet.png", pixels := noise(8, 4))
    expected = Mask(np.hstack([pixels[:, :4], pixels[:, :3:-1], np.zeros((4, 4))]))
    assert read(f"0,{1 - 2**31},-1", tile_size=4, tileset=tmp_path / "sheet.png") == expected
    tiles = np.split(pixels, 2, axis=1)
    assert read(f"1,{2 + 2**31},0,", tile_size=None, tileset=tiles, first_id=1) == expected
    with pytest.raises(ValueError, match="uses tile 2.*first_id"):
        read("1,2", tile_size=None, tileset=tiles)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,0\n\n1,0\n1,0,1\n", "line 4 has 3 cells"),
        ("1,0,1\n1\n", "line 2 has 1 cells"),
        ("1,0\n1,wall\n", "line 2, column 2.*'wall'"),
        ("1,0.5", "whole number"),
        ("1," + "9" * 30, "from -2,147,483,648"),
        (" \n", "no rows"),
    ],
)
def test_a_bad_grid_is_refused_with_its_cause(read, text, words):
    with pytest.raises(ValueError, match=f"grid.csv: .*{words}"):
        read(text)


def test_options_that_are_missing_or_misplaced(read):
    with pytest.raises(ValueError, match="tile_size="):
        read("1", tile_size=None)
    with pytest.raises(ValueError, match="flag= does not apply to a grid"):
        read("1", flag=0)


def test_sample_grids_match_numpy(shared):
    paths = list((shared / "samples/csv").rglob("*.csv"))
    assert len(paths) == 4
    for path in paths:
        assert load(path, tile_size=1).to_mask() == Mask(np.loadtxt(path, delimiter=","))


def rows(text):
    return Mask.from_text(text.replace("/", "\n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\t1\t1\n\t\t\n\t1\t\n1\t1\t1\n", "###/.../.#./###"),
        ("\t1\t\n1\t\t\n\t\t1\n", ".#./#../..#"),
        ("\t\t\n\t1\t\n1\t1\t1\n", ".../.#./###"),
        ("\t1 0 1\n\t0 0 1\t\n", "#.#/..#"),
    ],
)
def test_tabs_with_blank_cells(read, text, expected):
    assert read(text) == rows(expected)


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("0,0,0\n5,5,7", [0, 5], "###/##."),
        ("-1,0,3", [-1], "#.."),
        ("-2,0,3", [-2, 3], "#.#"),
        (f"{3 - 2**31},0,3", [3], "#.#"),
    ],
)
def test_no_guess_overrules_values(read, text, values, expected):
    assert read(text, values=values) == rows(expected)


@pytest.mark.parametrize(
    ("text", "header"),
    [
        (",0,1,2\n0,0,0,0\n1,0,1,0\n2,1,1,1\n", 1),
        ("y,0,1,2\n0,0,0,0\n1,0,1,0\n2,1,1,1\n", 1),
        ("Level 1\n0,0,0\n0,1,0\n1,1,1\n", 1),
        ("Caves, part 2; draft\n\nA\tB\tC\n0\t0\t0\n0\t1\t0\n1\t1\t1\n", 2),
        ("width,3,\n---,---,---\n0,0,0\n0,1,0\n1,1,1\n", 2),
        ("c0,c1,c2\n0,0,0\n0,1,0\n1,1,1\n", 1),
        ("My map,,,\n,1,2,3\n1,0,0,0\n2,0,1,0\n3,1,1,1\n", 2),
    ],
)
def test_titles_and_headers_are_named_and_can_be_skipped(read, run, tmp_path, text, header):
    with pytest.raises(ValueError, match=f"line 1 is a title or a header.*header={header}"):
        read(text)
    assert read(text, header=header) == rows(".../.#./###")
    assert "3x3 cells" in run("info", tmp_path / "grid.csv")[1]


@pytest.mark.parametrize("row", ["O,0,0", "#REF!,1,1", "\u22121,\u22121,5", "(1),(1),(1)"])
def test_a_first_row_with_a_mistyped_cell_is_not_called_a_header(read, row):
    with pytest.raises(ValueError, match="line 1, column 1 must be a number"):
        read(f"{row}\n0,1,0\n1,1,1\n")


@pytest.mark.parametrize(
    ("text", "words", "guess", "settled"),
    [
        (",,\n0,1,0\n", "line 1 and", ".#.", {"empty": 0}),
        ("1,1\n,\n1,1\n", "line 2 and", "##/##", {"empty": 0}),
        ("1,,\n,1,\n", "last column", "#./.#", {"empty": 0}),
        ("0,1,2\n0,1,0\n", "like a header", ".##/.#.", {"header": 0}),
        ("0,0\n1,1\n2,0\n", "row numbers", "../##/#.", {"header": 0}),
        ("000\n010\n111\n", "one column", "./#/#", {"header": 0}),
    ],
)
def test_a_grid_that_could_be_read_two_ways_is_refused_until_that_is_settled(
    read, text, words, guess, settled
):
    with pytest.raises(ValueError, match=f"grid.csv: .*{words}"):
        read(text)
    assert read(text, **settled) == rows(guess)


def test_blank_rows_and_columns_can_be_kept(read):
    assert read(",,\n1,1,\n", empty="blank") == rows(".../##.")


def test_tile_0_taken_as_empty(read):
    tiles = {"tileset": [[[1]], [[1]]]}
    with pytest.raises(ValueError, match="0 could be an empty cell"):
        read("0,1", **tiles)
    assert read("0,1", **tiles, empty=0) == read("0,1", **tiles, first_id=1) == rows(".#")
    assert read("0,1", **tiles, empty=-1) == rows("##")
