"""Random test inputs: Hypothesis strategies, and plain functions that take a NumPy `rng`.

Hypothesis draws only a seed, and NumPy makes the pixels from it. That is much faster than
letting Hypothesis draw each pixel.
"""

import numpy as np
from hypothesis import strategies as st

from pixcol import Mask

# Sizes just below, at and just above the boundaries of 64-bit words and SIMD vectors.
BOUNDARY_SIZES = st.sampled_from(
    [1, 2, 3, 4, 5, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 193, 257]
)
rngs = st.integers(0, 2**32).map(np.random.default_rng)
outsides = st.sampled_from(["empty", "empty", "solid"]) | st.fixed_dictionaries(
    dict.fromkeys(["left", "top", "right", "bottom"], st.sampled_from(["empty", "solid"]))
)


def points(limit):
    """A strategy for points with both coordinates from `-limit` to `limit`."""
    return st.tuples(st.integers(-limit, limit), st.integers(-limit, limit))


def pixels(rng, width, height):
    """A boolean array of random density: noise, or blocks that give long runs and solid areas."""
    grain = (1, 1, 3, 20)[rng.integers(4)]
    coarse = rng.random((height // grain + 1, width // grain + 1))
    solid = coarse < (0.003, 0.03, 0.2, 0.5, 0.9, 1)[rng.integers(6)]
    return solid.repeat(grain, 0).repeat(grain, 1)[:height, :width]


def terrain(rng, width, height):
    """A boolean array with rough ground, a rough ceiling and debris, to exercise every rule."""
    rows = np.arange(height)[:, None]
    ground, roof = rng.choice([-3, -2, -1, -1, 0, 0, 0, 1, 1, 2, 3], (2, width)).cumsum(1)
    rough = (rows >= height * 0.8 + ground % 7 - 3) | (rows < roof % 5)
    return rough | (rng.random((height, width)) < rng.choice([0, 0.005, 0.04]))


def collider(rng, max_side=5):
    """A mask with a random origin, at least one solid pixel, and sides of at most `max_side`."""
    shape = pixels(rng, *rng.integers(1, max_side + 1, 2)).copy()
    shape.flat[rng.integers(shape.size)] = True
    return Mask(shape, origin=rng.integers(-3, 6, 2))


def positions(rng, mask, count, margin=4):
    """Random points within `margin` pixels of a mask or level, or inside it."""
    found = rng.integers(-margin, np.add((mask.width, mask.height), margin), (count, 2))
    return [tuple(point) for point in (found - mask.origin).tolist()]


def within_walls(level):
    """A function that tells whether a point is not beyond a side that is solid now."""
    outside = level.outside
    left, top = -level.origin[0], -level.origin[1]
    right, bottom = left + level.width, top + level.height

    def edge(side, wall, no_wall):
        beyond = outside[side] if isinstance(outside, dict) else outside
        return wall if beyond == "solid" else no_wall

    left, top = edge("left", left, -np.inf), edge("top", top, -np.inf)
    right, bottom = edge("right", right, np.inf), edge("bottom", bottom, np.inf)
    return lambda point: left <= point[0] < right and top <= point[1] < bottom


@st.composite
def masks(draw, widths=BOUNDARY_SIZES, heights=BOUNDARY_SIZES):
    """A strategy for masks of random pixels, with random origins."""
    array = pixels(draw(rngs), draw(widths), draw(heights))
    return Mask(array, origin=draw(points(70)))


@st.composite
def terrains(draw, widths=st.integers(8, 70), heights=st.integers(10, 30)):  # noqa: B008
    """A strategy for masks made by `terrain`."""
    return Mask(terrain(draw(rngs), draw(widths), draw(heights)), origin=draw(points(20)))


def colliders(max_side=5):
    """A strategy for masks made by `collider`."""
    return rngs.map(lambda rng: collider(rng, max_side))


def poses(angles, scales):
    """A strategy for the keyword arguments of `model.posed`."""
    return st.fixed_dictionaries(
        {
            "angle": angles,
            "scale": st.tuples(scales, scales),
            "flip_x": st.booleans(),
            "flip_y": st.booleans(),
            "pivot": st.sampled_from([(0, 0), (0, 0), (0.5, 0.5), (-2, 1.5)]),
        }
    )


POSE = "angle", "scale", "flip_x", "flip_y", "pivot"
exact_poses = poses(st.sampled_from([0, 90, 180, 270, -90, 450]), st.integers(1, 3))
any_poses = poses(st.floats(-360, 360), st.floats(0.4, 2))
sprites = rngs.map(lambda rng: collider(rng, 14))
_extra = st.sampled_from([0, 0, 1, 3])
rule_options = st.fixed_dictionaries(
    {"step_up": st.integers(0, 4), "step_down": st.none() | st.integers(0, 4)},
    optional={
        "corner_correction": _extra,
        "ceiling_slide": _extra,
        "diagonal_slide": _extra,
        "one_way_slopes": st.booleans(),
    },
)


def layers(rng, solid):
    """Keyword arguments for `Level`: either none, or random platforms and sensors.

    The layers have origins that differ a little from that of `solid`.
    """

    def layer():
        shape = np.minimum((solid.height, solid.width), 80)
        thick = (rng.random(shape) < 0.08).repeat(rng.integers(1, 4), 0)[: shape[0]]
        return Mask(thick, origin=solid.origin + rng.integers(-5, 6, 2))

    return (
        {"one_way": layer(), "sensors": {"a": layer(), "b": layer()}} if rng.random() < 0.5 else {}
    )


def moves(rng, field, count):
    """A list of starts, most of them on the ground or at the ceiling, and a list of deltas."""
    starts = np.array(positions(rng, field.level, count, margin=1))
    ends = starts + rng.choice([0, 50, 50, -50], (count, 1)) * (0, 1)
    starts = field.sweep_many(starts, ends).position
    deltas = rng.integers(-6, 7, (count, 2)) * rng.choice([0, 1, 1, 1], (count, 2))
    return list(map(tuple, starts.tolist())), list(map(tuple, deltas.tolist()))
