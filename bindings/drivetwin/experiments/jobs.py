"""A run as data, and what comes of it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import _core
from ..errors import InputError
from ..scenarios import load_scenario, located
from ..settings import PathOrName, Settings, flatten
from ..simulation import OwnController, Simulation

ScenarioLike: TypeAlias = PathOrName | Simulation


class Metric(NamedTuple):
    name: str
    unit: str
    description: str


METRICS = {entry[0]: Metric(*entry) for entry in _core.METRICS}


def metric_index(name: str) -> int:
    return _core.index_of("metric", name, list(METRICS))


class Verdict(NamedTuple):
    """`outcome` is passed, failed, tripped, diverged, refused or error; `reason` says why."""

    outcome: str
    reason: str
    values: list[float]  # in the order of METRICS
    trace: np.ndarray | None = None  # columns: time, error, contact force, push force

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def metrics(self) -> dict[str, float]:
        return dict(zip(METRICS, self.values, strict=True))

    @property
    def headline(self) -> str:
        return f"{self.outcome}: {self.reason}".rstrip(": ")

    def __repr__(self) -> str:
        lines = (f"  {m:<17}{v:.4g} {METRICS[m].unit}".rstrip() for m, v in self.metrics.items())
        return "\n".join([self.headline, *lines])


class Job(NamedTuple):
    """It holds all that a run needs, so it can go to a machine that has none of the files."""

    base: _core.Base
    settings: dict[str, Any]
    traced: bool
    own: OwnController | None

    def scenario(self) -> _core.Scenario:
        return _core.changed(self.base.scenario(), self.settings)

    def load(self) -> Simulation:
        """The run before its first tick. Raises InputError if a key is refused."""
        simulation = Simulation._of(_core.GuardedExperiment(self.scenario()))
        metric_index(simulation.get("task.metric"))
        if self.own is not None:
            simulation.controller = self.own
        return simulation

    def check(self) -> Simulation:
        """As `load`, without touching a user's own controller."""
        return self._replace(own=None).load()


def merged(*layers: Settings | None) -> dict[str, Any]:
    """Dotted keys, in the order in which they apply. `controller` may hold a user's own."""
    keys: dict[str, Any] = {}
    for layer in layers:
        if isinstance(layer, Mapping) and callable(layer.get("controller")):
            flat = flatten({**layer, "controller": None}) | {"controller": layer["controller"]}
        else:
            flat = flatten(layer)
        if "controller.kind" in flat:
            keys.pop("controller", None)
        for key, value in flat.items():
            keys.pop(key, None)
            keys[key] = value.tolist() if isinstance(value, np.ndarray) else value
    return keys


def scenario_name(scenario: ScenarioLike) -> str:
    return Path(scenario).stem if isinstance(scenario, str | os.PathLike) else "simulation"


def _names_a_file(key: str) -> bool:
    return key in ("model", "drives") or (key.startswith("drive.") and key.endswith(".preset"))


class Source:
    """A scenario with the user's overrides, from which jobs are made. Files are read once."""

    def __init__(self, scenario: ScenarioLike, overrides: Settings | None = None) -> None:
        own = None
        if isinstance(scenario, Simulation):
            own = scenario._guarded.own_controller()
            self._scenario = scenario._guarded.scenario(True)
        elif isinstance(scenario, str | os.PathLike):
            self._scenario = load_scenario(scenario)
        else:
            raise InputError(
                f"expected a scenario's name, a file or a Simulation, not {type(scenario).__name__}"
            )
        self.name = scenario_name(scenario)
        self.overrides = merged(overrides)
        self._own = own
        # Keys of the controller wait for the job, which may choose another kind.
        self._shared = {
            key: value
            for key, value in self.overrides.items()
            if not (key.startswith("controller") or _names_a_file(key))
        }
        self._bases: dict[str, _core.Base] = {}

    def settings(self) -> dict[str, Any]:
        """The keys that the scenario and the overrides set."""
        return _core.settings_of(_core.changed(self._scenario, self._shared))

    def job(
        self,
        settings: Settings | None = None,
        defaults: Settings | None = None,
        traced: bool = False,
    ) -> Job:
        """`settings` outrank the overrides, which outrank `defaults`."""
        keys = merged(defaults, self.overrides, settings)
        own = None if "controller" in keys or "controller.kind" in keys else self._own
        if callable(keys.get("controller")):
            own = keys.pop("controller")
        if isinstance(own, type):
            raise InputError(f"controller = {own.__name__}: pass an object, not its class")
        varied = [key for key in settings or () if key.startswith("controller.")]
        if own is not None and varied:
            raise InputError(f"{varied[0]} is for built-in controllers, and this run has your own")
        files = {key: keys.pop(key) for key in list(keys) if _names_a_file(key)}
        return Job(self._base(files), keys, traced, own)

    def _base(self, files: dict[str, Any]) -> _core.Base:
        name = repr(files)
        if name not in self._bases:
            found = {k: located(v) if isinstance(v, str) else v for k, v in files.items()}
            self._bases[name] = _core.Base(_core.changed(self._scenario, found | self._shared))
        return self._bases[name]


def check_size(runs: float) -> None:
    if runs > _core.MOST_RUNS:
        raise InputError(f"that is {runs:,} runs, and the limit is {_core.MOST_RUNS:,}")


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} = {value!r}: must be a whole number, {least} or more")
    return int(value)
