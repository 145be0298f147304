"""The error for a function that cannot be traced, which shows the user's own line."""

from __future__ import annotations

import linecache
import sys
import traceback
from functools import cache
from types import FrameType
from typing import NamedTuple

_LIBRARIES = frozenset(["pixcol", "numpy", "pygame", "_pytest", *sys.stdlib_module_names])


class SourceLine(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        linecache.checkcache(self.file)
        text = linecache.getline(self.file, self.number).strip()
        return f'  File "{self.file}", line {self.number}' + (f"\n    {text}" if text else "")


class UntraceableError(ValueError):
    """The function does something that the tracer cannot follow. `reason` starts with "it"."""

    def __init__(self, reason: str, line: SourceLine | None) -> None:
        super().__init__(reason, line)
        self.reason, self.line = reason, line

    def __str__(self) -> str:
        return self.reason + (f"\n{self.line}" if self.line else "")

    def explained(self, headline: str, advice: str = "") -> ValueError:
        """The error to show to the user."""
        error = ValueError(f"{headline}, because {self}\n{advice}".rstrip())
        error.__cause__ = self.__cause__
        return error


class ImpureError(UntraceableError):
    """The function's result may not follow from its arguments, so no check of it means anything."""

    def __str__(self) -> str:
        return f"{self.reason}, so it is not pure" + (f"\n{self.line}" if self.line else "")


class CompiledCodeError(ImpureError):
    """The function calls compiled code, of which it is not known whether it is pure."""

    __str__ = UntraceableError.__str__


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", None) or repr(function))[:80]


def kept_stand_in() -> UntraceableError:
    return UntraceableError(
        "it keeps a position or a delta from one call for a later one, so it is not pure",
        user_line(),
    )


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


@cache
def is_library(module: str | None) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


def user_line(error: BaseException | None = None) -> SourceLine | None:
    """The innermost line of the user's code that is running now, or that raised `error`."""
    running = traceback.walk_stack(sys._getframe())
    for frame, number in [*traceback.walk_tb(error.__traceback__)][::-1] if error else running:
        if not is_library(module_of(frame)):
            return SourceLine(frame.f_code.co_filename, number)
    return None
