"""One scenario over a grid, or random draws, of any keys."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..settings import PathOrName, Settings
from ..simulation import Simulation
from .checkpoint import Checkpoint, fingerprint
from .jobs import ScenarioLike, Source, Verdict, check_size, whole_number
from .results import Results
from .running import Finished, run_jobs

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

ALWAYS_SHOWN = ("rms_error", "peak_force", "energy")
# The finished runs of the last sweep, if it was interrupted, by its fingerprint.
_interrupted: dict[str, dict[int, Verdict]] = {}


@dataclass(frozen=True)
class Uniform:
    """Random draws between two values; with `log`, even in their logarithm."""

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        if not -math.inf < self.low <= self.high < math.inf:
            raise InputError(f"{self}: needs two finite numbers, the lower first")
        if self.log and self.low * self.high <= 0:
            raise InputError(f"{self}: a logarithmic range must not include zero")

    def at(self, share: Any) -> Any:
        """The value that far, from 0 to 1, along the range."""
        if self.log:
            return self.low * (self.high / self.low) ** share
        return self.low + (self.high - self.low) * share

    def rvs(self, size: int, random_state: np.random.Generator) -> Any:
        return self.at(random_state.random(size))


class Sweep(Results):
    """`table` has a column for each key that was varied."""

    def plot(self, metric: str | None = None) -> Figure:
        """A metric, by default the task's, over the first key. The second key sets the colour."""
        from .figures import plot_sweep

        units = {p.key: p.unit for p in self._first.parameters()}
        joint = self._first.joint_names[0]
        axes = {key: units.get(key.replace("*", joint).split("[")[0], "") for key in self._keys}
        return plot_sweep(self.table, axes, metric or self._first.get("task.metric"))

    def overview(self, rows: int | None = 30) -> str:
        """The table's main columns as text, cut to that many rows."""
        return self._main_columns().to_string(max_rows=rows, float_format="{:.4g}".format)

    @property
    def _keys(self) -> list[str]:
        return list(self._labels[0])

    @cached_property
    def _first(self) -> Simulation:
        return self._jobs[0].check()

    def _main_columns(self) -> pd.DataFrame:
        names = [*self._keys, "outcome", self._first.get("task.metric"), *ALWAYS_SHOWN]
        return self.table[list(dict.fromkeys(names))]

    def _headline(self) -> str:
        counts = Counter(self._verdicts[row].outcome for row in sorted(self._verdicts))
        outcomes = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        return f"{len(self)} of {len(self._jobs)} runs: {outcomes}"

    def __repr__(self) -> str:
        return f"<Sweep: {self._headline()}>\n{self.overview()}"

    def _repr_html_(self) -> str:
        return f"<p>{self._headline()}</p>{self._main_columns().to_html(max_rows=20)}"


def sweep(
    scenario: ScenarioLike,
    grid: Mapping[str, Any],
    executor: Any = None,
    *,
    draws: int | None = None,
    seed: int = 0,
    overrides: Settings | None = None,
    workers: int | None = None,
    checkpoint: PathOrName | None = None,
    progress: bool = True,
) -> Sweep:
    """Run every combination of the grid's values, and measure each run.

    A value of `grid` is a list, or a `Uniform` or SciPy distribution, which is sampled `draws`
    times. `executor` is a Dask client or a `concurrent.futures` executor; without one, `workers`
    threads run here, by default one a core. After an interruption the same call goes on where it
    stopped, and with a `checkpoint` file so does a new process. The exception's `sweep` holds the
    runs so far.
    """
    source = Source(scenario, overrides)
    points = _points(grid, draws, seed)
    for point in _extremes(points):
        source.job(point).check()
    jobs = [source.job(point) for point in points]

    identity = fingerprint(jobs)
    file = None if checkpoint is None else Checkpoint(checkpoint, identity)
    verdicts = dict(file.finished) if file else {}

    def keep(finished: Finished) -> None:
        verdicts.update(finished)
        if file and finished:
            file.add(finished)

    keep([item for item in _interrupted.pop(identity, {}).items() if item[0] not in verdicts])
    pending = {index: job for index, job in enumerate(jobs) if index not in verdicts}
    try:
        run_jobs(pending, keep, workers, executor, source.name if progress else "")
    except BaseException as error:
        _interrupted.clear()
        _interrupted[identity] = verdicts
        vars(error)["sweep"] = Sweep(points, jobs, verdicts)
        error.add_note(f"{len(verdicts)} of {len(jobs)} runs are kept; repeat the call to go on.")
        raise
    return Sweep(points, jobs, verdicts)


def _points(grid: Mapping[str, Any], draws: int | None, seed: int) -> list[dict[str, Any]]:
    """Every combination meets the same draws, so differences between them are not chance."""
    if not isinstance(grid, Mapping) or not grid:
        raise InputError('the grid must be a dict such as {"payload": [0, 1, 2]}')
    random = {key: values for key, values in grid.items() if hasattr(values, "rvs")}
    axes = {key: values for key, values in grid.items() if key not in random}
    for key, values in axes.items():
        is_list = isinstance(values, Sequence) or np.ndim(values) > 0
        if isinstance(values, str) or not is_list or len(values) == 0:
            raise InputError(f"{key} = {values!r}: must be a list of values, or a distribution")
    if bool(random) != (draws is not None):
        raise InputError("give both draws=N and a distribution such as dt.Uniform, or neither")
    count = 1 if draws is None else whole_number("draws", draws, 1)
    check_size(count * math.prod(map(len, axes.values())))

    generator = np.random.default_rng(whole_number("seed", seed, 0))
    drawn = {key: law.rvs(size=count, random_state=generator) for key, law in random.items()}
    return [
        dict(zip(axes, values, strict=True)) | {key: drawn[key][i] for key in drawn}
        for *values, i in itertools.product(*axes.values(), range(count))
    ]


def _extremes(points: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The few points to try first, so that a wrong key or range is an error, not a table."""
    chosen = [points[0]]
    for key in points[0]:
        if all(isinstance(point[key], int | float | np.number) for point in points):
            values = [point[key] for point in points]
            chosen += [points[np.argmin(values)], points[np.argmax(values)]]
        else:
            first_use = {id(point[key]): point for point in reversed(points)}
            chosen += itertools.islice(first_use.values(), 100)
    return chosen
