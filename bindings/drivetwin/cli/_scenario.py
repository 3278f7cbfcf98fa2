"""The arguments that choose a scenario, for any subcommand."""

from __future__ import annotations

import argparse
import ast
import contextlib
import sys
import tomllib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..simulation import Simulation


def parse_value(text: str) -> Any:
    """As TOML or as Python would read it, and else as text. `1,2` is a list."""
    text = text.strip()
    with contextlib.suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(f"value = {text}")["value"]
    with contextlib.suppress(ValueError, TypeError, SyntaxError):
        value = ast.literal_eval(text)
        return list(value) if isinstance(value, tuple) else value
    return text


def parse_setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} must look like key=value")
    return key.strip(), parse_value(value)


def add_scenario_arguments(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "scenario",
        nargs="?" if default else None,
        default=default,
        help="a name from `drivetwin list`, or a .toml, MJCF or URDF file",
    )
    add_set_argument(parser)


def add_set_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        type=parse_setting,
        metavar="KEY=VALUE",
        help="override a key, such as drive.elbow.gear.backlash=1e-3; may be repeated",
    )


def add_workers_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="threads; one a core by default")


def open_simulation(arguments: argparse.Namespace) -> Simulation:
    """Load the chosen scenario, and say what was done to its model."""
    from ..simulation import load

    simulation = load(arguments.scenario, dict(arguments.set))
    for note in simulation.notes:
        print(note, file=sys.stderr)
    return simulation
