"""Drives the workbench in JupyterLab, with real key presses."""

import os
import re
from pathlib import Path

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
