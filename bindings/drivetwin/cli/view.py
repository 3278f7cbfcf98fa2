"""Open a scenario or a robot in the viewer."""

import argparse

from ._scenario import add_scenario_arguments, open_simulation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scenario_arguments(parser, default="playground")


def main(arguments: argparse.Namespace) -> int:
    open_simulation(arguments).view()
    return 0
