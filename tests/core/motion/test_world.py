"""`World`: moving solids that push, carry and crush bodies."""

import copy
import gc
import pickle
import weakref

import draws
import model
import numpy as np
import pytest
from hypothesis import given

from pixcol import Body, Crush, Level, Mask, Rules, Solid, World

Y, X = np.mgrid[:100, :200]


def random_world(rng, solid, count=12):
    """A world with `count` moving solids and up to 20 bodies, all placed at random."""
    world = World(Level(solid, **draws.layers(rng, solid)))
    for at in draws.positions(rng, solid, count):
        shape, one_way = draws.collider(rng, 9), rng.random() < 0.4
        world.add(Solid(shape, at, velocity=rng.integers(-6, 7, 2) / 2, one_way=one_way))
    for at in draws.positions(rng, solid, 20):
        field = world.field(draws.collider(rng, 3))
        at = field.sweep(at, model.add(at, (0, 30))).position
        if not field.blocked(at):
            Body(field, at, rule=Rules(step_up=rng.integers(3)))
    return world


def model_of(world, collider):
    """A model field in which the solids, at their current positions, are part of the level."""
    level = world.level
    slow = model.Field(level.to_mask(), collider, one_way=level.to_mask(layer="one_way"))
    slow.sensors = {name: model.points(level.to_mask(layer=name)) for name in level.sensors}
    for solid in world.solids:
        points = model.points(solid.mask, solid.position)
        slow.edges |= model.top_edges(points) if solid.one_way else set()
        slow.solid |= set() if solid.one_way else points
    return slow


@given(draws.terrains(), draws.colliders(3), draws.rngs)
def test_a_worlds_field_sees_the_solids(solid, collider, rng):
    world = random_world(rng, solid)
    field = world.field(collider)
    world.step()
    slow = model_of(world, collider)
    starts, deltas = draws.moves(rng, field, 15)
    assert field.blocked_many(starts).tolist() == [slow.blocked(at) for at in starts]
    for start, delta in zip(starts, deltas, strict=True):
        expected = slow.move(start, delta, model.rules())
        for rule in (Rules(), model.rules()):
            assert model.attributes(field.move(start, delta, rule=rule), expected) == expected
        end = model.add(start, np.multiply(delta, 12).tolist())
        expected = slow.sweep(start, end)
        assert model.attributes(field.sweep(start, end), expected) == expected
        assert field.contact(expected["blocked_at"]) == slow.contact(expected["blocked_at"])


@given(draws.terrains(), draws.rngs)
def test_a_body_is_free_or_crushed_and_never_in_the_terrain(solid, rng):
    world = random_world(rng, solid)
    for _ in range(15):
        for crush in world.step():
            assert not crush.solid.one_way
            assert not world.level.field(crush.body.collider).blocked(crush.body.position)
            world.remove(crush.body)
        for body in world.bodies:
            assert not body.move(rng.uniform(-2, 3, 2)).start_blocked


@given(draws.terrains(), draws.rngs)
def test_one_fast_step_equals_many_steps_of_a_pixel(solid, rng):
    fast = random_world(rng, solid, 6)
    slow, directions = copy.copy(fast), rng.choice(model.DIRECTIONS, 6)
    for quick, steady, direction in zip(fast.solids, slow.solids, directions, strict=True):
        quick.velocity, steady.velocity = 9 * direction, direction
    bodies, crushed = slow.bodies, set()
    for _ in range(9):
        for crush in slow.step():
            crushed.add((bodies.index(crush.body), slow.solids.index(crush.solid)))
            slow.remove(crush.body)
    assert {(fast.bodies.index(c.body), fast.solids.index(c.solid)) for c in fast.step()} == crushed
    assert [body.position for body in fast.bodies] == [body.position for body in bodies]


def scene(terrain, at, *solids):
    """A world and a 4x4 body at `at`. Each solid is given as (size, position, velocity)."""
    world = World(Level(terrain))
    for size, position, velocity in solids:
        world.add(Solid(Mask.box(*size), position, velocity=velocity))
    return world, Body(world.field(Mask.box(4, 4)), at)


def test_pushing_takes_priority_over_carrying():
    world, body = scene(X < 0, (20, 46), ((50, 4), (0, 50), (-1, 0)), ((4, 9), (16, 40), (1, 0)))
    assert (world.step(), body.position) == ([], (21, 46))


def test_a_rider_stopped_by_a_wall_is_not_crushed():
    world, body = scene((X >= 26) & (Y < 50), (20, 46), ((50, 4), (0, 50), (5, 0)))
    assert (world.step(), body.position) == ([], (22, 46))


def test_a_body_between_two_blocks_that_move_as_one_is_not_crushed():
    world, body = scene(X < 0, (20, 46), ((4, 9), (16, 44), (3, 0)), ((4, 9), (24, 44), (3, 0)))
    assert (world.step(), body.position) == ([], (23, 46))


def test_a_body_is_pushed_up_a_slope():
    world, body = scene(Y >= 74 - X // 2, (20, 59), ((4, 90), (16, 0), (20, 0)))
    assert (world.step(), body.position) == ([], (40, 49))


def test_a_crush_is_reported_for_as_long_as_they_overlap():
    world, body = scene(X >= 24, (20, 46), ((9, 9), (11, 44), (0.5, 0)))
    crush = Crush(body, world.solids[0])
    assert [world.step() for _ in range(3)] == [[], [crush], [crush]]
    world.solids[0].position = (0, 0)
    assert world.step() == []


def test_a_step_past_the_coordinate_limit_moves_nothing():
    world, body = scene(X < 0, (20, 46), ((50, 4), (0, 50), (1, 0)), ((1, 1), (2**29, 0), (1, 0)))
    with pytest.raises(ValueError, match=r"2\^29"):
        world.step()
    assert (body.position, world.solids[0].position) == ((20, 46), (0, 50))


def test_removed_bodies_and_solids_no_longer_collide():
    world, body = scene(X < 0, (20, 46), ((50, 4), (0, 50), (0, 0)))
    world.remove(body)
    assert not body.move((0, 0)).on_ground
    assert world.add(body).move((0, 0)).on_ground
    world.remove(world.solids[0])
    assert not body.move((0, 0)).on_ground


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda both: pickle.loads(pickle.dumps(both))]
)
def test_copied_bodies_and_solids_belong_to_the_copied_world(duplicate):
    world, body = scene(X < 0, (20, 46), ((50, 4), (0, 50), (0.5, 0)))
    world.step()
    rider, lift, other, field = duplicate((body, world.solids[0], world, body.field))
    assert (other.bodies, other.solids) == ((rider,), (lift,))
    other.step()
    assert (rider.position, body.position) == ((21, 46), (20, 46))
    assert field.blocked((50, 50))
    assert not body.field.blocked((50, 50))


@pytest.mark.usefixtures("quick_collector")
def test_an_unreferenced_world_is_freed():
    world, body = scene(X < 0, (20, 46), ((50, 4), (0, 50), (0, 0)))
    level = weakref.ref(world.level)
    del world, body
    gc.collect()
    assert level() is None
