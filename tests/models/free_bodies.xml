<!-- Free joints with damping, armature, stiffness and motors, in a dense, viscous wind. -->
<mujoco model="free_bodies">
  <option timestep="0.004" density="60" viscosity="0.3" wind="1.5 -0.8 0.4" gravity="0 0 -3"/>
  <default>
    <geom contype="0" conaffinity="0"/>
    <motor ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <body name="plate" pos="0 0 1" euler="20 35 -10">
      <freejoint name="plate"/>
      <geom type="box" size="0.2 0.1 0.01" density="400"/>
    </body>
    <body name="tethered" pos="1 0 1" euler="-30 10 60">
      <joint name="tethered" type="free" stiffness="6" damping="0.2"/>
      <geom type="ellipsoid" pos="0.04 -0.02 0.03" size="0.06 0.1 0.15" euler="10 40 0"/>
    </body>
    <body name="kite" pos="0 1 1">
      <joint name="kite" type="free" armature="0.05" damping="0.4"/>
      <geom type="capsule" fromto="0 0 0 0.3 0.05 0" size="0.03"/>
      <body name="vane" pos="0.3 0.05 0">
        <joint name="vane" axis="0 0.2 1" stiffness="0.5" damping="0.02" armature="0.002"/>
        <geom type="box" pos="0.1 0 0" size="0.1 0.005 0.06"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="plate" gear="0 0 2 0.05 0.1 0"/>
    <motor joint="tethered" gear="8 -4 0 0 0.5 1.5"/>
    <motor joint="kite" gear="0 3 3 1 0 -0.5"/>
    <motor joint="vane" gear="0.6"/>
  </actuator>
</mujoco>
