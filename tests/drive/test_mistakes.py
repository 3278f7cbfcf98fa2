"""The usual mistakes of commissioning, made at the start and in mid-run, and their symptoms."""

import numpy as np
import pytest
from pytest import approx

import drivetwin as dt

from .rig import free, held, pendulum, record, steady

pytestmark = pytest.mark.filterwarnings("ignore::drivetwin.DriveFaultWarning")
STIFFNESS = 20.0


@pytest.fixture(params=[0.0, 0.1], ids=["from the start", "timed"])
def make(request):
    """Makes a mistake in a simulation, and runs up to that moment."""

    def apply(sim, mistake):
        if request.param == 0:
            sim.set(mistake)
        else:
            sim.schedule(request.param, mistake)
            sim.run(request.param)
        return sim

    return apply


def spring(**gains):
    """The 500 W rig under an impedance law."""
    sim = free(dt.Drive.load("direct_500w"), 0.009)
    sim.controller = dt.Impedance(**{"stiffness": STIFFNESS, "damping": 0.6} | gains)
    return sim


def deflection(sim, load):
    sim.push(torque=load)
    return steady(sim, 0.8, 0.2)["link_position"]


@pytest.mark.parametrize("fault", ["encoder_reversed", "phases_swapped"])
def test_a_reversed_encoder_or_phase_order_gives_no_useful_torque(make, fault):
    def speed(mistake):
        sim = make(free(dt.Drive.load("direct_500w"), 0.009, damping=0.05), mistake)
        sim.controller = lambda m: 1.0
        return steady(sim, 1.0, 1.0)["link_velocity"]

    assert speed({}) > 100
    assert abs(speed({f"drive.shaft.fault.{fault}": True})) < 2


def test_a_reversed_encoder_turns_the_spring_against_its_target(make):
    sim = make(spring(), {"drive.shaft.fault.encoder_reversed": True})
    sim.target = 0.01
    assert abs(steady(sim, 1.0)["link_position"]) > 0.5


def test_a_zero_that_is_half_a_turn_off_runs_away(make):
    sim = make(spring(), {"drive.shaft.fault.encoder_zero": np.pi})
    sim.target = 0.01
    assert sim.run(1.0).peak("link_velocity")[0] > 100


@pytest.mark.parametrize("zero", [0.5, -1.0, np.pi / 2, 2.5])
def test_a_wrong_zero_lowers_the_torque_with_its_cosine(make, zero):
    sim = held(dt.Drive.load("harmonic_25"), 0.5, torque=60.0)
    make(sim, {"drive.shaft.fault.encoder_zero": zero})
    assert steady(sim, 0.3)["motor_torque"] == approx(0.6 * np.cos(zero), abs=0.005)


def test_a_wrong_zero_lets_a_balanced_arm_drift(make):
    def travel(zero):
        sim = pendulum(dt.Drive.load("qdd_6"), 1.0, 0.3)
        sim.controller = dt.Impedance(stiffness=0, damping=1.0)
        make(sim, {"drive.shaft.fault.encoder_zero": zero}).run(0.5)
        return sim.read("link_position")[0]

    assert abs(travel(0)) < 1e-3 and travel(0.7) < -0.1


@pytest.mark.parametrize("scale", [0.8, 1, 1.25])
def test_a_wrong_kt_changes_the_stiffness_by_its_ratio(make, scale):
    sim = make(spring(), {"drive.shaft.firmware.flux_scale": scale})
    assert 0.5 / deflection(sim, 0.5) == approx(STIFFNESS / scale, rel=0.02)


def chatter(sim, with_d=False):
    """The rms of the q current, or both, above 200 Hz, while the joint turns slowly. A"""
    sim.target = dt.Ramp(velocity=0.3)
    sim.run(0.1)
    signals = record(sim, 0.2)
    current = with_d * signals["current_d"] + 1j * signals["current_q"]
    fast = np.abs(np.fft.fftfreq(len(current), 50e-6)) > 200
    return np.fft.ifft(np.fft.fft(current) * fast).std()


def test_current_gains_that_are_too_high_chatter(make):
    # The d axis has the smaller inductance, so it is the first to go unstable.
    hasty = make(spring(), {"drive.shaft.current_loop.kp": 15.0})
    assert chatter(hasty, with_d=True) > 10 * chatter(spring(), with_d=True)


def test_a_velocity_filter_that_is_too_wide_chatters(make):
    def joint():
        sim = free(dt.Drive.load("qdd_6"), 0.05)
        sim.controller = dt.Impedance(stiffness=STIFFNESS, damping=0.5)
        return sim

    wide = make(joint(), {"drive.shaft.firmware.velocity_bandwidth": 1e6})
    assert chatter(wide) > 5 * chatter(joint())


@pytest.mark.parametrize("mistake", [{"host.delay": 0.03}, {"control_rate": 20}], ids=str)
def test_a_late_or_slow_outer_loop_oscillates_at_any_damping(make, mistake):
    def swing(mistake, damping):
        sim = make(free(dt.Drive.load("direct_500w"), 0.009), mistake)
        sim.controller = lambda m: (
            STIFFNESS * (0.02 - m.measured_position) - damping * m.measured_velocity
        )
        sim.run(1.5, log_rate=0)
        return np.ptp(sim.run(0.5)["link_position"])

    assert all(swing(mistake, damping) > 0.02 for damping in (0.2, 0.6, 2.0))
    # At 2.0 even a prompt loop rings the shaft into the torque limit.
    assert all(swing({}, damping) < 1e-4 for damping in (0.2, 0.6))


def test_without_gravity_feed_forward_the_arm_sags(make):
    def position(gravity):
        sim = pendulum(dt.Drive.load("direct_500w"), 0.25, 0.2)
        sim.controller = dt.Impedance(stiffness=STIFFNESS, damping=0.6)
        return steady(make(sim, {"controller.gravity": gravity}), 1.5)["link_position"]

    assert abs(position(True)) < 3e-4
    assert position(False) == approx(-0.25 * 9.81 * 0.2 / STIFFNESS, rel=0.02)


def test_at_the_torque_limit_the_spring_stops_being_a_spring(make):
    mistake = {"drive.shaft.limits.torque": 0.5}
    assert deflection(make(spring(), mistake), 0.4) == approx(0.4 / STIFFNESS, rel=0.02)
    sim = make(spring(), mistake)
    assert deflection(sim, 0.6) > 100 * 0.6 / STIFFNESS
    log = sim.run(0.1)
    assert log.active("torque_limit").all() and (log["torque_command"] == -0.5).all()
