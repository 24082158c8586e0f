import gymnasium
import numpy as np
import pytest

vec_env = pytest.importorskip("stable_baselines3.common.vec_env")


def test_the_adapter_is_stable_baselines_own_vector_of_single_worlds():
    from phalanx.sb3 import VecEnv

    name, settings = "phalanx/Hopper-v5", {"max_episode_steps": 20}
    both = (
        VecEnv(name, 4, **settings),
        vec_env.DummyVecEnv([lambda: gymnasium.make(name, **settings)] * 4),
    )
    for envs in both:
        envs.seed(3)
    np.testing.assert_equal(*(envs.reset() for envs in both))
    for actions in np.random.default_rng(0).uniform(-1, 1, (60, 4, 3)):
        np.testing.assert_equal(*(envs.step(actions) for envs in both))


def test_stable_baselines_makes_the_same_worlds_from_an_id():
    from stable_baselines3.common.env_util import make_vec_env

    from phalanx.sb3 import VecEnv

    settings = {"n_envs": 2, "seed": 4, "env_kwargs": {"reset_noise_scale": 0.1}}
    both = VecEnv("Hopper", **settings), make_vec_env("phalanx/Hopper-v5", **settings)
    np.testing.assert_equal(*(envs.reset() for envs in both))
    with pytest.raises(ValueError, match="not one of Phalanx's"):
        VecEnv("CartPole-v1")
