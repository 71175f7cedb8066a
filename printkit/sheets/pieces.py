"""The things that are printed and cut out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from printkit.design.items import Item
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

    @property
    def is_spare(self) -> bool:
        return bool(self.detail and self.detail.get("spare"))

    @property
    def part(self) -> int:
        """Its number among the parts of a split piece or the stickers of a die; otherwise 0."""
        return int(self.detail.get("part", 0)) if self.detail else 0


class _Flat(Struct, gc=False):
    """Draws a piece that is just an item's faces."""

    faces: Faces
    item: Item
    copy: int

    def __call__(self) -> Sequence[Face]:
        return self.faces.draw_all(self.item, self.copy)


def flat_pieces(faces: Faces) -> list[Piece]:
    two_sided = bool(faces.component.back)
    return [
        Piece(item.id, copy, faces.outline, two_sided, _Flat(faces, item, copy))
        for item in faces.component.items
        for copy in range(1, item.copies + 1)
    ]


def draw_pieces(pieces: Sequence[Piece]) -> list[Sequence[Face]]:
    """Some pieces of one stack. Flat ones are drawn together."""
    flat = [piece.draw for piece in pieces if isinstance(piece.draw, _Flat)]
    if len(flat) == len(pieces) > 0:
        return flat[0].faces.draw_each([(each.item, each.copy) for each in flat])
    return [piece.draw() for piece in pieces]
