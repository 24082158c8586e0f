<!-- A 14 kg four-legged robot, facing +x. Each leg rolls and pitches at the hip, and bends at the
     knee. The legs are drawn already bent, so zero is the standing pose for joints and servos
     alike, and a control is an offset from it in radians. -->
<mujoco model="quadruped">
  <compiler angle="radian"/>
  <option timestep="0.004"/>

  <default>
    <default class="robot">
      <!-- The parts touch the floor, but not each other. -->
      <geom contype="0" conaffinity="1" friction="0.8" rgba="0.35 0.38 0.42 1"/>
      <!-- The servos are damped at the joint, where Euler integrates the damping implicitly. -->
      <joint axis="0 1 0" armature="0.015" damping="3.5"/>
      <position kp="90" forcerange="-28 28"/>

      <default class="roll">
        <!-- The right legs reverse the axis, so that positive is outwards on both sides. -->
        <joint axis="1 0 0" range="-0.6 0.6"/>
        <position ctrlrange="-0.2 0.2"/>
      </default>
      <default class="pitch">
        <joint range="-1.3 1.3"/>
        <position ctrlrange="-0.35 0.35"/>
      </default>
      <default class="knee">
        <joint range="-1.3 1"/>
        <position ctrlrange="-0.35 0.35"/>
      </default>

      <default class="hip">
        <geom size="0.045" mass="0.6"/>
      </default>
      <default class="thigh">
        <geom type="capsule" fromto="0 0 0 -0.13 0 -0.17" size="0.022" mass="0.8"
              rgba="0.2 0.52 0.62 1"/>
      </default>
      <default class="shank">
        <!-- The knee and the foot are both thicker, so they always reach the floor first. -->
        <geom type="capsule" fromto="0 0 0 0.115 0 -0.17" size="0.013" mass="0.2" conaffinity="0"/>
      </default>
      <default class="foot">
        <geom pos="0.115 0 -0.17" size="0.025" mass="0.05" rgba="0.91 0.55 0.22 1"/>
        <site pos="0.115 0 -0.17"/>
      </default>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="10 10 0.1" friction="0.8" rgba="0.86 0.87 0.85 1"/>

    <body name="trunk" pos="0 0 0.37" childclass="robot">
      <freejoint name="root"/>
      <geom name="trunk" type="box" size="0.26 0.075 0.055" mass="7.4" rgba="0.2 0.52 0.62 1"/>
      <site name="imu"/>

      <body name="front_left_hip" pos="0.24 0.07 0">
        <joint name="front_left_roll" class="roll"/>
        <geom name="front_left_hip" class="hip" pos="0 0.025 0"/>
        <body name="front_left_thigh" pos="0 0.065 0">
          <joint name="front_left_pitch" class="pitch"/>
          <geom name="front_left_thigh" class="thigh"/>
          <body name="front_left_shank" pos="-0.13 0 -0.17">
            <joint name="front_left_knee" class="knee"/>
            <geom name="front_left_shank" class="shank"/>
            <geom name="front_left_foot" class="foot"/>
            <site name="front_left_foot" class="foot"/>
          </body>
        </body>
      </body>

      <body name="front_right_hip" pos="0.24 -0.07 0">
        <joint name="front_right_roll" class="roll" axis="-1 0 0"/>
        <geom name="front_right_hip" class="hip" pos="0 -0.025 0"/>
        <body name="front_right_thigh" pos="0 -0.065 0">
          <joint name="front_right_pitch" class="pitch"/>
          <geom name="front_right_thigh" class="thigh"/>
          <body name="front_right_shank" pos="-0.13 0 -0.17">
            <joint name="front_right_knee" class="knee"/>
            <geom name="front_right_shank" class="shank"/>
            <geom name="front_right_foot" class="foot"/>
            <site name="front_right_foot" class="foot"/>
          </body>
        </body>
      </body>

      <body name="rear_left_hip" pos="-0.24 0.07 0">
        <joint name="rear_left_roll" class="roll"/>
        <geom name="rear_left_hip" class="hip" pos="0 0.025 0"/>
        <body name="rear_left_thigh" pos="0 0.065 0">
          <joint name="rear_left_pitch" class="pitch"/>
          <geom name="rear_left_thigh" class="thigh"/>
          <body name="rear_left_shank" pos="-0.13 0 -0.17">
            <joint name="rear_left_knee" class="knee"/>
            <geom name="rear_left_shank" class="shank"/>
            <geom name="rear_left_foot" class="foot"/>
            <site name="rear_left_foot" class="foot"/>
          </body>
        </body>
      </body>

      <body name="rear_right_hip" pos="-0.24 -0.07 0">
        <joint name="rear_right_roll" class="roll" axis="-1 0 0"/>
        <geom name="rear_right_hip" class="hip" pos="0 -0.025 0"/>
        <body name="rear_right_thigh" pos="0 -0.065 0">
          <joint name="rear_right_pitch" class="pitch"/>
          <geom name="rear_right_thigh" class="thigh"/>
          <body name="rear_right_shank" pos="-0.13 0 -0.17">
            <joint name="rear_right_knee" class="knee"/>
            <geom name="rear_right_shank" class="shank"/>
            <geom name="rear_right_foot" class="foot"/>
            <site name="rear_right_foot" class="foot"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <actuator>
    <position name="front_left_roll" joint="front_left_roll" class="roll"/>
    <position name="front_left_pitch" joint="front_left_pitch" class="pitch"/>
    <position name="front_left_knee" joint="front_left_knee" class="knee"/>
    <position name="front_right_roll" joint="front_right_roll" class="roll"/>
    <position name="front_right_pitch" joint="front_right_pitch" class="pitch"/>
    <position name="front_right_knee" joint="front_right_knee" class="knee"/>
    <position name="rear_left_roll" joint="rear_left_roll" class="roll"/>
    <position name="rear_left_pitch" joint="rear_left_pitch" class="pitch"/>
    <position name="rear_left_knee" joint="rear_left_knee" class="knee"/>
    <position name="rear_right_roll" joint="rear_right_roll" class="roll"/>
    <position name="rear_right_pitch" joint="rear_right_pitch" class="pitch"/>
    <position name="rear_right_knee" joint="rear_right_knee" class="knee"/>
  </actuator>
</mujoco>
