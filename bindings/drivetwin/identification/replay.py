"""Time series played back to the twin, whose answer is compared with what was measured."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy import ndimage

from .. import _core
from ..command import Command
from ..drive import Drive
from ..errors import InputError
from ..log import Log
from ..rig import Load
from ..simulation import Simulation
from .measured import FEWEST_SAMPLES, Measured, Resampled

MOST_COMMANDS = 2_000_000
ALL = slice(None)
SERVO_BANDWIDTH = 600  # rad/s, on the rotor alone

# Measured signals already hold what sensors, limits and the supply did, so the replay must not
# add that again. Ripple is left out, as its phase is unknown.
FAITHFUL = {
    "effects.noise": False,
    "effects.quantisation": False,
    "effects.sensor_offset": False,
    "effects.sensor_delay": False,
    "effects.cogging": False,
    "effects.transmission_error": False,
    "effects.dead_time": False,
    "effects.bus_sag": False,
    "effects.pwm_delay": False,
    "inverter.kind": "averaged",
    "protection.enabled": False,
    "limits.current": 1e6,
    "limits.torque": 1e7,
    "current_loop": {"bandwidth": 1e4, "kp": None, "ki": None, "filter_bandwidth": None},
    "firmware.velocity_estimator": "low_pass",
    "firmware.velocity_bandwidth": 1e6,
}
AMPLE_SUPPLY = {"supply.voltage": 1e4, "supply.brake_voltage": None, "effects.switch_loss": False}


@dataclass
class Trace:
    """One signal that a fit matches."""

    name: str
    unit: str
    axis: str
    x: np.ndarray
    measured: np.ndarray
    held_out: np.ndarray


class Replay(Protocol):
    traces: list[Trace]
    uses_load: bool
    cutoff: float  # Hz

    def run(self, drive: Drive, load: Load) -> list[np.ndarray]:
        """The twin's values for each trace."""


def changed(drive: Drive, settings: dict[str, Any]) -> Drive:
    copy = drive.copy()
    copy.set(settings)
    return copy


def servo_gains(inertia: float) -> tuple[float, float]:
    return inertia * SERVO_BANDWIDTH**2, 2 * inertia * SERVO_BANDWIDTH


def resist(simulation: Simulation, time: np.ndarray, torque: np.ndarray) -> None:
    """Load the link with a torque that the gear has to deliver."""
    samples = {"kind": "samples", "interpolation": "linear", "times": time}
    trajectory = samples | {"positions": -torque[:, None]}
    simulation.set("push.load", {"torque": 0, "trajectory": trajectory})


class _TimeSeries:
    uses_load = True

    def __init__(self, measured: Measured, cutoff: float | None, default_share: float) -> None:
        self.log = log = Resampled(measured)
        self.cutoff = default_share / log.period if cutoff is None else cutoff
        rates = (rate for rate in (1000, 2000, 5000, 10000) if rate * log.period > 0.95)
        self.rate = next(rates, _core.TICK_RATE)
        count = int(np.ceil(log.time[-1] * self.rate))
        if count > MOST_COMMANDS:
            raise InputError(
                f"{measured.label} spans {log.time[-1]:g} s, and at most "
                f"{MOST_COMMANDS / self.rate:g} s can be fitted. Is its time in seconds?"
            )
        self.command_time = np.arange(count + 1) / self.rate
        self.traces: list[Trace] = []

    def _add_trace(
        self, name: str, unit: str, values: np.ndarray, shown: np.ndarray | slice = ALL
    ) -> None:
        """Three of eleven stretches are left out: a count that few periodic tests share."""
        time = self.log.time[shown]
        held_out = np.isin(np.arange(len(time)) * 11 // len(time), (2, 5, 9))
        filtered = self.log.low_pass(values, self.cutoff)[shown]
        self.traces.append(Trace(name, unit, "time (s)", time, filtered, held_out))

    def _play(
        self, simulation: Simulation, commands: list[Command], channels: list[str]
    ) -> tuple[Log, np.ndarray]:
        """The log, and the mean q current over the period before each command."""
        currents = []

        def next_command(m: _core.Measurement) -> Command:
            currents.append(m.mean_current_q[0])
            return commands[len(currents) - 1]

        simulation.controller = next_command
        return simulation.run(self.command_time[-1], self.rate, channels), np.array(currents)

    def _as_measured(self, time: np.ndarray, values: np.ndarray) -> np.ndarray:
        return self.log.low_pass(np.interp(self.log.time, time, values), self.cutoff)


class MotionReplay(_TimeSeries):
    """A stiff servo makes the twin's rotor follow the measured angle, with the measured torque
    fed forward. With the right parameters the servo has nothing to add, at any frequency.

    Where the link's torque or motion was measured, that is what loads the twin's gear. A free link
    would ring and rattle out of step with the real one, and mislead the fit.
    """

    def __init__(
        self,
        measured: Measured,
        cutoff: float | None,
        drive: Drive,
        load: Load | None,
        fits_gear: bool,
    ) -> None:
        """`drive` and `load` are first guesses. Without a load, link_torque is used."""
        super().__init__(measured, cutoff, 0.05)
        log = self.log
        self.uses_load = load is not None
        self.link_is_free = load is not None and "link_position" not in measured
        self.fits_gear = fits_gear
        self.first_inertia = drive.reflected_inertia
        if load and self.link_is_free and not fits_gear and cutoff is None:
            ringing = np.sqrt(np.min(drive.gear.stiffness) / load.inertia) / (2 * np.pi)
            self.cutoff = min(self.cutoff, ringing / 4)
        self.by_current = "torque" not in measured and "current_q" in measured
        name, unit = ("current_q", "A") if self.by_current else ("torque", "Nm")
        self._add_trace(name, unit, log[name])
        self.link_position = log.low_pass(log.get("link_position"), 2 * self.cutoff)
        self.link_torque = log.low_pass(log.get("link_torque"), 3 * self.cutoff)
        self.flank = self._flanks(self._torque_for(load) if load else self.link_torque)
        self.has_twist = "link_position" in measured and self.flank.any()
        if self.has_twist:
            twist = log["position"] - log["link_position"]
            self._add_trace("twist", "rad", twist, self.flank != 0)
            self.traces[-1].measured -= self.traces[-1].measured.mean()  # the zeros differ

        position = log.low_pass(log.angle(), 3 * self.cutoff)
        # A command lasts for a period, so its rates are those of that period's middle.
        middles = self.command_time + 0.5 / self.rate
        self.position = np.interp(self.command_time, log.time, position)
        self.velocity = np.interp(middles, log.time, log.speed(3 * self.cutoff))
        self.effort = np.interp(middles, log.time, log.low_pass(log[name], 3 * self.cutoff))

    def _torque_for(self, load: Load, damping: float = 0) -> np.ndarray:
        velocity = self.log.rate_of(self.link_position)
        acceleration = np.pad(np.diff(self.link_position, 2), 1, "edge") / self.log.period**2
        return load.torque(self.link_position, acceleration) + damping * velocity

    def _flanks(self, torque: np.ndarray) -> np.ndarray:
        """The side of the play that carries the load. Zero where the link may be anywhere in it."""
        torque = self.log.low_pass(torque, self.cutoff)
        width = max(round(1 / (self.cutoff * self.log.period)), 1)
        least = ndimage.minimum_filter1d(np.abs(torque), width)
        engaged = least > 0.1 * np.percentile(np.abs(torque), 95)
        return np.asarray(np.sign(torque) * engaged * (engaged.sum() >= FEWEST_SAMPLES))

    def _simulation(self, drive: Drive, load: Load) -> Simulation:
        settings = FAITHFUL | AMPLE_SUPPLY | {"current_loop.mtpa": False}
        options = {
            "control_rate": self.rate,
            "start_position": self.position[0],
            "start_velocity": self.velocity[0],
        }
        if self.link_is_free:
            rattle = {} if self.fits_gear else {"gear.backlash": 0}
            return load.simulation(changed(drive, settings | rattle), **options)
        torque = self._torque_for(load, drive.link.damping) if self.uses_load else self.link_torque
        drive = changed(drive, settings | {"gear.backlash": 0, "link.damping": 0})
        simulation = Load(1e-4 * drive.reflected_inertia).simulation(drive, **options)
        resist(simulation, self.log.time, torque)
        return simulation

    def run(self, drive: Drive, load: Load) -> list[np.ndarray]:
        simulation = self._simulation(drive, load)
        per_amp = drive.torque_constant * drive.gear.ratio
        # Gains that followed the trial would reward a light rotor with a lenient servo.
        inertia = drive.reflected_inertia
        gains = servo_gains(min(max(self.first_inertia, inertia / 2), 4 * inertia))
        torque = self.effort * (per_amp if self.by_current else 1)
        rows = np.column_stack([self.position, self.velocity, torque]).tolist()
        commands = [Command(q, v, *gains, forward) for q, v, forward in rows]
        log, effort = self._play(simulation, commands, ["flux_estimate", "gear_twist"])
        if not self.by_current:  # as the firmware would report it
            effort *= per_amp * log["flux_estimate"][: len(effort), 0] / drive.motor.flux_linkage
        answers = [self._as_measured(self.command_time[: len(effort)] - 0.5 / self.rate, effort)]
        if self.has_twist:
            twist = self._as_measured(log["time"], log["gear_twist"][:, 0])
            play = drive.gear.backlash * drive.effects.backlash
            twist = (twist + self.flank * play / 2)[self.flank != 0]
            answers.append(twist - twist.mean())
        return answers


class VoltageReplay(_TimeSeries):
    """The twin's motor gets the measured voltages. Each acted in the interval before its row."""

    def __init__(self, measured: Measured, cutoff: float | None) -> None:
        super().__init__(measured, cutoff, 0.1)
        log = self.log
        self.channels = ["current_q"] + ["current_d"] * ("current_d" in measured)
        for name in self.channels:
            self._add_trace(name, "A", log[name])
        self.turns = "position" in measured or "velocity" in measured
        self.start: dict[str, Any] = {"start_position": log.get("position")[0]}
        if self.turns:
            self._add_trace("velocity", "rad/s", log.speed(self.cutoff / 2))
            self.start["start_velocity"] = self.traces[-1].measured[0]
        edges = np.append(self.command_time, self.command_time[-1] + 1 / self.rate)

        def means(name: str) -> list[float]:
            area = np.interp(edges, log.time, np.cumsum(log.get(name)) * log.period)
            return list(np.diff(area) * self.rate)

        voltages = zip(means("voltage_q"), means("voltage_d"), strict=True)
        self.commands = [Command(voltage=q, voltage_d=d) for q, d in voltages]

    def run(self, drive: Drive, load: Load) -> list[np.ndarray]:
        drive = changed(drive, FAITHFUL | AMPLE_SUPPLY)
        simulation = load.simulation(drive, control_rate=self.rate, **self.start)
        log, _ = self._play(simulation, self.commands, [*self.channels, "rotor_velocity"])
        answers = [self._as_measured(log["time"], log[name][:, 0]) for name in self.channels]
        if self.turns:
            speed = log["rotor_velocity"][:, 0] / drive.gear.ratio
            speed = self._as_measured(log["time"] - 0.5 / _core.TICK_RATE, speed)
            answers.append(self.log.low_pass(speed, self.cutoff / 2))
        return answers
