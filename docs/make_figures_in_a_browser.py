"""Draws workbench.gif beside this file, from screenshots of the workbench in JupyterLab."""

import shutil
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from pixcol._draw.gif import gif_bytes

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests/support"))
from lab_page import page_with  # noqa: E402

CELL = '''
import numpy as np
from pixcol import Level, Mask, viz
from pixcol.platformer import State, Tuning
from pixcol.reach import Controller

cells = np.array([list(row) for row in """
    ..............................E.
    ..............................E.
    ...........................#####
    ...........................#####
    .........../####...........#####
    #####..../######...........#####
    #####....#######^^^^^^^^^^^#####
    #####^^^^#######################
""".split()])
y, x = np.mgrid[:8, :8]
tiles = {"#": y >= 0, "/": y >= 7 - x, "^": y >= 2 + 3 * abs(x % 4 - 1.5), "E": y >= 0}
def grid(letters):
    return [[[*tiles].index(cell) if cell in letters else -1 for cell in row] for row in cells]
sensors = {"exit": grid("E"), "spikes": grid("^")}
level = Level.from_tiles(grid("#/"), [*tiles.values()], sensors=sensors)
start = State(level.field(Mask.box(6, 8)), (30, 32), tuning=Tuning(jump_speed=1.25))
names = ["tuning." + name for name in ("walk_speed", "jump_speed", "gravity")]
viz.Workbench(Controller(), start, "exit", avoid="spikes", settings=names, max_steps=200_000)
'''


def pictures(page):
    widget = page.locator(".pixcol-workbench")
    status, report = widget.locator(".outcome"), widget.locator(".report")
    expect(status).to_contain_text("frame 0 of 0")
    box, canvas = widget.bounding_box(), widget.locator("canvas")
    clip = {"x": box["x"] - 6, "y": box["y"] - 6, "width": box["width"] + 12}
    clip["height"] = box["height"] + 90  # with room for the report

    def shot(repeats=1):
        page.wait_for_timeout(300)
        return [Image.open(BytesIO(page.screenshot(clip=clip))).convert("RGB")] * repeats

    yield from shot(12)
    for sixteenths in range(21, 29):
        widget.get_by_label("value of jump_speed").fill(str(sixteenths / 16))
        yield from shot(2)
    yield from shot(8)

    widget.get_by_label("mouse").select_option("paint")
    widget.get_by_label("layer").select_option("platforms")
    area = canvas.bounding_box()
    for share in 0.64, 0.665:
        page.mouse.click(area["x"] + share * area["width"], area["y"] + 0.52 * area["height"])
        yield from shot(5)
    widget.get_by_label("mouse").select_option("play")

    widget.get_by_text("playtest", exact=True).click()
    yield from shot(8)
    expect(report).to_contain_text("A route of", timeout=300_000)
    widget.get_by_label("jump arcs").uncheck()
    widget.get_by_label("show").select_option("the route")
    expect(status).not_to_contain_text("frame 0 of 0")
    yield from shot(12)
    frame = widget.get_by_label("frame", exact=True)
    last = int(frame.get_attribute("max"))
    for number in *range(5, last, 5), last:
        frame.fill(str(number))
        expect(status).to_contain_text(f"frame {number} of")
        yield from shot()


with (
    tempfile.TemporaryDirectory() as folder,
    page_with(CELL, Path(folder), shutil.which("chromium")) as page,
):
    (DOCS / "workbench.gif").write_bytes(gif_bytes(pictures(page), 80, last=2000))
