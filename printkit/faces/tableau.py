"""Pieces on a table → a picture, made of the very faces that are printed."""

import math
from itertools import pairwise
from typing import NamedTuple

from printkit.core.colors import BLACK, WHITE, Color
from printkit.core.errors import InputError, fail_on_errors, suggest
from printkit.design.model import Design
from printkit.design.shapes.outline import Outline
from printkit.design.tableau import Mark, Placed, Tableau
from printkit.faces.drawing import RenderContext
from printkit.graphics import geometry
from printkit.graphics.geometry import Point
from printkit.graphics.scene import Group, Node, Page, Shape, Stroke, Text
from printkit.graphics.text.typesetter import TextStyle

_TONES = {"plain": Color(34, 38, 46), "good": Color(0, 128, 84), "bad": Color(204, 30, 60)}
_EDGE = Color(60, 60, 64)
_FADED = 0.62
_PAGE_MARGIN = 10.0


class Figure(NamedTuple):
    """A picture at real size, within (0, 0, width, height)."""

    node: Node
    width: float
    height: float


def draw_tableau(context: RenderContext, tableau: Tableau) -> Figure:
    nodes: list[Node] = []
    reach: list[Point] = []
    for placed in tableau.pieces:
        piece, outline = _piece(context, placed)
        matrix = geometry.chain(
            geometry.translation(-outline.width / 2, -outline.height / 2),
            geometry.scaling(placed.scale),
            geometry.rotation(placed.turn),
            geometry.translation(placed.x, placed.y),
        )
        veil = [Shape(outline.inset(-0.3), WHITE, fill_opacity=_FADED)] if placed.faded else []
        nodes.append(Group((piece, *veil), matrix))
        reach += geometry.moved((point for part in outline.parts for point in part), matrix)
    # Lines grow with the picture, which a page will shrink.
    weight = max(0.7, max(geometry.bounds(reach)[2:]) / 110) if reach else 0.7
    for mark in tableau.marks:
        drawn, across, down = _mark(context, mark, weight)
        nodes += drawn
        reach += [(x + side * across, y + side * down) for x, y in mark.points for side in (-1, 1)]
    left, top, width, height = geometry.bounds(reach or [(0, 0)])
    return Figure(Group(tuple(nodes), geometry.translation(0.5 - left, 0.5 - top)), width + 1, height + 1)


def tableau_page(design: Design, tableau: Tableau, lang: str) -> Page:
    context = RenderContext(design, lang)
    node, width, height = draw_tableau(context, tableau)
    fail_on_errors(context.findings)
    margin = geometry.translation(_PAGE_MARGIN, _PAGE_MARGIN)
    return Page(width + 2 * _PAGE_MARGIN, height + 2 * _PAGE_MARGIN, (Group((node,), margin),))


def sample_tableau(design: Design, component_name: str, most: int = 3) -> Tableau:
    """A few pieces in a row, picked evenly from the component."""
    component = design.component(component_name)
    shape, items = component.shape, component.items
    if not items:
        return Tableau(())
    choices = [
        (item, face) for item in (items[:1] if shape.faces else items) for face in shape.faces or [None]
    ]
    count = min(most, len(choices))
    picked = [choices[round(step * (len(choices) - 1) / max(count - 1, 1))] for step in range(count)]
    pitch = shape.width * 1.08
    return Tableau(
        tuple(
            Placed(component.name, item.id, step * pitch, 0, face=face)
            for step, (item, face) in enumerate(picked)
        )
    )


def _piece(context: RenderContext, placed: Placed) -> tuple[Node, Outline]:
    faces = context.faces(placed.component)
    component, shape = faces.component, faces.component.shape
    key = (placed.component, placed.item, placed.side, placed.face)
    if key not in context.cut_out:
        items = {item.id: item for item in component.items}
        if placed.item not in items:
            raise InputError(
                component.place, f'there is no item "{placed.item}". {suggest(placed.item, items)}'
            )
        outline = (shape.turned_over() if placed.side == "back" else shape).shown_outline
        face = shape.sides(False)[0].face if placed.face is None else placed.face
        art = Group(faces.draw(items[placed.item], placed.side, face=face), clip=outline.path)
        edge = Stroke(_EDGE, min(0.15 + shape.size / 250, 0.5), join="round")
        piece = Group((Shape(outline.path, WHITE), art, Shape(outline.path, None, edge)), shared=True)
        context.cut_out[key] = piece, outline
    return context.cut_out[key]


def _mark(context: RenderContext, mark: Mark, weight: float) -> tuple[list[Node], float, float]:
    """The mark's nodes, and how far they reach across and down from its points."""
    color, (x, y), size = _TONES[mark.tone], mark.points[0], mark.size
    if mark.kind == "label":
        style = TextStyle(
            size=size, color=BLACK if mark.tone == "plain" else color, bold=True, align="center"
        )
        block = context.typesetter.block(context.language.localize(mark.text), style, None)
        return (
            [Text(block.runs(x - block.width / 2, y - block.height / 2))],
            block.width / 2,
            block.height / 2,
        )
    if mark.kind == "badge":
        tick = [[(-0.45, 0.03), (-0.12, 0.36), (0.46, -0.32)]]
        cross = [[(-0.35, -0.35), (0.35, 0.35)], [(0.35, -0.35), (-0.35, 0.35)]]
        lines = (
            geometry.moved(line, (size, 0, 0, size, x, y)) for line in (cross if mark.tone == "bad" else tick)
        )
        sign = tuple(segment for line in lines for segment in geometry.line_path(line))
        disc = Shape(geometry.circle_path(x, y, size), color, Stroke(WHITE, size / 7))
        return [disc, Shape(sign, None, Stroke(WHITE, size / 4.5, "round", "round"))], size * 1.1, size * 1.1
    reach = 2 * weight
    if mark.kind == "ring":
        path, reach = geometry.circle_path(x, y, size), size + reach
    elif mark.kind == "frame":
        path = geometry.polygon_path(mark.points)
    else:
        path = geometry.line_path(mark.points)
    if mark.kind == "arrow":
        (x0, y0), (x1, y1) = list(pairwise(mark.points))[-1]
        aim = geometry.chain(
            geometry.rotation(math.degrees(math.atan2(y1 - y0, x1 - x0))), geometry.translation(x1, y1)
        )
        path += geometry.line_path(
            geometry.moved([(-4 * weight, -3 * weight), (0, 0), (-4 * weight, 3 * weight)], aim)
        )
        reach = 5 * weight
    # A white rim keeps the line clear on any art.
    pens = (Stroke(WHITE, 2.6 * weight, "round", "round"), Stroke(color, 1.5 * weight, "round", "round"))
    return [Shape(path, None, pen) for pen in pens], reach, reach
