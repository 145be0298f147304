"""The GPU's overlap counts, checked against the CPU and against the slow model."""

import copy
from ctypes import c_ssize_t, c_uint, c_void_p

import draws
import model
import numpy as np
import pytest
from hypothesis import assume, given, settings

from pixcol import Mask
from pixcol.gpu import OverlapTester, Sprite, _renderer


def drawn_points(tester, sprite):
    """Return the set of points that the GPU draws for `sprite`."""
    passes = tester.passes(sprite, sprite)
    assert np.array_equal(passes.stencil, passes.passed)
    assert passes.count == passes.passed.sum()
    return model.points(Mask(passes.stencil, origin=passes.origin))


@given(draws.masks(), draws.masks(), draws.rngs)
def test_counts_match_the_cpu(tester, a, b, rng):
    offsets = [model.add(at, b.origin) for at in draws.positions(rng, a, 12, margin=30)]
    expected = a.overlap_area_many(b, offsets).tolist()
    many = tester.overlap_area_many(a, b, offsets)
    assert (many.tolist(), many.dtype) == (expected, np.int64)
    assert tester.overlap_area(a, b, offsets[0]) == expected[0]
    assert tester.overlaps(a, b, offsets[1]) is (expected[1] > 0)


def test_different_pairs_in_one_batch_with_an_atlas_too_small_for_them(tester, monkeypatch):
    monkeypatch.setattr(_renderer, "ATLAS_BYTES", 0)  # This gives the smallest, of 256 KiB.
    rng = np.random.default_rng(0)
    masks = [draws.collider(rng, max_side) for max_side in [8, 40, 300] * 8]
    masks += [Mask(rng.random((side, 1100)) < 0.5) for side in (90, 300, 400, 1030)]
    assert sum(mask.width * mask.height for mask in masks) / 8 > 256 << 10
    pairs = [(masks[i], masks[j], (i - 9, j - 9)) for i, j in rng.integers(0, 28, (150, 2))]
    pairs += [(a, b, (-3, 5)) for a, b in zip(masks[-4:], masks[-1:-5:-1], strict=True)]
    with OverlapTester() as small:
        areas = small.overlap_area_pairs(pairs).tolist()
        shrunk = drawn_points(small, Sprite(masks[-1], scale=0.013))
    assert areas == [a.overlap_area(*rest) for a, *rest in pairs]
    assert shrunk == model.points(masks[-1].scale(0.013))


def test_a_mask_is_uploaded_once(ctx, intercept):
    sizes, disc, box = [], Mask.disc(9), Mask.box(4, 5)
    intercept(
        "glBufferSubData",
        (c_uint, c_ssize_t, c_ssize_t, c_void_p),
        lambda real, *arguments: (sizes.append(arguments[2]), real(*arguments)),
    )
    with OverlapTester(ctx) as tester:
        sizes.clear()
        for angle in range(3):
            assert tester.overlaps(disc, Sprite(box, angle=angle))
    assert sizes == [9 * 8, 5 * 8]


def test_new_masks_at_old_addresses_are_not_mistaken_for_the_old(tester):
    areas = [tester.overlap_area(Mask.box(9, 9), Mask.box(n % 9, 1)) for n in range(300)]
    assert areas == [n % 9 for n in range(300)]  # The stencil's 255 values are used up, too.


def test_a_generator_may_reuse_its_arrays(tester):
    def pairs():
        pixels, offset = np.zeros((1, 4), bool), [0, 0]
        for x in range(4):
            pixels[0, x], offset[0] = True, -(x // 2)
            yield Mask.box(4, 1), pixels, offset
            yield [pixels, [[1, 1, 1, 1]], (0, 0)]

    assert tester.overlap_area_pairs(pairs()).tolist() == [1, 1, 2, 2, 2, 3, 3, 4]


@pytest.mark.parametrize(
    ("side", "count"), [(3, 10_000), pytest.param(64, 40_000, marks=pytest.mark.slow)]
)
def test_a_long_batch(tester, side, count):
    disc = Mask.disc(side)
    offsets = np.random.default_rng(3).integers(1 - side, side, (count, 2))
    expected = disc.overlap_area_many(disc, offsets)
    assert np.array_equal(tester.overlap_area_many(disc, disc, offsets), expected)
    assert np.array_equal(tester.submit_many(disc, disc, offsets).result(), expected)


def test_a_level_wider_than_any_texture(tester):
    rng = np.random.default_rng(1)
    level = Mask(rng.random((40, 70_000)) < 0.5, origin=(500, 3))
    ball, offsets = Mask.disc(30), [(x, 0) for x in (-510, 510, 16_370, 65_020, 69_490)]
    expected = level.overlap_area_many(ball, offsets).tolist()
    assert tester.overlap_area_many(level, ball, offsets).tolist() == expected
    assert tester.overlap_area(level, level, (700, 2)) == level.overlap_area(level, (700, 2))
    assert tester.overlap_area(*[Sprite(level, angle=90)] * 2) == level.count()


def test_distant_origins_empty_masks_and_empty_batches(tester):
    far = Mask.box(2, 2, origin=(1 << 29, 0))
    assert tester.overlap_area(far, Mask.box(5, 5), (-(1 << 29), 1)) == 2
    assert tester.overlap_area(Mask.box(0, 0), far) == tester.overlap_area(far, [[1]]) == 0
    assert tester.overlap_area_many(far, far, []).shape == (0,)


@given(draws.sprites, draws.exact_poses)
def test_flips_quarter_turns_and_whole_scales_equal_those_of_a_mask(tester, mask, pose):
    pivot = pose["pivot"]
    flipped = mask.flip(x=pose["flip_x"], y=pose["flip_y"], pivot=pivot)
    posed = flipped.scale(pose["scale"], pivot=pivot).rotate(pose["angle"], pivot=pivot)
    assert drawn_points(tester, Sprite(mask, **pose)) == model.points(posed)


def test_a_whole_scale_with_a_half_turn_about_a_pixels_centre(tester):
    mask, pivot = Mask.from_text("##\n#."), (0.5, 0.5)
    posed = mask.scale(2, pivot=pivot).rotate(180, pivot=pivot)
    assert tester.overlap_area(posed, Sprite(mask, scale=2, angle=180, pivot=pivot)) == 12


@pytest.mark.parametrize("size", [(7, 7), (7, 4), (1, 5)])
@pytest.mark.parametrize("origin", ["center", "midbottom"])
def test_an_odd_sprite_is_posed_in_place_as_a_mask_is(tester, size, origin):
    mask = Mask(np.tri(*size), origin=origin)
    for angle, scale in (0, 1), (90, 1), (33, 1), (270, 2), (180, 3):
        sprite = copy.copy(Sprite(mask, flip_x=True, scale=scale, angle=angle))
        posed = mask.flip(x=True).scale(scale).rotate(angle)
        assert drawn_points(tester, sprite) == model.points(posed)


@given(draws.masks(), draws.any_poses)
def test_any_rotation_or_any_scale_equals_that_of_a_mask(tester, mask, pose):
    angle, scale, pivot = pose["angle"], pose["scale"], pose["pivot"]
    for posed, sprite in [
        (mask.rotate(angle, pivot=pivot), Sprite(mask, angle=angle, pivot=pivot)),
        (mask.scale(scale, pivot=pivot), Sprite(mask, scale=scale, pivot=pivot)),
    ]:
        areas = tester.overlap_area_many([posed, sprite], sprite, (0, 0))
        assert areas.tolist() == [posed.count()] * 2


@pytest.mark.parametrize(("shape", "scale"), [((3, 30_000), (1 / 1023, 1)), ((3, 2), 1000.3)])
def test_extreme_scales_are_exact(tester, shape, scale):
    mask = Mask(np.random.default_rng(4).random(shape) < 0.7, origin="center")
    posed = mask.scale(scale)
    assert tester.overlap_area(posed, Sprite(mask, scale=scale)) == posed.count() > 0


def test_a_batch_takes_a_sprite_an_angle_and_a_scale_for_each_pair(tester):
    rng = np.random.default_rng(5)
    masks = [Mask(rng.random(rng.integers(5, 40, 2)) < 0.6, origin="center") for _ in range(32)]
    a, b = ([masks[i] for i in rng.integers(0, 32, 200)] for _ in range(2))
    offsets, angles = rng.integers(-20, 20, (200, 2)), rng.uniform(-360, 360, 200)
    scales = rng.uniform(0.3, 3, (200, 2))

    def on_cpu(posed):
        return [x.overlap_area(y, at) for x, y, at in zip(a, posed, offsets, strict=True)]

    def on_gpu(**options):
        return tester.overlap_area_many(a, b, offsets, **options).tolist()

    assert on_gpu() == on_cpu(b)
    assert on_gpu(angles=angles) == on_cpu(map(Mask.rotate, b, angles))
    assert on_gpu(angles=33) == on_cpu(mask.rotate(33) for mask in b)
    assert on_gpu(scales=scales) == on_cpu(map(Mask.scale, b, scales))
    assert on_gpu(scales=scales[:, 0]) == on_cpu(map(Mask.scale, b, scales[:, 0]))
    both = [Sprite(y, angle=t, scale=s) for y, t, s in zip(b, angles, scales, strict=True)]
    expected = tester.overlap_area_pairs(zip(a, both, offsets, strict=True)).tolist()
    assert on_gpu(angles=angles, scales=scales) == expected
    assert tester.submit_many(a, np.array(both), offsets).result().tolist() == expected


def test_a_batchs_angles_replace_only_the_angle_of_a_sprite(game_tester, ctx):
    rng = np.random.default_rng(6)
    wall, texture = Mask(rng.random((60, 60)) < 0.5, origin="center"), ctx.texture((20, 20), 1)
    texture.write(rng.integers(0, 256, (20, 20), np.uint8))
    options = {"region": (1, 2, 9, 14), "origin": (3, 3), "scale": 2, "pivot": (0.5, 0.5)}
    options |= {"flip_x": True, "bottom_up": True, "threshold": 40}
    angles = [0, 17.5, 180]
    expected = [game_tester.overlap_area(wall, Sprite(texture, angle=t, **options)) for t in angles]
    sprite = Sprite(texture, angle=17.5, **options)
    assert game_tester.overlap_area_many(wall, sprite, (0, 0), angles=angles).tolist() == expected
    assert game_tester.overlap_area(wall, copy.copy(sprite)) == expected[1]
    mixed = game_tester.overlap_area_many([texture, wall, wall], [wall, sprite, wall], (0, 0))
    assert mixed.tolist() == [game_tester.overlap_area(texture, wall), expected[1], wall.count()]


def test_bad_batches_are_refused(tester):
    dot, three = Mask.box(1, 1), [(0, 0)] * 3
    for kind, words, b, options in [
        (
            ValueError,
            "offsets and angles must be equally long, not 3 and 2",
            dot,
            {"angles": [1, 2]},
        ),
        (ValueError, "offsets and b must be equally long", [dot, dot], {}),
        (ValueError, "angles row 1 must be finite", dot, {"angles": [0, np.nan, 0]}),
        (ValueError, "scales row 2 must be from", dot, {"scales": [1, 1, 0]}),
        (ValueError, r"angles must have the shape \(N,\)", dot, {"angles": three}),
        (ValueError, "the posed sprite is", Mask.box(2000, 1), {"scales": 1000}),
        (TypeError, "angles must be a number", dot, {"angles": "90"}),
        (TypeError, "b row 1: ", [dot, None, dot], {}),
    ]:
        with pytest.raises(kind, match=words):
            tester.overlap_area_many(dot, b, three, **options)
    assert tester.overlap_area_many([], [], [], angles=[]).shape == (0,)


def test_angles_are_anticlockwise_about_the_origins_corner(tester):
    assert drawn_points(tester, Sprite(Mask.from_text("..#"), angle=90)) == {(0, -3)}


@settings(max_examples=25)
@given(draws.sprites, draws.any_poses)
def test_other_poses_differ_only_within_a_thousandth_of_a_pixel_of_an_edge(tester, mask, pose):
    assume(pose["angle"] % 90 or any(factor % 1 for factor in pose["scale"]))
    certain, possible = model.posed_within(0.001, mask, **pose)
    assert certain <= drawn_points(tester, Sprite(mask, **pose)) <= possible


def test_passes_holds_both_sprites_and_the_overlap(tester):
    a, b = Mask.disc(600, origin=(3, 4)), Mask.box(9, 700)
    passes = tester.passes(a, b, (505, -20))
    stencil, passed = (
        Mask(array, origin=passes.origin) for array in (passes.stencil, passes.passed)
    )
    assert stencil.count() == stencil.overlap_area(a) == a.count()
    assert model.points(passed) == model.points(a.overlap_mask(b, (505, -20)))
    assert passes.count == passed.count() > 0
    failed = model.points(Mask(passes.failed, origin=passes.origin))
    assert failed == model.points(b.shift((505, -20))) - model.points(a)


@pytest.mark.parametrize(("components", "dtype"), [(4, "f1"), (2, "f1"), (1, "f1"), (4, "f4")])
@pytest.mark.parametrize("bottom_up", [False, True])
def test_an_atlas_region_is_solid_where_alpha_exceeds_the_threshold(
    game_tester, ctx, components, dtype, bottom_up
):
    texels = np.random.default_rng(2).integers(0, 256, (20, 31, components), np.uint8)
    texels[5:7, 4:6, -1] = [[99, 100], [101, 255]]
    data = texels if dtype == "f1" else np.float32(texels / 255)
    texture = ctx.texture((31, 20), components, data, dtype=dtype)
    texture.filter = ctx.LINEAR_MIPMAP_LINEAR, ctx.LINEAR
    alpha = texels[3:14, 2:19, -1][:: -1 if bottom_up else 1]
    sprite = Sprite(
        texture, region=(2, 3, 17, 11), origin=(4, 1), threshold=100, bottom_up=bottom_up
    )
    assert drawn_points(game_tester, sprite) == model.points(Mask(alpha > 100, origin=(4, 1)))


def test_bad_arguments_are_refused_and_the_tester_stays_usable(game_tester, tester, ctx):
    texture, dot = ctx.texture((4, 4), 4), Mask.box(1, 1)
    for words, call in {
        "alpha channel": lambda: Sprite(ctx.texture((4, 4), 3)),
        "integer": lambda: Sprite(ctx.texture((4, 4), 4, dtype="u1")),
        "region": lambda: Sprite(texture, region=(2, 2, 3, 1)),
        "scale": lambda: Sprite(dot, scale=0),
        "angle": lambda: Sprite(dot, angle=float("nan")),
        "tester's context": lambda: tester.overlaps(texture, dot),
        "pairs row 1": lambda: tester.overlap_area_pairs([(dot, dot, (0, 0)), (dot, dot)]),
        r"2\^26": lambda: tester.passes(dot, dot, (9000, 9000)),
    }.items():
        with pytest.raises(ValueError, match=words):
            call()
    texture.release()
    with pytest.raises(ValueError, match="unreleased"):
        game_tester.overlaps(texture, dot)
    assert game_tester.overlaps(dot, dot)
