"""The switches of the effects, and the energy account with all of them on."""

import mujoco
import numpy as np
import pytest

import drivetwin as dt

from . import energy
from .energy import exercise
from .rig import EFFECTS, PRESETS, commanded, free, only, statuses

# Figures for the effects that harmonic_25 lacks.
EVERYTHING = {
    "gear.backlash": 2e-4,
    "motor.saturation_current": 2.0,
    "current_sensor.offset": 0.05,
    "motor_encoder.delay": 1e-4,
}


def trace(drive, event=None):
    sim = exercise(drive)
    if event:
        sim.schedule(0.1, event)
    log = sim.run(0.3)
    return np.hstack([log["current_q"], log["link_position"], log["bus_voltage"]])


@pytest.mark.parametrize("effect", EFFECTS)
def test_each_effect_acts_alone_and_can_be_switched_off_in_mid_run(effect):
    bare = only("harmonic_25", settings=EVERYTHING)
    alone = only("harmonic_25", effect, settings=EVERYTHING)
    assert np.abs(trace(alone) - trace(bare)).max() > 1e-6
    difference = np.abs(trace(alone) - trace(alone, {f"drive.shaft.effects.{effect}": False}))
    assert not difference[:100].any() and difference[100:].max() > 1e-6


def test_ideal_is_the_same_as_switching_its_effects_off():
    ideal = dt.Drive.load("harmonic_25", EVERYTHING).ideal()
    switched = only("harmonic_25", "bus_sag", "pwm_delay", settings=EVERYTHING)
    np.testing.assert_array_equal(trace(ideal), trace(switched))
    account = exercise(ideal).run(0.3).energy
    assert account.friction_loss == account.iron_loss == 0
    assert account.hysteresis_loss == account.inverter_loss == 0


def test_drives_side_by_side_act_as_each_does_alone():
    apart = {"effects.noise": False, "effects.bus_sag": False}
    drives = [dt.Drive.load(preset, apart) for preset in PRESETS]
    drives[1].inverter.kind = "switched"
    drives[2].set(EVERYTHING)
    drives[5].effects.pwm_delay = False
    drives[6].fault.phases_swapped = True
    bodies = "".join(
        f'<body><joint name="{preset}"/><inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/></body>'
        for preset in PRESETS
    )
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{bodies}</worldbody></mujoco>")
    torques = [drive.limits.torque / 4 for drive in drives]
    sim = dt.Simulation(model, dict(zip(PRESETS, drives, strict=True)))
    together = commanded(sim, torque=torques).run(0.05)["gear_torque"]
    for drive, torque, column in zip(drives, torques, together.T, strict=True):
        alone = free(drive, 1.0, torque=torque).run(0.05)["gear_torque"][:, 0]
        np.testing.assert_allclose(column, alone, atol=1e-6 * torque)


@pytest.mark.parametrize("kind", ["averaged", "switched"])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_energy_account_closes(preset, kind):
    error, log = energy.error(preset, kind)
    assert error < 1e-3 and statuses(log) <= {"voltage_limit", "torque_limit"}


@pytest.mark.parametrize("fault", energy.FAULTS, ids=lambda fault: next(iter(fault)).split(".")[-1])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_energy_account_closes_through_a_fault(preset, fault):
    assert energy.error(preset, "averaged", fault)[0] < 1e-3
