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
