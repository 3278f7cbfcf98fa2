"""Play a saved log back on its model, in the viewer."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", help="a .csv file from `drivetwin run --out`, Python or the viewer")
    parser.add_argument(
        "--scenario",
        default="",
        help="the scenario or model that it was run on, if LOG.toml is not beside it",
    )


def main(arguments: argparse.Namespace) -> int:
    from ..viewing import replay

    replay(arguments.log, arguments.scenario)
    return 0
