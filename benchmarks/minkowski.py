"""Time Minkowski differences against pygame-ce, OpenCV and Leptonica.

Each library uses one thread and its own data format. The speed-up is over the fastest of them. The
"memcpy" column is the time to copy the level's bits, which no method can beat by much.
"""

import ctypes
import statistics
import time
from functools import partial

import cv2
import numpy as np
import scenes
from dilations import PEERS
from harness import Report, best_cpu_times, check_equal, format_duration, pygame, surface_of

import pixcol
from pixcol import Level, Mask

COLUMNS = "memcpy", "pixcol", *PEERS, "ratio", "target"
MEAN_TARGETS = {"avx512": 35, "avx2": 28}


def memcpy_of(level):
    bits = np.packbits(level)
    copy = bits.copy()
    return partial(ctypes.memmove, copy.ctypes, bits.ctypes, bits.nbytes)


def checked_calls(name, level, shape):
    """Return pixcol's call and each peer's fastest one, after checking that all of them agree.

    A peer that does not support the collider has None.
    """
    ours = partial(pixcol.minkowski_difference, Mask(level), Mask(shape))
    answer, calls = ours(), [ours]
    for peer, prepare in PEERS.items():
        ways = prepare(level, shape)
        for call, decode in ways:
            check_equal(f"{name}, {peer}", answer, decode(call()))
        choices = [call for call, _ in ways] or [None]
        calls.append(choices[np.argmin(best_cpu_times(*choices, repeats=2)) if choices[1:] else 0])
    return calls


def report_times(report, name, calls, measure, target):
    """Print a row of `measure`'s times for memcpy, pixcol and the peers. Return the speed-up."""
    seconds = measure(*filter(None, calls))
    ratio, cells = min(seconds[2:]) / seconds[1], map(format_duration, seconds)
    row = [next(cells) if call else "" for call in calls]
    report.row(name, *row, *report.at_least(ratio, target))
    return ratio


def difference(report, name, level, shape, target, **rounds):
    """Time one difference, and return pixcol's speed-up over the fastest peer."""
    calls = memcpy_of(level), *checked_calls(name, level, shape)
    return report_times(report, name, calls, partial(best_cpu_times, **rounds), target)


def times_when_kept(*calls):
    """Return each call's shortest time, if its result needs memory that is new to the process."""
    results, best = [], np.full(len(calls), np.inf)
    for _ in range(9):
        for index, call in enumerate(calls):
            ctypes.CDLL(None).malloc_trim(0)  # Give freed memory back to the system.
            start = time.thread_time()
            results.append(call())
            best[index] = min(best[index], time.thread_time() - start)
    return best


def from_an_array(report, cave):
    """Time building a whole field, when the conversion of the level's pixels is included."""
    shape, rgba = scenes.disc(32), surface_of(cave)
    kernel, other = shape.view(np.uint8), pygame.mask.from_surface(surface_of(shape))
    ours, *others = best_cpu_times(
        lambda: Level(cave).field(shape).to_mask(),
        lambda: pygame.mask.from_surface(rgba).convolve(other),
        lambda: cv2.dilate(cave.view(np.uint8), kernel),
    )
    cells = "", *map(format_duration, [ours, *others]), "", ""
    report.row("cave, disc 32, from an array", *cells, *report.at_least(min(others) / ours, 1))


def main():
    cv2.setNumThreads(1)
    report = Report(__doc__, f"OpenCV {cv2.__version__}")
    cave, colliders = scenes.cave(report.rng), scenes.colliders(report.rng)
    report.table("Results that are kept", *COLUMNS)
    for name in ("box 8x8", "disc 32"):
        calls = np.packbits(cave).copy, *checked_calls(name, cave, colliders[name])
        report_times(report, name, calls, times_when_kept, 1)
    report.table("Collider, in a cave", *COLUMNS)
    ratios = [difference(report, name, cave, colliders[name], 10) for name in colliders]
    mean, target = statistics.geometric_mean(ratios), MEAN_TARGETS.get(pixcol.simd(), 25)
    report.row("geometric mean", *[""] * 6, *report.at_least(mean, target))
    report.table("Level and collider", *COLUMNS)
    for name, level in scenes.other_levels(report.rng, cave).items():
        for collider in ("box 8x8", "blob 32"):
            difference(report, f"{name}, {collider}", level, colliders[collider], 1, repeats=3)
    difference(
        report, "cave, blob 256", cave, scenes.blob(report.rng, 256), 1, repeats=1, in_a_row=1
    )
    from_an_array(report, cave)
    report.finish()


if __name__ == "__main__":
    main()
