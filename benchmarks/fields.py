"""Check that a field costs what is used of it, whatever the size of its level."""

import subprocess
import sys
import time
from functools import partial

import numpy as np
import scenes
from harness import Report, best_times, check_equal, format_duration, resident_bytes

from pixcol import Level, Mask

SIDE = 8192
DIGS = 512  # enough to include the work that a level puts off until it has had many edits


def cars(count):
    """A car at `count` angles."""
    car = Mask.box(44, 20, origin=(27, 10)).union(Mask.disc(20), (7, -10))
    return [car.rotate(360 * i / count) for i in range(count)]


def free_places(rng, cave, count):
    """Positions in the cave at which a car fits at any angle."""
    field = Level(cave, outside="solid").field(Mask.box(64, 64, origin=(32, 32)))
    places = rng.integers(0, len(cave), (1000 * count, 2))
    return places[~field.blocked_many(places)][:count].tolist()


def first_moves(report, cave, large, name, colliders):
    """Each collider is new to its level, and the level is new too."""
    small = cave[:512, :512]
    places = free_places(report.rng, small, len(colliders))
    times = [float("inf")] * 2
    for _ in range(7):
        for index, terrain in enumerate((Mask(small), large)):
            level = Level(terrain)
            start = time.thread_time()
            for collider, place in zip(colliders, places, strict=True):
                level.field(collider).move(place, (5, 3))
            times[index] = min(times[index], (time.thread_time() - start) / len(colliders))
    compare(report, f"a new {name}'s first move: 8192x8192 against 512x512", times[::-1], 3)


def laps():
    """Print the memory that 64 angles add on laps of a track, and what whole fields would take.

    main runs this in a new process, where no freed memory waits to be used again.
    """
    tile = Mask(scenes.cave(np.random.default_rng(0), 1024))
    level, colliders = Level(Mask.box(SIDE, SIDE)), cars(64)
    for corner in np.ndindex(8, 8):
        level.erase(tile, 1024 * np.array(corner))
    before = resident_bytes()
    fields = [level.field(collider, down=None) for collider in colliders]
    # The car weaves across an oval 2000 by 1400 pixels, and skids up to 45 degrees either way.
    for turn in np.linspace(0, 20 * np.pi, 20_000):
        radius = 1 + 0.08 * np.sin(7.3 * turn)
        position = 4000 + radius * 1000 * np.cos(turn), 4000 + radius * 700 * np.sin(turn)
        angle = round(64 * (turn / (2 * np.pi) + 0.25) + 8 * np.sin(31.7 * turn))
        fields[angle % 64].move(tuple(map(int, position)), (4, 4))
    print(resident_bytes() - before, len(fields) * SIDE * SIDE // 8)


def memory(report):
    command = [sys.executable, "-c", "import fields; fields.laps()"]
    used, whole = map(int, subprocess.check_output(command, cwd=sys.path[0]).split())
    report.row(
        "memory of 64 angles driven round a track, against whole fields",
        f"{used / 1e6:.3g} MB",
        f"{whole / 1e6:.3g} MB",
        *report.at_most(used / whole, 0.1),
    )


def colliders_in_turn(report, cave, large):
    """The program keeps no Field, so each must come from the level's cache."""
    level, places = Level(large), free_places(report.rng, cave[:512, :512], 360)

    def play(colliders):
        for collider, place in zip(colliders, places, strict=True):
            level.field(collider).move(place, (5, 3))

    turns = [partial(play, cars(count) * (len(places) // count)) for count in (180, 8)]
    times = best_times(*turns, repeats=25, in_a_row=2, clock=time.thread_time)
    compare(report, "180 colliders in turn against 8", np.divide(times, len(places)), 3)


def digs(report, large, name, places):
    """Every field is built where each hole is dug, and every dig changes pixels."""
    disc = Mask.disc(32)
    points, times = places.tolist(), [float("inf")] * 2
    games = [(Level(large), cars(50)[:count]) for count in (50, 1)]
    fields = [[level.field(car) for car in colliders] for level, colliders in games]
    for _ in range(9):
        for index, (level, _) in enumerate(games):
            for at in points:
                level.draw(disc, at)
            for field in fields[index]:
                field.blocked_many(places, threads=1)
            start = time.thread_time()
            for at in points:
                level.erase(disc, at)
            for field in fields[index]:
                field.blocked((-99, -99))  # A field marks its stale blocks when it is next read.
            times[index] = min(times[index], (time.thread_time() - start) / len(points))
    compare(report, f"a dig with 50 live fields against 1, {name}", times, 5)


def where_it_is_built(report, cave, count=20_000):
    """Compare with a field that is one plain bitmap: the flat copy that a tile level makes."""
    cave = np.tile(cave, (2, 2))
    levels = Level(cave), Level.from_tiles([[0]], [Mask(cave)])
    fields = [level.field(Mask.box(16, 16)) for level in levels]
    for reach in (8, 256):
        starts, ends = np.asarray(scenes.segments(report.rng, cave, count, reach), np.int32)
        for name, second in (("sweep_many", ends), ("move_many", ends - starts)):
            calls = [partial(getattr(field, name), starts, second, threads=1) for field in fields]
            check_equal(name, *(call().position for call in calls))
            times = np.divide(best_times(*calls, repeats=25, clock=time.thread_time), count)
            compare(report, f"{name}, reach {reach}: built blocks against one bitmap", times, 1.1)


def compare(report, work, times, target):
    report.row(work, *map(format_duration, times), *report.at_most(times[0] / times[1], target))


def main():
    report = Report(__doc__)
    cave = scenes.cave(report.rng, 1024)
    large = Mask(np.tile(cave, (SIDE // 1024, SIDE // 1024)))
    report.table("work", "measured", "against", "ratio", "target")
    first_moves(report, cave, large, "car", cars(64))
    boxes = [Mask.box(12 + x, 12 + y) for x, y in np.ndindex(8, 8)]
    first_moves(report, cave, large, "box", boxes)
    if sys.platform == "linux":
        memory(report)
    colliders_in_turn(report, cave, large)
    steps = report.rng.integers((4, -12), (16, 13), (DIGS, 2))
    tunnel = np.add((0, SIDE // 2), np.cumsum(steps, axis=0))
    digs(report, large, "along a tunnel", tunnel)
    digs(report, large, "all over the level", report.rng.integers(0, SIDE - 32, (DIGS, 2)))
    where_it_is_built(report, cave)
    report.finish()


if __name__ == "__main__":
    main()
