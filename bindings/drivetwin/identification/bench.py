"""The classic bench procedures. They need no starting values, and take logs of real hardware.

Each takes `columns`, `scale` and `joint` as `identify` does. Angles and torques are at the joint.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage, optimize, signal

from ..errors import InputError
from .measured import Data, Measured, Resampled


class MotorConstants(NamedTuple):
    resistance: float  # ohm, per phase
    inductance_q: float  # H
    inductance_d: float | None  # H; None without steps on the d axis
    flux_linkage: float  # Wb
    torque_constant: float  # Nm/A, at the motor shaft
    inertia: float  # kg m2: all that turns, at the motor shaft


class GearResponse(NamedTuple):
    stiffness: float  # Nm/rad
    damping: float  # Nms/rad
    frequency: np.ndarray  # Hz, of the band that was excited
    response: np.ndarray  # Nm/rad: torque over twist, complex


class Backlash(NamedTuple):
    backlash: float  # rad, the total play
    stiffness: float  # Nm/rad, just outside it


class Friction(NamedTuple):
    coulomb: float  # Nm
    viscous: float  # Nms/rad


def _regress(target: np.ndarray, terms: list[np.ndarray], need: str) -> np.ndarray:
    """Least squares. `need` says what the data must hold for the terms to be told apart."""
    matrix = np.column_stack(terms)
    sizes = np.linalg.norm(matrix, axis=0)
    if len(target) < 3 * len(terms) or not sizes.all() or np.linalg.cond(matrix / sizes) > 300:
        raise InputError(f"the data must hold {need}")
    return np.asarray(np.linalg.lstsq(matrix / sizes, target)[0] / sizes)


def _winding_current(
    voltage: np.ndarray, resistance: float, inductance: float, period: float, start: float
) -> np.ndarray:
    """The exact response of R and L to voltages that each last until their sample."""
    keep = np.exp(-period * resistance / inductance)
    current, _ = signal.lfilter(
        [(1 - keep) / resistance], [1, -keep], voltage[1:], zi=[keep * start]
    )
    return np.append(start, current)


def identify_motor(
    data: Data, pole_pairs: int | None, ratio: float = 1, **mapping: Any
) -> MotorConstants:
    """From voltage steps of both signs on a free shaft: U = R i + L di/dt + Ke w.

    Needs time, voltage_q, current_q and position, and uses the d axis if it is there.
    `pole_pairs` is None for a brushed DC motor.
    """
    if not ratio > 0 or (pole_pairs is not None and pole_pairs < 1):
        raise InputError(f"ratio = {ratio}, pole_pairs = {pole_pairs}: must be above zero")
    log = Resampled(Measured(data, **mapping))
    speed = ratio * log.speed(0.05 / log.period)
    resistance, inductance_q, inductance_d, back_emf = _fit_windings(log, speed, pole_pairs or 0)
    pairs, phases = (pole_pairs, 1.5) if pole_pairs else (1, 1.0)
    saliency = 0 if inductance_d is None else inductance_d - inductance_q
    torque = phases * (back_emf + pairs * saliency * log.get("current_d")) * log["current_q"]
    inertia = _fit_rotor(log, speed, torque)
    return MotorConstants(
        resistance, inductance_q, inductance_d, back_emf / pairs, phases * back_emf, inertia
    )


def _fit_windings(
    log: Resampled, speed: np.ndarray, commutation: int
) -> tuple[float, float, float | None, float]:
    """A regression gives the start. Matching the currents then removes its bias from noise."""
    vd, vq, id_, iq = log.get("voltage_d"), log["voltage_q"], log.get("current_d"), log["current_q"]
    has_d = commutation > 0 and "current_d" in log.measured and np.ptp(vd) > 0.1 * np.ptp(vq)
    terms = [log.low_pass(x, 0.05 / log.period) for x in (vq, iq, log.rate_of(iq), speed)]
    need = "steps of voltage_q on a shaft that is free to turn"
    guess = _regress(terms[0], terms[1:], need)
    if guess[0] <= 0 or guess[2] <= 0:
        raise InputError("voltage_q, current_q and the speed must count in the same direction")
    guess[1] = max(guess[1], guess[0] * log.period)
    start = np.append(guess, guess[1])

    def mid(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.interp(log.time - log.period / 2, log.time, values))

    def misses(x: np.ndarray) -> np.ndarray:
        resistance, lq, back_emf, ld = start * np.exp(x[:4])
        ld = ld if has_d else lq
        late = log.time - x[4] * log.period  # loggers differ in when they stamp a voltage
        frame_speed = commutation * speed
        across_q = np.interp(late, log.time, vq) - mid(back_emf * speed + frame_speed * ld * id_)
        across_d = np.interp(late, log.time, vd) + mid(frame_speed * lq * iq)
        miss_q = _winding_current(across_q, resistance, lq, log.period, iq[0]) - iq
        miss_d = _winding_current(across_d, resistance, ld, log.period, id_[0]) - id_
        return np.concatenate([miss_q, miss_d]) if has_d else miss_q

    x = optimize.least_squares(misses, [0, 0, 0, 0, 0.3], bounds=(-5, 5)).x
    resistance, lq, back_emf, ld = map(float, start * np.exp(x[:4]))
    if lq / resistance < 1.5 * log.period:
        raise InputError("the current settles within a sample or two: log faster to find L")
    return resistance, lq, ld if has_d else None, back_emf


def _fit_rotor(log: Resampled, speed: np.ndarray, torque: np.ndarray) -> float:
    direction = np.tanh(speed / (0.02 * np.abs(speed).max()))
    torque, speed, direction = (
        log.low_pass(x, 0.01 / log.period) for x in (torque, speed, direction)
    )
    inner = slice(min(100, len(speed) // 5), -min(100, len(speed) // 5))  # the filter's ends ring
    terms = [x[inner] for x in (torque, log.rate_of(speed), direction, speed)]
    return float(_regress(terms[0], terms[1:], "voltage steps of several sizes")[0])


def identify_gear(data: Data, load_inertia: float | None = None, **mapping: Any) -> GearResponse:
    """Stiffness and damping from a chirp or noise: torque over twist is K + j w B.

    Needs time, position and link_position. The torque is `load_inertia` times the link's
    acceleration or, without that, link_torque.
    """
    log = Resampled(Measured(data, **mapping))
    if load_inertia is not None and not load_inertia > 0:
        raise InputError(f"load_inertia = {load_inertia}: must be above zero")
    window = signal.windows.tukey(len(log.time), 0.2)
    frequency = np.fft.rfftfreq(len(log.time), log.period)

    def spectrum(values: np.ndarray) -> np.ndarray:
        return np.fft.rfft(window * signal.detrend(values))

    link = log["link_position"]
    twist = log["position"] - link
    # Differences are taken before the window. Their gain is off by a known factor, undone here.
    rate = spectrum(log.rate_of(twist)) / np.maximum(np.sinc(2 * frequency * log.period), 0.1)
    if load_inertia is None:
        torque = spectrum(log["link_torque"])
    else:
        acceleration = np.pad(np.diff(link, 2), 1, "edge") / log.period**2
        torque = load_inertia * spectrum(acceleration) / np.sinc(frequency * log.period) ** 2
    size = np.abs(spectrum(twist))
    band = (size > max(0.1 * size.max(), 8 * np.median(size))) & (frequency * log.period < 0.25)
    target, *terms = (
        np.concatenate([x[band].real, x[band].imag]) for x in (torque, spectrum(twist), rate)
    )
    stiffness, damping = _regress(target, terms, "a twist well above the noise, over some band")
    response = torque[band] / spectrum(twist)[band]
    return GearResponse(float(stiffness), float(damping), frequency[band], response)


def identify_backlash(data: Data, **mapping: Any) -> Backlash:
    """From slow reversals of the load: the gap between the two flanks at zero torque.

    Needs position, and link_torque or else torque. Without link_position the link is blocked.
    """
    measured = Measured(data, **mapping)
    twist = measured["position"]
    if "link_position" in measured:
        twist = twist - measured["link_position"]
    torque = measured["link_torque"] if "link_torque" in measured else _gear_torque(measured, twist)
    # Near the play, where the spring is still straight. Both ways, so that hysteresis cancels.
    peak = min(torque.max(), -torque.min())
    flanks = (np.abs(torque) > 0.15 * peak) & (np.abs(torque) < 0.7 * peak)
    torque, twist = torque[flanks], twist[flanks]
    terms = [np.sign(torque), torque, np.ones_like(torque)]
    half_play, compliance, _ = _regress(twist, terms, "torque that slowly rises in both directions")
    if compliance <= 0:
        raise InputError("the twist must rise with the torque: check the signs of the columns")
    return Backlash(max(2 * float(half_play), 0.0), 1 / float(compliance))


def _gear_torque(measured: Measured, twist: np.ndarray) -> np.ndarray:
    """The motor's torque less its friction. Zero while it sticks, as friction is then unknown."""
    torque = measured["torque"]
    rate = np.gradient(ndimage.uniform_filter1d(measured["position"], len(torque) // 200 + 1))
    direction = np.sign(rate) * (np.abs(rate) > 0.3 * np.percentile(np.abs(rate), 75))
    low, high = np.percentile(twist, [30, 70])
    side = (twist > high) * 1.0 - (twist < low)
    loaded = side * direction != 0
    terms = [direction, side, twist, np.ones_like(twist)]
    need = "a load that rises and falls in both directions, well beyond the friction"
    friction = _regress(torque[loaded], [term[loaded] for term in terms], need)[0]
    return np.asarray((torque - friction * direction) * np.abs(direction))


def identify_friction(data: Data, **mapping: Any) -> Friction:
    """From a sweep of speeds in both directions, as steps or a ramp, with no load or a steady one.

    Needs time, torque, and position or velocity. The motor's iron drag is part of the result.
    """
    log = Resampled(Measured(data, **mapping))
    cutoff = min(30 / log.time[-1], 0.05 / log.period)
    raw = log.speed(0.05 / log.period)
    torque, speed, direction = (log.low_pass(x, cutoff) for x in (log["torque"], raw, np.sign(raw)))
    sliding = (np.abs(speed) > 0.1 * np.abs(speed).max()) & (np.abs(direction) > 0.9)
    terms = [direction, speed, log.rate_of(speed), np.ones_like(speed)]
    need = "several speeds in both directions"
    coulomb, viscous, *_ = _regress(torque[sliding], [term[sliding] for term in terms], need)
    return Friction(float(coulomb), float(viscous))
