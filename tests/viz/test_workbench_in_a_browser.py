"""Drives the workbench in JupyterLab, with real key presses.

To measure its frame rate, run `pytest -m slow -s -k frame_rate` on a quiet machine.
"""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from lab_page import page_with

pytestmark = [pytest.mark.slow, pytest.mark.window, pytest.mark.filterwarnings("ignore")]

CELL = """
from pixcol import Level, Mask, viz
from pixcol.reach import Controller
ground, door = Mask.box(240, 8).shift((0, 80)), Mask.box(8, 80).shift((224, 0))
level = Level(ground, outside={"left": "solid"}, sensors={"<b>exit</b>": door})
viz.Workbench(Controller(), level, "<b>exit</b>", max_steps=20_000)
"""
DEMO = """
from pixcol import load, viz
from pixcol.reach import Controller
viz.Workbench(Controller(), load({shared!r} + "/reference-demo/level.png", outside="solid"))
"""
TILED = """
import sys; sys.path.insert(0, {shared!r} + "/games")
import pirates
from pixcol import viz
from pixcol.reach import Controller
controller = Controller(pirates.Game.update, pirates.INPUTS, player="hero")
viz.Workbench(controller, pirates.Game(pirates.LEVELS[1]), settings=pirates)
"""
# Notes the time of each refresh in which the canvas is drawn, and of each frame number shown.
RECORD = """status => {
    [window.drawn, window.numbers] = [new Set(), []];
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...given) {
        drawn.add(document.timeline.currentTime);
        drawImage.apply(this, given);
    };
    const note = () => numbers.push([performance.now(), Number(status.textContent.split(" ")[1])]);
    new MutationObserver(note).observe(status, {childList: true});
}"""


def test_playing_tuning_painting_and_playtesting(program, tmp_path):
    from playwright.sync_api import expect

    with page_with(CELL, tmp_path, program("chromium")) as page:
        widget, keyboard = page.locator(".pixcol-workbench"), page.keyboard
        status, canvas = widget.locator(".outcome"), widget.locator("canvas")
        expect(status).to_contain_text("frame 0 of 0, at (6, 72), on_ground")
        expect(widget).to_contain_text("sensor <b>exit</b>")
        assert widget.locator("b").count() == 0

        canvas.click()
        keyboard.down("ArrowLeft")
        expect(status).to_contain_text("at (0, 72), input Buttons.LEFT, on_ground, on_wall_left")
        keyboard.up("ArrowLeft")
        for key in "x", "z", "a", "d", "d":  # Each is also a command of JupyterLab's.
            keyboard.press(key)
        keyboard.press("Escape")
        keyboard.press("r")
        expect(status).to_contain_text("frame 0 of 0")
        assert page.locator(".jp-CodeCell").count() == 1

        widget.get_by_label("value of walk_speed").fill("2")
        expect(widget.get_by_label("walk_speed", exact=True)).to_have_value("2")
        widget.get_by_label("mouse").select_option("paint")
        box = canvas.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 5)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 5, steps=4)
        page.mouse.up()
        keyboard.down("ArrowRight")
        expect(status).to_contain_text("on_wall_right")
        keyboard.up("ArrowRight")

        widget.get_by_label("frame", exact=True).fill("10")
        expect(status).to_contain_text(re.compile(r"frame 10 of \d+, at \(26, 72\)"))
        widget.get_by_text("copy as a pytest test").click()
        expect(widget.locator(".source")).to_contain_text("assert route.positions[-1] == (26, 72)")
        source = widget.locator(".source").text_content()

        widget.get_by_label("mouse").select_option("erase")
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 5)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 5, steps=4)
        page.mouse.up()
        widget.get_by_text("playtest", exact=True).click()
        expect(widget.locator(".report")).to_contain_text("A route of")
        widget.get_by_label("show").select_option("the route")
        widget.get_by_role("button", name="replay").click()
        expect(status).to_contain_text("The player reached the goal")
        expect(widget.get_by_role("button", name="replay")).to_be_visible()
        widget.screenshot(path=Path(os.environ.get("PIXCOL_SCREENSHOTS", tmp_path), "bench.png"))
    exec(CELL + source + "test_what_was_played(level)", {})


@pytest.mark.parametrize("cell", [DEMO, TILED], ids=["reference demo", "64-pixel Tiled level"])
def test_the_frame_rate(cell, program, shared, tmp_path, request):
    """The figures are printed. All that is checked is that the game ran."""
    from playwright.sync_api import expect

    with page_with(cell.format(shared=str(shared)), tmp_path, program("chromium")) as page:
        widget = page.locator(".pixcol-workbench")
        expect(widget.locator(".outcome")).to_contain_text("frame 0 of 0")
        widget.locator("canvas").click()
        widget.locator(".outcome").evaluate(RECORD)
        page.keyboard.down("ArrowRight")
        for _ in range(10):
            page.keyboard.press("z", delay=400)
            page.wait_for_timeout(200)
        drawn, numbers = page.evaluate("[[...drawn], numbers]")
        page.keyboard.press("Escape")
        name = request.node.callspec.id
        widget.screenshot(path=Path(os.environ.get("PIXCOL_SCREENSHOTS", tmp_path), f"{name}.png"))
    (began, first), (ended, last) = numbers[0], numbers[-1]
    played, gaps = 1000 * (last - first) / (ended - began), np.diff(drawn)
    print(
        f"\n{name}: {played:.1f} frames played and {1000 / gaps.mean():.1f} drawn a second; "
        f"the longest wait for a picture was {gaps.max():.0f} ms"
    )
    assert played > 0
