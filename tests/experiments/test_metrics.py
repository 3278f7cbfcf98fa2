"""The C++ metrics against NumPy on a log of every tick."""

import math

import numpy as np
import pytest

import drivetwin as dt

TICK = 1 / 20000


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def arm_tip(angles):
    first, second = angles[:, 0], angles.sum(axis=1)
    x = 0.8 * np.cos(first) + 0.6 * np.cos(second)
    return np.transpose([x, 0 * x, 0.8 * np.sin(first) + 0.6 * np.sin(second)])


def test_errors_on_a_moving_target():
    keys = {"control_rate": 20000, "duration": 1.0, "task.start": 0.2}
    metrics = dt.score("tracking", keys).metrics
    log = dt.load("tracking", keys).run(log_rate=20000)
    late = log["time"] > 0.2 + TICK / 2
    error = np.linalg.norm(log["tip_position"] - arm_tip(log["target_position"]), axis=1)
    joints = np.linalg.norm(log["link_position"] - log["target_position"], axis=1)
    assert metrics["rms_error"] == pytest.approx(rms(error[late]), abs=2e-6)
    assert metrics["peak_error"] == pytest.approx(error[late].max(), abs=2e-6)
    assert metrics["steady_error"] == pytest.approx(rms(error[-5000:]), abs=2e-6)
    assert metrics["joint_error"] == pytest.approx(rms(joints[late]), rel=1e-3)
    assert metrics["energy"] == log.energy.supply
    assert metrics["heat"] == log.energy.losses


def test_forces_of_a_bouncing_contact():
    keys = {
        "controller.damping": [400, 400, 5],
        "surface.table.damping": 0,
        "task.steady_start": 0.6,
        "task.force_tolerance": 8,
        "duration": 1.5,
    }
    metrics = dt.score("press", keys).metrics
    log = dt.load("press", keys).run(log_rate=20000)
    time, force = log["time"], log["contact_force"][:, 2]
    size = np.linalg.norm(log["contact_force"], axis=1)
    touching = np.flatnonzero(size)
    steady = time > 0.6 + TICK / 2
    trend = np.polyval(np.polyfit(time[steady], force[steady], 1), time[steady])
    assert metrics["bounces"] == np.sum(np.diff(touching) > 20) > 0
    sideways = abs(log["tip_position"] - arm_tip(log["target_position"]))[: touching[0], 0]
    assert metrics["approach_error"] == pytest.approx(sideways.max(), abs=1e-5)
    assert metrics["peak_force"] == pytest.approx(size.max())
    assert metrics["clamping_force"] == pytest.approx(size[touching[0] + 10000 :].max())
    assert metrics["steady_force"] == pytest.approx(force[steady].mean())
    assert metrics["force_error"] == pytest.approx(rms(force[steady] - 20))
    assert metrics["force_ripple"] == pytest.approx(rms(force[steady] - trend))
    assert metrics["settling_time"] == pytest.approx(time[abs(force - 20) > 8][-1])


def test_pushes_and_a_fixed_goal():
    metrics = dt.score("hand_guiding").metrics
    simulation = dt.load("hand_guiding")
    log = simulation.run(log_rate=20000)
    push = np.linalg.norm(log["push_force"], axis=1)
    error = np.linalg.norm(log["tip_position"] - simulation.get("task.goal"), axis=1)
    assert metrics["rms_push"] == pytest.approx(rms(push))
    assert metrics["peak_push"] == pytest.approx(push.max())
    assert metrics["settling_time"] == pytest.approx(log["time"][error > 0.025][-1])


def test_a_run_that_never_settles_says_so():
    assert dt.score("load_step", {"task.tolerance": 1e-6}).metrics["settling_time"] == math.inf


def test_a_run_that_ends_before_its_task_does_not_pass():
    verdict = dt.score("load_step", {"duration": 0.1})
    assert not verdict.passed
    assert math.isnan(verdict.metrics["peak_error"])


def test_a_broken_limit_is_named():
    verdict = dt.score("load_step", {"task.limit.energy": 0.5})
    assert verdict.outcome == "failed"
    assert "energy" in verdict.reason
    assert "> 0.5 J" in repr(verdict)
