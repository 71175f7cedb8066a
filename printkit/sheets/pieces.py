"""The things that are printed and cut out."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from printkit.drawing.faces import Face, Faces
from printkit.shapes.outline import Outline


class Piece(Struct, frozen=True, eq=False):
    """One thing to cut out. `draw` gives its front, and its back if it is `two_sided`.

    A die's stickers and the parts of a split board share an id and a copy; `detail` tells them apart.
    `labels` are printed beside its front, and cut away.
    """

    id: str
    copy: int
    outline: Outline
    two_sided: bool
    draw: Callable[[], Sequence[Face]]
    detail: Mapping[str, Any] | None = None
    labels: Face = ()


def flat_pieces(faces: Faces) -> list[Piece]:
    two_sided = bool(faces.component.back)
    return [
        Piece(item.id, copy, faces.outline, two_sided, partial(faces.draw_all, item, copy))
        for item in faces.component.items
        for copy in range(1, item.copies + 1)
    ]
