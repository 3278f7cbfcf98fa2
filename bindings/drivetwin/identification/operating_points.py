"""Steady points from a dynamometer, which the twin runs through in their recorded order."""

import numpy as np

from ..drive import Drive
from ..errors import InputError
from ..rig import Load
from .measured import Measured
from .replay import FAITHFUL, Trace, changed, resist, servo_gains

MOST_POINTS = 20_000
RATE = 1000  # Hz, of the twin's controller and log
DWELL = 20  # samples for which the twin stays at a point; the servo settles in half of them


class PointReplay:
    """Predicts the input power from speed and shaft torque.

    Time runs faster in the twin, and its heat capacities are smaller by the same factor, so the
    motor warms up as it did on the bench.
    """

    uses_load = False
    cutoff = np.inf

    def __init__(self, measured: Measured) -> None:
        by_bus = "power" not in measured
        power = measured["bus_voltage"] * measured["bus_current"] if by_bus else measured["power"]
        flag = measured["steady"] != 0 if "steady" in measured else np.ones(len(power), bool)
        starts = np.arange(len(power))
        if "steady" in measured:
            starts = np.flatnonzero(np.diff(flag, prepend=~flag[0]))
        self.steady = flag[starts]
        if not 6 <= self.steady.sum() <= MOST_POINTS:
            raise InputError(
                f"{measured.label} has {self.steady.sum()} operating points, and 6 to "
                f"{MOST_POINTS} can be fitted. The signal 'steady' groups rows into points"
            )

        def means(values: np.ndarray) -> np.ndarray:
            return np.asarray(np.add.reduceat(values, starts) / np.diff(starts, append=len(power)))

        self.speed = means(measured["velocity"])
        self.torque = means(measured["link_torque" if "link_torque" in measured else "torque"])
        if not (self.speed.any() and self.torque.any()):
            raise InputError(f"{measured.label}: the shaft must turn and carry torque")
        self.voltage = float(measured["bus_voltage"].mean()) if "bus_voltage" in measured else None
        self._plan_time(measured, starts)
        number = np.arange(self.steady.sum())
        points = means(power)[self.steady]
        self.traces = [Trace("power", "W", "operating point", number, points, number % 2 == 1)]

    def _plan_time(self, measured: Measured, starts: np.ndarray) -> None:
        self.speed_up: float | None = None
        samples = np.where(self.steady, DWELL, 1)
        if "time" in measured:
            time = measured["time"]
            durations = np.diff(time[starts], append=2 * time[-1] - time[-2])
            self.speed_up = float(np.median(durations[self.steady])) * RATE / DWELL
            scaled = np.round(durations / self.speed_up * RATE).astype(int)
            samples = np.clip(scaled, samples, 100 * DWELL)
        self.samples = samples
        self.ends = np.cumsum(samples)[self.steady]

    def run(self, drive: Drive, load: Load) -> list[np.ndarray]:
        drive = changed(drive, FAITHFUL | self._steady_settings(drive))
        simulation = Load(0.1 * drive.reflected_inertia).simulation(
            drive, start_velocity=self.speed[0]
        )
        speed = np.repeat(self.speed, self.samples)
        time = np.arange(len(speed) + 1) / RATE
        angle = np.append(0, np.cumsum(speed) / RATE)
        stiffness, damping = servo_gains(drive.reflected_inertia)
        simulation.set(
            {
                "controller": {"kind": "impedance", "stiffness": stiffness, "damping": damping},
                "target": {"kind": "samples", "interpolation": "linear"},
                "target.times": time,
                "target.positions": angle[:, None],
            }
        )
        resist(simulation, time[1:], np.repeat(self.torque, self.samples))
        log = simulation.run(time[-1], RATE, ["bus_current"])
        power = log["bus_current"][:, 0] * drive.supply.voltage
        return [power[self.ends[:, None] - np.arange(2, 6)].mean(axis=1)]

    def _steady_settings(self, drive: Drive) -> dict[str, float | bool | None]:
        """Inertia and stiffness take no power, so they are chosen to settle quickly."""
        inertia = 2e-3 * np.abs(self.torque).max() / np.abs(self.speed).max()
        # Every measured point was reached, so a trial's voltage limit must not stand in the way.
        spare = 1 if drive.current_loop.field_weakening else 4
        settings: dict[str, float | bool | None] = {
            "motor.inertia": max(inertia / drive.gear.ratio**2, 1e-10),
            "gear.input_inertia": 0,
            "gear.stiffness": min(inertia * 1e7, 1e9),
            "gear.damping": min(inertia * 2e3, 1e5),
            "effects.backlash": False,
            "effects.hysteresis": False,
            "supply.voltage": spare * (self.voltage or drive.supply.voltage),
            "supply.brake_voltage": None,
            "inverter.switching_time": drive.inverter.switching_time / spare,
        }
        if self.speed_up is None:
            return settings | {"effects.heating": False}
        for key in ("thermal.winding_capacity", "thermal.housing_capacity"):
            settings[key] = max(drive.get(key) / self.speed_up, drive.declarations()[key].min)
        return settings
