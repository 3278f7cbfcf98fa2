"""Variants of a drive in which one part can be tested without the rest."""

import math

from ..drive import Drive
from .bench import ringing_period

_PERFECT_ELECTRONICS = (
    *("cogging", "iron_loss", "saturation", "dead_time", "switch_loss", "bus_sag"),
    *("noise", "quantisation", "sensor_offset", "sensor_delay"),
)
_PERFECT_GEAR = ("friction", "hysteresis", "backlash", "transmission_error")


def changed(drive: Drive, settings: dict[str, object]) -> Drive:
    variant = drive.copy()
    variant.set(settings)
    return variant


def gear_alone(drive: Drive) -> Drive:
    """The motor becomes a perfect one, with voltage and current to spare."""
    torque = 2 * drive.limits.torque
    return changed(
        drive,
        {f"effects.{name}": False for name in _PERFECT_ELECTRONICS}
        | {
            "supply.voltage": 1e4,
            "supply.brake_voltage": None,
            "limits.torque": torque,
            "limits.current": 2 * torque / (drive.gear.ratio * drive.torque_constant),
            "inverter.kind": "averaged",
            "protection.enabled": False,
        },
    )


def motor_alone(drive: Drive) -> Drive:
    """The gear becomes a stiff, well-damped shaft. Only the current limits the torque."""
    ringing = 2 * math.pi / min(ringing_period(drive), 0.005)  # rad/s
    motor, current = drive.motor, drive.limits.current
    reluctance = abs(motor.inductance_q - motor.inductance_d) * current / (2 * motor.flux_linkage)
    over_speed = drive.protection.over_speed
    return changed(
        drive,
        {f"effects.{name}": False for name in _PERFECT_GEAR}
        | {
            "gear.ratio": 1,
            "gear.input_inertia": 0,
            "gear.stiffness": drive.motor.inertia * ringing**2,
            "gear.damping": drive.motor.inertia * ringing,
            "gear.rated_torque": None,
            "link.damping": 0,
            "limits.torque": drive.torque_constant * current * (1.05 + reluctance),
            "protection.gear_overload": None,
            "protection.over_speed": over_speed and over_speed * drive.gear.ratio,
        },
    )
