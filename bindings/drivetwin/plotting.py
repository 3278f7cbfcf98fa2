"""Figures of a log."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .errors import InputError
from .log import CHANNELS, Log

OVERVIEW = ("link_position", "link_velocity", "gear_torque", "current_q")
SHOWN_UNLESS_ZERO = ("push_force", "contact_force")
LEGEND: dict[str, Any] = {"frameon": False, "fontsize": "small"}
DEMANDS = {
    "link_position": "target_position",
    "gear_torque": "torque_command",
    "current_q": "current_q_ref",
}


class FigureShownOnce(Figure):
    """A notebook shows a cell's value, and then every figure that is still open."""

    def _repr_html_(self) -> None:
        if "inline" in plt.get_backend():
            plt.close(self)


def plot_log(log: Log, channels: Sequence[str] = ()) -> Figure:
    """One panel for each channel, with its demand dashed, and spans for limits and faults."""
    with_error = not channels and "link_position" in log and "target_position" in log
    channels = channels or _overview(log)
    if len(log) == 0 or not channels:
        raise InputError("this log has no samples to plot; run with a log_rate above zero")
    for channel in channels:
        log[channel]  # an unknown one is refused before a figure opens
    figure, grid = plt.subplots(
        len(channels) + with_error,
        sharex=True,
        squeeze=False,
        figsize=(9, 0.9 + 1.6 * (len(channels) + with_error)),
        layout="constrained",
        FigureClass=FigureShownOnce,
    )
    panels = list(grid[:, 0])
    if with_error:
        _draw_error(panels.pop(0), log)
    for axes, channel in zip(panels, channels, strict=True):
        _draw_channel(axes, log, channel)
    if "status" in log:
        _shade_status(list(grid[:, 0]), log)
    _add_legends(figure, log)
    for axes in grid[:, 0]:
        # Ticks that changed with the panel's height would push the labels off the figure.
        axes.locator_params(axis="y", nbins=5)
        axes.margins(x=0)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    grid[-1, 0].set_xlabel("time (s)")
    figure.align_ylabels()
    return figure


def _add_legends(figure: Figure, log: Log) -> None:
    """Many joints do not fit beside each panel, so they are named once, below."""
    below = _labels(log, "link_position", 0) if len(log.joint_names) > 4 else []
    joints: dict[str, Any] = {}
    for axes in figure.axes:
        lines, labels = axes.get_legend_handles_labels()
        own = dict(zip(labels, lines, strict=True))
        joints |= {label: own.pop(label) for label in below if label in own}
        if own:
            axes.legend(own.values(), own, loc="upper left", bbox_to_anchor=(1, 1), **LEGEND)
    if joints:
        figure.legend(joints.values(), joints, loc="outside lower center", ncols=7, **LEGEND)


def _overview(log: Log) -> list[str]:
    usual = [name for name in OVERVIEW if name in log]
    forces = [name for name in SHOWN_UNLESS_ZERO if name in log and log[name].any()]
    was_chosen = any(channel.by_default and name not in log for name, channel in CHANNELS.items())
    return [name for name in log if name != "time"] if was_chosen else usual + forces


def _labels(log: Log, channel: str, width: int) -> Sequence[str]:
    by_shape: dict[str, Sequence[str]] = {
        "scalar": [channel],
        "joints": [name.replace("$", r"\$") for name in log.joint_names],
        "vector": "xyz",
    }
    return by_shape.get(CHANNELS[channel].shape, [str(index) for index in range(width)])


def _draw_channel(axes: Axes, log: Log, channel: str) -> None:
    time = log["time"]
    values = log[channel].reshape(len(log), -1)
    demand = DEMANDS.get(channel, "")
    for column, label in enumerate(_labels(log, channel, values.shape[1])):
        color = f"C{column + (2 if CHANNELS[channel].shape == 'vector' else 0)}"
        axes.plot(time, values[:, column], color=color, linewidth=1.2, label=label, zorder=3)
        if demand in log:
            axes.plot(time, log[demand][:, column], "--", color=color, linewidth=0.9, alpha=0.5)
    if demand in log:
        axes.plot([], [], "--", color="gray", linewidth=0.9, label=demand.replace("_", " "))
    unit = CHANNELS[channel].unit
    axes.set_ylabel(channel.replace("_", " ") + (f" ({unit})" if unit else ""))


def _draw_error(axes: Axes, log: Log) -> None:
    """A stiff joint's give is too small to see beside its position."""
    error = 1e3 * (log["link_position"] - log["target_position"])
    for column, label in zip(error.T, _labels(log, "link_position", 0), strict=True):
        axes.plot(log["time"], column, linewidth=1.2, label=label, zorder=3)
    axes.set_ylabel("off target (mrad)")


def _shade_status(panels: Sequence[Axes], log: Log) -> None:
    names = dict.fromkeys(name for _, name in log.status_times)
    for index, name in enumerate(names):
        active = np.any(log.active(name), axis=1)
        for axes in panels if active.any() else ():
            axes.fill_between(
                log["time"],
                0,
                1,
                where=active.tolist(),
                transform=axes.get_xaxis_transform(),
                color=f"C{(3 + index) % 10}",
                alpha=0.12,
                linewidth=0,
                label=name.replace("_", " ") if axes is panels[0] else None,
            )
