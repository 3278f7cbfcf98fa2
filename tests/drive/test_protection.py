"""Each fault trips from its physical cause, latches, coasts, and clears."""

import numpy as np
import pytest
from pytest import approx

import drivetwin as dt

from .rig import HEAVY_ROTOR, commanded, free, held, only, pendulum, record, statuses, steady

pytestmark = pytest.mark.filterwarnings("ignore::drivetwin.DriveFaultWarning")
LIMITS = {"torque_limit", "current_limit", "voltage_limit", "thermal_derating"}
# What is changed in a harmonic_25 that turns at 1 rad/s, and what is then commanded.
CAUSES = {
    "over_current": ({}, {"voltage": 27.0}),
    "over_speed": ({"protection.over_speed": 1.2}, {"torque": 100.0}),
    "under_voltage": ({"supply.resistance": 8.0}, {"torque": 100.0}),
    "over_voltage": ({"supply.brake_resistance": 1e9}, {"torque": -40.0}),
    "over_temperature": (
        {"thermal.winding_capacity": 0.01, "thermal.winding_resistance": 100.0},
        {"torque": 150.0},
    ),
    "encoder_loss": ({"fault.encoder_lost": True}, {"torque": 20.0}),
    "gear_overload": ({"protection.gear_overload": 60.0}, {"torque": 100.0}),
}


def tripped(fault):
    changes, command = CAUSES[fault]
    sim = free(dt.Drive.load("harmonic_25"), 30.0, {"start_velocity": 1.0}, torque=12.0)
    assert statuses(sim.run(0.05)) <= LIMITS
    before = {key: sim.get(f"drive.shaft.{key}") for key in changes}
    sim.set("drive.shaft", changes)
    commanded(sim, **command)
    with pytest.warns(dt.DriveFaultWarning, match=f"{fault} on shaft"):
        log = sim.run(0.4)
    return sim, log, before


@pytest.mark.parametrize("fault", CAUSES)
def test_a_fault_trips_latches_coasts_and_clears(fault):
    sim, log, before = tripped(fault)
    assert statuses(log) - LIMITS == {fault} and f"FAULT {fault}" in log.summary()
    assert abs(log.energy.residual) < 2e-3 * log.energy.losses

    # The cause goes, but the fault stays and the inverter gives nothing.
    sim.set("drive.shaft", before | {"thermal.winding_capacity": 0.01})
    log = commanded(sim, torque=30.0).run(0.3)
    assert log.active(fault).all()
    assert log.peak("current_q")[0] < 1e-6 and log.peak("bus_current")[0] < 1e-6
    assert log.energy.supply <= max(log.energy.capacitor, 0) + log.energy.source_loss + 1e-9
    assert log.energy.kinetic < 0

    sim.clear_faults()
    assert statuses(sim.run(0.1)) <= LIMITS
    assert steady(sim)["motor_torque"] == approx(0.3, rel=0.02)


@pytest.mark.parametrize(
    ("fault", "channel", "level"),
    [
        ("over_speed", "measured_velocity", 1.2),
        ("over_voltage", "bus_voltage", 1.3 * 48),
        ("over_temperature", "winding_temperature", 125),
    ],
)
def test_a_fault_trips_at_its_level(fault, channel, level):
    assert tripped(fault)[1].peak(channel)[0] == approx(level, rel=0.12)


def test_over_current_trips_within_a_tick():
    with pytest.warns(dt.DriveFaultWarning, match="over_current"):
        log = held(only("harmonic_25"), voltage=27.0).run(0.01)
    assert 18 < log.peak("current_q")[0] < 18 + 27 / 730e-6 * 50e-6


def test_a_fault_whose_cause_remains_trips_again():
    sim, _, _ = tripped("encoder_loss")
    sim.clear_faults()
    with pytest.warns(dt.DriveFaultWarning):
        assert sim.run(0.01).active("encoder_loss")[-1]


def test_an_encoder_that_comes_back_has_not_lost_its_turns():
    sim, _, before = tripped("encoder_loss")
    assert abs(sim.read("link_position") - sim.read("measured_position")) > 0.2
    sim.set("drive.shaft", before)
    sim.run(0.01)
    assert sim.read("measured_position") == approx(sim.read("link_position"), abs=1e-3)


def test_a_fault_stops_only_its_own_joint():
    sim = dt.load("two_link")
    sim.schedule(0.05, {"drive.elbow.fault.encoder_lost": True})
    with pytest.warns(dt.DriveFaultWarning, match="elbow"):
        log = sim.run(0.3)
    assert set(log.status_times) == {("elbow", "encoder_loss")}
    assert log["link_position"][-1, 0] == approx(0.3, abs=0.02)
    assert log["link_position"][-1, 1] < -0.95


@pytest.mark.parametrize(("speed", "rectifies"), [(2.0, False), (3.0, True)])
def test_an_open_inverter_brakes_only_above_the_no_load_speed(speed, rectifies):
    sim = held(only("harmonic_25"), speed)
    sim.emergency_stop()
    now = steady(sim)
    assert (now["motor_torque"] < -0.1 and now["bus_current"] < -0.5) == rectifies
    assert rectifies or abs(now["motor_torque"]) < 1e-9


@pytest.mark.parametrize(("action", "torque"), [("zero", 0), ("hold", 0.3)])
@pytest.mark.parametrize("command", [{"torque": 30.0}, {"voltage": 0.33 * 1.6}], ids=str)
def test_the_watchdog_zeroes_or_holds_the_torque(action, torque, command):
    settings = {"protection.watchdog_action": action, "protection.watchdog_time": 0.02}
    sim = held(only("harmonic_25", settings=settings | HEAVY_ROTOR), **command)
    sim.schedule(0.05, {"host.loss": 1.0})
    sim.schedule(0.1, {"host.loss": 0.0})
    with pytest.warns(dt.DriveFaultWarning, match="watchdog"):
        log = sim.run(0.2)
    assert log["time"][log.active("watchdog")[:, 0]][0] == approx(0.07, abs=0.0011)
    assert log.active("watchdog")[-1]
    assert sim.read("motor_torque")[0] == approx(torque, abs=1e-3)
    sim.clear_faults()
    assert steady(sim)["motor_torque"] == approx(0.3, rel=1e-3)


@pytest.mark.parametrize("command", [{"torque": -30.0}, {"voltage": -0.33 * 1.6}], ids=str)
def test_an_emergency_stop_ramps_the_torque_down(command):
    settings = {"protection.stop_time": 0.2, "protection.enabled": False}
    sim = held(only("harmonic_25", settings=settings | HEAVY_ROTOR), **command)
    sim.run(0.05)
    sim.emergency_stop()
    signals = record(sim, 0.3, rate=100)
    ramp = -0.3 * np.maximum(1 - (signals["time"] - 0.05) / 0.2, 0)
    np.testing.assert_allclose(signals["motor_torque"], ramp, atol=1e-3)
    log = sim.run(0.1)
    assert statuses(log) == {"emergency_stop"} and log.peak("bus_current")[0] < 1e-9


@pytest.mark.parametrize(("temperature", "share"), [(99, 1), (110, 0.7), (124, 0.28)])
def test_a_hot_winding_lowers_the_current_limit(temperature, share):
    settings = {"thermal.start": temperature, "limits.torque": 1e3}
    sim = held(only("harmonic_25", settings=settings | HEAVY_ROTOR), torque=1e3)
    assert steady(sim)["current_q"] == approx(12 * share, rel=1e-3)
    assert ("thermal_derating" in statuses(sim.run(0.01))) == (share < 1)


def test_a_stalled_drive_settles_below_its_trip_by_derating():
    drive = dt.Drive.load("qdd_6", {"thermal.winding_capacity": 1, "thermal.housing_capacity": 2})
    table = dt.Dynamometer(drive).thermal_rise(15, 0, duration=20).table
    last = table.iloc[-1]
    assert 100 < last["winding_temperature"] < 125 and "thermal_derating" in last["status"]
    allowed = 40 * (1 - 0.75 * (last["winding_temperature"] - 100) / 25)
    assert last["current_q"] == approx(allowed, rel=0.01)


def test_nothing_trips_with_the_protection_off():
    drive = dt.Drive.load("harmonic_25", {"protection.enabled": False})
    log = held(drive, voltage=27.0).run(0.1)
    assert statuses(log) <= LIMITS and log.peak("current_q")[0] > 18


def test_an_arm_is_picked_up_again_after_an_emergency_stop():
    sim = pendulum(dt.Drive.load("harmonic_25"), 4.0, 0.5, {"controller": "pid"})
    sim.emergency_stop()
    sim.run(0.3)
    assert sim.read("link_position")[0] < -0.05
    sim.clear_faults()
    assert statuses(sim.run(3.0)) <= LIMITS
    assert abs(sim.read("link_position")[0]) < 5e-3
