"""`Mask.polygon`, compared with testing each pixel's centre in exact arithmetic."""

from fractions import Fraction

import model
import numpy as np
import pygame
import pytest

from pixcol import Level, Mask


def inside(columns, y, corners):
    """The pixels of a row whose centre has an odd number of edges crossing at or before it."""
    middle = y + Fraction(1, 2)
    edges = zip(corners, [*corners[1:], corners[0]], strict=True)
    crossings = [
        x0 + (middle - y0) * (x1 - x0) / (y1 - y0) - Fraction(1, 2)
        for (x0, y0), (x1, y1) in edges
        if (y0 <= middle) != (y1 <= middle)
    ]
    return {(x, y) for x in columns if sum(crossing <= x for crossing in crossings) % 2}


@pytest.mark.parametrize("seed", range(6))
def test_random_polygons(seed):
    halves = np.random.default_rng(seed).integers((-150, -5), (150, 7), (3 + seed, 2))
    corners = [(Fraction(x, 2), Fraction(y, 2)) for x, y in halves.tolist()]
    expected = {at for y in range(-3, 4) for at in inside(range(-76, 76), y, corners)}
    assert model.points(Mask.polygon(halves / 2)) == expected != set()


def test_polygons_that_share_an_edge_fit_together():
    for a, b, c, d in np.random.default_rng(0).uniform(0, 9, (50, 4)).round(1):
        top, bottom = (10 + a, b), (70 + c, 30 + d)
        left = Mask.polygon([(0, b), top, bottom, (0, 30 + d)])
        right = Mask.polygon([top, (99, b), (99, 30 + d), bottom])
        assert not left.overlaps(right)
        assert left.union(right) == Mask.polygon([(0, b), (99, b), (99, 30 + d), (0, 30 + d)])


def test_an_origin_replaces_the_coordinates_of_the_corners():
    square = [(5, 5), (9, 5), (9, 9), (5, 9)]
    assert Mask.polygon(square, origin="center") == Mask.box(4, 4, origin="center")


@pytest.mark.parametrize(
    ("points", "error", "words"),
    [
        (5, TypeError, "points must be a list"),
        ([1, 2, 3], TypeError, "each of points must be a pair"),
        ([(0, 0), (1, 1)], ValueError, "at least 3 corners, not 2"),
        ([(0, 0), (1, 1), (np.nan, 0)], ValueError, "must be finite"),
        ([(0, 0), (1, 1), (1e7, 0)], ValueError, "the polygon is 10000000x1"),
    ],
)
def test_bad_points(points, error, words):
    with pytest.raises(error, match=words):
        Mask.polygon(points)


def test_a_rect_is_a_box_at_its_own_coordinates():
    assert Mask(pygame.Rect(3, -2, 70, 5)) == Mask.box(70, 5).shift((3, -2))
    assert Mask(pygame.Rect(3, -2, 70, 5), origin="midbottom") == Mask.box(70, 5, origin=(35, 5))
    assert Mask(pygame.Rect(3, 3, -2, -2)) == Mask.box(2, 2).shift((1, 1))
    assert Mask(pygame.FRect(0.75, 0.25, 2, 2)).bounds() == (1, 0, 2, 2)
    assert Mask(pygame.Rect(3, 3, 0, 2)).count() == 0
    assert Level(Mask.box(9, 9)).erase(pygame.Rect(7, 1, 5, 2)) == (7, 1, 2, 2)
