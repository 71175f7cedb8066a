"""A one-piece tuck box for a deck: four walls in a row, a glued bottom, and a lid that tucks in."""

import math
from functools import partial
from typing import NamedTuple

from printkit import geometry
from printkit.drawing.faces import Face
from printkit.drawing.tableau import Figure
from printkit.geometry import Box, Matrix, Point, polygons, regions
from printkit.geometry.regions import Region
from printkit.scene import Group, Node, Shape
from printkit.shapes.nets import WRAP
from printkit.shapes.outline import Outline, traced_outline
from printkit.sheets.box.art import BoxArt
from printkit.sheets.box.contents import AIR
from printkit.sheets.box.parts import TAB_COLOR, fold_marks, tab_label
from printkit.sheets.pieces import Piece

# All in millimetres. Between the deck and the folds, both sides together:
_CLEARANCE = 2.0
_LEAST_DEPTH = 6.0
_GLUE_TAB = 10.0
_TUCK = 14.0
_THUMB = 8.0
# A flap narrows by this much on each side, so that it neither binds nor shows.
_TAPER = 1.5


class TuckBox(NamedTuple):
    """Between its folds. It opens at a narrow end."""

    width: float
    height: float
    depth: float


class _TuckNet(NamedTuple):
    """`seen` are the left, front, right and back walls, the lid and the bottom. `glued` are the tabs."""

    outline: Outline
    seen: list[Box]
    glued: Region


def tuck_box(width: float, height: float, pile: float) -> TuckBox:
    narrow, tall = sorted((width, height))
    depth = max(math.ceil(2 * (pile * AIR + _CLEARANCE / 2)) / 2, _LEAST_DEPTH)
    return TuckBox(round(narrow + _CLEARANCE, 1), round(tall + _CLEARANCE, 1), depth)


def tuck_piece(box: TuckBox, art: BoxArt, name: str, pictures: tuple[Figure, Figure], bleed: float) -> Piece:
    """`pictures` go on the front and the back. Raises `ValueError` for text that cannot be set."""
    net = _net(box)
    return Piece("tuckbox", 1, net.outline, False, partial(list, [_face(net, art, name, pictures, bleed)]))


def _net(box: TuckBox) -> _TuckNet:
    width, height, depth = box
    tuck, dust = min(_TUCK, height / 2), min(_TUCK, 0.4 * width)
    top = tuck + depth
    starts = (0, depth, depth + width, 2 * depth + width)
    walls = [(x, top, size, height) for x, size in zip(starts, (depth, width) * 2, strict=True)]
    lid, bottom = (starts[3], tuck, width, depth), (starts[1], top + height, width, depth)
    # The edges of each: its top, right, foot and left.
    left, front, right, back, on_lid = (
        list(polygons.edges(geometry.box_corners(at))) for at in (*walls, lid)
    )
    glued = [_flap(*back[1], min(_GLUE_TAB, depth - 1)), _flap(*back[2], depth - 1)]
    dust_hinges = [wall[edge] for wall in (left, right) for edge in (0, 2)]
    flaps = [
        _flap(*on_lid[0], tuck, min(tuck / 2, width / 5)),
        *(_flap(*hinge, dust) for hinge in dust_hinges),
    ]
    seen = [*walls, lid, bottom]
    whole = polygons.merged([*map(geometry.box_corners, seen), *glued, *flaps])
    thumb = geometry.circle_path(depth + width / 2, top, min(_THUMB, width / 5, tuck - 2))
    scores = [left[1], front[1], right[1], back[1], back[0], on_lid[0], front[2], back[2], *dust_hinges]
    cut = regions.without(whole, regions.filled(regions.flattened(thumb, regions.FLATNESS)))
    return _TuckNet(traced_outline(cut, scores), seen, glued)


def _flap(start: Point, end: Point, reach: float, corner: float = 0) -> list[Point]:
    """Outside an edge that runs clockwise round its panel. Its far corners are cut off by `corner`."""
    length, (right, down) = math.dist(start, end), polygons.outward((start, end))
    half = [(_TAPER / 3, reach - corner), (corner, reach)] if corner else [(_TAPER, reach)]
    free = [*half, *((length - along, out) for along, out in reversed(half))]
    return [start, *geometry.moved(free, (-down, right, right, down, *start)), end]


def _face(net: _TuckNet, art: BoxArt, name: str, pictures: tuple[Figure, Figure], bleed: float) -> Face:
    left, front, right, back, lid, bottom = net.seen
    wrapped = regions.union([polygons.grown(geometry.box_corners(panel), WRAP)] for panel in net.seen)
    bare = regions.without(regions.union([tab] for tab in net.glued), wrapped)
    nodes: list[Node] = [
        Shape(net.outline.grown(bleed + WRAP), art.ground),
        Shape(geometry.polygon_path(*bare), TAB_COLOR),
    ]
    for panel, picture in zip((front, back), pictures, strict=True):
        nodes.append(Group(tuple(_cover(art, name, picture, *panel[2:])), geometry.translation(*panel[:2])))
    for panel, turn in ((left, -90), (right, 90), (lid, 180), (bottom, 0)):
        length, across = panel[2:][::-1] if turn % 180 else panel[2:]
        words = f"{art.words.title}   |   {name}" if turn % 180 and name else name or art.words.title
        text = art.text(words, (2, 0.5, length - 4, across - 1), min(0.55 * across, 5), bold=True)
        nodes.append(Group(tuple(text), _centred(length, across, panel, turn)))
    for tab, turn in zip(net.glued, (90, 0), strict=True):
        x, y, across, down = geometry.bounds(tab)
        centre = (x + (across + WRAP * bool(turn)) / 2, y + (down + WRAP * (not turn)) / 2)
        nodes += tab_label(art, art.words.glue, centre, turn, max(across, down))
    return (*nodes, *fold_marks(net.outline, art))


def _cover(art: BoxArt, name: str, picture: Figure, width: float, height: float) -> list[Node]:
    """The game's title, a card, and the deck's name, all below the thumb's notch."""
    pad, top = 0.07 * width, min(_THUMB, width / 5) + 0.5
    line = 0.12 * (height - top)
    room = height - top - 2 * line - 1.5 * pad
    scale = min((width - 2 * pad) / picture.width, room / picture.height)
    x, y = (width - scale * picture.width) / 2, top + line + (room + pad - scale * picture.height) / 2
    return [
        *art.text(art.words.title, (pad, top, width - 2 * pad, line), 0.65 * line, bold=True),
        Group((picture.node,), (scale, 0, 0, scale, x, y)),
        *art.text(name, (pad, height - line - pad / 2, width - 2 * pad, line), 0.45 * line),
    ]


def _centred(length: float, across: float, panel: Box, turn: float) -> Matrix:
    x, y, width, height = panel
    return geometry.chain(
        geometry.translation(-length / 2, -across / 2),
        geometry.rotation(turn),
        geometry.translation(x + width / 2, y + height / 2),
    )
