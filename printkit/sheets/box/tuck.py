"""A one-piece tuck box for a deck: four walls in a row, a glued bottom, and a lid that tucks in."""

import math
from typing import NamedTuple

from printkit.design.shapes.base import WRAP
from printkit.design.shapes.outline import Outline, traced_outline
from printkit.faces.drawing import Face
from printkit.faces.tableau import Figure
from printkit.graphics import geometry, polygons, regions
from printkit.graphics.geometry import Box, Matrix, Point
from printkit.graphics.regions import Region
from printkit.graphics.scene import Group, Node, Shape
from printkit.sheets.box.art import BoxArt
from printkit.sheets.box.parts import TAB_COLOR, drawn_piece, fold_marks, tab_label
from printkit.sheets.box.plan import AIR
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
    """A tuck box's size between its folds. It opens at a narrow end."""

    width: float
    height: float
    depth: float


class _TuckNet(NamedTuple):
    """`seen` are the left, front, right and back walls, the lid and the bottom. `glued` are the tabs."""

    outline: Outline
    seen: list[Box]
    glued: Region


def tuck_box(width: float, height: float, pile: float) -> TuckBox:
    """The box for cards of this size, whose thicknesses add up to `pile`."""
    narrow, tall = sorted((width, height))
    depth = max(math.ceil(2 * (pile * AIR + _CLEARANCE / 2)) / 2, _LEAST_DEPTH)
    return TuckBox(round(narrow + _CLEARANCE, 1), round(tall + _CLEARANCE, 1), depth)


def tuck_piece(box: TuckBox, art: BoxArt, name: str, pictures: tuple[Figure, Figure], bleed: float) -> Piece:
    """`pictures` go on the front and the back. Raises `ValueError` for text that cannot be set."""
    net = _net(box)
    return drawn_piece("tuckbox", net.outline, _tuck_face(net, art, name, pictures, bleed))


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
    dust_hinges = [left[0], left[2], right[0], right[2]]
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


def _tuck_face(net: _TuckNet, art: BoxArt, name: str, pictures: tuple[Figure, Figure], bleed: float) -> Face:
    left, front, right, back, lid, bottom = net.seen
    wrapped = regions.union([polygons.grown(geometry.box_corners(panel), WRAP)] for panel in net.seen)
    bare = regions.without(regions.union([tab] for tab in net.glued), wrapped)
    nodes: list[Node] = [
        Shape(net.outline.grown(bleed + WRAP), art.ground),
        Shape(geometry.polygon_path(*bare), TAB_COLOR),
    ]
    for panel, picture in zip((front, back), pictures, strict=True):
        nodes.append(Group(tuple(_cover(art, name, picture, *panel[2:])), geometry.translation(*panel[:2])))
    on_sides = f"{art.words.title}   |   {name}" if name else art.words.title
    on_ends = name or art.words.title
    nodes += [
        _edge_words(art, on_sides, left, -90),
        _edge_words(art, on_sides, right, 90),
        _edge_words(art, on_ends, lid, 180),
        _edge_words(art, on_ends, bottom, 0),
    ]
    # Each label keeps clear of the colour that wraps round onto its tab.
    side_tab, bottom_tab = net.glued
    x, y, across, down = geometry.bounds(side_tab)
    nodes += tab_label(art, art.words.glue, (x + (across + WRAP) / 2, y + down / 2), 90, max(across, down))
    x, y, across, down = geometry.bounds(bottom_tab)
    nodes += tab_label(art, art.words.glue, (x + across / 2, y + (down + WRAP) / 2), 0, max(across, down))
    return (*nodes, *fold_marks(net.outline, art))


def _edge_words(art: BoxArt, words: str, panel: Box, turn: float) -> Node:
    """Along one of the box's narrow panels."""
    _, _, length, across = panel
    if turn % 180:
        length, across = across, length
    text = art.text(words, (2, 0.5, length - 4, across - 1), min(0.55 * across, 5), bold=True)
    return Group(tuple(text), _centred(length, across, panel, turn))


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
