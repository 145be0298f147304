"""Executes the notebooks, checks their map, and drives the explorer in JupyterLab."""

import base64
import importlib
import os
import re
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from lab_page import page_with
from PIL import Image

import pixcol
from pixcol import viz
from pixcol._core import MAX_STEP
from pixcol.reach import Controller

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

FOLDER = Path(__file__).parents[2] / "notebooks"
CELL = """
import numpy as np
from pixcol import Level, Mask, viz
y, x = np.mgrid[:2048, :2048]
level = Level(y > 1400 + 200 * np.sin(x / 300), sensors={"<b>pool</b>": (x < 300) & (y > 1200)})
viz.Explorer(level, {"<i>hero</i>": Mask.disc(60, origin=(30, 30))}, (400, 400), (1600, 600))
"""
COUNT_UPDATES = """element => {
    window.updates = window.moves = 0;
    window.addEventListener("pointermove", () => window.moves++);
    new MutationObserver(() => window.updates++).observe(element, {childList: true});
}"""


@pytest.fixture
def isolated_jupyter(monkeypatch, tmp_path):
    monkeypatch.delenv("MPLBACKEND")
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.mark.usefixtures("isolated_jupyter")
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_stores_each_kind_of_output_that_it_makes(path):
    import nbclient
    import nbformat

    def output_types(notebook):
        cells = (cell for cell in notebook.cells if cell.cell_type == "code")
        return [[sorted(output.get("data", {})) for output in cell.outputs] for cell in cells]

    notebook = nbformat.read(path, 4)
    stored = output_types(notebook)
    nbclient.execute(notebook, cwd=FOLDER, coalesce_streams=True)
    assert output_types(notebook) == stored
    assert path.stat().st_size < 200_000
    for link in re.findall(
        r"\]\((.+?)\)",
        "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown"),
    ):
        assert (FOLDER / link).exists()


@pytest.fixture
def hills(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    return importlib.import_module("hills")


def test_the_picture_of_the_hills_shows_the_map(hills):
    drawn = pixcol.load(hills.MAP, layer=["Scenery", "Ground", "Platforms", "Spikes", "Flag"])
    with Image.open(hills.ART) as picture:
        colours = np.asarray(picture.convert("RGB"))
    assert np.array_equal(drawn.to_mask(), (colours != colours[0, 0]).any(axis=2))


def test_the_lower_jump_of_notebook_5_loses_the_dock_and_gains_next_to_nothing(hills):
    controller, level = Controller(hills.step, hills.INPUTS), hills.load_level(ledges=True)
    before, after = (
        controller.explore(hills.spawn(level, tuning), avoid="spikes", progress=False)
        for tuning in (hills.Tuning(), hills.Tuning(jump_speed=3))
    )
    assert before.route("flag") is None
    assert before.route(hills.OBJECTS["dock"])
    assert after.route(hills.OBJECTS["dock"]) is None
    title = viz.reach_difference(before, after).get_title("left").replace(",", "")
    lost, gained = map(int, re.findall(r"\d+", title))
    assert gained < lost / 50
    plt.close()


@pytest.mark.window
@pytest.mark.usefixtures("isolated_jupyter")
def test_the_explorer_in_a_browser(program, tmp_path):
    from playwright.sync_api import expect

    received = []

    def note_size(event):
        """Chromium gives a binary frame, whose opcode is 2, in Base64."""
        opcode, data = event["response"]["opcode"], event["response"]["payloadData"]
        received.append(len(base64.b64decode(data) if opcode == 2 else data))

    with page_with(CELL, tmp_path, program("chromium")) as page:
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.on("Network.webSocketFrameReceived", note_size)
        widget = page.locator(".pixcol-explorer")
        outcome, canvas = widget.locator(".outcome"), widget.locator("canvas")
        expect(outcome).to_contain_text("position=(1600, 600), hit=False")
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
            widget.screenshot(
                path=Path(os.environ.get("PIXCOL_SCREENSHOTS", tmp_path), f"{name}.png")
            )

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
