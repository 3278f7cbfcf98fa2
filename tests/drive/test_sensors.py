"""The four sensors, and the link to the host."""

import numpy as np
import pytest
from pytest import approx

import drivetwin as dt

from .rig import HEAVY_ROTOR, TICK, free, only, record

EFFECT_OF = {
    "resolution": "quantisation",
    "noise": "noise",
    "offset": "sensor_offset",
    "delay": "sensor_delay",
}
SENSORS = ["motor_encoder", "link_encoder", "current_sensor", "torque_sensor"]


def readings(sensor, figure, value):
    """Measured and true values at each tick, while a voltage turns the motor and its load."""
    settings = {f"{name}.{figure}": 0 for name in SENSORS} | {f"{sensor}.{figure}": value}
    settings |= {"current_loop.filter_bandwidth": None, "protection.enabled": False}
    if sensor == "current_sensor":
        settings |= HEAVY_ROTOR  # the d axis stays on phase A
    sim = free(only("direct_500w", EFFECT_OF[figure], settings=settings), 0.002)
    sim.set("control_rate", 20000)
    seen = []

    def wiggle(m):
        channels = m.measured_position, m.measured_link_position, m.measured_current_d
        seen.append([values[0] for values in (*channels, m.measured_torque)])
        wave = np.sin(100 * m.time)
        return dt.Command(voltage=0.0 if sensor == "current_sensor" else wave, voltage_d=wave)

    sim.controller = wiggle
    true = record(sim, 0.1)
    rotor = true["link_position"] + true["gear_twist"]
    truths = [rotor, true["link_position"], true["current_a"], true["gear_torque"]]
    index = SENSORS.index(sensor)
    return np.array(seen)[1:, index], truths[index][:-1]


@pytest.mark.parametrize("sensor", SENSORS)
def test_resolution(sensor):
    measured, true = readings(sensor, "resolution", 0.002)
    np.testing.assert_allclose(measured / 0.002, np.round(measured / 0.002), atol=1e-3)
    assert np.abs(measured - true).max() == approx(0.001, rel=0.02)


@pytest.mark.parametrize("sensor", SENSORS)
def test_noise_is_white_and_has_its_size(sensor):
    error = np.subtract(*readings(sensor, "noise", 0.002))
    assert error.std() == approx(0.002, rel=0.06)
    assert abs(np.corrcoef(error[1:], error[:-1])[0, 1]) < 0.08


@pytest.mark.parametrize("sensor", SENSORS[1:])
def test_offset(sensor):
    np.testing.assert_allclose(np.subtract(*readings(sensor, "offset", 0.01)), 0.01, atol=1e-5)


def test_the_motor_encoders_offset_turns_the_field_but_homing_hides_it_from_the_position():
    settings = HEAVY_ROTOR | {"motor_encoder.offset": 0.1}
    signals = record(
        free(only("direct_500w", "sensor_offset", settings=settings), 1, current_d=5), 0.1
    )
    assert np.arctan2(signals["current_q"][-1], signals["current_d"][-1]) == approx(0.2, rel=1e-3)
    assert signals["measured_position"][-1] == approx(0, abs=1e-5)


@pytest.mark.parametrize("sensor", SENSORS)
def test_delay(sensor):
    measured, true = readings(sensor, "delay", 30 * TICK)
    np.testing.assert_allclose(measured[30:], true[:-30], atol=1e-5 * np.abs(true).max())


def test_noise_follows_the_seed_and_differs_between_joints():
    def noise(seed):
        log = dt.load("two_link", {"seed": seed}).run(1.0)
        return log["measured_torque"] - log["gear_torque"]

    first, other = noise(1), noise(2)
    np.testing.assert_array_equal(first, noise(1))
    correlations = np.corrcoef(np.hstack([first, other]).T) - np.eye(4)
    assert np.abs(correlations).max() < 0.12


def arrivals(settings):
    """When each command that arrived was sent, and how long it took. Its torque is its time."""
    sim = free(only("harmonic_25"), 1.0, settings)
    sim.controller = lambda m: 1 + m.time
    signals = record(sim, 2.0)
    torque, first = np.unique(signals["torque_command"], return_index=True)
    assert (np.diff(first) > 0).all()  # in order
    sent = torque[torque > 0] - 1
    return sent, signals["time"][first][torque > 0] - TICK - sent


def test_host_rate_and_delay():
    sent, latency = arrivals({"control_rate": 250, "host.delay": 0.0105})
    np.testing.assert_allclose(np.diff(sent), 0.004)
    np.testing.assert_allclose(latency, 0.0105)


def test_host_jitter_is_uniform():
    _, latency = arrivals({"host.delay": 0.002, "host.jitter": 0.0008})
    assert (latency.min(), latency.max()) == approx((0.002, 0.0028))
    assert latency.mean() == approx(0.0024, abs=2e-5)
    assert latency.std() == approx(0.0008 / np.sqrt(12), rel=0.05)


def test_host_jitter_beyond_a_period_keeps_the_order():
    _, latency = arrivals({"host.jitter": 0.005})
    assert 0.004 < latency.max() < 0.005 + TICK


def test_host_loses_its_share_of_commands():
    sent, latency = arrivals({"host.loss": 0.3})
    assert len(sent) == approx(1400, abs=60)
    np.testing.assert_allclose(latency, 0, atol=1e-9)
