"""Compare controllers on tasks, over seeds and model errors."""

import argparse
import sys
from pathlib import Path

from ..errors import InputError
from ._scenario import add_set_argument, add_workers_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tasks", nargs="*", metavar="TASK", help="names or .toml files; all bundled tasks if none"
    )
    parser.add_argument(
        "--controllers",
        action="extend",
        nargs="+",
        metavar="NAME",
        help="such as pid admittance; all if not given",
    )
    parser.add_argument("--seeds", type=int, default=8, metavar="N", help="runs of each case")
    parser.add_argument(
        "--tune",
        type=int,
        metavar="TRIALS",
        help="tune each controller afresh with this budget; 0 leaves them untuned",
    )
    parser.add_argument(
        "--save-gains", action="store_true", help="with --tune: write them into the tasks' files"
    )
    parser.add_argument("--out", metavar="FILE", help="save every run as .csv, or the .html report")
    parser.add_argument("--report", metavar="FILE.html", help="write a report with plots")
    add_set_argument(parser)
    add_workers_argument(parser)


def main(arguments: argparse.Namespace) -> int:
    from ..experiments.comparing import compare
    from ..experiments.results import check_path
    from ..experiments.saved_gains import save_gains

    table, report = arguments.out, arguments.report
    if table and not report and Path(table).suffix.lower() == ".html":
        table, report = None, table
    for path, suffix in ((table, ".csv"), (report, ".html")):
        if path:
            check_path(path, suffix)
    are_files = {Path(task).suffix.lower() for task in arguments.tasks} == {".toml"}
    if arguments.save_gains and not (arguments.tune and are_files and not arguments.set):
        raise InputError("--save-gains needs --tune and tasks given as .toml files, without --set")

    names = arguments.controllers and ",".join(arguments.controllers).split(",")
    comparison = compare(
        arguments.tasks or None,
        names and list(dict.fromkeys(names)),
        seeds=arguments.seeds,
        budget=arguments.tune,
        overrides=dict(arguments.set),
        workers=arguments.workers,
        progress=sys.stderr.isatty(),
    )
    print(comparison)
    if arguments.save_gains:
        for path, task in zip(arguments.tasks, comparison.tasks.values(), strict=True):
            gains = {kind: entry.gains for kind, entry in task.entries.items()}
            save_gains(path, gains, f"drivetwin compare FILE --tune {arguments.tune} --save-gains")
            print(f"Wrote the gains into {path}")
    for path, write in ((table, comparison.save), (report, comparison.report)):
        if path:
            write(path)
            print(f"Wrote {path}")
    return 0
