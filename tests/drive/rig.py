"""Short ways to put one drive on a bench."""

import mujoco
import numpy as np

import drivetwin as dt
from drivetwin.dynamometer.bench import FLYWHEEL, hann_weights, shaft

TICK = 50e-6
RPM = np.pi / 30
EFFECTS = list(dt.Drive().effects.settings())
HARMONIC = [f"harmonic_{size}" for size in (14, 17, 20, 25, 32)]
PRESETS = [*HARMONIC, "direct_500w", "qdd_6", "dc_servo", "sea"]
# The rotor stands still, or keeps its starting speed, whatever the torque.
HEAVY_ROTOR = {"motor.inertia": 1e3}


def only(preset, *effects, settings=None):
    """The preset with just these effects on."""
    switches = {f"effects.{name}": name in effects for name in EFFECTS}
    return dt.Drive.load(preset, switches | (settings or {}))


def commanded(sim, **fields):
    command = dt.Command(**fields)
    sim.controller = lambda m: command
    return sim


def free(drive, inertia, settings=None, **command):
    """On a balanced load, under a constant command."""
    return commanded(shaft(drive, inertia, {"handover_time": 0} | (settings or {})), **command)


def held(drive, speed=0.0, **command):
    """With the output kept at one speed, under a constant command."""
    return free(drive, FLYWHEEL, {"start_velocity": speed}, **command)


def pendulum(drive, mass, length, settings=None):
    """A point mass that is level at zero; positive lifts it."""
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco><worldbody><body name="arm">
          <joint name="shaft" axis="0 -1 0"/>
          <inertial pos="{length} 0 0" mass="{mass}" diaginertia="1e-9 1e-9 1e-9"/>
        </body></worldbody></mujoco>""")
    return dt.Simulation(model, drive, settings)


def record(sim, duration, rate=20000):
    """Every channel of the first joint, as flat arrays."""
    names = [name for name, channel in dt.CHANNELS.items() if channel.shape == "joints"]
    log = sim.run(duration, rate, names)
    return {"time": log["time"]} | {name: log[name][:, 0] for name in names}


def steady(sim, settle=0.1, window=0.05):
    """The mean of every channel, after waiting."""
    sim.run(settle, log_rate=0)
    signals = record(sim, window)
    weights = hann_weights(len(signals["time"]))
    return {name: weights @ values for name, values in signals.items()}


def statuses(log):
    return {name for _, name in log.status_times}
