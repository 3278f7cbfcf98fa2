"""The same motor under the same voltages: here, in motulator and in gym-electric-motor."""

from dataclasses import dataclass

import numpy as np

import drivetwin as dt

from .rig import HEAVY_ROTOR, TICK, held, only, record


@dataclass(frozen=True)
class Case:
    preset: str
    speed: float  # rad/s at the motor
    stage: float  # s for each of the voltages
    currents: tuple = (12j, -9 + 6j, 5 - 11j)  # A, d + jq: where each voltage would lead
    switched: bool = False

    @property
    def drive(self):
        settings = {"gear.ratio": 1, "protection.enabled": False, **HEAVY_ROTOR}
        if not self.switched:
            return only(self.preset, settings=settings)
        settings |= {"inverter.kind": "switched", "current_loop.dead_time_compensation": 0}
        return only(self.preset, "dead_time", settings=settings)

    @property
    def time(self):
        return TICK * np.arange(1, round(len(self.currents) * self.stage / TICK) + 1)

    def voltages(self):
        """d + jq, for each tick."""
        motor, current = self.drive.motor, np.array(self.currents)
        flux = motor.flux_linkage + motor.inductance_d * current.real
        flux = flux + 1j * motor.inductance_q * current.imag
        stages = motor.resistance * current + 1j * motor.pole_pairs * self.speed * flux
        return np.repeat(stages, round(self.stage / TICK))


CASES = {
    "500 W, standstill": Case("direct_500w", 0, 0.01),
    "500 W, 1900 rpm": Case("direct_500w", 200, 0.01),
    "mj5208, standstill": Case("harmonic_14", 0, 0.002),
    "mj5208, 4800 rpm": Case("harmonic_14", 500, 0.002),
}
SWITCHED = Case("direct_500w", 100, 0.01, (30j, -20 + 30j, 15 - 30j), switched=True)


def _signals(current, torque):
    return {"current_d": np.real(current), "current_q": np.imag(current), "motor_torque": torque}


def in_drivetwin(case):
    sim, voltages = held(case.drive, case.speed), case.voltages()

    def play(m):
        voltage = voltages[round(m.time / TICK)]
        return dt.Command(voltage=voltage.imag, voltage_d=voltage.real)

    sim.controller = play
    signals = record(sim, case.time[-1])
    return _signals(signals["current_d"] + 1j * signals["current_q"], signals["motor_torque"])


def in_motulator(case):
    from motulator.common.control import ControlSystem
    from motulator.common.utils import complex2abc
    from motulator.drive import model

    drive, voltages = case.drive, case.voltages()
    motor, bus = drive.motor, drive.supply.voltage
    frame_speed = motor.pole_pairs * case.speed
    # It holds a voltage in the stator's frame, so a fast motor needs shorter periods.
    period = TICK / np.ceil(frame_speed * TICK / 0.04 + 1e-9)

    class Playback(ControlSystem):
        def __call__(self, mdl):
            middle = mdl.t0 + period / 2
            voltage = voltages[min(int(middle / TICK), len(voltages) - 1)]
            legs = complex2abc(voltage * np.exp(1j * frame_speed * middle)) / bus
            return period, legs + 0.5 - (legs.max() + legs.min()) / 2

    parameters = model.SynchronousMachinePars(
        n_p=motor.pole_pairs,
        R_s=motor.resistance,
        L_d=motor.inductance_d,
        L_q=motor.inductance_q,
        psi_f=motor.flux_linkage,
    )
    carrier = model.CarrierComparison(t_d=drive.inverter.dead_time, delay=0, N=2**24)
    plant = model.Drive(
        model.SynchronousMachine(parameters),
        model.ExternalRotorSpeed(case.speed),
        model.VoltageSourceConverter(bus, carrier if case.switched else model.ZOH(delay=0)),
    )
    solver = model.SolverCfg(rtol=1e-8, atol=1e-11)
    run = model.Simulation(plant, Playback(), False, solver).simulate(case.time[-1]).mdl
    current, torque = (
        np.interp(case.time, run.t, values) for values in (run.machine.i_s_dq, run.machine.tau_M)
    )
    return _signals(current, torque)


def in_gym_electric_motor(case):
    from gym_electric_motor import physical_systems as gem

    motor, bus = case.drive.motor, 200.0  # high enough for its sine modulation
    parameters = {
        "p": motor.pole_pairs,
        "r_s": motor.resistance,
        "l_d": motor.inductance_d,
        "l_q": motor.inductance_q,
        "psi_p": motor.flux_linkage,
    }
    system = gem.SynchronousMotorSystem(
        control_space="dq",
        converter=gem.ContB6BridgeConverter(),
        motor=gem.PermanentMagnetSynchronousMotor(
            parameters, nominal_values={"omega": 1e3}, limit_values={"omega": 1e3}
        ),
        load=gem.ConstantSpeedLoad(
            omega_fixed=case.speed, load_initializer={"states": {"omega": float(case.speed)}}
        ),
        supply=gem.IdealVoltageSupply(bus),
        ode_solver=gem.ScipyOdeSolver(rtol=1e-9, atol=1e-9),
        tau=TICK,
    )
    system.reset()
    states = [system.simulate(np.array([v.real, v.imag]) / (bus / 2)) for v in case.voltages()]
    state = dict(zip(system.state_names, (np.array(states) * system.limits).T, strict=True))
    return _signals(state["i_sd"] + 1j * state["i_sq"], state["torque"])


PEERS = {"motulator": in_motulator, "gym-electric-motor": in_gym_electric_motor}


def errors(ours, reference):
    """Each signal's error over time, as a share of the reference's own largest value."""
    return {
        name: (ours[name] - wanted) / np.abs(wanted).max() for name, wanted in reference.items()
    }


def worst_error(ours, reference):
    return max(np.abs(error).max() for error in errors(ours, reference).values())
