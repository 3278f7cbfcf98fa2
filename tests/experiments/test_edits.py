"""Changes in mid-run, divergence, limits and long runs."""

import pickle
import resource

import numpy as np
import pytest

import drivetwin as dt
from engine.rigs import IDEAL


def test_a_new_gear_ratio_leaves_the_joint_where_it_is():
    sim = dt.load("two_link", {"controller": "impedance"} | IDEAL)
    sim.run(0.1)
    sim.set("drive.elbow.gear.ratio", 120)
    log = sim.run(1.0)
    assert np.abs(log["link_position"] - [0.3, -0.9]).max() < 1e-3
    assert log["current_q"][-1, 1] == pytest.approx(
        log["gear_torque"][-1, 1] / (0.1875 * 120), rel=1e-3
    )


def test_reset_keeps_edits_and_forgets_what_happened():
    sim = dt.load("two_link")
    sim.emergency_stop()
    assert sim.run(0.05).active("emergency_stop").all()
    sim.set({"controller": "impedance", "controller.stiffness": 700.0})
    sim.push("tip", force=[0, 0, 9])
    sim.run(0.05)
    sim.reset()
    fresh = dt.load("two_link", {"controller": "impedance", "controller.stiffness": 700.0})
    np.testing.assert_array_equal(sim.run(0.2)["current_q"], fresh.run(0.2)["current_q"])


def test_pushes_add_and_act_for_exactly_their_ticks():
    sim = dt.load("two_link")
    sim.push("tip", force=[1, 0, 0], start=0.00105, duration=0.0021)
    sim.push("forearm", force=[2, 0, 0], start=0.002, duration=0.01)
    force = sim.run(0.02, log_rate=20000)["push_force"][:, 0]
    expected = np.zeros(400)
    expected[21:63] += 1
    expected[40:240] += 2
    np.testing.assert_array_equal(force, expected)
    with pytest.raises(dt.InputError, match="past"):
        sim.push("tip", force=[1, 0, 0], start=0.01)


@pytest.mark.filterwarnings("ignore::drivetwin.DriveFaultWarning")
@pytest.mark.parametrize("stepping", ["auto", "lockstep"])
def test_divergence_names_its_time_keeps_the_log_and_writes_no_file(
    stepping, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    sim = dt.load("two_link", {"stepping": stepping})
    sim.push(torque=[0, 1e7], start=0.05)
    with pytest.raises(dt.DivergenceError, match=r"diverged by 0\.\d+ s") as error:
        sim.run(1.0)
    assert len(error.value.log) >= 50
    assert np.isfinite(error.value.log["link_position"]).all()
    with pytest.raises(dt.DivergenceError, match="reset"):
        sim.run(0.01)
    sim.reset()
    assert len(sim.run(0.01)) == 10
    assert not list(tmp_path.iterdir())


def test_a_log_past_the_limit_is_refused_before_it_takes_memory():
    sim = dt.load("two_link")
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with pytest.raises(dt.InputError, match="lower the rate"):
        sim.run(1e6, log_rate=20000)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 1e4
    assert sim.time == 0


def test_an_ideal_drive_does_not_pretend_to_get_its_imperfections_back():
    sim = dt.load("two_link", {"drive.elbow.ideal": True})
    with pytest.raises(dt.InputError, match=r"set drive\.elbow\.preset"):
        sim.set("drive.elbow.ideal", False)
    sim.reset()
    assert sim.get("drive.elbow.friction.coulomb") == 0


def test_drives_on_one_bus_still_share_it_after_a_reset():
    sim = dt.load("two_link")
    sim.run(0.01)
    sim.set("drive.elbow.supply.voltage", 44)
    sim.reset()
    assert sim.run(0.01)["bus_voltage"][-1] == pytest.approx([44, 44], abs=0.1)


class Remembering:
    def __call__(self, m):
        self.last = m
        return m.model.gravity(m.measured_position)


def test_a_controller_that_keeps_its_measurement_can_be_pickled():
    sim = dt.load("two_link")
    sim.controller = Remembering()
    sim.run(0.01)
    kept = pickle.loads(pickle.dumps(sim.controller.last))
    assert kept.time == 0.009
    np.testing.assert_array_equal(kept.measured_torque, sim.controller.last.measured_torque)


@pytest.mark.parametrize(("mode", "stiffness"), [("soft", 5), ("precise", 15)])
def test_the_rig_has_the_modes_of_its_drive(mode, stiffness):
    sim = dt.load("stiffness_rig")
    sim.controller = dt.StiffnessControl(mode)
    position = sim.run(2.0)["link_position"][:, 0]
    assert 0.5 / (position[-100:].mean() - position[900:1000].mean()) == pytest.approx(
        stiffness, rel=0.02
    )
