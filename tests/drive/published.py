"""Published figures, and the measurements that answer them. Sources: docs/validation.md."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.optimize import brentq

import drivetwin as dt
from drivetwin.dynamometer.bench import phasor

from .rig import RPM, held, record, steady

# Size: the knees T1 and T2 in Nm, and K1 to K3 in kNm/rad.
STIFFNESS = {
    14: ((2.0, 6.9), (4.7, 6.1, 7.1)),
    17: ((3.9, 12), (10, 14, 16)),
    20: ((7.0, 25), (16, 25, 29)),
    25: ((14, 48), (31, 50, 57)),
    32: ((29, 108), (67, 110, 120)),
}
RATED_TORQUE = {14: 7.8, 17: 24, 20: 40, 25: 67, 32: 137}
BACKDRIVING_TORQUE = {14: 2.21, 17: 3.06, 20: 3.89, 25: 7.26}
INPUT_RPM = np.array([500, 1000, 2000, 3500])
EFFICIENCY = {  # deg C: at those speeds, under rated torque
    0: (0.72, 0.65, 0.56, 0.47),
    20: (0.81, 0.77, 0.72, 0.66),
    40: (0.84, 0.83, 0.79, 0.76),
}
NO_LOAD_RPM = {"ILM70x18": ("harmonic_25", 2110), "ILM115x25": ("harmonic_32", 1400)}


def catalogue_twist(size, torque):
    (first, second), stiffness = STIFFNESS[size]
    parts = [np.clip(torque, low, high) - low for low, high in pairwise([0, first, second, np.inf])]
    return sum(part / (1e3 * k) for part, k in zip(parts, stiffness, strict=True))


def torsion(size):
    """The loop up to rated torque, and the first loading beside the catalogue's."""
    loop = dt.Dynamometer(f"harmonic_{size}", "gear").torsion(RATED_TORQUE[size]).table
    loading = loop[(loop["branch"] == "first loading") & (loop["torque"] > RATED_TORQUE[size] / 20)]
    return loop, loading.assign(catalogue=catalogue_twist(size, loading["torque"]))


def efficiency(size):
    tables = [
        dt.Dynamometer(f"harmonic_{size}", "gear", temperature)
        .efficiency_map(INPUT_RPM * RPM / 100, RATED_TORQUE[size])
        .table.assign(temperature=temperature, rpm=INPUT_RPM, catalogue=catalogue)
        for temperature, catalogue in EFFICIENCY.items()
    ]
    return pd.concat(tables)


def backdriving_torque(size):
    return dt.Dynamometer(f"harmonic_{size}", "gear", 20).backdriving_torque()


def no_load_rpm(motor):
    return dt.Dynamometer(NO_LOAD_RPM[motor][0], "motor").no_load_speed() / RPM


def servo_step():
    signals = record(dt.load("dc_servo"), 0.3)
    return signals["time"], signals["link_velocity"]


def servo_loop_gain(speed):
    """Output over error, from a sine of `speed` rad/s in the running loop's target."""
    sim = dt.load("dc_servo")
    sim.target = dt.Sine(amplitude=1 / speed, frequency=speed / (2 * np.pi))
    sim.run(0.5, log_rate=0)
    signals = record(sim, 6 * 2 * np.pi / speed)
    output, target = (
        phasor(signals["time"], signals[name], speed)
        for name in ("measured_velocity", "target_velocity")
    )
    return output / (target - output)


def servo_figures():
    time, speed = servo_step()
    crossover = brentq(lambda w: abs(servo_loop_gain(w)) - 1, 40, 100, xtol=1e-2)
    return {
        "overshoot": 100 * (speed.max() - 1),
        "rise_time": time[np.argmax(speed > 0.9)] - time[np.argmax(speed > 0.1)],
        "settling_time": time[np.abs(speed - 1) > 0.02][-1],
        "crossover": crossover,
        "phase_margin": 180 + np.degrees(np.angle(servo_loop_gain(crossover))),
    }


# The preset, the output speed, and the torque command.
INVERTER_POINTS = [
    ("direct_500w", 20, 1.5),
    ("direct_500w", 200, 1.5),
    ("harmonic_25", 1.0, 60),
    ("qdd_6", 20, 10),
]
OUT_OF_VOLTAGE = [("harmonic_25", 2.0, 100), ("qdd_6", 35, 17), ("harmonic_17", 7, 54)]
NEAR_NO_LOAD = ("harmonic_17", 7.5, 54)


def inverter_means(preset, speed, torque, open_loop):
    """Means under the averaged and the switched inverter, with every effect on. In open loop both
    get the voltage that the current loop settled at, so that no feedback hides a difference."""

    def means(kind, **command):
        drive = dt.Drive.load(preset, {"inverter.kind": kind, "current_loop.mtpa": False})
        signals = steady(held(drive, speed, **command), 0.15, 0.15)
        names = ("current_q", "motor_torque", "voltage_d", "voltage_q", "bus_current")
        return {name: signals[name] for name in names}

    command = {"torque": torque}
    if open_loop:
        settled = means("averaged", **command)
        command = {"voltage": settled["voltage_q"], "voltage_d": settled["voltage_d"]}
    return means("averaged", **command), means("switched", **command)


def inverter_difference(*point):
    averaged, switched = inverter_means(*point)
    names = ("current_q", "motor_torque", "voltage_q", "bus_current")
    return max(abs(switched[name] / averaged[name] - 1) for name in names)
