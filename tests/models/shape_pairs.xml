<!-- Spheres and capsules pressed against each other and against a cylinder's side, cap and rim. -->
<mujoco model="shape_pairs">
  <option timestep="0.003" gravity="0 0 0"/>
  <default>
    <geom friction="0.4"/>
    <joint damping="0.05" armature="0.002"/>
    <motor ctrlrange="-1 1"/>
    <!-- A spring draws each body towards the cylinder's centre, so that they stay in touch. -->
    <default class="draw">
      <joint type="slide" stiffness="40" damping="2" armature="0"/>
    </default>
  </default>
  <worldbody>
    <body name="cylinder" euler="10 15 0">
      <joint name="cylinder" type="ball" stiffness="1"/>
      <geom type="cylinder" size="0.12 0.08"/>
    </body>
    <body name="big_sphere" pos="0.03 0 0.18">
      <joint name="big_x" class="draw" axis="1 0 0" springref="-0.03"/>
      <joint class="draw" axis="0 1 0"/>
      <joint class="draw" axis="0 0 1" springref="-0.18"/>
      <geom size="0.08"/>
    </body>
    <body name="small_sphere" pos="0.16 0.03 0.11">
      <joint class="draw" axis="1 0 0" springref="-0.12"/>
      <joint name="small_y" class="draw" axis="0 1 0"/>
      <joint class="draw" axis="0 0 1" springref="-0.02"/>
      <joint type="ball"/>
      <geom size="0.06" condim="1"/>
    </body>
    <body name="long_capsule" pos="0 -0.2 0.08">
      <joint class="draw" axis="1 0 0"/>
      <joint class="draw" axis="0 1 0" springref="0.2"/>
      <joint name="long_z" class="draw" axis="0 0 1"/>
      <joint name="long" type="ball" stiffness="0.3"/>
      <geom type="capsule" fromto="-0.16 0 -0.03 0.16 0 0.03" size="0.04"/>
    </body>
    <body name="short_capsule" pos="0.21 -0.1 -0.02">
      <joint class="draw" axis="1 0 0" springref="-0.16"/>
      <joint class="draw" axis="0 1 0" springref="0.02"/>
      <joint class="draw" axis="0 0 1" springref="0.08"/>
      <joint name="short" type="ball" stiffness="0.3"/>
      <geom type="capsule" fromto="0 -0.09 -0.04 0 0.09 0.04" size="0.045" margin="0.004"/>
    </body>
  </worldbody>
  <actuator>
    <motor joint="cylinder" gear="1.5 -1 1"/>
    <motor joint="big_x" gear="15"/>
    <motor joint="small_y" gear="8"/>
    <motor joint="long_z" gear="12"/>
    <motor joint="long" gear="0 0.8 0.5"/>
    <motor joint="short" gear="0.6 0 -0.3"/>
  </actuator>
</mujoco>
