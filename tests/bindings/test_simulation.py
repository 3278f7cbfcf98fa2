import copy
import pickle

import mujoco
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import drivetwin as dt


def test_a_model_file_and_a_compiled_model_give_the_same_run(pendulums):
    drive = dt.Drive.load("harmonic_17", {"supply.voltage": 36.0})
    models = (pendulums, mujoco.MjModel.from_xml_path(str(pendulums)))
    first, second = (dt.Simulation(model, drives=drive) for model in models)
    assert first.get("drive.lower.supply.voltage") == 36
    assert_array_equal(first.run(0.1)["current_q"], second.run(0.1)["current_q"])


def test_a_drive_object_acts_as_its_preset_does(pendulums):
    by_name = dt.Simulation(pendulums, "harmonic_17").run(0.1)
    by_object = dt.Simulation(pendulums, dt.Drive.load("harmonic_17")).run(0.1)
    assert_array_equal(by_name["current_q"], by_object["current_q"])


@pytest.mark.parametrize("load", [str, dt.Drive.load])
def test_a_dict_of_drives_names_exactly_the_driven_joints(pendulums, load):
    assert dt.Simulation(pendulums, {"lower": load("harmonic_14")}).joint_names == ["lower"]
    with pytest.raises(dt.InputError, match="did you mean 'lower'"):
        dt.Simulation(pendulums, {"lowr": load("harmonic_14")})


def test_options_are_scenario_keys(pendulums):
    sim = dt.Simulation(pendulums, stepping="lockstep", tip="middle", seed=3)
    assert_allclose(sim.read("tip_position"), [0.4, 0, 0], atol=1e-3)
    assert sim.get("seed") == 3
    assert sim.run(0.01).lockstep_time == pytest.approx(0.01)
    assert "upper gets" in " ".join(sim.notes)


def test_mujoco_snapshots_have_the_state_and_sensors(pendulums):
    sim = dt.Simulation(pendulums, tip="end")
    sim.target = [0.4, -0.3]
    log = sim.run(0.5)
    data = sim.mj_data
    assert_allclose(data.qpos, log["link_position"][-1], atol=1e-9)
    assert_allclose(data.sensor("where").data, log["tip_position"][-1], atol=1e-4)
    sim.mj_model.opt.gravity[2] = 0
    assert sim.mj_model.opt.gravity[2] == -9.81


def test_run_returns_its_own_samples_and_defaults_to_the_scenarios_duration(sim):
    sim.set("duration", 0.25)
    sim.run()
    assert_allclose(sim.run(0.003)["time"], [0.251, 0.252, 0.253])
    assert sim.time == 0.253


def test_the_target_reads_back_and_refuses_an_edit_that_would_be_lost(sim):
    assert_allclose(sim.target, [0.3, -0.9])
    sim.target = np.array([0.2, -0.5])
    assert_allclose(sim.target, [0.2, -0.5])
    with pytest.raises(ValueError, match="read-only"):
        sim.target[0] = 1
    sim.run(0.01)
    sim.target = dt.Sine(amplitude=0.1, frequency=1)
    sim.target.amplitude = 0.2
    assert sim.run(0.5)["target_position"][:, 0].max() == pytest.approx(0.4, abs=1e-4)


def test_pushes_add_up_and_may_follow_a_trajectory(sim):
    sim.push("tip", force=[0, 0, -20], start=0.1, duration=0.1)
    sim.push("tip", force=dt.Sine(amplitude=[5, 0, 0], frequency=1))
    force = sim.run(0.3)["push_force"]
    assert_allclose(force[[49, 149, 249], 2], [0, -20, 0])
    assert force[249, 0] == pytest.approx(5, rel=1e-3)
    with pytest.raises(dt.InputError, match="past"):
        sim.push("tip", force=[0, 0, 1], start=0.1)


def test_a_loop_of_reset_push_and_run_does_not_pile_pushes_up(sim):
    for newtons in (1, 2, 3):
        sim.reset()
        sim.push("tip", force=[newtons, 0, 0])
        sim.push("tip", force=[10, 0, 0])
        assert sim.run(0.01)["push_force"][-1, 0] == newtons + 10
    sim.reset()
    with pytest.raises(dt.InputError):
        sim.push("toe", force=[1, 0, 0])
    assert sim.run(0.01)["push_force"][-1, 0] == 13


def test_a_new_push_leaves_those_of_a_saved_scenario_alone(sim, tmp_path):
    sim.push("tip", force=[1, 0, 0])
    sim.save(tmp_path / "pushed.toml")
    loaded = dt.load(tmp_path / "pushed.toml")
    loaded.push("tip", force=[2, 0, 0])
    assert loaded.run(0.01)["push_force"][-1, 0] == 3


def test_a_saved_scenario_repeats_live_edits(sim, tmp_path):
    tip = sim.read("tip_position")
    sim.add_surface("floor", point=tip - [0, 0, 0.06], normal=[0, 0, 1], stiffness=5e4)
    sim.schedule(0.3, {"controller.damping": 60})
    sim.run(0.1)
    sim.controller.stiffness = 100
    sim.push("tip", force=[0, 0, -60])
    end = sim.run(0.6)
    sim.save(tmp_path / "again.toml")
    again = dt.load(tmp_path / "again.toml").run()
    assert end.peak("contact_force")[2] > 10
    assert_array_equal(again["gear_torque"][100:], end["gear_torque"])


@pytest.mark.parametrize(
    "duplicate",
    [dt.Simulation.copy, copy.copy, copy.deepcopy, lambda sim: pickle.loads(pickle.dumps(sim))],
)
def test_a_duplicate_goes_on_bit_for_bit_and_on_its_own(sim, duplicate):
    sim.target = [0.5, -0.5]
    sim.run(0.10015)
    twin = duplicate(sim)
    assert_array_equal(twin.run(0.1)["current_q"], sim.run(0.1)["current_q"])
    twin.controller.stiffness = 77
    assert sim.controller.stiffness != 77


def test_a_fault_is_a_warning_but_a_requested_stop_is_not(sim):
    sim.emergency_stop()
    assert sim.run(0.01).active("emergency_stop").all()
    sim.clear_faults()
    sim.set("drive.elbow.fault.encoder_lost", True)
    with pytest.warns(dt.DriveFaultWarning, match="encoder_loss on elbow") as caught:
        sim.run(0.05)
    assert caught[0].filename == __file__


def test_a_step_loop_warns_once_of_a_fault(sim):
    sim.set("drive.elbow.fault.encoder_lost", True)
    with pytest.warns(dt.DriveFaultWarning, match="encoder_loss on elbow") as caught:
        for _ in range(20):
            sim.step(0.0)
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("drive.elbow.gear.baclash", 1e-3, "did you mean 'drive.elbow.gear.backlash'"),
        ("payload", "heavy", "payload"),
        ("payload", float("nan"), "payload = nan"),
        ("payload", -1, "from 0"),
        ("payload", 10**400, "payload"),
        ("payload", 1j, "payload"),
        ("payload", np.True_, "payload"),
        ("payload", object(), "payload"),
        ("target", [1, 2, 3], "one value or 2"),
        ("target", [[1, 2], [3]], "target"),
        ("target", ["1", "2"], "target"),
        ("target", [0.1, None], "target"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(sim, key, value, cause):
    before = sim.parameters()
    with pytest.raises(ValueError, match=cause):
        sim.set({"seed": 5, key: value})
    assert sim.parameters() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((-1,), "duration"),
        ((float("nan"),), "duration"),
        ((1, 1e6), "rate"),
        ((1e7, 20000), "log"),
        ((1, 1000, ["link_positon"]), "did you mean 'link_position'"),
    ],
)
def test_a_bad_run_is_refused_before_it_starts(sim, arguments, cause):
    with pytest.raises(dt.InputError, match=cause):
        sim.run(*arguments)
    assert sim.time == 0


def test_a_misspelt_attribute_is_an_error(sim):
    with pytest.raises(AttributeError):
        sim.controler = dt.PID()
