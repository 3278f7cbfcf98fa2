"""Both the bench procedures and the fits find what the twin that made the logs was given."""

import numpy as np
import pytest
from pytest import approx

import drivetwin as dt
from identification import hidden_twin as twin

TRUTH = twin.truth()
RATIO = TRUTH.gear.ratio
PENDULUM = {"inertia": twin.FLYWHEEL, "gravity_torque": 20}


def check(result, **tolerances):
    assert not result.undetermined
    for key in result.table.index:
        tolerance = tolerances.get(key.partition(".")[2], 0.03)
        assert result[key] == approx(twin.HIDDEN[key], rel=tolerance), key


@pytest.mark.parametrize("stamp_shift", [0, 1])
def test_motor_constants_from_voltage_steps(stamp_shift):
    steps = twin.voltage_steps().copy()
    for axis in ("voltage_d", "voltage_q"):
        steps[axis] = steps[axis].shift(-stamp_shift, fill_value=0)
    motor = dt.identify_motor(steps, TRUTH.motor.pole_pairs, RATIO)
    for name in ("resistance", "inductance_d", "inductance_q", "flux_linkage"):
        assert getattr(motor, name) == approx(TRUTH.get(f"motor.{name}"), rel=0.01)
    assert motor.torque_constant == approx(TRUTH.torque_constant, rel=0.01)
    assert motor.inertia == approx(TRUTH.reflected_inertia / RATIO**2, rel=0.01)


def test_the_constants_of_a_fast_motor_with_a_coarse_encoder():
    drive = dt.Drive.load("qdd_6")
    sim = dt.Load(1e-5).simulation(drive, control_rate=20000)
    sim.controller = lambda m: dt.Command(voltage=[1.3, 2.6, -1.3, 0.6, -2.6][int(m.time / 0.04)])
    motor = dt.identify_motor(sim.run(0.199, 20000), 21, 6)
    found = (motor.resistance, motor.inductance_q, motor.flux_linkage, motor.inertia)
    assert found == approx((0.13, 30e-6, 2.4e-3, 6.8e-5), rel=0.03)


def test_friction_from_a_log_without_angles():
    data = twin.speed_sweep()[["time", "torque"]][:4000].copy()
    data["speed (rpm)"] = np.gradient(twin.speed_sweep().position, 1e-3)[:4000] * 30 / np.pi
    result = dt.identify(data, TRUTH, {"friction.coulomb": 1}, load={"inertia": 0.05})
    check(result)


def test_the_constants_of_a_brushed_motor():
    sim = dt.Load(1e-4).simulation(dt.Drive.load("dc_servo"))
    sim.controller = lambda m: dt.Command(voltage=[50, 120, -80, 20][int(m.time / 0.3)])
    motor = dt.identify_motor(sim.run(1.19), None)
    assert motor.inductance_d is None
    found = (motor.resistance, motor.inductance_q, motor.torque_constant, motor.inertia)
    assert found == approx((1, 0.01, 0.04, 0.0161), rel=0.03)


def test_stiffness_and_damping_from_a_chirp():
    gear = dt.identify_gear(twin.chirp(), twin.FLYWHEEL)
    assert gear.stiffness == approx(twin.HIDDEN["gear.stiffness"], rel=0.03)
    assert gear.damping == approx(twin.HIDDEN["gear.damping"], rel=0.1)
    assert dt.identify_gear(twin.chirp()).stiffness == approx(gear.stiffness, rel=0.01)


@pytest.mark.parametrize("missing", [[], ["link_torque"]])
def test_backlash_from_a_slow_reversal(missing):
    found = dt.identify_backlash(twin.slow_reversal().drop(columns=missing))
    assert found.backlash == approx(twin.HIDDEN["gear.backlash"], rel=0.05)


def test_friction_from_a_speed_sweep():
    found = dt.identify_friction(twin.speed_sweep())
    motor, friction = TRUTH.motor, TRUTH.friction
    assert found.coulomb == approx(friction.coulomb + RATIO * motor.iron_drag, rel=0.05)
    assert found.viscous == approx(friction.viscous + RATIO**2 * motor.iron_viscous, rel=0.05)


def test_a_procedure_says_what_its_data_lacks():
    one_way = twin.speed_sweep().query("3.2 < time < 4.8")
    with pytest.raises(dt.InputError, match="both directions"):
        dt.identify_friction(one_way)
    with pytest.raises(dt.InputError, match="same direction"):
        dt.identify_motor(twin.voltage_steps(), 10, RATIO, scale={"current_q": -1})


def test_a_fit_to_voltage_steps():
    keys = [key for key in twin.HIDDEN if key.startswith(("motor.", "friction."))]
    check(dt.identify(twin.voltage_steps(), twin.nominal(), keys), coulomb=0.1, viscous=0.1)


def test_a_fit_to_uneven_samples_of_a_joint_with_a_torque_sensor():
    data = twin.shaken_pendulum().sample(frac=0.8, random_state=0).sort_index()
    keys = ["motor.inertia", "gear.stiffness", "gear.backlash", "friction.coulomb"]
    result = dt.identify(data, twin.nominal(), [*keys, "friction.viscous"])
    check(result, backlash=0.1, coulomb=0.1, viscous=0.1)
    for key, row in result.table.iterrows():
        assert row.low < twin.HIDDEN[key] < row.high < 1.2 * row.low
    assert result.errors.loc["torque", "held_out"] < 0.3


def test_a_fit_finds_the_resonance_from_the_motor_side_alone():
    data = twin.chirp()[["time", "position", "torque"]]
    start = {"motor.inertia": 3e-5, "gear.stiffness": 8e3, "gear.damping": 5, "friction.coulomb": 3}
    load = {"inertia": twin.FLYWHEEL, "gravity_torque": 25, "rest_angle": -np.pi / 2}
    result = dt.identify(data, twin.nominal(), start, load=load)
    assert result["gear.stiffness"] == approx(twin.HIDDEN["gear.stiffness"], rel=0.01)


def test_a_fit_finds_the_load():
    data = twin.shaken_pendulum().drop(columns="link_torque")
    result = dt.identify(data, TRUTH, ["load.inertia", "load.gravity_torque"])
    assert result.load == approx(dt.Load(**PENDULUM), rel=0.01)


def test_a_fit_to_operating_points_in_any_order():
    random = np.random.default_rng(0)
    speed, torque = random.uniform(0.2, 2, 40), random.uniform(-40, 40, 40)
    rubbing = 4.1 + 2.3 * speed + 0.12 * np.abs(torque)
    current = (torque + rubbing) / (100 * 1.5 * 10 * 12.5e-3)
    power = (torque + rubbing) * speed + 1.5 * 0.41 * current**2
    drive = dt.Drive.load("harmonic_20", {"friction.stiction": 0})
    drive.set("effects", dict.fromkeys(["iron_loss", "switch_loss", "saturation"], False))
    data = {"velocity": speed, "link_torque": torque, "power": power}
    result = dt.identify(data, drive, ["motor.resistance", "friction.coulomb", "friction.viscous"])
    check(result, resistance=0.01, coulomb=0.01, viscous=0.01)


def test_a_fit_says_what_the_data_cannot_determine():
    data = twin.speed_sweep()[["time", "position", "torque"]][:4000]
    keys = ["friction.coulomb", "motor.iron_drag", "friction.viscous", "supply.capacitance"]
    result = dt.identify(data, TRUTH, keys, load={"inertia": 0.05})
    assert result.undetermined == {
        "friction.coulomb": "it cannot be told from motor.iron_drag",
        "motor.iron_drag": "it cannot be told from friction.coulomb",
        "supply.capacitance": "it has no effect on these signals",
    }
    assert result.drive.supply.capacitance == TRUTH.supply.capacitance


def test_what_is_left_out_does_not_steer_the_fit():
    data = twin.speed_sweep()[["time", "position", "torque"]].copy()
    data.loc[data.time.between(3.8, 4.2), "torque"] += 3
    result = dt.identify(data, TRUTH, {"friction.viscous": 1}, load={"inertia": 0.05})
    check(result)
    assert result.errors["held_out"].item() > 4 * result.errors["fitted"].item()


def test_the_command_fits_a_saved_log(command_line, tmp_path):
    sim = dt.load("two_link", {"drive.elbow.friction.coulomb": 9.0, "controller": "impedance"})
    sim.target = dt.Sine(amplitude=0.3, frequency=0.5, fade_in=0.5)
    sim.run(3).save(tmp_path / "run.csv")
    (tmp_path / "run_fit.toml").write_text("# mine")
    command = ["identify", "run.csv", "--drive", "harmonic_25", "--fit", "friction.coulomb"]

    refused = command_line(*command)
    assert refused.returncode == 2
    assert "Name the joint" in refused.stderr
    done = command_line(*command, "--joint", "elbow")
    assert done.returncode == 0, done.stderr
    assert dt.Drive.load(tmp_path / "run_fit2.toml").friction.coulomb == approx(9, rel=0.05)
    assert "<svg" in (tmp_path / "run_fit2.svg").read_text()
    assert (tmp_path / "run_fit.toml").read_text() == "# mine"


def test_an_unknown_load_does_not_ring_on_the_twins_gear():
    bench = dt.Load(0.08, 2.0).simulation(dt.Drive.load("qdd_6", {"friction.coulomb": 0.35}))
    bench.target = dt.Chirp(amplitude=0.8, start_frequency=0.2, end_frequency=1.5, duration=6)
    table = bench.run(6, 500, ["measured_position", "applied_torque"]).to_pandas()
    table = table[np.random.default_rng(0).random(len(table)) > 0.2]
    found = dt.identify(table, "qdd_6", ["load.inertia", "load.gravity_torque", "friction.coulomb"])
    assert found.load[:2] == pytest.approx((0.08, 2.0), rel=0.03)
    assert found["friction.coulomb"] == pytest.approx(0.35, rel=0.1)
