"""Stacks on steps, bodies that are squeezed through others, and rows that are stuck."""

import copy
import signal
import time

import numpy as np
import pytest
from alarms import alarm

from pixcol import Area, Body, Crush, Level, Mask, Rules, Solid, World

Y, X = np.mgrid[:100, :200]
CRATE, BOX = Mask.box(10, 10), Mask.box(8, 8)


@pytest.mark.parametrize("order", [1, -1], ids=["bottom first", "top first"])
@pytest.mark.parametrize("pusher", ["body", "solid body", "tall crate", "solid"])
@pytest.mark.parametrize("height", [2, 4])
def test_something_tall_pushes_a_stack_up_steps(height, pusher, order):
    world = World(Level(80 - (X >= 60) - (X >= 72) <= Y))
    rows = range(70, 70 - 10 * height, -10)[::order]
    stack = [Body(world.field(CRATE), (30, y), pushable=True) for y in rows]
    tall = Mask.box(6, 10 * height - 4, origin=(0, 10 * height - 4))
    if pusher == "solid":
        world.add(Solid(tall, (24, 80), velocity=(60, 0)))
        assert world.step() == []
    else:
        mover = Body(
            world.field(tall), (24, 80), solid="solid" in pusher, pushable="crate" in pusher
        )
        (Body(world.field(BOX), (16, 72)) if mover.pushable else mover).move((60, 0))
    assert [crate.position for crate in stack] == [(90, y - 2) for y in rows]


@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize("crates", [1, 3])
def test_those_on_a_crate_on_a_lift_are_crushed_by_the_ceiling(crates, one_way, solid):
    world = World(Level(Y < 20))
    lift = world.add(
        Solid(Mask.box(40, 4), (10, 30 + 10 * crates), velocity=(0, -1), one_way=one_way)
    )
    stack = [
        Body(world.field(Mask.box(20, 10)), (20, 30 + 10 * n), pushable=True) for n in range(crates)
    ]
    players = [Body(world.field(BOX), (x, 22), solid=solid) for x in (20, 30)]
    assert world.step() == world.step() == []
    crushed = [] if one_way else stack * solid + players
    assert world.step() == [Crush(body, lift) for body in crushed]
    assert [player.position[1] for player in players] == [20, 20]


@pytest.mark.parametrize("how", ["moves", "grows"])
def test_only_a_body_with_nowhere_to_go_is_squeezed(how):
    world = World(Level((Y < 40) | (Y >= 60) | ((X >= 48) & (Y >= 50))))
    crate = Body(world.field(Mask.box(10, 20), down=None), (30, 40), pushable=True)
    _, trapped = (Body(world.field(BOX, down=None), (40, y), solid=True) for y in (40, 52))
    piston = world.add(Solid(Mask.box(10, 20), (20, 40), velocity=(how == "moves", 0)))
    piston.mask = Mask.box(10 + (how == "grows"), 20)
    assert world.step() == [Crush(crate, piston), Crush(trapped, piston)]


@pytest.mark.parametrize("seed", range(6))
def test_remembering_a_stuck_row_changes_no_result(seed):
    """A copy of a world remembers no rows, so each move is checked against one."""
    rng = np.random.default_rng(seed)
    world = World(Level((Y >= 80) | ((Y >= 78) & (X >= 120)) | (X < 4)))
    for x in range(4, 116, 6):
        shape = Mask.box(5, rng.integers(3, 7), origin="bottomleft")
        Body(world.field(shape), (x + 4, 80), pushable=True)
    world.bodies[0].move((50, 0))
    door = world.add(Solid(BOX, (116, 70), enabled=False))
    stuck = 0
    for _ in range(1500):
        bodies, choice = world.bodies, rng.random()
        number = rng.integers(len(bodies))
        if choice < 0.01:
            (world.level.draw if rng.random() < 0.7 else world.level.erase)(BOX, (120, 72))
        elif choice < 0.03:
            bodies[-1 - number % 2].rule = Rules(step_up=rng.choice([0, 0, 2]))
        elif choice < 0.04:
            door.enabled = not world.members_under(BOX, door.position)
        elif choice < 0.05:
            bodies[number].pushable, bodies[number].solid = rng.random() < 0.9, True
        velocity = [(1, 1), (-3, 1), (1, -7)][rng.choice(3, p=[0.94, 0.04, 0.02])]
        twin = copy.copy(world).bodies
        move = bodies[number].move(velocity)
        assert move == twin[number].move(velocity)
        assert [body.position for body in bodies] == [body.position for body in twin]
        stuck += move.blocked_x
    assert stuck > 200


@pytest.mark.parametrize("change", ["edit", "rule", "remove", "teleport", "group"])
def test_a_stuck_row_moves_once_its_way_is_open(change):
    world = World(Level((Y >= 80) | ((Y >= 77) & (X >= 100))))
    row = [Body(world.field(BOX), (x, 72), pushable=True) for x in range(20, 100, 8)]
    assert all(body.move((1, 0)).blocked_x for body in row)
    {
        "edit": lambda: world.level.erase(BOX, (100, 72)),
        "rule": lambda: setattr(row[-1], "rule", Rules(step_up=3)),
        "remove": lambda: world.remove(row[-1]),
        "teleport": lambda: setattr(row[-1], "position", (150, 0)),
        "group": lambda: setattr(row[-1], "ignores", "default"),
    }[change]()
    assert row[0].move((1, 0)).position == (21, 72)


def test_bodies_in_one_spot_meet_only_the_groups_that_they_should():
    rng, world = np.random.default_rng(0), World(Level(Y < 0))
    bodies = [Body(world.field(BOX), (0, 0), solid=True) for _ in range(40)]
    for _ in range(400):
        body = bodies[rng.integers(40)]
        body.position, body.group = rng.integers(0, 70, 2), "abc"[rng.integers(3)]
        body.ignores = [name for name in "abc" if rng.random() < 0.5]
        met = [
            other
            for other in world.members_under(BOX, body.position)
            if other is not body
            and other.group not in body.ignores
            and body.group not in other.ignores
        ]
        assert body.field.sweep(body.position, body.position).member is (met[0] if met else None)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_ctrl_c_stops_a_step_of_many_areas():
    world = World(Level(Y < 0))
    areas = [
        world.add(Area(Mask.box(60_000, 8), (-60_000, 0), velocity=(60_000, 0)))
        for _ in range(1000)
    ]
    for _ in range(100):
        Body(world.field(BOX), (0, 0))
    start = time.process_time()
    with pytest.raises(KeyboardInterrupt), alarm(signal.default_int_handler, after=0.05):
        world.step()
    assert (time.process_time() - start < 2, areas[0].position) == (True, (-60_000, 0))
