"""`auto` against `lockstep`, and both against a finer integration."""

import numpy as np
import pytest
from scipy import linalg

import drivetwin as dt
from engine.rigs import PRESETS, WALL, arm, rms, wheel

WALL_GEOM = '<geom type="plane" size="1 1 1" pos="1.35 0 0" zaxis="-1 0 0" solref="0.002 1"/>'
BALL = """<geom type="plane" size="3 3 1" pos="0 0 -2"/>
  <body name="ball" pos="1.0 0 0.4"><freejoint/><geom size="0.05" mass="0.5"/></body>"""
FOREARM = '<geom type="capsule" fromto="0 0 0 0.6 0 0" size="0.03"/>'


def free_motion(stepping):
    sim = arm(settings={"stepping": stepping})
    sim.target = dt.Sine(amplitude=[0.25, 0.35], frequency=0.8)
    sim.push("tip", force=dt.Sine(amplitude=[10, 0, 20], frequency=3), start=0.30015, duration=1)
    return sim


def into_surface(stepping):
    sim = arm(settings={"stepping": stepping, "target": [0.1, -0.3]})
    sim.add_surface("wall", **WALL)
    return sim


def along_waves(stepping):
    sim = into_surface(stepping)
    sim.set({"surface.wall.wave_amplitude": 0.002, "surface.wall.point": [1.29, 0, 0]})
    sim.target = dt.Sine(amplitude=[0.1, 0.05], frequency=0.5)
    return sim


def into_geom(stepping):
    return arm(WALL_GEOM, settings={"stepping": stepping, "target": [0.1, -0.3]})


def into_limit(stepping):
    return arm(limit='range="0.1 1"', settings={"stepping": stepping, "target": [-0.1, -0.9]})


def hit_by_ball(stepping):
    return arm(BALL, FOREARM, settings={"stepping": stepping})


def on_table(tool, option="", contact="", height=-0.135):
    """Pressed on one of the model's own geoms, and rocked with less than it takes to slide."""

    def case(stepping):
        table = f'<geom type="plane" size="2 2 1" pos="0 0 {height}" priority="1" {contact}/>'
        geom = f'<geom pos="0.6 0 0" {tool}/>'
        sim = arm(table, geom, option=option, settings={"stepping": stepping})
        sim.push("tip", force=[0, 0, -60])
        sim.push("tip", force=dt.Sine(amplitude=[4, 0, 20], frequency=1))
        return sim

    case.__name__ = f"{tool} {option} {contact}"
    return case


CASES = [free_motion, into_surface, along_waves, into_geom, into_limit, hit_by_ball]
CASES += [
    on_table('size="0.03"'),
    on_table('size="0.03"', contact='condim="1" solimp="0.5 0.99 0.002 0.3 3" margin="0.003"'),
    on_table('size="0.03"', 'cone="elliptic" impratio="10"', 'friction="0.4" solref="-2e4 -200"'),
    on_table('type="capsule" size="0.03 0.05" zaxis="0 1 0"', contact='friction="0.3"'),
    on_table('type="box" size="0.03 0.03 0.03"', 'cone="elliptic"', 'friction="0.3"', -0.147),
    on_table('type="box" size="0.03 0.03 0.03"', 'impratio="3"', 'friction="0.3"', -0.147),
]


def both_steppings(case):
    logs = []
    for stepping in ("auto", "lockstep"):
        sim = case(stepping)
        sim.controller = dt.Impedance(stiffness=[600, 200], damping=[60, 10])
        logs.append(sim.run(2.0))
    return logs


def differences(auto, lockstep):
    """In position (rad), and relative ones in rms gear torque and in peak contact force."""
    torque = rms(auto["gear_torque"] - lockstep["gear_torque"]) / rms(lockstep["gear_torque"])
    peaks = auto.peak("contact_force_norm"), lockstep.peak("contact_force_norm")
    position = np.abs(auto["link_position"] - lockstep["link_position"]).max()
    return position, torque.max(), abs(peaks[0] - peaks[1]) / max(peaks[1], 1e-9)


@pytest.mark.parametrize("case", CASES)
def test_auto_agrees_with_lockstep(case):
    auto, lockstep = both_steppings(case)
    assert auto.lockstep_time < 0.5
    assert lockstep.lockstep_time == 2.0
    assert (lockstep.peak("contact_force_norm") > 10) == (case not in (free_motion, into_limit))
    np.testing.assert_array_less(differences(auto, lockstep), [1e-4, 0.005, 0.02])


def test_generating_at_the_voltage_limit_does_not_chatter():
    sim = free_motion("auto")
    sim.controller = dt.Impedance(stiffness=[600, 200], damping=[60, 10])
    log = sim.run(1.0, log_rate=20000)
    generating = log.active("voltage_limit") & (log["current_q"] * log["rotor_velocity"] < 0)
    assert generating[:, 0].sum() > 1000
    assert np.abs(np.diff(log["current_d"][:, 0])[generating[1:, 0]]).max() < 0.05


def test_surfaces_and_resting_objects_need_no_lockstep():
    resting = BALL.replace("1.0 0 0.4", "2.5 0 -1.95")
    sim = arm(resting, settings={"target": [0.1, -0.3]})
    sim.add_surface("wall", **WALL, size=[1, 1, 0.1])
    log = sim.run(1.0)
    assert log["contact_force"][-1, 0] < -10
    assert log.lockstep_time == 0


LIGHT, LENGTH, GAP, SURFACE = 1e-5, 0.05, 1e-3, 2e4


def fine_integration(drive, torque, wall):
    """Rotor and link in steps of 1 us, each exact for the springs that act at its start.
    The motor's torque is the simulation's: this checks the mechanics alone."""
    ratio, damping, step = drive.gear.ratio, drive.gear.damping, 1e-6
    rotor = (drive.motor.inertia + drive.gear.input_inertia) * ratio**2
    stiffness, viscous = drive.gear.stiffness, drive.link.damping

    def transition(touching):
        k, b = (SURFACE * LENGTH**2 * touching * factor for factor in (1, 1e-3))
        system = np.zeros((6, 6))  # rotor, link, their speeds, the torque, one
        system[0, 2] = system[1, 3] = 1
        system[2] = np.array([-stiffness, stiffness, -damping, damping, 1, 0]) / rotor
        system[3] = (
            np.array(
                [stiffness, -stiffness - k, damping, -damping - b - viscous, 0, k * GAP / LENGTH]
            )
            / LIGHT
        )
        return linalg.expm(system * step)

    steps = [transition(False), transition(True)]
    whole_ticks = [np.linalg.matrix_power(matrix, 50) for matrix in steps]
    state, positions = np.array([0, 0, 0, 0, 0, 1.0]), []
    touches = lambda state: int(wall and state[1] > GAP / LENGTH)  # noqa: E731
    for mean in (np.concatenate([[0], torque[:-1]]) + torque) / 2:
        state[4] = mean * ratio
        ahead = whole_ticks[touches(state)] @ state
        if touches(ahead) == touches(state):
            state = ahead
        else:
            for _ in range(50):
                state = steps[touches(state)] @ state
        positions.append(state[1])
    return np.array(positions)


def light_link_errors(preset, wall, stepping):
    """In position (rad), and the relative one in steady force."""
    drive = dt.Drive.load(preset).ideal()
    drive.gear.stiffness = float(np.max(drive.gear.stiffness))
    sim = wheel(drive, LIGHT, {"stepping": stepping}, LENGTH)
    if wall:
        sim.add_surface(
            "wall", point=[0, GAP + 0.005, 0], normal=[0, -1, 0], stiffness=SURFACE, friction=0
        )
    rotor = (drive.motor.inertia + drive.gear.input_inertia) * drive.gear.ratio**2
    sim.controller = dt.Impedance(stiffness=1600 * rotor, damping=80 * rotor)
    sim.target = dt.MinimumJerk(waypoints=[[0.04]], times=[0.1])
    log = sim.run(0.4, log_rate=20000)

    expected = fine_integration(drive, log["motor_torque"][:, 0], wall)
    force = SURFACE * max(LENGTH * expected[-1] - GAP, 0) * wall
    assert (force > 0.3) == wall
    position = np.abs(log["link_position"][:, 0] - expected).max()
    return position, abs(log["contact_force"][-1, 1] + force) / max(force, 1e-9)


@pytest.mark.parametrize("stepping", ["auto", "lockstep"])
@pytest.mark.parametrize("wall", [False, True])
@pytest.mark.parametrize("preset", PRESETS)
def test_light_link_agrees_with_a_fine_integration(preset, wall, stepping):
    np.testing.assert_array_less(light_link_errors(preset, wall, stepping), [1e-4, 0.02])


@pytest.mark.parametrize("stepping", ["auto", "lockstep"])
@pytest.mark.parametrize("preset", PRESETS)
def test_light_link_is_stable_with_every_effect_on_a_hard_surface(preset, stepping):
    sim = wheel(preset, LIGHT, {"stepping": stepping, "target": [0.04]}, LENGTH)
    sim.add_surface("wall", point=[0, GAP + 0.005, 0], normal=[0, -1, 0], stiffness=1e7)
    log = sim.run(1.5)
    depth = LENGTH * np.sin(log["link_position"][-100:, 0]) - GAP
    assert -log["contact_force"][-100:, 1].mean() == pytest.approx(1e7 * depth.mean(), rel=0.02)
    assert depth.min() > 0
    assert np.abs(log["link_velocity"][-100:]).max() < 0.05
