"""A robot with its drives and controller, and all that can be done to it."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from . import _core
from .command import Command, Numbers
from .declared import CONTROLLERS, TRAJECTORIES
from .errors import InputError
from .log import Log, Origin, shaped
from .parameters import Controller, Parameter, Registered, Trajectory
from .pushes import Pushes
from .scenarios import Drives, load_scenario, make_scenario
from .settings import PathOrName, Settings, flatten, from_engine

if TYPE_CHECKING:
    import mujoco

OwnController: TypeAlias = Callable[[_core.Measurement], Command | Numbers]


def load(scenario: PathOrName, overrides: Settings | None = None) -> Simulation:
    """Open a bundled scenario by name, or a .toml, MJCF or URDF file, with keys that outrank it."""
    keys, own = _split_own_controller(flatten(overrides))
    simulation = Simulation._of(_core.GuardedExperiment(load_scenario(scenario, keys)))
    if own is not None:
        simulation.controller = own
    return simulation


class Simulation:
    """Starts in static equilibrium at time zero. Copies and pickles go on bit for bit."""

    __slots__ = ("__weakref__", "_bound", "_guarded", "_origin", "_pushes", "interrupted_log")

    def __init__(
        self,
        model: PathOrName | mujoco.MjModel,
        drives: Drives = "auto",
        settings: Settings | None = None,
        **options: Any,
    ) -> None:
        """`model` is an MJCF or URDF file, or a `mujoco.MjModel`, which is copied.

        `drives` is a `Drive` or a preset for all joints, "auto", or a dict that names exactly the
        joints to drive. `settings` and `options` are scenario keys, such as `stepping` and `tip`.
        """
        keys, own = _split_own_controller(flatten(settings) | _given(options))
        self._adopt(_core.GuardedExperiment(make_scenario(model, drives, keys)))
        if own is not None:
            self.controller = own

    @classmethod
    def _of(cls, guarded: _core.GuardedExperiment) -> Self:
        simulation = object.__new__(cls)
        simulation._adopt(guarded)
        return simulation

    def _adopt(self, guarded: _core.GuardedExperiment, pushes: Pushes | None = None) -> None:
        self._guarded = guarded
        self._bound = weakref.WeakValueDictionary[str, Registered]()
        self._pushes = pushes or Pushes()
        self._origin: weakref.ref[Origin] | None = None
        # The samples of the last run, if it ended in an exception.
        self.interrupted_log: Log | None = None

    # Running

    def run(
        self,
        duration: float | None = None,
        log_rate: float = 1000,
        channels: Sequence[str] | None = None,
    ) -> Log:
        """Go on for `duration` seconds, by default the scenario's, and return this call's samples.

        `log_rate` is in Hz, up to 20000; zero keeps no samples, only peaks and totals. If the run
        ends in an exception, the samples so far are its `log`, and `interrupted_log` here.
        """
        duration = self._guarded.get("duration") if duration is None else duration
        names = [channels] if isinstance(channels, str) else channels
        on_main_thread = threading.current_thread() is threading.main_thread()
        log = Log(_core.Log(), self._log_origin())
        self.interrupted_log = None
        try:
            chosen = [] if names is None else list(names) or ["time"]
            self._guarded.run(duration, log._native, log_rate, chosen, on_main_thread)
        except BaseException as error:
            if log.joint_names:
                self.interrupted_log = vars(error)["log"] = log
            raise
        return log

    def step(self, command: Command | Numbers) -> _core.Measurement:
        """Run one control period under a `Command` or joint torques, in place of the controller."""
        return self._guarded.step(command)

    def reset(self) -> None:
        """Go back to time zero. Parameters, controller and target stay as they were last set."""
        self._release_logs()
        self._guarded.reset()
        self._pushes.reset()

    def view(self, **options: Any) -> None:
        """Open the viewer on this simulation, and return when its window is closed.

        Options: `size` in pixels, `paused`, `quality`, and the `directory` in which it saves files.
        """
        from .viewing import view

        self._release_logs()
        view(self, **options)

    def _log_origin(self) -> Origin:
        origin = (self._origin and self._origin()) or Origin(self._guarded)
        self._origin = weakref.ref(origin)
        return origin

    def _release_logs(self) -> None:
        if origin := self._origin and self._origin():
            origin.freeze()
        self._origin = None

    def __del__(self) -> None:
        with contextlib.suppress(AttributeError):  # construction failed
            self._release_logs()

    # Keys

    def set(self, key: str | Settings, value: Any = None) -> None:
        """Change one dotted key now, or a dict of them together. On bad input nothing changes."""
        changes = flatten({key: value} if isinstance(key, str) else key)
        replaced = [role for role in self._bound if role in changes or f"{role}.kind" in changes]
        self._replace(replaced, lambda: self._guarded.set(changes))

    def get(self, key: str) -> Any:
        """The present value of a dotted key; None if it is left to be derived."""
        value = self._guarded.get(key)
        return int(value) if key == "seed" else from_engine(value)

    def schedule(self, time: float, settings: Settings) -> None:
        """Change keys together at a later, absolute time. They are checked now."""
        self._guarded.schedule(time, flatten(settings))

    def parameters(self, prefix: str = "") -> list[Parameter]:
        """Value, unit, range and description of each key that starts with `prefix`."""
        return self._guarded.parameters(prefix)

    def save(self, path: PathOrName) -> None:
        """Write a scenario file that repeats all that was done so far."""
        self._guarded.scenario(False).save(os.fspath(path))

    # Controller and target

    @property
    def controller(self) -> Any:
        """A built-in controller, whose attributes edit this simulation, or any callable."""
        own = self._guarded.own_controller()
        return self._bound_object("controller", CONTROLLERS) if own is None else own

    @controller.setter
    def controller(self, controller: Controller | OwnController | str) -> None:
        if isinstance(controller, Controller):
            self._bind(controller)
        elif isinstance(controller, str):
            self.set("controller", controller)
        elif callable(controller) and not isinstance(controller, type):
            self._replace(["controller"], lambda: self._guarded.set_own_controller(controller))
        else:
            raise InputError(
                f"controller = {controller!r}: must be an object such as dt.PID(), or a function"
            )

    @property
    def target(self) -> Any:
        """The joint positions to hold, or a trajectory, which starts when it is assigned."""
        if self.get("target.kind") != "hold" or "target" in self._bound:
            return self._bound_object("target", TRAJECTORIES)
        positions = self.read("target_position")
        positions.flags.writeable = False  # an edit of this copy would be lost
        return positions

    @target.setter
    def target(self, target: Trajectory | Numbers) -> None:
        if isinstance(target, Trajectory):
            self._bind(target)
        else:
            self.set("target", target)

    def _bind(self, part: Registered) -> None:
        part._remember()
        self.set(part._role, part)
        if part._simulation is not None:
            part._simulation._bound.pop(part._role, None)
        part._simulation = self
        self._bound[part._role] = part

    def _bound_object(self, role: str, classes: dict[str, type[Registered]]) -> Registered | None:
        part = self._bound.get(role)
        if part is not None and part._home() is self:
            return part
        if (kind := self.get(f"{role}.kind")) not in classes:
            return None
        part = self._bound[role] = classes[kind]()
        part._simulation = self
        part._remember()
        return part

    def _replace(self, roles: list[str], change: Callable[[], None]) -> None:
        """Make a change after which the objects bound to `roles` stand alone."""
        leaving = [part for role in roles if (part := self._bound.get(role)) is not None]
        for part in leaving:
            part._remember()
        change()
        for part in leaving:
            part._simulation = None
            del self._bound[part._role]

    # The world

    def add_surface(
        self,
        name: str,
        point: Numbers | None = None,
        normal: Numbers | None = None,
        stiffness: float | None = None,
        **settings: Any,
    ) -> None:
        """Add a compliant plane through `point`, in N/m. The other keys are `surface.NAME.*`.

        It replaces a surface of the same name; `set` edits one.
        """
        section = f"surface.{_plain_name(name)}"
        keys = {"point": point, "normal": normal, "stiffness": stiffness} | settings
        exists = self.parameters(f"{section}.")
        defaults = {p.key: p.value for p in _core.surface_declarations()} if exists else {}
        self.set(section, defaults | {"enabled": True} | _given(keys))

    def push(
        self,
        at: str | None = None,
        force: Numbers | Trajectory | None = None,
        start: float | None = None,
        duration: float | None = None,
        **settings: Any,
    ) -> str:
        """Push a site or body, in newtons in the world frame, from `start` (by default now).

        Pushes add up, but the first after a `reset()` replaces those of earlier calls.
        The other keys are `push.NAME.*`; this returns NAME.
        """
        keys = _given({"at": at, "force": force, "duration": duration} | settings)
        keys["start"] = self.time if start is None else start
        for quantity, zero in (("force", [0, 0, 0]), ("torque", 0)):
            if isinstance(keys.get(quantity), Trajectory):
                keys |= {quantity: zero, "trajectory": keys[quantity]}
        return self._pushes.add(self._guarded, keys)

    def emergency_stop(self) -> None:
        """Ramp every drive's torque to zero. It stays there until `clear_faults`."""
        self.set("emergency_stop", True)

    def clear_faults(self) -> None:
        """Let every tripped drive work again."""
        self.set("clear_faults", True)

    def calibrate(self, joint: str | None = None) -> None:
        """Start finding the encoder's zero on one joint, or on all. They must be free to move."""
        self.set("calibrate", True if joint is None else joint)

    # Reading

    @property
    def time(self) -> float:
        return self._guarded.time()

    @property
    def joint_names(self) -> list[str]:
        """The driven joints, in the order of every per-joint array."""
        return self._guarded.joint_names()

    @property
    def notes(self) -> list[str]:
        """What was done to the model, and which drives were picked."""
        return self._guarded.notes()

    def measure(self) -> _core.Measurement:
        """What a controller would be handed now."""
        return self._guarded.measure()

    def read(self, channel: str) -> np.ndarray:
        """The present value of a log channel."""
        return shaped(channel, self._guarded.read(channel))

    def sensor(self, name: str) -> np.ndarray:
        """The present reading of one of the MuJoCo model's own sensors."""
        return self._guarded.sensor(name)

    @property
    def mj_model(self) -> mujoco.MjModel:
        """A copy of the plant's MuJoCo model. Editing it changes nothing here."""
        import mujoco

        return mujoco.MjModel.from_binary_path("m.mjb", {"m.mjb": self._guarded.saved_model()})

    @property
    def mj_data(self) -> mujoco.MjData:
        """A copy of the present MuJoCo state, with its sensors computed."""
        import mujoco

        model = self.mj_model
        data = mujoco.MjData(model)
        self._guarded.copy_state_to(data._address)
        mujoco.mj_forward(model, data)
        return data

    # Copying

    def copy(self) -> Self:
        """An independent simulation in the same state. A Python controller is deep-copied."""
        if self._guarded.own_controller() is not None:
            return deepcopy(self)  # which also copes with one that refers to its simulation
        twin = self._of(self._guarded.copy())
        twin._pushes = deepcopy(self._pushes)
        return twin

    __copy__ = copy

    def __getstate__(self) -> tuple[str, bytes, Any, Pushes]:
        guarded = self._guarded
        return _core.__version__, guarded.to_bytes(), guarded.own_controller(), self._pushes

    def __setstate__(self, state: tuple[str, bytes, Any, Pushes]) -> None:
        version, saved, controller, pushes = state
        if version != _core.__version__:
            raise InputError(f"this pickle is from drivetwin {version}; scenario files travel")
        self._adopt(_core.GuardedExperiment.from_bytes(saved, controller), pushes)

    def __repr__(self) -> str:
        joints = ", ".join(self.joint_names)
        return f"<Simulation of {joints} at {self.time:g} s, under {self.controller!r}>"


def _given(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def _split_own_controller(keys: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    if not callable(keys.get("controller")):
        return keys, None
    if gains := [key for key in keys if key.startswith("controller.")]:
        raise InputError(f"{gains[0]} is for built-in controllers, and this run has your own")
    return {key: value for key, value in keys.items() if key != "controller"}, keys["controller"]


def _plain_name(name: str) -> str:
    if not name or "." in name:
        raise InputError(f"name = {name!r}: must not be empty or contain a dot")
    return name
