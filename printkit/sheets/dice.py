"""Dice, as stickers for blank dice and as nets to fold."""

from functools import partial

from printkit import geometry, limits
from printkit.design.items import Item
from printkit.drawing.faces import Face, Faces
from printkit.errors import InputError
from printkit.geometry import Box, Point
from printkit.scene import Group, Node, Shape, Text
from printkit.shapes.outline import joined_outline, rect_outline
from printkit.sheets.marks import score_marks
from printkit.sheets.pieces import Piece
from printkit.values.colors import Color

# 12.5 mm on a 16 mm die: the flat between its rounded edges.
_STICKER_SHARE = 25 / 32
_DICE_PER_SPARE = 8
_SMALLEST_NET = 20.0
_TAB_SHARE = 0.25
_NET_BLEED = 1.0
_TAB_COLOR = Color(232, 232, 232)
# Column and row of each face in the cross. The first and last are opposite, and so on inwards,
# and the first three run anticlockwise round their corner, as on a shop's dice.
_CROSS = ((0, 1), (1, 1), (1, 0), (1, 2), (3, 1), (2, 1))


def stickers(faces: Faces) -> list[Piece]:
    """Six for each die, and then spare sets."""
    shape = faces.component.shape
    outline = rect_outline(shape.size * _STICKER_SHARE, shape.size * _STICKER_SHARE)
    sets = [(item, item.copies + -(-item.copies // _DICE_PER_SPARE)) for item in faces.component.items]
    if (total := len(shape.faces) * sum(count for _, count in sets)) > limits.PIECES:
        raise InputError(
            faces.component.where,
            f"{total:,} stickers are past the limit of {limits.PIECES:,} pieces. Lower the count.",
        )
    pieces = []
    for item, count in sets:
        for copy in range(1, count + 1):
            for index, face in enumerate(shape.faces):
                detail = {"face": face, "part": index + 1} | ({"spare": True} if copy > item.copies else {})
                pieces.append(
                    Piece(item.id, copy, outline, False, partial(_sticker, faces, item, copy, index), detail)
                )
    return pieces


def _sticker(faces: Faces, item: Item, copy: int, index: int) -> list[Face]:
    face = faces.draw(item, copy=min(copy, item.copies), face=faces.component.shape.faces[index])
    return [(Group(face, geometry.scaling(_STICKER_SHARE)),)]


def nets(faces: Faces) -> list[Piece]:
    edge = max(faces.component.shape.size, _SMALLEST_NET)
    squares: list[Box] = [(column * edge, row * edge, edge, edge) for column, row in _CROSS]
    corners = {cell: geometry.box_corners(square) for cell, square in zip(_CROSS, squares, strict=True)}
    # Seven tabs, one for each pair of edges that meet: on the band's top, bottom and far end.
    hinges = [
        (corners[column, 1][side], corners[column, 1][side + 1]) for column in (0, 2, 3) for side in (0, 2)
    ]
    hinges.append((corners[3, 1][1], corners[3, 1][2]))
    tabs = [_tab(*hinge) for hinge in hinges]
    middle = corners[1, 1]
    folds = [*zip(middle, [*middle[1:], middle[0]], strict=True), (corners[2, 1][1], corners[2, 1][2])]
    outline = joined_outline([*corners.values(), *tabs], [*folds, *hinges])
    ground = Shape(geometry.polygon_path(*tabs), _TAB_COLOR)
    scores = score_marks(outline.scores)
    return [
        Piece(item.id, copy, outline, False, partial(_net, faces, item, copy, squares, ground, scores))
        for item in faces.component.items
        for copy in range(1, item.copies + 1)
    ]


def _tab(start: Point, end: Point) -> list[Point]:
    """A trapezium outside an edge that runs clockwise round its face."""
    run, rise = (end[0] - start[0]) * _TAB_SHARE, (end[1] - start[1]) * _TAB_SHARE
    return [
        start,
        (start[0] + run + rise, start[1] + rise - run),
        (end[0] - run + rise, end[1] - rise - run),
        end,
    ]


def _net(faces: Faces, item: Item, copy: int, squares: list[Box], ground: Node, scores: Node) -> list[Face]:
    size = faces.component.shape.size
    drawn, scale = faces.draw_all(item, copy), squares[0][2] / size
    # Every face's bleed goes down first, so that none covers a neighbour. Text is drawn only once.
    grounds = [tuple(node for node in face if not isinstance(node, Text)) for face in drawn]
    nodes = [ground]
    for layer, out in ((grounds, _NET_BLEED / scale), (drawn, 0)):
        clip = geometry.rect_path((-out, -out, size + 2 * out, size + 2 * out))
        places = ((scale, 0, 0, scale, x, y) for x, y, _, _ in squares)
        nodes += [Group(face, place, clip) for face, place in zip(layer, places, strict=True)]
    return [(*nodes, scores)]
