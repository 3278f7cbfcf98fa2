"""What a controller sends to the drives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

Numbers: TypeAlias = float | Sequence[float] | np.ndarray


@dataclass(slots=True)
class Command:
    """Each field is one number for all joints, one for each joint, or None for unset.

    At every tick, a drive computes from its own encoder
    `torque + stiffness * (position - measured) + damping * (velocity - measured velocity)`.
    In `current_d`, `voltage` and `voltage_d`, a single joint's entry may be None too.
    """

    position: Numbers | None = None  # rad
    velocity: Numbers | None = None  # rad/s
    stiffness: Numbers | None = None  # Nm/rad
    damping: Numbers | None = None  # Nms/rad
    torque: Numbers | None = None  # Nm
    current_d: Numbers | Sequence[float | None] | None = None  # A, in place of the firmware's
    voltage: Numbers | Sequence[float | None] | None = None  # V on the q axis, bypassing the law
    voltage_d: Numbers | Sequence[float | None] | None = None  # V, with `voltage`
