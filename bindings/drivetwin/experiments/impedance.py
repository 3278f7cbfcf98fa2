"""The impedance that a robot delivers, measured by pushing it, beside the one demanded."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from ..command import Numbers
from ..declared import TRAJECTORIES
from ..errors import DriveFaultWarning, InputError
from ..log import Log
from ..simulation import Simulation, load
from .jobs import ScenarioLike

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

SAMPLES_A_PERIOD = 40


@dataclass(frozen=True, repr=False)
class Stiffness:
    """Static stiffness, as matrices over `axes`. `demanded` is None for your own controller."""

    axes: list[str]
    unit: str
    delivered: np.ndarray
    demanded: np.ndarray | None
    limited: list[str]  # the limits that the pushes met

    @property
    def table(self) -> pd.DataFrame:
        """Along each axis: the push over the distance that it moves the robot that way."""
        import pandas as pd

        def along_axes(matrix: np.ndarray | None) -> Any:
            return math.nan if matrix is None else 1 / np.diag(np.linalg.inv(matrix))

        columns = {"demanded": along_axes(self.demanded), "delivered": along_axes(self.delivered)}
        return pd.DataFrame(columns, index=self.axes)

    def plot(self) -> Figure:
        """The stiffness ellipse: the forces that move the robot by the same distance."""
        from .figures import plot_stiffness

        return plot_stiffness(self)

    def __repr__(self) -> str:
        rows = self.table.to_string(float_format="{:.4g}".format)
        return f"Stiffness ({self.unit})\n{rows}{_caveat(self.limited)}"


@dataclass(frozen=True, repr=False)
class FrequencyResponse:
    """Motion over push, as complex numbers. `demanded` is None for your own controller."""

    frequency: np.ndarray  # Hz
    unit: str
    delivered: np.ndarray
    demanded: np.ndarray | None
    limited: list[str]  # the limits that the pushes met

    @property
    def table(self) -> pd.DataFrame:
        """Magnitudes, and phases in degrees."""
        import pandas as pd

        columns = {"frequency": self.frequency}
        for name, values in (("demanded", self.demanded), ("delivered", self.delivered)):
            if values is not None:
                columns[name] = np.abs(values)
                # A passive robot lags by 0 to 180 deg, so the cut is put far from there.
                columns[f"{name}_phase"] = np.angle(1j * values, deg=True) - 90
        return pd.DataFrame(columns)

    def plot(self) -> Figure:
        from .figures import plot_response

        return plot_response(self)

    def __repr__(self) -> str:
        rows = self.table.to_string(index=False, float_format="{:.4g}".format)
        return f"Motion over push ({self.unit}; Hz; deg)\n{rows}{_caveat(self.limited)}"


def _caveat(limited: list[str]) -> str:
    return f"\nThe pushes met {', '.join(limited)}; smaller ones may not." if limited else ""


class _Probe:
    """Pushes copies of a simulation, at the tip or, given a torque, on the joints."""

    def __init__(self, scenario: ScenarioLike, force: float, torque: float | None) -> None:
        simulation = scenario if isinstance(scenario, Simulation) else load(scenario)
        self._simulation = simulation
        self.limited: list[str] = []
        self.on_joints = torque is not None
        self.size = force if torque is None else torque
        if np.ndim(self.size) > 0 or not 0 < self.size < math.inf:
            raise InputError(f"a push of {self.size}: must be one number above zero")
        m = simulation.measure()
        self.jacobian = (
            np.eye(len(simulation.joint_names))
            if self.on_joints
            else m.model.jacobian(m.measured_position)
        )
        self.channel = "link_position" if self.on_joints else "tip_position"

    def free_axes(self) -> tuple[list[str], np.ndarray]:
        """Names and, as rows, directions in which the robot can move."""
        if self.on_joints:
            return self._simulation.joint_names, self.jacobian
        directions, mobility, _ = np.linalg.svd(self.jacobian, full_matrices=False)
        free = directions[:, mobility > 1e-3 * mobility[0]].T
        in_span = np.linalg.norm(free, axis=0) > 1 - 1e-9
        if in_span.sum() == len(free):
            return [name for name, ok in zip("xyz", in_span, strict=True) if ok], np.eye(3)[in_span]
        return [np.array2string(axis, precision=2, suppress_small=True) for axis in free], free

    def run(self, trajectory: Any, duration: float, log_rate: float) -> Log:
        copy = self._simulation.copy()
        push: dict[str, Any] = {"torque" if self.on_joints else "force": trajectory}
        copy.push(**push)
        with warnings.catch_warnings(action="ignore", category=DriveFaultWarning):
            log = copy.run(duration, log_rate, [self.channel])
        for joint, status in log.status_times:
            if _core.STATUS_IS_FAULT[status]:
                raise InputError(f"a push of {self.size:g} trips {status} on {joint}; push less")
            if (limit := f"{status} on {joint}") not in self.limited:
                self.limited.append(limit)
        return log

    def demanded_compliance(self, axes: np.ndarray, s: complex) -> np.ndarray | None:
        demand = _core.demanded_impedance(self._simulation._guarded)
        if demand is None:
            return None
        inertia, damping, stiffness = demand
        # The trace of a spring keeps a free joint's compliance finite.
        joints = inertia * s * s + damping * s + stiffness + 1e-9 * np.eye(len(inertia))
        jacobian = axes @ self.jacobian
        return np.asarray(jacobian @ np.linalg.solve(joints, jacobian.T))


def measure_stiffness(
    simulation: ScenarioLike, force: float = 10, torque: float | None = None, duration: float = 4
) -> Stiffness:
    """Push the tip both ways along each axis with `force`, or the joints with `torque`.

    Each push rises over a quarter of `duration`, and the last quarter is read. It works on copies.
    """
    probe = _Probe(simulation, force, torque)
    names, axes = probe.free_axes()

    def rest_under(push: np.ndarray) -> np.ndarray:
        rise = TRAJECTORIES["minimum_jerk"](waypoints=[push.tolist()], duration=duration / 4)
        positions = probe.run(rise, duration, min(400 / duration, 1000))[probe.channel]
        return np.asarray(positions[-len(positions) // 4 :].mean(axis=0))

    travel = [rest_under(probe.size * axis) - rest_under(-probe.size * axis) for axis in axes]
    compliance = axes @ np.transpose(travel) / (2 * probe.size)
    demanded = probe.demanded_compliance(axes, 0)
    return Stiffness(
        names,
        "Nm/rad" if probe.on_joints else "N/m",
        np.linalg.inv(compliance),
        None if demanded is None else np.linalg.inv(demanded),
        probe.limited,
    )


def frequency_response(
    simulation: ScenarioLike,
    direction: Numbers | str | None = None,
    frequencies: Sequence[float] | np.ndarray | None = None,
    force: float = 10,
    torque: float | None = None,
    settle: float = 2,
) -> FrequencyResponse:
    """Shake the tip along `direction` with sines of `force`, or the joints with `torque`.

    `direction` is a vector or the name of a free axis, by default the last. The frequencies are
    by default 0.2 to 100 Hz. Each sine runs for `settle` seconds before it is read.
    It works on copies.
    """
    probe = _Probe(simulation, force, torque)
    names, axes = probe.free_axes()
    if isinstance(direction, str):
        direction = axes[_core.index_of("axis", direction, names)]
    axis = axes[-1] if direction is None else np.atleast_1d(direction).astype(float)
    if axis.shape != probe.jacobian.shape[:1] or not np.linalg.norm(axis) > 0:
        raise InputError(
            f"direction = {direction}: must be {len(probe.jacobian)} numbers, not all 0"
        )
    axis = axis / np.linalg.norm(axis)
    if np.linalg.norm(axes @ axis) < 1e-6:
        raise InputError(f"direction = {direction}: the robot moves only along {', '.join(names)}")
    hertz = np.geomspace(0.2, 100, 28) if frequencies is None else np.asarray(frequencies, float)
    highest = _core.TICK_RATE / 10
    if hertz.ndim != 1 or not hertz.size or not np.all((hertz >= 1e-3) & (hertz <= highest)):
        raise InputError(f"frequencies must be a list of values from 0.001 to {highest:g} Hz")

    def respond(frequency: float) -> complex:
        sine = TRAJECTORIES["sine"](probe.size * axis, frequency, fade_in=settle / 4)
        window = math.ceil(max(2, frequency / 2)) / frequency
        log = probe.run(sine, settle + window, min(SAMPLES_A_PERIOD * frequency, _core.TICK_RATE))
        time = log["time"] - log.start_time
        late = time > settle
        angle = 2 * np.pi * frequency * time[late]
        terms = np.transpose([np.sin(angle), np.cos(angle), angle**0, angle])
        fit = np.linalg.lstsq(terms, log[probe.channel][late] @ axis, rcond=None)[0]
        return complex(fit[0], fit[1]) / probe.size

    demanded = [probe.demanded_compliance(axis[None], 2j * np.pi * f) for f in hertz]
    return FrequencyResponse(
        hertz,
        "rad/Nm" if probe.on_joints else "m/N",
        np.array([respond(frequency) for frequency in hertz]),
        None if demanded[0] is None else np.ravel(np.array(demanded)),
        probe.limited,
    )
