"""Sweeps against one run's stepping, their growth with size, and the default comparison."""

import os
import statistics
import time
from collections.abc import Callable

import numpy as np

import drivetwin as dt


def timed(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the wall, and of all threads' CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    action()
    return time.perf_counter() - wall, time.process_time() - cpu


def stepping() -> float:
    """One second of `two_link`, already loaded, with the default log."""
    simulations = [dt.load("two_link") for _ in range(100)]
    return statistics.median(timed(lambda s=s: s.run(1.0))[0] for s in simulations)


def sweep(runs: int) -> tuple[float, float]:
    grid = {"payload": np.linspace(0, 2, runs)}
    options = {"overrides": {"duration": 1.0}, "workers": 2, "progress": False}
    return timed(lambda: dt.sweep("two_link", grid, **options).table)


def main() -> None:
    print(f"Load average {os.getloadavg()[0]:.1f}; times on the wall need two idle cores.")
    sweep(10)  # imports
    for runs, turns in ((1000, 5), (10_000, 1)):
        timings = [(stepping(), sweep(runs)) for _ in range(turns)]
        one, (wall, cpu) = map(min, zip(*timings, strict=True))
        print(
            f"{runs:>6} runs of 1 s: {wall:.2f} s, {1e3 * cpu / runs:.2f} ms of CPU each; "
            f"{runs * one / wall:.2f}x one run's stepping ({1e3 * one:.2f} ms), "
            f"{2 * runs * one / cpu:.2f}x by CPU time"
        )
    wall, cpu = timed(lambda: dt.compare(workers=2, progress=False).summary)
    print(f"The default comparison: {wall:.1f} s, {cpu:.1f} s of CPU")


if __name__ == "__main__":
    main()
