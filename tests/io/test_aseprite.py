import pickle
import re

import aseprite_files as ase
import numpy as np
import pytest
from maps import noise, picture, write_json
from PIL import Image

from pixcol import Mask, load, load_frames, load_sprite_info
from pixcol._formats.aseprite.drawing import draw_frames
from pixcol._formats.aseprite.file import AsepriteFile

RED, BLUE = [[[255, 0, 0, 255]]], [[[0, 0, 255, 255]]]


def rgba(solid):
    return np.asarray(solid)[..., None] * [9, 90, 9, 255]


def row(mask):
    return "".join(".#"[int(pixel)] for pixel in np.asarray(mask)[0])


@pytest.fixture
def layered(tmp_path):
    """Layer n, if it is not a group, has the pixel at x = n."""
    layers = [
        ase.layer("Body"),
        ase.layer("Boxes", kind=1, flags=0),
        ase.layer("Hit", depth=1, opacity=255),
        ase.layer("Hurt", depth=1, flags=0, opacity=60),
        ase.layer("Photo", flags=65),
        ase.layer("Shadow", opacity=100),
    ]
    cels = [ase.cel(n, RED, (n, 0)) for n in (0, 2, 3, 4, 5)]
    return ase.write(tmp_path / "a.ase", (6, 1), [layers + cels])


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        (None, "#....."),
        ("Boxes", "..#..."),
        ("Boxes/Hurt", "...#.."),
        (["Boxes", "Hurt", "Shadow"], "..##.#"),
    ],
)
def test_layers(layered, layer, expected):
    assert row(load_frames(layered, layer=layer)[0]) == expected
    assert row(load(layered, layer=layer).to_mask()) == expected


def test_it_is_a_picture_everywhere(layered, run, tmp_path):
    assert row(Mask.from_file(layered, threshold=99)) == "#....#"
    assert row(load(layered, one_way="Hit").to_mask(layer="one_way")) == "..#..."
    (tmp_path / "a.csv").write_text("0,-1")
    assert row(load(tmp_path / "a.csv", tileset=layered, tile_size=(2, 1)).to_mask()) == "#..."
    assert "layer 'Boxes/Hurt': hidden" in run("info", layered)[1]
    with pytest.raises(ValueError, match="no layer 'Head'; it has 'Body', 'Boxes', 'Boxes/Hit'"):
        load_frames(layered, layer="Head")
    with pytest.raises(ValueError, match="no tag 'run'; it has none"):
        load_frames(layered, tag="run")


def test_raw_linked_and_overhanging_cels(tmp_path):
    pixels = noise(6, 5)
    frames = [[ase.layer("a"), ase.cel(0, rgba(pixels), raw=True)], [ase.link(0, 0)], []]
    frames += [[ase.cel(0, rgba(pixels), (-2, -1))], [ase.cel(0, RED, (9, 0))]]
    first, blank = Mask(pixels[:3, :3]), Mask(np.zeros((3, 3)))
    expected = [first, first, blank, Mask(pixels[1:4, 2:5]), blank]
    assert load_frames(ase.write(tmp_path / "a.ase", (3, 3), frames)) == expected


def test_a_group_fades_as_a_whole_and_a_z_index_reorders(tmp_path):
    layers = [ase.layer("g", kind=1, opacity=100), ase.layer("a", depth=1), ase.layer("b", depth=1)]
    path = ase.write(
        tmp_path / "a.ase", (1, 1), [[*layers, ase.cel(1, RED, z=1), ase.cel(2, BLUE)]]
    )
    assert [Mask.from_file(path, threshold=alpha).count() for alpha in (99, 100)] == [1, 0]
    assert [Mask.from_file(path, threshold=0, key=key).count() for key in ("blue", "red")] == [1, 0]


def test_flipped_tiles(tmp_path):
    tile = noise(3, 3, seed=1)
    codes = [[0, 1, 1 + ase.FLIP_X, 1 + ase.FLIP_Y, 1 + ase.DIAGONAL + ase.FLIP_X, 7]]
    chunks = [ase.tile_set(rgba([tile * 0, tile])), ase.layer("m", kind=2), ase.tilemap(0, codes)]
    expected = np.hstack([tile * 0, tile, tile[:, ::-1], tile[::-1], tile.T[:, ::-1], tile * 0])
    assert Mask.from_file(ase.write(tmp_path / "a.ase", (18, 3), [chunks])) == Mask(expected)


def test_the_transparent_index_is_opaque_on_a_background(tmp_path):
    for flags, expected in [(1, ".#."), (9, "##.")]:
        chunks = [
            ase.palette([255, 255, 9]),
            ase.layer("a", flags=flags),
            ase.cel(0, [[[0], [1], [2]]]),
        ]
        assert row(Mask.from_file(ase.write(tmp_path / "a.ase", (3, 1), [chunks], 8))) == expected


DIRECTIONS = ["forward", "reverse", "pingpong", "pingpong_reverse"]
KEYS = [(1, (1, 0, 2, 1), (1, 1)), (3, (0, 0, 0, 0), (0, 0))]


def export(folder, names):
    """A sheet's JSON with the given frame names, in which frame n has the pixel at x = n."""
    picture(folder / "a.png", np.eye(4))
    frames = {
        name: {"frame": {"x": 0, "y": n, "w": 4, "h": 1}, "duration": 10 + n}
        for name, n in names.items()
    }
    keys = [
        {"frame": n, "bounds": dict(zip("xywh", rect, strict=True)), "pivot": {"x": x, "y": y}}
        for n, rect, (x, y) in KEYS
    ]
    tags = [{"name": way, "from": 1, "to": 3, "direction": way} for way in DIRECTIONS]
    meta = {"image": "a.png", "frameTags": tags, "slices": [{"name": "fist", "keys": keys}]}
    return write_json(folder / "a.json", {"frames": frames, "meta": meta})


def test_tags_durations_and_slices_from_both_forms(tmp_path):
    frames = [[ase.cel(0, RED, (n, 0))] for n in range(4)]
    tags = ase.tags(*((way, 1, 3, n) for n, way in enumerate(DIRECTIONS)))
    frames[0][:0] = [ase.layer("a"), tags, ase.slice_keys("fist", *KEYS)]
    binary = ase.write(tmp_path / "a.aseprite", (4, 1), frames)
    for path in (binary, export(tmp_path, {f"frame{n}": n for n in range(4)})):
        info = load_sprite_info(path, origin="midbottom")
        assert info.durations == (10, 11, 12, 13)
        assert list(info.tags.values()) == [(1, 2, 3), (3, 2, 1), (1, 2, 3, 2), (3, 2, 1, 2)]
        assert [box.bounds() for box in info.slices["fist"]] == [None, *[(-1, -1, 2, 1)] * 2, None]
        assert info.pivots["fist"] == (None, (0, 0), (0, 0), None)
        assert pickle.loads(pickle.dumps([info.tags, info.slices])) == [info.tags, info.slices]
        assert [*map(row, load_frames(path, tag="reverse"))] == [".#..", "..#.", "...#"]


def test_slices_that_share_a_name_are_merged(tmp_path):
    boxes = [ase.slice_keys("hit", (0, (x, 0, 1, 1), (0, 0))) for x in (0, 2)]
    (mask,) = load_sprite_info(ase.write(tmp_path / "a.ase", (3, 1), [boxes])).slices["hit"]
    assert row(mask) == "#.#"


def test_an_export_that_is_split_or_lacks_frames(tmp_path):
    names = {f"a (Body) {n}.aseprite": n for n in range(4)}
    path = export(tmp_path, names | {f"a (Hit) {n}.aseprite": n for n in (2, 3)})
    assert len(load_frames(path)) == 6
    assert [*map(row, load_frames(path, layer="Hit", tag="forward"))] == ["..#.", "...#"]
    info = load_sprite_info(path, layer="Hit")
    assert (info.tags["reverse"], info.pivots["fist"]) == ((1, 0), ((2, 1), None))
    with pytest.raises(ValueError, match="ambiguous.*layer="):
        load_frames(path, tag="forward")
    path = export(tmp_path, {f"a #{way} {n - 1}.ase": n for way in DIRECTIONS for n in (1, 2, 3)})
    assert [*map(row, load_frames(path, tag="reverse"))] == [".#..", "..#.", "...#"]
    with pytest.raises(ValueError, match="Split Layers"):
        load_frames(path, layer="Hit")
    with pytest.raises(ValueError, match="reaches beyond the last frame"):
        load_sprite_info(export(tmp_path, {"a 0.aseprite": 2, "a 1.aseprite": 3}))


@pytest.mark.parametrize(
    ("size", "frames", "limit"),
    [
        ((9000, 9000), [[]], "2^26 pixels"),
        ((4096, 4096), [[]] * 65, "2^30 pixels"),
        ((1, 1), [[ase.layer("g", kind=1, depth=n) for n in range(101)]], "100 deep"),
        (
            (1, 1),
            [[ase.layer("a"), ase.chunk(0x2005, "HhhBHh5xHH", 0, 0, 0, 9, 2, 0, 9000, 9000)]],
            "2^26",
        ),
    ],
)
def test_limits(tmp_path, size, frames, limit):
    with pytest.raises(ValueError, match=re.escape(limit)):
        load_frames(ase.write(tmp_path / "a.ase", size, frames))


def test_samples_match_their_reference_pictures(shared):
    compared = 0
    for path in (shared / "samples").rglob("*.aseprite"):
        frames, file = load_frames(path), AsepriteFile(path.read_bytes())
        assert len(load_sprite_info(path).durations) == len(frames)
        for number, drawn in enumerate(draw_frames(file, range(len(frames)))):
            reference = path.with_name(f"{path.stem}_{number + 1:02}.png")
            if len(frames) == 1 and path.parent.name == "asefile":
                reference = path.with_suffix(".png")
            if reference.exists():
                with Image.open(reference) as image:
                    expected = np.asarray(image.convert("RGBA"))
                assert np.array_equal(drawn.alpha, expected[..., 3]), reference
                opaque = drawn.alpha > 0
                assert np.abs(drawn.color - expected[..., :3].astype(int))[opaque].max() <= 1
                assert frames[number] == Mask(expected)
                compared += 1
    assert compared >= 17
    binary = shared / "samples/aseprite/kayahr/kayahr.aseprite"
    for read in (load_frames, load_sprite_info):
        assert read(binary) == read(f"{binary}.json")
