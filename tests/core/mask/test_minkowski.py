"""Minkowski sums and differences, compared with their definitions."""

import draws
import model
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixcol import Mask, minkowski_difference, minkowski_sum

small = st.integers(1, 9)


def slow_sum(a, b):
    """The Minkowski sum of two arrays: a copy of one for each set pixel of the other."""
    a, b = sorted((a, b), key=np.count_nonzero, reverse=True)
    total = np.zeros(np.add(a.shape, b.shape) - 1, bool)
    for y, x in np.argwhere(b):
        total[y : y + a.shape[0], x : x + a.shape[1]] |= a
    return total


@given(draws.masks(small, small), draws.masks(small, small))
def test_small_masks_match_the_definitions(a, b):
    pairs = [(p, q) for p in model.points(a) for q in model.points(b)]
    assert model.points(minkowski_sum(a, b)) == {model.add(*pair) for pair in pairs}
    assert model.points(minkowski_difference(a, b)) == {model.subtract(*pair) for pair in pairs}


@given(draws.masks(), draws.masks(heights=small) | draws.masks(widths=small))
def test_across_word_and_block_boundaries(a, b):
    first, second = np.asarray(a), np.asarray(b)
    assert np.array_equal(minkowski_sum(a, b), slow_sum(first, second))
    assert minkowski_sum(b, a) == minkowski_sum(a, b)
    assert np.array_equal(minkowski_difference(a, b), slow_sum(first, second[::-1, ::-1]))


@given(draws.masks(), draws.masks(), draws.rngs)
def test_the_difference_is_the_offsets_at_which_the_masks_overlap(a, b, rng):
    difference = minkowski_difference(a, b)
    offsets = draws.positions(rng, difference, 300)
    assert [at in difference for at in offsets] == (a.overlap_area_many(b, offsets) > 0).tolist()


def test_tall_and_wide_inputs():
    rng = np.random.default_rng(1)
    for shapes in [((5000, 70), (600, 3)), ((20, 5000), (3, 600)), ((700, 700), (300, 300))]:
        a, b = (rng.random(shape) < 300 / np.prod(shape) for shape in shapes)
        a[40:4000, 10:15] = b[100:590, 1] = True
        assert np.array_equal(minkowski_sum(a, b), slow_sum(a, b))


@pytest.mark.parametrize("width", [1, 2, 7, 33, 64, 65])
def test_boxes_of_every_kind_of_height(width):
    rng = np.random.default_rng(width)
    level = rng.random((2300, 129 - width % 3)) < 2e-4
    level[0, 0] = level[-1, -1] = True
    wide = slow_sum(level, np.ones((1, width), bool))
    for height in (1, 3, 4, 5, 9, 16, 17, 33, 64, 65, 129, 256, 257):
        above = np.pad(wide, ((height, height - 1), (0, 0))).cumsum(0, np.int16)
        expected = above[height:] > above[:-height]
        assert np.array_equal(minkowski_sum(level, Mask.box(width, height)), expected)


@pytest.mark.parametrize("height", [17, 33, 50, 128, 256, 290])
def test_a_ragged_shape_on_runs_of_every_length(height):
    """Such a shape is stamped with its short gaps filled, which runs of under 16 could fit in."""
    rng = np.random.default_rng(height)
    level = np.zeros((1100, 190), bool)
    for y, x, length in rng.integers([-10, 0, 1], [1100, 190, 21], (150, 3)):
        level[max(y, 0) : max(y + length, 0), x] = True
    level[700:800, 100:] |= rng.random((100, 90)) < 0.1
    shape = rng.random((height, 24)) < 0.4
    assert np.array_equal(minkowski_sum(level, shape), slow_sum(level, shape))


@pytest.mark.parametrize("gap", [14, 15, 16, 17])
def test_a_run_fits_in_a_gap_of_its_own_length(gap):
    rng = np.random.default_rng(gap)
    level = np.zeros((2400, 64), bool)
    for index, y in enumerate(range(0, 2400, 151)):
        level[y : y + 14 + index % 4, rng.integers(64)] = True
    shape = rng.random((60, 40)) < 0.5
    shape[19], shape[20 : 20 + gap], shape[20 + gap] = True, False, True
    assert np.array_equal(minkowski_sum(level, shape), slow_sum(level, shape))


@pytest.mark.parametrize("symmetric", [False, True])
def test_shapes_with_equal_columns_in_groups_of_every_width(symmetric):
    rng = np.random.default_rng(symmetric)
    level = rng.random((70, 200)) < 1e-3
    for width in range(1, 65):
        widths = rng.permutation([width, *rng.integers(1, 6, 5)])
        shape = np.repeat(rng.random((7, 6)) < 0.4, widths, axis=1)
        if symmetric:
            shape = np.hstack([shape, shape[:, ::-1]])
        assert np.array_equal(minkowski_sum(level, shape), slow_sum(level, shape))


@pytest.mark.parametrize("operation", [minkowski_sum, minkowski_difference])
def test_an_input_with_no_area_gives_an_empty_mask(operation):
    for pair in [(Mask.box(0, 5), Mask.box(3, 3)), (Mask.box(3, 3), Mask.box(5, 0))]:
        assert operation(*pair) == Mask.box(0, 0)
