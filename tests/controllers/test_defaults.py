"""Controllers with no arguments are stable: with a wrong model, late, in contact, on any robot."""

import numpy as np
import pytest

import drivetwin as dt
from controllers.rigs import IDEAL, LAWS, arm, error_of, rod_arm

every_law = pytest.mark.parametrize("law", LAWS.values(), ids=LAWS)


@every_law
@pytest.mark.parametrize("payload", [1.0, 3.0])
@pytest.mark.parametrize("direction", [[0, 0, -1], [1, 0, 0]], ids=["down", "out"])
@pytest.mark.parametrize("wall", [False, True], ids=["free", "wall"])
def test_a_tap_dies_away(law, payload, direction, wall):
    sim = arm(law(), {"belief.payload": payload, "host.delay": 2e-3})
    sim.run(2.0, log_rate=0)
    along = np.array(direction)
    if wall:  # touching the tool, whose radius is 30 mm
        point = sim.read("tip_position") + 0.03 * along
        sim.add_surface("wall", point=point, normal=-along, stiffness=75e3)
    sim.push("tip", force=20 * along, duration=0.1)
    sim.run(3.1, log_rate=0)
    log = sim.run(0.5)
    motion = 1e3 * np.linalg.norm(np.ptp(log["tip_position"], axis=0))
    print("mm peak to peak", motion)
    assert motion < 0.5
    assert not log["status"].any()


@every_law
@pytest.mark.parametrize(
    "settings",
    [{"control_rate": 100}, {"control_rate": 20000}, IDEAL | {"host.delay": 2e-3}],
    ids=["slow", "fast", "late_and_frictionless"],
)
@pytest.mark.parametrize(
    ("drive", "length", "mass"),
    [("harmonic_14", 0.03, 0.033), ("direct_500w", 0.15, 0.2), ("qdd_6", 0.25, 1), ("sea", 0.4, 2)],
)
def test_any_arm_follows_a_move_and_settles(law, settings, drive, length, mass):
    sim = rod_arm(drive, length, mass, settings=settings)
    sim.controller = law()
    sim.target = dt.MinimumJerk([sim.read("link_position") + 0.3])
    sim.run(2.5, log_rate=0)
    log = sim.run(0.3)
    assert np.abs(error_of(log)).max() < 0.05  # friction, on a soft spring
    assert np.ptp(log["link_position"], axis=0).max() < 0.015  # sensor noise, on a soft spring
    assert not log["status"].any()


@every_law
def test_a_gear_without_damping_does_not_weaken_the_gains(law):
    demands = [
        arm(law(), IDEAL | settings).run(0.01)["stiffness_demand"][-1]
        for settings in ({}, {"drive.*.gear.damping": 0})
    ]
    assert demands[1] == pytest.approx(demands[0], rel=0.01)


@pytest.mark.parametrize(
    ("drive", "mass", "rate"),
    [
        ("harmonic_20", 60, 500),
        ("harmonic_25", 60, 500),
        ("qdd_6", 0.4, 1000),
        ("dc_servo", 2, 1000),
    ],
)
def test_admittance_does_not_feed_the_ring_of_a_light_rotor(drive, mass, rate):
    sim = rod_arm(drive, 0.4, mass, 1, IDEAL | {"control_rate": rate}, axes=("0 0 1",))
    sim.controller = dt.Admittance()
    sim.push("tip", force=[0, 2, 0], duration=0.02)
    sim.run(2.5, log_rate=0)
    assert np.ptp(sim.run(0.3)["gear_torque"]) < 0.01
