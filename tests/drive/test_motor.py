"""Motor, inverter, bus and heat, each against a closed form."""

import numpy as np
import pytest
from pytest import approx
from scipy.linalg import expm

import drivetwin as dt
from drivetwin.dynamometer.bench import phasor

from .rig import HEAVY_ROTOR, TICK, commanded, free, held, only, record, steady

NO_MTPA = {"current_loop.mtpa": False}


def test_torque_has_a_magnet_and_a_reluctance_part():
    now = steady(held(only("direct_500w", settings=HEAVY_ROTOR), torque=1.5, current_d=-5))
    assert now["motor_torque"] == approx(1.5, rel=1e-3)
    assert now["motor_torque"] / now["current_q"] == approx(0.15 * 1.05, rel=1e-3)


@pytest.mark.parametrize(("current", "share"), [(5, 1), (12, 1 / 1.12), (-12, 1 / 1.12)])
def test_saturation_lowers_kt_above_its_current(current, share):
    settings = HEAVY_ROTOR | {"motor.saturation_current": 6, "limits.torque": 1e3}
    now = steady(held(only("harmonic_25", "saturation", settings=settings), torque=current * 18.75))
    assert now["motor_torque"] / now["current_q"] == approx(0.1875 * share, rel=1e-3)


def test_cogging_has_its_amplitude_and_period():
    signals = record(held(only("direct_500w", "cogging"), 5.0), 1.0)
    assert abs(phasor(signals["time"], signals["gear_torque"], 12 * 5.0)) == approx(2e-3, rel=0.01)


@pytest.mark.parametrize("speed", [50.0, -200.0])
def test_iron_loss_is_a_drag(speed):
    sim = held(only("direct_500w", "iron_loss"), speed)
    drag = np.sign(speed) * 1e-3 + 2e-5 * speed
    assert steady(sim)["gear_torque"] == approx(-drag, rel=0.01)
    assert sim.run(0.1).energy.iron_loss == approx(0.1 * drag * speed, rel=1e-3)


def test_resistance_and_flux_follow_temperature():
    hot = only("direct_500w", settings=HEAVY_ROTOR | {"thermal.start": 90})
    assert steady(held(hot, voltage=1.0))["current_q"] == approx(10 / (1 + 0.00393 * 70), rel=1e-3)
    assert steady(held(hot, 100.0))["voltage_q"] == approx(10 * (1 - 0.0012 * 70), rel=1e-3)


def test_two_bodies_heat_as_their_linear_network():
    bodies = {"thermal.winding_capacity": 2, "thermal.housing_capacity": 10}
    drive = only("harmonic_25", "heating", settings=bodies | HEAVY_ROTOR)
    signals = record(held(drive, current_d=5.0), 10, rate=1)
    power = 1.5 * 0.33 * 5**2
    inner, outer = 1 / 1.3, 1 / 1.2
    # The state is the two rises, and a constant.
    flows = np.array(
        [[0.00393 * power - inner, inner, power], [inner, -inner - outer, 0], [0, 0, 0]]
    )
    rises = np.array([expm(flows / [[2], [10], [1]] * t)[:2, 2] for t in signals["time"]])
    np.testing.assert_allclose(signals["winding_temperature"] - 20, rises[:, 0], rtol=3e-3)
    np.testing.assert_allclose(signals["housing_temperature"] - 20, rises[:, 1], rtol=5e-3)


def test_friction_heats_the_housing():
    sim = held(only("harmonic_25", "heating", "friction"), 2.0)
    sim.run(2.0, log_rate=0)
    rise = 2.0 * (5.75 + 5.63 * 2) / (1 - 0.11) * 2.0 / 1500
    assert sim.read("housing_temperature")[0] - 20 == approx(rise, rel=0.02)


def test_dc_motor_takes_a_voltage():
    signals = record(free(dt.Drive.load("dc_servo"), 1e-6, voltage=10.0), 0.5, rate=100)
    slow, fast = np.sort(np.roots([1, 106.25, 635]))[::-1]
    time = signals["time"]
    shape = 1 + (fast * np.exp(slow * time) - slow * np.exp(fast * time)) / (slow - fast)
    np.testing.assert_allclose(signals["link_velocity"], 2500 / 635 * shape, atol=2e-3)


@pytest.mark.parametrize("kind", ["averaged", "switched"])
def test_dc_motor_takes_a_current(kind):
    drive = dt.Drive.load("dc_servo", {"inverter.kind": kind, "supply.voltage": 24})
    now = steady(held(drive, 100.0, torque=0.4), 0.3, 0.2)
    assert now["current_q"] == approx(10, rel=2e-3)
    assert now["voltage_q"] == approx(10 + 4, rel=2e-3)
    assert now["bus_current"] == approx(14 * 10 / 24, rel=3e-3)


def test_dc_motor_has_no_d_current_whatever_its_sensor_reads():
    drive = dt.Drive.load("dc_servo", {"current_sensor.offset": 0.5, "current_sensor.noise": 0.1})
    sim = held(drive, torque=0.4)
    assert sim.run(0.1).peak("current_d")[0] < 1e-9
    assert steady(sim)["current_q"] == approx(10 - 0.5, rel=2e-3)
    assert record(sim, 0.2)["applied_torque"].std() == approx(0.04 * 0.1, rel=0.3)


@pytest.mark.parametrize("kind", ["averaged", "switched"])
@pytest.mark.parametrize("compensation", [0, 0.5, 1])
def test_dead_time_takes_voltage_and_compensation_gives_it_back(kind, compensation):
    settings = {"inverter.kind": kind, "current_loop.dead_time_compensation": compensation}
    drive = only("direct_500w", "dead_time", settings=settings)
    now = steady(held(drive, voltage=0.0, voltage_d=3.0))
    # Leg A loses bus x dead time x rate, and the two others gain it.
    lost = 4 / 3 * 48 * 2e-6 * 1e4 * (1 - compensation)
    assert now["current_d"] == approx((3 - lost) / 0.1, rel=5e-3)


def test_switches_lose_by_conduction_and_by_switching():
    sim = held(only("direct_500w", "switch_loss"), current_d=10.0)
    sim.run(0.2)
    conduction, switching = 1.5 * 0.004 * 10**2, 48 * (10 + 5 + 5) * 50e-9 * 1e4
    assert sim.run(1.0).energy.inverter_loss == approx(conduction + switching, rel=1e-3)


@pytest.mark.parametrize("rate", [10e3, 40e3])
def test_pwm_ripple_is_that_of_a_chopper(rate):
    settings = {"inverter.kind": "switched", "inverter.switching_rate": rate, "supply.voltage": 24}
    sim = held(dt.Drive.load("dc_servo", settings), voltage=6.0)
    # Two legs in antiphase chop at twice the carrier's rate.
    ripple = 24 * 0.25 * (1 - 0.25) / (2 * rate * 0.01)
    assert steady(sim)["current_ripple"] == approx(ripple, rel=0.01)


def test_pwm_delay_is_one_tick():
    prompt, late = (
        record(held(only("direct_500w", *effects), voltage=1.0), 20 * TICK)["current_q"]
        for effects in ((), ("pwm_delay",))
    )
    np.testing.assert_allclose(late[1:], prompt[:-1], rtol=1e-6)
    assert late[0] == approx(0, abs=1e-9)


def test_bus_sags_under_load():
    drive = only("direct_500w", "bus_sag", settings={"supply.resistance": 1.0} | NO_MTPA)
    power = 1.5 * 150 + 1.5 * 0.1 * 10**2
    sagged = 24 + np.sqrt(24**2 - 1.0 * power)
    assert steady(held(drive, 150.0, torque=1.5))["bus_voltage"] == approx(sagged, rel=1e-3)


def test_regeneration_charges_the_capacitor_up_to_the_brake():
    drive = only("direct_500w", "bus_sag", settings={"supply.capacitance": 0.1} | NO_MTPA)
    sim = held(drive, 150.0, torque=-1.5)
    power = 1.5 * 150 - 1.5 * 0.1 * 10**2
    sim.run(0.05)
    voltage = record(sim, 0.05)["bus_voltage"]
    assert 0.1 / 2 * (voltage[-1] ** 2 - voltage[0] ** 2) == approx(0.05 * power, rel=0.01)
    sim.run(0.1)
    log = sim.run(0.1)
    assert log.peak("bus_voltage")[0] == approx(1.12 * 48)
    assert log.energy.brake_loss == approx(0.1 * power, rel=0.01)
    assert log.energy.supply == 0


def test_a_battery_takes_the_energy_back():
    drive = only("direct_500w", "bus_sag", settings={"supply.regenerative": True})
    log = held(drive, 150.0, torque=-1.5).run(0.5)
    assert log.energy.brake_loss == 0
    assert log.energy.supply == approx(-0.5 * 210, rel=0.02)


@pytest.mark.parametrize(("elbow_voltage", "shared"), [(48, True), (36, False)])
def test_drives_of_one_voltage_share_a_bus(elbow_voltage, shared):
    settings = {"drive.*.supply.resistance": 1.0, "drive.elbow.supply.voltage": elbow_voltage}
    sim = dt.load("two_link", settings | {"gravity": [0, 0, 0]})
    log = commanded(sim, current_d=[15.0, 0.0]).run(0.1)
    sag = [48, elbow_voltage] - log["bus_voltage"][-1]
    assert sag[0] == approx(1.5 * 0.075 * 15**2 / 47.5, rel=0.1)
    assert sag[1] == approx(sag[0] if shared else 0, abs=0.01)
