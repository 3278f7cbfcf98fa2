import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import drivetwin as dt


def test_run_writes_what_python_would(command_line, tmp_path):
    sets = ["--set", "controller=pid", "--set", "target=[0.4, -0.8]", "--set", "duration=0.1"]
    done = command_line("run", "two_link", *sets, "--out", "run.csv")
    assert done.returncode == 0, done.stderr
    assert "gear_torque (Nm)" in done.stdout
    table = pd.read_csv(tmp_path / "run.csv", float_precision="round_trip")
    log = dt.load("two_link", {"controller": "pid", "target": [0.4, -0.8]}).run(0.1)
    assert_array_equal(table["link_position.elbow"], log["link_position"][:, 1])


def test_run_reports_a_fault(command_line):
    lost = "drive.elbow.fault.encoder_lost=true"
    done = command_line("run", "two_link", "--set", lost, "--duration", "0.05")
    assert "encoder_loss" in done.stdout
    assert done.stderr == ""


def test_list_names_what_is_bundled(command_line):
    listed = command_line("list").stdout
    assert all(name in listed for name in ("two_link", "harmonic_25", "impedance", "chirp"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["two_lnk"], "did you mean 'two_link'"),
        (["missing.toml"], "missing.toml"),
        (["two_link", "--set", "paylod=1"], "did you mean 'payload'"),
        (["two_link", "--set", "payload"], "key=value"),
        (["two_link", "--duration", "-1"], "duration"),
        (["two_link", "--out", "nowhere/run.csv"], "no folder nowhere"),
        (["two_link", "--out", "run.xlsx"], ".csv"),
    ],
)
def test_bad_input_ends_without_a_traceback(command_line, tmp_path, arguments, cause):
    done = command_line("run", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.iterdir())


def test_run_judges_a_task(command_line):
    printed = command_line("run", "press").stdout
    assert f"{dt.score('press').metrics['peak_force']:.3g}" in printed
    assert printed.endswith("passed\n")
    heavy = command_line("run", "press", "--set", "controller.force[2]=-30").stdout
    assert "failed: peak_force" in heavy
    assert "ends too early" in command_line("run", "press", "--duration", "1").stdout
    assert "passed" not in command_line("run", "two_link").stdout


def test_values_may_be_written_as_in_python(command_line, tmp_path):
    sets = ["payload=.5", "target=0.4,-0.8", "controller.gravity=False", "host={delay=0.002}"]
    command_line("run", "two_link", *(f"--set={text}" for text in sets), "--out", "run.csv")
    sim = dt.load(tmp_path / "run.csv.toml")
    keys = ("payload", "target.position", "controller.gravity", "host.delay")
    assert [sim.get(key) for key in keys] == [0.5, [0.4, -0.8], False, 0.002]
