"""Time whole frames of a crowd: a loop of Body.move, World.move_many and World.steer.

Solid 8x8 bodies are seen from above in a walled cave, with a trigger for every ten of them. Each
frame reads out their positions.
"""

import copy

import numpy as np
import scenes
from harness import Report, best_cpu_times, check_equal, format_duration

from pixcol import Area, Body, Level, Mask, World

BOX, SPEED, FRAMES = Mask.box(8, 8), 2, 30


def crowd(rng, count, room):
    """A world with `room` pixels for each body."""
    side = int((count * room) ** 0.5) // 80 * 80
    solid = np.tile(scenes.cave(rng, 1024), (side // 1024 + 1,) * 2)[:side, :side]
    solid[:4] = solid[-4:] = solid[:, :4] = solid[:, -4:] = True
    world = World(Level(solid))
    free = np.argwhere(~solid.reshape(side // 10, 10, -1, 10).any((1, 3)))[:, ::-1] * 10 + 1
    for position in rng.permutation(free)[:count]:
        Body(world.field(BOX, down=None), position, solid=True)
    for position in rng.integers(0, side - 32, (count // 10, 2)):
        world.add(Area(Mask.box(32, 32), position))
    return world


def frames(world, play_frame):
    """Returns a function that plays a copy of the world, and gives the last positions."""
    copies = [copy.copy(world) for _ in range(4)]

    def play():
        twin = copies.pop()
        played.append(twin)  # Freeing it is no part of a frame.
        bodies = twin.bodies
        for _ in range(FRAMES):
            positions = play_frame(twin, bodies)
        return positions

    played = []
    return play


def compare(report, name, world):
    angles = report.rng.random(len(world.bodies)) * 2 * np.pi
    velocities = SPEED * np.column_stack([np.cos(angles), np.sin(angles)])
    pairs = velocities.tolist()
    field = world.level.field(BOX, down=None)
    flows = (field.flow(body.position) for body in world.bodies[:4])
    starts = [body.position for body in world.bodies]
    flow = max(flows, key=lambda flow: np.isfinite(flow.distance_many(starts)).sum())

    def loop(_, bodies):
        return [body.move(pair).position for body, pair in zip(bodies, pairs, strict=True)]

    def move_many(world, bodies):
        return world.move_many(bodies, velocities).position

    def steer(world, bodies):
        return world.steer(bodies, flow, SPEED).position

    later = copy.copy(world)  # By then, the crowd queues at each corner and round the goal.
    for _ in range(150):
        steer(later, later.bodies)
    plays = [*(frames(world, each) for each in (loop, move_many, steer)), frames(later, steer)]
    check_equal(name, plays[0](), plays[1]())
    times = np.divide(best_cpu_times(*plays, repeats=3, in_a_row=1), FRAMES)
    report.row(
        name,
        *map(format_duration, times),
        *report.at_least(times[0] / times[1], 2),
        *report.at_most(times[2] / times[1], 3),
        *report.at_most(times[3] / times[1], 3),
    )


def main():
    report = Report(__doc__)
    report.table(
        *("One frame", "loop of `move`", "`move_many`", "`steer`", "`steer`, queueing"),
        *("loop / `move_many`", "target", "`steer` / `move_many`", "target", "queueing", "target"),
    )
    for count in (100, 1000, 10_000):
        for name, room in (("sparse", 4000), ("dense", 400)):
            compare(report, f"{count:,} bodies, {name}", crowd(report.rng, count, room))
    report.finish()


if __name__ == "__main__":
    main()
