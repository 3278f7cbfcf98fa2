"""A log as a moving picture, rendered without a window."""

from __future__ import annotations

import base64
import io
import math
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from . import _core
from .errors import InputError
from .settings import PathOrName
from .viewing import check_size, load_viewer

FORMATS = {".webp": "WEBP", ".gif": "GIF", ".png": "PNG"}
MOST_PIXELS = 1e9  # in all frames together: 4 GB


class Video:
    """Pillow images in `frames`. As the value of a notebook's cell, it plays there."""

    def __init__(self, frames: list[Image.Image], frame_rate: float) -> None:
        self.frames = frames
        self.frame_rate = frame_rate

    def save(self, path: PathOrName) -> None:
        """Write an animated .webp, .gif or .png file."""
        kind = FORMATS.get(Path(path).suffix.lower())
        if kind is None:
            raise InputError(f"{path}: a video is saved as one of {', '.join(FORMATS)}")
        _core.write_atomically(os.fspath(path), self._encode(kind))

    def _encode(self, kind: str) -> bytes:
        content = io.BytesIO()
        first, *others = self.frames
        duration = round(1000 / self.frame_rate)
        first.save(
            content,
            kind,
            save_all=True,
            append_images=others,
            duration=duration,
            loop=0,
            quality=90,
        )
        return content.getvalue()

    def _repr_html_(self) -> str:
        content = base64.b64encode(self._encode("WEBP")).decode()
        return f'<img alt="The run as a video" src="data:image/webp;base64,{content}">'

    def __repr__(self) -> str:
        width, height = self.frames[0].size
        return f"<Video: {len(self.frames)} frames of {width}x{height} at {self.frame_rate:g} Hz>"


def _open_context(width: int, height: int) -> Any:
    try:
        if sys.platform == "linux":
            from mujoco.egl import GLContext
        else:
            from mujoco import GLContext
        context = GLContext(width, height)
        context.make_current()
    except Exception as error:  # PyOpenGL fails in many ways where there is no driver
        raise InputError(
            f"cannot render without a window ({error}). This needs EGL and a driver for it; on "
            "Debian or Ubuntu: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri"
        ) from error
    return context


def render(
    log: _core.Log, scenario: _core.Scenario, size: tuple[int, int], frame_rate: float, speed: float
) -> Video:
    check_size(size)
    if not (1 <= frame_rate <= 50 and 0 < speed < math.inf):
        raise InputError(f"frame_rate = {frame_rate}, speed = {speed}: must be 1 to 50, and over 0")
    count = (log.end_time - log.start_time) * frame_rate / speed + 1
    if count * math.prod(size) > MOST_PIXELS:
        raise InputError(
            f"{count:.0f} frames of that size are more than {MOST_PIXELS:g} pixels; raise `speed`"
        )
    times = log.start_time + np.arange(math.floor(count + 1e-9)) * speed / frame_rate
    viewer = load_viewer()
    # A thread has one current context, and the caller's may be in use by a mujoco.Renderer.
    with ThreadPoolExecutor(1) as thread:
        context = thread.submit(_open_context, *size).result()
        try:
            film = thread.submit(viewer.Film, scenario, log, *size).result()
            try:
                pictures = (thread.submit(film.picture, time).result() for time in times)
                frames = [Image.frombytes("RGB", size, p, "raw", "RGB", 0, -1) for p in pictures]
            finally:
                thread.submit(film.close)
        finally:
            thread.submit(context.free)
    return Video(frames, frame_rate)
