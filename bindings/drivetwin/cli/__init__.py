"""The command line. Each module here without a leading underscore is one subcommand.

Its docstring is the help, and it has `add_arguments(parser)` and `main(arguments) -> int`.
All are imported for every command, so they load anything heavy inside `main`.
"""

import argparse
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..errors import DivergenceError, DriveFaultWarning, InputError, MujocoError


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("drivetwin", description="A digital twin of robot joints.")
    parser.add_argument("--version", action="version", version=f"drivetwin {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_"):
            module = import_module(f".{found.name}", __name__)
            command = commands.add_parser(
                found.name, help=str(module.__doc__).splitlines()[0], description=module.__doc__
            )
            module.add_arguments(command)
            command.set_defaults(main=module.main)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    try:
        with warnings.catch_warnings(action="ignore", category=DriveFaultWarning):
            status = int(arguments.main(arguments))  # commands report faults in their own words
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, DivergenceError, MujocoError, OSError, MemoryError) as error:
        print(f"drivetwin: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("drivetwin: interrupted", file=sys.stderr)
        return 130
    return status
