"""Attributes that come from the C++ declarations: `drive.motor.resistance`, `pid.kp`."""

from __future__ import annotations

import functools
import reprlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from . import _core
from .errors import InputError
from .settings import Settings, flatten, from_engine

if TYPE_CHECKING:
    from .simulation import Simulation


class Parameter(NamedTuple):
    """A key's declaration, with its present value. `min` and `max` apply to numbers."""

    key: str
    value: Any
    unit: str
    type: str
    min: float
    max: float
    choices: tuple[str, ...]
    description: str


def names_under(keys: Mapping[str, object], prefix: str) -> list[str]:
    """The attributes of one section, in the order of their declaration."""
    inside = (key.removeprefix(prefix) for key in keys if key.startswith(prefix))
    return list(dict.fromkeys(key.partition(".")[0] for key in inside))


class _Attributes:
    """Sends public attributes to `_attribute` and `_assign`."""

    if not TYPE_CHECKING:  # so that type checkers accept only the attributes in the stubs

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_"):
                raise AttributeError(name)
            return self._attribute(name)

        def __setattr__(self, name: str, value: Any) -> None:
            if name.startswith("_"):
                object.__setattr__(self, name, value)
            else:
                self._assign(name, value)


class Section(_Attributes):
    """The keys under one prefix, such as `drive.motor`. Edits reach the object they came from."""

    def __init__(self, owner: Declared, prefix: str) -> None:
        self._owner = owner
        self._prefix = prefix

    def settings(self) -> dict[str, Any]:
        """Every key with its value; None where it is left to be derived."""
        keys = (key for key in self._owner.declarations() if key.startswith(self._prefix))
        return {key.removeprefix(self._prefix): self._owner.get(key) for key in keys}

    def __repr__(self) -> str:
        return ", ".join(f"{key}={value!r}" for key, value in self.settings().items())

    def __dir__(self) -> list[str]:
        return self._owner._names(self._prefix)

    def _attribute(self, name: str) -> Any:
        return self._owner._attribute(name, self._prefix)

    def _assign(self, name: str, value: Any) -> None:
        self._owner._assign(name, value, self._prefix)


class Declared(_Attributes):
    """An object whose parameters are declared in C++."""

    _native: _core.Declared

    @classmethod
    def _make_native(cls) -> _core.Declared:
        raise TypeError(f"{cls.__name__} is only a base class")

    @classmethod
    @functools.cache
    def declarations(cls) -> Mapping[str, Parameter]:
        """Each key's unit, range, description and default."""
        return {parameter.key: parameter for parameter in cls._make_native().parameters()}

    def get(self, key: str) -> Any:
        """The value of a dotted key."""
        value = self._read(key)
        return from_engine(value, self.declarations()[key].type == "integer")

    def set(self, key: str | Settings, value: Any = None) -> None:
        """Change one dotted key, or a dict of them together."""
        changes: dict[str, Any] = {}
        for name, given in ({key: value} if isinstance(key, str) else key).items():
            is_section = name not in self.declarations() and self._names(f"{name}.")
            changes[name] = self._section_values(f"{name}.", given) if is_section else given
        self._write(flatten(changes))

    def settings(self) -> dict[str, Any]:
        """Every key with its value; None where it is left to be derived."""
        return {p.key: from_engine(p.value) for p in self.parameters()}

    def parameters(self) -> list[Parameter]:
        """Each key's declaration, with its present value."""
        return self._native.parameters()

    def copy(self) -> Self:
        """An independent object with the same parameters."""
        copy = object.__new__(type(self))
        copy.__setstate__(self.__getstate__())
        return copy

    def _read(self, key: str) -> Any:
        return self._native.get(key)

    def _write(self, changes: dict[str, Any]) -> None:
        self._native = self._native.changed(changes)

    def _section_values(self, prefix: str, given: Any) -> Settings:
        """A section takes a dict, or an object with its attributes; either switches it on."""
        names = self._names(prefix)
        switch = {"enabled": True} if "enabled" in names else {}
        if switch and (given is None or isinstance(given, bool)):
            return {"enabled": bool(given)}
        if isinstance(given, Mapping):
            return {**switch, **given}
        if values := {name: getattr(given, name) for name in names if hasattr(given, name)}:
            return {**switch, **values}
        raise InputError(f"{prefix[:-1]} = {given!r}: must be a dict of {', '.join(names)}")

    def _names(self, prefix: str) -> list[str]:
        return names_under(self.declarations(), prefix)

    def _require(self, prefix: str, name: str) -> None:
        if prefix + name in self.declarations():
            return
        try:
            _core.index_of(f"{type(self).__name__} parameter", name, self._names(prefix))
        except InputError as error:
            raise AttributeError(str(error)) from None

    def _attribute(self, name: str, prefix: str = "") -> Any:
        self._require(prefix, name)
        key = prefix + name
        return self.get(key) if key in self.declarations() else Section(self, f"{key}.")

    def _assign(self, name: str, value: Any, prefix: str = "") -> None:
        self._require(prefix, name)
        self.set(prefix + name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {p.key: p.value for p in self.parameters()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._native = self._make_native().changed(state)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.__getstate__() == other.__getstate__()

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._names("")]


class Registered(Declared):
    """One of the kinds that scenario files can name. While it belongs to a simulation, its
    parameters are that simulation's, and each edit is an event there."""

    kind: ClassVar[str]
    _role: ClassVar[str]  # its key in a simulation
    _positional: ClassVar[tuple[str, ...]] = ()
    _simulation: Simulation | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        name = type(self).__name__
        if len(args) > len(self._positional):
            raise TypeError(f"{name} takes by position only: {', '.join(self._positional)}")
        values = dict(zip(self._positional, args, strict=False))
        if twice := values.keys() & kwargs.keys():
            raise TypeError(f"{name} got two values for {', '.join(twice)}")
        self._native = self._make_native()
        self.set(values | kwargs)

    def settings(self) -> dict[str, Any]:
        """Its kind, and each key that differs from the default."""
        defaults = self.declarations()
        values = super().settings().items()
        return {"kind": self.kind} | {k: v for k, v in values if v != defaults[k].value}

    def parameters(self) -> list[Parameter]:
        if not (home := self._home()):
            return super().parameters()
        prefix = f"{self._role}."
        live = (p._replace(key=p.key.removeprefix(prefix)) for p in home.parameters(prefix))
        return [p for p in live if p.key != "kind"]

    def _home(self) -> Simulation | None:
        """Its simulation, unless an event or the viewer has put another kind there."""
        if self._simulation and self._simulation.get(f"{self._role}.kind") != self.kind:
            self._simulation = None
        return self._simulation

    def _read(self, key: str) -> Any:
        home = self._home()
        return home._guarded.get(f"{self._role}.{key}") if home else super()._read(key)

    def _write(self, changes: dict[str, Any]) -> None:
        changed = self._native.changed(changes)
        if home := self._home():
            home._guarded.set(flatten(changes, f"{self._role}."))
        self._native = changed

    def _remember(self) -> None:
        """Take a copy of the simulation's values, for when it has left."""
        self.__setstate__(self.__getstate__())

    def __repr__(self) -> str:
        values = (f"{k}={reprlib.repr(v)}" for k, v in self.settings().items() if k != "kind")
        return f"{type(self).__name__}({', '.join(values)})"


class Controller(Registered):
    """A built-in controller. A user's own is any callable, and needs no base class."""

    _role = "controller"

    def settings(self) -> dict[str, Any]:
        """Its kind, each key that differs from the default, and the switches of their parts."""
        changed = super().settings()
        return changed | {switch: self.get(switch) for switch in self._switches(changed)}

    def _write(self, changes: dict[str, Any]) -> None:
        """A key of a part switches that part on, as it does in a simulation."""
        super()._write(dict.fromkeys(self._switches(changes), True) | changes)

    def _switches(self, keys: Iterable[str]) -> list[str]:
        named = (f"{key.rpartition('.')[0]}.enabled" for key in keys)
        return [switch for switch in named if switch in self.declarations()]

    @classmethod
    def _make_native(cls) -> _core.Declared:
        return _core.make_controller(cls.kind)


class Trajectory(Registered):
    """A function of time, for `Simulation.target` or the force of a push."""

    _role = "target"

    @classmethod
    def _make_native(cls) -> _core.Declared:
        return _core.make_trajectory(cls.kind)
