"""`World.steer`. A seed chooses each scene, its discs or boxes, and their size and speed."""

import copy
import itertools
import math
import pickle
import signal
from typing import NamedTuple

import numpy as np
import pytest
from alarms import alarm

from pixcol import Area, Body, Flow, Level, Mask, Solid, World, colliding_pairs

BOX = Mask.box(8, 8)


def seeds(quick, more):
    slow = (pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, quick + more))
    return pytest.mark.parametrize("seed", [*range(quick), *slow])


class Crowd(NamedTuple):
    bodies: list
    flow: Flow
    speed: float


def draw(seed):
    """Returns a generator, a collider, its size and a speed."""
    rng = np.random.default_rng(seed)
    size, speed = int(rng.choice([3, 5, 6, 8, 9, 12])), float(rng.choice([0.4, 1, 1.5, 2, 3.3, 7]))
    return rng, Mask.disc(size) if seed % 2 else Mask.box(size, size), size, speed


def room(width, height, *walls):
    solid = np.zeros((height, width), bool)
    for x0, y0, x1, y1 in walls:
        solid[y0:y1, x0:x1] = True
    return World(Level(solid, outside="solid"))


def scatter(rng, world, mask, count, low, high):
    field, bodies = world.field(mask, down=None), []
    for at in rng.integers(low, high, (50 * count, 2)).tolist():
        if len(bodies) < count and not field.blocked(at):
            bodies.append(Body(field, at, solid=True))
    return bodies


def pack(world, mask, count, xs, ys):
    places = itertools.islice(itertools.product(xs, ys), count)
    return [Body(world.field(mask, down=None), at, solid=True) for at in places]


def flow_to(world, mask, goal):
    return world.level.field(mask, down=None).flow(goal)


def positions(bodies):
    return np.array([body.position for body in bodies])


def settle(world, *crowds, pixels):
    """Steer until nothing has moved for a long time, which must be before a body could have walked
    `pixels`. On the way, no body may be too fast, or overlap another or the terrain."""
    slowest = min(crowd.speed for crowd in crowds)
    bodies = [body for crowd in crowds for body in crowd.bodies]
    limits = [math.ceil(crowd.speed) for crowd in crowds for _ in crowd.bodies]
    others = [body for body in world.bodies if body not in bodies]
    masks, fixed = [body.collider for body in (*bodies, *others)], [b.position for b in others]
    before, still = positions(bodies), 0
    for frame in range(int((pixels + 150) / slowest)):
        for crowd in crowds:
            assert not world.steer(*crowd).start_blocked.any()
        now = [body.position for body in bodies]
        steps = np.abs(now - before).max(axis=1)
        assert (steps <= limits).all()
        if frame % 16 == 0:
            assert not len(colliding_pairs(masks, now + fixed))
        before, still = np.array(now), 0 if steps.any() else still + 1
        if still * slowest >= 150:
            assert [body.position for body in others] == fixed
            return
    pytest.fail("the crowd has not come to rest")


@pytest.mark.parametrize("speed", [0.01, 0.3, 1, 1.7, 4, 25])
@pytest.mark.parametrize("goal", [(390, 10), (390, 390), (200, 390)])
def test_a_lone_body_follows_the_flow_at_its_speed(speed, goal):
    world = room(400, 400, (100, 0, 110, 60))
    flow, body = flow_to(world, BOX, goal), Body(world.field(BOX), (10, 10), solid=True)
    way = [body.position]
    while way[-1] != goal:
        way.append(tuple(np.add(way[-1], flow.direction(way[-1])).tolist()))
    frames = min(500, int(300 / speed))
    for _ in range(frames):
        world.steer([body], flow, speed)
        assert body.position in way
    assert flow.distance(way[0]) - flow.distance(body.position) == pytest.approx(
        frames * speed, abs=1.01
    )


def test_the_greatest_speed_gathers_a_crowd_in_a_frame_and_no_speed_moves_nothing():
    world = room(300, 200)
    bodies, flow = pack(world, BOX, 20, range(0, 99, 9), (0, 50)), flow_to(world, BOX, (200, 99))
    before = positions(bodies)
    assert (world.steer(bodies, flow, 0).position == before).all()
    assert flow.distance_many(world.steer(bodies, flow, 65536).position).max() < 40


@seeds(12, 30)
def test_all_get_through_a_door_that_is_one_body_wide(seed):
    rng, mask, size, speed = draw(seed)
    height, wall, beyond = rng.integers(2 * size, 12 * size), 9 * size, rng.integers(1, 3 * size)
    top = rng.choice([0, height - size, rng.integers(height - size)])
    walls = (wall, 0, wall + beyond, top), (wall, top + size, wall + beyond, height)
    world, count = room(26 * size, height, *walls), min(rng.integers(6, 30), 3 * height // size)
    if seed % 3:
        bodies = scatter(rng, world, mask, count, 0, (wall, height))
    else:
        xs, ys = range(wall - size, -1, -size), range(0, height - size + 1, size)
        bodies = pack(world, mask, count, xs, ys)
    flow = flow_to(world, mask, (24 * size, (height - size) // 2))
    settle(world, Crowd(bodies, flow, speed), pixels=(50 + 4 * count) * size)
    assert positions(bodies)[:, 0].min() >= wall + beyond


@seeds(2, 12)
def test_all_get_through_a_door_that_their_goal_is_close_behind(seed):
    rng, mask, size, speed = draw(seed)
    wall = 10 * size
    walls = (wall, 0, wall + 2, 6 * size), (wall, 7 * size, wall + 2, 13 * size)
    world = room(22 * size, 13 * size, *walls)
    bodies = scatter(rng, world, mask, 30, 0, (wall, 13 * size))
    flow = flow_to(world, mask, (wall + 9 * size // 2, 6 * size))
    settle(world, Crowd(bodies, flow, speed), pixels=150 * size)
    assert positions(bodies)[:, 0].min() > wall


@seeds(2, 12)
def test_four_crowds_get_over_a_narrow_crossing(seed):
    rng, mask, size, speed = draw(seed)
    near, far, side = 14 * size, 16 * size, 30 * size
    blocks = [(x, y, x + near, y + near) for x in (0, far) for y in (0, far)]
    world, crowds = room(side, side, *blocks), []
    for start, goal in (0, side - size), (side - 9 * size, 0):
        for axes in (slice(None), slice(None, None, -1)):
            bodies = scatter(
                rng, world, mask, 5, (start, near)[axes], (start + 9 * size, far)[axes]
            )
            crowds.append(Crowd(bodies, flow_to(world, mask, (goal, near)[axes]), speed))
    settle(world, *crowds, pixels=200 * size)
    assert all(flow.distance_many(positions(b)).max() < 7 * size for b, flow, _ in crowds)


@seeds(8, 30)
def test_two_crowds_pass_in_a_corridor(seed):
    rng, mask, size, speed = draw(seed)
    height = rng.choice([2 * size, 2 * size + 1, 5 * size // 2, 3 * size, 4 * size])
    world, count = room(50 * size, height), rng.integers(1, 4 * (height // size) + 1)
    if seed % 3:
        red = scatter(rng, world, mask, count, 0, (12 * size, height))
        blue = scatter(rng, world, mask, count, (37 * size, 0), (49 * size, height))
    else:  # They fill the corridor from wall to wall.
        ys = range(0, height - size + 1, size)
        red = pack(world, mask, count, range(23 * size, 0, -size), ys)
        blue = pack(world, mask, count, range(26 * size, 49 * size, size), ys)
    east, west = (flow_to(world, mask, (x, (height - size) // 2)) for x in (49 * size, 0))
    crowds = Crowd(red, east, speed), Crowd(blue, west, speed * rng.choice([1, 1, 0.6]))
    settle(world, *crowds, pixels=200 * size)
    assert positions(blue)[:, 0].max() < 16 * size < 33 * size < positions(red)[:, 0].min()


@seeds(4, 12)
def test_two_crowds_take_turns_in_a_tunnel(seed):
    rng, mask, size, speed = draw(seed)
    left, right, width = 12 * size, 12 * size + rng.choice([2, 4 * size]), rng.integers(1, 3) * size
    walls = (left, 0, right, 4 * size), (left, 4 * size + width, right, 10 * size)
    world, count = room(32 * size, 10 * size, *walls), rng.integers(3, 12)
    red = scatter(rng, world, mask, count, 0, (left, 10 * size))
    blue = scatter(rng, world, mask, count, (right, 0), (right + left, 10 * size))
    east, west = (flow_to(world, mask, (x * size, 4 * size)) for x in (29, 2))
    settle(world, Crowd(red, east, speed), Crowd(blue, west, speed), pixels=150 * size)
    assert positions(blue)[:, 0].max() < left < right < positions(red)[:, 0].min()


@seeds(6, 16)
def test_a_crowd_from_one_side_spreads_round_its_target_and_stands(seed):
    rng, mask, size, speed = draw(seed)
    world, goal, count = room(36 * size, 24 * size), (24 * size, 12 * size), rng.integers(12, 45)
    if seed % 3:
        Body(world.field(mask), goal, solid=True)
    bodies = scatter(rng, world, mask, count, (0, 6 * size), (10 * size, 18 * size))
    settle(world, Crowd(bodies, flow_to(world, mask, goal), speed), pixels=150 * size)
    offsets = positions(bodies) - goal
    radius = size * math.sqrt(count / math.pi)  # that of a disc with the area of their boxes
    assert np.hypot(*offsets.T).max() < 1.7 * radius
    assert np.hypot(*offsets.mean(axis=0)) < 0.4 * radius
    assert (offsets[:, 0] > 0).sum() >= count / 5


@seeds(2, 10)
def test_crowds_of_different_shapes_share_a_target(seed):
    rng, _, size, speed = draw(seed)
    world, goal = room(40 * size, 24 * size), (28 * size, 12 * size)
    ragged = Mask((rng.random((size, size)) < 0.7) | np.eye(size, dtype=bool), origin="center")
    masks = Mask.disc(2 * size, origin="center"), Mask.box(size, size + 2, origin="center"), ragged
    crowds = [
        Crowd(
            scatter(rng, world, mask, count, 0, (12 * size, 24 * size)),
            flow_to(world, mask, goal),
            speed * pace,
        )
        for mask, count, pace in zip(masks, (3, 8, 8), (0.7, 1, 1.4), strict=True)
    ]
    settle(world, *crowds, pixels=150 * size)
    assert np.hypot(*(positions(world.bodies) - goal).T).max() < 6 * size


@pytest.mark.parametrize("speed", [0.4, 1.5, 7])
@pytest.mark.parametrize("target_moves", [False, True])
def test_bodies_that_are_wedged_between_rocks_work_free(speed, target_moves):
    rows = """
        ...............ddddd######
        ...............ddddd######
        ...............ddddd######
        ...............ddddd######
        ...............ddddd######
        ...............ddddd######
        ...............ddddd######
        ...........b...b....######
        ############bbb.....######
        ############bbba...a######
        ############bbbbaaa.######
        ############.bb.aaa.......
        ############....aaaa......
        ############.....aa.......
        ############..............
    """
    picture = np.pad([list(row) for row in rows.split()], ((20, 20), (20, 60)), constant_values=".")
    picture[:20, 40:46] = picture[35:, 20:32] = "#"  # The only way is between the rocks.
    world, bodies = World(Level(picture == "#", outside="solid")), []
    for letter in "abd":
        ys, xs = np.nonzero(picture == letter)
        mask = Mask(picture[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1] == letter)
        bodies.append(Body(world.field(mask, down=None), (xs.min(), ys.min()), solid=True))
    for lap in range(100):
        goal = (90, 30 + lap % 2 * 5 if target_moves else 30)
        crowds = [Crowd([body], flow_to(world, body.collider, goal), speed) for body in bodies]
        for crowd in crowds * math.ceil(10 / speed):
            assert not world.steer(*crowd).start_blocked.any()
    assert positions(bodies)[:, 0].min() > 70


@seeds(1, 5)
def test_none_stalls_among_rocks_while_the_target_moves(seed):
    rng, mask, size, speed = draw(seed)
    corners = rng.integers(0, 36 * size, (30, 2))
    rocks = np.hstack([corners, corners + rng.integers(1, 5 * size, corners.shape)])
    rocks[:, 2] = np.minimum(rocks[:, 2], 36 * size)
    world = room(56 * size, 40 * size, *rocks)
    field = world.level.field(mask, down=None)
    bodies = scatter(rng, world, mask, 60, 0, (36 * size, 40 * size))
    for y in range(30, 19, -1):
        flow = field.flow((47 * size, y * size))
        for _ in range(int(2 * size / speed)):
            world.steer(bodies, flow, speed)
    settle(world, Crowd(bodies, flow, speed), pixels=250 * size)
    distances = flow.distance_many(positions(bodies))
    assert np.isfinite(distances).sum() > 40
    assert distances[np.isfinite(distances)].max() < 8 * size


@seeds(4, 12)
def test_a_crowd_that_rests_at_a_shut_door_wakes_when_it_opens(seed):
    rng, mask, size, speed = draw(seed)
    wall = 10 * size
    walls = (wall, 0, wall + size, 5 * size), (wall, 6 * size, wall + size, 11 * size)
    world = room(26 * size, 11 * size, *walls)
    door = world.add(Solid(Mask.box(size, size), (wall, 5 * size)))
    bodies = scatter(rng, world, mask, 15, 0, (wall, 11 * size))
    crowd = Crowd(bodies, flow_to(world, mask, (22 * size, 5 * size)), speed)
    settle(world, crowd, pixels=90 * size)
    assert {hit for hits in world.steer(*crowd).hits for hit in hits} == {door}
    door.enabled = False
    settle(world, crowd, pixels=110 * size)
    assert positions(bodies)[:, 0].min() > wall


@pytest.mark.parametrize("kind", ["crate", "solid", "no longer steered", "frozen", "lost"])
def test_a_body_gets_past_what_its_flow_does_not_know_of(kind):
    world = room(200, 60)
    flow, field = flow_to(world, BOX, (190, 26)), world.field(BOX, down=None)
    walker = Body(field, (0, 26), solid=True)
    if kind == "solid":
        other = world.add(Solid(Mask.box(8, 30), (60, 15)))
    else:
        other = Body(field, (60, 26), solid=True, pushable=kind == "crate")
    if kind == "no longer steered":
        world.steer([other], flow, 1)
    start, nowhere = other.position, field.flow((0, 0), within=1)
    for _ in range(300):
        world.steer([walker], flow, 1)
        if kind in ("frozen", "lost"):
            world.steer([other], *((flow, 0) if kind == "frozen" else (nowhere, 1)))
    assert walker.position == (190, 26)
    assert other.position == start or kind == "lost"  # One that has no way steps aside.


def test_bodies_that_start_in_one_place_leave_it_in_turn():
    world = room(200, 100)
    bodies, flow = pack(world, BOX, 12, [10] * 12, [40]), flow_to(world, BOX, (150, 40))
    for _ in range(300):
        world.steer(bodies, flow, 1.5)
    assert not len(colliding_pairs(BOX, positions(bodies)))
    assert flow.distance_many(positions(bodies)).max() < 30


def test_bodies_that_are_not_solid_all_reach_the_goal():
    world = room(100, 100)
    bodies = [Body(world.field(BOX), (0, y)) for y in range(0, 90, 10)]
    moves = world.steer(bodies, flow_to(world, BOX, (70, 40)), 200)
    assert (moves.position == (70, 40)).all()


@pytest.mark.parametrize("flows_down", [(0, 1), None])
def test_a_body_does_not_go_down_through_a_one_way_platform(flows_down):
    world = World(
        Level(np.zeros((60, 60)), outside="solid", one_way=Mask.box(30, 1).shift((0, 30)))
    )
    body, flow = Body(world.field(BOX), (0, 0)), world.field(BOX, down=flows_down).flow((0, 50))
    for _ in range(150):
        before, after = body.position, world.steer([body], flow, 1).position[0]
        if (before[1], after[1]) == (22, 23):
            assert max(before[0], after[0]) >= 30
    assert body.position == (0, 50) or flows_down is None


def test_areas_sensors_and_hitboxes_are_met_on_the_way():
    level = Level(
        np.zeros((8, 200)), outside="solid", sensors={"mud": Mask.box(1, 8).shift((40, 0))}
    )
    world = World(level)
    body, flow = Body(world.field(BOX), (0, 0), solid=True), flow_to(world, BOX, (190, 0))
    player, trap = Body(world.field(BOX), (150, 0), solid=True), world.add(Area(BOX, (60, 0)))
    jaws = world.add(Area(BOX, (8, 0), follows=body))
    moves = world.steer([body], flow, 100)
    assert (moves.entered[0], moves.exited[0], moves.touched["mud"][0]) == ((trap,), (trap,), True)
    assert (moves.hits[0], jaws.position) == ((), (108, 0))
    moves = world.steer([body], flow, 100)
    assert (body.position, moves.hits[0], moves.touched["mud"][0]) == ((142, 0), (player,), False)
    assert jaws in player.move((0, 0)).entered


def shallow_copy(game):
    world, crowds = game
    twin = copy.copy(world)
    twins = dict(zip(world.bodies, twin.bodies, strict=True))
    return twin, [crowd._replace(bodies=[*map(twins.get, crowd.bodies)]) for crowd in crowds]


@pytest.mark.parametrize(
    "copier", [shallow_copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
@seeds(2, 4)
def test_a_copy_made_in_mid_run_goes_on_alike(seed, copier):
    def start():
        rng, mask, size, speed = draw(seed)
        world = room(24 * size, 4 * size)
        for _ in range(20):  # The slots of a pickled world differ from these.
            world.add(Solid(mask, (-99, 0)))
        for solid in world.solids:
            world.remove(solid)
        crowds = [
            Crowd(
                scatter(rng, world, mask, 10, 0, (24 * size, 4 * size)),
                flow_to(world, mask, (x * size, size)),
                1 + speed,
            )
            for x in (3, 20)
        ]
        return world, crowds

    game, copied = start(), start()
    for frame in range(120):
        if frame % 5 == 0:
            copied = copier(copied)
        for ours, theirs in zip(game[1], copied[1], strict=True):
            assert game[0].steer(*ours) == copied[0].steer(*theirs)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_ctrl_c_stops_a_long_frame_and_nothing_has_moved():
    world = room(1200, 600)
    bodies = pack(world, BOX, 3000, range(0, 600, 9), range(0, 590, 9))
    flow, before = flow_to(world, BOX, (1100, 300)), positions(bodies)
    with pytest.raises(KeyboardInterrupt), alarm(signal.default_int_handler, after=0.02):
        world.steer(bodies, flow, 65536)
    assert (positions(bodies) == before).all()


def test_bad_arguments_are_refused_before_anything_moves():
    world = room(99, 99)
    body, flow = Body(world.field(BOX), (0, 0)), flow_to(world, BOX, (50, 50))
    stranger = Body(world.level.field(BOX), (0, 0))
    for error, message, arguments in [
        (ValueError, r"bodies\[1\].* twice", ([body, body], flow, 1)),
        (ValueError, r"bodies\[1\].* not in this world", ([body, stranger], flow, 1)),
        (TypeError, r"bodies\[1\] must be a Body", ([body, None], flow, 1)),
        (TypeError, "bodies must be a list", (body, flow, 1)),
        (TypeError, "flow must be", ([body], world.field(BOX), 1)),
        (ValueError, "speed", ([body], flow, -1)),
        (ValueError, "speed", ([body], flow, math.nan)),
    ]:
        with pytest.raises(error, match=message):
            world.steer(*arguments)
    assert body.position == (0, 0)
    assert len(world.steer([], flow, 1)) == 0
    assert world.steer(iter([body]), flow, 2).position.tolist() == [[1, 1]]


@pytest.mark.parametrize("damage", [(1, 2), "steering", (0,) * 15, (1 << 62,) * 15])
def test_a_damaged_memory_is_refused(damage):
    body = Body(room(9, 9).field(BOX), (0, 0))
    with pytest.raises((TypeError, ValueError), match="steering"):
        body._steering = damage
