"""The rules once more, on pages that fit in the box. Each folded sheet is a piece to cut out."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from printkit.booklet.source import booklet_source
from printkit.building.outputs.booklets import page_format, source_values
from printkit.building.stacks import Stack
from printkit.core.errors import CheckFailed, InputError
from printkit.design.model import Design
from printkit.design.shapes.basic import rect_outline
from printkit.faces.drawing import RenderContext
from printkit.graphics.scene import Page
from printkit.sheets.box.net import Half
from printkit.sheets.imposition import impose
from printkit.sheets.machines import work_area
from printkit.sheets.options import Paper, SheetOptions
from printkit.sheets.pieces import Piece

# Between the closed rules and each wall, in millimetres.
_PLAY = 2.0
# Twelve sheets are the most that fold flat and take a staple.
_MOST_PAGES = 48
_NARROWEST = 60.0


def holds_booklet(tray: Half, design: Design, paper: Paper) -> bool:
    """Does the full-sized booklet lie flat in it?"""
    short, long = sorted(page_format(design, paper).size)
    return short + _PLAY <= tray.depth and long + _PLAY <= tray.width


def leaflet_stack(context: RenderContext, tray: Half, options: SheetOptions) -> Stack | None:
    """None if the rules cannot be set so small, or at all. The booklet itself reports their faults."""
    from printkit.building.outputs.small_booklet import small_pages  # Markdown is slow to load.

    design, lang = context.design, context.lang
    with suppress(InputError, CheckFailed):
        source, where, _ = booklet_source(design, lang)
        pages = small_pages(source, where, context, _page_sizes(tray, options), source_values(design, source))
        if 0 < len(pages) <= _MOST_PAGES:
            pieces = _folded_sheets(impose(pages, rtl=context.language.rtl))
            return Stack(f"rules-{lang}-box", "leaflet", None, lang, "paper", options, pieces).planned()
    return None


def _page_sizes(tray: Half, options: SheetOptions) -> list[tuple[float, float]]:
    """Upright, and then on its side for a wide table. Two pages must fit the paper side by side."""
    short, long = sorted(work_area(options).box[2:])
    floor = (tray.depth - 2 * _PLAY, tray.width - 2 * _PLAY)
    sizes = []
    for width, height in (floor, floor[::-1]):
        size = (min(width, long // 2), min(height, short // 1))
        if min(size) >= _NARROWEST and size not in sizes:
            sizes.append(size)
    return sizes


def _folded_sheets(sides: Sequence[Page]) -> list[Piece]:
    """The outermost first."""
    outline = rect_outline(sides[0].width, sides[0].height)
    pieces = []
    for number, (front, back) in enumerate(zip(sides[::2], sides[1::2], strict=True), 1):
        pieces.append(Piece(str(number), 1, outline, True, partial(list, (front.nodes, back.nodes))))
    return pieces
