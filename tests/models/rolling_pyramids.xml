<!-- Torsional and rolling friction in pyramidal cones, between two bodies as well. -->
<mujoco model="rolling_pyramids">
  <option impratio="2"/>
  <worldbody>
    <geom type="plane" size="5 5 0.1" condim="4" friction="0.7 0.02"/>
    <body pos="0 0 0.1">
      <freejoint name="tray"/><geom type="box" size="0.6 0.6 0.1" density="100"/>
    </body>
    <body pos="0.1 0 0.3">
      <freejoint name="ball"/><geom size="0.1" condim="6" friction="0.8 0.02 0.03"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="tray" gear="200 0 0 0 0 150"/> <motor joint="ball" gear="0 0 0 1.5 1 1.5"/>
  </actuator>
</mujoco>
