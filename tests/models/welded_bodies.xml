<!-- Welded and massless bodies, full inertia tensors, a static body, and an excluded pair. -->
<mujoco model="welded_bodies">
  <option timestep="0.003"/>
  <default>
    <joint damping="0.3" armature="0.01"/>
    <motor ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <body name="plinth" pos="0 0 -0.05" euler="0 0 35">
      <body name="ground" pos="0.1 0 0.05">
        <geom type="plane" size="3 3 0.1"/>
      </body>
      <body name="flap" pos="0 0.3 0.25">
        <joint name="flap" axis="0 1 0"/>
        <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.03"/>
      </body>
    </body>
    <!-- The root has no mass of its own: all of it is in the bodies welded to it. -->
    <body name="frame" pos="0 0 0.16" euler="5 -8 0">
      <freejoint/>
      <body name="hull" pos="0.05 0 0" euler="0 20 10">
        <inertial pos="0.01 -0.02 0.015" mass="2.5"
                  fullinertia="0.03 0.04 0.05 0.006 -0.004 0.008"/>
        <geom size="0.1"/>
        <body name="marker" pos="0 0 0.12" euler="45 0 0">
          <site name="marker" pos="0.01 0.02 0"/>
          <body name="mast" pos="0 0.02 0.02">
            <joint name="mast" axis="1 0 0.3" range="-60 60"/>
            <inertial pos="0 0 0.1" quat="0.8 0.2 0.4 -0.4" mass="0.4"
                      diaginertia="0.004 0.003 0.002"/>
            <geom type="capsule" fromto="0 0 0 0 0 0.2" size="0.025"/>
          </body>
        </body>
      </body>
      <body name="outrigger" pos="-0.15 0 -0.03">
        <geom type="capsule" fromto="0 -0.12 0 0 0.12 0" size="0.04"/>
        <body name="knuckle" pos="-0.03 0 0">
          <joint name="tail" axis="0 1 0" range="-70 70"/>
          <body name="tail" pos="-0.02 0 0" euler="0 0 15">
            <geom type="capsule" fromto="0 0 0 -0.25 0 0" size="0.03"/>
            <geom pos="-0.25 0 0" size="0.045" mass="0"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <contact>
    <exclude body1="mast" body2="tail"/>
  </contact>
  <actuator>
    <motor joint="flap" gear="3"/>
    <motor joint="mast" gear="3"/>
    <motor joint="tail" gear="7"/>
  </actuator>
</mujoco>
