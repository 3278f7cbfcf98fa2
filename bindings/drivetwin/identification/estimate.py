"""Bounded least squares on several signals, with intervals that allow for correlated errors."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import optimize, stats

Misses: TypeAlias = Callable[[np.ndarray], list[np.ndarray]]

STEP = 5e-3  # of a value: wide enough to average over single sticks and slips
STRETCHES = 20  # errors in different stretches of a signal count as independent
LEAST_OWN_SHARE = 0.03  # of a parameter's effect, that no mix of the others can copy
TETHER = 0.3  # holds what the data leaves free near its start; one sample weighs 1


class Unknown(NamedTuple):
    key: str
    unit: str
    start: float
    size: float  # a typical magnitude
    min: float
    max: float


class Estimate(NamedTuple):
    """`low` to `high` is the 95% interval. `doubt` says why the data cannot determine it."""

    value: float
    low: float
    high: float
    doubt: str


def rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


class _Problem:
    """Unknowns are in units of their size, and each signal in units of its own error."""

    def __init__(self, misses: Misses, unknowns: Sequence[Unknown]) -> None:
        self.misses = misses
        start, self.size, low, high = np.array([unknown[2:] for unknown in unknowns]).T
        self.low, self.high, self.start = low / self.size, high / self.size, start / self.size
        self.lengths: list[int] = []
        self.weights = np.empty(0)
        self._last = (b"", np.empty(0))

    def reweigh(self, x: np.ndarray, floors: Sequence[float]) -> None:
        misses = self.misses(x * self.size)
        self.lengths = [len(miss) for miss in misses]
        errors = [max(rms(miss), floor) for miss, floor in zip(misses, floors, strict=True)]
        self.weights = np.repeat(1 / np.array(errors), self.lengths)

    def errors(self, x: np.ndarray) -> np.ndarray:
        if self._last[0] != x.tobytes():
            self._last = x.tobytes(), np.concatenate(self.misses(x * self.size))
        return np.asarray(self._last[1] * self.weights)

    def slopes(self, x: np.ndarray, step: float = STEP) -> np.ndarray:
        here = self.errors(x)
        columns = []
        for index, unit in enumerate(np.eye(len(x))):
            stride = step * max(abs(x[index]), 0.2)
            stride *= 1 if x[index] + stride <= self.high[index] else -1
            columns.append((self.errors(x + stride * unit) - here) / stride)
        return np.column_stack(columns)

    def solve(self, x: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray, bool]:
        # The solver sizes its first step by the start, so it counts from one below that.
        origin = x - 1
        found = optimize.least_squares(
            lambda y: np.append(self.errors(y + origin), TETHER * (y + origin - self.start)),
            np.ones(len(x)),
            lambda y: np.vstack([self.slopes(y + origin), TETHER * np.eye(len(x))]),
            (self.low - origin, self.high - origin),
            ftol=tolerance,
            xtol=1e-4,
            max_nfev=40,
        )
        return found.x + origin, found.jac[: -len(x)], found.status > 0


def estimate(
    misses: Misses, unknowns: Sequence[Unknown], sizes: Sequence[float], scan: int | None = None
) -> list[Estimate]:
    """`misses` gives each signal's errors for trial values; `sizes` are the signals' own rms.
    The unknown at index `scan` is first tried over a wide range."""
    problem = _Problem(misses, unknowns)
    x = problem.start
    if scan is not None:
        problem.reweigh(x, sizes)
        trials = np.tile(x, (21, 1))
        trials[:, scan] *= np.geomspace(0.2, 5, len(trials))
        x = min(trials.clip(problem.low, problem.high), key=lambda y: rms(problem.errors(y)))
    for floor, tolerance in ((0.1, 3e-2), (1e-5, 1e-3)):
        problem.reweigh(x, [floor * size for size in sizes])
        x, slopes, converged = problem.solve(x, tolerance)
    margins = _margins(slopes, problem.errors(x), problem.lengths) * problem.size
    estimates = []
    for index, unknown in enumerate(unknowns):
        value, margin = float(x[index] * unknown.size), float(margins[index])
        if doubt := _confusion(slopes, index, unknowns):
            margin = np.inf
        elif margin > max(abs(value), 0.1 * unknown.size * (unknown.min < 0)):
            doubt = "its interval is wider than its value"
        elif not converged:
            doubt = "the fit did not settle; start nearer"
        low, high = max(value - margin, unknown.min), min(value + margin, unknown.max)
        kept = value if slopes[:, index].any() else unknown.start
        estimates.append(Estimate(min(max(kept, unknown.min), unknown.max), low, high, doubt))
    return estimates


def _margins(slopes: np.ndarray, errors: np.ndarray, lengths: list[int]) -> np.ndarray:
    """The larger of the textbook margin and a jackknife's, which drops one stretch at a time."""
    count = slopes.shape[1]
    normal = slopes.T @ slopes + 1e-9 * np.eye(count)
    variance = np.diag(np.linalg.pinv(normal)) * (errors @ errors) / max(len(errors) - count, 1)
    stretch = np.concatenate([np.arange(n) * STRETCHES // n for n in lengths])
    shifts = []
    for chosen in (stretch == number for number in np.unique(stretch)):
        part = slopes[chosen]
        shifts.append(np.linalg.pinv(normal - part.T @ part) @ part.T @ errors[chosen])
    variance = np.maximum(variance, np.var(shifts, axis=0) * (len(shifts) - 1))
    return np.asarray(stats.t.ppf(0.975, len(shifts) - 1) * np.sqrt(variance))


def _confusion(slopes: np.ndarray, index: int, unknowns: Sequence[Unknown]) -> str:
    lengths = np.linalg.norm(slopes, axis=0)
    if lengths[index] < 1e-2:
        return "it has no effect on these signals"
    directions = slopes / np.maximum(lengths, 1e-2)
    others = directions * (np.arange(len(unknowns)) != index)
    mix = np.linalg.lstsq(others, directions[:, index], rcond=1e-3)[0]
    if np.linalg.norm(directions[:, index] - others @ mix) > LEAST_OWN_SHARE:
        return ""
    partners = np.flatnonzero(np.abs(mix) > 0.2 * np.abs(mix).max())
    return f"it cannot be told from {' and '.join(unknowns[i].key for i in partners.tolist())}"
