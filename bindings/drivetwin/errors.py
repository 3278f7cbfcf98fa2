"""What drivetwin raises and warns of."""

from ._core import DivergenceError, InputError, MujocoError

__all__ = ["DivergenceError", "DriveFaultWarning", "InputError", "MujocoError"]


class DriveFaultWarning(UserWarning):
    """A drive's protection has tripped, so the joint no longer follows its commands."""
