"""Collision bugs that are often reported in other engines, each tried in many variations."""

import copy
import pickle
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

from pixcol import Body, Crush, Level, Mask, Rules, Solid, World
from pixcol.platformer import Buttons, State, step

Y, X = np.mgrid[-100:100, -100:100]
FLOOR = Y >= 50
SIGNS = [-1, 1]


@cache
def tiled(packed):
    tiles = np.frombuffer(packed, bool).reshape(25, 8, 25, 8).swapaxes(1, 2).reshape(-1, 8, 8)
    return Level.from_tiles(np.arange(625).reshape(25, 25), tiles, origin=(100, 100))


@pytest.fixture(params=["bitmap", "tiles"])
def level(request):
    """A function that makes a level centred on (0, 0), from a bitmap or from tiles."""

    def layer(pixels):
        if request.param == "tiles":
            return tiled(pixels.tobytes())
        return Mask(pixels, origin=(100, 100))

    return lambda solid, one_way=X < -999: Level(layer(solid), one_way=layer(one_way))


def test_no_speed_tunnels_through_a_thin_wall(level):
    field = level((X == 0) | (Y == 0)).field(Mask.box(2, 2))
    for speed, sx, sy in product([3, 1000, 1000.5, 65536], SIGNS, SIGNS):
        start = (1 if sx < 0 else -2) - 2 * sx, (1 if sy < 0 else -2) - 2 * sy
        assert Body(field, start).move((sx * speed, 0)).position == (start[0] + 2 * sx, start[1])
        assert Body(field, start).move((0, sy * speed)).position == (start[0], start[1] + 2 * sy)


def test_a_diagonal_move_at_a_corner_never_ends_inside_it(level):
    field = level((X >= 0) & (X < 8) & (Y >= 0) & (Y < 8)).field(Mask.box(8, 8))
    for sx, sy, gap, speed in product(SIGNS, SIGNS, range(3), range(1, 12)):
        x, y = -sx * (8 + gap), -sy * (8 + gap)
        assert not field.blocked(field.move((x, y), (sx * speed, sy * speed)).position)
        assert field.sweep((x, y), (x + sx * speed, y + sy * speed)).hit == (speed > gap)


def test_sliding_along_a_row_of_tiles_never_catches_on_a_seam():
    field = Level.from_tiles(np.zeros((1, 22), int), [Mask.box(8, 8)]).field(Mask.box(8, 8))
    for (y, press), sign, speed in product([(-8, 3), (8, -3)], SIGNS, [0.5, 1, 2.5, 8]):
        body = Body(field, (84 - 80 * sign, y))
        moves = [body.move((sign * speed, press)) for _ in range(int(160 / speed))]
        assert body.position == (84 + 80 * sign, y)
        assert not any(m.blocked_x or m.on_wall_left or m.on_wall_right for m in moves)


@pytest.mark.parametrize(("gap", "passes"), [(8, True), (7, False)])
def test_a_collider_fits_a_gap_of_its_own_size_but_no_smaller(level, gap, passes):
    wall = (abs(X) < 5) & ((Y < 0) | (gap <= Y))
    for sign, (pixels, turn) in product(SIGNS, [(wall, 1), (wall.T, -1)]):
        move = (
            level(pixels)
            .field(Mask.box(8, 8))
            .move((-20 * sign, 0)[::turn], (40 * sign, 0)[::turn])
        )
        assert (move.position == (20 * sign, 0)[::turn]) == passes


@pytest.mark.parametrize("run", [1, 2, 3])
def test_a_ramp_gives_the_same_pixels_at_any_speed(level, run):
    field = level(abs(X) // run <= Y).field(Mask.box(4, 6))
    ground = {x: field.sweep((x, -20), (x, 99)).position[1] for x in range(-70, 71)}
    for speed, sign in product([0.25, 1, 2, 7], SIGNS):
        body = Body(field, (-42 * sign, ground[-42 * sign]))
        for _ in range(int(84 / speed)):
            move = body.move((sign * speed, 0.5))
            assert move.on_ground
            assert move.position[1] == ground[move.position[0]]
        assert body.position[0] == 42 * sign
        for rise in (0.01, 0.25, 1, 3):
            jump = Body(field, (10 * sign, ground[10 * sign])).move((sign * speed, -rise))
            assert jump.position[1] <= ground[10 * sign]


def test_pressing_into_a_wall_while_falling_never_rises(level):
    for sign, below, push, step_up in product(SIGNS, [2, 3, 9], [0.5, 1, 7], [1, 4]):
        field = level((sign * X > 0) & (Y >= 0)).field(Mask.box(3, 6, origin=(1 + sign, 5)))
        body = Body(field, (0, below - 1), rule=Rules(step_up=step_up))
        heights = [below - 1] + [body.move((sign * push, 0.25)).position[1] for _ in range(20)]
        assert heights == sorted(heights)
        assert body.position[0] == 0


def test_fractions_add_up_the_same_on_both_sides_of_zero(level):
    for sign, start in product(SIGNS, range(-12, 13, 3)):
        body = Body(level(FLOOR).field([[1]]), (start, start))
        for _ in range(40):
            body.move((sign * 0.25, sign * 0.25))
        assert body.position == (start + 10 * sign,) * 2


def test_spawning_inside_something(level):
    field = level(FLOOR).field(Mask.box(8, 8))
    for depth in (1, 3, 20):
        assert Body(field, (0, 42 + depth)).move((1, -9)).start_blocked
        assert field.nearest_free((0, 42 + depth)) == (0, 42)
    solid = Level(level(X == X), outside="solid")
    assert solid.field(Mask.box(8, 8)).nearest_free((0, 0), within=200) is None


@pytest.mark.parametrize("roof", [6, 8, 10, 11])
def test_standing_up_under_a_roof(level, roof):
    body = Body(level(FLOOR | (50 - roof > Y)).field(Mask.box(8, 6, origin=(4, 5))), (0, 49))
    assert body.set_collider(Mask.box(8, 11, origin=(4, 10)), within=4) == (roof == 11)
    assert (body.position, body.collider.height) == ((0, 49), 11 if roof == 11 else 6)


def test_jumping_halfway_into_a_platform_falls_back(level):
    field = level(FLOOR, (Y >= 30) & (Y < 34)).field(Mask.box(8, 8))
    for rise in range(5, 20):
        body = Body(field, (0, 42))
        heights = [body.move(v).position[1] for v in [(0, -rise)] + [(1, 1)] * 20]
        assert heights == [min(42 - rise + frame, 42) for frame in range(21)]


def test_dropping_stops_at_each_of_several_close_platforms(level):
    for gap in (2, 3, 7):
        body = Body(level(FLOOR, (Y >= 0) & (Y % gap == 0)).field(Mask.box(8, 11)), (0, -50))
        for platform in range(5):
            assert body.move((0, 100)).position == (0, gap * platform - 11)
            body.move((0, 1), drop=True)


@pytest.mark.parametrize("one_way", [True, False])
def test_a_rider_stays_on_a_platform_at_any_speed(level, one_way):
    for velocity in product([0, -0.75, 2], [-1, -3, -20, -0.3, 1, 20]):
        world = World(level(X < -999))
        lift = world.add(Solid(Mask.box(12, 2), (0, 0), velocity=velocity, one_way=one_way))
        body = Body(world.field(Mask.box(8, 8)), (2, -8))
        for _ in range(12):
            assert world.step() == []
            assert body.move((0, 0.5)).on_ground
            assert body.position == (lift.position[0] + 2, lift.position[1] - 8)


def test_riding_two_blocks_moves_once(level):
    for velocity, order in product(product([-2, 0, 2], repeat=2), SIGNS):
        world = World(level(X < -999))
        for x in [-8, 0][::order]:
            world.add(Solid(Mask.box(8, 4), (x, 0), velocity=velocity))
        body = Body(world.field(Mask.box(8, 8)), (-4, -8))
        assert world.step() == []
        assert body.position == (velocity[0] - 4, velocity[1] - 8)


def test_a_descending_block_crushes_and_the_crush_names_it(level):
    for speed in (0.5, 1, 3, 60):
        world = World(level(FLOOR))
        world.add(Solid(Mask.box(8, 8), (60, 0), velocity=(0, 1)))
        block = world.add(Solid(Mask.box(20, 8), (-5, 28), velocity=(0, speed), name="press"))
        body = Body(world.field(Mask.box(8, 8)), (0, 42))
        crushes = next(filter(None, (world.step() for _ in range(40))))
        assert (crushes, body.position) == ([Crush(body, block)], (0, 42))
        assert "'press'" in repr(crushes)


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_world_copied_in_mid_jump_plays_on_identically(level, duplicate):
    def play(game, inputs):
        (world, body, player), trace = game, []
        for frame, buttons in enumerate(inputs):
            for solid in world.solids if frame % 50 == 49 else ():
                solid.velocity = np.negative(solid.velocity)
            crushes = world.step()
            player = step(player, Buttons(int(buttons)))
            body.move(np.multiply(player.velocity, 1.1))
            places = [member.position for member in (*world.solids, body)]
            trace.append((len(crushes), player, places, body.remainder))
        game[2] = player
        return trace

    world = World(level((50 - abs(X) // 3 <= Y) | (abs(X) > 90), Y == 20))
    world.add(Solid(Mask.disc(14), (-30, 10), velocity=(0.7, 0.1)))
    world.add(Solid(Mask.box(30, 2), (0, 40), velocity=(-0.3, -0.6), one_way=True))
    field = world.field(Mask.disc(6))
    game = [world, Body(field, (10, 0)), replace(State(field, (10, 0)), velocity=(0, -2.0625))]
    play(game, [Buttons.JUMP.value | Buttons.RIGHT.value] * 7)
    other, inputs = duplicate(game), np.random.default_rng(0).integers(0, 16, 100).repeat(10)
    trace = play(game, inputs)
    assert play(other, inputs) == trace
    assert len({frame[1].position for frame in trace}) > 100
