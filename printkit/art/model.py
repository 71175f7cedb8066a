"""A picture that has been read."""

from typing import NamedTuple

from printkit import scene


class Art(NamedTuple):
    """`node` draws within (0, 0, width, height), in the art's own units.

    `pixels` is how many pixels span that box, at the coarsest bitmap in it; None for pure vectors.
    Each warning names the file, something in it that is not drawn, and the remedy.
    """

    node: scene.Node
    width: float
    height: float
    pixels: tuple[int, int] | None = None
    warnings: tuple[str, ...] = ()
