"""A physics engine that steps thousands of MJCF robots on SIMD lanes.

Importing it registers Gymnasium's eleven MuJoCo tasks as `phalanx/Ant-v5` and so on.
"""

from phalanx import _native
from phalanx._batch import Batch, BatchContact
from phalanx._character import Character, Part
from phalanx._clip import Clip, Track
from phalanx._collect import Collector, Policy, Trajectories
from phalanx._envs import Env, VectorEnv
from phalanx._mesh import MorphTarget, SkinnedMesh
from phalanx._model import Model
from phalanx._native import ModelError, Shape
from phalanx._poses import Layer, Poses
from phalanx._puppet import Puppet
from phalanx._ragdoll import Y_UP, Limb, Ragdoll, RagdollSpec
from phalanx._render import Camera, Renderer
from phalanx._skeleton import Skeleton, Skin
from phalanx._task import Data, Outcome, Streams, Task
from phalanx._world.bodies import BodyState, Inertial
from phalanx._world.colliders import Collider, Contact
from phalanx._world.drives import JointDrive, JointDriveOptions
from phalanx._world.events import Event
from phalanx._world.fluid import FluidRef, FluidSettings
from phalanx._world.instance import InstanceBody, InstanceRef
from phalanx._world.joints import JointState, RigidJoint, RigidJointOptions
from phalanx._world.queries import Hits, QueryFilter
from phalanx._world.settings import WorldSettings
from phalanx._world.soft import SoftBody, SoftBodyOptions, SoftBodyRef
from phalanx._world.world import World
from phalanx.tasks import register

__version__ = _native.VERSION

__all__ = [
    "Y_UP",
    "Batch",
    "BatchContact",
    "BodyState",
    "Camera",
    "Character",
    "Clip",
    "Collector",
    "Collider",
    "Contact",
    "Data",
    "Env",
    "Event",
    "FluidRef",
    "FluidSettings",
    "Hits",
    "Inertial",
    "InstanceBody",
    "InstanceRef",
    "JointDrive",
    "JointDriveOptions",
    "JointState",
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
    "QueryFilter",
    "Ragdoll",
    "RagdollSpec",
    "Renderer",
    "RigidJoint",
    "RigidJointOptions",
    "Shape",
    "Skeleton",
    "Skin",
    "SkinnedMesh",
    "SoftBody",
    "SoftBodyOptions",
    "SoftBodyRef",
    "Streams",
    "Task",
    "Track",
    "Trajectories",
    "VectorEnv",
    "World",
    "WorldSettings",
]

# Pickles name a class by its module, and the private ones must stay free to change.
for _class in map(globals().get, __all__):
    if isinstance(_class, type) and _class.__module__.startswith("phalanx._"):
        _class.__module__ = __name__

register()
del register, _class
