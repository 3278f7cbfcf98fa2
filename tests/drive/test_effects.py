"""The switches of the effects, and the energy account with all of them on."""

import mujoco
import numpy as np
import pytest

import drivetwin as dt

from .rig import EFFECTS, PRESETS, commanded, free, only, pendulum, statuses

# Figures for the effects that harmonic_25 lacks.
EVERYTHING = {
    "gear.backlash": 2e-4,
    "motor.saturation_current": 2.0,
    "current_sensor.offset": 0.05,
    "motor_encoder.delay": 1e-4,
}


def exercise(drive, settings=None):
    """Swings a load that takes a fifth of the peak torque, with braking and reversals."""
    torque, rotor = drive.limits.torque, drive.reflected_inertia
    length = 3 * rotor * 9.81 / (torque / 5)  # makes the link three times the rotor
    sim = pendulum(drive, torque / 5 / (9.81 * length), length, settings)
    speed = 2 * np.pi * 3
    sim.controller = dt.Impedance(stiffness=4 * rotor * 40**2, damping=4 * rotor * 40)
    sim.target = dt.Sine(amplitude=0.4 * torque / (4 * rotor * speed**2), frequency=3, fade_in=0.2)
    return sim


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
    energy = exercise(ideal).run(0.3).energy
    assert energy.friction_loss == energy.iron_loss == 0
    assert energy.hysteresis_loss == energy.inverter_loss == 0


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


def energy_error(preset, kind, fault=None):
    """The account's residual over all the energy that was lost, with the log."""
    drive = dt.Drive.load(preset, {"inverter.kind": kind})
    drive.gear.backlash = max(drive.gear.backlash, 2e-4)
    sim = exercise(drive)
    if fault:
        sim.schedule(0.4, fault)
    log = sim.run(0.6, log_rate=0)
    return abs(log.energy.residual) / log.energy.losses, log


@pytest.mark.parametrize("kind", ["averaged", "switched"])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_energy_account_closes(preset, kind):
    error, log = energy_error(preset, kind)
    assert error < 1e-3 and statuses(log) <= {"voltage_limit", "torque_limit"}


FAULTS = [
    {"emergency_stop": True},
    {"host.loss": 1.0},
    {"drive.shaft.fault.encoder_lost": True},
    {"drive.shaft.fault.encoder_reversed": True},
    {"drive.shaft.fault.phases_swapped": True},
    {"drive.shaft.protection.over_current": 0.5},
    {"drive.shaft.supply.voltage": 5.0},
]


@pytest.mark.filterwarnings("ignore::drivetwin.DriveFaultWarning")
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: next(iter(fault)).split(".")[-1])
@pytest.mark.parametrize("preset", PRESETS)
def test_the_energy_account_closes_through_a_fault(preset, fault):
    assert energy_error(preset, "averaged", fault)[0] < 1e-3
