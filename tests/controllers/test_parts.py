"""The observers and compensators that attach to any law."""

import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest

import drivetwin as dt
from controllers.rigs import IDEAL, arm, error_of, flywheel, rms, rod_arm, shift_under

SOURCES = ["torque_sensor", "current"]


class Watcher:
    """Follows the target, and notes what an observer makes of it."""

    def __init__(self, observer, stiffness, damping):
        self.observer, self.gains = observer, (stiffness, damping)
        self.torques, self.forces = [], []

    def __call__(self, m):
        torque = self.observer.update(m)
        jacobian = m.model.jacobian(m.measured_position)
        self.torques.append(torque)
        self.forces.append(np.linalg.lstsq(jacobian.T, torque)[0])
        weight = m.model.gravity(m.measured_position)
        return dt.Command(m.target_position, m.target_velocity, *self.gains, weight)


@pytest.mark.parametrize("source", SOURCES)
def test_the_estimate_is_a_low_pass_of_the_load(source):
    watcher = Watcher(dt.DisturbanceObserver(20, source), 5, 0.3)
    sim = flywheel(watcher, IDEAL)
    sim.push(torque=0.5, start=0.1)
    sim.run(0.5)
    late = np.maximum(1e-3 * np.arange(500) - 0.1, 0)
    assert np.ravel(watcher.torques)[:500] == pytest.approx(0.5 * -np.expm1(-20 * late), abs=0.01)


@pytest.mark.parametrize("believed", [0.9, 1.1])
@pytest.mark.parametrize("velocity", [[0.2, 0.2], [-0.2, 0.2], [0.2, -0.2], [-0.2, -0.2]], ids=str)
@pytest.mark.parametrize("force", [[0, 0, -30], [30, 0, 0]], ids=str)
def test_the_sensorless_observer_reads_a_push(believed, velocity, force):
    watcher = Watcher(dt.DisturbanceObserver(), [20000, 4000], [900, 150])
    start = [0.6, -np.pi / 2] - 0.6 * np.array(velocity)
    sim = arm(watcher, {"start_position": start, "belief.friction_scale": believed})
    sim.target = dt.Ramp(velocity, start=0.01)
    sim.push("tip", force=force, start=0.2)
    sim.run(0.8)
    miss = np.linalg.norm(np.mean(watcher.forces[-400:], axis=0) - force) / 30
    print("miss", miss)
    assert miss < 0.2


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("law", [dt.Impedance, dt.StiffnessControl, dt.CartesianImpedance])
def test_an_observer_cancels_a_push_under_any_law(law, source):
    observer = dt.DisturbanceObserver(source=source)
    sim = arm(law(observer=observer, friction=dt.FrictionCompensation()))
    assert np.abs(shift_under(sim, "tip_position", 5, at="tip", force=[0, 0, -60])).max() < 1.5e-3


def test_the_observer_is_stable_on_a_light_rotor_with_a_heavy_link():
    sim = rod_arm("qdd_6", 0.25, 1)
    sim.controller = dt.Impedance(observer=True)
    assert np.abs(shift_under(sim, "link_position", 4.0, torque=[1, 0.5])).max() < 5e-3


def test_a_standalone_observer_copies_and_pickles_with_its_state():
    sim = arm(Watcher(dt.DisturbanceObserver(50), 3000, 200))
    sim.target = dt.Sine(0.1, 1, fade_in=0.1)
    sim.run(0.123)
    twins = [sim.copy(), pickle.loads(pickle.dumps(sim))]
    for run in [sim, *twins]:
        run.run(0.05)
    for twin in twins:
        assert np.array_equal(twin.controller.torques, sim.controller.torques)


def strike(collision):
    """Runs the tip into 75 kN/m at 0.25 m/s. Gives the log, and the times of touch and alarm."""
    sim = arm(dt.PID(collision=collision))
    floor = sim.read("tip_position") - [0, 0, 0.03 + 0.1]
    sim.add_surface("floor", point=floor, normal=[0, 0, 1], stiffness=75e3)
    sim.target = dt.Line(displacement=[0, 0, -0.2], duration=1.875 * 0.2 / 0.25)
    channels = ["contact_force", "tip_position", "stiffness_demand", "collision"]
    log = sim.run(3.0, log_rate=20000, channels=channels)
    touch = np.argmax(log["contact_force"][:, 2] > 0)
    alarm = np.argmax(log["collision"][:, 0])
    speed = 2e4 / 100 * (log["tip_position"][touch - 100, 2] - log["tip_position"][touch, 2])
    assert speed == pytest.approx(0.25, rel=0.03)
    return log, log["time"][touch], log["time"][alarm]


@pytest.mark.parametrize("source", SOURCES)
def test_a_collision_is_detected_quickly(source):
    _, touch, alarm = strike({"source": source, "reaction": "none"})
    print("alarm after", alarm - touch)
    assert 0 < alarm - touch <= 0.020


def test_each_reaction_does_what_it_says():
    logs = {name: strike({"reaction": name})[0] for name in ("stop", "limp", "retreat")}
    height = {name: log["tip_position"][-1, 2] for name, log in logs.items()}
    floor = logs["stop"]["tip_position"][0, 2] - 0.1
    assert height["stop"] == pytest.approx(floor, abs=3e-3)
    assert height["retreat"] > floor + 0.04
    assert not logs["limp"]["stiffness_demand"][-1].any()
    assert all(log["contact_force"][-1, 2] < 50 for log in logs.values())


@pytest.mark.parametrize("source", SOURCES)
def test_a_minute_of_fast_free_motion_raises_no_alarm(source):
    sim = arm(dt.PID(inverse_dynamics=True, collision={"source": source}))
    sim.target = dt.Sine([0.35, 0.4], [0.5, 0.73], fade_in=1)
    log = sim.run(60.0, channels=["collision", "link_velocity", "disturbance_estimate"])
    print("largest estimate", np.abs(log["disturbance_estimate"]).max(axis=0))
    assert np.all(log["link_velocity"][-3000:].max(axis=0) > [1.0, 1.7])
    assert not log["collision"].any()


def test_switching_the_guard_off_clears_the_alarm():
    sim = arm(dt.Impedance(collision=True))
    sim.push("tip", force=[0, 0, -50], start=0.1, duration=0.1)
    sim.run(1.0)
    assert sim.read("collision").all()
    sim.controller.collision = False
    sim.controller.collision = True
    sim.run(0.5)
    assert not sim.read("collision").any()


def ringing(**parts):
    """Of the gear's torque, shortly after a kick from the motor."""
    sim = rod_arm("harmonic_32", 1.0, 20, 1, IDEAL | {"drive.*.gear.damping": 5})
    sim.controller = dt.Impedance(500, 20, **parts)
    sim.target = dt.Samples([0.01, 0.015, 0.02], [0.3, 0.35, 0.3], "linear")
    torque = sim.run(0.4)["gear_torque"][200:, 0]
    print("ringing", rms(np.diff(torque, 2)))
    return rms(np.diff(torque, 2))


def test_torque_feedback_damps_the_gear():
    assert ringing(torque_feedback=True) < ringing() / 20


def test_a_notch_keeps_the_demand_from_exciting_the_gear():
    assert ringing(notch=True) < ringing() / 3


def test_torque_feedback_gain_shrinks_friction():
    def sag(gain):
        sim = arm(dt.Impedance(500, torque_feedback={"gain": gain}))
        return shift_under(sim, "link_position", torque=[10, 0])[0]

    assert sag(0) < 1e-3
    assert 0.01 < sag(4) < 10 / 500


@pytest.mark.parametrize("gravity", [0, -9.81])
def test_backlash_compensation_takes_up_the_play(gravity):
    def error(enabled, play=0.01):
        settings = {"drive.*.gear.backlash": play, "drive.*.link.damping": 5}
        sim = rod_arm("harmonic_20", 0.3, 2, 1, settings | {"gravity": [0, 0, gravity]})
        sim.controller = dt.PID(backlash=enabled)
        sim.target = dt.Sine(2.5 if gravity else 0.2, 0.05 if gravity else 0.5, fade_in=0.5)
        return np.median(np.abs(error_of(sim.run(6.0))[4000:]))

    assert error(False) > 0.004
    assert error(True) < error(False, play=0) + 5e-4


def test_the_python_example_is_led_by_hand():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "own_controller.py"))
    sim = arm(example["FollowTheHand"]())
    start = sim.read("tip_position")[2]
    sim.push("tip", force=[0, 0, 20], start=0.1, duration=0.5)
    height = sim.run(2.0)["tip_position"][:, 2]
    assert height[-1] > start + 0.05
    assert np.ptp(height[-500:]) < 1e-3
