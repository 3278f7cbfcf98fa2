"""Files as releases wrote them. Never edit them: each must open, whole, in every later release."""

import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import drivetwin as dt
from drivetwin.settings import flatten
from viewer.test_headless import without_display

pytestmark = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("format_*")), ids=lambda folder: folder.name
)


def test_a_drive_keeps_every_value(folder, tmp_path):
    dt.Drive.load(folder / "drive.toml").save(tmp_path / "drive.toml")
    then, now = (flatten(tomllib.loads((f / "drive.toml").read_text())) for f in (folder, tmp_path))
    del then["format"]
    assert len(then) > 80
    assert {key: now[key] for key in then} == then


def test_a_scenario_gives_the_log_that_was_saved_with_it(folder):
    saved = pd.read_csv(folder / "run.csv")
    again = dt.load(folder / "run.csv.toml").run().to_pandas().reset_index().tail(len(saved))
    assert set(saved) <= set(again)
    motion = saved.filter(regex="time|_position|push_force").columns
    np.testing.assert_allclose(again[motion], saved[motion], atol=1e-4)


def test_a_log_replays(folder):
    result = without_display("-m", "drivetwin", "replay", folder / "run.csv")
    assert "display" in result.stderr  # which is asked for once the log has been read
