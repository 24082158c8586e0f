<!-- Contacts of every dimension, which stick, slide, spin and roll in elliptic cones. -->
<mujoco model="elliptic_cones">
  <option cone="elliptic" impratio="10"/>
  <worldbody>
    <geom name="floor" type="plane" size="5 5 0.1" euler="6 0 0" condim="1" friction="0.3 0.002 0.001"/>
    <body pos="0 0 0.11"><freejoint name="a"/><geom size="0.1" condim="1"/></body>
    <body pos="1 0 0.11"><freejoint name="b"/><geom size="0.1" condim="3" friction="0.5"/></body>
    <body pos="2 0 0.11"><freejoint name="c"/><geom size="0.1" condim="4" friction="0.6 0.03"/></body>
    <body pos="3 0 0.11">
      <freejoint name="d"/><geom size="0.1" condim="6" friction="0.8 0.02 0.01" priority="1" solimp="0.5 0.95 0.01"/>
    </body>
    <body pos="4 0 0.06" euler="0 90 0"><freejoint name="e"/><geom name="rod" type="capsule" size="0.05 0.2"/></body>
  </worldbody>
  <contact>
    <pair geom1="floor" geom2="rod" condim="6" friction="0.9 0.3 0.01 0.004 0.002" margin="0.002" solref="0.03 0.9"/>
  </contact>
  <actuator>
    <motor joint="b" gear="30 0 0 0 1 1"/> <motor joint="c" gear="10 0 0 1 0 2"/>
    <motor joint="d" gear="0 20 0 1 1 1.5"/> <motor joint="e" gear="0 30 0 1 0 0.3"/>
  </actuator>
</mujoco>
