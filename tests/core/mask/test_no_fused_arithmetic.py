"""A fused multiply-add would make results depend on the processor, so none may be compiled."""

import re
import runpy
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.slow

CSRC = Path(__file__).parents[3] / "csrc"


def fuses(clang, source, *flags):
    """Whether clang, which fuses by default wherever the processor can, allows it in this file."""
    includes = [f"-I{folder}" for folder in (CSRC, np.get_include(), sysconfig.get_path("include"))]
    command = [clang, "-std=c11", "-S", "-emit-llvm", "-w", *includes, *flags, source, "-o", "-"]
    return "llvm.fmuladd" in subprocess.check_output(command, text=True)


def test_clang_fuses_nothing_even_without_our_flags(program, tmp_path):
    clang, plain = program("clang"), tmp_path / "plain.c"
    plain.write_text("double f(double a, double b) { return a * b + 1; }")
    assert fuses(clang, plain)

    sources = {path: path.read_text() for path in CSRC.rglob("*.c")}
    runpy.run_path(str(CSRC / "python/write_entry_points.py"))["write_headers"](
        CSRC.parent / "pixcol", tmp_path
    )
    with_reals = [path for path, text in sources.items() if re.search(r"\b(double|float)\b", text)]
    assert CSRC / "core/mask/pose.c" in with_reals
    assert [path for path in with_reals if fuses(clang, path, f"-I{tmp_path}")] == []
