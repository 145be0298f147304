"""Field.flow against a plain Dijkstra, and on levels whose answers are known."""

import copy
import math
import pickle

import draws
import mazes
import numpy as np
import pytest
from hypothesis import given, settings
from model import subtract

from pixcol import Body, Flow, Level, Mask
from pixcol._storage import reduce


def check_against_dijkstra(rng, max_side):
    field = mazes.field(rng, max_side)
    region, given = mazes.some_region(rng, field)
    goals = [*mazes.sample(rng, mazes.positions_in(region), rng.choice([1, 2, 9])), (900, 0)]
    inside = None
    if given is None and rng.random() < 0.7:
        goals = draws.positions(rng, field.level, rng.choice([1, 2]), margin=0)
        region, inside = field.flow(goals).region, mazes.inside_level(field, goals)
    else:
        given = region
    moves, everywhere = mazes.moves_in(field, region), mazes.positions_in(region)
    if inside:
        moves = mazes.never_outwards(moves, inside)
    within = rng.choice([None, rng.integers(max_side), rng.random() * max_side])
    distances = mazes.dijkstra(mazes.reversed_moves(moves), goals)
    if within is not None:
        distances = {at: distance for at, distance in distances.items() if distance <= within}

    def first_move(at):
        for to in moves[at] if distances.get(at) else []:
            if math.isclose(distances.get(to, math.inf) + math.dist(at, to), distances[at]):
                return list(subtract(to, at))
        return [0, 0]

    everywhere += draws.positions(rng, field.level, 20, margin=30)
    made = field.flow(goals, within=within, region=given)
    for flow in made, pickle.loads(pickle.dumps(made)):
        expected = [distances.get(at, math.inf) for at in everywhere]
        np.testing.assert_allclose(flow.distance_many(everywhere), expected, rtol=3e-7)
        assert flow.direction_many(everywhere).tolist() == [*map(first_move, everywhere)]
    for at in mazes.sample(rng, everywhere, 10):
        assert made.distance(at) == made.distance_many([at])[0]
        assert list(made.direction(at)) == first_move(at)


@given(draws.rngs)
def test_distances_and_directions_agree_with_dijkstra(rng):
    check_against_dijkstra(rng, max_side=24)


@pytest.mark.slow
@settings(max_examples=15)
@given(draws.rngs)
def test_large_flows_agree_with_dijkstra(rng):
    check_against_dijkstra(rng, max_side=240)


@pytest.mark.parametrize("speed", [0.3, 0.7, 1])
def test_a_body_that_follows_a_flow_arrives(speed):
    rng = np.random.default_rng(3)
    pixels = rng.random((20, 20)).repeat(6, 0).repeat(6, 1) < 0.2
    field = Level(pixels).field(Mask.disc(5), down=None)
    goal = field.nearest_free((60, 60))
    flow = field.flow(goal)
    starts = [at for at in draws.positions(rng, field.level, 30) if flow.distance(at) < math.inf]
    assert len(starts) > 10
    for start in starts:
        body = Body(field, start)
        for _ in range(int(2 * flow.distance(start) / speed) + 9):
            x, y = flow.direction(body.position)
            body.move((x * speed, y * speed))
        assert body.position == goal


def test_the_default_region_goes_round_the_level_and_includes_the_goals():
    field = Level(Mask.box(10, 4)).field(Mask.box(2, 2))
    assert field.flow((-2, 0)).region == mazes.region_of(field.to_mask()) == (-2, -2, 13, 7)
    assert field.flow((-2, 0)).distance((10, 0)) == 16
    assert field.flow([(-2, 0), (30, 0)]).region == (-2, -2, 33, 7)
    assert repr(field.flow((-2, 0), within=1)) == "<Flow over 2x3 positions from (-2, -1)>"


@pytest.mark.parametrize("within", [None, 5])
@pytest.mark.parametrize("goal", [[], (0, 0), (-1, 0)])
def test_no_position_has_a_way_without_a_free_goal(goal, within):
    flow = Level([[1, 0]], outside="solid").field([[1]]).flow(goal, within=within)
    for one in flow, copy.copy(flow):
        assert (one.distance((1, 0)), one.direction((1, 0))) == (math.inf, (0, 0))


def test_within_includes_a_way_of_exactly_that_length():
    field = Level(np.zeros((40, 40))).field([[1]])
    for at in mazes.positions_in((0, 0, 30, 6)):
        distance = field.flow((0, 0)).distance(at)
        assert field.flow((0, 0), within=distance).distance(at) == distance
        if distance:
            assert field.flow((0, 0), within=math.nextafter(distance, 0)).distance(at) == math.inf


def test_a_flow_does_not_change_with_its_level():
    level = Level([[0, 1, 0]], outside="solid")
    before = level.field([[1]]).flow((0, 0))
    level.erase([[1]], (1, 0))
    assert before.distance((2, 0)) == math.inf
    assert level.field([[1]]).flow((0, 0)).distance((2, 0)) == 2


def test_a_huge_level_needs_a_bound_or_a_region():
    field = Level.from_tiles(np.full((1024, 1024), -1, np.int8), [Mask.box(256, 256)]).field([[1]])
    with pytest.raises(ValueError, match=r"262146x262146 positions.*2\^27.*region.*within"):
        field.flow((9000, 9000))
    assert field.flow((9000, 9000), within=50).region == (8950, 8950, 101, 101)
    assert field.flow((9000, 9000), region=(9000, 9000, 70, 1)).distance((9069, 9000)) == 69


@pytest.mark.slow
def test_the_longest_way_is_limited():
    field, limit = Level(Mask.box(0, 0)).field([[1]]), 2**22
    corridor = 0, 0, limit + 500, 1
    with pytest.raises(ValueError, match=r"longer than the limit of 2\^22"):
        field.flow((0, 0), region=corridor)
    flow = field.flow((0, 0), region=corridor, within=limit)
    assert flow.distance_many([(limit, 0), (limit + 1, 0)]).tolist() == [limit, math.inf]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda field: field.flow((0, 0), within=-1), ValueError, "within must be from 0"),
        (lambda field: field.flow((0, 0), within="far"), TypeError, "within must be a number"),
        (lambda field: field.flow([(0, 0), None]), TypeError, "goal row 1"),
        (lambda field: field.flow((0, 0)).distance([(0, 0)]), TypeError, "position must be a pair"),
        (lambda field: field.path((0, 0), (math.nan, 0)), ValueError, "goal must be finite"),
        (lambda field: field.path((0, 0), (1, 1), region=5), TypeError, "region must be"),
        (lambda field: Flow(), TypeError, "cannot create"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call(Level([[0]]).field([[1]]))


def test_a_damaged_pickle_is_refused():
    restore, (kind, version, state) = reduce(Level([[0]]).field([[1]]).flow((0, 0)))
    with pytest.raises(ValueError, match="Flow is damaged"):
        restore(kind, version, state | {"region": (0, 0, 50, 50)})
