"""Draws pieces on a table as one picture, made of the very faces that are printed, with marks over them."""

import math
from typing import NamedTuple

from printkit.core.colors import BLACK, WHITE, Color
from printkit.core.errors import InputError, fail_on_errors, suggest
from printkit.design.model import Design
from printkit.design.shapes.outline import Outline
from printkit.design.tableau import Mark, Placed, Tableau
from printkit.faces.drawing import RenderContext
from printkit.graphics import geometry, polygons
from printkit.graphics.geometry import Path, Point
from printkit.graphics.scene import Group, Node, Page, Shape, Stroke, Text
from printkit.graphics.text.lines import Block
from printkit.graphics.text.typesetter import TextStyle

_TONES = {"plain": Color(34, 38, 46), "good": Color(0, 128, 84), "bad": Color(204, 30, 60)}
_EDGE = Color(60, 60, 64)
_FADED = 0.62
_PAGE_MARGIN = 10.0
_THINNEST_LINE = 0.7
# The lines of a badge's sign, in radii from its centre.
_TICK = [[(-0.45, 0.03), (-0.12, 0.36), (0.46, -0.32)]]
_CROSS = [[(-0.35, -0.35), (0.35, 0.35)], [(0.35, -0.35), (-0.35, 0.35)]]


class Figure(NamedTuple):
    """A picture at real size, within (0, 0, width, height)."""

    node: Node
    width: float
    height: float


class _DrawnMark(NamedTuple):
    nodes: list[Node]
    # Points that the picture must hold.
    corners: list[Point]


def draw_tableau(context: RenderContext, tableau: Tableau) -> Figure:
    """The pieces, bottom first, and then the marks."""
    nodes: list[Node] = []
    corners: list[Point] = []
    for placed in tableau.pieces:
        piece, outline = _piece(context, placed)
        matrix = geometry.chain(
            geometry.translation(-outline.width / 2, -outline.height / 2),
            geometry.scaling(placed.scale),
            geometry.rotation(placed.turn),
            geometry.translation(placed.x, placed.y),
        )
        children = [piece]
        if placed.faded:
            children.append(Shape(outline.inset(-0.3), WHITE, fill_opacity=_FADED))
        nodes.append(Group(tuple(children), matrix))
        for part in outline.parts:
            corners += geometry.moved(part, matrix)

    # Lines grow with the picture, which a page will shrink.
    line_width = _THINNEST_LINE
    if corners:
        line_width = max(line_width, max(geometry.bounds(corners)[2:]) / 110)
    for mark in tableau.marks:
        drawn = _mark(context, mark, line_width)
        nodes += drawn.nodes
        corners += drawn.corners

    left, top, width, height = geometry.bounds(corners or [(0, 0)])
    return Figure(Group(tuple(nodes), geometry.translation(0.5 - left, 0.5 - top)), width + 1, height + 1)


def tableau_page(design: Design, tableau: Tableau, lang: str) -> Page:
    """A page that holds just that picture."""
    context = RenderContext(design, lang)
    node, width, height = draw_tableau(context, tableau)
    fail_on_errors(context.findings)
    margin = geometry.translation(_PAGE_MARGIN, _PAGE_MARGIN)
    return Page(width + 2 * _PAGE_MARGIN, height + 2 * _PAGE_MARGIN, (Group((node,), margin),))


def sample_tableau(design: Design, component_name: str, most: int = 3) -> Tableau:
    """A few pieces in a row, picked evenly from the component's items, or from a die's values."""
    component = design.component(component_name)
    shape, items = component.shape, component.items
    if not items:
        return Tableau(())
    choices: list[tuple[str, float | str | None]]
    if shape.faces:
        choices = [(items[0].id, value) for value in shape.faces]
    else:
        choices = [(item.id, None) for item in items]
    count = min(most, len(choices))
    pitch = shape.width * 1.08
    pieces = []
    for step in range(count):
        item_id, die_value = choices[round(step * (len(choices) - 1) / max(count - 1, 1))]
        pieces.append(Placed(component.name, item_id, step * pitch, 0, face=die_value))
    return Tableau(tuple(pieces))


def _piece(context: RenderContext, placed: Placed) -> tuple[Node, Outline]:
    faces = context.faces(placed.component)
    key = (placed.component, placed.item, placed.side, placed.face)
    if key in context.cut_out:
        return context.cut_out[key]

    component, shape = faces.component, faces.component.shape
    items = {item.id: item for item in component.items}
    if placed.item not in items:
        raise InputError(component.place, f'there is no item "{placed.item}". {suggest(placed.item, items)}')
    outline = shape.turned_over().shown_outline if placed.side == "back" else shape.shown_outline
    die_value = shape.sides(False)[0].die_value if placed.face is None else placed.face
    art = Group(faces.draw(items[placed.item], placed.side, die_value=die_value), clip=outline.path)
    edge = Stroke(_EDGE, min(0.15 + shape.size / 250, 0.5), join="round")
    piece = Group((Shape(outline.path, WHITE), art, Shape(outline.path, None, edge)), shared=True)
    context.cut_out[key] = piece, outline
    return piece, outline


def _mark(context: RenderContext, mark: Mark, line_width: float) -> _DrawnMark:
    if mark.kind == "label":
        return _label(context, mark)
    if mark.kind == "badge":
        return _badge(context, mark)

    margin = 2 * line_width
    x, y = mark.points[0]
    # Its text goes where it hides least of what is marked.
    if mark.kind == "ring":
        path = geometry.circle_path(x, y, mark.size)
        margin += mark.size
        text_at = (x, y - mark.size)
    elif mark.kind == "frame":
        path = geometry.polygon_path(mark.points)
        text_at = polygons.midpoint((mark.points[0], mark.points[1]))
    elif mark.kind == "arrow":
        path = geometry.line_path(mark.points) + _arrow_head(mark.points[-2], mark.points[-1], line_width)
        margin = 5 * line_width
        text_at = (x, y)
    else:
        path = geometry.line_path(mark.points)
        text_at = polygons.midpoint((mark.points[0], mark.points[1]))

    # A white rim keeps the line clear on any art.
    nodes: list[Node] = [
        Shape(path, None, Stroke(WHITE, 2.6 * line_width, "round", "round")),
        Shape(path, None, Stroke(_TONES[mark.tone], 1.5 * line_width, "round", "round")),
    ]
    corners = _corners_around(mark.points, margin, margin)
    if mark.text:
        tag = _tag(context, mark, text_at, 6 * line_width)
        nodes += tag.nodes
        corners += tag.corners
    return _DrawnMark(nodes, corners)


def _label(context: RenderContext, mark: Mark) -> _DrawnMark:
    color = BLACK if mark.tone == "plain" else _TONES[mark.tone]
    block = _words(context, mark, mark.size, color)
    corners = _corners_around(mark.points, block.width / 2, block.height / 2)
    return _DrawnMark([_centred(block, mark.points[0])], corners)


def _badge(context: RenderContext, mark: Mark) -> _DrawnMark:
    """A disc with the mark's text, or else with a tick or a cross."""
    radius = mark.size
    x, y = mark.points[0]
    disc = Shape(geometry.circle_path(x, y, radius), _TONES[mark.tone], Stroke(WHITE, radius / 7))
    corners = _corners_around(mark.points, radius * 1.1, radius * 1.1)
    if mark.text:
        block = _words(context, mark, 1.2 * radius, WHITE)
        diagonal = math.hypot(block.width, block.height)
        if diagonal > 1.8 * radius:
            block = _words(context, mark, block.size * 1.8 * radius / diagonal, WHITE)
        return _DrawnMark([disc, _centred(block, (x, y))], corners)
    sign: Path = ()
    for line in _CROSS if mark.tone == "bad" else _TICK:
        sign += geometry.line_path(geometry.moved(line, (radius, 0, 0, radius, x, y)))
    return _DrawnMark([disc, Shape(sign, None, Stroke(WHITE, radius / 4.5, "round", "round"))], corners)


def _tag(context: RenderContext, mark: Mark, at: Point, size: float) -> _DrawnMark:
    """The mark's text on a small plate of its colour."""
    block = _words(context, mark, size, WHITE)
    height = block.height + 0.2 * size
    width = max(block.width + 0.7 * size, height)
    box = (at[0] - width / 2, at[1] - height / 2, width, height)
    plate = Shape(geometry.rect_path(box, 0.7 * size), _TONES[mark.tone], Stroke(WHITE, size / 10))
    return _DrawnMark([plate, _centred(block, at)], geometry.box_corners(box))


def _arrow_head(start: Point, tip: Point, line_width: float) -> Path:
    angle = math.degrees(math.atan2(tip[1] - start[1], tip[0] - start[0]))
    onto_tip = geometry.chain(geometry.rotation(angle), geometry.translation(*tip))
    barbs = [(-4 * line_width, -3 * line_width), (0, 0), (-4 * line_width, 3 * line_width)]
    return geometry.line_path(geometry.moved(barbs, onto_tip))


def _words(context: RenderContext, mark: Mark, size: float, color: Color) -> Block:
    style = TextStyle(size=size, color=color, bold=True, align="center")
    return context.typesetter.block(context.language.localize(mark.text), style, None)


def _centred(block: Block, at: Point) -> Text:
    return Text(block.runs(at[0] - block.width / 2, at[1] - block.height / 2))


def _corners_around(points: tuple[Point, ...], across: float, down: float) -> list[Point]:
    corners = []
    for x, y in points:
        corners += [(x - across, y - down), (x + across, y + down)]
    return corners
