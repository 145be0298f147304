"""Time snapshots of a world, and work that is ten times the size, compared with the smaller."""

import copy
import pickle

import numpy as np
import scenes
from harness import Report, best_cpu_times, format_duration

from pixcol import Area, Body, Level, Mask, World

BOX, EMPTY = Mask.box(8, 8), Level(Mask.box(0, 0))


def compare(report, name, ours, base, target):
    times = best_cpu_times(ours, base)
    report.row(name, *map(format_duration, times), *report.at_most(times[0] / times[1], target))


def snapshots(report):
    """Each copy is timed until it has been freed again."""
    cave = scenes.cave(report.rng)
    for kind in ("solid", "not solid"):
        world = World(Level(cave))
        field = world.field(BOX)
        for at in scenes.segments(report.rng, cave, 3000, 0)[0].tolist():
            if len(world.bodies) < 1000 and not field.blocked(at):
                Body(field, field.sweep(at, (at[0], at[1] + 300)).position, solid=kind == "solid")

        def frame(world=world, bodies=world.bodies):
            world.step()
            speed = 1.25 if world.frame % 2 else -1.25
            for body in bodies:
                body.move((speed, 1.0))

        for copier, target in ((copy.deepcopy, 2), (copy.copy, 0.5)):
            name = f"`{copier.__name__}` of 1,000 bodies that are {kind}, compared with a frame"
            compare(report, name, lambda copier=copier, world=world: copier(world), frame, target)

    def copy_and_move(side):
        world = World(Level(np.tile(cave[:512, :512], (side // 512,) * 2)))
        field = world.field(BOX)
        Body(field, field.nearest_free((256, 256), within=200)).move((3, 2))
        return lambda: [copy.deepcopy(world).bodies[0].move((3, 2)) for _ in range(100)]

    name = "100 times `deepcopy` and a move, on 8192x8192 compared with 512x512"
    compare(report, name, copy_and_move(8192), copy_and_move(512), 1.5)


def areas_that_arrive_together(count):
    world = World(EMPTY)
    bodies = [Body(world.field(BOX), (0, 0)) for _ in range(10)]
    areas = [world.add(Area(BOX, (0, 0), velocity=(4, 0))) for _ in range(count)]

    def run():
        for area in areas:
            area.position = -10, 0
        world.step()
        for body in bodies:
            body.move((0, 0))

    return run


def frames_of(world, velocities):
    bodies = world.bodies

    def run():
        for velocity in velocities:
            world.step()
            for body in bodies:
                body.move(velocity)

    return run


def bodies_in_one_spot(count):
    world = World(EMPTY)
    Body(world.field(BOX), (9, 0), solid=True)
    for _ in range(count):
        Body(world.field(BOX), (0, 0), solid=True, group="swarm", ignores="swarm")
    return frames_of(world, [(3, 1), (-3, -1)])


def row_at_a_wall(count):
    """Something changes beside the row in each frame, so it is found to be stuck afresh."""
    ground = np.zeros((16, 8 * count + 8), bool)
    ground[8:] = ground[:, -8:] = True
    world = World(Level(ground))
    row = [Body(world.field(BOX), (8 * number, 0), pushable=True) for number in range(count)]
    walk = frames_of(world, [(1, 1)])

    def run():
        row[-1].enabled = True
        walk()

    return run


def moves_that_name_members(count):
    world = World(EMPTY)
    row = [Body(world.field(BOX), (8 * number, 0), solid=True) for number in range(count)]
    moves = [body.move((1, 0)) for body in row]
    return lambda: pickle.loads(pickle.dumps(moves))


def different_colliders(copier):
    def make(count):
        world = World(Level(Mask.box(16, 16)))
        for number in range(count):
            Body(world.field(BOX.shift((number, 0))), (0, 20))
        return lambda: copier(world)

    return make


def growth(report):
    work = {
        "moving areas that reach 10 bodies together": (areas_that_arrive_together, 200),
        "solid bodies in one spot that ignore their own group": (bodies_in_one_spot, 100),
        "pushable bodies in a row that walk into a wall": (row_at_a_wall, 100),
        "moves that name members, pickled": (moves_that_name_members, 100),
        "different colliders, in `copy`": (different_colliders(copy.copy), 100),
        "different colliders, in `deepcopy`": (different_colliders(copy.deepcopy), 100),
        "different colliders, pickled": (
            different_colliders(lambda world: pickle.loads(pickle.dumps(world))),
            100,
        ),
    }
    for name, (make, count) in work.items():
        name = f"{10 * count:,} {name}, compared with {count}"
        compare(report, name, make(10 * count), make(count), 15)


def main():
    report = Report(__doc__)
    report.table("Work", "Time", "Compared with", "Ratio", "Target")
    snapshots(report)
    growth(report)
    report.finish()


if __name__ == "__main__":
    main()
