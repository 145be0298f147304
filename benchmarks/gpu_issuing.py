"""Time what a GPU overlap count costs the CPU, with a Mesa driver that draws nothing."""

import os
import sys

import scenes
from gpu import game_context
from harness import Report, best_times, format_duration, format_ratio, pygame_mask

from pixcol import Mask
from pixcol.gpu import OverlapTester, Sprite, _context

SIZE, PAIRS = 64, 2000


def batched_calls(report, tester, masks, offsets):
    """Return each way of making one call for all the pairs, by its name."""
    a, b = masks[:2]
    firsts, seconds = ([masks[i] for i in report.rng.integers(0, 32, PAIRS)] for _ in range(2))
    angles, points = report.rng.uniform(0, 360, PAIRS), map(tuple, offsets.tolist())
    rows = list(zip(firsts, seconds, points, strict=True))
    turned = [(x, Sprite(y, angle=t), at) for (x, y, at), t in zip(rows, angles, strict=True)]
    many, pairs = tester.overlap_area_many, tester.overlap_area_pairs
    return {
        "batched, upright": lambda: many(a, b, offsets),
        "batched, rotated": lambda: many(a, b, offsets, angles=angles),
        "batched, upright, 32 sprites": lambda: many(firsts, seconds, offsets),
        "batched, rotated, 32 sprites": lambda: many(firsts, seconds, offsets, angles=angles),
        "a list of pairs, upright, 32 sprites": lambda: pairs(rows),
        "a list of pairs, rotated, 32 sprites": lambda: pairs(turned),
    }


def main():
    os.environ["GALLIUM_NOOP"] = "1"  # Mesa reads this when it creates the first context.
    _context._checked_renderer = _context.Renderer  # It would refuse a driver that draws nothing.
    with OverlapTester(game_context()) as tester, OverlapTester() as headless:
        if tester.overlaps(Mask.box(4, 4), Mask.box(4, 4)):
            sys.exit(f"{tester.renderer} ignores GALLIUM_NOOP. This script needs a Mesa driver.")
        report = Report(__doc__, tester.renderer)
        shapes = [scenes.blob(report.rng, SIZE) for _ in range(32)]
        masks = [Mask(shape, origin="center") for shape in shapes]
        offsets = report.rng.integers(-SIZE // 2, SIZE // 2 + 1, (PAIRS, 2))
        points = [tuple(offset) for offset in offsets.tolist()]
        (a, b), (c, d) = masks[:2], map(pygame_mask, shapes[:2])

        def by_pygame():
            return [c.overlap_area(d, at) for at in points]

        def row(name, function, target):
            ours, theirs = best_times(function, by_pygame, repeats=25)
            ratio = ours / theirs
            cells = report.at_most(ratio, target) if target else (format_ratio(ratio), "")
            report.row(name, format_duration(ours / PAIRS), format_duration(theirs / PAIRS), *cells)

        report.table("A pair of 64 px sprites", "pixcol", "pygame-ce", "ratio", "target")
        for name, function in batched_calls(report, tester, masks, offsets).items():
            row(name, function, 4)
        row("blocking", lambda: [tester.overlap_area(a, b, at) for at in points], 150)
        row("blocking, headless", lambda: [headless.overlap_area(a, b, at) for at in points], None)
    report.finish()


if __name__ == "__main__":
    main()
