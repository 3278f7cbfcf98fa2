"""A virtual test bench for one drive."""

from .dynamometer import Dynamometer
from .results import DynamometerResult

__all__ = ["Dynamometer", "DynamometerResult"]
