"""Pictures against independent decoders: pypng, and SDL's through pygame."""

import numpy as np
import png
import pygame
import pytest
from PIL import Image

from pixcol import Mask


def decoded(path):
    """The solid pixels by pypng's reading; None for colour without transparency."""
    width, height, rows, info = png.Reader(bytes=path.read_bytes()).read()
    samples = np.array(list(rows)).reshape(height, width, -1)
    if "palette" in info and info["planes"] == 1:
        palette = np.array(info["palette"])
        return palette[samples[..., 0], 3] > 127 if palette.shape[1] == 4 else None
    if info["alpha"]:
        return samples[..., -1] >> (info["bitdepth"] - 8) > 127
    if "transparent" in info:
        return (samples != info["transparent"]).any(axis=2)
    return samples[..., 0] != 0 if info["greyscale"] else None


def test_pngsuite(shared):
    paths = sorted((shared / "samples/png").rglob("*.png"))
    assert len(paths) >= 26
    for path in paths:
        expected = decoded(path)
        if expected is None:
            with pytest.raises(ValueError, match=f"{path.name}.*key="):
                Mask.from_file(path)
            continue
        assert Mask.from_file(path) == Mask(expected), path
        with Image.open(path) as image:
            if not (
                path.name.endswith("2c16.png") and "transparency" in image.info
            ):  # keys of 16 bits
                assert Mask(image) == Mask(expected), path


def test_gifs_and_bmps(shared):
    paths = sorted((shared / "samples/gif-bmp").rglob("*.*"))
    assert len(paths) >= 5
    for path in paths:
        surface = pygame.image.load(path)
        key = None
        if surface.get_colorkey() is None:
            with pytest.raises(ValueError, match="key="):
                Mask.from_file(path)
            key = surface.get_at((0, 0))[:3]
            expected = Mask((pygame.surfarray.array3d(surface) != key).any(axis=2).T)
        else:
            expected = Mask(pygame.mask.from_surface(surface))
        assert 0 < expected.count() < expected.width * expected.height
        assert Mask.from_file(path, key=key) == Mask(surface, key=key) == expected, path


@pytest.mark.parametrize("depth", [1, 2, 4, 8, 16])
def test_grey_keys_at_every_depth(tmp_path, depth):
    top = 2**depth - 1
    samples = np.array([[0, 1, top // 2, top - 1, top]])
    for key in set(samples[0].tolist()):
        with (tmp_path / "grey.png").open("wb") as file:
            writer = png.Writer(5, 1, greyscale=True, bitdepth=depth, transparent=key)
            writer.write(file, samples.tolist())
        assert Mask.from_file(tmp_path / "grey.png") == Mask(samples != key)


@pytest.mark.parametrize("interlace", [False, True])
def test_a_16_bit_colour_key_matches_both_bytes(tmp_path, interlace):
    samples = np.repeat([[0x1234, 0x1200, 0x3434, 0x0034]], 3, axis=1)
    with (tmp_path / "deep.png").open("wb") as file:
        options = {"bitdepth": 16, "transparent": (0x1234,) * 3, "interlace": interlace}
        png.Writer(4, 1, greyscale=False, **options).write(file, samples.tolist())
    assert Mask.from_file(tmp_path / "deep.png") == Mask.from_text(".###")
    with Image.open(tmp_path / "deep.png") as image, pytest.raises(ValueError, match="from_file"):
        Mask(image)


def test_palette_index_zero_need_not_be_the_transparent_one(tmp_path):
    image = Image.fromarray(np.uint8([[0, 1, 2]]))
    image.putpalette([9, 9, 9, 50, 50, 50, 200, 0, 0])
    for name in ("a.png", "a.gif"):
        image.save(tmp_path / name, transparency=1)
        assert Mask.from_file(tmp_path / name) == Mask.from_text("#.#")
