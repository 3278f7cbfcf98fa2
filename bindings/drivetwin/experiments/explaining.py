"""Which physical effects cause a metric."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..drive import Drive
from ..settings import Settings
from ..simulation import Simulation
from .jobs import METRICS, ScenarioLike, Source, check_size, merged, metric_index
from .running import run_all
from .tasks import to_seeds

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

# Causes that have no switch among the drives' effects, each with the value that removes it.
OTHER_CAUSES = {
    "host.delay": 0,
    "host.jitter": 0,
    "host.loss": 0,
    "belief.payload": None,
    "belief.mass_scale": 1,
    "belief.rotor_inertia_scale": 1,
    "belief.friction_scale": 1,
    "belief.gear_stiffness_scale": 1,
    "drive.*.firmware.resistance_scale": 1,
    "drive.*.firmware.inductance_d_scale": 1,
    "drive.*.firmware.inductance_q_scale": 1,
    "drive.*.firmware.flux_scale": 1,
    "drive.*.fault.encoder_zero": 0,
}
# The gain that a law derives from the believed friction, if it is unset.
DERIVED_GAINS = {"pid": "kp", "impedance": "stiffness", "stiffness": "precise_stiffness"}


@dataclass(frozen=True, repr=False)
class Explanation:
    """`table` has a row for each effect, with the greatest change first.

    `value` is the metric without that effect, `change` its difference from `baseline`, and
    `spread` the standard deviation of that difference over the seeds. Effects interact, so the
    changes need not add up to the one in `without_all`.
    """

    metric: str
    baseline: float
    without_all: float
    table: pd.DataFrame

    def plot(self) -> Figure:
        from .figures import plot_explanation

        return plot_explanation(self)

    def __repr__(self) -> str:
        unit = METRICS[self.metric].unit
        shown = self.table if self.table.reason.any() else self.table.drop(columns="reason")
        return (
            f"{self.metric} is {self.baseline:.3g} {unit}, and {self.without_all:.3g} {unit} with "
            f"every effect off. With one off:\n"
            + shown.to_string(index=False, float_format="{:.3g}".format)
        )


def explain(
    scenario: ScenarioLike,
    metric: str | None = None,
    overrides: Settings | None = None,
    *,
    seeds: int | Iterable[int] = 3,
    workers: int | None = None,
) -> Explanation:
    """Run a scenario with each effect off in turn, and rank them by what that does to a metric.

    The metric is by default the task's. Host delays and model errors count where they are set.
    """
    import pandas as pd

    source = Source(scenario, overrides)
    job = source.job()
    simulation = job.check()
    metric = simulation.get("task.metric") if metric is None else metric
    column = metric_index(metric)
    causes = _causes(simulation)
    variants = [{}, merged(*causes.values()), *causes.values()]
    fixed = _fixed_gains(simulation) if job.own is None else {}
    listed = to_seeds(seeds)
    check_size(len(variants) * len(listed))
    jobs = [source.job({**fixed, **keys, "seed": seed}) for keys in variants for seed in listed]
    verdicts = run_all(jobs, workers)

    values = np.reshape([verdict.values[column] for verdict in verdicts], (len(variants), -1))
    stops = np.reshape(
        ["" if v.outcome in ("passed", "failed") else f"{v.outcome}: {v.reason}" for v in verdicts],
        values.shape,
    )
    with np.errstate(invalid="ignore"):  # settling times may be infinite
        changes = values[2:] - values[0]
        table = pd.DataFrame(
            {
                "effect": list(causes),
                "value": values[2:].mean(axis=1),
                "change": changes.mean(axis=1),
                "spread": changes.std(axis=1),
                "reason": [max(row) for row in stops[2:].tolist()],
            }
        )
    # A run that stopped measures the stop and not the effect, so those come last.
    order = np.lexsort((-table.change.abs(), table.reason != ""))
    table = table.iloc[order].reset_index(drop=True)
    return Explanation(metric, float(values[0].mean()), float(values[1].mean()), table)


def _causes(simulation: Simulation) -> dict[str, dict[str, Any]]:
    switches = (key for key in Drive.declarations() if key.startswith("effects."))
    causes: dict[str, dict[str, Any]] = {
        key.removeprefix("effects."): {f"drive.*.{key}": False} for key in switches
    }
    for key, off in OTHER_CAUSES.items():
        if any(simulation.get(key.replace("*", joint)) != off for joint in simulation.joint_names):
            causes[key.removeprefix("drive.*.")] = {key: off}
    return causes


def _fixed_gains(simulation: Simulation) -> dict[str, Any]:
    """Default springs follow the friction, so switching that off would also retune the law."""
    controller = simulation.controller
    key = DERIVED_GAINS.get(controller.kind)
    if key is None or controller.get(key) is not None or controller.bandwidth is not None:
        return {}
    if controller.kind == "pid":
        controller.form = "parallel"
    elif controller.kind == "stiffness":
        controller.set({"mode": "precise", "stiffness": None})
    else:
        controller.set(
            {"schedule.points": None, "schedule.stiffness": None, "schedule.damping": None}
        )
    simulation.run(1 / simulation.get("control_rate"), log_rate=0)
    springs = simulation.read("stiffness_demand")
    return {f"controller.{key}": springs} if springs.all() else {}
