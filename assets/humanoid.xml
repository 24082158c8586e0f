<!-- A 1.7 m figure with 21 torque motors, standing with its arms at its sides and facing +x. Its
     parts collide with each other, and it falls unless it is balanced. Angles are in degrees. Roll
     and yaw axes are mirrored, so the same controls on both sides give a symmetric pose. -->
<mujoco model="humanoid">
  <option timestep="0.004"/>

  <default>
    <motor ctrlrange="-1 1"/>

    <default class="figure">
      <!-- Parts slide over each other without friction; the floor brings its own. -->
      <geom type="capsule" condim="1" friction="0.9" rgba="0.2 0.52 0.62 1"/>

      <default class="waist">
        <joint armature="0.06" damping="6" stiffness="15"/>
      </default>

      <default class="arm">
        <joint armature="0.02" damping="1.5"/>
        <default class="shoulder_pitch">
          <joint axis="0 -1 0" range="-50 160"/>
        </default>
        <default class="shoulder_roll">
          <joint range="-15 80"/>
        </default>
        <default class="elbow">
          <joint axis="0 -1 0" range="-12 125"/>
        </default>
        <default class="upper_arm">
          <geom fromto="0 0 0 0 0 -0.26" size="0.04" mass="1.8"/>
        </default>
        <default class="forearm">
          <geom fromto="0 0 0 0.05 0 -0.22" size="0.032" mass="1" rgba="0.35 0.38 0.42 1"/>
        </default>
        <default class="hand">
          <geom type="sphere" pos="0.062 0 -0.275" size="0.042" mass="0.4" rgba="0.91 0.55 0.22 1"/>
          <site pos="0.062 0 -0.275"/>
        </default>
      </default>

      <default class="leg">
        <joint armature="0.05" damping="5"/>
        <default class="hip_pitch">
          <joint axis="0 -1 0" range="-25 115"/>
        </default>
        <default class="hip_roll">
          <joint range="-20 45"/>
        </default>
        <default class="hip_yaw">
          <joint range="-35 45"/>
        </default>
        <default class="knee">
          <joint axis="0 1 0" range="-5 135"/>
        </default>
        <default class="thigh">
          <geom fromto="0 0 -0.04 0.02 0 -0.38" size="0.062" mass="6.8"/>
        </default>
        <default class="shin">
          <geom fromto="0 0 -0.02 -0.02 0 -0.36" size="0.045" mass="3" rgba="0.35 0.38 0.42 1"/>
        </default>
      </default>

      <default class="foot">
        <joint armature="0.03" damping="2.5" stiffness="4"/>
        <geom size="0.03" rgba="0.91 0.55 0.22 1"/>
        <default class="ankle_pitch">
          <joint axis="0 -1 0" range="-45 30"/>
        </default>
        <default class="ankle_roll">
          <joint range="-25 25"/>
        </default>
        <!-- The heel and the two ends of the toes make a tripod. The instep only joins them. -->
        <default class="heel">
          <geom type="sphere" pos="-0.04 0 -0.035" size="0.04" mass="0.35"/>
        </default>
        <default class="instep">
          <geom fromto="-0.01 0 -0.02 0.12 0 -0.04" mass="0.4" contype="0" conaffinity="0"/>
        </default>
        <default class="toes">
          <geom fromto="0.14 -0.03 -0.05 0.14 0.03 -0.05" size="0.025" mass="0.25"/>
        </default>
      </default>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="10 10 0.1" friction="0.9" rgba="0.86 0.87 0.85 1"/>

    <body name="pelvis" pos="0 0 0.95" childclass="figure">
      <freejoint name="root"/>
      <geom name="pelvis" fromto="0 -0.06 0 0 0.06 0" size="0.09" mass="9" rgba="0.35 0.38 0.42 1"/>
      <site name="imu"/>

      <body name="torso" pos="0 0 0.1">
        <joint name="waist_yaw" class="waist" axis="0 0 1" range="-50 50"/>
        <joint name="waist_pitch" class="waist" axis="0 1 0" range="-25 60"/>
        <joint name="waist_roll" class="waist" axis="1 0 0" range="-30 30"/>
        <geom name="belly" type="sphere" pos="0 0 0.1" size="0.11" mass="7"/>
        <geom name="chest" fromto="0 -0.06 0.28 0 0.06 0.28" size="0.105" mass="13"/>
        <geom name="head" type="sphere" pos="0.01 0 0.53" size="0.105" mass="4.5"
              rgba="0.91 0.55 0.22 1"/>
        <site name="eyes" pos="0.11 0 0.55"/>

        <body name="left_upper_arm" pos="0 0.215 0.33">
          <joint name="left_shoulder_pitch" class="shoulder_pitch"/>
          <joint name="left_shoulder_roll" class="shoulder_roll" axis="1 0 0"/>
          <geom name="left_upper_arm" class="upper_arm"/>
          <body name="left_forearm" pos="0 0 -0.28">
            <joint name="left_elbow" class="elbow"/>
            <geom name="left_forearm" class="forearm"/>
            <geom name="left_hand" class="hand"/>
            <site name="left_palm" class="hand"/>
          </body>
        </body>

        <body name="right_upper_arm" pos="0 -0.215 0.33">
          <joint name="right_shoulder_pitch" class="shoulder_pitch"/>
          <joint name="right_shoulder_roll" class="shoulder_roll" axis="-1 0 0"/>
          <geom name="right_upper_arm" class="upper_arm"/>
          <body name="right_forearm" pos="0 0 -0.28">
            <joint name="right_elbow" class="elbow"/>
            <geom name="right_forearm" class="forearm"/>
            <geom name="right_hand" class="hand"/>
            <site name="right_palm" class="hand"/>
          </body>
        </body>
      </body>

      <body name="left_thigh" pos="0 0.09 -0.06">
        <joint name="left_hip_pitch" class="hip_pitch"/>
        <joint name="left_hip_roll" class="hip_roll" axis="1 0 0"/>
        <joint name="left_hip_yaw" class="hip_yaw" axis="0 0 1"/>
        <geom name="left_thigh" class="thigh"/>
        <body name="left_shin" pos="0.02 0 -0.41">
          <joint name="left_knee" class="knee"/>
          <geom name="left_shin" class="shin"/>
          <body name="left_foot" pos="-0.02 0 -0.4">
            <joint name="left_ankle_pitch" class="ankle_pitch"/>
            <joint name="left_ankle_roll" class="ankle_roll" axis="1 0 0"/>
            <geom name="left_heel" class="heel"/>
            <geom name="left_instep" class="instep"/>
            <geom name="left_toes" class="toes"/>
            <site name="left_sole" pos="0.04 0 -0.075"/>
          </body>
        </body>
      </body>

      <body name="right_thigh" pos="0 -0.09 -0.06">
        <joint name="right_hip_pitch" class="hip_pitch"/>
        <joint name="right_hip_roll" class="hip_roll" axis="-1 0 0"/>
        <joint name="right_hip_yaw" class="hip_yaw" axis="0 0 -1"/>
        <geom name="right_thigh" class="thigh"/>
        <body name="right_shin" pos="0.02 0 -0.41">
          <joint name="right_knee" class="knee"/>
          <geom name="right_shin" class="shin"/>
          <body name="right_foot" pos="-0.02 0 -0.4">
            <joint name="right_ankle_pitch" class="ankle_pitch"/>
            <joint name="right_ankle_roll" class="ankle_roll" axis="-1 0 0"/>
            <geom name="right_heel" class="heel"/>
            <geom name="right_instep" class="instep"/>
            <geom name="right_toes" class="toes"/>
            <site name="right_sole" pos="0.04 0 -0.075"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <!-- Each calf crosses the ankle and the knee. The coefficients are moment arms, in metres. -->
  <tendon>
    <fixed name="left_calf">
      <joint joint="left_ankle_pitch" coef="0.045"/>
      <joint joint="left_knee" coef="-0.02"/>
    </fixed>
    <fixed name="right_calf">
      <joint joint="right_ankle_pitch" coef="0.045"/>
      <joint joint="right_knee" coef="-0.02"/>
    </fixed>
  </tendon>

  <!-- A gear is the motor's peak torque, in newton metres. -->
  <actuator>
    <motor name="waist_yaw" joint="waist_yaw" gear="40"/>
    <motor name="waist_pitch" joint="waist_pitch" gear="70"/>
    <motor name="waist_roll" joint="waist_roll" gear="60"/>
    <motor name="left_shoulder_pitch" joint="left_shoulder_pitch" gear="22"/>
    <motor name="left_shoulder_roll" joint="left_shoulder_roll" gear="22"/>
    <motor name="left_elbow" joint="left_elbow" gear="15"/>
    <motor name="right_shoulder_pitch" joint="right_shoulder_pitch" gear="22"/>
    <motor name="right_shoulder_roll" joint="right_shoulder_roll" gear="22"/>
    <motor name="right_elbow" joint="right_elbow" gear="15"/>
    <motor name="left_hip_pitch" joint="left_hip_pitch" gear="90"/>
    <motor name="left_hip_roll" joint="left_hip_roll" gear="60"/>
    <motor name="left_hip_yaw" joint="left_hip_yaw" gear="30"/>
    <motor name="left_knee" joint="left_knee" gear="85"/>
    <motor name="left_ankle_pitch" joint="left_ankle_pitch" gear="35"/>
    <motor name="left_ankle_roll" joint="left_ankle_roll" gear="15"/>
    <motor name="right_hip_pitch" joint="right_hip_pitch" gear="90"/>
    <motor name="right_hip_roll" joint="right_hip_roll" gear="60"/>
    <motor name="right_hip_yaw" joint="right_hip_yaw" gear="30"/>
    <motor name="right_knee" joint="right_knee" gear="85"/>
    <motor name="right_ankle_pitch" joint="right_ankle_pitch" gear="35"/>
    <motor name="right_ankle_roll" joint="right_ankle_roll" gear="15"/>
  </actuator>
</mujoco>
