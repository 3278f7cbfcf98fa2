"""Run a scenario without a window, and print a summary and, for a task, its verdict."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from ..errors import DivergenceError
from ..text_table import aligned
from ._scenario import add_scenario_arguments, open_simulation

if TYPE_CHECKING:
    from ..log import Log
    from ..simulation import Simulation

PEAKS = ("link_velocity", "gear_torque", "current_q", "winding_temperature")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scenario_arguments(parser)
    parser.add_argument("--duration", type=float, metavar="S", help="in place of the scenario's")
    parser.add_argument("--out", metavar="FILE.csv", help="save the log")
    parser.add_argument("--log-rate", type=float, default=1000, metavar="HZ", help="up to 20000")
    parser.add_argument(
        "--channels",
        type=lambda text: [name.strip() for name in text.split(",")],
        metavar="A,B",
        help="log these in place of the default ones",
    )


def main(arguments: argparse.Namespace) -> int:
    from ..log import check_log_path

    if arguments.out:
        check_log_path(arguments.out)
    simulation = open_simulation(arguments)
    rate = arguments.log_rate if arguments.out else 0
    try:
        log = simulation.run(arguments.duration, rate, arguments.channels)
    except (DivergenceError, KeyboardInterrupt):
        if simulation.interrupted_log:
            _save(simulation.interrupted_log, arguments.out)
        raise
    _save(log, arguments.out)
    print(log.summary().rstrip())
    print(_peak_table(log))
    _print_verdict(simulation)
    return 0


def _print_verdict(simulation: Simulation) -> None:
    """From a second run, which gives the same bits as the first."""
    from ..experiments.report import verdict_text
    from ..experiments.running import score
    from ..experiments.tasks import Criterion

    criterion = Criterion.of(simulation)
    if criterion.limits:
        print(f"\n{verdict_text(score(simulation), criterion)}")


def _save(log: Log, path: str | None) -> None:
    if path:
        log.save(path)
        print(f"Wrote {len(log)} samples to {path}")


def _peak_table(log: Log) -> str:
    from ..log import CHANNELS

    rows = [["Peaks", *(f"{name} ({CHANNELS[name].unit})" for name in PEAKS)]]
    for joint, name in enumerate(log.joint_names):
        rows.append([name, *(f"{log.peak(channel)[joint]:.4g}" for channel in PEAKS)])
    return aligned(rows)
