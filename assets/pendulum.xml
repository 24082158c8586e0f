<!-- A bob on a light rod, hanging straight down. The motor is too weak to lift it in one go, so
     reaching the top takes several swings. -->
<mujoco model="pendulum">
  <option timestep="0.005"/>

  <default>
    <!-- Nothing here can touch anything else. -->
    <geom contype="0" conaffinity="0" rgba="0.35 0.38 0.42 1"/>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="2 2 0.1" rgba="0.86 0.87 0.85 1"/>
    <geom name="post" type="capsule" fromto="0 0.12 0 0 0.12 1" size="0.025"/>
    <geom name="axle" type="cylinder" fromto="0 0.12 1 0 -0.02 1" size="0.015"/>

    <body name="arm" pos="0 0 1">
      <joint name="pivot" axis="0 1 0" damping="0.02"/>
      <geom name="rod" type="capsule" fromto="0 0 0 0 0 -0.7" size="0.01" mass="0.1"/>
      <geom name="bob" pos="0 0 -0.7" size="0.06" mass="1" rgba="0.91 0.55 0.22 1"/>
      <site name="tip" pos="0 0 -0.7"/>
    </body>
  </worldbody>

  <actuator>
    <motor name="torque" joint="pivot" gear="2.5" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
