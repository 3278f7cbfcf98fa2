"""Names and lifetimes of the pushes that `Simulation.push` makes."""

import itertools
from dataclasses import dataclass, field
from typing import Any

from . import _core
from .settings import flatten


@dataclass
class Pushes:
    """A reset keeps the pushes that were made at time zero. So that a loop of reset, push and run
    does not pile them up, they give way to the first push after the reset."""

    taken: set[str] = field(default_factory=set)
    at_start: list[str] = field(default_factory=list)
    outdated: bool = False

    def add(self, guarded: _core.GuardedExperiment, keys: dict[str, Any]) -> str:
        name = self._new_name(guarded)
        guarded.set(flatten(keys, f"push.{name}."))
        self.taken.add(name)
        if not guarded.has_begun():
            while self.outdated and self.at_start:
                guarded.remove_push(self.at_start.pop())
            self.outdated = False
            self.at_start.append(name)
        return name

    def reset(self) -> None:
        self.outdated = True

    def _new_name(self, guarded: _core.GuardedExperiment) -> str:
        if not self.taken:  # a saved scenario has names from an earlier simulation
            keys = guarded.scenario(True).keys()
            self.taken = {key.split(".")[1] for key in keys if key.startswith("push.")}
        names = (f"push{number}" for number in itertools.count(len(self.taken) + 1))
        return next(name for name in names if name not in self.taken)
