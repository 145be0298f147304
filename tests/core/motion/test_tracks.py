"""Solids and areas that follow a Track, or a function of the frame."""

import copy
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest

from pixcol import Area, Body, Level, Mask, Solid, Track, World

BOX, PLANK, EMPTY = Mask.box(8, 8), Mask.box(30, 4), Level(Mask.box(0, 0))


def way_of(track, frames):
    world = World(EMPTY)
    lift = world.add(Solid(PLANK, (999, 999), track=track))
    return [lift.position] + [(world.step(), lift.position)[1] for _ in range(frames)]


def orbit(frame):
    return 50 + 30 * math.cos(frame / 20), 50 + 30 * math.sin(frame / 20)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "a . b . c . b . a . b"),
        ({"pause": 1}, "a a . b b . c c . b b . a a ."),
        ({"pause": [0, 0, 2]}, "a . b . c c c . b . a . b"),
    ],
)
def test_a_member_goes_to_the_end_and_back(options, expected):
    points = {"a": (0, 0), "b": (6, 8), "c": (16, 8)}
    names = {point: name for name, point in points.items()}
    way = way_of(Track(points.values(), speed=5, **options), len(expected) // 2)
    assert " ".join(names.get(point, ".") for point in way) == expected


@pytest.mark.parametrize("closed", [False, True])
def test_a_loop_returns_straight_to_its_first_point(closed):
    points = [(0, 0), (3, 0), (3, 4), (0, 0)][: 3 + closed]
    way = way_of(Track(points, speed=1, loop=True, pause=1), 31)
    assert (way[:10:9], way[15], way[:16]) == ([(0, 0), (3, 4)], (0, 0), way[15:31])


def test_a_track_never_drifts():
    track, speed = Track([(0, 0), (97, 0)], speed=200 / 60), Fraction(200, 60)
    for frame in [*range(100), *range(10**9, 10**9 + 100)]:
        assert track(frame) == (round(97 - abs(97 - frame * speed % 194)), 0)
    assert way_of(track, 200) == [*map(track, range(201))]
    assert way_of(Track([(4.5, -0.5)], speed=3), 2) == [(4, -1)] * 3


@pytest.mark.parametrize("track", [Track([(0, 90), (70, 20), (9, 9)], speed=2.7, loop=True), orbit])
@pytest.mark.parametrize("one_way", [False, True])
def test_a_rider_keeps_its_place(track, one_way):
    world = World(EMPTY)
    lift = world.add(Solid(PLANK, (0, 0), track=track, one_way=one_way))
    rider = Body(world.field(BOX), np.add(lift.position, (10, -8)))
    for frame in range(1, 200):
        assert (world.step(), world.frame, rider.move((0, 1)).ground) == ([], frame, lift)
        assert lift.position == tuple(map(math.floor, track(frame)))
        assert rider.position == tuple(np.add(lift.position, (10, -8)))


def test_a_step_turns_at_each_point_that_it_passes():
    world = World(EMPTY)
    saw = world.add(Area([[1]], (0, 0), track=Track([(0, 0), (50, 0), (50, 50)], speed=200)))
    on_the_way, _ = (Body(world.field([[1]]), at) for at in [(50, 50), (25, 25)])
    assert (world.step(), saw.position, saw.bodies_met()) == ([], (0, 0), (on_the_way,))


def test_a_track_starts_when_it_is_given_and_stops_with_none():
    world = World(EMPTY)
    lift, saw = world.add(Solid(PLANK, (0, 0), velocity=(1, 0))), world.add(Area(BOX, (0, 0)))
    world.step()
    lift.track, saw.track = Track([(5, 5), (5, 50)], speed=2), lambda frame: (10 * frame, 0)
    assert (lift.position, saw.position) == ((5, 5), (10, 0))
    world.step()
    assert (lift.position, lift.velocity, saw.velocity) == ((5, 7), (0, 2), (10, 0))
    with pytest.raises(ValueError, match="set its track to None first"):
        lift.velocity = 0, 0
    lift.track = saw.track = None
    assert (world.step(), lift.position, saw.position, saw.velocity) == (
        [],
        (5, 7),
        (20, 0),
        (0, 0),
    )


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_carries_on_from_the_same_frame(clone):
    world = World(EMPTY)
    world.add(Area(BOX, (0, 0), track=orbit))
    for _ in range(7):
        world.step()
        world.add(Solid(PLANK, (0, 0), track=Track([(0, 0), (9, 5)], speed=0.7, pause=[2, 0])))
    twin = clone(world)
    for _ in range(40):
        states = [
            [(m.position, m.velocity, m.track) for m in one._members] for one in (world, twin)
        ]
        assert states[0] == states[1]
        world.step(), twin.step()


@pytest.mark.parametrize(("answer", "error"), [(None, TypeError), ((10**6, 0), ValueError)])
def test_a_function_s_bad_answer_moves_nothing(answer, error):
    world = World(EMPTY)
    lift = world.add(Solid(PLANK, (0, 0), track=lambda frame: (frame, 0)))
    world.add(Solid(PLANK, (0, 0), track=lambda frame: answer if frame else (0, 0)))
    with pytest.raises(error, match="track"):
        world.step()
    assert (lift.position, world.frame) == ((0, 0), 0)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Track([], speed=1), ValueError, "at least one point"),
        (lambda: Track(PLANK.width, speed=1), TypeError, "points must be a list"),
        (lambda: Track([1, 2], speed=1), TypeError, "each of points"),
        (lambda: Track([(0, 0)], speed=0), ValueError, "above 0"),
        (lambda: Track([(0, 0)], speed=math.nan), ValueError, "speed must be"),
        (lambda: Track([(0, 0)], speed="3"), TypeError, "speed must be a number"),
        (lambda: Track([(0, 0)], speed=1, pause=[1, 2]), ValueError, "each of the 1 points"),
        (lambda: Solid(BOX, (0, 0), track=[(0, 0)]), TypeError, r"Track\(points"),
        (lambda: Solid(BOX, (0, 0), track=orbit, velocity=(1, 0)), ValueError, "not both"),
    ],
)
def test_bad_arguments_are_named(make, error, message):
    with pytest.raises(error, match=message):
        make()
