"""Draws a piece with a line from a letter to each of its named parts."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from printkit.booklet.blocks import Picture, plain_paragraph
from printkit.booklet.column import Column
from printkit.booklet.flow import capsule
from printkit.booklet.pagination import placed
from printkit.core.colors import WHITE
from printkit.design.shapes.outline import Outline
from printkit.graphics import geometry
from printkit.graphics.geometry import Box, Point, Polygon
from printkit.graphics.polygons import contains
from printkit.graphics.scene import Node, Shape, Stroke

# In millimetres on the page: from the piece's edge to the middle of a letter, and between two letters.
_REACH = 5.5
_PITCH = 5.6
# How much longer a line may be in order not to cross another part, or another letter's place.
_CROSSING = 40.0
_CROWDING = 15.0
# The picture of a piece has this margin, at real size, for the line round it.
_EDGE = 0.5


class _Pointer(NamedTuple):
    """A line from `letter`, which stands beside the piece, to `tip`."""

    side: str
    letter: Point
    tip: Point


def labelled_piece(
    column: Column, piece: Picture, outline: Outline, scale: float, parts: Sequence[tuple[str, Sequence[Box]]]
) -> Picture:
    """`parts` are the letters, each with the boxes of its layer on the piece at real size."""
    whole = (0.0, 0.0, piece.width * scale, piece.height * scale)
    to_page = geometry.chain(geometry.translation(_EDGE, _EDGE), geometry.scaling(scale))
    boxes = []
    for _, own in parts:
        boxes.append([geometry.overlap_of(geometry.moved_box(box, to_page), whole) for box in own])
    edge = [geometry.moved(loop, to_page) for loop in outline.loops]
    chosen: dict[int, _Pointer] = {}
    # A part that is drawn once has less choice than one that repeats, so it chooses first.
    for position in sorted(range(len(boxes)), key=lambda position: len(boxes[position])):
        others = list(chain(*boxes[:position], *boxes[position + 1 :]))
        chosen[position] = _best_pointer(whole, edge, boxes[position], others, list(chosen.values()))
    pointers = [chosen[position] for position in range(len(boxes))]
    lines: list[Node] = []
    letters: list[Node] = []
    corners = geometry.box_corners(whole)
    for (letter, _), pointer in zip(parts, _spread(pointers), strict=True):
        x, y = pointer.letter
        width = column.theme.em * (0.75 + 0.55 * len(letter))
        lines += _line(column, pointer)
        letters.append(Shape(geometry.circle_path(x, y, 0.62 * column.theme.em), WHITE))
        marker = capsule(column.part(0, width), plain_paragraph(letter), y, filled=True)
        letters.append(placed(marker, x - width / 2 - column.x(0, width), 0))
        corners += geometry.box_corners((x - width / 2, y - _PITCH / 2, width, _PITCH))
    left, top, width, height = geometry.bounds(corners)
    node = placed([placed([piece.node], 0, 0, scale), *lines, *letters], -left, -top)
    return Picture(node, width, height, scale=1.0, label=piece.label)


def _best_pointer(
    whole: Box,
    edge: Sequence[Polygon],
    own: Sequence[Box],
    others: Sequence[Box],
    earlier: Sequence[_Pointer],
) -> _Pointer:
    """The shortest straight line from outside that ends on the piece and keeps clear of the other parts."""
    # A part that lies under this one, as a card's art does, cannot be avoided.
    obstacles = [box for box in others if not any(_holds(box, each) for each in own)]

    def badness(pointer: _Pointer) -> float:
        swept = geometry.bounds([pointer.letter, pointer.tip])
        faults = sum(_meet(swept, box) for box in obstacles)
        if not contains(edge, pointer.tip):
            faults += 2
        crowding = sum(math.dist(other.letter, pointer.letter) < 2 * _PITCH for other in earlier)
        return math.dist(pointer.letter, pointer.tip) + _CROSSING * faults + _CROWDING * crowding

    choices: list[_Pointer] = []
    for box in own:
        is_large = min(box[2:]) > 0.3 * min(whole[2:]) or any(_holds(box, other) for other in others)
        choices += _pointers_to(whole, box, is_large=is_large)
    return min(choices, key=badness)


def _pointers_to(whole: Box, box: Box, *, is_large: bool) -> list[_Pointer]:
    """From each side to the box's middle, and for a large one to either side of that."""
    x, y, width, height = box
    # A line ends just short of a small part, so as not to hide it, and well within a large one.
    depth = min(width, height) / 4 if is_large else -0.9
    pointers = []
    for share in (0.5, 0.25, 0.75) if is_large else (0.5,):
        across = x + width * share
        down = y + height * share
        pointers += [
            _Pointer("left", (-_REACH, down), (x + depth, down)),
            _Pointer("right", (whole[2] + _REACH, down), (x + width - depth, down)),
            _Pointer("top", (across, -_REACH), (across, y + depth)),
            _Pointer("bottom", (across, whole[3] + _REACH), (across, y + height - depth)),
        ]
    return pointers


def _spread(pointers: Sequence[_Pointer]) -> list[_Pointer]:
    """Moves letters along their side until none covers another."""
    moved = list(pointers)
    for side in ("left", "right", "top", "bottom"):
        axis = 1 if side in ("left", "right") else 0
        on_side = [position for position, pointer in enumerate(pointers) if pointer.side == side]
        least = -math.inf
        for position in sorted(on_side, key=lambda position: pointers[position].letter[axis]):
            letter = list(pointers[position].letter)
            letter[axis] = max(letter[axis], least)
            least = letter[axis] + _PITCH
            moved[position] = pointers[position]._replace(letter=(letter[0], letter[1]))
    return moved


def _line(column: Column, pointer: _Pointer) -> list[Node]:
    """A white rim keeps it clear on any art."""
    accent = column.theme.accent
    path = geometry.line_path([pointer.letter, pointer.tip])
    return [
        Shape(path, None, Stroke(WHITE, 0.8, "round")),
        Shape(geometry.circle_path(*pointer.tip, 0.7), accent, Stroke(WHITE, 0.25)),
        Shape(path, None, Stroke(accent, 0.3, "round")),
    ]


def _meet(first: Box, second: Box) -> bool:
    across = first[0] <= second[0] + second[2] and second[0] <= first[0] + first[2]
    down = first[1] <= second[1] + second[3] and second[1] <= first[1] + first[3]
    return across and down


def _holds(outer: Box, inner: Box) -> bool:
    return all(_meet((x, y, 0, 0), outer) for x, y in geometry.box_corners(inner))
