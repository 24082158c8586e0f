<!-- Tendons that wrap, branch, stretch, rub and stop. -->
<mujoco model="tendons">
  <compiler angle="radian"/>
  <default>
    <joint damping="0.05" armature="0.01"/>
    <geom type="capsule" size="0.02" contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <site name="root" pos="-0.2 0.02 1.1"/>
    <site name="above" pos="0 0 1.3"/>
    <site name="hook" pos="0.3 0.4 1.5"/>
    <site name="eye" pos="0.1 -0.2 1.3"/>
    <geom name="drum" type="cylinder" size="0.12 0.1" pos="0 0 1" zaxis="0 1 0.1"/>
    <geom name="ring" type="sphere" size="0.03" pos="0.1 -0.2 1.3"/>
    <body name="upper" pos="0 0 1">
      <joint name="shoulder" axis="0 1 0" range="-0.8 0.8"/>
      <geom fromto="0 0 0 0.4 0 0"/>
      <site name="upper" pos="0.25 0.03 0.03"/>
      <site name="beside" pos="0.4 0 0.2"/>
      <geom name="knuckle" type="sphere" size="0.07" pos="0.4 0 0"/>
      <body name="lower" pos="0.4 0 0">
        <joint name="elbow" axis="0 1 0" range="-0.9 1.5"/>
        <joint name="twist" axis="0 0 1" range="-0.4 0.4"/>
        <geom fromto="0 0 0 0.3 0 0"/>
        <site name="lower" pos="0.2 0.01 0.02"/>
        <site name="tip" pos="0.3 0 0"/>
      </body>
    </body>
    <body name="weight" pos="0.3 0.4 1.1">
      <freejoint/>
      <geom type="box" size="0.04 0.05 0.06"/>
      <site name="weight" pos="0.01 0 0.06"/>
    </body>
  </worldbody>
  <tendon>
    <spatial name="extensor" stiffness="60" damping="2">
      <site site="root"/> <geom geom="drum" sidesite="above"/> <site site="upper"/>
      <geom geom="knuckle" sidesite="beside"/> <site site="lower"/>
    </spatial>
    <spatial name="threaded" stiffness="10" springlength="0.9 1">
      <site site="root"/> <geom geom="ring" sidesite="eye"/> <site site="tip"/>
    </spatial>
    <spatial name="hoist" range="0 0.8" margin="0.01" frictionloss="0.3">
      <site site="weight"/> <site site="hook"/>
      <pulley divisor="2"/> <site site="hook"/> <site site="tip"/>
    </spatial>
    <spatial name="cable" stiffness="20" damping="3" springlength="0 0.6">
      <site site="hook"/> <site site="lower"/>
    </spatial>
    <fixed name="coupling" range="-0.5 0.9" stiffness="1" damping="0.1" frictionloss="0.05">
      <joint joint="shoulder" coef="0.5"/> <joint joint="elbow" coef="1"/>
    </fixed>
  </tendon>
  <actuator>
    <motor name="winch" tendon="extensor" gear="20"/>
    <position tendon="coupling" kp="2" kv="0.1"/>
    <motor joint="twist" gear="0.3"/>
  </actuator>
  <sensor>
    <tendonpos tendon="extensor"/> <tendonvel tendon="hoist"/> <tendonactuatorfrc tendon="extensor"/>
    <actuatorpos actuator="winch"/> <actuatorvel actuator="winch"/>
  </sensor>
</mujoco>
