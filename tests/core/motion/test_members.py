"""Bodies that meet, what a move met, areas, groups, changing shapes, and queries on a world."""

import copy
import gc
import weakref

import numpy as np
import pytest

from pixcol import (
    Area,
    Body,
    Crush,
    Level,
    Mask,
    Rules,
    Solid,
    World,
    compile_rule,
    first_hits,
    raycast,
    sweep,
)

Y, X = np.mgrid[:100, :200]
FLOOR, BOX = Y >= 80, Mask.box(8, 8)


def bodies(world, *positions, down=(0, 1), **options):
    return [Body(world.field(BOX, down=down), at, **options) for at in positions]


def positions(members):
    return [member.position for member in members]


def test_a_solid_body_blocks_others_but_not_itself():
    world = World(Level(FLOOR))
    (wall,), (walker,) = bodies(world, (40, 72), solid=True), bodies(world, (10, 72))
    move = walker.move((50, 0))
    assert (move.position, move.hits, move.on_wall_right) == ((32, 72), (wall,), True)
    assert wall.move((3, 0)).position == (43, 72)
    assert (wall.field.blocked((43, 72)), walker.field.blocked((43, 72))) == (False, True)


def test_a_chain_of_crates_stops_its_pusher_at_a_wall():
    world = World(Level(FLOOR | (X >= 100)))
    crates, (hero,) = bodies(world, (30, 72), (50, 72), pushable=True), bodies(world, (0, 72))
    move = hero.move((30, 0))
    assert (positions(crates), move.hits, move.on_wall_right) == ([(38, 72), (50, 72)], (), False)
    move = hero.move((99, 0))
    assert positions([hero, *crates]) == [(76, 72), (84, 72), (92, 72)]
    assert (move.hits, move.on_wall_right) == ((crates[0],), True)


@pytest.mark.parametrize(("step_up", "climbs"), [(0, False), (1, True)])
def test_a_crate_is_shoved_up_a_slope_by_its_own_rule(step_up, climbs):
    world = World(Level(np.minimum(80, 105 - X // 2) <= Y))
    (crate,) = bodies(world, (30, 72), pushable=True, rule=Rules(step_up=step_up))
    (hero,) = bodies(world, (10, 72))
    hero.move((80, 0))
    assert hero.position[0] == crate.position[0] - 8
    assert (crate.position[0] == 98 and crate.position[1] < 50) == climbs


def test_a_stack_is_carried_by_a_body_and_by_a_lift():
    world = World(Level(FLOOR))
    lift = world.add(Solid(Mask.box(60, 4), (0, 60), velocity=(1, -2)))
    stack = bodies(world, (20, 52), (20, 44), (20, 36), pushable=True)
    assert [body.move((0, 3)).ground for body in stack] == [lift, *stack[:2]]
    stack[0].move((5, 0))
    assert (world.step(), positions(stack)) == ([], [(26, 50), (26, 42), (26, 34)])


def test_a_chain_may_be_longer_than_the_c_stack_is_deep():
    world = World(Level(Mask.box(0, 0)))
    field = world.field([[1]], down=None)
    row = [Body(field, (x, 0), pushable=True) for x in range(20_000)]
    assert (row[0].move((2, 0)).position, row[-1].position) == ((2, 0), (20_001, 0))


def test_two_solid_bodies_put_in_one_place_are_reported():
    world = World(Level(FLOOR))
    a, b = bodies(world, (0, 0), (4, 0), solid=True)
    assert world.step() == [Crush(a, b), Crush(b, a)]


@pytest.mark.parametrize("who", ["body", "solid"])
def test_either_side_may_ignore_the_others_group(who):
    world = World(Level(FLOOR))
    door = world.add(Solid(Mask.box(4, 40), (30, 40), velocity=(-30, 0), group="doors"))
    (ghost,), (other,) = bodies(world, (10, 72), group="ghosts"), bodies(world, (10, 72))
    (ghost if who == "body" else door).ignores = ["doors", "ghosts"]
    assert (world.step(), ghost.position, other.position) == ([], (10, 72), (-8, 72))


def test_too_many_groups_are_refused_and_change_nothing():
    world = World(Level(FLOOR))
    for number in range(63):
        last = world.add(Area(BOX, (0, 0), group=str(number)))
    with pytest.raises(ValueError, match="'extra' is one too many.* 64 names"):
        Body(world.field(BOX), (0, 0), group="extra")
    with pytest.raises(ValueError, match="64 names"):
        last.ignores = "extra"
    with pytest.raises(TypeError, match="each name in ignores must be a string"):
        last.ignores = [3]
    assert (world.bodies, last.ignores) == ((), frozenset())


@pytest.mark.parametrize("speed", [0.25, 0.99, 1, 1.5])
@pytest.mark.parametrize("down", [(0, 1), (1, 0), None])
@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_a_body_hits_what_it_walks_into_however_slowly(way, down, speed):
    world, box = World(Level(np.zeros((60, 60)))), Mask.box(6, 6)
    field, (x, y) = world.field(box, down=down), way
    door = Solid(box, (20 + 8 * x, 20 + 8 * y))
    world.add(door)
    rat = Body(field, (20, 20))
    hits = [rat.move((x * speed, y * speed)).hits for _ in range(12)]
    assert (hits[0], hits[-2:]) == ((), [(door,), (door,)])
    assert rat.move((0, 0)).hits == rat.move((-x * speed, -y * speed)).hits == ()


def test_hits_are_in_order_and_a_member_that_is_off_is_not_met():
    world = World(Level(X < 0))
    wall, floor = (
        world.add(Solid(Mask.box(4, 99), (50, 0))),
        world.add(Solid(Mask.box(99, 4), (0, 20))),
    )
    move = world.field(BOX).move((0, 0), (60, 60))
    assert (move.hits, move.ground) == ((floor, wall), floor)
    floor.enabled = False
    move = world.field(BOX).move((0, 0), (60, 60))
    assert (move.hits, move.ground, world.members_at((0, 20))) == ((wall,), None, ())


@pytest.mark.parametrize("fast", ["body", "area", "pusher"])
def test_nothing_is_fast_enough_to_skip_an_area(fast):
    world = World(Level(X < 0))
    (body,), wire = bodies(world, (0, 0)), world.add(Area([[1]], (5000, 3)))
    world.add(Solid(BOX, (-8, 0), velocity=(9000 * (fast == "pusher"), 0)))
    wire.velocity = -9000 * (fast == "area"), 0
    world.step()
    move = body.move((9000 * (fast == "body"), 0))
    assert (move.entered, move.exited, body.areas) == ((wire,), (wire,), ())
    assert body.move((0, 0)).entered == ()


def test_a_body_exits_an_area_that_is_removed():
    world = World(Level(FLOOR))
    (body,), pond = bodies(world, (0, 0)), world.add(Area(BOX, (4, 4)))
    assert [body.move((0, 0)).entered for _ in range(2)] == [(pond,), ()]
    world.remove(pond)
    assert (body.areas, body.move((0, 0)).exited, body.areas) == ((pond,), (pond,), ())


def test_a_raft_carries_until_a_wall_stops_its_rider():
    world = World(Level(X >= 30))
    world.add(Area(Mask.box(40, 20), (0, 0), velocity=(9, 0), carries=True))
    on, beside = bodies(world, (5, 5), (5, 20), down=None)
    assert [(world.step(), on.position[0]) for _ in range(3)] == [([], 14), ([], 22), ([], 22)]
    assert beside.position == (5, 20)


def test_rays_sweeps_and_bullets_name_the_member_that_they_hit():
    world = World(Level(X >= 150))
    (shooter,) = bodies(world, (0, 0), solid=True, group="players")
    door = world.add(Solid(Mask.box(4, 20), (60, 0)))
    bodies(world, (20, 0))
    world.add(Area(BOX, (40, 0)))
    assert raycast(world, (4, 4), (199, 4)).member is shooter
    assert raycast(world, (4, 4), (199, 4), ignores="players").blocked_at == (60, 4)
    assert sweep(world, BOX, (9, 0), (199, 0)).member is door
    assert shooter.field.sweep((0, 0), (199, 0)).member is door
    starts, ends = [(4, 4), (4, 12), (4, 50)], [(199, 4), (199, 12), (199, 50)]
    hits = first_hits(Mask.box(1, 1), starts, ends, BOX, [(30, 10)], level=world, ignores="players")
    assert (hits.member.tolist(), hits.target.tolist()) == ([door, None, None], [-1, 0, -1])
    assert hits.contact.tolist() == [[60, 4], [30, 12], [150, 50]]


def test_setting_a_field_changes_a_bodys_down_and_world():
    world, other = World(Level(FLOOR | (Y < 10))), World(Level(FLOOR))
    (body,) = bodies(world, (0, 40), solid=True)
    body.field = world.field(BOX, down=(0, -1))
    assert (body.move((0, -50)).on_ground, body.position, world.bodies) == (True, (0, 10), (body,))
    body.field = other.field(BOX)
    assert (world.bodies, other.bodies, other.members_at((0, 10))) == ((), (body,), (body,))
    body.field = other.level.field(BOX)
    assert (body.world, other.bodies) == (None, ())


@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize("turn", [1, 3, 8, -3])
def test_a_turning_plank_lifts_its_rider_without_a_crush(one_way, turn):
    world, shape = World(Level(X < 0)), Mask.box(90, 6, origin="center")
    plank = world.add(Solid(shape, (0, 0), one_way=one_way))
    (rider,) = bodies(world, (20 if turn > 0 else -28, -11))
    for angle in range(turn, 33 * np.sign(turn), turn):
        plank.mask = shape.rotate(angle)
        assert (world.step(), rider.move((0, 1)).ground) == ([], plank)
    assert rider.position[1] < -18


def test_a_growing_solid_crushes_only_where_there_is_no_room():
    world = World(Level(FLOOR | (Y < 72) | (X >= 60)))
    (body,), piston = bodies(world, (30, 72)), world.add(Solid(Mask.box(10, 8), (10, 72)))
    piston.mask = Mask.box(40, 8)
    assert not body.field.blocked(body.position)
    assert (world.step(), body.position) == ([], (50, 72))
    piston.mask = Mask.box(45, 8)
    assert (world.step(), body.position) == ([Crush(body, piston)], (50, 72))


def climbs_three(field, position, direction, delta):
    return Rules(step_up=3)(field, position, direction, delta)


@pytest.mark.parametrize("rule", [climbs_three, compile_rule(climbs_three)])
@pytest.mark.parametrize("how", ["pushed", "pushed through a crate", "shoved", "reshaped"])
def test_a_body_is_pushed_by_its_own_rule(rule, how):
    def play(rule):
        world = World(Level(FLOOR | ((Y >= 77) & (X >= 40))))
        (body,) = bodies(world, (28, 72), rule=rule, pushable=True)
        if how == "shoved":
            bodies(world, (12, 72))[0].move((20, 0))
        elif how == "reshaped":
            world.add(Solid(Mask.box(4, 70), (24, 10))).mask = Mask.box(16, 70)
        else:
            bodies(world, *[(20, 72)] * ("crate" in how), pushable=True)
            world.add(Solid(Mask.box(4, 30), (16, 50), velocity=(20 - 8 * ("crate" in how), 0)))
        return world.step(), body.position

    assert play(rule) == play(Rules(step_up=3)) == ([], (40, 69))


@pytest.mark.parametrize("fault", ["raises", "changes the world", "answers blocked"])
@pytest.mark.parametrize("how", ["pushed", "shoved"])
def test_a_pushed_body_s_faulty_rule_moves_nothing(fault, how):
    def rule(field, position, direction, delta):
        if position[0] < 32:
            return Rules()(field, position, direction, delta)
        if fault == "changes the world":
            world.remove(crate)
        return 1 / 0 if fault == "raises" else (90, 90)

    world = World(Level(FLOOR | (X >= 40)))
    (crate,), (hero,) = bodies(world, (20, 72), pushable=True, rule=rule), bodies(world, (8, 72))
    world.add(Solid(BOX, (0, 72), velocity=(30, 0)))
    errors = {"raises": ZeroDivisionError, "answers blocked": ValueError}
    with pytest.raises(errors.get(fault, RuntimeError)):
        world.step() if how == "pushed" else hero.move((30, 0))
    assert (positions(world._members), world.frame) == ([(20, 72), (8, 72), (0, 72)], 0)


def test_a_pushed_body_s_rule_may_dig():
    def digs(field, position, direction, delta):
        field.level.erase(BOX, np.add(position, direction))
        return Rules()(field, position, direction, delta)

    world = World(Level(FLOOR | (X >= 40)))
    (mole,), _ = bodies(world, (20, 72), rule=digs), copy.deepcopy(world)
    world.add(Solid(BOX, (12, 72), velocity=(50, 0)))
    assert (world.step(), mole.position) == ([], (70, 72))


def test_a_python_rule_shoves_as_the_built_in_one_does():
    def play(rule):
        world = World(Level(np.minimum(80, 100 - X // 3) <= Y))
        crates = bodies(world, (30, 72), (30, 64), (42, 72), pushable=True)
        (hero,) = bodies(world, (10, 72), solid=True, rule=rule)
        return [(hero.move((3, 1)), positions(crates)) for _ in range(30)]

    assert play(climbs_three) == play(Rules(step_up=3))


def test_a_rule_that_raises_leaves_every_body_where_it_was():
    def tires(field, position, direction, delta):
        return Rules()(field, position, direction, delta) if position[0] < 40 else 1 / 0

    world = World(Level(FLOOR))
    both = bodies(world, (10, 72), rule=tires) + bodies(world, (20, 72), pushable=True)
    with pytest.raises(ZeroDivisionError):
        both[0].move((50, 0))
    assert positions(both) == [(10, 72), (20, 72)]


def test_a_rule_may_add_and_remove_members_during_its_move():
    def smashes(field, position, direction, delta):
        for member in world.members_under(BOX, np.add(position, direction)):
            if member is not hero and direction == (1, 0):
                world.remove(member)
                for _ in range(50):  # enough to make the table grow
                    world.add(Area(BOX, (0, -50)))
        return Rules()(field, position, direction, delta)

    world = World(Level(FLOOR))
    (hero,) = bodies(world, (0, 72), rule=smashes, solid=True)
    bodies(world, (20, 72), (40, 72), pushable=True)
    world.add(Solid(BOX, (60, 72)))
    assert (hero.move((90, 0)).position, world.bodies, world.solids) == ((90, 72), (hero,), ())


@pytest.mark.usefixtures("quick_collector")
def test_a_cycle_through_data_and_a_result_is_freed():
    world = World(Level(FLOOR))
    (body,), block = bodies(world, (0, 0)), world.add(Solid(BOX, (0, 8)))
    world.add(Area(BOX, (0, 0), data=body))
    block.data = body.move((0, 1)), raycast(world, (0, 0), (0, 20)), body.bounce((0, 3))
    references = [*map(weakref.ref, (world, body, block))]
    del world, body, block
    gc.collect()
    assert [reference() for reference in references] == [None] * 3
