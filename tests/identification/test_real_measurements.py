"""Published measurements. Run as a program, this draws the validation page's figures."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import signal

import drivetwin as dt

SWING_UP = "measured/ak80_pendulum/ddp_data_measured.csv"


def fit_dynamometer(data):
    return dt.identify(
        data / "measured/ex8_dyno/ex8_emap_adcfix.csv",
        dt.Drive.load("qdd_6", {"gear.ratio": 1, "effects.friction": False}),
        [
            "motor.resistance",
            "motor.saturation_droop",
            "motor.iron_viscous",
            "thermal.winding_resistance",
        ],
        columns={
            "time": 0,
            "link_torque": 1,
            "velocity": 2,
            "bus_voltage": 3,
            "bus_current": 4,
            "steady": 5,
        },
        scale={"link_torque": -1, "velocity": -1},
    )


def fit_swing_up(data):
    lumped = {
        "friction.load_driving": 0,
        "friction.load_backdriving": 0,
        "effects.iron_loss": False,
    }
    keys = ["load.inertia", "load.gravity_torque", "friction.coulomb", "friction.viscous"]
    return dt.identify(data / SWING_UP, dt.Drive.load("qdd_6", lumped), keys, cutoff=5)


def rigid_residual(data, result):
    """Without the twin: a rigid pendulum with the fitted values, on the velocity column."""
    table = pd.read_csv(data / SWING_UP)
    smooth = signal.butter(4, 5, fs=500)
    torque, speed = (signal.filtfilt(*smooth, table[name]) for name in ("torque", "velocity"))
    inertia = result["load.inertia"] + result.drive.reflected_inertia
    needed = (
        inertia * np.gradient(speed, table.time)
        + result["load.gravity_torque"] * np.sin(table.position)
        + result["friction.coulomb"] * np.sign(speed)
        + result["friction.viscous"] * speed
    )
    return np.sqrt(np.mean((needed - torque) ** 2))


def test_input_power_on_the_dynamometer(shared_data):
    result = fit_dynamometer(shared_data)
    power = result.errors.loc["power"]
    assert power.held_out < 0.04 * power.signal
    assert result["motor.resistance"] == pytest.approx(0.130, rel=0.15)


def test_torque_in_the_swing_up(shared_data):
    result = fit_swing_up(shared_data)
    assert result.errors.loc["torque", ["fitted", "held_out"]].max() < 0.15
    assert rigid_residual(shared_data, result) < 0.15


if __name__ == "__main__":
    root = Path(__file__).resolve().parents[2]
    shared = root.parent / "shared" / "data"
    for name, fit in (("ex8_power", fit_dynamometer), ("ak80_torque", fit_swing_up)):
        found = fit(shared)
        print(found)
        found.plot().savefig(root / "docs" / "images" / f"{name}.png", dpi=90)
    print(f"As a rigid pendulum: {rigid_residual(shared, found):.3f} Nm")
