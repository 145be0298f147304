"""Runs each page's Python, top to bottom. A comment after a print is what it must print."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def code_of(page):
    return "".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if code_of(page) and page.stem != "tutorial"],
    ids=lambda page: page.name,
)
def test_examples(page, capsys, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    code = code_of(page)
    if "pixcol.gpu" in code:
        request.getfixturevalue("tester")
    exec(compile(code, str(page), "exec"), {"__name__": "example"})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_tutorial_goes_from_red_to_green(pytester):
    """Each block is added to one file. The comment that ends it is what pytest must then say."""
    text, code = (ROOT / "docs/tutorial.md").read_text("utf-8"), ""
    stages = re.findall(
        r"^```python\n(.*?)# pytest: (.*?)\n```\n(?:\n```text\n(.*?)```)?", text, re.M | re.S
    )
    assert len(stages) >= 4
    for block, outcome, shown in stages:
        code += block
        pytester.makepyfile(test_ledge=code)
        result = pytester.runpytest("-q", "-p", "no:hypothesispytest")
        result.stdout.re_match_lines([f"{outcome} in "])
        printed = [line.removeprefix("E").strip() for line in result.outlines]
        assert [line for line in shown.splitlines() if line.strip() not in printed] == []
        assert "_scene.py" not in result.stdout.str()
