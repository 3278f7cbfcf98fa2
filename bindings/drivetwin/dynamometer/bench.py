"""One drive on one shaft: the simulations that the dynamometer's tests run on."""

import math
import warnings
from typing import Any

import mujoco
import numpy as np

from .._core import STATUS_IS_FAULT, Measurement
from ..drive import Drive
from ..errors import DriveFaultWarning
from ..log import Log
from ..settings import Settings
from ..simulation import Simulation

TICK_RATE = 20000  # Hz
FLYWHEEL = 1e12  # kg m2: no drive changes its speed

_CHANNELS = [
    *("link_velocity", "gear_torque", "rotor_velocity", "motor_torque"),
    *("current_d", "current_q", "bus_voltage", "bus_current", "status"),
]


def shaft(drive: Drive, inertia: float, settings: Settings | None = None) -> Simulation:
    """The drive on a joint named "shaft", with a balanced load of `inertia` kg m2."""
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco><worldbody><body name="load">
          <joint name="shaft" axis="0 0 1"/>
          <inertial pos="0 0 0" mass="1" diaginertia="{inertia} {inertia} {inertia}"/>
        </body></worldbody></mujoco>""")
    return Simulation(model, drive, settings)


def run_quietly(
    sim: Simulation, duration: float, log_rate: float = 0, channels: list[str] | None = None
) -> Log:
    """On a test bench a trip is a result, which the tables report, and no surprise."""
    with warnings.catch_warnings(action="ignore", category=DriveFaultWarning):
        return sim.run(duration, log_rate, channels)


def status_names(log: Log) -> str:
    """The limits and faults that were active for a good part of the log."""
    return ", ".join(name for name in STATUS_IS_FAULT if log.active(name).mean() > 0.2)


def least_stiffness(drive: Drive) -> float:
    return float(np.min(drive.gear.stiffness))


def ringing_period(drive: Drive) -> float:
    """Of the rotor on the gear's spring, with the output held. s"""
    return 2 * math.pi * math.sqrt(drive.reflected_inertia / least_stiffness(drive))


def hann_weights(count: int) -> np.ndarray:
    """A mean under these is blind to ripple that has a few periods within the window."""
    weights = np.hanning(count + 2)[1:-1]
    return np.asarray(weights / weights.sum())


def phasor(time: np.ndarray, values: np.ndarray, speed: float) -> complex:
    """The complex amplitude at `speed` rad/s."""
    weights = hann_weights(len(time))
    return complex(2 * (weights * np.exp(-1j * speed * time)) @ (values - weights @ values))


class TorqueRamp:
    """A controller that moves its torque smoothly, so that the gear does not ring."""

    def __init__(self, duration: float) -> None:
        self.duration = duration
        self.goal = self._origin = self._start = 0.0

    def aim(self, torque: float, time: float) -> None:
        self._origin, self.goal, self._start = self.goal, torque, time

    def __call__(self, m: Measurement) -> float:
        share = min((m.time - self._start) / self.duration, 1.0)
        return self._origin + (self.goal - self._origin) * share * share * (3 - 2 * share)


class LoadMachine:
    """Holds the drive's output at one speed, and reads the instruments."""

    def __init__(self, drive: Drive, speed: float) -> None:
        self.sim = shaft(drive, FLYWHEEL, {"start_velocity": speed})
        self.window = max(4 * ringing_period(drive), 0.08)
        self.sim.controller = self._ramp = TorqueRamp(self.window)
        self._most = 1.01 * drive.limits.torque  # enough for the drive to name its limit

    def command(self, torque: float) -> dict[str, Any]:
        """Ask the drive for `torque`, wait, and take means. That lasts 2.5 windows."""
        self._ramp.aim(float(np.clip(torque, -self._most, self._most)), self.sim.time)
        run_quietly(self.sim, 1.5 * self.window)
        log = run_quietly(self.sim, self.window, TICK_RATE, _CHANNELS)
        weights = hann_weights(len(log))

        def mean(*channels: str) -> float:
            return float(weights @ np.prod([log[name][:, 0] for name in channels], axis=0))

        return {
            "torque": mean("gear_torque"),
            "torque_command": self._ramp.goal,
            "motor_torque": mean("motor_torque"),
            "current_d": mean("current_d"),
            "current_q": mean("current_q"),
            "bus_power": mean("bus_voltage", "bus_current"),
            "motor_power": mean("motor_torque", "rotor_velocity"),
            "output_power": mean("gear_torque", "link_velocity"),
            "status": status_names(log),
        }

    def dwell(self, duration: float) -> None:
        """Go on under the same command, which need not be sent often."""
        self.sim.set("control_rate", 1)
        run_quietly(self.sim, duration)
        self.sim.set("control_rate", 1000)

    def correct(self, torque: float, last: dict[str, Any]) -> dict[str, Any]:
        """Add to the command what the last reading fell short of `torque`."""
        return self.command(self._ramp.goal + torque - last["torque"])

    def deliver(self, torque: float) -> dict[str, Any]:
        """Adjust the command until the output gives `torque`, or comes no closer to it."""
        reading = self.command(torque)
        for _ in range(20):
            shortfall = abs(torque - reading["torque"])
            if shortfall < 2e-3 * abs(torque) + 1e-5 * self._most:
                break
            last, reading = reading, self.correct(torque, reading)
            at_limit = reading["status"] or reading["torque_command"] == last["torque_command"]
            if at_limit and abs(torque - reading["torque"]) > 0.9 * shortfall:
                break
        return reading
