"""The same scenario and seed give the same bits, however the run is cut up or carried around."""

import pickle

import numpy as np
import pytest

import drivetwin as dt
from engine.rigs import GRIPPER, WALL, arm

WALL_GEOM = '<geom type="plane" size="1 1 1" pos="1.35 0 0" zaxis="-1 0 0"/>'
BALL = """<geom type="plane" size="3 3 1" pos="0 0 -2"/>
  <body name="ball" pos="1.0 0 -0.5"><freejoint/><geom size="0.05" mass="0.5"/></body>"""
ODD = 0.61235  # tick 12247


def busy(case):
    """In contact at the odd tick, with every part that has state in use."""
    settings = {
        "stepping": "lockstep" if case == "lockstep" else "auto",
        "controller": "pid" if case == "geom" else "stiffness",
        "target": [0.1, -0.3],
        "host.delay": 0.0011,
        "host.jitter": 0.0009,
        "host.loss": 0.05,
        "drive.elbow.torque_sensor.delay": 0.001,
        "drive.elbow.inverter.kind": "switched" if case == "loose" else "averaged",
    }
    world = {"geom": WALL_GEOM, "loose": BALL}.get(case, "")
    parts = GRIPPER if case == "gripper" else {}
    sim = arm(world, settings=settings, ideal=False, **parts)
    if case != "geom":
        sim.add_surface("wall", **WALL)
    sim.push("tip", force=dt.Sine(amplitude=[5, 0, 5], frequency=4), start=0.2, duration=0.6)
    sim.push("fore", anchor=[2, 0, 0], stiffness=100.0, damping=5.0, start=0.3)
    sim.schedule(0.55, {"payload": 2.5, "controller": "impedance"})
    sim.schedule(0.7, {"controller.stiffness": 900.0, "target": [0.12, -0.3]})
    return sim


def samples(log):
    return log.to_pandas().to_numpy()


@pytest.mark.parametrize("case", ["surface", "lockstep", "geom", "loose", "gripper"])
@pytest.mark.parametrize(
    "carry",
    [lambda sim: sim, lambda sim: sim.copy(), lambda sim: pickle.loads(pickle.dumps(sim))],
    ids=["split", "copied", "pickled"],
)
def test_goes_on_bit_for_bit_from_an_odd_tick_in_contact(case, carry):
    whole = busy(case).run(1.0)
    sim = busy(case)
    first = sim.run(ODD)
    assert np.linalg.norm(sim.read("contact_force")) > 5
    _ = sim.mj_data, sim.measure().model.gravity([1, 1])  # looking must not disturb
    rest = carry(sim).run(1.0 - ODD)
    np.testing.assert_array_equal(np.vstack([samples(first), samples(rest)]), samples(whole))


@pytest.mark.parametrize("rate", [20000, 300, 0])
def test_log_rate_changes_neither_the_run_nor_its_peaks(rate):
    usual, other = busy("surface"), busy("surface")
    usual_log, other_log = usual.run(0.7), other.run(0.7, log_rate=rate)
    for channel in ("link_position", "current_q", "contact_force"):
        np.testing.assert_array_equal(usual.read(channel), other.read(channel))
        np.testing.assert_array_equal(usual_log.peak(channel), other_log.peak(channel))
        if rate == 20000:
            np.testing.assert_array_equal(
                np.abs(other_log[channel]).max(axis=0), usual_log.peak(channel)
            )


def test_the_seed_sets_the_noise():
    runs = [dt.load("two_link", {"seed": seed}).run(0.1)["current_q"] for seed in (1, 1, 2)]
    np.testing.assert_array_equal(runs[0], runs[1])
    assert (runs[0] != runs[2]).mean() > 0.99


def test_live_edits_saved_as_a_scenario_give_the_same_log(tmp_path):
    sim = busy("surface")
    logs = [sim.run(0.10005)]
    sim.set("drive.*.friction.coulomb", 3.0)
    sim.controller = dt.PID()
    sim.push("tip", force=[1, 2, 3], duration=0.1)
    logs.append(sim.run(0.3))
    sim.target = dt.Sine(amplitude=0.1, frequency=1)
    sim.emergency_stop()
    logs.append(sim.run(0.2))
    sim.clear_faults()
    logs.append(sim.run(0.2))
    sim.save(tmp_path / "again.toml")
    again = dt.load(tmp_path / "again.toml").run()
    np.testing.assert_array_equal(samples(again), np.vstack([samples(log) for log in logs]))


def test_reset_repeats_the_run():
    sim = busy("loose")
    first = sim.run(0.8)
    sim.reset()
    np.testing.assert_array_equal(samples(sim.run(0.8)), samples(first))
