"""`Field.nearest_free` and `Field.surface_normal`."""

import math

import draws
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixcol import Level, Mask

Y, X = np.mgrid[-110:110, -110:110]
BALLS = [Mask.box(1, 1), Mask.disc(5, origin=(2, 2))]


@given(draws.masks(), draws.colliders(), draws.outsides, st.integers(0, 40), draws.rngs)
def test_nearest_free_matches_an_exhaustive_search(solid, collider, outside, within, rng):
    field = Level(solid, outside=outside).field(collider)
    dy, dx = np.mgrid[-within : within + 1, -within : within + 1].reshape(2, -1)
    order = np.lexsort((dx, dy, dx * dx + dy * dy))
    offsets = np.stack([dx, dy], axis=1)[order][(dx * dx + dy * dy)[order] <= within**2]
    for at in draws.positions(rng, solid, 10):
        free = (at + offsets)[~field.blocked_many(at + offsets)]
        assert field.nearest_free(at, within=within) == (tuple(free[0]) if len(free) else None)


def degrees_off(normal, truth):
    """The angle between a unit normal and the true direction, in degrees."""
    assert math.isclose(math.hypot(*normal), 1)
    return math.degrees(math.acos(min(1, np.dot(normal, truth) / math.hypot(*truth))))


@pytest.mark.parametrize("collider", [*BALLS, Mask.box(8, 8)])
def test_normals_of_straight_slopes(collider):
    for angle in np.radians([*np.arange(0, 360, 3.7), 0.5, 89.5, 45, 90]):
        out = np.array([np.cos(angle), np.sin(angle)])
        field = Level(Mask(X * out[0] + Y * out[1] < 0.3, origin=(110, 110))).field(collider)
        along = np.arange(-60, 60, 2)[:, None] * (out[1], -out[0])
        for at in field.sweep_many(along + 20 * out, along - 20 * out).position:
            assert degrees_off(field.surface_normal(at), out) < 10


@pytest.mark.parametrize("collider", BALLS)
@pytest.mark.parametrize("radius", [8, 16, 40, 100])
def test_normals_of_round_craters(collider, radius):
    field = Level(Mask(radius**2 < X * X + Y * Y, origin=(110, 110))).field(collider)
    angles = np.arange(0, 6.3, 0.02)
    for at in field.sweep_many(
        (0, 0), 108 * np.stack([np.cos(angles), np.sin(angles)], 1)
    ).position:
        assert degrees_off(field.surface_normal(at), -at) < 10


def test_there_is_no_normal_without_a_surface_in_range():
    field = Level(Mask.box(30, 30)).field([[1]])
    assert field.surface_normal((-9, 0)) is field.surface_normal((15, 15)) is None
    assert field.surface_normal((-9, 15), radius=9) == (-1, 0)
