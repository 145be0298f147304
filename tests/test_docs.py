"""Runs each page's Python, top to bottom. A comment after a print is what it must print."""

import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import api
import pytest

ROOT = Path(__file__).parents[1]


def code_of(page):
    return "".join(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if code_of(page) and page.stem != "tutorial"],
    ids=name_of,
)
@pytest.mark.slow
def test_examples(page, capsys, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    for file in page.parent.glob("sawmill*"):  # the files that a recipe loads
        shutil.copy(file, tmp_path)
    code = code_of(page)
    if "pixcol.gpu" in code:
        request.getfixturevalue("tester")
    exec(compile(code, str(page), "exec"), {"__name__": "example"})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_page_is_in_one_table():
    readme, cookbook = ROOT / "README.md", ROOT / "docs/cookbook/README.md"
    for page in set(PAGES) - {readme, ROOT / "docs/README.md"}:
        index = cookbook if page.parent == cookbook.parent and page != cookbook else readme
        assert f"]({page.relative_to(index.parent).as_posix()})" in index.read_text("utf-8")


@pytest.mark.parametrize("module", api.PUBLIC_MODULES)
def test_the_reference_page_lists_every_public_function_and_class(module):
    listed = re.findall(r"`(\w+)`", (ROOT / "docs/reference.md").read_text("utf-8"))
    assert set(import_module(module).__all__) - set(listed) == set()


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info < (3, 11), reason="Zensical needs Python 3.11")
def test_the_site_has_every_public_name_and_no_warning(tmp_path):
    for folder in ("docs", "pixcol"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "mkdocs.yml", tmp_path)
    command = [sys.executable, "-m", "zensical", "build", "--strict"]
    built = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert built.returncode == 0, built.stderr
    # --strict lets a docstring pass that does not match its signature.
    assert re.findall("griffe: .*", built.stderr) == []

    html = "".join(page.read_text("utf-8") for page in (tmp_path / "site/api").rglob("*.html"))
    public = {name for name, _ in api.public_objects() if not re.search(r"\._|\.io\.", name)}
    assert public - set(re.findall(r'id="(pixcol[\w.]*)"', html)) == set()
