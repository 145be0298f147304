"""`World.move_many` against a loop of `Body.move`."""

import copy
import math
import pickle

import draws
import numpy as np
import pytest

from pixcol import Area, Body, Level, Mask, Rules, Solid, World
from pixcol.reach import Controller

BOX = Mask.box(8, 8)
FLAGS = (
    *("start_blocked", "blocked_x", "blocked_y"),
    *("on_ground", "on_ceiling", "on_wall_left", "on_wall_right"),
)


def python_rule(field, position, direction, delta):
    return Rules(step_up=3)(field, position, direction, delta)


def random_world(rng):
    solid, platforms, mud = np.kron(rng.random((3, 12, 12)) < 0.08, np.ones((8, 8), bool))
    world = World(Level(solid, outside="solid", one_way=platforms, sensors={"mud": mud}))
    for number, at in enumerate(rng.integers(0, 90, (36, 2))):
        mask = draws.collider(rng, 9)
        if number % 6 == 0:
            kind, mask = (Area, Mask.disc(25)) if number % 12 else (Solid, mask)
            world.add(kind(mask, at, velocity=rng.uniform(-1, 1, 2), data=number))
        else:
            field = world.field(mask, down=[(0, 1), None][rng.integers(2)])
            rule = [Rules(), Rules(diagonal_slide=2), python_rule][rng.integers(3)]
            solid, pushable = rng.random(2) < 0.4
            Body(field, at, rule=rule, solid=solid, pushable=pushable, data=number)
    return world


def numbers(members):
    return [member.data for member in members]


@pytest.mark.parametrize("seed", range(10))
def test_it_equals_a_loop_of_moves(seed):
    rng = np.random.default_rng(seed)
    world = random_world(rng)
    twin, seen = copy.deepcopy(world), set()
    for frame in range(20):
        world.step()
        twin.step()
        rows = rng.integers(30, size=30)  # Some bodies move twice, and some not at all.
        velocities, drop = rng.uniform(-6, 6, (30, 2)), frame % 4 == 0
        given = velocities if frame % 2 else velocities.tolist()
        moves = world.move_many([world.bodies[row] for row in rows], given, drop=drop)
        for i, row in enumerate(rows):
            move = twin.bodies[row].move(velocities[i], drop=drop)
            assert tuple(moves.position[i]) == move.position
            assert [getattr(moves, name)[i] for name in FLAGS] == [getattr(move, n) for n in FLAGS]
            assert moves.touched["mud"][i] == ("mud" in move.touched)
            assert getattr(moves.ground[i], "data", None) == getattr(move.ground, "data", None)
            for name in ("hits", "entered", "exited"):
                assert numbers(getattr(moves, name)[i]) == numbers(getattr(move, name))
                seen.update([name] if getattr(move, name) else [])
        for ours, theirs in zip(world.bodies, twin.bodies, strict=True):
            assert (ours.position, ours.remainder) == (theirs.position, theirs.remainder)
    assert seen == {"hits", "entered", "exited"}


@pytest.mark.parametrize("seed", range(12))
def test_the_short_cut_for_games_seen_from_above_changes_no_result(seed):
    """A rule in Python takes the long way, although it does just what `Rules()` does."""

    def play(rule):
        rng = np.random.default_rng(seed)
        world, results = random_world(rng), []
        for body in world.bodies:
            body.rule, body.pushable = rule, body.pushable and rng.random() < 0.2
            body.group, body.ignores = rng.choice(["default", "a"]), rng.choice(["a", "b", "c"])
            if rng.random() < 0.95:
                body.field = world.field(body.collider, down=None)
        for frame in range(30):
            world.step()
            if frame % 5 == 0:
                velocities = rng.uniform(-1, 1, (30, 2)) * rng.choice([0, 0.4, 2, 5], (30, 2))
            moves = world.move_many(world.bodies, velocities)
            events = [[*map(numbers, rows)] for rows in (moves.hits, moves.entered, moves.exited)]
            met = [numbers(area.bodies_met()) for area in world.areas]
            results.append((moves, events, met, [body.remainder for body in world.bodies]))
        return results

    assert play(Rules()) == play(lambda *step: Rules()(*step))


def two_bodies():
    world = World(Level(Mask.box(0, 0)))
    return world, [Body(world.field(BOX), (0, y)) for y in (0, 20)]


@pytest.mark.parametrize("velocity", [(3, -1), [3.0, -1.0], np.array([3, -1], np.int8)])
def test_one_velocity_serves_all(velocity):
    world, bodies = two_bodies()
    assert world.move_many(bodies, velocity).position.tolist() == [[3, -1], [3, 19]]
    assert len(world.move_many([], velocity)) == len(world.move_many([], [])) == 0


@pytest.mark.parametrize(
    ("error", "message", "velocities"),
    [
        (ValueError, "velocities row 1", [(1, 0), (math.nan, 0)]),
        (ValueError, "velocities row 1", np.array([(1, 0), (0, 70_000)])),
        (TypeError, "velocities row 1", [(1, 0), "up"]),
        (ValueError, "each of the 2 bodies, not 3", np.ones((3, 2))),
        (TypeError, "velocities must be", 5),
    ],
)
def test_a_bad_velocity_is_refused_before_anything_moves(error, message, velocities):
    world, bodies = two_bodies()
    with pytest.raises(error, match=message):
        world.move_many(bodies, velocities)
    assert bodies[0].position == (0, 0)


def test_a_rule_that_raises_stops_the_moves_as_it_would_a_loop():
    world, bodies = two_bodies()
    bodies[1].rule = lambda *step: 1 / 0
    with pytest.raises(ZeroDivisionError):
        world.move_many(bodies, (2, 0))
    assert [body.position for body in bodies] == [(2, 0), (0, 20)]


def test_a_playtest_sees_an_area_that_was_crossed_between_two_frames():
    def update(game, speed):
        game.world.move_many([game], (speed, 0))

    world, (body, _) = two_bodies()
    goal = world.add(Area(Mask.box(1, 8), (100, 0)))
    tester = Controller(update, [200], player=lambda game: game)
    assert tester.playtest(body, goal, region=(0, 0, 300, 9)).route.inputs == (200,)


def test_the_events_are_pickled_with_their_world():
    world, bodies = two_bodies()
    world.add(Area(BOX, (10, 20)))
    moves = world.move_many(bodies, (10, 0))
    twin, loaded = pickle.loads(pickle.dumps((world, moves)))
    assert loaded == moves
    assert loaded.entered.tolist() == [(), twin.areas]
    assert np.flatnonzero(loaded.entered).tolist() == [1]


def test_a_copied_result_names_the_members_of_the_copied_world():
    world = World(Level(Mask.box(40, 1).shift((0, 30)), sensors={"dust": Mask.box(9, 9)}))
    wall = world.add(Solid(Mask.box(4, 20), (12, 0)))
    bodies = [Body(world.field(Mask.box(4, 4)), (0, y)) for y in (0, 26)]
    moves = world.move_many(bodies, (20, 0))
    copied, twin = copy.deepcopy((moves, world))
    assert copied == moves and copied.position is not moves.position
    assert copied.touched["dust"] is not moves.touched["dust"]
    assert (moves.hits.tolist(), copied.hits.tolist()) == ([(wall,), ()], [twin.solids, ()])
