"""A die's solid → a Wavefront OBJ model."""

from collections.abc import Sequence

from printkit.geometry import Polygon
from printkit.shapes.solids import Solid


def solid_obj(solid: Solid, pictured: Sequence[Polygon]) -> str:
    """`pictured` is where each face's corners are in the texture, as shares from its top left."""
    lines = [_line("v", corner) for corner in solid.corners]
    lines += [_line("vt", (across, 1 - down)) for corners in pictured for across, down in corners]
    lines += [_line("vn", solid.normal(face)) for face in range(len(solid.faces))]
    for face, loop in enumerate(solid.faces):
        points = [f"{corner + 1}/{face * len(loop) + at + 1}/{face + 1}" for at, corner in enumerate(loop)]
        # The format wants them anticlockwise.
        lines += [f"f {points[0]} {points[at + 1]} {points[at]}" for at in range(1, len(loop) - 1)]
    return "\n".join([*lines, ""])


def _line(verb: str, numbers: Sequence[float]) -> str:
    return " ".join([verb, *(f"{number:z.6f}" for number in numbers)])
