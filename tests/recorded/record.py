"""Records MuJoCo's results for the project's own models, for tests/batch/recorded.rs.

Run it again after changing or adding a model: python tests/recorded/record.py

Each model gets a text file. A paragraph is one state, and a line is an array's name and its values.
To keep the files small, the states share out the rows of each two-dimensional field: with STATES
states, state k holds rows k, k + STATES, and so on.
"""

import copy
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import mujoco  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

HERE = Path(__file__).resolve().parent
MODEL_FOLDERS = [HERE.parents[1] / "assets", HERE.parent / "models"]

STATES = 3
TICKS_BETWEEN_STATES = 30
STEPS_A_TICK = 5
STEPS_AHEAD = 10
JACOBIAN_POINT = np.array([0.1, -0.2, 0.3])

INPUTS = ["qpos", "qvel", "ctrl", "act"]
FIELDS = [
    *["ten_length", "xpos", "xquat", "xmat", "xipos", "ximat", "xanchor", "xaxis"],
    *["geom_xpos", "geom_xmat", "site_xpos", "site_xmat"],
    *["subtree_com", "cinert", "cdof", "cvel", "cdof_dot"],
    *["qfrc_bias", "qfrc_passive", "qfrc_actuator", "qacc_smooth", "qacc"],
    *["ten_velocity", "actuator_force", "cfrc_ext", "qfrc_constraint", "sensordata"],
]


def line(name: str, values: Array, digits: int = 6) -> str:
    """An array on one line. Round-off about zero is left out."""
    return " ".join([name, *(f"{value:.{digits}g}" for value in values.ravel().round(9) + 0.0)])


def visit_states(model: mujoco.MjModel) -> Iterator[mujoco.MjData]:
    """States from one episode of random controls, rounded to what the file and f32 can hold."""
    generator = np.random.default_rng(0)
    limited = model.actuator_ctrllimited.astype(bool)[:, None]
    low, high = np.where(limited, model.actuator_ctrlrange, [-1.0, 1.0]).T
    episode = mujoco.MjData(model)
    episode.qvel = generator.uniform(-0.3, 0.3, model.nv)
    while True:
        for _ in range(TICKS_BETWEEN_STATES):
            episode.ctrl = generator.uniform(low, high)
            mujoco.mj_step(model, episode, STEPS_A_TICK)
        state = mujoco.MjData(model)
        for name in INPUTS:
            setattr(state, name, getattr(episode, name).round(5).astype(np.float32))
        yield state


def survives_round_off(model: mujoco.MjModel, state: mujoco.MjData) -> bool:
    """Whether MuJoCo's own next steps stay the same when the positions move by an f32 round-off.

    They do not if a contact opens or closes exactly on a step, and then there is nothing to pin.
    """
    ends = []
    for offset in np.random.default_rng(0).uniform(-1e-7, 1e-7, (16, model.nq)):
        data = copy.copy(state)
        data.qpos += offset
        mujoco.mj_step(model, data, STEPS_AHEAD)
        ends.append(data.qvel.copy())
    return bool(np.ptp(ends, axis=0).max() < 5e-4 * np.abs(ends[0] - state.qvel).max())


def jacobian(model: mujoco.MjModel, data: mujoco.MjData) -> Array:
    """The Jacobian of JACOBIAN_POINT in the last body: three linear rows, then three angular."""
    body = model.nbody - 1
    point = data.xpos[body] + data.xmat[body].reshape(3, 3) @ JACOBIAN_POINT
    rows = np.zeros((6, model.nv))
    mujoco.mj_jac(model, data, rows[:3], rows[3:], point, body)
    return rows


def describe(model: mujoco.MjModel, data: mujoco.MjData, index: int) -> Iterator[str]:
    """The lines of one state's paragraph."""
    for name in INPUTS:
        yield line(name, getattr(data, name).round(5), digits=9)
    mujoco.mj_forward(model, data)
    mujoco.mj_rnePostConstraint(model, data)
    for name in FIELDS:
        values = getattr(data, name)
        yield line(name, values[index::STATES] if values.ndim == 2 else values)
    yield line("jacobian", jacobian(model, data))
    mujoco.mj_step(model, data, STEPS_AHEAD)
    yield line("later_qpos", data.qpos, digits=7)
    yield line("later_qvel", data.qvel, digits=7)


def record(path: Path) -> str:
    """The whole file for one model, with its constraints solved to convergence."""
    model = mujoco.MjModel.from_xml_path(str(path))
    model.opt.solver = mujoco.mjtSolver.mjSOL_NEWTON
    model.opt.iterations = 200
    model.opt.tolerance = 1e-12
    steady = (state for state in visit_states(model) if survives_round_off(model, state))
    states = enumerate(islice(steady, STATES))
    return "\n\n".join("\n".join(describe(model, data, index)) for index, data in states) + "\n"


def main() -> None:
    for folder in MODEL_FOLDERS:
        for path in sorted(folder.glob("*.xml")):
            (HERE / f"{path.stem}.txt").write_text(record(path))


if __name__ == "__main__":
    main()
