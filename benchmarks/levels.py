"""Time tile levels against bitmap levels, edits against rebuilding the level, and copies."""

import copy
import subprocess
import sys
import time
from functools import partial

import numpy as np
import scenes
from harness import Report, best_times, check_equal, format_duration, resident_bytes

from pixcol import Level, Mask


def huge_level():
    """Print the time and peak memory of building a huge level and its field.

    main runs this in a new process, so that the peak includes no other benchmark's memory.
    """
    rng = np.random.default_rng(0)
    grid, tiles = rng.integers(-40, 16, (4096, 4096), np.int32), scenes.slope_tiles()
    start = time.perf_counter()
    Level.from_tiles(grid, tiles).field(Mask.box(16, 16))
    print(time.perf_counter() - start, resident_bytes("VmHWM"))


def tile_sweeps(report, name, level, count=20_000):
    """Time sweeps on a tile level and on the same level as a bitmap.

    `level` must be 2048x2048 pixels, or repeat one square of that size.
    """
    flat, dot = level.to_mask(), Mask.box(1, 1)
    square = np.asarray(flat.crop((0, 0, 2048, 2048)))
    tiled, bitmap = (each.field(Mask.box(16, 16)) for each in (level, Level(flat)))
    for reach in (8, 256):
        corners = 2048 * report.rng.integers(level.width // 2048, size=(count, 2))
        segments = scenes.segments(report.rng, square, count, reach) + corners
        on_tiles, on_bitmap = (partial(f.sweep_many, *segments, threads=1) for f in (tiled, bitmap))

        def after_an_edit(on_tiles=on_tiles):
            """Any edit, even one outside the level, discards the field's flat copy."""
            level.erase(dot, (-1, -1))
            return on_tiles()

        check_equal(name, after_an_edit().position, on_bitmap().position)
        (first,) = np.divide(best_times(after_an_edit), count)
        later, other = np.divide(best_times(on_tiles, on_bitmap, repeats=25), count)
        ratio_cells = report.at_most(later / other, 3)
        report.row(
            f"{name}, reach {reach}", *map(format_duration, (first, later, other)), *ratio_cells
        )


def edits(report):
    """Time erasing a disc, against the same on a smaller level."""
    cave, disc = scenes.cave(report.rng, 1024), Mask.disc(32)
    colliders = [Mask.box(8, 8), Mask.box(16, 32), Mask.disc(32)]
    levels = [Level(cave), Level(np.tile(cave, (8, 8)))]
    fields = [level.field(collider) for level in levels for collider in colliders]
    places = report.rng.integers(0, 992, (100, 2))
    scattered = places + 1024 * report.rng.integers(0, 8, (100, 2))
    timers = []
    for level, points in zip(levels, (places.tolist(), scattered.tolist()), strict=True):

        def erase(level=level, points=points):
            seconds = 0
            for at in points:
                level.draw(disc, at)
                start = time.perf_counter()
                level.erase(disc, at)
                seconds += time.perf_counter() - start
            return seconds / len(points)

        timers.append(erase)
    small, large = np.min([[erase() for erase in timers] for _ in range(15)], axis=0)
    flat = levels[1].to_mask()
    check_equal(
        "edits", fields[5].blocked_many(scattered), Level(flat).field(disc).blocked_many(scattered)
    )
    report.table(
        "Erasing a 32 px disc with three fields, 8192x8192", "erase", "other", "ratio", "target"
    )
    report.row(
        "against 1024x1024",
        format_duration(large),
        format_duration(small),
        *report.at_most(large / small, 1.5),
    )


def snapshots(report):
    """Time a deep copy of a game and one move in it, on a large level and on a small one."""
    cave, box = scenes.cave(report.rng, 512), Mask.box(8, 8)

    def copy_and_move(field):
        start = field.nearest_free((256, 256), within=256)

        def run():
            for _ in range(200):
                copy.deepcopy(field).move(start, (3, 2))

        return run

    fields = [Level(np.tile(cave, (n, n))).field(box) for n in (16, 1)]
    large, small = np.divide(best_times(*map(copy_and_move, fields), repeats=25), 200)
    report.table("`deepcopy` and one move", "8192x8192", "512x512", "ratio", "target")
    report.row(
        "a field", *map(format_duration, (large, small)), *report.at_most(large / small, 1.5)
    )


def growth(report):
    """Time drawing ground past the right edge, again and again, as an endless runner does."""
    box, ground = Mask.box(8, 8), Mask.box(16, 100)

    def run(count):
        level = Level(np.zeros((400, 16)))
        level.field(box)
        for column in range(count):
            level.draw(ground, (16 * column, 300))

    long, short = best_times(partial(run, 10_000), partial(run, 1000), repeats=5)
    report.table("A level that grows", "10,000 draws", "1,000 draws", "ratio", "target")
    report.row("one field", *map(format_duration, (long, short)), *report.at_most(long / short, 15))


def main():
    report = Report(__doc__)
    command = [sys.executable, "-c", "import levels; levels.huge_level()"]
    seconds, peak = map(float, subprocess.check_output(command, cwd=sys.path[0]).split())
    report.table("4096x4096 cells of 16 px", "measured", "share of the budget", "target")
    report.row(
        "level and field (budget 1 s)", format_duration(seconds), *report.at_most(seconds, 1)
    )
    report.row(
        "peak memory (budget 250 MB)", f"{peak / 1e6:.0f} MB", *report.at_most(peak / 250e6, 1)
    )

    report.table("`sweep_many`", "tiles, after an edit", "again", "bitmap", "ratio", "target")
    cave = scenes.cave(report.rng)
    slopes, tiles = scenes.slope_grid(cave), scenes.slope_tiles()
    tile_sweeps(report, "16 slope tiles", Level.from_tiles(slopes, tiles))
    tile_sweeps(report, "batches of 512", Level.from_tiles(slopes, tiles), 512)
    gigapixel = Level.from_tiles(np.tile(slopes, (16, 16)), tiles)
    tile_sweeps(report, "32768x32768", gigapixel, 100_000)
    pieces = cave.reshape(128, 16, 128, 16).swapaxes(1, 2).reshape(-1, 16, 16)
    grid = np.where(pieces.any(axis=(1, 2)), np.arange(len(pieces)), -1).reshape(128, 128)
    tile_sweeps(report, "no two tiles alike", Level.from_tiles(grid, pieces))
    edits(report)
    snapshots(report)
    growth(report)
    report.finish()


if __name__ == "__main__":
    main()
