"""Sheets with seeded random layouts, as three programs write them. Every cut must be found where it is."""

import math
import random
from typing import NamedTuple

import pytest
import typst
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from printkit.importing.finding import find_places
from printkit.importing.places import Options
from printkit.importing.sources import open_sources
from tests.importing.sheets import COLORS

HEXAGON = [(0.25, 0), (0.75, 0), (1, 0.5), (0.75, 1), (0.25, 1), (0, 0.5)]


class Layout(NamedTuple):
    page: tuple[float, float]
    shape: str
    boxes: list[tuple[float, float, float, float]]
    is_outlined: bool


def random_layout(seed):
    """Rows of pieces from a random corner, with a random gap. Each row of cards may lie sideways."""
    chance = random.Random(seed)
    page = chance.choice([(210, 297), (215.9, 279.4), (297, 210)])
    shape = ("rect", "rect", "circle", "hex")[seed % 4]
    width, height = chance.choice([(63, 88), (44, 68), (57.15, 88.9), (48, 71), (52, 52)])
    if shape != "rect":
        height = chance.randint(22, 48)
        width = height * 2 / math.sqrt(3) if shape == "hex" else height
    gap = chance.choice([0, 1.5, 3, 5])
    left = chance.uniform(6, 14)
    y = chance.uniform(6, 14)
    boxes = []
    while True:
        wide, high = (height, width) if shape == "rect" and chance.random() < 0.3 else (width, height)
        if y + high > page[1] - 6:
            break
        for column in range(int((page[0] - 6 - left + gap) / (wide + gap))):
            boxes.append((left + column * (wide + gap), y, wide, high))
        y += high + gap
    return Layout(page, shape, boxes[: chance.randint(5, 14)], is_outlined=chance.random() < 0.5)


def by_reportlab(layout, path, request):
    pen = Canvas(str(path), (layout.page[0] * mm, layout.page[1] * mm))
    pen.scale(mm, mm)
    pen.setLineWidth(0.2)
    for number, (x, top, width, height) in enumerate(layout.boxes):
        y = layout.page[1] - top - height
        pen.setFillColorRGB(*(level / 255 for level in COLORS[number]))
        outline = pen.beginPath()
        if layout.shape == "hex":
            outline.moveTo(x + HEXAGON[-1][0] * width, y + HEXAGON[-1][1] * height)
            for across, down in HEXAGON:
                outline.lineTo(x + across * width, y + down * height)
        else:
            (outline.rect if layout.shape == "rect" else outline.ellipse)(x, y, width, height)
        pen.drawPath(outline, stroke=layout.is_outlined, fill=1)
        pen.setFillGray(0)
        pen.setFont("Helvetica", 3)
        pen.drawCentredString(x + width / 2, y + height / 2, f"No. {number}")
    pen.save()


def by_typst(layout, path, request):
    lines = [f"#set page(width: {layout.page[0]}mm, height: {layout.page[1]}mm, margin: 0mm)"]
    for number, (x, y, width, height) in enumerate(layout.boxes):
        paint = f"fill: rgb{COLORS[number]}, stroke: {'0.5pt' if layout.is_outlined else 'none'}"
        size = f"width: {width}mm, height: {height}mm"
        if layout.shape == "hex":
            corners = ", ".join(f"({across * width}mm, {down * height}mm)" for across, down in HEXAGON)
            piece = f"polygon({paint}, {corners})"
        else:
            piece = f"{'rect' if layout.shape == 'rect' else 'ellipse'}({size}, {paint})"
        lines.append(f"#place(dx: {x}mm, dy: {y}mm, {piece})")
        lines.append(f"#place(dx: {x}mm, dy: {y}mm, box({size}, align(center + horizon)[No. {number}]))")
    path.write_bytes(typst.compile("\n".join(lines).encode()))


def by_chromium(layout, path, request):
    corners = ", ".join(f"{across:%} {down:%}" for across, down in HEXAGON)
    style = {"rect": "", "circle": "border-radius: 50%;", "hex": f"clip-path: polygon({corners});"}[
        layout.shape
    ]
    if layout.is_outlined and layout.shape != "hex":
        style += "border: 1px solid;"
    html = f"<style>p {{ position: absolute; margin: 0; box-sizing: border-box; {style}"
    html += "display: grid; place-items: center }</style>"
    for number, (x, y, width, height) in enumerate(layout.boxes):
        box = f"left: {x}mm; top: {y}mm; width: {width}mm; height: {height}mm"
        html += f'<p style="{box}; background: rgb{COLORS[number]}">No. {number}</p>'
    page = request.getfixturevalue("browser").new_page()
    page.set_content(html)
    page.pdf(path=path, width=f"{layout.page[0]}mm", height=f"{layout.page[1]}mm", print_background=True)
    page.close()


@pytest.mark.parametrize(
    ("write", "seed"),
    [
        *((by_reportlab, seed) for seed in range(8)),
        *((by_typst, seed) for seed in range(8, 16)),
        *((by_chromium, seed) for seed in range(16, 24)),
    ],
)
def test_every_piece_is_found_where_it_is(write, seed, tmp_path, request):
    layout = random_layout(seed)
    write(layout, tmp_path / "sheet.pdf", request)
    found = find_places(open_sources([tmp_path / "sheet.pdf"]), Options(backs="none"))
    assert [place.shape for place in found.plan.places] == [layout.shape] * len(layout.boxes)
    for place, box in zip(found.plan.places, layout.boxes, strict=True):
        assert place.box == pytest.approx(box, abs=0.3)
    assert len({place.size for place in found.plan.places}) == 1
    assert found.findings == []
