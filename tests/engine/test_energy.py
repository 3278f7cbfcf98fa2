"""The energy account, whose terms are all integrated on their own."""

import numpy as np
import pytest

import drivetwin as dt
from engine.rigs import IDEAL, WALL, arm

STEPPINGS = ["auto", "lockstep"]
WALL_GEOM = '<geom type="plane" size="1 1 1" pos="1.35 0 0" zaxis="-1 0 0" solref="0.004 0.5"/>'


def worst_closure(sim, duration=1.5, parts=150):
    """The largest residual on the way, over supply energy plus peak kinetic energy."""
    changes = [sim.run(duration / parts, log_rate=0).energy for _ in range(parts)]
    total = lambda name: np.cumsum([getattr(change, name) for change in changes])  # noqa: E731
    return np.abs(total("residual")).max() / (total("supply")[-1] + total("kinetic").max())


def closure_through_impact(stepping, ideal, wall):
    sim = arm(WALL_GEOM if wall == "geom" else "", settings={"stepping": stepping}, ideal=ideal)
    if wall == "surface":
        sim.add_surface("wall", **WALL)
    sim.controller = dt.Impedance(stiffness=[600, 200], damping=[60, 10])
    sim.target = [0.1, -0.3]
    sim.push("tip", force=[5, 0, -20], start=0.1234, duration=0.5)
    assert sim.copy().run(1.5).peak("contact_force_norm") > 200
    return worst_closure(sim)


@pytest.mark.parametrize("stepping", STEPPINGS)
@pytest.mark.parametrize("ideal", [False, True])
@pytest.mark.parametrize("wall", ["surface", "geom"])
def test_account_closes_through_motion_push_and_impact(stepping, ideal, wall):
    assert closure_through_impact(stepping, ideal, wall) < 1e-3


def lossless_drift(stepping):
    """Of the arm's energy as it swings freely for 10 s, over its peak kinetic energy."""
    # With the inverters off and a bus far above the back-EMF, no current flows.
    lossless = {"gear.damping": 0, "supply.voltage": 5000, "protection.enabled": False}
    settings = {f"drive.*.{key}": value for key, value in lossless.items()}
    sim = dt.load(
        "two_link", settings | IDEAL | {"stepping": stepping, "drive.*.protection.stop_time": 0}
    )
    sim.emergency_stop()
    sim.run(0.002)
    changes = [sim.run(0.1, log_rate=0).energy for _ in range(100)]
    kinetic = np.cumsum([change.kinetic for change in changes])
    drift = np.cumsum([change.kinetic + change.potential + change.elastic for change in changes])
    assert kinetic.max() > 50
    return np.abs(drift).max() / kinetic.max()


@pytest.mark.parametrize("stepping", STEPPINGS)
def test_without_losses_the_energy_stays(stepping):
    assert lossless_drift(stepping) < 0.01


def test_an_edit_in_mid_run_is_on_the_account():
    sim = dt.load("two_link", {"target": [0.8, -0.3]})
    sim.schedule(0.2, {"payload": 4.0, "drive.elbow.gear.stiffness": 1e4})
    assert worst_closure(sim) < 1e-3
