"""One joint on a test rig: a flywheel or a pendulum."""

import math
from typing import Any, NamedTuple

import mujoco
import numpy as np

from .drive import Drive
from .errors import InputError
from .simulation import Simulation


class Load(NamedTuple):
    """What the joint carries. It takes `gravity_torque * sin(position - rest_angle)` to hold."""

    inertia: float  # kg m2, about the joint
    gravity_torque: float = 0  # Nm
    rest_angle: float = 0  # rad

    def torque(self, position: np.ndarray, acceleration: np.ndarray) -> np.ndarray:
        weight = self.gravity_torque * np.sin(position - self.rest_angle)
        return np.asarray(self.inertia * acceleration + weight)

    def mjcf(self, joint: str = "", rest: str = "") -> str:
        """`joint` adds attributes to the hinge, and `rest` further sections."""
        if not (self.inertia > 0 and all(map(math.isfinite, self))):
            raise InputError(f"{self}: must be finite, with an inertia above zero")
        # Half the inertia is a mass of 1 kg on an arm; gravity is chosen to give the torque.
        own = self.inertia / 2
        arm = math.sqrt(own)
        weight = self.gravity_torque / arm
        gravity = f"{weight * math.sin(self.rest_angle)} 0 {-weight * math.cos(self.rest_angle)}"
        return f"""<mujoco>
  <option timestep="0.001" integrator="implicitfast" gravity="{gravity}"/>
  <worldbody><body>
    <joint name="joint" axis="0 -1 0" {joint}/>
    <inertial pos="0 0 {-arm}" mass="1" diaginertia="{own} {own} {own}"/>
  </body></worldbody>{rest}
</mujoco>"""

    def simulation(self, drive: Drive, **options: Any) -> Simulation:
        return Simulation(mujoco.MjModel.from_xml_string(self.mjcf()), drive, **options)
