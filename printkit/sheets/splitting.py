"""A piece too large for the paper → its parts, with labelled joins."""

from collections.abc import Sequence
from functools import partial

from printkit import geometry
from printkit.drawing.faces import Face
from printkit.geometry import Box, Point
from printkit.scene import Group, Node, Shape, Stroke, Text
from printkit.shapes.parts import Part
from printkit.sheets.marks import HAIRLINE
from printkit.sheets.pieces import Piece
from printkit.text.typesetter import TextStyle, Typesetter
from printkit.values.colors import BLACK, WHITE

_LABEL_RADIUS = 2.0


def split_pieces(pieces: Sequence[Piece], parts: Sequence[Part], typesetter: Typesetter) -> list[Piece]:
    found = []
    for number, (box, outline, joins) in enumerate(parts, 1):
        labels = [node for join in joins for node in _label(*join, typesetter)]
        for piece in pieces:
            draw = partial(_part, piece, box, labels)
            found.append(Piece(piece.id, piece.copy, outline, piece.two_sided, draw, {"part": number}))
    return found


def _label(join: int, centre: Point, typesetter: Typesetter) -> list[Node]:
    letter, (x, y) = chr(ord("A") + join % 26) + (str(join // 26) if join >= 26 else ""), centre
    block = typesetter.block(letter, TextStyle(size=2.6 if len(letter) == 1 else 1.8), None)
    disc = Shape(geometry.circle_path(x, y, _LABEL_RADIUS), WHITE, Stroke(BLACK, HAIRLINE))
    return [disc, Text(block.runs(x - block.width / 2, y - block.height / 2))]


def _part(whole: Piece, box: Box, labels: list[Node]) -> list[Face]:
    front, *back = whole.draw()
    left, top, width, _ = box
    from_right = whole.outline.width - left - width
    return [
        (Group((*front, *labels), geometry.translation(-left, -top)),),
        *((Group(face, geometry.translation(-from_right, -top)),) for face in back),
    ]
