<!-- two_link.xml with a round-ended peg, 20 mm across, in place of the ball. -->
<mujoco model="two_link_peg">
  <compiler angle="radian"/>
  <worldbody>
    <light pos="0.5 -2 3" dir="0 0.5 -1"/>
    <body name="upper_arm">
      <joint name="shoulder" axis="0 -1 0"/>
      <inertial pos="0.4 0 0" mass="4" diaginertia="0.005 0.16 0.16"/>
      <geom name="upper_arm" type="capsule" fromto="0 0 0 0.8 0 0" size="0.04"/>
      <body name="forearm" pos="0.8 0 0">
        <joint name="elbow" axis="0 -1 0"/>
        <inertial pos="0.3 0 0" mass="2.8" diaginertia="0.002 0.063 0.063"/>
        <geom name="forearm" type="capsule" fromto="0 0 0 0.48 0 0" size="0.025"/>
        <geom name="peg" type="capsule" fromto="0.5 0 0 0.6 0 0" size="0.01"/>
        <site name="tip" pos="0.6 0 0" size="0.005"/>
      </body>
    </body>
  </worldbody>
</mujoco>
