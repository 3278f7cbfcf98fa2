"""Measured signals by what they mean, in SI units, from a file, a DataFrame or a log."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import integrate, interpolate, signal

from .. import _core
from ..errors import InputError
from ..log import Log
from ..settings import PathOrName
from .csv_file import read_csv, seconds

Data: TypeAlias = PathOrName | pd.DataFrame | Log | Mapping[str, Any]
Columns: TypeAlias = Mapping[str, str | int]

FEWEST_SAMPLES = 50
FASTEST_SPEED = 1e4  # rad/s
_ANGLES = {"rad": 1, "mrad": 1e-3, "deg": math.pi / 180, "°": math.pi / 180, "rev": math.tau}
_SPEEDS = {f"{name}/s": size for name, size in _ANGLES.items()} | {"rpm": math.tau / 60}
_UNITS: dict[str, Mapping[str, float]] = {
    "s": {"s": 1, "sec": 1, "ms": 1e-3, "us": 1e-6, "μs": 1e-6, "ns": 1e-9},
    "rad": _ANGLES,
    "rad/s": _SPEEDS,
    "Nm": {"nm": 1, "mnm": 1e-3, "ncm": 1e-2},
    "A": {"a": 1, "ma": 1e-3},
    "V": {"v": 1, "mv": 1e-3},
    "W": {"w": 1, "kw": 1e3},
    "": {},
}


class Signal(NamedTuple):
    unit: str
    names: str  # the columns that are taken for it, best first


SIGNALS = {
    "time": Signal("s", "time t timestamp"),
    "position": Signal("rad", "position measured_position pos angle"),
    "velocity": Signal("rad/s", "velocity measured_velocity vel speed"),
    "torque": Signal("Nm", "torque applied_torque torque_command tau effort"),
    "link_position": Signal("rad", "measured_link_position link_position"),
    "link_torque": Signal("Nm", "link_torque measured_torque shaft_torque"),
    "voltage_q": Signal("V", "voltage_q vq voltage"),
    "voltage_d": Signal("V", "voltage_d vd"),
    "current_q": Signal("A", "current_q iq current"),
    "current_d": Signal("A", "current_d"),
    "bus_voltage": Signal("V", "bus_voltage"),
    "bus_current": Signal("A", "bus_current"),
    "power": Signal("W", "power input_power"),
    "steady": Signal("", "steady"),
}


@dataclass
class _Table:
    label: str
    names: list[str]
    width: int
    numbers: Callable[[int], np.ndarray]
    place: Callable[[int], str]  # of a row, for messages


class Measured:
    """A column is read when it is first asked for."""

    def __init__(
        self,
        data: Data,
        columns: Columns | None = None,
        scale: Mapping[str, float] | None = None,
        joint: str | None = None,
    ) -> None:
        if not isinstance(columns, Mapping | None):
            raise InputError(f'columns = {columns!r}: must be a dict such as {{"time": 0}}')
        self._table = _open(data)
        self._scale = dict(scale or {})
        self._values: dict[str, np.ndarray] = {}
        self.label = self._table.label
        self.given = set(columns or {})
        for name in (*self.given, *self._scale):
            _core.index_of("signal", name, list(SIGNALS))
        self._columns = {name: self._find(name, key) for name, key in (columns or {}).items()}
        self._guess_columns(joint)
        self.require(*self._scale)

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._values:
            self.require(name)
            self._values[name] = self._read(name)
        return self._values[name]

    def require(self, *names: str) -> None:
        if missing := [name for name in names if name not in self]:
            found = ", ".join(self._table.names) or f"numbered 0 to {self._table.width - 1}"
            raise InputError(
                f"{self.label}: say which column is {' and which is '.join(missing)}. "
                f"Its columns are {found}"
            )

    def _find(self, name: str, key: str | int) -> int:
        table = self._table
        if isinstance(key, str):
            for spelled in (str, str.casefold, _bare_name):
                if found := [i for i, n in enumerate(table.names) if spelled(n) == spelled(key)]:
                    return self._only(name, found)
            if not key.isdecimal():
                return _core.index_of(f"column of {self.label}", key, table.names)
        if not 0 <= int(key) < table.width:
            raise InputError(f"{name} = {key}: {self.label} has columns 0 to {table.width - 1}")
        return int(key)

    def _only(self, name: str, found: list[int]) -> int:
        if len(found) > 1:
            options = ", ".join(f"{i} ({self._table.names[i]})" for i in found)
            raise InputError(
                f"{self.label}: {name} could be column {options}. Name the joint or the column"
            )
        return found[0]

    def _guess_columns(self, joint: str | None) -> None:
        """By name. A log's `link_position.elbow` counts if that is the joint, or the only one."""
        parts = [name.partition(".") for name in self._table.names]
        if joint is not None:
            joints = dict.fromkeys(own for _, _, own in parts if own)
            _core.index_of("joint", joint, list(joints))
        free = {
            index: _bare_name(name)
            for index, (name, _, own) in enumerate(parts)
            if index not in self._columns.values() and (joint is None or own in ("", joint))
        }
        for name in (name for name in SIGNALS if name not in self):
            for alias in SIGNALS[name].names.split():
                if found := [index for index, bare in free.items() if bare == alias]:
                    self._columns[name] = self._only(name, found)
                    break

    def _read(self, name: str) -> np.ndarray:
        values = self._table.numbers(self._columns[name]) * self._factor(name)
        if not np.isfinite(values).all():
            place = self._table.place(int(np.argmin(np.isfinite(values))))
            raise InputError(f"{self.label}, {place}: {name} is not a finite number")
        if name == "time" and (np.diff(values) <= 0).any():
            place = self._table.place(int(np.argmax(np.diff(values) <= 0)) + 1)
            raise InputError(f"{self.label}, {place}: time must rise from row to row")
        if name.endswith("position") and np.ptp(values) <= math.tau:
            return np.unwrap(values)  # many encoders count within one turn
        return values - values[0] if name == "time" else values

    def _factor(self, name: str) -> float:
        """A scale outranks the unit in the header, unless it only turns the sign."""
        scale = self._scale.get(name, 1)
        if not isinstance(scale, int | float) or not 0 < abs(scale) < math.inf:
            raise InputError(f"scale of {name} = {scale!r}: must be a finite number, not zero")
        units = _UNITS[SIGNALS[name].unit]
        if abs(scale) != 1 or not units or not self._table.names:
            return scale
        header = self._table.names[self._columns[name]]
        unit = _split_unit(header)[1]
        if "\N{REPLACEMENT CHARACTER}" in header and unit not in units:
            raise InputError(
                f"{self.label}: column {header!r} is not UTF-8; save it as 'CSV UTF-8'"
            )
        if unit and unit not in units:
            raise InputError(
                f"{self.label}: column {header!r} has a unit that is not known for {name}. "
                f"Give a scale that turns it into {SIGNALS[name].unit}"
            )
        return scale * units.get(unit, 1)


def _split_unit(header: str) -> tuple[str, str]:
    """From `Speed (rpm)`, `speed [rpm]` or `speed_rpm`."""
    header = header.casefold().strip()
    if match := re.fullmatch(r"(.*?)\s*[(\[](.*)[)\]]", header):
        return match[1], re.sub(r"[ .*·-]", "", match[2])
    match = re.fullmatch(r"(.+?)[_ /]+(\w+/s|[^_ /]+)", header.replace("_s", "/s"))
    is_unit = match and any(match[2] in units for units in _UNITS.values())
    return (match[1], match[2]) if match and is_unit else (header, "")


def _bare_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", _split_unit(header)[0])


def _open(data: Data) -> _Table:
    if isinstance(data, str | os.PathLike):
        file = read_csv(Path(data))
        lines, width = file.cells.index, file.cells.shape[1]
        return _Table(str(data), file.names, width, file.numbers, lambda i: f"line {lines[i]}")
    try:
        frame = data.to_pandas() if isinstance(data, Log) else pd.DataFrame(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"the data must be a CSV file, a DataFrame or a log: {error}") from None
    if frame.empty:
        raise InputError("the table has no rows")
    if frame.index.name is not None and frame.index.name not in frame:
        frame = frame.assign(**{str(frame.index.name): frame.index})

    def numbers(index: int) -> np.ndarray:
        column = frame.iloc[:, index]
        if column.dtype.kind in "mM":
            return seconds(column)
        return pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)

    names = [str(name) for name in frame.columns]
    return _Table("the table", names, len(names), numbers, lambda i: f"row {i}")


class Resampled:
    """The signals on an even grid, at the median rate of their time stamps."""

    def __init__(self, measured: Measured) -> None:
        self.measured = measured
        stamps = measured["time"]
        if len(stamps) < FEWEST_SAMPLES:
            raise InputError(f"{measured.label}: {len(stamps)} rows; {FEWEST_SAMPLES} are needed")
        self.period = float(np.median(np.diff(stamps)))
        count = int(stamps[-1] / self.period + 1e-6) + 1
        if count > 2 * len(stamps):
            raise InputError(
                f"{measured.label}: over half its time is gaps, the longest after "
                f"{stamps[np.argmax(np.diff(stamps))]:g} s. Split it there"
            )
        self.time = self.period * np.arange(count)

    def __getitem__(self, name: str) -> np.ndarray:
        stamps, values = self.measured["time"], self.measured[name]
        if name.endswith("position"):  # straight lines would put steps into the velocity
            return np.asarray(interpolate.CubicSpline(stamps, values)(self.time))
        return np.asarray(np.interp(self.time, stamps, values))

    def get(self, name: str) -> np.ndarray:
        """Zero if it was not measured."""
        return self[name] if name in self.measured else np.zeros_like(self.time)

    def rate_of(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(np.gradient(values, self.period))

    def angle(self) -> np.ndarray:
        """The position or, without one, the integral of the velocity."""
        if "position" in self.measured or "velocity" not in self.measured:
            return self["position"]
        return np.asarray(integrate.cumulative_trapezoid(self["velocity"], self.time, initial=0))

    def speed(self, cutoff: float) -> np.ndarray:
        """From the angle, as a drive's own estimate lags."""
        speed = self.rate_of(self.low_pass(self.angle(), cutoff))
        if np.abs(speed).max() > FASTEST_SPEED:
            raise InputError(
                f"{self.measured.label} reaches {np.abs(speed).max():.3g} rad/s. "
                "Are its angles in rad and its time in seconds?"
            )
        return speed

    def low_pass(self, values: np.ndarray, cutoff: float) -> np.ndarray:
        """A fourth-order Butterworth filter, run both ways. `cutoff` is in Hz."""
        if cutoff * self.period >= 0.5:
            return values
        sections = signal.butter(4, cutoff, fs=1 / self.period, output="sos")
        padding = min(round(3 / (cutoff * self.period)), len(values) - 1)
        return np.asarray(signal.sosfiltfilt(sections, values, padlen=padding))
