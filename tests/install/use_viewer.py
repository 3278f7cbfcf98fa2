"""The viewer must draw and run in a process that has MuJoCo's own GLFW context."""

import mujoco

import drivetwin as dt


def leave_soon(m):
    if m.time > 0.3:
        raise KeyboardInterrupt
    return m.model.gravity(m.measured_position)


sim = dt.load("two_link")
sim.controller = leave_soon
with mujoco.Renderer(sim.mj_model) as renderer:
    try:
        sim.view()
    except KeyboardInterrupt:
        print(f"The viewer ran for {sim.time:g} s")
    assert sim.time >= 0.3
    renderer.update_scene(sim.mj_data)
    assert renderer.render().any()
