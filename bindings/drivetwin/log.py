"""The samples of one run."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from .errors import InputError
from .settings import PathOrName

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from .video import Video


class Channel(NamedTuple):
    """One quantity that can be logged. `shape` is scalar, joints, vector or coordinates."""

    name: str
    unit: str
    shape: str
    description: str
    by_default: bool


CHANNELS = {entry[0]: Channel(*entry) for entry in _core.CHANNELS}


def shaped(channel: str, values: np.ndarray) -> np.ndarray:
    """Columns as users get them: bits as integers, and a scalar without its axis."""
    if channel == "status":
        return values.astype(np.int64)
    return values[..., 0] if CHANNELS[channel].shape == "scalar" else values


class Origin:
    """The scenario behind some logs. Copying it at every run would make a loop of short runs
    quadratic, so it is read from the simulation until that is about to lose it."""

    def __init__(self, guarded: _core.GuardedExperiment) -> None:
        self._source: _core.GuardedExperiment | _core.Scenario = guarded

    def scenario(self) -> _core.Scenario:
        source = self._source
        return source.scenario(True) if isinstance(source, _core.GuardedExperiment) else source

    def freeze(self) -> None:
        self._source = self.scenario()


class Log:
    """`log[channel]` is a read-only array with a row for each sample, shared without a copy."""

    def __init__(self, native: _core.Log, origin: Origin | None = None) -> None:
        self._native = native
        self._origin = origin

    def __getitem__(self, channel: str) -> np.ndarray:
        return shaped(channel, self._native.channel(channel))

    def __len__(self) -> int:
        return len(self._native)

    def __iter__(self) -> Iterator[str]:
        return iter(self.channels)

    @property
    def channels(self) -> list[str]:
        """The names of those that were logged."""
        return self._native.channels()

    @property
    def joint_names(self) -> list[str]:
        return self._native.joint_names

    @property
    def start_time(self) -> float:
        """When this run began; the first sample comes after it. s"""
        return self._native.start_time

    @property
    def end_time(self) -> float:
        return self._native.end_time

    @property
    def energy(self) -> _core.Energy:
        """The energy account of this run."""
        return self._native.energy

    @property
    def status_times(self) -> dict[tuple[str, str], float]:
        """Seconds for which each (joint, limit or fault) was active, counted in ticks."""
        return {(joint, name): time for joint, name, time in self._native.status_times()}

    @property
    def saturated_time(self) -> float:
        """Seconds in which any joint was at a limit."""
        return self._native.saturated_time

    @property
    def lockstep_time(self) -> float:
        """Seconds that were stepped in lockstep with MuJoCo."""
        return self._native.lockstep_time

    def peak(self, channel: str) -> np.ndarray:
        """The largest magnitude in each column over every tick, logged or not."""
        return shaped(channel, self._native.peak(channel))

    def active(self, name: str) -> np.ndarray:
        """Whether a limit or fault, such as "current_limit", is active: (samples, joints)."""
        bit = _core.index_of("limit or fault", name, list(_core.STATUS_IS_FAULT))
        return (self["status"] >> bit & 1).astype(bool)

    def summary(self) -> str:
        """The time covered, and each limit and fault that was active."""
        return self._native.summary()

    def plot(self, *channels: str | Sequence[str]) -> Figure:
        """Draw channels over time; by default, an overview of the run."""
        from .plotting import plot_log

        groups = ([given] if isinstance(given, str) else given for given in channels)
        return plot_log(self, [name for group in groups for name in group])

    def video(
        self, size: tuple[int, int] = (640, 400), frame_rate: float = 25, speed: float = 1
    ) -> Video:
        """Render the run, with no display. A `speed` below 1 is slow motion."""
        from .video import render

        if self._origin is None:
            raise InputError("this log does not know its scenario, as it was pickled or copied")
        return render(self._native, self._origin.scenario(), size, frame_rate, speed)

    def to_pandas(self) -> pd.DataFrame:
        """A copy with columns such as `time`, `link_position.elbow` and `tip_position.x`."""
        import pandas as pd

        names = self._native.column_names()
        table = pd.DataFrame(self._native.rows(), columns=names, copy=True)
        return table.astype({name: np.int64 for name in names if name.startswith("status.")})

    def save(self, path: PathOrName) -> None:
        """Write a CSV file, and beside it the scenario that `drivetwin replay` needs."""
        check_log_path(path)
        self._native.save_csv(os.fspath(path), self._origin.scenario() if self._origin else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Log, (self._native,)

    def __repr__(self) -> str:
        joints = ", ".join(self.joint_names)
        return f"<Log: {len(self)} samples of {joints}>\n{self.summary().rstrip()}"


def check_log_path(path: PathOrName) -> None:
    if Path(path).suffix.lower() != ".csv":
        raise InputError(f"{path}: a log is saved as .csv; for other formats, use to_pandas()")
    if not Path(path).parent.is_dir():
        raise InputError(f"{path}: there is no folder {Path(path).parent}")
