<!-- Position and velocity servos, clamped controls and forces, and actuators on fixed tendons. -->
<mujoco model="servos">
  <option timestep="0.002"/>
  <default>
    <geom type="capsule" fromto="0 0 0 0 0 -0.22" size="0.03" contype="0" conaffinity="0"/>
    <joint axis="0 1 0" damping="0.1" armature="0.02"/>
  </default>
  <worldbody>
    <body pos="0 0 1">
      <joint name="carriage" type="slide" axis="1 0 0" range="-0.3 0.3" damping="2"/>
      <geom/>
      <body pos="0 0 -0.22">
        <joint name="shoulder" ref="15" range="-80 100" actuatorfrcrange="-4 6"/>
        <geom/>
        <body pos="0 0 -0.22">
          <joint name="elbow" axis="1 1 0" range="-90 90"/>
          <geom/>
          <body pos="0 0 -0.22">
            <joint name="wheel" axis="0 0 1"/>
            <geom type="cylinder" fromto="0 0 0 0 0 -0.03" size="0.1"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <tendon>
    <fixed name="sum">
      <joint joint="shoulder" coef="0.6"/>
      <joint joint="elbow" coef="0.4"/>
    </fixed>
    <fixed name="belt">
      <joint joint="wheel" coef="0.05"/>
      <joint joint="carriage" coef="-1"/>
      <joint joint="elbow" coef="-0.1"/>
    </fixed>
  </tendon>
  <actuator>
    <position joint="carriage" kp="150" kv="8" ctrlrange="-0.4 0.4" forcerange="-25 35"/>
    <position joint="shoulder" kp="6" gear="2" ctrlrange="-1 2.5"/>
    <velocity joint="wheel" kv="0.8" gear="-1.5" ctrlrange="-10 10" forcerange="-2 2"/>
    <motor joint="elbow" gear="3" forcerange="-0.5 0.8"/>
    <motor tendon="sum" gear="5" ctrlrange="-1 0"/>
    <position tendon="belt" kp="30" kv="1" gear="0.8" ctrlrange="-0.3 0.3"/>
    <velocity tendon="sum" kv="0.5" ctrlrange="-3 3"/>
  </actuator>
</mujoco>
