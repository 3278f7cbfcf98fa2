"""Videos, and errors, where there is no display."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import drivetwin as dt

pytest.importorskip("drivetwin._viewer")


def without_display(*arguments):
    names = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=names, capture_output=True, text=True, timeout=120)


def test_view_names_the_alternatives():
    result = without_display("-m", "drivetwin", "view")
    assert result.returncode == 2
    assert "drivetwin run" in result.stderr
    assert "log.video()" in result.stderr
    assert "Traceback" not in result.stderr


def test_replay_says_what_it_needs(tmp_path):
    dt.load("two_link").run(0.01).save(tmp_path / "run.csv")
    replay = ["-m", "drivetwin", "replay", tmp_path / "run.csv"]
    assert "display" in without_display(*replay).stderr
    (tmp_path / "run.csv.toml").unlink()
    assert "--scenario" in without_display(*replay).stderr
    assert "coordinates" in without_display(*replay, "--scenario", "playground").stderr


FILM = """
import sys
import drivetwin as dt

sim = dt.load("two_link", {"target.kind": "minimum_jerk", "target.waypoints": [[0.8, -0.9]]})
video = sim.run(1.2).video(size=(240, 160), frame_rate=5)
video.save(sys.argv[1])
assert video._repr_html_().startswith("<img")
"""


def test_a_video_shows_the_arm_rise(tmp_path):
    result = without_display("-W", "error", "-c", FILM, tmp_path / "run.png")
    assert (result.returncode, result.stderr) == (0, "")
    heights = []
    with Image.open(tmp_path / "run.png") as video:
        assert video.n_frames == 7
        for frame in (0, 6):
            video.seek(frame)
            white = np.asarray(video.convert("RGB"))[:, 100:].min(axis=2) > 200
            heights.append(-np.nonzero(white)[0].mean())
    assert heights[1] > heights[0] + 15


@pytest.mark.parametrize(
    "options", [{"speed": 0}, {"speed": 1e-9}, {"frame_rate": float("nan")}, {"size": (0, 10)}]
)
def test_an_impossible_video_is_refused(options):
    with pytest.raises(dt.InputError):
        dt.load("two_link").run(0.1).video(**options)
