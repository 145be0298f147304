"""Random fields for the tests of searches, and a plain Dijkstra to compare the searches with."""

import heapq
import math

import draws
import numpy as np
from model import DIRECTIONS, add

from pixcol import Level, Mask, Solid, World
from pixcol._base.rects import box_of, clip, grow, join, moved

SIDES = "left", "top", "right", "bottom"
MOVES = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]  # topmost, then leftmost first


def obstacles(rng, width, height):
    """A boolean array of noise, blocks or thin walls, with room to move between them."""
    if rng.random() < 0.4:
        solid = np.zeros((height, width), bool)
        for _ in range(rng.integers(1, 16)):
            x, y, length = rng.integers((width, height, 2 * max(width, height)))
            across, down = (length, 0) if rng.random() < 0.5 else (0, length)
            top, left = max(y - down, 0), max(x - across, 0)
            solid[top : y + down // 2 + 1, left : x + across // 2 + 1] = True
        return solid & (rng.random(solid.shape) < rng.choice([0.9, 0.99, 1]))
    grain = rng.choice([1, 2, 5, 13])
    coarse = rng.random((height // grain + 1, width // grain + 1))
    solid = coarse < rng.choice([0.01, 0.05, 0.15, 0.35])
    return solid.repeat(grain, 0).repeat(grain, 1)[:height, :width]


def field(rng, max_side):
    """A field of any kind: bitmap or tiles, with or without walls, platforms, solids and a down."""
    columns, rows = rng.integers(1, max_side // 4 + 1, 2)
    origin, size = rng.integers(-20, 20, 2), (4 * columns, 4 * rows)
    walls = rng.random(4) < rng.choice([0, 0.5, 1])
    options = {"outside": {side: "solid" for side, wall in zip(SIDES, walls, strict=True) if wall}}
    if rng.random() < 0.5:
        options["one_way"] = Mask(obstacles(rng, *size), origin=origin + rng.integers(-3, 4, 2))
    pixels = obstacles(rng, *size)
    if rng.random() < 0.3:
        cells = pixels.reshape(rows, 4, columns, 4).swapaxes(1, 2).reshape(-1, 4, 4)
        tiles, grid = np.unique(cells, axis=0, return_inverse=True)
        place = Level.from_tiles(grid.reshape(rows, columns), [*tiles], origin=origin, **options)
    else:
        place = Level(Mask(pixels, origin=origin), **options)
    if rng.random() < 0.3:
        place = World(place)
        for position in draws.positions(rng, place.level, 4):
            place.add(Solid(draws.collider(rng, 12), position, one_way=rng.random() < 0.4))
    down = [*DIRECTIONS, None][rng.integers(5)]
    return place.field(draws.collider(rng, rng.choice([1, 2, 4])), down=down)


def region_of(mask):
    return -mask.origin[0], -mask.origin[1], mask.width, mask.height


def some_region(rng, field):
    """A region to search in, and the `region` argument that must give the same answers.

    The argument is None for a region that has the level and its solids, with room to spare. The
    answers are then the same only for a search that `inside_level` does not confine.
    """
    whole = grow(region_of(field.level), 4)
    if rng.random() < 0.5:
        part = tuple((whole + rng.integers(0, 9, 4) * (1, 1, -1, -1)).tolist())
        return part, part
    solids = field._world.solids if field._world else []
    return grow(join(whole, *(box_of(solid.mask, solid.position) for solid in solids)), 10), None


def inside_level(field, ends):
    """The (left, top, right, bottom) positions, inclusive, of a way that stays in the level.

    None if the collider is wholly outside the level at one of `ends`.
    """
    level, shape = field.level, field.collider.bounds()
    x, y, width, height = box = join(region_of(level), region_of(level.to_mask(layer="one_way")))
    if not all(clip(box, moved(shape, end)) for end in ends):
        return None
    first = x - shape[0], y - shape[1]
    last = first[0] + width - shape[2], first[1] + height - shape[3]
    return *np.min([first, *ends], axis=0).tolist(), *np.max([last, *ends], axis=0).tolist()


def never_outwards(moves, inside):
    """Leave out each move that takes a position further from `inside` along either axis."""

    def out(position):
        return [max(inside[i] - position[i], position[i] - inside[i + 2], 0) for i in (0, 1)]

    def allowed(at, to):
        return all(after <= before for before, after in zip(out(at), out(to), strict=True))

    return {at: [to for to in targets if allowed(at, to)] for at, targets in moves.items()}


def sample(rng, items, count):
    return [items[i] for i in rng.integers(len(items), size=count)]


def positions_in(region):
    left, top, width, height = region
    return [(x, y) for y in range(top, top + height) for x in range(left, left + width)]


def moves_in(field, region):
    """For each free position of the region, the positions that are one move away.

    A diagonal move cuts no corner: both orders of its two steps must be allowed.
    """
    free = {position for position in positions_in(region) if not field.blocked(position)}
    # For each step, the positions from which it can be taken.
    steps = {
        step: {at for at in free if add(at, step) in free and field.can_step(at, step)}
        for step in DIRECTIONS
    }

    def then(first, second):
        return {at for at in steps[first] if add(at, first) in steps[second]}

    diagonals = {(x, y): then((x, 0), (0, y)) & then((0, y), (x, 0)) for x, y in MOVES if x and y}
    allowed = steps | diagonals
    return {at: [add(at, move) for move in MOVES if at in allowed[move]] for at in sorted(free)}


def reversed_moves(moves):
    sources = {position: [] for position in moves}
    for position, targets in moves.items():
        for target in targets:
            sources[target].append(position)
    return sources


def dijkstra(moves, sources):
    """The distance from the nearest of `sources` to each position that can be reached."""
    distances, queue = {}, sorted((0, source) for source in sources if source in moves)
    while queue:
        distance, position = heapq.heappop(queue)
        if position not in distances:
            distances[position] = distance
            for target in moves[position]:
                if target not in distances:
                    heapq.heappush(queue, (distance + math.dist(position, target), target))
    return distances
