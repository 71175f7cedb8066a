"""A picture that has been read."""

from typing import NamedTuple

from printkit.graphics import scene


class Effects(NamedTuple):
    """An SVG that only resvg draws right. `source` refers to no other file.

    Its text needs `letters`, and one font from each list of `families`.
    """

    source: str
    letters: str
    families: tuple[tuple[str, ...], ...]


class Art(NamedTuple):
    """`node` draws within (0, 0, width, height), in the art's own units.

    `pixels` is how many pixels span that box, at the coarsest bitmap in it; None for pure vectors.
    Each warning names the file, something in it that is not drawn, and the remedy.
    With `effects`, `node` holds only what vectors can show, and `ArtLibrary.placed` gives the whole.
    `weight` is about how many bytes of memory it takes.
    """

    node: scene.Node
    width: float
    height: float
    pixels: tuple[int, int] | None = None
    warnings: tuple[str, ...] = ()
    uses_color: bool = False
    uses_lang: bool = False
    effects: Effects | None = None
    weight: int = 0
    file: str = ""
