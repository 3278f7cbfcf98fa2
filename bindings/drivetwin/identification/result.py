"""What a fit found, as tables, text and a figure."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..drive import Drive
from ..rig import Load
from ..settings import PathOrName
from .estimate import Estimate, Unknown, rms
from .replay import Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POOR_FIT = 0.2  # of a signal's spread


class Identification:
    """`table` has a row for each key, with its 95% interval from `low` to `high`. `errors` has the
    rms error of each signal, on the data that was fitted and on the data that was left out."""

    def __init__(
        self,
        drive: Drive,
        load: Load | None,
        unknowns: list[Unknown],
        estimates: list[Estimate],
        traces: list[Trace],
        answers: list[np.ndarray],
    ) -> None:
        self.drive = drive
        self.load = load
        self._curves = list(zip(traces, answers, strict=True))
        self.table = pd.DataFrame(estimates, index=[unknown.key for unknown in unknowns])
        self.table.insert(0, "start", [unknown.start for unknown in unknowns])
        self.table.insert(0, "unit", [unknown.unit for unknown in unknowns])
        rows = [
            {
                "unit": trace.unit,
                "fitted": rms((answer - trace.measured)[~trace.held_out]),
                "held_out": rms((answer - trace.measured)[trace.held_out]),
                "signal": rms(trace.measured[trace.held_out]),
            }
            for trace, answer in self._curves
        ]
        self.errors = pd.DataFrame(rows, index=[trace.name for trace in traces])

    def __getitem__(self, key: str) -> float:
        return float(self.table["value"][key])

    @property
    def undetermined(self) -> dict[str, str]:
        """The keys that the data cannot determine, each with the reason."""
        return {str(key): doubt for key, doubt in self.table["doubt"].items() if doubt}

    def save(self, path: PathOrName) -> None:
        """Write the fitted drive as a file that `Drive.load` reads."""
        self.drive.save(path)

    def __repr__(self) -> str:
        def text(table: pd.DataFrame) -> str:
            return table.to_string(float_format="{:.4g}".format)

        lines = ["Fitted values, with 95% intervals:", text(self.table.drop(columns="doubt"))]
        lines += ["", "Errors and the signal's own size, rms:", text(self.errors)]
        for key, doubt in self.undetermined.items():
            lines.append(f"The data cannot determine {key}: {doubt}.")
        for trace, answer in self._curves:
            if rms(answer - trace.measured) > POOR_FIT * trace.measured.std():
                lines.append(
                    f"The twin matches {trace.name} poorly. Unless that is noise, "
                    "a sign or unit is wrong or a key is missing from the fit, "
                    "and the intervals are too narrow."
                )
        return "\n".join(lines)

    def plot(self) -> Figure:
        """Each signal as measured and from the twin, over the twin's error."""
        import matplotlib.pyplot as plt

        count = len(self._curves)
        figure, panels = plt.subplots(
            2 * count,
            figsize=(9, 0.6 + 3.2 * count),
            height_ratios=[2, 1] * count,
            layout="constrained",
        )
        for (trace, answer), top, bottom in zip(
            self._curves, panels[::2], panels[1::2], strict=True
        ):
            is_series = trace.axis.startswith("time")
            error = answer - trace.measured
            top.plot(
                trace.x, trace.measured, "-" if is_series else "o", color="0.6", lw=2.5, ms=3.5
            )
            top.plot(trace.x, answer, color="C0", lw=1)
            for chosen, color in ((~trace.held_out, "C0"), (trace.held_out, "C1")):
                shown = np.where(chosen, error, np.nan)
                bottom.plot(trace.x, shown, "-" if is_series else ".", color=color, lw=1)
            top.set_ylabel(f"{trace.name.replace('_', ' ')} ({trace.unit})")
            bottom.set(ylabel=f"error ({trace.unit})", xlabel=trace.axis)
            top.sharex(bottom)
            top.tick_params(labelbottom=False)
            for axes, labels in ((top, ["measured", "twin"]), (bottom, ["fitted", "left out"])):
                axes.legend(labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
                axes.grid(alpha=0.25)
                axes.spines[["top", "right"]].set_visible(False)
        figure.align_ylabels()
        return figure
