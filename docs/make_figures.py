"""Draws the README's and the manual's pictures, beside this file."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np

from pixcol import Level, Mask, viz
from pixcol.cli import main
from pixcol.gpu import OverlapTester, Sprite

DOCS = Path(__file__).parent
RECORDING = DOCS.parent / "tests/stored/inputs-1.json"


def save(name):
    plt.savefig(DOCS / name, bbox_inches="tight", metadata={"Software": None})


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

# The picture is the notebook's: its cells up to the first that draws the traps.
names = {}
for cell in nbformat.read(DOCS.parent / "notebooks/6-can-it-be-finished.ipynb", 4).cells:
    if cell.cell_type == "code":
        exec(cell.source, names)
        if "viz.reach(" in cell.source:
            break
save("reach.png")

# The picture is of the world that the page's examples have built by then.
names, before = {}, (DOCS / "worlds.md").read_text().split("](worlds.png)")[0]
for block in re.findall(r"```python\n(.*?)```", before, re.S):
    exec(block, names)
(DOCS / "worlds.png").write_bytes(names["world"]._repr_png_())

ring = Mask.disc(48, origin="center").difference(Mask.disc(28, origin="center"))
with OverlapTester() as tester:
    viz.passes(tester.passes(ring, Sprite(Mask.box(64, 10), origin="center", angle=35), (8, 0)))
save("passes.png")
