"""Time Field.flow and Field.path against tcod and pyastar2d."""

import time
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyastar2d
import scenes
import tcod.path
from harness import Report, best_times, check_equal, format_duration, format_ratio

from pixcol import Level, Mask

STRAIGHT, DIAGONAL = 985, 1393  # Whole costs for tcod, in the ratio that a flow uses.
FAR = np.iinfo(np.int32).max
BOX = Mask.box(8, 8)
EARLIER_PATHS = 300  # how many other paths a field has found before the timing starts

# Sturtevant's grid benchmarks, from movingai.com, with the targets without and with an edit.
MOVING_AI = Path(__file__).parents[2] / "shared/samples/movingai"
MAPS = {
    "Berlin_0_1024": (200, 52),
    "16room_000": (30, 15),
    "maze512-32-0": (500, 69),
    "random512-10-0": (1.5, 1.4),
    "random512-40-0": (1, 0.8),
}


def length_of(path):
    return np.hypot(*np.diff(path, axis=0).T).sum()


class Scene:
    """A walled level, an 8x8 box, and the grid of free positions that the peers search."""

    def __init__(self, rng, pixels):
        self.pixels = pixels
        self.field = Level(pixels, outside="solid").field(BOX)
        self.free = ~np.asarray(self.field.to_mask(region=(0, 0, *pixels.shape[::-1])))
        self.cost = self.free.astype(np.int8)
        # The best connected of a few positions, so that the goal is not in a small closed room.
        everywhere = np.argwhere(self.free)[:, ::-1]
        goals = rng.choice(everywhere, 5)
        reached = [np.isfinite(self.field.flow(at).distance_many(everywhere)) for at in goals]
        best = np.argmax(np.sum(reached, axis=1))
        self.goal, self.connected = goals[best], everywhere[reached[best]]


def flow(report, name, scene, target):
    x, y = scene.goal
    unknown = np.full(scene.free.shape, FAR, np.int32)
    unknown[y, x] = 0
    theirs = np.empty_like(unknown)

    def by_tcod(diagonal=DIAGONAL):
        tcod.path.dijkstra2d(unknown, scene.cost, STRAIGHT, diagonal, out=theirs)

    # tcod's diagonal moves cut corners. So its distances are a lower bound for a flow's, and
    # those without diagonal moves are an upper bound, with the same positions reached.
    everywhere = np.argwhere(np.ones_like(scene.free))[:, ::-1]
    ours = scene.field.flow(scene.goal).distance_many(everywhere).reshape(unknown.shape)
    ours = np.where(np.isfinite(ours), np.round(ours * STRAIGHT), FAR)
    by_tcod(diagonal=0)
    check_equal("the positions reached", ours < FAR, theirs < FAR)
    check_equal("the upper bound", (ours <= theirs).all(), True)
    times = best_times(lambda: scene.field.flow(scene.goal), by_tcod, repeats=3)
    check_equal("the lower bound", (ours >= theirs).all(), True)
    report.row(name, *map(format_duration, times), *report.at_least(times[1] / times[0], target))


def moving_ai(name):
    """A Moving AI map's solid pixels, and the start and goal of each of its scenarios."""
    file = MOVING_AI / f"{name}.map"
    solid = np.array([list(row) for row in file.read_text().splitlines()[4:]]) != "."
    ends = np.loadtxt(f"{file}.scen", int, skiprows=1, usecols=range(4, 8))
    return solid, ends.reshape(-1, 2, 2)


def timed(function, *arguments, **options):
    start = time.thread_time()
    result = function(*arguments, **options)
    return time.thread_time() - start, result


def time_paths(pixels, collider, earlier, pairs):
    """Time each of `pairs` in a new field, after other paths, and after an edit on its way."""

    def field_after(others):
        level = Level(pixels, outside="solid")
        field = level.field(collider)
        field.to_mask()  # The peers' arrays are made before the timing too.
        for a, b in others:
            field.path(a, b)
        return level, field

    new = [timed(field_after([])[1].path, a, b)[0] for a, b in pairs]
    level, field = field_after(earlier)
    later, found = zip(*(timed(field.path, a, b) for a, b in pairs), strict=True)
    level, field = field_after(earlier)
    edited, original = [], Mask(pixels)
    for (a, b), path in zip(pairs, found, strict=True):
        level.erase(Mask.disc(24), path[len(path) // 2] - 12)
        edited.append(timed(field.path, a, b)[0])
        level.draw(original)
    return (later, edited, new), found


def paths(report, name, pixels, collider, queries, count, targets):
    """Print a row, and return its speed-ups over pyastar2d. No field sees a query twice."""
    queries = [tuple(map(tuple, pair)) for pair in report.rng.permutation(queries).tolist()]
    earlier, pairs = queries[:EARLIER_PATHS], queries[-count:]
    blocked = (
        Level(pixels, outside="solid").field(collider).to_mask(region=(0, 0, *pixels.shape[::-1]))
    )
    weights = np.where(np.asarray(blocked), np.float32("inf"), np.float32(1))
    times = []
    for _ in range(2):
        ours, found = time_paths(pixels, collider, earlier, pairs)
        theirs, routes = zip(
            *(
                timed(pyastar2d.astar_path, weights, a[::-1], b[::-1], allow_diagonal=True)
                for a, b in pairs
            ),
            strict=True,
        )
        times.append([theirs, *ours])
    goals = [b for _, b in pairs]
    check_equal("the ends of the paths", [path[-1] for path in found], goals)
    check_equal("the ends of pyastar2d's paths", [route[-1][::-1] for route in routes], goals)
    means = np.min(times, axis=0).mean(axis=1)
    speed_ups = means[0] / means[1:]
    report.row(
        name,
        *(
            f"{format_duration(mean)}, {np.mean([length_of(path) for path in results]):.0f} px"
            for mean, results in ((means[0], routes), (means[1], found))
        ),
        *report.at_least(speed_ups[0], targets[0]),
        *report.at_least(speed_ups[1], targets[1]),
        format_ratio(speed_ups[2]),
    )
    return speed_ups


def all_paths(report, cave, specks):
    report.table(
        "Level",
        "pyastar2d",
        "`path`",
        "Speed-up",
        "Target",
        "After an edit",
        "Target",
        "In a new field",
    )

    def in_scene(name, scene, count, targets):
        queries = report.rng.choice(scene.connected, (EARLIER_PATHS + count, 2))
        return paths(report, name, scene.pixels, BOX, queries, count, targets)

    rows = [in_scene("cave", cave, 40, (360, 90))]
    if MOVING_AI.exists():
        for name, targets in MAPS.items():
            solid, queries = moving_ai(name)
            rows.append(paths(report, f"`{name}`", solid, Mask.box(1, 1), queries, 100, targets))
        later, edited, new = map(format_ratio, np.exp(np.log(rows).mean(axis=0)))
        report.row("geometric mean of the above", "", "", later, "", edited, "", new)
    in_scene("specks", specks, 20, (1, 1))
    if not MOVING_AI.exists():
        print(f"\nThe Moving AI maps were left out, since there is no {MOVING_AI}.")


def scaling(report):
    """Time the same short searches on a level, and on one that repeats it 256 times each way."""
    grid = scenes.slope_grid(scenes.cave(report.rng, 512)).astype(np.int8)
    small, huge = (
        Level.from_tiles(np.tile(grid, (n, n)), scenes.slope_tiles()).field(BOX) for n in (1, 256)
    )
    everywhere = np.argwhere(np.ones((256, 256))) + 128
    free = everywhere[~small.blocked_many(everywhere)]
    pairs = [
        (a, b)
        for a, b in report.rng.choice(free, (400, 2))
        if small.sweep(a, b) and small.flow(a, within=127).distance(b) < np.inf
    ]
    searches = {
        "`path` round an obstacle": lambda field: [field.path(a, b) for a, b in pairs],
        "`flow` with `within=100`": lambda field: [field.flow(a, within=100) for a, _ in pairs],
    }
    for name, search in searches.items():
        times = np.divide(
            best_times(lambda s=search: s(small), lambda s=search: s(huge)), len(pairs)
        )
        report.row(name, *map(format_duration, times), *report.at_most(times[1] / times[0], 1.5))


def main():
    report = Report(__doc__, *(f"{name} {version(name)}" for name in ("tcod", "pyastar2d")))
    cave = Scene(report.rng, scenes.cave(report.rng))
    specks = Scene(report.rng, report.rng.random((2048, 2048)) < 0.004)

    report.table("Level", "`flow`", "tcod", "Speed-up", "Target")
    flow(report, "cave", cave, 15)
    flow(report, "specks", specks, 1)

    all_paths(report, cave, specks)

    report.table("Search", "512 pixels a side", "131,072 pixels a side", "Ratio", "Target")
    scaling(report)
    report.finish()


if __name__ == "__main__":
    main()
