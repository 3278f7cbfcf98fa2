<!-- A pointer on a vertical shaft. It is light, since the drive holds the example's inertia. -->
<mujoco model="dc_servo">
  <compiler angle="radian"/>
  <worldbody>
    <light pos="0.3 -0.5 1" dir="-0.3 0.5 -1"/>
    <geom name="bench" type="cylinder" fromto="0 0 -0.01 0 0 0" size="0.14" rgba="0.13 0.14 0.16 1"
          contype="0" conaffinity="0"/>
    <geom name="motor" type="cylinder" fromto="0 0 0 0 0 0.12" size="0.04" rgba="0.3 0.32 0.36 1"
          contype="0" conaffinity="0"/>
    <body name="pointer" pos="0 0 0.135">
      <joint name="shaft" axis="0 0 1"/>
      <inertial pos="0 0 0" mass="0.005" diaginertia="1e-6 1e-6 2e-6"/>
      <geom name="pointer" type="capsule" fromto="-0.03 0 0 0.09 0 0" size="0.006"
            rgba="0.9 0.5 0.15 1"/>
      <site name="tip" pos="0.09 0 0" size="0.003"/>
    </body>
  </worldbody>
</mujoco>
