"""Finds the gains that do a task best within its limits."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..parameters import Controller
from ..settings import Settings
from ..simulation import OwnController
from .jobs import METRICS, ScenarioLike, Verdict, check_size, merged, metric_index, whole_number
from .results import label_of
from .running import run_all
from .tasks import MODEL_ERRORS, Criterion, Ranges, Run, Task, gain_key, to_ranges, to_seeds

if TYPE_CHECKING:
    import pandas as pd

TUNING_SEEDS = range(1001, 1004)
POPULATION = 12
# Every built-in law has these two, so they serve where a task names nothing to search.
DEFAULT_SEARCH = {"controller.bandwidth": (2, 100), "controller.damping_ratio": (0.3, 3)}
GAINS = ("kp", "ki", "kd", "stiffness", "damping", "mass", "inertia_feedforward", "bandwidth")
# Gains that sit on a limit would break it on other seeds, so the penalty starts earlier.
MARGIN = 0.85
PENALTY = 10
OUTSIDE_LIMITS = 1e3
STOPPED = 1e6


@dataclass(frozen=True, repr=False)
class Tuning:
    """The best gains found. `dt.compare` takes this object as a controller."""

    gains: dict[str, float]
    settings: dict[str, Any]  # all keys that give the tuned run, for `dt.load`
    controller: Any
    name: str  # of its kind, or of what made it
    metric: str
    value: float  # the metric's mean over the cases and tuning seeds
    passed: bool  # on all of those
    table: pd.DataFrame  # a row for each trial, in order

    def __repr__(self) -> str:
        verdict = "within" if self.passed else "NOT within"
        lines = [
            f"<Tuning: {self.metric} {self.value:.3g} {METRICS[self.metric].unit}, {verdict} the "
            f"limits; the best of {len(self.table)} trials>",
            *(f"  {key} = {value:g}" for key, value in self.gains.items()),
        ]
        return "\n".join(lines)


def tune(
    task: ScenarioLike,
    controller: str | Controller | Callable[..., OwnController],
    search: Ranges | None = None,
    *,
    metric: str | None = None,
    limits: Mapping[str, float | None] | None = None,
    budget: int = 120,
    seeds: int | Iterable[int] = TUNING_SEEDS,
    errors: Ranges = MODEL_ERRORS,
    overrides: Settings | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool = True,
) -> Tuning:
    """Lower a task's metric within its limits, by SciPy's differential evolution.

    `search` gives a range for each gain or scenario key, by default the task's own, or around
    the gains that a controller object sets. For your own controller, pass a function or class that
    makes it from the gains as keywords. `metric` and `limits` outrank the task's. Each of at most
    `budget` trials runs every case and seed.
    """
    criterion: dict[str, Any] = {"task.limit": limits or {}}
    if metric is not None:
        criterion["task.metric"] = metric
    tuner = Tuner(Task(task, merged(overrides, criterion), errors), controller, search, seeds)
    return tuner.run(budget, workers, executor, progress)


class Tuner:
    def __init__(
        self, task: Task, controller: Any, search: Ranges | None, seeds: int | Iterable[int]
    ) -> None:
        self._task = task
        self._seeds = to_seeds(seeds)
        self._factory = controller if callable(controller) else None
        if self._factory is not None:
            if not search:
                raise InputError('to tune your own controller, give ranges: {"kp": (10, 1e4)}')
            self._start: dict[str, Any] = {}
        elif isinstance(controller, str):
            self._start = task.setup(controller)
            search = self._built_in_search(search)
        elif isinstance(controller, Controller):
            self._start = merged({"controller": controller})
            if not (search := search or _around_gains(controller)):
                self._start = merged(task.setup(controller.kind), self._start)
            search = self._built_in_search(search)
        else:
            raise InputError(f"controller = {controller!r}: must be a name, an object or a factory")
        self._ranges = to_ranges(search, logarithmic=True)
        self._trials: list[dict[str, Any]] = []

        # Wrong keys and lengths show in the middle of the ranges as well as anywhere.
        middle = self._runs(self._gains(np.full(len(self._ranges), 0.5)))
        self._criteria = [Criterion.of(run.job.check()) for run in middle]
        self._metric = self._criteria[0].metric

    def _built_in_search(self, search: Ranges | None) -> Ranges:
        kind = self._start["controller.kind"]
        ranges = to_ranges(search or self._task.search(kind) or DEFAULT_SEARCH, logarithmic=True)
        return {gain_key(kind, key): span for key, span in ranges.items()}

    def run(self, budget: int, workers: int | None, executor: Any, progress: bool) -> Tuning:
        from scipy.optimize import differential_evolution
        from scipy.stats import qmc
        from tqdm import tqdm

        generations = whole_number("budget", budget, POPULATION) // POPULATION
        check_size(budget * len(self._criteria))
        bar = tqdm(
            desc=f"tuning for {self._task.source.name}",
            total=generations * POPULATION,
            unit="trial",
            delay=1,
            leave=False,
            disable=not progress,
        )

        def costs(population: np.ndarray) -> list[float]:
            found = self._try([self._gains(shares) for shares in population.T], workers, executor)
            bar.update(len(found))
            return found

        with bar:
            differential_evolution(
                costs,
                [(0, 1)] * len(self._ranges),
                init=qmc.LatinHypercube(len(self._ranges), rng=0).random(POPULATION),
                maxiter=generations - 1,
                recombination=0.9,
                tol=0,
                polish=False,
                vectorized=True,
                updating="deferred",
                rng=0,
            )
        return self._result()

    def _gains(self, shares: np.ndarray) -> dict[str, float]:
        """Rounded, so that gains that are printed or saved are the gains that were tried."""
        spans = zip(self._ranges.items(), shares, strict=True)
        return {key: float(f"{span.at(share):.4g}") for (key, span), share in spans}

    def _settings(self, gains: dict[str, float]) -> dict[str, Any]:
        if self._factory is None:
            return gains
        arguments = {key: value for key, value in gains.items() if key.isidentifier()}
        others = {key: value for key, value in gains.items() if key not in arguments}
        try:
            inspect.signature(self._factory).bind(**arguments)
        except TypeError as error:
            raise InputError(
                f"{label_of(self._factory)} must make a controller from the keywords "
                f"{', '.join(arguments)}: {error}"
            ) from None
        return {"controller": self._factory(**arguments), **others}

    def _runs(self, gains: dict[str, float]) -> list[Run]:
        return self._task.runs(self._start, self._seeds, self._settings(gains))

    def _try(
        self, candidates: list[dict[str, float]], workers: int | None, executor: Any
    ) -> list[float]:
        jobs = [run.job for gains in candidates for run in self._runs(gains)]
        verdicts = run_all(jobs, workers, executor)
        each = len(self._criteria)
        for index, gains in enumerate(candidates):
            own = verdicts[index * each : (index + 1) * each]
            value = float(np.mean([verdict.values[metric_index(self._metric)] for verdict in own]))
            self._trials.append(
                gains
                | {
                    self._metric: value,
                    "passed": all(verdict.passed for verdict in own),
                    "cost": _cost(value, own, self._criteria),
                    "reason": next((verdict.reason for verdict in own if verdict.reason), ""),
                }
            )
        return [trial["cost"] for trial in self._trials[-len(candidates) :]]

    def _result(self) -> Tuning:
        import pandas as pd

        best = min(self._trials, key=lambda trial: trial["cost"])
        if math.isnan(best[self._metric]):
            raise InputError(f"no trial gave a value of {self._metric}: {best['reason']}")
        gains = {key: best[key] for key in self._ranges}
        job = self._task.source.job(self._settings(gains), self._start)
        return Tuning(
            gains,
            merged(self._start, self._settings(gains)),
            job.own or job.load().controller.copy(),
            self._start.get("controller.kind") or label_of(self._factory),
            self._metric,
            best[self._metric],
            best["passed"],
            pd.DataFrame(self._trials),
        )


def _around_gains(controller: Controller) -> Ranges:
    """A factor of ten either way. Gains that are set outrank the ones that a task would search."""
    values: dict[str, float] = {}
    for key, value in controller.settings().items():
        if key in GAINS and np.ndim(value) == 0:
            values[key] = value
        elif key in GAINS:
            values |= {f"{key}[{index}]": entry for index, entry in enumerate(value)}
    return {key: (value / 10, value * 10) for key, value in values.items() if value > 0}


def _cost(value: float, verdicts: Sequence[Verdict], criteria: Sequence[Criterion]) -> float:
    """Logarithms, so that metrics in any unit weigh alike."""
    if any(verdict.outcome not in ("passed", "failed") for verdict in verdicts):
        return STOPPED
    excess = [
        sum(_excess(verdict.metrics[name], most) for name, most in criterion.limits.items())
        for verdict, criterion in zip(verdicts, criteria, strict=True)
    ]
    penalty = PENALTY * float(np.mean(excess))
    if all(verdict.passed for verdict in verdicts):
        return _bounded_log(value) + penalty
    # No metric makes up for a broken limit: a robot that stays away has no contact force at all.
    return OUTSIDE_LIMITS + penalty


def _excess(value: float, most: float) -> float:
    return max(_bounded_log(value / (MARGIN * most) if most > 0 else 1 + value), 0)


def _bounded_log(value: float) -> float:
    """A run that never settles, or a metric of zero, must still give a finite cost."""
    return math.log(min(max(value, 1e-12), 1e6)) if not math.isnan(value) else math.log(1e6)
