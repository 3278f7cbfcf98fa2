"""A motion that brings out every effect, and how well the energy account closes over it."""

import numpy as np

import drivetwin as dt
from drivetwin.dynamometer.bench import run_quietly

from .rig import pendulum

FAULTS = [
    {"emergency_stop": True},
    {"host.loss": 1.0},
    {"drive.shaft.fault.encoder_lost": True},
    {"drive.shaft.fault.encoder_reversed": True},
    {"drive.shaft.fault.phases_swapped": True},
    {"drive.shaft.protection.over_current": 0.5},
    {"drive.shaft.supply.voltage": 5.0},
]


def exercise(drive, settings=None):
    """Swings a load that takes a fifth of the peak torque, with braking and reversals."""
    torque, rotor = drive.limits.torque, drive.reflected_inertia
    length = 3 * rotor * 9.81 / (torque / 5)  # makes the link three times the rotor
    sim = pendulum(drive, torque / 5 / (9.81 * length), length, settings)
    speed = 2 * np.pi * 3
    sim.controller = dt.Impedance(stiffness=4 * rotor * 40**2, damping=4 * rotor * 40)
    sim.target = dt.Sine(amplitude=0.4 * torque / (4 * rotor * speed**2), frequency=3, fade_in=0.2)
    return sim


def error(preset, kind, fault=None):
    """The account's residual over all the energy that was lost, with the log."""
    drive = dt.Drive.load(preset, {"inverter.kind": kind})
    drive.gear.backlash = max(drive.gear.backlash, 2e-4)
    sim = exercise(drive)
    if fault:
        sim.schedule(0.4, fault)
    log = run_quietly(sim, 0.6)
    return abs(log.energy.residual) / log.energy.losses, log
