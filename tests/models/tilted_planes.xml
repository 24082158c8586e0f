<!-- Every solid that a plane can meet, sliding and tumbling in a pit of three tilted planes. -->
<mujoco model="tilted_planes">
  <option timestep="0.003"/>
  <default>
    <!-- The solids meet the planes only. -->
    <geom contype="0" conaffinity="1" friction="0.5"/>
    <motor ctrlrange="-1 1"/>
    <default class="slope">
      <geom type="plane" size="2 2 0.1" contype="1" conaffinity="0" friction="0.3"/>
    </default>
  </default>
  <worldbody>
    <geom class="slope" zaxis="0.35 0 1"/>
    <geom class="slope" zaxis="-0.2 0.3 1" pos="0 0 -0.01"/>
    <geom class="slope" zaxis="-0.3 -0.5 1" pos="0 0 -0.02" margin="0.005"/>
    <body pos="0.2 0 0.16">
      <freejoint name="sphere"/>
      <geom pos="0.01 0 0" size="0.07"/>
    </body>
    <body pos="-0.2 0.1 0.22" euler="70 20 0">
      <freejoint name="capsule"/>
      <geom type="capsule" size="0.04 0.12" friction="0.9"/>
    </body>
    <body pos="0 -0.2 0.2" euler="12 -8 30">
      <freejoint name="box"/>
      <geom type="box" size="0.1 0.07 0.04" margin="0.003"/>
    </body>
    <body pos="0.05 0.15 0.24" euler="15 10 0">
      <freejoint name="drum"/>
      <geom type="cylinder" size="0.09 0.04"/>
    </body>
    <body pos="-0.1 -0.1 0.2" euler="80 0 25">
      <freejoint name="roller"/>
      <geom type="cylinder" size="0.04 0.12" friction="0.2"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="sphere" gear="6 3 0 0 0 0.2"/>
    <motor joint="capsule" gear="0 8 0 0.6 0 0"/>
    <motor joint="box" gear="15 0 5 0 1.5 0.5"/>
    <motor joint="drum" gear="-8 8 0 1.2 0 0"/>
    <motor joint="roller" gear="5 0 0 0 0.5 0"/>
  </actuator>
</mujoco>
