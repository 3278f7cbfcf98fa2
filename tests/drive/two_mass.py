"""Motor, gear and a swinging link as plain differential equations, for SciPy to integrate."""

import math

import numpy as np
from scipy.integrate import solve_ivp

import drivetwin as dt

from .rig import TICK, only, pendulum, record

MASS, LENGTH, HANGING = 4.0, 0.5, -math.pi / 2
STAGE = 0.04  # s for each voltage
LOSSES = ("friction", "cogging", "iron_loss", "saturation", "hysteresis", "transmission_error")
REVERSALS = [(0, 4), (-2, -4), (0, 1)]
# The drive, its starting speed, and the d and q voltages. With friction the rotor never stops.
# With play the gear has no damper, whose torque would jump at each touch.
CASES = {
    "ideal": (only("harmonic_25"), 0.0, REVERSALS),
    "backlash": (
        only("harmonic_25", "backlash", settings={"gear.backlash": 2e-3, "gear.damping": 0}),
        0.0,
        REVERSALS,
    ),
    "all other effects": (
        only("harmonic_25", *LOSSES, settings={"motor.saturation_current": 5, "link.damping": 2}),
        1.0,
        [(0, 20), (-3, 6), (0, 15)],
    ),
}


def in_drivetwin(drive, speed, voltages):
    start = {"start_position": HANGING, "start_velocity": speed}
    # A prompt speed estimate lets the firmware put the voltage on the axes that it was asked for.
    firmware = {"protection.enabled": False, "firmware.velocity_bandwidth": 1e6}
    sim = pendulum(drive, MASS, LENGTH, start | {"drive.shaft": firmware})

    def play(m):
        voltage_d, voltage_q = voltages[int(m.time / STAGE + 1e-6)]
        return dt.Command(voltage=voltage_q, voltage_d=voltage_d)

    sim.controller = play
    return record(sim, STAGE * len(voltages))


class Equations:
    """Those of docs/drive.md. The state is id, iq, the rotor's angle and speed, the link's angle
    and speed, and the stretch of the two hysteresis sliders."""

    def __init__(self, drive):
        figures = drive.settings() if drive.effects.friction else drive.ideal().settings()
        figures["gear.backlash"] = drive.gear.backlash
        vars(self).update({key.replace(".", "_"): value for key, value in figures.items()})
        self.ratio, self.periods = self.gear_ratio, self.gear_transmission_error_periods
        self.inertia = self.motor_inertia + self.gear_input_inertia
        torques = np.array([0, *self.gear_stiffness_knees, 1e4])
        self.curve = np.cumsum([0, *np.diff(torques) / self.gear_stiffness]), torques
        self.travels = [0.5 * self.gear_hysteresis, 2 * self.gear_hysteresis]

    def output_angle(self, rotor):
        return rotor / self.ratio + self.gear_transmission_error / 2 * math.sin(
            self.periods * rotor
        )

    def gear(self, state):
        """Its torque, the rate at which it is strained, and link speed over rotor speed."""
        _, _, rotor, rotor_speed, link, link_speed, *sliders = state
        ripple = self.gear_transmission_error / 2 * self.periods * math.cos(self.periods * rotor)
        lever = 1 / self.ratio + ripple
        twist = self.output_angle(rotor) - link
        strain = math.copysign(max(abs(twist) - self.gear_backlash / 2, 0), twist)
        rate = lever * rotor_speed - link_speed
        torque = math.copysign(np.interp(abs(strain), *self.curve), strain)
        for slider, travel in zip(sliders, self.travels, strict=True):
            if travel > 0:
                stiffness = self.gear_stiffness[0] * self.gear_hysteresis / 6.5 / travel
                torque += stiffness * (slider - min(max(strain, -travel), travel))
        return torque + self.gear_damping * rate, rate, lever

    def drag(self, rotor_speed, load):
        """At the motor shaft, while it turns forwards."""
        speed = rotor_speed / self.ratio
        stribeck = self.friction_stiction / (1 + (speed / self.friction_stribeck_velocity) ** 2)
        at_joint = self.friction_coulomb * (1 + stribeck) + self.friction_viscous * speed
        share = self.friction_load_driving if load > 0 else self.friction_load_backdriving
        iron = self.motor_iron_drag + self.motor_iron_viscous * rotor_speed
        return at_joint / self.ratio + share * abs(load) + iron

    def __call__(self, time, state, voltage_d, voltage_q):
        i_d, i_q, rotor, rotor_speed, link, link_speed, *sliders = state
        excess = max(abs(i_q) / self.motor_saturation_current - 1, 0)
        flux_d = self.motor_flux_linkage / (1 + self.motor_saturation_droop * excess)
        flux_d += self.motor_inductance_d * i_d
        flux_q = self.motor_inductance_q * i_q
        frame_speed = self.motor_pole_pairs * rotor_speed
        motor = 1.5 * self.motor_pole_pairs * (flux_d * i_q - flux_q * i_d)
        motor += self.motor_cogging_torque * math.sin(self.motor_cogging_periods * rotor)
        torque, rate, lever = self.gear(state)
        outside = MASS * 9.81 * LENGTH * math.cos(link) + self.link_damping * link_speed
        return [
            (voltage_d - self.motor_resistance * i_d + frame_speed * flux_q)
            / self.motor_inductance_d,
            (voltage_q - self.motor_resistance * i_q - frame_speed * flux_d)
            / self.motor_inductance_q,
            rotor_speed,
            (motor - lever * torque - self.drag(rotor_speed, lever * torque)) / self.inertia,
            link_speed,
            (torque - outside) / (MASS * LENGTH**2),
            *(
                0 if abs(slider) >= travel and slider * rate > 0 else rate
                for slider, travel in zip(sliders, self.travels, strict=True)
            ),
        ]


def in_scipy(drive, speed, voltages):
    equations = Equations(drive)
    rotor = HANGING * equations.ratio  # a whole number of turns, so without transmission error
    state, pieces = [0, 0, rotor, speed * equations.ratio, HANGING, speed, 0, 0], []
    half_ticks = np.linspace(0, STAGE, 2 * round(STAGE / TICK) + 1)[1:]
    for voltage in voltages:
        tolerances = {"rtol": 1e-10, "atol": 1e-9}
        piece = solve_ivp(
            equations, (0, STAGE), state, t_eval=half_ticks, args=voltage, **tolerances
        )
        state = piece.y[:, -1]
        pieces.append(piece.y)
    # A log's velocities are means over the last tick, so they belong to its middle.
    middles, ticks = np.hstack(pieces)[:, ::2], np.hstack(pieces)[:, 1::2]
    return {
        "current_d": ticks[0],
        "current_q": ticks[1],
        "rotor_velocity": middles[3],
        "link_velocity": middles[5],
        "link_travel": ticks[4] - HANGING,
        "gear_twist": np.array([equations.output_angle(rotor) for rotor in ticks[2]]) - ticks[4],
        "gear_torque": np.array([equations.gear(state)[0] for state in ticks.T]),
    }


def compare(case):
    ours = in_drivetwin(*CASES[case])
    return ours | {"link_travel": ours["link_position"] - HANGING}, in_scipy(*CASES[case])
