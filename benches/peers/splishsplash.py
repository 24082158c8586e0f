"""Fluid in SPlisHSPlasH: `python -m peers.splishsplash ENGINES METHOD ...`.

It stands in for benches/engines, whose executable is ENGINES, and takes the same arguments after
that. Of its requests it answers a count, `quality` and `escaped`.
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from peers.harness import seconds_for

METHODS: dict[str, dict[str, object]] = {
    # As in the dam break that it ships with. Its stricter defaults take 1.7 times as long.
    "dfsph": {"simulationMethod": 4, "cflFactor": 1, "DFSPH": {"maxError": 0.05}},
    # Its choice of step ignores the speed of sound, which is what limits this method. At its
    # default stiffness of 50 the water is squeezed by tens of per cent, and at this one by about 1%.
    "wcsph": {
        "simulationMethod": 0,
        "cflMethod": 0,
        "timeStepSize": 0.001,
        "WCSPH": {"stiffness": 50_000},
    },
}
"""All else is left at its default."""

WALLS_OF_PARTICLES = {"boundaryHandlingMethod": 0}
"""Its default, a volume map, scatters a lattice that starts in a corner, and is no faster."""


class Trial:
    """One run. The simulator is a singleton, so a process can have no more."""

    def __init__(self, fluid: dict[str, Any], method: str, folder: Path) -> None:
        library = import_module("pysplishsplash")
        self.fluid = fluid
        self.simulator = library.Exec.SimulatorBase()
        scene = write_scene(fluid, method, folder)
        self.simulator.init(str(scene), useCache=False, outputDir=str(folder), useGui=False)
        self.simulator.initSimulation()
        # Only a run finishes building the walls, so take the shortest one and undo it.
        self.simulator.setValueFloat(self.simulator.STOP_AT, 1e-9)
        self.simulator.runSimulation()
        self.simulator.setValueFloat(self.simulator.STOP_AT, -1)
        self.simulator.reset()
        self.model = library.Simulation.getCurrent().getFluidModel(0)
        self.clock = library.TimeManager.getCurrent()
        self.compressions: list[float] = []

    def answer(self, request: str) -> float:
        if request == "quality":
            return float(np.mean(self.compressions))
        if request == "escaped":
            (low, high), positions = self.fluid["tank"], self.field("position")
            return int(np.sum(~((low <= positions) & (positions <= high)).all(axis=1)))
        return sum(self.step() for _ in range(int(request)))

    def step(self) -> float:
        """Take its own steps until the scene's next one is over, and return the seconds spent."""
        end, seconds = (len(self.compressions) + 1) * self.fluid["timestep"], 0.0
        while self.clock.getTime() < end:
            seconds += seconds_for(self.simulator.timeStepNoGUI)
        excess = self.field("density") / self.fluid["density"] - 1
        self.compressions.append(float(np.maximum(excess, 0).mean()))
        return seconds

    def field(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self.model.getFieldBuffer(name))[: self.model.numActiveParticles()]


def write_scene(fluid: dict[str, Any], method: str, folder: Path) -> Path:
    particles = write_particles(fluid["particles"], folder / "fluid.pda")
    walls = write_particles(fluid["walls"], folder / "walls.pda")
    # A body has to have a mesh, but one with particles only shows it.
    mesh, scene = folder / "walls.obj", folder / "scene.json"
    mesh.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    settings = {"particleRadius": fluid["spacing"] / 2, "gravitation": fluid["gravity"]}
    contents = {
        "Configuration": settings | WALLS_OF_PARTICLES | METHODS[method],
        "Materials": [{"id": "Fluid", "density0": fluid["density"]}],
        "FluidModels": [{"particleFile": particles}],
        "RigidBodies": [{"particleFile": walls, "geometryFile": mesh.name}],
    }
    scene.write_text(json.dumps(contents))
    return scene


def write_particles(positions: list[list[float]], file: Path) -> str:
    """In Maya's text format, the simplest that it reads."""
    header = f"ATTRIBUTES\nposition\nTYPES\nV\nNUMBER_OF_PARTICLES: {len(positions)}\nBEGIN DATA"
    np.savetxt(file, positions, header=header, comments="")
    return file.name


def load_opengl() -> None:
    """The wheel calls OpenGL without linking to it, so it cannot be imported before this."""
    try:
        ctypes.CDLL("libGL.so.1", ctypes.RTLD_GLOBAL)
    except OSError as failure:
        raise OSError("SPlisHSPlasH needs libGL.so.1, which is in Debian's libgl1") from failure


def take_standard_output() -> TextIO:
    """Keep it for the answers. The library's log would go there too."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return answers


def main() -> None:
    engines, method, scene, scale, threads, sleeping = sys.argv[1:]
    command = [engines, "describe", scene, scale, threads, sleeping]
    fluid = json.loads(subprocess.check_output(command))
    os.environ["OMP_NUM_THREADS"] = threads
    load_opengl()
    with take_standard_output() as answers, tempfile.TemporaryDirectory() as folder:
        trial = Trial(fluid, method, Path(folder))
        for request in sys.stdin:
            print(trial.answer(request.strip()), file=answers, flush=True)


if __name__ == "__main__":
    main()
