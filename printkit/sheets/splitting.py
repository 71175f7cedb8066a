"""A polyhex too large for the paper → parts that are cut along cell edges, with labelled joins."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

from printkit import geometry
from printkit.drawing.faces import Face, Faces
from printkit.geometry import Box, Point, hexgrid
from printkit.geometry.hexgrid import Cell
from printkit.scene import Group, Node, Shape, Stroke, Text
from printkit.shapes.outline import Outline, joined_outline, rect_outline, shape_centres
from printkit.sheets.marks import HAIRLINE
from printkit.sheets.pieces import Piece
from printkit.text.typesetter import TextStyle, Typesetter
from printkit.values.colors import BLACK, WHITE

_LABEL_RADIUS = 2.0


def split_pieces(
    pieces: Sequence[Piece], faces: Faces, typesetter: Typesetter, fits: Callable[[Outline], bool]
) -> list[Piece]:
    """A single cell that does not fit stays a part, for packing to refuse."""
    shape = faces.component.shape
    centres = dict(zip(shape.cells, shape_centres(shape), strict=True))
    hexagons = {cell: hexgrid.corners(x, y, shape.size) for cell, (x, y) in centres.items()}

    def box_of(cells: Sequence[Cell]) -> Box:
        return geometry.bounds(corner for cell in cells for corner in hexagons[cell])

    verdicts: dict[Point, bool] = {}

    def group_fits(cells: Sequence[Cell]) -> bool:
        _, _, width, height = box_of(cells)
        size = (round(width, 4), round(height, 4))
        if size not in verdicts:
            box = rect_outline(width, height)
            verdicts[size] = fits(joined_outline(box.parts))
        return verdicts[size]

    orders = (sorted(centres), sorted(centres, key=lambda cell: centres[cell][::-1]))
    groups = min((_groups(order, group_fits) for order in orders), key=len)
    labels = _join_labels(groups, centres, shape.size, typesetter)
    parts = []
    for number, (cells, marks) in enumerate(zip(groups, labels, strict=True), 1):
        box = box_of(cells)
        shift = geometry.translation(-box[0], -box[1])
        outline = joined_outline([geometry.moved(hexagons[cell], shift) for cell in cells])
        parts += [
            Piece(
                piece.id,
                piece.copy,
                outline,
                piece.two_sided,
                partial(_part, piece, box, marks),
                {"part": number},
            )
            for piece in pieces
        ]
    return parts


def _groups(order: list[Cell], fits: Callable[[Sequence[Cell]], bool]) -> list[list[Cell]]:
    left, groups = dict.fromkeys(order), []
    while left:
        group = [next(iter(left))]
        del left[group[0]]
        for member in group:
            for cell in hexgrid.neighbours(member):
                if cell in left and fits([*group, cell]):
                    del left[cell]
                    group.append(cell)
        groups.append(group)
    return groups


def _join_labels(
    groups: list[list[Cell]], centres: dict[Cell, Point], flats: float, typesetter: Typesetter
) -> list[list[Node]]:
    """The same letter on both sides of one edge of each join."""
    labels: list[list[Node]] = [[] for _ in groups]
    beside = [{near: cell for cell in group for near in hexgrid.neighbours(cell)} for group in groups]
    joins = 0
    for first, second in combinations(range(len(groups)), 2):
        pairs = [(beside[first][cell], cell) for cell in groups[second] if cell in beside[first]]
        if not pairs:
            continue
        letter = chr(ord("A") + joins % 26) + (str(joins // 26) if joins >= 26 else "")
        joins += 1
        block = typesetter.block(letter, TextStyle(size=2.6 if len(letter) == 1 else 1.8), None)
        ends = [centres[cell] for cell in pairs[len(pairs) // 2]]
        share = 0.5 - (_LABEL_RADIUS + 1) / flats
        for index, (own, other) in ((first, ends), (second, ends[::-1])):
            x, y = own[0] + (other[0] - own[0]) * share, own[1] + (other[1] - own[1]) * share
            disc = Shape(geometry.circle_path(x, y, _LABEL_RADIUS), WHITE, Stroke(BLACK, HAIRLINE))
            labels[index] += [disc, Text(block.runs(x - block.width / 2, y - block.height / 2))]
    return labels


def _part(whole: Piece, box: Box, labels: list[Node]) -> list[Face]:
    front, *back = whole.draw()
    left, top, width, _ = box
    from_right = whole.outline.width - left - width
    return [
        (Group((*front, *labels), geometry.translation(-left, -top)),),
        *((Group(face, geometry.translation(-from_right, -top)),) for face in back),
    ]
