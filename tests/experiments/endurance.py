"""A simulated day of repeated contact. It takes minutes, so .ci/run calls it, not pytest.

Usage: endurance.py [HOURS]
"""

import resource
import sys

import numpy as np

import drivetwin as dt

hours = int(sys.argv[1]) if len(sys.argv) > 1 else 24
arm = dt.load("two_link", {"controller": "impedance", "controller.stiffness": [800, 400]})
arm.add_surface("table", point=[0, 0, -0.3], normal=[0, 0, 1], stiffness=5e4)
arm.target = dt.Sine(amplitude=[0.18, 0], frequency=0.25)

memory, residual, supply = [], 0.0, 0.0
for hour in range(hours):
    log = arm.run(3600, log_rate=0)
    assert log.peak("contact_force_norm") > 10, "no contact"
    assert log.saturated_time < 36, log.summary()
    assert arm.time == 3600 * (hour + 1), "the clock drifts"
    residual += log.energy.residual
    supply += log.energy.supply
    memory.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
assert memory[-1] - memory[0] < 1024, f"memory grew: {memory} kB"
assert abs(residual) < 1e-3 * supply
assert np.abs(arm.read("measured_position") - arm.read("link_position")).max() < 2e-3

# A day at full speed turns a rotor a few million times. Start there, and check that the twist
# under a known load is still exact.
far = 2 * np.pi * 1e5
settings = {"drive.*.ideal": True, "controller": "impedance", "start_position": [far, -far]}
twist = dt.load("two_link", settings).run(1.0)["gear_twist"][-1, 0]
assert abs(twist / (29 / 67e3 + (73.3788 - 29) / 110e3) - 1) < 1e-5
print(f"{hours} h of contact: energy residual {residual / supply:.1e} of the supply, memory flat")
