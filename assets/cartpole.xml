<!-- A pole that turns freely on a driven cart. It starts upright, and the rail has end stops. -->
<mujoco model="cartpole">
  <option timestep="0.005"/>

  <default>
    <!-- The end stops are the slide's limits, so no contacts are needed. -->
    <geom contype="0" conaffinity="0" rgba="0.35 0.38 0.42 1"/>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="3 2 0.1" rgba="0.86 0.87 0.85 1"/>
    <geom name="rail" type="capsule" fromto="-1.65 0 0.9 1.65 0 0.9" size="0.015"/>
    <geom name="left_post" type="capsule" fromto="-1.65 0 0 -1.65 0 0.9" size="0.025"/>
    <geom name="right_post" type="capsule" fromto="1.65 0 0 1.65 0 0.9" size="0.025"/>

    <body name="cart" pos="0 0 0.9">
      <joint name="travel" type="slide" axis="1 0 0" range="-1.5 1.5" damping="0.2"/>
      <geom name="cart" type="box" size="0.12 0.06 0.045" mass="1.2" rgba="0.2 0.52 0.62 1"/>

      <body name="pole" pos="0 -0.08 0">
        <joint name="lean" axis="0 1 0" damping="0.002"/>
        <geom name="pole" type="capsule" fromto="0 0 0 0 0 0.75" size="0.018" mass="0.25"
              rgba="0.91 0.55 0.22 1"/>
        <site name="tip" pos="0 0 0.75"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor name="push" joint="travel" gear="15" ctrlrange="-1 1"/>
  </actuator>
</mujoco>
