"""A piece too large for the paper → its parts, with labelled joins."""

from collections.abc import Sequence
from functools import partial

from printkit import geometry
from printkit.drawing.edition import Edition
from printkit.drawing.faces import Face
from printkit.geometry import Box
from printkit.scene import Group, Node, Shape, Stroke, Text
from printkit.shapes.parts import APRON, Join, Part
from printkit.sheets.marks import HAIRLINE
from printkit.sheets.pieces import Piece
from printkit.text.typesetter import TextStyle
from printkit.values.colors import BLACK, WHITE

_LABEL_RADIUS = 2.0
# A label lies on any bleed beyond this, so that it stays on the paper.
_CLEAR_BLEED = 2.0


def split_pieces(
    pieces: Sequence[Piece], parts: Sequence[Part], edition: Edition, bleed: float
) -> list[Piece]:
    found = []
    for number, (box, outline, joins) in enumerate(parts, 1):
        on_art = [node for join in joins if not join.outward for node in _label(join, edition, bleed)]
        beside = [node for join in joins if join.outward for node in _label(join, edition, bleed)]
        labels = (Group(tuple(beside), geometry.translation(-box[0], -box[1])),) if beside else ()
        for piece in pieces:
            draw = partial(_part, piece, box, on_art)
            found.append(
                Piece(piece.id, piece.copy, outline, piece.two_sided, draw, {"part": number}, labels)
            )
    return found


def _label(join: Join, edition: Edition, bleed: float) -> list[Node]:
    (x, y), radius = join.at, _LABEL_RADIUS
    sign = chr(ord("A") + join.number % 26) + (str(join.number // 26) if join.number >= 26 else "")
    if join.outward:
        radius, away = APRON / 2 - HAIRLINE, min(bleed, _CLEAR_BLEED) + APRON / 2
        x, y = x + away * join.outward[0], y + away * join.outward[1]
    block = edition.typesetter.block(sign, TextStyle(size=2.6 if len(sign) == 1 else 1.8), None)
    disc = Shape(geometry.circle_path(x, y, radius), WHITE, Stroke(BLACK, HAIRLINE))
    return [disc, Text(block.runs(x - block.width / 2, y - block.height / 2))]


def _part(whole: Piece, box: Box, labels: list[Node]) -> list[Face]:
    front, *back = whole.draw()
    left, top, width, _ = box
    from_right = whole.outline.width - left - width
    return [
        (Group((*front, *labels), geometry.translation(-left, -top)),),
        *((Group(face, geometry.translation(-from_right, -top)),) for face in back),
    ]
