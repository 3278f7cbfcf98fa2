"""Makes the pictures in docs/images by working the real window. docs/viewer.md has the command."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))

import drivetwin as dt
from viewer.desktop import Desktop

IMAGES = Path(__file__).parents[2] / "docs" / "images"
FRAME = 0.08  # s
SOFT_BUTTON, DRIVES_FOLD = (374, 36), (1100, 455)


def pull(desktop, way, there, stay, back=0):
    start = desktop.tip()
    desktop.grab(desktop.pixel(start))
    desktop.move(desktop.pixel(start + way), there)
    desktop.wait(stay)
    if back:
        desktop.move(desktop.pixel(start), back)


def animation():
    frames = []

    def shoot(desktop):
        frames.append(desktop.screenshot().resize((896, 504), Image.Resampling.BOX))

    with Desktop(dt.load("playground"), FRAME, shoot, quality="full") as desktop:
        desktop.wait(0.7)
        pull(desktop, [0.03, 0, 0.38], 0.8, 0.5, 0.5)
        desktop.release()
        desktop.click(SOFT_BUTTON)
        pull(desktop, [0.03, 0, 0.38], 1.4, 0.6, 1.4)
        desktop.release()
        desktop.wait(0.4)
        desktop.key("b")
        desktop.wait(1.6)
    palette = Image.fromarray(np.vstack(frames[::10])).quantize(255, Image.Quantize.MAXCOVERAGE, 2)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        IMAGES / "viewer.gif", save_all=True, append_images=others, duration=1000 * FRAME, loop=0
    )


def still():
    with Desktop(dt.load("playground"), 0.04, quality="full") as desktop:
        start, way = desktop.tip(), np.array([0.02, 0, -0.36])
        pull(desktop, way, 0.8, 0, 0.4)
        desktop.release()
        desktop.click(SOFT_BUTTON)
        pull(desktop, way, 2, 0.2, 2)
        desktop.move(desktop.pixel(start + 0.9 * way), 1.8)
        save(desktop.screenshot(), "viewer.png")


def side_by_side():
    with Desktop(dt.load("playground"), 0.1, quality="full") as desktop:
        desktop.key("d")
        desktop.key("s")
        desktop.click(DRIVES_FOLD)
        desktop.move(np.array([1100, 700]), 0.2)
        desktop.wait(0.6)
        desktop.frame_time = 0.04
        pull(desktop, [0, 0, -0.3], 2, 0.8)
        save(desktop.screenshot(), "side_by_side.png")


def save(picture, name):
    picture.save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    animation()
    still()
    side_by_side()
