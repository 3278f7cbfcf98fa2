"""Published models, as they come, and a floating one."""

from pathlib import Path

import mujoco
import numpy as np
import pytest

import drivetwin as dt

ARMS = [
    "kuka_iiwa_14/scene.xml",
    "trs_so_arm100/scene.xml",
    "so100_urdf/so100.urdf",
    "ufactory_xarm7/xarm7_nohand.xml",
    "ufactory_xarm7/scene.xml",
]
QUADRUPED = Path(__file__).with_name("quadruped.xml")


def hold_move_push(model, stepping, move, force):
    sim = dt.Simulation(model, drives="auto", stepping=stepping)
    sim.controller = dt.Impedance()
    start = sim.read("link_position")
    held = sim.run(0.3)
    sim.target = dt.MinimumJerk([start + move(start)], 0.6)
    moved = sim.run(0.8)
    sim.push(force=force, duration=0.3)
    return start, held, moved, sim.run(0.3)


def check_agreement(logs, reference, tolerance):
    for log, lockstep in zip(logs, reference, strict=True):
        assert not log.status_times
        np.testing.assert_allclose(log["link_position"], lockstep["link_position"], atol=tolerance)


@pytest.mark.parametrize("arm", ARMS)
def test_an_arm_holds_follows_and_yields(shared_data, arm):
    force = np.array([0, 20, -40])
    job = (lambda start: np.where(start < -0.01, -0.15, 0.15), force)
    start, *logs = hold_move_push(shared_data / "robots" / arm, "auto", *job)
    held, moved, pushed = logs

    assert np.abs(held["link_position"] - start).max() < 1e-4
    error = np.abs(moved["link_position"] - moved["target_position"])
    assert error.max() < 0.02
    assert error[-1].max() < 0.01
    give = pushed["tip_position"][-1] - moved["tip_position"][-1]
    assert 1e-4 < give @ force / np.linalg.norm(force) < 0.02
    has_gripper = arm == "ufactory_xarm7/scene.xml"  # which settles, and shakes under the push
    assert sum(log.lockstep_time for log in logs) <= (0.1 if has_gripper else 0)
    check_agreement(logs, hold_move_push(shared_data / "robots" / arm, "lockstep", *job)[1:], 2e-5)


@pytest.mark.parametrize("size", [None, [0.15, 0.15, 0.02]])
@pytest.mark.parametrize("tool", [None, "CYLINDER", "BOX"])
def test_a_flat_flange_stands_still_on_a_surface(shared_data, tool, size):
    spec = mujoco.MjSpec.from_file(str(shared_data / "robots/ufactory_xarm7/xarm7_nohand.xml"))
    if tool:
        shape = getattr(mujoco.mjtGeom, f"mjGEOM_{tool}")
        spec.body("link7").add_geom(type=shape, size=[0.03, 0.01, 0.01]).meshname = ""
    logs = []
    for stepping in ("auto", "lockstep"):
        sim = dt.Simulation(spec.compile(), stepping=stepping, settings={"drive.*.ideal": True})
        below = sim.read("tip_position") - [0, 0, 0.011 if tool else 0.001]
        sim.add_surface("table", below, [0, 0, 1], 2e4, size=size)
        sim.controller = dt.CartesianImpedance(force=[0, 0, -40])
        logs.append(sim.run(1.5))
    assert logs[0]["contact_force"][-1, 2] > 30
    assert np.abs(logs[0]["link_velocity"][-200:]).max() < 1e-3
    check_agreement(logs[:1], logs[1:], 2e-5)


def test_fingers_at_rest_are_where_lockstep_has_them(shared_data):
    model = shared_data / "robots/ufactory_xarm7/scene.xml"
    auto, lockstep = (dt.Simulation(model, stepping=way).run(0.5) for way in ("auto", "lockstep"))
    assert auto.lockstep_time < 0.05
    np.testing.assert_allclose(auto["scene_position"], lockstep["scene_position"], atol=1e-4)


def test_a_gripper_keeps_its_actuator(shared_data):
    sim = dt.Simulation(shared_data / "robots/ufactory_xarm7/scene.xml")
    assert sim.joint_names == [f"joint{number}" for number in range(1, 8)]
    sim.set("actuator.gripper", 200)
    sim.run(0.6)
    rest = 0.333 * 200 / 100  # where the model's servo has no force
    assert sim.mj_data.joint("left_driver_joint").qpos[0] == pytest.approx(rest, abs=0.02)


def test_a_light_link_stops_at_its_limit(shared_data):
    sim = dt.Simulation(shared_data / "robots/so100_urdf/so100.urdf")
    sim.controller = dt.Impedance()
    sim.target = dt.MinimumJerk([sim.read("link_position") - [0, 0, 0, 0, 0, 0.25]], 0.5)
    assert sim.run(0.8)["link_position"][-1, -1] == pytest.approx(-0.2, abs=2e-3)


def test_a_floating_robot_stands_crouches_and_yields():
    job = (lambda start: 0.2 * start, [0, 0, -150])
    start, *logs = hold_move_push(QUADRUPED, "auto", *job)
    held, crouched, pushed = logs

    assert np.abs(held["link_position"] - start).max() < 0.01
    assert held["contact_force"][-50:, 2].mean() == pytest.approx(9.2 * 9.81, rel=0.01)
    for log, hip in ((held, 0.6), (crouched, 0.72)):
        assert log["tip_position"][-1, 2] == pytest.approx(0.4 * np.cos(hip) + 0.02, abs=3e-3)
    assert 5e-4 < crouched["tip_position"][-1, 2] - pushed["tip_position"][-1, 2] < 0.02
    check_agreement(logs, hold_move_push(QUADRUPED, "lockstep", *job)[1:], 2e-5)


def test_a_floating_robot_is_lifted_out_of_the_floor():
    notes = " ".join(dt.Simulation(QUADRUPED).notes)
    assert "starts 20.1 mm higher" in notes
    assert "torque limit 20 Nm" in notes
    assert "Runge-Kutta" in notes
