"""What an environment makes of a user's own task, and of its faults."""

import numpy as np
import pytest

import phalanx


class Direct(phalanx.Task):
    """It reads from the batch itself, into an array that it keeps."""

    model = phalanx.Model.bundled("cartpole")
    reward, first_speed = 1.0, 1.0

    def __init__(self):
        self.seen = np.zeros((2, 2))

    def start(self, random):
        return {"qpos": [0, 1], "qvel": [0, self.first_speed]}

    def observe(self, data):
        self.seen[:] = data.batch.qpos
        return self.seen

    def evaluate(self, before, action, after):
        return phalanx.Outcome(self.reward, info={"speeds": after.batch.qvel})


@pytest.fixture
def envs():
    envs = phalanx.VectorEnv(Direct(), 2, autoreset_mode="SameStep")
    envs.reset(seed=0)
    return envs


def test_an_observation_outlives_the_next_step(envs):
    first, second = (envs.step([[0], [0]])[0] for _ in range(2))
    assert (first[:, 1] < second[:, 1]).all()


def test_what_is_read_from_a_diverged_world_is_finite(envs):
    envs.batch.set("qvel", [1e30, 1e30], where=[1])
    _, rewards, terminated, _, info = envs.step([[0], [0]])
    assert terminated.tolist() == [False, True] and rewards.tolist() == [1, 0]
    assert np.isfinite([info["final_obs"][1], info["final_info"]["speeds"][1]]).all()


def test_a_start_that_is_refused_changes_nothing(envs):
    before, envs.task.first_speed = envs.batch.snapshot(), np.nan
    with pytest.raises(ValueError, match="qvel .* not finite"):
        envs.reset()
    assert envs.batch.snapshot() == before


def test_a_reward_of_the_wrong_shape_is_named(envs):
    envs.task.reward = np.zeros((2, 1))
    with pytest.raises(ValueError, match=r"reward has shape \(2, 1\)"):
        envs.step([[0], [0]])
