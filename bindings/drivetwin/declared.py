"""A class for each kind in the C++ registry. Their attributes are listed in declared.pyi."""

import inspect
from typing import Any

from . import _core
from .parameters import Controller, Declared, Registered, Trajectory, names_under

# Class names and positional arguments. Other kinds are named after their kind, and take their
# plain keys by position in the order of declaration, with `start` last.
_SIGNATURES = {
    "pid": ("PID", "kp ki kd"),
    "impedance": ("Impedance", "stiffness damping inertia_feedforward gravity"),
    "stiffness": ("StiffnessControl", "mode"),
    "admittance": ("Admittance", "mass damping stiffness force force_source"),
    "cartesian": ("CartesianImpedance", "stiffness damping force"),
}


class DriveParameters(Declared):
    """The base of `Drive` that carries its sections for type checkers."""


def _signature(cls: type[Registered]) -> inspect.Signature:
    declared = cls.declarations()

    def argument(name: str, kind: Any) -> inspect.Parameter:
        default = declared[name].value if name in declared else ...
        return inspect.Parameter(name, kind, default=default)

    others = [name for name in names_under(declared, "") if name not in cls._positional]
    return inspect.Signature(
        [argument(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in cls._positional]
        + [argument(name, inspect.Parameter.KEYWORD_ONLY) for name in others]
    )


def _make_class(base: type[Registered], kind: str) -> type[Registered]:
    name, positional = _SIGNATURES.get(kind, (kind.title().replace("_", ""), ""))
    cls: type[Registered] = type(name, (base,), {"kind": kind, "__module__": __name__})
    plain = sorted((key for key in cls.declarations() if "." not in key), key="start".__eq__)
    cls._positional = tuple(positional.split() or plain)
    cls.__signature__ = _signature(cls)  # type: ignore[attr-defined]
    cls.__doc__ = f"The {base.__name__.lower()} `{kind}`.\n\n" + "\n".join(
        f"{p.key}: {p.description}{f' [{p.unit}]' if p.unit else ''}"
        for p in cls.declarations().values()
    )
    globals()[name] = cls
    return cls


CONTROLLERS = {kind: _make_class(Controller, kind) for kind in _core.controller_kinds()}
TRAJECTORIES = {kind: _make_class(Trajectory, kind) for kind in _core.trajectory_kinds()}
