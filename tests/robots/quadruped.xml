<mujoco model="quadruped">
  <compiler angle="radian"/>
  <option integrator="RK4" timestep="0.004" cone="elliptic"/>
  <default>
    <joint axis="0 1 0" range="-2.5 2.5" armature="0.01" damping="1"/>
    <motor ctrlrange="-1 1" gear="20"/>
    <default class="limb"><geom type="capsule" fromto="0 0 0 0 0 -0.2" size="0.02" mass="0.4"/></default>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="2 2 0.1"/>
    <!-- Too low on purpose: the feet start 2 cm inside the floor. -->
    <body name="trunk" pos="0 0 0.33">
      <freejoint name="base"/>
      <geom type="box" size="0.25 0.1 0.04" mass="6"/>
      <site name="tip"/>
      <body pos="0.2 0.13 0">
        <joint name="front_left_hip"/><geom class="limb"/>
        <body pos="0 0 -0.2"><joint name="front_left_knee"/><geom class="limb"/></body>
      </body>
      <body pos="0.2 -0.13 0">
        <joint name="front_right_hip"/><geom class="limb"/>
        <body pos="0 0 -0.2"><joint name="front_right_knee"/><geom class="limb"/></body>
      </body>
      <body pos="-0.2 0.13 0">
        <joint name="rear_left_hip"/><geom class="limb"/>
        <body pos="0 0 -0.2"><joint name="rear_left_knee"/><geom class="limb"/></body>
      </body>
      <body pos="-0.2 -0.13 0">
        <joint name="rear_right_hip"/><geom class="limb"/>
        <body pos="0 0 -0.2"><joint name="rear_right_knee"/><geom class="limb"/></body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="rear_right_knee"/><motor joint="rear_right_hip"/>
    <motor joint="rear_left_knee"/><motor joint="rear_left_hip"/>
    <motor joint="front_right_knee"/><motor joint="front_right_hip"/>
    <motor joint="front_left_knee"/><motor joint="front_left_hip"/>
  </actuator>
  <keyframe><key name="stand" qpos="0 0 0.33 1 0 0 0  .6 -1.2 .6 -1.2 .6 -1.2 .6 -1.2"/></keyframe>
</mujoco>
