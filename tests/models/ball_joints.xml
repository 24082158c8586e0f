<!-- Ball joints with limits, springs and geared motors and servos, and a slide before a ball. -->
<mujoco model="ball_joints">
  <option timestep="0.003"/>
  <default>
    <geom type="capsule" size="0.03" contype="0" conaffinity="0"/>
    <joint type="ball" damping="0.15" armature="0.004"/>
  </default>
  <worldbody>
    <body name="boom" pos="0 0 1.5" euler="10 -20 30">
      <joint name="limited" range="0 35" pos="0.02 -0.01 0.03"/>
      <geom fromto="0 0 0 0.25 0.05 -0.2"/>
      <body name="jib" pos="0.25 0.05 -0.2" quat="0.9 0.1 -0.3 0.2">
        <joint name="sprung" stiffness="3" range="0 25" margin="0.05"/>
        <geom fromto="0 0 0 0.05 0.2 -0.1"/>
        <body name="hook" pos="0.05 0.2 -0.1">
          <joint name="reach" type="slide" axis="1 1 -2" range="-0.04 0.06" stiffness="40"
                 damping="2"/>
          <joint name="wrist" pos="0 0.03 0.02" stiffness="0.5" range="0 110"/>
          <geom type="box" pos="0.02 0 -0.08" size="0.05 0.02 0.07" euler="0 25 0"/>
          <site name="tip" pos="0.02 0 -0.15"/>
        </body>
      </body>
    </body>
    <body name="spinner" pos="1 0 1">
      <joint name="unlimited" damping="0.02"/>
      <geom type="ellipsoid" pos="0.02 0.01 -0.05" size="0.05 0.08 0.12"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="limited" gear="6 0 0" ctrlrange="-1 1"/>
    <motor joint="limited" gear="0 4 -3" ctrlrange="-1 1"/>
    <position joint="sprung" gear="0.5 1 -0.7" kp="4" kv="0.1" ctrlrange="-1.5 1.5"/>
    <motor joint="reach" gear="12" ctrlrange="-1 1"/>
    <velocity joint="wrist" gear="0 0.6 0.8" kv="0.2" ctrlrange="-8 8"/>
    <motor joint="unlimited" gear="0.5 -0.4 0.9"/>
  </actuator>
</mujoco>
