"""How near each joint comes to the ratings of its drive."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .errors import InputError
from .log import Log
from .settings import PathOrName, Settings
from .simulation import Simulation, load

_CHANNELS = [
    "current_d",
    "current_q",
    "voltage_d",
    "voltage_q",
    "voltage_headroom",
    "gear_torque",
    "motor_torque",
    "rotor_velocity",
    "link_velocity",
]
_REFERENCE_TEMPERATURE = 20  # C, at which a resistance is given


class Sizing:
    """`table` has a row for each joint and rating: the `value` reached, its `limit`, and the `use`
    of that limit, where 1 is all of it. `limited` has the seconds at each limit or fault."""

    def __init__(self, table: pd.DataFrame, log: Log) -> None:
        self.table = table
        self.limited = log.status_times
        self._summary = log.summary().rstrip()

    @property
    def fits(self) -> bool:
        """No rating was passed, and no limit or fault was active."""
        return not self.limited and bool((self.table["use"] <= 1).all())

    def __repr__(self) -> str:
        formats: dict[Any, Any] = {"use": _share}
        rows = self.table.set_index(["joint", "rating"])
        worst = self.table.iloc[int(self.table["use"].argmax())]
        return "\n".join(
            [
                rows.to_string(formatters=formats, float_format="{:.4g}".format),
                self._summary,
                f"The drives {'fit' if self.fits else 'do not fit'}. The tightest rating is "
                f"{worst['rating']} on {worst['joint']}, at {_share(worst['use'])}.",
            ]
        )


def _share(use: float) -> str:
    return f"{use:.0%}" if math.isfinite(use) else "runaway"


def sizing(
    task: Simulation | PathOrName,
    overrides: Settings | None = None,
    *,
    duration: float | None = None,
) -> Sizing:
    """Run a task, a scenario or a copy of a simulation, and compare each drive with its ratings."""
    if isinstance(task, Simulation):
        simulation = task.copy()
        simulation.set(overrides or {})
    else:
        simulation = load(task, overrides)
    log = simulation.run(duration, channels=_CHANNELS)
    if len(log) == 0:
        raise InputError(f"duration = {duration}: too short to size a drive")
    rows = []
    for joint, name in enumerate(log.joint_names):
        prefix = f"drive.{name}."
        drive = {p.key.removeprefix(prefix): p.value for p in simulation.parameters(prefix)}
        for rating, value, limit, unit in _ratings(log, joint, drive):
            if limit is not None:
                zero = drive["thermal.ambient"] if unit == "C" else 0
                use = (value - zero) / (limit - zero) if limit > zero else math.inf
                rows.append((name, rating, value, limit, unit, use))
    columns = ["joint", "rating", "value", "limit", "unit", "use"]
    return Sizing(pd.DataFrame(rows, columns=columns), log)


def _ratings(
    log: Log, joint: int, drive: dict[str, Any]
) -> Iterator[tuple[str, float, float | None, str]]:
    def peak(channel: str) -> float:
        return float(log.peak(channel)[joint])

    current = np.hypot(log["current_d"], log["current_q"])[:, joint]
    yield "current", max(current.max(), peak("current_q")), drive["limits.current"], "A"
    voltage = np.hypot(log["voltage_d"], log["voltage_q"])[:, joint]
    ceiling = voltage + log["voltage_headroom"][:, joint]
    tightest = np.argmax(voltage / np.maximum(ceiling, 1e-9))
    yield "voltage", voltage[tightest], ceiling[tightest], "V"
    hottest = drive["protection.derating_temperature"]
    yield "temperature", peak("winding_temperature"), hottest, "C"
    yield "temperature if repeated", _settled_temperature(log, joint, drive, current), hottest, "C"
    yield "peak gear torque", peak("gear_torque"), drive["limits.torque"], "Nm"
    rms_torque = math.sqrt(np.mean(log["gear_torque"][:, joint] ** 2))
    yield "rms gear torque", rms_torque, drive["gear.rated_torque"], "Nm"
    speed = peak("rotor_velocity") / drive["gear.ratio"]
    yield "speed", speed, drive["protection.over_speed"], "rad/s"


def _settled_temperature(log: Log, joint: int, drive: dict[str, Any], current: np.ndarray) -> float:
    """Of the winding, under this run's mean losses for ever. Infinite in thermal runaway."""
    phases = 1.5 if drive["motor.kind"] == "pmsm" else 1
    cold_copper = phases * drive["motor.resistance"] * float(np.mean(current**2))
    lost = log["motor_torque"] * log["rotor_velocity"] - log["gear_torque"] * log["link_velocity"]
    outer = drive["thermal.housing_resistance"]
    cold_rise = cold_copper * (drive["thermal.winding_resistance"] + outer)
    rise = cold_rise + max(float(lost[:, joint].mean()), 0) * outer
    feedback = cold_rise * drive["motor.resistance_per_kelvin"]
    if feedback >= 1:
        return math.inf
    ambient = drive["thermal.ambient"]
    return float((ambient + rise - feedback * _REFERENCE_TEMPERATURE) / (1 - feedback))
