"""Measure the workbench's frame rate in JupyterLab, in headless Chromium, with real key presses.

It plays third-party levels from the folder named `shared` beside the checkout.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import Report
from playwright.sync_api import expect

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests/support"))

from lab_page import page_with  # noqa: E402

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


def frame_rate(report, name, cell):
    cell = cell.format(shared=str(ROOT.parent / "shared"))
    with (
        tempfile.TemporaryDirectory() as folder,
        page_with(cell, Path(folder), shutil.which("chromium")) as page,
    ):
        widget = page.locator(".pixcol-workbench")
        expect(widget.locator(".outcome")).to_contain_text("frame 0 of 0")
        widget.locator("canvas").click()
        widget.locator(".outcome").evaluate(RECORD)
        page.keyboard.down("ArrowRight")
        for _ in range(10):
            page.keyboard.press("z", delay=400)
            page.wait_for_timeout(200)
        drawn, numbers = page.evaluate("[[...drawn], numbers]")
    (began, first), (ended, last) = numbers[0], numbers[-1]
    played, gaps = 1000 * (last - first) / (ended - began), np.diff(drawn)
    report.row(name, f"{played:.0f}", f"{1000 / gaps.mean():.0f}", f"{gaps.max():.0f} ms")


if __name__ == "__main__":
    report = Report(__doc__)
    report.table("Level", "frames played a second", "drawn a second", "longest wait")
    frame_rate(report, "the reference demo", DEMO)
    frame_rate(report, "a 64-pixel Tiled level", TILED)
    report.finish()
