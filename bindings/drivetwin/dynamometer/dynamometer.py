"""The tests that a maker runs on a drive, run on its simulation."""

import functools
import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..command import Numbers
from ..declared import Impedance, Samples, Sine
from ..drive import Drive
from ..errors import InputError
from ..settings import PathOrName
from . import parts, results
from .bench import (
    FLYWHEEL,
    TICK_RATE,
    LoadMachine,
    TorqueRamp,
    hann_weights,
    least_stiffness,
    phasor,
    ringing_period,
    run_quietly,
    shaft,
)
from .results import DynamometerResult

_PARTS: dict[str, Callable[[Drive], Drive]] = {
    "drive": Drive.copy,
    "gear": parts.gear_alone,
    "motor": parts.motor_alone,
}


class Dynamometer:
    """Tests a drive by simulating it on a bench. Speeds and torques are at the output shaft."""

    def __init__(
        self,
        drive: Drive | PathOrName,
        part: Literal["drive", "gear", "motor"] = "drive",
        temperature: float | None = None,
    ) -> None:
        """`part` "gear" turns the gear with a perfect motor, and "motor" takes the gear off.

        All tests but `thermal_rise` hold `temperature`, by default the drive's starting one.
        """
        if part not in _PARTS:
            raise InputError(f"part = {part!r}: must be one of {', '.join(_PARTS)}")
        self._whole = drive.copy() if isinstance(drive, Drive) else Drive.load(drive)
        if temperature is not None:
            self._whole.thermal.start = temperature
        self._whole.protection.watchdog_time = 1e6  # the bench is no host that could fail
        self._part = part
        self._heated = _PARTS[part](self._whole)
        self._drive = parts.changed(self._heated, {"effects.heating": False})
        self._peak_torque = (self._whole if part == "gear" else self._drive).limits.torque
        self._rated_torque = self._drive.gear.rated_torque or self._peak_torque / 2

    def no_load_speed(self) -> float:
        """Where full command takes a free output, with the protection off. rad/s"""
        if self._part == "gear":
            raise InputError('a gear has no speed of its own; use part="drive" or "motor"')
        drive = parts.changed(self._drive, {"protection.enabled": False})
        sim = shaft(drive, drive.reflected_inertia / 10)
        sim.controller = ramp = TorqueRamp(4 * ringing_period(drive))
        ramp.aim(drive.limits.torque, 0)
        back_emf = drive.motor.pole_pairs * drive.motor.flux_linkage * drive.gear.ratio
        run_up = drive.reflected_inertia * drive.supply.voltage / back_emf / drive.limits.torque
        speed = math.inf
        for _ in range(200):
            log = sim.run(max(min(run_up, 2), ramp.duration, 0.1), channels=["link_velocity"])
            last, speed = speed, float(hann_weights(len(log)) @ log["link_velocity"][:, 0])
            if abs(speed - last) <= 1e-4 * abs(speed):
                return speed
        raise InputError(f"this drive reaches no steady speed: {speed:g} rad/s at {sim.time:g} s")

    def envelope(self, speeds: Numbers | None = None) -> DynamometerResult:
        """The output torque under full command, at each speed up to the drive's highest."""
        speeds = self._top_speed * np.linspace(0.01, 1, 34) if speeds is None else speeds
        full = math.inf if self._part != "gear" else self._peak_torque
        table = pd.DataFrame(
            {"speed": speed} | LoadMachine(self._drive, speed).command(full)
            for speed in _numbers("speeds", speeds)
        )
        summary = {"peak_torque": table["torque"].max(), "peak_power": table["output_power"].max()}
        return self._result("Torque-speed envelope", table, summary, results.draw_envelope)

    def efficiency_map(
        self, speeds: Numbers | None = None, torques: Numbers | None = None
    ) -> DynamometerResult:
        """Power out over power in, at each speed and output torque; NaN where out of reach.

        The input is the DC bus, or for the gear alone its input shaft. Negative torques brake.
        """
        shares = np.linspace(0.1, 0.9, 9)
        speeds = _numbers("speeds", self._top_speed * shares if speeds is None else speeds)
        torques = _numbers("torques", self._peak_torque * shares if torques is None else torques)
        table = pd.DataFrame(self._efficiency(v, torque) for v in speeds for torque in torques)
        summary = {"peak_efficiency": table["efficiency"].max()}
        return self._result("Efficiency", table, summary, results.draw_efficiency)

    def torsion(self, torque: float | None = None) -> DynamometerResult:
        """Clamp the input, and take the output slowly to `torque` (by default the rated one),
        to its opposite and back. The loop's width at zero torque includes any backlash."""
        torque = _positive("torque", self._rated_torque if torque is None else torque)
        # The load is light and lightly damped, and the cycle so slow that neither matters.
        period, stiffness = 20, least_stiffness(self._drive)
        clamp: dict[str, object] = {"effects.friction": True, "friction.coulomb": 1e5}
        dampers: dict[str, object] = {"gear.damping": 0, "link.damping": stiffness / 1e4}
        sim = shaft(parts.changed(self._drive, clamp | dampers), stiffness / 1e6)
        sim.emergency_stop()
        sim.push(torque=Sine(amplitude=torque, frequency=1 / period))
        log = run_quietly(sim, 1.25 * period, 100, ["push_torque", "link_position"])
        branches = np.searchsorted([0.25 * period, 0.75 * period], log["time"])
        table = pd.DataFrame(
            {
                "branch": np.array(["first loading", "falling", "rising"])[branches],
                "torque": log["push_torque"][:, 0],
                "twist": log["link_position"][:, 0],
            }
        )
        return self._result("Torsion", table, _loop_figures(table), results.draw_torsion)

    def backdriving_torque(self) -> float:
        """The torque on the output that starts to turn the unpowered drive. Nm

        It is infinite if the drive stands up to its peak torque.
        """
        sim = shaft(self._drive, self._drive.reflected_inertia / 10)
        sim.emergency_stop()
        times = np.linspace(0, 120, 601)
        torques = self._peak_torque * np.geomspace(1e-5, 1, len(times))  # 10% more each second
        torques[0] = 0
        sim.push(torque=Samples(times=times, positions=torques[:, None], interpolation="linear"))
        # Within a cogging period the rotor may only be settling, so it has to go further.
        needed = 2 * math.pi / self._drive.motor.cogging_periods
        last_rest, turned = 0.0, 0.0
        while sim.time < times[-1]:
            log = run_quietly(sim, 0.5, 1000, ["rotor_velocity"])
            speed = log["rotor_velocity"][:, 0]
            if len(rests := np.flatnonzero(speed <= 0)):
                last_rest, turned, speed = log["time"][rests[-1]], 0.0, speed[rests[-1] :]
            turned += speed.sum() / 1000
            if turned > needed:
                return float(np.interp(last_rest, times, torques))
        return math.inf

    def frequency_response(
        self,
        frequencies: Numbers | None = None,
        amplitude: float | None = None,
        speed: float = 0.0,
        load_inertia: float | None = None,
    ) -> DynamometerResult:
        """From a sine in the torque command to the output torque and to the q current.

        Frequencies are in Hz. The output is held at `speed`, or is free with `load_inertia`.
        Friction and play make the result depend on `amplitude`, by default a quarter of the peak
        torque. A gear with play also carries a steady half of the peak torque, which keeps the
        teeth together. The protection is off, since a resonance would trip it.
        """
        lowest = min(1.0, 0.1 / ringing_period(self._drive))
        chosen = np.geomspace(lowest, 2000, 60) if frequencies is None else frequencies
        chosen = np.sort(_numbers("frequencies", chosen))
        if chosen[0] < 0.01 or chosen[-1] > TICK_RATE / 4:
            raise InputError(f"frequencies must lie between 0.01 and {TICK_RATE / 4:g} Hz")
        size = _positive("amplitude", self._peak_torque / 4 if amplitude is None else amplitude)
        inertia = FLYWHEEL if load_inertia is None else _positive("load_inertia", load_inertia)
        gains = np.array([self._gains(frequency, size, speed, inertia) for frequency in chosen])
        table = pd.DataFrame({"frequency": chosen})
        for name, gain in zip(("torque", "current"), gains.T, strict=True):
            table[f"{name}_gain"] = np.abs(gain)
            table[f"{name}_phase"] = _lagging_phase(gain)
        summary = {"resonance": chosen[np.argmax(table["torque_gain"])]}
        return self._result("Frequency response", table, summary, results.draw_response)

    def thermal_rise(
        self, torque: float | None = None, speed: float | None = None, duration: float = 600
    ) -> DynamometerResult:
        """Temperatures while the output gives `torque` at `speed`, with the protection as set.

        The defaults are the rated torque, and half the highest speed.
        """
        torque = self._rated_torque if torque is None else _numbers("torque", torque)[0]
        machine = LoadMachine(self._heated, self._top_speed / 2 if speed is None else speed)
        sim = machine.sim
        reading = machine.deliver(torque)
        rows: list[dict[str, Any]] = []
        for time in np.linspace(0, _positive("duration", duration), 101):
            if (wait := time - 2.5 * machine.window - sim.time) >= 0:
                machine.dwell(wait)
                reading = machine.correct(torque, reading)
            elif rows:
                continue
            bodies = ("winding_temperature", "housing_temperature")
            rows.append({"time": sim.time} | {name: sim.read(name)[0] for name in bodies} | reading)
        table = pd.DataFrame(rows)
        summary = {name: table[name].max() for name in bodies}
        return self._result("Thermal rise", table, summary, results.draw_heating)

    @functools.cached_property
    def _top_speed(self) -> float:
        trip = self._drive.protection.over_speed
        if self._part == "gear":
            return trip or Dynamometer(self._whole).no_load_speed()
        return min(self.no_load_speed(), 0.98 * trip if trip else math.inf)

    def _efficiency(self, speed: float, torque: float) -> dict[str, Any]:
        reading = LoadMachine(self._drive, speed).deliver(torque)
        given = reading["motor_power" if self._part == "gear" else "bus_power"]
        taken = reading["output_power"]
        efficiency = taken / given if taken > 0 else given / taken if given < 0 else 0.0
        reached = abs(reading["torque"] - torque) <= 0.01 * abs(torque) + 1e-4 * self._peak_torque
        point = {"speed": speed, "torque": torque, "efficiency": efficiency if reached else np.nan}
        return point | {name: value for name, value in reading.items() if name != "torque"}

    def _gains(
        self, frequency: float, amplitude: float, speed: float, inertia: float
    ) -> list[complex]:
        drive = parts.changed(self._drive, {"protection.enabled": False})
        sim = shaft(drive, inertia, {"start_velocity": speed, "control_rate": TICK_RATE})
        settling = max(16 * ringing_period(drive), 1 / frequency, 0.05)
        bias = self._peak_torque / 2 if drive.effects.backlash and drive.gear.backlash else 0
        sim.controller = Impedance(0, 0, inertia_feedforward=1, gravity=False, torque=bias)
        sim.push(torque=-bias)
        # The law's inertia term turns the target's sine into a sine in torque, tick by tick.
        reach = amplitude / (2 * math.pi * frequency) ** 2
        sim.target = Sine(amplitude=reach, frequency=frequency, fade_in=settling / 2)
        sim.run(settling, log_rate=0)
        pairs = (("gear_torque", "torque_command"), ("current_q", "current_q_ref"))
        cycles = max(2, math.ceil(frequency * settling / 2))
        log = sim.run(cycles / frequency, TICK_RATE, [name for pair in pairs for name in pair])
        time, rate = log["time"], 2 * math.pi * frequency
        # A command is logged at the end of the tick in which it was formed.
        return [
            phasor(time, log[answer][:, 0], rate)
            / phasor(time - 1 / TICK_RATE, log[command][:, 0], rate)
            for answer, command in pairs
        ]

    def _result(
        self, test: str, table: pd.DataFrame, summary: dict[str, Any], draw: Any
    ) -> DynamometerResult:
        part = "" if self._part == "drive" else f" of the {self._part} alone"
        title = f"{test}{part}: {self._whole.description}".rstrip(": ")
        return DynamometerResult(title, table, {k: float(v) for k, v in summary.items()}, draw)


def _numbers(name: str, values: Numbers) -> np.ndarray:
    try:
        numbers = np.atleast_1d(np.asarray(values, dtype=float))
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if numbers.ndim != 1 or numbers.size == 0 or not np.isfinite(numbers).all():
        raise InputError(f"{name} = {values!r}: must be one or more finite numbers")
    return numbers


def _positive(name: str, value: float) -> float:
    if not 0 < value < math.inf:
        raise InputError(f"{name} = {value!r}: must be a finite number above zero")
    return value


def _loop_figures(table: pd.DataFrame) -> dict[str, float]:
    first, falling, rising = (rows for _, rows in table.groupby("branch", sort=False))
    above = np.interp(0, -falling["torque"], falling["twist"])
    below = np.interp(0, rising["torque"], rising["twist"])
    loop = pd.concat([first.tail(1), falling, rising])
    return {
        "twist": first["twist"].iloc[-1],
        "loop_width": float(above - below),
        "loop_energy": float(np.trapezoid(loop["torque"], loop["twist"])),
    }


def _lagging_phase(gain: np.ndarray) -> np.ndarray:
    """Unwrapped so that a sharp resonance between two frequencies counts as a lag."""
    steps = (np.angle(gain[1:] / gain[:-1]) - math.pi / 2) % (-2 * math.pi) + math.pi / 2
    return np.asarray(np.angle(gain[0]) + np.concatenate([[0], np.cumsum(steps)]))
