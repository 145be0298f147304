"""Show the versions, vector unit and renderer in use."""

from __future__ import annotations

import platform
from argparse import ArgumentParser, Namespace
from importlib.metadata import version

import pixcol


def configure(parser: ArgumentParser) -> None:
    pass


def _renderer() -> str:
    from pixcol.gpu import OverlapTester, UnavailableError

    try:
        with OverlapTester() as tester:
            return f"{tester.renderer}, {'software' if tester.software else 'hardware'}"
    except UnavailableError as error:
        return str(error)


def run(options: Namespace) -> None:
    facts = {
        "pixcol": pixcol.__version__,
        "Python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        **{name: version(name) for name in ("numpy", "Pillow", "moderngl")},
        "kernels": pixcol.simd(),
        "renderer": _renderer(),
    }
    for name, fact in facts.items():
        print(f"{name:<9} {fact}")
