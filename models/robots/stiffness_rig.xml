<!-- A flywheel on a horizontal shaft. With the motor's rotor it has 0.01 kg m2. -->
<mujoco model="stiffness_rig">
  <compiler angle="radian"/>
  <worldbody>
    <light pos="0.2 -1 1" dir="-0.2 1 -1"/>
    <geom name="bench" type="cylinder" fromto="0 0.06 -0.25 0 0.06 -0.24" size="0.28"
          rgba="0.13 0.14 0.16 1" contype="0" conaffinity="0"/>
    <geom name="stand" type="box" pos="0 0.13 -0.14" size="0.035 0.05 0.1" rgba="0.35 0.37 0.42 1"
          contype="0" conaffinity="0"/>
    <geom name="motor" type="cylinder" fromto="0 0.06 0 0 0.2 0" size="0.05" rgba="0.25 0.27 0.3 1"
          contype="0" conaffinity="0"/>
    <body name="flywheel">
      <joint name="shaft" axis="0 -1 0"/>
      <inertial pos="0 0 0" mass="1.8" diaginertia="0.0046 0.009 0.0046"/>
      <geom name="shaft" type="cylinder" fromto="0 0 0 0 0.06 0" size="0.01" contype="0" conaffinity="0"/>
      <geom name="flywheel" type="cylinder" fromto="0 -0.008 0 0 0.008 0" size="0.1" rgba="0.7 0.72 0.75 1"/>
      <geom name="lever" type="capsule" fromto="0 -0.014 0 0.2 -0.014 0" size="0.006" rgba="0.9 0.45 0.1 1"/>
      <site name="tip" pos="0.2 -0.014 0" size="0.004"/>
    </body>
  </worldbody>
</mujoco>
