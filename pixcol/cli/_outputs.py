"""Writes a command's files, and never over one that it read or that its inputs refer to."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from pixcol._base.files import check_outputs, files_read, write_files


def check(*outputs: Path | None) -> None:
    """Raise ValueError unless all of these can be written. None is an output that was not wanted.

    Call this after reading the inputs, and before any long work.
    """
    paths, inputs = [path for path in outputs if path], list(files_read.get())
    check_outputs(paths, inputs)
    if at_risk := [path for path in paths if path.is_file() and not _is_baked(path)]:
        from pixcol._formats.references import referenced_files

        token = files_read.set([])  # Looking through a file does not make it an input.
        try:
            named = referenced_files(inputs)
        finally:
            files_read.reset(token)
        for path in at_risk:
            if any(map(path.samefile, named)):
                raise ValueError(f"{path}: an input refers to this file; name another output")


def write(files: Mapping[Path, bytes]) -> None:
    check(*files)
    write_files(files)


def _is_baked(path: Path) -> bool:
    """Whether `pixcol bake` wrote the file, which a cart includes and which may be renewed."""
    with path.open("rb") as file:
        return bool(re.search(rb"pixcol bake, format \d", file.read(100)))
