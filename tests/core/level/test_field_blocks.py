"""A bitmap level's fields are built in blocks, on demand. No query may read an unbuilt block.

`Level._poison_fields` fills the blocks that are unbuilt or stale with noise. Results are compared
with those of a tile level, whose fields have no blocks, and with the slow model.
"""

import copy
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import draws
import model
import numpy as np
import pytest

from pixcol import Body, Field, Level, Mask, Rules, Solid, World
from pixcol.reach import Controller

MB = 1 << 20
CLIMBER = Rules(step_up=70, corner_correction=9)  # It strays more than a block from the line.


def terrain(rng, width, height):
    """Scattered rectangles and specks."""
    pixels = rng.random((height, width)) < 0.0002
    for x, y in rng.integers(0, (width, height), (width * height // 5000, 2)):
        pixels[y : y + rng.integers(1, 40), x : x + rng.integers(1, 40)] = True
    return pixels


def as_tiles(level):
    """The same level, as one large tile."""
    pixels = level.to_mask()
    tiles = Level.from_tiles([[0]], [np.asarray(pixels)], origin=pixels.origin)
    return Level(tiles, outside=level.outside)


def single_calls(field, starts, deltas):
    calls = list(zip(starts.tolist(), (starts + deltas).tolist(), deltas.tolist(), strict=True))
    return [
        (field.blocked(a), field.sweep(a, b), field.move(b, d), field.move(a, d, rule=CLIMBER))
        for a, b, d in calls[:12]
    ]


def searches(field, starts, deltas):
    (x, y), goal = starts[0].tolist(), starts[0] + deltas[0]
    path = field.path((x, y), goal, nearest=True)
    return (
        None if path is None else path.tolist(),
        field.flow(goal, within=90).distance((x, y)),
        field.to_mask(region=(x, y, 130, 70)),
        [(field.nearest_free(at), field.surface_normal(at)) for at in starts[1:6].tolist()],
    )


def world(field, starts, deltas):
    """Bodies that are pushed, move, bounce and steer."""
    place = World(field.level)
    bodies = [place.add(Body(field, at)) for at in starts[:8].tolist()]
    pusher = place.add(Solid(Mask.box(8, 200), (starts[0] - (30, 100)).tolist()))
    pusher.velocity = 150, 0
    place.step()
    for body, delta in zip(bodies, deltas.tolist(), strict=False):
        body.move(delta)
        body.bounce(delta[::-1])
    place.steer(bodies, as_tiles(field.level).field(field.collider).flow(starts[0], within=300), 9)
    return [body.position for body in bodies]


class Player(NamedTuple):
    field: Field
    position: tuple
    moves_left: int


def hop(player, delta):
    if not player.moves_left:
        return player
    position = player.field.move(player.position, delta).position
    return Player(player.field, position, player.moves_left - 1)


HOPPER = Controller(hop, [(70, 0), (0, 45), (-30, -60)])


def exact_search(field, starts, _):
    start = field.nearest_free(starts[0].tolist(), within=99)
    return start and HOPPER.explore(Player(field, start, 3)).positions


QUERIES = [
    single_calls,
    searches,
    world,
    exact_search,
    lambda field, starts, _: field.blocked_many(starts).tolist(),
    lambda field, starts, deltas: field.sweep_many(starts, starts + deltas),
    lambda field, starts, deltas: field.move_many(starts, deltas),
    lambda field, starts, deltas: field.move_many(starts, deltas, rule=CLIMBER),
]


@pytest.mark.parametrize("seed", range(12))
def test_no_query_reads_a_poisoned_block(seed):
    rng = np.random.default_rng(seed)
    pixels = Mask(terrain(rng, *rng.integers(200, 900, 2)), origin=rng.integers(-99, 99, 2))
    level = Level(pixels, outside=str(rng.choice(["empty", "solid"])))
    colliders = [draws.collider(rng), Mask.disc(int(rng.integers(1, 80)), origin=(seed, -seed))]
    games = [[level.field(collider) for collider in colliders]]
    for turn in range(24):
        if rng.random() < 0.2:
            games.append(copy.deepcopy(games[-1]))
        fields = games[rng.integers(len(games))]
        level, field = fields[0].level, fields[rng.integers(2)]
        reach = rng.choice([7, 40, 200])
        (centre,) = draws.positions(rng, level, 1)
        starts, deltas = rng.integers(-reach, reach + 1, (2, 128, 2))
        starts += centre
        query = QUERIES[turn % len(QUERIES)]
        # The second time, an edit has made some of the blocks stale.
        for _ in range(2):
            level._poison_fields()
            expected = query(as_tiles(level).field(field.collider), starts, deltas)
            assert query(field, starts, deltas) == expected
            brush = Mask.disc(int(rng.choice([1, 9, 70])))
            (level.draw if rng.random() < 0.5 else level.erase)(brush, starts[0] + deltas[1] // 4)
    for field in (field for fields in games for field in fields):
        field.level._poison_fields()
        assert field.to_mask() == as_tiles(field.level).field(field.collider).to_mask()


@pytest.mark.parametrize("seed", range(3))
def test_poisoned_fields_match_the_slow_model(seed):
    rng = np.random.default_rng(seed)
    level, collider = Level(terrain(rng, 300, 260)), draws.collider(rng)
    field = level.field(collider)
    for _ in range(6):
        level._poison_fields()
        slow = model.Field(level.to_mask(), collider)
        for start in draws.positions(rng, level, 4):
            delta = tuple(rng.integers(-70, 71, 2).tolist())
            end = model.add(start, delta)
            for result, expected in (
                (field.sweep(start, end), slow.sweep(start, end)),
                (field.move(start, delta), slow.move(start, delta, model.rules())),
            ):
                assert model.attributes(result, expected) == expected
        saved = copy.copy(level)
        (level.draw if rng.random() < 0.5 else level.erase)(Mask.disc(30), end)
        del saved


def test_an_edit_is_seen_from_every_side_of_a_block():
    level = Level(np.zeros((256, 256)))
    field, dot = level.field(Mask.box(3, 2)), Mask.box(1, 1)
    for x, y in np.ndindex(5, 4):
        x, y = x + 125, y + 126
        field.to_mask()
        level.draw(dot, (x, y))
        field.blocked((-9, -9))  # This marks the blocks as stale, and builds none.
        level._poison_fields()
        assert field.sweep((x - 40, y), (x + 5, y)).position == (x - 3, y)
        assert field.sweep((x, y - 40), (x, y + 5)).position == (x, y - 2)
        assert field.to_mask().count() == 6
        level.erase(dot, (x, y))


@pytest.mark.parametrize("count", [1, 255, 256, 257, 600])
@pytest.mark.parametrize("then", ["read", "copy", "grow"])
def test_a_field_sees_every_edit_since_it_was_last_read(count, then):
    rng = np.random.default_rng(count)
    level, dot = Level(np.zeros((2000, 2000))), Mask.box(1, 1)
    held, dropped = level.field(dot), Mask.box(2, 1)
    held.to_mask(), level.field(dropped).to_mask()
    points = 64 * np.argwhere(np.ones((31, 31)))[rng.permutation(31 * 31)[:count]] + 9
    for point in points.tolist():
        level.draw(dot, point)
    saved = copy.deepcopy(held) if then == "copy" else held
    if then != "read":
        level.draw(dot, (2500 if then == "grow" else 1999, 0))
    for field in held, saved, level.field(dropped):
        assert field.blocked_many(points).all()
    assert saved.blocked((1999, 0)) is False


def test_threads_build_the_same_blocks_at_once():
    rng = np.random.default_rng(0)
    pixels, collider = terrain(rng, 1600, 1500), Mask.disc(12)
    starts, deltas = rng.integers(0, 1500, (3000, 2)), rng.integers(-60, 61, (3000, 2))
    expected = as_tiles(Level(pixels)).field(collider).move_many(starts, deltas)

    def play(field):
        field.sweep_many(starts[:500], starts[:500] + deltas[:500], threads=2)
        edited = copy.deepcopy(field)  # Its edit must leave the blocks that others are reading.
        edited.level.draw([[1]], (1599, 0))
        edited.level.erase([[1]], (1599, 0))
        return [each.move_many(starts, deltas, threads=2) for each in (edited, field)]

    with ThreadPoolExecutor(3) as pool:
        for _ in range(4):
            field = Level(pixels).field(collider)
            field.level._poison_fields()
            assert list(pool.map(play, [field] * 3)) == [[expected, expected]] * 3


def test_the_cache_is_limited_by_bytes_and_keeps_the_most_recent():
    level = Level(Mask.box(2048, 2048))
    for size in range(1, 101):
        level.field(Mask.box(size, 1)).blocked((0, 0))
    assert len(level._field_bytes()) == 100
    for size in range(1, 21):
        level.field(Mask.box(4096, size))  # so large that it is computed whole
    level.field(Mask.box(4096, 4096))
    for size in range(21, 61):
        level.field(Mask.box(4096, size))
    assert 60 * MB < sum(level._field_bytes()) <= 64 * MB
    assert MB < min(level._field_bytes()) <= max(level._field_bytes()) < 2 * MB


def test_edits_do_not_keep_recomputing_many_unused_fields():
    level = Level.from_tiles([[0]], [Mask.box(64, 64)])
    for size in range(1, 51):
        level.field(Mask.box(size, 1))
    for x in range(30):
        level.erase([[1]], (x, 0))
    assert len(level._field_bytes()) == 32


@pytest.mark.skipif(sys.platform == "emscripten", reason="it cannot reserve pages")
def test_a_field_takes_memory_only_where_it_is_used():
    level = Level(Mask.box(8192, 8192))
    field = level.field(Mask.disc(30))
    level.erase(Mask.box(500, 500), (3000, 3000))
    assert field.sweep_many((3200, 3200), [(9000, y) for y in range(0, 8192, 64)]).hit.all()
    assert field.path((3010, 3010), (3400, 3400)) is not None
    assert sum(level._field_bytes()) < MB / 4


@pytest.mark.skipif(sys.platform == "emscripten", reason="it cannot reserve pages")
def test_a_saved_game_keeps_no_blocks_once_the_level_is_edited():
    level = Level(terrain(np.random.default_rng(0), 2000, 2000))
    field = level.field(Mask.disc(9))
    before, (built,) = field.to_mask(), level._field_bytes()
    saved = copy.deepcopy(field)
    level.draw(Mask.box(50, 50), (700, 700))
    assert level._field_bytes() == [built]
    assert sum(saved.level._field_bytes()) < built / 100
    saved.level._poison_fields()
    assert saved.to_mask() == before != field.to_mask()
