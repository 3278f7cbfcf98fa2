"""The peers that the twin is timed against: the same robot and scene in plain MuJoCo."""

import time

import mujoco
import numpy as np

TICK = 5e-5


def seconds(function):
    """CPU time of this thread, so that other work on the machine counts little."""
    start = time.thread_time()
    function()
    return time.thread_time() - start


def _scene(sim, model_file):
    """The robot without its actuators' stand-ins, with the payload and the surfaces."""
    spec = mujoco.MjSpec.from_file(str(model_file))
    # What is only there to be looked at would slow the peer down.
    spec.compiler.discardvisual = True
    for light in list(spec.lights):
        spec.delete(light)
    for actuator in list(spec.actuators):
        if actuator.target in sim.joint_names:
            spec.delete(actuator)
    for key in list(spec.keys):
        spec.delete(key)
    for name in sim.joint_names:
        joint = spec.joint(name)
        joint.armature = joint.frictionloss = 0
        joint.damping = np.zeros_like(joint.damping)
    if payload := sim.get("payload"):
        tip = spec.site("tip")
        tip.parent.add_body(pos=tip.pos, mass=payload, inertia=[1e-9] * 3, explicitinertial=True)
        spec.compiler.fusestatic = True
    for name in {p.key.split(".")[1] for p in sim.parameters("surface.")}:
        _add_surface(
            spec, {p.key.split(".")[2]: p.value for p in sim.parameters(f"surface.{name}.")}
        )
    return spec


def _add_surface(spec, surface):
    normal = np.array(surface["normal"]) / np.linalg.norm(surface["normal"])
    turn = np.zeros(4)
    mujoco.mju_quatZ2Vec(turn, normal)
    # A wavy surface gets a plane at the height of its crests, which is cheaper for MuJoCo.
    point = np.array(surface["point"]) + surface["wave_amplitude"] * normal
    geom = spec.worldbody.add_geom(quat=turn, friction=[max(surface["friction"], 1e-5), 0, 0])
    if surface["size"] is None or surface["wave_amplitude"]:
        geom.type, geom.size, geom.pos = mujoco.mjtGeom.mjGEOM_PLANE, [1, 1, 1], point
    else:
        geom.type, geom.size = mujoco.mjtGeom.mjGEOM_BOX, np.array(surface["size"]) / 2
        geom.pos = point - normal * geom.size[2]


def _start(spec, sim):
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.set_mjcb_time(None)  # MjData() sets it, and it makes each step 40% slower
    twin_model, twin_data = sim.mj_model, sim.mj_data
    mujoco.set_mjcb_time(None)
    for index in range(twin_model.njnt):
        source = twin_model.joint(index)
        body = model.body(twin_model.body(source.bodyid[0]).name)
        data.joint(body.jntadr[0]).qpos = twin_data.joint(index).qpos
    return model, data


class Peer:
    """A MuJoCo model that holds the twin's present pose."""

    def __init__(self, model, data):
        self.model, self.data = model, data

    def cost(self, duration):
        """Seconds of CPU for each simulated second."""
        mujoco.set_mjcb_time(None)
        steps = round(duration / self.model.opt.timestep)
        cost = seconds(lambda: mujoco.mj_step(self.model, self.data, steps)) / duration
        assert not self.data.warning.number.any(), "the peer diverged, so its time means nothing"
        return cost


def dcmotor_baseline(sim, model_file):
    """MuJoCo's own motor model at 20 kHz: a rotor joint, a tendon spring and a `dcmotor` with
    inductance, cogging, LuGre friction and heating for each drive. Rotors are in joint units."""
    spec = _scene(sim, model_file)
    spec.option.timestep = TICK
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_EULER
    inertias = np.diag(sim.measure().model.inertia(sim.read("link_position")))
    springs, gains = [], []
    for name, inertia in zip(sim.joint_names, inertias, strict=True):
        key = lambda rest, name=name: sim.get(f"drive.{name}.{rest}")  # noqa: E731
        ratio, joint = key("gear.ratio"), spec.joint(name)
        rotor_inertia = (key("motor.inertia") + key("gear.input_inertia")) * ratio**2
        rotor = spec.worldbody.add_body(
            mass=1e-3, inertia=[rotor_inertia] * 3, explicitinertial=True
        )
        rotor.add_joint(name=f"{name} rotor")
        # An explicit spring must stay stable on the lightest link.
        joint.armature = 2 * TICK * key("gear.damping")
        springs.append(np.max(key("gear.stiffness")))
        gear = spec.add_tendon(
            stiffness=springs[-1], damping=key("gear.damping"), springlength=[0, 0]
        )
        gear.wrap_joint(f"{name} rotor", 1)
        gear.wrap_joint(name, -1)
        gains.append(400 * inertia)
        motor = spec.add_actuator(target=f"{name} rotor", trntype=mujoco.mjtTrn.mjTRN_JOINT)
        constant = 1.5 * key("motor.pole_pairs") * key("motor.flux_linkage") * ratio
        friction = key("friction.coulomb")
        motor.set_to_dcmotor(
            motorconst=[constant, constant],
            resistance=1.5 * key("motor.resistance"),
            inductance=[1.5 * key("motor.inductance_q"), 0],
            cogging=[key("motor.cogging_torque") * ratio, key("motor.cogging_periods") * ratio, 0],
            controller=[gains[-1], 0, 0, 0, 0, 0],
            thermal=[
                key("thermal.winding_resistance"),
                key("thermal.winding_capacity"),
                0,
                0.004,
                20,
                20,
            ],
            lugre=[1e4 * friction, 10 * friction, friction, 1.2 * friction, 0.01],
            ctrlspec=int(mujoco.mjtCtrlInput.mjINPUT_POS),
        )
    model, data = _start(spec, sim)
    torque = sim.read("gear_torque")
    rotors = sim.read("link_position") + torque / springs
    for name, angle in zip(sim.joint_names, rotors, strict=True):
        data.joint(f"{name} rotor").qpos = angle
    data.ctrl[-len(rotors) :] = rotors + torque / gains
    return Peer(model, data)


def rigid_peer(sim, model_file):
    """No drives at all: rigid joints on ideal position servos, at 1 kHz."""
    spec = _scene(sim, model_file)
    spec.option.timestep = 1e-3
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_EULER
    inertias = np.diag(sim.measure().model.inertia(sim.read("link_position")))
    for name, inertia in zip(sim.joint_names, inertias, strict=True):
        spec.joint(name).armature = 0.5 * inertia
        servo = spec.add_actuator(target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
        servo.set_to_position(kp=400 * inertia, kv=40 * inertia)
    model, data = _start(spec, sim)
    data.ctrl[-len(inertias) :] = sim.read("link_position") + sim.read("gear_torque") / (
        400 * inertias
    )
    return Peer(model, data)
