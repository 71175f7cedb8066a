"""Pieces that are not flat: stickers for a blank, and nets to fold."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

from printkit import geometry, limits
from printkit.design.items import Item
from printkit.drawing.faces import Face, Faces
from printkit.errors import InputError
from printkit.geometry import Path
from printkit.scene import Group, Node, Shape, Text
from printkit.shapes.nets import FoldingNet, Sticker
from printkit.sheets.marks import score_ground, score_marks
from printkit.sheets.pieces import Piece
from printkit.values.colors import WHITE, Color

_DICE_PER_SPARE = 8
_TAB_COLOR = Color(232, 232, 232)


def sticker_pieces(faces: Faces, sticker: Sticker) -> list[Piece]:
    """A set for each die, and then spare sets."""
    shape = faces.component.shape
    sets = [(item, item.copies + -(-item.copies // _DICE_PER_SPARE)) for item in faces.component.items]
    if (total := len(shape.faces) * sum(count for _, count in sets)) > limits.PIECES:
        raise InputError(
            faces.component.where,
            f"{total:,} stickers are past the limit of {limits.PIECES:,} pieces. Lower the count.",
        )
    pieces = []
    for item, count in sets:
        for copy in range(1, count + 1):
            for number, face in enumerate(shape.faces, 1):
                detail = {"face": face, "part": number} | ({"spare": True} if copy > item.copies else {})
                draw = partial(_sticker, faces, item, copy, face, sticker)
                pieces.append(Piece(item.id, copy, sticker.outline, False, draw, detail))
    return pieces


def _sticker(faces: Faces, item: Item, copy: int, face: object, sticker: Sticker) -> list[Face]:
    return [(Group(faces.draw(item, copy=min(copy, item.copies), face=face), sticker.matrix),)]


def net_pieces(faces: Faces, net: FoldingNet) -> list[Piece]:
    ground, scores = Shape(geometry.polygon_path(*net.tabs), _TAB_COLOR), score_marks(net.outline.scores)
    if not faces.component.shape.faces:
        # A figure's folds run through its art, so white between the dashes shows them on a dark ground.
        scores = Group((score_ground(net.outline.scores), scores))
    return [
        Piece(item.id, copy, net.outline, False, partial(_net, faces, item, copy, net, ground, scores))
        for item in faces.component.items
        for copy in range(1, item.copies + 1)
    ]


def _net(faces: Faces, item: Item, copy: int, net: FoldingNet, ground: Node, scores: Node) -> list[Face]:
    drawn = faces.draw_all(item, copy)
    # Text is drawn only once.
    grounds = [tuple(node for node in face if not isinstance(node, Text)) for face in drawn]

    def placed(sides: Sequence[Face], clip: Path) -> list[Node]:
        # A figure with no back shows its front both ways.
        return [Group(side, place, clip) for side, place in zip(cycle(sides), net.places)]

    *outer, exact = net.clips
    bleeds = (node for clip in outer for node in placed(grounds, clip))
    paper = [Shape(geometry.polygon_path(*net.bare), WHITE)] if net.bare else []
    return [(ground, *bleeds, *paper, *placed(drawn, exact), scores)]
