"""Makes the printed parts of a box's tray and lid."""

from functools import partial

from printkit.core.colors import BLACK, WHITE, Color
from printkit.design.shapes.base import WRAP
from printkit.design.shapes.outline import Outline
from printkit.faces.drawing import Face
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Group, Node, Shape, Stroke, Text
from printkit.graphics.text.typesetter import TextStyle
from printkit.sheets.box.art import BoxArt
from printkit.sheets.box.net import BACK, FRONT, SIDES, TAB, Net, Panel, hinge
from printkit.sheets.box.plan import BoxPlan
from printkit.sheets.marks import HAIRLINE, lines_path, score_marks
from printkit.sheets.options import SheetOptions
from printkit.sheets.pieces import Piece

TAB_COLOR = Color(238, 238, 238)
_TAB_INK = Color(70, 70, 70)
_BADGE = 2.6
# A tray's title stands below the lid if this much of the wall shows there.
_SHOWN_BAND = 10.0


def box_pieces(plan: BoxPlan, art: BoxArt, options: SheetOptions) -> list[Piece]:
    """The box's parts, drawn at once: text that cannot be set raises `ValueError` before a file is begun."""
    return [drawn_piece(_name(plan, net), net.outline, _face(plan, net, art, options)) for net in plan.nets]


def drawn_piece(name: str, outline: Outline, face: Face) -> Piece:
    """A one-sided piece whose face has been drawn already."""
    return Piece(name, copy=1, outline=outline, two_sided=False, draw=partial(list, [face]))


def join_number(plan: BoxPlan, net: Net, side: int) -> int:
    """The number on a wall that is cut apart, and on the tab that takes it. The lid's come first."""
    earlier = len(plan.lid.apart) if net.half is plan.tray else 0
    return earlier + net.half.apart.index(side) + 1


def _name(plan: BoxPlan, net: Net) -> str:
    if net.side is None:
        return net.half.name
    return f"{net.half.name}-wall-{join_number(plan, net, net.side)}"


def _face(plan: BoxPlan, net: Net, art: BoxArt, options: SheetOptions) -> Face:
    seen = [panel for panel in net.panels if panel.kind in ("floor", "wall")]
    tabs = [panel for panel in net.panels if panel not in seen]
    own = [panel for panel in seen if art.has_own(_art_key(net, panel))]
    nodes: list[Node] = []
    if not art.low_ink:
        grounds = [polygons.grown(panel.placed, options.bleed + WRAP) for panel in seen]
        nodes.append(Shape(geometry.polygon_path(*grounds), art.ground))
    nodes += [_own_art(net, art, panel, options.bleed) for panel in own]
    if own or not art.low_ink:
        # This also keeps the bleed of the art off the glue.
        glued = geometry.polygon_path(*map(_glued_area, tabs))
        nodes.append(Shape(glued, WHITE if art.low_ink else TAB_COLOR))
    for panel in net.panels:
        if panel not in own:
            nodes.append(Group(tuple(_printed(plan, net, art, panel)), panel.matrix))
    return (*nodes, *fold_marks(net.outline, art))


def _art_key(net: Net, panel: Panel) -> str:
    """The key in `[box]` for a floor or a wall."""
    if panel.kind == "wall":
        return "side"
    return "top" if net.half.name == "lid" else "bottom"


def _own_art(net: Net, art: BoxArt, panel: Panel, bleed: float) -> Node:
    """The design's layers on a floor or a wall. They stop at a fold between the two, and bleed elsewhere."""
    half = net.half
    _, _, width, height = geometry.bounds(panel.polygon)
    face = Group(art.own(_art_key(net, panel), width, height, half.name))
    if panel.kind == "floor":
        below, left, above, right = (WRAP if side in half.apart else 0.0 for side in SIDES)
    else:
        above = below = left = right = bleed + WRAP
        if net.side is None:
            above = 0.0
        if half.name == "tray":
            # A tray's walls stand on the floor, where a lid's hang from it.
            face = Group((face,), geometry.rotation(180, width / 2, height / 2))
    reach = geometry.rect_path((-left, -above, left + width + right, above + height + below))
    return Group((Shape(reach, WHITE), face), panel.matrix, reach)


def _glued_area(tab: Panel) -> list[Point]:
    start, end = hinge(tab)
    normal = polygons.outward((start, end))
    limit = start[0] * normal[0] + start[1] * normal[1] - WRAP
    return polygons.clipped(polygons.grown(tab.placed, 0.3), normal, limit)


def fold_marks(outline: Outline, art: BoxArt) -> list[Node]:
    """Fine dots in a tint of the ground, which the crease itself then hides."""
    if art.low_ink:
        return [score_marks(outline.scores)]
    dots = Stroke(art.ground.mixed(WHITE, 0.6), HAIRLINE, dash=(0.6, 1.4))
    return [Shape(lines_path(outline.scores), None, dots)]


def _printed(plan: BoxPlan, net: Net, art: BoxArt, panel: Panel) -> list[Node]:
    """What one panel shows, in its own coordinates."""
    if panel.kind == "floor" and net.half is plan.lid:
        return art.top(net.half.width, net.half.depth)
    if panel.kind == "floor":
        return art.underside(net.half.width, net.half.depth)
    if panel.kind == "wall":
        return _wall(plan, net, art, panel.side)
    if panel.kind == "join":
        return _join_tab(plan, net, art, panel.side)
    return _corner_tab(plan, net, art, panel)


def _wall(plan: BoxPlan, net: Net, art: BoxArt, side: int) -> list[Node]:
    length, height = net.half.length(side), net.half.height
    if net.half is plan.lid:
        return art.wall(length, 0, height, with_facts=side in (FRONT, BACK))
    below_lid = height - plan.lid.height
    band = below_lid if below_lid >= _SHOWN_BAND else height
    words = art.wall(length, height - band, band, with_facts=False)
    # A tray's walls stand on the floor, where a lid's hang from it.
    return [Group(tuple(words), geometry.rotation(180, length / 2, height / 2))]


def _join_tab(plan: BoxPlan, net: Net, art: BoxArt, side: int) -> list[Node]:
    """The floor's tab for a wall that is cut apart: the wall's number, and the name of the half."""
    length, y = net.half.length(side), TAB / 2 + 0.5
    name = art.words.lid if net.half is plan.lid else art.words.tray
    words = f"{name}: {art.words.glue}"
    label = tab_label(art, words, (0.75 * length - 3, y), turn=0, room=length / 2 - TAB - 3)
    return [*_badge(art, join_number(plan, net, side), (length / 2, y)), *label]


def _corner_tab(plan: BoxPlan, net: Net, art: BoxArt, panel: Panel) -> list[Node]:
    """The word for glue; or, on a wall that is cut apart, its number."""
    height = net.half.height
    x = net.half.length(panel.side) + (geometry.bounds(panel.polygon)[2] + WRAP) / 2
    if net.side is None:
        # Beside a join the tab slopes, which leaves less of it.
        lost = 4 if net.half.apart else 0
        return tab_label(art, art.words.glue, (x, height / 2 + lost / 2), turn=90, room=height - 5 - lost)
    # The arrow points to the edge that goes onto the floor's tab.
    y = max(height / 2 + 2, min(height - 5, 13))
    tip = y - _BADGE - 2.2
    arrow = geometry.polygon_path([(x - 1.5, tip + 1.8), (x, tip), (x + 1.5, tip + 1.8)])
    badge = _badge(art, join_number(plan, net, net.side), (x, y))
    turn = 0 if net.half is plan.lid else 180
    return [Shape(arrow, BLACK), Group(tuple(badge), geometry.rotation(turn, x, y))]


def tab_label(art: BoxArt, text: str, centre: Point, turn: float, room: float) -> list[Node]:
    """Words on a glue tab. They are left out where the tab is too short for it."""
    style = TextStyle(2.6, _TAB_INK, font=art.words.font)
    block = art.context.typesetter.block(text, style, None)
    runs = block.runs(centre[0] - block.width / 2, centre[1] - block.height / 2)
    return [Group((Text(runs),), geometry.rotation(turn, *centre))] if block.width <= room else []


def _badge(art: BoxArt, number: int, centre: Point) -> list[Node]:
    style = TextStyle(3.4, BLACK, bold=True, font=art.words.font)
    block = art.context.typesetter.block(art.context.language.show(number), style, None)
    disc = Shape(geometry.circle_path(*centre, _BADGE), WHITE, Stroke(BLACK, 0.25))
    return [disc, Text(block.runs(centre[0] - block.width / 2, centre[1] - block.height / 2))]
