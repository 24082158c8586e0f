"""Compiled models."""

import operator
import os
import warnings
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from phalanx import _native
from phalanx._arguments import hint, require
from phalanx._pickles import Versioned

Kind = Literal[
    "body", "joint", "geom", "site", "tendon", "actuator", "equality", "sensor", "keyframe"
]
Files = Mapping[str, bytes]


class Model(Versioned):
    """A model that never changes. Its attributes are named and laid out as in MuJoCo's `mjModel`.

    It keeps the files that it was read from, so a pickle of it opens on any machine.
    """

    def __init__(self, *, _source: str, _is_xml: bool, _files: Files) -> None:
        """Use `from_file`, `from_xml` or `bundled`."""
        self._source = _source, _is_xml
        self._native = _native.Model(_source, _is_xml, dict(_files))
        self._shapes = {name: tuple(shape) for name, shape in self._native.shapes().items()}
        self._names = self._native.names()
        constants = self._native.constants()

        def constant(name: str, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
            array = np.array(constants[name], dtype).reshape(shape)
            array.flags.writeable = False
            return array

        self.name = str(constants["name"])
        self.timestep = float(str(constants["timestep"]))
        self.nq, self.nv, self.nu, self.na = (
            self._shapes[f][0] for f in ("qpos", "qvel", "ctrl", "act")
        )
        self.nbody, self.njnt, self.ngeom, self.nsite, self.nsensor, self.nkey = (
            len(self._names[kind])
            for kind in ("body", "joint", "geom", "site", "sensor", "keyframe")
        )
        self.qpos0 = constant("qpos0", np.float32, self.nq)
        self.jnt_qposadr = constant("jnt_qposadr", int, self.njnt)
        self.jnt_dofadr = constant("jnt_dofadr", int, self.njnt)
        self.jnt_range = constant("jnt_range", np.float32, self.njnt, 2)
        self.actuator_ctrlrange = constant("actuator_ctrlrange", np.float32, self.nu, 2)
        self.sensor_adr = constant("sensor_adr", int, self.nsensor)
        self.sensor_dim = constant("sensor_dim", int, self.nsensor)
        self.key_qpos = constant("key_qpos", np.float32, self.nkey, self.nq)
        self.key_ctrl = constant("key_ctrl", np.float32, self.nkey, self.nu)
        self._is_frozen = True

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        """Load an MJCF file. A fault is a `ModelError` that names the file, line and cause."""
        return cls(_source=os.fspath(path), _is_xml=False, _files={})._warned()

    @classmethod
    def from_xml(cls, xml: str, files: Files | None = None) -> Self:
        """Load MJCF text. Files that it names are sought in `files`, and then on the disk."""
        return cls(_source=xml, _is_xml=True, _files=files or {})._warned()

    @classmethod
    def bundled(cls, name: str) -> Self:
        """One of Phalanx's own: cartpole, humanoid, pendulum or quadruped."""
        texts = _native.Model.bundled()
        if name not in texts:
            raise ValueError(f"no bundled model is named {name!r}; they are {', '.join(texts)}")
        return cls.from_xml(texts[name])

    def names(self, kind: Kind) -> list[str | None]:
        """The name of each element of a kind, in order."""
        if kind not in self._names:
            raise ValueError(f"the kind must be one of {', '.join(self._names)}, not {kind!r}")
        return list(self._names[kind])

    def index(self, kind: Kind, name: str | int) -> int:
        """An element's place among those of its kind. A number is checked and given back."""
        names = self.names(kind)
        if isinstance(name, str) and name in names:
            return names.index(name)
        if not isinstance(name, str) and 0 <= operator.index(name) < len(names):
            return operator.index(name)
        raise ValueError(
            f"the model has no {kind} {name!r}{hint(str(name), [n for n in names if n])}"
        )

    def shape(self, field: str) -> tuple[int, ...]:
        """The shape of a field in one world."""
        if field not in self._shapes:
            raise ValueError(f"no field is named {field!r}{hint(field, list(self._shapes))}")
        return self._shapes[field]

    def _warned(self) -> Self:
        for warning in self._native.warnings():
            warnings.warn(warning, stacklevel=3)
        return self

    def __setattr__(self, name: str, value: object) -> None:
        if "_is_frozen" in vars(self):
            raise AttributeError(f"a model never changes, so {name!r} cannot be set")
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        files = {os.fspath(path): data for path, data in self._native.files().items()}
        return {"_source": self._source[0], "_is_xml": self._source[1], "_files": files}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Model.__init__(self, **state)

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<phalanx.Model {self.name!r}: nq {self.nq}, nv {self.nv}, nu {self.nu}>"


def require_model(model: object) -> Model:
    return require("the model", model, Model)
