"""What a test on the dynamometer gives, and its figure."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(repr=False)
class DynamometerResult:
    """`table` has a row for each reading, and `summary` the few numbers that a datasheet gives."""

    title: str
    table: pd.DataFrame
    summary: dict[str, float]
    _draw: Callable[[Figure, pd.DataFrame], None] = field(compare=False)

    def plot(self) -> Figure:
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=(7, 4.5), layout="constrained")
        figure.suptitle(self.title.replace("$", r"\$"), fontsize="medium", wrap=True)
        self._draw(figure, self.table)
        return figure

    def __repr__(self) -> str:
        numbers = ", ".join(f"{name} = {value:.4g}" for name, value in self.summary.items())
        return f"{self.title}\n{numbers}\n{self.table.to_string(max_rows=12)}"


def _dress(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False, fontsize="small")


def _mark_status(axes: Axes, table: pd.DataFrame, x: str, y: str) -> None:
    for index, (status, rows) in enumerate(table[table["status"] != ""].groupby("status")):
        label = str(status).replace("_", " ")
        axes.plot(rows[x], rows[y], "o", color=f"C{index + 2}", markersize=4, label=label)


def draw_envelope(figure: Figure, table: pd.DataFrame) -> None:
    torque, power = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    torque.plot(table["speed"], table["torque"])
    torque.fill_between(table["speed"], table["torque"], alpha=0.1)
    _mark_status(torque, table, "speed", "torque")
    _dress(torque, "", "output torque (Nm)")
    power.plot(table["speed"], table["output_power"])
    _dress(power, "output speed (rad/s)", "output power (W)")


def draw_efficiency(figure: Figure, table: pd.DataFrame) -> None:
    axes = figure.subplots()
    grid = 100 * table.pivot_table("efficiency", "torque", "speed", dropna=False)
    if min(grid.shape) < 2:
        along, unit = ("speed", "rad/s") if len(grid) == 1 else ("torque", "Nm")
        axes.plot(table[along], 100 * table["efficiency"], "o-")
        _dress(axes, f"output {along} ({unit})", "efficiency (%)")
        return
    cells = axes.pcolormesh(grid.columns, grid.index, grid, shading="nearest")
    figure.colorbar(cells, label="efficiency (%); blank is out of reach")
    for torque, speed, value in table[["torque", "speed", "efficiency"]].dropna().to_numpy():
        color = "black" if np.asarray(cells.norm(100 * value)) > 0.6 else "white"
        if max(grid.shape) <= 15:
            axes.text(speed, torque, f"{100 * value:.0f}", color=color, ha="center", va="center")
    axes.set(xlabel="output speed (rad/s)", ylabel="output torque (Nm)")


def draw_torsion(figure: Figure, table: pd.DataFrame) -> None:
    whole, detail = figure.subplots(1, 2, width_ratios=[3, 2])
    for branch, rows in table.groupby("branch", sort=False):
        near = rows[np.abs(rows["torque"]) < 0.15 * table["torque"].max()]
        whole.plot(rows["torque"], 1e3 * rows["twist"], linewidth=1, label=branch)
        detail.plot(near["torque"], 1e3 * near["twist"], linewidth=1)
    _dress(whole, "torque on the output (Nm)", "twist (mrad)")
    _dress(detail, "near zero torque (Nm)", "")


def draw_response(figure: Figure, table: pd.DataFrame) -> None:
    gain, phase = figure.subplots(2, sharex=True)
    for name, label in (("torque", "output torque over command"), ("current", "current loop")):
        gain.semilogx(table["frequency"], 20 * np.log10(table[f"{name}_gain"]), label=label)
        phase.semilogx(table["frequency"], np.degrees(table[f"{name}_phase"]))
    _dress(gain, "", "gain (dB)")
    _dress(phase, "frequency (Hz)", "phase (deg)")


def draw_heating(figure: Figure, table: pd.DataFrame) -> None:
    heat, torque = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    for body in ("winding", "housing"):
        heat.plot(table["time"], table[f"{body}_temperature"], label=body)
    _dress(heat, "", "temperature (C)")
    torque.plot(table["time"], table["torque"])
    _mark_status(torque, table, "time", "torque")
    torque.update_datalim([(0, 0)])
    torque.autoscale_view()
    _dress(torque, "time (s)", "output torque (Nm)")
