"""The `pixcol` command.

Each subcommand is a module here. Its docstring is its help text, `FLAGS` and `SHARED` list its
arguments, and `run` carries it out.
"""

from __future__ import annotations

import argparse
import re
import sys
import textwrap
import warnings
from collections.abc import Sequence
from importlib import import_module

import pixcol
from pixcol._base.files import files_read
from pixcol.cli._flags import HELP_ALL, add_flags, spelled

__all__ = ["main"]

_COMMANDS = "demo", "sweep", "minkowski", "bake", "verify", "prove", "reach", "play", "info"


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
    options = _parser(words).parse_args(words)

    def report(problem: Exception | str, label: str = "") -> None:
        """It takes one line, unless it quotes the user's code as a traceback does."""
        text = spelled(problem, options.spellings)
        separator = "\n" if '\n  File "' in text else " "
        print(f"pixcol: {label}{separator.join(text.splitlines())}", file=sys.stderr)

    token = files_read.set([])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_, **__: report(message, "warning: ")
            return options.run(options) or 0
    except OSError as error:
        report(f"{error.filename}: {error.strerror}" if error.filename else error)
    except (ValueError, TypeError, ImportError) as error:
        report(error)
    except MemoryError:
        report("out of memory")
    except KeyboardInterrupt:
        return 130
    finally:
        files_read.reset(token)
    return 1


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pixcol",
        description="Pixel-perfect 2D collision. Start with `pixcol demo`.",
        epilog="`pixcol COMMAND --help` describes a command and its flags.",
    )
    parser.add_argument("--version", action="version", version=f"pixcol {pixcol.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    # Loading only the command that was named halves the time to start.
    for name in [name for name in _COMMANDS if name in words[:1]] or _COMMANDS:
        module = import_module(f"pixcol.cli._{name}")
        command = commands.add_parser(
            name,
            help=module.__doc__,
            description=textwrap.fill(module.__doc__ or "", 78),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # A flag that is added later could make an abbreviation ambiguous.
        )
        add_flags(command, module.FLAGS, module.SHARED, HELP_ALL in words)
        command.set_defaults(run=module.run, files_run={})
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
