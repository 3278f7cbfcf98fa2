"""The published PMSM stiffness rig, with the preset's noise, friction and dead time."""

from typing import NamedTuple

import numpy as np
import pytest

import drivetwin as dt
from controllers.rigs import error_of, flywheel, shift_under

WRONG_MOTORS = [(1.1, 1.2, 0.8), (0.9, 0.8, 1.2), (1.1, 0.8, 0.8), (0.9, 1.2, 1.2)]


class LoadStep(NamedTuple):
    deviation: float  # deg, from where it stood before the step
    recovery: float  # s, to within 0.02 deg of the target
    static_error: float  # deg
    ripple: float  # Nm peak to peak, of the motor's torque or the shaft's if that is more


def load_step(settings=None, controller=None):
    sim = dt.load("stiffness_rig", settings)
    sim.controller = controller or sim.controller
    before = np.degrees(error_of(sim.run(1.0))[-100:].mean())
    log = sim.run(1.0, log_rate=20000)
    time, error = log["time"] - 1, np.degrees(error_of(log)[:, 0])
    late = time > 0.5
    motor = 1.5 * 2 * (0.05 + (0.3e-3 - 0.8e-3) * log["current_d"]) * log["current_q"]
    result = LoadStep(
        np.abs(error - before).max(),
        time[np.abs(error) > 0.02].max(initial=0),
        np.abs(error[late]).max(),
        max(np.ptp(motor[late]), np.ptp(log["gear_torque"][late])),
    )
    print(result)
    return result


def measured_stiffness(sim):
    up, down = (shift_under(sim.copy(), "link_position", 1.0, torque=t)[0] for t in (0.5, -0.5))
    print("stiffness", 1 / (up - down))
    return 1 / (up - down)


def wrong_motor(flux, inductance_d, inductance_q):
    scales = {"flux": flux, "inductance_d": inductance_d, "inductance_q": inductance_q}
    return {f"drive.shaft.firmware.{name}_scale": scale for name, scale in scales.items()}


def excite(sim):
    sim.target = dt.Sine(amplitude=2.5, frequency=1, fade_in=0.5)
    sim.run(3.25)
    sim.target = dt.MinimumJerk([0.0])
    sim.run(2.0)


@pytest.mark.parametrize("seed", range(5))
def test_the_load_step_is_rejected(seed):
    step = load_step({"seed": seed})
    assert step.deviation <= 0.05
    assert step.recovery <= 0.020
    assert step.static_error < 0.01
    assert step.ripple <= 0.2


def test_the_observer_alone_takes_away_much_of_the_deviation():
    without = load_step({"controller.observer.enabled": False})
    assert load_step().deviation <= 0.6 * without.deviation


def test_a_plain_position_loop_sags_by_load_over_stiffness():
    plain = load_step(controller=dt.PID(kp=6.7, ki=0))
    assert plain.static_error == pytest.approx(np.degrees(0.8 / 6.7), rel=0.02)


@pytest.mark.parametrize("demand", [5, 10, 15])
def test_the_demanded_stiffness_is_delivered(demand):
    sim = flywheel(dt.StiffnessControl(stiffness=demand))
    assert measured_stiffness(sim) == pytest.approx(demand, rel=0.02)
    changes = {"controller.observer.enabled": False, "controller.stiffness": demand}
    error = error_of(dt.load("stiffness_rig", changes).run())
    assert 0.5 / (error[-1] - error[990]) == pytest.approx(demand, rel=0.02)


def test_a_soft_transmission_is_allowed_for():
    settings = {"drive.shaft.gear.stiffness": 40.0}
    assert measured_stiffness(flywheel(dt.Impedance(10), settings)) == pytest.approx(8, rel=0.02)
    sim = flywheel(dt.StiffnessControl(stiffness=10), settings)
    assert measured_stiffness(sim) == pytest.approx(10, rel=0.02)
    with pytest.raises(dt.InputError, match="at most 36 Nm/rad"):
        sim.controller.stiffness = 50


@pytest.mark.parametrize("demand", [5, 10, 15])
@pytest.mark.parametrize("scales", WRONG_MOTORS)
def test_identification_restores_the_stiffness_of_a_wrong_motor(scales, demand):
    sim = flywheel(dt.StiffnessControl(stiffness=demand, identification=True), wrong_motor(*scales))
    assert measured_stiffness(sim) == pytest.approx(demand / scales[0], rel=0.02)
    excite(sim)
    assert measured_stiffness(sim) == pytest.approx(demand, rel=0.02)


@pytest.mark.parametrize("scales", WRONG_MOTORS[:2])
@pytest.mark.parametrize(("dead_time", "lq_tolerance"), [(True, 0.06), (False, 0.01)])
def test_the_estimator_finds_the_motor_and_holds_it_at_rest(scales, dead_time, lq_tolerance):
    estimator = dt.MotorEstimator()

    def controller(m):
        estimator.update(m)
        target = {"position": m.target_position, "velocity": m.target_velocity}
        return dt.Command(**target, stiffness=10, damping=0.4, current_d=estimator.probe_current)

    def found():
        return np.ravel([estimator.flux_linkage, estimator.inductance_d, estimator.inductance_q])

    sim = flywheel(controller, wrong_motor(*scales) | {"drive.*.effects.dead_time": dead_time})
    excite(sim)
    after_motion = found()
    print("psi, Ld, Lq over the truth", after_motion / [0.05, 0.3e-3, 0.8e-3])
    assert after_motion[0] == pytest.approx(0.05, rel=0.01)
    # The currents are read 0.23 ms after their voltage acts, and R times that is 8% of Ld.
    assert after_motion[1] == pytest.approx(0.3e-3, rel=0.12)
    assert after_motion[2] == pytest.approx(0.8e-3, rel=lq_tolerance)
    shift_under(sim, "link_position", 3.0, torque=0.3)
    assert np.array_equal(found(), after_motion)


def test_negative_d_current_buys_five_percent_of_torque_per_amp():
    def currents(choice):
        sim = flywheel(dt.StiffnessControl(current_d=choice), {"push.load.torque": 0.8})
        log = sim.run(1.0)
        return log["current_d"][-300:].mean(), log["current_q"][-300:].mean()

    zero, mtpa, stiff = (currents(choice) for choice in ("zero", "mtpa", "by_stiffness"))
    print("id, iq", zero, mtpa, stiff)
    assert stiff[0] == pytest.approx(-5, abs=0.05)
    assert zero[1] / stiff[1] == pytest.approx(1.05, abs=0.005)
    assert mtpa[0] == pytest.approx(-0.5e-3 * mtpa[1] ** 2 / 0.05, rel=0.05)


@pytest.mark.parametrize("torque", [0.8, -0.8])
def test_both_adaptive_laws_settle_where_their_equations_say(torque):
    # The PI's integral settles at ki |e| / leak, so both laws are K = 5 + gain |e|.
    for law, gain in (({"slope": 5}, 5), ({"law": "pi", "slope": 20, "ki": 5}, 20 + 5 / 3)):
        control = dt.StiffnessControl("adaptive", soft_stiffness=5, adaptive=law | {"ceiling": 20})
        sim = flywheel(control)
        expected = np.sign(torque) * (np.sqrt(25 + 4 * gain * 0.8) - 5) / (2 * gain)
        assert shift_under(sim, "link_position", torque=torque) == pytest.approx(expected, rel=0.01)
        assert sim.run(2.0)["stiffness_demand"][-1] == pytest.approx(5, rel=0.01)
