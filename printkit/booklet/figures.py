"""Sets pictures with their captions, as a slice for each row."""

import math
from itertools import pairwise

from msgspec.structs import replace

from printkit.booklet.blocks import Figures
from printkit.booklet.column import Column
from printkit.booklet.pagination import BETWEEN, RELUCTANT, Slice, Stretch, anchors_in, placed
from printkit.graphics.columns import shared_by_need
from printkit.graphics.geometry import line_path
from printkit.graphics.scene import Node, Shape, Stroke
from printkit.graphics.text.typesetter import TextStyle

# In millimetres: a picture whose size the author left open, and the least room that any picture gets.
USUAL_HEIGHT = 42.0
_NARROWEST = 6.0
# The share of its height that a figure may lose or gain to fill a page, and the most of a page that it takes.
_STRETCH = 0.25
MOST_OF_PAGE = 0.8


def picture_scales(figures: Figures, zoom: float, usual_height: float) -> list[float]:
    """Pictures without a size share one scale, so that a piece is as large in each."""
    tallest = max((picture.height for picture in figures.pictures if picture.scale is None), default=1.0)
    shared = min(1.0, usual_height / tallest)
    if figures.is_exact:
        zoom = 1.0
    return [zoom * (picture.scale or shared) for picture in figures.pictures]


def figure_gap(figures: Figures, em: float) -> float:
    """The space between two pictures of a row."""
    return em * (2.2 if figures.steps else 1.2)


def sized_for(column: Column, figures: Figures) -> Figures:
    """With each width that is a share of the column turned into a scale."""
    pictures = []
    for picture in figures.pictures:
        if picture.share:
            picture = replace(picture, scale=picture.share * column.width / picture.width, share=None)
        pictures.append(picture)
    return replace(figures, pictures=tuple(pictures))


def natural_widths(column: Column, figures: Figures, usual_height: float = USUAL_HEIGHT) -> list[float]:
    """Each picture's width, before it shrinks to fit."""
    scales = picture_scales(figures, column.theme.zoom, usual_height)
    return [picture.width * scale for picture, scale in zip(figures.pictures, scales, strict=True)]


def caption_widths(column: Column, figures: Figures) -> list[float]:
    """The least room that each picture needs for the words of its caption."""
    style = _caption_style(column)
    return [max(_NARROWEST, column.longest_word(caption, style)) for caption in figures.captions]


def figure_slices(column: Column, figures: Figures, usual_height: float = USUAL_HEIGHT) -> list[Slice]:
    """One row, unless the captions' words need more, or the pictures are to wrap."""
    figures = sized_for(column, figures)
    leasts = caption_widths(column, figures)
    gap = figure_gap(figures, column.theme.em)
    if figures.wraps:
        widest = max(*leasts, *natural_widths(column, figures, usual_height))
        leasts = [min(widest, column.width)] * len(leasts)
    count = len(leasts)
    per_row = count
    if sum(leasts) + gap * (count - 1) > column.width:
        most = max(1, int((column.width + gap) // (max(leasts) + gap)))
        per_row = math.ceil(count / math.ceil(count / most))
    slices: list[Slice] = []
    for start in range(0, count, per_row):
        part = slice(start, start + per_row)
        row = replace(figures, pictures=figures.pictures[part], captions=figures.captions[part])
        room = column
        if figures.wraps:
            # A shorter last row keeps its pictures under those above.
            room = column.part(0, (column.width + gap) * len(row.pictures) / per_row - gap)
        made = _row(room, row, leasts[part], usual_height)
        if slices:
            made = replace(made, space=gap / 2, cost=BETWEEN if figures.wraps else RELUCTANT)
        slices.append(made)
    return slices


def _caption_style(column: Column) -> TextStyle:
    return column.style(0.88, align="center", color=column.theme.colors["quiet"])


def _row(column: Column, figures: Figures, leasts: list[float], usual_height: float) -> Slice:
    pictures = figures.pictures
    gap = figure_gap(figures, column.theme.em)
    above_caption = 0.45 * column.theme.em
    scales = picture_scales(figures, column.theme.zoom, usual_height)
    widths = natural_widths(column, figures, usual_height)
    tallest = max(picture.height * scale for picture, scale in zip(pictures, scales, strict=True))
    slots = _slots(widths, leasts, column.width - gap * (len(pictures) - 1))
    # The most by which the row could be enlarged. Below 1, it has to shrink.
    most = MOST_OF_PAGE * column.page_height / tallest
    parts = []
    captions = []
    for position, slot in enumerate(slots):
        most = min(most, slot / widths[position])
        parts.append(column.part(sum(slots[:position]) + gap * position, slot))
        caption = figures.captions[position]
        if caption.spans or caption.anchors:
            captions.append(parts[-1].whole(caption, _caption_style(column)))
    height = tallest * min(1.0, most)

    def draw(change: float) -> tuple[Node, ...]:
        row_height = height + change
        nodes: list[Node] = []
        edges = []
        for part, picture, wanted in zip(parts, pictures, scales, strict=True):
            scale = wanted * row_height / tallest
            beside = (part.width - picture.width * scale) / 2
            above = (row_height - picture.height * scale) / 2
            nodes.append(column.place(picture, part.left + beside, above, scale))
            edges.append((part.x(beside), part.x(part.width - beside)))
        if figures.steps:
            for (_, end), (start, _) in pairwise(edges):
                nodes.append(_arrow(column, (end + start) / 2, row_height / 2, gap / 4))
        for caption in captions:
            nodes.append(placed(caption.nodes, 0, row_height + above_caption))
        return tuple(nodes)

    below = max((above_caption + caption.height for caption in captions), default=0.0)
    stretch = Stretch(0.0, 0.0, draw)
    if not figures.is_exact:
        stretch = Stretch(height * _STRETCH, min(height * _STRETCH, tallest * most - height), draw)
    return Slice(figures.line, height + below, stretch=stretch, anchors=anchors_in(captions))


def _slots(widths: list[float], leasts: list[float], room: float) -> list[float]:
    """Each picture's part of the row. They are equal where the pictures allow it, for the captions' sake."""
    if max(*widths, *leasts) * len(widths) <= room or len(widths) == 1:
        return [room / len(widths)] * len(widths)
    wanted = [max(pair) for pair in zip(widths, leasts, strict=True)]
    if sum(wanted) <= room:
        return [width + (room - sum(wanted)) / len(wanted) for width in wanted]
    return shared_by_need(room, leasts, wanted)


def _arrow(column: Column, x: float, y: float, size: float) -> Shape:
    forward = -size / 2 if column.rtl else size / 2
    points = [(x - forward, y - size), (x + forward, y), (x - forward, y + size)]
    return Shape(line_path(points), None, Stroke(column.theme.accent, 0.4 * size, "round", "round"))
