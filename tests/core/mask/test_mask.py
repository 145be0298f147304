"""Making masks from arrays and text, and testing two masks for overlap."""

import draws
import model
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixcol import Mask

DTYPES = ["?", "u1", "i1", ">i2", "<u2", "i4", ">u8", "f2", "f4", ">f8", "g"]


@given(draws.rngs, draws.BOUNDARY_SIZES, draws.BOUNDARY_SIZES, st.sampled_from(DTYPES), st.data())
def test_any_dtype_and_strides_give_the_same_pixels(rng, width, height, dtype, data):
    solid = draws.pixels(rng, width, height)
    x_step, y_step = (data.draw(st.sampled_from([1, -1, 2, -3])) for _ in "xy")
    order = data.draw(st.sampled_from("CF"))
    view = np.ones((height * abs(y_step), width * abs(x_step)), dtype, order)[::y_step, ::x_step]
    view[...] = solid * rng.choice([-100, -1, 1, 2, 127], solid.shape)
    mask = Mask(view)
    assert np.array_equal(np.asarray(mask), solid)
    assert (mask.width, mask.height, mask.count()) == (width, height, solid.sum())


@given(draws.rngs, draws.BOUNDARY_SIZES, st.integers(0, 255), st.sampled_from([2, 4]))
def test_alpha_above_the_threshold_is_solid(rng, width, threshold, channels):
    image = rng.integers(0, 256, (5, width, channels), np.uint8)
    expected = Mask(image[..., -1] > threshold)
    planar = np.moveaxis(np.moveaxis(image, 2, 0).copy(), 0, 2)
    for pixels in (image, planar, image.astype(int), image / 255, np.float32(image / 255)):
        assert Mask(pixels, threshold=threshold) == expected


@given(draws.masks(), draws.rngs)
def test_the_in_operator_takes_points_relative_to_the_origin(mask, rng):
    solid = np.pad(mask, 4)
    for point in draws.positions(rng, mask, 50, margin=4):
        column, row = model.add(point, mask.origin)
        assert (point in mask) == solid[row + 4, column + 4]


def test_the_origin_pixel_is_at_0_0():
    mask = Mask.from_text("#..\n..#", origin=(2, 1))
    assert model.points(mask) == {(-2, -1), (0, 0)}
    assert (0.9, 0.9) in mask
    assert (-0.1, 0) not in mask
    assert Mask(mask).origin == (2, 1)
    assert Mask(mask, origin=(0, 0)).origin == (0, 0)


def test_a_key_combines_with_alpha_but_replaces_zero_as_the_empty_value():
    rgba = np.array([[[255, 0, 255, 255], [1, 2, 3, 255], [1, 2, 3, 0]]], np.uint8)
    assert Mask(rgba, key=(255, 0, 255)) == Mask.from_text(".#.")
    assert Mask(rgba[..., :3], key="#ff00ff") == Mask.from_text(".##")
    assert Mask([[0, 7, 1]], key=7) == Mask.from_text("#.#")


def test_rgb_without_a_key_is_refused_and_the_error_suggests_one():
    with pytest.raises(ValueError, match=r"key=.*\(9, 8, 7\)"):
        Mask(np.full((2, 2, 3), (9, 8, 7), np.uint8))


@pytest.mark.parametrize("d", [*range(12), 63, 64, 65, 200])
def test_disc(d):
    squares = (2 * np.arange(d) + 1 - d) ** 2
    assert Mask.disc(d) == Mask(squares[:, None] + squares <= d * d)


def test_box():
    assert Mask.box(65, 3, origin=(1, 2)) == Mask(np.ones((3, 65)), origin=(1, 2))


@pytest.mark.parametrize("text", ["#.\n.#", "\ufeff#.\r\n.#\r\n", "\n  #. \n\t.#\n\n", "#.\r.#"])
def test_text_may_have_a_bom_indentation_and_any_line_ending(text):
    assert Mask.from_text(text) == Mask(np.eye(2))


def test_masks_are_immutable_and_compare_by_value():
    pixels = np.eye(3)
    mask = Mask(pixels)
    pixels[:] = np.asarray(mask)[:] = 0
    assert {mask: "found"}[Mask(np.eye(3))] == "found"
    assert mask != Mask(np.eye(3), origin=(1, 0))
    assert mask != Mask(np.eye(3, 4))
    assert Mask.box(0, 3) != Mask.box(3, 0)
    with pytest.raises(AttributeError):
        mask.origin = (1, 1)


@given(draws.masks(), draws.masks(), draws.rngs)
def test_overlap_queries_match_the_model(a, b, rng):
    offsets = [model.add(at, b.origin) for at in draws.positions(rng, a, 2)]
    offsets += [
        model.subtract((0, 0), model.add(at, a.origin)) for at in draws.positions(rng, b, 2)
    ]
    points_of_a, areas = model.points(a), []
    for offset in offsets:
        common = points_of_a & model.points(b, offset)
        areas.append(len(common))
        assert a.overlaps(b, offset) is bool(common)
        assert a.overlap_area(b, offset) == len(common)
        assert a.overlap_point(b, offset) == model.first(common)
        overlap = a.overlap_mask(b, offset)
        assert (overlap.width, overlap.height, overlap.origin) == (a.width, a.height, a.origin)
        assert model.points(overlap) == common
    many = a.overlap_area_many(b, offsets)
    assert (many.tolist(), many.dtype) == (areas, np.int64)


def test_touching_is_not_overlap():
    box = Mask.box(64, 4)
    assert [box.overlaps(box, (x, 0)) for x in (-64, -63, 63, 64)] == [False, True, True, False]
    assert box.overlap_area(np.ones((2, 2))) == 4
    assert not box.overlaps(Mask.box(0, 0))
