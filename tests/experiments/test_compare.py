import shutil
from html.parser import HTMLParser
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import drivetwin as dt
from drivetwin import _core


def compare(*arguments, **options):
    return dt.compare(*arguments, **{"seeds": 2, "progress": False} | options)


class Spring:
    """Keeps state, and has no reset."""

    def __init__(self, kp=4000.0):
        self.kp, self.calls = kp, 0

    def __call__(self, m):
        self.calls += 1
        assert self.calls <= 1250
        error = m.target_position - m.measured_position
        return self.kp * error - 100 * m.measured_velocity + m.model.gravity(m.measured_position)


def test_names_objects_and_functions_run_side_by_side():
    table = compare("load_step", ["pid", dt.PID(kp=100.0, ki=0.0), Spring()]).table
    assert table.controller.unique().tolist() == ["pid", "pid 2", "Spring"]
    assert table.passed.tolist() == [True] * 2 + [False] * 4
    assert table.outcome.isin(["passed", "failed"]).all()
    assert table.peak_error.is_unique


def test_runs_that_stop_are_rows_that_say_so():
    def broken(m):
        return 1 / 0

    contenders = {"raises": broken, "nan": lambda m: np.nan, "fine": "pid"}
    table = compare("load_step", contenders, seeds=1).table.set_index("controller")
    assert table.outcome.tolist() == ["error", "refused", "passed"]
    assert "ZeroDivisionError" in table.reason["raises"]
    assert "finite" in table.reason["nan"]

    tripped = compare("load_step", "pid", overrides={"drive.elbow.protection.gear_overload": 25})
    assert tripped.table.outcome.tolist() == ["tripped"] * 2
    assert tripped.table.reason[0] == "gear_overload on elbow"
    assert "2 tripped" in repr(tripped)

    diverged = compare("load_step", "pid", overrides={"push.wild.torque": [0, 1e7]})
    assert diverged.table.outcome.tolist() == ["diverged"] * 2
    assert not diverged.table.passed.any()


def test_all_controllers_meet_the_same_model_errors():
    comparison = compare("load_step", ["pid", "cartesian"])
    scales = [comparison.load(row).get("belief.mass_scale") for row in range(4)]
    assert scales[:2] == scales[2:]
    assert scales[0] != scales[1]
    assert compare("load_step", "pid", errors={}).load(1).get("belief.mass_scale") == 1
    pinned = compare("load_step", "pid", overrides={"belief.mass_scale": 1.5})
    assert pinned.load(1).get("belief.mass_scale") == 1.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tasks": "pres"}, "press"),
        ({"controllers": ["admitance"]}, "admittance"),
        ({"controllers": [3]}, "a controller is"),
        ({"controllers": [Spring]}, "not its class"),
        ({"controllers": []}, "empty"),
        ({"seeds": 0}, "seeds"),
        ({"seeds": 10**9}, "limit"),
        ({"workers": 0}, "workers"),
        ({"errors": {"payload": 3}}, "range"),
        ({"overrides": {"task.limit.eror": 1}}, "task.limit"),
        ({"overrides": {"task.case.odd.paylod": 1}}, "payload"),
        ({"overrides": {"task.setup.pdi.payload": 1}}, "pdi"),
        ({"budget": 12, "seeds": [1001]}, "used for tuning"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(dt.InputError, match=message):
        compare(**{"tasks": "load_step", "controllers": "pid"} | arguments)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_names_stay_text(tmp_path):
    name = '=<script>"$\\nope$ {{ 7 * 7 }}'
    comparison = compare(
        {name: "load_step"}, {name: "pid", "x": lambda m: name + 1}, overrides={"description": name}
    )
    comparison.report(tmp_path / "report.html")
    for html in ((tmp_path / "report.html").read_text(), comparison._repr_html_()):
        page = Page(html)
        assert "script" not in page.tags
        assert name in page.text
        assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not plt.get_fignums()
    comparison.save(tmp_path / "table.csv")
    assert pd.read_csv(tmp_path / "table.csv").controller[0] == f"'{name}"


def test_the_command_line_writes_table_and_report(command_line, tmp_path):
    done = command_line(
        *("compare", "press", "--controllers", "pid,cartesian", "--seeds", 2),
        *("--out", "a.csv", "--report", "a.html"),
    )
    assert "* cartesian" in done.stdout, done.stderr
    assert len(pd.read_csv(tmp_path / "a.csv")) == 8
    assert "img" in Page((tmp_path / "a.html").read_text()).tags


def test_saved_gains_replace_only_their_own_table(command_line, tmp_path):
    path = tmp_path / "mine.toml"
    shutil.copy(Path(_core.bundled_directory(), "scenarios/load_step.toml"), path)
    path.write_text(path.read_text() + "\n# A note.\n")
    before = compare(path).tasks["mine"].entries
    done = command_line("compare", path, "--controllers", "pid", "--tune", 12, "--save-gains")
    assert done.returncode == 0, done.stderr
    after = compare(path).tasks["mine"].entries
    assert after.pop("pid").gains == dt.tune(path, "pid", budget=12, progress=False).gains
    assert after == {kind: entry for kind, entry in before.items() if kind != "pid"}
    assert path.read_text().endswith("# A note.\n")


def test_a_broken_controller_neither_hides_its_error_nor_flattens_the_plot():
    result = compare("load_step", {"pid": "pid", "limp": lambda m: 0, "typo": lambda m: m.tiem})
    assert "typo, error: AttributeError" in repr(result)
    assert result.plot().axes[0].get_ylim()[1] < 20


def test_a_seed_among_the_overrides_is_not_ignored():
    with pytest.raises(dt.InputError, match="seeds"):
        compare("load_step", "pid", overrides={"seed": 5})
