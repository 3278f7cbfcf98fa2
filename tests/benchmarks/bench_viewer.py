"""The viewer's frame rate at 1280x720, at real time, while the arm is dragged against the wall.

Run it on a quiet machine: `./dev bench` does so under Xvfb, where rendering is in software.
"""

import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

import drivetwin as dt
from viewer.desktop import Desktop

SECONDS = 3
CASES = [("smooth", "1"), ("smooth", "1 d s"), ("plain", "1"), ("plain", "1 d s"), ("full", "1")]


def measure(quality, keys):
    with Desktop(dt.load("playground"), quality=quality) as desktop:
        for key in keys.split():
            desktop.key(key)
        desktop.grab(desktop.pixel(desktop.tip()))
        desktop.move(desktop.pixel(desktop.tip() + np.array([0.5, 0, 0.2])))
        simulated, cpu, frames = desktop["time"], time.process_time(), 0
        start = last = time.perf_counter()
        while last - start < SECONDS:
            before, last = last, time.perf_counter()
            desktop.frame(last - before)
            frames += 1
        wall = last - start
        factor = (desktop["time"] - simulated) / wall
        return frames / wall, 1000 * (time.process_time() - cpu) / frames, factor


if __name__ == "__main__":
    print(f"{'viewer':<32}{'frames/s':>10}{'CPU ms/frame':>14}{'x real time':>13}")
    for quality, keys in CASES:
        name = quality + (", two arms and scopes" if "d" in keys else "")
        print("{:<32}{:>10.0f}{:>14.1f}{:>13.2f}".format(name, *measure(quality, keys)))
