<!-- Limit margins, a range so narrow that both ends push, direct solref, and solimp's powers. -->
<mujoco model="soft_limits">
  <compiler angle="radian"/>
  <option timestep="0.005"/>
  <default>
    <geom type="capsule" fromto="0 0 0 0.25 0 0" size="0.03" contype="0" conaffinity="0"/>
    <joint axis="0 1 0" damping="0.2" armature="0.01"/>
    <motor ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <body pos="0 0 1">
      <joint name="narrow" range="-0.02 0.03" margin="0.04"/>
      <geom/>
      <body pos="0.25 0 0">
        <joint name="direct" axis="0 0.6 0.8" range="-0.2 0.2" solreflimit="-900 -35"/>
        <geom/>
        <body pos="0.25 0 0">
          <joint name="linear" range="-0.3 0.1" margin="0.02" solimplimit="0.3 0.9 0.1 0.5 1"/>
          <geom/>
        </body>
      </body>
    </body>
    <body pos="0 0.5 1">
      <joint name="cubic" type="slide" axis="0.3 0 1" range="-0.03 0.02"
             solimplimit="0.1 0.97 0.02 0.25 3" solreflimit="0.04 0.5"/>
      <geom/>
      <body pos="0.25 0 0">
        <!-- A time constant under two steps, and impedances outside the range that is allowed. -->
        <joint name="clamped" range="-0.15 0.15" solreflimit="0.002 1" solimplimit="0 1 0.05"/>
        <geom/>
        <body pos="0.25 0 0">
          <joint name="falling" axis="0 0 1" range="0.05 0.3" solimplimit="0.95 0.5 0.08 0.7 2.5"/>
          <geom/>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor joint="narrow" gear="15"/>
    <motor joint="direct" gear="8"/>
    <motor joint="linear" gear="4"/>
    <motor joint="cubic" gear="60"/>
    <motor joint="clamped" gear="8"/>
    <motor joint="falling" gear="3"/>
  </actuator>
</mujoco>
