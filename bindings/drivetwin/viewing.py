"""The way to the viewer, which is an optional extension module."""

from importlib import import_module
from typing import Any

from .errors import InputError
from .simulation import Simulation


def load_viewer() -> Any:
    try:
        return import_module("drivetwin._viewer")
    except ModuleNotFoundError:
        raise InputError(
            "this drivetwin was built without the viewer. Install GLFW, Dear ImGui and ImPlot "
            "(from conda-forge: glfw imgui implot) and build it again, or use ./dev view in a "
            "checkout. Without a window, there are `drivetwin run` and `log.plot()`"
        ) from None


def view(simulation: Simulation, **options: Any) -> None:
    load_viewer().view(simulation._session, **options)
