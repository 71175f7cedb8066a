"""Pictures with their captions → a slice for each row, which no page can split."""

from itertools import pairwise

from msgspec.structs import replace

from printkit.booklet.blocks import Figures
from printkit.booklet.column import Column
from printkit.booklet.slices import RELUCTANT, Slice, Stretch, placed
from printkit.geometry import line_path
from printkit.scene import Node, Shape, Stroke
from printkit.text.typesetter import TextStyle

# In millimetres: a picture whose size the author left open, and the least room that any picture gets.
_USUAL_HEIGHT = 42.0
_NARROWEST = 6.0
_SHRINK, _GROW = 0.25, 0.25


def picture_scales(figures: Figures, zoom: float, usual_height: float) -> list[float]:
    """Pictures without a size share one scale, so that a piece is as large in each."""
    tallest = max((picture.height for picture in figures.pictures if picture.scale is None), default=1.0)
    return [zoom * (picture.scale or min(1.0, usual_height / tallest)) for picture in figures.pictures]


def figure_gap(figures: Figures, em: float) -> float:
    return em * (2.2 if figures.steps else 1.2)


def figure_slices(column: Column, figures: Figures, usual_height: float = _USUAL_HEIGHT) -> list[Slice]:
    """One row, unless the captions' words need more."""
    style = column.style(0.88, align="center", color=column.theme.colors["quiet"])
    leasts = [max(_NARROWEST, column.longest_word(caption, style)) for caption in figures.captions]
    count, gap = len(leasts), figure_gap(figures, column.theme.em)
    across = count
    if sum(leasts) + gap * (count - 1) > column.width:
        most = max(1, int((column.width + gap) // (max(leasts) + gap)))
        across = -(-count // -(-count // most))
    slices = []
    for part in (slice(start, start + across) for start in range(0, count, across)):
        row = replace(figures, pictures=figures.pictures[part], captions=figures.captions[part])
        slices.append(_row(column, row, leasts[part], style, usual_height))
    return [slices[0], *(replace(part, space=gap / 2, cost=RELUCTANT) for part in slices[1:])]


def _row(column: Column, figures: Figures, leasts: list[float], style: TextStyle, usual: float) -> Slice:
    theme, pictures = column.theme, figures.pictures
    gap, drop = figure_gap(figures, theme.em), 0.45 * theme.em
    scales = picture_scales(figures, theme.zoom, usual)
    widths = [picture.width * scale for picture, scale in zip(pictures, scales, strict=True)]
    tallest = max(picture.height * scale for picture, scale in zip(pictures, scales, strict=True))
    slots = _slots(widths, leasts, column.width - gap * (len(pictures) - 1))
    most = min(0.8 * column.page_height / tallest, *(s / w for s, w in zip(slots, widths, strict=True)))
    height = tallest * min(1.0, most)
    parts = [column.part(sum(slots[:at]) + gap * at, slot) for at, slot in enumerate(slots)]
    captions = [
        part.whole(caption, style)
        for part, caption in zip(parts, figures.captions, strict=True)
        if caption.spans
    ]

    def draw(change: float) -> tuple[Node, ...]:
        high = height + change
        nodes: list[Node] = []
        edges = []
        for part, picture, wanted in zip(parts, pictures, scales, strict=True):
            scale = wanted * high / tallest
            beside = (part.width - picture.width * scale) / 2
            nodes.append(
                column.place(picture, part.left + beside, (high - picture.height * scale) / 2, scale)
            )
            edges.append((part.x(beside), part.x(part.width - beside)))
        if figures.steps:
            nodes += [_arrow(column, (a[1] + b[0]) / 2, high / 2, gap / 4) for a, b in pairwise(edges)]
        return (*nodes, *(placed(caption.nodes, 0, high + drop) for caption in captions))

    below = max((drop + caption.height for caption in captions), default=0.0)
    grow = min(height * _GROW, tallest * most - height)
    return Slice(figures.line, height + below, stretch=Stretch(height * _SHRINK, grow, draw))


def _slots(widths: list[float], leasts: list[float], room: float) -> list[float]:
    """Equal where the pictures allow it, since captions need room too."""
    if max(*widths, *leasts) * len(widths) <= room or len(widths) == 1:
        return [room / len(widths)] * len(widths)
    wanted = [max(pair) for pair in zip(widths, leasts, strict=True)]
    if sum(wanted) <= room:
        return [width + (room - sum(wanted)) / len(wanted) for width in wanted]
    share = (room - sum(leasts)) / (sum(wanted) - sum(leasts))
    return [least + (width - least) * share for least, width in zip(leasts, wanted, strict=True)]


def _arrow(column: Column, x: float, y: float, size: float) -> Shape:
    forward = -size / 2 if column.rtl else size / 2
    stroke = Stroke(column.theme.accent, 0.4 * size, "round", "round")
    return Shape(
        line_path([(x - forward, y - size), (x + forward, y), (x - forward, y + size)]), None, stroke
    )
