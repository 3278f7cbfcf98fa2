"""Runs jobs: on this machine's cores, or through an executor."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import as_completed
from copy import deepcopy
from typing import Any, TypeAlias

from .. import _core
from ..errors import InputError
from ..settings import Settings
from .jobs import METRICS, Job, ScenarioLike, Source, Verdict, whole_number

Finished: TypeAlias = list[tuple[int, Verdict]]
Receiver: TypeAlias = Callable[[Finished], None]

POLL_MILLISECONDS = 100
MOST_WORKERS = 4096
# A chunk is what an interruption can lose, and should outlast a cluster's overhead for one task.
LARGEST_CHUNK = 32


def score(scenario: ScenarioLike, overrides: Settings | None = None) -> Verdict:
    """Run a scenario from its start, and judge it by its `task.*` keys."""
    job = Source(scenario, overrides).job(traced=True)
    job.check()
    return run_all([job])[0]


def run_all(
    jobs: Sequence[Job], workers: int | None = None, executor: Any = None, progress: str = ""
) -> list[Verdict]:
    verdicts: dict[int, Verdict] = {}
    run_jobs(dict(enumerate(jobs)), verdicts.update, workers, executor, progress)
    return [verdicts[index] for index in range(len(jobs))]


def run_jobs(
    jobs: Mapping[int, Job],
    receive: Receiver,
    workers: int | None = None,
    executor: Any = None,
    progress: str = "",
) -> None:
    """Hand over verdicts as they come, by the jobs' numbers. `progress` labels a bar."""
    threads = 0 if workers is None else min(whole_number("workers", workers, 1), MOST_WORKERS)
    if progress:
        from tqdm import tqdm

        with tqdm(desc=progress, total=len(jobs), unit="run", delay=1, leave=False) as bar:

            def count(finished: Finished) -> None:
                receive(finished)
                bar.update(len(finished))

            run_jobs(jobs, count, workers, executor)
    elif executor is not None:
        _run_elsewhere(jobs, receive, executor)
    else:
        _run_here(jobs, receive, threads)


def _run_here(jobs: Mapping[int, Job], receive: Receiver, threads: int) -> None:
    native = [index for index, job in jobs.items() if job.own is None]
    batch = _core.Batch([jobs[index] for index in native], threads)
    waiting = len(native)

    def collect(milliseconds: int) -> None:
        nonlocal waiting
        finished = [(native[i], Verdict(*found)) for i, found in batch.collect(milliseconds)]
        waiting -= len(finished)
        receive(finished)

    try:
        # Python controllers need the interpreter's lock, so more threads would only slow them.
        for index, job in jobs.items():
            if job.own is not None:
                receive([(index, _run_own(job))])
                collect(0)
        while waiting:
            collect(POLL_MILLISECONDS)
    finally:
        batch.stop()
        collect(0)


def _run_own(job: Job) -> Verdict:
    try:
        return Verdict(*_core.run_with(job, deepcopy(job.own)))
    except Exception as error:
        return Verdict("error", f"{type(error).__name__}: {error}", [math.nan] * len(METRICS))


def _run_chunk(jobs: dict[int, Job]) -> Finished:
    finished: Finished = []
    _run_here(jobs, finished.extend, threads=1)
    return finished


def _run_elsewhere(jobs: Mapping[int, Job], receive: Receiver, executor: Any) -> None:
    if hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor(pure=False)
    if not hasattr(executor, "submit"):
        raise InputError(f"executor = {executor!r}: must be a Dask client or an Executor")
    items = list(jobs.items())
    size = min(len(items) // LARGEST_CHUNK + 1, LARGEST_CHUNK)
    futures = []
    try:
        for first in range(0, len(items), size):
            futures.append(executor.submit(_run_chunk, dict(items[first : first + size])))
        for future in as_completed(futures):
            receive(future.result())
    except BaseException:
        for future in futures:
            if not future.cancel() and future.done() and future.exception() is None:
                receive(future.result())
        raise
