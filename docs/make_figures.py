"""Draws the README's and the manual's pictures, beside this file."""

import io
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
from PIL import Image

from pixcol import Level, Mask, viz
from pixcol.cli import main
from pixcol.gpu import OverlapTester, Sprite

DOCS = Path(__file__).parent
RECORDING = DOCS.parent / "tests/stored/inputs-1.json"


def save(name):
    plt.savefig(DOCS / name, bbox_inches="tight", metadata={"Software": None})


def first_example(page):
    return re.search(r"```python\n(.*?)```", (DOCS / page).read_text(), re.S)[1]


main(["demo", "-o", str(DOCS / "demo.png")])
main(["play", "--replay", str(RECORDING), "--gif", str(DOCS / "play.gif")])

y, x = np.mgrid[:26, :30]
rock, boot = Mask((y >= abs(x - 12) * 1.4) & (y < 20) & (x > 1)), Mask(np.tri(7, 6), origin=(1, 5))
viz.construction(rock, boot)
save("construction.png")
viz.two_spaces(Level(rock).field(boot), (-16, -4), (20, 16))
save("two-spaces.png")

room = Level(np.zeros((90, 130)), outside="solid")
room.draw(Mask.box(5, 62), (38, 0))
room.draw(Mask.disc(44), (64, 30))
room.draw(Mask.box(5, 20), (84, 70))
ball = room.field(Mask.disc(9, origin="center"), down=None)
_, (left, right) = plt.subplots(1, 2, figsize=(9, 4), layout="compressed")
viz.path(ball, (14, 12), (116, 78), ax=left)
viz.flow(ball, (116, 78), ax=right)
save("paths.png")

# The picture is the notebook's first playtest.
names = {}
for cell in nbformat.read(DOCS.parent / "notebooks/6-playtest-a-game.ipynb", 4).cells:
    if cell.cell_type == "code" and "run" not in names:
        exec(cell.source, names)
names["run"]._picture().image((800, 400)).save(DOCS / "playtest.png")

# The picture is of the world that the page's examples have built by then.
names, before = {}, (DOCS / "worlds.md").read_text().split("](worlds.png)")[0]
for block in re.findall(r"```python\n(.*?)```", before, re.S):
    exec(block, names)
(DOCS / "worlds.png").write_bytes(names["world"]._repr_png_())

stages = []
for frames in (60, 190, 600):  # The page's example, stopped at three different frames.
    exec(first_example("crowds.md").replace("range(600)", f"range({frames})"), names := {})
    stages.append(Image.open(io.BytesIO(names["world"]._repr_png_())).convert("RGB"))
Image.fromarray(np.hstack(stages)).quantize(16).save(DOCS / "crowds.png", optimize=True)

exec(first_example("cookbook/tiled-platformer.md"), names := {})
sawmill = names["Game"](DOCS / "cookbook/sawmill.tmx")
(DOCS / "cookbook/sawmill.png").write_bytes(sawmill.world._repr_png_())

ring = Mask.disc(48, origin="center").difference(Mask.disc(28, origin="center"))
with OverlapTester() as tester:
    viz.passes(tester.passes(ring, Sprite(Mask.box(64, 10), origin="center", angle=35), (8, 0)))
save("passes.png")
