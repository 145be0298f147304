"""The `pixcol` command. Each module here is one subcommand, with `configure` and `run`."""

from __future__ import annotations

import argparse
import re
import sys
import warnings
from collections.abc import Sequence

import pixcol
from pixcol.cli import _bake, _demo, _info, _minkowski, _play, _sweep, _verify
from pixcol.cli._inputs import as_flags
from pixcol.io._reading import files_read

__all__ = ["main"]

_COMMANDS = (_demo, _sweep, _minkowski, _bake, _verify, _play, _info)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    options = _parser().parse_args(
        _join_negatives(sys.argv[1:] if arguments is None else arguments)
    )
    reading = files_read.set([])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            return options.run(options) or 0
    except OSError as error:
        _say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (ValueError, TypeError, ImportError) as error:
        _say(str(error))
    except MemoryError:
        _say("out of memory")
    except KeyboardInterrupt:
        return 130
    finally:
        files_read.reset(reading)
    return 1


def _say(message: str) -> None:
    print("pixcol:", " ".join(as_flags(message).splitlines()), file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pixcol", description="Pixel-perfect 2D collision. Try `pixcol demo`."
    )
    parser.add_argument("--version", action="version", version=f"pixcol {pixcol.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in _COMMANDS:
        name, summary = module.__name__.rpartition("._")[2], module.__doc__
        # An abbreviation that works today would break when a later option shares its start.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def _join_negatives(arguments: Sequence[str]) -> list[str]:
    """`--from -3,4` becomes `--from=-3,4`, since argparse would take -3,4 for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[a-z-]+", joined[-1]) and re.match(r"-\.?\d", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
