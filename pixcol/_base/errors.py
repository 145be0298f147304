"""Errors and warnings, and messages for them that mention an option by name.

Python code gives an option as `key=`, and the command line gives it as `--key`. A `Message` keeps
the options apart from the rest of its text, so the command line can show its own flags and leave
everything else, such as the name of a file, as it is.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    """A keyword argument that a message mentions. It reads as `name=` or `name=value`."""

    name: str
    value: str | int | None = None
    text: str | None = None  # what Python users read instead, if `name=` does not suit the sentence

    def __str__(self) -> str:
        return self.text or f"{self.name}={'' if self.value is None else repr(self.value)}"


class Message(str):
    """A string made of plain text, options and other messages, which remembers those parts.

    Pass it to any exception or warning: `ValueError(Message("give a smaller ", Option("region")))`.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Message:
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = parts
        return message

    def replace_options(self, spell: Callable[[Option], str | Option]) -> Message:
        """Return the message with `spell(option)` in place of each option."""

        def replaced(part: str | Option) -> str | Option:
            if isinstance(part, Message):
                return part.replace_options(spell)
            return spell(part) if isinstance(part, Option) else part

        return Message(*map(replaced, self.parts))


def refusal(*parts: str | Option) -> ValueError:
    """A ValueError whose message mentions options."""
    return ValueError(Message(*parts))


def message_of(error: BaseException | str) -> Message:
    """Return the text of an error or warning, with its options if it was given a `Message`."""
    text = error.args[0] if isinstance(error, BaseException) and error.args else error
    return text if isinstance(text, Message) else Message(str(error))


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write "1 frame" or "1,200 frames"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def warn(message: str) -> None:
    """Issue a UserWarning that points at the user's line of code, not at one inside pixcol."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("pixcol."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def add_note(error: BaseException, note: str) -> None:
    """Do what `error.add_note` does from Python 3.11 on."""
    error.__dict__.setdefault("__notes__", []).append(note)
