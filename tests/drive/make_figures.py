"""Draws the figures of docs/validation.md and docs/dynamometer.md, and prints their numbers.

cd tests && ../dev run python -m drive.make_figures
"""

import io
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image
from scipy import signal

import drivetwin as dt

from . import energy, peers, published, two_mass
from .rig import PRESETS

IMAGES = Path(__file__).parents[2] / "docs" / "images"
REFERENCE = {"color": "black", "linestyle": (0, (2, 3)), "linewidth": 1}
REFERENCE_DOTS = {"color": "black", "markersize": 3}
STYLE = {
    "axes.grid": True,
    "grid.alpha": 0.25,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "font.size": 9,
    "legend.frameon": False,
    "legend.fontsize": "small",
    "lines.linewidth": 1.3,
}


def panels(columns):
    """Results above, and their errors below."""
    layout = {"sharex": "col", "height_ratios": [2, 1], "layout": "constrained"}
    figure, grid = plt.subplots(2, columns, figsize=(10, 4.2), **layout)
    return figure, list(grid.T)


def rendered(figure, dpi=90):
    buffer = io.BytesIO()
    figure.savefig(buffer, dpi=dpi)
    plt.close(figure)
    return Image.open(buffer).convert("RGB")


def save(image, name):
    image.quantize(128, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


def overlay(axes, time, ours, reference, labels):
    """`labels` has a legend entry and a scale for each signal that is drawn."""
    above, below = axes
    errors = peers.errors(ours, reference)
    for index, (name, (label, scale)) in enumerate(labels.items()):
        above.plot(1e3 * time, scale * ours[name], color=f"C{index}", label=label)
        above.plot(1e3 * time, scale * reference[name], **REFERENCE)
        below.plot(1e3 * time, 100 * errors[name], color=f"C{index}", linewidth=0.9)
    below.set_xlabel("time (ms)")


def finish(figure, columns, reference, error_label="error (% of peak)"):
    columns[0][0].plot([], [], **REFERENCE, label=reference)
    figure.legend(*columns[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    columns[0][1].set_ylabel(error_label)
    return rendered(figure)


def draw_peers():
    labels = {
        "current_d": ("d current (A)", 1),
        "current_q": ("q current (A)", 1),
        "motor_torque": ("torque (0.1 Nm)", 10),
    }
    for peer, simulate in peers.PEERS.items():
        cases = peers.CASES | ({"500 W, switched": peers.SWITCHED} if peer == "motulator" else {})
        figure, columns = panels(len(cases))
        for axes, (name, case) in zip(columns, cases.items(), strict=True):
            ours, reference = peers.in_drivetwin(case), simulate(case)
            overlay(axes, case.time, ours, reference, labels)
            axes[0].set_title(name)
            axes[1].set_ylim(-0.55, 0.55)
            print(f"{peer}, {name}: {peers.worst_error(ours, reference):.4%}")
        save(finish(figure, columns, peer), f"validation_{peer.replace('-', '_')}")


def draw_two_mass():
    labels = {
        "gear_torque": ("gear torque (Nm)", 1),
        "current_q": ("q current (A)", 1),
        "link_velocity": ("link velocity (0.05 rad/s)", 20),
    }
    figure, columns = panels(len(two_mass.CASES))
    for axes, case in zip(columns, two_mass.CASES, strict=True):
        ours, reference = two_mass.compare(case)
        overlay(axes, ours["time"], ours, reference, labels)
        axes[0].set_title(case)
        axes[1].set_ylim(-0.55, 0.55)
        print(f"SciPy, {case}: {peers.worst_error(ours, reference):.3%}")
    save(finish(figure, columns, "SciPy"), "validation_scipy")


def draw_servo():
    figure, columns = panels(3)
    step, gain, phase = columns
    numerator, denominator = 250 * np.array([33, 253]), [1, 106.25, 635, 0]
    time, speed = published.servo_step()
    _, exact = signal.step((numerator, np.polyadd(denominator, numerator)), T=[0, *time])
    overlay(step, time, {"speed": speed}, {"speed": exact[1:]}, {"speed": ("drivetwin", 1)})
    step[0].set_title("speed after a step (rad/s)")

    speeds = np.geomspace(10, 400, 14)
    loop = np.array([published.servo_loop_gain(w) for w in speeds])
    exact = signal.freqs(numerator, denominator, speeds)[1]
    for axes, title, unit, part in (
        (gain, "loop gain", "dB", lambda z: 20 * np.log10(np.abs(z))),
        (phase, "loop phase", "deg", lambda z: np.angle(z, deg=True)),
    ):
        axes[0].semilogx(speeds, part(loop), "o", markersize=4)
        axes[0].semilogx(speeds, part(exact), **REFERENCE)
        axes[0].set_title(f"{title} ({unit})")
        axes[1].plot(speeds, part(loop / exact))
        axes[1].set(xlabel="frequency (rad/s)", ylabel=f"error ({unit})")
    save(finish(figure, columns, "transfer function"), "validation_dc_servo")
    print("DC servo:", *(f"{k} {v:.5g}," for k, v in published.servo_figures().items()))


def draw_gears():
    figure, columns = panels(3)
    twist, efficiency, back = columns
    for index, size in enumerate(published.STIFFNESS):
        _, loading = published.torsion(size)
        share = loading["torque"] / published.RATED_TORQUE[size]
        error = 100 * (loading["twist"] / loading["catalogue"] - 1)
        twist[0].plot(share, 1e3 * loading["twist"], label=f"size {size}")
        twist[0].plot(share, 1e3 * loading["catalogue"], **REFERENCE)
        twist[1].plot(share, error)
        print(f"size {size}: twist {error.abs().max():.2f}%", end="")
        if size >= 17:
            table = published.efficiency(size)
            table["error"] = 100 * (table["efficiency"] - table["catalogue"])
            for _, rows in table.groupby("temperature"):
                efficiency[0].plot(rows["rpm"], 100 * rows["efficiency"], color=f"C{index}")
                efficiency[0].plot(rows["rpm"], 100 * rows["catalogue"], "o", **REFERENCE_DOTS)
                efficiency[1].plot(rows["rpm"], rows["error"], color=f"C{index}", linewidth=0.9)
            print(f", efficiency {table['error'].abs().max():.1f} points", end="")
        if catalogue := published.BACKDRIVING_TORQUE.get(size):
            ours = published.backdriving_torque(size)
            back[0].bar(str(size), ours, 0.6)
            back[0].plot(str(size), catalogue, "o", **REFERENCE_DOTS)
            back[1].bar(str(size), 100 * (ours / catalogue - 1), 0.6)
            print(f", back-driving {ours:.2f} Nm against {catalogue}", end="")
        print()
    for axes, title, x_label, y_label in (
        (twist, "twist on first loading (mrad)", "share of rated torque", ""),
        (efficiency, "efficiency at 40, 20 and 0 C (%)", "input speed (rpm)", "error (points)"),
        (back, "back-driving torque (Nm)", "size", "error (%)"),
    ):
        axes[0].set_title(title)
        axes[1].set(xlabel=x_label, ylabel=y_label)
    save(finish(figure, columns, "catalogue", "error (%)"), "validation_gears")


def draw_dynamometer():
    bench = dt.Dynamometer("harmonic_25")
    results = bench.envelope(), bench.efficiency_map(), bench.torsion(), bench.frequency_response()
    tiles = [np.asarray(rendered(result.plot(), dpi=70)) for result in results]
    save(Image.fromarray(np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])])), "dynamometer")


def print_other_figures():
    loading = published.torsion(32)[1]
    print(f"size 32 under 60 Nm: {np.interp(60, loading['torque'], loading['twist']):.4g} rad")
    for motor in published.NO_LOAD_RPM:
        print(f"{motor}: {published.no_load_rpm(motor):.0f} rpm")
    for point in published.INVERTER_POINTS:
        closed, opened = (published.inverter_difference(*point, mode) for mode in (False, True))
        print(f"inverters, {point}: {closed:.2%} under current control, {opened:.2%} in open loop")
    for point in (*published.OUT_OF_VOLTAGE, published.NEAR_NO_LOAD):
        print(f"inverters, {point}: {published.inverter_difference(*point, False):.2%}")
    for kind in ("averaged", "switched"):
        print(f"energy, {kind}: {max(energy.error(name, kind)[0] for name in PRESETS):.4%}")
    faulted = (energy.error(name, "averaged", f)[0] for name in PRESETS for f in energy.FAULTS)
    print(f"energy, through faults: {max(faulted):.4%}")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    draw_dynamometer()
    with plt.rc_context(STYLE):
        for draw in (draw_peers, draw_two_mass, draw_servo, draw_gears):
            draw()
    print_other_figures()
