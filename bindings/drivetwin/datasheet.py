"""From a maker's figures and conventions to the keys of a drive."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, Literal, TypedDict

from . import _core
from .errors import InputError

RPM = math.tau / 60
# Phase-peak amps, for the same torque, in one amp as the sheet counts it.
PEAK_AMPS = {"peak": 1, "rms": math.sqrt(2), "block": 2 * math.sqrt(3) / math.pi}
# Line-to-line peak volts in one volt as the sheet counts it. Block commutation sees their mean.
PEAK_VOLTS = {"peak": 1, "rms": math.sqrt(2), "block": math.pi / 3}
CONVENTIONS = {
    "winding": ["line", "phase"],
    "amps": list(PEAK_AMPS),
    "volts": list(PEAK_VOLTS),
    "kt_at": ["motor", "output"],
    "ratings_at": ["motor", "output"],
}
CONSTANT_TOLERANCE = 1.1  # between two constants, as a ratio


class Figures(TypedDict, total=False):
    """A convention has no default: it must be stated if a figure depends on it."""

    voltage: float  # V, of the DC supply
    ratio: float  # of the gear; 1 if not given
    poles: int
    pole_pairs: int
    kv: float  # rpm/V at the motor, line to line
    ke: float  # V for 1000 rpm at the motor, line to line
    volts: Literal["peak", "rms", "block"]  # in kv and ke
    kt: float  # Nm/A
    kt_at: Literal["motor", "output"]
    rated_current: float  # A
    peak_current: float  # A
    amps: Literal["peak", "rms", "block"]  # in kt and the currents
    resistance: float  # ohm
    inductance: float  # H
    winding: Literal["line", "phase"]  # line to line, or one phase of the equivalent star
    rated_torque: float  # Nm
    peak_torque: float  # Nm
    no_load_rpm: float  # at `voltage`
    ratings_at: Literal["motor", "output"]  # for those three
    rotor_inertia: float  # kg m2, at the motor
    thermal_resistance: float  # K/W, from winding to ambient
    stiffness: float  # Nm/rad, at the output
    backlash_arcmin: float
    backdrive_torque: float  # Nm, at the output
    efficiency: float  # of the gear under load, up to 1


class _Sheet:
    """The figures in the twin's conventions; None where they are not given."""

    def __init__(self, figures: Mapping[str, Any]) -> None:
        self.figures = {name: value for name, value in figures.items() if value is not None}
        for name, value in self.figures.items():
            _core.index_of("datasheet figure", name, list(Figures.__annotations__))
            if name in CONVENTIONS:
                _core.index_of(name, str(value), CONVENTIONS[name])
            elif not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise InputError(f"{name} = {value!r}: must be a number above zero")
            elif value == 0 and name not in ("backlash_arcmin", "backdrive_torque"):
                raise InputError(f"{name} = 0: must be above zero")
        if "voltage" not in self.figures:
            raise InputError("voltage is missing: give the DC supply's, in volts")
        self.voltage = float(self.figures["voltage"])
        self.ratio = float(self.figures.get("ratio", 1))

    def quote(self, *names: str) -> str:
        return " with ".join(f"{name} = {self.figures[name]:g}" for name in names)

    def scaled(
        self, name: str, convention: str = "", factors: Mapping[str, float] | None = None
    ) -> float | None:
        if name not in self.figures:
            return None
        return float(
            self.figures[name] * (self.factor(name, convention, factors) if factors else 1)
        )

    def factor(self, name: str, convention: str, factors: Mapping[str, float]) -> float:
        if set(factors.values()) == {1}:
            return 1
        if convention not in self.figures:
            options = " or ".join(f"{convention}={option!r}" for option in factors)
            raise InputError(f"{self.quote(name)} needs its convention: add {options}")
        return factors[self.figures[convention]]

    def per_phase(self, name: str) -> float | None:
        return self.scaled(name, "winding", {"line": 0.5, "phase": 1})

    def current(self, name: str) -> float | None:
        return self.scaled(name, "amps", PEAK_AMPS)

    def output_torque(self, name: str) -> float | None:
        return self.scaled(name, "ratings_at", {"motor": self.ratio, "output": 1})

    def pole_pairs(self) -> int | None:
        poles, pairs = self.figures.get("poles"), self.figures.get("pole_pairs")
        if poles is not None and poles % 2:
            raise InputError(f"{self.quote('poles')}: poles come in pairs. Is it pole_pairs?")
        if poles and pairs and poles != 2 * pairs:
            raise InputError(f"{self.quote('poles')} contradicts {self.quote('pole_pairs')}")
        return pairs if poles is None else poles // 2

    def torque_constants(self) -> list[tuple[tuple[str, ...], float, float, float]]:
        """Each way to Kt, best first: its figures, its Kt, and how far below and above the true
        one it may lie. Ratings include losses and saturation; a no-load speed, drive margins."""
        exact = (1 / CONSTANT_TOLERANCE, CONSTANT_TOLERANCE)
        per_volt = math.sqrt(3) / 2  # Kt over the line-to-line peak volts for each rad/s
        ways: list[tuple[tuple[str, ...], float, float, float]] = []
        if kt := self.scaled("kt", "amps", {name: 1 / a for name, a in PEAK_AMPS.items()}):
            gearing = self.factor("kt", "kt_at", {"motor": 1, "output": self.ratio})
            least = 0.7 if gearing > 1 else exact[0]  # it may include the gear's losses
            ways.append((("kt",), kt / gearing, least, exact[1]))
        if kv := self.scaled("kv", "volts", {name: 1 / v for name, v in PEAK_VOLTS.items()}):
            ways.append((("kv",), per_volt / (kv * RPM), *exact))
        if ke := self.scaled("ke", "volts", PEAK_VOLTS):
            ways.append((("ke",), per_volt * ke / (1000 * RPM), *exact))
        if rpm := self.scaled("no_load_rpm", "ratings_at", {"motor": 1, "output": self.ratio}):
            ways.append(
                (("no_load_rpm", "voltage"), per_volt * self.voltage / (rpm * RPM), 0.8, 1.35)
            )
        for rating, least in (("rated", 0.6), ("peak", 0.4)):
            names = (f"{rating}_torque", f"{rating}_current")
            if (torque := self.output_torque(names[0])) and (current := self.current(names[1])):
                ways.append((names, torque / self.ratio / current, least, 1.2))
        return sorted(ways, key=lambda way: (len(way[0]), way[2] != exact[0]))


def _likely_mistake(factor: float, ratio: float) -> str:
    mistakes = {
        ratio: "the gear's ratio",
        math.sqrt(2): "rms against peak",
        math.sqrt(3): "line against phase",
        2 / math.sqrt(3): "the DC rule Kt = 9.55 / Kv",
    }
    size = max(factor, 1 / factor)
    near = [words for known, words in mistakes.items() if abs(size / known - 1) < 0.06]
    return f", which suggests {near[0]}" if near else ""


def _torque_constant(sheet: _Sheet) -> tuple[float, tuple[str, ...]]:
    ways = sheet.torque_constants()
    if not ways:
        raise InputError("give kt, kv, ke, no_load_rpm, or a torque with its current")
    source, best, low, high = ways[0]
    for names, other, least, most in ways[1:]:
        if not min(least, 1 / high) <= other / best <= max(most, 1 / low):
            raise InputError(
                f"{sheet.quote(*source)} contradicts {sheet.quote(*names)}: they give {best:.3g} "
                f"and {other:.3g} Nm for each peak amp at the motor, a factor of "
                f"{max(best / other, other / best):.3g}{_likely_mistake(other / best, sheet.ratio)}"
            )
    return best, source


def _check_ratings(sheet: _Sheet, kt: float) -> None:
    given = sheet.figures
    for rated, peak in (("rated_torque", "peak_torque"), ("rated_current", "peak_current")):
        if given.get(rated, 0) > given.get(peak, math.inf):
            raise InputError(f"{sheet.quote(rated)} is above {sheet.quote(peak)}")
    if given.get("efficiency", 1) > 1:
        raise InputError(f"{sheet.quote('efficiency')}: must be at most 1, not a percentage")
    resistance = sheet.per_phase("resistance") or 0
    currents = {name: sheet.current(name) for name in ("rated_current", "peak_current")}
    for name in ("rated_torque", "peak_torque"):
        currents[name] = (sheet.output_torque(name) or 0) / (sheet.ratio * kt)
    for name, current in currents.items():
        if (needed := math.sqrt(3) * resistance * (current or 0)) > 1.15 * sheet.voltage:
            raise InputError(
                f"{sheet.quote(name, 'resistance')} needs {needed:.3g} V at standstill, "
                f"which contradicts {sheet.quote('voltage')}"
            )


def _check_units(sheet: _Sheet, kt: float, source: tuple[str, ...]) -> None:
    """Sheets print mH, g cm2 and mNm/A. Taken as SI, they make a motor that cannot exist."""
    resistance, inductance = sheet.per_phase("resistance"), sheet.per_phase("inductance")
    if resistance and inductance and inductance / resistance > 0.2:
        raise InputError(
            f"{sheet.quote('inductance', 'resistance')} gives a time constant of "
            f"{inductance / resistance:.3g} s. Is the inductance in henries?"
        )
    top_speed = math.sqrt(3) / 2 * sheet.voltage / kt
    if top_speed < 10 * RPM:
        raise InputError(
            f"{sheet.quote(*source, 'voltage')} lets the motor reach only "
            f"{top_speed / RPM:.2g} rpm. Is it in the right unit?"
        )
    current = sheet.current("peak_current") or sheet.current("rated_current") or 0
    rating = sheet.output_torque("peak_torque") or sheet.output_torque("rated_torque") or 0
    torque = max(kt * current, rating / sheet.ratio)
    if torque and (run_up := sheet.figures.get("rotor_inertia", 0) * top_speed / torque) > 100:
        raise InputError(
            f"with {sheet.quote('rotor_inertia')}, the motor needs {run_up:.3g} s to reach its "
            "top speed. Is it in kg m2?"
        )


class _Keys:
    def __init__(self, known: Mapping[str, Any]) -> None:
        self.known = known
        self.values: dict[str, Any] = {}
        self.estimates: dict[str, str] = {}

    def put(self, key: str, given: float | None, estimate: float = 0, rule: str = "") -> float:
        value = self.known.get(key, given)
        if value is None:
            value, self.estimates[key] = estimate, rule
        self.values[key] = value
        return float(value[0] if isinstance(value, list | tuple) else value)


def drive_keys(figures: Figures, known: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The keys with their values, and the rule behind each one that is an estimate."""
    sheet, keys = _Sheet({"ratio": known.get("gear.ratio"), **figures}), _Keys(known)
    if known.get("gear.ratio", sheet.ratio) != sheet.ratio:
        raise InputError(f"ratio = {sheet.ratio:g} contradicts gear.ratio = {known['gear.ratio']}")
    kt, source = _torque_constant(sheet)
    _check_ratings(sheet, kt)
    _check_units(sheet, kt, source)
    keys.put("supply.voltage", sheet.voltage)
    keys.put("gear.ratio", sheet.ratio)
    pairs = keys.put("motor.pole_pairs", sheet.pole_pairs(), 7, "a common count")
    flux = kt / (1.5 * pairs)
    keys.put("motor.flux_linkage", flux if len(source) == 1 else None, flux, sheet.quote(*source))
    peak_current, peak_torque, rated_torque = _put_limits(sheet, keys, kt * sheet.ratio)
    resistance = _put_motor(sheet, keys, peak_current, peak_torque)
    _put_gear(sheet, keys, peak_torque, rated_torque)
    rated_current = sheet.current("rated_current") or rated_torque / (kt * sheet.ratio)
    _put_heat(sheet, keys, 1.5 * resistance * rated_current**2)
    listed = f"From a datasheet. Estimated: {', '.join(keys.estimates) or 'nothing'}"
    return {"description": listed, **keys.values, **known}, keys.estimates


def _put_limits(sheet: _Sheet, keys: _Keys, per_amp: float) -> tuple[float, float, float]:
    peak, current = sheet.output_torque("peak_torque"), sheet.current("peak_current")
    rated, rated_current = sheet.output_torque("rated_torque"), sheet.current("rated_current")
    steady = rated or (rated_current or 0) * per_amp
    most = peak or (current or 0) * per_amp or 3 * steady
    if not most:
        raise InputError("give a rated or a peak figure for torque or current")
    rule = "what the peak current gives" if current else "three times the rating"
    peak = keys.put("limits.torque", peak, most, rule)
    needed = 1.1 * peak / per_amp / sheet.figures.get("efficiency", 1)
    current = keys.put("limits.current", current, needed, "the peak torque's, and a tenth more")
    rule = "what the rated current gives" if steady else "a third of the peak"
    return current, peak, keys.put("gear.rated_torque", rated, steady or peak / 3, rule)


def _put_motor(sheet: _Sheet, keys: _Keys, peak_current: float, peak_torque: float) -> float:
    typical = 0.25 * sheet.voltage / math.sqrt(3) / peak_current
    rule = "the peak current takes a quarter of the voltage"
    resistance = keys.put("motor.resistance", sheet.per_phase("resistance"), typical, rule)
    for key in ("motor.inductance_d", "motor.inductance_q"):
        keys.put(key, sheet.per_phase("inductance"), 1e-3 * resistance, "L / R is 1 ms")
    typical = 2e-5 * (peak_torque / sheet.ratio) ** (4 / 3)
    rule = "typical for the motor's peak torque"
    keys.put("motor.inertia", sheet.scaled("rotor_inertia"), typical, rule)
    return resistance


def _put_gear(sheet: _Sheet, keys: _Keys, peak_torque: float, rated_torque: float) -> None:
    geared = sheet.ratio > 1
    twist = 4e-3 if geared else 2e-4
    rule = f"the peak torque twists it by {twist:g} rad"
    stiffness = keys.put("gear.stiffness", sheet.scaled("stiffness"), peak_torque / twist, rule)
    keys.put("gear.damping", None, 3e-4 * stiffness, "stiffness x 0.3 ms")
    play = sheet.scaled("backlash_arcmin")
    keys.put("gear.backlash", play and math.radians(play / 60), 0, "none")
    share = 0.08 if sheet.ratio > 30 else 0.02
    rule = f"{share:.0%} of the rated torque"
    keys.put("friction.coulomb", sheet.scaled("backdrive_torque"), share * rated_torque, rule)
    efficiency = sheet.scaled("efficiency")
    loss = geared * (0.1 if sheet.ratio > 30 else 0.04)
    for key in ("friction.load_driving", "friction.load_backdriving"):
        keys.put(key, efficiency and 1 / efficiency - 1, loss, "typical for the ratio")


def _put_heat(sheet: _Sheet, keys: _Keys, rated_loss: float) -> None:
    hot_loss = 1.3 * rated_loss
    given = sheet.scaled("thermal_resistance")
    total = given or 75 / hot_loss
    whole = "thermal_resistance" if given else "what warms it by 75 K at the rating"
    for part, share, seconds in (("winding", 0.35, 30), ("housing", 0.65, 600)):
        rule = f"{share:.0%} of {whole}"
        resistance = keys.put(f"thermal.{part}_resistance", None, share * total, rule)
        rule = f"a time constant of {seconds} s"
        keys.put(f"thermal.{part}_capacity", None, seconds / resistance, rule)
