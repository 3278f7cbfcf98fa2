"""Works the real window with real mouse and key events, through the X server of DISPLAY.

Simulated time passes by frames and not by the wall clock, so a busy machine changes nothing.
"""

import contextlib
import os
import shutil
import subprocess
import time

import numpy as np
from PIL import ImageGrab

from drivetwin.viewing import load_viewer, window_options

FRAME = 0.05  # s
TITLE = " - drivetwin$"


def xdotool(*words):
    command = ["xdotool", *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=60).stdout


def has_display():
    return bool(os.environ.get("DISPLAY") and shutil.which("xdotool"))


def await_window():
    return xdotool("search", "--sync", "--name", TITLE).split()[-1]


def window_is_open():
    search = subprocess.run(["xdotool", "search", "--name", TITLE], capture_output=True, timeout=60)
    return bool(search.stdout)


@contextlib.contextmanager
def quitting(window):
    """Ctrl+Q on a window that runs by itself. Ctrl stays down, since Dear ImGui would miss it if
    it rose in the frame in which Q fell."""
    xdotool("mousemove", "--window", window, 9, 9, "keydown", "ctrl", "key", "q")
    try:
        yield
    finally:
        xdotool("keyup", "ctrl")


class Desktop:
    def __init__(self, simulation, frame_time=FRAME, on_frame=None, **options):
        self.window = load_viewer().Window(simulation._guarded, window_options(**options))
        self.frame_time = frame_time
        self.on_frame = on_frame
        self.id = await_window()
        self.cursor = np.array([5.0, 5.0])
        xdotool("mousemove", "--window", self.id, 5, 5)
        self.window.frame(0)
        self.window.frame(0)  # plates find their size in the first frame

    def __enter__(self):
        return self

    def __exit__(self, *_):
        xdotool("mouseup", 1, "mouseup", 3)
        self.window.close()

    def __getitem__(self, name):
        return self.window.state()[name]

    def read(self, channel, arm=0):
        return np.array(self.window.read(channel, arm))

    def tip(self, arm=0):
        return self.read("tip_position", arm)

    def pixel(self, point, arm=0):
        return np.array(self.window.pixel(list(point), arm))

    def frame(self, seconds=None):
        self.window.frame(self.frame_time if seconds is None else seconds)
        if self.on_frame:
            self.on_frame(self)

    def wait(self, seconds):
        for _ in range(round(seconds / self.frame_time)):
            self.frame()

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"still waiting, at {self.window.state()}"
            self.frame()

    def move(self, pixel, seconds=0):
        start, steps = self.cursor, max(1, round(seconds / self.frame_time))
        for step in range(1, steps + 1):
            self.cursor = start + (pixel - start) * (1 - np.cos(np.pi * step / steps)) / 2
            xdotool("mousemove", "--window", self.id, *self.cursor.round().astype(int))
            self.frame()

    def grab(self, pixel):
        self.move(np.array(pixel))
        xdotool("mousedown", 1)
        self.until(lambda: self["dragging"])

    def release(self):
        xdotool("mouseup", 1)
        self.until(lambda: not self["dragging"])

    def send(self, *words):
        """Dear ImGui takes in one change of a key or button each frame."""
        xdotool(*words)
        for _ in range(3):
            self.frame()

    def click(self, pixel):
        self.move(np.array(pixel))
        self.send("click", 1)

    def key(self, name):
        self.send("key", name)

    def screenshot(self):
        lines = xdotool("getwindowgeometry", "--shell", self.id).split()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        left, top = place["X"], place["Y"]
        return ImageGrab.grab((left, top, left + place["WIDTH"], top + place["HEIGHT"]))
