"""Operations that make one mask from another, measurements of masks, and cached poses."""

import pickle
from itertools import product

import draws
import model
import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pixcol import Level, Mask, Poses, _core

NAMES = ["topleft", "midtop", "topright", "midleft", "center", "midright"]
NAMES += ["bottomleft", "midbottom", "bottomright"]


@given(draws.masks(), draws.masks(), draws.points(70))
def test_set_operations(a, b, offset):
    first, second = model.points(a), model.points(b, offset)
    assert model.points(a.union(b, offset)) == first | second
    assert model.points(a.intersection(b, offset)) == first & second
    assert model.points(a.difference(b, offset)) == first - second
    assert model.points(b.shift(offset)) == second
    assert a.invert() == Mask(~np.asarray(a), origin=a.origin)


@given(draws.masks(), draws.points(70), st.integers(0, 140), st.integers(0, 140))
def test_crop_trim_bounds_and_centroid(mask, corner, width, height):
    points = model.points(mask)
    inside = model.points(Mask.box(width, height), corner)
    assert model.points(mask.crop((*corner, width, height))) == points & inside
    assert model.points(mask.trim()) == points
    if not points:
        assert mask.bounds() is mask.centroid() is None
        return
    array = np.array(list(points))
    low, high = array.min(axis=0), array.max(axis=0)
    assert mask.bounds() == (*low, *(high - low + 1))
    assert (mask.trim().width, mask.trim().height) == mask.bounds()[2:]
    assert mask.centroid() == pytest.approx(array.mean(axis=0))


@given(draws.masks())
def test_flips_quarter_turns_and_integer_scales_match_numpy(mask):
    pixels = np.asarray(mask)
    assert np.array_equal(mask.flip(x=True), pixels[:, ::-1])
    assert np.array_equal(mask.flip(y=True), pixels[::-1])
    assert np.array_equal(mask.scale((3, 2)), pixels.repeat(3, 1).repeat(2, 0))
    assert all(np.array_equal(mask.rotate(90 * n), np.rot90(pixels, n)) for n in range(-2, 6))
    assert mask.rotate(90).rotate(-90) == mask.flip(x=True).flip(x=True) == mask


@settings(max_examples=25)
@given(draws.sprites, draws.any_poses | draws.exact_poses)
def test_any_pose_follows_the_sampling_rule(mask, pose):
    surely, maybe = model.posed_within(1e-5, mask, **pose)
    assert surely <= model.points(mask._flip_scale_rotate(*map(pose.get, draws.POSE))) <= maybe


@pytest.mark.parametrize("size", [(32, 12), (31, 11), (31, 12)])
@pytest.mark.parametrize("given", [False, True])
def test_rotation_keeps_the_centroid_in_place(size, given):
    plank = Mask.box(*size, origin="center")
    pivot = np.remainder(size, 2) / 2 if given else None
    for angle in range(0, 360, 7):
        turned = plank.rotate(angle, pivot=pivot)
        assert turned.centroid() == pytest.approx(plank.centroid(), abs=0.1)
        assert abs((turned.orientation() - angle + 90) % 180 - 90) < 2


@pytest.mark.parametrize("size", [*product([1, 2, 7, 8], repeat=2)])
def test_a_centred_sprite_stays_centred(size):
    pixels = np.arange(np.prod(size)).reshape(size) % 3 != 1
    sprite, standing = Mask(pixels, origin="center"), Mask(pixels, origin="midbottom")
    assert sprite.flip(x=True, y=True) == Mask(pixels[::-1, ::-1], origin="center")
    assert standing.flip(x=True) == Mask(pixels[:, ::-1], origin="midbottom")
    for turns in range(-1, 5):
        assert sprite.rotate(90 * turns) == Mask(np.rot90(pixels, turns), origin="center")
    for n in (2, 3) if pixels.size > 1 else ():
        assert sprite.scale(n) == Mask(pixels.repeat(n, 0).repeat(n, 1), origin="center")
        assert standing.scale(n).origin[1] == n * standing.height


@pytest.mark.parametrize("size", [(1, 1), (5, 1), (1, 5), (5, 5)])
def test_a_mask_with_its_origin_at_the_top_left_grows_and_turns_about_that_corner(size):
    box = Mask.box(*size)
    assert box.scale(4) == Mask.box(4 * size[0], 4 * size[1])
    assert size == (1, 1) or box.rotate(90) == box.rotate(90, pivot=(0, 0))


@pytest.mark.parametrize("size", [*product([1, 2, 3], repeat=2)])
def test_default_pivots_undo_each_other_and_one_pose_equals_three(size):
    for origin in product(range(-1, 4), repeat=2):
        mask = Mask(np.tri(*size), origin=origin)
        assert mask.flip(x=True).flip(x=True) == mask.rotate(90).rotate(-90) == mask
        for angle, scale, flip in product([90, 180, 31], [1, 2, (1, 3), (3, 2)], [False, True]):
            if angle != 31 or scale == 1:
                in_steps = mask.flip(x=flip).scale(scale).rotate(angle)
                assert mask._flip_scale_rotate(angle, scale, flip, False, None) == in_steps


def test_a_scale_whose_result_a_fused_multiply_add_would_change():
    assert Mask.box(16, 16).scale(0.7, pivot=(5, 5)).width == 12


def test_the_sine_is_as_accurate_as_the_c_library_s():
    for angle in np.linspace(-720, 720, 997):
        cosine, sine, *_ = _core.pose(angle, 1, False, False, None)
        assert complex(cosine, sine) == pytest.approx(np.exp(1j * np.radians(angle)), abs=3e-15)


def test_orientation_of_symmetric_shapes():
    shapes = [Mask.box(9, 2), Mask.box(2, 9), Mask(np.eye(5)), Mask.disc(7), Mask.box(0, 0)]
    assert [shape.orientation() for shape in shapes] == [0, 90, -45, 0, 0]


@pytest.mark.parametrize("name", NAMES)
def test_named_origins_match_those_of_pygame_rect(name):
    expected = getattr(pygame.Rect(0, 0, 7, 4), name)
    assert (
        Mask.box(7, 4, origin=name).origin == Mask(np.ones((4, 7)), origin=name).origin == expected
    )
    assert Level.from_tiles(np.zeros((2, 7)), [Mask.box(1, 2)], origin=name).origin == expected


@given(draws.masks(st.integers(1, 70), st.integers(1, 20)), st.booleans())
def test_components_match_a_flood_fill(mask, diagonal):
    steps = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if diagonal or not (x and y)]
    unvisited, expected = model.points(mask), []
    while unvisited:
        piece, frontier = set(), {model.first(unvisited)}
        while frontier:
            piece |= frontier
            frontier = {
                model.add(point, step) for point in frontier for step in steps
            } & unvisited - piece
        unvisited -= piece
        expected.append(piece)
    pieces = mask.components(diagonal=diagonal)
    assert [model.points(piece) for piece in pieces] == expected
    assert all(piece == piece.trim() for piece in pieces)


def test_outline():
    assert Mask.box(3, 2, origin=(1, 0)).outline() == [
        (-1, 0),
        (0, 0),
        (1, 0),
        (1, 1),
        (0, 1),
        (-1, 1),
    ]
    assert Mask.from_text(".#.\n#.#").outline() == [(1, 0), (2, 1), (1, 0), (0, 1)]
    assert (Mask([[1]]).outline(), Mask([[0]]).outline()) == ([(0, 0)], [])


def test_from_color_and_conversion_to_images():
    picture = np.uint8([[[250, 10, 0], [255, 0, 0], [0, 0, 255]]])
    assert Mask.from_color(picture, "red") == Mask.from_text(".#.")
    assert Mask.from_color(picture, (255, 0, 0), tolerance=10) == Mask.from_text("##.")
    assert Mask.from_color(picture, "red", tolerance=(5, 9, 0)) == Mask.from_text(".#.")
    mask = Mask(np.tri(70, 67))
    assert Mask(mask.to_image()) == Mask(mask.to_surface()) == Mask(mask.to_pygame()) == mask
    assert mask.to_image("#102030").getpixel((0, 0)) == (16, 32, 48, 255)
    assert Mask(Mask.box(0, 3).to_pygame()) == Mask.box(0, 3)


def test_poses_are_cached_up_to_max_size():
    frames = [Mask(np.tri(9), origin="center"), Mask.box(6, 2)]
    poses = Poses(frames, step=5, max_size=3)
    first = poses.get(angle=31, flip_x=True)
    assert first == frames[0].flip(x=True).rotate(30)
    assert poses.get(angle=-329.5, flip_x=True) is first
    assert pickle.loads(pickle.dumps(poses)).get(1, angle=358) == frames[1]
    for angle in (0, 5, 10):
        poses.get(1, angle=angle)
    assert poses.get(angle=30, flip_x=True) is not first


@given(draws.masks())
def test_orientation_is_that_of_the_second_moments(mask):
    rows, columns = np.nonzero(np.asarray(mask))
    x, y, n = columns.astype(object), -rows.astype(object), len(rows)
    xx, xy, yy = (n * sum(u * v) - sum(u) * sum(v) for u, v in ((x, x), (x, y), (y, y)))
    assert mask.orientation() == pytest.approx(np.degrees(np.arctan2(2.0 * xy, float(xx - yy))) / 2)
