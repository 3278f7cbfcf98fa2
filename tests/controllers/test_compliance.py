"""What a hand on the two-link arm feels, with the presets' noise, friction and dead time."""

import numpy as np
import pytest

import drivetwin as dt
from controllers.rigs import IDEAL, START, arm, rod_arm, shift_under

SENSOR = {"compensation": "sensor"}


def yields(controller, force):
    """In mm along a vertical push, and the simulation as the push ends."""
    sim = arm(controller)
    millimetres = 1e3 * shift_under(sim, "tip_position", at="tip", force=[0, 0, force])[2]
    print("yields", millimetres)
    return millimetres * np.sign(force), sim


def test_two_link_starts_precise():
    assert dt.load("two_link").controller == dt.StiffnessControl("precise")


@pytest.mark.parametrize("sign", [1, -1])
class TestModes:
    def test_precise_holds(self, sign):
        assert 0 < yields(dt.StiffnessControl("precise"), 20 * sign)[0] <= 3

    def test_soft_yields_to_a_light_touch(self, sign):
        assert yields(dt.StiffnessControl("soft"), 3 * sign)[0] >= 10

    def test_soft_yields_and_comes_back(self, sign):
        start = dt.load("two_link").read("tip_position")
        distance, sim = yields(dt.StiffnessControl("soft"), 20 * sign)
        assert distance >= 80
        offset = 1e3 * (sim.run(3.0)["tip_position"] - start)
        crossings = np.count_nonzero(np.diff(np.sign(offset[np.abs(offset[:, 2]) > 0.1, 2])))
        print("back to", np.linalg.norm(offset[-1]), "crossings", crossings)
        assert np.linalg.norm(offset[-1]) <= 10
        assert crossings <= 1

    @pytest.mark.parametrize("law", ["linear", "pi"])
    def test_adaptive_stiffens_under_load(self, sign, law):
        light, heavy = (
            yields(dt.StiffnessControl("adaptive", adaptive={"law": law}), force * sign)[0]
            for force in (3, 20)
        )
        assert light >= 10
        assert 20 / heavy > 1.3 * 3 / light
        assert heavy < 0.6 * yields(dt.StiffnessControl("soft"), 20 * sign)[0]

    def test_stiction_holds_a_light_touch_without_compensation(self, sign):
        soft = dt.StiffnessControl("soft", friction={"compensation": "off"})
        assert abs(yields(soft, 3 * sign)[0]) < 1


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "law",
    [
        dt.Impedance([600, 200], friction=SENSOR),
        dt.StiffnessControl("soft"),
        dt.StiffnessControl("adaptive"),
        dt.StiffnessControl(stiffness=[3000, 1000]),
        dt.Admittance(stiffness=[600, 200], space="joint"),
    ],
    ids=repr,
)
def test_joint_stiffness_is_the_demand(law, sign):
    sim = arm(law.copy())
    torque = sign * np.array([30.0, 12.0])
    measured = torque / shift_under(sim, "link_position", torque=torque)
    print("measured over demand", measured / sim.read("stiffness_demand"))
    assert measured == pytest.approx(sim.read("stiffness_demand"), rel=0.05)


@pytest.mark.parametrize("force", [[20, 0, 0], [-20, 0, 0], [0, 0, 20], [0, 0, -20]], ids=str)
@pytest.mark.parametrize(
    "law",
    [
        dt.CartesianImpedance([1000, 1000, 400]),
        dt.Admittance(stiffness=[1000, 1000, 400]),
        dt.Admittance(10, 200, [1000, 1000, 400], force_source="wrist"),
    ],
    ids=repr,
)
def test_tip_stiffness_is_the_demand_by_axis(law, force):
    axis = np.flatnonzero(force)[0]
    shift = shift_under(arm(law.copy()), "tip_position", at="tip", force=force)
    print("measured over demand", force[axis] / shift[axis] / law.stiffness[axis])
    assert force[axis] / shift[axis] == pytest.approx(law.stiffness[axis], rel=0.05)
    assert abs(shift[2 - axis]) < 0.1 * abs(shift[axis])


def test_the_axes_of_the_stiffness_can_be_turned():
    law = dt.CartesianImpedance([400, 400, 4000], rotation=[0, np.pi / 4, 0])
    shift = shift_under(arm(law, IDEAL), "tip_position", at="tip", force=[0, 0, -10])
    soft, stiff = np.array([1, 0, -1]), np.array([1, 0, 1])
    assert shift == pytest.approx(5 * soft / 400 - 5 * stiff / 4000, abs=4e-4)


def test_admittance_moves_like_its_mass_damper_and_spring():
    sim = arm(dt.Admittance(20, 100, 500))
    sim.push("tip", force=[0, 0, -20], start=0.1)
    log = sim.run(2.0)
    t, speed = np.maximum(log["time"] - 0.1, 0), 5 * np.sqrt(0.75)
    ringing = np.exp(-2.5 * t) * (np.cos(speed * t) + 2.5 / speed * np.sin(speed * t))
    height = log["tip_position"][:, 2]
    assert height - height[0] == pytest.approx(-0.04 * (1 - ringing), abs=0.003)


def test_sensorless_admittance_yields_once_friction_is_overcome():
    law = dt.Admittance(stiffness=1000, force_source="observer")
    assert 25 < yields(law, -60)[0] < 65


@pytest.mark.parametrize("wall", [2e3, 1e5])
@pytest.mark.parametrize("law", [dt.CartesianImpedance, dt.Admittance])
def test_the_force_set_point_is_held_on_a_surface(law, wall):
    sim = arm(law(stiffness=[1000, 1000, 0], force=[0, 0, -20]))
    floor = sim.read("tip_position") - [0, 0, 0.035]
    sim.add_surface("floor", point=floor, normal=[0, 0, 1], stiffness=wall, friction=0)
    pressed = sim.run(3.0)["contact_force"][-500:, 2]
    print("force", pressed.mean(), np.ptp(pressed))
    assert pressed == pytest.approx(20, abs=2)


@pytest.mark.parametrize("elbow", [0.0, 0.02])
@pytest.mark.parametrize("law", [dt.CartesianImpedance, dt.Admittance])
def test_a_stretched_arm_stays_calm(law, elbow):
    sim = arm(law(), {"start_position": [0.0, elbow]})
    sim.push("tip", force=[30, 0, -20], start=0.1, duration=1.0)
    log = sim.run(4.0)
    assert not log["status"].any()
    assert np.abs(log["link_velocity"]).max() < 0.5
    assert log["link_position"][-1] == pytest.approx([0, elbow], abs=0.02)


@pytest.mark.parametrize("law", [dt.CartesianImpedance, dt.Admittance])
def test_a_redundant_arm_keeps_its_tip_stiffness_and_returns_to_its_posture(law):
    sim = rod_arm("harmonic_25", 0.2, 1.0, 7, IDEAL, axes=("0 0 1", "0 -1 0"))
    sim.controller = law(stiffness=800)
    force = np.array([6, -8, 10])
    assert shift_under(sim, "tip_position", at="tip", force=force) == pytest.approx(
        force / 800, rel=0.05
    )
    assert sim.run(3.0)["link_position"][-1] == pytest.approx(np.resize(START, 7), abs=2e-3)
