"""The version in every pickle of Phalanx's own."""

from typing import Any

FORMAT = 1
"""Raise this when what any class pickles changes, and go on reading the kept pickles."""


class Versioned:
    """Its pickle gives the format before the state, so a newer one is refused before it is read."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, (type(self), FORMAT), self.__getstate__()


def _blank(kind: type[Versioned], version: int) -> Versioned:
    """Pickles name this function, so it must stay where it is."""
    if version > FORMAT:
        raise ValueError(
            f"this {kind.__name__} was pickled by a later release of Phalanx: "
            f"its format is {version}, and this release reads up to {FORMAT}"
        )
    return object.__new__(kind)
