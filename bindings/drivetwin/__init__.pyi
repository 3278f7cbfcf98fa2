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
from .experiments.comparing import Comparison, compare
from .experiments.explaining import Explanation, explain
from .experiments.impedance import frequency_response, measure_stiffness
from .experiments.jobs import METRICS
from .experiments.running import score
from .experiments.stability import stability_map
from .experiments.sweeping import Sweep, Uniform, sweep
from .experiments.tasks import TASKS
from .experiments.tuning import Tuning, tune
from .log import CHANNELS, Log
from .parameters import Controller, Parameter, Trajectory
from .parts import DisturbanceObserver, FrictionCompensation, MotorEstimator
from .simulation import Simulation, load

__all__ = [
    "CHANNELS",
    "METRICS",
    "PID",
    "TASKS",
    "Admittance",
    "CartesianImpedance",
    "Chirp",
    "Command",
    "Comparison",
    "Controller",
    "DisturbanceObserver",
    "DivergenceError",
    "Drive",
    "DriveFaultWarning",
    "Dynamometer",
    "DynamometerResult",
    "Energy",
    "Explanation",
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
    "Sweep",
    "Trajectory",
    "Tuning",
    "Uniform",
    "compare",
    "explain",
    "frequency_response",
    "load",
    "measure_stiffness",
    "score",
    "stability_map",
    "sweep",
    "tune",
]
__version__: str
