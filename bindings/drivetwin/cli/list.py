"""Show the bundled scenarios and drive presets, and the kinds of controller and trajectory."""

import argparse
from collections.abc import Callable

from .. import _core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def main(arguments: argparse.Namespace) -> int:
    _print_table(
        "Scenarios", _core.bundled_scenarios(), lambda n: _core.load_scenario(n, {}).description
    )
    _print_table(
        "Drives", _core.bundled_drives(), lambda n: _core.load_drive(n, {}).get("description")
    )
    print(f"Controllers: {', '.join(_core.controller_kinds())}")
    print(f"Trajectories: {', '.join(_core.trajectory_kinds())}")
    print(f"\nThe files, to copy and edit, are in {_core.bundled_directory()}")
    return 0


def _print_table(title: str, names: list[str], describe: Callable[[str], str]) -> None:
    width = max(map(len, names), default=0)
    print(title)
    for name in names:
        print(f"  {name:<{width}}  {describe(name)}".rstrip())
    print()
