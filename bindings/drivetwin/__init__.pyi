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
from .identification.bench import (
    identify_backlash,
    identify_friction,
    identify_gear,
    identify_motor,
)
from .identification.fit import identify
from .identification.result import Identification
from .log import CHANNELS, Log
from .parameters import Controller, Parameter, Trajectory
from .parts import DisturbanceObserver, FrictionCompensation, MotorEstimator
from .plain_actuator import PlainActuator, export_actuator
from .ratings import Sizing, sizing
from .rig import Load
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
    "Identification",
    "Impedance",
    "InputError",
    "Line",
    "Load",
    "Log",
    "Measurement",
    "MinimumJerk",
    "MotorEstimator",
    "MujocoError",
    "Parameter",
    "PlainActuator",
    "Ramp",
    "RobotModel",
    "Samples",
    "Simulation",
    "Sine",
    "Sizing",
    "Step",
    "StiffnessControl",
    "Sweep",
    "Trajectory",
    "Tuning",
    "Uniform",
    "compare",
    "explain",
    "export_actuator",
    "frequency_response",
    "identify",
    "identify_backlash",
    "identify_friction",
    "identify_gear",
    "identify_motor",
    "load",
    "measure_stiffness",
    "score",
    "sizing",
    "stability_map",
    "sweep",
    "tune",
]
__version__: str
