"""What Python adds: start-up beside `import mujoco`, and the cost of a control period."""

import resource
import subprocess
import sys
import time

import numpy as np

import drivetwin as dt

PERIODS = 5000
REPEATS = 9


def start_up(code):
    def once():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-c", code], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(REPEATS))


def microseconds_a_period(work):
    def once():
        sim = dt.load("two_link", {"controller": "impedance"})
        start = time.thread_time()
        work(sim)
        return time.thread_time() - start

    return min(once() for _ in range(REPEATS)) / PERIODS * 1e6


def running(controller):
    def work(sim):
        sim.controller = controller
        sim.run(PERIODS / 1000)

    return work


def stepping(controller):
    def work(sim):
        m = sim.measure()
        for _ in range(PERIODS):
            m = sim.step(controller(m))

    return work


HOLD = dt.Command(position=np.array([0.3, -0.9]), stiffness=2000.0, damping=200.0)


def constant(m):
    return HOLD


def numpy_law(m):
    error = m.target_position - m.measured_position
    return 800 * error - 60 * m.measured_velocity + m.model.gravity(m.measured_position)


ours = start_up("import drivetwin as dt; dt.load('two_link')")
print(f"import and load: {ours:.3f} s of CPU; import mujoco: {start_up('import mujoco'):.3f} s")
built_in = microseconds_a_period(running("impedance"))
print(f"{'run, built-in impedance':<32}{built_in:6.2f} us a period")
for law in (constant, numpy_law):
    for name, way in (("run", running), ("step", stepping)):
        cost = microseconds_a_period(way(law))
        print(f"{f'{name}, {law.__name__}':<32}{cost:6.2f} us a period, {cost / built_in:.2f}x")
