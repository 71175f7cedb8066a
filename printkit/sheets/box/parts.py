"""Makes the printed parts of a box: a tray and a lid, or a one-piece tuck box."""

import math
from functools import partial
from typing import NamedTuple

from printkit.core.colors import BLACK, WHITE, Color
from printkit.design.shapes.base import WRAP
from printkit.design.shapes.outline import Outline, traced_outline
from printkit.faces.drawing import Face
from printkit.faces.tableau import Figure
from printkit.graphics import geometry, polygons, regions
from printkit.graphics.geometry import Box, Matrix, Point
from printkit.graphics.regions import Region
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.typesetter import TextStyle
from printkit.sheets.box.art import BoxArt
from printkit.sheets.box.net import TAB, Net, Panel, hinge
from printkit.sheets.box.plan import AIR, BoxPlan
from printkit.sheets.marks import HAIRLINE, score_marks
from printkit.sheets.options import SheetOptions
from printkit.sheets.pieces import Piece

# A box's nets and its art → pieces to print.


TAB_COLOR = Color(238, 238, 238)
_TAB_INK = Color(70, 70, 70)
_BADGE = 2.6
# A tray's title stands below the lid if this much of the wall shows there.
_SHOWN_BAND = 10.0


def box_pieces(plan: BoxPlan, art: BoxArt, options: SheetOptions) -> list[Piece]:
    """Drawn at once, so that text that cannot be set raises `ValueError` before a file is begun."""
    return [
        Piece(_name(plan, net), 1, net.outline, False, partial(list, [_face(plan, net, art, options)]))
        for net in plan.nets
    ]


def join_number(plan: BoxPlan, net: Net, side: int) -> int:
    """The number on a wall that is cut apart, and on the tab that takes it."""
    return net.half.apart.index(side) + 1 + (len(plan.lid.apart) if net.half is plan.tray else 0)


def _name(plan: BoxPlan, net: Net) -> str:
    return net.half.name + ("" if net.side is None else f"-wall-{join_number(plan, net, net.side)}")


def _face(plan: BoxPlan, net: Net, art: BoxArt, options: SheetOptions) -> Face:
    seen = [panel for panel in net.panels if panel.kind in ("floor", "wall")]
    tabs = [panel for panel in net.panels if panel not in seen]
    nodes: list[Node] = []
    if not art.low_ink:
        grounds = [polygons.grown(panel.placed, options.bleed + WRAP) for panel in seen]
        nodes.append(Shape(geometry.polygon_path(*grounds), art.ground))
        nodes.append(Shape(geometry.polygon_path(*map(_glued_area, tabs)), TAB_COLOR))
    nodes += [Group(tuple(_printed(plan, net, art, panel)), panel.matrix) for panel in net.panels]
    return (*nodes, *fold_marks(net.outline, art))


def _glued_area(tab: Panel) -> list[Point]:
    start, end = hinge(tab)
    normal = polygons.outward((start, end))
    limit = start[0] * normal[0] + start[1] * normal[1] - WRAP
    return polygons.clipped(polygons.grown(tab.placed, 0.3), normal, limit)


def fold_marks(outline: Outline, art: BoxArt) -> list[Node]:
    """Fine dots in a tint of the ground, which the crease itself then hides."""
    if art.low_ink:
        return [score_marks(outline.scores)]
    path = tuple(segment for fold in outline.scores for segment in geometry.line_path(fold))
    return [Shape(path, None, Stroke(art.ground.mixed(WHITE, 0.6), HAIRLINE, dash=(0.6, 1.4)))]


def _printed(plan: BoxPlan, net: Net, art: BoxArt, panel: Panel) -> list[Node]:
    half = net.half
    length, height = half.length(panel.side), half.height
    if panel.kind == "floor":
        return (art.top if half is plan.lid else art.underside)(half.width, half.depth)
    if panel.kind == "wall" and half is plan.lid:
        return art.wall(length, 0, height, with_facts=not panel.side % 2)
    if panel.kind == "wall":
        shown = height - plan.lid.height
        band = shown if shown >= _SHOWN_BAND else height
        words = art.wall(length, height - band, band, with_facts=False)
        # A tray's walls stand on the floor, where a lid's hang from it.
        return [Group(tuple(words), geometry.rotation(180, length / 2, height / 2))]
    name = art.words.lid if half is plan.lid else art.words.tray
    if panel.kind == "join":
        number = join_number(plan, net, panel.side)
        label = tab_label(
            art, f"{name}: {art.words.glue}", (0.75 * length - 3, TAB / 2 + 0.5), 0, length / 2 - TAB - 3
        )
        return [*_badge(art, number, (length / 2, TAB / 2 + 0.5)), *label]
    x = length + (geometry.bounds(panel.polygon)[2] + WRAP) / 2
    if net.side is None:
        return tab_label(
            art, art.words.glue, (x, height / 2 + 2 * bool(half.apart)), 90, height - 5 - 4 * bool(half.apart)
        )
    # The arrow points to the edge that goes onto the floor's tab.
    y, upright = max(height / 2 + 2, min(height - 5, 13)), 0 if half is plan.lid else 180
    tip = y - _BADGE - 2.2
    arrow = geometry.polygon_path([(x - 1.5, tip + 1.8), (x, tip), (x + 1.5, tip + 1.8)])
    badge = _badge(art, join_number(plan, net, net.side), (x, y))
    return [Shape(arrow, BLACK), Group(tuple(badge), geometry.rotation(upright, x, y))]


def tab_label(art: BoxArt, text: str, centre: Point, turn: float, room: float) -> list[Node]:
    """Left out where the tab is too short for it."""
    style = TextStyle(2.6, _TAB_INK, font=art.words.font)
    block = art.context.typesetter.block(text, style, None)
    runs = block.runs(centre[0] - block.width / 2, centre[1] - block.height / 2)
    return [Group((Text(runs),), geometry.rotation(turn, *centre))] if block.width <= room else []


def _badge(art: BoxArt, number: int, centre: Point) -> list[Node]:
    style = TextStyle(3.4, BLACK, bold=True, font=art.words.font)
    block = art.context.typesetter.block(art.context.language.show(number), style, None)
    disc = Shape(geometry.circle_path(*centre, _BADGE), WHITE, Stroke(BLACK, 0.25))
    return [disc, Text(block.runs(centre[0] - block.width / 2, centre[1] - block.height / 2))]


# A one-piece tuck box for a deck: four walls in a row, a glued bottom, and a lid that tucks in.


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
    return Piece(
        "tuckbox", 1, net.outline, False, partial(list, [_tuck_face(net, art, name, pictures, bleed)])
    )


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
