"""`sweep_many` has its own SIMD algorithm for 64 sweeps at a time, which must match `sweep`."""

import draws
import model
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pixcol
from pixcol import Level, Mask

POINT = Mask.box(1, 1)
ATTRIBUTES = "position", "hit", "normal", "blocked_at", "steps", "start_blocked"
FLIPS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def column(sweeps, name):
    array = getattr(sweeps, name)
    return array.tolist() if array.ndim == 1 else list(zip(*array.T.tolist(), strict=True))


def assert_matches_single_sweeps(field, starts, ends):
    """Check `sweep_many` against one `sweep` for each row, and return its result."""
    many = field.sweep_many(starts, ends)
    pairs = zip(*(side.tolist() for side in np.broadcast_arrays(starts, ends)), strict=True)
    singles = [field.sweep(*pair) for pair in pairs]
    for name in ATTRIBUTES:
        assert column(many, name) == [getattr(one, name) for one in singles]
    return many


@given(draws.masks(), draws.colliders(), draws.outsides, draws.rngs)
def test_batches_match_single_sweeps_on_any_level(solid, collider, outside, rng):
    field = Level(solid, outside=outside, **draws.layers(rng, solid)).field(collider)
    starts = np.array(draws.positions(rng, solid, 200))
    max_delta = rng.choice([0, 3, 15, 17, 60, 300, 16383, 16385, 10**8], (200, 2))
    assert_matches_single_sweeps(field, starts, starts + rng.integers(-max_delta, max_delta + 1))


@given(st.integers(32, 70), st.integers(32, 70), draws.rngs)
def test_batches_match_the_model(width, height, rng):
    solid = Mask(rng.random((height, width)) < 0.02, origin=(9, -4))
    starts, ends = np.reshape(draws.positions(rng, solid, 128, margin=1), (2, 64, 2)).tolist()
    many, slow = Level(solid).field(POINT).sweep_many(starts, ends), model.Field(solid, POINT)
    expected = [slow.sweep(tuple(a), tuple(b)) for a, b in zip(starts, ends, strict=True)]
    for name in ATTRIBUTES:
        assert column(many, name) == [one[name] for one in expected]


def test_every_direction_from_one_start_and_back():
    level = Level(np.random.default_rng(0).random((161, 161)) < 0.01)
    level.erase(POINT, (80, 80))
    everywhere = np.argwhere(np.ones((161, 161)))
    assert (
        0.2
        < assert_matches_single_sweeps(level.field(POINT), (80, 80), everywhere).hit.mean()
        < 0.8
    )
    assert_matches_single_sweeps(level.field(POINT), everywhere, (80, 80))


@pytest.mark.parametrize(
    "size",
    [(0, 900), (900, 0), (333, 333), (512, 256), (699, 700), (16383, 1), (2, 16383), (16381, 257)],
)
@pytest.mark.parametrize("flip", FLIPS)
def test_a_line_hits_its_own_pixels_and_no_others(size, flip):
    end = np.multiply(size, flip)
    points, origin = pixcol.line((0, 0), end), 40 - np.minimum(end, 0)
    solid = np.ones(np.add(size, 81)[::-1], bool)
    solid[tuple((points + origin).T[::-1])] = False
    level = Level(Mask(solid, origin=origin))
    field, ends = level.field(POINT), np.tile(end, (64, 1))
    assert not field.sweep_many((0, 0), ends).hit.any()
    for step in [*range(len(points) - 1, len(points) - 65, -1), *range(64, 0, -1)]:
        level.draw(POINT, points[step])
        sweeps = field.sweep_many((0, 0), ends)
        assert (sweeps.steps[0], *sweeps.blocked_at[0]) == (step - 1, *points[step])


def test_far_from_the_origin():
    far = (1 << 29) - 100
    solid = Mask(np.random.default_rng(1).random((90, 90)) < 0.02, origin=(-far, far))
    starts = np.array(draws.positions(np.random.default_rng(2), solid, 192))
    starts[::7] *= -1
    assert assert_matches_single_sweeps(Level(solid).field(POINT), starts, starts[::-1]).hit.any()


@pytest.mark.parametrize("count", [70, 5000])
def test_batches_on_a_tile_field_see_each_edit(count):
    """After enough queries a tile field is cached as one bitmap, which must not go stale."""
    rng = np.random.default_rng(3)
    level = Level.from_tiles(rng.integers(-30, 2, (20, 20)), [Mask.box(8, 8), Mask.disc(8)])
    field = level.field(Mask.box(3, 3))
    starts, ends = rng.integers(-5, 165, (2, count, 2))
    for edit in [
        lambda: level.draw(Mask.disc(30), (60, 60)),
        lambda: level.erase(Mask.disc(50), (40, 40)),
        lambda: level.set_tile((10, 10), 0),
    ]:
        before = field.sweep_many(starts, ends)
        edit()
        flat = Level(level.to_mask()).field(field.collider)
        for _ in range(3):
            assert field.sweep_many(starts, ends) == flat.sweep_many(starts, ends) != before
            assert field.move_many(starts, ends // 20) == flat.move_many(starts, ends // 20)
            assert np.array_equal(field.blocked_many(starts), flat.blocked_many(starts))
