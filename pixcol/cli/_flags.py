"""How a command declares its flags, how their values are parsed, and how messages name them."""

from __future__ import annotations

import re
import shlex
import textwrap
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from pixcol._base.errors import Option, message_of
from pixcol._base.types import Color, Point
from pixcol._core import to_point

HELP_ALL = "--help-all"
Groups = Mapping[str, Sequence["Flag"]]
"""The flags that a command shares with others, under their titles."""


class Flag:
    """An argument, written as in its help: "LEVEL", "[LEVEL]", "--json" or "-o --output OUT".

    `parse` converts its value, and `settings` are argparse's. A flag that is not given is None.
    """

    def __init__(
        self, usage: str, help: str, parse: Callable[[str], Any] | None = None, **settings: Any
    ) -> None:
        self.names = [word for word in usage.split() if word.startswith("-")]
        self.dest = settings.pop("dest", None) or to_name(self.names[-1])
        self.settings: dict[str, Any] = {"dest": self.dest, "help": help, "default": None}
        value = usage.split()[-1]
        self.usage = " ".join([*self.names[:1], value])
        if value in self.names:
            self.settings["action"] = "store_true"
        else:
            self.settings |= {
                "metavar": value.strip("[]") if value[0] == "[" else value,
                "type": parse,
            }
        if value.startswith("["):
            self.settings["nargs"] = "?"
        self.settings |= settings


def to_name(flag: str) -> str:
    return flag.lstrip("-").replace("-", "_")


def add_flags(parser: ArgumentParser, own: Sequence[Flag], shared: Groups, in_full: bool) -> None:
    """Unless the help is wanted `in_full`, it lists the shared flags only by name."""
    for flag in own:
        parser.add_argument(*flag.names, **flag.settings)
    lines, wrap = [], textwrap.TextWrapper(78, "  ", "      ", break_on_hyphens=False).fill
    for title, flags in shared.items():
        group = parser.add_argument_group(title)
        for flag in flags:
            settings = flag.settings if in_full else {**flag.settings, "help": SUPPRESS}
            group.add_argument(*flag.names, **settings)
        lines.append(wrap(f"{title}: {', '.join(flag.names[0] for flag in flags)}"))
    if shared and not in_full:
        parser.epilog = "\n".join([f"more flags, which {HELP_ALL} describes:", *lines])
    parser.add_argument(HELP_ALL, action="help", help=SUPPRESS)
    needed = [flag.usage for flag in own if not flag.names or flag.settings.get("required")]
    parser.usage = " ".join([parser.prog, *needed, "[flags]"])
    named = [flag for flags in (own, *shared.values()) for flag in flags if flag.names]
    spellings = {
        name: one.names[-1] for one in named for name in (one.dest, to_name(one.names[-1]))
    }
    parser.set_defaults(spellings=spellings)


def given(options: Namespace, flags: Iterable[Flag]) -> dict[str, Any]:
    """The values of those of `flags` that the user gave."""
    return {
        flag.dest: value for flag in flags if (value := getattr(options, flag.dest)) is not None
    }


def spelled(problem: BaseException | str, spellings: Mapping[str, str]) -> str:
    """A message, with a flag in place of each Python argument that `spellings` has one for."""

    def as_flag(option: Option) -> str:
        flag, value = spellings.get(option.name), option.value
        if flag is None:
            return f"{option} (in Python)"
        if value is None or isinstance(value, bool):
            return flag.replace("--", "--no-") if value is False else flag
        is_digits = isinstance(value, str) and option.name == "values" and value.isdigit()
        return f"{flag} \"'{value}'\"" if is_digits else f"{flag} {shlex.quote(str(value))}"

    text = str(message_of(problem).replace_options(as_flag))
    # An error in the options for platforms or a sensor starts with that argument of `load`.
    text = re.sub(r"(^|: )sensors\['(.*?)']: ", r"\1--sensor \2: ", text)
    text = re.sub(r"(^|: )one_way: (?:--)?(flag|values|where)\b", r"\1--one-way-\2", text)
    text = re.sub(r"(^|: )one_way: ", r"\1--one-way: ", text)
    # A check of an argument's type or range starts with its bare name.
    bare_name = r"(?:^|(?<=: ))[a-z_]+(?=( \(.*?\))? must )"
    return re.sub(bare_name, lambda name: spellings.get(name[0], name[0]), text)


def respell(options: Namespace, **flags: str) -> None:
    """Once the level is read, give the names of some of its options to other flags in messages."""
    options.spellings |= flags


def point(text: str) -> Point:
    """Parse `X,Y`. Fractions are rounded down."""
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise ArgumentTypeError(f"wanted X,Y such as 64,-8, not {text!r}") from None
    try:
        return to_point((x, y), "the point")
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def point_or_name(text: str) -> Point | str:
    """Parse `X,Y`, or keep the name or type of an object."""
    return point(text) if re.fullmatch(r"[-+\d.eE\s]*,[-+\d.eE\s]*", text) else text


def color(text: str) -> Color:
    """Parse `R,G,B` or one grey value. Names and `#rrggbb` are left for Pillow to parse."""
    if re.fullmatch(r"\d+(,\d+,\d+)?", text):
        values = tuple(map(int, text.split(",")))
        return values if len(values) == 3 else values[0]
    return text


def integers(text: str) -> list[int]:
    """Parse whole numbers separated by commas or by `x`, such as `1,2,3` or `16x8`."""
    try:
        return [int(item) for item in re.split("[,xX]", text)]
    except ValueError:
        raise ArgumentTypeError(f"wanted whole numbers, not {text!r}") from None
