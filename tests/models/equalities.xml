<!-- A four-bar linkage, geared wheels, and bodies that are welded to each other and to a mocap body. -->
<mujoco model="equalities">
  <compiler angle="radian"/>
  <default>
    <joint axis="0 1 0" damping="0.02"/>
    <geom type="capsule" size="0.02" contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <body name="crank" pos="0 0 1">
      <joint name="crank"/> <geom fromto="0 0 0 0 0 0.1"/>
      <body name="coupler" pos="0 0 0.1">
        <joint/> <geom fromto="0 0 0 0.4 0 0.15"/>
      </body>
    </body>
    <body name="rocker" pos="0.4 0 1">
      <joint name="rocker"/> <geom fromto="0 0 0 0 0 0.25"/>
    </body>
    <body pos="1 0 1"><joint name="gear" ref="0.2"/> <geom fromto="0 0 0 0.1 0 0"/></body>
    <body pos="1.3 0 1"><joint name="rack" type="slide" axis="0 0 1"/> <geom size="0.03 0.1"/></body>
    <body name="hand" mocap="true" pos="0 1 1" euler="0.2 0.3 0"><site name="grip" pos="0 0 -0.1"/></body>
    <body name="held" pos="0.1 1 0.8" euler="0 0.5 0.4">
      <freejoint name="held"/> <geom type="box" size="0.05 0.07 0.04"/> <site name="held" pos="0.1 0 0"/>
    </body>
    <body name="rider" pos="0.2 1 0.8" euler="0 0.5 0.4">
      <freejoint/> <geom size="0.03 0.05"/> <site name="rider" euler="0.1 0 0"/>
    </body>
    <body name="bob" pos="0.1 1 0.9">
      <freejoint/> <geom size="0.03 0.05"/> <site name="bob" pos="-0.12 0 0"/>
    </body>
  </worldbody>
  <tendon>
    <fixed name="first"><joint joint="gear" coef="0.1"/></fixed>
    <fixed name="second"><joint joint="rack" coef="2"/></fixed>
  </tendon>
  <equality>
    <connect body1="coupler" body2="rocker" anchor="0.4 0 0.15"/>
    <joint joint1="gear" joint2="rocker" polycoef="0 -2 0.5 0.1 0.2" solref="0.01 1"/>
    <tendon tendon1="second" tendon2="first" polycoef="0.01 1.5 0 0 0"/>
    <weld body1="hand" body2="held" anchor="0.02 0 0.03" torquescale="0.3" solref="0.05 0.7"/>
    <weld site1="held" site2="rider"/>
    <connect site1="grip" site2="bob" solref="-2000 -50"/>
    <weld body1="hand"/>
    <weld body1="bob" active="false"/>
  </equality>
  <actuator>
    <motor joint="crank"/> <motor joint="held" gear="20 0 10 1 2 0"/>
  </actuator>
  <sensor><force site="rider"/> <torque site="held"/></sensor>
</mujoco>
