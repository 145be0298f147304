"""Collisions between sprites: `collide`, `collide_swept`, `colliding_pairs` and `first_hits`."""

from itertools import combinations, product

import draws
import model
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pixcol
from pixcol import Level, Mask, collide, collide_swept, colliding_pairs, first_hits


def random_sprites(rng, count, spread, centre=0):
    """Masks of very different sizes and proportions, some empty, and a position for each."""
    sizes = rng.choice([0, 1, 3, 4, 8, 16, 17, 70, 300], (count, 2))
    masks = [Mask(draws.pixels(rng, *size), origin=rng.integers(-9, 9, 2)) for size in sizes]
    return masks, (rng.integers(-spread, spread + 1, (count, 2)) + centre).tolist()


@given(draws.rngs, st.sampled_from([0, 40, 400]), st.sampled_from([0, 2**29 - 999, 999 - 2**29]))
def test_colliding_pairs_matches_testing_every_pair(rng, spread, centre):
    (a, at_a), (b, at_b) = (random_sprites(rng, rng.integers(40), spread, centre) for _ in "ab")
    between = product(range(len(a)), range(len(b)))
    expected = [[i, j] for i, j in between if a[i].overlaps(b[j], model.subtract(at_b[j], at_a[i]))]
    pairs = colliding_pairs(a, at_a, b, at_b)
    assert (pairs.tolist(), pairs.shape[1:], pairs.dtype) == (expected, (2,), np.int64)
    within = [
        [i, j] for i, j in combinations(range(len(a)), 2) if collide(a[i], at_a[i], a[j], at_a[j])
    ]
    assert colliding_pairs(a, at_a).tolist() == within


def test_pairs_are_right_when_cells_share_a_hash_bucket():
    rng = np.random.default_rng(0)
    sizes = [Mask.box(side, side) for side in (3, 8, 30)]
    places = rng.integers(0, 1500, (1500, 2))
    apart = np.maximum(*(np.abs(axis[:, None] - axis) for axis in places.T.astype(np.int16)))
    for box in sizes:
        near = np.argwhere(apart < box.width)
        assert np.array_equal(colliding_pairs(box, places), near[near[:, 0] < near[:, 1]])


def test_one_mask_can_stand_for_every_sprite_of_a_group():
    row = np.arange(100_000)[:, None] * (7, 0)
    assert np.array_equal(colliding_pairs(Mask.box(8, 8), row), np.arange(99_999)[:, None] + (0, 1))
    assert colliding_pairs(np.ones((2, 2)), (13, 0), Mask.box(8, 8), row).tolist() == [
        [0, 1],
        [0, 2],
    ]


@given(draws.sprites, draws.points(9), draws.sprites, draws.points(9))
def test_collide_gives_the_first_common_point(a, at_a, b, at_b):
    assert collide(a, at_a, b, at_b) == model.first(model.points(a, at_a) & model.points(b, at_b))


@given(draws.sprites, draws.sprites, draws.rngs)
def test_collide_swept_follows_the_relative_motion(a, b, rng):
    for start_a, end_a, start_b, end_b in rng.integers(-25, 26, (10, 4, 2)).tolist():
        path = model.line(model.subtract(start_a, start_b), model.subtract(end_a, end_b))
        overlapping_steps = [step for step, offset in enumerate(path) if b.overlaps(a, offset)]
        impact = collide_swept(a, start_a, end_a, b, start_b, end_b)
        assert bool(impact) == bool(overlapping_steps)
        if impact:
            assert (
                model.subtract(impact.position_a, impact.position_b)
                == path[max(overlapping_steps[0] - 1, 0)]
            )
            interpolated = np.add(start_b, impact.time * np.subtract(end_b, start_b))
            assert np.abs(impact.position_b - interpolated).max() <= 0.5
            beyond = model.subtract(impact.position_a, impact.normal)
            assert collide(a, beyond, b, impact.position_b) == impact.contact


def test_fast_sprites_cannot_pass_through_each_other():
    dot = Mask.box(1, 1)
    impact = collide_swept(dot, (-5000, 0), (5000, 0), dot, (5000, 0), (-5000, 0))
    assert (impact.position_a, impact.position_b, impact.normal) == ((-1, 0), (0, 0), (-1, 0))


@given(draws.terrains(), draws.outsides, draws.rngs)
def test_each_bullet_gets_the_first_thing_that_it_hits(solid, outside, rng):
    level, without_platforms = (
        Level(solid, outside=outside, one_way=w) for w in (solid.invert(), None)
    )
    bullets, targets = ([draws.collider(rng, max_side) for _ in range(12)] for max_side in (3, 7))
    starts, ends, places = (draws.positions(rng, solid, 12, margin=0) for _ in range(3))
    hits = first_hits(bullets, starts, ends, targets, places, level=level)
    obstacles = [Level(target.shift(at)) for target, at in zip(targets, places, strict=True)] + [
        without_platforms
    ]
    for row, (bullet, start, end) in enumerate(zip(bullets, starts, ends, strict=True)):
        sweeps = [pixcol.sweep(thing, bullet, start, end) for thing in obstacles]
        first = min(
            range(13), key=lambda n: (not sweeps[n].hit, sweeps[n].steps - sweeps[n].start_blocked)
        )
        sweep = sweeps[first]
        assert hits.target[row] == (first if sweep.hit and first < 12 else -1)
        assert all(
            np.array_equal(getattr(hits, name)[row], getattr(sweep, name))
            for name in ("position", "hit", "normal", "steps")
        )
        assert tuple(hits.contact[row]) == (
            obstacles[first].field(bullet).contact(sweep.blocked_at) or (0, 0)
        )


@pytest.mark.parametrize("seed", range(12))
def test_many_long_shots_hit_what_each_hits_alone(seed):
    """A lone shot is tested against every target near it, but many long shots search a tree."""
    rng = np.random.default_rng(seed)
    centre = (0, 2**29 - 2000, 2000 - 2**29)[seed % 3]
    targets, places = random_sprites(rng, (0, 1, 30, 30)[seed % 4], 600, centre)
    targets += [draws.collider(rng, 9) for _ in range(150 * (seed % 4 > 1))]
    places += (rng.integers(-9, 10, (len(targets) - len(places), 2)) * 40 + centre).tolist()
    targets, places = targets * 2, places * 2  # Every hit is a tie.
    bullets = [draws.collider(rng, 5) for _ in range(200)]
    starts, ends = rng.integers(-400, 401, (2, 200, 2)) + centre
    ends[:30, 0], ends[30:60, 1], ends[60:70] = starts[:30, 0], starts[30:60, 1], starts[60:70] + 9
    starts[70:80] = rng.integers(-(2**29) + 99, 2**29 - 99, (10, 2))
    level = Level(Mask.box(3, 500).shift((centre, centre))) if seed > 5 else None
    hits = first_hits(bullets, starts, ends, targets, places, level=level)
    for row, shot in enumerate(zip(bullets, starts, ends, strict=True)):
        alone = first_hits(*shot, targets, places, level=level)
        for name in ("target", "position", "normal", "steps", "contact"):
            assert getattr(hits, name)[row].tolist() == getattr(alone, name)[0].tolist()


def test_targets_without_positions_are_refused():
    dot = Mask.box(1, 1)
    for masks in dot, [dot]:
        with pytest.raises(TypeError, match="give target_positions"):
            pixcol.first_hits(dot, (0, 0), (5, 0), masks)
    assert not pixcol.first_hits(dot, [(0, 0)], [(5, 0)], []).hit.any()


def test_a_long_shot_hits_a_pixel_anywhere_on_its_line_and_no_other():
    dot = Mask.box(1, 1)
    for end in (140, 0), (0, -140), (-90, 90), (139, 1), (-47, -101):
        path = [tuple(point) for point in pixcol.line((0, 0), end).tolist()]
        for x, y in path:
            for place in (x, y), (x + 1, y), (x, y - 1):
                hits = first_hits(dot, (0, 0), [end] * 20, dot, [place])
                assert hits.hit.tolist() == [place in path] * 20


def test_bad_sprite_arguments_are_refused():
    dot = Mask.box(1, 1)
    with pytest.raises(ValueError, match="one for each of the 3 positions_a, not of 2"):
        colliding_pairs([dot, dot], np.zeros((3, 2)))
    with pytest.raises(TypeError, match=r"masks_b\[1\]"):
        colliding_pairs(dot, [], [dot, None], np.zeros((2, 2)))
    with pytest.raises(TypeError, match="both"):
        colliding_pairs(dot, [], dot)
    with pytest.raises(ValueError, match="row 1 has none"):
        first_hits([dot, Mask([[0]])], np.zeros((2, 2)), (0, 0))


def test_collide_swept_names_the_positions_that_are_too_far_apart():
    dot, far = Mask.box(1, 1), 1 << 29
    with pytest.raises(ValueError, match=r"start_a - start_b would be \(1073741824, 0\)"):
        collide_swept(dot, (far, 0), (0, 0), dot, (-far, 0), (0, 0))
    with pytest.raises(ValueError, match="end_a - end_b would be"):
        collide_swept(dot, (0, 0), (0, -far), dot, (0, 0), (0, 1))
    impact = collide_swept(dot, (0, far), (far, far), dot, (far, far), (far, far))
    assert (impact.position_a, impact.contact) == ((far - 1, far), (far, far))
