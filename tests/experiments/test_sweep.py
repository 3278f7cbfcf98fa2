import csv
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.stats

import drivetwin as dt
from drivetwin import _core

SHORT = {"duration": 0.3}
GRID = {"controller": ["pid", dt.Impedance(stiffness=500.0)], "push.load.force[2]": [-10, -20, -40]}


def sweep(grid=GRID, scenario="load_step", **options):
    return dt.sweep(scenario, grid, **{"overrides": SHORT, "progress": False} | options)


def test_a_row_is_the_run_that_load_gives():
    row = sweep().table.iloc[2]
    keys = {"controller": "pid", "push.load.force": [0, 0, -40]}
    log = dt.load("load_step", SHORT | keys).run()
    assert (row.controller, row["push.load.force[2]"]) == ("pid", -40)
    assert row.energy == log.energy.supply
    assert row.peak_push == 40


def test_the_table_is_the_same_however_it_is_run():
    alone = sweep(workers=1).table
    with ThreadPoolExecutor(2) as pool:
        for options in ({}, {"workers": 5}, {"executor": pool}):
            pd.testing.assert_frame_equal(sweep(**options).table, alone, check_exact=True)


def test_draws_are_seeded_and_shared_by_the_grid():
    grid = {"seed": [0, 1], "payload": dt.Uniform(1, 2), "host.delay": scipy.stats.uniform(0, 1e-3)}
    table = sweep(grid, draws=4).table
    assert table.payload.between(1, 2).all()
    assert table.payload.value_counts().tolist() == [2] * 4
    assert table.equals(sweep(grid, draws=4).table)
    assert not table.payload.equals(sweep(grid, draws=4, seed=1).table.payload)


def test_a_simulation_is_swept_with_its_own_controller():
    simulation = dt.load("two_link")
    simulation.controller = lambda m: 0.0
    assert (sweep({"payload": [0, 2]}, simulation).table.peak_error > 0.02).all()


def test_overrides_of_a_controller_reach_each_kind():
    result = sweep(
        {"controller": ["pid", "cartesian"]}, overrides=SHORT | {"controller.gravity": False}
    )
    assert [result.load(row).controller.gravity for row in (0, 1)] == [False, False]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"paylod": [1]}, "payload"),
        ({"payload": [1, -1, 2]}, "payload = -1"),
        ({"controller": ["pid", "pdi"]}, "pdi"),
        ({"payload": 1}, "list of values"),
        ({"payload": []}, "list of values"),
        ({}, "dict"),
        ({"payload": dt.Uniform(0, 1)}, "draws"),
        ({"push.load.force[3]": [1]}, "3 entries"),
        ({"controller.kp[0]": [1]}, "first give controller.kp"),
        ({"task.metric": ["eror"]}, "eror"),
        ({"seed": range(10**6), "payload": range(10**6)}, "limit is 1,000,000"),
    ],
)
def test_bad_grids_are_refused(grid, message):
    with pytest.raises(dt.InputError, match=message):
        sweep(grid)


def test_the_same_call_goes_on_after_an_interruption():
    class Counting(ThreadPoolExecutor):
        submitted = 0

        def submit(self, *task):
            self.submitted += 1
            if self.submitted == 5:
                raise KeyboardInterrupt
            future = super().submit(*task)
            future.result()
            return future

    with Counting() as pool:
        with pytest.raises(KeyboardInterrupt) as caught:
            sweep(executor=pool)
        assert len(caught.value.sweep.table) == 4
        assert sweep(executor=pool).table.equals(sweep().table)
        assert pool.submitted == 5 + 2


def test_a_checkpoint_survives_a_torn_line_and_guards_against_another_sweep(tmp_path):
    path = tmp_path / "runs"
    whole = sweep(checkpoint=path).table
    path.write_bytes(path.read_bytes()[:-500])
    assert sweep(checkpoint=path).table.equals(whole)
    saved = path.read_bytes()
    with pytest.raises(dt.InputError, match="not a checkpoint of this sweep"):
        sweep(checkpoint=path, overrides=SHORT | {"payload": 1})
    assert path.read_bytes() == saved


def test_the_command_line_resumes_after_ctrl_c(tmp_path, command_line):
    arguments = ["sweep", "load_step", "--draw", "payload=0,2", "--draws", "150", "--workers", "1"]
    command = [sys.executable, "-m", "drivetwin", *arguments, "--out", "a.csv"]
    partial = tmp_path / "a.csv.partial"
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (partial.exists() and partial.stat().st_size > 999):
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    # A mark on a finished run shows that it is not run again.
    header, first, *rest = partial.read_text().splitlines(keepends=True)
    partial.write_text("".join([header, first.replace('", "', '", "mark'), *rest]))
    assert command_line(*arguments, "--out", "a.csv").returncode == 0
    table = pd.read_csv(tmp_path / "a.csv", float_precision="round_trip")
    expected = sweep({"payload": dt.Uniform(0, 2)}, draws=150, overrides={}).table
    assert table.reason[0].startswith("mark")
    np.testing.assert_array_equal(table.energy, expected.energy)
    assert not partial.exists()


def test_the_command_line_takes_numbers_text_and_lists(command_line):
    done = command_line(
        *("sweep", "load_step", "--grid", "controller=pid,cartesian", "--grid", "payload=0,1"),
        *("--grid", "push.load.force=[0,0,-5],[5,0,0]"),
    )
    assert len(done.stdout.splitlines()) == 9, done.stderr


def test_text_in_a_saved_table_is_no_formula(tmp_path):
    sweep({"description": ["=1+1", "a,\rb"], "push.load.force[2]": [-5]}).save(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="") as file:
        assert [row[:2] for row in csv.reader(file)][1:] == [["'=1+1", "-5"], ["a,\rb", "-5"]]


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_dask_workers_need_none_of_the_user_s_files(tmp_path, monkeypatch):
    from distributed import Client, LocalCluster

    for folder in ("workers", "user"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "workers")
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    )
    with cluster, Client(cluster) as client:
        monkeypatch.chdir(tmp_path / "user")
        Path("arm.xml").write_text(
            Path(_core.bundled_directory(), "robots/two_link.xml").read_text()
        )
        Path("mine.toml").write_text('base = "load_step"\nmodel = "arm.xml"\n')
        dt.Drive.load("harmonic_25", {"gear.backlash": 1e-3}).save("loose.toml")
        grid = {
            "drive.elbow.preset": ["harmonic_25", "loose.toml"],
            "controller": ["pid", lambda m: -50 * m.measured_velocity],
            "seed": range(3),
        }
        here = sweep(grid, "mine.toml").table

        class Remover:
            """Takes the files away before the first task, so not even a full path finds them."""

            def submit(self, *task):
                for path in Path().iterdir():
                    path.unlink()
                return client.get_executor(pure=False).submit(*task)

        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        assert sweep(grid, "mine.toml", executor=client).table.equals(here)
        assert sweep(grid, "mine.toml", executor=Remover()).table.equals(here)
    assert here.energy.nunique() == 12


def test_print_and_plot_show_the_metric_of_the_task():
    result = sweep({"drive.*.gear.backlash": [0, 1e-3], "payload": [1], "seed": [0, 1]})
    assert f"{result.table.peak_error[3]:.4g}" in repr(result)
    axes = result.plot().axes[0]
    assert axes.get_xlabel() == "drive.*.gear.backlash (rad)"
    assert axes.get_ylabel() == "peak error (mm)"
