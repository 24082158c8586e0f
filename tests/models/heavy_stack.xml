<!-- Spheres in a narrow shaft, the top one a hundred times as heavy as the bottom one. The load has
     to pass through the light ones, which sweeps alone do very slowly. -->
<mujoco model="heavy_stack">
  <option timestep="0.002"/>
  <default>
    <geom friction="0.3" solref="0.008 1" solimp="0.97 0.99 0.001"/>
    <motor ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="0.2 0.2 0.1"/>
    <geom type="plane" pos="-0.11 0 0" zaxis="1 0 0" size="1 1 0.1"/>
    <geom type="plane" pos="0.11 0 0" zaxis="-1 0 0" size="1 1 0.1"/>
    <geom type="plane" pos="0 -0.11 0" zaxis="0 1 0" size="1 1 0.1"/>
    <geom type="plane" pos="0 0.11 0" zaxis="0 -1 0" size="1 1 0.1"/>
    <body name="bottom" pos="0.006 0.003 0.101">
      <freejoint name="bottom"/>
      <geom size="0.1" mass="0.5"/>
    </body>
    <body name="middle" pos="-0.005 -0.007 0.302">
      <freejoint name="middle"/>
      <geom size="0.1" mass="1"/>
    </body>
    <body name="top" pos="0.002 0.006 0.503">
      <freejoint name="top"/>
      <geom size="0.1" mass="50"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="bottom" gear="30 -20 0 0 0 0.5"/>
    <motor joint="middle" gear="-20 40 0 1 0 0"/>
    <motor joint="top" gear="80 0 300 0 4 0"/>
  </actuator>
</mujoco>
