"""help() shows the same text for a C callable as an editor does, which reads it from the stub."""

import ast
import inspect
import runpy
import subprocess
from pathlib import Path

import pytest

from pixcol import Mask, _core

WRITE_ENTRY_POINTS = Path(__file__).parents[2] / "csrc/python/write_entry_points.py"


def documented(scope, owner):
    """Yields (runtime object, the stub's docstring) for each public name in a module or class."""
    for node, following in zip(scope.body, [*scope.body[1:], None], strict=True):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            is_setter = any(ast.unparse(d).endswith(".setter") for d in node.decorator_list)
            if not node.name.startswith("_") and not is_setter:
                yield getattr(owner, node.name), ast.get_docstring(node) or ""
        elif isinstance(node, ast.AnnAssign) and owner is not _core and node.target.id[0] != "_":
            text = following.value.value if isinstance(following, ast.Expr) else ""
            yield getattr(owner, node.target.id), inspect.cleandoc(text)
        if isinstance(node, ast.ClassDef):
            yield from documented(node, getattr(owner, node.name))


def test_the_compiled_docstrings_are_those_of_the_stub():
    stubs = [ast.parse(path.read_bytes()) for path in Path(_core.__file__).parent.rglob("*.pyi")]
    expected = dict(pair for stub in stubs for pair in documented(stub, _core))
    assert {_core.line, _core.Field, _core.Field.move, _core.BodyBase.rule} <= expected.keys()
    assert {value: value.__doc__ or "" for value in expected} == expected
    assert (Mask.overlaps.__doc__ or "") == expected[_core.MaskBase.overlaps]


@pytest.mark.slow
def test_any_text_survives_the_c_compiler(program, tmp_path):
    text = 'A "quote", a \\n, a trigraph ??/ and /* a comment */.\n\n90\u00b01 \U0001f47e %s \\'
    text += "\nA long docstring." * 2000
    stub = f"""
def bare(): ...
class Shape:
    size: int
    "An attribute."
    @property
    def area(self): {text!r}
    @area.setter
    def area(self, value): ...
"""
    (tmp_path / "stub.pyi").write_text(stub, "utf-8")
    runpy.run_path(str(WRITE_ENTRY_POINTS))["write_header"](tmp_path, tmp_path)
    (tmp_path / "show.c").write_text(
        '#include <stdio.h>\n#include "docstrings.h"\n'
        "int main(void) { fputs(DOC_bare DOC_Shape DOC_Shape_size DOC_Shape_area, stdout); }\n"
    )
    command = [program("gcc"), "-std=c11", "-Wall", "-Werror", "show.c", "-o", "show.exe"]
    subprocess.run(command, cwd=tmp_path, check=True)
    shown = subprocess.check_output([tmp_path / "show.exe"], encoding="utf-8")
    assert shown == "An attribute." + text
    longest_literal = max(map(len, (tmp_path / "docstrings.h").read_text("ascii").splitlines()))
    assert longest_literal < 16_000  # MSVC's limit
