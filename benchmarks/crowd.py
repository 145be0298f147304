"""Time whole frames of a crowd: a loop of Body.move, World.move_many, World.steer and pymunk.

Solid 8x8 bodies are seen from above in a walled cave, with a trigger for every ten of them. Each
frame reads out their positions. pymunk solves a harder problem, since its bodies push each other.
"""

import copy
import math
from itertools import pairwise

import contourpy
import numpy as np
import pymunk
import pymunk.batch
import scenes
from harness import Report, best_cpu_times, check_equal, format_duration, format_ratio
from pymunk.autogeometry import simplify_curves

from pixcol import Area, Body, Level, Mask, World

BOX, SPEED, FRAMES = Mask.box(8, 8), 2, 20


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


def pymunk_frames(world, velocities):
    """The same scene by pymunk's batch interface, with the outline of the cave as segments."""
    solid = np.asarray(world.level.to_mask(), float)
    outlines = [
        simplify_curves([*map(tuple, line.tolist())], 1)
        for line in contourpy.contour_generator(z=solid).lines(0.5)
    ]
    spaces = [pymunk_space(world, outlines) for _ in range(4)]
    fields, given = pymunk.batch.BodyFields, pymunk.batch.Buffer()
    given.set_float_buf(np.vstack([velocities, (0, 0)]).ravel())

    def play():
        space, found = spaces.pop(), pymunk.batch.Buffer()
        played.append(space)
        for _ in range(FRAMES):
            pymunk.batch.set_space_bodies(space, fields.VELOCITY, given)
            space.step(1)
            found.clear()
            pymunk.batch.get_space_bodies(space, fields.POSITION, found)
            positions = np.frombuffer(found.float_buf()).reshape(-1, 2)
        return positions

    played = []
    return play


def pymunk_space(world, outlines):
    space = pymunk.Space()
    fixed = [
        pymunk.Segment(space.static_body, *ends, 0.5)
        for line in outlines
        for ends in pairwise(line)
    ]
    for area in world.areas:
        x, y = area.position
        fixed.append(
            pymunk.Poly(space.static_body, [(x, y), (x + 32, y), (x + 32, y + 32), (x, y + 32)])
        )
        fixed[-1].sensor = True
    space.add(*fixed)
    for member in world.bodies:
        body = pymunk.Body(1, math.inf)
        body.position = tuple(np.add(member.position, 3.5).tolist())
        space.add(body, pymunk.Poly.create_box(body, (8, 8)))
    return space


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
    for _ in range(100):
        steer(later, later.bodies)
    plays = [*(frames(world, each) for each in (loop, move_many, steer)), frames(later, steer)]
    plays.append(pymunk_frames(world, velocities))
    check_equal(name, plays[0](), plays[1]())
    times = np.divide(best_cpu_times(*plays, repeats=3, in_a_row=1), FRAMES)
    report.row(
        name,
        *map(format_duration, times),
        *report.at_least(times[4] / times[0], 1),
        *report.at_least(times[4] / times[1], 2),
        format_ratio(times[0] / times[1]),
        *report.at_most(times[2] / times[1], 3),
        *report.at_most(times[3] / times[1], 3),
    )


def main():
    report = Report(__doc__, f"pymunk {pymunk.version}")
    report.table(
        *("One frame", "loop of `move`", "`move_many`", "`steer`", "`steer`, queueing"),
        *("pymunk", "pymunk / loop", "target", "pymunk / `move_many`", "target"),
        *("loop / `move_many`", "`steer` / `move_many`", "target", "queueing", "target"),
    )
    for count in (100, 1000, 10_000):
        for name, room in (("sparse", 4000), ("dense", 400)):
            compare(report, f"{count:,} bodies, {name}", crowd(report.rng, count, room))
    report.finish()


if __name__ == "__main__":
    main()
