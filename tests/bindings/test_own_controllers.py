import gc
import pickle
import threading
import weakref

import mujoco
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import drivetwin as dt


def hold(m):
    error = m.target_position - m.measured_position
    return 800 * error - 60 * m.measured_velocity + m.model.gravity(m.measured_position)


class Integrating:
    def reset(self, m):
        self.sum = np.zeros(2)

    def __call__(self, m):
        self.sum += m.period * (m.target_position - m.measured_position)
        return hold(m) + 2000 * self.sum


def test_a_callable_and_a_step_loop_give_the_same_run(sim):
    sim.target = [0.35, -0.8]
    stepped = sim.copy()
    sim.controller = hold
    assert sim.controller is hold
    sim.run(0.2)
    m = stepped.measure()
    for _ in range(200):
        m = stepped.step(hold(m))
    assert m.time == sim.time
    assert_array_equal(stepped.read("link_position"), sim.read("link_position"))


def test_a_command_takes_scalars_and_values_by_joint(sim):
    sim.controller = lambda m: dt.Command(
        position=(0.3, -0.8),
        stiffness=5000,
        damping=[300, 100.0],
        torque=m.model.gravity(m.measured_position).astype(np.float32),
        current_d=[None, -1],
    )
    log = sim.run(1.5)
    assert_allclose(log["link_position"][-1], [0.3, -0.8], atol=0.01)
    assert_allclose(log["current_d"][-100:].mean(axis=0), [0, -1], atol=0.2)


def test_the_believed_model_agrees_with_mujoco(sim):
    model, data = sim.mj_model, sim.mj_data
    data.qpos[:], data.qvel[:] = position, velocity = [0.7, 0.4], [1.0, -2.0]
    mujoco.mj_forward(model, data)
    jacobian, inertia = np.empty((3, 2)), np.empty((2, 2))
    mujoco.mj_jacSite(model, data, jacobian, None, model.site("tip").id)
    mujoco.mj_fullM(model, data, inertia)
    belief = sim.measure().model
    assert_allclose(belief.site_position(position), data.site("tip").xpos, atol=1e-12)
    assert_allclose(belief.jacobian(position, "tip"), jacobian, atol=1e-12)
    assert_allclose(belief.bias(position, velocity), data.qfrc_bias)
    assert_allclose(belief.inertia(position) - np.diag(belief.rotor_inertia), inertia, rtol=5e-3)
    with pytest.raises(dt.InputError, match="position"):
        belief.gravity([1, 2, 3])


def test_the_believed_model_follows_an_edit(sim):
    light = sim.measure().model
    sim.set("gravity", [0, 0, -2 * 9.81])
    assert_allclose(sim.measure().model.gravity([0, 0]), 2 * light.gravity([0, 0]))


def test_measurements_are_safe_to_keep_and_to_edit():
    kept = []

    def keep(m):
        kept.append(m)
        m.measured_position[:] = 99
        return hold(m)

    sim = dt.load("two_link")
    sim.controller = keep
    sim.run(0.01)
    del sim
    gc.collect()
    assert_allclose([m.time for m in kept], np.arange(10) / 1000)
    assert_allclose(kept[0].measured_position, [0.3, -0.9], atol=1e-3)
    assert_allclose(kept[0].model.gravity([0, 0]), kept[-1].model.gravity([0, 0]))


@pytest.mark.parametrize("duplicate", [dt.Simulation.copy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_controller_with_state_is_duplicated_even_if_it_knows_its_simulation(sim, duplicate):
    sim.controller = Integrating()
    sim.controller.simulation = sim
    sim.target = [0.35, -0.8]
    sim.run(0.05)
    twin = duplicate(sim)
    assert twin.controller.simulation is twin
    assert_array_equal(twin.run(0.05)["current_q"], sim.run(0.05)["current_q"])


def test_a_controller_that_cannot_be_copied_survives_edits_and_resets(sim):
    sim.controller = law = Integrating()
    law.lock = threading.Lock()
    sim.schedule(0.02, {"payload": 1})
    first = sim.run(0.05)
    sim.reset()
    assert sim.controller is law
    assert_array_equal(sim.run(0.05)["current_q"], first["current_q"])


def test_a_controller_that_knows_its_simulation_does_not_leak():
    sim = dt.load("two_link")
    sim.controller = Integrating()
    sim.controller.simulation = sim
    alive = weakref.ref(sim.controller)
    del sim
    gc.collect()
    assert alive() is None


def test_an_exception_arrives_with_the_log_so_far_and_the_run_can_go_on(sim):
    sim.controller = lambda m: hold(m) if m.time < 0.02 else 1 / 0
    with pytest.raises(ZeroDivisionError) as caught:
        sim.run(1)
    assert len(caught.value.log) == len(sim.interrupted_log) == 20
    sim.controller = hold
    assert sim.run(0.01)["time"][0] == 0.021


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (None, "None"),
        ("12", "'12'"),
        ([1.0], "2 in a flat"),
        (np.zeros(3), "2 in a flat"),
        (np.zeros((2, 1)), "2 in a flat"),
        ([0.0, np.nan], "finite"),
        (np.inf, "finite"),
        ([1j, 0], "torque"),
        (dt.Command(voltage=np.nan), "voltage"),
        (dt.Command(position=[1, 2, 3]), "position"),
        (dt.Command(stiffness=100), "needs a position"),
    ],
)
def test_a_bad_result_is_named(sim, result, cause):
    with pytest.raises(dt.InputError, match=cause):
        sim.step(result)
    sim.controller = lambda m: result
    with pytest.raises(dt.InputError, match=f"(?s)at 0 s.*{cause}"):
        sim.run(1)
    assert sim.time == 0


@pytest.mark.parametrize(
    "meddle",
    [
        lambda sim: sim.run(1),
        lambda sim: sim.step(0.0),
        lambda sim: sim.set("payload", 1),
        lambda sim: setattr(sim, "controller", hold),
        dt.Simulation.reset,
        dt.Simulation.copy,
    ],
)
def test_a_controller_cannot_use_its_own_simulation(sim, meddle):
    sim.controller = lambda m: meddle(sim)
    with pytest.raises(RuntimeError, match="its controller cannot use it"):
        sim.run(1)
    sim.controller = hold
    assert len(sim.run(0.01)) == 10


def test_a_controller_may_read_the_time_and_run_another_simulation(sim):
    other, times = sim.copy(), []
    other.controller = hold

    def look_ahead(m):
        other.run(0.002)
        times.append((sim.time, m.time))
        return hold(m)

    sim.controller = look_ahead
    sim.run(0.005)
    assert times == [(k / 1000, k / 1000) for k in range(5)]


def test_a_mujoco_callback_is_refused(sim):
    mujoco.set_mjcb_control(lambda model, data: None)
    try:
        with pytest.raises(dt.InputError, match="mjcb_control"):
            sim.run(0.01)
    finally:
        mujoco.set_mjcb_control(None)
