"""Undriven joints beyond the drives, which long steps carry while they stand still."""

import numpy as np
import pytest

import drivetwin as dt
from engine.rigs import GRIPPER, arm, light_arm
from engine.test_coupling import both_steppings, differences
from engine.test_energy import worst_closure

TABLE = '<geom type="plane" size="2 2 1" pos="0 0 -0.135"/>'
PENDULUM = """<body pos="0.6 0 0" euler="0 -0.6 0">
  <joint name="swing" axis="0 1 0" damping="0.002"/>
  <geom pos="0 0 -0.2" size="0.02" mass="{mass}"/></body>"""


def swinging(stepping, world=""):
    sim = arm(world, settings={"stepping": stepping}, **GRIPPER)
    sim.target = dt.Sine(amplitude=[0.1, 0.2], frequency=0.7)
    return sim


def closing_and_opening(stepping):
    sim = swinging(stepping)
    sim.schedule(0.40015, {"actuator.grip": 0.015})
    sim.schedule(1.3, {"actuator.grip": 0.005})
    return sim


def finger_pushed(stepping):
    sim = swinging(stepping)
    sim.push("upper finger", force=[0, 0, -5], start=0.5, duration=0.2)
    return sim


def finger_on_a_surface(stepping):
    sim = arm(settings={"stepping": stepping}, **GRIPPER)
    sim.add_surface("lid", point=[1.1, 0, 0.15], normal=[0, 0, -1], size=[0.1, 0.1, 0.02])
    sim.push("tip", force=[0, 0, 25], start=0.5, duration=0.4)
    return sim


def tip_on_a_table(stepping):
    sim = arm(TABLE, settings={"stepping": stepping}, **GRIPPER)
    sim.push("tip", force=[0, 0, -60])
    return sim


@pytest.mark.parametrize(
    ("case", "touches"),
    [
        (swinging, False),
        (closing_and_opening, False),
        (finger_pushed, False),
        (finger_on_a_surface, True),
        (tip_on_a_table, True),
    ],
)
def test_auto_agrees_with_lockstep(case, touches):
    auto, lockstep = both_steppings(case)
    assert auto.lockstep_time < 0.7
    assert (lockstep.peak("contact_force_norm") > 1) == touches
    np.testing.assert_array_less(differences(auto, lockstep), [1e-4, 0.005, 0.02])
    fingers = auto["scene_position"][:, 2:] - lockstep["scene_position"][:, 2:]
    assert np.abs(fingers).max() < 2e-5


def test_closed_fingers_need_no_lockstep():
    sim = closing_and_opening("auto")
    sim.run(0.8)
    assert sim.run(0.4).lockstep_time == 0
    assert sim.mj_data.ncon == 1


def test_the_account_closes_while_the_gripper_works():
    assert worst_closure(closing_and_opening("auto"), duration=2.0) < 1e-3


def test_a_light_pendulum_is_carried_only_while_it_hangs_still():
    def case(stepping):
        sim = arm(tool=PENDULUM.format(mass=0.35), settings={"stepping": stepping})
        sim.push("tip", force=[200, 0, 0], start=1.0, duration=0.05)
        return sim

    auto, lockstep = both_steppings(case)
    assert 0.9 < auto.lockstep_time < 1.1
    assert np.ptp(lockstep["scene_position"][:, 2]) > 0.05
    np.testing.assert_array_less(differences(auto, lockstep), [1e-4, 0.005, 0.02])


@pytest.mark.parametrize(
    ("joint", "servo", "payload"),
    [
        ('type="ball" damping="0.001"', False, 0),
        ('axis="0 1 0" stiffness="20" damping="0.005"', False, 0),
        ('axis="0 1 0" frictionloss="0.05"', False, 0),
        ('type="slide" axis="0 1 0" damping="1" armature="0.1"', True, 1),
    ],
)
def test_a_slow_finger_that_the_wrist_feels_is_not_taken_as_rigid(joint, servo, payload):
    tool = f"""<body pos="0 0 -0.03"><joint name="finger" {joint}/>
      <geom pos="0 0 -0.15" size="0.02" mass="0.25"/><site name="tip" pos="0 0 -0.15"/></body>"""
    elements = '<actuator><position joint="finger" kp="200" kv="10"/></actuator>' * servo
    logs = []
    for stepping in ("auto", "lockstep"):
        sim = light_arm(tool, stepping, elements, {"payload": payload})
        sim.target = dt.Sine(amplitude=0.02, frequency=0.3)
        logs.append(sim.run(1.5))
    np.testing.assert_array_less(differences(*logs), [1e-4, 0.005, 0.02])


def test_a_delayed_command_is_awaited_in_lockstep():
    delayed = GRIPPER["elements"].replace('kv="30"', 'kv="30" delay="0.03" nsample="601"')

    def case(stepping):
        sim = arm(tool=GRIPPER["tool"], elements=delayed, settings={"stepping": stepping})
        sim.schedule(0.40015, {"actuator.grip": 0.008})
        return sim

    auto, lockstep = both_steppings(case)
    assert auto.lockstep_time < 0.5
    assert lockstep["scene_position"][-1, 2] > 0.007
    np.testing.assert_allclose(auto["scene_position"], lockstep["scene_position"], atol=2e-5)


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"tool": PENDULUM.format(mass=2)}, "its joint swing has no drive"),
        (
            {"elements": '<tendon><fixed><joint joint="elbow" coef="1"/></fixed></tendon>'},
            "a tendon acts on it",
        ),
        (
            {"elements": '<equality><connect body1="fore" anchor="0.6 0 0"/></equality>'},
            "an equality constraint acts on it",
        ),
    ],
)
def test_what_loads_the_drives_stays_in_lockstep(parts, reason):
    sim = arm(**parts)
    assert reason in sim.notes[-1]
    assert sim.run(0.05).lockstep_time == 0.05


def test_a_ball_on_a_string_needs_no_lockstep():
    def case(stepping):
        return arm(
            """<site name="hook" pos="-1 0 1"/>
            <body pos="-1 0 0.5"><freejoint/><geom size="0.05"/><site name="eye"/></body>""",
            elements="""<tendon><spatial range="0 0.5" solreflimit="0.0005 1">
              <site site="hook"/><site site="eye"/></spatial></tendon>""",
            settings={"stepping": stepping},
        )

    auto, lockstep = both_steppings(case)
    assert auto.lockstep_time == 0
    np.testing.assert_allclose(auto["scene_position"], lockstep["scene_position"], atol=1e-4)
