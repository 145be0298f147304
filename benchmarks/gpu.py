"""Time the GPU's overlap counts, one at a time and in batches, against the CPU."""

import moderngl
import numpy as np
import scenes
from harness import (
    Report,
    best_times,
    check_equal,
    format_duration,
    format_ratio,
    pygame,
    pygame_mask,
    resident_bytes,
    surface_of,
)

from pixcol import Mask
from pixcol.gpu import OverlapTester, Sprite

SIZES = {
    16: 1000,
    32: 1000,
    64: 1000,
    256: 200,
    1024: 12,
    4096: 2,
}  # a sprite's side: the pairs to time


def blobs_and_offsets(rng, size):
    shapes = [scenes.blob(rng, size) for _ in range(2)]
    offsets = rng.integers(-size // 2, size // 2 + 1, (SIZES[size], 2))
    return shapes, [tuple(offset) for offset in offsets.tolist()]


def upright(report, tester, size):
    shapes, offsets = blobs_and_offsets(report.rng, size)
    (a, b), (c, d) = map(Mask, shapes), map(pygame_mask, shapes)
    offset_array = np.array(offsets)
    functions = (
        lambda: [tester.overlap_area(a, b, offset) for offset in offsets],
        lambda: tester.overlap_area_many(a, b, offset_array),
        lambda: [a.overlap_area(b, offset) for offset in offsets],
        lambda: [c.overlap_area(d, offset) for offset in offsets],
    )
    for function in functions[:-1]:
        check_equal(f"{size} px", function(), functions[-1]())
    times = np.divide(best_times(*functions, repeats=5), len(offsets))
    met = times[1] <= 1e-6
    goal = "" if tester.software or size != 64 else "1 us batched" + ("" if met else ", not met")
    report.row(size, *map(format_duration, times), goal)


def rotated(report, tester, size):
    shapes, offsets = blobs_and_offsets(report.rng, size)
    angles, offset_array = report.rng.uniform(0, 360, len(offsets)), np.array(offsets)
    poses = list(zip(angles.tolist(), offsets, strict=True))
    a, b = (Mask(shape, origin=(size // 2, size // 2)) for shape in shapes)
    fixed, surface = pygame_mask(shapes[0]), surface_of(shapes[1])

    def pygame_area(angle, offset):
        turned = pygame.mask.from_surface(pygame.transform.rotate(surface, angle))
        corner = np.add(offset, size // 2) - np.floor_divide(turned.get_size(), 2)
        return fixed.overlap_area(turned, corner)

    functions = (
        lambda: [tester.overlap_area(a, Sprite(b, angle=angle), at) for angle, at in poses],
        lambda: tester.overlap_area_many(a, b, offset_array, angles=angles),
        lambda: [a.overlap_area(b.rotate(angle), at) for angle, at in poses],
        lambda: [pygame_area(*pose) for pose in poses],
    )
    blocking, batched, on_cpu, by_pygame = (function() for function in functions)
    check_equal(f"{size} px", blocking, on_cpu)
    check_equal(f"{size} px", batched, on_cpu)
    # pygame rounds rotated pixels differently, so only check that the totals are within 5%.
    check_equal(f"{size} px", abs(sum(batched) / sum(by_pygame) - 1) < 0.05, True)
    times = np.divide(best_times(*functions, repeats=3), len(poses))
    gain = min(times[2:]) / times[1]
    goal = "" if tester.software or size < 32 else "1x" if gain > 1 else "1x, not met"
    report.row(size, *map(format_duration, times), format_ratio(gain), goal)


def leaks(report):
    """Check that resident memory does not grow over 100,000 queries."""
    disc, peaks = Mask.disc(8), []
    with OverlapTester() as tester:
        for batches in (100, 1000):
            for _ in range(batches):
                tester.overlap_area_many(disc, disc, np.zeros((100, 2)))
            peaks.append(resident_bytes())
    report.table("Resident memory", "before", "after", "ratio", "target")
    sizes = (f"{peak / 1e6:.1f} MB" for peak in peaks)
    report.row("100,000 queries", *sizes, *report.at_most(peaks[1] / peaks[0], 1.01))


def game_context():
    try:
        return moderngl.create_context(standalone=True, backend="egl")
    except Exception:
        return moderngl.create_context(standalone=True)


def main():
    with OverlapTester(game_context()) as tester:
        report = Report(__doc__, f"moderngl {moderngl.__version__}", tester.renderer)
        headings = "blocking", "batched", "pixcol's CPU", "pygame-ce"
        report.table("Upright, px", *headings, "goal")
        for size in SIZES:
            upright(report, tester, size)
        report.table("Rotated, px", *headings, "batched against the faster CPU", "goal")
        for size in SIZES:
            rotated(report, tester, size)
    leaks(report)
    report.finish()


if __name__ == "__main__":
    main()
