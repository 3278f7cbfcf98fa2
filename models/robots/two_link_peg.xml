<!-- two_link.xml with a round-ended peg, 20 mm across, in place of the ball. -->
<mujoco model="two_link_peg">
  <compiler angle="radian"/>

  <statistic center="0.66 0 0.05" extent="2"/>
  <visual>
    <global azimuth="80" elevation="-14" fovy="32"/>
    <quality numslices="48"/>
    <headlight ambient="0.34 0.35 0.38" diffuse="0.3 0.3 0.3" specular="0.05 0.05 0.05"/>
  </visual>
  <asset>
    <material name="shell" rgba="0.93 0.94 0.96 1" specular="0.35" shininess="0.5"/>
    <material name="housing" rgba="0.24 0.25 0.28 1" specular="0.4" shininess="0.5"/>
    <material name="cap" rgba="0.22 0.58 1 1" specular="0.3" shininess="0.5"/>
    <material name="ground" rgba="0.13 0.14 0.16 1" specular="0"/>
  </asset>
  <default>
    <!-- For looks only: these have no mass and touch nothing, not even the floor. -->
    <default class="trim">
      <geom type="cylinder" material="housing" contype="0" conaffinity="0" mass="0"/>
    </default>
  </default>

  <worldbody>
    <light directional="true" pos="0 -1 2.5" dir="0.3 0.45 -1" diffuse="0.55 0.54 0.52"/>
    <geom class="trim" fromto="0.65 0 -0.681 0.65 0 -0.661" size="1.1" material="ground"/>
    <geom class="trim" fromto="0 0.15 -0.661 0 0.15 -0.63" size="0.19"/>
    <geom class="trim" fromto="0 0.15 -0.63 0 0.15 0" size="0.07" material="shell"/>
    <geom class="trim" fromto="0 0.06 0 0 0.24 0" size="0.092"/>
    <body name="upper_arm">
      <joint name="shoulder" axis="0 -1 0"/>
      <inertial pos="0.4 0 0" mass="4" diaginertia="0.005 0.16 0.16"/>
      <geom name="upper_arm" type="capsule" fromto="0 0 0 0.8 0 0" size="0.04" material="shell"/>
      <geom class="trim" fromto="0 -0.055 0 0 0.055 0" size="0.085"/>
      <geom class="trim" fromto="0 -0.066 0 0 -0.055 0" size="0.062" material="cap"/>
      <body name="forearm" pos="0.8 0 0">
        <joint name="elbow" axis="0 -1 0"/>
        <inertial pos="0.3 0 0" mass="2.8" diaginertia="0.002 0.063 0.063"/>
        <geom name="forearm" type="capsule" fromto="0 0 0 0.48 0 0" size="0.025" material="shell"/>
        <geom name="peg" type="capsule" fromto="0.5 0 0 0.6 0 0" size="0.01" material="cap"/>
        <geom class="trim" fromto="0 -0.055 0 0 0.075 0" size="0.066"/>
        <geom class="trim" fromto="0 -0.065 0 0 -0.055 0" size="0.047" material="cap"/>
        <geom class="trim" fromto="0.47 0 0 0.52 0 0" size="0.0265"/>
        <site name="tip" pos="0.6 0 0" size="0.005"/>
      </body>
    </body>
  </worldbody>
</mujoco>
