"""The tasks, against Gymnasium's own on MuJoCo."""

import inspect
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode

import phalanx
from phalanx.tasks import TASKS

EXAMPLES = Path(__file__).parents[1] / "examples"
every_task = pytest.mark.parametrize("task", TASKS)


def both(task, **settings):
    return [
        gymnasium.make(f"{prefix}{task}-v5", **settings).unwrapped for prefix in ("phalanx/", "")
    ]


def miss(ours, theirs):
    return np.abs(np.subtract(ours, theirs)).max(initial=0) / max(np.abs(theirs).max(initial=0), 1)


def misses_over_steps(ours, theirs):
    """From the same state and action each time, along MuJoCo's episodes."""
    theirs.action_space.seed(0)
    theirs.reset(seed=0)
    misses = []
    for _ in range(100):
        state = np.float32(theirs.data.qpos), np.float32(theirs.data.qvel)
        ours.set_state(*state)
        theirs.set_state(*state)
        action = theirs.action_space.sample()
        (*got, info), (*wanted, wanted_info) = ours.step(action), theirs.step(action)
        assert got[2:] == wanted[2:] and info.keys() == wanted_info.keys()
        pairs = [
            *zip(got[:2], wanted[:2], strict=True),
            *((info[key], wanted_info[key]) for key in info),
        ]
        misses.append(max(miss(*pair) for pair in pairs))
        if wanted[2]:
            theirs.reset()
    return misses


@every_task
@pytest.mark.filterwarnings("ignore:.*Box")
def test_gymnasiums_checker_passes(task):
    check_env(gymnasium.make(f"phalanx/{task}-v5").unwrapped)


@every_task
def test_spaces_settings_and_resets_are_gymnasiums(task):
    ours, theirs = both(task)
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    assert ours.dt == pytest.approx(theirs.dt)
    for name, parameter in inspect.signature(type(theirs)).parameters.items():
        if name not in ("kwargs", "default_camera_config"):
            assert getattr(ours.task, name) == parameter.default
    for seed in 3, None, None:
        (got, info), (wanted, wanted_info) = ours.reset(seed=seed), theirs.reset(seed=seed)
        assert miss(got, wanted) < 1e-5 and info.keys() == wanted_info.keys()
        assert all(miss(info[key], wanted_info[key]) < 1e-5 for key in info)


@every_task
def test_steps_agree_with_gymnasiums(task):
    median, worst = np.percentile(misses_over_steps(*both(task)), [50, 95])
    assert median < 1e-3 and worst < 0.02


@every_task
def test_each_setting_acts_as_gymnasiums_does(task):
    def altered(value):
        if isinstance(value, tuple):
            return tuple(bound * 0.9 for bound in value)
        return not value if isinstance(value, bool) else value * 2

    parameters = inspect.signature(type(both(task)[1])).parameters
    skipped = "kwargs", "default_camera_config", "xml_file"
    settings = {
        name: altered(one.default) for name, one in parameters.items() if name not in skipped
    }
    ours, theirs = both(task, **settings)
    assert miss(ours.reset(seed=1)[0], theirs.reset(seed=1)[0]) < 1e-5
    assert np.median(misses_over_steps(ours, theirs)) < 1e-3


def assert_same(got, wanted):
    if isinstance(wanted, dict):
        assert got.keys() == wanted.keys()
        got, wanted = [got[key] for key in wanted], list(wanted.values())
    if isinstance(wanted, list | tuple) or getattr(wanted, "dtype", None) == object:
        for pair in zip(got, wanted, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(got, wanted, strict=True)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("task", ["Hopper", "Humanoid", "Reacher"])
def test_a_vector_is_gymnasiums_vector_of_single_worlds(task, mode):
    name, settings = f"phalanx/{task}-v5", {"max_episode_steps": 20}
    ours = gymnasium.make_vec(name, 9, autoreset_mode=mode, **settings)
    theirs = gymnasium.make_vec(name, 9, "sync", {"autoreset_mode": mode}, **settings)
    assert (
        isinstance(ours, phalanx.VectorEnv) and ours.observation_space == theirs.observation_space
    )
    assert_same(ours.reset(seed=5), theirs.reset(seed=5))
    ours.action_space.seed(0)
    for _ in range(50):
        actions = ours.action_space.sample()
        assert_same(outcome := ours.step(actions), theirs.step(actions))
        if mode == AutoresetMode.DISABLED and (ended := outcome[2] | outcome[3]).any():
            with pytest.raises(ResetNeeded):
                ours.step(actions)
            assert_same(*(envs.reset(options={"reset_mask": ended}) for envs in (ours, theirs)))


def test_a_final_observation_is_a_copy_from_before_the_reset_and_each_start_is_new():
    name = "phalanx/HalfCheetah-v5"
    envs = gymnasium.make_vec(name, 2, max_episode_steps=1, autoreset_mode="SameStep")
    endless, actions = gymnasium.make_vec(name, 2), np.ones((2, 6))
    first, _ = envs.reset(seed=[7, 4])
    endless.reset(seed=[7, 4])
    second, _, _, truncated, info = envs.step(actions)
    third = envs.step(actions)[0]
    assert truncated.all()
    np.testing.assert_array_equal(np.stack(info["final_obs"]), endless.step(actions)[0])
    assert len({start.tobytes() for start in (*first, *second, *third)}) == 6


def test_a_bad_action_is_refused_and_a_pickle_goes_on_alike():
    envs = gymnasium.make_vec("phalanx/Hopper-v5", 3)
    envs.reset(seed=0)
    twin = pickle.loads(pickle.dumps(envs))
    for actions, cause in (
        ([[0, 0, 0], [0, np.nan, 0], [0, 0, 0]], "world 1 is not finite"),
        ([0, 0, 0], "shape"),
    ):
        with pytest.raises(ValueError, match=cause):
            envs.step(actions)
    for _ in range(40):
        assert_same(envs.step([[1, -1, 1]] * 3), twin.step(np.array([[1.0, -1, 1]] * 3)))


def test_a_world_that_diverges_ends_its_episode_with_finite_numbers():
    envs = gymnasium.make_vec("phalanx/Swimmer-v5", 2)
    envs.reset(seed=0)
    envs.set_state(envs.batch.qpos, [[0] * 5, [1e30] * 5])
    for expected in [False, True], [False, False]:
        observations, rewards, terminated, _, _ = envs.step(np.zeros((2, 2)))
        assert np.isfinite(observations).all() and np.isfinite(rewards).all()
        assert terminated.tolist() == expected


def test_the_example_task_randomises_each_world_and_scans_the_ground():
    envs = phalanx.VectorEnv(runpy.run_path(EXAMPLES / "own_task.py")["Walk"](), 4)
    observations, _ = envs.reset(seed=0)
    assert len(set(envs.batch.body_mass[:, 1])) == 4
    np.testing.assert_allclose(observations[:, -12:], envs.model.qpos0[2] + 1, atol=1e-5)
    assert envs.step(envs.action_space.sample())[1].any()


def test_the_training_example_learns_and_draws(tmp_path):
    words = ["HalfCheetah", "--seconds=0.1", "--episodes=2", f"--folder={tmp_path}"]
    done = subprocess.run(
        [sys.executable, EXAMPLES / "random_search.py", *words],
        capture_output=True,
        text=True,
        check=True,
    )
    means = [float(line.split()[-1]) for line in done.stdout.splitlines()[1:]]
    assert len(means) == 2 and min(means) > 50
    assert (tmp_path / "HalfCheetah.png").read_bytes().startswith(b"\x89PNG")


def test_moving_a_world_through_the_batch_earns_nothing_and_leaves_the_others_alone():
    envs, twin = (phalanx.VectorEnv("Ant", 2) for _ in range(2))
    for each in envs, twin:
        each.reset(seed=0)
        each.step(np.ones((2, 8)))
    envs.batch.set("qpos", envs.batch.qpos[0] + 10 * np.eye(15)[0], where=[0])
    got, wanted = (each.step(np.zeros((2, 8)))[1] for each in (envs, twin))
    assert got[0] == pytest.approx(wanted[0], abs=0.1) and got[1] == wanted[1]


def test_seeds_and_bad_settings_are_treated_as_gymnasium_treats_them():
    envs = phalanx.VectorEnv("Hopper", 3)
    envs.reset(seed=5)
    assert envs.np_random_seed == (5, 6, 7) and len(envs.np_random) == 3
    with pytest.raises(TypeError, match="seed must be a whole number"):
        envs.reset(seed=1.5)
    with pytest.raises(ValueError, match="render_mode"):
        phalanx.Env("Hopper", render_mode="depth_array")
    with pytest.raises(ValueError, match="no body 'x'"):
        phalanx.Env("Ant", main_body="x")
    assert envs.step(np.full((3, 3), 1e20))[1] == pytest.approx(-3e37)
