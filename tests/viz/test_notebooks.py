"""Executes the notebooks, and checks their map."""

import importlib
import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

import pixcol
from pixcol import viz
from pixcol.reach import Controller

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

FOLDER = Path(__file__).parents[2] / "notebooks"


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
