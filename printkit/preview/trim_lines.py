"""Faces and sheets as the preview shows them, with or without trim and safe lines."""

from collections.abc import Collection

from msgspec.structs import replace

from printkit import geometry
from printkit.drawing.faces import Face
from printkit.scene import Group, Node, Page, Shape, Stroke
from printkit.shapes.outline import Outline
from printkit.sheets.sheet import Sheet
from printkit.values.colors import WHITE, Color

_EDGE = Stroke(Color(90, 90, 96), 0.15)
_TRIM = Stroke(Color(230, 0, 126), 0.35)
_SAFE = Stroke(Color(0, 140, 230), 0.35, dash=(1.6, 1.0))
# Keeps a line visible on art of its own colour.
_CASING = Stroke(WHITE, 0.6, opacity=0.8)
_SMALL_PIECE = 30.0
_ROOM_FOR_LINES = 0.5


def face_size(outline: Outline, bleed: float) -> tuple[float, float]:
    """The same whichever lines are shown, so that nothing moves when they are switched."""
    margin = bleed + _ROOM_FOR_LINES
    return outline.width + 2 * margin, outline.height + 2 * margin


def face_page(face: Face, outline: Outline, bleed: float, lines: Collection[str]) -> Page:
    """Cut out; or, with the trim line, in its bleed."""
    clip = outline.grown(bleed if "trim" in lines else 0)
    nodes = (Group((Shape(clip, WHITE), *face), clip=clip), Shape(outline.path, None, _EDGE))
    margin = bleed + _ROOM_FOR_LINES
    placed = Group((*nodes, *_lines(outline, lines)), geometry.translation(margin, margin))
    return Page(*face_size(outline, bleed), (placed,))


def sheet_pages(sheet: Sheet, label: str, lines: Collection[str]) -> list[Page]:
    form = sheet.form
    if not (strokes := _lines(form.grid.outline, lines)):
        return list(sheet.pages(label))
    drawn = Group(tuple(strokes), shared=True)
    over = (-1, 0, 0, 1, form.grid.outline.width, 0)
    fronts = [Group((drawn,), geometry.chain(slot.matrix, form.turn)) for slot in form.fronts]
    backs = [Group((drawn,), geometry.chain(over, slot.matrix, form.turn)) for slot in form.backs]
    overlays = [fronts + backs] if form.grid.folded else [fronts, backs]
    return [
        replace(page, nodes=(*page.nodes, *overlay))
        for page, overlay in zip(sheet.pages(label), overlays, strict=False)
    ]


def _lines(outline: Outline, lines: Collection[str]) -> list[Node]:
    across = min(outline.width, outline.height)
    safe = 3.0 if across >= _SMALL_PIECE else 2.0
    paths = [(outline.path, _TRIM)] if "trim" in lines else []
    # A net is folded, not read near its edge.
    if "safe" in lines and across > 2 * safe and not outline.scores:
        paths.append((outline.inset(safe), _SAFE))
    return [Shape(path, None, each) for path, stroke in paths for each in (_CASING, stroke)]
