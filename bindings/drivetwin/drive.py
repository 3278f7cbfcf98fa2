"""The parameters of one joint's actuator."""

import os
import textwrap
from typing import Self, Unpack

from . import _core
from .datasheet import Figures, drive_keys
from .declared import DriveParameters
from .settings import PathOrName, Settings, flatten


class Drive(DriveParameters):
    """Motor, gear, inverter, sensors and firmware. A simulation takes a copy of it.

    Each value is checked when it is set. Whether the values fit together is checked when the
    drive is used, so that related ones can be changed one by one.
    """

    _native: _core.Drive
    _estimates: dict[str, str]

    def __init__(self, settings: Settings | None = None) -> None:
        """A generic small drive with `settings` applied. Most start from `Drive.load`."""
        self._native = self._make_native()
        self.set(settings or {})

    @classmethod
    def load(cls, preset: PathOrName, overrides: Settings | None = None) -> Self:
        """Read a bundled preset or a .toml file, with dotted keys that outrank it."""
        return cls._from_native(_core.load_drive(os.fspath(preset), flatten(overrides)))

    @classmethod
    def from_datasheet(cls, settings: Settings | None = None, **figures: Unpack[Figures]) -> Self:
        """Build a drive from figures as makers print them; `Figures` lists them.

        `settings` are drive keys whose values are known. `estimates` lists what was not.
        """
        drive = cls()
        values, drive._estimates = drive_keys(figures, flatten(settings))
        drive.set(values)
        drive._native.validate()
        return drive

    @property
    def estimates(self) -> dict[str, str]:
        """The keys that `from_datasheet` had to estimate, each with its rule."""
        return dict(vars(self).get("_estimates", {}))

    def save(self, path: PathOrName) -> None:
        """Write a .toml file that `Drive.load` reads."""
        self._native.validate()
        self._native.save(os.fspath(path))

    def ideal(self) -> Self:
        """A copy without imperfections. Electrical dynamics, limits and the gear's spring stay."""
        return self._from_native(self._native.ideal())

    @property
    def torque_constant(self) -> float:
        """At the motor shaft, for phase-peak current. Nm/A"""
        return self._native.torque_constant

    @property
    def reflected_inertia(self) -> float:
        """Rotor and gear input, as the joint feels them. kg m2"""
        return self._native.reflected_inertia

    @classmethod
    def _make_native(cls) -> _core.Drive:
        return _core.Drive()

    @classmethod
    def _from_native(cls, native: _core.Drive) -> Self:
        drive = object.__new__(cls)
        drive._native = native
        return drive

    def __repr__(self) -> str:
        title = f"{textwrap.shorten(self.description, 90)}; " if self.description else ""
        return (
            f"<Drive: {title}ratio {self.gear.ratio:g}, Kt {self.torque_constant:.3g} Nm/A, up to "
            f"{self.limits.torque:.4g} Nm and {self.limits.current:.4g} A "
            f"on {self.supply.voltage:g} V>"
        )
