<!-- A box that skates on four nearly rigid corners. They are redundant and oppose each other, so
     sweeps crawl and Newton steps have to finish the solve. -->
<mujoco model="stiff_sled">
  <option timestep="0.003"/>
  <default>
    <geom friction="0.08" solimp="0.99 0.99 0.001"/>
    <motor ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <geom type="plane" size="5 5 0.1"/>
    <body name="sled" pos="0 0 0.041">
      <freejoint name="sled"/>
      <geom type="box" size="0.3 0.15 0.04" mass="4"/>
      <body name="rider" pos="-0.05 0.02 0.04">
        <joint name="lean" axis="0 1 0" range="-35 35" damping="0.1" armature="0.01"/>
        <geom type="capsule" fromto="0 0 0.05 0 0 0.25" size="0.04" mass="1"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="sled" gear="12 0 0 0 0 0"/>
    <motor joint="sled" gear="0 7 0 0 0 1.5"/>
    <motor joint="lean" gear="2"/>
  </actuator>
</mujoco>
