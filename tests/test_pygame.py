"""Compares pixcol with pygame-ce, for each row of the table in docs/pygame.md."""

import re
import runpy
from pathlib import Path

import draws
import model
import numpy as np
import pygame
import pytest

import pixcol.pygame
from pixcol import Mask, minkowski_difference

ROOT = Path(__file__).parents[1]


def rgba(seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (9, 70, 4), np.uint8)
    return pygame.image.frombytes(pixels.tobytes(), (70, 9), "RGBA")


def changed(theirs, change):
    change(copy := theirs.copy())
    return Mask(copy)


def as_sets(masks):
    return {frozenset(model.points(Mask(mask))) for mask in masks}


def same_axis(ours, theirs):
    return abs((ours - theirs + 90) % 180 - 90) < 0.1


# pygame truncates the centroid before it measures an angle, so this shape's is a whole number.
PLANK = Mask.box(91, 9, origin="center").rotate(10, pivot=(0.5, 0.5))
AT = (3, -2)
# Each function takes pixcol's masks a and b, and the same masks in pygame as p and q. It returns
# pixcol's result and pygame's, which must be equal.
ROWS = {
    "Mask": lambda a, b, p, q: (Mask.box(3, 2), Mask(pygame.Mask((3, 2), fill=True))),
    "from_surface": lambda a, b, p, q: (
        Mask(rgba(0), threshold=90),
        Mask(pygame.mask.from_surface(rgba(0), 90)),
    ),
    "from_threshold": lambda a, b, p, q: (
        [Mask.from_color(rgba(0), other, tolerance=99) for other in ((90, 9, 200), rgba(1))],
        [
            Mask(pygame.mask.from_threshold(rgba(0), (90, 9, 200), (100, 100, 100, 255), *other))
            for other in ([], [rgba(1)])
        ],
    ),
    "copy": lambda a, b, p, q: (a, Mask(p.copy())),
    "get_size": lambda a, b, p, q: ((a.width, a.height), p.get_size()),
    "get_rect": lambda a, b, p, q: (pygame.Rect(0, 0, a.width, a.height), p.get_rect()),
    "get_at": lambda a, b, p, q: (
        [(x, 1) in a for x in range(9)],
        [p.get_at((x, 1)) for x in range(9)],
    ),
    "set_at": lambda a, b, p, q: (
        [a.union([[1]], (2, 1)), a.difference([[1]], (2, 1))],
        [changed(p, lambda m, v=value: m.set_at((2, 1), v)) for value in (1, 0)],
    ),
    "overlap": lambda a, b, p, q: (
        a.overlap_point(b, AT) is None or a.overlap_point(b, AT)[1] <= p.overlap(q, AT)[1],
        a.overlaps(b, AT) == bool(p.overlap(q, AT)),
    ),
    "overlap_area": lambda a, b, p, q: (a.overlap_area(b, AT), p.overlap_area(q, AT)),
    "overlap_mask": lambda a, b, p, q: (a.overlap_mask(b, AT), Mask(p.overlap_mask(q, AT))),
    "fill": lambda a, b, p, q: (Mask.box(a.width, a.height), changed(p, pygame.Mask.fill)),
    "clear": lambda a, b, p, q: (a.difference(a), changed(p, pygame.Mask.clear)),
    "invert": lambda a, b, p, q: (a.invert(), changed(p, pygame.Mask.invert)),
    "scale": lambda a, b, p, q: (a.scale((2, 3)), Mask(p.scale((2 * a.width, 3 * a.height)))),
    "draw": lambda a, b, p, q: (
        a.union(b, AT).crop((0, 0, a.width, a.height)),
        changed(p, lambda m: m.draw(q, AT)),
    ),
    "erase": lambda a, b, p, q: (a.difference(b, AT), changed(p, lambda m: m.erase(q, AT))),
    "count": lambda a, b, p, q: (a.count(), p.count()),
    "centroid": lambda a, b, p, q: (tuple(map(int, a.centroid())), p.centroid()),
    "angle": lambda a, b, p, q: (same_axis(PLANK.orientation(), PLANK.to_pygame().angle()), True),
    "outline": lambda a, b, p, q: (set(a.outline()), set(p.outline())),
    "convolve": lambda a, b, p, q: (
        Mask(minkowski_difference(a, b), origin=(0, 0)),
        Mask(p.convolve(q)),
    ),
    "connected_component": lambda a, b, p, q: (
        max(a.components(), key=Mask.count).count(),
        p.connected_component().count(),
    ),
    "connected_components": lambda a, b, p, q: (
        as_sets(a.components()),
        as_sets(p.connected_components()),
    ),
    "get_bounding_rects": lambda a, b, p, q: (
        sorted(piece.bounds() for piece in a.components()),
        sorted(map(tuple, p.get_bounding_rects())),
    ),
    "to_surface": lambda a, b, p, q: (
        pygame.image.tobytes(a.to_surface("red"), "RGBA"),
        pygame.image.tobytes(p.to_surface(setcolor="red", unsetcolor=(0, 0, 0, 0)), "RGBA"),
    ),
}


def test_the_table_has_all_of_pygame_mask():
    theirs = {name for name in [*dir(pygame.mask), *dir(pygame.Mask)] if not name.startswith("_")}
    table = set(
        re.findall(
            r"^\| `(?:m\.)?(\w+)\(",
            (ROOT / "docs/pygame.md").read_text().partition("## pygame.mask")[2],
            re.M,
        )
    )
    assert table == set(ROWS) == theirs - {"MaskType"}


@pytest.mark.parametrize("name", ROWS)
def test_a_row(name):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        a, b = (
            Mask(rng.random(rng.integers(9, 80, 2)) < rng.choice([0.1, 0.45, 0.8])) for _ in "ab"
        )
        ours, theirs = ROWS[name](a, b, a.to_pygame(), b.to_pygame())
        assert ours == theirs


def groups(seed, kind):
    rng, made = np.random.default_rng(seed), [pygame.sprite.Group(), pygame.sprite.Group()]
    for number in range(80):
        sprite, mask = pygame.sprite.Sprite(made[number % 2]), draws.collider(rng, 20)
        sprite.number, sprite.image = number, mask.to_surface()
        sprite.rect = sprite.image.get_rect(topleft=rng.integers(-40, 40, 2).tolist())
        if kind == "mixed" and number % 3:
            sprite.mask = mask if number % 3 == 1 else mask.to_pygame()
    return made


@pytest.mark.parametrize("kills", [(False, False), (True, False), (False, True), (True, True)])
@pytest.mark.parametrize("one_group", [False, True])
def test_groupcollide_returns_and_kills_what_pygames_does(kills, one_group):
    def outcome(kind, collide):
        first, second = groups(3, kind)
        collisions = collide(first, first if one_group else second, *kills)
        pairs = [(a.number, [b.number for b in others]) for a, others in collisions.items()]
        return pairs, [sprite.number for sprite in (*first, *second)]

    def by(callback):
        return lambda *arguments: pygame.sprite.groupcollide(*arguments, callback)

    expected = outcome("images", by(pygame.sprite.collide_mask))
    assert len(expected[0]) > 5
    assert outcome("mixed", pixcol.pygame.groupcollide) == expected
    assert outcome("mixed", by(pixcol.pygame.collide_mask)) == expected


@pytest.mark.parametrize("count", [5, 60])
@pytest.mark.parametrize("seed", range(4))
def test_groupcollide_agrees_with_pygame_on_float_rects(seed, count):
    rng = np.random.default_rng(seed)

    def sprite():
        new, size = pygame.sprite.Sprite(), rng.integers(0, 6, 2).tolist()
        corner = (rng.integers(-count, count, 2) / rng.choice([4, 10, count])).tolist()
        new.rect = (pygame.FRect if rng.random() < 0.8 else pygame.Rect)(corner, size)
        new.mask = Mask(rng.random(size[::-1]) < 0.7).to_pygame()
        return new

    a, b = (pygame.sprite.Group(sprite() for _ in range(count)) for _ in range(2))
    expected = pygame.sprite.groupcollide(a, b, False, False, pygame.sprite.collide_mask)
    assert pixcol.pygame.groupcollide(a, b, False, False) == expected != {}


def test_the_example_game_runs_without_a_window():
    example = runpy.run_path(ROOT / "examples/grenades.py")
    game, screen = example["Game"](), pygame.Surface(example["SIZE"])
    ground = game.level.to_mask().count()
    for frame in range(900):
        if frame % 15 == 0:
            game.throw((100 + frame // 3, 20))
        game.update()
        assert not any(body.field.blocked(body.position) for body in game.crates())
        assert not any(game.level.field(b.collider).blocked(b.position) for b in game.world.bodies)
    game.draw(screen)
    assert game.level.to_mask().count() < ground - 500
    assert game.score > 0
    assert len(np.unique(pygame.surfarray.array2d(screen))) >= 4


def test_a_blast_in_the_example_game_throws_a_crate_into_the_water():
    game = runpy.run_path(ROOT / "examples/grenades.py")["Game"]()
    crate = game.crates()[-1]
    game.throw((0, 0))
    (grenade,) = game.grenades
    grenade.body.position, grenade.fuse = np.subtract(crate.position, (12, 3)), 1
    for _ in range(120):
        game.update()
    assert (crate.world, game.score) == (None, 5)


@pytest.mark.parametrize("camera", [(-30, 500), pygame.Rect(-30, 500, 9, 9)])
def test_the_debug_overlay_shows_each_thing_where_the_camera_sees_it(camera):
    def at(x, y=500):
        return Mask.box(4, 4).shift((x, y))

    level = pixcol.Level(at(-32), one_way=at(-20), sensors={"lava": at(-10)})
    world, shape = pixcol.World(level), Mask.box(4, 4, origin=(2, 0))
    world.add(pixcol.Solid(Mask.box(9000, 4), (-5000, 510)))
    world.add(pixcol.Solid(shape, (32, 500), enabled=False))
    world.add(pixcol.Area(shape, (2, 500)))
    pixcol.Body(world.field(shape), (12, 500))
    pixcol.Body(world.field(shape), (22, 506), pushable=True)
    screen = pygame.Surface((70, 20))
    pixcol.pygame.draw_debug(screen, world, camera)
    drawn = pygame.surfarray.array2d(screen).T & 0xFFFFFF
    things = [(0, 0, 2, 4), (10, 0, 4, 4), (20, 0, 4, 4), (30, 0, 4, 4), (40, 0, 4, 4)]
    things += [(50, 6, 4, 3), (50, 9, 4, 1), (0, 10, 70, 4)]
    assert {Mask(drawn == color).bounds() for color in np.unique(drawn)[1:]} == set(things)
    assert drawn[9, 50] == 0xFF1E1E
