"""Scenarios from what Python users pass: names, paths, MuJoCo models and drives."""

import os
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

from . import _core
from .drive import Drive
from .errors import InputError
from .settings import PathOrName, Settings, flatten

Drives: TypeAlias = Drive | PathOrName | Mapping[str, Drive | PathOrName]


def load_scenario(scenario: PathOrName, overrides: Settings | None = None) -> _core.Scenario:
    """A bundled name, a .toml file, or an MJCF or URDF file."""
    if not isinstance(scenario, str | os.PathLike):
        raise InputError(f"expected a scenario's name or a file, not {type(scenario).__name__}")
    if scenario not in _core.bundled_scenarios():
        import_module("mujoco")  # which registers the plugins that a user's model may need
    return _core.load_scenario(os.fspath(scenario), flatten(overrides))


def make_scenario(model: Any, drives: Drives, settings: Settings) -> _core.Scenario:
    keys = flatten(_drive_settings(drives)) | flatten(settings)
    mujoco = import_module("mujoco")
    if isinstance(model, str | os.PathLike):
        return _core.Scenario({"model": located(model)} | keys, 0)
    if not isinstance(model, mujoco.MjModel):
        raise InputError(f"model must be a path or a mujoco.MjModel, not {type(model).__name__}")
    return _core.Scenario(keys, model._address)


def _drive_settings(drives: Drives) -> Settings:
    if isinstance(drives, Drive):
        return {"drive.*": drives}
    if isinstance(drives, str | os.PathLike):
        return {"drives": located(drives)}
    if not isinstance(drives, Mapping) or not drives:
        raise InputError(
            f'drives = {drives!r}: must be a Drive, a preset, "auto", or a dict of them by joint'
        )
    return {
        f"drive.{joint}": {"preset": located(drive)}
        if isinstance(drive, str | os.PathLike)
        else drive
        for joint, drive in drives.items()
    }


def located(name: PathOrName) -> str:
    """A file as an absolute path, so that it is still found from another folder."""
    path = Path(name)
    return str(path.absolute()) if path.suffix and path.is_file() else os.fspath(name)
