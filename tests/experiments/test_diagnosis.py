"""Measured impedance, the stability map and `explain`, on cases whose answer is known."""

import numpy as np
import pytest

import drivetwin as dt


def ideal_arm(controller, **keys):
    return dt.load("two_link", {"drive.*.ideal": True, "controller": controller, **keys})


def test_joint_springs_are_in_series_with_the_gear():
    arm = ideal_arm(dt.Impedance(stiffness=[9000, 4000]), gravity=[0, 0, 0])
    stiffness = dt.measure_stiffness(arm, torque=5)
    series = 1 / (1 / np.array([9000, 4000]) + 1 / np.array([67e3, 31e3]))
    np.testing.assert_allclose(stiffness.table.delivered, series, rtol=0.005)
    np.testing.assert_allclose(stiffness.table.demanded, [9000, 4000])
    assert arm.time == 0


@pytest.mark.parametrize("law", [dt.CartesianImpedance, dt.Admittance])
def test_the_ellipse_has_the_axes_that_were_asked_for(law):
    stiffness = dt.measure_stiffness(ideal_arm(law(stiffness=[1500, 1000, 500])), force=3)
    assert stiffness.axes == ["x", "z"]
    np.testing.assert_allclose(stiffness.demanded, np.diag([1500, 500]), atol=15)
    np.testing.assert_allclose(stiffness.delivered, np.diag([1500, 500]), atol=60)
    assert len(stiffness.plot().axes[0].lines) == 2


def test_the_response_is_that_of_mass_damper_and_spring():
    arm = ideal_arm(dt.Impedance(stiffness=[600, 100], damping=[120, 20]))
    frequencies = np.array([0.3, 1, 2])
    response = dt.frequency_response(arm, [0, 0, 1], frequencies, force=2)
    m = arm.measure()
    up, inertia = m.model.jacobian(m.measured_position)[2], m.model.inertia(m.measured_position)
    expected = [
        up @ np.linalg.solve(inertia * s * s + np.diag([120, 20]) * s + np.diag([600, 100]), up)
        for s in 2j * np.pi * frequencies
    ]
    np.testing.assert_allclose(response.demanded, expected, rtol=1e-3)
    np.testing.assert_allclose(response.delivered, expected, rtol=0.04)
    assert len(response.plot().axes) == 2


def test_own_controllers_have_no_demand():
    arm = dt.load("two_link", {"drive.*.ideal": True, "gravity": [0, 0, 0]})
    arm.controller = lambda m: dt.Command(position=m.target_position, stiffness=500, damping=100)
    stiffness = dt.measure_stiffness(arm, torque=2)
    assert stiffness.demanded is None
    np.testing.assert_allclose(stiffness.table.delivered, 500, rtol=0.03)


def test_a_light_admittance_loses_stability_on_hard_surfaces_with_delay():
    chart = dt.stability_map(
        "admittance",
        {"controller.mass": [3, 60]},
        stiffness=[2e3, 3e5],
        delay=[0, 0.02],
        overrides={"controller.damping": 1000},
        progress=False,
    )
    state = chart.table.set_index([chart.gain, chart.stiffness, "host.delay"]).state
    assert state[3, 2e3, 0.02] == "stable"
    assert state[3, 3e5, 0.02] == "oscillates"
    assert state[60, 3e5, 0] == "stable"
    assert len(chart.plot().axes) == 2
    assert "oscillates" in repr(chart)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({}, "friction"),
        ({"drive.*.gear.backlash": 0.04, "gravity": [0, 0, 0]}, "backlash"),
        ({"belief.payload": 8}, "belief.payload"),
    ],
)
def test_explain_finds_a_planted_cause(keys, cause):
    law = dt.Impedance(stiffness=5000, inverse_dynamics=True)
    explanation = dt.explain("tracking", "rms_error", {"controller": law, **keys}, seeds=1)
    assert explanation.table.effect[0] == cause
    assert explanation.table.change[0] < 0
    assert explanation.without_all < explanation.baseline / 2
    assert explanation.plot().axes[0].get_yticklabels()[0].get_text() == cause


def test_explain_ranks_a_run_that_trips_last():
    # Without friction the released arm falls fast enough to trip.
    limp = {"controller": dt.Impedance(0, 0, gravity=False), "duration": 0.3}
    fastest = np.abs(dt.load("two_link", limp).run()["measured_velocity"]).max()
    limit = {"drive.*.protection.over_speed": 1.05 * fastest}
    table = dt.explain("two_link", "rms_error", limp | limit, seeds=1).table
    assert table.reason[0] == ""
    assert "over_speed" in table.reason.iloc[-1]
    assert table.change.abs().idxmax() > 0


def test_explain_does_not_retune_default_gains():
    arm = dt.load("tracking", {"controller": "impedance"})
    springs = arm.run(0.01)["stiffness_demand"][-1]
    implicit = dt.explain("tracking", overrides={"controller": "impedance"}, seeds=1)
    explicit = dt.explain("tracking", overrides={"controller": dt.Impedance(springs)}, seeds=1)
    assert implicit.table.equals(explicit.table)


def test_explain_finds_a_wrong_torque_constant():
    keys = {"drive.*.ideal": True, "drive.shoulder.firmware.flux_scale": 1.3}
    why = dt.explain("two_link", "steady_error", keys, seeds=1)
    assert why.table.effect[0] == "firmware.flux_scale"
    assert why.table.value[0] < 0.01 * why.baseline


def test_a_measurement_tells_of_limits_and_refuses_trips():
    rig = dt.load("stiffness_rig", {"controller": dt.Impedance(10)})
    assert not dt.measure_stiffness(rig, torque=0.2).limited
    assert "torque_limit on shaft" in repr(dt.measure_stiffness(rig, torque=0.7))
    with pytest.raises(dt.InputError, match="trips"):
        dt.measure_stiffness("two_link", force=5000)
    with pytest.raises(dt.InputError, match="only along x, z"):
        dt.frequency_response("two_link", [0, 1, 0])


def test_a_stability_map_takes_bare_gains_and_lists():
    chart = dt.stability_map("cartesian", {"damping": [[400, 400, 500]]}, stiffness=1e4, delay=0)
    assert chart.table.state.tolist() == ["stable"]
    assert chart.plot().axes[0].get_xlabel() == "controller.damping"
