"""The `pixcol` command.

Each subcommand is a module here. Its docstring is its help text, `configure` adds its arguments to
a parser, and `run` carries it out. `_inputs` holds the arguments that they share.
"""

from __future__ import annotations

import argparse
import re
import sys
import warnings
from collections.abc import Sequence

import pixcol
from pixcol._base.errors import message_of
from pixcol._base.files import files_read
from pixcol.cli import (
    _bake,
    _demo,
    _help,
    _info,
    _minkowski,
    _play,
    _prove,
    _reach,
    _sweep,
    _verify,
)
from pixcol.cli._definitions import files_run
from pixcol.cli._inputs import as_flag, command_flags, flag

__all__ = ["main"]

_COMMANDS = (_demo, _sweep, _minkowski, _bake, _verify, _prove, _reach, _play, _info)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a `pixcol` command from Python, as if it were typed in a terminal.

    Results go to standard output. An error or a warning, such as a missing file, is printed to
    standard error as one line and is not raised.

    Parameters
    ----------
    arguments : sequence of str, optional
        The words after `pixcol`, such as `["info", "level.png"]`. The default is `sys.argv[1:]`.

    Returns
    -------
    int
        The exit status: 0 for success, 1 if the command failed or `verify`, `prove` or `reach`
        found a fault, and 130 after Ctrl-C.

    Raises
    ------
    SystemExit
        With status 2 if the arguments cannot be parsed, and with status 0 after `--help` or
        `--version`.

    Examples
    --------
    Drop a 4x4 box on to a floor whose top is at y = 16:

    >>> import tempfile
    >>> from pathlib import Path
    >>> from pixcol.cli import main
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "level.csv")
    ...     _ = path.write_text("0,0\\n0,0\\n1,1\\n")
    ...     main(["sweep", str(path), "4x4", "--tile-size", "8", "--from", "2,0", "--to", "2,20"])
    stopped at (2, 12) after 12 steps: hit pixel (2, 16), normal (0, -1)
    0
    """
    words = _join_values(sys.argv[1:] if arguments is None else arguments)
    options = _parser(_help.ALL in words).parse_args(words)
    tokens = files_read.set([]), files_run.set({}), command_flags.set(options.flags)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_, **__: _report(message, "warning: ")
            return options.run(options) or 0
    except OSError as error:
        _report(f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, TypeError, ImportError) as error:
        _report(error)
    except MemoryError:
        _report("out of memory")
    except KeyboardInterrupt:
        return 130
    finally:
        for token in tokens:
            token.var.reset(token)  # type: ignore[arg-type]
    return 1


def _report(problem: Exception | str, label: str = "") -> None:
    """Print an error or warning, with any options in it spelled as flags.

    It takes one line, unless it quotes the user's code as a traceback does.
    """
    message = message_of(problem).replace_options(as_flag)
    # A check of an argument's type or range starts with its bare name.
    text = re.sub(r"(?:^|(?<=: ))[a-z_]+(?=( \(.*?\))? must )", _flag_if_known, message)
    separator = "\n" if '\n  File "' in text else " "
    print(f"pixcol: {label}{separator.join(text.splitlines())}", file=sys.stderr)


def _flag_if_known(name: re.Match[str]) -> str:
    return flag(name[0]) if flag(name[0]) in command_flags.get() else name[0]


def _parser(full_help: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pixcol",
        description="Pixel-perfect 2D collision. Start with `pixcol demo`.",
        epilog="`pixcol COMMAND --help` describes a command and its flags.",
    )
    parser.add_argument("--version", action="version", version=f"pixcol {pixcol.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name, summary = module.__name__.rpartition("._")[2], module.__doc__
        # Flags may not be abbreviated, since a flag added later could make one ambiguous.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.configure(command)
        _help.arrange(command, full_help)
        command.set_defaults(run=module.run, flags={*command._option_string_actions})
    return parser


def _join_values(arguments: Sequence[str]) -> list[str]:
    """Turn `--from -3,4` into `--from=-3,4`, since argparse would take `-3,4` for a flag."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[a-z-]+", joined[-1]) and re.match(r"-[^-a-zA-Z]", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
