import pytest

import drivetwin as dt


@pytest.fixture
def sim():
    return dt.load("two_link", {"controller": "impedance"})


@pytest.fixture
def pendulums(tmp_path):
    """An MJCF file with two hinges and a sensor."""
    path = tmp_path / "pendulums é.xml"
    path.write_text("""
        <mujoco><worldbody><body>
          <joint name="upper" axis="0 1 0"/>
          <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.02" mass="1"/>
          <body pos="0.3 0 0">
            <joint name="lower" axis="0 1 0"/>
            <geom type="capsule" fromto="0 0 0 0.2 0 0" size="0.02" mass="1"/>
            <site name="middle" pos="0.1 0 0"/><site name="end" pos="0.2 0 0"/>
          </body>
        </body></worldbody>
        <sensor><framepos name="where" objtype="site" objname="end"/></sensor></mujoco>""")
    return path
