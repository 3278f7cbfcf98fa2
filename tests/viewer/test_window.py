"""The real window, worked with real mouse and key events."""

import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import drivetwin as dt
from viewer.desktop import Desktop, await_window, has_display, quitting, xdotool

pytest.importorskip("drivetwin._viewer")
pytestmark = pytest.mark.skipif(not has_display(), reason="./dev test provides a display")

SOFT_BUTTON = (374, 36)
SIDEBAR = (1100, 640)
PRECISE_BLUE, SOFT_GREEN, ADMITTANCE_GREEN = (96, 168, 255), (84, 220, 178), (175, 220, 120)
WALL, TOOL_RADIUS = 1.21, 0.03


@pytest.fixture
def open_window(tmp_path):
    return lambda sim: Desktop(sim, frame_time=0.1, quality="plain", directory=tmp_path)


@pytest.fixture
def desktop(open_window):
    with open_window(dt.load("playground")) as opened:
        yield opened


def drag_tip(desktop, way, seconds=1.2):
    start = desktop.tip()
    desktop.grab(desktop.pixel(start))
    desktop.move(desktop.pixel(start + way), 0.3)
    desktop.wait(seconds)
    return desktop.tip() - start


def test_a_drag_deflects_the_arm_and_soft_yields_more_than_precise(desktop):
    precise = drag_tip(desktop, [0, 0, 0.5], 0.5)[2]
    assert np.linalg.norm(desktop.read("push_force")) == pytest.approx(100)
    desktop.release()
    desktop.click(SOFT_BUTTON)
    assert not desktop.read("push_force").any()
    soft = drag_tip(desktop, [0, 0, 0.5])[2]
    assert 0.002 < precise < 0.02
    assert soft > 10 * precise


def test_the_wall_stops_the_arm(desktop):
    desktop.key("1")
    drag_tip(desktop, [0.6, 0, 0.3], 2)
    force = -desktop.read("contact_force")[0]
    assert force > 10
    assert desktop.tip()[0] + TOOL_RADIUS - WALL == pytest.approx(force / 100e3, rel=0.1)


def test_a_saved_scenario_reproduces_the_exported_log(desktop, tmp_path):
    desktop.key("1")
    drag_tip(desktop, [0.3, 0, -0.3], 0.3)
    desktop.release()
    for key in ["b", "w", "s", "4", "t", "space", "ctrl+s", "ctrl+e"]:
        desktop.key(key)
    desktop.until((tmp_path / "playground-1.csv.toml").exists)

    seen = pd.read_csv(tmp_path / "playground-1.csv", float_precision="round_trip")
    again = dt.load(tmp_path / "playground-1.toml").run().to_pandas()
    assert seen["push_force.z"].min() < -100
    assert seen["contact_force_norm"].max() > 20
    np.testing.assert_array_equal(again, seen[again.columns])

    desktop.window.drop(str(tmp_path / "playground-1.csv"))
    desktop.until(lambda: desktop["title"] == "playground-1.csv")


def test_a_panel_keeps_the_mouse_from_the_scene(desktop):
    desktop.move(np.array([800, 600]))
    xdotool("mousedown", 3)
    desktop.until(lambda: desktop.move(desktop.cursor - [0, 1]) or desktop.cursor[1] < 598)
    hidden = desktop.pixel(desktop.tip())
    desktop.move(desktop.cursor + np.array([483, 60]) - hidden, 0.3)  # pans the tip under a button
    desktop.send("mouseup", 3)
    tip = desktop.pixel(desktop.tip())
    assert 320 < tip[0] < 645
    assert 15 < tip[1] < 85

    for start in (tip, np.array(SIDEBAR)):
        desktop.move(start)
        desktop.send("mousedown", 1)
        desktop.move(np.array([600, 400]), 0.2)
        assert not desktop["dragging"]
        desktop.send("mouseup", 1)
    desktop.move(np.array(SIDEBAR))
    desktop.send("click", 4)
    assert desktop.pixel(desktop.tip()) == pytest.approx(tip, abs=1)


def test_the_second_arm_gets_the_same_force(desktop):
    desktop.key("d")
    start = desktop.tip(1)
    desktop.grab(desktop.pixel(start, 1))
    desktop.move(desktop.pixel(start + np.array([0, 0, 0.4]), 1))
    desktop.wait(1)
    precise, soft = (desktop.tip(arm)[2] - start[2] for arm in (0, 1))
    assert soft > 10 * precise > 0.02
    np.testing.assert_array_equal(desktop.read("push_force", 0), desktop.read("push_force", 1))


def test_a_failing_controller_pauses_and_leaves_the_simulation_usable(open_window):
    def fragile(m):
        if m.time > 0.25 and not mended:
            raise ValueError("lost my way")
        return m.model.gravity(m.measured_position)

    mended = False
    sim = dt.load("two_link")
    sim.controller = fragile
    with open_window(sim) as desktop:
        desktop.until(lambda: desktop["paused"])
        assert "lost my way" in desktop["error"]
        mended = True
        desktop.grab(desktop.pixel(desktop.tip()))
        desktop.move(desktop.cursor + 100, 0.2)
        assert not desktop["error"]
    assert not sim.run(0.1)["push_force"].any()


def test_a_tap_suits_the_weakest_drive(open_window):
    sim = dt.load("two_link", {"drive.elbow.preset": "harmonic_14", "payload": 0})
    with open_window(sim) as desktop:
        desktop.frame_time = 0.005  # a longer frame would pass over the tap
        desktop.key("t")
        desktop.until(lambda: np.any(desktop.read("push_force")))
        assert np.linalg.norm(desktop.read("push_force")) == pytest.approx(40)


def lit_columns(desktop, colour):
    """Where the picker has that colour."""
    top = np.asarray(desktop.screenshot().convert("RGB"))[:85, :-312]
    return np.all(top == colour, axis=2).nonzero()[1]


def test_both_pickers_fit_the_smallest_window():
    with Desktop(dt.load("playground"), size=(800, 500), quality="plain") as desktop:
        desktop.key("d")
        left, right = (lit_columns(desktop, colour) for colour in (PRECISE_BLUE, SOFT_GREEN))
    assert left.max() < 244 < right.min()  # the line between the two scenes


def test_a_button_for_your_own_controller_does_not_squeeze_the_others(open_window):
    sim = dt.load("two_link")
    sim.controller = lambda m: m.model.gravity(m.measured_position)
    with open_window(sim) as desktop:
        desktop.key("6")
        assert np.ptp(lit_columns(desktop, ADMITTANCE_GREEN)) > 70  # its name takes 66 pixels


def test_a_bad_file_is_named_and_the_run_goes_on(desktop, tmp_path):
    (tmp_path / "broken.xml").write_text("<mujoco><worldbody>")
    desktop.window.drop(str(tmp_path / "broken.xml"))
    desktop.frame()
    assert "broken.xml" in desktop["notice"]
    assert (desktop["title"], desktop["paused"]) == ("playground", False)


VIEW_TWICE = """
import drivetwin as dt

def mine(m):
    global announced
    if not announced and m.time > began + 0.01:
        announced = True
        print("running", flush=True)
    return m.model.gravity(m.measured_position)

sim = dt.load("two_link")
announced, began = False, 0
sim.controller = mine
sim.view(size=(800, 500))
announced, began = False, sim.time
try:
    sim.view(size=(800, 500))
except KeyboardInterrupt:
    print("interrupted", len(sim.run(0.1)))
"""


def test_view_blocks_until_closed_or_interrupted_and_opens_again():
    with subprocess.Popen([sys.executable, "-c", VIEW_TWICE], stdout=subprocess.PIPE) as python:
        try:
            assert python.stdout.readline() == b"running\n"
            with quitting(await_window()):
                assert python.stdout.readline() == b"running\n"
            python.send_signal(signal.SIGINT)
            assert python.communicate(timeout=60)[0] == b"interrupted 100\n"
            assert python.returncode == 0
        finally:
            python.kill()
