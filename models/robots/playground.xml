<!-- The two-link arm at a bench, with loose things. The wall and the pad are in playground.toml. -->
<mujoco model="playground">
  <include file="two_link.xml"/>

  <worldbody>
    <!-- The floor that is seen touches nothing. This one, at the same height, does. -->
    <geom name="floor" type="plane" pos="0 0 -0.6" size="0 0 1" group="3"/>
    <geom name="bench" type="box" pos="0.86 0 -0.45" size="0.5 0.3 0.15" rgba="0.3 0.32 0.36 1"/>
    <body name="box" pos="0.64 0 -0.2">
      <freejoint/>
      <geom type="box" size="0.08 0.08 0.1" mass="1" friction="0.5" rgba="0.85 0.68 0.45 1"/>
    </body>
    <body name="ball" pos="0.45 -0.18 -0.245">
      <freejoint/>
      <geom type="sphere" size="0.055" mass="1.5" condim="6" friction="1 0.01 0.004"
            solref="0.01 0.4" priority="1" rgba="0.95 0.42 0.4 1"/>
    </body>
  </worldbody>
</mujoco>
