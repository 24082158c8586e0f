<!-- The kept snapshots are of this model, so it must stay as it is. -->
<mujoco model="crane">
  <option timestep="0.004"/>
  <worldbody>
    <body name="mast" pos="0 0 0.6">
      <joint name="slew" axis="0 0 1" damping="0.5" armature="0.05" frictionloss="0.05"/>
      <joint name="luff" axis="0 1 0" range="-40 40" damping="0.5" armature="0.05"/>
      <geom type="capsule" size="0.04" fromto="0 0 0 0.4 0 0" mass="1"/>
      <body name="hook" pos="0.4 0 0">
        <joint name="swing" type="ball" damping="0.02" armature="0.01"/>
        <geom size="0.05" pos="0 0 -0.2" mass="0.5"/>
        <site name="tip" pos="0 0 -0.2"/>
      </body>
    </body>
    <body name="load" pos="0.4 0 0.25">
      <freejoint/>
      <geom type="box" size="0.05 0.05 0.05" mass="0.3"/>
    </body>
    <body name="marker" mocap="true" pos="0 0.5 0.5"/>
  </worldbody>
  <tendon>
    <fixed name="stay" stiffness="2" range="-0.5 0.5"><joint joint="luff" coef="1"/></fixed>
  </tendon>
  <equality><connect name="sling" body1="load" body2="hook" anchor="0 0 0.1"/></equality>
  <actuator>
    <general name="slew" joint="slew" dyntype="filter" dynprm="0.1"/>
    <position name="luff" joint="luff" kp="30"/>
  </actuator>
  <sensor><accelerometer site="tip"/><jointpos joint="slew"/></sensor>
</mujoco>
