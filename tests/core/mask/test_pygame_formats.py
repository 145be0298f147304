"""Surfaces and pygame masks, which C reads directly, compared with the same pixels as arrays."""

import gc
import sys

import draws
import numpy as np
import pygame
import pytest
from hypothesis import given
from PIL import Image

import pixcol.pygame
from pixcol import Mask

FORMATS = {
    "RGB": (0, 24),
    "XRGB": (0, 32),
    "ARGB": (pygame.SRCALPHA, 32),
    "ABGR": (pygame.SRCALPHA, 32, (0xFF, 0xFF00, 0xFF0000, 0xFF000000)),
    "RGBA": (pygame.SRCALPHA, 32, (0xFF000000, 0xFF0000, 0xFF00, 0xFF)),
}


def surface_and_array(rng, name, width):
    """A subsurface whose channels take only four values, and its pixels as an RGBA array."""
    whole = pygame.Surface((width + 3, 9), *FORMATS[name])
    rgba = rng.choice(np.uint8([0, 100, 110, 255]), (*whole.get_size(), 4))
    pygame.surfarray.pixels3d(whole)[:] = rgba[..., :3]
    if "A" in name:
        pygame.surfarray.pixels_alpha(whole)[:] = rgba[..., 3]
    channels = rgba[2:-1, 1:, : 3 + ("A" in name)].swapaxes(0, 1)
    return whole.subsurface((2, 1, width, 8)), channels


@pytest.mark.parametrize("width", [1, 17, 64, 131])
@pytest.mark.parametrize("name", FORMATS)
def test_a_surface_gives_the_mask_that_its_pixels_do(name, width):
    rng = np.random.default_rng(width)
    surface, array = surface_and_array(rng, name, width)
    others = [surface_and_array(rng, other, width) for other in (name, "ABGR")]
    colors = [(color, color) for color in [(100, 0, 255), (100, 110, 0, 105)]]
    for color, color_as_array in colors + others:
        for tolerance in (0, 9, 10, 155, (10, 255, 0), (10, 255, 100, 5), 300):
            found = Mask.from_color(surface, color, tolerance=tolerance, origin=(1, 2))
            assert found == Mask.from_color(array, color_as_array, tolerance=tolerance).shift(
                (-1, -2)
            )
    if "A" not in name:
        surface.set_colorkey(key := tuple(array[0, 0].tolist()))
        assert Mask(surface) == Mask(array, key=key) == Mask(pygame.mask.from_surface(surface))
        assert Mask(surface, threshold=255).count() == 0
        assert Mask.from_color(surface, (*key, 255)).count() == 0
    assert not surface.get_locked()


@given(draws.masks())
def test_masks_and_surfaces_made_from_a_mask(mask):
    theirs, surface = mask.to_pygame(), mask.to_surface((1, 2, 3, 200))
    assert Mask(theirs, origin=mask.origin) == mask
    assert pygame.image.tobytes(surface, "RGBA") == mask.to_image((1, 2, 3, 200)).tobytes()
    drawn = theirs.to_surface(setcolor=(1, 2, 3, 200), unsetcolor=0)
    assert surface.get_masks() == drawn.get_masks()
    assert surface.get_buffer().raw == drawn.get_buffer().raw
    assert np.array_equal(pygame.surfarray.array_alpha(drawn).T > 0, mask)


def sprite_at(x, y, **shape):
    sprite = pygame.sprite.Sprite()
    sprite.rect = pygame.FRect(x, y, 8, 8)
    for name, value in shape.items():
        setattr(sprite, name, value)
    return sprite


@pytest.mark.parametrize("width", [1, 32, 33, 64, 97])
def test_a_pygame_mask_with_the_32_bit_words_of_windows(width):
    pixels = np.random.default_rng(width).random((5, width)) < 0.5
    padded = np.pad(pixels, ((0, 0), (0, -width % 32)))
    words = np.packbits(padded, axis=1, bitorder="little").view("<u4").T.astype("=u4", order="C")
    mock = words.view(type("pygame.mask.Mask", (np.ndarray,), {"get_size": lambda _: (width, 5)}))
    assert Mask(mock) == Mask(pixels)
    sprite = sprite_at(0, 0, mask=mock)
    assert pixcol.pygame.collide_mask(sprite, sprite) == Mask(pixels).overlap_point(pixels)


@pytest.mark.parametrize("size", [(0, 0), (0, 500), (500, 0)])
def test_a_side_of_zero(size):
    empty, surface = Mask.box(*size), pygame.Surface(size)
    assert Mask(pygame.Mask(size)) == Mask(surface) == Mask(surface, key="red") == empty
    assert Mask.from_color(surface, (1, 2, 3)) == Mask.from_color(surface, surface) == empty
    assert empty.to_pygame().get_size() == empty.to_surface().get_size() == size
    solid = sprite_at(-9, -9, mask=Mask.box(600, 600))
    for sprite in (sprite_at(0, 0, mask=pygame.Mask(size)), sprite_at(0, 0, image=surface)):
        assert pixcol.pygame.collide_mask(solid, sprite) is None
        assert pixcol.pygame.groupcollide([solid], [sprite], False, False) == {}


@pytest.mark.parametrize("depth", [8, 16, 24, 32])
@pytest.mark.parametrize("name", ["green", "0x00ff00", "#0f0", "green1", pygame.Color("green")])
def test_a_color_name_on_a_surface_is_pygames(name, depth):
    surface = pygame.Surface((4, 4), depth=depth)
    surface.fill((0, 255, 0))
    surface.fill((255, 0, 0), (0, 0, 1, 4))
    assert (Mask.from_color(surface, name).count(), Mask(surface, key=name).count()) == (12, 4)
    assert Mask.box(1, 1).to_surface(name).get_at((0, 0)) == (0, 255, 0, 255)


def test_a_color_name_elsewhere_is_pillows():
    assert Mask.from_color(Image.new("RGB", (2, 2), "green"), "green").count() == 4
    assert Mask.box(1, 1).to_image("green").getpixel((0, 0)) == (0, 128, 0, 255)


@pytest.mark.parametrize("color", [(0, 0, 0, 255), "#000000ff", pygame.Color("black")])
def test_a_color_with_alpha_does_not_match_clear_pixels(color):
    black = Mask.from_text("#...")
    surface, image = black.to_surface("black"), black.to_image("black")
    for picture in (surface, image, np.asarray(image), np.asarray(image) / 255):
        assert Mask.from_color(picture, color) == black
        assert Mask.from_color(picture, "black").count() == 4


@pytest.mark.parametrize("key", [None, (0, 0, 0)])
@pytest.mark.parametrize("form", [(0, 8), (0, 16), *FORMATS.values()])
def test_sprites_collide_as_in_pygame_whatever_their_images(form, key):
    image = pygame.Surface((8, 8), *form)
    image.fill((255, 0, 0, 255), (0, 2, 8, 3))
    image.fill((255, 0, 0, 9), (0, 5, 8, 3))
    image.set_colorkey(key)
    left = sprite_at(0, 0, image=image)
    for y in range(-9, 10):
        right = sprite_at(4, y, image=image)
        expected = pygame.sprite.collide_mask(left, right)
        assert pixcol.pygame.collide_mask(left, right) == expected
        assert bool(pixcol.pygame.groupcollide([left], [right], False, False)) == bool(expected)


def test_the_differences_for_negative_fractions():
    dot = Mask.box(1, 1)
    assert dot.to_pygame().overlap(dot.to_pygame(), (-0.5, 0)) == (0, 0)
    assert dot.overlap_point(dot, (-0.5, 0)) is None
    left, right = sprite_at(0, 0, mask=dot), sprite_at(-0.5, 0, mask=dot)
    assert pixcol.pygame.collide_mask(left, right) == (0, 0)
    assert pixcol.pygame.groupcollide([left], [right], False, False) == {left: [right]}


def test_no_reference_is_kept_or_lost():
    shapes = [Mask.disc(8), Mask.disc(8).to_pygame(), Mask.disc(8).to_surface()]
    sprites = [sprite_at(0, 0, mask=shapes[0]), sprite_at(1, 0, mask=shapes[1])]
    sprites += [sprite_at(2, 0, image=shapes[2]), sprite_at(2, 0, mask="not a mask")]
    before = [*map(sys.getrefcount, shapes + sprites)]
    for i in range(3):
        Mask(shapes[i])
        pixcol.pygame.collide_mask(sprites[i], sprites[i - 1 if i else 2])
        pixcol.pygame.groupcollide(sprites[:3], sprites[:3], False, False)
        with pytest.raises(TypeError, match="a sprite's mask"):
            pixcol.pygame.groupcollide(sprites[i:], sprites, False, False)
    gc.collect()  # On Python 3.12, each error is in a reference cycle with the frames it left.
    assert [*map(sys.getrefcount, shapes + sprites)] == before
