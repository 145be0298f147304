"""Time sweeps and overlaps against pygame-ce and numba.

Each library uses one thread and its own data format. The "baseline" column is the time of the
simplest code that reads the same data or makes the same number of calls.
"""

import operator
from functools import partial

import numba
import numpy as np
import scenes
from harness import (
    Report,
    best_cpu_times,
    best_times,
    check_equal,
    compile_library,
    format_duration,
    format_ratio,
    pygame,
    pygame_mask,
)

import pixcol
from pixcol import Level, Mask


@numba.njit(inline="always")
def is_blocked(bits, x, y):
    return 0 <= x < 8 * bits.shape[1] and 0 <= y < len(bits) and bits[y, x >> 3] >> (x & 7) & 1


@numba.njit
def numba_sweep(bits, lines):
    """The loop of plain_sweep.c."""
    stops = np.empty((len(lines), 2), np.int32)
    for row in range(len(lines)):
        x, y, end_x, end_y = lines[row, 0], lines[row, 1], lines[row, 2], lines[row, 3]
        nx, ny = abs(end_x - x), abs(end_y - y)
        sx, sy = (1 if end_x > x else -1), (1 if end_y > y else -1)
        err = nx - ny
        while x != end_x or y != end_y:
            e2 = 2 * err
            if e2 > -ny:
                if is_blocked(bits, x + sx, y):
                    break
                x += sx
                err -= ny
            if e2 < nx:
                if is_blocked(bits, x, y + sy):
                    break
                y += sy
                err += nx
        stops[row, 0], stops[row, 1] = x, y
    return stops


def compiled_sweeps(field, starts, ends):
    """Return two functions that run the sweeps: one with plain_sweep.c, and one with numba.

    Both are given the Minkowski difference, test one of its bits for each step, and store only
    where each sweep stops.
    """
    difference = pixcol.minkowski_difference(field.level.to_mask(), field.collider)
    bits = np.packbits(np.asarray(difference), axis=1, bitorder="little")
    sweep = compile_library("cc", "plain_sweep.c").sweep
    rows = (np.hstack([starts, ends]) + difference.origin * 2).astype(np.int32)
    stops = np.empty((len(rows), 2), np.int32)

    def in_c():
        sweep(bits.ctypes, bits.shape[1], len(bits), rows.ctypes, len(rows), stops.ctypes)
        return stops

    runs = {"plain C": in_c, "numba": partial(numba_sweep, bits, rows)}
    for name, run in runs.items():
        check_equal(name, run() - difference.origin, field.sweep_many(starts, ends).position)
    return runs.values()


def pygame_sweep(overlap, collider, x, y, end_x, end_y):
    """Sweep as a pygame user would. Unlike pixcol, this does not check that the start is free."""
    nx, ny = abs(end_x - x), abs(end_y - y)
    sx, sy = (1 if end_x > x else -1), (1 if end_y > y else -1)
    err = nx - ny
    while x != end_x or y != end_y:
        e2 = 2 * err
        if e2 > -ny:
            if overlap(collider, (x + sx, y)):
                break
            x += sx
            err -= ny
        if e2 < nx:
            if overlap(collider, (x, y + sy)):
                break
            y += sy
            err += nx
    return x, y


def sweep_scene(report, level, reach, count):
    """Return a field, sweeps of up to `reach` pixels on each axis, and a pygame loop over them."""
    field = Level(level).field(Mask.box(16, 16))
    overlap, box = pygame_mask(level).overlap, pygame.Mask((16, 16), fill=True)
    starts, ends = scenes.segments(report.rng, level, count, reach)
    rows = np.hstack([starts, ends]).tolist()

    def loop():
        for x, y, end_x, end_y in rows:
            pygame_sweep(overlap, box, x, y, end_x, end_y)

    expected = [pygame_sweep(overlap, box, *row) for row in rows]
    check_equal("sweep_many", field.sweep_many(starts, ends).position, expected)
    return field, starts, ends, loop


def sweep_batches(report, name, level, reach, targets, count=20_000):
    """Time `sweep_many`. `targets` are the speed-ups over numba and over pygame-ce."""
    field, starts, ends, loop = sweep_scene(report, level, reach, count)
    batch = partial(field.sweep_many, starts, ends, threads=1)
    compiled = compiled_sweeps(field, starts, ends)
    ours, *theirs = *best_cpu_times(batch, *compiled, repeats=60), *best_cpu_times(loop, repeats=3)
    report.row(
        f"{name}, reach {reach}",
        *(format_duration(seconds / count) for seconds in (ours, *theirs)),
        *report.at_least(theirs[1] / ours, targets[0]),
        *report.at_least(theirs[2] / ours, targets[1]),
    )


def single_sweeps(report, cave, count=20_000):
    field, starts, ends, loop = sweep_scene(report, cave, 8, count)
    pairs = list(zip(map(tuple, starts.tolist()), map(tuple, ends.tolist()), strict=True))

    def singles():
        for start, end in pairs:
            field.sweep(start, end)

    positions = [field.sweep(*pair).position for pair in pairs]
    check_equal("sweep", positions, field.sweep_many(starts, ends).position)
    seconds = best_times(lambda: call_overhead(pairs), singles, loop)
    report_per_call(report, "`field.sweep`, reach 8", *seconds, count, (10, 15))


def move_batches(report, cave, reach, target, count=20_000):
    """Time `move_many` against `sweep_many` on the same lines."""
    field = Level(cave).field(Mask.box(16, 16))
    starts, ends = scenes.segments(report.rng, cave, count, reach)
    moving, sweeping = best_cpu_times(
        partial(field.move_many, starts, ends - starts, threads=1),
        partial(field.sweep_many, starts, ends, threads=1),
        repeats=30,
    )
    cells = format_duration(moving / count), format_duration(sweeping / count)
    report.row(f"cave, reach {reach}", *cells, *report.at_most(moving / sweeping, target))


def call_overhead(pairs):
    """Call a trivial C function for each pair. This is the baseline for single calls."""
    for first, second in pairs:
        operator.is_(first, second)


def report_per_call(report, name, baseline, ours, theirs, count, targets):
    cells = (format_duration(seconds / count) for seconds in (baseline, ours, theirs))
    report.row(name, *cells, *report.at_least(theirs / ours, *targets))


def overlaps(report, size, area, count=50_000):
    """Time `overlap_area` if `area` is true, and otherwise `overlaps`."""
    shapes = [scenes.blob(report.rng, size) for _ in range(2)]
    offsets = [tuple(row) for row in report.rng.integers(1 - size, size, (count, 2)).tolist()]
    (a, b), (c, d) = map(Mask, shapes), map(pygame_mask, shapes)

    def areas(first, second):
        return [first.overlap_area(second, offset) for offset in offsets]

    if area:
        name, ours, theirs = "overlap_area", lambda: areas(a, b), lambda: areas(c, d)
        check_equal(name, ours(), theirs())
    else:
        name = "overlaps"

        def ours():
            for offset in offsets:
                a.overlaps(b, offset)

        def theirs():
            for offset in offsets:
                c.overlap(d, offset)

        check_equal(
            name, [a.overlaps(b, at) for at in offsets], [bool(c.overlap(d, at)) for at in offsets]
        )
    seconds = best_times(lambda: call_overhead(offsets), ours, theirs)
    report_per_call(report, f"`{name}`, {size} px blobs", *seconds, count, (1.5, 3 if area else 2))


def scaling(report, cave):
    """Measure the effect of a second thread, and of a level ten times as large."""
    report.table("Scaling", "time", "against", "ratio", "target")
    box, large = Mask.box(16, 16), np.tile(cave, (2, 5))
    field, (starts, ends) = (
        Level(cave).field(box),
        scenes.segments(report.rng, cave, 1_000_000, 256),
    )
    two, one = best_times(*(lambda n=n: field.sweep_many(starts, ends, threads=n) for n in (2, 1)))
    report.row(
        "a million sweeps: two threads against one",
        format_duration(two),
        format_duration(one),
        *report.at_least(one / two, 1, 1.7),
    )
    for name, work in {
        "a whole field": lambda level: lambda: Level(level).field(scenes.disc(32)).to_mask(),
        "100,000 sweeps": lambda level: partial(
            Level(level).field(box).sweep_many,
            *scenes.segments(report.rng, level, 100_000, 256),
            threads=1,
        ),
    }.items():
        big, small = best_times(work(large), work(cave))
        report.row(
            f"{name}: ten times the level against one",
            format_duration(big),
            format_duration(small),
            format_ratio(big / small),
            "",
        )


def main():
    report = Report(__doc__, f"numba {numba.__version__}")
    cave = scenes.cave(report.rng)
    peers = "plain C", "numba", "pygame-ce", "over numba", "target", "over pygame-ce", "target"
    report.table("Each sweep of `sweep_many`", "pixcol", *peers)
    sweep_batches(report, "cave", cave, 8, (3, 120))
    sweep_batches(report, "cave", cave, 256, (6, 500))
    for name, level in list(scenes.other_levels(report.rng, cave).items())[:2]:
        sweep_batches(report, name, level, 256, (1, 1), count=5000)
    report.table("Each line", "`move_many`", "`sweep_many`", "ratio", "target")
    move_batches(report, cave, 8, 5)
    move_batches(report, cave, 256, 15)
    report.table("Each call", "baseline", "pixcol", "pygame-ce", "ratio", "target")
    single_sweeps(report, cave)
    overlaps(report, 32, area=False)
    overlaps(report, 256, area=True)
    scaling(report, cave)
    report.finish()


if __name__ == "__main__":
    main()
