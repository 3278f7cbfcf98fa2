"""Current control, references, estimators and calibration."""

import numpy as np
import pytest
from pytest import approx

import drivetwin as dt
from drivetwin.dynamometer.bench import phasor

from .rig import (
    HEAVY_ROTOR,
    PRESETS,
    RPM,
    TICK,
    free,
    held,
    only,
    pendulum,
    record,
    statuses,
    steady,
)


@pytest.mark.parametrize(
    "gains",
    [{"current_loop.bandwidth": 500}, {"current_loop.kp": 0.365, "current_loop.ki": 165}],
    ids=["by bandwidth", "given"],
)
def test_current_loop_is_a_first_order_lag(gains):
    signals = record(held(only("harmonic_25", settings=gains | HEAVY_ROTOR), torque=37.5), 0.01)
    lag = 2 * (1 - np.exp(-500 * signals["time"]))
    np.testing.assert_allclose(signals["current_q"], lag, atol=0.02)


def test_decoupling_keeps_a_torque_step_out_of_the_d_axis():
    def stray_current(decoupling):
        settings = {"current_loop.decoupling": decoupling, "current_loop.mtpa": False}
        sim = held(only("direct_500w", "pwm_delay", settings=settings), 150.0, torque=1.0)
        return sim.run(0.05).peak("current_d")[0]

    assert stray_current(True) < 0.15 * stray_current(False)


def test_current_filter_is_a_low_pass():
    settings = {"current_loop.filter_bandwidth": 200, "motor.inductance_q": 1e-7}
    sim = held(only("direct_500w", settings=settings | HEAVY_ROTOR), voltage=1.0)
    sim.set("drive.shaft.motor.inductance_q", 1e-5)  # the true current is a step
    sim.run(0.005)
    assert sim.measure().measured_current_q[0] == approx(10 * (1 - np.exp(-1)), rel=0.02)


def test_mtpa_finds_the_least_current_for_a_torque():
    drive = only("direct_500w", settings=HEAVY_ROTOR | {"limits.torque": 5})
    now = steady(held(drive, torque=5.0))
    current_d = np.linspace(-20, 0, 20001)
    length = np.hypot(current_d, 5.0 / (3 * (0.05 - 0.5e-3 * current_d)))
    assert now["motor_torque"] == approx(5.0, rel=1e-3)
    assert now["current_d"] == approx(current_d[length.argmin()], rel=2e-3)


def test_voltage_runs_out_at_2646_rpm_without_field_weakening():
    settings = {"current_loop.field_weakening": False, "current_loop.mtpa": False}
    bench = dt.Dynamometer(only("direct_500w", settings=settings))
    assert bench.no_load_speed() == approx(2646 * RPM, rel=1e-3)


def test_field_weakening_gives_rated_torque_at_3000_rpm():
    sim = free(dt.Drive.load("direct_500w"), 0.009, velocity=3000 * RPM, damping=1.0)
    log = sim.run(2.5)
    assert sim.read("link_velocity")[0] == approx(3000 * RPM, rel=1e-3)
    assert statuses(log) <= {"torque_limit", "voltage_limit"}
    now = steady(held(dt.Drive.load("direct_500w"), 3000 * RPM, torque=1.59), 0.5)
    assert now["motor_torque"] == approx(1.59, rel=0.01)
    assert now["current_d"] < -30 and now["status"] == 0


def test_field_weakening_lets_go_when_the_motor_brakes():
    sim = free(dt.Drive.load("direct_500w"), 0.009, {"start_velocity": 3000 * RPM}, damping=1.0)
    log = sim.run(2.5)
    assert statuses(log) <= {"torque_limit", "voltage_limit"}
    assert abs(sim.read("link_velocity")[0]) < 0.1 and abs(sim.read("current_d")[0]) < 0.2


def test_field_weakening_stops_where_no_flux_is_left():
    settings = {"current_loop.field_weakening": True, "limits.current": 40, "limits.torque": 700}
    now = steady(held(only("harmonic_25", settings=settings), 4.0, torque=700.0), 0.5)
    # The most that any voltage vector gives at 4000 electrical rad/s.
    impedance = 0.33 + 4000j * 730e-6
    best = 48 / np.sqrt(3) / abs(impedance) + (-4000j * 0.0125 / impedance).imag
    assert now["current_q"] == approx(best, rel=0.03)


@pytest.mark.parametrize(("compensation", "share"), [(True, 1), (False, 1 - 0.0012 * 60)])
def test_temperature_compensation_keeps_the_torque(compensation, share):
    settings = {"thermal.start": 80, "firmware.temperature_compensation": compensation}
    now = steady(held(only("harmonic_25", settings=settings | HEAVY_ROTOR), torque=50.0))
    assert now["motor_torque"] == approx(0.5 * share, rel=1e-3)


@pytest.mark.parametrize(("estimator", "order"), [("pll", 2), ("low_pass", 1)])
def test_velocity_estimators_have_their_bandwidth(estimator, order):
    settings = {"firmware.velocity_estimator": estimator, "firmware.velocity_bandwidth": 100}
    sim = free(only("direct_500w", settings=settings), 0.01)
    sim.push(torque=dt.Sine(amplitude=0.1, frequency=100 / (2 * np.pi)))
    sim.run(0.2)
    signals = record(sim, 0.5)
    estimate, truth = (
        phasor(signals["time"], signals[name], 100)
        for name in ("measured_velocity", "rotor_velocity")
    )
    assert estimate / truth == approx((1 + 1j) ** -order, abs=0.005)


@pytest.mark.parametrize(("preset", "speed"), [("direct_500w", 150.0), ("harmonic_25", -1.5)])
@pytest.mark.parametrize("scale", [0.8, 1.25])
def test_flux_observer_corrects_a_wrong_kt(preset, speed, scale):
    drive = dt.Drive.load(preset, {"firmware.flux_scale": scale, "firmware.flux_observer": True})
    torque = drive.limits.torque / 3
    now = steady(held(drive, speed, torque=torque), 0.5)
    assert now["flux_estimate"] == approx(drive.motor.flux_linkage, rel=0.02)
    assert now["motor_torque"] * drive.gear.ratio == approx(torque, rel=0.02)


def test_flux_observer_rests_at_standstill():
    settings = {"firmware.resistance_scale": 1.5, "firmware.flux_observer": True}
    now = steady(held(dt.Drive.load("direct_500w", settings), torque=1.5), 2.0)
    assert now["flux_estimate"] == approx(0.05, rel=2e-3)


def commutation_error(sim):
    """The electrical angle between the current that is asked for and the true one. deg"""
    sim.set("drive.shaft.effects.noise", False)
    sim.set("drive.shaft.motor.inertia", 1e3)
    current = sim.get("drive.shaft.limits.current") / 2
    sim.controller = lambda m: dt.Command(current_d=current)
    sim.set("handover_time", 0)
    now = steady(sim)
    return np.degrees(np.arctan2(now["current_q"], now["current_d"]))


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "dc_servo"])
@pytest.mark.parametrize("zero", [0.4, -2.8])
def test_calibration_finds_the_zero_within_half_a_degree(preset, zero):
    drive = dt.Drive.load(preset, {"fault.encoder_zero": zero})
    sim = free(drive, 0.009 if preset == "direct_500w" else drive.reflected_inertia)
    assert commutation_error(sim.copy()) == approx(np.degrees(zero), abs=0.5)
    sim.calibrate()
    log = sim.run(3.3)
    assert log.status_times["shaft", "calibrating"] == approx(3.0, abs=0.01)
    assert abs(commutation_error(sim)) < 0.5


def test_calibration_allows_for_gravity():
    sim = pendulum(dt.Drive.load("harmonic_25", {"fault.encoder_zero": 0.4}), 5.0, 0.5)
    sim.calibrate()
    sim.run(3.5)
    assert abs(commutation_error(sim)) < 0.5


def test_an_arm_under_pid_resumes_gently_after_calibration():
    sim = dt.load("two_link", {"controller": "pid", "drive.*.fault.encoder_zero": 0.5})
    sim.calibrate()
    sim.run(3.0)
    assert np.abs(sim.run(1.0)["link_position"] - [0.3, -0.9]).max() < 0.005


def test_the_joint_law_runs_at_every_tick_between_commands():
    law = {"position": 0.0, "velocity": 1.0, "stiffness": 2.0}
    sim = free(only("direct_500w"), 0.01, {"control_rate": 20}, **law)
    signals = record(sim, 0.05)
    error = signals["time"][:-1] - signals["measured_position"][:-1]
    np.testing.assert_allclose(signals["torque_command"][1:], 2.0 * error, atol=TICK / 10)


@pytest.mark.parametrize(
    ("settings", "speed", "limit", "torque"),
    [
        ({"limits.torque": 50}, 0, "torque_limit", 50),
        ({"limits.current": 2}, 0, "current_limit", 2 * 18.75),
        ({}, 2.15, "voltage_limit", None),
    ],
)
def test_status_names_the_limit_that_binds(settings, speed, limit, torque):
    sim = held(only("harmonic_25", settings=settings | HEAVY_ROTOR), speed, torque=100.0)
    sim.run(0.05)
    log = sim.run(0.05)
    assert statuses(log) == {limit} and log.active(limit).all() and limit in log.summary()
    delivered = 100 * sim.read("motor_torque")[0]
    assert delivered == approx(torque, rel=1e-3) if torque else 0 < delivered < 50


def test_a_voltage_command_meets_no_limit_of_the_law():
    assert not dt.load("dc_servo").run().status_times
