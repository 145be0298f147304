import numpy as np
import pytest
from PIL import Image

from pixcol import Mask, load
from pixcol._formats.detect import open_source

# Sprite 1 is a block of colour 5 with a bar of 9, and has flag 2, as does sprite 0.
CART = "\n".join(
    [
        "pico-8 cartridge // http://www.pico-8.com",
        "version 41",
        "__lua__",
        "print('\x8e')",
        "__gfx__",
        *["77777777" + row + "30000000" for row in ["99955555"] + ["55555555"] * 7],
        *["0"] * 56,
        "0010",
        "__label__",
        "ffffffff",
        "__gff__",
        "0404",
        "__meta:title__",
        "a game",
        "__map__",
        "000102",
    ]
)


@pytest.fixture
def cart(tmp_path):
    (tmp_path / "game.p8").write_bytes(CART.encode("latin-1"))
    return tmp_path / "game.p8"


def test_flag_colors_and_cells(cart):
    bar = load(cart, flag=2, colors={9}).to_mask()
    assert (bar.width, bar.height, bar._solid_box()) == (128, 128, (8, 0, 3, 1))
    assert load(cart, flag=2, solid="cells").to_mask().count() == 64
    assert load(cart).to_mask().count() == 72
    assert load(cart).tile_at((16, 0)) == 2


def test_several_flags_mean_any_of_them(cart):
    cart.write_text(CART.replace("0404", "040401"), "utf-8")
    counts = [load(cart, flag=f, solid="cells").to_mask().count() for f in (0, [0, 2], (2, 2, 5))]
    assert counts == [64, 128, 64]


def test_platforms_are_picked_by_flag_as_a_cart_has_no_layers(cart, run):
    cart.write_text(CART.replace("0404", "040401"), "utf-8")
    for layer in (2, "2"):
        with pytest.raises(ValueError, match="no layers for one_way.*'flag': 1"):
            load(cart, flag=0, one_way=layer)

    def sweep(start, end, options):
        return run("sweep", cart, "1x1", "--from", start, "--to", end, *options.split())

    platform = "--flag 0 --solid cells --one-way-flag 2"
    assert sweep("9,-9", "9,20", platform)[1].startswith("stopped at (9, -1)")
    assert "stopped" not in sweep("9,20", "9,-9", platform)[1]
    assert sweep("9,-9", "9,20", "--one-way 2")[2].endswith(
        "no layers for --one-way to name; choose tiles with --one-way-flag\n"
    )
    err = sweep("9,-9", "9,20", "--flag 2")[2]
    assert err.endswith("with --colors, or else say --solid cells\n")
    for repeated in ("--flag 2 --flag 0 --solid cells", "--colors 5 --colors 3"):
        assert sweep("9,20", "9,-9", repeated)[1].startswith("stopped at (9, 8)")
        assert sweep("16,20", "16,-9", repeated)[1].startswith("stopped at (16, 8)")


def test_the_cut_flag_is_refused_for_a_level_of_tiles(cart, run):
    status, _, err = run("bake", cart, "2x2", "--colors", 9, "--cut", 16, "-o", "out.h")
    assert (status, "--cut does not apply" in err) == (1, True)


def test_full_blocks_in_several_colours_could_be_slopes_on_a_background(cart):
    with pytest.raises(ValueError, match=r"\[5, 9\] may be background.*colors="):
        load(cart, flag=2)
    assert load(cart, flag=2, solid="pixels").to_mask().count() == 64
    with pytest.raises(ValueError, match=r"has a pixel in the colours \[9\]"):
        load(cart, colors=9, one_way={"region": (2, 0, 1, 1)})
    assert load(cart, colors=9, one_way={"solid": "cells"}).to_mask(layer="one_way").count() == 128
    assert load(cart, one_way={"flag": 2}).to_mask(layer="one_way").count() == 64


def test_a_region_keeps_the_maps_coordinates_and_reaches_the_shared_rows(cart):
    level = load(cart, colors=9, region=(1, 30, 4, 34))
    assert (level.origin, level.to_mask()._solid_box()) == ((-8, -240), (8, 256, 3, 1))
    with pytest.raises(ValueError, match="128x64"):
        load(cart, region=(0, 0, 16, 65))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encodings_and_blank_lines(cart, encoding):
    expected = load(cart).to_mask()
    cart.write_bytes(CART.replace("\n", " \r\n\r\n").encode(encoding))
    assert load(cart).to_mask() == expected


def test_a_damaged_cart_is_refused_with_its_cause(cart, tmp_path):
    cart.write_text(CART.replace("000102", "00x1"), "utf-8")
    with pytest.raises(ValueError, match=r"game\.p8: line 78: __map__"):
        load(cart)
    Image.new("RGBA", (320, 410)).save(tmp_path / "big.p8.png")
    with pytest.raises(ValueError, match="160x205"):
        load(tmp_path / "big.p8.png")


def test_the_reference_demos_cart_matches_its_picture(shared):
    folder = shared / "reference-demo"
    level = load(folder / "level.p8", flag=0, colors={9})
    assert level.to_mask() == Mask.from_file(folder / "level.png")
    with pytest.raises(ValueError, match="colors="):
        load(folder / "level.p8", flag=0)


@pytest.mark.slow
def test_p8_and_png_forms_of_every_sample_agree(shared):
    counts = []
    for path in (shared / "samples/pico8").rglob("*.p8*"):
        twin = path.with_suffix("") if path.with_suffix("").exists() else path
        for flag in (None, 0, 3):
            options = {"solid": "cells", "region": (0, 0, 128, 64)}
            layers = {"sensors": {"s": {"flag": flag, "colors": range(16)}}}
            first, second = (load(p, **options, **layers).to_mask(layer="s") for p in (path, twin))
            assert first == second, path
            assert np.array_equal(*(open_source(p)._sprites for p in (path, twin))), path
            counts.append(first.count())
    assert np.count_nonzero(counts) >= 8


@pytest.mark.parametrize("section", ["__meta:my-tool__", "__meta:My Tool 1.2__", "__meta:\u5730__"])
def test_a_tools_own_section_ends_the_one_before(tmp_path, section):
    cart = f"pico-8 cartridge\n__gfx__\n00000000111\n__map__\n0101\n{section}\nhello\n01\n"
    (tmp_path / "a.p8").write_text(cart, "utf-8")
    assert load(tmp_path / "a.p8").to_mask().count() == 6
