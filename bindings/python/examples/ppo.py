"""Train Stable-Baselines3's PPO on a batch: pip install stable-baselines3"""

from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from phalanx.sb3 import VecEnv

env = VecNormalize(VecMonitor(VecEnv("phalanx/InvertedPendulum-v5", n_envs=64)))
agent = PPO("MlpPolicy", env, n_steps=64, batch_size=512, learning_rate=1e-3, device="cpu", seed=0)
agent.learn(200_000)

env.training = False
mean, _ = evaluate_policy(agent, env, n_eval_episodes=64)
print(f"Mean return: {mean} of at most 1000")
