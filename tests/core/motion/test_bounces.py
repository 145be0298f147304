"""Bounces among moving things, and the energy of a ball under gravity."""

import copy
import pickle

import numpy as np
import pytest

from pixcol import Body, Level, Mask, Solid, Track, World, collide

Y, X = np.mgrid[:200, :200]
BALL, BOX = Mask.disc(8), Mask.box(8, 8)


def heights(ball, gravity, frames, velocity=(0, 0), **options):
    for _ in range(frames):
        velocity = ball.bounce((velocity[0], velocity[1] + gravity), **options).velocity
        yield ball.position[1]


@pytest.mark.parametrize("gravity", [0.13, 0.5, 3])
@pytest.mark.parametrize(
    "terrain",
    [Y >= 180, 180 - abs(X - 100) // 2 <= Y, 180 - (X - 100) ** 2 // 90 <= Y],
    ids=["floor", "valley", "bowl"],
)
def test_an_elastic_ball_keeps_its_energy(terrain, gravity):
    ball = Body(Level(terrain, outside="solid").field(BALL), (70, 81))
    tops = np.reshape([*heights(ball, gravity, 6000, restitution=1)], (3, -1)).min(axis=1)
    assert tops.min() >= 81 - 4
    assert tops.max() <= 81 + 30


def test_a_ceiling_gives_an_elastic_ball_no_energy():
    ball = Body(Level((Y < 100) | (Y >= 140)).field(BALL), (70, 120))
    velocity, speeds = (0, -9.3), []
    for _ in range(4000):
        velocity = ball.bounce((0, velocity[1] + 0.5), restitution=1).velocity
        speeds.append(abs(velocity[1]))
    assert max(speeds[-500:]) == pytest.approx(max(speeds[:500]), abs=0.5)


@pytest.mark.parametrize("restitution", [0.5, 0.95])
def test_a_ball_comes_to_rest_under_strong_gravity(restitution):
    ball = Body(Level(Y >= 180).field(BALL), (70, 0))
    assert set([*heights(ball, 5, 1500, restitution=restitution)][-100:]) == {172}


def test_without_gravity_an_elastic_ball_is_mirrored_exactly():
    ball = Body(Level(Y < 0, outside="solid").field(BOX), (50, 0))
    way = [*heights(ball, 0, 300, (0, 7), restitution=1)]
    assert way == [192 - abs(192 - 7 * frame % 384) for frame in range(1, 301)]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_made_just_before_a_hit_bounces_alike(clone):
    ball, velocity = Body(Level(Y >= 180).field(BALL), (70, 133)), (0, 0)
    for _ in range(40):
        twin, velocity = clone(ball), (0, velocity[1] + 0.5)
        bounce = ball.bounce(velocity, restitution=1)
        assert (twin.bounce(velocity, restitution=1), twin.position) == (bounce, ball.position)
        velocity = bounce.velocity


@pytest.mark.parametrize("tracked", [False, True])
@pytest.mark.parametrize(
    ("paddle_speed", "speed", "restitution", "after"),
    [(4, 1, 1, 7), (4, 0, 1, 8), (4, -3, 1, 11), (4, -3, 0.5, 7.5), (-1, -5, 1, 3), (2.5, 0, 1, 5)],
)
def test_a_moving_paddle_adds_its_speed(paddle_speed, speed, restitution, after, tracked):
    world = World(Level(Y < 0))
    paddle = world.add(Solid(Mask.box(4, 30), (10, 40), velocity=(paddle_speed, 0)))
    if tracked:
        paddle.track = Track([(10, 40), (999 * paddle_speed, 40)], speed=abs(paddle_speed))
    ball, velocity, hits = Body(world.field(Mask.disc(6), down=None), (40, 50)), (speed, 0), []
    for _ in range(30):
        world.step()
        bounce = ball.bounce(velocity, restitution=restitution)
        velocity, hits = bounce.velocity, [*hits, *bounce.hits]
    assert (hits, velocity) == ([paddle], pytest.approx((after, 0)))


@pytest.mark.parametrize("velocity", [(0, -2), (0, 1.5), (2, 0), (1.5, -0.5)])
def test_a_ball_comes_to_rest_on_a_moving_platform(velocity):
    world = World(Level(Mask.box(0, 0)))
    lift = world.add(Solid(Mask.box(2000, 4), (-1000, 50), velocity=velocity))
    ball, offsets = Body(world.field(BOX), (0, 20)), []
    for _ in heights(ball, 0.3, 300, friction=0.2):
        offsets.append(tuple(np.subtract(ball.position, lift.position)))
        assert world.step() == []
    assert np.ptp(offsets[-50:], axis=0).tolist() == [0, 0]
    assert offsets[-1][1] == -8


def test_a_bouncing_body_never_ends_inside_its_riders():
    rng = np.random.default_rng(0)
    level = Level(rng.random((90, 90)) < 0.004)
    for _ in range(400):
        world, at = World(level), rng.integers(20, 50, 2)
        carrier = Body(world.field(Mask.box(12, 12)), at, solid=True)
        riders = [
            Body(world.field(BOX), np.add(at, (x, -8)), solid=True)
            for x in (-7, rng.integers(8, 12))
        ]
        carrier.bounce(rng.uniform(-9, 5, 2), restitution=rng.random())
        assert all(
            collide(carrier.collider, carrier.position, BOX, one.position) is None for one in riders
        )
