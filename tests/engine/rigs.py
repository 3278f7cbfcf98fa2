"""Small models for tests of the engine."""

from pathlib import Path

import mujoco
import numpy as np

import drivetwin as dt

PRESETS = sorted(path.stem for path in (Path(__file__).parents[2] / "models/drives").glob("*.toml"))
IDEAL = {"drive.*.ideal": True}
WALL = {"point": [1.35, 0, 0], "normal": [-1, 0, 0], "stiffness": 50e3}

ARM = """
<mujoco><compiler angle="radian"/><option {option}/><worldbody>{world}
  <body name="upper"><joint name="shoulder" axis="0 -1 0" {limit}/>
    <inertial pos="0.4 0 0" mass="4" diaginertia="0.005 0.16 0.16"/>
    <body name="fore" pos="0.8 0 0"><joint name="elbow" axis="0 -1 0"/>
      <inertial pos="0.3 0 0" mass="2.8" diaginertia="0.002 0.063 0.063"/>
      <site name="tip" pos="0.6 0 0"/>{tool}
</body></body></worldbody>{elements}</mujoco>"""

# Two sliding fingers on one servo, behind the tip. They touch each other at a travel of 0.01 m.
GRIPPER = {
    "tool": '<geom pos="0.6 0 0" size="0.03"/>'
    + "".join(
        f"""<body name="{name}" pos="0.4 0 {0.1 + 0.02 * sign}">
          <joint name="{name}" type="slide" axis="0 0 {-sign}" range="0 0.02" damping="1"
                 armature="0.1"/>
          <geom size="0.01" mass="0.05"/></body>"""
        for name, sign in (("upper finger", 1), ("lower finger", -1))
    ),
    "elements": """
      <tendon><fixed name="travel">
        <joint joint="upper finger" coef="0.5"/><joint joint="lower finger" coef="0.5"/>
      </fixed></tendon>
      <equality><joint joint1="upper finger" joint2="lower finger" solref="0.005 1"/></equality>
      <actuator><position name="grip" tendon="travel" kp="1000" kv="30"/></actuator>""",
}


def arm(
    world="",
    tool='<geom pos="0.6 0 0" size="0.03"/>',
    limit="",
    option="",
    settings=None,
    ideal=True,
    elements="",
):
    """The two-link arm, with MuJoCo geoms of the test's choice."""
    model = mujoco.MjModel.from_xml_string(
        ARM.format(world=world, tool=tool, limit=limit, option=option, elements=elements)
    )
    # Hard impacts are part of these tests, and would trip the gears' overload protection.
    base = {"drive.*.protection.enabled": False, "payload": 2.0, "start_position": [0.3, -0.9]} | (
        IDEAL if ideal else {}
    )
    drives = {"shoulder": "harmonic_32", "elbow": "harmonic_25"}
    return dt.Simulation(model, drives, base | (settings or {}))


def wheel(drive, inertia, settings=None, arm_length=0.05):
    """One link about a vertical axis, with a small sphere at the end of its arm."""
    model = mujoco.MjModel.from_xml_string(f"""
      <mujoco><worldbody><body><joint name="joint"/>
        <inertial pos="0 0 0" mass="0.01" diaginertia="{inertia} {inertia} {inertia}"/>
        <geom pos="{arm_length} 0 0" size="0.005"/><site name="tip" pos="{arm_length} 0 0"/>
      </body></worldbody></mujoco>""")
    return dt.Simulation(model, drive, settings)


LIGHT_ARM = """
<mujoco><compiler angle="radian"/><option integrator="implicitfast"/><worldbody>
  <body><joint name="yaw"/><inertial pos="0 0 0" mass="4" diaginertia="0.01 0.01 0.01"/>
    <body><joint name="lift" axis="0 1 0"/>
      <inertial pos="0.15 0 0" mass="1.5" diaginertia="0.001 0.015 0.015"/>
      <body pos="0.35 0 0"><joint name="wrist" axis="0 1 0"/><site name="wrist"/>
        <inertial pos="0 0 0" mass="0.3" diaginertia="3e-4 1e-4 3e-4"/>{tool}
</body></body></body></worldbody>{elements}</mujoco>"""


def light_arm(tool, stepping, elements="", settings=None):
    """Three soft joints on a heavy base. The wrist, at [0.35, 0, 0], feels all that a tool does."""
    model = mujoco.MjModel.from_xml_string(LIGHT_ARM.format(tool=tool, elements=elements))
    base = IDEAL | {"drive.*.protection.enabled": False, "stepping": stepping}
    drives = dict.fromkeys(["yaw", "lift", "wrist"], "qdd_6")
    sim = dt.Simulation(model, drives, base | (settings or {}))
    sim.controller = dt.Impedance(stiffness=[40, 40, 4], damping=[3, 3, 0.3])
    return sim


def mesh_asset(vertices):
    return f'<asset><mesh name="tool" vertex="{" ".join(map(str, np.ravel(vertices)))}"/></asset>'


def rms(values):
    return np.sqrt(np.mean(np.square(values), axis=0))
