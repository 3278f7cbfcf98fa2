"""Run a scenario over a grid, or random draws, of any keys."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ..errors import InputError
from ._scenario import add_scenario_arguments, add_workers_argument, parse_setting, parse_value


def parse_axis(text: str) -> tuple[str, list[Any]]:
    key, value = parse_setting(text)
    if isinstance(value, str):
        return key, [parse_value(entry) for entry in text.partition("=")[2].split(",")]
    return key, value if isinstance(value, list) else [value]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scenario_arguments(parser)
    axis: dict[str, Any] = {"action": "append", "default": [], "type": parse_axis}
    parser.add_argument("--grid", **axis, metavar="KEY=A,B,C", help="values; may be repeated")
    parser.add_argument("--draw", **axis, metavar="KEY=LOW,HIGH", help="a range to draw from")
    parser.add_argument("--draws", type=int, metavar="N", help="how many draws")
    parser.add_argument("--seed", type=int, default=0, help="of the draws")
    parser.add_argument(
        "--out",
        metavar="FILE.csv",
        help="save the table; after an interruption, the same command goes on where it stopped",
    )
    add_workers_argument(parser)


def main(arguments: argparse.Namespace) -> int:
    from ..experiments.results import check_path
    from ..experiments.sweeping import sweep
    from ..experiments.tasks import to_ranges

    grid = dict(arguments.grid) | to_ranges(dict(arguments.draw))
    if not grid or len(grid) < len(arguments.grid) + len(arguments.draw):
        raise InputError("name each key to vary once, with --grid KEY=A,B or --draw KEY=LOW,HIGH")
    if bool(arguments.draw) != (arguments.draws is not None):
        raise InputError("--draw and --draws go together")
    if arguments.out:
        check_path(arguments.out, ".csv")
    checkpoint = Path(f"{arguments.out}.partial") if arguments.out else None
    try:
        result = sweep(
            arguments.scenario,
            grid,
            draws=arguments.draws,
            seed=arguments.seed,
            overrides=dict(arguments.set),
            workers=arguments.workers,
            checkpoint=checkpoint,
            progress=sys.stderr.isatty(),
        )
    except KeyboardInterrupt as interruption:
        if (partial := getattr(interruption, "sweep", None)) and checkpoint:
            print(f"{len(partial)} runs are in {checkpoint}; repeat to go on", file=sys.stderr)
        elif partial:
            print(partial.table.to_csv(index=False))
        raise
    print(result.overview(30 if arguments.out else None))
    if checkpoint:
        result.save(arguments.out)
        checkpoint.unlink()
        print(f"Wrote {len(result)} runs to {arguments.out}")
    return 0
