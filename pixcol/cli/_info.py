"""List a file's layers, values and objects. With no file, show versions, SIMD and GL renderer."""

from __future__ import annotations

import platform
import sys
from argparse import Namespace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import pixcol
from pixcol._base.files import reading
from pixcol._formats.detect import open_source
from pixcol.cli import _inputs

FLAGS, SHARED = [_inputs.OPTIONAL_LEVEL], _inputs.LEVEL_FLAGS


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "not installed"


def _renderer() -> str:
    """The name of the OpenGL renderer, or the reason why there is none."""
    from pixcol.gpu import OverlapTester, UnavailableError

    try:
        with OverlapTester() as tester:
            return f"{tester.renderer}, {'software' if tester.software else 'hardware'}"
    except UnavailableError as error:
        return str(error)


def run(options: Namespace) -> None:
    if options.path is None:
        _show_setup()
        return
    with reading(options.path):
        lines = open_source(Path(options.path), cart=options.flag is not None).describe()
    # A redirected console on Windows can encode few alphabets, so escape the other letters.
    text, encoding = f"{options.path}: " + "\n  ".join(lines), sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))
    if _inputs.level_options(options):
        print(f"With those options: {_inputs.read_level(options)}")


def _show_setup() -> None:
    facts = {
        "pixcol": pixcol.__version__,
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        **{name: _version(name) for name in ("numpy", "Pillow", "moderngl")},
        "kernels": pixcol.simd(),
        "renderer": _renderer(),
    }
    for name, fact in facts.items():
        print(f"{name:<9} {fact}")
