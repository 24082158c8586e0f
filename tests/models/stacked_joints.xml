<!-- Several off-centre hinges and slides on one body, with ref and springref, under RK4. -->
<mujoco model="stacked_joints">
  <option timestep="0.004" integrator="RK4" gravity="0.8 -0.5 -9"/>
  <default>
    <geom type="capsule" size="0.035" contype="0" conaffinity="0"/>
    <joint damping="0.3" armature="0.01"/>
    <motor ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <body name="gimbal" pos="0.1 -0.2 1.2" axisangle="1 2 3 40">
      <joint name="first" pos="0.1 0 0" axis="0 0 1" ref="25" range="-10 60"/>
      <joint name="second" pos="0 0.12 0.04" axis="1 0.3 0" ref="-40" springref="-15"
             stiffness="6"/>
      <joint name="shift" type="slide" axis="0.2 1 0.4" ref="0.3" springref="0.25" stiffness="90"
             range="0.15 0.4" damping="3"/>
      <joint name="third" pos="-0.05 0.02 -0.1" axis="0 -1 0.2" springref="200" stiffness="0.4"/>
      <geom fromto="0 0 0 0.2 0.1 -0.25"/>
      <site name="elbow" pos="0.2 0.1 -0.25" zaxis="1 1 0"/>
      <body name="flail" pos="0.2 0.1 -0.25" xyaxes="0 1 0.2 -1 0 0.5">
        <joint name="fourth" pos="0.03 0 0" axis="0 0 -1" ref="190" range="150 260"/>
        <joint name="fifth" pos="0 0 0.06" axis="-1 0 0"/>
        <geom fromto="0 0 0 0.25 0 0"/>
        <geom type="cylinder" pos="0.25 0 0.03" size="0.06 0.015" euler="30 0 0"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="first" gear="8"/>
    <motor joint="second" gear="-5"/>
    <motor joint="shift" gear="30"/>
    <motor joint="third" gear="3"/>
    <position joint="fourth" kp="5" ctrlrange="2 5.2"/>
    <motor joint="fifth" gear="1.5"/>
  </actuator>
</mujoco>
