"""A damaged file or pickle either loads or raises a ValueError that names it.

Set PIXCOL_FUZZ=n to run each test for n seconds, with n as the seed.
"""

import base64
import itertools
import os
import random
import re
import time
import zlib

import aseprite_files as ase
import maps
import numpy as np
import pytest
import test_ldtk
import test_pico8
import test_worlds
from pickle_samples import pickle_samples
from PIL import Image

import pixcol
from pixcol._play.recording import Recording
from pixcol._storage import reduce, restore

pytestmark = pytest.mark.filterwarnings("ignore")

SECONDS = int(os.environ.get("PIXCOL_FUZZ", "0"))
ODD_TEXT = [
    b"",
    b"-1",
    b"0",
    b"0.5",
    b"1e999",
    b"nan",
    b"4294967296",
    b"9" * 30,
    b"70000",
    b"null",
    b"[]",
]
ODD_TEXT += [b"{}", b'""', b"true", b"[[1]]", b"\xff", b"\x00", b"..", b'"x"']
ODD_VALUES = [
    None,
    -1,
    0,
    2**31,
    2**70,
    0.5,
    float("nan"),
    "",
    "x",
    b"",
    b"\xff" * 9,
    (),
    [],
    {},
    (1,),
]
ODD_VALUES += [(2**29, 2**29), (-5, 3), pixcol.Mask.box(0, 0), "O", {1: 2}, [None]]


def rounds(minimum):
    """Count up to `minimum`, and on until the time that PIXCOL_FUZZ asks for has passed."""
    deadline = time.monotonic() + SECONDS
    return itertools.takewhile(
        lambda n: n < minimum or time.monotonic() < deadline, itertools.count()
    )


def damaged(rng, data):
    """Replace up to four of the data's tokens or runs of bytes at random."""
    for _ in range(rng.choice([1, 1, 2, 4])):
        words = list(re.finditer(rb'-?[\d.]+|"[^"]*"|\[[^\[\]]*\]|<[^<>]*>|\w+', data))
        if words and rng.random() < 0.75:
            start, end = rng.choice(words).span()
            data = data[:start] + rng.choice([*ODD_TEXT, rng.choice(words)[0]]) + data[end:]
        else:
            start = rng.randrange(len(data) + 1)
            data = (
                data[:start]
                + rng.randbytes(rng.choice([0, 1, 1, 4]))
                + data[start + rng.choice([1, 4, 999]) :]
            )
    return data


def read_tiled(path):
    pixcol.load(path, layer="g")
    pixcol.load(path, layer="g", solid="shapes", where={"a": [1, None]})
    pixcol.load_objects(path)


# Each function below writes a valid file, and returns its path and a function that reads it.


def tiled_xml(folder):
    maps.picture(folder / "sheet.png", maps.noise(8, 8))
    shapes = '<object x="1" y="1" width="2" height="3" rotation="9"><ellipse/></object>'
    shapes += '<object x="0"><polygon points="0,0 3,1 1,4"/></object>'
    shapes += '<object id="3"><polyline points="0,0 3,1"/><properties>'
    shapes += '<property name="a" type="int" value="1"/></properties></object>'
    tiles = maps.sheet(
        attributes='margin="0"', inner=f'<tile id="0"><objectgroup>{shapes}</objectgroup></tile>'
    )
    packed = base64.b64encode(zlib.compress(bytes([1, 0, 0, 0] * 4))).decode()
    layers = [
        maps.layer([[1, 2], [3, 0]], attributes='offsetx="1"'),
        maps.layer(
            [[0, 0]] * 2, data=f'<data encoding="base64" compression="zlib">{packed}</data>'
        ),
        f'<objectgroup>{shapes}<object gid="1" width="5" height="4" x="2" y="8"/></objectgroup>',
        '<imagelayer><image source="sheet.png" trans="ff00ff"/></imagelayer>',
    ]
    path = maps.tmx(folder, tiles, f'<group name="g">{"".join(layers)}</group>')
    return path, lambda: read_tiled(path)


def tiled_json(folder):
    from pixcol._formats.tiled.files import parse_document

    path = maps.write_json(folder / "map.tmj", parse_document(tiled_xml(folder)[0].read_bytes()))
    return path, lambda: read_tiled(path)


def ldtk(folder):
    path = test_ldtk.project(folder, [([0, 0], 1), ([4, 0], 2)])
    return path, lambda: [pixcol.load(path, layer="Art"), pixcol.load(path, layer="Grid", values=5)]


def pico8(folder):
    (path := folder / "a.p8").write_text(test_pico8.CART, "utf-8")
    return path, lambda: pixcol.load(path, flag=2, colors=9)


def csv(folder):
    (path := folder / "a.csv").write_text('1,0,"2",\n-1,1,-2147483647\n')
    return path, lambda: pixcol.load(path, tileset=[np.tri(3)] * 3)


def text_map(folder):
    (path := folder / "a.txt").write_text("X  P  X\n\n 1,2 --\nXXXXXXX\n")
    options = {"tile_size": 2, "values": "X"}
    return path, lambda: [
        pixcol.load(path, **options, one_way="-"),
        pixcol.load_objects(path, **options),
    ]


def json_grid(folder):
    document = {"a": [[1, 0, "2"], [None, 1, -1]], "b": [{"name": "c", "rows": ["X X", "XX"]}]}
    path = maps.write_json(folder / "a.json", document)
    return path, lambda: [
        pixcol.load(path, tile_size=2, layer="a", one_way={"layer": "c", "values": "X"}),
        pixcol.load_objects(path, tile_size=2, layer="a"),
    ]


def sheet(folder):
    maps.picture(folder / "a.png", maps.noise(8, 8))
    box = {"x": 1, "y": 1, "w": 3, "h": 2}
    frame = {"frame": box, "spriteSourceSize": box, "sourceSize": {"w": 6, "h": 5}}
    tags = [{"name": "t", "from": 0, "to": 0, "direction": "reverse"}]
    slices = [{"name": "s", "keys": [{"frame": 0, "bounds": box, "pivot": box}]}]
    meta = {"image": "a.png", "frameTags": tags, "slices": slices}
    frames = {"a (one) 0.aseprite": frame | {"duration": 9}}
    path = maps.write_json(folder / "a.json", {"frames": frames, "meta": meta})
    return path, lambda: [
        pixcol.load_frames(path, layer="one", tag="t"),
        pixcol.load_sprite_info(path),
    ]


def aseprite(folder):
    layers = [ase.layer("g", kind=1, opacity=200), ase.layer("a", depth=1), ase.layer("m", kind=2)]
    tiles = [ase.tile_set(np.ones((2, 2, 2, 1))), ase.tilemap(2, [[1, 1 + ase.DIAGONAL]])]
    notes = [ase.tags(("t", 0, 1, 2)), ase.slice_keys("s", (0, (1, 1, 2, 2), (1, 1)))]
    first = [
        ase.palette([0, 255]),
        *layers,
        *tiles,
        *notes,
        ase.cel(1, np.ones((2, 3, 1)), raw=True),
    ]
    path = ase.write(folder / "a.aseprite", (5, 4), [first, [ase.link(1, 0)]], depth=8)
    return path, lambda: [pixcol.load_frames(path, tag="t"), pixcol.load_sprite_info(path)]


def ldtk_world(folder):
    path = test_worlds.world(folder, [(0, 0), (9, 4, 1)])
    options = {"level": "*", "layer": ["Grid", "Things"], "values": 5}
    return path, lambda: [pixcol.load(path, **options), pixcol.load_objects(path, level="*")]


def tiled_world(folder):
    path = test_worlds.tiled_world(folder)
    return path, lambda: [
        pixcol.load(path, layer="ground", solid="cells"),
        pixcol.load_objects(path),
    ]


def picture(name):
    def make(folder):
        first, second = (
            Image.fromarray(np.uint8(maps.noise(9, 7, seed))).convert("P") for seed in (0, 1)
        )
        more = {} if name == "a.bmp" else {"save_all": True, "append_images": [second]}
        first.save(path := folder / name, **more)
        return path, lambda: [
            pixcol.load_frames(path, key="black"),
            pixcol.Mask.from_file(path, key="black"),
        ]

    return pytest.param(make, id=name)


def recording(folder):
    head = {"format": "pixcol-inputs", "version": 1, "stage": "meadow"}
    game = {"start": [1, 2], "end": [3, 4], "frames": [[2, "LJ", [1, 2], None]]}
    path = maps.write_json(folder / "a.json", head | game)
    return path, lambda: Recording.read(path)


@pytest.mark.parametrize(
    "make",
    [
        tiled_xml,
        tiled_json,
        ldtk,
        pico8,
        csv,
        text_map,
        json_grid,
        sheet,
        aseprite,
        ldtk_world,
        tiled_world,
        recording,
        *map(picture, ["a.png", "a.gif", "a.bmp"]),
    ],
)
@pytest.mark.slow
def test_a_damaged_file(tmp_path, make):
    (path, read), rng, refused = make(tmp_path), random.Random(SECONDS), 0
    read()
    original = path.read_bytes()
    for _ in rounds(150):
        path.write_bytes(damaged(rng, original))
        try:
            read()
        except ValueError as error:
            assert path.name in str(error)
            refused += 1
    assert refused > 10


def with_one_change(rng, value):
    """Copy nested containers, with one item replaced, damaged or removed."""
    if isinstance(value, dict | list | tuple) and len(value) and rng.random() < 0.75:
        items = dict(value) if isinstance(value, dict) else dict(enumerate(value))
        key = rng.choice(list(items))
        items[key] = with_one_change(rng, items[key])
        if rng.random() < 0.1:
            del items[key]
        return items if isinstance(value, dict) else type(value)(items.values())
    return damaged(rng, value) if isinstance(value, bytes) else rng.choice(ODD_VALUES)


def test_a_damaged_pickle():
    samples, rng, refused = pickle_samples(), random.Random(SECONDS), 0
    crowded = samples.pop("crowded")
    tracked = samples.pop("tracked")
    objects = [
        *samples.values(),
        *samples["steered"],
        *tracked["outside"],
        tracked["world"].solids[0].track,
        *crowded["members"],
        *crowded["results"],
        *samples["values"],
        samples["field"].level,
        samples["world"].solids[0],
    ]
    stored_forms = [
        reduce(one)[1] for one in objects if type(one).__name__ not in ("list", "tuple", "State")
    ]
    for one in (crowded["world"], *crowded["members"]):
        stored_forms.append(one.__reduce__()[2].__reduce__()[1])  # its links to other objects
    for _ in rounds(1500):
        kind, version, state = rng.choice(stored_forms)
        try:
            restored = restore(kind, version, with_one_change(rng, state))
        except ValueError as error:
            assert f"{kind} is damaged" in str(error)
            refused += 1
        else:
            if kind == "World":
                restored.step()
            elif kind == "Level":
                restored.field([[1, 1]]).sweep((-9, -9), (40, 40))
    assert refused > 400
