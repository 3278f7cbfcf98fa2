"""Robots and measurements that the controllers' tests share."""

import mujoco
import numpy as np

import drivetwin as dt

IDEAL = {"drive.*.ideal": True}
START = np.array([0.3, -0.9])
LAWS = {
    "pid": dt.PID,
    "cascade": lambda: dt.PID(form="cascade"),
    "impedance": dt.Impedance,
    "precise": lambda: dt.StiffnessControl("precise"),
    "soft": lambda: dt.StiffnessControl("soft"),
    "adaptive": lambda: dt.StiffnessControl("adaptive"),
    "admittance": dt.Admittance,
    "cartesian": dt.CartesianImpedance,
}


def arm(controller, settings=None):
    sim = dt.load("two_link", settings)
    sim.controller = controller
    return sim


def rod_arm(drive, length, mass, joints=2, settings=None, axes=("0 -1 0",)):
    """A chain of equal rods."""
    inertia = mass * length**2 / 12
    inner = f'<site name="tip" pos="{length} 0 0"/>'
    for j in reversed(range(joints)):
        inner = f"""<body pos="{length if j else 0} 0 0">
            <joint name="j{j}" axis="{axes[j % len(axes)]}"/>
            <inertial pos="{length / 2} 0 0" mass="{mass}" diaginertia="{f"{inertia} " * 3}"/>
            {inner}</body>"""
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{inner}</worldbody></mujoco>")
    start = {"start_position": np.resize(START, joints), "tip": "tip"}
    return dt.Simulation(model, drive, start | (settings or {}))


def flywheel(controller, settings=None):
    """The stiffness rig without its loads, at the usual control rate."""
    unloaded = {"push.load.torque": 0, "push.step.torque": 0, "control_rate": 1000}
    sim = dt.load("stiffness_rig", {"controller": "pid"} | unloaded | (settings or {}))
    sim.controller = controller
    return sim


def shift_under(sim, channel, settle=2.5, **push):
    """How far a channel moves under a push that begins just after now."""
    before = sim.read(channel)
    sim.push(start=sim.time + 0.01, duration=settle + 0.01, **push)
    return sim.run(settle + 0.01)[channel][-100:].mean(axis=0) - before


def error_of(log):
    return log["link_position"] - log["target_position"]


def rms(values):
    return np.sqrt(np.mean(np.square(values)))
