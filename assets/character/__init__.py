"""The source of `assets/character.glb`: run `python -m assets.character` in the repository's root.

The axes are glTF's: Y is up, the character faces +Z and its left is +X. Lengths are in metres.
"""
