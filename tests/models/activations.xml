<!-- Actuators with dynamics and high gains, under implicitfast, with dry friction and a thrown body. -->
<mujoco model="activations">
  <compiler angle="radian"/>
  <option integrator="implicitfast" timestep="0.004"/>
  <default>
    <joint armature="0.01" damping="0.1" frictionloss="0.2" range="-1.5 1.5"/>
    <geom type="capsule" size="0.03" fromto="0 0 0 0.25 0 0" contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <body pos="0 0 1" gravcomp="1">
      <joint name="a" axis="0 0 1"/> <geom/>
      <body pos="0.25 0 0" gravcomp="0.5">
        <joint name="b" axis="0 1 0" actuatorfrcrange="-8 8"/> <geom/>
        <frame pos="0.25 0 0" euler="0.3 0 0.2">
          <body>
            <joint name="c" axis="0 1 0"/> <joint name="d" axis="0 0 1" springdamper="0.3 0.8"/> <geom/>
            <site name="nozzle" pos="0.25 0 0" euler="0 0.4 0"/>
          </body>
        </frame>
      </body>
    </body>
    <body pos="1 0 3">
      <freejoint name="thrown"/> <inertial pos="0.02 0 0.01" mass="1" diaginertia="0.01 0.02 0.025"/>
    </body>
  </worldbody>
  <actuator>
    <position joint="a" kp="300" dampratio="1" inheritrange="0.8"/>
    <position joint="b" kp="100" kv="8" timeconst="0.05" forcerange="-15 15"/>
    <intvelocity joint="c" kp="20" kv="1" actrange="-0.2 0.2"/>
    <general joint="d" dyntype="filter" dynprm="0.1" gaintype="affine" gainprm="2 0.5 -0.1"
             biastype="affine" biasprm="0.1 -1 -0.2" actearly="true"/>
    <damper joint="c" kv="2" ctrlrange="0 1"/>
    <damper joint="d" ctrlrange="0 1"/>
    <motor site="nozzle" gear="0 0 2 0.1 0 0"/>
    <motor joint="thrown" gear="0 0 0 1 0.7 0.4"/>
  </actuator>
  <sensor><jointactuatorfrc joint="b"/></sensor>
</mujoco>
