"""Small glTF files, each of which uses one of the format's freedoms.

All are valid, except for two faults that real files have and that readers are expected to forgive:
`byte_order_mark` and `careless_weights`.
"""

from pathlib import Path

# Importing each adds its recipes.
from . import clips, containers, nodes, vertices  # noqa: F401
from .sample import RECIPES, Sample


def write_all(folder):
    """Writes every sample into a folder, and returns their paths by name."""
    paths = {}
    for name, build in RECIPES.items():
        sample = Sample()
        build(sample)
        if sample.has_scene:
            sample.add_scene()
        paths[name] = sample.write(Path(folder) / name)
    return paths
