"""PID and impedance against their equations, and what every law must do alike."""

import pickle

import numpy as np
import pytest

import drivetwin as dt
from controllers.rigs import IDEAL, LAWS, START, arm, error_of, flywheel, rms, rod_arm

every_law = pytest.mark.parametrize("law", LAWS.values(), ids=LAWS)
ALL_PARTS = dict.fromkeys(["inverse_dynamics", "torque_feedback", "notch", "backlash"], True) | {
    "observer": {"source": "torque_sensor"},
    "friction": {"compensation": "sensor"},
    "collision": {"threshold": 1e3},
}


def test_impedance_is_the_textbook_law():
    def textbook(m):
        feedforward = [12, 2] * m.target_acceleration + [1, -2]
        torque = feedforward + m.model.gravity(m.measured_position)
        return dt.Command(m.target_position, m.target_velocity, 900, 70, torque)

    runs = []
    for controller in (textbook, dt.Impedance(900, 70, [12, 2], torque=[1, -2])):
        sim = arm(controller, IDEAL)
        sim.target = dt.Sine(0.1, 1, fade_in=0.3)
        runs.append(sim.run(1.0)["link_position"])
    assert runs[0] == pytest.approx(runs[1], abs=1e-9)


def sine_error(controller, settings=None):
    sim = arm(controller, settings)
    sim.target = dt.Sine(0.06, 2, fade_in=0.5)
    error = rms(error_of(sim.run(3.0))[1000:])
    print("rms error", error)
    return error


def test_inertia_feedforward_halves_the_error_on_a_fast_sine():
    plain = sine_error(dt.Impedance([5000, 1500]))
    assert sine_error(dt.Impedance([5000, 1500], inertia_feedforward=[14.5, 3.8])) <= plain / 2


def test_inverse_dynamics_leaves_little_error():
    plain = sine_error(dt.Impedance(), IDEAL)
    assert sine_error(dt.Impedance(inverse_dynamics=True), IDEAL) < plain / 20


@pytest.mark.parametrize("method", ["feedforward", "model", "sensor"])
def test_friction_compensation_improves_tracking(method):
    plain = sine_error(dt.Impedance(inverse_dynamics=True))
    friction = dt.FrictionCompensation(method)
    assert sine_error(dt.Impedance(inverse_dynamics=True, friction=friction)) < plain / 2


def test_gains_follow_from_bandwidth_and_damping_ratio():
    sim = flywheel(dt.Impedance(bandwidth=10, damping_ratio=0.5), IDEAL)
    sim.target = dt.Step(0.1, start=0.1)
    angle = sim.run(1.0)["link_position"][:, 0]
    assert angle.max() / 0.1 - 1 == pytest.approx(np.exp(-np.pi * 0.5 / np.sqrt(0.75)), abs=0.01)
    assert 1e-3 * angle.argmax() - 0.1 == pytest.approx(np.pi / (10 * np.sqrt(0.75)), rel=0.02)


def test_a_schedule_by_time_sets_the_sag():
    law = dt.Impedance(schedule={"points": [1, 2], "stiffness": [4, 12]})
    log = flywheel(law, IDEAL | {"push.load.torque": 0.3}).run(3.0)
    assert log["stiffness_demand"][[500, 1500, 2500], 0] == pytest.approx([4, 8, 12], rel=0.01)
    assert error_of(log)[[900, 2900], 0] == pytest.approx([0.3 / 4, 0.3 / 12], rel=0.01)


@pytest.mark.parametrize(("by", "end"), [("error", 0.05), ("position", 0.05), ("load", 0.5)])
def test_a_schedule_by_state_finds_its_balance(by, end):
    law = dt.Impedance(schedule={"by": by, "points": [0, 2 * end], "stiffness": [5, 15]})
    sim = flywheel(law, IDEAL)
    sim.push(torque=0.5, start=0.1)
    assert error_of(sim.run(2.0))[-1] == pytest.approx(0.05, rel=0.01)


@pytest.mark.parametrize(
    "pid", [dt.PID(), dt.PID(form="cascade"), dt.PID(15, 60, 0.5, derivative_bandwidth=400)]
)
def test_integral_action_removes_a_load(pid):
    sim = flywheel(pid)
    sim.push(torque=0.5, start=0.1)
    error = error_of(sim.run(3.0))
    assert error.max() > 0.01
    assert error[-1] == pytest.approx(0.5 / 5000, abs=1e-4)  # the twist of the shaft


def test_anti_windup_cuts_the_overshoot_after_saturation():
    def overshoot(anti_windup):
        sim = flywheel(dt.PID(10, 40, 0.8, anti_windup=anti_windup))
        sim.target = dt.Step(3.0, start=0.01)
        return error_of(sim.run(2.0)).max()

    assert overshoot(True) < overshoot(False) / 3


def test_the_cascade_keeps_to_its_velocity_limit():
    sim = flywheel(dt.PID(form="cascade", cascade={"velocity_limit": 2}))
    sim.target = dt.Step(3.0, start=0.01)
    log = sim.run(2.5)
    assert log["link_velocity"][800:1200] == pytest.approx(2, rel=0.01)
    assert abs(error_of(log)[-1]) < 1e-3


def test_a_pi_on_the_voltage_gives_the_dc_servos_overshoot():
    speed_loop = {"position_gain": 0, "kp": 33, "ki": 253}
    sim = rod_arm("dc_servo", 1e-3, 1e-3, 1, {"control_rate": 20000, "gravity": [0, 0, 0]})
    sim.controller = dt.PID(form="cascade", cascade=speed_loop, output="voltage")
    sim.target = dt.Ramp(0.1, start=0.01)
    speed = sim.run(1.0)["rotor_velocity"]
    assert speed.max() / 0.1 - 1 == pytest.approx(0.144, abs=0.003)
    assert speed[-1] == pytest.approx(0.1, rel=0.01)


def test_a_line_is_straight_at_the_tip():
    sim = arm(dt.PID(inverse_dynamics=True), IDEAL)
    start, travel = sim.read("tip_position"), np.array([-0.3, 0, 0.4])
    sim.target = dt.Line(start + travel, duration=2)
    moved = sim.run(2.5)["tip_position"] - start
    assert np.abs(np.cross(moved, travel / 0.5)).max() < 5e-4
    assert moved[[1000, -1]] == pytest.approx(np.outer([0.5, 1], travel), abs=1e-3)
    with pytest.raises(dt.InputError, match="reach"):
        sim.target = dt.Line([2, 0, 0])


@every_law
def test_an_ideal_arm_starts_without_moving(law):
    assert np.abs(arm(law(), IDEAL).run(0.5)["link_position"] - START).max() < 1e-7


@every_law
def test_a_change_of_controller_gain_or_mode_makes_no_jump_in_torque(law):
    sim = arm(dt.Impedance(2000), IDEAL)
    sim.push("tip", force=[0, 0, -20], start=0.01)
    changes = [law().settings(), {"bandwidth": 12}, {"observer.enabled": True}]
    changes += [{"kind": "stiffness", "mode": "soft"}, {"mode": "precise"}]
    for change in changes:
        last = sim.run(1.5)["torque_command"][-1]
        sim.set({f"controller.{key}": value for key, value in change.items()})
        first = sim.run(5e-4, log_rate=20000)["torque_command"]
        assert np.abs(first - last).max() < 0.5, change


@every_law
def test_a_pickle_goes_on_bit_for_bit_with_all_parts_on(law):
    sim = arm(law(), {"drive.*.gear.backlash": 1e-4})
    sim.controller.set(ALL_PARTS)
    if isinstance(sim.controller, dt.StiffnessControl):
        sim.controller.set({"identification": True, "adaptive.law": "pi"})
    sim.target = dt.Sine(0.1, 1, fade_in=0.2)
    sim.run(0.30315)
    twins = [sim.copy(), pickle.loads(pickle.dumps(sim))]
    expected = sim.run(0.1)["torque_command"]
    for twin in twins:
        assert np.array_equal(twin.run(0.1)["torque_command"], expected)


@pytest.mark.parametrize(
    ("law", "message"),
    [
        (dt.Impedance([1, 2, 3]), "stiffness"),
        (dt.CartesianImpedance([1, 2]), "one value or 3"),
        (dt.CartesianImpedance(site="tipp"), "tip"),
        (dt.Impedance(schedule={"points": [1, 0], "stiffness": [1, 2]}), "must rise"),
        (dt.Impedance(schedule={"stiffness": [1, 2]}), "schedule.points"),
        (dt.PID(notch={"frequency": 600}), "half the control rate"),
    ],
)
def test_bad_parameters_are_named(law, message):
    with pytest.raises(dt.InputError, match=message):
        arm(law)


@every_law
def test_a_gain_that_is_set_every_period_leaves_the_law_its_own_response(law):
    def path(edited):
        sim = dt.load("two_link")
        sim.controller = law()
        sim.target = dt.MinimumJerk([[0.9, -0.5]], duration=1.0)
        for period in range(600):
            if edited:
                sim.controller.damping_ratio = 1 + 1e-9 * period
            sim.run(0.001, log_rate=0)
        return sim.read("link_position")

    assert path(edited=True) == pytest.approx(path(edited=False), abs=5e-3)


def test_a_new_target_is_not_met_with_the_gains_that_were_just_left():
    sim = dt.load("two_link")
    holding = sim.run(0.2)["torque_command"][-1]
    sim.target = [0.5, -0.7]
    sim.controller.mode = "soft"
    log = sim.run(0.002)
    spring = 0.2 * log["stiffness_demand"][-1]
    assert np.all(np.abs(log["torque_command"][0] - holding) < 1.2 * spring)
