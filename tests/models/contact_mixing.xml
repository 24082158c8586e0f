<!-- Priority, solmix, condim 1 and 3, extremes of friction, and a 100:1 mass ratio, under RK4. -->
<mujoco model="contact_mixing">
  <option timestep="0.004" integrator="RK4" viscosity="0.2"/>
  <default>
    <geom contype="0" conaffinity="1"/>
    <motor ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <geom type="plane" size="5 5 0.1" contype="1" condim="1" friction="0.6" solref="0.03 0.9"/>
    <body pos="0 0 0.052">
      <freejoint name="icy"/>
      <geom type="box" size="0.1 0.08 0.05" priority="1" friction="0.02" solref="0.015 1"/>
    </body>
    <body pos="0.5 0 0.045" euler="0 88 0">
      <freejoint name="grippy"/>
      <geom type="capsule" size="0.04 0.1" friction="2" solmix="3" solimp="0.7 0.98 0.004 0.3 3"/>
    </body>
    <body pos="0 0.5 0.07">
      <freejoint name="frictionless"/>
      <geom size="0.06" condim="1" solref="-4000 -60" margin="0.008"/>
    </body>
    <body pos="-0.5 0 0.055">
      <freejoint name="overruled"/>
      <geom size="0.05" priority="-1" friction="1.5" solimp="0.5 0.6 0.01 0.5 1"/>
    </body>
    <!-- A piston presses on a pad that is a hundred times lighter. -->
    <body pos="0 -0.6 0.051">
      <joint type="slide" axis="0 0 1"/>
      <joint name="pad" type="slide" axis="1 0 0" stiffness="20" range="-0.02 0.02"/>
      <geom size="0.05" mass="0.1" contype="2" friction="0.1"/>
    </body>
    <body pos="0.01 -0.6 0.203">
      <joint name="piston" type="slide" axis="0 0 1"/>
      <geom size="0.1" mass="10" conaffinity="2" friction="0.2"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="icy" gear="4 2 0 0 0 0.3"/>
    <motor joint="grippy" gear="18 12 0 0.2 0 0"/>
    <motor joint="frictionless" gear="1 0 8 0 0 0"/>
    <motor joint="overruled" gear="1 -1 0 0 0 0"/>
    <motor joint="pad" gear="10"/>
    <motor joint="piston" gear="60"/>
  </actuator>
</mujoco>
