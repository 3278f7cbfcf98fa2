# Written by ./dev generate from the declarations. Do not edit.

from ._core import Energy, Measurement, RobotModel
from .command import Command
from .declared import (
    PID,
    Admittance,
    CartesianImpedance,
    Chirp,
    Hold,
    Impedance,
    Line,
    MinimumJerk,
    Ramp,
    Samples,
    Sine,
    Step,
    StiffnessControl,
)
from .drive import Drive
from .dynamometer import Dynamometer, DynamometerResult
from .errors import DivergenceError, DriveFaultWarning, InputError, MujocoError
from .log import CHANNELS, Log
from .parameters import Controller, Parameter, Trajectory
from .parts import DisturbanceObserver, FrictionCompensation, MotorEstimator
from .simulation import Simulation, load

__all__ = [
    "CHANNELS",
    "PID",
    "Admittance",
    "CartesianImpedance",
    "Chirp",
    "Command",
    "Controller",
    "DisturbanceObserver",
    "DivergenceError",
    "Drive",
    "DriveFaultWarning",
    "Dynamometer",
    "DynamometerResult",
    "Energy",
    "FrictionCompensation",
    "Hold",
    "Impedance",
    "InputError",
    "Line",
    "Log",
    "Measurement",
    "MinimumJerk",
    "MotorEstimator",
    "MujocoError",
    "Parameter",
    "Ramp",
    "RobotModel",
    "Samples",
    "Simulation",
    "Sine",
    "Step",
    "StiffnessControl",
    "Trajectory",
    "load",
]
__version__: str
