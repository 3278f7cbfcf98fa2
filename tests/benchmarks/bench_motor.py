"""One motor at 20 kHz, beside the Python motor simulators.

The peers get given voltages, at a held speed, as in the validation. The twin does more: it runs
the whole drive with its default effects, a controller, a load and the default log.
"""

import sys
from pathlib import Path

from baseline import seconds

sys.path.insert(0, str(Path(__file__).parents[1]))
import drivetwin as dt
from drive import peers

case = peers.Case("direct_500w", 200, 0.05)
duration = case.time[-1]
costs = {
    name: min(seconds(lambda simulate=simulate: simulate(case)) for _ in range(2)) / duration
    for name, simulate in peers.PEERS.items()
}
sim = dt.load("stiffness_rig", {"controller": "impedance", "control_rate": 1000})
sim.target = dt.Ramp(velocity=20.0)
twin = min(seconds(lambda: sim.run(2.0)) for _ in range(5)) / 2.0
print(f"one motor: twin {1 / twin:.0f}x real time", end="")
for name, cost in costs.items():
    print(f"; {name} {1 / cost:.2f}x, ratio {cost / twin:.0f}", end="")
print()
