"""The pictures of pixcol.reach show what was found."""

from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pytest
from controllers import JUMPS, Jumper, jump
from PIL import Image, ImageColor

from pixcol import Level, Mask, viz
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


def test_no_route_is_a_clear_error():
    for draw in viz.route, viz.animate_route:
        with pytest.raises(TypeError, match="None if there is no route"):
            draw(None)
