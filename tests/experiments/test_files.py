"""Scenario and drive files: what they mean, and what they are refused for."""

import pickle
import re
import shutil

import numpy as np
import pytest

import drivetwin as dt
from engine.rigs import PRESETS, arm


def write(folder, text, name="run.toml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def values(sim):
    return {parameter.key: parameter.value for parameter in sim.parameters()}


EVERYTHING = """
format = 1
base = "two_link"
duration = 0.4
target = [0.35, -0.8]

[controller]
kind = "pid"

[drive."*"]
gear.backlash = 1e-3

[surface.wall]
point = [1.3, 0, 0]
normal = [-1, 0, 0]

[push.shake]
force = [0, 0, -3]
trajectory = { kind = "sine", amplitude = [0, 0, 5] }

[[event]]
time = 0.2
drive.elbow.limits.torque = 30
"""


def test_a_file_means_what_its_keys_do(tmp_path):
    by_file = dt.load(write(tmp_path, EVERYTHING))
    by_hand = dt.load("two_link", {"drive.*.gear.backlash": 1e-3, "controller": "pid"})
    by_hand.target = [0.35, -0.8]
    by_hand.add_surface("wall", point=[1.3, 0, 0], normal=[-1, 0, 0])
    by_hand.set("push.shake", {"force": [0, 0, -3], "trajectory": dt.Sine(amplitude=[0, 0, 5])})
    by_hand.run(0.2)
    by_hand.set("drive.elbow.limits.torque", 30)
    expected = by_hand.run(0.2)["gear_torque"]
    np.testing.assert_array_equal(by_file.run()["gear_torque"][200:], expected)


@pytest.mark.parametrize(
    "save",
    [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, str.strip],
    ids=["crlf", "bom", "no last newline"],
)
def test_files_as_editors_save_them(tmp_path, save):
    odd = tmp_path / "größe 1.toml"
    odd.write_bytes(save(EVERYTHING).encode())
    assert values(dt.load(odd)) == values(dt.load(write(tmp_path, EVERYTHING)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "newer drivetwin"),
        ("duraton = 1", "did you mean 'duration'"),
        ("[drive.elbow]\ngear.baklash = 1", "did you mean 'drive.elbow.gear.backlash'"),
        ("[drive.elbo]\ngear.backlash = 0", "did you mean 'elbow'"),
        ("[controler]\nstiffness = 1", "did you mean 'controller.stiffness'"),
        ("[drive.elbow]\nmotor.resistance = -1", "motor.resistance = -1: must be from 0.0001"),
        ("payload = nan", "payload = nan: must be from 0"),
        ('payload = "2,5"', "must be a number"),
        ("start_position = [1, 2, 3]", "must be one value or 2"),
        ("[drive.elbow]\ngear.stiffness = [1, 2]", "one value or three"),
        ("control_rate = 3000", "the nearest are 2857.1429 and 3333.3333"),
        ('stepping = "fast"', "auto, lockstep"),
        ("seed = 1.5", "whole number"),
        ("payload = 1\npayload = 2", "line 3"),
        ("when = 2020-01-01", "line 2: when must be"),
        ("[[event]]\npayload = 1", "an event needs a time"),
        ("[[event]]\ntime = 9\npaylod = 1", "event at 9 s: unknown key 'paylod'"),
        ('[push.a]\nat = "tipp"', "did you mean 'tip'"),
        ("[surface.a]\nnormal = [0, 0, 0]", "must have a direction"),
        ('model = "nowhere.xml"', "no model file"),
        ('[drive.elbow]\npreset = "harmonic_26"', "did you mean 'harmonic_2"),
    ],
)
def test_bad_scenarios_are_refused_with_file_and_cause(tmp_path, text, message):
    with pytest.raises(dt.InputError, match=re.escape(message)) as error:
        dt.load(write(tmp_path, f'base = "two_link"\n{text}'))
    assert "run.toml" in str(error.value)


@pytest.mark.parametrize(("key", "load"), [("preset", dt.Drive.load), ("base", dt.load)])
def test_files_that_include_each_other_are_refused(tmp_path, key, load):
    write(tmp_path, f'{key} = "a.toml"', "b.toml")
    with pytest.raises(dt.InputError, match="includes itself"):
        load(write(tmp_path, f'{key} = "b.toml"', "a.toml"))


def test_a_drive_file_with_half_a_motor_is_refused(tmp_path):
    with pytest.raises(dt.InputError, match=r"missing motor\.inductance_q, motor\.flux_linkage"):
        dt.Drive.load(write(tmp_path, "[motor]\nresistance = 0.2"))


def test_a_refused_change_leaves_everything_as_it_was():
    sim, untouched = dt.load("two_link"), dt.load("two_link")
    sim.run(0.0123), untouched.run(0.0123)
    with pytest.raises(dt.InputError):
        sim.set({"payload": 5, "controller": "impedance", "controller.stiffness": [1, 2, 3]})
    assert values(sim) == values(untouched)
    np.testing.assert_array_equal(sim.run(0.1)["current_q"], untouched.run(0.1)["current_q"])


def test_an_override_outranks_what_a_preset_derives():
    def trips(settings):
        sim = dt.load("two_link", {"drive.*.supply.voltage": 24.0} | settings)
        return sim.run(0.01).active("under_voltage").any()

    assert not trips({})
    with pytest.warns(dt.DriveFaultWarning):
        assert trips({"drive.*.protection.under_voltage": 30.0})


@pytest.mark.parametrize("preset", PRESETS)
def test_drives_survive_a_write_and_a_read(tmp_path, preset):
    drive = dt.Drive.load(preset, {"motor.resistance": 0.1 + 0.2, "description": 'a "b"\n\\ é'})
    drive.save(tmp_path / "drive.toml")
    assert dt.Drive.load(tmp_path / "drive.toml") == drive


def test_a_saved_run_needs_nothing_outside_its_folder(tmp_path):
    (tmp_path / "old").mkdir()
    mine = write(tmp_path, 'preset = "harmonic_25"\ngear.backlash = 2e-3', "mine.toml")
    sim = arm(settings={"target": [0.4, -0.8]})
    sim.set("drive.elbow.preset", str(mine))
    mine.unlink()
    log = sim.run(0.2)
    sim.save(tmp_path / "old/run.toml")
    shutil.move(tmp_path / "old", tmp_path / "new")
    np.testing.assert_array_equal(
        dt.load(tmp_path / "new/run.toml").run()["gear_twist"], log["gear_twist"]
    )
    assert pickle.loads(pickle.dumps(sim)).get("drive.elbow.gear.backlash") == 2e-3


def test_a_failed_save_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken.toml").mkdir()
    with pytest.raises(dt.InputError, match="cannot write"):
        dt.load("two_link").save(tmp_path / "taken.toml")
    assert [path.name for path in tmp_path.iterdir()] == ["taken.toml"]


def test_a_saved_poke_repeats_under_another_controller(tmp_path):
    def poke(sim, switch):
        sim.run(0.02)
        sim.set({"payload": 1.0} | switch)
        sim.push("tip", force=[0, 0, -20])
        sim.run(0.03)
        return sim

    def ending(sim):
        sim.run()
        return sim.read("link_position").tolist()

    def own(m):
        return m.model.gravity(m.measured_position)

    path = tmp_path / "poke.toml"
    poke(dt.load("two_link"), {"controller.mode": "soft"}).save(path)
    built_on = write(tmp_path, 'base = "poke.toml"\ncontroller = "pid"')
    for controller in (own, "pid"):
        direct, assigned = dt.load("two_link"), dt.load(path)
        direct.controller = assigned.controller = controller
        expected = poke(direct, {}).read("link_position").tolist()
        assert ending(assigned) == expected
    assert ending(dt.load(path, {"controller": "pid"})) == ending(dt.load(built_on)) == expected
    assert dt.compare(path, ["pid", own], seeds=1).table.passed.all()


def test_a_new_controller_keeps_what_was_scheduled_by_hand():
    sim = dt.load("two_link")
    sim.schedule(0.01, {"controller": "pid"})
    sim.controller = dt.Impedance()
    sim.run(0.02)
    assert sim.get("controller") == "pid"
