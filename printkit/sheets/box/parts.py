"""A box's nets and its art → pieces to print."""

from functools import partial

from printkit import geometry
from printkit.drawing.faces import Face
from printkit.geometry import Point, polygons
from printkit.scene import Group, Node, Shape, Stroke, Text
from printkit.shapes.nets import WRAP
from printkit.shapes.outline import Outline
from printkit.sheets.box.art import BoxArt
from printkit.sheets.box.net import TAB, Net, Panel, hinge
from printkit.sheets.box.plan import BoxPlan
from printkit.sheets.marks import HAIRLINE, score_marks
from printkit.sheets.options import SheetOptions
from printkit.sheets.pieces import Piece
from printkit.text.typesetter import TextStyle
from printkit.values.colors import BLACK, WHITE, Color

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
    block = art.edition.typesetter.block(text, style, None)
    runs = block.runs(centre[0] - block.width / 2, centre[1] - block.height / 2)
    return [Group((Text(runs),), geometry.rotation(turn, *centre))] if block.width <= room else []


def _badge(art: BoxArt, number: int, centre: Point) -> list[Node]:
    style = TextStyle(3.4, BLACK, bold=True, font=art.words.font)
    block = art.edition.typesetter.block(art.edition.language.show(number), style, None)
    disc = Shape(geometry.circle_path(*centre, _BADGE), WHITE, Stroke(BLACK, 0.25))
    return [disc, Text(block.runs(centre[0] - block.width / 2, centre[1] - block.height / 2))]
