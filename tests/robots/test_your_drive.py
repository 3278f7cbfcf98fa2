"""From a datasheet to a drive, its sizing, and its stand-in for plain MuJoCo."""

import math

import mujoco
import numpy as np
import pytest
from pytest import approx

import drivetwin as dt

SHEET = {"voltage": 24, "ratio": 6, "peak_torque": 12, "ratings_at": "output", "poles": 42}
KT = 0.0827  # Nm for each peak amp at the motor, which Kv = 100 gives


@pytest.mark.parametrize(
    "constant",
    [
        {"kv": 100, "volts": "peak"},
        {"kv": 141.42, "volts": "rms"},
        {"ke": 10, "volts": "peak"},
        {"kt": KT * 1.4142, "amps": "rms", "kt_at": "motor"},
        {"kt": KT / 0.907, "amps": "block", "kt_at": "motor", "kv": 104.7, "volts": "block"},
        {"kt": KT * 6, "amps": "peak", "kt_at": "output"},
        {"no_load_rpm": 400},
    ],
)
def test_every_convention_gives_the_same_motor(constant):
    drive = dt.Drive.from_datasheet(**SHEET, **constant)
    assert drive.torque_constant == approx(KT, rel=1e-3)
    assert drive.motor.pole_pairs == 21


def test_the_twin_runs_as_the_sheet_says():
    drive = dt.Drive.from_datasheet(
        **SHEET, kv=100, volts="peak", resistance=0.2, inductance=6e-5, winding="line"
    )
    assert (drive.motor.resistance, drive.motor.inductance_q) == approx((0.1, 3e-5))
    sim = dt.Load(0.01).simulation(drive.ideal())
    sim.controller = lambda m: 3.0
    rpm = sim.run(0.6)["rotor_velocity"][-1, 0] * 60 / math.tau
    assert rpm == approx(100 * 24, rel=0.01)


def test_estimates_are_listed_and_saved(tmp_path):
    drive = dt.Drive.from_datasheet({"gear.stiffness": 900}, **SHEET, kv=100, volts="peak")
    given = {"supply.voltage", "gear.ratio", "gear.stiffness", "limits.torque", "description"}
    given |= {"motor.pole_pairs", "motor.flux_linkage"}
    blank = dt.Drive().settings()
    differing = {key for key, value in drive.settings().items() if value != blank[key]}
    assert differing - drive.estimates.keys() == given
    drive.save(tmp_path / "mine.toml")
    assert "motor.resistance" in dt.Drive.load(tmp_path / "mine.toml").description


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({"kt": 0.0955, "amps": "peak", "kt_at": "motor"}, "kt = 0.0955 contradicts kv.*DC rule"),
        ({"kt": 0.117, "amps": "peak", "kt_at": "motor"}, "rms against peak"),
        ({"kt": 0.5, "amps": "peak", "kt_at": "motor"}, "gear's ratio"),
        ({"no_load_rpm": 2400}, "kv = 100 contradicts no_load_rpm = 2400"),
        ({"peak_current": 5, "amps": "peak"}, "peak_torque = 12 with peak_current = 5"),
        ({"pole_pairs": 42}, "poles = 42 contradicts pole_pairs = 42"),
        ({"poles": 21}, "come in pairs"),
        ({"rated_torque": 20}, "rated_torque = 20 is above peak_torque = 12"),
        ({"resistance": 170, "winding": "line"}, "resistance = 170 .* contradicts voltage"),
        ({"resistance": 0.2}, "add winding='line' or winding='phase'"),
        ({"resistance": 0.2, "inductance": 60, "winding": "line"}, "inductance = 60 .* henries"),
        ({"rotor_inertia": 607}, "rotor_inertia = 607.* kg m2"),
        ({"kv": 0.1}, "kv = 0.1 with voltage .* only 2.4 rpm"),
        ({"resistence": 0.2}, "resistance"),
        ({"kv": math.nan}, "kv = nan"),
    ],
)
def test_figures_that_cannot_be_right_are_named(figures, message):
    with pytest.raises(dt.InputError, match=message):
        dt.Drive.from_datasheet(**SHEET | {"kv": 100, "volts": "peak"} | figures)


def holding(torque, overrides=None):
    drive = dt.Drive.load("qdd_6", overrides).ideal()
    drive.effects.heating = True
    sim = dt.Load(0.1, torque).simulation(drive, start_position=math.pi / 2)
    sim.controller = dt.Impedance()
    return sim


def test_sizing_of_a_held_weight():
    sim = holding(4)
    report = dt.sizing(sim, duration=0.5)
    table = report.table.set_index("rating")
    current = 4 / (6 * 1.5 * 21 * 2.4e-3)
    assert table.loc["current", "use"] == approx(current / 40, rel=0.01)
    assert table.loc["voltage", "use"] == approx(0.13 * current / (24 / math.sqrt(3)), rel=0.02)
    assert table.loc["rms gear torque", "use"] == approx(4 / 6, rel=0.01)
    assert report.fits
    assert sim.time == 0

    quick = {"thermal.winding_capacity": 0.1, "thermal.housing_capacity": 0.1}
    settled = holding(4, quick | {"motor.flux_per_kelvin": 0}).run(5)["winding_temperature"][-1, 0]
    assert table.loc["temperature if repeated", "value"] == approx(settled, rel=0.01)


def test_sizing_finds_a_drive_that_would_overheat():
    report = dt.sizing(holding(5, {"thermal.housing_resistance": 2.5}), duration=0.2)
    assert not report.fits
    assert "tightest rating is temperature if repeated" in repr(report)


@pytest.mark.parametrize("preset", ["qdd_6", "harmonic_25"])
def test_the_exported_actuator_runs_in_plain_mujoco(preset, tmp_path):
    drive = dt.Drive.load(preset)
    actuator = dt.export_actuator(drive)
    errors = actuator.errors["rms"]
    assert errors["this actuator"] < 0.02 * errors["the motion itself"]
    assert errors["this actuator"] < 0.6 * errors["ideal torque source"]

    actuator.save(tmp_path / "drive.xml")
    load = dt.Load(10 * drive.reflected_inertia)
    rest = '<include file="drive.xml"/><actuator><dcmotor class="drive" joint="joint"/></actuator>'
    (tmp_path / "rig.xml").write_text(load.mjcf('class="drive"', rest))
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "rig.xml"))
    data = mujoco.MjData(model)
    torque = data.ctrl[0] = 0.4 * drive.limits.torque
    sim = load.simulation(drive)
    sim.controller = lambda m: torque
    for duration in (0.1, 1.0):  # while it speeds up, and when the voltage has run out
        mujoco.mj_step(model, data, round(1000 * duration))
        speed = sim.run(duration)["link_velocity"][-50:, 0]
        assert data.qvel[0] == approx(np.polyfit(range(-49, 1), speed, 1)[1], rel=0.06)


def test_a_ratio_among_the_known_keys_counts_as_the_sheets():
    sheet = SHEET | {"kv": 100, "volts": "peak"}
    without = {name: value for name, value in sheet.items() if name != "ratio"}
    assert dt.Drive.from_datasheet({"gear.ratio": 6}, **without) == dt.Drive.from_datasheet(**sheet)
    with pytest.raises(dt.InputError, match="contradicts"):
        dt.Drive.from_datasheet({"gear.ratio": 9}, **sheet)
