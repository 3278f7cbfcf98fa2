"""Keys mean the same in a file, an override, a live edit and an object."""

import tomllib

import numpy as np
import pytest

import drivetwin as dt

PUSHED = {"controller": "impedance", "push.load.force": [0, 0, -30]}


def end_of(sim):
    return sim.run(0.3)["link_position"][-1]


def test_a_key_of_a_part_switches_it_on():
    key = {"controller.observer.bandwidth": 30}
    expected = end_of(dt.load("two_link", PUSHED | key | {"controller.observer.enabled": True}))
    assert np.abs(expected - end_of(dt.load("two_link", PUSHED))).max() > 1e-3
    loaded, edited, by_object = (dt.load("two_link", PUSHED | keys) for keys in (key, {}, {}))
    edited.set(key)
    law = dt.Impedance()
    law.observer.bandwidth = 30
    assert law.observer.enabled
    by_object.controller = law
    for sim in (loaded, edited, by_object):
        np.testing.assert_array_equal(end_of(sim), expected)
        sim.reset()
        np.testing.assert_array_equal(end_of(sim), expected)


def test_a_part_that_is_said_to_be_off_stays_off():
    law = dt.PID(notch={"width": 0.5, "enabled": False})
    assert not dt.load("two_link", {"controller": law}).controller.notch.enabled
    assert not dt.load("stiffness_rig", {"controller.observer": False}).controller.observer.enabled


def test_one_entry_of_a_list_can_be_set_wherever_keys_are_taken(tmp_path):
    (tmp_path / "lower.toml").write_text("""
        base = "press"
        "surface.table.point[2]" = -0.2
        [[event]]
        time = 0.005
        "controller.force[2]" = -5
    """)
    sim = dt.load(tmp_path / "lower.toml", {"drive.*.gear.stiffness[0]": 3e4})
    sim.run(0.01)
    sim.set("surface.table.point[0]", 1)
    assert sim.get("surface.table.point") == [1, 0, -0.2]
    assert sim.get("controller.force") == [0, 0, -5]
    assert sim.get("drive.elbow.gear.stiffness") == [3e4, 5e4, 5.7e4]
    assert dt.Drive.load("harmonic_25", {"gear.stiffness[0]": 3e4}).gear.stiffness[0] == 3e4

    sim.save(tmp_path / "saved.toml")
    saved = tomllib.loads((tmp_path / "saved.toml").read_text())
    assert saved["surface"]["table"]["point"] == [1.26, 0, -0.2]
    assert saved["event"][-1]["surface"]["table"]["point"] == [1, 0, -0.2]


def test_a_whole_list_outranks_an_earlier_entry():
    keys = {"controller.bandwidth[1]": 5, "controller.bandwidth": 20}
    assert dt.load("two_link", keys).get("controller.bandwidth") == 20


def test_a_surface_that_is_added_again_starts_afresh():
    sim = dt.load("two_link")
    sim.add_surface("wall", [2, 0, 0], [-1, 0, 0], 1e3, friction=0.9, size=[1, 1, 0.1], mass=2)
    fresh = dt.load("two_link")
    for each in (sim, fresh):
        each.run(0.01)
        each.add_surface("wall", [0, 0, -1])
    assert sim.parameters("surface.") == fresh.parameters("surface.")


def test_your_own_controller_can_be_an_override():
    def limp(m):
        return 0

    assert dt.load("press", {"controller": limp}).controller is limp
    with pytest.raises(dt.InputError, match="built-in"):
        dt.load("press", {"controller": limp, "controller.damping": 3})
    with pytest.raises(dt.InputError, match="built-in"):
        dt.sweep("press", {"controller.damping": [3, 30]}, overrides={"controller": limp})
