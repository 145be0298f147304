"""Keeps a command's `--help` short, by listing the flags that commands share only by name."""

from __future__ import annotations

import textwrap
from argparse import SUPPRESS, Action, ArgumentParser, RawDescriptionHelpFormatter

ALL = "--help-all"


def arrange(parser: ArgumentParser, in_full: bool) -> None:
    """Finish a command's parser. Its shared flags are those in groups with titles of their own."""
    required = " ".join(_usage(action) for action in parser._actions if _is_in_usage(action))
    parser.usage = " ".join(filter(None, [parser.prog, required, "[flags]"]))
    groups = parser._action_groups[2:]  # The first two are argparse's own.
    parser.add_argument(ALL, action="help", help=SUPPRESS)
    if in_full or not groups:
        return
    lines = []
    for group in groups:
        shared = [action for action in group._group_actions if action.option_strings]
        for action in shared:
            action.help = SUPPRESS
        group.description = None
        lines.append(f"{group.title}: {', '.join(action.option_strings[0] for action in shared)}")
    wrap = textwrap.TextWrapper(78, "  ", "      ", break_on_hyphens=False).fill
    parser.epilog = "\n".join([f"more flags, which {ALL} describes:", *map(wrap, lines)])
    parser.description = textwrap.fill(parser.description or "", 78)
    parser.formatter_class = RawDescriptionHelpFormatter


def _is_in_usage(action: Action) -> bool:
    return action.required or not action.option_strings


def _usage(action: Action) -> str:
    name = str(action.metavar or action.dest.upper())
    return f"[{name}]" if action.nargs == "?" else " ".join([*action.option_strings[:1], name])
