import os

import gymnasium
import numpy as np
import pytest

import phalanx

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
# One machine alone, on loopback.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import ray

from phalanx.ray import ShardedCollector


@pytest.fixture(scope="module", autouse=True)
def local_ray():
    ray.init(
        "local",
        num_cpus=3,
        include_dashboard=False,
        _node_ip_address="127.0.0.1",
        object_store_memory=100 << 20,
    )
    yield
    ray.shutdown()


def test_shards_give_one_processs_rollouts_even_when_they_die_or_fail(tmp_path):
    def make_env(worlds):
        return phalanx.VectorEnv("Hopper", worlds, max_episode_steps=25, threads=1)

    def policy(observations, worlds, step):
        return (observations[:, 2:5] + np.array(worlds)[:, None] * 0.7 + step * 0.3) % 2 - 1

    def fatal(observations, worlds, step):
        if step == 45 and 0 in worlds and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return policy(observations, worlds, step)

    def faulty(observations, worlds, step):
        return policy(observations, worlds, step) * (np.nan if step == 70 and 0 in worlds else 1)

    whole = phalanx.Collector(
        gymnasium.make_vec("phalanx/Hopper-v5", 20, max_episode_steps=25), seed=9
    )
    with ShardedCollector(make_env, 20, shards=3, seed=9) as shards:
        for own in policy, fatal:
            np.testing.assert_equal(
                tuple(shards.rollout(own, 30)), tuple(whole.rollout(policy, 30))
            )
        assert (tmp_path / "died").exists()
        with pytest.raises(ValueError, match="not finite"):
            shards.rollout(faulty, 30)
        ray.kill(shards.actors[1], no_restart=False)
        np.testing.assert_equal(tuple(shards.rollout(policy, 30)), tuple(whole.rollout(policy, 30)))


def test_too_few_cores_are_a_warning_and_a_closed_collector_an_error():
    with pytest.warns(UserWarning, match="ask for 4 cores, and the cluster has 3"):
        shards = ShardedCollector(
            lambda worlds: phalanx.VectorEnv("Hopper", worlds), 4, shards=4, seed=0
        )
    shards.close()
    with pytest.raises(ValueError, match="closed"):
        shards.rollout(print, 1)
