"""Time each row of docs/pygame.md, and each sprite call, against pygame-ce at four sizes.

Each row is a pair of statements, so the times include calling from Python. Where pixcol returns a
new mask, pygame-ce copies its mask and edits the copy. Sprites are concave blobs, placed so that
some pairs overlap and some only come near.
"""

import timeit
from statistics import geometric_mean

import numpy as np
import scenes
from harness import Report, best_times, check_equal, format_duration, format_ratio, pygame

import pixcol
import pixcol.pygame
from pixcol import Mask

SIZES = 16, 32, 256, 1024
NOISE = 0.9  # A ratio from here to 1 counts as a tie.
ROUND_SECONDS = 0.002

# The names in these statements are those that `inputs` returns.
MASK_ROWS = {
    "`Mask(size, fill)`": ("Mask.box(n, n)", "PygameMask((n, n), fill=True)"),
    "`from_surface`": ("Mask(image, threshold=90)", "from_surface(image, 90)"),
    "`from_surface`, colour key": ("Mask(keyed)", "from_surface(keyed)"),
    "`from_threshold`": (
        "Mask.from_color(keyed, (200, 90, 0), tolerance=9)",
        "from_threshold(keyed, (200, 90, 0), (10, 10, 10, 255))",
    ),
    "`from_threshold`, two surfaces": (
        "Mask.from_color(keyed, flipped, tolerance=9)",
        "from_threshold(keyed, 0, (10, 10, 10, 255), flipped)",
    ),
    "`get_size`": ("m.width, m.height", "p.get_size()"),
    "`get_rect`": ("Rect(0, 0, m.width, m.height)", "p.get_rect()"),
    "`get_at`": ("point in m", "p.get_at(point)"),
    "`set_at`": ("m.union(dot, point)", "p.copy().set_at(point)"),
    "`overlap`, for a point": (
        "for at in offsets: m.overlap_point(o, at)",
        "for at in offsets: p.overlap(q, at)",
    ),
    "`overlap`, for a bool": (
        "for at in offsets: m.overlaps(o, at)",
        "for at in offsets: p.overlap(q, at)",
    ),
    "`overlap_area`": (
        "for at in offsets: m.overlap_area(o, at)",
        "for at in offsets: p.overlap_area(q, at)",
    ),
    "`overlap_mask`": (
        "for at in offsets: m.overlap_mask(o, at)",
        "for at in offsets: p.overlap_mask(q, at)",
    ),
    "`fill`": ("Mask.box(m.width, m.height)", "p.copy().fill()"),
    "`clear`": ("m.difference(m)", "p.copy().clear()"),
    "`invert`": ("m.invert()", "p.copy().invert()"),
    "`scale`": ("m.scale(1.5)", "p.scale((3 * n // 2, 3 * n // 2))"),
    "`draw`": (
        "for at in offsets: m.union(o, at)",
        "for at in offsets: p.copy().draw(q, at)",
    ),
    "`erase`": (
        "for at in offsets: m.difference(o, at)",
        "for at in offsets: p.copy().erase(q, at)",
    ),
    "`count`": ("m.count()", "p.count()"),
    "`centroid`": ("m.centroid()", "p.centroid()"),
    "`angle`": ("m.orientation()", "p.angle()"),
    "`outline`": ("piece.outline()", "pygame_piece.outline()"),
    "`convolve`": ("minkowski_difference(m, small)", "p.convolve(pygame_small)"),
    "`connected_component`": ("max(m.components(), key=Mask.count)", "p.connected_component()"),
    "`connected_component(p)`": (
        "next(piece for piece in m.components() if point in piece)",
        "p.connected_component(point)",
    ),
    "`connected_components`": (
        "[piece for piece in m.components() if piece.count() >= 2]",
        "p.connected_components(2)",
    ),
    "`get_bounding_rects`": (
        "[piece.bounds() for piece in m.components()]",
        "p.get_bounding_rects()",
    ),
    "`to_surface`": ("m.to_surface('red')", "p.to_surface(setcolor='red', unsetcolor=0)"),
    "blitting that surface": ("screen.blit(drawn)", "screen.blit(pygame_drawn)"),
    "`crop`, against `draw` on a new mask": (
        "m.crop((3, 3, n // 2, n // 2))",
        "PygameMask((n // 2, n // 2)).draw(p, (-3, -3))",
    ),
    "`flip`, against `transform.flip` and `from_surface`": (
        "m.flip(x=True)",
        "from_surface(flip(image, True, False))",
    ),
    "`rotate`, against `transform.rotate` and `from_surface`": (
        "m.rotate(25)",
        "from_surface(rotate(image, 25))",
    ),
}

# `ours` are sprites that hold a pixcol mask, `theirs` a pygame mask, and `plain` only an image.
HOLDERS = {"ours": "pixcol masks", "theirs": "pygame masks", "plain": "images"}
SPRITE_ROWS = {
    "`collide`": (
        "for at in offsets: collide(m, (0, 0), o, at)",
        "for at in offsets: p.overlap(q, at)",
    ),
    **{
        f"`collide_mask`, {holds}": (
            f"for other in {kind}[1:]: collide_mask({kind}[0], other)",
            f"for other in {peer}[1:]: pygame_collide_mask({peer}[0], other)",
        )
        for kind, holds in HOLDERS.items()
        for peer in ["plain" if kind == "plain" else "theirs"]
    },
    **{
        f"`groupcollide`, {count}x{21 - count - (count > 1)}, {holds}": (
            f"groupcollide(*groups['{kind}', {count}], False, False)",
            f"pygame_groupcollide(*groups['{peer}', {count}], False, False, pygame_collide_mask)",
        )
        for count in (1, 10)
        for kind, holds in HOLDERS.items()
        for peer in ["plain" if kind == "plain" else "theirs"]
    },
    "`colliding_pairs`, 10x10": (
        "colliding_pairs(m, places[:10], o, places[10:])",
        "pygame_pairs(p, rects[:10], q, rects[10:])",
    ),
    "`collide_swept`": (
        "for start, end in moves: collide_swept(m, start, end, o, (0, 0), (0, 0))",
        "for start, end in moves: pygame_first_hit(p, start, end, q, rect_at_zero)",
    ),
    "`first_hits`, one bullet and 20 targets": (
        "for start, end in shots: first_hits(small, start, end, o, places)",
        "for start, end in shots: pygame_first_hit(pygame_small, start, end, q, rects)",
    ),
}


def pygame_pairs(mask_a, rects_a, mask_b, rects_b):
    return [
        (i, j)
        for i, rect in enumerate(rects_a)
        for j in rect.collidelistall(rects_b)
        if mask_a.overlap(mask_b, (rects_b[j].x - rect.x, rects_b[j].y - rect.y))
    ]


def pygame_first_hit(mask, start, end, target_mask, rects):
    """Step along the line, and test only the targets that are near it. True if one is hit."""
    size = mask.get_size()
    near = pygame.Rect(start, size).union((end, size)).collidelistall(rects)
    if near:
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        steps = max(abs(dx), abs(dy), 1)
        for step in range(steps + 1):
            at_x, at_y = x + dx * step // steps, y + dy * step // steps
            for index in near:
                if mask.overlap(target_mask, (rects[index].x - at_x, rects[index].y - at_y)):
                    return True
    return False


def image_of(shape, background):
    """A surface in the display's format that is orange where `shape` is true."""
    surface = pygame.Surface(shape.shape[::-1], pygame.SRCALPHA if len(background) == 4 else 0, 32)
    return Mask(shape).to_pygame().to_surface(surface, setcolor=(200, 90, 0), unsetcolor=background)


def sprites_at(places, image, mask=None):
    sprites = [pygame.sprite.Sprite() for _ in places]
    for sprite, place in zip(sprites, places, strict=True):
        sprite.image, sprite.rect = image, image.get_rect(topleft=place)
        if mask:
            sprite.mask = mask
    return sprites


def inputs(rng, n):
    """Return the names that the statements use, for sprites of `n` pixels."""

    def points(count, low, high):
        return [tuple(point) for point in rng.integers(low, high, (count, 2)).tolist()]

    def lines(starts, reach):
        deltas = points(len(starts), -reach, reach + 1)
        return [((x, y), (x + dx, y + dy)) for (x, y), (dx, dy) in zip(starts, deltas, strict=True)]

    shape = scenes.blob(rng, n)
    m, o, small = Mask(shape), Mask(scenes.blob(rng, n)), Mask.disc(8)
    image, keyed = image_of(shape, (0, 0, 0, 0)), image_of(shape, (255, 0, 255))
    keyed.set_colorkey((255, 0, 255))
    p, offsets, places = m.to_pygame(), points(20, -n, n), points(21, 0, 6 * n)
    piece = max(m.components(), key=Mask.count)  # A blob's first piece may be a speck.
    masks = {"ours": m, "theirs": p, "plain": None}
    crowds = {kind: sprites_at(places, image, mask) for kind, mask in masks.items()}
    return {
        **vars(pixcol),
        **{kind: sprites_at([(0, 0), *offsets], image, mask) for kind, mask in masks.items()},
        "groups": {
            (kind, count): [*map(pygame.sprite.Group, (crowd[:count], crowd[count:][:others]))]
            for kind, crowd in crowds.items()
            for count, others in ((1, 20), (10, 10))
        },
        "n": n,
        "m": m,
        "o": o,
        "piece": piece,
        "pygame_piece": piece.to_pygame(),
        "small": small,
        "dot": Mask.box(1, 1),
        "p": p,
        "q": o.to_pygame(),
        "pygame_small": small.to_pygame(),
        "image": image,
        "keyed": keyed,
        "flipped": pygame.transform.flip(keyed, True, False),
        "screen": pygame.Surface((n, n), depth=32),
        "drawn": m.to_surface("red"),
        "pygame_drawn": p.to_surface(setcolor="red", unsetcolor=0),
        "point": tuple(rng.choice(np.argwhere(shape))[::-1].tolist()),
        "offsets": offsets,
        "places": places[:20],
        "rects": [pygame.Rect(place, (n, n)) for place in places[:20]],
        "rect_at_zero": [pygame.Rect(0, 0, n, n)],
        "moves": lines(points(20, -2 * n, 2 * n), 16),
        "shots": lines(points(20, 0, 7 * n), 32),
        "Rect": pygame.Rect,
        "PygameMask": pygame.Mask,
        **{name: getattr(pygame.mask, name) for name in ("from_surface", "from_threshold")},
        **{name: getattr(pygame.transform, name) for name in ("flip", "rotate")},
        **{name: getattr(pixcol.pygame, name) for name in ("collide_mask", "groupcollide")},
        "pygame_collide_mask": pygame.sprite.collide_mask,
        "pygame_groupcollide": pygame.sprite.groupcollide,
        "pygame_pairs": pygame_pairs,
        "pygame_first_hit": pygame_first_hit,
    }


def check_answers(names):
    """Check the rows whose inputs or statements tests/test_pygame.py does not cover."""
    for name, statements in (MASK_ROWS | SPRITE_ROWS).items():
        results = (eval(statement, names) for statement in statements)
        if name.startswith("`from_"):
            check_equal(name, *map(Mask, results))
        elif name.startswith("`colliding_pairs"):
            check_equal(name, *map(np.ravel, results))
        elif name.startswith("`groupcollide"):
            pairs = ([(*a.rect, *b.rect) for a in hits for b in hits[a]] for hits in results)
            check_equal(name, *pairs)


def time_statements(names, *statements):
    """Return the best time in seconds of each statement."""
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    counts = [max(1, round(ROUND_SECONDS / min(timer.repeat(2, 1)))) for timer in timers]
    rounds = [
        lambda t=timer, n=count: t.timeit(n) for timer, count in zip(timers, counts, strict=True)
    ]
    return np.divide(best_times(*rounds, repeats=7), counts)


def speed_ups(report, heading, rows, by_size):
    """Print a table of pygame-ce's time over pixcol's, and return those ratios."""
    report.table(heading, *(f"{n} px" for n in SIZES))
    ratios = []
    for name, statements in rows.items():
        times = [time_statements(names, *statements) for names in by_size]
        row = [theirs / ours for ours, theirs in times]
        report.missed += sum(ratio < NOISE for ratio in row)
        report.row(
            name, *(format_ratio(ratio) + (" MISSED" if ratio < NOISE else "") for ratio in row)
        )
        ratios += row
    return ratios


def conversions(report, by_size):
    report.table("Time over that of `pygame.Mask.copy`", *(f"{n} px" for n in SIZES), "Target")
    for statement in ("Mask(p)", "m.to_pygame()"):
        ratios = [np.divide(*time_statements(names, statement, "p.copy()")) for names in by_size]
        report.row(f"`{statement}`", *map(format_ratio, ratios), report.at_most(max(ratios), 5)[1])


def long_shots(report):
    """Shots across the whole area, among targets whose density is the same for every count."""

    def call(count):
        side = round(100 * count**0.5)
        starts, ends, places = report.rng.integers(0, side, (3, count, 2))
        bullet, target = Mask.disc(4), Mask(scenes.blob(report.rng, 32))
        return lambda: pixcol.first_hits(bullet, starts, ends, target, places)

    report.table("Ten times the sprites", "Time", "Time with a tenth", "Ratio", "Target")
    for count in (10_000, 100_000):
        many, few = best_times(call(count), call(count // 10), repeats=3)
        report.row(
            f"`first_hits`, {count:,} long shots and as many targets",
            *map(format_duration, (many, few)),
            *report.at_most(many / few, 20),
        )


def main():
    report = Report(__doc__)
    by_size = [inputs(report.rng, n) for n in SIZES]
    for names in by_size:
        check_answers(names)
    ratios = speed_ups(report, "Speed-up over `pygame.mask`", MASK_ROWS, by_size)
    ratios += speed_ups(report, "Speed-up for sprites", SPRITE_ROWS, by_size)
    report.table("All of those", "Speed-up", "Target")
    report.row("Geometric mean", *report.at_least(geometric_mean(ratios), 2))
    conversions(report, by_size)
    long_shots(report)
    report.finish()


if __name__ == "__main__":
    main()
