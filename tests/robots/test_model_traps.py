"""Small models, each with something that published ones have."""

import mujoco
import numpy as np
import pytest

import drivetwin as dt

ROD = '<geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.02" mass="1"/>'


def model(bodies, rest=""):
    xml = f'<mujoco><compiler angle="radian"/><worldbody>{bodies}</worldbody>{rest}</mujoco>'
    return mujoco.MjModel.from_xml_string(xml)


def arm(first='name="a"', second='name="b"', rest="", body=""):
    return model(
        f"""<body name="upper" {body}><joint axis="0 1 0" {first}/>{ROD}
        <body name="lower" pos="0.3 0 0" {body}><joint axis="0 1 0" {second}/>{ROD}
        </body></body>""",
        rest,
    )


def says(sim, words):
    return any(words in note for note in sim.notes)


def swing(robot):
    sim = dt.Simulation(robot, "qdd_6")
    sim.controller = lambda m: [1.0, -0.5]
    return sim.run(0.2)["link_position"]


def test_stand_ins_for_a_drive_do_not_count_twice():
    extras = 'armature="0.3" damping="4" frictionloss="2" actuatorgravcomp="true"'
    servos = """<actuator><position joint="b" kp="500" armature="0.1" damping="3"/>
        <position joint="a" kp="900"/></actuator>"""
    dressed = arm(f'name="a" {extras}', f'name="b" {extras}', servos, 'gravcomp="1"')
    np.testing.assert_allclose(swing(dressed), swing(arm()), atol=1e-9)
    assert dressed.dof_armature[0] == 0.3


def test_only_hinges_with_an_actuator_are_driven():
    robot = model(
        f"""<body><joint name="lift" type="slide"/>{ROD}
        <body><joint name="arm" ref="0.4"/>{ROD}
        <body pos="0.3 0 0"><joint name="swivel" type="ball"/>{ROD}
        <body pos="0.3 0 0"><joint name="flap"/>{ROD}</body></body></body></body>""",
        """<actuator><motor joint="arm"/>
        <position name="winch" joint="lift" kp="2e4" kv="500"/></actuator>
        <sensor><jointpos name="angle" joint="arm"/><jointactuatorfrc name="effort" joint="arm"/>
        </sensor><keyframe><key qpos="0.5 0.7 1 0 0 0 0"/></keyframe>""",
    )
    sim = dt.Simulation(robot)
    assert sim.joint_names == ["arm"]
    assert says(sim, "lift, swivel, flap")
    assert says(sim, "read zero: effort")
    sim.run(0.3)
    assert sim.mj_data.joint("lift").qpos[0] == pytest.approx(0.5, abs=5e-3)
    assert sim.mj_data.sensor("angle").data[0] == pytest.approx(0.7, abs=0.02)
    assert sim.sensor("angle") == pytest.approx(sim.read("link_position"))
    with pytest.raises(dt.InputError, match="angle"):
        sim.sensor("angel")
    with pytest.raises(dt.InputError, match="'lift' is not a hinge"):
        dt.Simulation(robot, {"lift": "qdd_6"})


@pytest.mark.parametrize("stepping", ["auto", "lockstep"])
@pytest.mark.parametrize("timing", ['delay="0.01"', 'interval="0.01"'])
def test_a_sensor_with_a_history_reads_the_present(timing, stepping):
    sensor = f'<sensor><jointpos name="angle" joint="a" nsample="6" {timing}/></sensor>'
    sim = dt.Simulation(arm(rest=sensor), stepping=stepping, target=[0.3, 0])
    assert says(sim, "without their delay or interval: angle")
    position = sim.run(0.123)["link_position"][-1, 0]
    assert position > 0.01
    assert sim.sensor("angle")[0] == position


def test_unnamed_joints_and_a_reference_pose_beyond_the_limits():
    sim = dt.Simulation(arm('ref="0.3"', 'range="0.5 1.5"'))
    assert sim.joint_names == ["joint_0", "joint_1"]
    np.testing.assert_allclose(sim.run(0.1)["link_position"][-1], [0.3, 0.52], atol=2e-3)


def test_a_drive_never_fights_a_tendon_actuator():
    robot = arm(
        rest="""<tendon><fixed name="t"><joint joint="a" coef="1"/><joint joint="b" coef="1"/>
        </fixed></tendon><actuator><position name="pull" tendon="t" kp="900"/></actuator>"""
    )
    with pytest.raises(dt.InputError, match="'a' would fight actuator 'pull'"):
        dt.Simulation(robot, {"a": "qdd_6"})
    assert says(dt.Simulation(robot, {"a": "qdd_6", "b": "qdd_6"}), "replace 1 of")


def test_a_link_seated_in_the_world_still_hits_a_wall():
    sim = dt.Simulation(
        model(
            f"""<geom name="hub" size="0.06"/><geom name="wall" size="0.05" pos="0.2 0.2 0"/>
            <body name="arm"><joint/>{ROD}</body>"""
        ),
        "qdd_6",
    )
    assert says(sim, "seated in each other: world and arm")
    sim.controller = dt.Impedance(20, 2)
    assert not sim.run(0.1)["contact_force"].any()
    sim.target = dt.MinimumJerk([[0.7]], 0.6)
    angle = sim.run(0.8)["link_position"][-1, 0]
    assert angle == pytest.approx(np.pi / 4 - np.arcsin(0.07 / np.hypot(0.2, 0.2)), abs=0.01)


def test_a_link_that_rests_on_a_table_keeps_that_contact():
    table = '<geom type="box" size="0.1 0.1 0.05" pos="0.3 0 -0.0699"/>'
    sim = dt.Simulation(model(f'{table}<body><joint axis="0 1 0"/>{ROD}</body>'), "qdd_6")
    sim.controller = lambda m: 0.0
    assert abs(sim.run(0.3)["link_position"][-1, 0]) < 0.01


def folded(limits, rest=""):
    return model(
        f"""<body name="one"><joint/>{ROD}<body pos="0.3 0 0" euler="0 0 2.2">
        <joint {limits}/>{ROD}<body name="three" pos="0.3 0 0" euler="0 0 2.2">
        <joint {limits}/>{ROD}</body></body></body>""",
        rest,
    )


@pytest.mark.parametrize(
    ("robot", "words"),
    [
        (folded('range="-3 0.1"'), "would start inside itself"),
        (folded(""), "start inside each other: one and three"),
        (folded('range="-3 0.1"', "<keyframe><key/></keyframe>"), "start inside each other"),
    ],
)
def test_a_robot_that_starts_inside_itself_stays_calm(robot, words):
    sim = dt.Simulation(robot, "qdd_6")
    assert says(sim, words)
    assert sim.run(0.2).peak("gear_torque").max() < 0.2


def test_nested_includes_in_a_folder_with_an_accent(tmp_path):
    folder = tmp_path / "bras é"
    (folder / "parts").mkdir(parents=True)
    (folder / "scene.xml").write_text('<mujoco><include file="robot.xml"/></mujoco>')
    (folder / "robot.xml").write_text(
        '<mujoco><worldbody><include file="parts/link.xml"/></worldbody></mujoco>'
    )
    (folder / "parts/link.xml").write_text(f'<mujoco><body><joint name="j"/>{ROD}</body></mujoco>')
    assert dt.load(folder / "scene.xml").joint_names == ["j"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("<mujoco><worldbody>", "XML"),
        ("<mujoco><worldbody><bodi/></worldbody></mujoco>", "bodi"),
        ('<mujoco><include file="gone.xml"/></mujoco>', "gone.xml"),
        ('<mujoco><asset><mesh file="lost.stl"/></asset></mujoco>', "lost.stl"),
        ("<mujoco/>", "no hinge"),
        ('<robot name="r"><xacro:arm/></robot>', "xacro"),
        ('<robot name="r"><link name="a"', "XML"),
    ],
)
def test_a_broken_model_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "model.xml").write_text(content)
    with pytest.raises(dt.InputError, match=cause):
        dt.load(tmp_path / "model.xml")


def test_a_guess_at_the_tip_is_told():
    assert says(dt.Simulation(arm()), "The tip is the centre of mass of body lower")
    assert not says(dt.Simulation(arm(), tip="upper"), "The tip")
    tooled = model(f'<body><joint/>{ROD}<site name="tool" pos="0.3 0 0"/></body>')
    assert says(dt.Simulation(tooled), "The tip is the site tool")


def test_presets_that_dwarf_the_robot_are_told():
    assert says(dt.Simulation(model(f"<body><joint/>{ROD}</body>")), "too large")
    assert not says(dt.Simulation(arm()), "too large")
