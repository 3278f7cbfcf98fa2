import pytest

import drivetwin as dt

QUICK = {"seeds": [100], "errors": {}, "progress": False}
IDEAL = {"drive.*.ideal": True}


def test_it_finds_a_known_optimum():
    """Force control on an ideal arm is best when it is asked for the task's own 20 N."""
    search = {"force[2]": (-40, -5)}
    tuning = dt.tune("press", "cartesian", search, budget=48, overrides=IDEAL, **QUICK)
    assert tuning.gains["controller.force[2]"] == pytest.approx(-20, abs=1)
    assert len(tuning.table) == 48


def test_a_limit_holds_the_metric_back():
    options = {"budget": 24, "metric": "peak_force", **QUICK}
    search = {"stiffness": (1, 1e4)}
    task = dt.load("collision", {"controller.inverse_dynamics": False})
    task.set("task.limit.clamping_force", None)
    overrides = {"duration": 0.9}
    law = dt.CartesianImpedance()
    free = dt.tune(
        task, law, search, limits={"approach_error": None}, overrides=overrides, **options
    )
    held = dt.tune(task, law, search, overrides=overrides, **options)
    assert held.passed
    assert free.value < held.value / 2


def test_the_result_repeats_in_load_and_compare():
    tuning = dt.tune("load_step", "impedance", budget=12, **QUICK)
    assert (
        dt.score("load_step", tuning.settings | {"seed": 100}).metrics["peak_error"] == tuning.value
    )
    table = dt.compare("load_step", [tuning, tuning.controller], **QUICK).table
    assert table.peak_error.tolist() == [tuning.value] * 2
    assert "controller.damping_ratio" in repr(tuning)


def test_an_object_is_tuned_around_the_gains_that_it_sets():
    tuning = dt.tune("load_step", dt.Impedance(stiffness=[3000, 1000]), budget=12, **QUICK)
    assert list(tuning.gains.values()) == tuning.controller.stiffness
    assert tuning.table.peak_error.max() > 3 * tuning.value


def test_own_controllers_are_made_from_their_gains():
    def make(kp):
        return lambda m: dt.Command(
            position=m.target_position,
            stiffness=kp,
            damping=200,
            torque=m.model.gravity(m.measured_position),
        )

    tuning = dt.tune("load_step", make, {"kp": (100, 2e4)}, budget=12, **QUICK)
    assert tuning.gains["kp"] == tuning.table.kp.max()
    assert dt.compare("load_step", tuning, **QUICK).table.peak_error[0] == tuning.value


def test_it_says_when_no_gains_meet_the_limits():
    tuning = dt.tune("load_step", "pid", limits={"peak_error": 1e-6}, budget=12, **QUICK)
    assert not tuning.passed
    assert "NOT within" in repr(tuning)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"search": {"controller.kq": (1, 2)}}, "controller.kq"),
        ({"search": {"kp": (2, 1)}}, "range"),
        ({"metric": "speed"}, "speed"),
        ({"budget": 5}, "budget"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(dt.InputError, match=message):
        dt.tune("load_step", "pid", **options)


def test_a_controller_in_place_of_its_factory_is_explained():
    with pytest.raises(dt.InputError, match="must make a controller from the keywords kp"):
        dt.tune("load_step", lambda m: 0, {"kp": (1, 10)}, **QUICK)
