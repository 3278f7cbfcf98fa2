"""Fits chosen parameters of a drive, by running the twin on measured data."""

import os
from collections.abc import Mapping, Sequence

import numpy as np

from .. import _core
from ..drive import Drive
from ..errors import InputError
from ..rig import Load
from ..settings import PathOrName
from .estimate import Unknown, estimate, rms
from .measured import Columns, Data, Measured
from .operating_points import PointReplay
from .replay import MotionReplay, Replay, VoltageReplay, changed
from .result import Identification

LOAD_KEYS = {
    "load.inertia": ("kg m2", 1e-9, 1e6),
    "load.gravity_torque": ("Nm", -1e6, 1e6),
    "load.rest_angle": ("rad", -7.0, 7.0),
}
FLEXIBLE = {"gear.stiffness", "gear.damping", "gear.backlash", "gear.hysteresis"}
KINDS = ["voltage", "motion", "points"]


def identify(
    data: Data | list[Data],
    drive: Drive | PathOrName,
    fit: str | Sequence[str] | Mapping[str, float],
    *,
    columns: Columns | None = None,
    scale: Mapping[str, float] | None = None,
    joint: str | None = None,
    load: Load | Mapping[str, float] | None = None,
    cutoff: float | None = None,
    kind: str | None = None,
) -> Identification:
    """Fit the keys in `fit` to a CSV file, a DataFrame or a log, or to a list of them together.

    `drive` gives all other values, and the start unless `fit` is a dict of starting values.
    `columns` maps signals to names or to positions from 0; `scale` multiplies signals, and `joint`
    picks one joint of a log. `load` has a known `inertia`, `gravity_torque` and `rest_angle`, which
    can also be fitted as `load.inertia` and so on. Time series are compared below `cutoff`, in Hz.
    `kind` is "motion", "voltage" or "points", and by default follows from the signals.
    """
    drive = Drive.load(drive) if isinstance(drive, str | os.PathLike) else drive
    keys = list(dict.fromkeys([fit] if isinstance(fit, str) else fit))
    if not keys:
        raise InputError("fit is empty: name the keys to fit, such as friction.coulomb")
    if cutoff is not None and not cutoff > 0:
        raise InputError(f"cutoff = {cutoff}: must be above 0 Hz")
    known = load._asdict() if isinstance(load, Load) else load or {}
    values = {f"load.{name}": value for name, value in known.items()}
    for key in values:
        _core.index_of("key", key, list(LOAD_KEYS))
    has_load = any(key in LOAD_KEYS for key in [*keys, *values])
    values |= fit if isinstance(fit, Mapping) else {}
    for key, value in values.items():
        low, high = LOAD_KEYS[key][1:] if key in LOAD_KEYS else (-np.inf, np.inf)
        if not (isinstance(value, int | float) and low <= value <= high):
            raise InputError(f"{key} = {value!r}: must be one number from {low:g} to {high:g}")
    bare = Load((1 if "load.inertia" in keys else 1e-4) * drive.reflected_inertia)
    drive, rig = _with_values(drive, bare, values)
    unknowns = [_unknown(key, drive, rig) for key in keys]
    tables = data if isinstance(data, list) else [data]
    if not tables:
        raise InputError("the list of data is empty")
    records = [Measured(table, columns, scale, joint) for table in tables]
    fits_gear = not FLEXIBLE.isdisjoint(keys)

    def replay(record: Measured, guess: Load) -> Replay:
        chosen = KINDS[_core.index_of("kind", kind or _kind_of(record, keys), KINDS)]
        if chosen == "points":
            return PointReplay(record)
        if chosen == "voltage":
            return VoltageReplay(record, cutoff)
        is_sensed = "link_torque" in record and not has_load
        return MotionReplay(record, cutoff, drive, None if is_sensed else guess, fits_gear)

    first = [replay(record, rig) for record in records]
    result = _fit(first, drive, rig, unknowns)
    if not result.load or result.load == rig:
        return result
    # The cutoff, and which samples of the twist count, depend on the load, now better known.
    second = [replay(record, result.load) for record in records]
    rings = any(new.cutoff < 0.8 * old.cutoff for old, new in zip(first, second, strict=True))
    return _fit(second, drive, rig, unknowns) if rings or "twist" in result.errors.index else result


def _fit(
    replays: list[Replay], drive: Drive, load: Load, unknowns: list[Unknown]
) -> Identification:
    keys = [unknown.key for unknown in unknowns]
    traces = [trace for replay in replays for trace in replay.traces]

    def twin(values: Sequence[float]) -> tuple[Drive, Load]:
        return _with_values(drive, load, dict(zip(keys, values, strict=True)))

    def answers(values: Sequence[float]) -> list[np.ndarray]:
        trial = twin(values)
        return [answer for replay in replays for answer in replay.run(*trial)]

    def misses(values: np.ndarray) -> list[np.ndarray]:
        inside = np.clip(values, [u.min for u in unknowns], [u.max for u in unknowns])
        pairs = zip(traces, answers(inside.tolist()), strict=True)
        return [(answer - trace.measured)[~trace.held_out] for trace, answer in pairs]

    # A resonance that starts too far from the real one has no slope towards it.
    rings = "gear.stiffness" in keys and all(trace.name != "twist" for trace in traces)
    sizes = [rms(trace.measured) or 1 for trace in traces]
    found = estimate(misses, unknowns, sizes, keys.index("gear.stiffness") if rings else None)
    best = [entry.value for entry in found]
    fitted, rig = twin(best)
    fitted.description = f"Fitted to measurements: {', '.join(keys)}"
    used = rig if any(replay.uses_load for replay in replays) else None
    return Identification(fitted, used, unknowns, found, traces, answers(best))


def _kind_of(measured: Measured, keys: list[str]) -> str:
    windings = any(
        key.startswith(("motor.resistance", "motor.induct", "motor.flux")) for key in keys
    )
    if "voltage_q" in measured and (windings or "position" not in measured):
        return "voltage"
    has_power = "power" in measured or "bus_current" in measured
    return (
        "points" if has_power and ("steady" in measured or "position" not in measured) else "motion"
    )


def _with_values(drive: Drive, load: Load, values: Mapping[str, float]) -> tuple[Drive, Load]:
    of_load = {key.removeprefix("load."): v for key, v in values.items() if key in LOAD_KEYS}
    of_drive: dict[str, object] = {key: v for key, v in values.items() if key not in LOAD_KEYS}
    if "gear.stiffness" in values:  # a curve of three slopes keeps its shape
        slopes = np.atleast_1d(drive.gear.stiffness)
        of_drive["gear.stiffness"] = np.minimum(
            slopes * (values["gear.stiffness"] / slopes[0]), 1e9
        )
    return changed(drive, of_drive), load._replace(**of_load)


def _unknown(key: str, drive: Drive, load: Load) -> Unknown:
    declared = drive.declarations()
    _core.index_of("key", key, [*declared, *LOAD_KEYS])
    if key in LOAD_KEYS:
        unit, low, high = LOAD_KEYS[key]
        start = getattr(load, key.removeprefix("load."))
    else:
        unit, low, high = declared[key].unit, declared[key].min, declared[key].max
        start = np.ravel(drive.gear.stiffness)[0] if key == "gear.stiffness" else drive.get(key)
        if not isinstance(start, float):
            raise InputError(f"{key} = {start!r} cannot be fitted: it must be one real number")
    size = abs(start) or _typical_size(key, unit, drive, high - low)
    return Unknown(key, unit, float(start), float(size), low, high)


def _typical_size(key: str, unit: str, drive: Drive, span: float) -> float:
    """For a parameter that starts at zero."""
    gearing = drive.gear.ratio if key.startswith(("motor.", "gear.input_")) else 1
    torque = drive.limits.torque / gearing
    top_speed = drive.supply.voltage / drive.torque_constant / drive.gear.ratio * gearing
    by_key = {"load.gravity_torque": 0.3 * torque, "load.rest_angle": 1}
    by_unit = {
        "Nm": 0.03 * torque,
        "Nms/rad": 0.1 * torque / top_speed,
        "kg m2": drive.motor.inertia,
        "rad": 1e-3,
    }
    return by_key.get(key) or by_unit.get(unit) or min(0.1, span / 100)
