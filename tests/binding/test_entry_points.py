"""A C callable has the docstring and the parameters that an editor reads from its stub."""

import ast
import inspect
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from pixcol import Mask, Solid, _core, collide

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
    literal = runpy.run_path(str(WRITE_ENTRY_POINTS))["c_string"](text)
    (tmp_path / "show.c").write_text(
        f"#include <stdio.h>\nint main(void) {{ fputs({literal}, stdout); }}\n", "ascii"
    )
    command = [program("gcc"), "-std=c11", "-Wall", "-Werror", "show.c", "-o", "show.exe"]
    subprocess.run(command, cwd=tmp_path, check=True)
    shown = subprocess.check_output([tmp_path / "show.exe"], encoding="utf-8")
    assert shown == text
    assert max(map(len, literal.splitlines())) < 16_000  # MSVC's limit


@pytest.mark.parametrize(
    ("stub", "message"),
    [
        ("def f(a: int = 0, *, b: int): ...", "required parameters of f must come first"),
        ("def f(a, *, b: int = 0): ...", "of f must be single, and annotated"),
        ("def f(*a: int): ...", "of f must be single, and annotated"),
        ("def f(velocity: PointLike = (1, 2)): ...", r"cannot have the default \(1, 2\)"),
        ("def f(down: PointLike | None = None): ...", "cannot have the default None"),
        ("class C:\n def __init__(self): ...", "constructor of C must have a parameter"),
    ],
)
def test_a_stub_that_cannot_be_written_in_c_stops_the_build(stub, message, tmp_path):
    (tmp_path / "stub.pyi").write_text(stub)
    with pytest.raises(ValueError, match=message):
        runpy.run_path(str(WRITE_ENTRY_POINTS))["write_headers"](tmp_path, tmp_path)


def test_arguments_are_matched_by_position_or_by_name():
    wide, dot = Mask.box(4, 1), Mask.box(1, 1)
    assert wide.overlap_point(dot) == (0, 0)
    assert wide.overlap_point(dot, (2, 0)) == wide.overlap_point(offset=(2, 0), other=dot) == (2, 0)
    with pytest.raises(TypeError, match=r"overlaps\(\) is missing the argument 'other'"):
        wide.overlaps(offset=(0, 0))
    with pytest.raises(TypeError, match=r"Mask\(\) takes at most 1 positional"):
        Mask([[1]], (0, 0))


def test_a_converted_mask_is_released_when_a_later_argument_is_wrong():
    dot = Mask.box(1, 1)
    before = sys.getrefcount(dot)
    with pytest.raises(TypeError, match="position_b must be a pair"):
        collide(dot, (0, 0), dot, None)
    assert sys.getrefcount(dot) == before


@pytest.mark.parametrize("name", ["data", "enabled", "mask", "name", "position", "track"])
def test_an_attribute_cannot_be_deleted(name):
    with pytest.raises(AttributeError, match=f"'{name}' cannot be deleted"):
        delattr(Solid(Mask.box(1, 1), (0, 0)), name)
