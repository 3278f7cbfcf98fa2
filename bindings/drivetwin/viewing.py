"""The way to the viewer, which is an optional extension module."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from .errors import InputError
from .settings import PathOrName
from .simulation import Simulation


def load_viewer() -> Any:
    try:
        return import_module("drivetwin._viewer")
    except ModuleNotFoundError:
        raise InputError(
            "this drivetwin was built without the viewer. Install GLFW, Dear ImGui, ImPlot and "
            "Fontconfig (from conda-forge: glfw imgui implot fontconfig libgl-devel) and build it "
            "again, or use ./dev view in a checkout. Without a window, there are `drivetwin run` "
            "and `log.plot()`"
        ) from None


def check_size(size: tuple[int, int]) -> None:
    if len(size) != 2 or not all(isinstance(side, int) and 16 <= side <= 8192 for side in size):
        raise InputError(f"size = {size}: must be a width and a height from 16 to 8192 pixels")


def window_options(
    size: tuple[int, int] = (1280, 720),
    paused: bool = False,
    quality: str = "auto",
    directory: PathOrName = ".",
) -> Any:
    check_size(size)
    if not Path(directory).is_dir():
        raise InputError(f"there is no folder {directory}")
    return load_viewer().Options(*size, paused, quality, directory)


def view(simulation: Simulation, **options: Any) -> None:
    load_viewer().view(simulation._guarded, window_options(**options))


def replay(path: PathOrName, scenario: PathOrName = "", **options: Any) -> None:
    """Play a saved log in the viewer. `scenario` is needed only if none was saved beside it."""
    load_viewer().replay(path, os.fspath(scenario), window_options(**options))
