"""Runs each page's Python, top to bottom. A comment after a print is what it must print."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def code_of(page):
    return "".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", list(filter(code_of, PAGES)), ids=lambda page: page.name)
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
