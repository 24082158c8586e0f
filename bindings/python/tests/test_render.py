import copy
import math
import os
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from moviepy import VideoFileClip

import phalanx

BALL = """
<mujoco>
  <option gravity="0 0 0"/>
  <worldbody><body><freejoint/><geom size="0.5" rgba="1 0 0 1"/></body></worldbody>
</mujoco>"""


def red(picture):
    return (picture[..., 0] > 60) & (picture[..., 0] > 2 * picture[..., 2].astype(int))


def test_a_ball_covers_the_pixels_that_perspective_gives_it():
    camera = phalanx.Camera(target=(0, 0, 0), distance=4)
    picture = phalanx.Renderer(160, 120, camera).draw(
        phalanx.Batch(phalanx.Model.from_xml(BALL), 1)
    )
    assert (picture.shape, picture.dtype) == ((120, 160, 3), np.uint8)
    radius = 60 * math.tan(math.asin(0.5 / 4)) / math.tan(math.radians(35 / 2))
    assert red(picture).sum() == pytest.approx(math.pi * radius**2, rel=0.08)


def test_the_camera_keeps_up_with_its_subject():
    batch, renderer = phalanx.Batch(phalanx.Model.from_xml(BALL), 1), phalanx.Renderer(64, 64)
    first = red(renderer.draw(batch)).sum()
    batch.qpos = [50, 0, 0, 1, 0, 0, 0]
    assert first > 300 and red(renderer.draw(batch)).sum() == pytest.approx(first, rel=0.3)


def test_a_grid_holds_the_worlds_that_are_picked():
    batch = phalanx.Batch(phalanx.Model.from_xml(BALL), 40)
    renderer = phalanx.Renderer(
        128, 128, phalanx.Camera(azimuth=0, elevation=math.pi / 2, target=(0, 0, 0), distance=15)
    )
    one, three = (red(renderer.draw(batch, where)).sum() for where in ([7], [1, 20, 39]))
    assert three == pytest.approx(3 * one, rel=0.1) and one > 50


def test_a_world_is_drawn():
    world, renderer = phalanx.World(), phalanx.Renderer(64, 64)
    assert not red(renderer.draw(world)).any()
    world.spawn(phalanx.Model.from_xml(BALL))
    assert red(renderer.draw(world))[32, 32]


def test_gymnasiums_video_wrapper_writes_a_film_that_moves(tmp_path):
    env = gymnasium.make("phalanx/Ant-v5", render_mode="rgb_array", width=96, height=64)
    env = gymnasium.wrappers.RecordVideo(env, str(tmp_path), lambda _: True, name_prefix="ant")
    env.reset(seed=0)
    for _ in range(10):
        env.step(np.ones(8, np.float32))
    env.close()
    with VideoFileClip(tmp_path / "ant-episode-0.mp4") as film:
        frames = np.array(list(film.iter_frames()), int)
    assert frames.shape[1:] == (64, 96, 3) and len(frames) >= 10
    assert np.abs(frames[0] - frames[-1]).max() > 60


def test_a_vector_gives_a_picture_of_each_world():
    envs = gymnasium.make_vec("phalanx/Hopper-v5", 2, render_mode="rgb_array", width=48, height=48)
    envs.reset(seed=0)
    envs.batch.set("qpos", [0, 1.25, 1, 0, 0, 0], where=[1])
    upright, leaning = envs.render()
    assert upright.shape == (48, 48, 3) and (upright != leaning).any()
    assert copy.deepcopy(envs).render()[0].shape == (48, 48, 3)


def test_gymnasiums_camera_settings_turn_the_camera():
    settings = {"azimuth": 90, "elevation": -30}
    camera = phalanx.Env("Hopper", default_camera_config=settings).renderer.camera
    assert math.sin(camera.azimuth) == pytest.approx(-1)
    assert camera.elevation == pytest.approx(math.pi / 6)


def test_bad_settings_are_refused_by_name():
    with pytest.raises(ValueError, match="width"):
        phalanx.Renderer(0, 10)
    with pytest.raises(ValueError, match="positive distance"):
        phalanx.Renderer(8, 8, phalanx.Camera(distance=-1)).draw(phalanx.World())


@pytest.mark.skipif(sys.platform != "linux", reason="it hides the drivers from Vulkan's loader")
def test_with_no_driver_only_pictures_fail_and_say_what_to_install():
    script = """if True:
        import phalanx
        env = phalanx.Env("Hopper", render_mode="rgb_array")
        env.reset()
        print("reset")
        env.render()"""
    hidden = os.environ | {"VK_ICD_FILENAMES": os.devnull, "VK_DRIVER_FILES": os.devnull}
    run = subprocess.run(
        [sys.executable, "-c", script], check=False, env=hidden, capture_output=True, text=True
    )
    assert run.stdout == "reset\n" and "mesa-vulkan-drivers" in run.stderr
