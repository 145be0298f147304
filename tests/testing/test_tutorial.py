"""Follows the tutorial. Each block goes to the file that its first line names."""

import re
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

TEXT = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")


def blocks():
    """(the file's name, the code, what the page says that pytest prints) for each Python block."""
    for section in TEXT.split("```python\n# ")[1:]:
        name, _, rest = section.partition("\n")
        yield name, rest.partition("```")[0], rest.partition("```text\n")[2].partition("```")[0]


@pytest.mark.slow
def test_the_tutorial_goes_from_a_level_to_a_notebook(pytester, capsys):
    files = defaultdict(str)
    for name, block, shown in blocks():
        files[name] += block
        if name.endswith(".py"):
            Path(name).write_text(files[name])
        if name.startswith("test_"):
            result = pytester.runpytest("-q", "-p", "no:hypothesispytest")
            result.stdout.re_match_lines([re.search(r"# pytest: (.*)", block)[1] + " in "])
            printed = [line.removeprefix("E").strip() for line in result.outlines]
            assert [line for line in shown.splitlines() if line.strip() not in printed] == []
            assert "_scene.py" not in result.stdout.str()

    capsys.readouterr()
    pytester.syspathinsert()
    exec(files["in a notebook"], {})  # It imports game.py, which prints.
    plt.close("all")
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", TEXT)
