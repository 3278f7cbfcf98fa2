"""The bundled tasks: their physics, and what the default comparison shows."""

import numpy as np
import pytest

import drivetwin as dt


@pytest.fixture(scope="module")
def comparison():
    return dt.compare(progress=False)


@pytest.mark.parametrize("task", dt.TASKS)
def test_a_task_passes_as_it_is_loaded(task):
    verdict = dt.score(task)
    assert verdict.passed, verdict.reason


def test_a_saved_task_is_the_same_task(comparison, tmp_path):
    dt.load("insert").save(tmp_path / "insert.toml")
    copy = dt.compare(tmp_path / "insert.toml", "cartesian", progress=False).table
    original = comparison.table.query("task == 'insert' and controller == 'cartesian'")
    assert copy.equals(original.reset_index(drop=True))


def test_some_controller_passes_every_run_of_each_task(comparison):
    always = comparison.table.groupby(["task", "controller"]).passed.all().unstack()
    assert always.shape == (7, 5)
    assert always.any(axis=1).all(), comparison
    assert not always.all(axis=None)


@pytest.mark.parametrize(("task", "case"), [("press", "hard"), ("wipe", "")])
def test_compliance_halves_the_force_error_of_tuned_pid(comparison, task, case):
    runs = comparison.table.query("task == @task and case == @case")
    errors = runs.groupby("controller").force_error.mean()
    assert errors.drop("pid").min() <= errors["pid"] / 2


def test_every_controller_has_tuned_gains(comparison):
    for task in comparison.tasks.values():
        assert all(entry.gains for entry in task.entries.values())


def test_the_surface_is_anywhere_within_5_mm(comparison):
    rows = comparison.table.query("task == 'press' and case == 'hard' and controller == 'pid'")
    heights = [comparison.load(row).get("surface.table.point")[2] for row in rows.index]
    assert 8e-3 < np.ptp(heights) <= 10e-3


def test_the_slot_is_3_mm_off_and_along_the_forearm(comparison):
    for case, offset in (("far", 3e-3), ("near", -3e-3)):
        row = comparison.table[comparison.table.case == case].index[0]
        simulation = comparison.load(row)
        walls = [simulation.get(f"surface.{side}_wall.point")[0] for side in ("near", "far")]
        assert simulation.read("tip_position")[0] - np.mean(walls) == pytest.approx(
            offset, abs=1e-4
        )
        assert simulation.read("link_position").sum() == pytest.approx(-np.pi / 2, abs=0.01)


@pytest.mark.parametrize(
    ("task", "surface", "stiffness"),
    [
        ("press", "table", 2e3),
        ("press", "table", 100e3),
        ("wipe", "table", 20e3),
        ("collision", "person", 75e3),
        ("collision", "person", 25e3),
    ],
)
def test_a_surface_has_its_stated_stiffness(task, surface, stiffness):
    prefix = f"surface.{surface}"
    simulation = dt.load(task, {f"{prefix}.stiffness": stiffness})
    log = simulation.run()
    x, _, z = log["tip_position"][-1] - simulation.get(f"{prefix}.point")
    along = x + np.linspace(-0.02, 0.02, 4001)
    angle = 2 * np.pi * along / simulation.get(f"{prefix}.wave_length")
    face = simulation.get(f"{prefix}.wave_amplitude") * np.sin(angle)
    away = np.transpose([x - along, 0 * along, z - face])
    nearest = away[np.linalg.norm(away, axis=1).argmin()]
    distance = np.linalg.norm(nearest)
    force = log["contact_force"][-1] @ nearest / distance
    assert force > 10
    assert force / (0.03 - distance) == pytest.approx(stiffness, rel=0.02)


def test_the_slot_s_wall_has_its_stated_stiffness():
    simulation = dt.load("insert")
    simulation.run()
    simulation.push("tip", force=[60, 0, 0])
    log = simulation.run(2)
    depth = log["tip_position"][-1, 0] + 0.01 - simulation.get("surface.far_wall.point")[0]
    assert -log["contact_force"][-1, 0] / depth == pytest.approx(100e3, rel=0.05)


# The closed form is for a rigid robot. A clamped hand is as stiff as the real gears are at the
# tip, so there they take 12% off the peak, and the last case makes them rigid.
@pytest.mark.parametrize(
    ("stiffness", "mass", "gears", "tolerance"),
    [
        (75e3, 0.6, {}, 0.1),
        (40e3, 2.0, {}, 0.1),
        (25e3, 40.0, {}, 0.1),
        (75e3, None, {"drive.*.gear.stiffness": [5e6] * 3}, 0.01),
    ],
)
def test_a_free_impact_peaks_as_its_closed_form(stiffness, mass, gears, tolerance):
    simulation = dt.load(
        "collision",
        {
            "drive.*.ideal": True,
            "gravity": [0, 0, 0],
            "duration": 0.2,
            "surface.person": {"stiffness": stiffness, "mass": mass, "friction": 0},
            "surface.person.point": [1.26, 0, -0.1334],
            **gears,
        },
    )
    m = simulation.measure()
    down = -m.model.jacobian(m.measured_position)[2]
    response = np.linalg.solve(m.model.inertia(m.measured_position), down)  # with the rotors
    robot_mass = 1 / (down @ response)
    simulation.set("start_velocity", 0.25 * robot_mass * response)
    simulation.controller = lambda m: 0.0
    reduced_mass = 1 / (1 / robot_mass + (1 / mass if mass else 0))
    peak = dt.score(simulation).metrics["peak_force"]
    assert peak == pytest.approx(0.25 * np.sqrt(stiffness * reduced_mass), rel=tolerance)
