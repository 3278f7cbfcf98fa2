"""A digital twin of robot joints: MuJoCo arms with motors, inverters and gears at 20 kHz."""

from importlib import import_module

try:
    from ._core import __version__ as __version__
except ImportError as error:
    if "libmujoco" in str(error):
        error.add_note("drivetwin needs the release of mujoco that it was built for; reinstall it.")
    raise

# Each public name and its module, which is imported on first use. `./dev generate` copies this
# table into __init__.pyi. A module must not have the name of a function that it exports.
_PUBLIC = {
    "Command": "command",
    "Admittance": "declared",
    "CartesianImpedance": "declared",
    "Impedance": "declared",
    "PID": "declared",
    "StiffnessControl": "declared",
    "Chirp": "declared",
    "Hold": "declared",
    "Line": "declared",
    "MinimumJerk": "declared",
    "Ramp": "declared",
    "Samples": "declared",
    "Sine": "declared",
    "Step": "declared",
    "Drive": "drive",
    "Dynamometer": "dynamometer",
    "DynamometerResult": "dynamometer",
    "DivergenceError": "errors",
    "DriveFaultWarning": "errors",
    "InputError": "errors",
    "MujocoError": "errors",
    "identify_backlash": "identification.bench",
    "identify_friction": "identification.bench",
    "identify_gear": "identification.bench",
    "identify_motor": "identification.bench",
    "identify": "identification.fit",
    "Identification": "identification.result",
    "export_actuator": "plain_actuator",
    "PlainActuator": "plain_actuator",
    "sizing": "ratings",
    "Sizing": "ratings",
    "Load": "rig",
    "CHANNELS": "log",
    "Log": "log",
    "Controller": "parameters",
    "Parameter": "parameters",
    "Trajectory": "parameters",
    "DisturbanceObserver": "parts",
    "FrictionCompensation": "parts",
    "MotorEstimator": "parts",
    "Simulation": "simulation",
    "load": "simulation",
    "Comparison": "experiments.comparing",
    "compare": "experiments.comparing",
    "Explanation": "experiments.explaining",
    "explain": "experiments.explaining",
    "frequency_response": "experiments.impedance",
    "measure_stiffness": "experiments.impedance",
    "METRICS": "experiments.jobs",
    "score": "experiments.running",
    "stability_map": "experiments.stability",
    "Sweep": "experiments.sweeping",
    "Uniform": "experiments.sweeping",
    "sweep": "experiments.sweeping",
    "TASKS": "experiments.tasks",
    "Tuning": "experiments.tuning",
    "tune": "experiments.tuning",
    "Energy": "_core",
    "Measurement": "_core",
    "RobotModel": "_core",
}

__all__ = list(_PUBLIC)


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'drivetwin' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_PUBLIC[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return list(_PUBLIC)
