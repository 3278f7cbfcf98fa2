"""A table with a row for each run."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from ..errors import InputError
from ..settings import PathOrName
from ..simulation import Simulation
from .jobs import METRICS, Job, Verdict

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """Runs with their labels and verdicts, all by the run's number."""

    def __init__(
        self,
        labels: Sequence[Mapping[str, Any]],
        jobs: Sequence[Job],
        verdicts: Mapping[int, Verdict],
    ) -> None:
        self._labels = labels
        self._jobs = jobs
        self._verdicts = verdicts

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each finished run: its labels, `passed`, `outcome`, the metrics, `reason`."""
        import pandas as pd

        rows = sorted(self._verdicts)
        verdicts = [self._verdicts[row] for row in rows]
        values = np.reshape([verdict.values for verdict in verdicts], (-1, len(METRICS)))
        columns: dict[str, Any] = {
            key: [label_of(self._labels[row][key]) for row in rows] for key in self._labels[0]
        }
        columns["passed"] = np.array([verdict.passed for verdict in verdicts], dtype=bool)
        columns["outcome"] = [verdict.outcome for verdict in verdicts]
        columns |= zip(METRICS, values.T, strict=True)
        columns["reason"] = [verdict.reason for verdict in verdicts]
        return pd.DataFrame(columns, index=rows)

    def load(self, row: int) -> Simulation:
        """That row's run at time zero, to log, view or change."""
        job = self._jobs[row]
        return job._replace(own=deepcopy(job.own)).load()

    def save(self, path: PathOrName) -> None:
        """Write the table as CSV."""
        check_path(path, ".csv")
        table = self.table.rename(columns=_as_text).map(_as_text)
        _core.write_atomically(os.fspath(path), table.to_csv(index=False, lineterminator="\r\n"))

    def __len__(self) -> int:
        return len(self._verdicts)


def label_of(value: Any) -> Any:
    """A value as a table's cell, by which rows can be grouped."""
    if value is None or isinstance(value, str | int | float | np.generic):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(label_of(entry) for entry in np.asarray(value, dtype=object).tolist())
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if callable(value):
        return getattr(value, "__name__", type(value).__name__)
    return repr(value)


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def check_path(path: PathOrName, suffix: str) -> None:
    if Path(path).suffix.lower() != suffix:
        raise InputError(f"{path}: the name must end in {suffix}")
    if not Path(path).parent.is_dir():
        raise InputError(f"{path}: there is no folder {Path(path).parent}")


def display_unit(metric: str) -> tuple[str, float]:
    """The unit in which people read a metric, and the factor to it. Tables stay in SI."""
    unit = METRICS[metric].unit
    return (f"m{unit}", 1000) if unit in ("m", "rad") else (unit, 1)
