<!-- A hopping leg with every kind of sensor that is not a tendon's. -->
<mujoco model="sensors">
  <option magnetic="0.1 -0.4 0.2"/>
  <default><joint damping="0.3" armature="0.01"/></default>
  <worldbody>
    <geom type="plane" size="0 0 0.1"/>
    <geom type="box" size="3 3 0.1" pos="0 0 2" contype="0" conaffinity="0"/>
    <body name="trunk" pos="0 0 0.48">
      <freejoint/> <geom name="trunk" type="capsule" size="0.06" fromto="-0.15 0 0 0.15 0.02 0"/>
      <site name="imu" pos="0.05 0.01 0.02" euler="10 20 30"/>
      <site name="skin" size="0.3"/>
      <body name="thigh" pos="0 0 -0.05">
        <joint name="hip" type="ball" stiffness="5"/> <geom type="capsule" size="0.03" fromto="0 0 0 0.05 0 -0.2"/>
        <body name="shin" pos="0.05 0 -0.2">
          <joint name="knee" axis="0 1 0" range="-40 60"/>
          <geom type="capsule" size="0.025" fromto="0 0 0 -0.05 0 -0.2"/>
          <site name="cuff" pos="0 0 -0.02" euler="0 15 40"/>
          <site name="sole" type="box" size="0.05 0.05 0.06" pos="-0.05 0 -0.2"/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator><position name="knee" joint="knee" kp="5" gear="2"/></actuator>
  <sensor>
    <jointpos joint="knee"/> <jointvel joint="knee" cutoff="0.5"/> <jointactuatorfrc joint="knee"/>
    <ballquat joint="hip"/> <ballangvel joint="hip"/>
    <actuatorpos actuator="knee"/> <actuatorvel actuator="knee"/> <actuatorfrc actuator="knee"/>
    <accelerometer site="imu"/> <velocimeter site="imu"/> <gyro site="imu"/> <magnetometer site="imu"/>
    <touch site="sole"/> <touch site="skin"/> <force site="cuff"/> <torque site="cuff"/>
    <rangefinder site="imu"/> <rangefinder site="cuff"/>
    <framepos objtype="site" objname="sole"/>
    <framepos objtype="body" objname="shin" reftype="site" refname="imu"/>
    <framequat objtype="xbody" objname="shin" reftype="site" refname="imu"/>
    <framexaxis objtype="site" objname="imu"/> <frameyaxis objtype="xbody" objname="thigh"/>
    <framezaxis objtype="geom" objname="trunk" reftype="site" refname="cuff"/>
    <framelinvel objtype="site" objname="sole"/>
    <framelinvel objtype="site" objname="sole" reftype="xbody" refname="trunk"/>
    <frameangvel objtype="body" objname="shin" reftype="site" refname="imu"/>
    <framelinacc objtype="site" objname="sole"/> <frameangacc objtype="xbody" objname="shin"/>
    <subtreecom body="thigh"/> <subtreelinvel body="trunk"/> <subtreeangmom body="thigh"/>
  </sensor>
</mujoco>
