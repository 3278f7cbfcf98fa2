"""The engine against answers that do not come from it."""

import numpy as np
import pytest
from scipy import signal

import drivetwin as dt
from engine.rigs import IDEAL, wheel


def arm_inertia(elbow):
    """Lagrange's result for two links and a point payload."""
    fore = 0.063 + 2.8 * 0.3**2 + 2 * 0.6**2
    coupling = 0.8 * (2.8 * 0.3 + 2 * 0.6) * np.cos(elbow)
    upper = 0.16 + 4 * 0.4**2 + (2.8 + 2) * 0.8**2
    return np.array([[upper + fore + 2 * coupling, fore + coupling], [fore + coupling, fore]])


def test_stretched_arm_starts_wound_up_against_gravity():
    sim = dt.load("two_link", {"start_position": [0, 0], "controller": "impedance"} | IDEAL)
    log = sim.run(0.5)
    assert log["gear_torque"] == pytest.approx(np.tile([73.38, 20.01], (500, 1)), abs=0.005)
    assert np.abs(log["link_position"]).max() < 1e-9
    assert sim.measure().model.gravity([0, 0]) == pytest.approx([73.38, 20.01], abs=0.005)


@pytest.mark.parametrize("elbow", [0.0, -0.9, 2.0])
def test_believed_inertia_is_the_closed_form_plus_rotors(elbow):
    rotors = np.diag([3.93e-4 + 1.69e-4, 3.21e-5 + 0.413e-4]) * 100**2
    inertia = dt.load("two_link").measure().model.inertia([0.4, elbow])
    assert inertia == pytest.approx(arm_inertia(elbow) + rotors, rel=1e-9)


@pytest.mark.parametrize("stepping", ["auto", "lockstep"])
def test_links_accelerate_as_the_closed_form_inertia_says(stepping):
    sim = dt.load("two_link", {"gravity": [0, 0, 0], "stepping": stepping} | IDEAL)
    sim.push(torque=[10.0, -4.0])
    velocity = sim.run(5e-5, log_rate=20000)["link_velocity"][0]
    assert velocity / 5e-5 == pytest.approx(np.linalg.solve(arm_inertia(-0.9), [10, -4]), rel=1e-6)


def current_step_error():
    resistance, inductance, bandwidth, tick = 0.33, 730e-6, 3000.0, 5e-5
    drive = dt.Drive.load(
        "harmonic_25", {"current_loop.bandwidth": bandwidth, "motor.inertia": 100}
    )
    sim = wheel(drive.ideal(), 1.0)
    sim.controller = lambda m: [1.5 * 10 * 12.5e-3 * 100]  # one amp
    current = sim.run(0.005, log_rate=20000)["current_q"][:, 0]

    # A held voltage on an RL circuit, a PI by forward Euler, and one tick of delay.
    pole = np.exp(-resistance * tick / inductance)
    kp, ki = bandwidth * inductance, bandwidth * resistance * tick
    numerator = (1 - pole) / resistance * np.array([kp, ki - kp])
    denominator = np.polyadd(np.poly([pole, 1, 0]), numerator)
    _, (expected,) = signal.dstep((numerator, denominator, tick), n=101)
    return np.abs(current - expected[1:, 0]).max()


def test_current_step_follows_the_closed_form_loop():
    assert current_step_error() < 1e-3


def resonance_error(stepping, link):
    stiffness, rotor = 5e4, (3.21e-5 + 0.413e-4) * 100**2
    drive = dt.Drive.load("harmonic_25", {"gear.stiffness": stiffness, "gear.damping": 0}).ideal()
    sim = wheel(drive, link, {"stepping": stepping})
    sim.controller = lambda m: [0.0]
    sim.push(torque=5.0, duration=5e-4)
    twist = sim.run(0.5, log_rate=20000)["gear_twist"][100:, 0]
    rising = np.flatnonzero((twist[:-1] < 0) & (twist[1:] >= 0))
    measured = 2 * np.pi * (len(rising) - 1) / ((rising[-1] - rising[0]) * 5e-5)
    return abs(measured / np.sqrt(stiffness * (1 / rotor + 1 / link)) - 1)


@pytest.mark.parametrize("stepping", ["auto", "lockstep"])
@pytest.mark.parametrize("link", [2.0, 0.01])
def test_two_mass_resonance(stepping, link):
    assert resonance_error(stepping, link) < 0.01


def test_harmonic_32_twists_as_in_its_makers_worked_example():
    sim = wheel(dt.Drive.load("harmonic_32").ideal(), 0.5)
    sim.controller = dt.PID()
    sim.push(torque=60.0)
    twist = sim.run(3.0)["gear_twist"][-1, 0]
    assert -twist == pytest.approx(7.15e-4, rel=0.002)


def test_tip_position_is_the_forward_kinematics_between_long_steps():
    sim = dt.load("two_link")
    sim.target = dt.Sine(amplitude=0.3, frequency=0.7)
    log = sim.run(2.0, log_rate=20000)
    shoulder, elbow = log["link_position"].T
    expected = 0.8 * np.exp(1j * shoulder) + 0.6 * np.exp(1j * (shoulder + elbow))
    assert log.lockstep_time == 0
    assert np.abs(log["tip_position"] @ [1, 0, 1j] - expected).max() < 2e-6


def test_push_in_newtons_deflects_by_the_springs_in_series():
    sim = dt.load("two_link", {"gravity": [0, 0, 0], "drive.*.gear.stiffness": 2e4} | IDEAL)
    sim.controller = dt.Impedance(stiffness=5000.0, damping=[400, 150])
    sim.push("tip", force=[0, 0, -20])
    shoulder, elbow = sim.run(3.0)["link_position"][-1]
    fore = 0.6 * np.cos(shoulder + elbow)
    torque = -20 * np.array([0.8 * np.cos(shoulder) + fore, fore])
    assert [shoulder - 0.3, elbow + 0.9] == pytest.approx(torque * (1 / 5000 + 1 / 2e4), rel=1e-4)
