"""`guide-<lang>.pdf`: how to turn this build's files into a game."""

import io
from collections.abc import Sequence

from msgspec.structs import replace

from printkit.booklet.blocks import Block, Paragraph
from printkit.booklet.column import Column
from printkit.booklet.flow import flow
from printkit.booklet.pagination import paginate
from printkit.booklet.slices import Slice, natural_height, placed, stack
from printkit.booklet.theme import load_theme
from printkit.errors import Finding
from printkit.files.output_folder import OutputFolder
from printkit.formats.pdf import write_pdf
from printkit.geometry import scaling
from printkit.job.printouts import Printout
from printkit.language.phrases import MissingPhrase
from printkit.outputs.box import Boxing
from printkit.outputs.guide.diagrams import Diagrams
from printkit.outputs.guide.text import guide_blocks
from printkit.outputs.guide.wording import COMMAND, Wording
from printkit.outputs.kit import Kit
from printkit.outputs.pack.plan import plan_packs
from printkit.scene import Group, Page
from printkit.text.spans import Span

# Type is made smaller in these steps where that saves a page.
_ZOOMS = (1.08, 1.0, 0.94)
_SIDE, _TOP, _BOTTOM = 18.0, 15.0, 20.0
# Narrower or wider paper takes a page of this width, scaled to fit.
_WIDTHS = (170.0, 230.0)


def write_guides(kit: Kit, folder: OutputFolder, booklets: Sequence[Printout], boxing: Boxing) -> None:
    """A guide that cannot be worded or set is a warning, and the build goes on."""
    packs = plan_packs(kit, kit.booklets) if kit.settings.pack else {}
    for lang in kit.languages:
        name = f"guide-{lang}.pdf"
        try:
            data = _guide(kit, Wording(kit, lang, booklets, packs.get(lang)), boxing)
        except MissingPhrase as missing:
            kit.note(missing.finding(name))
        except ValueError as error:
            kit.note(Finding("warning", name, f"left out, since {error}", "guide-left-out"))
        else:
            folder.write(name, data)


def _guide(kit: Kit, guide: Wording, boxing: Boxing) -> bytes:
    edition, paper = kit.edition(guide.lang), kit.settings.paper
    theme = load_theme(edition)
    theme = replace(theme, type=replace(theme.type, align="start", hyphenate=False), zoom=_ZOOMS[0])
    scale = paper.width / min(max(paper.width, _WIDTHS[0]), _WIDTHS[1])
    column = Column(
        edition, theme, _SIDE, paper.width / scale - 2 * _SIDE, paper.height / scale - _TOP - _BOTTOM
    )
    title = guide.say("title", game=kit.design.title(guide.lang)).replace(COMMAND, "")
    sheets = _paginated(column, guide_blocks(guide, title, Diagrams(column), boxing))
    folios = (guide.say("folio", page=at + 1, pages=len(sheets)) for at in range(len(sheets)))
    marks = [
        (part.bookmark[0], at, 0)
        for at, slices in enumerate(sheets)
        for part in slices
        if part.bookmark and part.bookmark[1] == 2
    ]
    file = io.BytesIO()
    write_pdf(
        [
            Page(paper.width, paper.height, (_page(column, slices, folio, scale),))
            for slices, folio in zip(sheets, folios, strict=True)
        ],
        file,
        title=title,
        lang=guide.lang,
        rtl=edition.language.rtl,
        bookmarks=marks,
        image_dpi=kit.settings.image_dpi,
    )
    return file.getvalue()


def _paginated(column: Column, blocks: Sequence[Block]) -> list[Sequence[Slice]]:
    slices = flow(column, blocks)
    pages, filled = paginate(slices, column.page_height).pages, natural_height(slices) / column.page_height
    for zoom in _ZOOMS[1:]:
        if filled * (zoom / _ZOOMS[0]) ** 2 < len(pages) - 1:
            smaller = flow(replace(column, theme=column.theme.zoomed(zoom)), blocks)
            pages = min(pages, paginate(smaller, column.page_height).pages, key=len)
    return pages


def _page(column: Column, slices: Sequence[Slice], folio: str, scale: float) -> Group:
    style = column.style(0.8, color=column.theme.colors["quiet"], align="center")
    foot = column.whole(Paragraph(0, (Span(folio),)), style)
    nodes = (
        placed(stack(slices, column.page_height), 0, _TOP),
        placed(foot.nodes, 0, _TOP + column.page_height + 5),
    )
    return Group(nodes, scaling(scale))
