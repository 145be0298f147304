"""Field.path against a plain Dijkstra, and on levels whose answers are known."""

import copy
import hashlib
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import draws
import mazes
import numpy as np
import pytest
from hypothesis import given, settings
from model import DIRECTIONS

from pixcol import Level, Mask, Solid, World
from pixcol._base.rects import grow

LIMIT = 1 << 29


def length_of(path):
    return sum(math.dist(a, b) for a, b in pairwise(path))


def check_path(field, region, path, start, end, shortest):
    assert path is not None
    assert (path.dtype, tuple(path[0]), tuple(path[-1])) == (np.int32, start, end)
    assert not field.sweep_many(path[:-1], path[1:]).hit.any()
    assert np.diff(path, axis=0).any(axis=1).all()
    assert ((path >= region[:2]) & (path < np.add(region[:2], region[2:]))).all()
    assert length_of(path) <= shortest + 1e-9
    if not field.sweep(start, end):
        assert len(path) <= 2


def check_against_dijkstra(rng, max_side, starts, goals):
    field = mazes.field(rng, max_side)
    region, given = mazes.some_region(rng, field)
    moves, everywhere = mazes.moves_in(field, region), mazes.positions_in(region)

    @cache
    def moves_within(box):
        if box == region:
            return moves
        kept = moves.keys() & mazes.positions_in(box)
        return {at: [to for to in moves[at] if to in kept] for at in kept}

    @cache
    def search(start, box):
        return mazes.dijkstra(moves_within(box), [start]) if start in moves else {}

    def ways(start, goal):
        """The region that the path may use, and the distances from `start` within it."""
        box = region
        if given is None and (inside := mazes.inside_level(field, [start, goal])):
            box = *inside[:2], inside[2] - inside[0] + 1, inside[3] - inside[1] + 1
        return box, search(start, box)

    for start in mazes.sample(rng, everywhere, starts):
        for goal in mazes.sample(rng, everywhere, goals):
            path, (allowed, distances) = field.path(start, goal, region=given), ways(start, goal)
            if goal in distances:
                check_path(field, allowed, path, start, goal, distances[goal])
            else:
                assert path is None
        for goal in draws.positions(rng, field.level, goals // 4, margin=9):
            path = field.path(start, goal, nearest=True, region=given)
            allowed, distances = ways(start, goal)
            if distances:
                end = min(distances, key=lambda p: (math.dist(p, goal), p[1], p[0]))
                check_path(field, allowed, path, start, end, distances[end])
            else:
                assert path is None


@given(draws.rngs)
def test_verdicts_and_lengths_agree_with_dijkstra(rng):
    check_against_dijkstra(rng, max_side=24, starts=2, goals=12)


@pytest.mark.slow
@settings(max_examples=20)
@given(draws.rngs)
def test_searches_that_cross_many_blocks_agree_with_dijkstra(rng):
    check_against_dijkstra(rng, max_side=240, starts=2, goals=40)


def check_against_new_fields(rng, max_side, rounds, model):
    """Search between changes of every kind, and compare with fields that have never searched."""
    field = mazes.field(rng, max_side)
    level, collider = field.level, field.collider
    whole = grow(mazes.region_of(level), 4)
    ends = mazes.sample(rng, mazes.positions_in(whole), 6)
    other = copy.copy(
        level
    )  # It shares the field's memory for as long as their solid pixels agree.
    solids = field._world.solids if field._world else []
    for _ in range(rounds):
        edited = level if rng.random() < 0.8 else other
        paint = edited.draw if rng.random() < 0.5 else edited.erase
        brush = Mask.box(*rng.permutation([rng.integers(1, 4), rng.integers(1, max_side // 2)]))
        where, *_ = draws.positions(rng, level, 1)
        change = rng.integers(4)
        if change < 2:
            paint(brush, where, layer=["solid", "one_way"][change])
        elif change == 2 and solids:
            solids[0].position = where
        down = [*DIRECTIONS, None][rng.integers(5)]
        for used in field, (field._world or other).field(collider, down=down), field:
            region = whole if model or rng.random() < 0.8 else grow(whole, -6)
            (start, *goals), nearest = mazes.sample(rng, ends, 4), bool(rng.integers(2))
            paths = [used.path(start, goal, nearest=nearest, region=region) for goal in goals]
            new = pickle.loads(pickle.dumps(used))
            for goal, path in zip(goals[::-1], paths[::-1], strict=True):
                assert np.array_equal(path, new.path(start, goal, nearest=nearest, region=region))
        if model:
            distances = mazes.dijkstra(mazes.moves_in(field, whole), [start])
            for goal in ends:
                path = field.path(start, goal, region=whole)
                if goal in distances:
                    check_path(field, whole, path, start, goal, distances[goal])
                else:
                    assert path is None


@settings(max_examples=25)
@given(draws.rngs)
def test_a_path_does_not_depend_on_earlier_searches(rng):
    check_against_new_fields(rng, max_side=200, rounds=12, model=False)


@pytest.mark.slow
@settings(max_examples=8)
@given(draws.rngs)
def test_searches_between_edits_agree_with_dijkstra(rng):
    check_against_new_fields(rng, max_side=100, rounds=4, model=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["Berlin_0_1024", "16room_000", "maze512-32-0", "random512-10-0", "random512-40-0"]
)
def test_no_path_is_longer_than_a_moving_ai_scenario_allows(shared, name):
    file = shared / f"samples/movingai/{name}.map"
    solid = np.array([list(row) for row in file.read_text().splitlines()[4:]]) != "."
    scenarios = np.loadtxt(f"{file}.scen", skiprows=1, usecols=range(4, 9))
    ends, lengths = scenarios[:, :4].astype(int).reshape(-1, 2, 2), scenarios[:, 4]
    field = Level(solid).field([[1]])
    for i in np.random.default_rng(0).choice(len(ends), 150):
        start, goal = map(tuple, ends[i].tolist())
        shortest = lengths[i] * (1 + 1e-5)  # Some files give only six digits.
        check_path(
            field, (0, 0, *solid.shape[::-1]), field.path(start, goal), start, goal, shortest
        )


def test_a_gap_is_passed_only_by_what_fits_and_digging_widens_it():
    pixels = np.zeros((200, 200), bool)
    pixels[:, 100] = True
    pixels[150:158, 100] = False
    level = Level(pixels, outside="solid")
    small, large = level.field(Mask.box(8, 8)), level.field(Mask.box(8, 9))
    assert 150 in small.path((5, 5), (180, 5))[:, 1]
    assert large.path((5, 5), (180, 5)) is None
    assert large.path((5, 5), (180, 5), nearest=True).tolist() == [[5, 5], [92, 5]]
    level.erase([[1]], (100, 158))
    assert 150 in large.path((5, 5), (180, 5))[:, 1]


def test_a_way_between_points_of_the_level_stays_inside_it():
    pixels = np.zeros((60, 100), bool)
    pixels[4:, 48:52] = True  # The gap at the top is too narrow.
    field = Level(pixels).field(Mask.box(8, 8), down=None)
    flow = field.flow((80, 10))
    for start in (10, 10), (-7, 10), (10, -3):
        assert field.path(start, (80, 10)) is None
        assert flow.distance(start) == math.inf
    assert field.path((10, 10), (80, 10), nearest=True)[-1].tolist() == [40, 10]
    assert (flow.distance((99, 10)), flow.direction((99, 10))) == (19, (-1, 0))
    assert field.path((10, 10), (120, 10)) is not None
    wide = -20, -20, 140, 100
    assert field.path((10, 10), (80, 10), region=wide) is not None
    assert field.flow((80, 10), region=wide).distance((10, 10)) < math.inf


def test_a_platform_is_passed_only_against_down():
    level = Level(np.zeros((9, 9)), outside="solid", one_way=Mask.box(9, 1).shift((0, 4)))
    for down, possible in ((0, 1), [False, True]), ((0, -1), [True, False]), (None, [True, True]):
        field = level.field([[1]], down=down)
        assert [field.path((1, a), (7, b)) is not None for a, b in ((0, 8), (8, 0))] == possible


def test_a_path_goes_round_a_solid_that_lies_outside_the_level():
    world = World(Level(Mask.box(1, 1)))
    door = world.add(Solid(Mask.box(1, 301), (500, 400)))
    field = world.field([[1]])
    assert field.path((490, 600), (510, 600))[:, 1].max() == 701
    door.position = 500, 500
    assert field.path((490, 600), (510, 600))[:, 1].min() == 499


def test_each_path_sees_where_a_door_is_now():
    level = Level(np.zeros((200, 200)), outside="solid")
    level.draw(Mask.box(1, 180), (100, 10))
    world = World(level)
    door, field = world.add(Solid(Mask.box(1, 10), (100, 0))), world.field([[1]])
    for door_y, path_y in [(0, 190), (190, 9)] * 2:
        door.position = 100, door_y
        assert path_y in field.path((20, 100), (180, 100))[:, 1]
        assert 9 in level.field([[1]]).path((20, 50), (180, 50))[:, 1]  # This field has no door.


def test_a_path_is_the_same_wherever_the_scene_lies():
    pixels = np.random.default_rng(5).random((40, 40)).repeat(5, 0).repeat(5, 1) < 0.2
    paths = []
    for by in np.array([(0, 0), (37, -11), (LIMIT - 300, 100 - LIMIT)]):
        field = Level(Mask(pixels).shift(by)).field(Mask.disc(3))
        paths.append((field.path(*np.add(by, [(-4, -4), (200, 190)])) - by).tolist())
    assert len(paths[0]) > 5
    assert paths[0] == paths[1] == paths[2]


@pytest.fixture(scope="module")
def huge():
    """A level of 2^36 pixels. It has a wall, and a closed room around (2560, 2560)."""
    grid = np.full((1024, 1024), -1, np.int8)
    grid[2, 2] = grid[9:12, 9:12] = 0
    grid[10, 10] = -1
    return Level.from_tiles(grid, [Mask.box(256, 256)]).field(Mask.box(8, 8))


def test_a_search_on_a_huge_level_reads_only_what_it_needs(huge):
    assert len(huge.path((400, 600), (900, 600))) == 4
    assert huge.path((2000, 2600), (2600, 2600)) is None
    assert huge.path((2600, 2600), (2000, 2600)) is None
    assert huge.path((2000, 2600), (2600, 2600), nearest=True)[-1].tolist() == [2600, 2296]


def test_a_search_past_the_limit_is_refused(huge):
    with pytest.raises(ValueError, match=r"\(0, 0\) to \(200000, 200000\).*2\^29 positions"):
        huge.path((0, 0), (200_000, 200_000))
    assert len(huge.path((0, -9), (LIMIT, -LIMIT))) == 2  # One leg needs no search.


@pytest.mark.parametrize("corner", [LIMIT, -LIMIT])
def test_a_path_stays_within_the_coordinate_limit(corner):
    inward = -np.sign(corner)
    world = World(Level(Mask.box(1, 1)))
    world.add(Solid(Mask.box(9, 1, origin=(4, 0)), (corner, corner + 2 * inward)))
    path = world.field([[1]]).path((corner, corner), (corner, corner + 4 * inward))
    assert corner + 5 * inward in path[:, 0]
    assert np.abs(path).max() == LIMIT


def test_paths_and_flows_break_ties_in_the_same_way_everywhere():
    rng, digest = np.random.RandomState(1), hashlib.sha256()  # NumPy never changes this stream.
    solid, platforms = rng.rand(2, 60, 60).repeat(5, 1).repeat(5, 2) < 0.12
    field, places = (
        Level(solid, one_way=platforms).field(Mask.disc(4)),
        rng.randint(0, 300, (99, 2)),
    )
    around = mazes.region_of(field.to_mask())
    for start, goal in pairwise(places[~field.blocked_many(places)]):
        path = field.path(start, goal, nearest=True, region=around)
        digest.update(path.astype("<i4").tobytes())
    flow = field.flow(places[:9], region=around)
    digest.update(flow.direction_many(places).astype("<i4").tobytes())
    assert digest.hexdigest()[:16] == "de3b0b9bb938c10a"


def test_threads_that_share_a_field_find_the_same_paths_as_one():
    rng = np.random.default_rng(2)
    pixels, ends = rng.random((300, 300)) < 0.2, rng.integers(0, 300, (200, 2, 2))
    alone, shared = (Level(pixels).field([[1]]) for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda pair: shared.path(*pair, nearest=True), ends))
    assert sum(path is not None and len(path) > 2 for path in paths) > 100
    for pair, path in zip(ends, paths, strict=True):
        assert np.array_equal(path, alone.path(*pair, nearest=True))


def test_searches_on_other_threads_see_the_level_as_it_was_when_they_began():
    level, wall = Level(np.zeros((400, 400)), outside="solid"), Mask.box(1, 400)
    level.draw(wall, (100, -9))
    field = level.field(Mask.box(4, 4))

    def search(_):
        path = field.path((0, 0), (390, 0))
        return math.inf if path is None else length_of(path), field.flow((390, 0)).distance((0, 0))

    lengths, distances = zip(search(0), (math.inf, math.inf), strict=True)
    with ThreadPoolExecutor(2) as pool:
        running = [pool.submit(search, n) for n in range(40)]
        while not running[-1].done():
            level.draw(wall, (300, 0))
            level.erase(wall, (300, 0))
    assert all(one.result()[0] in lengths and one.result()[1] in distances for one in running)
