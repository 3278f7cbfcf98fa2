"""The nearest thing to a drive that plain MuJoCo can simulate."""

import math
import os
from dataclasses import dataclass
from xml.sax.saxutils import quoteattr

import mujoco
import numpy as np
import pandas as pd
from scipy import optimize

from . import _core
from .drive import Drive
from .errors import InputError
from .rig import Load
from .settings import PathOrName

PERIOD = 1e-3  # s, of the test's control loop and of MuJoCo's step
DURATION = 2.0  # s
BANDWIDTH = 20  # rad/s, of the test's PD loop
FITTED_TONES = (0.5, 1.3, 2.9)  # Hz
TESTED_TONES = (0.7, 1.7, 2.3)  # Hz


@dataclass(frozen=True, repr=False)
class PlainActuator:
    """A `dcmotor` whose control is the joint torque, with the attributes of its joint.

    `errors` has the error of the link's angle against the twin, in rad, beside that of an ideal
    torque source and the size of the motion.
    """

    joint: dict[str, float]
    dcmotor: dict[str, str]
    errors: pd.DataFrame

    def xml(self, name: str = "drive") -> str:
        """An MJCF file to include, with a default class for joints and `dcmotor` actuators."""
        return (
            f"<mujoco>\n  <default>\n    <default class={quoteattr(name)}>\n"
            f"      <joint {_attributes(self.joint)}/>\n"
            f"      <dcmotor {_attributes(self.dcmotor)}/>\n"
            "    </default>\n  </default>\n</mujoco>\n"
        )

    def save(self, path: PathOrName, name: str = "drive") -> None:
        _core.write_atomically(os.fspath(path), self.xml(name))

    def __repr__(self) -> str:
        table = self.errors.to_string(float_format="{:.3g}".format)
        title = "Link angle against the twin, on a motion not used in the fit (rad):"
        return f"{self.xml()}\n{title}\n{table}"


def export_actuator(drive: Drive | PathOrName, load: Load | None = None) -> PlainActuator:
    """Fit the friction loss to the twin under `load`, and measure the error that is left.

    The default load is a pendulum that takes a fifth of the torque limit.
    """
    drive = Drive.load(drive) if isinstance(drive, str | os.PathLike) else drive
    if not isinstance(load, Load | None):
        raise InputError(f"load = {load!r}: must be a dt.Load(inertia, gravity_torque)")
    weight = 0.2 * drive.limits.torque
    load = load or Load(0.03 * weight, weight)
    dcmotor = _dcmotor(drive)
    fitted, tested = (_Test(drive, load, tones) for tones in (FITTED_TONES, TESTED_TONES))
    viscous = _viscous(drive)

    def joint(friction: float) -> dict[str, float]:
        return {"armature": drive.reflected_inertia, "frictionloss": friction, "damping": viscous}

    def cost(friction: float) -> float:
        return float(np.square(fitted.misses(joint(friction), "dcmotor", dcmotor)).sum())

    most = 0.5 * drive.limits.torque
    found = optimize.minimize_scalar(cost, bounds=(0, most), options={"xatol": 1e-4 * most})
    best = joint(min(0.0, float(found.x), key=cost))
    rows = {
        "this actuator": tested.misses(best, "dcmotor", dcmotor),
        "ideal torque source": tested.misses({}, "motor", {}),
        "the motion itself": tested.twin - tested.centre,
    }
    errors = {name: [math.sqrt(np.mean(row**2)), np.abs(row).max()] for name, row in rows.items()}
    return PlainActuator(best, dcmotor, pd.DataFrame(errors, index=["rms", "largest"]).T)


def _viscous(drive: Drive) -> float:
    iron = drive.effects.iron_loss * drive.motor.iron_viscous * drive.gear.ratio**2
    return drive.effects.friction * drive.friction.viscous + iron + drive.link.damping


def _dcmotor(drive: Drive) -> dict[str, str]:
    """At the joint. The DC motor with the same torque, copper loss and no-load speed."""
    scale = math.sqrt(1.5) if drive.motor.kind == "pmsm" else 1
    ceiling = drive.supply.voltage / (math.sqrt(3) if drive.motor.kind == "pmsm" else 1)
    per_amp = drive.torque_constant * drive.gear.ratio
    return {
        "input": "ff",
        "motorconst": f"{per_amp / scale:.6g}",
        "resistance": f"{drive.motor.resistance + drive.inverter.on_resistance:.6g}",
        "saturation": f"{min(drive.limits.torque, per_amp * drive.limits.current):.6g} 0 0",
        "controller": f"0 0 0 0 0 {ceiling * scale:.6g}",
    }


def _attributes(values: dict[str, float] | dict[str, str]) -> str:
    texts = {key: v if isinstance(v, str) else f"{v:.6g}" for key, v in values.items()}
    return " ".join(f'{key}="{text}"' for key, text in texts.items())


class _Test:
    """A PD loop follows three sines, as a policy's would, at up to half the torque and speed."""

    def __init__(self, drive: Drive, load: Load, tones: tuple[float, ...]) -> None:
        self.load = load
        self.centre = load.rest_angle + math.pi / 4  # so that the gear carries some of the weight
        inertia = load.inertia + drive.reflected_inertia
        self.stiffness, self.damping = inertia * BANDWIDTH**2, inertia * BANDWIDTH
        speeds = math.tau * np.array(tones)
        top_speed = drive.supply.voltage / (drive.torque_constant * drive.gear.ratio)
        # Each tone has the same peak speed.
        each = min(0.5 * drive.limits.torque / (inertia * speeds.sum()), top_speed / 8, 2.0)
        time = np.arange(round(DURATION / PERIOD)) * PERIOD
        wave = np.sin(np.outer(time, speeds)) @ (each / speeds) * np.minimum(time / 0.3, 1)
        self.targets = (self.centre + wave).tolist()
        self.weights = load.torque(self.centre + wave, 0 * wave).tolist()
        simulation = load.simulation(drive, start_position=self.centre)
        simulation.controller = lambda m: self.torque(
            round(m.time / PERIOD), m.measured_position[0], m.measured_velocity[0]
        )
        self.twin = simulation.run(DURATION, channels=["link_position"])["link_position"][:, 0]

    def torque(self, step: int, position: float, velocity: float) -> float:
        spring = self.stiffness * (self.targets[step] - position)
        return float(self.weights[step] + spring - self.damping * velocity)

    def misses(self, joint: dict[str, float], tag: str, actuator: dict[str, str]) -> np.ndarray:
        section = f'<actuator><{tag} joint="joint" {_attributes(actuator)}/></actuator>'
        model = mujoco.MjModel.from_xml_string(self.load.mjcf(_attributes(joint), section))
        data = mujoco.MjData(model)
        position, velocity, control = data.qpos, data.qvel, data.ctrl
        position[0] = self.centre
        angles = np.empty(len(self.twin))
        for step in range(len(angles)):
            control[0] = self.torque(step, position[0], velocity[0])
            mujoco.mj_step(model, data)
            angles[step] = position[0]
        return np.asarray(angles - self.twin)
