"""What users have stored, and the names that they have written, must go on working."""

import pickle
import runpy
from pathlib import Path

import numpy as np
from things import things

ROOT = Path(__file__).parents[1]


def test_the_first_releases_pickles_open_whole():
    old, new = pickle.loads((ROOT / "tests/stored/things-1.pickle").read_bytes()), things()

    def seen(all):
        level, body, (lift,) = all["field"].level, all["body"], all["world"].solids
        for _ in range(3):
            all["world"].step()
        return [
            [all["mask"], all["values"], all["bitmap"].to_mask(), all["bitmap"].outside],
            [level.to_mask(layer=name) for name in ("solid", "one_way", "water")],
            [
                level.outside,
                level.tile_at((0, 9)),
                all["field"].collider,
                all["world"].level is level,
            ],
            [body.position, body.remainder, body.rule, lift.position, lift.name, lift.one_way],
            [all["crush"].body is body, all["crush"].solid is lift, all["poses"].get(1, angle=50)],
            [all["explanation"].path, [(f.property, f.count) for f in all["report"].failures]],
            [np.asarray(all["comparison"].counts).tolist(), all["comparison"].cases[0].first],
        ]

    assert seen(old) == seen(new)


def test_the_reference_lists_the_api_as_it_is():
    """After an addition, run docs/make_reference.py. Nothing may be changed or removed."""
    reference = runpy.run_path(ROOT / "docs/make_reference.py")["reference"]
    assert reference() == (ROOT / "docs/reference.md").read_text("utf-8")
