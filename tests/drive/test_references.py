"""The figures of docs/validation.md."""

import numpy as np
import pytest

from . import peers, published, two_mass


@pytest.mark.parametrize("peer", peers.PEERS)
@pytest.mark.parametrize("name", peers.CASES)
def test_currents_and_torque_agree_with_other_simulators(name, peer):
    case = peers.CASES[name]
    assert peers.worst_error(peers.in_drivetwin(case), peers.PEERS[peer](case)) < 0.005


def test_switching_with_dead_time_agrees_with_motulator():
    case = peers.SWITCHED
    assert peers.worst_error(peers.in_drivetwin(case), peers.in_motulator(case)) < 0.005


@pytest.mark.parametrize("open_loop", [False, True])
@pytest.mark.parametrize("point", published.INVERTER_POINTS, ids=str)
def test_averaged_and_switched_inverters_agree_in_the_mean(point, open_loop):
    assert published.inverter_difference(*point, open_loop) < 0.02


@pytest.mark.parametrize("point", published.OUT_OF_VOLTAGE, ids=str)
def test_the_inverters_agree_at_full_modulation(point):
    assert published.inverter_difference(*point, False) < 0.02


@pytest.mark.parametrize("case", two_mass.CASES)
def test_motor_gear_and_link_agree_with_scipy(case):
    ours, reference = two_mass.compare(case)
    assert min(-reference["gear_torque"].min(), reference["gear_torque"].max()) > 14  # the knee
    assert peers.worst_error(ours, reference) < 0.005


def test_dc_servo_has_the_textbook_response():
    figures = published.servo_figures()
    assert figures["overshoot"] == pytest.approx(14.4, abs=0.5)
    assert figures["phase_margin"] == pytest.approx(54.5, abs=0.5)
    assert figures["crossover"] == pytest.approx(68.3, rel=0.01)
    assert figures["rise_time"] == pytest.approx(0.0188, rel=0.02)
    assert figures["settling_time"] == pytest.approx(0.0672, rel=0.02)


@pytest.mark.parametrize("size", published.STIFFNESS)
def test_twist_is_the_catalogues(size):
    _, loading = published.torsion(size)
    np.testing.assert_allclose(loading["twist"], loading["catalogue"], rtol=0.03)


def test_twist_is_that_of_the_makers_worked_example():
    _, loading = published.torsion(32)
    assert np.interp(60, loading["torque"], loading["twist"]) == pytest.approx(7.15e-4, rel=0.03)


@pytest.mark.parametrize("size", [17, 20, 25, 32])
def test_efficiency_is_the_catalogues(size):
    table = published.efficiency(size)
    np.testing.assert_allclose(table["efficiency"], table["catalogue"], atol=0.05)


@pytest.mark.parametrize(("size", "torque"), published.BACKDRIVING_TORQUE.items())
def test_backdriving_torque_is_the_catalogues(size, torque):
    assert published.backdriving_torque(size) == pytest.approx(torque, rel=0.25)


@pytest.mark.parametrize("motor", published.NO_LOAD_RPM)
def test_no_load_speed_is_the_datasheets(motor):
    assert published.no_load_rpm(motor) == pytest.approx(published.NO_LOAD_RPM[motor][1], rel=0.02)
