"""A task from your own MJCF, with randomised masses and friction and a scan of heights."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

import phalanx

GRID = [(x, y, 1) for x in (-0.3, 0, 0.3, 0.6) for y in (-0.2, 0, 0.2)]


class Walk(phalanx.Task):
    model = phalanx.Model.bundled("quadruped")  # or phalanx.Model.from_file("robot.xml")
    frame_skip = 5
    nominal = phalanx.Batch(model, 1).read(["body_mass", "geom_friction"])

    def start(self, random: phalanx.Streams) -> dict[str, ArrayLike]:
        mass, friction = random.uniform(0.8, 1.2, 2).T
        return {
            "qvel": random.normal(0.1, self.model.nv),
            "body_mass": self.nominal["body_mass"] * mass[:, None],
            "geom_friction": self.nominal["geom_friction"] * friction[:, None, None],
        }

    def observe(self, data: phalanx.Data) -> NDArray[np.float32]:
        heights = data.batch.scan(GRID, (0, 0, -1), body=1, level=True, only_ground=True)
        return np.hstack([data.qpos[:, 3:], data.qvel, heights])

    def evaluate(
        self, before: phalanx.Data, action: NDArray[np.float32], after: phalanx.Data
    ) -> phalanx.Outcome:
        speed = (after.qpos[:, 0] - before.qpos[:, 0]) / self.dt
        return phalanx.Outcome(reward=speed, terminated=after.qpos[:, 2] < 0.12)


if __name__ == "__main__":
    envs = phalanx.VectorEnv(Walk(), num_envs=1024, max_episode_steps=500)
    observations, _ = envs.reset(seed=0)
    rewards = [envs.step(envs.action_space.sample())[1] for _ in range(100)]
    print(f"Observations {observations.shape}, mean reward {np.mean(rewards):.3f}")
