"""Writes the character beside this folder."""

from pathlib import Path

from . import body, clips, glb

Path(__file__).parent.with_suffix(".glb").write_bytes(glb.encode(body.mesh(), clips.clips()))
