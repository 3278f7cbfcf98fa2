"""The dynamometer's tests, against what the parameters give by hand."""

import numpy as np
import pytest
from pytest import approx

import drivetwin as dt

from .rig import PRESETS, RPM, only


def test_envelope_of_an_ideal_motor():
    drive = only("harmonic_25", settings={"limits.torque": 1e3})
    speeds = np.array([50.0, 150.0, 190.0, 215.0])
    table = dt.Dynamometer(drive, "motor").envelope(speeds).table
    # The q current at which the voltage vector reaches the bus's circle, with no d current.
    roots = [
        np.roots(
            [0.33**2 + (w * 730e-6) ** 2, 2 * 0.33 * w * 0.0125, (w * 0.0125) ** 2 - 48**2 / 3]
        )
        for w in 10 * speeds
    ]
    currents = np.minimum(np.max(roots, axis=1), 12)
    np.testing.assert_allclose(table["torque"], 0.1875 * currents, rtol=5e-3)
    assert "current_limit" in table["status"][0] and "voltage_limit" in table["status"][3]


def test_efficiency_of_an_ideal_drive_is_set_by_copper_loss():
    result = dt.Dynamometer(only("qdd_6")).efficiency_map([10, 30], [-5, 2, 8, 30])
    table = result.table[result.table["torque"] < 30]
    power = table["speed"] * table["torque"]
    loss = 1.5 * 0.13 * (table["torque"] / (6 * 1.5 * 21 * 2.4e-3)) ** 2
    expected = (power / (power + loss)) ** np.sign(power)
    np.testing.assert_allclose(table["efficiency"], expected, rtol=3e-3)
    beyond = result.table[result.table["torque"] == 30]
    assert beyond["efficiency"].isna().all() and (beyond["status"] != "").all()


def test_backdriving_torque_counts_the_motors_iron_only_in_the_whole_drive():
    drive = dt.Drive.load("harmonic_25", {"effects.cogging": False, "gear.transmission_error": 0})
    gear, whole = (dt.Dynamometer(drive, part).backdriving_torque() for part in ("gear", "drive"))
    assert gear == approx(6.9 / (1 - 0.11), rel=5e-3)
    assert whole == approx((6.9 + 100 * 0.008) / (1 - 0.11), rel=5e-3)


def test_frequency_response_finds_the_resonance_and_the_current_loop():
    settings = {"gear.stiffness": 31e3, "current_loop.bandwidth": 600}
    drive = only("harmonic_25", settings=settings | {"firmware.velocity_bandwidth": 1e6})
    natural = np.sqrt(31e3 / drive.reflected_inertia) / (2 * np.pi)
    frequencies = natural * np.array([0.1, 0.9, 1, 1.1, 3])
    result = dt.Dynamometer(drive).frequency_response(frequencies, amplitude=1.0)
    assert result.summary["resonance"] == approx(natural)
    off_peak = result.table.iloc[[0, -1]]  # where the rotor's back-EMF disturbs little
    measured = off_peak["current_gain"] * np.exp(1j * off_peak["current_phase"])
    lag = 1 / (1 + 2j * np.pi * off_peak["frequency"] / 600)
    np.testing.assert_allclose(measured, lag, atol=0.02)
    assert -2 * np.pi < result.table["torque_phase"].iloc[-1] < -np.pi


def test_thermal_rise_ends_where_the_losses_can_leave():
    bodies = {"thermal.winding_capacity": 1, "thermal.housing_capacity": 1}
    drive = only("qdd_6", "heating", settings=bodies | {"motor.flux_per_kelvin": 0})
    result = dt.Dynamometer(drive).thermal_rise(4.0, 10.0, duration=60)
    cold_rise = (1.23 + 0.3) * 1.5 * 0.13 * (4 / (6 * 1.5 * 21 * 2.4e-3)) ** 2
    rise = cold_rise / (1 - 0.00393 * cold_rise)
    assert result.summary["winding_temperature"] == approx(20 + rise, rel=3e-3)
    assert result.table["time"].iloc[-1] == approx(60, abs=0.01)
    np.testing.assert_allclose(result.table["torque"], 4.0, rtol=3e-3)


@pytest.mark.parametrize("part", ["drive", "gear", "motor"])
@pytest.mark.parametrize("preset", PRESETS)
def test_every_part_of_every_preset_reaches_its_rated_point(preset, part):
    drive = dt.Drive.load(preset)
    scale = drive.gear.ratio if part == "motor" else 1
    speed = 0.3 * drive.supply.voltage / drive.torque_constant / drive.gear.ratio * scale
    torque = (drive.gear.rated_torque or 5) * 0.9 / scale
    bench = dt.Dynamometer(drive, part)
    table = bench.efficiency_map(min(speed, 20) if preset == "dc_servo" else speed, torque).table
    assert 0 < table["efficiency"][0] < 1 and table["status"][0] == ""
    assert drive == dt.Drive.load(preset)


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "dc_servo"])
def test_every_preset_can_give_its_rated_torque_for_ever(preset):
    drive = dt.Drive.load(preset, {"thermal.winding_capacity": 0.5, "thermal.housing_capacity": 1})
    speed = 1000 * RPM / drive.gear.ratio
    last = dt.Dynamometer(drive).thermal_rise(speed=speed, duration=15).table.iloc[-1]
    assert "current_limit" not in last["status"] and last["winding_temperature"] < 125
    assert last["torque"] == approx(drive.gear.rated_torque, rel=0.01)


def test_every_result_has_a_figure():
    bench = dt.Dynamometer("qdd_6")
    for result in (
        bench.envelope(),
        bench.efficiency_map([10, 50], [2, 8]),
        bench.efficiency_map(10, [2, 8]),
        bench.torsion(),
        bench.frequency_response([10, 100]),
        bench.thermal_rise(duration=2),
    ):
        figure = result.plot()
        assert any(axes.has_data() for axes in figure.axes)
        assert "mini-cheetah" in repr(result)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dt.Dynamometer("qdd_6", "rotor"), "part = 'rotor'"),
        (lambda: dt.Dynamometer("qdd_6", temperature=900), "thermal.start"),
        (lambda: dt.Dynamometer("qdd_6", "gear").no_load_speed(), "no speed of its own"),
        (lambda: dt.Dynamometer("qdd_6").envelope([]), "speeds"),
        (lambda: dt.Dynamometer("qdd_6").efficiency_map(1, np.nan), "torques"),
        (lambda: dt.Dynamometer("qdd_6").torsion(0), "torque = 0"),
        (lambda: dt.Dynamometer("qdd_6").frequency_response([0, 10]), "frequencies"),
        (lambda: dt.Dynamometer("qdd_6").thermal_rise(duration=-1), "duration"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(dt.InputError, match=cause):
        call()
