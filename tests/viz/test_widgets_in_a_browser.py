"""Drives the workbench and the explorer in JupyterLab, with real keys and a real mouse."""

import base64
import os
import re
import time
from pathlib import Path

import pytest
from lab_page import page_with

from pixcol._core import MAX_STEP

pytestmark = [pytest.mark.slow, pytest.mark.window, pytest.mark.filterwarnings("ignore")]

WORKBENCH = """
from pixcol import Level, Mask, viz
from pixcol.reach import Controller
ground, door = Mask.box(240, 8).shift((0, 80)), Mask.box(8, 80).shift((224, 0))
level = Level(ground, outside={"left": "solid"}, sensors={"<b>exit</b>": door})
viz.Workbench(Controller(), level, "<b>exit</b>", max_steps=20_000)
"""
EXPLORER = """
import numpy as np
from pixcol import Level, Mask, viz
y, x = np.mgrid[:2048, :2048]
level = Level(y > 1400 + 200 * np.sin(x / 300), sensors={"<b>pool</b>": (x < 300) & (y > 1200)})
hero = {"<i>hero</i>": Mask.disc(60, origin=(30, 30))}
display(viz.Explorer(level, hero, (400, 400), (1600, 600)))
"""
COUNT_UPDATES = """element => {
    window.updates = window.moves = 0;
    window.addEventListener("pointermove", () => window.moves++);
    new MutationObserver(() => window.updates++).observe(element, {childList: true});
}"""


@pytest.fixture(scope="module")
def page(program, tmp_path_factory):
    """One page has both widgets, since starting JupyterLab takes as long as either test."""
    folder = tmp_path_factory.mktemp("lab")
    with page_with(EXPLORER + WORKBENCH, folder, program("chromium")) as page:
        yield page


def test_playing_tuning_painting_and_playtesting(page, tmp_path):
    from playwright.sync_api import expect

    widget, keyboard = page.locator(".pixcol-workbench"), page.keyboard
    status, canvas = widget.locator(".outcome"), widget.locator("canvas")

    def stroke_down_the_middle(tool):
        widget.get_by_label("mouse").select_option(tool)
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 5)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 5, steps=4)
        page.mouse.up()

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

    slider = widget.get_by_label("walk_speed", exact=True)
    slider.click()
    assert slider.bounding_box()["width"] >= 200
    nudged = float(slider.input_value()) + float(slider.get_attribute("step"))
    keyboard.press("ArrowRight")
    expect(widget.get_by_label("value of walk_speed")).to_have_value(str(nudged))
    widget.get_by_label("value of walk_speed").fill("2")
    expect(widget.get_by_label("walk_speed", exact=True)).to_have_value("2")
    stroke_down_the_middle("paint")
    keyboard.down("ArrowRight")
    expect(status).to_contain_text("on_wall_right")
    keyboard.up("ArrowRight")

    widget.get_by_label("frame", exact=True).fill("10")
    expect(status).to_contain_text(re.compile(r"frame 10 of \d+, at \(26, 72\)"))
    widget.get_by_text("copy as a pytest test").click()
    expect(widget.locator(".source")).to_contain_text("assert route.positions[-1] == (26, 72)")
    source = widget.locator(".source").text_content()

    stroke_down_the_middle("erase")
    widget.get_by_text("playtest", exact=True).click()
    expect(widget.locator(".report")).to_contain_text("A route of")
    widget.get_by_label("show").select_option("the route")
    widget.get_by_role("button", name="replay").click()
    expect(status).to_contain_text("The player reached the goal")
    expect(widget.get_by_role("button", name="replay")).to_be_visible()
    widget.screenshot(path=Path(os.environ.get("PIXCOL_SCREENSHOTS", tmp_path), "bench.png"))
    exec(WORKBENCH + source + "test_what_was_played(level)", {})


def test_dragging_painting_and_copying_in_the_explorer(page, tmp_path):
    from playwright.sync_api import expect

    received = []

    def note_size(event):
        """Chromium gives a binary frame, whose opcode is 2, in Base64."""
        opcode, data = event["response"]["opcode"], event["response"]["payloadData"]
        received.append(len(base64.b64decode(data) if opcode == 2 else data))

    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on("Network.webSocketFrameReceived", note_size)
    widget = page.locator(".pixcol-explorer")
    outcome, canvas = widget.locator(".outcome"), widget.locator("canvas")
    expect(outcome).to_contain_text("position=(1600, 600), hit=False")
    canvas.scroll_into_view_if_needed()
    expect(widget).to_contain_text("sensor <b>pool</b>")
    assert widget.locator("b, option i").count() == 0

    def at(x, y):
        """Convert a point of the level, which fills the height, to page coordinates."""
        box = canvas.bounding_box()
        scale = (box["height"] - 24) / 2048
        centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return centre[0] + (x - 1024) * scale, centre[1] + (y - 1024) * scale

    def drag(start, end, steps=5):
        page.mouse.move(*at(*start))
        page.mouse.down()
        page.mouse.move(*at(*end), steps=steps)
        page.mouse.up()

    def screenshot(name):
        widget.screenshot(path=Path(os.environ.get("PIXCOL_SCREENSHOTS", tmp_path), f"{name}.png"))

    outcome.evaluate(COUNT_UPDATES)
    received.clear()
    began = time.perf_counter()
    drag((1600, 600), (1700, 1900), steps=120)
    seconds = time.perf_counter() - began
    moves, updates = (count / seconds for count in page.evaluate("[moves, updates]"))
    print(f"a second: {moves:.0f} moves, {updates:.0f} updates; {max(received)} bytes at most")
    expect(outcome).to_contain_text("hit=True")
    assert max(received) < 10_000
    screenshot("sweep")

    before = outcome.text_content()
    widget.get_by_label("mouse").select_option("paint")
    drag((500, 900), (1000, 700))
    expect(outcome).not_to_have_text(before)
    widget.get_by_label("show").select_option("path")
    expect(outcome).to_contain_text("No path to")
    widget.get_by_label("Minkowski difference").click()
    expect(widget.locator("span", has_text="Minkowski difference")).to_have_count(0)
    widget.get_by_label("show").select_option("move")
    expect(outcome).to_contain_text("A move by")
    screenshot("move")
    widget.get_by_label("mouse").select_option("erase")
    drag((500, 900), (1000, 700))
    widget.get_by_label("collider").select_option("box 8x8")
    expect(widget.get_by_label("step_up")).to_have_attribute("max", str(MAX_STEP))
    widget.get_by_label("step_up").fill("3")
    widget.get_by_label("mouse").select_option("drag")
    drag((400, 400), (1030, 1000))
    drag((1700, 1900), (1060, 1040))
    for _ in range(7):
        widget.get_by_text("zoom in").click()
    widget.locator("[type=range]").fill("2")
    expect(outcome).to_contain_text("step 2 of")
    widget.get_by_text("copy as a pytest scene").click()
    expect(widget.locator(".source")).to_contain_text("rule=Rules(step_up=3, step_down=1)")
    screenshot("copy")
