"""Where a controller stays calm in contact."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..settings import Settings
from .jobs import ScenarioLike, merged
from .sweeping import sweep
from .tasks import Task, gain_key

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

STATES = {"stable": ".", "oscillates": "x", "stopped": "!", "no contact": "-"}


@dataclass(frozen=True, repr=False)
class StabilityMap:
    """`table` has the columns of a sweep, `stable`, and `state`, which is one of `STATES`."""

    gain: str
    stiffness: str  # the surface's key
    table: pd.DataFrame

    def plot(self) -> Figure:
        from .figures import plot_stability

        return plot_stability(self)

    def __repr__(self) -> str:
        marks = self.table.assign(state=self.table.state.map(STATES)).round({self.gain: 4})
        grid = marks.pivot_table(
            "state", ["host.delay", self.stiffness], self.gain, aggfunc="first"
        )
        return f"{grid.to_string()}\n" + "   ".join(f"{m} {state}" for state, m in STATES.items())


def stability_map(
    controller: Any,
    gain: Mapping[str, Sequence[float] | np.ndarray],
    stiffness: Sequence[float] | np.ndarray = (1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6),
    delay: Sequence[float] | np.ndarray = (0, 0.004, 0.01),
    *,
    task: ScenarioLike = "press",
    ripple: float = 1,
    overrides: Settings | None = None,
    **options: Any,
) -> StabilityMap:
    """Press on a surface, over one `gain`, the surface's `stiffness` and the host's `delay`.

    A run is stable if it ends in contact with a `force_ripple` of at most `ripple` newtons. A
    controller's name stands for the task's tuned gains. `options` go to `dt.sweep`.
    """
    if not isinstance(gain, Mapping) or len(gain) != 1:
        raise InputError('gain must be one key with its values: {"controller.damping": [100, 300]}')
    loaded = Task(task, overrides, {})
    keys = loaded.source.settings()
    surfaces = {key.split(".")[1] for key in keys if key.startswith("surface.")}
    if len(surfaces) != 1:
        raise InputError(f"a stability map needs a task with one surface, not {len(surfaces)}")
    surface = f"surface.{surfaces.pop()}.stiffness"
    if isinstance(controller, str):
        law = merged(loaded.setup(controller), loaded.tuned(controller))
    else:
        law = {"controller": controller}
    ((key, values),) = gain.items()
    if kind := merged(law).get("controller.kind"):
        key = gain_key(kind, key)
    grid = {key: values, surface: np.ravel(stiffness), "host.delay": np.ravel(delay)}
    table = sweep(task, grid, overrides=merged(law, overrides), **options).table
    state = np.select(
        [
            ~table.outcome.isin(["passed", "failed"]),
            table.force_ripple > ripple,
            table.steady_force <= 0,
        ],
        ["stopped", "oscillates", "no contact"],
        "stable",
    )
    table.insert(len(grid), "state", state)
    table.insert(len(grid), "stable", state == "stable")
    return StabilityMap(key, surface, table.drop(columns="passed"))
