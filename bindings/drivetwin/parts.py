"""Observers and compensators, for use inside a controller of your own."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _core
from .parameters import Declared


class Part(Declared):
    """Keeps running state between calls of `update`, and copies and pickles with it."""

    _native: Any

    def __init__(self, **settings: Any) -> None:
        self._native = self._make_native()
        self.set(settings)

    def update(self, m: _core.Measurement) -> np.ndarray:
        """Call it once a control period. Returns one value a joint."""
        return np.asarray(self._native.update(m))

    def reset(self, m: _core.Measurement | None = None) -> None:
        """Forget the past. Call it from your controller's own `reset`."""
        self._native.reset()

    def __getstate__(self) -> dict[str, Any]:
        return {"settings": super().__getstate__(), "running": self._native.state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state["settings"])
        self._native.restore(state["running"])

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.settings() == other.settings()

    def __repr__(self) -> str:
        values = ", ".join(f"{key}={value!r}" for key, value in self.settings().items())
        return f"{type(self).__name__}({values})"


class DisturbanceObserver(Part):
    """Estimates the outside torque on each joint, which `update` returns.

    `bandwidth` is in rad/s; if None, it is as fast as delay and gear safely allow. `source` is
    "current", which needs no sensor, or "torque_sensor". Given as `observer=` to a built-in
    controller, it cancels what it estimates.
    """

    def __init__(self, bandwidth: float | None = None, source: str = "current") -> None:
        super().__init__(bandwidth=bandwidth, source=source)

    @classmethod
    def _make_native(cls) -> _core.Declared:
        return _core.DisturbanceObserver()

    @property
    def estimate(self) -> np.ndarray:
        """The outside torque, with the believed friction taken out. Nm"""
        return np.asarray(self._native.estimate())

    @property
    def total(self) -> np.ndarray:
        """With the friction left in. Subtract it from a torque demand to cancel both. Nm"""
        return np.asarray(self._native.total())


class FrictionCompensation(Part):
    """`update` returns the torque to add, so that the joints move as if they had no friction.

    `compensation` is "sensor", "model", "feedforward", "auto" or "off". The other keys are
    `share` and `bandwidth`. A built-in controller takes it as `friction=`.
    """

    def __init__(self, compensation: str = "sensor", **settings: float) -> None:
        super().__init__(compensation=compensation, **settings)

    @classmethod
    def _make_native(cls) -> _core.Declared:
        return _core.FrictionCompensation()


class MotorEstimator(Part):
    """Fits Ld, Lq and psi of each motor while it turns, and holds them while it does not.

    `update` returns each joint's estimated over its believed torque. The keys are `memory` and
    `probe`. `StiffnessControl` takes it as `identification=`.
    """

    @classmethod
    def _make_native(cls) -> _core.Declared:
        return _core.MotorEstimator()

    @property
    def probe_current(self) -> np.ndarray:
        """Send it as `Command.current_d`: Ld shows only in a current that changes. A"""
        return np.asarray(self._native.probe_current())

    @property
    def inductance_d(self) -> np.ndarray:
        """H"""
        return np.asarray(self._native.inductance_d())

    @property
    def inductance_q(self) -> np.ndarray:
        """H"""
        return np.asarray(self._native.inductance_q())

    @property
    def flux_linkage(self) -> np.ndarray:
        """Wb"""
        return np.asarray(self._native.flux_linkage())
