"""The pictures that pixcol's objects show in a notebook, and everything in pixcol.viz."""

import base64
import re
from io import BytesIO
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from widgets import View, stroke

from pixcol import Body, Level, Mask, Rules, Solid, World, viz
from pixcol._draw import canvas as colors
from pixcol._draw.figures import sweep_figure
from pixcol._draw.gif import gif_bytes
from pixcol.testing import Scene, compare, explain_move

Y, X = np.mgrid[:30, :60]
NAME_WITH_MARKUP = '<img src=x onerror="1"> $\\frac$\n&'
LEVEL = Level(Y >= 28 - X // 6, one_way=Y == 8, sensors={NAME_WITH_MARKUP: X < 3})
FIELD = LEVEL.field(Mask.disc(5, origin=(2, 2)))


def pixels_of(png, color):
    with Image.open(BytesIO(png)) as image:
        return (np.asarray(image.convert("RGB")) == ImageColor.getrgb(color)).all(axis=2)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_a_mask_displays_unblurred_at_an_integer_zoom():
    assert pixels_of(Mask.disc(7)._repr_png_(), colors.SOLID).sum() == Mask.disc(7).count() * 144


def test_levels_fields_and_worlds_display_as_pictures():
    world = World(LEVEL)
    world.add(Solid(Mask.box(9, 2), (5, 12)))
    Body(world.field(Mask.box(3, 3)), (8, 9))
    for thing, color in [
        (LEVEL, colors.ONE_WAY),
        (FIELD, colors.DIFFERENCE),
        (world, colors.MOVING),
    ]:
        assert pixels_of(thing._repr_png_(), color).sum() > 1000
    for empty in (Mask.box(0, 0), Level(Mask.box(0, 3)), Mask.box(1, 1, origin=(2**29, 5))):
        assert empty._repr_png_().startswith(b"\x89PNG")


def test_a_huge_level_keeps_its_thin_walls():
    grid = np.full((1024, 2048), -1, np.int8)
    grid[:, 777] = 0
    level = Level.from_tiles(grid, [np.tile(np.arange(64) == 31, (64, 1))])
    assert pixels_of(level._repr_png_(), colors.SOLID).sum(axis=0).max() >= 319
    ax = viz.sweep(level.field([[1]]), (0, 0), (60_000, 60_000))
    ax.figure.savefig(file := BytesIO(), format="png")
    assert pixels_of(file.getvalue(), colors.SOLID).sum(axis=0).max() > 100


def test_an_explanation_shows_a_picture_and_its_steps():
    html = explain_move(FIELD, (10, 20), (9, 9))._repr_html_()
    assert re.findall(r"<(\w+)", html) == ["img", "pre"]
    assert "climbed 1 px" in html
    assert pixels_of(base64.b64decode(re.search('base64,([^"]+)', html)[1]), colors.CONTACT).any()


def test_a_small_explanation_has_a_pixel_grid_and_no_ring():
    html = explain_move(Scene("@.#").field, (0, 0), (2, 0), rule=Rules(step_up=0))._repr_html_()
    png = base64.b64decode(re.search('base64,([^"]+)', html)[1])
    # The blocking pixel is 32 wide, less its grid lines, and has a swatch of 13 in the legend.
    assert pixels_of(png, colors.CONTACT).sum() == 31 * 31 + 13 * 13


def test_a_sweep_is_drawn_in_level_coordinates():
    ax, sweep = viz.sweep(FIELD, (10, 12), (50, 40)), FIELD.sweep((10, 12), (50, 40))
    path, _, contact = (line.get_xydata().tolist() for line in ax.lines)
    assert (path[0], path[-1]) == ([10, 12], list(sweep.position))
    assert contact == [list(FIELD.contact(sweep.blocked_at))]
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, 59.5), (29.5, -0.5))
    picture = np.asarray(ax.images[0].get_array())
    assert np.array_equal(
        (picture == ImageColor.getrgb(colors.SOLID)).all(axis=2).sum() + 1, LEVEL.to_mask().count()
    )
    assert f"sensor {NAME_WITH_MARKUP}" in [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize(
    ("count", "draw"),
    [
        (1, lambda ax: viz.move(FIELD, (10, 20), (30, 3), ax=ax)),
        (1, lambda ax: viz.trajectory(FIELD, [(5, 5), (9, 4), (14, 6)], ax=ax)),
        (1, lambda ax: viz.rays(LEVEL, (20, 12), reach=30, ax=ax)),
        (1, lambda ax: viz.path(FIELD, (10, 12), (50, 40), nearest=True, ax=ax)),
        (1, lambda ax: viz.flow(FIELD, [(10, 12), (50, 25)], ax=ax)),
        (1, lambda ax: viz.flow(FIELD, [], ax=ax)),
        (1, lambda ax: viz.overlap(Mask.disc(9), Mask.box(4, 9), (6, 1), ax=ax)),
        (
            1,
            lambda ax: viz.heat_map(
                compare(FIELD, Rules(), Rules(step_up=0), max_speed=1, cases=0), ax=ax
            ),
        ),
        (2, lambda ax: viz.two_spaces(FIELD, (10, 12), (50, 40), ax=ax)),
        (2, lambda ax: viz.collision_tiles([np.tri(8), np.eye(8)], Mask.disc(4), ax=ax)),
        (3, lambda ax: viz.construction(Mask.disc(20), np.tri(4), ax=ax)),
    ],
)
@pytest.mark.slow
def test_figures_use_the_given_axes_and_change_no_matplotlib_setting(count, draw):
    settings = dict(matplotlib.rcParams)
    figure, given = plt.subplots(1, count)
    axes = np.ravel(draw(given)).tolist()
    assert (axes, plt.get_fignums()) == (np.ravel(given).tolist(), [figure.number])
    assert all(ax.get_legend() and ax.yaxis_inverted() and ax.images for ax in axes)
    figure.canvas.draw()  # Fails if matplotlib parses the sensor's name as a formula.
    assert dict(matplotlib.rcParams) == settings


@pytest.mark.parametrize("shown", [True, False])
@pytest.mark.slow
def test_the_minkowski_difference_can_be_hidden(shown, tmp_path):
    def has_band(picture):
        return (np.asarray(picture) == ImageColor.getrgb(colors.DIFFERENCE)).all(axis=2).any()

    ends, (_, axes) = ((10, 12), (20, 15)), plt.subplots(5)
    calls = (viz.sweep, 2), (viz.move, 2), (viz.path, 2), (viz.flow, 1), (viz.rays, 1)
    for ax, (draw, count) in zip(axes, calls, strict=True):
        draw(FIELD, *ends[:count], difference=shown, ax=ax)
        assert has_band(ax.images[0].get_array()) == shown
        assert ("Minkowski difference" in str(list(ax.get_legend().get_texts()))) == shown
    for animation in (
        viz.animate_sweep(FIELD, *ends, seconds=0.1, difference=shown),
        viz.animate_path(FIELD, ends, difference=shown),
    ):
        animation.save(tmp_path / "out.gif")
        with Image.open(tmp_path / "out.gif") as gif:
            assert has_band(gif.convert("RGB")) == shown
    explorer = viz.Explorer(LEVEL, FIELD.collider, difference=shown)
    assert pixels_of(explorer._repr_mimebundle_()[0]["image/png"], colors.DIFFERENCE).any() == shown
    assert (View(explorer).color_at(3, 26) == colors.DIFFERENCE) == shown


@pytest.mark.parametrize(
    "draw",
    [
        lambda world, **options: viz.level(world, **options),
        lambda world, **options: viz.sweep(world, (10, 12), (20, 15), **options),
        lambda world, **options: viz.flow(world.field([[1]]), (10, 12), within=3, **options),
    ],
)
def test_a_world_is_drawn_over_its_background(draw, tmp_path):
    world = World(Level(Y >= 28))
    world.add(Solid(Mask.box(2, 2), (12, 9)))
    Image.new("RGB", (120, 60), "#123456").save(path := tmp_path / "art.png")
    picture = Image.fromarray(np.asarray(draw(world, background=path).images[0].get_array()))
    counts = {color: count for count, color in picture.getcolors()}
    assert counts[ImageColor.getrgb(colors.MOVING)] == 4
    assert (0x12, 0x34, 0x56) in counts
    assert ImageColor.getrgb(colors.SOLID) not in counts  # The picture shows through the ground.


def test_a_background_lies_at_the_levels_top_left():
    art = np.zeros((5, 7, 3), np.uint8)
    art[2, 3] = 255, 0, 0
    ax = viz.level(Level(Mask(Y > 40, origin=(20, 10))), background=art)
    red = (np.asarray(ax.images[0].get_array()) == (255, 0, 0)).all(axis=2)
    assert np.argwhere(red).tolist() == [[2, 3]]


def test_a_gif_holds_each_picture_exactly():
    rng = np.random.default_rng(0)
    arrays = [rng.integers(0, 6, (20, 30, 3), np.uint8) * 51]
    for side in 9, 0, 1, 20:
        arrays.append(arrays[-1].copy())
        arrays[-1][3 : 3 + side, 5 : 5 + side] = rng.integers(0, 6, 3) * 51
    with Image.open(BytesIO(gif_bytes(map(Image.fromarray, arrays), 50, 900))) as gif:
        for frame, array in zip(ImageSequence.Iterator(gif), arrays, strict=True):
            assert np.array_equal(frame.convert("RGB"), array)
        assert gif.info["duration"] == 900


def test_a_heat_map_of_a_large_level_has_a_dot_for_each_place_that_differs():
    level = Level(np.zeros((300, 900)), outside="solid")
    bumps = (100, 299), (701, 299)
    for bump in bumps:
        level.draw([[1]], bump)
    field, region = level.field([[1]]), (20, 200, 860, 100)
    comparison = compare(field, Rules(), Rules(step_up=0), max_speed=1, region=region)
    (dots,) = viz.heat_map(comparison).collections
    xs, ys = (dots.get_offsets() + comparison.origin).astype(int).T
    assert dots.get_array().tolist() == comparison.counts[ys, xs].tolist()
    assert dots.get_array()[-1] == comparison.counts.max()
    distances = abs(dots.get_offsets()[:, None] - bumps).max(axis=2)
    assert distances.min(axis=0).max() == distances.min(axis=1).max() == 1
    same = viz.heat_map(compare(field, Rules(), Rules(), max_speed=1, region=(0, 0, 9, 9)))
    assert same.get_title("left").startswith("0 of")
    assert not same.child_axes  # There is no colour bar.


def test_the_normal_does_not_cover_the_collider():
    field = Level(Y >= 29).field(Mask.box(9, 9, origin=(-20, 0)))  # No path crosses it either.
    png = colors.png_bytes(sweep_figure(field, (0, 0), (0, 40), ""))
    stop_rows, arrow_rows = (
        np.flatnonzero(pixels_of(png, color)[40:-40].any(axis=1))
        for color in (colors.STOP, colors.INK)
    )
    assert arrow_rows.min() > stop_rows.max()
    assert len(arrow_rows) >= colors.ARROW_LENGTH


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: viz.animate_path(LEVEL, [(1, 2)]), "field must be a Field.*not <Level"),
        (lambda: viz.animate_replay("run.json", level=FIELD), "level must be a Level"),
        (lambda: viz.heat_map(FIELD), "comparison must be a Comparison, from .*compare"),
        (lambda: viz.passes(LEVEL), "seen must be a Passes, from tester.passes"),
        (lambda: viz.rays(FIELD.collider, (0, 0)), "place must be a Level or a Field"),
        (lambda: viz.path(LEVEL, (0, 0), (1, 1)), "field must be a Field"),
        (lambda: viz.level(LEVEL, background=3), "background: it must be a picture's path"),
        (lambda: viz.flow(LEVEL, (0, 0)), "field must be a Field"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named_and_opens_no_figure(call, words):
    with pytest.raises(TypeError, match=words):
        call()
    assert not plt.get_fignums()


def test_a_path_is_drawn_through_its_waypoints():
    ax = viz.path(FIELD, (4, 24), (55, 14))
    assert ax.lines[0].get_xydata().tolist() == FIELD.path((4, 24), (55, 14)).tolist()
    assert ax.get_title("left").startswith("A path of")


@pytest.mark.parametrize(
    ("start", "goal", "reason"),
    [
        ((0, 0), (2, 0), ""),
        ((0, 0), (1, 0), ": the goal is blocked"),
        ((1, 0), (2, 0), ": the start is blocked"),
    ],
)
def test_a_missing_path_says_if_one_of_its_ends_is_blocked(start, goal, reason):
    field = Level([[0, 1, 0]], outside="solid").field([[1]])
    assert (
        viz.path(field, start, goal).get_title("left") == f"No path from {start} to {goal}{reason}"
    )


def test_a_flow_is_drawn_with_its_directions_and_only_where_there_is_a_way():
    ax, flow = viz.flow(FIELD, (30, 15), within=12), FIELD.flow((30, 15), within=12)
    (arrows,) = ax.collections
    assert len(arrows.U) > 50
    assert np.array_equal(np.sign(np.c_[arrows.U, arrows.V]), flow.direction_many(arrows.XY))
    blank = (np.asarray(ax.images[0].get_array()) == ImageColor.getrgb(colors.PAPER)).all(axis=2)
    positions = np.argwhere(blank)[:, ::-1] + (ax.get_xlim()[0] + 0.5, ax.get_ylim()[1] + 0.5)
    assert blank.any()
    assert np.isinf(flow.distance_many(positions)).all()


def test_the_passes_figure_shows_all_of_b_and_states_the_count(tester):
    axes = viz.passes(tester.passes(Mask.box(4, 4), Mask.box(4, 4), (1, 1)))
    assert "9 pass" in axes[1].get_title("left")
    picture = np.asarray(axes[1].images[0].get_array())
    for color, count in [(colors.SOLID, 9), (colors.STOP, 7)]:
        assert (picture == ImageColor.getrgb(color)).all(axis=2).sum() == count


def test_animations_save_as_gifs(tmp_path):
    recording = tmp_path / "in.json"
    stored = (Path(__file__).parents[1] / "stored/inputs-1.json").read_text()
    recording.write_text(stored.partition('"frames"')[0] + '"frames": [[9, "R", null, null]]}')
    for animation, frames in [
        (viz.animate_sweep(FIELD, (10, 12), (50, 40), seconds=0.5), 10),
        (viz.animate_path(FIELD, [(x, 3) for x in range(12)]), 4),
        (viz.animate_replay(recording), 4),
    ]:
        animation.save(tmp_path / "out.gif")
        with Image.open(tmp_path / "out.gif") as gif:
            assert gif.n_frames == frames
        assert animation._repr_html_().startswith('<img src="data:image/gif')


def test_the_explorer_matches_the_field_and_a_drag_sends_only_the_scene():
    explorer, changed = viz.Explorer(LEVEL, FIELD.collider, (10, 12), (50, 40)), []
    explorer.observe(lambda change: changed.append(change.name), ["_controls", "_scene"])
    explorer._handle({"type": "drag", "end": "target", "point": (30.5, 50)})
    assert (changed, explorer._scene["added"]) == (["_scene"], {})
    assert tuple(explorer._scene["stop"]) == FIELD.sweep((10, 12), (30, 50)).position
    explorer._handle({"type": "choose", "mode": "move", "collider": 0, "options": {"step_up": 0}})
    assert explorer._scene["stop"] == FIELD.move((10, 12), (20, 38), rule=Rules(step_up=0)).position
    explorer._handle(stroke((0, 28), (59, 28), solid=False))
    assert explorer.field.level.to_mask().count() < LEVEL.to_mask().count()
    explorer._handle({"type": "copy"})
    exec(explorer._scene["source"] + "test_case(Scene)", {"Scene": Scene, "Rules": Rules})
    explorer._handle({"type": "choose", "mode": "move", "collider": 0, "options": {"step_up": -1}})
    assert "step_up must be" in explorer._scene["text"]
    assert explorer._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")


def test_collision_tiles_of_a_level_are_the_solid_ones_that_it_uses():
    tiles = {3: np.tri(4), 5: np.zeros((4, 4)), 8: np.eye(4), 9: np.ones((4, 4))}
    level = Level.from_tiles([[9, -1, 3, 5, 3]], tiles)
    level.erase([[1]], (0, 0))
    plain, _ = viz.collision_tiles(level, Mask.box(2, 2))
    assert [label.get_text() for label in plain.texts] == ["3", "9"]
    with pytest.raises(ValueError, match="one bitmap"):
        viz.collision_tiles(Level([[1]]), [[1]])


@pytest.mark.parametrize(("down", "end"), [((0, 1), (2, 1)), ((0, -1), (7, 2)), (None, (2, 1))])
@pytest.mark.slow
def test_moves_are_shown_with_the_given_down(down, end):
    stair = Level(Mask.from_text("########\n...#####\n........"))
    explorer = viz.Explorer(stair, [[1]], (0, 1), (7, 1), mode="move", down=down)
    assert explorer._scene["stop"] == end
    assert f"ended at {end}" in viz.move(explorer.field, (0, 1), (7, 0)).get_title("left")
