"""Surfaces in N/m, for any tool, pose and friction."""

import numpy as np
import pytest

import drivetwin as dt
from engine.rigs import arm, light_arm, mesh_asset, wheel
from engine.test_coupling import differences

TOOLS = {
    "sphere": 'type="sphere" size="0.03"',
    "capsule": 'type="capsule" size="0.03 0.05" zaxis="0 1 0"',
    "box": 'type="box" size="0.03 0.03 0.03"',
    "cylinder": 'type="cylinder" size="0.03 0.05" zaxis="0 1 0"',
    "ellipsoid": 'type="ellipsoid" size="0.03 0.05 0.03"',
}


def lowest_point(sim, shape):
    x, _, z = sim.read("tip_position")
    tilt = sim.read("link_position").sum()
    return x, z - 0.03 * (abs(np.cos(tilt)) + abs(np.sin(tilt)) if shape == "box" else 1)


@pytest.mark.parametrize("stepping", ["auto", "lockstep"])
@pytest.mark.parametrize("friction", [0.0, 1.0])
@pytest.mark.parametrize("pose", [[0.3, -0.3], [0.9, -1.7]])
@pytest.mark.parametrize("shape", TOOLS)
def test_force_over_penetration_is_the_stiffness(shape, pose, friction, stepping):
    tool = f'<geom pos="0.6 0 0" {TOOLS[shape]}/>'
    sim = arm(tool=tool, settings={"start_position": pose, "stepping": stepping})
    _, height = lowest_point(sim, shape)
    sim.add_surface(
        "table", point=[0, 0, height], normal=[0, 0, 1], stiffness=75e3, friction=friction
    )
    sim.push("tip", force=[0, 0, -60])
    force = sim.run(1.0)["contact_force"][-1, 2]
    assert force > 20
    assert force / (height - lowest_point(sim, shape)[1]) == pytest.approx(75e3, rel=0.01)


@pytest.mark.parametrize(
    "surface", [{}, {"size": [0.3, 0.3, 0.05]}, {"wave_amplitude": 1e-3, "wave_length": 0.05}]
)
def test_a_mesh_presses_with_its_deepest_vertex(surface):
    directions = np.random.default_rng(1).normal(size=(400, 3))
    vertices = directions / np.linalg.norm(directions, axis=1, keepdims=True) * [0.05, 0.02, 0.03]
    sim = arm(tool='<geom pos="0.6 0 0" type="mesh" mesh="tool"/>', elements=mesh_asset(vertices))
    x, _, z = sim.read("tip_position")
    table = np.array([x, 0, z - 0.045])
    sim.add_surface("table", point=table, normal=[0, 0, 1], stiffness=75e3, friction=0, **surface)
    sim.controller = dt.Impedance(stiffness=[600, 200], damping=[60, 10])
    sim.push("tip", force=[0, 0, -100])
    force = np.linalg.norm(sim.run(2.0)["contact_force"][-1])

    forearm = sim.mj_data.site("tip")
    x, _, z = (forearm.xpos + vertices @ forearm.xmat.reshape(3, 3).T - table).T
    height = surface.get("wave_amplitude", 0) * np.sin(2 * np.pi * x / 0.05)
    assert force > 20
    assert force / (height - z).max() == pytest.approx(75e3, rel=0.02)


def pressed_on_table(**surface):
    sim = arm(settings={"start_position": [0.9, -1.7]})
    sim.controller = dt.Impedance(stiffness=0.0, damping=[60, 20])
    _, height = lowest_point(sim, "sphere")
    sim.add_surface("table", point=[0.9, 0, height], normal=[0, 0, 1], stiffness=5e4, **surface)
    sim.push("tip", force=[0, 0, -40])
    sim.run(1.0)
    return sim


def test_friction_holds_below_the_limit_and_slides_at_it():
    sim = pressed_on_table(friction=0.5)
    sim.push("tip", force=[12, 0, 0])
    sim.run(2.0)
    assert np.ptp(sim.run(2.0)["tip_position"][:, 0]) < 1e-6
    sim.push("tip", force=[18, 0, 0])
    log = sim.run(0.5)
    assert np.ptp(log["tip_position"][:, 0]) > 0.01
    assert log["contact_force"][-1, 0] == pytest.approx(
        -0.5 * log["contact_force"][-1, 2], rel=1e-6
    )


def test_the_tool_falls_off_the_edge_of_a_slab():
    sim = pressed_on_table(friction=0.0, size=[0.1, 0.1, 0.02])
    height = sim.read("tip_position")[2]
    sim.push("tip", force=[15, 0, 0])
    tip = sim.run(1.5)["tip_position"]
    assert np.abs(tip[: np.argmax(tip[:, 0] > 0.95), 2] - height).max() < 1e-3
    assert tip[-1, 2] < height - 0.05


def test_a_sphere_follows_waves_at_its_radius():
    sim = pressed_on_table(friction=0.0, wave_amplitude=0.002, wave_length=0.15)
    base = sim.get("surface.table.point")[2]
    sim.push("tip", force=[12, 0, 0])
    log = sim.run(1.6)
    along = np.linspace(0.8, 1.4, 6000)
    face = along + 1j * (base + 0.002 * np.sin(2 * np.pi * (along - 0.9) / 0.15))
    depth = 0.03 - np.abs((log["tip_position"] @ [1, 0, 1j])[:, None] - face).min(axis=1)
    assert np.ptp(log["tip_position"][:, 0]) > 0.1
    assert np.linalg.norm(log["contact_force"], axis=1) == pytest.approx(5e4 * depth, rel=0.03)


@pytest.mark.parametrize("mass", [None, 2.0])
def test_free_impact_peaks_as_the_closed_form(mass):
    # A shaft so soft that the link strikes alone: 1 kg at its radius.
    drive = dt.Drive.load("direct_500w", {"gear.stiffness": 1e-3, "gear.damping": 0}).ideal()
    sim = wheel(drive, 0.25, {"start_velocity": 1.0}, arm_length=0.5)
    sim.add_surface(
        "body",
        point=[0, 0.01, 0],
        normal=[0, -1, 0],
        stiffness=75e3,
        damping=0,
        friction=0,
        mass=mass,
    )
    reduced = 1.0 if mass is None else mass / (1 + mass)
    assert sim.run(0.05).peak("contact_force_norm") == pytest.approx(
        0.5 * np.sqrt(75e3 * reduced), rel=0.005
    )


@pytest.mark.parametrize("stepping", ["auto", "lockstep"])
@pytest.mark.parametrize("geom", ['size="0.05"', 'type="box" size="0.05 0.05 0.05"'])
def test_a_loose_object_comes_to_rest_on_a_surface(geom, stepping):
    world = f'<body pos="3 0 0.1"><freejoint/><geom {geom} mass="2"/></body>'
    sim = arm(world, settings={"stepping": stepping})
    sim.add_surface(
        "pad", point=[3, 0, 0], normal=[0, 0, 1], stiffness=1e4, damping=200, size=[1, 1, 0.1]
    )
    height = sim.run(1.0)["scene_position"][-1, 2]
    assert height == pytest.approx(0.05 - 2 * 9.81 / 1e4, abs=1e-6)


@pytest.mark.parametrize(
    "geom", ['size="0.02"', 'type="box" size="0.02 0.02 0.02"', 'type="cylinder" size="0.02 0.02"']
)
def test_a_light_object_lies_still_on_a_stiff_surface(geom):
    world = f'<body pos="3 0 0.022" euler="0.01 0 0"><freejoint/><geom {geom} mass="0.05"/></body>'
    sim = arm(world)
    sim.add_surface("pad", point=[3, 0, 0], normal=[0, 0, 1], stiffness=1e5, size=[1, 1, 0.1])
    sim.run(1.0)
    log = sim.run(0.5)
    assert log.lockstep_time == 0
    np.testing.assert_allclose(0.02 - log["scene_position"][:, 2], 0.05 * 9.81 / 1e5, rtol=0.01)


def lumpy_ball(count, seed):
    directions = np.random.default_rng(seed).normal(size=(count, 3))
    return 0.03 * directions / np.linalg.norm(directions, axis=1, keepdims=True)


CAN = [
    [0.03 * np.cos(angle), y, 0.03 * np.sin(angle)]
    for y in (-0.04, 0.04)
    for angle in np.arange(48) * np.pi / 24
]


@pytest.mark.parametrize("stiffness", [1e3, 2e4])
@pytest.mark.parametrize(
    "vertices",
    [CAN, *(lumpy_ball(count, seed) for count in (100, 1000) for seed in range(3))],
    ids=lambda vertices: str(len(vertices)),
)
def test_a_round_mesh_rolls_and_comes_to_rest(vertices, stiffness):
    asset = f'<asset><mesh name="m" vertex="{" ".join(map(str, np.ravel(vertices)))}"/></asset>'
    world = """<body name="m" pos="-1 0 -0.97" euler="0 0.5 0"><freejoint/>
      <geom type="mesh" mesh="m" mass="0.2"/></body>"""
    sim = arm(world, elements=asset)
    sim.add_surface("table", point=[0, 0, -1], normal=[0, 0, 1], stiffness=stiffness)
    sim.set("body.m.velocity", [-0.5, 0, 0])
    sim.run(5.0, log_rate=0)
    assert sim.mj_data.qpos[0] < -1.05  # it would slide 0.03 m
    assert np.linalg.norm(sim.mj_data.qvel[3:6]) < 0.03


SMALL_SLAB = {"size": [0.02, 0.02, 0.02]}
WAVES = {"wave_amplitude": 5e-4, "wave_length": 0.03}
DISC = [
    [0.04 * np.cos(angle), 0.04 * np.sin(angle), z]
    for z in (-0.02, 0)
    for angle in np.arange(32) * np.pi / 16
]


@pytest.mark.parametrize(
    ("geom", "surface"),
    [
        ('size="0.02"', {}),
        ('size="0.02"', {"size": [0.1, 0.06, 0.02]}),
        ('type="box" size="0.02 0.02 0.02"', SMALL_SLAB),
        ('type="cylinder" size="0.04 0.02"', {}),
        ('type="mesh" mesh="tool"', SMALL_SLAB),
        ('type="mesh" mesh="tool"', WAVES),
    ],
)
def test_auto_agrees_with_lockstep_as_a_light_wrist_lands_and_slides(geom, surface):
    logs = []
    for stepping in ("auto", "lockstep"):
        sim = light_arm(f'<geom pos="0 0 -0.06" {geom}/>', stepping, mesh_asset(DISC))
        sim.add_surface("table", [0.35, 0, -0.081], [0, 0, 1], 5e4, friction=0.3, **surface)
        sim.push("wrist", force=[0, 0, -20])
        sim.target = dt.Sine(amplitude=[0.15, 0, 0], frequency=0.5)
        logs.append(sim.run(0.7))
    assert logs[0].lockstep_time == 0
    assert logs[1].peak("contact_force_norm") > 20
    np.testing.assert_array_less(differences(*logs), [1e-4, 0.005, 0.02])
