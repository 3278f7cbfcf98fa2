import numpy as np
import pytest

import drivetwin as dt

INERTIAL = """<inertial><origin xyz="0.1 0 0"/><mass value="1"/>
  <inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>"""
URDF = f"""<?xml version="1.0"?>
<!-- <xacro:macro name="only_a_comment"/> -->
<robot name="arm">
  <link name="base"/>
  <link name="upper">{INERTIAL}
    <visual><geometry><mesh filename="package://arm/meshes/skin.dae"/></geometry></visual>
    <visual><geometry><mesh filename="package://arm/meshes/shell.obj"/></geometry></visual>
    <collision><geometry><mesh filename="package://arm/meshes/hull.obj"/></geometry></collision>
  </link>
  <link name="lower">{INERTIAL}</link>
  <link name="tool"/>
  <joint name="shoulder" type="continuous">
    <parent link="base"/><child link="upper"/><axis xyz="0 0 1"/>
    <limit effort="70" velocity="2"/><dynamics damping="5" friction="1"/>
  </joint>
  <joint type='continuous' name = 'elbow'>
    <parent link="upper"/><child link="lower"/><origin xyz="0.3 0 0"/><axis xyz="0 0 1"/>
  </joint>
  <joint name="flange" type="fixed">
    <parent link="lower"/><child link="tool"/><origin xyz="0.25 0 0"/>
  </joint>
</robot>"""
TETRAHEDRON = "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"


@pytest.fixture
def package(tmp_path):
    """Writes a ROS package, and returns the path of its URDF."""

    def write(urdf=URDF, meshes="arm/meshes", encoding="utf-8"):
        (tmp_path / meshes).mkdir(parents=True)
        for name in ("shell.obj", "hull.obj"):
            (tmp_path / meshes / name).write_text(TETRAHEDRON)
        path = tmp_path / meshes.split("/")[0] / "urdf" / "arm.urdf"
        path.parent.mkdir()
        path.write_text(urdf, encoding, newline="\r\n")
        return path

    return write


@pytest.mark.parametrize("meshes", ["arm/meshes", "arm-main/meshes", "src/arm/meshes"])
def test_meshes_visuals_and_fixed_links_are_kept(package, meshes):
    sim = dt.Simulation(package(meshes=meshes, encoding="utf-8-sig"))
    assert sim.joint_names == ["shoulder", "elbow"]
    assert sorted(sim.mj_model.geom_group) == [1, 3]
    np.testing.assert_allclose(sim.read("tip_position"), [0.55, 0, 0], atol=1e-9)
    notes = " ".join(sim.notes)
    assert "skin.dae" in notes
    assert "harmonic_20: torque limit 70 Nm" in notes
    sim.push("tool", force=[0, 10, 0])
    torque = sim.run(0.01, channels=["push_torque"])["push_torque"][-1]
    np.testing.assert_allclose(torque, [5.5, 2.5], rtol=1e-3)


def test_a_package_is_found_where_ros_says(package, tmp_path, monkeypatch):
    path = package(meshes="here/elsewhere/arm/meshes")
    with pytest.raises(dt.InputError, match=r"package://arm/meshes/shell\.obj is missing"):
        dt.Simulation(path)
    monkeypatch.setenv("ROS_PACKAGE_PATH", f"{tmp_path}/empty:{tmp_path}/here/elsewhere")
    assert dt.Simulation(path).mj_model.nmesh == 2


def test_the_files_own_compiler_settings_stand(package):
    own = '<robot name="arm"><mujoco><compiler discardvisual="true"/></mujoco>'
    model = dt.Simulation(package(URDF.replace('<robot name="arm">', own))).mj_model
    assert model.ngeom == 1
    assert model.body("tool").id > 0


def test_a_collision_mesh_is_never_left_out(package):
    with pytest.raises(dt.InputError, match=r"collision mesh .*frame\.dae"):
        dt.Simulation(package(URDF.replace("hull.obj", "frame.dae")))


def test_a_mimic_joint_follows(package):
    mimic = """'elbow'><mimic joint="shoulder" multiplier="-2" offset="0.1"/>"""
    sim = dt.Simulation(package(URDF.replace("'elbow'>", mimic)))
    assert sim.joint_names == ["shoulder"]
    assert sim.run(0.05).peak("gear_torque")[0] < 1
    sim.target = dt.MinimumJerk([[0.3]], 0.4)
    sim.run(0.5)
    shoulder, elbow = sim.mj_data.qpos
    assert shoulder > 0.28
    assert elbow == pytest.approx(0.1 - 2 * shoulder, abs=1e-3)
