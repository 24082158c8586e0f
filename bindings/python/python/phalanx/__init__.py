"""A physics engine that steps thousands of MJCF robots on SIMD lanes.

Importing it registers Gymnasium's eleven MuJoCo tasks as `phalanx/Ant-v5` and so on.
"""

from phalanx._batch import Batch
from phalanx._character import Character, Part
from phalanx._clip import Clip, Track
from phalanx._collect import Collector, Policy, Trajectories
from phalanx._envs import Env, VectorEnv
from phalanx._fluid import Fluid, FluidSettings
from phalanx._mesh import MorphTarget, SkinnedMesh
from phalanx._model import Model
from phalanx._native import ModelError, Shape
from phalanx._poses import Layer, Poses
from phalanx._puppet import Puppet
from phalanx._ragdoll import Y_UP, Limb, Ragdoll, RagdollSpec
from phalanx._render import Camera, Renderer
from phalanx._skeleton import Skeleton, Skin
from phalanx._soft import SoftBody, SoftShape
from phalanx._task import Data, Outcome, Streams, Task
from phalanx._world import Hits, Instance, World
from phalanx.tasks import register

register()
del register

__all__ = [
    "Y_UP",
    "Batch",
    "Camera",
    "Character",
    "Clip",
    "Collector",
    "Data",
    "Env",
    "Fluid",
    "FluidSettings",
    "Hits",
    "Instance",
    "Layer",
    "Limb",
    "Model",
    "ModelError",
    "MorphTarget",
    "Outcome",
    "Part",
    "Policy",
    "Poses",
    "Puppet",
    "Ragdoll",
    "RagdollSpec",
    "Renderer",
    "Shape",
    "Skeleton",
    "Skin",
    "SkinnedMesh",
    "SoftBody",
    "SoftShape",
    "Streams",
    "Task",
    "Track",
    "Trajectories",
    "VectorEnv",
    "World",
]
