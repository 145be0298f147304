"""The explorer's view, its paths and the scenes that it copies, on a level of a game's size."""

import numpy as np
import pytest
from PIL import Image
from widgets import View, stroke

from pixcol import Level, Mask, Rules, Solid, World, viz
from pixcol._draw import canvas as colors
from pixcol.testing import Scene

Y, X = np.mgrid[:336, :848]
WALL = (abs(X - 500) < 8) & (Y > 100)
LEVEL = Level((Y >= 300 - X // 40) | WALL, outside="solid", sensors={"water": Y > 270})
HERO = Mask.box(12, 22, origin="midbottom")


def on_screen(explorer, point):
    """Where the browser draws a point of the level, as fractions of the canvas."""
    scene = explorer._scene
    return np.subtract(point, scene["corner"]) * scene["scale"] / explorer._controls["size"]


def in_view(explorer, *points):
    return all((abs(on_screen(explorer, point) - 0.5) < 0.5).all() for point in points)


@pytest.mark.parametrize("size", [(848, 336), (900, 400), (2048, 1100), (450, 250), (128, 64)])
def test_the_level_fills_the_canvas(size):
    explorer = viz.Explorer(Mask.box(*size), HERO)
    assert in_view(explorer, (0, 0), size)
    assert np.prod(on_screen(explorer, size) - on_screen(explorer, (0, 0))) > 0.75


@pytest.mark.parametrize("mode", ["sweep", "move", "path"])
def test_zooming_and_stepping_keep_the_collider_in_view(mode):
    explorer = viz.Explorer(LEVEL, HERO, (20, 30), (70, 330), mode=mode)
    for _ in range(12):
        explorer._handle({"type": "zoom", "zoom": 1})
        assert in_view(explorer, explorer._scene["stop"])
    assert explorer._scene["scale"] == 24
    for _ in range(3):
        explorer._handle({"type": "zoom", "zoom": -1})
    explorer._handle({"type": "step", "number": 0})
    assert in_view(explorer, (20, 30))
    explorer._handle({"type": "zoom", "zoom": 1})
    assert (explorer._scene["stop"], in_view(explorer, (20, 30))) == ((20, 30), True)
    explorer._handle({"type": "fit", "level": False})
    assert in_view(explorer, (20, 30), (70, 330))
    assert not in_view(explorer, (847, 0))
    explorer._handle({"type": "fit", "level": True})
    assert in_view(explorer, (0, 0), (847, 335))


def test_the_path_follows_the_target_and_the_painting():
    explorer = viz.Explorer(LEVEL, HERO, (400, 200), (600, 200), mode="path")

    def shown():
        return [*map(list, explorer._case.path)]

    assert shown() == explorer.field.path((400, 200), (600, 200)).tolist()
    assert explorer._scene["text"].startswith("A path of")
    assert explorer._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")
    explorer._handle({"type": "step", "number": 1})
    assert list(explorer._scene["stop"]) == shown()[1]
    explorer._handle(stroke((500, 0), (500, 110)))
    assert explorer._scene["text"].startswith("No path to (600, 200). The nearest is (487, 200)")
    explorer._handle({"type": "drag", "end": "start", "point": (500, 200)})
    assert explorer._scene["text"].endswith("does not fit at the start")


@pytest.mark.parametrize("step", [None, 0, 100])
@pytest.mark.parametrize("mode", ["sweep", "move"])
@pytest.mark.slow
def test_a_long_case_is_copied_as_a_short_test_that_passes(mode, step):
    rule = Rules(step_up=3, step_down=1, corner_correction=2)
    explorer = viz.Explorer(LEVEL, HERO, (300, 200), (700, 335), mode=mode, rule=rule)
    if step is not None:
        explorer._handle({"type": "step", "number": step})
    explorer._handle({"type": "copy"})
    source = explorer._scene["source"]
    assert max(map(len, source.splitlines())) <= 100
    assert step is None or source.splitlines()[0].endswith(f" to {max(step, 6)}.")
    assert ("#" in source.partition("\n")[2]) == (step is None)  # Only the end meets the level.
    exec(source + "test_case(Scene)", {"Scene": Scene, "Rules": Rules})


def test_a_long_move_that_ends_in_the_air_is_copied_where_it_met_the_level():
    explorer = viz.Explorer(LEVEL, HERO, (470, 90), (700, 190), mode="move")
    explorer._handle({"type": "copy"})
    assert "#" in explorer._scene["source"].partition("\n")[2]


def test_a_short_case_is_copied_whole():
    explorer = viz.Explorer(LEVEL, HERO, (480, 200), (495, 203))
    explorer._handle({"type": "copy"})
    assert explorer._scene["source"] == explorer.explanation.as_test()


@pytest.mark.parametrize("zoom", [0, -3, -7, 4])
def test_the_tiles_that_the_browser_holds_stay_right_and_only_painted_ones_are_resent(zoom):
    explorer = viz.Explorer(LEVEL, HERO, (60, 60), (70, 60), difference=False)
    view = View(explorer)
    view.send(type="view", zoom=zoom, point=(300, 100), at=(400, 150))
    assert view.color_at(300, 100) == colors.PAPER
    view.send(**stroke((300, 100), (300, 100)))
    assert view.color_at(300, 100) == colors.SOLID
    assert 1 <= len(explorer._scene["added"]) <= 4
    view.send(**stroke((300, 100), (300, 100), solid=False))
    view.send(**stroke((300, 100), (300, 100), layer=1))
    assert view.color_at(300, 100) == colors.ONE_WAY
    assert LEVEL.to_mask(layer="one_way").count() == 0


def test_a_world_and_a_background():
    world = World(Level(Y > 300))
    world.add(Solid(Mask.box(10, 90), (200, 20)))
    sky = Image.new("RGB", (424, 168), "#123456")  # at half the level's size
    explorer = viz.Explorer(world, HERO, (100, 60), (400, 60), background=sky)
    view = View(explorer)
    assert tuple(explorer._scene["stop"]) == world.field(HERO).sweep((100, 60), (400, 60)).position
    assert (view.color_at(205, 100), view.color_at(840, 200)) == (colors.MOVING, "#123456")
    assert view.color_at(855, 200) == colors.PAPER
    assert view.color_at(840, 320) not in (colors.SOLID, "#123456")


def test_a_rule_that_raises_is_shown_and_the_case_can_still_be_dragged():
    def rule(field, position, direction, delta):
        return position if delta[0] > 0 else 1 / 0

    explorer = viz.Explorer(LEVEL, HERO, (60, 60), (70, 60), mode="move", rule=rule)
    explorer._handle({"type": "drag", "end": "target", "point": (50, 60)})
    assert explorer._scene["text"].startswith("ZeroDivisionError")
    assert explorer._scene["handles"][1]["point"] == (50, 60)
