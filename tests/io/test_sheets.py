"""Exported sheets, with the names and sizes that each tool writes."""

import json

import aseprite_files as ase
import numpy as np
import pytest
from maps import picture

from pixcol import load_frames, load_sprite_info

WHOLE = {"x": 0, "y": 0, "w": 16, "h": 1}


@pytest.fixture(params=["array", "hash"])
def export(request, tmp_path):
    """Writes a sheet in which frame n has n + 1 pixels. A tag is (name, first, last)."""

    def export(names, tags=(), kept=lambda n: WHOLE, **meta):
        picture(tmp_path / "a.png", np.tri(16))
        frames = [
            {"frame": WHOLE | {"y": n}, "spriteSourceSize": kept(n), "sourceSize": WHOLE}
            for n in range(len(names))
        ]
        pairs = [*zip(names, frames, strict=True)]
        listed = json.dumps([frame | {"filename": name} for name, frame in pairs])
        if request.param == "hash":  # in which a name may be repeated
            listed = "{" + ",".join(f"{json.dumps(n)}: {json.dumps(f)}" for n, f in pairs) + "}"
        if tags is not None:
            meta["frameTags"] = [{"name": name, "from": a, "to": b} for name, a, b in tags]
        meta = json.dumps(meta | {"image": "a.png"})
        (tmp_path / "a.json").write_text(f'{{"frames": {listed}, "meta": {meta}}}')
        return tmp_path / "a.json"

    return export


def frames(path, **options):
    return [mask.count() - 1 for mask in load_frames(path, **options)]


def names_when_split(title, layers, tags, suffix):
    """The names that Split Tags gives, each with its layer, its tag's name and its number."""
    for name, first, last in tags:
        for layer in layers:
            for number in range(first, last + 1):
                count = f" {number - first}" if last > first else ""
                source = f"{title} ({layer})" if layer else title
                yield f"{source} #{name}{count}.{suffix}", layer, name


@pytest.mark.parametrize(("title", "suffix"), [("Run (32x32)", "aseprite"), ("v1.5 #2 3", "gif")])
@pytest.mark.parametrize(
    "tags",
    [
        [("Idle", 0, 1), ("Jump 1", 2, 2)],
        [("Jump", 0, 1), ("Jump 1", 2, 2), ("Jump 0", 3, 4)],
        [("a (b)", 1, 1), ("#1 #2", 0, 2)],
        [("idle", 0, 1), ("run", 2, 2), ("idle", 3, 5), ("idle", 6, 6)],
    ],
)
def test_any_title_layer_and_tag_is_found_in_the_names(export, title, tags, suffix):
    for layers in [None], ["Arm (left)", "Sword 2"]:
        written = [*names_when_split(title, layers, tags, suffix)]
        path = export([name for name, _, _ in written], tags, app="https://www.aseprite.org/")
        for layer in layers:
            for tag, _, _ in tags:
                expected = [n for n, (_, *of) in enumerate(written) if of == [layer, tag]]
                assert frames(path, layer=layer, tag=tag) == expected


def test_layers_are_found_by_their_brackets_or_in_the_list(export):
    names = [f"Run (32x32) ({layer}) {n}.aseprite" for layer in ("Body", ":(") for n in (0, 1)]
    assert frames(export(names), layer="Body") == [0, 1]
    assert frames(export(names, layers=[{"name": ":("}]), layer=":(") == [2, 3]
    assert frames(export(["a (x) #run 0.ase", "a (y) #run 0.ase"], None), layer="y") == [1]


def test_a_title_that_ends_in_a_number_and_names_of_the_users_own(export):
    assert frames(export(["level 2.aseprite"], [("all", 0, 0)]), tag="all") == [0]
    path = export(["walk01.png", "walk02.png"], [("end", 1, 1)], app="https://www.aseprite.org/")
    assert frames(path, tag="end") == [1]


def test_an_export_of_one_tag_holds_only_that_and_the_tags_within_it(export):
    names = ["hero #Run 0.aseprite", "hero #Run 1.aseprite"]
    path = export(names, [("Idle", 0, 2), ("Run", 2, 3), ("Step", 3, 3), ("Die", 4, 9)])
    assert load_sprite_info(path).tags == {"Run": (0, 1), "Step": (1,)}
    with pytest.raises(ValueError, match="no tag 'Idle'; it has 'Run', 'Step'"):
        load_frames(path, tag="Idle")
    with pytest.raises(ValueError, match="export it with its tags"):
        load_sprite_info(export(names, None, slices=[{"name": "hit"}]))


def test_an_export_that_is_split_by_grid(export):
    names = [f"tiles {n}.aseprite" for n in (0, 0, 0, 1, 1, 1)]
    slices = [{"name": "hit", "keys": [{"frame": 1, "bounds": WHOLE | {"x": 18}}]}, {"name": "no"}]
    path = export(names, [("on", 1, 1)], lambda n: WHOLE | {"x": 16 * (n % 3)}, slices=slices)
    assert (frames(path), frames(path, tag="on")) == ([*range(6)], [3, 4, 5])
    info = load_sprite_info(path)
    assert info.slices["hit"][4].bounds() == (2, 0, 16, 1)
    assert [mask.count() for mask in info.slices["no"]] == [0] * 6


@pytest.mark.parametrize("size", [(8, 8), (4, 5), (5, 4)])
def test_flash_gives_the_untrimmed_size_where_others_give_the_trimmed(tmp_path, size):
    picture(tmp_path / "a.png", np.ones((9, 12)))
    whole, corner = dict(zip("wh", size, strict=True)), (min(size[0] - 4, 1), min(size[1] - 4, 1))
    frame = {"frame": {"x": 4, "y": 2, "w": 4, "h": 4}, "sourceSize": whole}
    frame["spriteSourceSize"] = whole | dict(zip("xy", corner, strict=True))
    text = json.dumps({"frames": {"walk0000": frame}, "meta": {"image": "a.png"}})
    (tmp_path / "a.json").write_text(text, "utf-16")
    (mask,) = load_frames(tmp_path / "a.json")
    assert (mask.bounds(), (mask.width, mask.height)) == ((*corner, 4, 4), size)


@pytest.mark.parametrize(
    ("direction", "repeat", "played"),
    [(2, 0, "0121"), (2, 1, "012"), (2, 2, "01210"), (3, 3, "2101210"), (0, 3, "012")],
)
def test_a_ping_pong_tag_plays_as_often_as_it_says(tmp_path, export, direction, repeat, played):
    tags = ase.tags(("t", 0, 2, direction, repeat))
    path = export([f"a {n}.ase" for n in range(3)], [("t", 0, 2)])
    word = {0: "forward", 2: "pingpong", 3: "pingpong_reverse"}[direction]
    settings = f'"direction": "{word}", "repeat": "{repeat}", "from"'
    path.write_text(path.read_text().replace('"from"', settings))
    for file in path, ase.write(tmp_path / "a.ase", (1, 1), [[tags], [], []]):
        assert load_sprite_info(file).tags["t"] == tuple(map(int, played))


def test_tags_of_one_name_follow_each_other(tmp_path):
    tags = ase.tags(("idle", 2, 3, 1), ("idle", 0, 0, 0))
    cels = [[ase.cel(0, np.full((1, n + 1, 4), 255))] for n in range(4)]
    path = ase.write(tmp_path / "a.ase", (4, 1), [[ase.layer("a"), tags, *cels[0]], *cels[1:]])
    assert (frames(path, tag="idle"), load_sprite_info(path).tags) == (
        [0, 2, 3],
        {"idle": (3, 2, 0)},
    )


def test_sorted_names_and_accents_as_macos_stores_them(export):
    path = export([f"a {n}.ase" for n in (0, 1, 10, 2)], [("e\u0301", 1, 10)])
    assert frames(path, tag="é") == [*load_sprite_info(path).tags["e\u0301"]] == [1, 3, 2]
