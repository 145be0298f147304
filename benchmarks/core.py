"""The core against pygame-ce and OpenCV: one thread each, each on its native format."""

import statistics

import cv2
import numpy as np
import scenes
from harness import Report, agree, duration, pygame, pygame_mask, race

import pixcol
from pixcol import Level, Mask


def minkowski(report, cave):
    ours, bytes_, bits = Mask(cave), cave.astype(np.uint8), pygame_mask(cave)

    def compare(name, shape):
        collider, kernel, other = Mask(shape), shape.astype(np.uint8), pygame_mask(shape)
        height, width = shape.shape
        padded = np.pad(bytes_, ((height - 1, 0), (width - 1, 0)))
        contestants = (
            lambda: pixcol.minkowski_difference(ours, collider),
            lambda: bits.convolve(other),
            lambda: cv2.dilate(padded, kernel, anchor=(0, 0)),
        )
        answer, convolved, dilated = (contestant() for contestant in contestants)
        agree(name, answer, pygame.surfarray.array_red(convolved.to_surface()).T > 0)
        agree(name, answer, dilated > 0)
        times = race(*contestants)
        ratio = min(times[1:]) / times[0]
        report.row(name, *map(duration, times), *report.at_least(ratio, 2))
        return ratio

    report.table("Minkowski difference", "pixcol", "`convolve`", "`cv2.dilate`", "ratio", "target")
    ratios = [compare(*collider) for collider in scenes.colliders(report.rng).items()]
    report.row(
        "geometric mean", "", "", "", *report.at_least(statistics.geometric_mean(ratios), 10)
    )


def pygame_sweep(overlap, collider, x, y, end_x, end_y):
    """What a pygame user would write. It takes the start to be free, which pixcol checks."""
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


def sweeps(report, cave, reach, count, target, single_target=None):
    field = Level(cave).field(Mask.box(16, 16))
    overlap, box = pygame_mask(cave).overlap, pygame.Mask((16, 16), fill=True)
    starts, ends = scenes.segments(report.rng, cave, count, reach)
    rows = np.hstack([starts, ends]).tolist()
    pairs = [((x, y), (end_x, end_y)) for x, y, end_x, end_y in rows]

    def loop():
        for x, y, end_x, end_y in rows:
            pygame_sweep(overlap, box, x, y, end_x, end_y)

    def singles():
        for start, end in pairs:
            field.sweep(start, end)

    expected = [pygame_sweep(overlap, box, *row) for row in rows]
    agree("sweep_many", field.sweep_many(starts, ends).position, expected)
    agree("sweep", [field.sweep(*pair).position for pair in pairs], expected)
    theirs, many, single = race(loop, lambda: field.sweep_many(starts, ends, threads=1), singles)
    per_call(report, f"`sweep_many`, reach {reach}", many, theirs, count, target)
    if single_target:
        per_call(report, f"`field.sweep`, reach {reach}", single, theirs, count, single_target)


def per_call(report, name, ours, theirs, count, target):
    times = duration(ours / count), duration(theirs / count)
    report.row(name, *times, *report.at_least(theirs / ours, target))


def overlaps(report, size, area, count=50_000):
    shapes = [scenes.blob(report.rng, size) for _ in range(2)]
    offsets = [tuple(row) for row in report.rng.integers(1 - size, size, (count, 2)).tolist()]
    (a, b), (c, d) = map(Mask, shapes), map(pygame_mask, shapes)

    def areas(first, second):
        return [first.overlap_area(second, offset) for offset in offsets]

    if area:
        name, ours, theirs = "overlap_area", lambda: areas(a, b), lambda: areas(c, d)
        agree(name, ours(), theirs())
    else:
        name = "overlaps"

        def ours():
            for offset in offsets:
                a.overlaps(b, offset)

        def theirs():
            for offset in offsets:
                c.overlap(d, offset)

        agree(
            name, [a.overlaps(b, at) for at in offsets], [bool(c.overlap(d, at)) for at in offsets]
        )
    per_call(report, f"`{name}`, {size} px blobs", *race(ours, theirs), count, 1.5)


def main():
    cv2.setNumThreads(1)
    report = Report(__doc__, f"OpenCV {cv2.__version__}")
    cave = scenes.cave(report.rng)
    minkowski(report, cave)
    report.table("Each sweep or call", "pixcol", "pygame-ce", "ratio", "target")
    sweeps(report, cave, reach=8, count=20_000, target=40, single_target=10)
    sweeps(report, cave, reach=256, count=20_000, target=150)
    overlaps(report, 32, area=False)
    overlaps(report, 256, area=True)
    report.finish()


if __name__ == "__main__":
    main()
