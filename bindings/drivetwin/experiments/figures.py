"""Figures of comparisons, sweeps and measured impedance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..errors import InputError
from .jobs import metric_index
from .results import display_unit
from .stability import STATES

if TYPE_CHECKING:
    import pandas as pd

    from .comparing import Comparison
    from .explaining import Explanation
    from .impedance import FrequencyResponse, Stiffness
    from .stability import StabilityMap

DEMANDED: dict[str, Any] = {"color": "gray", "linestyle": "--", "label": "demanded"}
STATE_COLORS = ("#8fc9a3", "#e8875f", "#8c2d2d", "#d9d9d9")


def _figure(rows: int, columns: int, size: tuple[float, float], **options: Any) -> Any:
    figure, grid = plt.subplots(
        rows, columns, squeeze=False, figsize=size, layout="constrained", **options
    )
    for axes in grid.flat:
        axes.grid(alpha=0.25)
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, grid


def _plain(text: object) -> str:
    """Between dollar signs, Matplotlib would read a user's name as a formula."""
    return str(text).replace("$", r"\$")


def _axis_label(metric: str) -> str:
    unit = display_unit(metric)[0]
    return metric.replace("_", " ") + (f" ({unit})" if unit else "")


def _log_if_wide(axis: XAxis | YAxis, values: Any) -> None:
    finite = np.asarray(values, float)
    finite = finite[np.isfinite(finite)]
    if finite.size and finite.min() > 0 and finite.max() > 20 * finite.min():
        axis.axes.set(**{f"{axis.axis_name}scale": "log"})
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")


def plot_comparison(comparison: Comparison, panels: Sequence[tuple[str, str]]) -> Figure:
    """A row for each task and case."""
    figure: Figure
    count = len(comparison.tasks[panels[0][0]].entries)
    height = max(2.0, 0.8 + 0.22 * count)
    figure, grid = _figure(len(panels), 2, (10, 0.4 + height * len(panels)), width_ratios=[5, 3])
    for (overlay, spread), (task, case) in zip(grid, panels, strict=True):
        _draw_overlay(overlay, comparison, task, case)
        _draw_spread(spread, comparison, task, case)
    figure.suptitle(
        "Left: the first seed. Right: every seed, with a cross for a run that fails; "
        "the dashed line is the limit.",
        fontsize="small",
        color="gray",
    )
    figure.align_ylabels()
    return figure


def _draw_overlay(axes: Axes, comparison: Comparison, task: str, case: str) -> None:
    record = comparison.tasks[task]
    if "push" in record.metric:
        column, scale, label = 3, 1, "push force (N)"
    elif "force" in record.metric or record.metric == "bounces":
        column, scale, label = 2, 1, "contact force (N)"
    else:
        column, scale, label = 1, 1000, "tip error (mm)"
    runs = comparison.table.query("task == @task and case == @case and passed")
    highest_passed = 0.0
    for index, controller in enumerate(record.entries):
        trace = comparison.trace(task, case, controller)
        if trace is not None:
            values = scale * trace[:, column]
            axes.plot(trace[:, 0], values, f"C{index % 10}", linewidth=1.1)
            if (runs.controller == controller).any():
                highest_passed = max(highest_passed, values.max())
    # One run that goes wild would flatten all the others.
    if 0 < 10 * highest_passed < axes.get_ylim()[1]:
        axes.set_ylim(-0.5 * highest_passed, 10 * highest_passed)
    axes.set_title(_plain(f"{task}, {case}" if case else task), loc="left", fontweight="bold")
    axes.set(xlabel="time (s)", ylabel=label)
    axes.margins(x=0)


def _draw_spread(axes: Axes, comparison: Comparison, task: str, case: str) -> None:
    record, table = comparison.tasks[task], comparison.table
    metric, scale = record.metric, display_unit(record.metric)[1]
    runs = table[(table.task == task) & (table.case == case)]
    for index, controller in enumerate(record.entries):
        for passed, marker in ((True, "o"), (False, "x")):
            values = scale * runs[metric][(runs.controller == controller) & (runs.passed == passed)]
            rows = np.full(len(values), index)
            axes.plot(values, rows, marker, color=f"C{index % 10}", markersize=5, alpha=0.7)
    if (limit := record.criteria[case].limits.get(metric)) is not None:
        axes.axvline(scale * limit, color="black", linestyle="--", linewidth=0.9)
    _log_if_wide(axes.xaxis, runs[metric])
    axes.set_yticks(range(len(record.entries)), [_plain(name) for name in record.entries])
    for index, name in enumerate(axes.get_yticklabels()):
        name.set(color=f"C{index % 10}", fontweight="bold")
    axes.set(xlabel=_axis_label(metric), ylim=(len(record.entries) - 0.5, -0.5))


def plot_sweep(table: pd.DataFrame, units: Mapping[str, str], metric: str) -> Figure:
    """`units` has the keys that were varied. A line joins the medians of runs on a grid."""
    metric_index(metric)
    keys = list(units)
    labels = [_plain(f"{key} ({unit})" if unit else key) for key, unit in units.items()]
    figure: Figure
    figure, ((axes,),) = _figure(1, 1, (7.5, 4))
    is_number = table[keys[0]].dtype.kind in "fiu"
    x = table[keys[0]] if is_number else table[keys[0]].map(_plain)
    y = display_unit(metric)[1] * table[metric]
    is_grouped = len(keys) > 1 and table[keys[1]].nunique() <= 10
    groups = table.groupby(keys[1], sort=False).groups if is_grouped else {"": table.index}
    points = []
    for index, rows in enumerate(groups.values()):
        points += axes.plot(x[rows], y[rows], "o", color=f"C{index}", markersize=4)
        if is_number and (x[rows].is_monotonic_increasing or not x[rows].is_unique):
            axes.plot(y[rows].groupby(x[rows]).median(), color=f"C{index}")
    if is_grouped:
        names = [_plain(name) for name in groups]
        figure.legend(points, names, title=labels[1], frameon=False, loc="outside right upper")
    if is_number:
        _log_if_wide(axes.xaxis, x)
    else:
        axes.set_xlim(-0.5, x.nunique() - 0.5)
    _log_if_wide(axes.yaxis, y)
    axes.set(xlabel=labels[0], ylabel=_axis_label(metric))
    return figure


def plot_explanation(explanation: Explanation) -> Figure:
    unit, scale = display_unit(explanation.metric)
    table = explanation.table[np.isfinite(explanation.table.change)]
    figure: Figure
    figure, ((axes,),) = _figure(1, 1, (7.5, 1.2 + 0.24 * len(table)))
    colors = np.where(table.change < 0, "C0", "C1")
    axes.barh(table.effect, scale * table.change, xerr=scale * table.spread, color=colors)
    axes.invert_yaxis()
    axes.set_xlabel(f"change in {_axis_label(explanation.metric)} with that effect off")
    axes.set_title(
        f"{scale * explanation.baseline:.3g} {unit} with all effects, "
        f"{scale * explanation.without_all:.3g} {unit} with none"
    )
    return figure


def plot_stiffness(stiffness: Stiffness) -> Figure:
    """One panel for each pair of neighbouring axes."""
    count = len(stiffness.axes)
    if count < 2:
        raise InputError("an ellipse needs two axes, and this robot moves along one; see .table")
    pairs = [(0, 1), (0, 2), (1, 2)] if count == 3 else [(i, i + 1) for i in range(count - 1)]
    figure: Figure
    columns = min(len(pairs), 3)
    rows = -(-len(pairs) // columns)
    figure, grid = _figure(rows, columns, (4.6 * columns, 4.6 * rows))
    panels = list(grid.flat)
    for spare in panels[len(pairs) :]:
        spare.remove()
    angle = np.linspace(0, 2 * np.pi, 200)
    for axes, pair in zip(panels, pairs, strict=False):
        styles = ({"label": "delivered"}, DEMANDED)
        for matrix, style in zip((stiffness.delivered, stiffness.demanded), styles, strict=True):
            if matrix is not None:
                axes.plot(*(matrix[np.ix_(pair, pair)] @ [np.cos(angle), np.sin(angle)]), **style)
        first, second = (_plain(f"{stiffness.axes[i]} ({stiffness.unit})") for i in pair)
        axes.set(xlabel=first, ylabel=second)
        axes.set_aspect("equal", adjustable="datalim")
        axes.locator_params(nbins=5)
    panels[0].legend(frameon=False)
    return figure


def plot_response(response: FrequencyResponse) -> Figure:
    figure: Figure
    figure, ((size,), (phase,)) = _figure(2, 1, (7.5, 5.5), sharex=True)
    table = response.table
    for style in ({"label": "delivered", "marker": "."}, DEMANDED):
        if (name := style["label"]) in table:
            size.loglog(table.frequency, table[name], **style)
            phase.semilogx(table.frequency, table[f"{name}_phase"], **style)
    size.set_ylabel(f"motion over push ({response.unit})")
    size.legend(frameon=False)
    phase.set(xlabel="frequency (Hz)", ylabel="phase (deg)", yticks=[-180, -135, -90, -45, 0])
    return figure


def plot_stability(chart: StabilityMap) -> Figure:
    table = chart.table.assign(state=chart.table.state.map(list(STATES).index))
    delays = table.groupby("host.delay")
    figure: Figure
    figure, (row,) = _figure(1, len(delays), (1 + 3.1 * len(delays), 3.8), sharey=True)
    for axes, (delay, runs) in zip(row, delays, strict=True):
        grid = runs.pivot_table("state", chart.stiffness, chart.gain, aggfunc="max")
        colors = ListedColormap(STATE_COLORS)
        axes.pcolormesh(grid, cmap=colors, vmin=-0.5, vmax=len(STATES) - 0.5, edgecolors="white")
        gains = [f"{v:.4g}" if isinstance(v, float) else _plain(v) for v in grid.columns]
        axes.set_xticks(np.arange(len(gains)) + 0.5, gains, rotation=60)
        axes.set_yticks(np.arange(len(grid)) + 0.5, [f"{k / 1000:.4g}" for k in grid.index])
        axes.set(xlabel=_plain(chart.gain), title=f"delay {1000 * np.asarray(delay):g} ms")
    row[0].set_ylabel("surface stiffness (kN/m)")
    patches = [Patch(color=c, label=state) for c, state in zip(STATE_COLORS, STATES, strict=True)]
    figure.legend(handles=patches, loc="outside lower center", ncols=len(STATES), frameon=False)
    return figure
