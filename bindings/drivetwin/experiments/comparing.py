"""Controllers against each other, on tasks, over seeds and model errors."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import _core
from ..errors import InputError
from ..parameters import Controller
from ..settings import PathOrName, Settings
from .jobs import METRICS, Job, Verdict, check_size, merged, scenario_name
from .results import Results, check_path, label_of
from .running import run_all
from .tasks import MODEL_ERRORS, TASKS, Criterion, Ranges, Task, to_seeds
from .tuning import TUNING_SEEDS, Tuner, Tuning

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Entry(NamedTuple):
    """One controller as it takes part in one task."""

    settings: dict[str, Any]
    origin: str  # of its gains, in words
    gains: dict[str, float]  # those that tuning chose


class TaskRecord(NamedTuple):
    """What a comparison keeps of a task, beside the runs."""

    description: str
    criteria: dict[str, Criterion]  # by case
    entries: dict[str, Entry]  # by controller

    @property
    def metric(self) -> str:
        return next(iter(self.criteria.values())).metric


class Comparison(Results):
    """`table` has a row for each task, case, controller and seed."""

    def __init__(
        self,
        labels: Sequence[Mapping[str, Any]],
        jobs: Sequence[Job],
        verdicts: Mapping[int, Verdict],
        tasks: dict[str, TaskRecord],
    ) -> None:
        super().__init__(labels, jobs, verdicts)
        self.tasks = tasks

    @cached_property
    def summary(self) -> pd.DataFrame:
        """For each task and controller: the runs passed, and the spread of the task's metric."""
        import pandas as pd

        rows = []
        for (task, controller), runs in self.table.groupby(["task", "controller"], sort=False):
            metric = self.tasks[str(task)].metric
            values = runs[metric].dropna()
            stopped = runs.outcome[~runs.outcome.isin(["passed", "failed"])].value_counts()
            rows.append(
                {
                    "task": task,
                    "controller": controller,
                    "passed": runs.passed.sum(),
                    "runs": len(runs),
                    "metric": metric,
                    "unit": METRICS[metric].unit,
                    **{name: values.agg(name) for name in ("median", "min", "max")},
                    "broke": ", ".join(
                        [f"{count} {outcome}" for outcome, count in stopped.items()]
                        + _broken_limits(runs.reason[runs.outcome == "failed"])
                    ),
                }
            )
        return pd.DataFrame(rows)

    def trace(self, task: str, case: str, controller: str) -> np.ndarray | None:
        """Of the first seed. Columns: time, the tip's error, contact force and push force."""
        for row, label in enumerate(self._labels):
            if (label["task"], label["case"], label["controller"]) == (task, case, controller):
                return self._verdicts[row].trace
        raise InputError(f"no run of {controller!r} on {task!r}, case {case!r}")

    def plot(self, task: str | None = None) -> Figure:
        """Overlaid runs beside the spread: of each task's first case, or of one task's cases."""
        from .figures import plot_comparison

        if task is None and len(self.tasks) > 1:
            panels = [(name, next(iter(one.criteria))) for name, one in self.tasks.items()]
        else:
            names = list(self.tasks)
            task = names[0 if task is None else _core.index_of("task", task, names)]
            panels = [(task, case) for case in self.tasks[task].criteria]
        return plot_comparison(self, panels)

    def report(self, path: PathOrName) -> None:
        """Write one HTML file that needs nothing else."""
        from .report import render_report

        check_path(path, ".html")
        _core.write_atomically(os.fspath(path), render_report(self))

    def __repr__(self) -> str:
        from .report import summary_text

        return summary_text(self)

    def _repr_html_(self) -> str:
        from .report import render_overview

        return render_overview(self)


def _broken_limits(reasons: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(part.split()[0] for reason in reasons for part in reason.split("; ")))


def compare(
    tasks: Any = None,
    controllers: Any = None,
    *,
    seeds: int | Iterable[int] = 8,
    errors: Ranges = MODEL_ERRORS,
    budget: int | None = None,
    overrides: Settings | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool = True,
) -> Comparison:
    """Run controllers on tasks; by default, all built-in ones on all bundled tasks.

    Both take one item, a list, or a dict by name. A controller's name stands for the gains that
    the task's file holds; with a `budget`, each is tuned afresh with that many trials, and with 0
    it is untuned. An object, a function or a `Tuning` runs as it is. Each seed has its own noise,
    and its own values from the ranges in `errors` and the task's `draw` table.
    """
    scored = to_seeds(seeds)
    if budget and set(scored) & set(TUNING_SEEDS):
        raise InputError(f"seeds {list(TUNING_SEEDS)} are used for tuning; score on others")
    contenders = _by_name(controllers, _core.controller_kinds(), "controllers", _controller_name)
    loaded = {
        name: Task(scenario, overrides, errors)
        for name, scenario in _by_name(tasks, TASKS, "tasks", scenario_name).items()
    }
    check_size(sum(len(task.cases) for task in loaded.values()) * len(contenders) * len(scored))

    def enter(task: Task, controller: Any) -> Entry:
        if not isinstance(controller, str):
            return Entry(_given_settings(controller), "as given", {})
        if budget:
            tuner = Tuner(task, controller, None, TUNING_SEEDS)
            gains = tuner.run(budget, workers, executor, progress).gains
            origin = f"tuned with {budget} trials"
        else:
            gains = task.tuned(controller) if budget is None else {}
            origin = "tuned, from the task's file" if gains else "untuned"
        return Entry(merged(task.setup(controller), gains), origin, gains)

    labels, jobs, records = [], [], {}
    for name, task in loaded.items():
        record = records[name] = TaskRecord(task.description, {}, {})
        for who, controller in contenders.items():
            record.entries[who] = enter(task, controller)
            for case, seed, job in task.runs(record.entries[who].settings, scored, traced=True):
                if job.traced:
                    record.criteria[case] = Criterion.of(job.check())
                labels.append({"task": name, "case": case, "controller": who, "seed": seed})
                jobs.append(job)
    verdicts = run_all(jobs, workers, executor, "comparing" if progress else "")
    return Comparison(labels, jobs, dict(enumerate(verdicts)), records)


def _given_settings(controller: Any) -> dict[str, Any]:
    if isinstance(controller, Tuning):
        return controller.settings
    if isinstance(controller, Controller) or callable(controller):
        return merged({"controller": controller})
    raise InputError(f"{controller!r}: a controller is a name, an object, a function or a Tuning")


def _controller_name(controller: Any) -> str:
    if isinstance(controller, Tuning):
        return f"tuned {controller.name}"
    return controller.kind if isinstance(controller, Controller) else str(label_of(controller))


def _by_name(
    given: Any, default: Sequence[str], what: str, name_of: Callable[[Any], str]
) -> dict[str, Any]:
    named: dict[str, Any] = {}
    if isinstance(given, Mapping):
        named = {str(name): item for name, item in given.items()}
    else:
        given = default if given is None else given
        is_many = isinstance(given, Iterable) and not isinstance(given, str)
        for item in given if is_many else [given]:
            name, count = name_of(item), 1
            while name in named:
                count += 1
                name = f"{name_of(item)} {count}"
            named[name] = item
    if not named:
        raise InputError(f"{what} is empty")
    return named
