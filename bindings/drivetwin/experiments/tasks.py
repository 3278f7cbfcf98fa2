"""A scenario as a task: its cases, what is uncertain in it, and each controller's gains."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from .. import _core
from ..declared import CONTROLLERS
from ..errors import InputError
from ..settings import Settings
from ..simulation import Simulation
from .jobs import METRICS, Job, ScenarioLike, Source, check_size, merged, whole_number
from .sweeping import Uniform

Ranges: TypeAlias = Mapping[str, Uniform | Sequence[float]]

TASKS = ("load_step", "tracking", "press", "wipe", "insert", "collision", "hand_guiding")

# What a carefully identified arm might still have wrong. These are estimates.
MODEL_ERRORS: Ranges = {
    "belief.mass_scale": (0.98, 1.02),
    "belief.friction_scale": (0.8, 1.2),
    "drive.*.firmware.flux_scale": (0.95, 1.05),
}


class Run(NamedTuple):
    case: str
    seed: int
    job: Job


class Criterion(NamedTuple):
    """The metric that ranks, and the most that any metric may be."""

    metric: str
    limits: dict[str, float]

    @classmethod
    def of(cls, simulation: Simulation) -> Criterion:
        limits = {name: simulation.get(f"task.limit.{name}") for name in METRICS}
        given = {name: most for name, most in limits.items() if most is not None}
        return cls(simulation.get("task.metric"), given)


class Task:
    """Reads the tables `task.case`, `.draw`, `.setup`, `.search` and `.tuned` of a scenario."""

    def __init__(self, scenario: ScenarioLike, overrides: Settings | None, errors: Ranges) -> None:
        self.source = Source(scenario, overrides)
        self._keys = self.source.settings()
        self.description: str = self._keys.get("description", "")
        self.cases = {name: self._table(f"case.{name}") for name in self._names("case")} or {"": {}}
        if {"controller", "controller.kind"} & self.source.overrides.keys():
            raise InputError("the controller is an argument of its own here, not an override")
        if errors is MODEL_ERRORS:  # one that the scenario sets on purpose is not drawn
            errors = {key: span for key, span in errors.items() if not self._sets(key)}
        self._draws = to_ranges(self._table("draw")) | to_ranges(errors or {})
        kinds = ["*", *_core.controller_kinds()]
        for table in ("setup", "search", "tuned"):
            for names in self._names(table):
                for kind in names.split(","):
                    _core.index_of(f"controller in task.{table}", kind, kinds)

    def setup(self, kind: str) -> dict[str, Any]:
        """What a built-in controller is given for this task before any tuning."""
        _core.index_of("controller", kind, _core.controller_kinds())
        return merged({"controller.kind": kind}, self._for_kind("setup", kind))

    def search(self, kind: str) -> dict[str, Any]:
        return self._for_kind("search", kind)

    def tuned(self, kind: str) -> dict[str, Any]:
        return self._for_kind("tuned", kind)

    def runs(
        self,
        controller: Settings,
        seeds: Sequence[int],
        gains: Settings | None = None,
        traced: bool = False,
    ) -> list[Run]:
        """Every case with every seed. With `traced`, the first seed's runs can be plotted."""
        if "seed" in self.source.overrides:
            raise InputError("the seeds are an argument of their own here, not an override")
        return [
            Run(
                case,
                seed,
                self.source.job(
                    merged({"seed": seed}, gains),
                    merged(keys, self._drawn(seed), controller),
                    traced and seed == seeds[0],
                ),
            )
            for case, keys in self.cases.items()
            for seed in seeds
        ]

    def _drawn(self, seed: int) -> dict[str, float]:
        """Multiples of an irrational number: a few seeds in a row already cover each range."""
        return {
            key: span.at((0.5 + seed * math.sqrt(prime)) % 1)
            for (key, span), prime in zip(self._draws.items(), _primes(), strict=False)
        }

    def _sets(self, key: str) -> bool:
        return any(own.endswith(key.rpartition("*")[2]) for own in self._keys)

    def _for_kind(self, table: str, kind: str) -> dict[str, Any]:
        names = (name for name in self._names(table) if {"*", kind} & set(name.split(",")))
        return merged(*(self._table(f"{table}.{name}") for name in names))

    def _table(self, name: str) -> dict[str, Any]:
        prefix = f"task.{name}."
        return {k.removeprefix(prefix): v for k, v in self._keys.items() if k.startswith(prefix)}

    def _names(self, table: str) -> list[str]:
        return list(dict.fromkeys(key.partition(".")[0] for key in self._table(table)))


def gain_key(kind: str, key: str) -> str:
    """A key of a built-in controller may be named without `controller.`."""
    is_gain = key.partition("[")[0] in CONTROLLERS[kind].declarations()
    return f"controller.{key}" if is_gain else key


def _primes() -> Iterator[int]:
    return (n for n in itertools.count(2) if all(n % divisor for divisor in range(2, n)))


def to_ranges(ranges: Ranges, logarithmic: bool = False) -> dict[str, Uniform]:
    """With `logarithmic`, a pair that does not include zero is even in its logarithm."""
    if not isinstance(ranges, Mapping):
        raise InputError(f"{ranges!r}: must be a dict with a range, [low, high], for each key")
    spans = {}
    for key, span in ranges.items():
        try:
            if not isinstance(span, Uniform):
                low, high = span
                span = Uniform(low, high, logarithmic and low * high > 0)
        except (TypeError, ValueError):
            raise InputError(f"{key} = {span!r}: must be a range, [low, high]") from None
        spans[key] = span
    return spans


def to_seeds(seeds: int | Iterable[int]) -> list[int]:
    if not isinstance(seeds, Iterable):
        seeds = range(whole_number("seeds", seeds, 1))
    if isinstance(seeds, range):
        check_size(len(seeds))
    if not (listed := [whole_number("a seed", seed, 0) for seed in seeds]):
        raise InputError("seeds is empty")
    return listed
