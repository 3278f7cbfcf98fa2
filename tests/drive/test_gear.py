"""Friction, hysteresis, play and resonance."""

import numpy as np
import pytest
from pytest import approx

import drivetwin as dt
from drivetwin.dynamometer.bench import phasor

from .rig import HARMONIC, TICK, free, held, only, record, steady

# Of harmonic_25, at the joint.
COULOMB, BREAKAWAY, VISCOUS = 5.75, 6.9, 5.63
CLAMPED = {"friction.coulomb": 1e4}


def test_friction_sticks_without_creep_and_lets_go_at_breakaway():
    drive = only("harmonic_25", "friction", settings={"friction.load_backdriving": 0})
    sim = free(drive, 0.5, {"control_rate": 20})
    sim.push(torque=dt.MinimumJerk(waypoints=[[0.98 * BREAKAWAY]], duration=1.0))
    assert sim.run(30, log_rate=0).peak("rotor_velocity")[0] == 0
    sim.push(torque=dt.MinimumJerk(waypoints=[[0.04 * BREAKAWAY]], duration=0.5))
    sim.run(1.5)
    assert sim.read("link_velocity")[0] > 0.1


@pytest.mark.parametrize("preset", [*HARMONIC, "qdd_6"])
def test_a_preset_with_all_its_noise_does_not_creep(preset):
    drive = dt.Drive.load(preset)
    sim = free(drive, drive.reflected_inertia, {"control_rate": 20})
    sim.push(torque=dt.MinimumJerk(waypoints=[[0.5 * drive.friction.coulomb]], duration=1.0))
    sim.run(2, log_rate=0)
    assert sim.run(5, log_rate=0).peak("rotor_velocity")[0] == 0


@pytest.mark.parametrize("speed", [0.01, 0.03, 0.3, -2.0])
def test_friction_has_stribeck_coulomb_and_viscous_parts(speed):
    # Enough damping in the gear keeps the falling branch from stick-slip.
    settings = {"gear.damping": 300, "friction.load_driving": 0, "friction.load_backdriving": 0}
    now = steady(held(only("harmonic_25", "friction", settings=settings), speed), 0.3)
    dry = COULOMB * (1 + 0.2 / (1 + (speed / 0.01) ** 2))
    assert -now["gear_torque"] == approx(np.sign(speed) * dry + VISCOUS * speed, rel=2e-3)


def test_a_slow_soft_drive_sticks_and_slips():
    sim = held(only("sea", "friction"), 0.005)
    sim.run(2)
    speed = record(sim, 3, rate=1000)["rotor_velocity"] / 100
    assert (speed == 0).mean() > 0.3 and speed.max() > 3 * 0.005


@pytest.mark.parametrize("direction", [1, -1])
def test_friction_grows_with_load_and_differs_when_back_driven(direction):
    settings = {"friction.load_driving": 0.1, "friction.load_backdriving": 0.3, "gear.damping": 300}
    drive = only("harmonic_25", "friction", settings=settings)
    driving, braking = (
        direction * steady(held(drive, direction, torque=direction * torque), 0.2)["gear_torque"]
        for torque in (60.0, -60.0)
    )
    assert driving == approx((60 - COULOMB - VISCOUS) / 1.1, rel=2e-3)
    assert braking == approx((-60 - COULOMB - VISCOUS) / 0.7, rel=2e-3)


def test_a_self_locking_gear_drives_but_cannot_be_back_driven():
    drive = dt.Drive.load("harmonic_25", {"friction.load_backdriving": 1.05})
    assert dt.Dynamometer(drive).backdriving_torque() == np.inf
    assert dt.Dynamometer(drive).no_load_speed() > 2


def test_cold_grease_is_stiffer():
    def drag(temperature):
        settings = {"thermal.start": temperature, "friction.coulomb": 0, "gear.damping": 300}
        return steady(held(only("harmonic_25", "friction", settings=settings), 1.0))["gear_torque"]

    assert drag(0) / drag(20) == approx(np.exp(0.058 * 20), rel=2e-3)


def test_link_damping_brakes_the_link():
    sim = free(only("qdd_6", settings={"link.damping": 0.5}), 0.01, torque=2.0)
    assert steady(sim, 0.4)["link_velocity"] == approx(4.0, rel=1e-3)


@pytest.mark.parametrize("preset", ["harmonic_14", "harmonic_32", "sea"])
def test_the_torsion_loop_has_its_width(preset):
    drive = dt.Drive.load(preset)
    summary = dt.Dynamometer(drive).torsion().summary
    assert summary["loop_width"] == approx(drive.gear.hysteresis, rel=0.03)


def test_hysteresis_closes_its_loops_and_loses_their_area():
    settings = CLAMPED | {"gear.damping": 0, "link.damping": 100}
    sim = free(only("harmonic_25", "friction", "hysteresis", settings=settings), 0.01)
    # An inner loop from 40 to 30 and back, within the outer one from 60 to -60 and back.
    corners = [0, 60, -60, 40, 30, 40, 60, 30, 60]
    times = np.arange(2 * len(corners))
    torques = np.repeat(corners, 2)[:, None]
    sim.push(torque=dt.Samples(times=times, positions=torques, interpolation="linear"))
    sim.run(1.0)
    logs = [sim.run(2.0, channels=["link_position", "gear_torque"]) for _ in corners[1:]]
    twist = [log["link_position"][-1, 0] for log in logs]
    assert twist[4] == approx(twist[2], rel=1e-6)
    assert twist[5] == approx(twist[0], rel=1e-6) and twist[7] == approx(twist[0], rel=1e-6)
    assert twist[6] - twist[3] > 1e-5  # the same 30 Nm, reached on two paths
    path = [np.concatenate([log[name][:, 0] for log in logs[1:6]]) for name in logs[0].channels[1:]]
    lost = sum(log.energy.hysteresis_loss for log in logs[1:6])
    assert abs(np.trapezoid(*path)) == approx(lost, rel=0.01) and lost > 1e-3


def test_transmission_error_comes_twice_a_motor_turn():
    settings = {"motor.inertia": 1.0}
    sim = free(only("harmonic_25", "transmission_error", settings=settings), 0.01)
    sim.set("start_velocity", 0.2)
    signals = record(sim, 2.0, rate=1000)
    error = signals["link_position"] - signals["measured_position"]
    assert 2 * abs(phasor(signals["time"], error, 2 * 20)) == approx(1.16e-4, rel=0.01)


@pytest.mark.parametrize("preload", [0, 2.0])
def test_play_opens_only_above_the_preload(preload):
    drive = dt.Drive.load("qdd_6", {"gear.preload": preload})
    table = dt.Dynamometer(drive).torsion(6.0).table
    table = table[np.abs(np.abs(table["torque"]) - preload) > 0.5]
    play = 1.5e-3 * np.sign(table["torque"]) * (np.abs(table["torque"]) > preload)
    np.testing.assert_allclose(table["twist"], table["torque"] / 2000 + play, atol=2e-5)


def test_no_torque_passes_within_the_play():
    signals = record(free(only("qdd_6", "backlash"), 0.05, torque=0.5), 0.02)
    inside = np.abs(signals["gear_twist"]) < 1.5e-3
    first_touch = np.argmin(inside)
    assert signals["time"][first_touch] == approx(np.sqrt(3e-3 * 36 * 6.8e-5 / 0.5), rel=0.08)
    assert not signals["gear_torque"][:first_touch].any()
    assert not signals["link_position"][:first_touch].any()
    assert signals["gear_torque"].max() > 0.5


def test_teeth_never_pull_and_hysteresis_leaves_the_play_free():
    sim = free(only("harmonic_25", "backlash", "hysteresis", settings={"gear.backlash": 4e-3}), 1.0)
    sim.push(torque=40.0, duration=0.01)
    before = sim.copy()
    signals = record(sim, 0.3)
    twist, torque = signals["gear_twist"], signals["gear_torque"]
    assert torque.max() > 10 and torque.min() < -10
    assert np.abs(torque[np.abs(twist) < 1.8e-3]).max() < 1e-3
    assert (torque * np.sign(twist)).min() > -0.5  # the damper alone would pull with 4 Nm
    energy = before.run(0.3).energy
    assert abs(energy.residual) < 2e-3 * energy.losses


@pytest.mark.parametrize(
    ("preset", "link"),
    [("harmonic_25", 2.0), ("sea", 0.3), ("qdd_6", 0.02), ("direct_500w", 0.009)],
)
def test_the_response_is_that_of_two_masses_and_a_spring(preset, link):
    drive = only(preset)
    stiffness, rotor = np.min(drive.gear.stiffness), drive.reflected_inertia
    natural = np.sqrt(stiffness * (1 / rotor + 1 / link))
    speeds = natural * np.array([0.3, 0.7, 1.4])
    table = dt.Dynamometer(drive).frequency_response(speeds / (2 * np.pi), 0.1, 0, link).table
    measured = table["torque_gain"] / table["current_gain"]
    measured = measured * np.exp(1j * (table["torque_phase"] - table["current_phase"]))
    spring = stiffness + 1j * speeds * drive.gear.damping
    expected = spring * link / (spring * (rotor + link) - speeds**2 * rotor * link)
    # The damper sees the velocities of the last tick, which shows at hundreds of hertz.
    lag = drive.gear.damping * speeds**2 * TICK / stiffness
    assert (np.abs(measured / expected - 1) < 0.002 + 1.5 * lag).all()


def test_a_preset_rings_at_its_catalogue_stiffness_after_a_small_knock():
    sim = free(dt.Drive.load("harmonic_25"), 2.0)
    sim.push(torque=2.0, duration=0.005)
    twist = record(sim, 0.3)["gear_twist"][200:]
    crossings = np.flatnonzero(np.diff(np.sign(twist)))
    assert np.pi / (np.diff(crossings).mean() * TICK) == approx(np.sqrt(31e3 / 2.0), rel=0.01)
