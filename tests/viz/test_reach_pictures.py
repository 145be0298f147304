"""The pictures of pixcol.reach show what was found."""

from io import BytesIO
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from controllers import JUMPS, Jumper, jump
from PIL import Image, ImageColor

from pixcol import Area, Body, Level, Mask, World, viz
from pixcol._draw import canvas as colors
from pixcol.reach import Controller


@pytest.fixture
def found():
    ground = Mask.box(30, 14).difference(Mask.box(4, 12), (12, 0)).shift((0, 10))
    level = Level(ground, sensors={"exit": Mask.box(1, 10).shift((29, 0))})
    yield Controller(jump, JUMPS).explore(Jumper(level.field([[1]]), (0, 9)))
    plt.close("all")


def color_at(ax, x, y):
    (image,) = ax.images
    left, _, _, top = image.get_extent()
    return tuple(np.asarray(image.get_array())[int(y - top), int(x - left)])


def test_traps_and_the_route_to_one(found):
    ax = viz.reach(found, "exit")
    assert "can get stuck" in ax.get_title("left")
    assert color_at(ax, 13, 21) == ImageColor.getrgb(colors.TRAP)
    assert color_at(ax, 22, 9) == ImageColor.getrgb(colors.REACHED)
    assert tuple(ax.lines[0].get_xydata()[-1]) == found.route_to_trap("exit").states[-1].position
    assert "cannot be reached" in viz.reach(found, Mask([[1]])).get_title("left")


def test_a_difference(found):
    walker = Controller(jump, [(1, False)]).explore(found.start)
    ax = viz.reach_difference(found, walker)
    assert color_at(ax, 22, 9) == ImageColor.getrgb(colors.TRAP)
    assert color_at(ax, 5, 9) == ImageColor.getrgb(colors.REACHED)


def test_what_both_cover_from_different_positions_is_no_difference():
    field = Level(np.zeros((4, 20)), outside="solid").field([[1] * 4])

    def stride(state, dx):
        wanted = state.position[0] + dx, 0
        return state if field.blocked(wanted) else Jumper(field, wanted)

    fours, twos = (Controller(stride, [dx]).explore(Jumper(field, (0, 0))) for dx in (4, 2))
    ax = viz.reach_difference(twos, fours)
    assert twos.positions != fours.positions
    assert ax.get_title("left") == "Pixels reached: 0 only before, and 0 only after"
    assert {color_at(ax, x, 0) for x in range(4, 20)} == {ImageColor.getrgb(colors.REACHED)}
    plt.close("all")


def test_notebook_pictures_and_the_gif(found):
    route = found.route("exit")
    for value, color in (found, colors.REACHED), (route, colors.PATH):
        shown = Image.open(BytesIO(value._repr_png_())).getcolors(1 << 16)
        assert max(n for n, rgb in shown if rgb == ImageColor.getrgb(color)) > 500
    assert Image.open(BytesIO(viz.animate_route(route)._data)).n_frames == 10


def walk(game, dx):
    game.position = game.position[0] + dx, game.position[1]


def legend_of(route):
    return {layer.label: layer.color for layer in route._picture().start.layers}


def test_areas_keep_the_colour_of_their_group_or_name():
    world = World(Level(np.zeros((9, 9))))
    for options in {"group": "saws", "name": "big"}, {"group": "saws"}, {"name": "exit"}, {}:
        world.add(Area([[1]], (5, 5), **options))
    game = SimpleNamespace(world=world, hero=Body(world.field([[1]]), (0, 0)))
    route = Controller(lambda game, _: game.world.remove(game.world.areas[0]), [0], player="hero")
    route = route.replay(game, [0, 0])
    legend = legend_of(route)
    assert [*legend] == ["level", "area saws", "area exit", "area"]
    assert len({*legend.values()}) == 4
    assert all(legend[one.label] == one.color for one in route.states.viewer()(2).layers)


@pytest.mark.parametrize("has_level", [False, True])
@pytest.mark.parametrize("is_nested", [False, True])
def test_sprites_are_labelled_by_their_smallest_group(has_level, is_nested):
    pygame = pytest.importorskip("pygame")
    groups = {name: pygame.sprite.Group() for name in ("all", "walls", "keys", "doors")}
    for x, name in enumerate(["walls", "walls", "walls", "keys", "doors"]):
        sprite = pygame.sprite.Sprite(groups["all"], groups[name])
        sprite.rect, sprite.image = pygame.Rect(8 * x, 8, 8, 8), pygame.Surface((8, 8))
    groups["all"].draw(pygame.Surface((40, 16)))
    parts = {"stage": SimpleNamespace(**groups)} if is_nested else groups
    game = SimpleNamespace(position=(0, 0), **parts)
    game.level = Level(Mask.box(24, 8).shift((0, 8))) if has_level else None
    legend = legend_of(Controller(walk, [1]).replay(game, [1]))
    assert {*legend} == {"level" if has_level else "walls", "keys", "doors"}
    assert (len({*legend.values()}), legend.get("walls", colors.SOLID)) == (3, colors.SOLID)


def test_a_teleport_breaks_the_line_and_a_long_title_is_wrapped():
    game = SimpleNamespace(position=(0, 0), level=Level(np.zeros((300, 200))))
    route = Controller(walk, [1]).replay(game, [2, 2, 50, 2, 20, 20, 20])
    ax = viz.route(route, ax=plt.subplots(figsize=(2, 4))[1])
    assert [[*line.get_xdata()] for line in ax.lines] == [[0, 2, 4], [54, 56, 76, 96, 116]]
    assert ax._left_title.get_window_extent().x1 <= ax.figure.bbox.x1
    plt.close("all")


def test_a_gif_keeps_a_level_at_full_size():
    game = SimpleNamespace(position=(0, 0), level=Level(np.zeros((100, 720))))
    route = Controller(walk, [1]).replay(game, [200] * 3)
    assert Image.open(BytesIO(viz.animate_route(route)._data)).width > 720


def test_no_route_is_a_clear_error():
    for draw in viz.route, viz.animate_route:
        with pytest.raises(TypeError, match="None if there is no route"):
            draw(None)
