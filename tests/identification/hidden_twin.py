"""Noisy bench logs of a drive whose parameters the procedures are not told."""

import functools

import numpy as np
import pandas as pd

import drivetwin as dt
from drivetwin.rig import Load

HIDDEN = {
    "motor.resistance": 0.41,
    "motor.inductance_d": 590e-6,
    "motor.inductance_q": 880e-6,
    "motor.flux_linkage": 10.9e-3,
    "motor.inertia": 4.4e-5,
    "gear.stiffness": 21e3,
    "gear.damping": 9.0,
    "gear.backlash": 8e-4,
    "friction.coulomb": 4.1,
    "friction.viscous": 2.3,
}
# All else is as in the preset, with its noise, cogging, dead time and transmission error.
KNOWN = {"gear.stiffness": 16e3, "gear.hysteresis": 0, "protection.enabled": False}
SENSORS = {
    "position": "measured_position",
    "link_position": "measured_link_position",
    "torque": "applied_torque",
    "link_torque": "measured_torque",
}
FLYWHEEL = 1.5  # kg m2


def nominal():
    return dt.Drive.load("harmonic_20", KNOWN)


def truth():
    return dt.Drive.load("harmonic_20", KNOWN | HIDDEN)


def record(sim, duration, channels, rate=1000, **noise):
    log = sim.run(duration, rate, list(channels.values()))
    table = pd.DataFrame({"time": log["time"]} | {k: log[c][:, 0] for k, c in channels.items()})
    random = np.random.default_rng(sim.get("seed"))
    for name, size in noise.items():
        table[name] += random.normal(0, size, len(table))
    return table


def follow(load, target, duration, seed):
    sim = load.simulation(truth(), seed=seed, control_rate=10000)
    sim.controller = dt.Impedance()
    sim.target = target
    return record(sim, duration, SENSORS, torque=0.2, link_torque=0.1)


@functools.cache
def voltage_steps(seed=0):
    sim = Load(1e-5).simulation(truth(), seed=seed)
    volts = [(0, 0), (3, 0), (6, 0), (2, 2), (-3, 0), (-6, -2), (-2, 0), (4, 1), (0, 3), (0, -2)]
    steps = [dt.Command(voltage=q, voltage_d=d) for q, d in volts]
    sim.controller = lambda m: steps[int(m.time / 0.02)]
    names = ("voltage_d", "voltage_q", "current_d", "current_q")
    channels = {"position": "measured_position"} | {name: name for name in names}
    noise = dict.fromkeys(names[:2], 0.02) | dict.fromkeys(names[2:], 0.05)
    return record(sim, 0.199, channels, 20000, **noise)


@functools.cache
def chirp(seed=0):
    """The weight of a level arm keeps the play closed."""
    sweep = dt.Chirp(amplitude=1.5e-3, start_frequency=5, end_frequency=40, duration=4)
    return follow(Load(FLYWHEEL, 25, -np.pi / 2), sweep, 4, seed)


@functools.cache
def slow_reversal(seed=0):
    return follow(Load(0.05, 30), dt.Sine(amplitude=0.5, frequency=0.25, fade_in=1), 8, seed)


@functools.cache
def speed_sweep(seed=0):
    return follow(Load(0.05), dt.Sine(amplitude=1.0, frequency=0.25, fade_in=1), 8, seed)


@functools.cache
def shaken_pendulum(seed=0):
    time = np.arange(0, 4, 0.01)
    angle = (0.6 * np.sin(2 * time) + 0.04 * np.sin(13 * time)) * np.sin(
        np.minimum(time, np.pi / 2)
    ) ** 2
    return follow(Load(FLYWHEEL, 20), dt.Samples(times=time, positions=angle[:, None]), 3.9, seed)
