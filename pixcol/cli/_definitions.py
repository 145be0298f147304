"""Loads what `FILE.py:NAME` refers to: something that the user's own Python file defines."""

from __future__ import annotations

import runpy
import sys
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from pixcol._base.files import files_read

# Each file is run once in a command, so that the things that it defines belong together.
files_run: ContextVar[dict[str, dict[str, Any]]] = ContextVar("files_run")


def load(text: str, role: str, is_suitable: Callable[[Any], bool], kind: str) -> Any:
    """Run the file of `FILE.py:NAME`, and return its global NAME.

    For messages, `role` says what it is used as, such as "the rule", and `kind` says what
    `is_suitable` accepts, such as "function".
    """
    path, _, name = text.rpartition(":")
    if not (path and name.isidentifier()):
        raise ValueError(f"{role} must be FILE.py:NAME, not {text!r}")
    if path not in (files := files_run.get()):
        files[path] = _run(path)
    names = files[path]
    if name not in names or not is_suitable(names[name]):
        raise ValueError(f"{path}: it defines no {kind} {name!r}")
    return names[name]


def _run(path: str) -> dict[str, Any]:
    Path(path).open("rb").close()  # so that a missing file or a folder gets the usual message
    files_read.get().append(Path(path))
    sys.path.insert(0, str(Path(path).parent))  # so that it can import the modules beside it
    known = set(sys.modules)
    try:
        names = runpy.run_path(path)
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [f", line {line}" for frame, line in frames if frame.f_code.co_filename == path]
        raise ValueError(f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
    folder = Path(path).resolve().parent
    for module in sys.modules.keys() - known:  # The modules beside it are inputs too.
        file = getattr(sys.modules[module], "__file__", None)
        if file and folder in Path(file).resolve().parents and "site-packages" not in file:
            files_read.get().append(Path(file))
    return names
