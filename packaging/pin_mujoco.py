"""MuJoCo's binary interface changes with each release, so a wheel needs the one it was built on."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any


def dynamic_metadata(settings: Mapping[str, Any], project: Mapping[str, Any]) -> dict[str, Any]:
    return {"dependencies": [f"mujoco=={version('mujoco')}", *settings["other-dependencies"]]}


def dynamic_wheel(settings: Mapping[str, Any]) -> dict[str, bool]:
    """A wheel that is built later from the source archive may pin another release."""
    return {"dependencies": True}
