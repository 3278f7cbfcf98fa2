"""The twin beside plain MuJoCo, on one core, with default effects and logging.

Usage: bench_twin.py [WORD], where WORD picks cases by name. Each figure is the best of a few
turns, in which twin and peers alternate. `gap` is the largest difference in joint position between
`auto` and `lockstep` over the case's first seconds, on ideal drives.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from baseline import dcmotor_baseline, rigid_peer, seconds

import drivetwin as dt
from robots import BUNDLED, PUBLIC, write_chains

TURNS = 5
SWING = {"target.kind": "sine", "target.amplitude": 0.2, "target.frequency": 0.5}
CONTROLLERS = ["pid", "impedance", "stiffness", "admittance", "cartesian"]
PUBLIC_ARMS = {
    "7 joints, iiwa 14": "kuka_iiwa_14/scene.xml",
    "7 joints, xArm7": "ufactory_xarm7/xarm7_nohand.xml",
    "7 joints, xArm7 with gripper": "ufactory_xarm7/scene.xml",
    "6 joints, SO-ARM100": "trs_so_arm100/scene.xml",
}
HEADER = """\
                                          x real time      x baseline  x rigid      gap  baseline
case                                   twin  baseline    twin   floor    1 kHz      rad  contacts"""


def run(sim, duration):
    sim.run(duration)


def python_law(m):
    error = m.target_position - m.measured_position
    return 800 * error - 60 * m.measured_velocity + m.model.gravity(m.measured_position)


def run_python_controller(sim, duration):
    sim.controller = python_law
    sim.run(duration)


def run_steps(sim, duration):
    m = sim.measure()
    for _ in range(round(duration * 1000)):
        m = sim.step(python_law(m))


def pressing(model_file):
    """Settings under which the tip presses on a slab just below it."""
    point = dt.load(model_file).read("tip_position") - [0, 0, 0.001]
    slab = {"point": point, "normal": [0, 0, 1], "size": [0.15, 0.15, 0.02], "stiffness": 2e4}
    return {"surface.slab": slab, "controller": "cartesian", "controller.force": [0, 0, -40]}


def report(name, scenario, settings, goal, duration=2.0, lead_in=0.0, way=run):
    if len(sys.argv) > 1 and sys.argv[1] not in name:
        return
    start = dt.load(scenario, settings)
    start.run(lead_in, log_rate=0)
    model_file = BUNDLED / start.get("model")
    peers = dcmotor_baseline(start, model_file), rigid_peer(start, model_file)
    costs = []
    for _ in range(TURNS):
        sim = start.copy()
        twin = seconds(lambda sim=sim: way(sim, duration)) / duration
        costs.append([twin, peers[0].cost(duration / 10), peers[1].cost(duration)])
    twin, baseline, rigid = np.min(costs, axis=0)
    positions = [
        dt.load(scenario, settings | {"drive.*.ideal": True, "stepping": stepping}).run(
            lead_in + min(duration, 2)
        )["link_position"]
        for stepping in ("auto", "lockstep")
    ]
    print(
        f"{name:34}{1 / twin:9.1f}{1 / baseline:10.2f}{baseline / twin:8.1f}{goal:>8}"
        f"{rigid / twin:9.2f}{np.abs(positions[0] - positions[1]).max():9.0e}"
        f"{peers[0].data.ncon:10}",
        flush=True,
    )


def main(folder):
    print(HEADER)
    for kind in CONTROLLERS:
        report(f"two_link, {kind}", "two_link", SWING | {"controller": kind}, 10)
    report("two_link, as shipped, 100 s", "two_link", {}, 10, duration=100.0)
    report("press, in contact", "press", {}, 5, duration=1.0, lead_in=2.0)
    report("wipe, in contact", "wipe", {}, 5, duration=1.0, lead_in=2.0)
    report("playground, arm free", "playground", SWING | {"target.amplitude": 0.03}, 5, lead_in=1.0)
    arms = {"7 joints, capsules": write_chains(folder / "seven.xml", 1, 7)}
    arms |= {name: PUBLIC / file for name, file in PUBLIC_ARMS.items() if PUBLIC.exists()}
    for name, file in arms.items():
        report(name, file, SWING, 10)
    if xarm := arms.get("7 joints, xArm7"):
        report("xArm7, its mesh in contact", xarm, pressing(xarm), 5, duration=1.0, lead_in=1.0)
    report("60 joints, ten arms", write_chains(folder / "ten.xml", 10, 6), SWING, 10, duration=0.3)
    report(
        "60 joints, one chain",
        write_chains(folder / "long.xml", 1, 60),
        SWING | {"target.amplitude": 0.01},
        10,
        duration=0.1,
    )

    lockstep = {"stepping": "lockstep"}
    report("lockstep, two_link", "two_link", SWING | lockstep, 0.8, duration=0.5)
    report("lockstep, press", "press", lockstep, 0.8, duration=0.5, lead_in=2.0)
    report("lockstep, playground", "playground", lockstep, 0.8, duration=0.3, lead_in=1.0)
    report("lockstep, 7 joints", arms["7 joints, capsules"], SWING | lockstep, 0.8, duration=0.3)
    report("Python controller, two_link", "two_link", SWING, 2, way=run_python_controller)
    report("Python loop of steps, two_link", "two_link", SWING, 2, way=run_steps)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
